"""The DFTracer reader, and how paths become runs."""

import gzip
import json
import os
import random
import statistics
from collections import defaultdict

import pytest
from product import DATA, IOWORK, call, error, report, rows, run, table, trace, values, write

TRACES = DATA / "dftracer"
SAMPLE = gzip.decompress(next(iter(sorted(IOWORK[0].iterdir()))).read_bytes()).decode()
RECORDS = [json.loads(line) for line in SAMPLE.splitlines() if line.startswith("{")]


def figures(*arguments, **options):
    document = report("--report", "-s", "+file,host", *arguments, **options)
    return document["tables"], document["warnings"]


def metadata(kind, name, value):
    return {"name": kind, "cat": "dftracer", "ph": "M", "args": {"name": name, "value": value}}


def test_statistics_agree_with_python(tmp_path):
    durations = defaultdict(list)
    for record in RECORDS:
        if record["cat"] != "dftracer":
            durations[f"{record['cat']}/{record['name']}"].append(record["dur"] * 1000)
    found = rows(report("--report", write(tmp_path / "t.pfw", SAMPLE)))
    assert set(found) == set(durations)
    for key, each in durations.items():
        ours = found[key]["values"][0]
        assert (ours["value"], ours["count"]) == (sum(each), len(each))
        assert (ours["min"], ours["max"]) == (min(each), max(each))
        assert ours["mean"] == pytest.approx(statistics.mean(each))
        assert ours["stdev"] == pytest.approx(statistics.stdev(each))
        assert ours["p50"] == pytest.approx(statistics.median_low(each), rel=0.01)


@pytest.mark.parametrize("path, calls, microseconds, moved, failed", [
    (IOWORK[0], 722, 459205, 134742016, 8),
    (IOWORK[1], 8402, 448522, 134742016, 8),
    (TRACES / "aggregated", 722, 568929, 134742016, 8),
    (TRACES / "multi-member", 361, 140481, 67371008, 4),
    (TRACES / "killed", 2072, 78917, 33505280, 2),
    (TRACES / "1.0.8" / "baseline.pfw.gz", 361, 138112, 67371008, 4),
    (TRACES / "1.0.8" / "killed.pfw.gz", 180, 103606, 33685504, 2),
], ids=lambda value: getattr(value, "name", ""))
def test_recorded_totals(path, calls, microseconds, moved, failed):
    document = report("--report", path)
    assert sum(values(document, field="count").values()) == calls
    assert [t["totals"] for t in document["tables"]] == [[microseconds * 1000], [moved]]
    assert sum(values(document, field="errors").values()) == failed


def shuffled(value, generator):
    if not isinstance(value, dict):
        return value
    return {key: shuffled(value[key], generator) for key in generator.sample([*value], len(value))}


def quoted(value):
    return {k: quoted(v) for k, v in value.items()} if isinstance(value, dict) else str(value)


def lines_of(records, **options):
    return "".join(json.dumps(record, **options) + "\n" for record in records)


SAVED = {
    "crlf": SAMPLE.replace("\n", "\r\n"),
    "blank lines": "\n\n" + SAMPLE.replace("\n", "\n \n"),
    "byte order mark": "\ufeff" + SAMPLE,
    "commas": SAMPLE.replace("}\n", "},\n"),
    "stray commas": SAMPLE.replace("}}", ",}}"),
    "key order": lines_of(shuffled(record, random.Random(i)) for i, record in enumerate(RECORDS)),
    "spacing": lines_of(RECORDS, separators=(" ,\t", " : ")),
    "quoted numbers": lines_of(map(quoted, RECORDS)),
    "one line": json.dumps(RECORDS),
    "indented": json.dumps(RECORDS, indent=2),
    "integer phases": SAMPLE.replace('"ph":"X"', '"ph":1').replace('"ph":"M"', '"ph":4'),
    "gzip members": b"".join(gzip.compress(SAMPLE[i:i + 999].encode())
                             for i in range(0, len(SAMPLE), 999)),
}


@pytest.mark.parametrize("way", SAVED)
def test_saved_another_way(tmp_path, way):
    assert figures(write(tmp_path / "b", SAVED[way])) == figures(write(tmp_path / "a", SAMPLE))


def test_standard_input(tmp_path):
    clean = figures(write(tmp_path / "a", SAMPLE))
    assert figures("-", stdin=SAMPLE.encode()) == clean
    assert figures("/dev/stdin", stdin=gzip.compress(SAMPLE.encode())) == clean


def test_untidy_folder(tmp_path):
    folder = tmp_path / "my run"
    first, second = sorted(IOWORK[0].iterdir())
    write(folder / "node 1" / "RANK0.PFW.GZ", first.read_bytes())
    write(folder / "node 1" / "RANK0.PFW", gzip.decompress(first.read_bytes()))
    write(folder / "node 2" / "deeper" / ".rank1.pfw.gz", second.read_bytes())
    write(folder / "README.txt", "run 3\nblock size 256\n")
    write(folder / "._RANK0.PFW", b"\0\5\26\7Mac OS X")
    write(folder / "cpu.folded", "main;work 5\n")
    write(folder / "RANK0.pfw.gz.zindex", b"SQLite format 3\0\1\2")
    write(folder / ".dftindex" / "LOCK", "")
    (folder / "latest").symlink_to("node 1")
    (folder / "loop").symlink_to(".")
    (folder / "dangling").symlink_to("nowhere")
    os.mkfifo(folder / "fifo")
    assert figures(folder) == figures(IOWORK[0])


def test_any_split_into_files_and_threads_gives_the_same_figures(tmp_path):
    calls = [record for record in RECORDS if record["cat"] != "dftracer"]
    whole = report("--report", trace(tmp_path / "whole", *calls))["tables"]
    for seed in range(5):
        generator = random.Random(seed)
        parts = defaultdict(list)
        for record in calls:
            parts[generator.randrange(30)].append(record)
        for index, part in parts.items():
            trace(tmp_path / str(seed) / f"{index}.pfw", *part)
        assert report("--report", "-j", str(1 + 2 * seed), tmp_path / str(seed))["tables"] == whole


def test_hashes_resolve_to_their_latest_definition(tmp_path):
    large = 2**64 - 1
    path = trace(tmp_path / "t", metadata("HH", "node7", 9), metadata("FH", "/a", large),
                 metadata("FH", "/b", large - 1), call("read", 1, fhash=large, hhash=9),
                 call("read", 2, fhash=large - 1, hhash=9), metadata("FH", "/c\"é😀", large),
                 call("read", 4, fhash=large, hhash=9), call("read", 8, fname="/d", hostname="n8"))
    assert values(report("--report", "-s", "host,file", path)) == {
        "node7//a": 1000, "node7//b": 2000, "node7//c\"é😀": 4000, "n8//d": 8000}


def test_args_as_keys(tmp_path):
    path = trace(tmp_path / "t", call("a", 1, epoch=1, io={"mode": "r"}), call("a", 2, epoch="1"))
    assert values(report("--report", "-s", "args.epoch,args.io.mode", path)) == {
        "1/r": 1000, "1/": 2000}


def test_only_transfers_move_bytes_or_fail(tmp_path):
    document = report("--report", trace(
        tmp_path / "t", call("read", 1, ret=10), call("read", 1, ret=-1), call("lseek", 1, ret=99),
        call("fwrite", 3, "STDIO", ret=4, size=8), call("read", 1, "app", ret=7)))
    assert values(document, "bytes") == {"POSIX/read": 10, "STDIO/fwrite": 32}
    assert rows(document)["POSIX/read"]["values"][0]["errors"] == 1
    assert rows(document)["POSIX/read"]["values"][0]["bandwidth"] == 10 / 2e-6


def test_aggregates_have_no_spread(tmp_path):
    def aggregate(**args):
        return {"name": "read", "cat": "POSIX", "ts": 0, "ph": 3, "args": args}
    counter = {"name": "cpu", "cat": "sys", "ts": 0, "ph": 2, "args": {"idle": 3}}
    document = report("--report", trace(
        tmp_path / "t", aggregate(dft_cnt=4, dur_sum=20, dur_min=2, dur_max=9, ret=100),
        aggregate(dft_cnt=2, dur=5, ret_sum=30, ret_min=10, ret_max=20), counter))
    read = rows(document)["POSIX/read"]["values"][0]
    assert [read[f] for f in ("count", "mean", "min", "max", "stdev", "p50")] == [
        6, 5000, 2000, 9000, None, None]
    assert values(document, "bytes") == {"POSIX/read": 430}


def test_time_unit_declared_first_or_last(tmp_path):
    end = call("end", 0, "dftracer", cfg={"time_metric": "NS"})
    early = trace(tmp_path / "a", metadata("CM", "time_metric", "MS"), call("read", 7))
    late = trace(tmp_path / "b", call("read", 7), end)
    assert table(report(early, late))["totals"] == [7e6, 7]
    assert "save it to a file" in error("--report", "-", stdin=late.read_bytes())


def test_a_start_that_is_no_number_is_damage(tmp_path):
    calls = call("read", 1), call("read", 2, ts="x"), call("read", 4, ts=None)
    document = report("--report", trace(tmp_path / "t.pfw", *calls))
    assert values(document) == {"POSIX/read": 5000}
    assert "t.pfw:3: a call's 'ts' is not a number" in document["warnings"][0]


def test_damage_is_one_warning_or_a_strict_error(tmp_path):
    good = json.dumps(call("read", 1))
    write(tmp_path / "a.pfw", f'[\n{good}\n{{"name":"x","cat":\n{good}\nnoise\n{good}\n')
    write(tmp_path / "b.pfw", f'{good}\n{json.dumps(call("read", "soon"))}\n{good[:30]}')
    write(tmp_path / "c.pfw", "")
    result = run("--report", "--format", "json", tmp_path)
    assert values(json.loads(result.stdout), field="count") == {"POSIX/read": 4}
    assert result.stderr.count("warning:") == 1
    assert "3 of its 3 files, with 4 unusable lines" in result.stderr
    assert "a.pfw:3: " in result.stderr
    assert "a.pfw:3: " in error("--report", "--strict", tmp_path)


def test_a_killed_process_is_reported():
    assert "no end record" in run("--report", TRACES / "1.0.8" / "killed.pfw.gz").stderr
    assert "1 unusable line" in run("--report", TRACES / "killed").stderr


def test_a_side_without_sizes_has_no_bytes_to_compare():
    document = report(TRACES / "multi-member", TRACES / "no-args")
    assert [t["metric"] for t in document["tables"]] == ["duration"]
    assert "bytes was not recorded in" in document["warnings"][0]


def test_other_numbers_of_processes_are_doubtful():
    warning = run(IOWORK[0], TRACES / "multi-member").stderr
    assert "has 2 processes" in warning and "has 1 process\n" in warning


def test_failures_are_unknown_without_results():
    document = report(TRACES / "no-args", TRACES / "multi-member")
    assert [side["errors"] for side in rows(document)["POSIX/read"]["values"]] == [None, 4]
    assert "failed - → 4" in run(TRACES / "no-args", TRACES / "multi-member").stdout
    assert "no record has the key 'file'" in run("--report", "-s+file", TRACES / "no-args").stderr


def test_runs_without_sizes_do_not_dilute_bandwidth(tmp_path):
    document = report("--report", trace(tmp_path / "a", call("read", 2, ret=8)),
                      trace(tmp_path / "b", call("read", 2)))
    assert values(document, field="bandwidth") == {"POSIX/read": 4e6}
    assert "bytes was not recorded in 1 of the 2 runs" in document["warnings"][0]


def test_a_killed_process_within_a_stream():
    stream = SAMPLE + "\n" + "\n".join(SAMPLE.splitlines()[:50])
    assert "no end record" in run("--report", "-", stdin=stream.encode()).stderr


def test_unknown_phases_are_counted(tmp_path):
    path = trace(tmp_path / "t", call("read", 1), {**call("read", 1), "ph": "B"})
    assert "1 unusable line" in run("--report", path).stderr


def test_aggregates_of_mixed_item_sizes_give_a_lower_bound(tmp_path):
    args = dict(dft_cnt=2, dur_sum=2, ret_sum=1001, size_sum=1001, size_min=1, size_max=1000)
    document = report("--report", trace(tmp_path / "t", {
        "name": "fread", "cat": "STDIO", "ph": 3, "args": args}))
    assert values(document, "bytes") == {"STDIO/fread": 1001}
    assert "lower bound" in document["warnings"][0]


def test_what_follows_a_gzip_member_is_read_or_reported(tmp_path):
    member = gzip.compress(json.dumps(call("read", 1)).encode() + b"\n")
    padded = report("--report", write(tmp_path / "a", member + bytes(70000) + member + bytes(3)))
    assert (table(padded)["totals"], padded["warnings"]) == ([2000], [])
    assert "corrupt" in run("--report", write(tmp_path / "b", member + b"junk" + member)).stderr


def test_a_rank_holds_for_all_calls_of_its_process(tmp_path):
    def rank(pid, value):
        return {"name": "PR", "cat": "dftracer", "ph": "M", "pid": pid,
                "args": {"name": "rank", "value": value}}

    path = trace(tmp_path / "t", call("read", 1, pid=7), call("read", 20, pid=8), rank(7, "0"),
                 rank(8, "1"), call("read", 300, pid=7))
    assert values(report("--report", "-s", "rank", path)) == {"0": 301000, "1": 20000}
    assert values(report("--report", "--query", "rank == 1", path)) == {"POSIX/read": 20000}
    assert values(report("--split", "rank", path), side=1) == {"POSIX/read": 20000}


def test_every_spelling_of_a_transfer_moves_bytes(tmp_path):
    plain = ("preadv64 pwritev64 preadv64v2 pwritev64v2 sendfile64 vmsplice tee __read_chk "
             "__pread_chk __pread64_chk").split()
    items = ["__fread_chk", "__fread_unlocked_chk", "fwrite_unlocked"]
    others = ["__readlink_chk", "readahead", "getc_unlocked", "__chk"]
    path = trace(tmp_path / "t.pfw",
                 *(call(name, 1, ret=5, size=8) for name in plain + items + others))
    assert values(report("--report", "-s", "name", "--metric", "bytes", path)) == {
        **dict.fromkeys(plain, 5), **dict.fromkeys(items, 40)}


def test_a_file_that_is_named_after_its_first_calls_has_its_name_from_then_on(tmp_path):
    calls = [call("read", 1, fhash="f1")] * 50
    path = trace(tmp_path / "t", *calls, metadata("FH", "/a", "f1"), *calls)
    assert values(report("--report", "-s", "file", path), field="count") == {"f1": 50, "/a": 50}
