"""Traces, beside DuckDB and beside inflating alone."""

import json
import math
import os
import sys
from pathlib import Path

import inputs
import pytorch
from racing import DATA, REPORT, UNPACK, output, race

DUCKDB = [os.environ.get("DUCKDB_PYTHON", sys.executable), Path(__file__).with_name("duck.py")]


def figures(document, metric):
    table = next(table for table in document["tables"] if table["metric"] == metric)
    return {tuple(row["key"].values()): row["values"][0] for row in table["rows"]}


def check_against_duckdb(ours, expected):
    document = json.loads(output(ours))
    durations, sizes = figures(document, "duration"), figures(document, "bytes")
    assert len(durations) == len(expected)
    for cat, name, count, total, mean, deviation, percentiles, moved in expected:
        found = durations[cat, name]
        assert (found["count"], found["value"]) == (count, total)
        assert sizes.get((cat, name), {}).get("value") == moved
        assert math.isclose(found["mean"], mean)
        assert math.isclose(found["stdev"], deviation)
        for field, value in zip(("p50", "p95", "p99"), percentiles):
            assert math.isclose(found[field], value, rel_tol=0.01)


def bench_dftracer():
    folder = inputs.traces(DATA / "events-4m", 16, 4_000_000)
    duckdb = [*DUCKDB, "dftracer", folder / "*.pfw.gz"]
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


def bench_pytorch():
    """DuckDB gets only the array of events. The whole trace takes it 20 times as long, and 5 GB."""
    path = pytorch.trace(DATA / "pytorch-1g.json", 10**9)
    duckdb = [*DUCKDB, "chrome", pytorch.bare_array(DATA / "pytorch-1g-array.json", path)]
    check_against_duckdb([*REPORT, path], json.loads(output(duckdb)))
    race("A PyTorch trace of 1 GB", {
        "dft-diff": [*REPORT, path], "DuckDB": duckdb, "reading alone": [UNPACK, path]})


BENCHMARKS = [bench_dftracer, bench_pytorch]
