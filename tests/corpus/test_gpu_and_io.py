"""GPU work and the job's I/O in real traces, against a sweep over their events."""

import gzip
import json

import pytest
from product import CORPUS, report, values

STEPS = [CORPUS / f"chrome-trace/pytorch-steps-{side}.json.gz" for side in ("base", "variant")]


def covered(events, unless=()):
    """Nanoseconds in which one of `events` runs, and none of `unless`."""
    edges = sorted(edge for kind, own in enumerate([events, unless]) for event in own for edge in
                   [(event["ts"], kind, 1), (event["ts"] + event["dur"], kind, -1)])
    depth, total, last = [0, 0], 0, 0
    for time, kind, step in edges:
        total += time - last if depth[0] and not depth[1] else 0
        depth[kind] += step
        last = time
    return total * 1000


def check_totals(path, expected):
    tables = report("--report", "--metric", ",".join(expected), path)["tables"]
    assert {own["metric"]: own["totals"][0] for own in tables} == pytest.approx(expected, rel=1e-9)


def test_gpu_time_of_operators():
    document = report("--metric", "gpu", "-s", "name", *STEPS)
    for name, expected in ("aten::copy_", [58.8, 165.8]), ("aten::mm", [42.1, 13.0]):
        assert [round(values(document, side=side)[name] / 1e6, 1) for side in (0, 1)] == expected


@pytest.mark.parametrize("path", STEPS, ids=["base", "variant"])
def test_times_of_the_gpu(path):
    work = [event for event in json.loads(gzip.decompress(path.read_bytes()))["traceEvents"]
            if event["ph"] == "X" and "stream" in event.get("args", {})]
    extent = max(e["ts"] + e["dur"] for e in work) - min(e["ts"] for e in work)
    check_totals(path, {
        "gpu": 1000 * sum(e["dur"] for e in work),
        "gpu-busy": covered(work), "gpu-idle": 1000 * extent - covered(work),
        "gpu-compute": covered([e for e in work if not e["name"].startswith(("nccl", "Mem"))]),
        "gpu-communication": covered([e for e in work if e["name"].startswith("nccl")])})


def test_io_of_dlio():
    folder = CORPUS / "dftracer/dlio-1.0.8"
    events = [json.loads(line) for path in folder.glob("*.gz")
              for line in gzip.decompress(path.read_bytes()).splitlines() if line[:1] == b"{"]
    io = [e for e in events if e["cat"] == "POSIX"]
    moved = sum(e["args"]["ret"] for e in io if e["name"] in ("pread", "write"))
    check_totals(folder, {
        "io-time": covered(io), "io-bandwidth": moved * 1e9 / covered(io),
        "io-exposed": covered(io, [e for e in events if e["cat"] == "ai_framework"])})
