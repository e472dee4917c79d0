"""Inlined functions, the sources that dft-record keeps, and debuginfod."""

import http.server
import os
import re
import shutil
import threading
import urllib.parse
from collections import Counter

import pytest
from perf_file import USER, build_ids, chain, event, mmap, perf_data, sample
from product import BUILD, DATA, error, report, rows, run, values, write
from recording import build_id, compile_program, perf, record, require_perf, tool

BASE, CALLCHAIN, BUILD_IDS, USER_CONTEXT = 0x10000000, 1 << 5, 2, 2**64 - 512

HEADER = """static volatile long total;
static inline __attribute__((always_inline)) void step(long i)
{
    total += i;
}
"""
PROGRAM = """#include "step.h"
static inline __attribute__((always_inline)) void walk(long n)
{
    for (long i = 0; i < n; i++)
        step(i);
}

__attribute__((noinline)) void work(long n)
{
    walk(n);
    total++;
}
static inline __attribute__((always_inline)) void twice(long n) { work(n); work(n); total++; }
int main(int argc, char **argv) { twice(20000000L * argc); return 0; }
"""
CPLUSPLUS = """#include <string>
#include <vector>
volatile long total;
typedef unsigned long count;
namespace shop {
struct Cart { HOW int size(count n) const { return total += n; } };
HOW static void fill(const std::vector<int> &, char const *const *, Cart *) { total += 2; }
namespace {
struct Till {
    HOW Till(short) { total += 3; }
    HOW ~Till() { total += 4; }
    HOW bool operator<(const Till &) const { return total += 5; }
};
template <class T, int N> HOW T scale(T value) { return total += value * N; }
}
}
template <class F> HOW void apply(F function) { total += 6; function(1); }
extern "C" HOW void plain(int) { total += 7; }
int main(int argc, char **argv) {
    shop::Cart cart;
    shop::Till till(1);
    auto first = [&](int n) ATTRIBUTE { total += n * argc; };
    auto second = [](double) ATTRIBUTE { total += 9; };
    shop::fill(std::vector<int>(), argv, &cart);
    apply(first);
    second(1);
    plain(1);
    return cart.size(2) + (till < till) + shop::scale<long, 3>(argc);
}
"""


def program(folder, *flags, compiler=None):
    write(folder / "step.h", HEADER)
    return compile_program(folder / "app", PROGRAM, *flags, compiler=compiler)


def instructions(binary, symbol):
    """The addresses, which in these programs are also offsets in the file."""
    listing = tool("objdump", "-d", "--no-show-raw-insn", binary).decode()
    bodies = re.findall(rf"<{symbol}>:\n(.*?)\n\n", listing, re.S)
    return [int(address, 16) for body in bodies for address, text in
            re.findall(r"^ +(\w+):\t(.*)", body, re.M) if not re.search("nop|xchg +%ax", text)]


def sampled(binary, addresses):
    """A recording with a sample at each address."""
    return write(binary.with_suffix(".data"), perf_data(
        mmap(binary, BASE, 0x1000000), *(sample(BASE + address) for address in addresses),
        features={BUILD_IDS: build_ids({binary: build_id(binary)})}))


def by(key, recording, *flags, **options):
    return values(report("--report", "-s", key, *flags, recording, **options))


def symbolized(binary, addresses):
    """For each address, LLVM's (function, FILE:LINE) of each frame."""
    text = tool("llvm-symbolizer", "-e", binary, "--basenames", *map(hex, addresses)).decode()
    return [re.findall(r"(.+)\n(?:.*/)?(.+):\d+$", block, re.M)
            for block in text.strip().split("\n\n")]


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", "-gdwarf-4"), ("gcc", "-gdwarf-5"), ("gcc", "-flto"), ("gcc", "-gz"),
    ("clang", "-gdwarf-4"), ("clang", "-gdwarf-5")])
def test_every_instruction_has_the_frames_that_llvm_gives(tmp_path, compiler, flags):
    app = program(tmp_path, "-O2", flags, compiler=compiler)
    addresses = instructions(app, r"(?:main|work[.\w]*)")
    stacks = [[f"{name.split('.')[0]}/{line}" for name, line in stack]
              for stack in symbolized(app, addresses)]
    recording = sampled(app, addresses)
    assert max(map(len, stacks)) == 3
    assert by("function,srcline", recording) == Counter(stack[0] for stack in stacks)
    everywhere = Counter(frame for stack in stacks for frame in stack)
    assert by("function,srcline", recording, "--children") == everywhere
    assert by("symbol,srcline", recording, "--children", "--inline") == everywhere


def test_the_symbol_holds_its_functions_and_parents_follow_the_key(tmp_path):
    app = program(tmp_path)
    addresses = instructions(app, "work") + instructions(app, "main")
    at = {stack[0][0]: a for a, stack in zip(addresses, symbolized(app, addresses))}
    stack = chain(USER_CONTEXT, BASE + at["step"], BASE + at["twice"] + 1)
    recording = write(tmp_path / "data", perf_data(
        mmap(app, BASE, 0x10000), sample(BASE + at["step"], mode=USER, tail=stack),
        events=[event(fields=CALLCHAIN)]))
    assert by("symbol,f,parent", recording) == {"work/step/walk": 1}
    assert by("symbol,parent", recording, "--inline") == {"step/walk": 1}
    assert by("symbol,parent", recording, "--query", "function == 'step'") == {"work/main": 1}
    assert set(by("symbol", recording, "--children")) == {"work", "main"}
    assert set(by("function", recording, "--children")) == {"step", "walk", "work", "twice", "main"}


def test_without_debug_information_the_function_is_the_symbol(tmp_path):
    app = program(tmp_path, "-g0")
    addresses = instructions(app, "work")
    assert by("function", sampled(app, addresses)) == {"work": len(addresses)}


@pytest.mark.parametrize("compiler, flags", [("g++", "-g"), ("g++", "-flto"), ("clang++", "-g")])
def test_an_inlined_function_is_named_as_its_symbol_would_be(tmp_path, compiler, flags):
    def build(name, attribute, *more):
        return compile_program(
            tmp_path / name, CPLUSPLUS, f"-DATTRIBUTE=__attribute__(({attribute}))", flags, *more,
            language="cc", compiler=compiler)
    apart = build("apart", "noinline", "-DHOW=ATTRIBUTE", "-O0")
    inlined = build("inlined", "always_inline", "-DHOW=inline ATTRIBUTE")
    listed = tool("nm", "-C", apart).decode()
    symbols = set(re.findall(r" [tTW] (.*(?:shop::|main::|plain).*)", listed))
    assert len(symbols) == 10
    assert symbols <= set(by("function", sampled(inlined, instructions(inlined, "main"))))


def test_inclusive_costs_are_those_of_perf_report(tmp_path):
    recording = record(tmp_path / "data", program(tmp_path), "--call-graph", "dwarf,2048")
    text = perf("report", "-i", recording, "--inline", "--children", "--stdio", "-g", "none",
                "-s", "symbol", home=tmp_path)
    theirs = {name: float(share) for share, name in
              re.findall(r"([\d.]+)% +[\d.]+% +\[\.\] (\w+)", text)}
    total = sum(by("symbol", recording).values())
    ours = by("symbol", recording, "--inline", "--children")
    for name in "step", "walk", "work", "twice", "main":
        assert 100 * ours[name] / total == pytest.approx(theirs[name], abs=0.011)


def test_a_function_pairs_with_itself_inlined(tmp_path):
    old = program(tmp_path / "old", "-Dalways_inline=noinline", "-w")
    new = program(tmp_path / "new")
    paths = [sampled(app, instructions(app, "(?:work|walk|step)")) for app in (old, new)]
    paired = rows(report("-s", "function", *paths))
    assert set(paired) == {"work", "walk", "step"}
    assert all(all(row["values"]) for row in paired.values())


def test_other_formats_and_older_prefixes(tmp_path):
    folded = write(tmp_path / "a.folded", "main;work 1\n")
    assert "--inline needs perf.data or pprof" in error("--inline", folded, folded)
    assert by("symbol", folded, "--in", "folded") == {"work": 1}
    profile = DATA / "formats" / "pprof"
    assert by("f", profile) == by("symbol", profile, "--inline")


def kept_sources(tmp_path, old, new):
    """The text of each file that dft-record keeps, by build-id and name."""
    require_perf()
    folder = tmp_path / "runs"
    run("-n", "1", "-o", folder, old, new, program=BUILD / "dft-record",
        env={"HOME": str(tmp_path)})
    return {(path.relative_to(folder).parts[1], path.name): path.read_text()
            for path in (folder / "sources").rglob("*") if path.is_file()}


def test_each_build_keeps_its_own_sources(tmp_path):
    old, new = program(tmp_path / "old"), program(tmp_path / "new", "-O2")
    assert kept_sources(tmp_path, old, new) == {
        (build_id(app), name): text for app in (old, new)
        for name, text in [("app.c", PROGRAM), ("step.h", HEADER)]}
    shutil.rmtree(old.parent)
    shutil.rmtree(new.parent)
    assert "walk(n);" in run("--annotate", "work", tmp_path / "runs").stdout


@pytest.mark.parametrize("copied_first", [True, False])
def test_a_build_that_was_set_aside_gets_no_edited_source(tmp_path, copied_first):
    app, source = program(tmp_path), tmp_path / "app.c"
    edited = PROGRAM.replace("20000000", "30000000") if copied_first else "/* A */\n" + PROGRAM
    old = shutil.copy(app, tmp_path / "old")
    for path, time in [(tmp_path / "step.h", 1e9), (old, 1.1e9 if copied_first else 1.3e9),
                       (write(source, edited), 1.2e9)]:
        os.utime(path, (time, time))
    tool("cc", "-O1", "-g", "-Wl,--build-id", "-o", app, source)
    assert kept_sources(tmp_path, old, app) == {
        (build_id(old), "step.h"): HEADER,
        (build_id(app), "step.h"): HEADER, (build_id(app), "app.c"): edited}


@pytest.fixture
def server(tmp_path):
    """Speaks debuginfod's protocol, which is GET /buildid/ID/KIND, from its `files`."""
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            body = served.files.get(urllib.parse.unquote(self.path))
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", len(body or b""))
            self.end_headers()
            self.wfile.write(body or b"")

    if not shutil.which("debuginfod-find"):
        pytest.skip("debuginfod is not installed")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.files = {}
        served.env = {"DEBUGINFOD_URLS": f"http://127.0.0.1:{served.server_port}",
                      "DEBUGINFOD_CACHE_PATH": str(tmp_path / "cache")}
        threading.Thread(target=served.serve_forever, args=[0.01]).start()
        yield served
        served.shutdown()


@pytest.mark.parametrize("loss", [["strip", "--strip-all"], ["strip", "--strip-debug"], ["rm"]])
def test_what_is_missing_is_fetched_only_on_request(tmp_path, server, loss):
    app = program(tmp_path)
    addresses = instructions(app, "work")
    expected = Counter("work/" + stack[0][0] for stack in symbolized(app, addresses))
    recording = sampled(app, addresses)
    server.files = {f"/buildid/{build_id(app)}/{kind}": app.read_bytes()
                    for kind in ("debuginfo", "executable")}
    tool(*loss, app)
    assert by("symbol,function", recording, env=server.env) == expected
    unset = {**server.env, "DEBUGINFOD_URLS": ""}
    assert "work/step" not in by("symbol,function", recording, env=unset)


def test_a_deleted_source_is_fetched(tmp_path, server):
    app = program(tmp_path)
    arguments = ["--annotate", "work", *[sampled(app, instructions(app, "work"))] * 2]
    server.files = {f"/buildid/{build_id(app)}/source{app}.c": PROGRAM.encode()}
    (tmp_path / "app.c").unlink()
    assert "walk(n);" not in run(*arguments).stdout
    assert "walk(n);" in run(*arguments, env=server.env).stdout


def test_another_build_from_a_server_is_refused(tmp_path, server):
    app, other = program(tmp_path), program(tmp_path / "other", "-O2")
    recording = sampled(app, instructions(app, "work"))
    server.files = {f"/buildid/{build_id(app)}/debuginfo": other.read_bytes()}
    tool("strip", app)
    assert set(by("function", recording, env=server.env)) == {"[unresolved]"}
