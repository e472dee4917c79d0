"""The interactive browser, driven through tmux."""

import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import time

import pytest
from product import CPP, DATA, DFT_DIFF, EXAMPLES, IOWORK, call, run, trace, write
from terminal import PROMPT, Terminal

STACKS = {"old": "main;load;parse 100\nmain;check;parse 100\nmain;Render 300\nmain;old;tidy 50\n",
          "new": "main;load;parse 100\nmain;check;parse 400\nmain;Render 200\nmain;log.isra.0 10\n"}
PURPLE = r"\x1b\[48;5;92m"


@pytest.fixture
def terminal(tmp_path):
    for name, stacks in STACKS.items():
        write(tmp_path / name, stacks)
    terminal = Terminal(tmp_path)
    yield terminal
    try:
        terminal.quit_browser()
    finally:
        terminal.close()


def in_order(*names):
    """Consecutive lines that end in these."""
    return "".join(rf" {re.escape(name)}\n.*" for name in names)


def as_in_browser(line):
    """The titles may have a sign that there are more columns."""
    return re.escape(line).replace(r"\ ", "[ >]")


@pytest.mark.parametrize("flags, width", [
    ([*IOWORK], 160), (["-c", "wdiff:2,3", "-F", "-p", *IOWORK], 160),
    (["-s", "name,file", "--columns", "diff,cohen", "--top", "15", *IOWORK], 56),
    (["-c", "wdiff", "-F", "--top", "10", *CPP], 80), (["--top", "10", *CPP], 80),
    (["--tree", "callers", "--top", "4", *sorted((EXAMPLES / "folded").iterdir())], 170)])
def test_cells_equal_those_of_stdio(terminal, flags, width):
    lines = run("--width", str(width), *flags).stdout.splitlines()
    first = next(i for i, line in enumerate(lines) if line[0] != "#")
    printed = [lines[first - 1], *(line for line in lines if line[0] != "#")]
    terminal.tmux("resize-window", "-x", width, "-y", 40)
    terminal.browse(*flags)
    terminal.wait("^" + "".join(rf"..{as_in_browser(line[2:])}\n" for line in printed) + "$")


def test_moving(terminal, tmp_path):
    write(tmp_path / "long", "".join(f"m;f{i} {1000 - i}\n" for i in range(200)))
    terminal.browse("--report", "long")
    terminal.press("j j Down k", "row 3 of 200")
    terminal.press("PageDown", "row 28 of", " f27$", "^run +long", without=" f2$")
    terminal.press("Space b PageUp", "row 3 of")
    terminal.press("End", "row 200 of", " f199$")
    terminal.press("g", "row 1 of", " f0$")
    terminal.mouse(65, 5, 5)
    terminal.wait("row 4 of", without=" f0$")
    terminal.mouse(0, 5, 8)
    terminal.wait("row 9 of")
    terminal.mouse(0, 5, 8)
    terminal.wait(in_order("f8", "└ m"))
    terminal.mouse(0, 36, 2)
    terminal.wait("by symbol")


def test_sideways_scrolling_keeps_the_names(terminal):
    terminal.tmux("resize-window", "-x", 60, "-y", 20)
    terminal.browse(*IOWORK)
    terminal.wait("Baseline .*> Cat", without="Mean")
    terminal.press("l " * 12, r"^<.* Mean  Cat", r"31\.7 ms  POSIX  fsync", without="Baseline")
    terminal.press("Left " * 8, "Baseline")


def test_order(terminal):
    terminal.browse("old", "new")
    terminal.wait(in_order("parse", "Render", "tidy", "log"))
    terminal.press("R", in_order("log", "tidy", "Render", "parse"), "reversed")
    terminal.press("s", "Sort by")
    terminal.press("Home Down Enter", in_order("Render", "parse", "tidy", "log"), "by baseline")
    terminal.press("> > >", in_order("log", "parse", "Render", "tidy"), "by change")
    terminal.press("<", in_order("parse", "log", "tidy", "Render"), "by diff( |$)")


def test_columns(terminal):
    terminal.browse("old", "new")
    terminal.press("a", r"\[x\] baseline")
    terminal.press("Space", r"\[ \] baseline")
    terminal.press("j " * 10 + "Space", r"\[x\] ratio")
    terminal.press("q", "Variant .* Ratio  Symbol", r"2\.50x  parse", without="Baseline")


def test_computations_weights_and_formula(terminal):
    terminal.browse("old", "new")
    terminal.press("x", r"Delta  Symbol", r"\+34\.06%  parse")
    terminal.press("x", r"2\.500000  parse")
    terminal.press("x w 2 , 3 Enter", " 1100  parse")
    terminal.press("F", r"\(500 \* 3\) - \(200 \* 2\)  parse")
    terminal.press("w z Enter", r"expected wdiff\[:W1,W2\]")
    terminal.press("F x", "Variant", without="Weighted")


def test_scope_sides_and_filters(terminal):
    terminal.browse("old", "new", "old")
    terminal.press("2 Down Enter Down Enter", "^baseline +new", r"500 +200 +-300 .* parse")
    terminal.press("S", "^baseline +old", r"200 +500 +\+300 .* parse")
    terminal.press("I", r"550 +710 .* main", "inclusive")
    terminal.press("I ]", "of 2 .*only slower", in_order("parse", "log"))
    terminal.press("[", "only faster", in_order("Render", "tidy"))
    terminal.press("[ 2 End Enter", "variant/2", "of 4")


def test_next_metric(terminal):
    terminal.browse(*IOWORK)
    terminal.press("Tab", r"64\.0 MiB .* write", "of 3  bytes")
    terminal.press("Tab", "of 9  self")
    terminal.press("Tab", "of 9  duration")
    terminal.press("f", "Showing self, which has the call stacks", r"\+fsync")


def test_search(terminal):
    terminal.browse("old", "new")
    terminal.press("/ r", "match 1 of 2")
    terminal.press("e n", "match 1 of 1")
    terminal.wait(PURPLE + "Ren", colour=True)
    terminal.press("C-t", "no match", "same case")
    terminal.press("C-t C-u p s e", "no match")
    terminal.press("C-f", "match 1 of 1", "fuzzy")
    terminal.press("C-f C-u ^ l o g | ^ t Enter", "match 1 of 2", r"\? help")
    terminal.press("n", "match 2 of 2")
    terminal.press("N N N", "match 1 of 2")
    terminal.press("Escape", "row 3 of 4", colour=True, without=PURPLE)


def test_search_unfolds_to_a_caller(terminal):
    terminal.browse("old", "new")
    terminal.press("/ c h e c k Enter", in_order("parse", "├ check", "└ load"), "match 1 of 1")


def test_filter(terminal):
    terminal.browse("old", "new")
    terminal.press("& d Enter", in_order("Render", "tidy"), "of 2 .*filtered", without="parse$")
    terminal.press("& z Escape", "of 2 .*filtered")
    terminal.press("Escape", "of 4")
    terminal.press("& ( Enter", "No row passes")
    terminal.press("Enter v m + e c E d f f P", "Saved as")


def test_one_key_reaches_the_caller(terminal):
    assert "Enter callers" in terminal.browse("old", "new")
    terminal.press("Enter", r"100 +400 +\+300 .* ├ check", "Base self +Self")
    terminal.press("Escape", without="check")
    terminal.press("e", in_order("parse", "├ check", "│ └ main", "└ load", "  └ main"))
    terminal.press("j j c", in_order("├ check", "└ load"), "row 2 of")
    terminal.press("E", in_order("tidy", "└ old", "  └ main"))
    terminal.press("C", "of 4")
    terminal.press("/ R e Enter r", "no callees")
    terminal.press("/ m a i n Enter +", in_order("main", "├ check", "├ Render"))


def test_two_keys_reach_the_file(terminal, tmp_path):
    for name, slow in ("a", 10), ("b", 900):
        trace(tmp_path / name, call("read", 10, fname="/fast"), call("read", slow, fname="/slow"),
              call("step", 5, "app", fname="/fast"))
    assert "Enter break down" in terminal.browse("a", "b")
    terminal.press("Enter Enter", "within +cat POSIX, name read", in_order("/slow", "/fast"))
    terminal.press("Escape", "POSIX  read", without="within")
    terminal.press("d", "within +cat POSIX  ", "of 1")
    terminal.press("d o", in_order("POSIX", "app"), "Enter zoom in")
    terminal.press("j Enter", "within +cat app", " step$")


def test_a_key_that_no_record_has_leads_nowhere_and_leaves_the_menu(terminal, tmp_path):
    for name, slow in ("a", 10), ("b", 900):
        trace(tmp_path / name, call("read", slow))
    terminal.browse("a", "b")
    terminal.press("m", "^file", "^host")
    terminal.press("Enter", "No record has the key 'file'", "POSIX  read", without="within")
    terminal.press("m", "Break the row down", "^host", without="^file")
    entries = re.findall(r"(?m)^(rank|phase|host|input|pid) ", terminal.wait("^pid"))
    terminal.press("j " * entries.index("pid") + "Enter", "within +cat POSIX, name read", "Pid$")


def test_details(terminal):
    terminal.browse("old", "new")
    terminal.press("End v", "row +log$", r"merged from +log\.isra\.0", r"diff +\+10 = 10 - 0")
    terminal.press("q", "status 0")
    terminal.browse(*IOWORK)
    screen = terminal.press("j v", r"mean 525\.1 us \[73\.0 us;12\.6 ms\]  p50", r"7\.00 us ─.*log")
    before, after = (re.search(f"{side} calls( +[^█]*)", screen).end(1) - screen.index(f"{side} c")
                     for side in ("baseline", "variant"))
    assert after < before


def test_details_scroll(terminal):
    terminal.browse("old", "new")
    terminal.press("J", "The details are closed")
    whole = terminal.press("v", "row +parse$", "^inclusive", without="J and K").splitlines()
    details = whole[whole.index("─" * 100) + 1:-2]
    count = len(details)

    def shows(first):
        lines = re.escape("\n".join(details[first:first + 4]))
        terminal.wait(f"lines {first + 1}-{first + 4} of {count};", rf"\A(.*\n){{4}}{lines}$")

    terminal.tmux("resize-window", "-x", 100, "-y", 10)
    shows(0)
    terminal.keys("K", "J")
    shows(1)
    terminal.mouse(65, 5, 6)
    shows(4)
    terminal.keys(*"J" * count)
    shows(count - 4)
    terminal.keys("K")
    shows(count - 5)
    terminal.mouse(65, 5, 1)
    terminal.wait("row 4 of 4")
    terminal.press("g v v", "row +parse$", "lines 1-4")
    terminal.keys("J")
    shows(1)
    terminal.tmux("resize-window", "-x", 100, "-y", 30)
    terminal.wait("row +parse$", "^inclusive", without="J and K")


def test_flame_graph(terminal):
    terminal.browse("old", "new")
    screen = terminal.press("f", r"100 → 400 \(4\.00x\)  parse", r"^\+all", r"-old \(")
    assert re.search(r"^-Render {28}\+check {40}▏load", screen, re.MULTILINE)  # of 860: 300, 400
    terminal.press("w", r"^-Render {19}\+check {47}▏load", "variant widths")
    terminal.press("w", r"^-Render {47}\+check", "baseline widths")
    terminal.press("w k h", "300 → 200 .* Render")
    terminal.press("l Enter", r"^\+check\n\+parse$", without="main")
    terminal.press("Escape", r"^\+all")
    terminal.press("+", ", 2x", without="-old")
    terminal.press("- / t i d Enter", "match 1 of 1")
    terminal.wait(PURPLE + "tid", colour=True)
    terminal.press("r", r"^\+all\n-Render .*\+parse", "inverted")
    terminal.press("j f", "costs are now inclusive")
    terminal.press("v", "row +old$", "row . of .*inclusive")


def test_a_parent_of_opposite_changes_does_not_look_unchanged(terminal, tmp_path):
    write(tmp_path / "a", "p;x 10\np;y 90\nq;z 100\n")
    write(tmp_path / "b", "p;x 90\np;y 10\nq;z 100\n")
    terminal.browse("a", "b")
    terminal.press("f", "^±p +▏q")
    terminal.mouse(0, 70, 5)
    terminal.wait(r"\(same\)  q ")


def test_a_click_beside_the_graph_selects_no_hidden_frame(terminal, tmp_path):
    write(tmp_path / "deep", ";".join(f"f{i}" for i in range(60)) + " 1\n")
    terminal.browse("--report", "deep")
    terminal.press("f", r"  f59  \[")
    terminal.mouse(0, 5, 0)
    terminal.press("k " * 50, r"  f9  \[")
    terminal.mouse(0, 5, 29)
    terminal.press("k", r"  f8  \[")


def test_help_and_information(terminal):
    terminal.browse(*IOWORK, EXAMPLES / "fio" / "baseline")
    terminal.wait("1 warning: press i")
    terminal.press("i", "warning +the sides may not be comparable", "recorder: DFTracer 2.0.2")
    terminal.press("q ?", "^Enter +show the row's callers")
    terminal.press("G", "^w +take the widths")


@pytest.mark.parametrize("keys, shown", [
    ("Enter j Enter j j j Enter", "└ main"), ("I S R & r Enter", "filtered"),
    ("x x x w 2 , 3 Enter F ]", "only slower"), ("a j Space End Space q > m Enter", "within")])
def test_a_saved_view_is_what_its_command_prints(terminal, tmp_path, keys, shown):
    write(tmp_path / "dft-diff.hist.0", "kept")
    terminal.browse("old", "new", "--label", "it's,b", "--define", "twice=2 * v")
    terminal.press(keys, shown)
    screen = terminal.press("P", "Saved as dft-diff.hist.1")
    command, saved = (tmp_path / "dft-diff.hist.1").read_text().split("\n", 1)
    assert run(*shlex.split(command)[2:], cwd=tmp_path).stdout == saved
    names = [line.split()[-1] for line in saved.splitlines() if line[0] != "#"]
    assert re.search(in_order(*names), screen)
    assert (tmp_path / "dft-diff.hist.0").read_text() == "kept"


def test_resizing(terminal):
    large = terminal.browse("old", "new")
    terminal.tmux("resize-window", "-x", 20, "-y", 5)
    terminal.wait(r"\A  Diff> Symbol\n\+ \+300  parse\n")
    terminal.press("v f ? q f a q v / p Enter", "match 1")
    terminal.press("Escape", "row 1")
    terminal.tmux("resize-window", "-x", 100, "-y", 30)
    terminal.wait(re.escape(large))


@pytest.mark.parametrize("end, status", [("q", 0), ("C-c", None), (signal.SIGTERM, 143)])
def test_the_terminal_is_restored(terminal, tmp_path, end, status):
    terminal.browse("old", "new", before="stty -g > before;")
    if isinstance(end, str):
        terminal.keys(end)
    else:
        os.kill(terminal.child(), end)
    terminal.wait(PROMPT, "" if status is None else f"status {status}", without="Baseline")
    assert terminal.tmux("display", "-p", "#{alternate_on}#{cursor_flag}#{mouse_any_flag}") == (
        "010\n")
    terminal.shell("stty -g | cmp - before && echo un''changed")
    terminal.wait("unchanged")


def test_suspending(terminal):
    terminal.browse("old", "new")
    terminal.press("C-z", "Stopped", without="Baseline")
    terminal.shell("fg")
    terminal.wait("Baseline")
    terminal.press("Down", "row 2 of")


def test_errors(terminal, tmp_path):
    terminal.shell(f"{DFT_DIFF} --tui old missing; echo status $?")
    terminal.wait("cannot read 'missing'", "status 2")
    terminal.browse("old", "new")
    (tmp_path / "new").unlink()
    terminal.press("m Enter", "cannot read 'new'", "parse")


def test_coarser_questions_need_no_files_and_finer_ones_need_the_same(terminal, tmp_path):
    for name in "old", "new":
        write(tmp_path / name, (DATA / "perf" / "chains.txt").read_text())
    terminal.browse("old", "new")
    write(tmp_path / "old", (DATA / "perf" / "threads.txt").read_text())
    terminal.press("t", "'old' has changed since it was first read")
    for name in "old", "new":
        (tmp_path / name).unlink()
    terminal.press("o", "Object$", " app$", "is the same")
    terminal.press("Enter", "^within +dso", "Symbol$")


def test_a_changed_part_of_a_recording_is_noticed(terminal, tmp_path):
    folder = shutil.copytree(DATA / "perf" / "threads.data", tmp_path / "threads")
    terminal.browse("--report", "threads")
    shutil.copy(folder / "data.1", folder / "data.0")
    terminal.press("t", "'threads/data.0' has changed")


def test_data_on_standard_input(terminal):
    terminal.browse("old", "-", before="cat new |")
    terminal.press("m Enter", "^variant +- ", in_order("check", "load"), "Caller")


def test_no_cpu_when_idle(terminal):
    def wakeups():
        with open(f"/proc/{terminal.child()}/status") as status:
            return re.findall(r"State:\t(.)|ctxt_switches:\t(\d+)", status.read())

    def sleeps_through():
        before = wakeups()
        time.sleep(0.3)
        return before[0][0] == "S" and wakeups() == before

    terminal.browse("old", "new")
    # It may still be on its way to sleep when the screen is complete.
    assert any(sleeps_through() for _ in range(5))


@pytest.mark.parametrize("settings, wanted, unwanted", [
    ("TERM=tmux-256color", r"\x1b\[48;5;203m", None),
    ("TERM=screen", r"\x1b\[41m", "48;5"),
    ("TERM=vt100", r"\+check", r"\x1b\[[34][1-7]m"),
    ("NO_COLOR=1", r"\+check", r"\x1b\[[34][1-8][m;]")])
def test_colours(terminal, settings, wanted, unwanted):
    terminal.browse("old", "new", before=settings)
    terminal.press("f", "widths", wanted, without=unwanted, colour=True)


def test_ascii(terminal):
    terminal.browse("--ascii", "old", "new")
    assert terminal.press("e v", "check", "diff ").isascii()
    assert terminal.press("f", "widths").isascii()


def test_without_a_terminal_it_prints():
    result = run("--tui", *IOWORK)
    assert result.stdout == run(*IOWORK).stdout
    assert "there is no terminal, so --tui falls back to --stdio" in result.stderr


def test_significant_rows_and_the_plot_of_runs(terminal):
    noise = EXAMPLES / "noise"
    terminal.browse(*sorted(noise.glob("old/*")), "--vs", *sorted(noise.glob("new/*")))
    terminal.press("!", "of 1 .*only significant", "worse .* checksum")
    terminal.press("v", "^baseline runs .*█", "^variant runs .*█", "^p +")


def test_a_perf_recording(terminal):
    recordings = DATA / "perf"
    terminal.browse("--symfs", f"{recordings},flat", "--force", *[recordings / "chains.data"] * 2)
    terminal.press("Enter", r"^\+ .* [├└] \w+$")
    terminal.press("Escape m", "^srcline")
    terminal.press("Enter", "within +dso app, symbol .* →", r"(\.c:\d+|\+0x\w+)$")
    terminal.press("Escape t", "Command$", "Enter zoom in")
    terminal.press("Enter", "within +comm ", "every row: Object app", "Symbol$")
    terminal.press("Escape Escape o", "Object$")


@pytest.mark.parametrize("height", [24, 9, 5])
def test_menus_leave_the_selected_row_in_sight(terminal, tmp_path, height):
    write(tmp_path / "long", "".join(f"m;f{i} {1000 - i}\n" for i in range(200)))
    terminal.tmux("resize-window", "-x", 80, "-y", height)
    terminal.browse("--report", "long")
    terminal.press("End m", " f199$", "^parent")
    terminal.press("q s", " f199$", "^default|^[A-Z].*  [a-z]", "Enter choose")
    terminal.press("q a End", " f199$", r"^\[.\] ")


def test_the_table_follows_the_menu_of_columns(terminal):
    terminal.tmux("resize-window", "-x", 80, "-y", 24)
    terminal.browse("old", "new")
    terminal.press("a Space", r"^Columns \(1-7 of", r"\[ \] baseline", without="Baseline")
    lines = terminal.press("j " * 10, r"\[ \] ratio").splitlines()
    y = next(y for y, line in enumerate(lines) if "[ ] ratio" in line)
    terminal.mouse(0, 5, y)
    assert "[x] ratio" in terminal.wait(r"2\.50x", r"\[x\] ratio").splitlines()[y]


def test_the_status_gives_up_whole_phrases(terminal):
    terminal.browse("old", "new")
    terminal.press("]", "only slower  by ")
    for width, end in (50, "callers  only slower"), (40, "callers"), (20, "row 1 of 2"):
        terminal.tmux("resize-window", "-x", width, "-y", 24)
        terminal.wait(rf"{end}\n\? help")


def test_a_failed_load_stays_whole_until_it_is_dismissed(terminal, tmp_path):
    name = "long-" * 30 + "name"
    write(tmp_path / name, STACKS["new"])
    terminal.browse("old", name)
    (tmp_path / name).unlink()
    terminal.press("m Enter j q", "Esc dismiss", "row 1 of")
    screen = terminal.press("j", "row 2 of")
    assert f"cannotread'{name}'again:Nosuchfileordirectory" in "".join(screen.split())
    terminal.press("Escape", "row 2 of", without="cannot read")


def test_a_very_long_table_is_measured_and_searched_as_far_as_needed(terminal, tmp_path):
    for name in "old", "new":
        changed = "".join(f"f{i} {1 + (name == 'new')}\n" for i in range(30000))
        write(tmp_path / name, f"{changed}the_last_and_longest 987654321\n")
    assert "987,654,321" not in terminal.browse("old", "new")
    terminal.press("/ l o n g", "no match nearby; Enter looks further")
    lines = terminal.press("Enter", "987,654,321  987,654,321 .*the_last_and_longest").splitlines()
    assert len({re.search(r"f\d+$|the_last", line).start()
                for line in lines if re.search(r" f\d+$|the_last", line)}) == 1
    terminal.press("& f 2 9 9 9 9", "&f29999", "f29998")
    terminal.press("Enter", "f29999$", without="f29998")


def test_running_out_of_memory_is_said_on_the_shell_s_screen(terminal, tmp_path):
    if b"__asan" in DFT_DIFF.read_bytes() or b"__tsan" in DFT_DIFF.read_bytes():
        pytest.skip("a sanitizer has its own allocator")
    write(tmp_path / "wide", "".join(f"f{i};f{i % 300}g;h 1\n" for i in range(200000)))
    terminal.browse("--report", "wide")
    resource.prlimit(terminal.child(), resource.RLIMIT_AS, (1 << 20, 1 << 20))
    resource.prlimit(terminal.child(), resource.RLIMIT_DATA, (1 << 20, 1 << 20))
    terminal.press("I E f", "out of memory", "status 2")


def test_without_stacks_it_says_how_to_get_them(terminal, tmp_path):
    subprocess.run([DFT_DIFF.with_name("dft-summarize"), "--no-stacks", "-o", "flat.dfts", "old"],
                   cwd=tmp_path, check=True, capture_output=True)
    write(tmp_path / "flat", "app 7 1.000000: 1000 cycles:  401000 main+0x1 (/bin/app)\n")
    for path, advice in [("flat", "perf record -g or dft-record -g"),
                         ("flat.dfts", "'flat.dfts' again without --no-stacks"),
                         (DATA / "formats" / "go-bench", "cannot have any")]:
        terminal.browse("--report", path)
        for key in "Ir+f":
            terminal.press(key, "There are no call stacks; .*" + advice)
            terminal.press("j", without="There are no")
        terminal.press("q", "status 0")


def test_thin_frames_are_merged_and_can_be_reached(terminal, tmp_path):
    for name, cost in ("a", 10), ("b", 20):
        write(tmp_path / name, "main;big 800\n" + "".join(
            f"main;thin{i:02} {cost if i == 7 else 10}\n" for i in range(12)))
    terminal.browse("a", "b")
    lines = terminal.press("f", r"^▏big +\+ 12 more$", r"  thin07  \[").splitlines()
    terminal.press("l", r"  thin08  \[")
    terminal.press("k", r"  main  \[")
    terminal.mouse(0, 90, next(y for y, line in enumerate(lines) if "12 more" in line))
    terminal.wait(r"  thin07  \[")
    terminal.press("Enter", r"^\+thin07$")
    terminal.press("Escape + + +", r"▏thin06 *\+thin07", without="more")


def test_the_key_menu_offers_the_args_that_the_trace_has(terminal, tmp_path):
    for name, slow in ("a", 10), ("b", 900):
        trace(tmp_path / name, *[call("read", 10, tag="x", fname="/f")] * 50,
              call("read", slow, tag="y", rare=1))
    terminal.browse("a", "b")
    terminal.press("m End", r"^args\.tag\nargs\.rare$", without="args.fname")
    terminal.press("k Enter", r"args\.tag$", in_order("y", "x"))
    terminal.press("m End", r"^args\.rare$", without=r"^args\.tag")
