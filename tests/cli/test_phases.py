"""Where a trace's calls lie: in which phase, rank, file and time."""

import json
import re

import pytest
from product import DFT_DIFF, call, error, report, run, trace, values, write
from terminal import Terminal

SECOND = 1_000_000


def reads(*arguments, key="phase", query="name == 'read'"):
    document = report("--report", "-s", key, "--query", query, *arguments)
    return {name: value / 1000 for name, value in values(document).items()}


def epochs(count, pid=1, start=100, name="Bench._train"):
    """Epoch N lasts 100 us and has a read of N us. As in a real trace, it follows that read."""
    for n in range(count):
        yield call("read", n + 1, ts=start + 200 * n + 10, pid=pid)
        yield call(name, 100, cat="app", ts=start + 200 * n, pid=pid)


def rank(number, pid=1):
    return {"name": "PR", "cat": "dftracer", "ph": "M", "pid": pid, "tid": pid,
            "args": {"name": "rank", "value": number}}


def test_a_call_belongs_to_the_phase_in_which_it_starts(tmp_path):
    path = trace(tmp_path / "t.pfw", call("read", 1000, ts=99), call("read", 2000, ts=200),
                 {**call("read", 500, ts=399), "tid": 9}, call("read", 40, ts=500), *epochs(3))
    assert reads(path) == {"": 3000, "1": 1, "2": 502, "3": 43}
    assert reads(path, key="name", query="name == 'read' and phase > 1") == {"read": 545}


def test_each_process_numbers_its_own_phases(tmp_path):
    path = trace(tmp_path / "t.pfw", *epochs(2), *epochs(3, pid=2, start=310),
                 call("read", 70, ts=320, pid=3))
    assert reads(path) == {"1": 2, "2": 4, "3": 3, "": 70}


def test_workers_follow_their_rank(tmp_path):
    trace(tmp_path / "main-a.pfw", *epochs(2), rank(0))
    trace(tmp_path / "main-b.pfw", rank(1, pid=2), *epochs(2, pid=2, start=300))
    trace(tmp_path / "worker-0-of-2.pfw", call("read", 10, ts=350, pid=3))
    trace(tmp_path / "worker-1-of-2.pfw", call("read", 20, ts=350, pid=4))
    trace(tmp_path / "other.pfw", call("read", 40, ts=350, pid=5))
    assert reads(tmp_path) == {"1": 22, "2": 14, "": 40}


def test_a_named_phase_replaces_the_usual_ones(tmp_path):
    path = trace(tmp_path / "t.pfw", *epochs(3), call("solve", 50, ts=300),
                 call("solve", 400, ts=250), call("solver", 50, ts=100))
    assert reads(path, "--phase", "solve") == {"": 1, "1": 5}
    assert "has no span named 'slove'" in run("--report", "--phase", "slove", path).stderr


def steps(path, base, kernel_start):
    events = [("user_annotation", "ProfilerStep#7", 5, 100, 100),
              ("user_annotation", "ProfilerStep#8", 5, 200, 100),
              ("gpu_user_annotation", "ProfilerStep#7", 0, 150, 100),
              ("kernel", "read", 0, kernel_start, 3)]
    return write(path, json.dumps({"traceEvents": [
        {"ph": "X", "cat": cat, "name": name, "pid": pid, "tid": pid, "ts": ts, "dur": dur}
        for cat, name, pid, ts, dur in events], "baseTimeNanoseconds": base}))


def test_a_gpu_follows_the_steps_of_its_file(tmp_path):
    steps(tmp_path / "a.json", 10**18, 210)
    steps(tmp_path / "b.json", 10**18 + 10**9, 110)
    assert reads(tmp_path, key="input,phase") == {"a.json/2": 3, "b.json/1": 3}
    assert reads(tmp_path, "--time", "1,", key="input") == {"b.json": 3}


def test_another_number_of_phases_gets_a_warning(tmp_path):
    old, new = (trace(tmp_path / f"{count}.pfw", *epochs(count)) for count in (40, 50))
    assert report(old, old)["warnings"] == []
    assert report(old, new)["warnings"] == [
        f"the sides may not be comparable: '{old}' has 40 phases, '{new}' has 50 phases"]


def test_a_split_starts_with_the_first_phase(tmp_path):
    path = trace(tmp_path / "t.pfw", call("open", 1), *epochs(2))
    assert [side["label"] for side in report("--split", "phase", path)["sides"]] == [
        "1", "2", "(none)"]


def test_a_summary_keeps_phases(tmp_path):
    path, summary = trace(tmp_path / "t.pfw", *epochs(2)), tmp_path / "t.dfts"
    run("-s", "name,phase,input", path, "-o", summary,
        program=DFT_DIFF.with_name("dft-summarize"))
    assert reads(summary, key="input,phase") == {"t.pfw/1": 1, "t.pfw/2": 2}
    assert "is a summary" in error("--report", "--phase", "read", summary)


def test_p_still_means_pid(tmp_path):
    assert reads(trace(tmp_path / "t.pfw", *epochs(2, pid=7)), key="p") == {"7": 3}


@pytest.mark.parametrize("flags", [("-s", "phase"), ("--time", "1,2")])
def test_a_pipe_cannot_be_read_twice(tmp_path, flags):
    data = trace(tmp_path / "t.pfw", *epochs(2)).read_bytes()
    assert "save it to a file" in error("--report", *flags, "-", stdin=data)


@pytest.mark.parametrize("name, expected", [
    ("rank3", "3"), ("job7_RANK-012.x", "12"), ("rank_00", "0"), ("trace-5-of-8", "5"),
    ("v2-10-of-16", "10"), ("app-3537780", ""), ("crank4", ""), ("2-of-us", ""), ("ranks8", ""),
    ("rank1/trace", "")])
def test_rank_in_a_files_name(tmp_path, name, expected):
    assert reads(trace(tmp_path / f"{name}.pfw", call("read", 1)), key="rank") == {expected: 1}


def test_metadata_outranks_the_name(tmp_path):
    assert reads(trace(tmp_path / "rank3.pfw", call("read", 1), rank(6)), key="rank") == {"6": 1}


def uneven(folder):
    for number, duration in enumerate([10, 10, 50, 10, 20]):
        trace(folder / f"rank{number}.pfw", call("read", duration, pid=number),
              *[call("write", 7, ts=100, pid=number)] * (number == 4))
    trace(folder / "launcher.pfw", call("read", 9000, pid=9))
    return folder


def test_imbalance_is_the_slowest_rank_over_the_mean(tmp_path):
    flags = "--report", "--columns", "imbalance", uneven(tmp_path)
    document = report("-s", "name", *flags)
    assert values(document, field="imbalance") == {"read": 2.5, "write": 5}
    assert values(document, field="straggler") == {"read": "2", "write": "4"}
    assert values(report("-s", "rank,name", *flags), field="imbalance")["0/read"] == 2.5
    assert "2.50x (rank 2)" in run(*flags).stdout


def test_the_browser_reads_ranks_when_the_column_is_added(tmp_path):
    folder, terminal = uneven(tmp_path / "run"), Terminal(tmp_path, height=140)
    try:
        terminal.browse(folder, folder)
        entries = re.findall(r"\[[x ]\] (\S+)", terminal.press("a", r"\[ \] imbalance"))
        terminal.press("j " * entries.index("imbalance") + "Space", r"\[x\] imbalance")
        terminal.press("q", r"2.50x \(rank 2\)")
        terminal.quit_browser()
    finally:
        terminal.close()


def test_records_without_a_rank_are_no_straggler(tmp_path):
    text = run("--split", "rank", "--width", "200", uneven(tmp_path)).stdout
    assert "rank 2 " in text and "rank (none)" not in text


@pytest.mark.parametrize("spec, expected", [
    ("1,3", 2 + 4), (",1.5", 1 + 2), ("3,", 8), ("0,1 9,", 1 + 8), ("10%-20%", 2), ("25%/2", 4)])
def test_time_counts_from_the_start_of_the_run(tmp_path, spec, expected):
    start = 1_700_000_000 * SECOND
    trace(tmp_path / "a.pfw", call("read", 1, ts=start), call("read", 8, ts=start + 10 * SECOND))
    trace(tmp_path / "b.pfw", call("read", 2, ts=start + 1_200_000, pid=2),
          call("read", 4, ts=start + 2_600_000, pid=2))
    assert reads(tmp_path, "--time", spec, key="name") == {"read": expected}


def test_each_run_has_its_own_start(tmp_path):
    old, new = (trace(tmp_path / f"{start}.pfw", call("open", 1, ts=start * SECOND),
                      call("read", start, ts=(start + 2) * SECOND)) for start in (5, 90))
    document = report("-s", "name", "--time", "1,3", old, new)
    assert [values(document, side=side) for side in (0, 1)] == [{"read": 5000}, {"read": 90000}]
    assert "is not a range" in error("--time", "soon", old, new)
