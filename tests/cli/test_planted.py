"""Changes planted in a small program, recorded live, must be on top or correctly paired."""

import pytest
from product import report, rows, run, table
from recording import build_id, compile_program, record, tool

# Functions burn CPU time by the clock, so that a busy machine does not change their cost.
PRELUDE = """#include <time.h>
#define BURN(ms) for (clock_t end = clock() + (ms) * 1000; clock() < end;) \\
    for (volatile int i = 0; i < 200000; i++)
#define KEEP __attribute__((noipa))
"""


@pytest.fixture
def compare(tmp_path):
    def compare(*flags):
        return report(*flags, tmp_path / "old.data", tmp_path / "new.data",
                      env={"HOME": str(tmp_path)})
    return compare


@pytest.fixture
def build(tmp_path):
    def build(side, source, *flags, name="app", recording=(), strip=False, **options):
        (tmp_path / side).mkdir(exist_ok=True)
        program = compile_program(tmp_path / side / name, PRELUDE + source, *flags, **options)
        if strip:
            tool("strip", program)
        if "-shared" not in flags:
            record(tmp_path / f"{side}.data", program, *recording)
        return program
    return build


def two_functions(a, b):
    return (f"KEEP void a(void) {{ BURN({a}); }} KEEP void b(void) {{ BURN({b}); }}"
            "int main(void) { a(); b(); }")


def first(document):
    key, row = next(iter(rows(document).items()))
    return key, row["vs"][0]


def is_paired(document, key):
    return all(rows(document)[key]["values"])


def test_a_slower_function_in_a_renamed_executable(build, compare, tmp_path):
    build("old", two_functions(60, 60))
    build("new", two_functions(60, 180), name="app-v2")
    key, change = first(compare())
    assert (key, change["verdict"]) == ("app/b", "suspect") and change["ratio"] > 2
    assert "app with app-v2" in run(tmp_path / "old.data", tmp_path / "new.data").stdout


def test_a_uniform_slowdown(build, compare):
    build("old", two_functions(60, 60))
    build("new", two_functions(120, 120))
    before, after = table(compare())["totals"]
    assert after > 1.5 * before
    for key in "app/a", "app/b":
        assert rows(compare())[key]["vs"][0]["change"] > 50


def test_an_inlined_function(build, compare):
    source = "static %s void leaf(void) { BURN(80); } int main(void) { leaf(); BURN(20); }"
    build("old", source % "KEEP")
    build("new", source % "inline __attribute__((always_inline))")
    assert set(list(rows(compare()))[:2]) == {"app/leaf", "app/main"}
    assert rows(compare())["app/leaf"]["vs"][0]["change"] == -100


def test_a_clone(build, compare):
    source = ("static __attribute__((noinline)) void work(int ms) { BURN(ms); }"
              "int main(void) { work(30); work(30); }")
    build("old", source, "-O0")
    assert b"work.constprop" in tool("nm", build("new", source, "-O3"))
    assert is_paired(compare(), "app/work")


def test_a_new_version_of_a_library(build, compare):
    for side, version in ("old", "1.2"), ("new", "2.0"):
        library = build(side, "void work(void) { BURN(50); }", "-shared", "-fPIC",
                        name=f"libwork.so.{version}")
        build(side, "void work(void); int main(void) { work(); }", library)
    assert is_paired(compare("-s", "dso"), "libwork.so.1.2")
    assert is_paired(compare(), "libwork.so.1.2/work")


def test_a_function_moved_into_a_library(build, compare):
    work, main = "KEEP void work(void) { BURN(50); }", "int main(void) { work(); BURN(20); }"
    build("old", work + main)
    library = build("new", work, "-shared", "-fPIC", name="libwork.so")
    build("new", "void work(void);" + main, library)
    assert is_paired(compare(), "app/work")


def test_overloads_stay_apart(build, compare):
    source = ("KEEP void f(int) { BURN(%d); } KEEP void f(double) { BURN(%d); }"
              "int main() { f(1); f(1.0); }")
    build("old", source % (30, 100), language="cc")
    build("new", source % (130, 40), language="cc")
    assert list(rows(compare()))[:2] == ["app/f(int)", "app/f(double)"]


@pytest.mark.parametrize("flags, recording", [
    ([], ["-g"]), (["-fomit-frame-pointer"], ["--call-graph", "dwarf,2048"])], ids=["fp", "dwarf"])
def test_cost_moved_between_callers(build, compare, flags, recording):
    source = ("KEEP void leaf(int ms) { BURN(ms); } KEEP void x(void) { leaf(%d); }"
              "KEEP void y(void) { leaf(%d); } int main(void) { x(); y(); }")
    build("old", source % (100, 20), *flags, recording=recording)
    build("new", source % (20, 100), *flags, recording=recording)
    assert set(list(rows(compare("--children")))[:2]) == {"app/x", "app/y"}
    assert rows(compare("-s", "symbol,parent"))["leaf/y"]["vs"][0]["ratio"] > 2


def test_a_stripped_side(build, compare):
    build("old", two_functions(40, 40))
    stripped = build("new", two_functions(40, 41), strip=True)
    document = compare()
    assert is_paired(document, "app/[unresolved]") and "app/a" not in rows(document)
    assert any(f"needs symbols for {stripped} (build-id {build_id(stripped)})" in warning
               for warning in document["warnings"])


def test_a_binary_rebuilt_in_place(tmp_path, compare):
    for side, source in ("old", two_functions(40, 40)), ("new", two_functions(40, 130)):
        record(tmp_path / f"{side}.data", compile_program(tmp_path / "app", PRELUDE + source))
    assert first(compare())[0] == "app/b"

    uncached = report(tmp_path / "old.data", tmp_path / "new.data")
    assert first(uncached)[0] == "app/[unresolved]" and is_paired(uncached, "app/[unresolved]")
    assert any("build-id" in warning and "/app" in warning for warning in uncached["warnings"])


def test_a_wrapper_is_not_the_program(tmp_path, compare):
    for name in "old", "new":
        program = compile_program(tmp_path / name, PRELUDE + two_functions(20, 20))
        record(tmp_path / f"{name}.data", ["timeout", "60", program])
    assert is_paired(compare("-s", "dso"), "old")


def test_stacks_beyond_the_copy_are_reported(build, compare):
    source = ("KEEP void deep(void) { volatile char room[%d]; room[0] = 0; BURN(20); }"
              "int main(void) { deep(); }")
    for side, size in ("old", 10), ("new", 9000):
        build(side, source % size, recording=["--call-graph", "dwarf,4096"])
    cut = [warning for warning in compare("--children")["warnings"] if "cut off" in warning]
    assert len(cut) == 1 and "new.data" in cut[0]


def test_an_older_binary_moved_into_place(tmp_path):
    other = compile_program(tmp_path / "other", PRELUDE + two_functions(1, 1))
    program = compile_program(tmp_path / "app", PRELUDE + two_functions(20, 20))
    recording = record(tmp_path / "perf.data", program, "-B")
    tool("sleep", "0.02")
    other.rename(program)
    assert "app' is newer than a recording" in run("--report", recording).stderr
