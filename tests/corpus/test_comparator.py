"""The dlio preset on real DLIO traces, against a plain count; and detection across all formats."""

import gzip
import json
import shutil
from collections import defaultdict

import pytest
from product import CORPUS, report, run

READS = {"read", "pread", "pread64", "fread"}
WRITES = {"write", "pwrite", "pwrite64", "fwrite"}
NODES = {
    ("Data Ingestion",): lambda cat, name: cat in {"data_loader", "reader", "generator"},
    ("Data Ingestion", "Reader"): lambda cat, name: cat == "reader",
    ("Compute", "Framework"): lambda cat, name: cat == "ai_framework",
    ("Checkpointing", "Save"): lambda cat, name: cat == "checkpoint" and name in {
        "save_checkpoint", "capture", "checkpoint", "save_state"},
    ("Storage", "Read"): lambda cat, name: cat == "storage" and name in {
        "get_data", "get_node", "list_objects", "walk_node", "isfile"},
    ("POSIX/STDIO I/O",): lambda cat, name: cat in {"POSIX", "STDIO"},
    ("POSIX/STDIO I/O", "Read"): lambda cat, name: cat in {"POSIX", "STDIO"} and name in READS,
    ("Benchmark", "Lifecycle"): lambda cat, name: cat == "dlio_benchmark" and name in {
        "initialize", "finalize"},
}


def calls_in(folder):
    for path in folder.iterdir():
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for line in data.decode().splitlines():
            if '"ph":"X"' in line:
                yield json.loads(line.replace(",}", "}"))


@pytest.mark.parametrize("name", ["dlio-1.0.8", "dlio-2023-strings", "dlio-2023-trailing-comma"])
def test_the_preset(name):
    folder = CORPUS / "dftracer" / name
    durations, moved = defaultdict(list), defaultdict(int)
    for record in calls_in(folder):
        for path, takes in NODES.items():
            if takes(record["cat"], record["name"].split(".")[-1]):
                durations[path].append(int(record["dur"]))
                if record["cat"] in {"POSIX", "STDIO"} and record["name"] in READS | WRITES:
                    moved[path] += max(int(record["args"].get("ret", 0)), 0)
    assert len(durations) >= 3

    document = report("--preset", "dlio", folder, folder)
    for path in NODES:
        node = {"children": document["nodes"]}
        for step in path:
            node = next(child for child in node["children"] if child["name"] == step)
        found = {metric["name"]: metric["variant"] for metric in node["summary"]["metrics"]}
        assert (found["count"], found["size_total"]) == (len(durations[path]), moved[path])
        assert found["dur_mean"] * found["count"] == pytest.approx(sum(durations[path]))


SAMPLES = {
    "dftracer": "dftracer/**/*.pfw*", "perf": "perf/*.data", "perf-script": "perf-script/*.txt",
    "folded": "folded/*.folded", "chrome": "chrome-trace/*-*.json*", "pprof": "pprof/*.pb.gz",
    "exegesis": "exegesis/*.yaml", "rapidsmpf-binary": "rapidsmpf/**/*.bin",
    "rapidsmpf-json": "rapidsmpf/**/*.json", "rapidsmpf-report": "rapidsmpf/*.txt",
    "google-benchmark": "google-benchmark/[!e]*.json", "hyperfine": "hyperfine/[!e]*.json",
    "go-bench": "go-bench/recorded-[bv]*.txt", "perf-stat-csv": "perf-stat/*.csv",
    "perf-stat-json": "perf-stat/*.json",
}


@pytest.mark.parametrize("reader", SAMPLES)
def test_each_sample_is_detected_under_any_name(tmp_path, reader):
    paths = [path for path in CORPUS.glob(SAMPLES[reader]) if path.suffix != ".zindex"]
    assert paths
    for path in paths:
        disguised = shutil.copyfile(path, tmp_path / "sample.folded")
        detected, forced = (run("--report", *flags, disguised, status=None)
                            for flags in ([], ["--input-format", reader]))
        assert (detected.stdout, detected.stderr) == (forced.stdout, forced.stderr), path


def test_split_by_rank_finds_the_slow_one():
    document = report("--split", "rank", "--metric", "time",
                      CORPUS / "rapidsmpf" / "constructed-ranks-variant")
    totals = document["tables"][0]["totals"]
    assert document["sides"][totals.index(max(totals))]["label"] == "2"
