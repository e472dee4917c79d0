"""How time and memory grow with the size of the input."""

import json

import inputs
from racing import BUILD, DATA, DFT_DIFF, REPORT, output, race


def bench_events():
    race("Ten times the events", {
        f"{count:,}": [*REPORT, inputs.traces(DATA / name, 16, count)]
        for name, count in (("events-400k", 400_000), ("events-4m", 4_000_000))})


def bench_keys():
    race("Ten times the keys", {
        f"{count:,}": [DFT_DIFF, "--report", "--top", "10",
                       inputs.traces(DATA / f"keys-{count}", 4, count, distinct=True)]
        for count in (100_000, 1_000_000)})


def bench_series():
    paths = inputs.series(DATA / "series", 1000, 2000, BUILD / "dft-summarize")
    changes = json.loads(output([DFT_DIFF, "--series", "--format", "json", *paths]))["changes"]
    assert [(change["side"], change["key"]) for change in changes] == [(50, {"symbol": "f3"})]
    race("Ten times the points of a series", {
        f"{count:,}": [DFT_DIFF, "--series", *paths[:count]] for count in (100, 1000)})


BENCHMARKS = [bench_events, bench_keys, bench_series]
