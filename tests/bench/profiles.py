"""CPU profiles, beside perf and pprof."""

import inputs
from racing import DATA, DFT_DIFF, UNPACK, output, race


def check_against_perf(paths):
    """The baseline's share of the ten largest symbols."""
    def shares(program):
        lines = output([*program, "-q", "-t", ";", "-s", "symbol", *paths]).splitlines()
        cells = [[cell.strip() for cell in line.split(";")] for line in lines if ";" in line]
        return {row[-1]: row[0] for row in cells if row[0] and "0x" not in row[-1]}

    theirs, ours = shares(["perf", "diff"]), shares([DFT_DIFF, "--exact-names", "-c", "delta"])
    largest = sorted(theirs, key=lambda name: -float(theirs[name]))[:10]
    assert len(largest) == 10 and all(ours[name] == theirs[name] for name in largest)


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


BENCHMARKS = [bench_recordings]
