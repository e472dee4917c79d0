"""Runs the built programs as a user would, and makes inputs for them."""

import json
import os
import re
import subprocess
import unicodedata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("BUILD", ROOT / "build"))
DFT_DIFF = BUILD / "dft-diff"
DATA = ROOT / "tests" / "data"
EXAMPLES = ROOT / "Documentation" / "examples"
IOWORK = [EXAMPLES / "iowork" / "baseline", EXAMPLES / "iowork" / "variant"]
CPP = [*sorted((DATA / "cpp" / "old").iterdir()), "--vs", *sorted((DATA / "cpp" / "new").iterdir())]
CORPUS = Path(os.environ.get("CORPUS", "CORPUS-is-not-set"))


def environment(**changes):
    """None of the settings of whoever runs the tests."""
    return {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": "/nonexistent",
            "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99",
            "TSAN_OPTIONS": "exitcode=99", **changes}


def run(*arguments, status=0, stdin=b"", env=None, cwd=None, program=DFT_DIFF):
    result = subprocess.run([program, *map(os.fspath, arguments)], input=stdin, cwd=cwd,
                            capture_output=True, env=environment(**(env or {})), timeout=120)
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    assert result.returncode in ([0, 2] if status is None else [status]), result.stderr
    return result


def error(*arguments, **options):
    """The one message of a command that must be refused."""
    result = run(*arguments, status=2, **options)
    assert result.stdout == ""
    assert result.stderr.count("dft-diff: ") == 1, result.stderr
    return result.stderr


def report(*arguments, **options):
    return json.loads(run("--format", "json", *arguments, **options).stdout)


def table(document, metric=None):
    return next(t for t in document["tables"] if metric in (None, t["metric"]))


def rows(document, metric=None):
    """A table's rows in order, by their key's values joined with '/'."""
    return {"/".join(row["key"].values()): row for row in table(document, metric)["rows"]}


def values(document, metric=None, side=0, field="value"):
    """One figure of each row that the side has."""
    return {key: row["values"][side][field]
            for key, row in rows(document, metric).items() if row["values"][side]}


def cells(*arguments, **options):
    """The body of the text report. Blank cells vanish."""
    lines = run(*arguments, **options).stdout.splitlines()
    return [re.split(r" {2,}", line.strip()) for line in lines if line and line[0] != "#"]


def width(text):
    """In the cells of a terminal."""
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
               for c in text)


def check_first_screen(own_names, *arguments):
    """At 80 columns, the first rows show these names whole, under a header of six lines at most."""
    for flags in [], ["-c", "wdiff", "-F", "--order-by", "diff-abs"]:
        lines = run("--width", "80", *flags, *arguments).stdout.splitlines()
        first = next(i for i, line in enumerate(lines) if line[0] != "#")
        names = [re.split(r" {2,}", line)[-1] for line in lines[first:] if " * 1) - (" not in line]
        assert first <= 6 and "…" not in lines[first - 1] and max(map(width, lines)) <= 80
        assert [own for own, name in zip(own_names, names) if own not in name] == []
        assert len(set(names[:len(own_names)])) == len(own_names)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def call(name, dur, cat="POSIX", ts=0, pid=1, **args):
    """A DFTracer record."""
    return {"name": name, "cat": cat, "pid": pid, "tid": pid, "ts": ts, "dur": dur, "ph": "X",
            "args": args}


def trace(path, *records):
    return write(path, "[\n" + "".join(json.dumps(record) + "\n" for record in records))


def sides(tmp_path, **symbols):
    """Arguments for runs in which each symbol has ([old values], [new values])."""
    paths = [[], []]
    for side, own in enumerate(paths):
        for index in range(len(next(iter(symbols.values()))[side])):
            own.append(write(tmp_path / f"{side}-{index}", "".join(
                f"m;{name} {runs[side][index]}\n" for name, runs in symbols.items()
                if runs[side][index])))
    return [*paths[0], "--vs", *paths[1]]


def verdicts(*arguments):
    return {key: row["vs"][0]["verdict"] for key, row in rows(report(*arguments)).items()}
