"""Times dft-diff beside its peers and against itself, after checking that the answers agree."""

import json
import math
import os
import subprocess
import sys
import time
from pathlib import Path

import inputs

BUILD = Path(os.environ["BUILD"])
DATA = Path(os.environ.get("BENCH_DATA", BUILD / "bench-data"))
DFT_DIFF, UNPACK = BUILD / "dft-diff", BUILD / "tests" / "bench" / "unpack"
REPORT = [DFT_DIFF, "--report", "--format", "json"]
ROUNDS = 5


def output(command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def measure(command):
    """Seconds and peak MiB. A child of this process would start from this process's peak."""
    start = time.perf_counter()
    result = subprocess.run(["/usr/bin/time", "-f", "%M", *command], stdout=subprocess.DEVNULL,
                            stderr=subprocess.PIPE, text=True, check=True)
    return time.perf_counter() - start, int(result.stderr.split()[-1]) / 1024


def race(title, commands):
    """Takes turns, and prints each command's best time as a multiple of the first one's."""
    rounds = [[measure(command) for command in commands.values()] for _ in range(ROUNDS)]
    best = [min(results) for results in zip(*rounds)]
    print(title)
    for name, (seconds, memory) in zip(commands, best):
        print(f"  {name:24}{seconds:7.3f} s {seconds / best[0][0]:6.2f}x {memory:7.1f} MiB",
              flush=True)


def figures(document, metric):
    table = next(table for table in document["tables"] if table["metric"] == metric)
    return {tuple(row["key"].values()): row["values"][0] for row in table["rows"]}


def check_against_duckdb(ours, expected):
    document = json.loads(output(ours))
    durations, sizes = figures(document, "duration"), figures(document, "bytes")
    assert len(durations) == len(expected)
    for cat, name, count, total, mean, deviation, percentiles, moved in expected:
        found = durations[cat, name]
        assert (found["count"], found["value"]) == (count, 1000 * total)
        assert sizes.get((cat, name), {}).get("value") == moved
        assert math.isclose(found["mean"], 1000 * mean)
        assert math.isclose(found["stdev"], 1000 * deviation)
        for field, value in zip(("p50", "p95", "p99"), percentiles):
            assert math.isclose(found[field], 1000 * value, rel_tol=0.01)


def check_against_perf(paths):
    """The baseline's share of the ten largest symbols."""
    def shares(program):
        lines = output([*program, "-q", "-t", ";", "-s", "symbol", *paths]).splitlines()
        cells = [[cell.strip() for cell in line.split(";")] for line in lines if ";" in line]
        return {row[-1]: row[0] for row in cells if row[0] and "0x" not in row[-1]}

    theirs, ours = shares(["perf", "diff"]), shares([DFT_DIFF, "--exact-names", "-c", "delta"])
    largest = sorted(theirs, key=lambda name: -float(theirs[name]))[:10]
    assert len(largest) == 10 and all(ours[name] == theirs[name] for name in largest)


def bench_traces():
    folder = inputs.traces(DATA / "events-4m", 16, 4_000_000)
    duckdb = [os.environ.get("DUCKDB_PYTHON", sys.executable),
              Path(__file__).with_name("duck.py"), folder]
    expected = json.loads(output(duckdb))
    check_against_duckdb([*REPORT, folder], expected)
    race("4 million events in 16 gzip files", {
        "dft-diff": [*REPORT, folder], "DuckDB": duckdb,
        "inflating alone": [UNPACK, *folder.iterdir()],
        "--preset dlio": [*REPORT, "--preset", "dlio", folder]})
    for path in inputs.joined(DATA / "joined", folder):
        check_against_duckdb([*REPORT, path], expected)
        race(f"The same in one file, {path.name}", {
            "all cores": [*REPORT, path], "-j 1": [*REPORT, "-j", "1", path]})
    race("Ten times the events", {
        "400,000": [*REPORT, inputs.traces(DATA / "events-400k", 16, 400_000)],
        "4,000,000": [*REPORT, folder]})
    race("Ten times the keys", {
        f"{count:,}": [DFT_DIFF, "--report", "--top", "10",
                       inputs.traces(DATA / f"keys-{count}", 4, count, distinct=True)]
        for count in (100_000, 1_000_000)})


def bench_recordings():
    paths = inputs.recordings(DATA / "perf", 600_000)
    check_against_perf(paths)
    race("Two recordings of 600,000 samples with call chains", {
        "dft-diff": [DFT_DIFF, *paths], "perf diff": ["perf", "diff", *paths],
        "reading alone": [UNPACK, *paths]})
    race("Inclusive cost in one of them", {
        "dft-diff --children": [DFT_DIFF, "--report", "--children", paths[0]],
        "perf report --children": ["perf", "report", "--stdio", "--children", "-g", "none", "-i",
                                   paths[0]]})


def bench_series():
    paths = inputs.series(DATA / "series", 1000, 2000, BUILD / "dft-summarize")
    changes = json.loads(output([DFT_DIFF, "--series", "--format", "json", *paths]))["changes"]
    assert [(change["side"], change["key"]) for change in changes] == [(50, {"symbol": "f3"})]
    race("Ten times the points of a series", {
        f"{count:,}": [DFT_DIFF, "--series", *paths[:count]] for count in (100, 1000)})


if __name__ == "__main__":
    bench_traces()
    bench_recordings()
    bench_series()
