"""Fuzzes each parser, and ends with the line "N passed, N failed". `make fuzz` starts it."""

import argparse
import gzip
import hashlib
import os
import re
import shutil
import struct
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fuzz.targets import INPUT_PATH, PERF, SETTINGS, TARGETS, TEXTS
from product import BUILD, DATA, EXAMPLES, ROOT, call, environment, trace, write

LONGEST = 16384
SUMMARY_MAGIC = b"\x89DFTS\r\n\x1a"
READER_TESTS = ("bench chrome comparator dftracer exegesis folded perf_data perf_script pprof "
                "rapidsmpf summary").split()


def unpacked_summary(data):
    """Its header and its plain body, as fuzzer.c takes them."""
    at = 16
    for _ in range(3):
        at += 9 + struct.unpack_from("<Q", data, at)[0]
    return data[:at + 8] + zlib.decompressobj().decompress(data[at + 24:])


def seed_of(path):
    data = path.read_bytes()
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.decompress(data)
        if data.startswith(SUMMARY_MAGIC):
            data = unpacked_summary(data)
    except (OSError, EOFError, OverflowError, zlib.error, struct.error):
        pass  # Damaged on purpose, and a good seed as it is.
    return data[:LONGEST]


def gather_seeds(work):
    """The committed fixtures, and the files that the readers' tests make."""
    made, seeds = work / "fixtures", work / "seeds"
    if seeds.exists():
        return seeds
    subprocess.run([sys.executable, "-m", "pytest", f"--basetemp={made}",
                    *(ROOT / "tests" / "cli" / f"test_{name}.py" for name in READER_TESTS)],
                   check=True, stdout=subprocess.DEVNULL)
    found = {seed_of(path) for folder in (DATA, EXAMPLES, made) for path in folder.rglob("*")
             if path.is_file() and "noise" not in path.parts}
    for data in found | {text.encode() for texts in TEXTS.values() for text in texts}:
        write(seeds / hashlib.sha1(data).hexdigest(), data)
    shutil.rmtree(made)
    return seeds


def prepare(folder):
    trace(folder / "few.pfw", call("read", 5, ret=9), call("read", 7, ts=9, ret=-1),
          call("Net.step", 90, cat="compute", a={"b": 2}))
    write(folder / "few.folded", "main;parse 3\nmain 1\n")
    write(folder / "binaries" / "app", (PERF / "app").read_bytes())
    (folder / "mutated").mkdir(exist_ok=True)
    if not (folder / "mutated" / "app").is_symlink():
        (folder / "mutated" / "app").symlink_to(INPUT_PATH)


def fuzz(name, options, seeds):
    """A timed run keeps what it learns for the next. One of so many inputs starts afresh."""
    folder = options.fuzzer.parent / name
    if options.runs:
        shutil.rmtree(folder / "corpus", ignore_errors=True)
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    prepare(folder)
    limit = ([f"-runs={len(os.listdir(seeds)) + options.runs}", "-seed=1"] if options.runs
             else [f"-max_total_time={options.seconds}"])
    settings = environment(FUZZ_COMMANDS="\n".join(map("\t".join, TARGETS[name])),
                           **SETTINGS.get(name, {}))
    with open(folder / "log", "w") as log:
        status = subprocess.run(
            [options.fuzzer, "corpus", seeds, *limit, f"-max_len={LONGEST}", "-timeout=10",
             "-close_fd_mask=3", "-print_final_stats=1"],
            cwd=folder, env=settings, stdin=subprocess.DEVNULL, stderr=log).returncode
    text = (folder / "log").read_text(errors="replace")
    runs = re.search(r"number_of_executed_units: (\d+)", text)
    print(f"{name:18}{int(runs[1]) if runs else 0:11,} inputs  "
          + (f"FAILED; see {folder / 'log'}\n{text[-3000:]}" if status else "ok"), flush=True)
    return status == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fuzzer", type=Path, default=BUILD / "fuzz" / "tests" / "fuzz" / "fuzzer")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--runs", type=int, help="so many new inputs each, in place of a time")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    options = parser.parse_args()
    seeds = gather_seeds(options.fuzzer.parent)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda name: fuzz(name, options, seeds), options.targets))
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
