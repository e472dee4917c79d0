"""The first screen: the answer, the brief header, and tables that fit any width."""

import random
import re

import pytest
from product import (CPP, DATA, IOWORK, call, cells, check_first_screen, report, run, trace, width,
                     write)


def sides(tmp_path, old, new):
    """Folded runs, each given as {function: weight}."""
    def paths(name, runs):
        return [write(tmp_path / name / str(i), "".join(f"m;{f} {w}\n" for f, w in weights.items()))
                for i, weights in enumerate(runs)]
    return ["--unit", "ms", *paths("old", old), "--vs", *paths("new", new)]


def runs(*steps, **weights):
    return [{name: weight + step for name, weight in weights.items()} for step in steps]


STEADY = -1, 0, 1


def test_a_cpp_program_can_be_read():
    check_first_screen(["shop::totals", "operator[]", "cfree", "memcmp", "__dynamic_cast",
                        "post_alloc_hook", "_M_rep_once_more", "__do_dyncast", "xsputn",
                        "__introsort_loop"], *CPP)
    assert "shop::totals explains 64%" in run("--width", "80", *CPP).stdout.splitlines()[0]


@pytest.mark.parametrize("old, new, answer", [
    (runs(*STEADY, a=100, b=100), runs(*STEADY, a=175, b=125),
     "Slower: weight +100.0 ms (+50.0%), worse; a explains 75% of it."),
    (runs(*STEADY, a=200, b=200), runs(*STEADY, a=200, b=100),
     "Faster: weight -100.0 ms (-25.0%), better; b explains 100% of it."),
    (runs(*STEADY, a=500, b=500), runs(*STEADY, a=501, b=500),
     "No change: weight +1.00 ms (+0.1%), noise; no row stands out."),
    (runs(*STEADY, a=500, b=500), runs(*STEADY, a=600, b=399),
     "No change overall: weight -1.00 ms (-0.1%), noise; a +100.0 ms (worse)."),
    (runs(-90, 0, 90, a=100), runs(-90, 0, 90, a=150),
     "May be slower: weight +50.0 ms (+50.0%), unclear. To settle it: about 53 runs a side."),
    (runs(0, a=100, b=100), runs(0, a=400, b=100),
     "Looks slower (one run a side): weight +300.0 ms (2.50x); a explains 100% of it."),
    (runs(0, 0, a=100, b=1), runs(0, 0, a=100, b=1),
     "Similar (two runs a side): weight is the same.")])
def test_the_answer_claims_what_the_verdicts_do(tmp_path, old, new, answer):
    arguments = sides(tmp_path, old, new)
    assert report(*arguments)["answer"] == answer
    assert run(*arguments).stdout.startswith(f"# {answer}\n")
    assert run("--only", "faster", "--reverse", *arguments).stdout.startswith(f"# {answer}\n")
    assert run("--format", "markdown", *arguments).stdout.splitlines()[2] == f"`{answer}`"
    assert f">{answer}</h1>" in run("--format", "html", *arguments).stdout


def test_the_answer_is_about_the_gravest_variant(tmp_path):
    paths = [write(tmp_path / str(weight), f"m;a {weight}\nm;b 1\n")
             for weight in (99, 49, 119, 99)]
    assert report(*paths)["answer"].startswith("Looks higher in variant/2")


def test_writing_a_file_still_tells_the_answer(tmp_path):
    result = run("--output", tmp_path / "r.html", *IOWORK)
    assert (result.stdout, result.stderr) == ("", f"dft-diff: {report(*IOWORK)['answer']}\n")
    for flags in ["-q"], ["--output", "-"]:
        assert run("--output", tmp_path / "r.html", *flags, *IOWORK).stderr == ""


@pytest.mark.parametrize("arguments", [
    *([path, path] for path in sorted((DATA / "formats").iterdir())), ["--compact", *IOWORK],
    [*IOWORK, *IOWORK, *IOWORK], [*IOWORK, IOWORK[0]], ["--zoom", "cat=POSIX", *IOWORK, IOWORK[0]],
    ["--report", IOWORK[0]], ["--per", "1,2", "--top", "2", "-c", "wdiff", "-F", *IOWORK]])
def test_the_header_takes_six_lines_at_most(arguments):
    lines = run("--width", "80", *arguments).stdout.splitlines()
    assert next(i for i, line in enumerate(lines) if line[:1] != "#") <= 6
    assert lines[0].endswith(".") and max(map(width, lines)) <= 80


def test_a_column_of_one_value_moves_to_the_header_unless_it_was_named():
    flags = "--width", "80", "--query", "cat == 'POSIX'", *IOWORK
    text = run(*flags).stdout
    assert "In every row: Cat POSIX" in text and text.count("POSIX") == 1
    for keeping in ["-q"], ["--columns", "diff"]:
        assert all("POSIX" in row for row in cells(*keeping, *flags))


def test_a_formula_goes_under_its_row_only_when_it_must():
    formula = "(73236600 * 1) - (6003000 * 1)"
    row, below = cells("--width", "80", "-c", "wdiff", "-F", *CPP)[:2]
    assert (row[1], row[-1], below) == ("67233600", "[.] shop::totals(…)", [formula])
    for flags in ["--width", "120"], ["--width", "80", "-q"]:
        assert formula in cells(*flags, "-c", "wdiff", "-F", *CPP)[0]


def test_a_title_gets_shorter_before_a_name_does():
    assert re.search(r"# Baseline +Wdiff +Object +Symbol\n",
                     run("--width", "68", "-c", "wdiff", *CPP).stdout)


def test_a_benchmark_table_keeps_its_change(tmp_path):
    name = "BenchmarkEncodeLargeDocument/format=protobuf/size=1048576-16"
    paths = [write(tmp_path / side, "".join(
        f"{name}{i} 10 {n + run} ns/op\n" for i in range(2) for run in range(3)))
        for side, n in [("a", 1000), ("b", 2001), ("c", 3002)]]
    assert {"+100.0%", "+200.0%"} <= set(cells("--width", "80", *paths)[0])


def test_names_can_be_always_short_or_always_full():
    full = "shop::totals(std::vector<shop::Order, std::allocator<shop::Order> > const&)"
    assert cells("--names", "short", *CPP)[0][-1] == "shop::totals(…)"
    assert cells("--names", "full", "--width", "80", *CPP)[0][-1] == full
    assert full in run("--names", "short", "--format", "json", *CPP).stdout


def draw_name(generator):
    def word():
        return generator.choice(["load", "std", "Map", "関数", "a_rather_long_identifier", "x"])
    return generator.choice([
        f"void {word()}::{word()}<{word()}, {word()}>::{word()}({word()} const&)",
        f"example.org/{word()}/{word()}.(*{word()}).{word()}", f"{word()} (/srv/{word()}.py:1)",
        f"<{word()}::{word()} as {word()}>::{word()}", "_".join(word() for _ in range(5))])


@pytest.mark.parametrize("seed", range(40))
def test_any_width_holds_every_row_and_number(tmp_path, seed):
    generator = random.Random(seed)
    keys = sorted({(generator.choice(["io", "a_long_category_1", "a_long_category_2"]),
                    draw_name(generator)) for _ in range(25)})
    paths = [trace(tmp_path / str(side), *(
        call(name, generator.randrange(1, 10 ** generator.randrange(1, 10)), cat)
        for cat, name in keys)) for side in range(generator.choice([2, 2, 3]))]
    flags = generator.choice([[], ["-F"], ["-c", "wdiff", "-F"], ["-c", "delta,ratio", "-F", "-p"],
                              ["--columns", "+p95,extents"], ["--columns", "diff,max"]])
    whole = run(*flags, *paths).stdout
    numbers = set(re.findall(r"\d[\d,.]*", whole))

    for columns in 40, generator.randrange(41, 80), 80, generator.randrange(81, 201):
        lines = run("--width", str(columns), *flags, *paths).stdout.splitlines()
        assert max(map(width, lines)) <= columns
        body = "\n".join(line for line in lines if line[0] != "#")
        assert set(re.findall(r"(?<![#\w/:…])\d[\d,.]*", body)) <= numbers

        # With the same figures in every row, only the keys can tell them apart.
        same = trace(tmp_path / "same", *(call(name, 5, cat) for cat, name in keys))
        text = run("--width", str(columns), "--columns", "baseline", same, same).stdout
        shown = re.sub(r"(?m)^#.*\n", "", text).split("5.00 us")[1:]
        assert len({" ".join(row.split()) for row in shown}) == len(keys)
