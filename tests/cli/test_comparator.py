"""The comparison tree, its config and exports, and sides from one run."""

import csv
import json
import os
import random
import shutil
import statistics
import subprocess

import pytest
from product import (BUILD, DATA, EXAMPLES, IOWORK, call, cells, environment, error, report, rows,
                     run, trace, write)
from terminal import Terminal

PATHS = ["--baseline", IOWORK[0], "--variant", IOWORK[1]]


def find(document, path):
    """A node or a group by names joined with '>'."""
    place = {"children": document["nodes"]}
    for name in path.split(">"):
        place = next(item for item in place["children"] + place.get("groups", [])
                     if name == item.get("name", item.get("label")))
    return place


def metrics(document, path):
    place = find(document, path)
    return {metric["name"]: metric for metric in place.get("summary", place)["metrics"]}


def labels(document, path):
    return [group["label"] for group in find(document, path)["groups"]]


def configured(tmp_path, paths=IOWORK, **config):
    return "--config", write(tmp_path / "config.json", json.dumps(
        {"baseline": str(paths[0]), "variant": str(paths[1]), **config}))


def test_summaries_are_pooled_over_calls():
    mean = metrics(report(*PATHS), "root>POSIX")["dur_mean"]
    assert (round(mean["baseline"]), round(mean["variant"])) == (793, 54)
    assert round(mean["cohens_d"], 2) == -0.32 and not mean["is_regression"]
    assert ["793.0 us", "54.3 us", "-738.7 us", "-93.2%", "-0.32 small", "3.12 ms", "1.09 ms",
            "│ │ ├ dur_mean"] in cells(*PATHS)


def test_the_comparators_fields_are_beside_ours():
    document = report(*PATHS)
    assert (document["baseline"], document["variant"]) == tuple(map(str, IOWORK))
    assert document["execution_time_ms"] > 0
    meta = document["baseline_meta"]
    assert [meta[name] for name in ("processes", "threads", "total_bytes", "total_io_time_us")] == [
        2, 2, 134742016, 459205]
    assert rows(document)["POSIX/write"]["values"][1]["count"] == 4096
    assert metrics(document, "root>POSIX>read")["count"] == {
        "name": "count", "baseline": 272, "variant": 4112, "delta": 3840,
        "pct_change": pytest.approx(100 * 3840 / 272), "cohens_d": 0, "significance": "LARGE",
        "is_regression": True, "baseline_stdev": 0, "variant_stdev": 0, "baseline_present": True,
        "variant_present": True}
    assert "bandwidth" not in metrics(document, "root>POSIX>fsync")


def test_bytes_failures_and_percentiles(tmp_path):
    document = report(*configured(tmp_path, defaults={"percentiles": [0.29, 0.999]}))
    fread = metrics(document, "root>STDIO>fread")
    assert [fread[name]["baseline"] for name in ("transfer_size", "size_p29", "size_p99.9")] == [
        4096] * 3
    assert metrics(document, "root>POSIX>read")["errors"]["variant"] == 8
    aggregated = report("--baseline", DATA / "dftracer" / "aggregated", "--variant", IOWORK[0])
    assert metrics(aggregated, "root")["count"]["baseline"] == 722


def test_changes_without_a_d_are_not_hidden(tmp_path):
    old = trace(tmp_path / "a", *[call("read", 9, ret=4096)] * 9, *[call("same", 9)] * 9,
                call("trivial", 0), call("idle", 9, "app"))
    new = trace(tmp_path / "b", *[call("read", 9, ret=1 << 20)] * 90, *[call("same", 9)] * 9,
                call("trivial", 1), call("born", 90), call("idle", 9, "app"))
    document = report("--compact", old, new)
    size = metrics(document, "root>POSIX>read")["size_mean"]
    assert (size["significance"], size["is_regression"]) == ("LARGE", False)
    born = metrics(document, "root>POSIX>born")["count"]
    assert (born["baseline"], born["pct_change"]) == (0, None)
    text = run("--compact", "--ascii", old, new).stdout
    assert text.count("(no change)") == 2 and text.isascii()
    assert text.split("added:\n")[1] == ("# +729.0 us  root > POSIX [read]  count  +900.0%\n"
                                         "# +90.0 us  root > POSIX [born]  count  new\n")


def test_run_metrics_cover_the_whole_run(tmp_path):
    path = trace(tmp_path / "t", call("step", 100, "app", hostname="a"),
                 call("read", 7, ts=10, hostname="a", fname="/x"),
                 call("read", 9, ts=200, hostname="b", fname="/x"))
    run_figures = metrics(report("--preset", "dlio", path, path), "Pipeline")
    assert [run_figures[name]["baseline"] for name in (
        "processes", "unique_files", "proc_files", "time_io", "time_pipeline")
    ] == [2, 1, 2, 16, 209]


def test_settings_are_inherited_and_queries_composed(tmp_path):
    document = report(*configured(
        tmp_path, defaults={"percentiles": [0.9], "metrics": ["count", "duration"]}, nodes=[
            {"name": "disk", "query": "cat == 'POSIX'", "threshold_pct": 100, "sort_by": "name",
             "children": [
                 {"name": "all", "children": [{"name": "slow", "query": "dur > 5000",
                                               "metrics": ["count"], "threshold_pct": 0}]},
                 {"name": "files", "group_by": ["name", "fhash"], "percentiles": []}]},
            {"name": "overlap", "query": "name ~ 'read'", "sort_by": "count", "group_by": "name"}]))
    assert find(document, "disk>all")["query"] == "cat == 'POSIX'"
    assert find(document, "disk>all>slow")["query"] == "(cat == 'POSIX') AND (dur > 5000)"
    assert list(metrics(document, "disk>all")) == [
        "count", "errors", "dur_total", "dur_mean", "dur_p90"]
    assert list(metrics(document, "disk>all>slow")) == ["count", "errors"]
    assert "dur_p90" not in metrics(document, "disk>files")
    assert labels(document, "disk>POSIX") == labels(document, "disk>all>POSIX")
    assert {"read", "write"} <= set(labels(document, "disk>POSIX")) <= {"open", "read", "write"}
    assert labels(document, "disk>all>slow>POSIX") == ["fsync", "read", "unlink", "write"]
    assert "/scratch/io/data/r0-f0.bin" in labels(document, "disk>files>write")
    assert labels(document, "overlap") == ["read", "fread"]
    assert metrics(document, "disk")["count"]["baseline"] == 578
    assert metrics(document, "overlap")["count"]["baseline"] == 400


def test_flags_and_the_config(tmp_path):
    config = configured(tmp_path, defaults={"threshold_pct": 1e6, "time_interval_ms": 100})
    assert labels(report(*config), "root>POSIX") == []
    assert labels(report(*config, "--threshold", "1000"), "root>POSIX") == ["read", "write"]
    peaks = [metrics(report(*config, *flags), "root")["count_peak"]["variant"]
             for flags in ([], ["-t", "100"], ["-t", "1h"])]
    assert peaks[0] == peaks[1] != peaks[2]
    overruled = report(*config, "--query", "dur > 1e9", "--preset", "dlio", "a", "b")
    assert len(overruled["warnings"]) == 3
    assert metrics(overruled, "root")["count"]["variant"] == 8402


def test_peaks(tmp_path):
    path = trace(tmp_path / "t", call("f", 10, ts=0), call("f", 30, ts=100), call("f", 70, pid=2),
                 call("f", 20, ts=995), call("f", 6, ts=1500, pid=2))
    found = metrics(report("--time-interval", "1", path, path), "root>POSIX>f")
    assert (found["dur_peak"]["baseline"], found["count_peak"]["baseline"]) == (45, 1.5)
    assert found["dur_peak"]["baseline_stdev"] == pytest.approx(statistics.stdev([70, 20]))
    assert found["dur_mean"]["baseline"] == 27.2


@pytest.mark.parametrize("config, words", [
    ({"nodes": [{"name": "a", "children": [{"name": 5}]}]}, "nodes[0].children[0].name must be"),
    ({"defaults": {"percentiles": [50]}}, "defaults.percentiles must be a list"),
    ({"defaults": {"threshold_pct": "2"}}, "defaults.threshold_pct must be a number"),
    ({"defaults": []}, "defaults must be an object"),
    ({"nodes": {}}, "nodes must be a list of objects"),
    ({"nodes": [{"name": "a", "query": "x =="}]}, "nodes[0].query: column 5"),
    ({"nodes": [{"name": "a", "group_by": ["colour"]}]}, "nodes[0].group_by: unknown key"),
    ({"variant": 1}, "variant must be a string"),
    ({"variant": None}, "give one baseline and one variant"),
])
def test_a_wrong_config_is_an_error_with_its_place(tmp_path, config, words):
    assert words in error(*configured(tmp_path, **config))


def test_unknown_names_get_warnings(tmp_path):
    stderr = run(*configured(tmp_path, extra=1, nodes=[
        {"name": "a", "colour": 1, "metrics": ["count", "speed"], "sort_by": "luck"}])).stderr
    assert all(f"'{word}'" in stderr for word in ("extra", "colour", "speed", "luck"))
    assert "line 2: it is not valid JSON" in error("--config", write(tmp_path / "c", "{\n,}"))


def test_the_preset_matches_methods(tmp_path):
    path = trace(tmp_path / "t", call("FileStorage.get_data", 1, "storage"), call("openat", 2),
                 call("get_data", 2, "storage"), call("forget_data", 4, "storage"))
    document = report("--preset", "dlio", "--query", "dur < 4", path, path)
    assert metrics(document, "Storage>Read")["count"]["baseline"] == 2
    assert metrics(document, "Storage")["count"]["baseline"] == 2
    assert find(document, "Storage")["query"].startswith("(dur < 4) AND (")
    assert labels(document, "POSIX/STDIO I/O>Metadata>POSIX") == ["openat"]
    assert "0 with regressions, 0 with improvements, 27 with no data" in run(
        "--preset", "dlio", path, path).stdout


def test_index_flags_do_nothing(tmp_path):
    copy = shutil.copytree(IOWORK[0], tmp_path / "run")
    before = sorted(tmp_path.rglob("*"))
    flags = ("--baseline-index-dir x --variant-index-dir y --checkpoint-size 32 -f --no-color "
             "--executor-threads 2 --io-threads 2 --time-profiling --format table").split()
    paths = "--baseline", copy, "--variant", copy
    assert run(*paths, *flags, cwd=tmp_path).stdout == run(*paths).stdout
    assert sorted(tmp_path.rglob("*")) == before
    assert "needs traces" in error("--compact", *(EXAMPLES / "folded").iterdir())


def test_the_tree_folds_sorts_and_searches_in_the_browser(tmp_path):
    terminal = Terminal(tmp_path, width=140)
    try:
        terminal.browse(*PATHS)
        terminal.press("C", r"RUN\n.* root\n\n", "of 2 ")
        terminal.press("/ w r i t e Enter", "├ POSIX", "└ write", "match 1 of 1")
        terminal.press("Enter", "├ count")
        terminal.press("s End Enter", r" root\n.*POSIX\n", "by name")
        terminal.press("P", "Saved")
        command, saved = (tmp_path / "dft-diff.hist.0").read_text().split("\n", 1)
        assert run(*command.split()[2:]).stdout == saved
        terminal.press("Tab", "POSIX  fsync")
    finally:
        terminal.close()


def test_arrow(tmp_path):
    python = os.environ.get("PYARROW_PYTHON")
    if not python:
        pytest.skip("PYARROW_PYTHON does not name a Python that has pyarrow")
    odd = trace(tmp_path / "t", call("é\n", 5), call("read", 1, ret=1))
    with open(tmp_path / "out", "wb") as out:
        subprocess.run([BUILD / "dft-diff", "--format", "arrow", IOWORK[0], odd], stdout=out,
                       check=True, env=environment())
    script = ("import json, sys, pyarrow.ipc as ipc; t = ipc.open_file(sys.argv[1]).read_all();"
              "t.validate(full=True); s = ipc.open_stream(open(sys.argv[1], 'rb').read()[8:]);"
              "assert s.read_all().equals(t);"
              "print(json.dumps([[f'{f.name} {f.type}' for f in t.schema], t.to_pylist()]))")
    schema, found = json.loads(run("-c", script, tmp_path / "out", program=python).stdout)
    assert ", ".join(schema) == (
        "node_path string, metric_group string, metric_name string, baseline double, "
        "variant double, baseline_stdev double, variant_stdev double, delta double, "
        "pct_change double, cohens_d double, significance string, is_regression bool")
    by_name = {tuple(row.values())[:3]: row for row in found}
    assert round(by_name["root/POSIX/SUMMARY", "dur", "mean"]["baseline"]) == 793
    assert by_name["root/SUMMARY", "", "total_bytes"]["baseline"] == 134742016
    born = by_name["root/POSIX/é\\x0a", "", "count"]
    assert (born["variant"], born["pct_change"], born["is_regression"]) == (1, None, True)
    assert not by_name["root/POSIX/read", "", "count"]["is_regression"]


def test_split_names_a_straggler_whom_the_others_wait_for(tmp_path):
    generator = random.Random(1)
    for pid in range(48):
        writes = [generator.randrange(900, 1100) * (3 if pid == 17 else 1) for _ in range(20)]
        trace(tmp_path / f"{pid}.pfw", *(call("write", each, pid=pid) for each in writes),
              call("barrier", 70000 - sum(writes), "MPI", pid=pid))
    lines = run("--split", "pid", "--width", "80", ".", cwd=tmp_path).stdout.splitlines()
    assert len(lines) <= 24 and lines[2].split()[2] == "17"
    assert lines[3].startswith("# Of 48 sides, pid 17 is furthest from the rest")
    assert lines[lines.index("# Furthest from the rest, of 48 sides:") + 1].startswith(
        "#   pid 17 (side 17):")
    assert [side["label"] for side in report("--split", "pid", tmp_path)["sides"]] == [
        str(pid) for pid in range(48)]


def ranks(tmp_path, slow):
    """Pids 100 to 107 make ten reads and ten writes of 100 us; the reads of one take 1000."""
    return trace(tmp_path / "ranks", *(
        call(name, 1000 if (name, pid) == ("read", slow) else 100, pid=pid)
        for pid in range(100, 108) for name in ("read", "write") * 10))


def footer(text):
    return [line.split()[1:] for line in text.partition("added:\n")[2].splitlines()]


@pytest.mark.parametrize("slow", [100, 105])
def test_the_tree_judges_the_straggler_that_it_shows(tmp_path, slow):
    split = "--split", "pid", ranks(tmp_path, slow)
    text = run("--compact", *split).stdout
    assert "1 with regressions, 0 with improvements" in text and text.count("(no change)") == 1
    assert footer(text) == [f"+9.00 ms root > POSIX [read] dur_total +900.0% in {slow}".split()]
    assert f"pid {slow} (side {slow - 100}):" in text
    assert f"Below, side {slow - 100} against the most typical, side {int(slow == 100)};" in text
    assert labels(report("--threshold", "10", *split), "root>POSIX") == ["read"]
    others = run("--compact", "--sides", "2,3", *split).stdout
    assert "0 with regressions" in others and not footer(others)


def test_the_tree_judges_every_variant(tmp_path):
    old = trace(tmp_path / "a", call("close", 100), call("open", 100), call("read", 100))
    new = trace(tmp_path / "b", call("close", 100), call("open", 300), call("read", 600))
    text = run("--compact", old, old, new).stdout
    assert text.count("(no change)") == 1
    assert [(line[0], line[5]) for line in footer(text)] == [
        ("+500.0", "[read]"), ("+200.0", "[open]")]
    assert labels(report("--compact", old, old, new), "root>POSIX") == ["read", "open", "close"]
    back = run("--compact", "--sides", "2,0", old, old, new).stdout
    assert "0 with regressions, 1 with improvements" in back


def test_an_operation_that_saved_time_is_no_top_regression(tmp_path):
    old = trace(tmp_path / "a", call("read", 100), call("write", 100))
    new = trace(tmp_path / "b", *[call("read", 10)] * 5, call("write", 150))
    assert footer(run("--compact", old, new).stdout) == [
        "+50.0 us root > POSIX [write] dur_total +50.0%".split()]


def test_a_groups_own_time_counts_whatever_its_figures(tmp_path):
    paths = trace(tmp_path / "a", call("read", 100)), trace(tmp_path / "b", call("read", 400))
    text = run("--compact", *configured(
        tmp_path, paths, defaults={"metrics": ["count"], "threshold_pct": 10})).stdout
    assert "(no change)" not in text and "1 with regressions" in text
    assert footer(text) == ["+300.0 us root > POSIX [read] dur_total +300.0%".split()]


def test_split_exports_labels_and_no_made_up_facts(tmp_path):
    document = report("--split", "pid", "--compact", ranks(tmp_path, 105))
    assert (document["baseline"], document["variant"]) == ("100", "105")
    meta = document["variant_meta"]
    assert [meta[name] for name in ("files", "processes", "threads", "makespan_us")] == [None] * 4
    assert meta["total_io_time_us"] == 10 * 1000 + 10 * 100 and meta["total_bytes"] == 0


def test_a_threshold_of_zero_asks_for_the_tree():
    assert labels(report("--threshold", "0", *IOWORK), "root>POSIX") == labels(
        report(*PATHS), "root>POSIX")


def test_an_operation_is_new_or_gone_on_all_its_lines(tmp_path):
    old = trace(tmp_path / "a", call("read", 5))
    new = trace(tmp_path / "b", call("read", 5), call("fsync", 7))
    for paths, word in ((old, new), "new"), ((new, old), "gone"):
        lines = cells("--compact", *paths)
        start = next(i for i, line in enumerate(lines) if line[-1].endswith("fsync"))
        assert all(word in line for line in lines[start:start + 6])


def test_split_names_nobody_among_equals(tmp_path):
    text = run("--split", "pid", ranks(tmp_path, None)).stdout
    assert "Furthest" not in text and "None of the 8 sides stands out" in text


def test_split_keeps_runs_and_stacks(tmp_path):
    text = "".join(f"{comm} 1 1.0: {period} cycles:\n\t400 leaf (/a)\n\t500 main (/a)\n\n"
                   for comm, period in (("a", 5), ("b", 7)))
    document = report("--split", "comm", "--children", write(tmp_path / "1", text),
                      write(tmp_path / "2", text.replace("7", "9")))
    assert [(side["label"], side["runs"]) for side in document["sides"]] == [("a", 2), ("b", 2)]
    assert [side["value"] for side in rows(document)["a/main"]["values"]] == [5, 8]
    assert "fewer than two values" in error("--split", "host", IOWORK[0])
    assert "unknown key 'dso'" in error("--split", "dso", IOWORK[0])


def tree(*flags):
    """Each line of iowork's comparison tree, by the labels that lead to it."""
    text = run(*PATHS, "--format", "csv", *flags).stdout
    return {f"{line['path']} > {line['name']}".removeprefix(" > "): line
            for line in csv.DictReader(text.splitlines())}


def operations(lines):
    return [path.split(" > ")[2] for path in lines
            if path.count(" > ") == 2 and "SUMMARY" not in path]


@pytest.mark.parametrize("flags, kept", [
    (["--only", "slower"], ["fsync", "unlink", "open"]), (["--grep", "read"], ["read", "fread"]),
    (["--zoom", "name=write"], ["write"]), (["--grep", "STDIO"], ["fclose", "fopen", "fread"]),
    (["--grep", "open", "--only", "faster"], ["fopen"]), (["--grep", "nothing"], [])])
def test_filters_choose_operations_and_keep_the_way_to_them(flags, kept):
    lines = tree("--compact", *flags)
    assert operations(lines) == kept
    assert ("root" in lines) == bool(kept) and "RUN" not in lines
    assert all(any(path.endswith(f"{name} > dur_mean") for path in lines) for name in kept)


def test_groups_count_their_failures_and_figures_have_none():
    lines = tree("--columns", "errors,self,share")
    assert [lines[path]["errors/1"] for path in (
        "root", "root > POSIX", "root > POSIX > read", "root > POSIX > write",
        "root > POSIX > read > dur_mean", "RUN")] == ["8", "8", "8", "0", "", ""]
    assert {line["self/1"] for line in lines.values()} == {""}
    assert (lines["root"]["share"], lines["RUN > time_pipeline"]["share"]) == ("100", "")


def test_per_divides_the_wall_time_everywhere():
    whole, halved = (report(*PATHS, *flags) for flags in ([], ["--per", "1,2"]))
    half = whole["sides"][1]["wall_time"] / 2
    assert halved["sides"][1]["wall_time"] == half == 1000 * halved["variant_meta"]["makespan_us"]
    text = run(*PATHS, "--per", "1,2").stdout
    assert [line.split()[-2:] for line in text.splitlines() if "950.7 ms" in line] == [
        ["ms", "(-49.1%)"], ["├", "time_pipeline"]]
    assert "722 → 4,201" in text


@pytest.mark.parametrize("field", ["name", "cat"])
def test_each_table_is_ordered_by_the_field_of_that_name(field):
    text = run(*PATHS, "--format", "csv", "--metric", "tree,duration", "--order-by", field).stdout
    keys = [line[field] for line in csv.DictReader(text.splitlines())
            if line["metric"] == "duration"]
    assert keys == sorted(keys) and len(keys) == 9


def with_settings(tmp_path, **members):
    return ["--config", write(tmp_path / "config.json", json.dumps(members)), *IOWORK]


def test_a_plus_adds_levels(tmp_path):
    whole = report("--group-by", "cat,name,file", *IOWORK)["nodes"]
    assert report("--group-by", "+file", *IOWORK)["nodes"] == whole
    assert report(*with_settings(tmp_path, defaults={"group_by": ["+fhash"]}))["nodes"] == whole
    assert report("--group-by", "file", *IOWORK)["nodes"] != whole


def test_a_config_chooses_what_the_flags_leave_open(tmp_path):
    flags = with_settings(tmp_path, format="json")
    assert "nodes" in json.loads(run(*flags).stdout)
    assert run("--format", "table", *flags).stdout.startswith("#")
    assert run(*with_settings(tmp_path, compact=True)).stdout == run("--compact", *IOWORK).stdout
    assert "compact must be true or false" in error(*with_settings(tmp_path, compact="yes"))


@pytest.mark.parametrize("no_color", [False, True])
def test_a_config_turns_colour_off(tmp_path, no_color):
    leader, follower = os.openpty()
    subprocess.run([BUILD / "dft-diff", "--no-pager", "--depth", "0",
                    *with_settings(tmp_path, no_color=no_color)], stdout=follower, check=True,
                   env=environment(TERM="xterm", NO_COLOR=""))
    assert (b"\033[" in os.read(leader, 65536)) != no_color
    os.close(leader)
    os.close(follower)


@pytest.mark.parametrize("count", [0, 1, 7])
def test_the_length_of_the_footer(tmp_path, count):
    paths = [trace(tmp_path / str(length), *(call(f"op{i}", length) for i in range(9)))
             for length in (10, 90)]
    footer = run("--top-regressions", str(count), *paths).stdout.partition("Top regressions")[2]
    assert footer.count("\n") == count + bool(count)
