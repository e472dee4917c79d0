"""What cannot be done gets status 2 and one message, with the cause and the valid choices."""

import gzip
import os

import pytest
from product import EXAMPLES, IOWORK, error, write

FOLDED = EXAMPLES / "folded" / "base.folded"


@pytest.mark.parametrize("content, cause", [
    (b"", "it is empty"),
    (b" \n\n", "it is empty"),
    (b"Dear reader,\nthis is a letter.\n", "not in a format that dft-diff reads ("),
    (bytes(range(256)), "not in a format"),
    (b"a;b 1\ra;c 2\r", "not in a format"),
    ("a;b 1\n".encode("utf-16"), "UTF-16"),
    (b"\x1f\x8b\x08" + bytes(7) + b"\xff" * 50, "gzip data is corrupt"),
    (gzip.compress(b"a;b 1\n")[:11], "gzip data is cut short"),
    (b'{"name":"start","cat":"dftracer","ph":"X"}\n', "no usable dftracer record"),
], ids=range(9))
def test_bad_file(tmp_path, content, cause):
    message = error(write(tmp_path / "input", content), IOWORK[1])
    assert f"'{tmp_path}/input'" in message and cause in message


def test_missing_file_and_empty_folder(tmp_path):
    assert "nowhere': No such file" in error(IOWORK[0], tmp_path / "nowhere")
    assert "holds no file in a format" in error(IOWORK[0], tmp_path)


def test_unreadable_file(tmp_path):
    path = write(tmp_path / "secret", "a;b 1\n")
    path.chmod(0)
    if os.access(path, os.R_OK):
        assert "Input/output error" in error("/proc/self/mem", FOLDED)
    else:
        assert "Permission denied" in error(path, FOLDED)


@pytest.mark.parametrize("flags, words", [
    ("--frobnicate", "unknown flag '--frobnicate'; choose from: --vs, "),
    ("-Z", "unknown flag '-Z'"),
    ("--col x", "ambiguous flag '--col'; choose from: --columns, --color"),
    ("--top", "--top needs a value"),
    ("--top 0", "--top: '0' is not a whole number"),
    ("--ascii=1", "--ascii takes no value"),
    ("--color blue", "choose from: auto|always|never"),
    ("-c wdif", "unknown column 'wdif'; choose from: baseline, variant, "),
    ("-c wdiff:2", "expected wdiff[:W1,W2]"),
    ("-c ratio:2", "expected ratio alone"),
    ("--columns p101", "unknown column 'p101'"),
    ("--order-by host", "add it with -s +host"),
    ("-s symbol",
     "unknown key 'symbol'; choose from: cat, name, file, host, pid, tid, rank, args.X"),
    ("--metric cycles", "choose from: duration, bytes"),
    ("--input-format csv", "choose from: "),
    ("--define diff=1", "already a column 'diff'"),
    ("--define x=b.median", "unknown name 'b.median'; choose from b, v, B, V"),
    ("--define x", "expected NAME[:UNIT]=EXPR"),
    ("--alias (=x", "missing closing parenthesis"),
    ("--alias x", "REGEX=NAME"),
    ("--label a", "one name for each side"),
    ("--per 1", "for each side"),
    ("--per 1,0", "above 0"),
    ("-o 2", "there is no variant 2"),
    ("--vs", "--vs needs a run before it and a run after it"),
    ("--report -c ratio", "--report has one"),
    ("--depth 2", "need --tree"),
    ("--unit ms", "name their own units"),
    ("-c cycles", "only perf diff does"),
    ("--stream", "--stream: this flag of perf diff is not supported"),
    ("--cycles-hist", "--cycles-hist: this flag"),
    ("-D", "--dump-raw-trace: this flag"),
    ("-d libc.so.6", "--dsos does not apply to dftracer"),
    ("--cpu 1", "do not apply"),
    ("- -", "standard input can be only one"),
])
def test_bad_command_line(flags, words):
    assert words in error(*IOWORK, *flags.split())


def test_sides_that_measure_different_things():
    assert "measure different things" in error(IOWORK[0], FOLDED)
