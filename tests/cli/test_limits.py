"""No input makes the program crash, or take long or much memory to refuse it."""

import ctypes
import gzip
import json
import os
import random

import pytest
from perf_file import ROUND, perf_data, raw_record, sample
from product import DATA, DFT_DIFF, EXAMPLES, IOWORK, call, error, report, run, values, write

SAMPLES = {
    **{path.name: path for path in sorted((DATA / "formats").iterdir())},
    "dftracer": DATA / "dftracer" / "1.0.8" / "baseline.pfw.gz",
    "folded": EXAMPLES / "folded" / "base.folded",
    "perf": DATA / "perf" / "pipe.data",
    "perf-script": DATA / "perf" / "chains.txt",
    "summary": DATA / "summary" / "version-1.dfts",
}
FIXTURES = sorted(path for folder in (DATA, EXAMPLES) for path in folder.rglob("*")
                  if path.is_file() and "noise" not in path.parts and path.suffix != ".c")
MIB = 1 << 20

# A sanitizer reserves terabytes of addresses, and is slow.
BOUNDS = [] if os.environ.get("SANITIZE") else [f"--as={1 << 30}", "--cpu=10"]


def bounded(*arguments, status=None):
    """The messages of a run that the kernel would end at 1 GiB or ten seconds of CPU."""
    messages = run(*BOUNDS, DFT_DIFF, "-j", "2", *arguments, program="prlimit",
                   status=status).stderr
    assert "out of memory" not in messages
    return messages


def unpacked(name):
    data = SAMPLES[name].read_bytes()
    return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data


def bomb(head, unit, mebibytes, level=9):
    member = gzip.compress(unit * (16 * MIB // len(unit)), level)
    return gzip.compress(head) + member * (mebibytes // 16)


@pytest.fixture(scope="module")
def long_line(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("long") / "line", b"x" * 200_000_000)
    yield path
    path.unlink()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_line_of_200_mb(long_line, name):
    with long_line.open("r+b") as file:
        file.write(unpacked(name).ljust(MIB, b"x"))
    messages = bounded("--report", long_line)
    if name in ("dftracer", "folded", "perf-script", "go-bench", "perf-stat-csv"):
        assert f"cannot read '{long_line}'" in messages and "limit of 16 MiB" in messages


@pytest.mark.parametrize("name", SAMPLES)
def test_a_million_brackets(tmp_path, name):
    data = unpacked(name)
    for opening in b"[", b'{"a":', b"(", b"- ":
        for place in max(data.find(b":", len(data) // 2) + 1, len(data) // 2), len(data):
            bounded("--report", write(tmp_path / "deep", data[:place] + opening * 1_000_000))


def test_brackets_in_a_config_a_query_and_an_expression(tmp_path):
    config = write(tmp_path / "config.json", '{"nodes":' + "[" * 1_000_000)
    assert "config.json" in bounded("--config", config, *IOWORK, status=2)
    assert "nested over 200" in bounded("--query", "(" * 100_000, *IOWORK, status=2)
    assert "too long" in bounded("--define", "x=" + "(" * 100_000, *IOWORK, status=2)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_gzip_bomb(tmp_path, name):
    for unit, level in (b"\0", 9), (b"\n", 1), (b"\n", 9), (b"x\n", 9):
        path = write(tmp_path / "bomb.gz", bomb(unpacked(name), unit, 4 << 10, level))
        messages = bounded("--report", path)
        assert "bomb.gz" in messages
    if name in ("dftracer", "folded", "pprof", "hyperfine"):
        assert "expands beyond the limit of 500 times" in messages


@pytest.mark.parametrize("record", [ROUND, sample(0x1000)], ids=["rounds", "samples"])
def test_a_zstd_bomb(tmp_path, record):
    records, packed = record * MIB, ctypes.create_string_buffer(MIB)
    size = ctypes.CDLL("libzstd.so.1").ZSTD_compress(
        packed, ctypes.c_size_t(MIB), records, ctypes.c_size_t(len(records)), 3)
    path = write(tmp_path / "perf.data", perf_data(*[raw_record(81, packed.raw[:size])] * 1000))
    assert "beyond the limit of 4 records a byte" in bounded("--report", path, status=2)


@pytest.mark.parametrize("jobs", "14")
def test_data_that_merely_packs_well_is_read(tmp_path, jobs):
    line = (json.dumps(call("read", 7, fname="x" * 150)) + "\n").encode()
    path = write(tmp_path / "same.pfw.gz", bomb(b"[\n", line, 48) + gzip.compress(b"\n" * MIB))
    assert values(report("--report", "-j", jobs, path)) == {
        "POSIX/read": 7000 * 3 * (16 * MIB // len(line))}


@pytest.mark.parametrize("stack", [
    lambda depth: "a;b 1\n" + "a;" * (depth - 1) + "b 4\n",
    lambda depth: "app 1 1.0: 5 cycles:\n" + "\t 400 b+0x1 (/a)\n" * depth + "\n",
], ids=["folded", "perf-script"])
def test_the_deepest_stack(tmp_path, stack):
    path = write(tmp_path / "stack", stack(250_000))
    assert values(report("--report", "--children", "-s", "symbol", path))["b"] == 5
    write(path, stack(250_001))
    assert "a stack is deeper than the limit of 250000 frames" in error("--report", path)


@pytest.mark.skipif(not BOUNDS, reason="a sanitizer makes it ten times slower")
def test_unwind_rules_that_name_a_huge_register():
    """libdw then clears a table of that size for each frame."""
    binaries = DATA / "findings" / "huge-register"
    assert "needs symbols" in bounded("--report", "--children", "--symfs", f"{binaries},flat",
                                      DATA / "perf" / "dwarf.data", status=0)


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: "/".join(path.parts[-2:]))
def test_a_fixture_cut_short(tmp_path, path):
    data = path.read_bytes()
    for size in random.Random(1).sample(range(len(data)), min(len(data), 24)):
        bounded("--report", write(tmp_path / path.name, data[:size]))
