"""When the machine fails it, the program says so, and leaves no half of an output."""

import gzip
import json
import os
import random
import shutil
import signal
import subprocess

import pytest
from perf_file import mmap, perf_data, sample
from product import (BUILD, DATA, DFT_DIFF, IOWORK, call, environment, error, report, run, values,
                     write)

PERF = DATA / "perf"
OLD = (DATA / "summary" / "version-1.dfts").read_bytes()
injects = pytest.mark.skipif(bool(os.environ.get("SANITIZE")),
                             reason="a sanitizer replaces the same functions")


def faults(**settings):
    """tests/faults.c explains them."""
    return {"LD_PRELOAD": str(BUILD / "tests" / "faults.so"),
            **{name: str(value) for name, value in settings.items()}}


def long_trace(path, pack=bytes):
    draw = random.Random(1)
    lines = (json.dumps(call("read", 7, noise=draw.randbytes(60).hex())) for _ in range(40000))
    return write(path, pack("\n".join(lines).encode()))


def quickly_packed(data):
    return gzip.compress(data, 1)


@injects
@pytest.mark.parametrize("arguments", [
    ["--format", "html", *IOWORK],
    ["--preset", "dlio", "--query", "name ~ 'r'", "--format", "csv", *IOWORK],
    *(["--report", "--format", "json", "--children", "--symfs", f"{PERF},flat", PERF / name]
      for name in ["zstd.data", "dwarf.data", "chains.txt"]),
    *(["--report", "--format", "json", path] for path in sorted((DATA / "formats").glob("*"))),
], ids=lambda arguments: os.path.basename(arguments[-1]))
def test_a_failed_allocation_gives_all_or_nothing(tmp_path, arguments):
    output = tmp_path / "report"
    command = ["-j", "1", "--output", output, *arguments]
    count = int(run(*command, env=faults(COUNT_ALLOCATIONS=1)).stderr.split()[-1])
    whole, nr_refused = output.read_bytes(), 0
    for nth in random.Random(1).sample(range(1, count), 60):
        output.unlink(missing_ok=True)
        result = run(*command, status=None, env=faults(FAIL_ALLOCATION=nth))
        nr_refused += bool(result.returncode)
        assert result.stderr.endswith("dft-diff: out of memory\n") == bool(result.returncode)
        assert [path.read_bytes() for path in tmp_path.iterdir()] in (
            [whole], [] if result.returncode else [whole]), nth
    assert nr_refused


@injects
@pytest.mark.parametrize("nr_threads", [0, 1, 2])
@pytest.mark.parametrize("pack", [bytes, quickly_packed])
def test_it_makes_do_with_the_threads_that_it_gets(tmp_path, nr_threads, pack):
    path = long_trace(tmp_path / "t.pfw", pack)
    document = report("-j", "8", path, path, env=faults(FAIL_THREADS=nr_threads))
    assert values(document) == values(document, side=1) == {"POSIX/read": 7000 * 40000}


@injects
@pytest.mark.parametrize("jobs", "14")
@pytest.mark.parametrize("pack", [bytes, quickly_packed])
def test_a_file_that_shrinks(tmp_path, jobs, pack):
    path = long_trace(tmp_path / "t.pfw", pack)
    assert "t.pfw': it shrank while it was being read" in error(
        "--report", "-j", jobs, path, env=faults(SHRINK=path))


@injects
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("program, flags", [("dft-diff", ["--report"]), ("dft-summarize", [])])
def test_a_signal_leaves_the_old_output_alone(tmp_path, number, program, flags):
    output = write(tmp_path / "out.txt", OLD)
    run(*flags, IOWORK[0], "--output", output, program=BUILD / program, status=-number,
        env=faults(KILL_ON_SYNC=int(number)))
    assert (os.listdir(tmp_path), output.read_bytes()) == (["out.txt"], OLD)


@pytest.mark.parametrize("program, flags", [("dft-diff", ["--report", "--format", "json"]),
                                            ("dft-summarize", [])])
def test_a_full_disk_leaves_the_old_output_alone(tmp_path, program, flags):
    output = write(tmp_path / "out", OLD)
    result = run("--fsize=100", BUILD / program, *flags, IOWORK[0], "--output", output,
                 program="prlimit", status=2)
    assert f"cannot write '{output}'" in result.stderr
    assert (os.listdir(tmp_path), output.read_bytes()) == (["out"], OLD)
    assert "No space left" in run(*flags, IOWORK[0], "--output", "/dev/full", status=2,
                                  program=BUILD / program).stderr


@injects
def test_missing_debug_files_are_not_fetched_unasked(tmp_path):
    run("--strip-all", PERF / "app", tmp_path / "app", program="objcopy")
    asks_for_a_socket = ["-c", "import socket; socket.socket()"]
    run(*asks_for_a_socket, program=shutil.which("python3"), env=faults(), status=98)
    text = run("--report", "--children", "-s", "srcline", "--symfs", f"{tmp_path},flat",
               PERF / "dwarf.data", env=faults()).stdout
    assert "[unresolved]" in text


@pytest.mark.parametrize("flags", [[], ["--format", "json", "--output", "/dev/stdout"]])
def test_a_closed_pipe_for_the_report_and_its_warning(flags):
    reader, writer = os.pipe()
    os.close(reader)
    command = [DFT_DIFF, "--report", *flags, DATA / "dftracer" / "killed"]
    status = subprocess.call(command, stdout=writer, stderr=writer, env=environment())
    os.close(writer)
    assert status == 0


def test_a_loop_of_links(tmp_path):
    loop = tmp_path / "loop.txt"
    loop.symlink_to("loop.txt")
    for arguments in [loop, IOWORK[0]], [*IOWORK, "--output", loop], [*IOWORK, "--config", loop]:
        assert "Too many levels of symbolic links" in error(*arguments)
    assert loop.is_symlink()


def test_output_through_a_link_to_a_file_that_is_yet_to_be(tmp_path):
    (tmp_path / "link.txt").symlink_to("report")
    run(*IOWORK, "--output", tmp_path / "link.txt")
    assert (tmp_path / "report").read_text() == run(*IOWORK).stdout


@pytest.mark.parametrize("kind", ["fifo", "loop", "/dev/zero", "/dev/stdin"])
def test_a_binary_that_is_no_file(tmp_path, kind):
    binary = tmp_path / "app"
    if kind == "fifo":
        os.mkfifo(binary)
    else:
        binary.symlink_to("app" if kind == "loop" else kind)
    path = write(tmp_path / "perf.data", perf_data(mmap(binary, 0x1000), sample(0x1010, 5)))
    document = report("--report", "--force", path)
    assert values(document) == {"app/[unresolved]": 5}
    assert f"cannot read symbols from '{binary}'" in document["warnings"][0]
