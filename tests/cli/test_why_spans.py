"""One change in a trace is told once: the span that holds it, with its rank, phase and file."""

import json
import re

import pytest
from product import BUILD, EXAMPLES, call, cells, report, rows, run, table, trace, values, write
from terminal import Terminal

S = 10**6


def job(folder, stall=None, worker=False):
    """Four ranks of three epochs. `stall` is (rank, epoch, seconds). A worker is another thread."""
    for rank in range(4):
        records, now = [], S
        for epoch in 1, 2, 3:
            extra = stall[2] * S if stall and stall[:2] == (rank, epoch) else 0
            longest = max(extra, stall[2] * S if stall and stall[1] == epoch else 0)
            io = [call("pread", S + extra, ts=now + 2, fname=f"/data/{rank}-{epoch}"),
                  call("load", S + extra + 2, cat="app", ts=now + 1)]
            records += [*({**each, "tid": 9} if worker else each for each in io),
                        call("next", S + extra + 4, cat="app", ts=now),
                        call("compute", 2 * S, cat="app", ts=now + S + extra + 5),
                        call("MPI_Barrier", 1 + longest - extra, cat="MPI",
                             ts=now + 3 * S + extra + 6),
                        call("Job._train", 3 * S + longest + 10, cat="app", ts=now - 1)]
            now += 3 * S + longest + 20
        trace(folder / f"trace-{rank}-of-4.pfw",
              *({**each, "pid": 100 + rank} for each in records))
    return folder


@pytest.fixture
def stalled(tmp_path):
    return [job(tmp_path / "old"), job(tmp_path / "new", (2, 3, 20))]


@pytest.mark.parametrize("worker", [False, True])
@pytest.mark.parametrize("rank, epoch", [(0, 1), (2, 3), (3, 2)])
def test_the_first_line_names_the_call_its_rank_and_its_epoch(tmp_path, rank, epoch, worker):
    paths = [job(tmp_path / "old", worker=worker), job(tmp_path / "new", (rank, epoch, 20), worker)]
    line = run("--width", "80", *paths).stdout.splitlines()[0]
    assert "pread" in line and line.endswith(f"rank {rank}, epoch {epoch}.") and len(line) <= 80
    found = {cause["function"]: cause["waiting"] for cause in report("--why", *paths)["causes"]}
    assert found == {"pread": False, "MPI_Barrier": True, **({"next": True} if worker else {})}


def test_the_work_comes_before_the_longer_wait_for_it(stalled):
    work, wait = report("--why", *stalled)["causes"]
    assert {name: work[name] for name in ("function", "diff", "rank", "phase", "file", "path")} == {
        "function": "pread", "diff": 20 * 10**9, "rank": "2", "phase": "3", "file": "/data/2-3",
        "path": ["Job._train", "next", "load"]}
    assert (wait["diff"], wait["rank"], wait["phase"]) == (60 * 10**9, None, "3")


def test_the_host_is_named_and_noise_summed_over_ranks_is_no_cause(tmp_path):
    def ranks(name, stall, solve):
        for rank in range(16):
            host = {"name": "HH", "cat": "dftracer", "pid": rank, "tid": 1, "ph": "M",
                    "args": {"name": f"{name}{rank // 8}", "value": "h"}}
            calls = [call("read", S + stall * (rank == 9), ts=S, hhash="h"),
                     call("solve", solve, cat="app", ts=3 * S + stall * (rank == 9), hhash="h")]
            trace(tmp_path / name / f"trace-{rank}-of-16.pfw", host,
                  *({**each, "pid": rank} for each in calls))
        return tmp_path / name

    paths = ranks("old", 0, 20 * S), ranks("new", 8 * S, 20 * S + 4 * S // 10)
    assert [(cause["function"], cause["rank"], cause["host"])
            for cause in report("--why", *paths)["causes"]] == [("read", "9", "new1")]
    assert "\n   host new1\n" in run("--why", *paths).stdout


def test_enclosing_spans_become_a_path_only_for_people(stalled):
    text = run("--width", "80", *stalled).stdout
    assert "pread [in 2 spans]\n    in next > load\n" in text and text.count("load") == 1
    assert "└ load" in run("-v", *stalled).stdout
    names = {"pread", "load", "next", "compute", "MPI_Barrier", "Job._train"}
    assert {row[-1] for row in cells("-q", "--columns", "diff", *stalled)} == names
    assert {key.split("/")[1] for key in rows(report(*stalled))} == names
    assert [each["metric"] for each in report(*stalled)["tables"]] == ["duration"]


def test_a_pipe_is_read_once_unless_asked(tmp_path):
    old, new = (job(tmp_path / name, stall) / "trace-0-of-4.pfw"
                for name, stall in [("old", None), ("new", (0, 2, 20))])
    assert "causes" not in report(old, "-", stdin=new.read_bytes())
    assert report("--why", old, "-", stdin=new.read_bytes())["causes"][0]["function"] == "pread"


def test_a_lone_rank_is_not_named(tmp_path):
    paths = [write(tmp_path / str(rank), json.dumps({
        "distributedInfo": {"rank": rank}, "traceEvents": [
            {"ph": "X", "name": "op", "cat": "cpu_op", "pid": 1, "tid": 1, "ts": 5, "dur": dur}]}))
        for rank, dur in [(0, 100), (1, 900)]]
    [cause] = report("--why", *paths)["causes"]
    assert (cause["function"], cause["rank"]) == ("op", None)


def test_no_cause_without_a_delay(stalled):
    assert report("--why", *reversed(stalled))["causes"] == []
    assert "causes" not in report(stalled[0], stalled[0])


def summarized(paths, *flags):
    for path in paths:
        run(*flags, "-o", path.with_suffix(".dfts"), path, program=BUILD / "dft-summarize")
    return [path.with_suffix(".dfts") for path in paths]


def whereabouts(*arguments):
    cause = report("--why", *arguments)["causes"][0]
    return cause["function"], cause["rank"], cause["phase"]


def test_a_summary_points_to_why_which_names_the_keys_that_it_kept(stalled):
    assert "--why" not in run("--width", "80", *stalled).stdout
    paths = summarized(stalled, "-s", "+rank")
    assert "--why" in run("--width", "80", *paths).stdout and "--why" in run("-v", *paths).stdout
    assert "--why" not in run("--width", "80", paths[0], paths[0]).stdout
    assert whereabouts(*paths) == ("pread", "2", None)
    assert whereabouts(*summarized(stalled, "-s", "+rank", "--phase", "next")) == (
        "pread", "2", "3")


def test_a_split_is_explained_by_the_other_keys(stalled):
    assert whereabouts("--split", "rank", stalled[1]) == ("pread", None, "3")


def test_a_path_has_the_imbalance_of_its_span(stalled):
    """Rank 2 reads for 23 s and the others for 3 s, so the mean is 8 s."""
    text = run("--width", "120", "--columns", "imbalance", *stalled).stdout
    assert re.search(r"2\.88x \(rank 2\) .*pread \[in", text)


def test_a_range_of_time_has_its_own_total_and_no_delay_from_outside(stalled):
    flags = ["--time", "0,0.5", "--metric", "self"]
    document = report(*flags, *stalled)
    assert table(document)["totals"][0] == sum(values(document).values())
    assert "between the traced calls" not in run("--why", "--query", "phase == 1", *stalled).stdout


def test_bytes_are_explained_by_bytes(tmp_path):
    paths = [trace(tmp_path / f"{size}.pfw", call("read", 5, ret=size),
                   call("write", dur, ts=9, ret=1))
             for size, dur in [(100, 5), (900, 500)]]
    [cause] = report("--why", "--metric", "bytes", *paths)["causes"]
    assert (cause["function"], cause["diff"]) == ("read", 800)


def test_the_row_of_a_cause_has_its_verdict(tmp_path):
    """The calls vary too much for their test to pass, but their growth matches the delay."""
    paths = [trace(tmp_path / f"{extra}.pfw",
                   *(call("read", 5 + i % 2 * 200 + extra,
                          ts=(110 + extra) * (i - i % 2) + i % 2 * 20)
                     for i in range(100))) for extra in (0, 12)]
    assert re.search(r"\n .* suspect .* read\n", run("--width", "80", *paths).stdout)
    assert cells("-q", "--columns", "verdict", *paths)[0][0] == "noise"


def test_the_browser_takes_a_path_for_its_span(stalled, tmp_path):
    terminal = Terminal(tmp_path, width=80)
    try:
        terminal.browse("--query", 'cat != "MPI" and name != "Job._train"', "old", "new")
        terminal.press("T", "^POSIX pread: up to")
        terminal.press("Escape y", "mostly on rank 2 in epoch 3", "help  Esc back")
        terminal.press("Escape", r"pread \[in 2 spans\]")
        terminal.quit_browser()
    finally:
        terminal.close()


def test_among_a_few_ranks_the_answer_names_the_one_that_others_waited_for():
    """In this job, rank 2 sleeps 0.8 s longer in load_batch."""
    answer = report("--split", "rank", EXAMPLES / "training" / "variant")["answer"]
    assert "variant/2" in answer and "load_batch +80" in answer
