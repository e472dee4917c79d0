"""Seeded inputs that grow in one way each: in stacks, runs, sides, ranks or repetitions."""

import json
import random

DEPTH = 30
SHARED_DEPTH = 23  # so that each stack adds seven nodes to the tree
NR_FUNCTIONS = 5000
FILES_A_RANK, READS_A_FILE = 50, 4


def made_once(path, make):
    """Calls `make` with a path to fill, unless an earlier run has done so."""
    if not path.exists():
        partial = path.with_name(path.name + ".partial")
        path.parent.mkdir(parents=True, exist_ok=True)
        make(partial)
        partial.rename(path)
    return path


def stacks(count):
    """Distinct stacks, which branch off a few trunks."""
    draw = random.Random(count)
    names = [f"function_{n}" for n in range(NR_FUNCTIONS)]
    trunks = [";".join(["main", *draw.sample(names, SHARED_DEPTH - 1)])
              for _ in range(max(count // 500, 1))]
    found = {}
    while len(found) < count:
        found[";".join([draw.choice(trunks), *draw.sample(names, DEPTH - SHARED_DEPTH)])] = None
    return list(found)


def profiles(folder, nr_stacks, nr_runs):
    """Runs of one program as folded stacks. In odd runs, function_7 costs twice as much."""
    def make(partial):
        partial.mkdir(exist_ok=True)
        lines = stacks(nr_stacks)
        for run in range(nr_runs):
            draw = random.Random(run)
            with open(partial / f"{run:03}.folded", "w") as out:
                for line in lines:
                    factor = 2 if run % 2 and line.endswith(";function_7") else 1
                    out.write(f"{line} {factor * draw.randrange(90, 110)}\n")

    return sorted(made_once(folder, make).iterdir())


def ranks(folder, nr_ranks):
    """Each rank opens, reads and closes files of its own. Rank 7 reads ten times as slowly."""
    def write(out, rank):
        draw, now = random.Random(rank), 1798196438115512

        def put(name, cat, rest, args):
            out.write(f'{{"name":"{name}","cat":"{cat}","pid":{1000 + rank},"tid":{1000 + rank},'
                      f'{rest},"args":{{{args}}}}}\n')

        out.write("[\n")
        put("PR", "dftracer", '"ph":"M"', f'"name":"rank","value":"{rank}"')
        for file in range(FILES_A_RANK):
            fhash = f'"{draw.getrandbits(64):016x}"'
            put("FH", "dftracer", '"ph":"M"',
                f'"name":"/scratch/job/rank{rank}/part{file}.npz","value":{fhash}')
            for name in ["open64", *["read"] * READS_A_FILE, "close"]:
                took = draw.randrange(80, 120) * (10 if (rank, name) == (7, "read") else 1)
                moved = '"ret":65536,"count":65536,' if name == "read" else ""
                put(name, "POSIX", f'"ts":{now},"dur":{took},"ph":"X"', f'{moved}"fhash":{fhash}')
                now += took + 5

    def make(partial):
        partial.mkdir(exist_ok=True)
        for rank in range(nr_ranks):
            with open(partial / f"rank{rank}.pfw", "w") as out:
                write(out, rank)

    return made_once(folder, make)


def hyperfine(path, nr_repetitions):
    """Two commands, of which the second takes a tenth longer."""
    draw = random.Random(nr_repetitions)
    results = []
    for command, seconds in (("./old", 0.0010), ("./new", 0.0011)):
        times = [draw.gauss(seconds, seconds / 50) for _ in range(nr_repetitions)]
        results.append({"command": command, "mean": sum(times) / len(times), "user": seconds / 2,
                        "system": seconds / 2, "times": times, "exit_codes": [0] * len(times)})
    return made_once(path, lambda partial: partial.write_text(json.dumps({"results": results})))
