"""Chrome trace events, and the nesting of their spans."""

import json
import random
import subprocess
from collections import Counter

import pytest
from product import DFT_DIFF, call, environment, error, report, rows, trace, values, write


def event(ph, name, ts, **members):
    return {"ph": ph, "name": name, "cat": "c", "pid": 1, "tid": 1, "ts": ts, **members}


def span(name, ts, dur, **members):
    return event("X", name, ts, dur=dur, **members)


def text(*events, **members):
    return json.dumps({**members, "traceEvents": events})


def read(data, *flags, key="name"):
    return report("--report", "-s", key, *flags, "-", stdin=data.encode())


def microseconds(data, *flags, **options):
    return {name: value / 1000 for name, value in values(read(data, *flags, **options)).items()}


MIXED = [event("B", "outer", 0), event("B", "inner", 2), event("B", "other", 3, tid="gpu"),
         {"ph": "E", "pid": 1, "tid": 1, "ts": 5}, event("E", "outer", 10),
         event("E", "other", 23, tid="gpu"), span("whole", 6, 1),
         event("b", "wait", 1, id="0x1"), event("b", "wait", 2, id="0x2"),
         event("e", "wait", 31, id="0x1", tid=2), event("e", "wait", 42, id="0x2"),
         event("i", "mark", 4, dur=0), event("C", "count", 4), event("s", "flow", 4, id=1)]
DURATIONS = {"outer": 10, "inner": 3, "other": 20, "whole": 1, "wait": 70}


@pytest.mark.parametrize("data", [
    text(*MIXED), json.dumps(MIXED), json.dumps(MIXED)[:-1] + ",\n", text(*MIXED, {}),
    json.dumps({"traceEvents": MIXED, "z": [{"a": "]}\\\""}]}, indent=1).replace("\n", " \r\n"),
    "[INFO] starting\n# saved\n" + text(*MIXED, displayTimeUnit="ns")], ids=range(6))
def test_phases_however_they_are_saved(data):
    assert microseconds(data) == DURATIONS
    assert read(data)["warnings"] == []


def test_asynchronous_spans_take_no_time_from_a_thread():
    assert microseconds(text(*MIXED), "--metric", "self") == {**DURATIONS, "outer": 6}


def test_clang_includes_nest_and_totals_are_left_out():
    source = {"cat": "Source", "id": 0}
    data = text(event("b", "Source", 3, **source), event("e", "Source", 4, **source),
                event("b", "Source", 2, **source), event("e", "Source", 7, **source),
                span("Frontend", 1, 9), span("Total Source", 0, 5, tid=2, args={"count": 1}),
                span("Total recall", 0, 2, tid=3))
    assert microseconds(data, "--metric", "self") == {"Source": 5, "Frontend": 4, "Total recall": 2}


def test_pytorch():
    events = [span("PyTorch Profiler (0)", 0, 99, cat="Trace"), span("ProfilerStep#7", 1, 4),
              span("ProfilerStep#8", 5, 5), span("start", 0, 0, cat="dftracer"),
              span("Memcpy", 2, 1, cat="gpu_memcpy", pid=0, args={"bytes": 64})]
    data = text(*events, distributedInfo={"rank": 3})
    assert microseconds(data, key="rank,name") == {"3/ProfilerStep": 9, "3/Memcpy": 1}
    assert values(read(data, "--metric", "bytes")) == {"Memcpy": 64}
    late = json.dumps({"traceEvents": events, "distributedInfo": {"rank": 3}})
    assert "rank only after" in error("--report", "-s", "rank", "-", stdin=late.encode())


def test_fractions_stay_exact_at_a_time_of_day():
    data = text(event("B", "a", "@.001"), span("b", "@.002", 0.003), event("E", "a", "@.008"))
    for digits in "001", "002", "008":
        data = data.replace(f'"@.{digits}"', f"1712345678901234.{digits}")
    assert values(read(data)) == {"a": 7, "b": 3}
    assert values(read(data, "--metric", "self")) == {"a": 4, "b": 3}


def test_a_pair_has_the_arguments_of_both_ends():
    data = text(event("B", "a", 0, args={"x": 1, "y": 2}), event("E", "a", 4, args={"y": 3}))
    assert microseconds(data, key="args.x,args.y") == {"1/3": 4}


def test_many_asynchronous_ids_around_an_open_one():
    brief = [event(ph, "brief", i + (ph == "e"), id=i) for i in range(1, 10000) for ph in "be"]
    data = text(*brief[:200], event("b", "long", 0, id2={"local": 5}), *brief[200:],
                event("e", "long", 3, id2={"local": 5}, pid=2),
                event("e", "long", 7, id2={"local": 5}))
    assert microseconds(data) == {"brief": 9999, "long": 7}
    assert "left out 1 asynchronous span" in read(data)["warnings"][0]


def grow(generator, start, end, stack, tid):
    """Yields random nested spans, each with its stack and its self time."""
    count = min(generator.randint(0, 3), (end - start - 1) // 2) if len(stack) < 6 else 0
    cuts = sorted(generator.sample(range(start + 1, end), 2 * count))
    for left, right in zip(cuts[::2], cuts[1::2]):
        yield from grow(generator, left, right, stack + [generator.choice("abcd")], tid)
    yield (span(stack[-1], start, end - start, tid=tid), stack,
           1000 * (end - start - sum(cuts[1::2]) + sum(cuts[::2])))


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_spans_give_the_tree_they_came_from(seed):
    generator = random.Random(seed)
    spans = [item for tid in range(5) for item in grow(generator, 0, 10**6, ["main"], tid)]
    generator.shuffle(spans)
    own, inclusive = Counter(), Counter()
    for _, stack, time in spans:
        own[stack[-1]] += time
        inclusive.update(dict.fromkeys(stack, time))
    data = text(*(item[0] for item in spans))
    assert values(read(data, "--metric", "self")) == own
    assert values(read(data, "--metric", "self", "--children")) == inclusive


def test_overlapping_empty_and_unplaced_spans():
    data = text(span("all", 0, 20), span("a", 2, 6), span("b", 5, 7), span("none", 12, 0),
                span("next", 20, 1), span("nowhere", None, 3))
    assert microseconds(data, "--metric", "self") == {
        "all": 10, "a": 6, "b": 7, "none": 0, "next": 1, "nowhere": 3}


@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_writing_tells_the_parent_of_a_twin(step):
    data = text(*[span("root", 0, 9), span("parent", 1, 5), span("twin", 1, 5)][::step])
    assert microseconds(data, "--metric", "self") == {"root": 4, "parent": 0, "twin": 5}


def test_compares_with_dftracer(tmp_path):
    document = report(trace(tmp_path / "a", call("read", 4)),
                      write(tmp_path / "b", text(span("read", 0, 6, cat="POSIX"))))
    assert rows(document)["POSIX/read"]["vs"][0]["diff"] == 2000


def test_one_line_and_one_member_longer_than_the_window():
    events = [span("a", i, 1, args={"pad": "x" * 1000}) for i in range(17000)]
    data = json.dumps({"traceEvents": events, "systemTraceEvents": "y" * (17 << 20)})
    document = read(data)
    assert (values(document), document["warnings"]) == ({"a": 17e6}, [])


@pytest.mark.parametrize("bad, cause", [
    ('{"ph": "X", "name": "say "hi", "args": {"a": [1]}}', "is not a JSON object"),
    (json.dumps(span("b", 0, -1)), "duration of 0 or more"), ('{"name": "b"}', "no valid 'ph'"),
    (json.dumps(event("E", "b", 1)), "follows no 'B'"),
    (json.dumps(event("B", "b", 1)), "no 'E' event ends 1 span")])
def test_a_bad_event_costs_only_itself(bad, cause):
    data = text(span("a", 0, 1), "BAD", span("a", 1, 2)).replace('"BAD"', bad)
    assert microseconds(data) == {"a": 3}
    assert cause in read(data)["warnings"][0]
    assert cause in error("--report", "--strict", "-", stdin=data.encode())


def test_two_traces_in_one_file_are_not_taken_for_one():
    assert "more text follows" in read(text(*MIXED) * 2)["warnings"][0]


def test_cut_anywhere():
    data = json.dumps({"beginningOfTime": 5, "a": [1], "traceEvents": MIXED, "z": "end"}).encode()
    for at in [*range(0, len(data), 11), len(data) - 1]:
        result = subprocess.run([DFT_DIFF, "--report", "--metric", "self", "-"], input=data[:at],
                                capture_output=True, env=environment())
        assert result.returncode in (0, 2) and result.stderr, at


def test_a_figure_past_the_largest_number_is_damage():
    late = read(text(span("a", 0, 2), span("b", 1e100, 3)))
    assert values(late) == {"a": 2000}
    assert "'ts' is not a number" in late["warnings"][0]
    large = read(text(*(span("copy", 0, 1, cat="gpu_memcpy", args={"bytes": size})
                        for size in (64, 1e100))), "--metric", "bytes")
    assert values(large) == {"copy": 64}
    assert "bytes are not a number" in large["warnings"][0]


def test_the_host_is_unescaped_wherever_it_is_named():
    for data in (text(span("a", 0, 2), host_name="n\u0153ud"),
                 text(span("a", 0, 2, args={"hostname": "n\u0153ud"}))):
        assert microseconds(data, key="host") == {"n\u0153ud": 2}


@pytest.mark.parametrize("order", ["bebe", "eebb", "bbee", "ebeb", "beeb"])
def test_asynchronous_ends_may_come_first(order):
    times = {"b": iter([10, 100]), "e": iter([30, 105])}
    data = text(*(event(ph, "wait", next(times[ph]), id=1) for ph in order))
    assert values(read(data), field="min") == {"wait": 5000}
    assert values(read(data), field="max") == {"wait": 20000}
    assert read(data)["warnings"] == []


def test_an_end_pairs_with_no_later_beginning():
    data = text(event("e", "wait", 5, id=1), event("b", "wait", 10, id=1),
                event("e", "instant", 7, id=2), event("b", "instant", 7, id=2))
    assert microseconds(data) == {"instant": 0}
    assert "left out 2 asynchronous spans" in read(data)["warnings"][0]


@pytest.mark.parametrize("clock", [1700000000000000, 4112641660101])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_span_without_a_time_is_counted_in_a_warning(clock, place):
    events = [span("add", clock, 100), span("mm", clock + 3000, 1000)]
    events.insert(place, span("gemm", 0, 0, cat="kernel"))
    document = read(text(*events))
    assert document["sides"][0]["wall_time"] == 4000000
    assert "left out 1 span without a time" in document["warnings"][0]


def test_a_trace_may_start_at_zero():
    for others in [], [span("later", 5000, 1)]:
        document = read(text(span("first", 0, 9), *others))
        assert values(document)["first"] == 9000 and document["warnings"] == []


def test_spans_around_the_recording_are_no_rows():
    data = text(span("add", 1100, 100), span("mine", 1, 2, cat="Trace"),
                span("__cupti_profiler__ (-1)", 1000, 900, cat="Trace", pid="Spans"))
    assert microseconds(data) == {"add": 100, "mine": 2}


def test_another_gpu_or_world_size_is_a_warning(tmp_path):
    def rank(gpu, size):
        return write(tmp_path / f"{gpu}-{size}.json", text(
            span("k", 0, 10), deviceProperties=[{"id": 0, "name": gpu}] * 9000,
            distributedInfo={"rank": 0, "world_size": size}))

    assert report(rank("A100", 8), rank("A100", 8))["warnings"] == []
    document = report(rank("A100", 8), rank("V100", 2))
    gpus, sizes = document["warnings"]
    assert "has A100" in gpus and "has V100" in gpus
    assert "has world size 8" in sizes and "has world size 2" in sizes
    assert [side["meta"]["world_size"] for side in document["sides"]] == ["8", "2"]


@pytest.mark.parametrize("devices", ["[]", "null", '[{"name": , "id" 0}]', "[7]", '[{"id": 0}]'])
def test_a_flawed_list_of_devices_costs_no_events(devices):
    data = text(span("k", 0, 10), deviceProperties="@").replace('"@"', devices)
    document = read(data, "--strict", "--input-format", "chrome")
    assert values(document) == {"k": 10000} and "gpu" not in document["sides"][0]["meta"]
