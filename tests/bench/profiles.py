"""CPU profiles, beside perf and pprof."""

import json
import os
import shutil

import inputs
import pprof_file
from racing import DATA, DFT_DIFF, REPORT, UNPACK, output, race

GO = os.environ.get("GO", "go")

# dft-diff shows neither call graphs nor inlined functions here, so perf is spared them too.
PERF_CHILDREN = ["perf", "report", "--stdio", "--children", "-g", "none", "--no-inline"]


def rows(command):
    """Those of the first table, by symbol."""
    return {row["key"]["symbol"]: row for row in json.loads(output(command))["tables"][0]["rows"]}


def check_against_perf(paths):
    """The baseline's share of the ten largest symbols."""
    def shares(program):
        lines = output([*program, "-q", "-t", ";", "-s", "symbol", *paths]).splitlines()
        cells = [[cell.strip() for cell in line.split(";")] for line in lines if ";" in line]
        return {row[-1]: row[0] for row in cells if row[0] and "0x" not in row[-1]}

    theirs, ours = shares(["perf", "diff"]), shares([DFT_DIFF, "--exact-names", "-c", "delta"])
    largest = sorted(theirs, key=lambda name: -float(theirs[name]))[:10]
    assert len(largest) == 10 and all(ours[name] == theirs[name] for name in largest)


def check_children_against_perf(path):
    """The inclusive share of each named function that has a hundredth or more."""
    ours = rows([*REPORT, "--children", "--exact-names", "-s", "symbol", path])
    lines = output([*PERF_CHILDREN, "-q", "-t", ";", "-s", "symbol", "-i", path]).splitlines()
    cells = [[cell.strip() for cell in line.split(";")] for line in lines if ";" in line]
    theirs = {row[2].removeprefix("[.] "): float(row[0].rstrip("%")) for row in cells
              if row[2].startswith("[.] ") and not row[2].startswith("[.] 0")}
    largest = {name: share for name, share in theirs.items() if share >= 1}
    assert len(largest) >= 10
    for name, share in largest.items():
        assert abs(ours[name]["values"][0]["share"] - share) < 0.01, name


def race_children(title, path):
    check_children_against_perf(path)
    race(title, {"dft-diff --children": [DFT_DIFF, "--report", "--children", path],
                 "perf report --children": [*PERF_CHILDREN, "-i", path],
                 "reading alone": [UNPACK, path]})


def bench_recordings():
    paths = inputs.recordings(DATA / "perf", 600_000)
    check_against_perf(paths)
    race("Two recordings of 600,000 samples with call chains", {
        "dft-diff": [DFT_DIFF, *paths], "perf diff": ["perf", "diff", *paths],
        "reading alone": [UNPACK, *paths]})
    race_children("Inclusive cost in one of them", paths[0])


def bench_dwarf():
    paths = inputs.recordings(DATA / "dwarf", 20_000, call_graph="dwarf", rate=4000)
    race_children("Inclusive cost in a recording of 20,000 samples with DWARF stacks", paths[0])


def check_against_pprof(pprof, paths):
    """The change in the inclusive cost of every function."""
    ours = rows([DFT_DIFF, "--format", "json", "--children", *paths])
    text = output([*pprof, "-unit=ms", "-nodefraction=0", "-diff_base", *paths])
    cells = [line.split() for line in text.partition("cum%\n")[2].splitlines()]
    theirs = {row[5]: int(row[3].removesuffix("ms")) * 10**6 for row in cells}
    assert len(ours) > 1000 and ours.keys() >= theirs.keys()
    for name, row in ours.items():
        assert row["vs"][0]["diff"] == theirs.get(name, 0), name


def bench_pprof():
    paths = [pprof_file.profile(DATA / "pprof" / f"{seed}.pb.gz", 100_000, seed) for seed in (0, 1)]
    commands = {"dft-diff --children": [DFT_DIFF, "--children", *paths]}
    if shutil.which(GO):
        pprof = [GO, "tool", "pprof", "-top", "-cum"]
        check_against_pprof(pprof, paths)
        commands["go tool pprof"] = [*pprof, "-diff_base", *paths]
    else:
        print("Go is missing; name its program as GO")
    race("Inclusive cost in two pprof profiles of 100,000 stacks", commands)


BENCHMARKS = [bench_recordings, bench_dwarf, bench_pprof]
