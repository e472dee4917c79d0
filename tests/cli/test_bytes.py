"""Compression, archives, wide text and the markup of logs, which every format shares."""

import bz2
import gzip
import io
import json
import lzma
import random
import subprocess
import tarfile
import zipfile

import pytest
from product import DATA, EXAMPLES, call, error, report, run, trace, values, write

TEXTS = {
    **{path.name: path.read_bytes() for path in sorted((DATA / "formats").iterdir())
       if path.name not in ("pprof", "rapidsmpf-binary")},
    "dftracer": gzip.decompress((DATA / "dftracer" / "1.0.8" / "baseline.pfw.gz").read_bytes()),
    "folded": (EXAMPLES / "folded" / "base.folded").read_bytes(),
    "perf-script": (DATA / "perf" / "chains.txt").read_bytes(),
}
SAMPLES = {**TEXTS, "pprof": (DATA / "formats" / "pprof").read_bytes(),
           "perf": (DATA / "perf" / "chains.data").read_bytes()}
STAMP = b"2026-01-05T10:00:00.1234567Z "


def zstd(data, *options):
    return subprocess.run(["zstd", "-c", *options], input=data, capture_output=True,
                          check=True).stdout


def tar(data, layout=tarfile.GNU_FORMAT):
    out, member = io.BytesIO(), tarfile.TarInfo("member")
    member.size = len(data)
    with tarfile.open(fileobj=out, mode="w", format=layout) as archive:
        archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


def zipped(data):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("member", data)
    return out.getvalue()


def figures(*arguments, **options):
    document = report("--report", *arguments, **options)
    return document["tables"], len(document["warnings"])


def calls(*records):
    return b"[\n" + "".join(json.dumps(record) + "\n" for record in records).encode()


PACKERS = pytest.mark.parametrize("kind, pack", [("zstd", zstd), ("xz", lzma.compress)],
                                  ids=["zstd", "xz"])


@PACKERS
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_may_be_compressed(tmp_path, name, kind, pack):
    data = SAMPLES[name]
    data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    expected = figures(write(tmp_path / "run", data))
    assert figures(write(tmp_path / "run", pack(data[:99]) + pack(data[99:]))) == expected


@PACKERS
def test_compressed_standard_input(kind, pack):
    assert values(report("--report", "-", stdin=pack(b"a;b 3\n"))) == {"b": 3}


def test_zstd_may_start_with_a_frame_to_skip():
    skipped = b"P*M\x18\4\0\0\0abcd"
    assert values(report("--report", "-", stdin=skipped + zstd(b"a;b 3\n"))) == {"b": 3}


@pytest.mark.parametrize("jobs", "14")
@pytest.mark.parametrize("pack", [
    lambda data: zstd(data, "-1"), lambda data: lzma.compress(data, preset=0),
    lambda data: data.replace(b"\n", b"\n" + STAMP)], ids=["zstd", "xz", "stamped"])
def test_a_large_trace_that_cannot_be_cut(tmp_path, pack, jobs):
    draw = random.Random(1)
    data = calls(*(call("read", 7, noise=draw.randbytes(90).hex()) for _ in range(25000)))
    document = report("--report", "-j", jobs, write(tmp_path / "t.pfw", pack(data)))
    assert (values(document), document["warnings"]) == ({"POSIX/read": 7000 * 25000}, [])


@PACKERS
def test_damaged_compression_is_named(tmp_path, kind, pack):
    whole = pack(b"a;b 3\n")
    for rest, cause in (whole[:9], "cut short"), (b"what follows is not packed", "corrupt"):
        document = report("--report", write(tmp_path / "s", whole + rest))
        assert values(document) == {"b": 3}
        assert f"the {kind} data is {cause}" in document["warnings"][0]


@PACKERS
def test_compression_has_limits(tmp_path, kind, pack):
    path = write(tmp_path / "s", pack(b"a;b 3\n") + pack(b"\n" * (12 << 20)))
    assert f"the {kind} data expands beyond the limit of 500 times" in error("--report", path)


def test_a_huge_zstd_window_is_named(tmp_path):
    path = write(tmp_path / "s", zstd(b"a;b 3\n", "--long=30"))
    assert "more than the limit of 128 MiB to unpack" in error("--report", path)


def test_compressed_copies_count_once(tmp_path):
    for name, pack, duration in [("a.pfw.gz", gzip.compress, 1), ("a.pfw.zst", zstd, 1),
                                 ("a.pfw.bz2", bz2.compress, 1), ("b.pfw.zst", zstd, 20),
                                 ("c.pfw.xz", lzma.compress, 300)]:
        write(tmp_path / name, pack(calls(call("read", duration, pid=duration))))
    document = report("--report", tmp_path)
    assert (values(document), document["warnings"]) == ({"POSIX/read": 321000}, [])


@pytest.mark.parametrize("extension, pack, cause", [
    (".tar", tar, "a tar archive"),
    (".tgz", lambda data: gzip.compress(tar(data, tarfile.PAX_FORMAT)), "a tar archive"),
    (".tar.zst", lambda data: zstd(tar(data)), "a tar archive"),
    (".zip", zipped, "a zip archive"),
    (".bz2", bz2.compress, "compressed with bzip2"),
    (".gz.xz", lambda data: lzma.compress(gzip.compress(data)), "compressed twice"),
], ids=range(6))
def test_what_is_not_unpacked_is_named(tmp_path, extension, pack, cause):
    data = pack(calls(call("read", 5)))
    path = write(tmp_path / f"more{extension}", data)
    for arguments in [path], ["-"], [tmp_path], ["--input-format", "folded", path]:
        assert f"it is {cause}" in error("--report", *arguments, stdin=data)

    trace(tmp_path / "a.pfw", call("read", 7))
    document = report("--report", "--strict", tmp_path)
    assert values(document) == {"POSIX/read": 7000}
    assert f"{path}: it is {cause}" in document["notices"][0]
    path = path.rename(tmp_path / f"b.pfw{extension}")
    assert f"{path}: it is {cause}" in report("--report", tmp_path)["warnings"][0]


def test_a_zip_file_under_another_name_is_a_stray(tmp_path):
    trace(tmp_path / "a.pfw", call("read", 7))
    write(tmp_path / "weights.npz", zipped(b"1"))
    assert run("--report", tmp_path).stderr == ""


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_wide_text_is_named(tmp_path, encoding):
    path = write(tmp_path / "s.folded", "main;parse 1\n".encode(encoding))
    for given in path, tmp_path:
        assert f"it is {encoding[:6].upper()} text" in error("--report", given)


@pytest.mark.parametrize("markup", [
    lambda line: STAMP + line,
    lambda line: b"bench\tRun it\t" + STAMP + line,
    lambda line: b"[2026-01-05T10:00:00.123Z] " + line,
    lambda line: b"2026-01-05T10:00:00.123456Z 01O " + line,
    lambda line: b"\033[0m" + line,
    lambda line: STAMP + b"\033[1;32m" + line.replace(b" ", b"\033(B\033[m \033[K", 1),
], ids=["github", "gh", "jenkins", "gitlab", "reset", "both"])
@pytest.mark.parametrize("name", TEXTS)
def test_every_text_may_come_from_a_log(tmp_path, name, markup):
    expected = figures(write(tmp_path / "run", TEXTS[name]))
    marked = b"".join(map(markup, TEXTS[name].splitlines(keepends=True)))
    assert figures(write(tmp_path / "run", marked)) == expected


@pytest.mark.parametrize("seed", range(6))
def test_markup_may_start_late_and_lie_across_blocks(tmp_path, seed):
    draw = random.Random(seed)
    nr_plain = draw.choice([0, 50000])
    marked = (STAMP + b"m" + b"\033[0m" * draw.choice([0, 1, 3, 400]) + b";\033[31mf\033[m 1\n"
              for _ in range(9000))
    path = write(tmp_path / "s", b"m;f 1\n" * nr_plain + b"".join(marked))
    document = report("--report", "--children", path)
    assert values(document) == {"m": nr_plain + 9000, "f": nr_plain + 9000}
    assert document["warnings"] == []


def test_a_long_line_may_follow_markup(tmp_path):
    event = json.dumps({"ph": "X", "name": "f", "cat": "c", "ts": 1, "dur": 1, "x": "x" * 9000})
    path = write(tmp_path / "t", STAMP + ('{"traceEvents":[' + ",".join([event] * 2000)).encode()
                 + b"]}")
    assert values(report("--report", path)) == {"c/f": 2000 * 1000}


def test_well_formed_strays_are_no_damage(tmp_path):
    write(tmp_path / "trace.json", TEXTS["chrome"])
    expected = figures(tmp_path)
    for count in 1, 9000:
        stray = write(tmp_path / "compile_commands.json", json.dumps(
            [{"directory": "/src", "command": "cc -c a.c", "file": "a.c"}] * count, indent=1))
        assert figures("--strict", tmp_path) == expected
        assert f"1 other JSON file ({stray})" in report("--report", tmp_path)["notices"][0]
    for remains in "[]", '{"displayTimeUnit": "ms", "trace', "Killed\n":
        write(tmp_path / "lost.json", remains)
        assert "lost.json" in error("--report", "--strict", tmp_path)
