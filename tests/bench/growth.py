"""How time and memory grow with the size of the input."""

import json
import math
import statistics
from collections import Counter

import inputs
import sizes
from racing import BUILD, DATA, DFT_DIFF, REPORT, output, race_tenfold


def rows(*arguments):
    """The first table's rows, by the last field of their key."""
    table = json.loads(output([DFT_DIFF, "--format", "json", *arguments]))["tables"][0]
    return {list(row["key"].values())[-1]: row for row in table["rows"]}


def stacks_in(path):
    for line in path.open():
        stack, weight = line.split()
        yield stack.split(";"), int(weight)


def mean_inclusive_costs(paths):
    costs = Counter()
    for path in paths:
        for frames, weight in stacks_in(path):
            costs.update(dict.fromkeys(frames, weight))
    return {name: cost / len(paths) for name, cost in costs.items()}


def check_inclusive_costs(old, new):
    found = rows("--children", *old, "--vs", *new)
    for side, paths in enumerate((old, new)):
        for name, cost in mean_inclusive_costs(paths).items():
            assert math.isclose(found[name]["values"][side]["inclusive"], cost)


def check_callers(paths):
    """Those of the function that got slower, on the variant."""
    expected = Counter()
    for frames, weight in stacks_in(paths[1]):
        if frames[-1] == "function_7":
            expected[frames[-2]] += weight
    callers = rows("--tree", "callers", "--top", "1", *paths)["function_7"]["rows"]
    assert {row["key"]["symbol"]: row["values"][1]["value"] for row in callers} == expected


def check_folded(paths):
    before, after = ({";".join(frames): weight for frames, weight in stacks_in(path)}
                     for path in paths)
    lines = output([DFT_DIFF, "--format", "folded", *paths]).splitlines()
    assert sorted(lines) == sorted(f"{stack} {before[stack]} {after[stack]}" for stack in before)


def bench_events():
    race_tenfold("events", {
        f"{count:,}": [*REPORT, inputs.traces(DATA / name, 16, count)]
        for name, count in (("events-400k", 400_000), ("events-4m", 4_000_000))})


def bench_keys():
    million = inputs.traces(DATA / "keys-1000000", 4, 1_000_000, distinct=True)
    assert "and 999,990 more rows" in output([DFT_DIFF, "--report", "--top", "10", million])
    race_tenfold("keys", {
        f"{count:,}": [DFT_DIFF, "--report", "--top", "10",
                       inputs.traces(DATA / f"keys-{count}", 4, count, distinct=True)]
        for count in (100_000, 1_000_000)})


def bench_stacks():
    profiles = {f"{count:,}": sizes.profiles(DATA / f"stacks-{count}", count, 2)
                for count in (50_000, 500_000)}
    check_inclusive_costs(*([path] for path in profiles["500,000"]))
    check_callers(profiles["500,000"])
    check_folded(profiles["500,000"])
    for flags in "--children", "--tree callers", "--format folded":
        race_tenfold(f"stacks, with {flags}",
                     {count: [DFT_DIFF, *flags.split(), *paths]
                      for count, paths in profiles.items()})


def bench_runs():
    paths = sizes.profiles(DATA / "runs", 5000, 200)
    check_inclusive_costs(paths[::2], paths[1::2])
    race_tenfold("runs of 5,000 stacks, with --children", {
        str(count): [DFT_DIFF, "--children", *paths[:count:2], "--vs", *paths[1:count:2]]
        for count in (20, 200)})


def bench_sides():
    paths = sizes.profiles(DATA / "runs", 5000, 200)[:100]
    name, row = next(iter(rows("--top", "1", *paths).items()))
    assert [side["value"] for side in row["values"]] == [
        sum(weight for frames, weight in stacks_in(path) if frames[-1] == name)
        for path in paths]
    for kind in "table", "html":
        race_tenfold(f"sides of 5,000 stacks, as {kind}",
                     {str(count): [DFT_DIFF, "--format", kind, *paths[:count]]
                      for count in (10, 100)})


def bench_ranks():
    commands = {f"{count:,}": [DFT_DIFF, "--split", "rank", "-s", "+file",
                               sizes.ranks(DATA / f"ranks-{count}", count)]
                for count in (400, 4000)}
    assert "of 4000 sides:\n#   rank 7 " in output(commands["4,000"]).replace(",", "")
    race_tenfold("ranks, each with 50 files of its own", commands)


def bench_repetitions():
    paths = {f"{count:,}": sizes.hyperfine(DATA / f"hyperfine-{count}.json", count)
             for count in (1900, 19_000)}
    (found,) = rows(paths["19,000"]).values()
    for side, result in zip(found["values"], json.loads(paths["19,000"].read_text())["results"]):
        assert math.isclose(side["value"], 1e9 * statistics.fmean(result["times"]), rel_tol=1e-6)
    race_tenfold("repetitions of two commands in hyperfine",
                 {count: [DFT_DIFF, path] for count, path in paths.items()})


def bench_series():
    paths = inputs.series(DATA / "series", 1000, 2000, BUILD / "dft-summarize")
    changes = json.loads(output([DFT_DIFF, "--series", "--format", "json", *paths]))["changes"]
    assert [(change["side"], change["key"]) for change in changes] == [(50, {"symbol": "f3"})]
    race_tenfold("points of a series", {
        f"{count:,}": [DFT_DIFF, "--series", *paths[:count]] for count in (100, 1000)})


BENCHMARKS = [bench_events, bench_keys, bench_stacks, bench_runs, bench_sides, bench_ranks,
              bench_repetitions, bench_series]
