"""Many files and many threads. CI runs these under ThreadSanitizer too."""

import gzip
import json
import re
import zlib

import pytest

from product import DATA, DFT_DIFF, IOWORK, call, report, run, trace, values, write


@pytest.mark.parametrize("inputs", [IOWORK, sorted((DATA / "perf").glob("[ct]*.data"))])
def test_any_number_of_threads_gives_one_report(inputs):
    one, eight = (run("-j", jobs, "--format", "json", "--children", *inputs).stdout
                  for jobs in "18")
    assert one == eight


def test_ten_thousand_files_with_few_descriptors(tmp_path):
    for n in range(10000):
        trace(tmp_path / f"{n}.pfw", call("read", n, pid=n))
    result = run("--nofile=256", DFT_DIFF, "--report", "--format", "json", "-j", "8", tmp_path,
                 program="prlimit")
    assert values(json.loads(result.stdout)) == {"POSIX/read": 1000 * sum(range(10000))}


def test_dftracer_members_and_records_cross_every_buffer(tmp_path):
    lines = [json.dumps(call("read", n * 7919 % 10007, ts=n**3)) + "\n" for n in range(30000)]
    members = [gzip.compress("".join(lines[n:n + 7]).encode()) for n in range(0, 15001, 7)]
    members.append(gzip.compress("".join(lines[15001:]).encode()))
    path = write(tmp_path / "t.pfw.gz", b"".join(members))
    assert values(report("--report", "--strict", path)) == {
        "POSIX/read": 1000 * sum(n * 7919 % 10007 for n in range(30000))}


def test_stats_count_files_bytes_records_and_rows(tmp_path):
    path = trace(tmp_path / "t.pfw", call("read", 1), call("read", 2), call("open", 3))
    stages = re.findall(r"(\w+) +[\d.]+ s(.*)", run("--stats", path, path).stderr)
    assert stages == [("find", ", 2 files"),
                      ("read", f", {2 * path.stat().st_size} bytes, 6 records"),
                      ("compare", ", 2 rows"), ("show", "")]


def gzip_member(record, flags=2):
    """Flag 2 says that the header ends in its own checksum."""
    member = gzip.compress(json.dumps(record).encode() + b"\n")
    header = member[:3] + bytes([flags]) + member[4:10]
    return header + zlib.crc32(header).to_bytes(4, "little")[:2] + member[10:]


def test_dftracer_members_may_be_split_anywhere(tmp_path):
    first, second = gzip_member(call("read", 1)), gzip_member(call("read", 2))
    for split in range(len(second)):
        write(tmp_path / f"{split}.pfw.gz", first.ljust(65536 - split, b"\0") + second + first)
    assert values(report("--report", "--strict", tmp_path)) == {"POSIX/read": 4000 * len(second)}


def test_dftracer_with_unknown_gzip_flags_is_damaged(tmp_path):
    path = write(tmp_path / "t.pfw.gz", gzip_member(call("a", 1)) + gzip_member(call("a", 1), 34))
    assert "corrupt" in run("--report", path).stderr
