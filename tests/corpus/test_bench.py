"""Benchmark samples against benchstat, SciPy's summaries, and the tools' own aggregates."""

import json
import re
import statistics

import pytest
from product import CORPUS, error, report, rows, run, values, write
from pytest import approx

GOOGLE, HYPERFINE, GO, STAT = FOLDERS = [
    CORPUS / name for name in ("google-benchmark", "hyperfine", "go-bench", "perf-stat")]
NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9, "msec": 1e6, "": 1}
GO_METRICS = {"sec/op": "ns/op", "B/s": "MB/s"}
SAMPLES = {
    "google-benchmark": [p for p in GOOGLE.glob("*.json") if p.stem != "expected"],
    "hyperfine": [p for p in HYPERFINE.glob("*.json") if p.stem != "expected"],
    "go-bench": [p for p in GO.glob("*.txt") if ".benchstat" not in p.name],
    "perf-stat-csv": list(STAT.glob("*.csv")),
    "perf-stat-json": list(STAT.glob("*.json")),
}


def load(path):
    return json.loads(path.read_text())


def check_summary(row, expected, scale):
    for side, name in zip(row["values"], ("base", "variant")):
        wanted = expected.get(name)
        assert bool(side) == bool(wanted)
        if wanted:
            assert side["count"] == wanted["n"]
            assert [side[f] for f in ("value", "min", "max", "stdev")] == approx(
                [wanted[f] * scale for f in ("mean", "min", "max", "stddev")])
    if expected.get("p_exact"):
        assert row["vs"][0]["u_test"] == approx(expected["p_exact"])


def test_google_summaries():
    document = report(GOOGLE / "base.json", GOOGLE / "variant.json")
    for title, expected in load(GOOGLE / "expected.json").items():
        name, metric = title.split()[:2]
        check_summary(rows(document, metric)[name], expected, 1)


def test_hyperfine_summaries():
    document = report(HYPERFINE / "base.json", HYPERFINE / "variant.json")
    for name, expected in load(HYPERFINE / "expected.json").items():
        check_summary(rows(document, "time")[name], expected, 1e9)


def test_go_summaries():
    document = report(GO / "recorded-base.txt", GO / "recorded-variant.txt")
    for title, expected in load(GO / "expected.json").items():
        name, metric = title.split()
        check_summary(rows(document, metric)[name], expected, 1e6 if metric == "MB/s" else 1)


@pytest.mark.parametrize("path", SAMPLES["google-benchmark"], ids=lambda path: path.name)
def test_google_against_its_own_means(path):
    means = [row for row in load(path)["benchmarks"]
             if row.get("aggregate_name") == "mean" or row["repetitions"] == 1]
    document = report("--report", path)
    for metric in "real_time", "cpu_time":
        assert values(document, metric) == approx(
            {row["run_name"]: row[metric] * NANOSECONDS[row["time_unit"]] for row in means})


@pytest.mark.parametrize("path", SAMPLES["hyperfine"], ids=lambda path: path.name)
def test_hyperfine_against_its_own_means(path):
    document, results = report("--report", path), load(path)["results"]
    for metric, field in ("time", "mean"), ("user", "user"), ("system", "system"):
        assert values(document, metric) == approx({r["command"]: r[field] * 1e9 for r in results})
    if len(results) > 1:
        row = rows(report(path))["command"]
        assert [side["value"] for side in row["values"]] == approx(
            [result["mean"] * 1e9 for result in results])


def benchstat_p_values(path):
    for line in path.read_text().splitlines():
        if "vs base" in line:
            unit = line.split("│")[1].strip()
        elif found := re.search(r"\(p=([\d.]+) n=", line):
            yield GO_METRICS.get(unit, unit), "Benchmark" + line.split()[0], found[1]


def check_p_values(document, path):
    expected = list(benchstat_p_values(path))
    assert expected
    assert [(metric, name, f'{rows(document, metric)[name]["vs"][0]["u_test"]:.3f}')
            for metric, name, _ in expected] == expected


@pytest.mark.parametrize("old, new, output", [
    ("old.txt", "new.txt", "oldNew.benchstat.txt"),
    ("crc-old.txt", "crc-new.txt", "crcIgnore.stdout"),
    ("recorded-base.txt", "recorded-variant.txt", "recorded.benchstat.txt"),
    ("recorded-base.txt", "recorded-base-busy-machine.txt", "recorded-same-code.benchstat.txt"),
])
def test_u_test_is_benchstats(old, new, output):
    check_p_values(report(GO / old, GO / new), GO / output)


@pytest.mark.parametrize("name", ["issue19565", "issue19634"])
def test_u_test_of_two_notes(tmp_path, name):
    halves = (GO / f"{name}.txt").read_text().split("note: after")
    check_p_values(report(*(write(tmp_path / str(i), half) for i, half in enumerate(halves))),
                   GO / f"{name}.stdout")


def test_headline_is_the_geometric_mean_of_paired_rows():
    ratios = [entry["variant"]["mean"] / entry["base"]["mean"]
              for title, entry in load(GOOGLE / "expected.json").items()
              if "real_time" in title and entry.get("base") and entry.get("variant")]
    change = 100 * (statistics.geometric_mean(ratios) - 1)
    assert f"geometric mean of 4 paired rows ({change:+.1f}%)" in run(
        GOOGLE / "base.json", GOOGLE / "variant.json").stdout


@pytest.mark.parametrize("path", SAMPLES["go-bench"], ids=lambda path: path.name)
def test_go_against_a_plain_mean(path):
    samples = {}
    for words in map(str.split, re.findall(r"(?m)^Benchmark.*", path.read_text())):
        for value, unit in zip(words[2::2], words[3::2]):
            samples.setdefault(unit, {}).setdefault(words[0], []).append(
                float(value) * (1e6 if unit == "MB/s" else 1))
    document = report("--strict", "--report", path)
    assert [t["metric"] for t in document["tables"]] == list(samples)
    for unit, by_name in samples.items():
        assert values(document, unit) == approx({n: statistics.mean(v) for n, v in by_name.items()})


def counters(path):
    lines = [line for line in path.read_text().splitlines() if line and line[0] != "#"]
    if path.suffix == ".json":
        return [(c["counter-value"], c["unit"], c["event"]) for c in map(json.loads, lines)]
    pattern = r"([\d.]+|<.*>)[,;](msec|ns|)[,;](\w+/.*?/|[a-z][^,;]*)"
    return [re.search(pattern, line).groups() for line in lines]


@pytest.mark.parametrize("path", SAMPLES["perf-stat-csv"] + SAMPLES["perf-stat-json"],
                         ids=lambda path: path.name)
def test_perf_stat_against_a_plain_sum(path):
    nr_runs, expected, found = path.read_text().count("# started"), {}, {}
    for value, unit, event in counters(path):
        if value[0] != "<":
            expected[event] = expected.get(event, 0) + float(value) * NANOSECONDS[unit] / nr_runs
    document = report("--strict", "--report", path)
    for table in document["tables"]:
        found.update(values(document, table["metric"]))
    assert found == approx(expected)
    assert document["sides"][0]["runs"] == nr_runs


def test_perf_stat_csv_compares_with_json():
    paired = rows(report(STAT / "base.csv", STAT / "variant.json"), "event-time")["task-clock"]
    assert [side["value"] for side in paired["values"]] == approx([19.19e6, 111.551948e6])


def test_perf_stat_for_people_is_refused():
    assert "perf stat -x," in error("--report", STAT / "human.txt")


@pytest.mark.parametrize("name", SAMPLES)
def test_detected_under_any_name(tmp_path, name):
    for path in SAMPLES[name]:
        copy = write(tmp_path / "perf.data", path.read_bytes())
        assert report("--report", copy) == report("--report", "--input-format", name, copy)


def test_nothing_else_is_taken_for_a_benchmark():
    """Sides with different default keys are refused by format, before either is read."""
    ours = {path for paths in SAMPLES.values() for path in paths} | {STAT / "human.txt"}
    for path in CORPUS.rglob("*"):
        if path.is_file():
            message = error("-s", "+no-such-key", CORPUS / "folded" / "base.folded", path)
            claimed = re.search(rf"' is ({'|'.join(SAMPLES)})|perf stat for", message)
            assert bool(claimed) == (path in ours), path
