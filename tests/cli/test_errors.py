"""What cannot be done gets status 2 and one message, with the cause and the valid choices.

What is left undone gets a notice.
"""

import gzip
import os

import pytest
from product import BUILD, DATA, EXAMPLES, IOWORK, call, error, report, rows, run, trace, write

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


@pytest.fixture
def mixed(tmp_path):
    """A trace and two folded profiles in one folder, and the notice about it."""
    folder = tmp_path / "run"
    trace(folder / "trace.pfw", call("read", 5))
    write(folder / "a.folded", "main;parse 3\n")
    write(folder / "b.folded", "main;sort 4\n")
    return folder, (f"'{folder}' was read as dftracer, leaving out 2 folded files (first, "
                    f"{folder}/a.folded); to read those instead, give --input-format folded or "
                    "name the file")


def test_second_format_in_a_folder_is_named(mixed):
    folder, notice = mixed
    document = report("--report", "--strict", folder)
    assert list(rows(document)) == ["POSIX/read"] and document["notices"] == [notice]
    result = run(folder, folder)
    assert (result.stdout + result.stderr).count(notice) == 1


def test_choosing_a_format_ends_the_notice(mixed):
    folder, _ = mixed
    for arguments, names in [(["--input-format", "folded", folder], {"parse", "sort"}),
                             (["--input-format", "dftracer", folder], {"POSIX/read"}),
                             ([folder / "a.folded"], {"parse"})]:
        document = report("--report", *arguments)
        assert set(rows(document)) == names and "notices" not in document


def test_each_format_that_is_left_out_has_a_notice(mixed):
    folder, notice = mixed
    write(folder / "points.yaml", (DATA / "formats" / "exegesis").read_bytes())
    first, second = report("--report", folder)["notices"]
    assert first == notice and f"1 exegesis file ({folder}/points.yaml)" in second


def test_summarizing_a_folder_of_two_formats_says_so(mixed, tmp_path):
    folder, notice = mixed
    other = trace(tmp_path / "other.pfw", call("write", 7))
    result = run(other, folder, "-o", tmp_path / "run.dfts", program=BUILD / "dft-summarize")
    assert result.stderr.count(notice) == 1


@pytest.mark.parametrize("name, content", [
    ("README", "Build it; then run with -j 4\n"),
    ("README.txt", (DATA / "formats" / "go-bench").read_bytes()),
    ("run-1.log", (DATA / "formats" / "rapidsmpf-report").read_bytes()),
    ("notes.txt", "nodes 4\nranks 16\n"),
    ("results.json", '{"results": [{"passed": true}]}'),
], ids=range(5))
def test_strays_in_a_folder_cause_no_notice(tmp_path, name, content):
    trace(tmp_path / "trace.pfw", call("read", 5))
    write(tmp_path / name, content)
    assert run("--report", tmp_path).stderr == ""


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
     "unknown key 'symbol'; choose from: cat, name, file, host, pid, tid, rank, "
     "phase, input, args.X"),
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
    ("--cpu 1", "does not apply"),
    ("- -", "standard input can be only one"),
])
def test_bad_command_line(flags, words):
    assert words in error(*IOWORK, *flags.split())


def test_sides_that_measure_different_things():
    assert "measure different things" in error(IOWORK[0], FOLDED)
