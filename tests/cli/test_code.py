"""The column `code`. Each expected value follows from the edit that was made to the source."""

import platform
import re
import shutil

import pytest
from perf_file import comm, mmap, perf_data, sample
from product import cells, report, rows, sides, write
from recording import tool
from terminal import Terminal

BASE = 0x10000000
ARM64 = "clang --target=aarch64-linux-gnu -fuse-ld=lld"
TOOLCHAINS = ["gcc -fpie -pie", "gcc -fno-pie -no-pie", "gcc -fpic -shared -fno-plt",
              "clang -fpie -pie -fuse-ld=lld", "clang -fno-pie -no-pie",
              f"{ARM64} -fpie -pie", f"{ARM64} -fno-pie -static", f"{ARM64} -fpic -shared"]

pytestmark = pytest.mark.skipif(platform.machine() not in ("x86_64", "aarch64"),
                                reason="machine code is read for two CPUs")

# Both files have all of this, with N as 1 or 2, so that their order moves everything.
UNIT = r"""
#define JOIN(a, b) a##b
#define NAMED(a, b) JOIN(a, b)
#define OWN(name) NAMED(name, N)
void say(const char *), shout(const char *);
__attribute__((noreturn, cold)) void fail(const char *what, const char *file, int line);
long OWN(counter), OWN(other), OWN(table)[40 * N];
__thread long OWN(own)[3 * N], OWN(spare);

static __attribute__((noinline)) int namesake(int x) { return x * (N + 40) + 1; }
int OWN(caller)(int x) { return namesake(x) + namesake(x + 1); }
int OWN(constant)(int x) { return x > 1000 * N ? x : 7; }
double OWN(real)(double x) { return x < 0.37 * N ? x * 1.1 : x; }
void OWN(text)(void) { say(N == 1 ? "the first" : "the second"); OWN(counter)++; }
void OWN(callee)(const char *text) { say(text); OWN(other)++; }
long OWN(variable)(void) { return OWN(counter) + N; }
long OWN(thread)(long x) { OWN(own)[1] += x; return OWN(own)[2]; }
long OWN(field)(long *fields) { return fields[4] + N; }
void *OWN(pointer)(void) { return OWN(text); }
long OWN(letter)(long c) { return OWN(table)[c - 'a']; }
int OWN(count)(void) { static int calls; return calls += N; }
void OWN(walk)(void)
{
    for (long *at = OWN(table); at < OWN(table) + 40 * N; at++)
        say((const char *)at);
}
int OWN(checked)(int x)
{
    if (x == 3 * N)
        fail("x is bad", __FILE__, __LINE__);
    return x + 1;
}
void OWN(cases)(int x)
{
    switch (x) {
    case 0: say("zero"); break;
    case 1: shout("one"); OWN(counter) = 1; break;
    case 2: OWN(other) = 9; break;
    case 3: say("three"); say("again"); break;
    case 4: OWN(table)[2]++; break;
    case 5: shout("five"); break;
    }
}
"""
LIBRARY = """
const char *volatile said;
void say(const char *text) { said = text; }
void shout(const char *text) { said = text + 1; }
void fail(const char *what, const char *file, int line) { for (;;) said = what + line; }
void *__tls_get_addr(void *index) { return index; }
void _start(void) {}
"""
EDITS = {
    "namesake": ("N + 40", "N + 50"),
    "constant1": ("1000 * N", "1001 * N"),
    "real1": ("0.37", "0.39"),
    "text1": ("the first", "the worst"),
    "callee1": ("{ say(text)", "{ shout(text)"),
    "variable1": ("return OWN(counter)", "return OWN(other)"),
    "thread1": ("return OWN(own)[2]", "return OWN(own)[0]"),
    "field1": ("fields[4]", "fields[5]"),
    "pointer1": ("return OWN(text)", "return OWN(callee)"),
    "checked1": ("x is bad", "x is odd"),
}


def record_each_function(program, but=None):
    """A recording with one sample in each function."""
    headers = tool("readelf", "-lW", program).decode()
    offset, address = (int(number, 16) for number in
                       re.search(r"LOAD +(\w+) (\w+) .* R E", headers).groups())
    functions = re.findall(r"(\w{16}) +[1-9]\d* FUNC +\w+ +\w+ +\d+ (.*)",
                           tool("readelf", "-sW", program).decode())
    starts = [int(start, 16) for start, name in functions if name != but]
    return write(program.with_name("perf.data"), perf_data(
        comm(program.name, is_exec=True), mmap(program, BASE, 1 << 24),
        *(sample(BASE + start - address + offset) for start in starts)))


def build(folder, *sources, toolchain="cc", suffix="c", name="program", linked=lambda paths: paths):
    if "lld" in toolchain and not shutil.which("ld.lld"):
        pytest.skip("lld is not installed")
    paths = [write(folder / f"unit{i}.{suffix}", text) for i, text in enumerate(sources)]
    tool(*toolchain.split(), "-O2", "-w", "-nostdlib", "-o", folder / name, *linked(paths))
    return record_each_function(folder / name)


def units(first=UNIT):
    return "#define N 1\n" + first, "#define N 2\n" + UNIT, LIBRARY


def code(*arguments, variant=0):
    document = report("--columns", "+code", *arguments)
    return {row["key"]["symbol"]: row["vs"][variant]["code"] for row in rows(document).values()}


def not_same(*arguments, **options):
    changes = code(*arguments, **options)
    assert "same" in changes.values()
    return {name: change for name, change in changes.items() if change != "same"}


@pytest.mark.parametrize("toolchain", TOOLCHAINS)
def test_only_edits_change_code(tmp_path, toolchain):
    edited = UNIT
    for before, after in EDITS.values():
        edited = edited.replace(before, after)
    old = build(tmp_path / "old", *units(), toolchain=toolchain)
    moved = build(tmp_path / "far" / "far away", *units("/* a comment */\n" + UNIT),
                  toolchain=toolchain, linked=reversed)
    new = build(tmp_path / "new", *units(edited), toolchain=toolchain, linked=reversed)
    assert len(code(old, moved)) > 30
    assert not_same(old, moved) == {}
    assert not_same(old, new) == dict.fromkeys(EDITS, "changed")


@pytest.mark.parametrize("before, after", [("first", "worst"), ("0.37", "0.39")])
def test_a_literal_changes_code_that_keeps_its_bytes(tmp_path, before, after):
    old = build(tmp_path / "old", *units())
    new = build(tmp_path / "new", *units(UNIT.replace(before, after)))
    assert list(not_same(old, new).values()) == ["changed"]


@pytest.fixture
def builds(tmp_path):
    common = "void _start(void) {} int edited(int x) { return x + %d; }"
    return (build(tmp_path / "old", common % 1, "int dropped(int x) { return x * x; }"),
            build(tmp_path / "new", common % 2, "long added(long *p) { return p[1] / p[2]; }",
                  name="renamed"))


def test_new_and_gone(builds):
    old, new = builds
    assert not_same(old, new) == {"edited": "changed", "dropped": "gone", "added": "new"}
    assert not_same("-s", "symbol", new, old) == {"edited": "changed", "dropped": "new",
                                                  "added": "gone"}
    assert cells("--columns", "code", "--order-by", "code", "-s", "symbol", old, new) == [
        ["changed", "edited"], ["new", "added"], ["gone", "dropped"],
        ["same", "_start"]]


def test_each_variant_has_its_own(builds):
    old, new = builds
    assert code(old, old, new, variant=0)["edited"] == "same"
    assert code(old, old, new, variant=1)["edited"] == "changed"


def test_a_function_without_samples_is_not_gone(builds):
    old, new = builds
    record_each_function(new.with_name("renamed"), but="edited")
    assert rows(report("-s", "symbol", old, new))["edited"]["values"][1] is None
    assert code(old, new)["edited"] == "changed"


def test_absent_without_a_binary(builds, tmp_path):
    old, new = builds
    assert {row["vs"][0]["code"] for row in rows(report(old, new)).values()} == {None}
    new.with_name("renamed").unlink()
    assert set(code(old, new).values()) == {None}
    assert code(*sides(tmp_path, parse=([1], [2]))) == {"parse": None}


def test_cpp_names(tmp_path):
    source = """
        extern "C" void _start() {}
        void operator delete(void *, unsigned long) {}
        struct Shape { long size; Shape(long); virtual ~Shape(); };
        Shape::Shape(long given) : size(given + 11) {}
        volatile long freed;
        Shape::~Shape() { freed = size; }
        LINKAGE __attribute__((used)) long area(long x) { return x * x; }
        long area(int x) { return x * 22; }
    """
    options = {"toolchain": "c++ -fno-rtti -fno-exceptions", "suffix": "cc"}
    old = build(tmp_path / "old", source.replace("LINKAGE", ""), **options)
    new = build(tmp_path / "new", source.replace("LINKAGE", "static").replace("11", "12")
                .replace("22", "23"), **options)
    assert not_same(old, new) == {"Shape::Shape(long)": "changed", "area(int)": "changed"}


def test_the_browser_compares_code_when_the_column_is_added(builds, tmp_path):
    terminal = Terminal(tmp_path, height=60)
    try:
        terminal.browse(*builds)
        entries = re.findall(r"\[[x ]\] (\S+)", terminal.press("a", r"\[ \] code"))
        terminal.press("j " * entries.index("code") + "Space", r"\[x\] code")
        terminal.press("q", "changed .*edited", "new .*added", "same .*_start")
        terminal.press("S", "gone +program +added", "new +program +dropped")
        terminal.quit_browser()
    finally:
        terminal.close()
