"""--why, on real builds with constructed samples, so that the truth is exact."""

import re
import shlex

import pytest
from perf_file import (BUILD_IDS, CALLCHAIN, IN_USER, build_ids, chain, event, mmap, perf_data,
                       sample)
from product import DATA, error, report, run, sides, write
from recording import build_id, compile_program, tool
from terminal import Terminal

MS = 10**6
BASE, LIBC = 0x400000, 0x7000000

SOURCE = """#include <assert.h>
#include <string.h>
#define BUCKETS 64
#define APART __attribute__((noipa))
volatile long sink;
static inline long weigh(long x)
{
\treturn x * x; /* weigh */
}
APART void probe(long n)
{
\twhile (n--)
\t\tsink += n; /* probe */
}
APART long bucket_of(long x)
{
\treturn x % BUCKETS; /* bucket */
}
APART void look_up(long x)
{
\tprobe(bucket_of(x)); /* calls probe */
\tsink++;
}
APART void parse(const char *text)
{
\tassert(text);
\tsink += *text; /* parse */
\tsink += weigh(sink); /* calls weigh */
}
APART void report(long x)
{
\tsink = x; /* report */
}
APART void serve(const char *text)
{
\tparse(text); /* calls parse */
\tlook_up(*text); /* calls look_up */
\tsink = 1;
}
int main(int argc, char **argv)
{
\tserve(argv[0]); /* calls serve */
\treport(argc); /* calls report */
\treturn 0;
}
"""
HARMLESS = [("#include <assert.h>", "/* Two\n   lines. */\n#include <assert.h>"),
            ("sink = x;", "sink = x + 77;"), ("\treturn 0;", "\treturn argc > 9999;")]
USUAL = {"calls serve;calls parse;parse": 20, "calls serve;calls parse;weigh": 20,
         "calls serve;calls look_up;calls probe;probe": 30, "calls report;report": 20,
         "calls serve;calls look_up;calls probe;bucket": 10}


def build(folder, edits, *flags):
    source = SOURCE
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return compile_program(folder / "app", source, "-no-pie", *flags)


def addresses(binary):
    """For each comment, an instruction of its line: the last call, or else the last of all."""
    lines = binary.with_suffix(".c").read_text().splitlines()
    found, calls, mark = {}, {}, None
    for line in tool("objdump", "-dl", binary).decode().splitlines():
        if place := re.match(r"/.*app\.c:(\d+)", line):
            mark = re.search(r"/\* (.*) \*/", lines[int(place[1]) - 1])
        elif line.startswith("/"):
            mark = None
        elif (code := re.match(r" +([0-9a-f]+):\t.*\t(\w+)", line)) and mark:
            (calls if code[2] in ("call", "bl") else found)[mark[1]] = int(code[1], 16)
    return {**found, **calls}


def record(binary, stacks, has_callers=True):
    """Five runs. A stack is comments from the outside in, and `libc` is a foreign frame."""
    places = {**addresses(binary), "libc": LIBC, "unmapped": 0x5000000}
    paths = []
    for index in range(5):
        samples = []
        for stack, milliseconds in stacks.items():
            leaf, *callers = [places[mark] for mark in reversed(stack.split(";"))]
            frames = [leaf, *(address + 1 for address in callers if has_callers)]
            samples.append(sample(leaf, milliseconds * MS + (index + len(stack)) % 5 * MS // 10,
                                  tail=chain(IN_USER, *frames)))
        paths.append(write(binary.with_name(f"{index}.data"), perf_data(
            mmap(binary, BASE, 0x10000), mmap("/nowhere/libc.so.6", LIBC), *samples,
            events=[event(fields=CALLCHAIN)],
            features={BUILD_IDS: build_ids({binary: build_id(binary)})})))
    return paths


def compared(tmp_path, edits, stacks, **options):
    old, new = build(tmp_path / "old", []), build(tmp_path / "new", HARMLESS + edits)
    return [*record(old, USUAL, **options), "--vs", *record(new, {**USUAL, **stacks}, **options)]


def causes(*arguments):
    return report("--why", *arguments)["causes"]


@pytest.fixture
def strlen(tmp_path):
    return compared(tmp_path, [("sink += *text;", "sink += strlen(text);")],
                    {"calls serve;calls parse;parse;libc": 60})


def test_a_cost_in_libc_is_charged_to_the_line_that_calls_it(strlen, tmp_path):
    [cause] = causes(*strlen)
    assert cause.pop("diff") == pytest.approx(60 * MS, rel=0.01)
    assert [item["function"] for item in cause.pop("spent")] == ["libc.so"]
    assert cause == {
        "symbol": "parse", "function": "parse", "file": str(tmp_path / "new" / "app.c"),
        "line": 29, "verdict": "worse", "guess": False, "lines": [
            {"line": 27, "change": "removed", "text": "\tsink += *text; /* parse */"},
            {"line": 29, "change": "added", "text": "\tsink += strlen(text); /* parse */"}]}
    assert run("--why", "-q", "--width", "80", *strlen).stdout.splitlines() == [
        "1. parse  new/app.c:29  +60.2 ms (+60% of the baseline)  worse",
        "   spent in libc.so +60.2 ms",
        "   27 - sink += *text; /* parse */",
        "   29 + sink += strlen(text); /* parse */"]


def test_a_total_that_stayed_is_not_said_to_have_a_cause(tmp_path):
    runs = compared(tmp_path, [("sink += *text;", "sink += strlen(text);")],
                    {"calls serve;calls parse;parse": 24})
    assert report("--why", *runs)["answer"].endswith("noise; but slower in parse (app.c:29).")


def test_other_reports_name_a_sure_cause(strlen):
    assert report(*strlen)["answer"].endswith("worse; caused by parse (app.c:29).")
    gate = run("-q", "--fail-on", "total", *strlen, status=1)
    assert "cause: parse  new/app.c:29" in gate.stderr and "app.c" not in gate.stdout
    for kind in "markdown", "html":
        assert "29 + sink += strlen(text);" in run("--format", kind, *strlen).stdout


def test_without_sources_the_instructions_show_the_line(strlen, tmp_path):
    for side in "old", "new":
        (tmp_path / side / "app.c").unlink()
    [cause] = causes(*strlen)
    assert (cause["function"], cause["line"], cause["lines"]) == ("parse", 29, [])
    assert "keep its sources" in run("--why", *strlen).stdout


@pytest.mark.parametrize("has_callers", [True, False])
def test_a_stack_that_lost_the_caller_of_libc(tmp_path, has_callers):
    arguments = compared(tmp_path, [("sink += *text;", "sink += strlen(text);")],
                         {"calls serve;calls parse;libc": 60}, has_callers=has_callers)
    assert causes(*arguments)[0]["function"] == "parse"
    assert ("record with dft-record -g" in run("--why", *arguments).stdout) != has_callers


def test_without_sources_one_more_call_of_the_same_function_is_an_edit(tmp_path):
    once = ("\tassert(text);", "\tsink = strlen(text + sink);")
    again = ("sink += *text;", "sink += strlen(text + sink);")
    old, new = build(tmp_path / "old", [once]), build(tmp_path / "new", [once, again])
    runs = [*record(old, USUAL), "--vs",
            *record(new, {**USUAL, "calls serve;calls parse;libc": 60})]
    old.with_suffix(".c").unlink()
    assert [(cause["function"], cause["line"], cause["guess"]) for cause in causes(*runs)] == [
        ("parse", 27, False)]


def test_an_inlined_function_is_named_itself(tmp_path):
    [cause] = causes(*compared(tmp_path, [("x * x;", "x * x / (x | 3);")],
                               {"calls serve;calls parse;weigh": 70}))
    assert (cause["function"], cause["symbol"], cause["line"]) == ("weigh", "parse", 10)


def test_a_changed_line_answers_for_a_harmless_edit_below_it(tmp_path):
    edits = [("parse(text); /*", "parse(text), parse(text); /*"), ("assert(text)", "assert(*text)")]
    found = causes(*compared(tmp_path, edits, {"calls serve;calls parse;parse": 40,
                                               "calls serve;calls parse;weigh": 40}))
    assert [cause["function"] for cause in found] == ["serve"]


REWRITTEN_CALL = ("look_up(*text); /*", "look_up(*text), sink += 5; /*")
SLOW_PROBES = {"calls serve;calls look_up;calls probe;probe": 90}


def test_a_rewritten_line_yields_to_an_edit_in_what_it_always_called(tmp_path):
    runs = compared(tmp_path, [REWRITTEN_CALL, ("sink++;", "sink += 9;")], SLOW_PROBES)
    document = report(*runs, "--why")
    assert [(cause["function"], cause["guess"]) for cause in document["causes"]][:2] == [
        ("look_up", False), ("serve", True)]
    assert "caused by" not in document["answer"]
    assert "--why lists the edits" in run("--width", "120", *runs).stdout


def test_a_rewritten_line_is_sure_to_be_the_cause_only_if_no_other_edit_is_near(tmp_path):
    old = record(build(tmp_path / "old", []), USUAL)
    alone, beside = (
        report(*old, "--vs", *record(build(tmp_path / name, edits), {**USUAL, **SLOW_PROBES}),
               "--why")
        for name, edits in [("alone", [REWRITTEN_CALL]),
                            ("beside", [REWRITTEN_CALL, ("BUCKETS 64", "BUCKETS 4000")])])
    assert alone["answer"].endswith("caused by serve (app.c:37).")
    assert "caused by" not in beside["answer"]
    assert [cause["function"] for cause in beside["causes"]] == ["serve", "bucket_of"]


def test_a_rewritten_line_yields_to_a_new_call_in_a_frame_that_the_stack_lost(tmp_path):
    edits = [("serve(argv[0]); /*", "serve(argv[0]), sink++; /*"),
             ("sink += *text;", "sink += strlen(text);")]
    found = causes(*compared(tmp_path, edits, {"calls serve;libc": 60}))
    assert found[0]["function"] == "parse"


def test_a_cause_below_another_is_not_sure(tmp_path):
    edits = [("sink++;", "for (int i = 0; i < sink; i++) probe(i); /* loop */"),
             ("sink += n;", "sink += (short)n;")]
    runs = compared(tmp_path, edits, {"calls serve;calls look_up;calls probe;probe": 130,
                                      "calls serve;calls look_up;loop": 9})
    document = report("--why", *runs)
    assert {cause["function"] for cause in document["causes"]} >= {"look_up"}
    assert "caused by probe" not in document["answer"]


@pytest.mark.parametrize("above", [[], [REWRITTEN_CALL]])
def test_a_new_call_of_a_leaf_that_hides_its_caller(tmp_path, above):
    old = build(tmp_path / "old", [])
    new = build(tmp_path / "new", [*HARMLESS, *above, ("sink++;", "probe(9);\n\tsink++;")])
    usual = {"calls serve;calls parse;parse": 50, "calls serve;calls look_up;calls probe": 5}
    runs = [*record(old, usual), "--vs",
            *record(new, {**usual, "calls serve;calls look_up;probe": 90})]
    assert report(*runs)["answer"].endswith("caused by look_up (app.c:24).")
    assert "line 24 explains" in report("--annotate", "look_up", *runs)["answer"]


def test_no_line_is_named_if_the_time_lies_between_edits(tmp_path):
    edits = [("\tprobe(bucket_of", "\tsink = 3;\n\tprobe(bucket_of"),
             ("\tsink++;", "\tsink++;\n\tsink = 4;")]
    document = report("--why", *compared(tmp_path, edits, SLOW_PROBES))
    assert document["answer"].endswith("caused by look_up (app.c).")
    assert document["causes"][0]["line_in_doubt"]


def test_a_skipped_frame_is_not_charged_to_a_harmless_edit_above_it(tmp_path):
    edits = [("sink = 1;", "sink = 2;"), ("sink++;", "sink += 9;")]
    found = causes(*compared(tmp_path, edits, {"calls serve;calls look_up;probe": 60}))
    assert [cause["function"] for cause in found if not cause["guess"]] == ["look_up"]


def test_an_edit_that_acts_through_data_is_a_guess(tmp_path):
    arguments = compared(tmp_path, [("BUCKETS 64", "BUCKETS 4000")],
                         {"calls serve;calls look_up;calls probe;probe": 90})
    document = report("--why", *arguments)
    first = document["causes"][0]
    assert (first["function"], first["guess"]) == ("bucket_of", True)
    assert [item["function"] for item in document["unchanged"]] == ["probe"]
    assert "probe explains" in document["answer"]
    assert "Time went to code that did not change" in run("--why", *arguments).stdout


@pytest.mark.parametrize("stacks", [
    {}, {"calls report;report": 5},
    {"calls report;report": 40, "calls serve;calls look_up;calls probe;probe": 10}])
def test_no_cause_unless_the_program_got_slower(tmp_path, stacks):
    arguments = compared(tmp_path, [], stacks)
    assert causes(*arguments) == []
    assert run("--why", "-q", *arguments).stdout.startswith("No cause")


def test_without_debug_information(strlen, tmp_path):
    for side in "old", "new":
        tool("strip", "--strip-debug", tmp_path / side / "app")
    [cause] = causes(*strlen)
    assert (cause["function"], cause["file"], cause["line"]) == ("parse", None, None)
    assert "compile with cc -g" in run("--why", *strlen).stdout


def test_without_binaries_it_says_what_to_record(tmp_path):
    text = run("--why", *sides(tmp_path, a=([10, 11, 12], [50, 51, 52]))).stdout
    assert "a +40" in text and "dft-record -g" in text


def test_what_it_cannot_do(strlen):
    assert "--why compares two sides" in error("--why", "--report", strlen[0])
    assert "only as text" in error("--why", "--format", "csv", *strlen)
    assert "--why needs profiles" in error("--why", *[DATA / "formats" / "go-bench"] * 2)
    assert "only as text" in error("--why", "--format", "arrow", *strlen)
    assert "choose one" in error("--why", "--pairs", *strlen)


def test_three_keys_lead_from_the_table_to_the_line(strlen, tmp_path):
    terminal = Terminal(tmp_path)
    try:
        assert "y why" in terminal.browse(*strlen)
        terminal.press("y", r"^1\. parse +new/app\.c:29", "cause 1 of 1")
        terminal.press("Enter", r"strlen\(text\)", "row [1-9]", without="cause 1 of")
        terminal.press("v", r"(?s)strlen.*─.*strlen")
        terminal.press("v Escape", "libc.so.6", without="strlen\\(")
        terminal.press("/ p r o b e Enter A", r"while \(n--\)")
        terminal.quit_browser()
        terminal.wait("status 0")
    finally:
        terminal.close()


def test_broken_stacks_are_mentioned_to_whoever_asks_why(tmp_path):
    arguments = compared(tmp_path, [("x * x;", "x * x / (x | 3);")],
                         {"unmapped;calls parse;weigh": 70})
    assert "are broken" in run("--why", *arguments).stderr
    assert "are broken" not in run(*arguments).stderr


def test_a_guess_without_samples_can_be_annotated(tmp_path):
    old, new = build(tmp_path / "old", []), build(tmp_path / "new", [("x * x;", "x * x / 7;")])
    runs = [record(binary, {"calls serve;calls parse;parse": 20})[0] for binary in (old, new)]
    assert "x * x / 7;" in run("--annotate", "weigh", *runs).stdout
    assert "sink = x;" in run("--annotate", "report", *runs).stdout


@pytest.fixture
def namesakes(tmp_path):
    """A second file has a `weigh` too, which is inlined in the same routine by LTO."""
    other = ("extern volatile long sink;\n"
             "static inline long weigh(long x) { return x ^ sink; }\n"
             "long other(long x) { return weigh(x); }\n")
    both = [("\tassert(text);", "\tlong other(long); sink = other(sink);")]
    old, new = (build(tmp_path / side, both + edits, "-O2", "-flto",
                      write(tmp_path / side / "other.c", other))
                for side, edits in (("old", []), ("new", [("x * x;", "x * x / (x | 3);")])))
    return [*record(old, {"weigh": 20, "report": 20}), "--vs",
            *record(new, {"weigh": 70, "report": 20})]


def test_a_namesake_is_told_apart_and_its_annotation_is_saved(namesakes, tmp_path):
    [cause] = causes(*namesakes)
    assert (cause["function"], cause["file"], cause["line"]) == (
        "weigh", str(tmp_path / "new" / "app.c"), 8)
    terminal = Terminal(tmp_path)
    try:
        terminal.browse("--why", *namesakes)
        terminal.wait("cause 1 of 1")
        terminal.press("Enter", r"x \* x / \(x", "row [1-9]", without="cause 1 of")
        terminal.press("P", "Saved as")
        command, saved = (tmp_path / "dft-diff.hist.0").read_text().split("\n", 1)
        assert "--annotate=weigh@app.c:8" in command
        assert run(*shlex.split(command)[2:]).stdout == saved
    finally:
        terminal.close()
