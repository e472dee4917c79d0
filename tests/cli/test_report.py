"""The text report: its header, its layout, and the terminal."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios

import pytest
from product import DFT_DIFF, IOWORK, cells, environment, report, rows, run, width, write


def on_terminal(*arguments, columns=80, stdin=subprocess.DEVNULL, seen=None, status=0,
                program=DFT_DIFF, **env):
    """What reaches the terminal. `seen` is called with the text so far."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
    with subprocess.Popen([program, *arguments], stdin=stdin, stdout=theirs, stderr=theirs,
                          env=environment(**{"TERM": "xterm", "PAGER": "", **env})) as process:
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 65536):
                shown += chunk
                if seen:
                    seen(shown)
        except OSError:
            pass
    os.close(ours)
    assert process.returncode == status
    return shown.decode().replace("\r\n", "\n")


@pytest.fixture
def long_report(tmp_path):
    path = write(tmp_path / "s", "".join(f"main;function{i} {i + 1}\n" for i in range(20000)))
    return path, path


def test_same_bytes_in_sixteen_times_the_calls():
    text = run("--width", "80", "baseline", "variant", cwd=IOWORK[0].parent).stdout
    assert re.search(r" 722 calls  128.5 MiB .*\n.* 8,402 calls  128.5 MiB ", text)
    assert re.search(r" 16.0x  POSIX  write\n", text)
    assert re.search(r" 256  4,096 +16.0x .* write\n", run(*IOWORK).stdout)
    full = run("--width", "80", "-v", *IOWORK).stdout
    assert "nested time counts twice" in full and "# wall time" in full


@pytest.mark.parametrize("columns", [31, 40, 57, 64, 80, 100, 200])
def test_narrow_reports_fit_and_keep_numbers_whole(columns):
    text = run("--width", str(columns), *IOWORK).stdout
    assert max(map(width, text.splitlines())) <= columns
    for narrow, full in zip(cells("--width", str(columns), *IOWORK), cells(*IOWORK), strict=True):
        assert set(narrow[:-2]) <= set(full)
    assert ("No room for" in text) == (columns < 200)


def test_columns_asked_for_are_not_dropped():
    flags = "--top", "1", "--columns", "diff,mean,max", *IOWORK
    assert len(cells("-q", "--width", "20", *flags)[0]) == 7
    narrow = run("--width", "30", *flags).stdout
    assert all(cell in narrow for cell in cells(*flags)[0])


def test_wide_and_combining_characters_line_up(tmp_path):
    path = write(tmp_path / "s", "x;関数関数 3\nx;cafe\u0301 2\nx;plain 1\n")
    for locale in "C", "C.UTF-8":
        lines = run("--report", "-s", "+parent", "-q", path, env={"LC_ALL": locale}).stdout
        assert "関数関数" in lines
        assert len(set(map(width, lines.splitlines()))) == 1


def test_long_names_keep_what_tells_them_apart(tmp_path):
    shape = "std::vector<some::long::space::{}, std::allocator<some::other::thing>>::push"
    path = write(tmp_path / "s", f"m;{shape.format('Apple')} 2\nm;{shape.format('Melon')} 1\n")
    short = [row[-1] for row in cells("--report", "--width", "50", path)]
    assert "Apple" in short[0] and "Melon" in short[1] and short[0].startswith("std:")
    assert cells("--report", path)[0][-1] == shape.format("Apple")


@pytest.mark.parametrize("flags", [[], ["-c", "wdiff", "-F"]])
def test_one_long_name_pads_no_other_line(tmp_path, flags):
    path = write(tmp_path / "s", f"m;{'x' * 500} 2\nm;short 1\n")
    lines = run(*flags, "s", "s", cwd=tmp_path).stdout.splitlines()
    assert [len(line) > 100 for line in lines].count(True) == 1
    assert all(line == line.rstrip() for line in lines)
    assert path.name in lines[1]


def test_input_never_steers_the_terminal(tmp_path):
    path = write(tmp_path / "\x1b[2J", b"m;\x1b[2Jx\x07\xff\xc2\x9b\xe2\x80\xaez 1\nbad;\n")
    result = run(path, path, "--label", "\x1b[1m,b", "--unit", "\x1b")
    assert r"\x1b[2Jx\x07\xff\u009b\u202ez" in result.stdout
    assert not re.search("[\x1b\x07\x9b\u202e]", result.stdout + result.stderr)
    assert list(rows(report(path, path))) == ["\x1b[2Jx\x07\\xff\x9b\u202ez"]


def test_ascii_on_request_or_in_another_locale():
    assert run("--ascii", *IOWORK).stdout.isascii()
    assert run(*IOWORK, env={"LC_ALL": "C"}).stdout == run("--ascii", *IOWORK).stdout


def test_colour_shows_direction():
    coloured = on_terminal(*IOWORK)
    assert "\x1b[2m+803.0 us\x1b[m" in coloured and "\x1b[32m-48.9 ms\x1b[m" in coloured
    assert re.sub("\x1b\\[\\d*m", "", coloured) == run("--width", "80", *IOWORK).stdout
    assert "\x1b" not in on_terminal(*IOWORK, NO_COLOR="1") + run(*IOWORK).stdout
    assert "\x1b[31m+48.9 ms\x1b[m" in run("--color", "always", *reversed(IOWORK)).stdout


def test_the_pager_is_for_terminals(long_report):
    assert on_terminal(*IOWORK, PAGER="sed s/^/paged/").startswith("paged# Similar")
    assert on_terminal("--no-pager", *IOWORK, PAGER="sed s/^/paged/").startswith("# Similar")
    assert run(*IOWORK, env={"PAGER": "false"}).stdout.startswith("# Similar")
    assert on_terminal(*long_report, PAGER="true") == ""
    assert "cannot run the pager" in on_terminal(*IOWORK, PAGER="no-such-pager", status=2)


def test_a_pipe_on_a_terminal_is_fitted_unless_a_program_may_read_it(tmp_path):
    def piped(*arguments):
        return on_terminal("-c", '"$@" | cat', "sh", DFT_DIFF, *arguments, program="sh")
    assert piped(*IOWORK) == run("--width", "80", *IOWORK).stdout
    path = write(tmp_path / "s", f"m;{'x' * 500} 2\n")
    assert max(map(width, piped(path, path).splitlines())) <= 80
    for flags in ["-q"], ["-t;"], ["--columns", "diff"], ["--names", "full"], ["--format", "csv"]:
        assert "x" * 500 in piped(*flags, path, path)


def test_a_slow_load_shows_progress():
    feeder = subprocess.Popen(["sh", "-c", "yes 'main;work 1' | head -n 30000; exec cat"],
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with feeder:
        text = on_terminal("--report", "-", stdin=feeder.stdout,
                           seen=lambda shown: b"Reading" in shown and feeder.stdin.close())
    assert re.search(r"Reading: 0 of 1 files.*\r\x1b\[K# One side", text)


def test_a_closed_pipe_is_a_quiet_end(long_report):
    with subprocess.Popen([DFT_DIFF, *long_report], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          env=environment()) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("flags", [[], ["--format", "json"], ["--help"]])
def test_a_full_disk_is_an_error(flags, long_report):
    for paths in IOWORK, long_report:
        with open("/dev/full", "w") as full:
            result = subprocess.run([DFT_DIFF, *flags, *paths], stdout=full, stderr=subprocess.PIPE)
        assert result.returncode == 2 and b"No space left" in result.stderr


def test_a_tiny_time_has_no_exponent(tmp_path):
    path = write(tmp_path / "a.folded", "main;f 0.0000000000146\n")
    assert "<0.0001 ns" in run("--unit", "ns", "--report", path).stdout
