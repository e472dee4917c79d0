"""Functions that were renamed have one row, and those that were split have one net row."""

import re

import perf_file as pf
import pytest
from product import DATA, cells, report, rows, run, values, verdicts, write
from recording import build_id, compile_program, tool
from terminal import Terminal

BASE = 0x7f0000000000
APART = "__attribute__((noipa)) "
INLINE = "static inline __attribute__((always_inline)) "
MIX = """for (int i = 0; i < n; i++) {
    h = (h ^ p[i]) * 16777619; h ^= h >> 13; h += 0x9e3779b9; h = h * 31 + (h >> 7);
    h ^= 0x5bd1e995; h -= h << 9; h |= 0x401; }"""
SCAN = """for (int i = 0; i < n; i++) {
    h += (p[i] & 0x5f) * 1009; h = (h << 11) - 77; h &= 0xfffffe7; h += h / 1013; h ^= 0x3311; }"""


def function(name, body, kind=APART):
    return f"{kind}unsigned {name}(const char *p, int n, unsigned h) {{ {body} return h; }}\n"


def recordings(folder, source, costs, language="c"):
    """Three runs of a build, with samples at the start of each function; each run costs 1 more."""
    folder.mkdir()
    calls = "".join(f"h = {name}(argv[0], argc, h);" for name in costs)
    binary = folder / "program"
    compile_program(binary, source + function("steady", "h *= n;") +
                    f"int main(int argc, char **argv) {{ unsigned h = 1; {calls} return h; }}",
                    "-O2", "-fPIE", "-pie", language=language)
    places = {name: int(at, 16) for at, name in re.findall(
        r"(\w+) T (\w+)", tool("nm", "--demangle", binary).decode())}
    return [write(folder / f"{extra}.data", pf.perf_data(
        pf.comm("program"), pf.mmap(binary, BASE, binary.stat().st_size),
        *[pf.sample(BASE + places[name], cost + extra)
          for name, cost in {**costs, "steady": 1000}.items()],
        features={pf.BUILD_IDS: pf.build_ids({binary: build_id(binary)})})) for extra in (0, 1, 2)]


def builds(tmp_path, old, old_costs, new, new_costs, **options):
    return [*recordings(tmp_path / "old", old, old_costs, **options), "--vs",
            *recordings(tmp_path / "new", new, new_costs, **options)]


def folded(tmp_path, old, new):
    return [write(tmp_path / name, "".join(f"{stack} {cost}\n" for stack, cost in side.items()))
            for name, side in (("old.folded", old), ("new.folded", new))]


def names(*arguments):
    return [row[-1] for row in cells(*arguments)]


def figures(*arguments):
    """By name, in nanoseconds or as counted."""
    return {row[-1]: [cell.removesuffix(" ns") for cell in row[:3]]
            for row in cells("--columns", "baseline,variant,verdict", *arguments)}


@pytest.mark.parametrize("body", [MIX, MIX.replace("0x401", "0x801")], ids=["same", "nearly"])
@pytest.mark.parametrize("language, suffix", [("c", ""),
                                              ("cc", "(char const*, int, unsigned int)")])
def test_a_rename_pairs_by_its_code(tmp_path, body, language, suffix):
    runs = builds(tmp_path, function("digest", MIX), {"digest": 400},
                  function("checksum", body), {"checksum": 800}, language=language)
    assert verdicts(*runs) == {f"program/digest{suffix}": "worse",
                               f"program/steady{suffix}": "noise"}
    assert values(report("-s", "symbol", *runs), side=1)[f"digest{suffix}"] == 801
    assert [(pair["rule"], pair["from"], pair["to"]) for pair in report("--pairs", *runs)["pairs"]
            ] == [("same_code", f"checksum{suffix}", f"digest{suffix}")]
    assert len(rows(report("--exact-names", *runs))) == 3


@pytest.mark.parametrize("new, costs", [
    (function("checksum", SCAN), {"checksum": 400}),
    (function("digest", MIX) + function("checksum", MIX), {"checksum": 400}),
    (function("checksum", MIX) + function("sum", MIX), {"checksum": 300, "sum": 300}),
], ids=["other code", "only unsampled", "two candidates"])
def test_doubt_pairs_nothing(tmp_path, new, costs):
    runs = builds(tmp_path, function("digest", MIX), {"digest": 400}, new, costs)
    assert set(rows(report(*runs))) == {f"program/{name}" for name in ["digest", "steady", *costs]}


def split(tmp_path, first, second):
    return builds(tmp_path, function("digest", MIX + SCAN), {"digest": 600},
                  function("stir", MIX) + function("fold", SCAN), {"stir": first, "fold": second})


def test_a_split_is_one_row_for_people(tmp_path):
    runs = split(tmp_path, 500, 400)
    assert figures(*runs)["digest [split]"] == ["601", "902", "worse"]
    assert names(*runs) == ["digest [split]", "steady"]
    assert names("-v", *runs) == ["digest [split]", "├ digest", "├ stir", "└ fold", "steady"]
    assert "digest [split]" in run("--format", "markdown", *runs).stdout
    page = run("--format", "html", *runs).stdout
    assert "digest [split]" in page and page.count('<tr data-depth="1"') == 3
    assert re.search(r"split: .* machine code .*\n  baseline  digest\n  variant   stir\n",
                     run("--pairs", *runs).stdout)


@pytest.mark.parametrize("flags", [["-q"], ["-t", ","], ["--format", "csv"], ["--format", "json"]])
def test_programs_get_the_parts(tmp_path, flags):
    runs = split(tmp_path, 300, 300)
    output = run(*flags, *runs).stdout
    assert "stir" in output and output == run("--exact-names", *flags, *runs).stdout


def test_the_code_of_a_net_row_has_changed(tmp_path):
    text = run("--columns", "code", *split(tmp_path, 500, 400)).stdout
    assert re.search(r"changed .*digest \[split\]", text)


def test_the_gate_judges_the_parts(tmp_path):
    runs = split(tmp_path, 300, 299)
    assert figures(*runs)["digest [split]"] == ["601", "601", "noise"]
    assert "stir" in run("--fail-on", "changed", *runs, status=1).stderr


def test_filters_take_a_net_row_by_its_own_figures_or_leave_its_parts(tmp_path):
    runs = split(tmp_path, 100, 100)
    assert names("--only", "slower", *runs) == []
    assert names("--only", "faster", "-v", *runs)[1:] == ["├ digest", "├ fold", "└ stir"]
    assert names("--grep", "stir", *runs) == ["stir"]
    assert len(names("--exact-names", *runs)) == 4


@pytest.mark.parametrize("reverse, label", [(False, "with inlined"), (True, "with outlined")])
def test_inlining_and_outlining(tmp_path, reverse, label):
    host = function("digest", SCAN + "h = stir(p, n, h) + 1;")
    sides = [(function("stir", MIX) + host, {"digest": 200, "stir": 500}),
             (function("stir", MIX, INLINE) + host, {"digest": 701})]
    runs = builds(tmp_path, *sides[reverse], *sides[not reverse])
    found = figures(*runs)
    assert found.keys() == {f"digest [{label}]", "steady"}
    assert found[f"digest [{label}]"] == ["702", "702", "noise"]


def test_new_work_in_a_new_function_is_no_outlining(tmp_path):
    runs = builds(tmp_path, function("digest", SCAN), {"digest": 600},
                  function("stir", MIX) + function("digest", SCAN + "h = stir(p, n, h) + 1;"),
                  {"digest": 300, "stir": 400})
    assert names(*runs) == ["stir", "digest", "steady"]


def test_a_rename_pairs_by_its_calls(tmp_path):
    old = {"main;load": 50, "main;load;read": 100, "main;load;decode": 200}
    runs = folded(tmp_path, old, {stack.replace("load", "fetch"): n for stack, n in old.items()})
    document = report("--children", "--pairs", *runs)
    assert [(pair["rule"], pair["from"]) for pair in document["pairs"]] == [("same_calls", "fetch")]
    assert values(report("--children", *runs), side=1)["load"] == 350


@pytest.mark.parametrize("old, new", [
    ({"main;sort": 100}, {"main;search": 100}),
    ({"main;sort;malloc": 100}, {"main;search;malloc": 100}),
    ({"main;a;sort": 100, "main;b": 9}, {"main;b;sort_all": 100, "main;a": 9}),
])
def test_a_replacement_is_no_rename(tmp_path, old, new):
    assert report("--children", "--pairs", *folded(tmp_path, old, new))["pairs"] == []


def test_a_sample_counts_once_in_a_net_row(tmp_path):
    runs = folded(tmp_path, {"main;load": 100, "main;load;read": 50},
                  {"main;load": 30, "main;load;decode": 75, "main;load;decode;read": 50})
    assert figures("--children", *runs)["load [with outlined]"][:2] == ["150", "155"]


def test_a_split_by_names_and_sums(tmp_path):
    assert names(*folded(tmp_path, {"parse": 100}, {"parse_head": 60, "parseBody": 45})) == [
        "parse [split]"]
    assert len(names(*folded(tmp_path, {"parse": 100}, {"parse_head": 90, "parseBody": 95}))) == 3
    assert len(names(*folded(tmp_path, {"a::b::c::f": 9}, {"a::b::c::x": 4, "a::b::c::y": 5}))) == 3

    folder = DATA / "pairing" / "sqlite"
    found = names(*sorted(folder.glob("old/*")), "--vs", *sorted(folder.glob("new/*")))
    assert [name for name in found if re.search("Btree.*Moveto", name)] == [
        "sqlite3BtreeMovetoUnpacked [split]"]


def test_the_answer_speaks_of_the_net_change(tmp_path):
    runs = folded(tmp_path, {"parse": 500, "emit": 100},
                  {"parse_head": 260, "parse_body": 240, "emit": 200})
    assert "emit explains 100%" in run(*runs).stdout.splitlines()[0]
    assert "parse_head" in run("--exact-names", *runs).stdout.splitlines()[0]


def test_the_browser_unfolds_a_net_row(tmp_path):
    runs = split(tmp_path, 500, 400)
    terminal = Terminal(tmp_path)
    try:
        terminal.browse(*runs)
        terminal.wait(r"digest \[split\]", without="├")
        terminal.press("Enter", "├ stir", "└ fold")
        terminal.press("A", r"for \(int i")
    finally:
        terminal.close()
