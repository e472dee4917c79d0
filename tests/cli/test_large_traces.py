"""Traces long enough for the fast path and for pieces, against sums worked out here."""

import gzip
import json
import random
import statistics
import zlib
from collections import Counter, defaultdict

import pytest

from product import BUILD, report, rows, run, values, write

NR_CALLS = 24000


def metadata(kind, name, value):
    return {"name": kind, "cat": "dftracer", "ph": "M", "args": {"name": name, "value": value}}


def bookkeeping(name, pid):
    return {"name": name, "cat": "dftracer", "ph": "X", "pid": pid, "ts": 10**6, "dur": 0,
            "args": {"hhash": "h0"}}


def records():
    """Three processes in turn. The same hashes name other hosts and files as it goes on."""
    draw = random.Random(9)
    for n in range(NR_CALLS):
        pid = 100 + n // (NR_CALLS // 3)
        if n % (NR_CALLS // 3) == 0:
            yield metadata("HH", f"node{pid}", "h0")
            yield bookkeeping("start", pid)
        if n % 500 == 0:
            yield from (metadata("FH", f"/d/{n // 500 % 7}{f}", f"f{f}") for f in "ab")
        name = draw.choice(["read"] * 6 + ["open", "fread", "write", "close"])
        args = {"hhash": "h0", "fhash": draw.choice(["fa"] * 9 + ["fb"]), "step": n // 50 % 3,
                "ret": draw.choice([-1, 10, 99, 4096]), "size": draw.choice([1, 8])}
        yield {"id": n, "name": name, "cat": "POSIX", "pid": pid, "tid": n // 30 % 2,
               "ts": 10**6 + 100 * n, "dur": draw.randrange(300), "ph": "X", "args": args}
        if (n + 1) % (NR_CALLS // 3) == 0:
            yield bookkeeping("end", pid)


RECORDS = list(records())
LINES = [json.dumps(record).encode() + b"\n" for record in RECORDS]


def calls():
    """Each with its args, file and host at the top level."""
    names = {}
    for record in RECORDS:
        args = record["args"]
        if record["ph"] == "M":
            names[args["value"]] = args["name"]
        elif record["cat"] == "POSIX":
            yield {**record, **args, "args.step": args["step"], "file": names[args["fhash"]],
                   "host": names[args["hhash"]]}


def members(lines, size):
    """Stored, not compressed, so that the file is large enough to be cut."""
    return b"".join(gzip.compress(b"".join(lines[n:n + size]), 0)
                    for n in range(0, len(lines), size))


def blocks(lines):
    """Members that end within lines, as bgzip writes them."""
    text = b"".join(lines)
    return members([text[n:n + 65280] for n in range(0, len(text), 65280)], 1)


PACKINGS = {
    "plain": b"".join,
    "members": lambda lines: members(lines, 1000),
    "one member": lambda lines: gzip.compress(b"".join(lines), 1),
    "blocks": blocks,
    "array": lambda lines: b"[\n" + b",\n".join(line.strip() for line in lines) + b"\n]",
    "indented": lambda lines: b"".join(line.replace(b", ", b",\n ") for line in lines),
}


@pytest.mark.parametrize("key, query, keeps", [
    ("name", None, None), ("file", None, None), ("host,pid,tid", None, None),
    ("args.step", None, None), ("name", 'name != "open"', lambda call: call["name"] != "open"),
    ("name", "dur > 150", lambda call: call["dur"] > 150),
    ("name", "tid == 1", lambda call: call["tid"] == 1),
    ("name", 'r.fpath == "/d/3a"', lambda call: call["file"] == "/d/3a"),
])
def test_dftracer_repeats_count_as_any_call(tmp_path, key, query, keeps):
    times, sizes = defaultdict(list), defaultdict(int)
    for call in filter(keeps, calls()):
        row = "/".join(str(call[field]) for field in key.split(","))
        times[row].append(1000 * call["dur"])
        if call["name"] in ("read", "write", "fread") and call["ret"] >= 0:
            sizes[row] += call["ret"] * (call["size"] if call["name"] == "fread" else 1)
    document = report("--report", "--strict", "-j", "4", "-s", key,
                      *(["--query", query] if query else []),
                      write(tmp_path / "t.pfw", b"".join(LINES)))
    assert values(document, "bytes") == sizes
    assert rows(document, "duration").keys() == times.keys()
    for name, row in rows(document, "duration").items():
        own, found = sorted(times[name]), row["values"][0]
        assert [found[field] for field in ("count", "value", "min", "max")] == [
            len(own), sum(own), own[0], own[-1]]
        assert found["stdev"] == pytest.approx(statistics.stdev(own))
        assert found["p50"] == pytest.approx(statistics.median_low(own), rel=0.01)


def with_any_threads(path):
    one, eight = (run("--report", "--format", "json", "--input-format", "dftracer", "-j", jobs,
                      path) for jobs in "18")
    assert (one.stdout, one.stderr) == (eight.stdout, eight.stderr)
    return json.loads(one.stdout)


def total(document):
    return document["tables"][0]["totals"][0]


TOTAL = 1000 * sum(call["dur"] for call in calls())


@pytest.mark.parametrize("packing", PACKINGS)
def test_dftracer_threads_share_one_file(tmp_path, packing):
    path = write(tmp_path / "t.pfw", PACKINGS[packing](LINES))
    document = with_any_threads(path)
    assert (total(document), document["warnings"]) == (TOTAL, [])
    header = run("--report", "-j", "8", "--input-format", "dftracer", path).stdout
    assert "3 processes, 3 hosts" in header
    end = max(call["ts"] + call["dur"] for call in calls())
    assert f"{(end - 10**6) / 1e6:.3f} s" in header


@pytest.mark.parametrize("packing", ["plain", "members"])
@pytest.mark.parametrize("line", [
    b"garbage\n", b'{"name": "x", "ph": "?"}\n', b'{"name": "x", "ph": "X", "dur": -1}\n',
    b'{"name": "x", "ph": "A", "args": {"dur": 1, "count": -1}}\n'])
def test_dftracer_threads_name_a_bad_line(tmp_path, packing, line):
    path = write(tmp_path / "t.pfw", PACKINGS[packing](LINES[:20000] + [line] + LINES[20000:]))
    document = with_any_threads(path)
    assert total(document) == TOTAL
    assert "1 unusable line" in document["warnings"][0]
    assert "t.pfw:20001:" in document["warnings"][0]


@pytest.mark.parametrize("packing", ["plain", "members", "one member"])
def test_dftracer_threads_read_a_cut_file_as_far_as_it_goes(tmp_path, packing):
    data = PACKINGS[packing](LINES)
    document = with_any_threads(write(tmp_path / "t.pfw", data[:len(data) * 9 // 10]))
    assert 0.85 * TOTAL < total(document) < 0.95 * TOTAL
    assert "damaged" in document["warnings"][0]


@pytest.mark.parametrize("packing", ["plain", "members", "one member"])
@pytest.mark.parametrize("place, units", [(0, ["NS"]), (2, ["NS"]), (2, ["US", "NS"]),
                                          (20000, ["NS"])])
def test_dftracer_threads_heed_a_time_unit_anywhere(tmp_path, packing, place, units):
    lines = [json.dumps(metadata("CM", "time_metric", unit)).encode() + b"\n" for unit in units]
    path = write(tmp_path / "t.pfw", PACKINGS[packing](LINES[:place] + lines + LINES[place:]))
    assert total(with_any_threads(path)) == TOTAL // 1000
    end = max(call["ts"] + call["dur"] for call in calls())
    for jobs in "18":
        assert f"{(end - 10**6) / 1e6:.2f} ms" in run("--report", "-j", jobs, path).stdout


@pytest.mark.parametrize("past", [2000, 20000])
def test_dftracer_threads_read_corrupt_gzip_to_its_last_whole_record(tmp_path, past):
    """A member starts just before a buffer of 256 KiB ends, and has a fault just after."""
    text, start = b"".join(LINES)[:(256 << 10) + past], 250 << 10
    packer = zlib.compressobj(wbits=31)
    invalid_block = b"\x07" * 100
    path = write(tmp_path / "t.pfw.gz", gzip.compress(text[:start]) + packer.compress(text[start:])
                 + packer.flush(zlib.Z_FULL_FLUSH) + invalid_block)
    assert total(with_any_threads(path)) == 1000 * sum(
        record.get("dur", 0) for record in RECORDS[:text.count(b"}}")])


def test_dftracer_threads_write_the_same_summary(tmp_path):
    aggregate = b'{"name": "sync", "cat": "POSIX", "ph": "A", "args": {"dur": 2, "count": 3}}\n'
    path = write(tmp_path / "t.pfw", b"".join(LINES[:9] + [aggregate] + LINES[9:]))
    for jobs in "18":
        run("-j", jobs, "--no-stacks", path, "-o", tmp_path / f"{jobs}.dfts",
            program=BUILD / "dft-summarize")
    assert (tmp_path / "1.dfts").read_bytes() == (tmp_path / "8.dfts").read_bytes()


def test_dftracer_threads_take_fractions_and_aggregates(tmp_path):
    others = [b'{"name": "read", "cat": "POSIX", "ph": "A", "args": {"dur": 2, "count": 3}}\n',
              b'{"name": "read", "cat": "POSIX", "ph": "X", "dur": 0.00025}\n']
    lines = LINES[:9000] + others[:1] + LINES[9000:20000] + others[1:] + LINES[20000:]
    assert total(with_any_threads(write(tmp_path / "t.pfw", b"".join(lines)))) == TOTAL + 6000.25


def test_dftracer_repeats_give_the_comparison_tree_of_the_slow_path(tmp_path):
    path = write(tmp_path / "t.pfw", b"".join(LINES))
    fast, slow = (report("--report", "--preset", "dlio", *flags, path)
                  for flags in ([], ["--query", "dur >= 0"]))
    assert (fast["sides"], fast["tables"]) == (slow["sides"], slow["tables"])


def test_dftracer_repeats_outlast_the_memory_of_kinds_and_shapes(tmp_path):
    """There are more names than kinds are kept, and more layouts than fit among the shapes."""
    draw = random.Random(3)
    calls = [{"name": f"f{n // 2 % 40000}", "cat": "POSIX", "ph": "X", "ts": n, "dur": n % 1000,
              "args": {"a": "x" * draw.randrange(80), "b": "x" * draw.randrange(80)}}
             for n in range(100000)]
    expected = defaultdict(int)
    for call in calls:
        expected[call["name"]] += 1000 * call["dur"]
    path = write(tmp_path / "t.pfw", "\n".join(map(json.dumps, calls)))
    assert values(report("--report", "-j", "1", "-s", "name", path), "duration") == expected


@pytest.mark.parametrize("jobs", "13")
def test_dftracer_threads_hand_shapes_on_between_files(tmp_path, jobs):
    """The files have one shape, but meet its names and files in other orders."""
    hashes, expected = ["7", "70", "0123456789abcdef", "0123456789abcdeg", "a" * 32], Counter()
    for number in range(6):
        draw = random.Random(number)
        own = [{"name": draw.choice(["read", "seek"]), "cat": "POSIX", "ph": "X", "ts": 5,
                "dur": draw.randrange(9), "args": {"fhash": draw.choice(hashes)}}
               for _ in range(500)]
        for call in own:
            expected[f"{call['name']}/{call['args']['fhash']}"] += 1000 * call["dur"]
        write(tmp_path / f"{number}.pfw", "\n".join(map(json.dumps, own)))
    document = report("--report", "-j", jobs, "-s", "name,file", tmp_path)
    assert values(document, "duration") == expected
