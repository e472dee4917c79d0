"""In each text format, the records read and those counted as skipped are all that were written."""

import json
import random
import re

import pytest
from product import report, rows, write

STAT = {"counter-value": "@", "unit": "", "event": "NAME", "pcnt-running": 100.0}
EVENT = {"name": "NAME", "cat": "c", "pid": 1, "tid": 1, "ts": 1, "dur": "@", "ph": "X"}
# A figure that is not finite is named in a warning of its own, so the unit is spoiled with it.
BENCHMARK = {"name": "NAME", "run_name": "NAME", "run_type": "iteration", "iterations": 9,
             "real_time": "@", "cpu_time": "@", "time_unit": "UNIT"}
POINT = """---
mode: latency
key:
  instructions:
    - 'NAME RAX'
  config: ''
cpu_name: haswell
llvm_triple: x86_64-unknown-linux-gnu
measurements:
  - { key: latency, value: @, per_snippet_value: @ }
error: ''
..."""


def bare(record):
    return json.dumps(record).replace('"@"', "@")


# The head, a record with its NAME and its figure @, what is between records, and the tail.
FORMATS = {
    "folded": ("", "main;NAME @", "\n", "\n"),
    "dftracer": ("[\n", bare(EVENT), "\n", "\n"),
    "chrome": ('{"traceEvents": [\n', bare(EVENT), ",\n", "\n]}\n"),
    "perf-script": ("", "app 7 1.000001: @ cycles: 401000 NAME+0x1 (/bin/app)", "\n", "\n"),
    "go-bench": ("goos: linux\n", "BenchmarkNAME-2 \t 10\t @ ns/op", "\n", "\nPASS\n"),
    "perf-stat-csv": ("", "@,,NAME,2000000,100.00,,", "\n", "\n"),
    "perf-stat-json": ("", json.dumps(STAT), "\n", "\n"),
    "rapidsmpf-report": ("Statistics:\n", " - NAME:    @ ms", "\n", "\n"),
    "rapidsmpf-json": ('{"statistics": {\n', '"NAME": {"count": 1, "value": @, "max": @}', ",\n",
                       "\n}}\n"),
    "exegesis": ("", POINT, "\n", "\n"),
    "google-benchmark": ('{"context": {"num_cpus": 2}, "benchmarks": [\n', bare(BENCHMARK), ",\n",
                         "\n]}\n"),
    "google-benchmark-console": ("Benchmark    Time    CPU   Iterations\n",
                                 "BM_NAME    @ ns    @ ns    9", "\n", "\n"),
    "hyperfine": ('{"results": [\n', bare({"command": "NAME", "mean": "@", "times": ["@"]}), ",\n",
                  "\n]}\n"),
}
SPOILED = ["1e999", "12x", "", "nan", "?"]
SPOILED_IN_JSON = ["1e999", "null", '"x"', "[]", "true"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", FORMATS)
def test_every_record_is_read_or_counted(tmp_path, name, seed):
    head, record, between, tail = FORMATS[name]
    draw = random.Random(seed)
    spoiled = SPOILED_IN_JSON if re.search(r'": \[?@', record) else SPOILED
    figures = [draw.choice(spoiled) if draw.random() < 0.2 else str(draw.randint(1, 999))
               for _ in range(60)]
    text = head + between.join(record.replace("NAME", f"R{index}x").replace("@", figure)
                               .replace("UNIT", "ns" if figure.isdigit() else "?")
                               for index, figure in enumerate(figures)) + tail
    if seed & 1:
        text = text.replace("\n", "\r\n")
    if seed & 2:
        text = re.sub(r"(?m)^(?=.)", lambda _: draw.choice(
            ["", "\033[0m", "2026-01-05T10:00:00.1Z "]), text)
    document = report("--report", "--input-format", name, write(tmp_path / "run", text))
    read = {int(re.search(r"R(\d+)x", key)[1]) for key in rows(document)}
    skipped = re.search(r"(\d+) unusable line", " ".join(document["warnings"]))
    assert read == {index for index, figure in enumerate(figures) if figure.isdigit()}
    uncounted = len(figures) - len(read) - (int(skipped[1]) if skipped else 0)
    assert uncounted == 0, [figure for index, figure in enumerate(figures) if index not in read]
