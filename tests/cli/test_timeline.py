"""Timelines and the slowest calls, on traces whose figures follow from how they are made."""

import csv
import json
import random
import shlex

import pytest
from product import DFT_DIFF, call, error, report, run, table, trace, write
from terminal import Terminal

SECOND = 10**6
SUMMARIZE = DFT_DIFF.with_name("dft-summarize")


def job(folder, start, read):
    """Ten seconds. From 4 s, rank 1 reads on a second thread while its loop waits."""
    def at(name, begin, length, cat="app", tid=1, **args):
        return {**call(name, round(length * SECOND), cat, start + round(begin * SECOND), **args),
                "tid": tid}
    trace(folder / "rank0.pfw", at("read", 1, 0.5, "POSIX", fname="/a", ret=10), at("main", 0, 10))
    trace(folder / "rank1.pfw", at("lseek", 4, 0, "POSIX", 2),
          at("read", 4, read, "POSIX", 2, fname="/b", ret=4096),
          at("load", 3.99, read + 0.02, tid=2), at("wait", 3.98, read + 0.04), at("main", 0, 10))
    return folder


@pytest.fixture
def runs(tmp_path):
    return job(tmp_path / "old", 1_700_000_000_123_456, 1), job(tmp_path / "new", 987_654_321, 4)


def timelines(name, *arguments):
    row, = (row for row in table(report("--columns", "timeline", *arguments))["rows"]
            if row["key"]["name"] == name)
    return [side["timeline"] for side in row["values"]]


def slowest(*arguments):
    return [(side, row["key"]["name"], value["value"] / 1000)
            for row in table(report("--slowest", *arguments))["rows"]
            for side, value in enumerate(row["values"]) if value]


def test_a_long_call_is_spread_from_each_start(runs):
    for timeline, end in zip(timelines("read", "--query", 'rank == "1"', *runs), [25, 40]):
        assert timeline["step"] == 2e8
        assert timeline["values"] == pytest.approx([2e8 * (20 <= i < end) for i in range(50)])


def test_bytes_have_a_timeline(runs):
    _, new = timelines("read", "--metric", "bytes", "--query", 'rank == "1"', *runs)
    assert new["values"] == pytest.approx([4096 / 20 * (20 <= i < 40) for i in range(50)])


def test_sides_share_axis_and_scale(tmp_path):
    old = trace(tmp_path / "old.pfw", call("f", 5 * SECOND, ts=7))
    new = trace(tmp_path / "new.pfw", *(call("f", 10 * SECOND, ts=99, pid=pid) for pid in (1, 2)))
    assert run("--ascii", "-q", "--columns", "timeline", old, new).stdout.split()[:2] == [
        "44444.....", "#" * 10]


def test_json_has_timelines_only_on_request(runs):
    assert "timeline" not in table(report(*runs))["rows"][0]["values"][0]


def test_random_calls_against_exact_sums(tmp_path):
    rng = random.Random(19)
    calls = [(0, 1), (10 * SECOND - 1, 1)] + [
        (rng.randrange(9 * SECOND), rng.randrange(1, 10**rng.randrange(1, 7))) for _ in range(600)]
    for rank in range(3):
        trace(tmp_path / f"rank{rank}.pfw", *(
            call("f", dur, ts=10**15 + ts, pid=pid) for pid, (ts, dur) in enumerate(calls)
            if pid % 3 == rank))

    def until(time):
        return 1000 * sum(min(max(time - ts, 0), dur) for ts, dur in calls)
    found, = timelines("f", "--report", tmp_path, "-j1")
    assert [found] == timelines("f", "--report", tmp_path, "-j3")
    for i in range(1, 51):
        time, slack = i * SECOND / 5, 10 * SECOND / 128
        assert until(time - slack) - 1 <= sum(found["values"][:i]) <= until(time + slack) + 1
    assert sum(found["values"]) == pytest.approx(until(10 * SECOND))
    longest = [(0, "f", dur) for dur in sorted((dur for _, dur in calls), reverse=True)[:7]]
    for threads in "-j1", "-j3":
        assert slowest("7", "--report", tmp_path, threads) == longest


def test_summaries_keep_timelines_on_request(runs, tmp_path):
    parts = [tmp_path / f"{rank}.dfts" for rank in range(2)]
    for rank, part in enumerate(parts):
        run("--timeline", runs[1] / f"rank{rank}.pfw", "-o", part, program=SUMMARIZE)
    whole = tmp_path / "whole.dfts"
    run("--timeline", *parts, "-o", whole, program=SUMMARIZE)
    assert timelines("read", runs[0], whole) == timelines("read", *runs)
    assert "use the trace" in error("--slowest", "1", runs[0], whole)
    run(*parts, "-o", whole, program=SUMMARIZE)
    assert "with --timeline" in error("--columns", "timeline", runs[0], whole)


def test_the_slowest_call_is_the_read(runs):
    old, new = csv.DictReader(run("--slowest", "1", "--format", "csv", *runs).stdout.splitlines())
    assert (old["name"], old["baseline"], old["variant"]) == ("read", "1000000000", "")
    assert new == {"metric": "slowest", "unit": "ns", "start": "4.000000", "rank": "1",
                   "size": "4096", "cat": "POSIX", "name": "read", "file": "/b", "baseline": "",
                   "variant": "4000000000"}


def test_slowest_follows_query_and_zoom(runs):
    assert slowest("1", "--query", 'rank == "0"', *runs) == [(0, "read", 5e5), (1, "read", 5e5)]
    for choice in ["--query", 'name == "load"'], ["--zoom", "name=load"]:
        assert slowest("5", *choice, *runs) == [(0, "load", 1.02e6), (1, "load", 4.02e6)]


def test_spans_written_as_they_begin(tmp_path):
    spans = [call("main", 100, "app", 1), call("outer", 50, "app", 2), call("inner", 50, "app", 2),
             call("last", 20, "app", 60)]
    path = write(tmp_path / "trace.json", json.dumps({"traceEvents": spans}))
    assert slowest("9", "--report", path) == [(0, "inner", 50), (0, "last", 20)]


@pytest.mark.parametrize("flags", [["--slowest", "1"], ["--columns", "timeline"]])
def test_profiles_are_refused(tmp_path, flags):
    assert "needs traces" in error(*flags, "--report", write(tmp_path / "a.folded", "a;b 1\n"))


def test_browser_narrows_and_lists(runs, tmp_path):
    terminal = Terminal(tmp_path, width=100)
    try:
        terminal.browse("--query", 'name == "read"', "old", "new")
        terminal.press("T", "^POSIX read: up to .* in each 100.0 ms")
        terminal.mouse(0, 30, 10)
        terminal.wait("^time 3.0,3.1 s")
        terminal.mouse(0, 59, 10)
        terminal.wait("^time 3.0,6.0 s", "^1.000 s selected in old")
        terminal.press("Space Home Space Right PageDown PageDown", "^time 0.0,2.2 s")
        terminal.press("Enter", "row 1 of 1  time 0.0,2.2 s", "500.0 ms +500.0 ms")
        terminal.press("L", "row 1 of 2 ", "500.0 ms +/a$")
        terminal.press("P", "Saved as")
        command, saved = (tmp_path / "dft-diff.hist.0").read_text().split("\n", 1)
        assert "--time=0.0,2.2" in command
        assert run(*shlex.split(command)[2:], cwd=tmp_path).stdout == saved
        terminal.press("Escape", "row 1 of 1  time")
        terminal.press("Escape", "row 1 of 1  duration", r"\+3.000 s")
        terminal.quit_browser()
    finally:
        terminal.close()
