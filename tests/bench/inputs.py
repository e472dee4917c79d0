"""Seeded inputs for the benchmarks. Each is made once, and kept in the build folder."""

import gzip
import random
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

# Category, name, weight, median microseconds, and what its args hold.
OPERATIONS = [
    ("POSIX", "read", 35, 40, "transfer"), ("POSIX", "write", 20, 90, "transfer"),
    ("POSIX", "pread64", 10, 60, "offset"), ("POSIX", "pwrite64", 5, 150, "offset"),
    ("POSIX", "lseek64", 8, 2, "seek"), ("POSIX", "open64", 5, 300, "open"),
    ("POSIX", "close", 5, 20, "plain"), ("POSIX", "__fxstat64", 4, 5, "plain"),
    ("POSIX", "fsync", 1, 9000, "plain"), ("STDIO", "fopen", 1, 250, "plain"),
    ("reader", "NPZReader.get_sample", 4, 2000, "step"),
    ("data_loader", "TorchDataset.__getitem__", 2, 2500, "step"),
]
MEMBER_LINES = 16384

BUSY_PROGRAM = """
import json, re, sys, time
end = time.process_time() + float(sys.argv[1])
while time.process_time() < end:
    rows = [{"id": n, "name": f"row{n * 7919 % 1000}", "parts": list(range(n % 9))}
            for n in range(2000)]
    rows = sorted(json.loads(json.dumps(rows)), key=lambda row: row["name"])
    sum(len(re.findall(r"\\d", row["name"])) for row in rows * int(sys.argv[2]))
"""


def arguments(draw, kind, file):
    size = 4096 << draw.randrange(10)
    moved = size if draw.random() < 0.9 else draw.randrange(size)
    if kind == "step":
        return f'"epoch":{draw.randrange(5)},"step":{draw.randrange(900)}'
    return {
        "transfer": f'"ret":{moved},"count":{size},',
        "offset": f'"ret":{moved},"count":{size},"offset":{size * draw.randrange(999)},',
        "seek": f'"whence":0,"offset":{moved},',
        "open": '"flags":524288,"mode":420,',
        "plain": "",
    }[kind] + f'"fhash":"{file}"'


def records(rank, nr_events, distinct):
    draw, pid, now = random.Random(rank), 41000 + rank, 1798196438115512
    host = f"{random.Random(rank // 4).getrandbits(64):016x}"
    files = [f"{draw.getrandbits(64):016x}" for _ in range(200)]

    def record(number, name, cat, timing, args):
        return (f'{{"id":{number},"name":"{name}","cat":"{cat}","pid":{pid},"tid":{pid},'
                f'{timing},"args":{{"hhash":"{host}",{args}}}}}\n')

    yield "[\n"
    yield record(1, "HH", "dftracer", '"ph":"M"', f'"name":"node{rank // 4}","value":"{host}"')
    for n, file in enumerate(files):
        yield record(2 + n, "FH", "dftracer", '"ph":"M"', f'"name":"/data/{n}","value":"{file}"')
    chosen = draw.choices(OPERATIONS, [operation[2] for operation in OPERATIONS], k=nr_events)
    for n, (cat, name, _, median, kind) in enumerate(chosen):
        duration = round(median * draw.lognormvariate(0, 1))
        yield record(202 + n, f"op{rank}_{n}" if distinct else name, cat,
                     f'"ts":{now},"dur":{duration},"ph":"X"',
                     f'"level":{1 + n % 3},"p_idx":{n - n % 3},'
                     + arguments(draw, kind, draw.choice(files)))
        now += duration + draw.randrange(20)


def write_trace(folder, rank, nr_events, distinct):
    """In many gzip members, as DFTracer does."""
    lines = list(records(rank, nr_events, distinct))
    with open(folder / f"rank{rank}.pfw.gz", "wb") as out:
        for start in range(0, len(lines), MEMBER_LINES):
            out.write(gzip.compress("".join(lines[start:start + MEMBER_LINES]).encode(), 6))


def traces(folder, nr_files, nr_events, distinct=False):
    """With `distinct`, every event has a name of its own."""
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        partial.mkdir(parents=True, exist_ok=True)
        with ProcessPoolExecutor() as pool:
            for job in [pool.submit(write_trace, partial, rank, nr_events // nr_files, distinct)
                        for rank in range(nr_files)]:
                job.result()
        partial.rename(folder)
    return folder


def joined(folder, traces):
    """The traces as one file: of many gzip members, of one, and plain."""
    paths = [folder / name for name in ("members.pfw.gz", "member.pfw.gz", "plain.pfw")]
    if not paths[-1].exists():
        folder.mkdir(exist_ok=True)
        paths[0].write_bytes(b"".join(path.read_bytes() for path in sorted(traces.iterdir())))
        text = subprocess.run(["gzip", "-dc", paths[0]], capture_output=True, check=True).stdout
        paths[1].write_bytes(gzip.compress(text, 6))
        paths[2].write_bytes(text)
    return paths


def recordings(folder, nr_samples, call_graph="fp", rate=20000):
    """Two real recordings with stacks; the second does more matching."""
    paths = [folder / "old.data", folder / "new.data"]
    folder.mkdir(parents=True, exist_ok=True)
    for repeats, path in enumerate(paths, 1):
        if not path.exists():
            subprocess.run(["perf", "record", "-q", "--call-graph", call_graph, "-e", "cpu-clock",
                            "-c", str(10**9 // rate), "-o", path, sys.executable, "-c",
                            BUSY_PROGRAM, str(nr_samples / rate), str(repeats)], check=True)
    return paths


def series(folder, nr_points, nr_rows, summarize):
    """A summary for each point. From point 50 on, f3 costs 30% more."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{point:04}.dfts" for point in range(nr_points)]
    for point, path in enumerate(paths):
        if path.exists():
            continue
        generator = random.Random(point)
        costs = [1e6 / (row + 1) * generator.gauss(1, 0.03) for row in range(nr_rows)]
        costs[3] *= 1.3 if point >= 50 else 1
        subprocess.run([summarize, "-o", path, "-"], check=True, capture_output=True, text=True,
                       input="".join(f"main;f{row} {cost:.0f}\n" for row, cost in enumerate(costs)))
    return paths
