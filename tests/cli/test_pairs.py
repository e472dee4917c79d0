"""--pairs: what was paired with what, and by which rule."""

import pytest
from product import error, report, run, write


def folded(folder, *sides):
    return [write(folder / f"{i}.folded", "".join(f"{name} 10\n" for name in names))
            for i, names in enumerate(sides)]


def scripts(folder, *sides):
    """Each side is a list of (object, symbol), with one sample each."""
    return [write(folder / f"{i}.txt", "".join(
        f"app 7 1.{n:06}: 1000 cpu-clock: 4010{n:02} {symbol} ({dso})\n"
        for n, (dso, symbol) in enumerate(samples))) for i, samples in enumerate(sides)]


def pairs(*arguments):
    return [(pair["rule"], pair["side"], pair["from"], pair["to"])
            for pair in report("--pairs", *arguments)["pairs"]]


@pytest.mark.parametrize("rule, spelling, name", [
    ("clone_suffix", "parse.isra.0", "parse"),
    ("symbol_version", "open@@GLIBC_2.34", "open"),
    ("libc_variant", "__strlen_avx2", "strlen"),
    ("rust_hash", "app::run::h0123456789abcdef", "app::run"),
    ("mangling", "_Z5parsei", "parse(int)"),
    ("numbered_lambda", "Foo.lambda$main$3", "Foo.lambda$main"),
])
def test_each_rule_of_symbols_is_named(tmp_path, rule, spelling, name):
    assert pairs(*folded(tmp_path, [name], [spelling])) == [(rule, 1, spelling, name)]


def test_the_list_has_both_names_and_the_counts(tmp_path):
    sides = folded(tmp_path, ["f.isra.0", "same.cold", "main", "gone"],
                   ["f.part.1", "same.cold", "main", "new", "newer"])
    assert run("--pairs", *sides).stdout.endswith(
        "# 1 row paired by a rule, 2 by equal names; 3 on one side only.\n")
    heading, *lines = run("--pairs", "-q", *sides).stdout.splitlines()
    assert heading.startswith("clone suffix: ")
    assert lines == ["  baseline  f.isra.0", "  variant   f.part.1", "  shown as  f"]


def test_it_says_when_no_rule_was_needed(tmp_path):
    sides = folded(tmp_path, ["f.isra.0"], ["f"])
    assert "# No name needed a rule." in run("--pairs", "--exact-names", *sides).stdout
    assert pairs("--exact-names", *sides) == []
    assert "pairs" not in report(*sides)


def test_an_alias_is_quoted(tmp_path):
    arguments = ["--pairs", "--alias", "^x=y", "--alias", "^p?read=io",
                 *folded(tmp_path, ["read"], ["pread"])]
    assert [pair["alias"] for pair in report(*arguments)["pairs"]] == ["^p?read=io"] * 2
    assert run(*arguments).stdout.count("--alias   ^p?read=io\n") == 1


def test_objects_are_renamed_once_and_symbols_move_alone(tmp_path):
    sides = scripts(
        tmp_path,
        [("/l/libz.so.1", "a"), ("/l/libz.so.1", "b"), ("/l/libm.so", "c"), ("/l/libm.so", "d")],
        [("/l/libz.so.2", "a"), ("/l/libz.so.2", "b"), ("/l/libz.so.2", "c"), ("/l/libm.so", "d")])
    assert pairs(*sides) == [("object_stem", 1, "libz.so.2", "libz.so.1"),
                             ("moved_symbol", 1, "libz.so.2", "libm.so")]
    assert "  symbol    c\n" in run("--pairs", *sides).stdout


def test_jit_code_and_stripped_objects(tmp_path):
    sides = scripts(tmp_path, [("/tmp/perf-1.map", "hot"), ("/l/libz.so", "inflate")],
                    [("/tmp/perf-2.map", "hot"), ("/l/libz.so", "[unknown]")])
    assert [(rule, side, to) for rule, side, _, to in pairs(*sides)] == [
        ("jit_pid", 0, "[JIT]"), ("jit_pid", 1, "[JIT]"), ("unresolved", 0, "[unresolved]")]


def test_several_variants_and_runs(tmp_path):
    a, b, c = folded(tmp_path, ["f"], ["f", "f.cold"], ["f", "f.part.0"])
    assert run("--pairs", "-q", a, a, "--vs", b, b, "--vs", c).stdout.splitlines()[1:] == [
        "  all        f", "  variant/1  f.cold", "  variant/2  f.part.0"]


def test_long_names_are_whole_and_escaped(tmp_path):
    name = "x" * 200 + "\x1b[2J"
    path = tmp_path / "pairs.txt"
    run("--pairs", "--width", "80", "--output", path, *folded(tmp_path, [name], [name + ".cold"]))
    assert max(map(len, path.read_text().splitlines())) <= 80
    assert "x" * 200 + "\\x1b[2J.cold" in "".join(path.read_text().split())


@pytest.mark.parametrize("flags", [["--tui"], ["--format", "csv"], ["--output", "a.html"], ["-t,"]])
def test_what_cannot_show_the_list_is_refused(tmp_path, flags):
    assert "--pairs" in error("--pairs", *flags, *folded(tmp_path, ["f"], ["f"]), cwd=tmp_path)


def test_symbols_that_moved_together_are_listed_together(tmp_path):
    sides = scripts(tmp_path, [("/l/liba.so", "f"), ("/l/liba.so", "g")],
                    [("/l/libb.so", "f"), ("/l/libb.so", "g")])
    assert run("--pairs", "-q", *sides).stdout.splitlines()[1:] == [
        "  baseline  liba.so", "  variant   libb.so", "  symbol    f", "  symbol    g"]
