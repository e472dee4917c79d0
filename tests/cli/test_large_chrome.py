"""Chrome traces long enough for the fast path, against sums worked out here and the slow path."""

import json
import random
from collections import Counter, defaultdict
from decimal import Decimal

import pytest

from product import report, rows, run, values, write

DAY = 86400 * 10**6
SLOW_PATH = ["--query", "dur >= 0"]  # which keeps every span, but has to see each
NOTATIONS = ["{}.{:03}"] * 12 + ["{}", "{}.5", "{}.25", "{}.{:03}0", "{}.{:03}e0", '"{}.{:03}"']
SPANS = [("cpu_op", "aten::mm"), ("cpu_op", "aten::to"), ("cpu_op", "{lambda}"), ("cpu_op", "a}"),
         ("cuda_runtime", "cudaLaunchKernel"), ("kernel", "gemm"), ("gpu_memcpy", "Memcpy HtoD"),
         ("user_annotation", "ProfilerStep#1")]


def events(first):
    """Spans that often nest, between flows. Times are text, in each way that JSON allows."""
    draw = random.Random(5)
    for n in range(12000):
        cat, name = draw.choice(SPANS)
        ts, dur = (draw.choice(NOTATIONS).format(whole, draw.randrange(1000))
                   for whole in (first + 10 * n, draw.randrange(90)))
        place = f'"pid": {1 + n // 5000}, "tid": {draw.randrange(2)}, "ts": {ts}'
        yield (f'{{\n "ph": "X", "cat": "{cat}", "name": "{name}", {place}, "dur": {dur},\n'
               f' "args": {{"bytes": {n}, "stream": 7, "fname": "f{draw.randrange(3)}"}}\n}}')
        if n % 3 == 0:
            yield f'{{"ph": "f", "id": {n}, {place}, "cat": "ac2g", "name": "ac2g"}}'


def document(items):
    return '{"traceEvents": [\n' + ",\n".join(items) + "\n]}"


EVENTS = list(events(1000 * DAY))


@pytest.mark.parametrize("key", ["name", "cat,pid,tid", "file"])
def test_chrome_repeats_count_as_any_span(tmp_path, key):
    times, sizes = defaultdict(list), Counter()
    for span in (json.loads(text, parse_float=Decimal) for text in EVENTS if '"X"' in text):
        fields = {**span, "name": span["name"].removesuffix("#1"), "file": span["args"]["fname"]}
        row = "/".join(str(fields[field]) for field in key.split(","))
        times[row].append(int(1000 * Decimal(span["dur"])))
        if span["cat"] == "gpu_memcpy":
            sizes[row] += span["args"]["bytes"]
    found = report("--report", "--strict", "-s", key, write(tmp_path / "t.json", document(EVENTS)))
    assert values(found, "bytes") == sizes
    assert {name: [row["values"][0][field] for field in ("count", "value", "min", "max")]
            for name, row in rows(found, "duration").items()} == {
        name: [len(own), sum(own), min(own), max(own)] for name, own in times.items()}


def changed(old, new):
    """The trace with one more span, late in it, that has a known kind and shape but for this."""
    usual = json.dumps({"ph": "X", "cat": "c", "name": "Total x", "ts": DAY + 1, "dur": 10,
                        "args": {"count": 1}})
    return EVENTS[:9000] + [usual] * 9 + [usual.replace(old, new)] + [usual] * 9 + EVENTS[9000:]


@pytest.mark.parametrize("items", [
    EVENTS, list(events(0)), list(events(DAY - 60000)), changed("10", "-1"), changed("10", "1x"),
    changed("86400000001", "00000000000"), changed("86400000001", "00000000001"),
    changed("10", "9" * 15), changed('"X"', '"?"'), changed('"X"', '"B"'), changed(":", ";"),
    changed("}}", "}]"), changed("}}", '}}], "host_name": "n", "traceEvents": [{}'),
], ids=range(13))
def test_chrome_repeats_give_what_the_slow_path_does(tmp_path, items):
    path = write(tmp_path / "t.json", document(items))
    fast, slow = (run("--report", "--format", "json", *flags, path) for flags in ([], SLOW_PATH))
    assert (json.loads(fast.stdout), fast.stderr) == (json.loads(slow.stdout), slow.stderr)


@pytest.mark.parametrize("nr_threads", [3, 40])
def test_chrome_recursion_is_found_on_threads_that_take_turns(tmp_path, nr_threads):
    """Each thread is within the span for 50 us of every 100, and calls it again meanwhile."""
    spans = [json.dumps({"ph": "X", "name": "f", "pid": 1, "tid": tid, "ts": ts + tid, "dur": dur})
             for turn in range(1, 1001) for ts, dur in [(100 * turn, 50), (100 * turn + 5, 9)]
             for tid in range(nr_threads)]
    found = report("--report", "-s", "name", write(tmp_path / "t.json", document(spans)))
    assert rows(found, "duration")["f"]["values"][0]["covered"] == 1000 * nr_threads * 50000


def test_of_two_members_with_one_name_the_last_counts_on_both_paths(tmp_path):
    spans = [f'{{"ph":"X","name":"n","pid":1,"tid":1,"ts":{ts},"dur":1,'
             f'"args":{{"fname":"{"ab"[ts > 20]}","fname":"z"}}}}' for ts in range(40)]
    path = write(tmp_path / "t.json", '{"traceEvents":[\n' + ",\n".join(spans) + "]}")
    for flags in [], SLOW_PATH:
        assert values(report("--report", "-s", "file", *flags, path), field="count") == {"z": 40}
