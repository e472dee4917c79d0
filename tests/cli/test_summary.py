"""A summary gives the report of the run that it stands for, or a clear error."""

import json
import os
import re
import shutil
import struct
import subprocess
import zlib

import pytest
from product import (BUILD, DATA, EXAMPLES, IOWORK, call, error, report, run, trace, values,
                     write)

SUMMARIZE = BUILD / "dft-summarize"
VERSION_1 = DATA / "summary" / "version-1.dfts"
FOLDED = EXAMPLES / "folded" / "base.folded"
CHAINS = DATA / "perf" / "chains.data"


def summarize(output, *arguments, **options):
    run(*arguments, "-o", output, program=SUMMARIZE, **options)
    return output


def refusal(output, *arguments):
    message = run(*arguments, "-o", output, program=SUMMARIZE, status=2).stderr
    assert not output.exists()
    return message


def on_ranks(output, *arguments, status=0):
    if not shutil.which("mpirun") or b"libmpi" not in subprocess.check_output(["ldd", SUMMARIZE]):
        pytest.skip("built without MPI")
    # Open MPI leaks by design.
    return run("--oversubscribe", "--allow-run-as-root", "--mca", "pml", "ob1", "--mca", "btl",
               "self,vader", "-n", "3", SUMMARIZE, *arguments, "-o", output, program="mpirun",
               status=status, env={"ASAN_OPTIONS": "detect_leaks=0:exitcode=99"})


def figures(path, *flags):
    document = report("--report", path, *flags)
    warnings = [re.sub(r"^'.*' needs", "needs", text) for text in document["warnings"]]
    return document["tables"], document["sides"][0]["meta"], warnings


@pytest.fixture
def ranks(tmp_path):
    for pid in range(1, 8):
        trace(tmp_path / "run" / f"{pid}.pfw",
              *(call(("read", "write", "open")[i % 3], i * pid % 97, ts=100 * i, pid=pid, ret=i,
                     mode=i % 2) for i in range(40 * pid)),
              call("epoch", 3000, cat="app", pid=pid))
    return tmp_path / "run"


@pytest.mark.parametrize("flags", [
    [], ["-s", "name"], ["-s", "pid,cat"], ["-s", "file"], ["--metric", "all"], ["--children"],
    ["--query", 'name == "read"'], ["--query", 'name != "write"', "--children"],
], ids=" ".join)
def test_dftracer(tmp_path, flags):
    summary = summarize(tmp_path / "s", "-s", "+file,pid", IOWORK[0])
    assert figures(summary, *flags) == figures(IOWORK[0], *flags)


@pytest.mark.parametrize("flags", [
    [], ["-s", "name,args.mode"], ["--query", "args.mode == 1"], ["--query", "pid > 2"],
    ["--pid", "3"], ["--query", 'cat == "POSIX"', "--children"],
], ids=" ".join)
def test_queries_of_kept_keys(tmp_path, ranks, flags):
    summary = summarize(tmp_path / "s", "-s", "+args.ret,args.mode,pid", ranks)
    assert figures(summary, *flags) == figures(ranks, *flags)


@pytest.mark.parametrize("flags", [[], ["--children"], ["--query", "pid == 1"]], ids=" ".join)
def test_chrome(tmp_path, flags):
    events = [{"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "app"}},
              call("outer", 10.5), call("inner", 2.25, ts=1), call("inner", 3, pid=2)]
    path = write(tmp_path / "t.json", json.dumps({"traceEvents": events}))
    assert figures(summarize(tmp_path / "s", "-s", "+pid", path), *flags) == figures(path, *flags)


@pytest.mark.parametrize("flags", [[], ["--children"], ["-s", "parent"]], ids=" ".join)
@pytest.mark.parametrize("path", [FOLDED, CHAINS, DATA / "perf" / "chains.txt",
                                  DATA / "perf" / "group.data"], ids=lambda path: path.name)
def test_profiles(tmp_path, path, flags):
    summary = summarize(tmp_path / "s", "-s", "+parent", path)
    assert figures(summary, *flags) == figures(path, *flags)


def test_a_filter_keeps_whole_stacks(tmp_path):
    path = write(tmp_path / "a.folded", "main;a;b 3\nmain;b;c 5\nother;c 7\n")
    flags = ["--symbols", "b", "--children"]
    assert figures(summarize(tmp_path / "s", path), *flags) == figures(path, *flags)


def test_against_a_run_and_through_a_pipe(tmp_path):
    summary = summarize(tmp_path / "s", IOWORK[0])
    assert report("-", IOWORK[1], stdin=summary.read_bytes())["tables"] == report(*IOWORK)["tables"]


def test_parts_merge_into_the_whole(tmp_path, ranks):
    (tmp_path / "parts").mkdir()
    parts = [summarize(tmp_path / "parts" / f"{path.stem}.dfts", "-s", "+pid", path)
             for path in sorted(ranks.iterdir())]
    flags = ["-s", "+pid", "--children"]
    assert figures(summarize(tmp_path / "s", *parts), *flags) == figures(ranks, *flags)
    assert figures(tmp_path / "parts", *flags) == figures(ranks, *flags)
    parts[3].write_bytes(b"")
    assert parts[3].name in error("--report", tmp_path / "parts")


def test_threads_and_ranks_change_nothing(tmp_path, ranks):
    one, eight = (summarize(tmp_path / jobs, "-j", jobs, ranks) for jobs in "18")
    assert one.read_bytes() == eight.read_bytes()
    assert figures(ranks, "-j", "1") == figures(ranks, "-j", "8") == figures(one)
    on_ranks(tmp_path / "mpi", ranks)
    assert figures(tmp_path / "mpi") == figures(ranks)
    assert (tmp_path / "mpi").read_bytes() == one.read_bytes()


def test_more_ranks_than_files(tmp_path):
    on_ranks(tmp_path / "mpi", CHAINS)
    assert figures(tmp_path / "mpi") == figures(CHAINS)


def test_one_failed_rank_fails_the_job(tmp_path, ranks):
    parts = [summarize(tmp_path / path.stem, path) for path in sorted(ranks.iterdir())]
    parts[-1].write_bytes(parts[-1].read_bytes()[:-1])
    before = set(os.listdir(tmp_path))
    assert "damaged" in on_ranks(tmp_path / "mpi", *parts, status=2).stderr
    assert set(os.listdir(tmp_path)) == before


def test_ranks_count_damage_over_the_whole_run(tmp_path, ranks):
    write(ranks / "7.pfw", "")
    assert "in 1 of its 7 files" in on_ranks(tmp_path / "mpi", ranks).stderr


def test_only_dft_summarize_links_mpi():
    assert b"libmpi" not in subprocess.check_output(["ldd", BUILD / "dft-diff"])


def test_damage_of_the_run_is_kept(tmp_path, ranks):
    write(ranks / "7.pfw", "")
    summary = summarize(tmp_path / "s", ranks)
    assert "7.pfw" in figures(summary)[2][0]
    assert "damaged" in error("--report", "--strict", summary)
    assert "damaged" in refusal(tmp_path / "strict", "--strict", ranks)


@pytest.mark.parametrize("flags, message", [
    (["-s", "file"], "did not keep 'file', only cat,name"),
    (["--query", "dur > 5"], "did not keep 'dur'"),
    (["--pid", "1"], "did not keep 'pid'"),
    (["--preset", "dlio"], "comparison tree"),
    (["--children"], "did not keep stacks"),
    (["--metric", "self"], "did not keep stacks"),
])
def test_what_was_not_kept_is_an_error(tmp_path, flags, message):
    summary = summarize(tmp_path / "s", "--no-stacks", IOWORK[0])
    assert message in error(summary, summary, *flags)


def test_samples_cannot_be_selected_or_rescaled(tmp_path):
    assert "--cpu" in error("--report", "--cpu", "0", summarize(tmp_path / "p", CHAINS))
    summary = summarize(tmp_path / "f", "--unit", "ms", FOLDED)
    assert figures(summary) == figures(FOLDED, "--unit", "ms")
    assert "--unit" in error("--report", "--unit", "us", summary)


def test_refusals(tmp_path):
    output = tmp_path / "s"
    bench = write(tmp_path / "go.txt", "goos: linux\nBenchmarkA-2 \t10\t5 ns/op\n")
    assert "cannot stand for go" in refusal(output, bench)
    assert "is folded" in refusal(output, FOLDED, CHAINS)
    assert "twice" in refusal(output, FOLDED, FOLDED)
    assert "two runs" in refusal(output, DATA / "folded" / "diff.folded")


def test_an_input_is_never_replaced(tmp_path):
    path = write(tmp_path / "a.folded", "a;b 1\n")
    (tmp_path / "link").symlink_to(path)
    assert "is an input" in run(path, "-o", tmp_path / "link", program=SUMMARIZE, status=2).stderr
    assert path.read_text() == "a;b 1\n"


def test_cut_damaged_and_newer_files(tmp_path):
    whole = VERSION_1.read_bytes()
    for at in [*range(0, len(whole), 7), len(whole) - 1]:
        error("--report", write(tmp_path / "s", whole[:at]))
        flipped = whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1:]
        error("--report", write(tmp_path / "s", flipped))
    error("--report", write(tmp_path / "s", whole + whole))
    assert "version 3" in error("--report", write(tmp_path / "s", whole[:8] + b"\3" + whole[9:]))


def test_a_wrong_body_with_a_right_checksum(tmp_path):
    whole = VERSION_1.read_bytes()
    start = 16
    for _ in range(3):
        start += struct.unpack_from("<Q", whole, start)[0] + 9
    start += 16
    body = zlib.decompress(whole[start + 8:-9])
    for at in range(0, len(body), 23):
        packed = zlib.compress(body[:at] + b"\x7f" + body[at + 1:])
        checked = whole[:start] + struct.pack("<Q", len(packed)) + packed + b"\0"
        path = write(tmp_path / "s", checked + struct.pack("<Q", zlib.crc32(checked)))
        run("--report", "--children", path, status=None)


def test_version_1_is_read_for_ever():
    """Never remake the file. A 100 us step holds reads of 10, 20 and 60 us, of 4096 bytes each."""
    document = report("--report", "--metric", "all", VERSION_1)
    assert values(document, "duration") == {"app/step": 100000, "POSIX/read": 90000}
    assert values(document, "self") == {"app/step": 10000, "POSIX/read": 90000}
    assert values(document, "bytes") == {"POSIX/read": 12288}
    for field, expected in {"count": 3, "min": 10000, "max": 60000, "stdev": 26457.5}.items():
        assert values(document, field=field)["POSIX/read"] == pytest.approx(expected, rel=1e-5)
    assert values(document, field="p50")["POSIX/read"] == pytest.approx(20000, rel=0.01)
    assert values(report("--report", "--children", VERSION_1), "self")["app/step"] == 100000


def test_events_that_0_2_0_named_otherwise_pair_with_a_fresh_reading():
    """Release 0.2.0 made the summary from the text, and took the waits for a count."""
    stored, text = DATA / "summary" / "events-0.2.0.dfts", DATA / "summary" / "events.txt"
    document = report("--metric", "all", stored, text)
    assert [(table["unit"], table["totals"]) for table in document["tables"]] == [
        *(("count", [period, period]) for period in (100, 200, 300, 400, 500)), ("ns", [600, 600])]
    assert not [text for text in document["warnings"] if "not recorded" in text]


def test_a_summary_has_the_oldest_version_that_holds_it(tmp_path):
    def version(path):
        return summarize(tmp_path / "s.dfts", path).read_bytes()[8]

    nested = [call("f", 9, cat="app"), call("f", 5, cat="app", ts=1)]
    assert version(trace(tmp_path / "recursive.pfw", *nested)) == 1
    assert version(DATA / "summary" / "events.txt") == 2
    assert version(write(tmp_path / "gpu.json", json.dumps(
        {"deviceProperties": [{"name": "A100"}], "traceEvents": nested}))) == 2
    assert report("--report", tmp_path / "s.dfts")["sides"][0]["meta"]["gpu"] == "A100"


def test_only_a_summary_is_replaced(tmp_path):
    first, second = (trace(tmp_path / name, call("read", 1)) for name in ("a.pfw", "b.pfw"))
    assert "is no summary" in run("-o", first, second, program=SUMMARIZE, status=2).stderr
    assert first.read_bytes() == second.read_bytes()


def test_a_summary_does_not_join_its_own_inputs(tmp_path):
    trace(tmp_path / "a.pfw", call("read", 1))
    assert "would become a part" in refusal(tmp_path / "whole.dfts", tmp_path)


def test_a_unit_is_not_assumed(tmp_path):
    timed = summarize(tmp_path / "ms.dfts", FOLDED, "--unit", "ms")
    assert "give --unit" in refusal(tmp_path / "both.dfts", timed, FOLDED)
    assert "their own units" in refusal(tmp_path / "t.dfts", IOWORK[0], "--unit", "ms")


def test_impossible_figures_are_damage(tmp_path):
    path = trace(tmp_path / "t.pfw", call("read", 3), call("read", 5))
    whole, start = summarize(tmp_path / "t.dfts", path).read_bytes(), 16
    for _ in range(3):
        start += struct.unpack_from("<Q", whole, start)[0] + 9
    start += 16
    body = zlib.decompress(whole[start + 8:-9])
    for old, new in (3000, 9000), (8000, float("nan")):  # the minimum, the sum
        packed = zlib.compress(body.replace(struct.pack("<d", old), struct.pack("<d", new)))
        checked = whole[:start] + struct.pack("<Q", len(packed)) + packed + b"\0"
        assert "damaged" in error("--report", write(
            tmp_path / "s", checked + struct.pack("<Q", zlib.crc32(checked))))
