"""Runs commands in turn, and prints their time and memory."""

import os
import subprocess
import time
from pathlib import Path

BUILD = Path(os.environ["BUILD"])
DATA = Path(os.environ.get("BENCH_DATA", BUILD / "bench-data"))
DFT_DIFF, UNPACK = BUILD / "dft-diff", BUILD / "tests" / "bench" / "unpack"
REPORT = [DFT_DIFF, "--report", "--format", "json"]
ROUNDS = 5


def output(command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def measure(command):
    """Seconds and peak MiB. A child of this process would start from this process's peak."""
    start = time.perf_counter()
    result = subprocess.run(["/usr/bin/time", "-f", "%M", *command], stdout=subprocess.DEVNULL,
                            stderr=subprocess.PIPE, text=True, check=True)
    return time.perf_counter() - start, int(result.stderr.split()[-1]) / 1024


def measure_mean(command, count):
    seconds, peaks = zip(*(measure(command) for _ in range(count)))
    return sum(seconds) / count, max(peaks)


def race(title, commands, first_count=1):
    """Takes turns, and prints each command's best time and highest peak, also as ratios."""
    rounds = [[measure_mean(command, 1 if index else first_count)
               for index, command in enumerate(commands.values())] for _ in range(ROUNDS)]
    best = [(min(seconds for seconds, _ in results), max(peak for _, peak in results))
            for results in zip(*rounds)]
    print(title)
    for name, (seconds, memory) in zip(commands, best):
        print(f"  {name:24}{seconds:7.3f} s {seconds / best[0][0]:6.2f}x"
              f" {memory:7.1f} MiB {memory / best[0][1]:6.2f}x", flush=True)


def race_tenfold(what, commands):
    """The small input runs ten times in a turn, or only it would fit into the quiet moments."""
    race(f"Ten times the {what}", commands, first_count=10)
