"""--annotate and -s srcline, on real builds whose samples are placed by hand."""

import csv
import io
import os
import re

import pytest
from perf_file import CALLCHAIN, IN_USER, chain, comm, event, mmap, perf_data, sample
from product import cells, error, report, rows, run, table, width, write
from recording import compile_program, tool

FILLER = "".join(f"\tsink = {i};\n" for i in range(100, 112))
OLD = """#include <string.h>
volatile long sink;
char text[4000];
static inline __attribute__((always_inline)) void mix(long n)
{
\tsink ^= n * 31;
}
__attribute__((noinline)) void helper(void)
{
\tsink += 5;
}
__attribute__((noinline)) void parse(const char *line, long depth)
{
\tmix(depth);
\tsink -= 3;
\thelper();
\tif (depth)
\t\tparse(line, depth - 1);
\tsink |= 64; /* <b>&"\x1b */
""" + FILLER + """\tsink *= depth;
}
int main(void)
{
\tmemset(text, 'x', sizeof(text) - 1);
\tfor (int i = 0; i < 600000; i++)
\t\tparse(text, 2);
\treturn 0;
}
"""
COMMENTED = "/*\n * A comment.\n */\n" + OLD.replace("\thelper();", "\t// Help.\n\thelper();")
PLANTED = "\tif (strlen(line) > 5000) sink++;"
NEW = ("/* A comment. */\n" + OLD.replace("\tsink -= 3;\n", PLANTED + "\n\tsink -= 3;\n")
       .replace("sink |= 64", "sink |= 128").replace("\tsink *= depth;\n", ""))
BASE, LIBC = 0x400000, 0x7000000


class Build:
    """A program, and what binutils say of its addresses."""

    def __init__(self, path, source, *flags, **options):
        self.path, self.source = compile_program(path, source, "-no-pie", *flags, **options), source
        self.code, line = [], None
        for text in tool("objdump", "-dl", "--no-show-raw-insn", path).decode().splitlines():
            if found := re.match(r"/\S+:(\d+)", text):
                line = int(found[1])
            elif found := re.match(r" +([0-9a-f]+):\t(.*)", text):
                self.code.append((int(found[1], 16), line, found[2]))
            elif text.endswith(">:"):
                line = None

    def line(self, words):
        return self.source[:self.source.index(words)].count("\n") + 1

    def at(self, words):
        return next(address for address, line, _ in self.code if line == self.line(words))

    def after_call(self, words):
        return next(after[0] for (_, line, text), after in zip(self.code, self.code[1:])
                    if line == self.line(words) and re.match(r"call|bl\b", text))

    def recording(self, *stacks, name="perf.data"):
        """Each stack is its weight, and then its addresses from the innermost."""
        return write(self.path.with_name(name), perf_data(
            comm("app", is_exec=True), mmap(self.path, BASE, 0x10000),
            mmap("/nowhere/libc.so.6", LIBC),
            *(sample(stack[0], weight, tail=chain(IN_USER, *stack)) for weight, *stack in stacks),
            events=[event(fields=CALLCHAIN)]))

    def usual(self, *more, name="perf.data"):
        main, again = self.after_call("parse(text"), self.after_call("parse(line, d")
        return self.recording(
            (1, self.at("sink ^="), main), (20, self.at("sink -="), again, again, main),
            (300, self.at("sink +="), self.after_call("helper();"), again, main),
            (4000, self.at("sink |="), main), (50000, main - 1), *more, name=name)

    def everywhere(self):
        return self.recording(*((1, address) for address, line, _ in self.code if line))

    def lose_source(self):
        self.path.with_name("app.c").unlink()


@pytest.fixture
def old(tmp_path):
    return Build(tmp_path / "old" / "app", OLD)


@pytest.fixture
def new(tmp_path):
    return Build(tmp_path / "new" / "app", NEW)


def lines(*arguments):
    """(old, new, edit, text, baseline, variant) for each row."""
    return [(*row["key"].values(), *(side and side["value"] for side in row["values"]))
            for row in table(report(*arguments))["rows"]]


def test_lines_are_a_diff_with_the_samples_that_they_caused(old, new):
    planted = (7, new.at("if (strlen"), new.after_call("parse(text"))
    assert lines("--annotate", "parse", old.usual(), new.usual(planted)) == [
        ("12", "13", "", OLD.splitlines()[11], None, None),
        ("13", "14", "", "{", None, None),
        ("14", "15", "", "    mix(depth);", 1, 1),
        ("", "16", "added", PLANTED.expandtabs(4), None, 7),
        ("15", "17", "", "    sink -= 3;", 20, 20),
        ("16", "18", "", "    helper();", 300, 300),
        ("17", "19", "", "    if (depth)", None, None),
        ("18", "20", "", "        parse(line, depth - 1);", None, None),
        ("19", "", "replaced", '    sink |= 64; /* <b>&"\x1b */', None, None),
        ("19", "21", "changed", '    sink |= 128; /* <b>&"\x1b */', 4000, 4000),
        ("20", "22", "", "    sink = 100;", None, None),
        ("", "", "folded", "(10 lines)", None, None),
        ("31", "33", "", "    sink = 111;", None, None),
        ("32", "", "removed", "    sink *= depth;", None, None),
        ("33", "34", "", "}", None, None)]


def test_an_inlined_function_and_one_side_alone(old, new):
    assert lines("--annotate", "mix", old.usual(), new.recording((9, new.at("sink +="))))[2:] == [
        ("6", "7", "", "    sink ^= n * 31;", 1, None), ("7", "8", "", "}", None, None)]
    assert ("16", "    helper();", 300) in lines("--annotate", "parse", "--report", old.usual())


def test_a_frame_that_the_stack_skips_is_found_by_its_call(old, new):
    skipped = [build.usual((8, build.at("sink +="), build.after_call("parse(text")))
               for build in (old, new)]
    assert ("16", "18", "", "    helper();", 308, 308) in lines("--annotate", "parse", *skipped)


@pytest.mark.parametrize("is_skipped", [True, False])
def test_a_call_into_libc_costs_its_own_line(old, new, is_skipped):
    """Frame pointers skip the caller of libc, and unwinding by DWARF does not."""
    own = [] if is_skipped else [new.after_call("if (strlen")]
    runs = old.usual(), new.usual((7, LIBC, *own, new.after_call("parse(text")))
    line, = (line for line in lines("--annotate", "parse", *runs) if line[2] == "added")
    assert "strlen(line)" in line[3] and line[5] == 7


def test_a_new_call_into_libc_is_found_behind_a_function_pointer(tmp_path):
    source = """#include <string.h>
volatile long sink;
char text[40000];
#define WORK for (int i = 0; i < 300; i++) sink++
void cheap(void) { WORK; if (sink < 0) sink = strlen(text); }
void edited(void)
{
\tWORK;
\t%s
}
void (*volatile both[])(void) = { cheap, edited };
int main(void)
{
\tmemset(text, 'x', sizeof(text) - 1);
\tfor (int i = 0; i < 200000; i++)
\t\tboth[i & 1]();
}
"""
    runs = []
    for side, line in ("old", ""), ("new", "sink += strlen(text);"):
        build = Build(tmp_path / side / "app", source % line)
        main = build.after_call("both[i")
        in_libc = [(70, LIBC, main)] if line else []
        runs.append(build.recording((1, build.at("void cheap"), main),
                                    (1, build.at("\tWORK;"), main), *in_libc))
    assert [line[5] for line in lines("--annotate", "edited", *runs) if line[2] == "added"] == [70]


def test_instructions_stand_in_for_a_missing_source(old, new):
    runs = old.usual(), new.usual()
    old.lose_source()
    found = lines("--annotate", "parse", *runs)
    assert [line[2] for line in found if "strlen" in line[3]] == ["added"]
    assert [line[4:] for line in found if re.match(r"(call|bl) helper", line[3])] == [(300, 300)]
    assert [sum(line[side] or 0 for line in found) for side in (4, 5)] == [4321, 4321]
    assert "old/app.c' is missing" in run("--annotate", "parse", *runs).stdout
    for build in old, new:
        tool("strip", "-g", build.path)
        build.usual()
    assert [line[:3] + line[4:] for line in lines("--annotate", "parse", *runs)] == [
        line[:3] + line[4:] for line in found]


def test_a_function_is_new_only_if_the_baseline_could_have_shown_it(tmp_path, old):
    added = Build(tmp_path / "new" / "app", OLD + "void extra(void)\n{\n\tsink = 7;\n}\n")
    runs = old.usual(), added.usual((5, added.at("sink = 7")))
    assert [line[2] for line in lines("--annotate", "extra", *runs)] == ["added"] * 4
    assert "filters" not in run("--annotate", "extra", *runs).stderr
    assert table(report("--annotate", "extra", *runs))["totals"] == [54321, 54326]
    assert table(report("--annotate", "parse", "--percentage", "relative", *runs))["totals"] == [
        4321, 4321]
    tool("strip", "-g", old.path)
    assert "debug information that would have 'mix'" in error("--annotate", "mix", old.usual(),
                                                              runs[1])


def test_the_table_is_like_any_other(old, new):
    runs = [[build.usual((weight + i, build.at("sink -=")), name=f"{i}.data") for i in range(5)]
            for build, weight in ((old, 1000), (new, 9000))]
    flags = ["--annotate", "parse", *runs[0], "--vs", *runs[1]]
    assert [line[-1] for line in cells("-q", *flags) if "worse" in line] == ["sink -= 3;"]
    assert [line[-1] for line in cells("-c", "wdiff:1,2", "-F", *flags)] == [
        line[-1] for line in cells(*flags)]
    records = list(csv.DictReader(io.StringIO(run("--format", "csv", *flags).stdout)))
    assert [(r["old"], r["new"], r["diff"]) for r in records if "-= 3" in r["text"]] == [
        ("15", "17", "8000")]
    for name in "table", "csv", "markdown", "html", "json":
        assert "\x1b" not in run("--format", name, *flags).stdout
    assert "<b>&" not in run("--format", "html", *flags).stdout

    narrow = run("--width", "80", *flags).stdout
    assert max(map(width, narrow.splitlines())) <= 80
    assert re.search(r"Baseline +Variant +Diff +Old +New", narrow)
    assert re.search(r" 16 +\+ +" + re.escape("if (strlen(line) > 5000)"), narrow)
    assert re.search(r"\+8[,.]?0.* 15 +17 +sink -= 3;", narrow) and "; line 17 explains" in narrow


def test_the_gate_names_a_line(old, new):
    runs = [[build.usual((weight + i, build.at("sink -=")), name=f"{i}.data") for i in range(5)]
            for build, weight in ((old, 1000), (new, 9000))]
    gate = run("--annotate", "parse", "--fail-on", "worse", *runs[0], "--vs", *runs[1], status=1)
    assert " of parse at 17 'sink -= 3;', from " in gate.stderr


@pytest.mark.parametrize("name", ["parse", "scan"])
def test_a_renamed_function_meets_its_former_self(tmp_path, old, name):
    renamed = Build(tmp_path / "new" / "app", OLD.replace("parse(", "scan("))
    runs = [build.recording((50, build.at("sink -="))) for build in (old, renamed)]
    assert ("15", "15", "", "    sink -= 3;", 50, 50) in lines("--annotate", name, *runs)
    assert {line[2] for line in lines("--annotate", name, "--exact-names", *runs)} == {
        "added" if name == "scan" else "removed"}


def test_names(tmp_path):
    source = """volatile int sink;
namespace web {
int parse(int n) { return sink += n; }
int parse(char *n) { return sink -= *n; }
int only(long n) { return sink ^= n; }
}
template <class T> struct Box { __attribute__((noinline)) T get() { return sink; } };
int main() { return Box<int>().get() + Box<long>().get(); }
"""
    build = Build(tmp_path / "app", source, language="cc")
    flags = ["--report", build.everywhere(), "--annotate"]
    for name, line in (("web::only(long)", 5), ("web::only", 5), ("only", 5),
                       ("web::parse(char*)", 4), ("parse@app.cc:3", 3), ("only@app.cc", 5),
                       ("parse@app.cc:4", 4), ("parse@app.cc:5", 4)):
        assert [row[0] for row in lines(*flags, name)] == [str(line)]
    (whole,), (one,), (other,) = (lines(*flags, name) for name in (
        "Box::get", "Box<int>::get", "Box<long>::get()"))
    assert whole[2] == one[2] + other[2]
    assert "web::parse(int)@app.cc:3, web::parse(char*)@app.cc:4" in error(*flags, "parse")
    assert "similar names: web::only(long)" in error(*flags, "Onl")
    assert "no sampled function" in error(*flags, "absent")
    folded = write(tmp_path / "folded", "main;parse 1\n")
    assert "has no addresses" in error("--annotate", "parse", folded, folded)
    assert "--sides" in error("--annotate", "only", *[flags[1]] * 3)


def paired_share(*arguments):
    both = [[side["value"] for side in row["values"] if side]
            for row in table(report("-s", "srcline", *arguments))["rows"]]
    return sum(sum(row) for row in both if row[1:] == row[:1]) / sum(map(sum, both))


@pytest.mark.parametrize("has_source", [True, False])
def test_srcline_follows_lines_that_comments_moved(tmp_path, old, has_source):
    runs = old.everywhere(), Build(tmp_path / "new" / "app", COMMENTED).everywhere()
    if not has_source:
        later = os.stat(old.path).st_mtime + 60
        os.utime(write(old.path.with_name("app.c"), COMMENTED), (later, later))
    assert paired_share(*runs) == 1
    assert set(rows(report("-s", "srcline", *runs))) == {
        f"app.c:{line}" for _, line, _ in old.code if line}
    assert paired_share("--exact-names", *runs) < 0.5


@pytest.mark.parametrize("has_source", [True, False])
def test_an_added_line_meets_no_line_of_the_baseline(old, new, has_source):
    runs = old.usual(), new.usual((7, new.at("if (strlen")))
    if not has_source:
        old.lose_source()
    found = {name: [side and side["value"] for side in row["values"]]
             for name, row in rows(report("-s", "srcline", *runs)).items()}
    assert found == {"app.c:16 (new)": [None, 7], "app.c:6": [1, 1], "app.c:15": [20, 20],
                     "app.c:10": [300, 300], "app.c:19": [4000, 4000],
                     f"app.c:{old.line('parse(text')}": [50000, 50000]}


def test_offsets_follow_their_instructions(old, new):
    for build in old, new:
        tool("strip", "-g", build.path)
    runs = [build.recording((5, build.at("sink = 105"))) for build in (old, new)]
    assert paired_share(*runs) == 1 and paired_share("--exact-names", *runs) == 0
