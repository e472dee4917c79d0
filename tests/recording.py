"""Compiles small programs, records them with perf, and asks perf what it makes of them."""

import functools
import re
import shutil
import subprocess
import tempfile
from collections import Counter, namedtuple
from pathlib import Path

import pytest
from perf_file import mmap
from product import environment, write

BASE = 0x7f0000000000
Sample = namedtuple("Sample", "comm pid tid cpu time period event frames")
Frame = namedtuple("Frame", "symbol dso")


def tool(*command, home="/nonexistent", cwd=None):
    """The output, as bytes, of a program that must succeed. The test is skipped without it."""
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    result = subprocess.run(list(map(str, command)), capture_output=True, cwd=cwd, timeout=120,
                            stdin=subprocess.DEVNULL, env=environment(HOME=str(home)))
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout


def compile_program(path, source, *flags, language="c", compiler=None):
    """Builds `path` from PATH.c (or .cc or .s), with -O1, DWARF, frame pointers and a build-id."""
    source_path = write(path.with_name(f"{path.name}.{language}"), source)
    tool(compiler or ("c++" if language == "cc" else "cc"), "-O1", "-g", "-fno-omit-frame-pointer",
         "-Wl,--build-id", "-o", path, source_path, *flags)
    return path


def build_id(binary):
    return re.search(r"Build ID: (\w+)", tool("readelf", "-n", binary).decode())[1]


def addresses(binary):
    return {line.split()[2]: int(line.split()[0], 16)
            for line in tool("nm", "--defined-only", binary).decode().splitlines()}


def code_map(binary, path=None, base=BASE):
    """A map record for the code, as the loader would place it."""
    segments = tool("readelf", "-lW", binary).decode()
    found = re.search(r"LOAD +(\S+) (\S+) \S+ (\S+) \S+ R E", segments)
    offset, address, size = (int(digits, 16) for digits in found.groups())
    slack = offset % 4096
    return mmap(path or binary, base + address - slack, size + slack, offset - slack)


@functools.lru_cache
def may_record(*options):
    with tempfile.TemporaryDirectory() as folder:
        command = ["perf", "record", "-N", "-o", f"{folder}/perf.data", *options, "true"]
        return bool(shutil.which("perf")) and subprocess.run(
            command, capture_output=True, env=environment(HOME=folder)).returncode == 0


def require_perf(*options):
    """Skips the test unless `perf record` is permitted, with these options."""
    if not may_record(*(options or ("-e", "cpu-clock:u"))):
        pytest.skip("perf record is not permitted here")


def perf(*arguments, home):
    """The text that a perf command prints."""
    return tool("perf", *arguments, home=home).decode()


def record(output, command, *options, home=None, event="cpu-clock:u", period=250_000):
    """Records a program, or a list of words. HOME is `home`, or the folder of `output`.

    dft-diff finds the build-id cache if it is given env={"HOME": str(home)}.
    """
    require_perf("-e", event)
    words = [command] if isinstance(command, (str, Path)) else command
    output.parent.mkdir(parents=True, exist_ok=True)
    perf("record", "-q", "-e", event, "-c", period, "-o", output, *options, "--", *words,
         home=home or output.parent)
    return output


def script(recording, *options, home=None):
    """The text of perf script, in the form that parse_script() takes."""
    return perf("script", "--no-inline", "--ns", "-F", "+pid,+period", "-i", recording, *options,
                home=home or recording.parent)


def parse_script(text):
    header = re.compile(r" *(.+?) +(\d+)/(\d+) +(?:\[(\d+)\] +)?(\d+)\.(\d+): +(\d+) +(\S+): (.*)")
    frame = re.compile(r"\s*[0-9a-f]+ (.*?)(?:\+0x[0-9a-f]+)? \((\S*)\)")
    samples = []
    for line in text.splitlines():
        if found := header.fullmatch(line):
            comm, pid, tid, cpu, seconds, nanoseconds, period, event, line = found.groups()
            samples.append(Sample(comm, int(pid), int(tid), cpu and int(cpu),
                                  int(seconds + nanoseconds), int(period), event, []))
        if found := frame.fullmatch(line):
            symbol = found[1].replace("[unknown]", "[unresolved]")
            samples[-1].frames.append(Frame(symbol, Path(found[2]).name))
    return samples


def costs(samples, inclusive=False):
    """Summed periods by "dso/symbol", as product.values() gives them."""
    totals = Counter()
    for sample in samples:
        for frame in set(sample.frames if inclusive else sample.frames[:1]):
            totals[f"{frame.dso}/{frame.symbol}"] += sample.period
    return totals
