"""What a trace's rows count with their callees, under a query, and when they call themselves."""

import json
import random

import pytest
from product import BUILD, call, cells, report, run, trace, values


def span(name, ts, dur, **members):
    return {**call(name, dur, cat="app", ts=ts), **members}


def microseconds(document, **options):
    return {name: value / 1000 for name, value in values(document, **options).items()}


def one_side(path, *flags):
    return report("--report", "-s", "name", *flags, path)


def summary_of(path):
    run(path, "-o", path.with_suffix(".dfts"), program=BUILD / "dft-summarize")
    return path.with_suffix(".dfts")


@pytest.fixture(params=["trace", "summary"])
def epoch(request, tmp_path):
    path = trace(tmp_path / "t.pfw", span("epoch", 0, 1000), span("load", 10, 400),
                 span("read", 20, 100), span("load", 200, 50), span("read", 500, 300),
                 span("alone", 2000, 7))
    return path if request.param == "trace" else summary_of(path)


def test_children_add_their_time_but_not_their_calls(epoch):
    document = one_side(epoch, "--children")
    assert microseconds(document) == {"epoch": 1000, "load": 400, "read": 400, "alone": 7}
    assert values(document, field="count") == {"epoch": 1, "load": 2, "read": 2, "alone": 1}


@pytest.mark.parametrize("query, inclusive, own", [
    ("name == 'epoch'", {"epoch": 1000}, {"epoch": 300}),
    ("name in ['epoch', 'read']", {"epoch": 1000, "read": 400}, {"epoch": 300, "read": 400}),
    ("name == 'load'", {"load": 400}, {"load": 300})])
def test_a_query_changes_no_time_of_what_it_keeps(epoch, query, inclusive, own):
    document = one_side(epoch, "--children", "--query", query)
    assert microseconds(document) == inclusive
    assert microseconds(document, field="self") == own
    assert max(values(document, field="share").values()) == 100


def test_recursion_is_marked_and_counted_once_in_the_answer(tmp_path):
    old = trace(tmp_path / "a.pfw", span("build", 0, 1000000))
    new = trace(tmp_path / "b.pfw", span("build", 0, 2000000),
                *(span("expand", 10 + i, 999000 - 2 * i) for i in range(10)))
    for variant in new, summary_of(new):
        document = report(old, variant)
        assert microseconds(document, side=1)["app/expand"] == 9989910
        assert microseconds(document, side=1, field="covered")["app/expand"] == 999000
        assert [row[-1] for row in cells(old, variant) if "recursive" in row] == ["expand"]
        assert "expand +999.0 ms" in run(old, variant).stdout
        assert "recursive" not in run("-q", old, variant).stdout


def test_calls_on_other_threads_are_no_recursion(tmp_path):
    path = trace(tmp_path / "t.pfw", span("f", 0, 100), span("f", 1, 50, tid=2),
                 span("f", 2, 20, pid=2), span("f", 100, 5))
    assert microseconds(one_side(path), field="covered") == {"f": 175}


def random_calls(rng, start, end, callers=()):
    """Spans in the order that they end, and whether each lies within one of its own name."""
    while end - start > 4:
        name, length = rng.choice("fgh"), rng.randint(2, min(end - start - 1, 60))
        yield from random_calls(rng, start + 1, start + length, (*callers, name))
        yield span(name, start, length), name in callers
        start += length + rng.randint(0, 3)


@pytest.mark.parametrize("order", ["ending", "starting", "shuffled"])
def test_covered_time_is_exact_in_any_order_and_on_any_number_of_threads(tmp_path, order):
    rng = random.Random(17)
    calls = list(random_calls(rng, 0, 200000))
    covered = {name: sum(record["dur"] for record, inner in calls
                         if record["name"] == name and not inner) for name in "fgh"}
    records = [record for record, _ in calls]
    if order == "starting":
        records.sort(key=lambda record: record["ts"])
    if order == "shuffled":
        rng.shuffle(records)
    path = trace(tmp_path / "t.pfw", *records)
    assert path.stat().st_size > 2 << 20
    for threads in "1", "3":
        assert microseconds(one_side(path, "-j", threads), field="covered") == covered
    path.write_text(json.dumps({"traceEvents": records}))
    assert microseconds(one_side(path), field="covered") == covered


def test_recursion_is_followed_through_pieces_that_show_none_at_first(tmp_path):
    flat = [span("f", 10 * i, 5) for i in range(1, 40000)]
    path = trace(tmp_path / "t.pfw", span("f", 1, 1), span("f", 0, 3), *flat, span("f", 0, 400000))
    for threads in "1", "3":
        assert microseconds(one_side(path, "-j", threads), field="covered") == {"f": 400000}
