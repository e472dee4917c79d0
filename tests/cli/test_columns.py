"""The value, order and formula of each column."""

import csv
import math
import random
import statistics

import pytest
from product import IOWORK, call, cells, error, report, rows, run, table, trace, write


@pytest.fixture
def pair(tmp_path):
    return [write(tmp_path / "old", "m;grows 14\nm;shrinks 21\nm;same 15\nm;gone 10\n"),
            write(tmp_path / "new", "m;grows 58\nm;shrinks 7\nm;same 15\nm;born 20\n")]


def names(*arguments):
    return [row[-1] for row in cells(*arguments)]


def random_trace(path, seed):
    generator = random.Random(seed)
    return trace(path, *(call(generator.choice("abcdefghijklmnop"), generator.randrange(10**6))
                         for _ in range(50)))


def test_default_columns_lead_with_the_largest_change(pair):
    assert cells("--ascii", *pair) == [
        ["14", "58", "+44", "+314.3%", "untested", "|#####", "grows"],
        ["-", "20", "+20", "new", "untested", "|##", "born"],
        ["21", "7", "-14", "-66.7%", "untested", "##|", "shrinks"],
        ["10", "-", "-10", "gone", "untested", "#|", "gone"],
        ["15", "15", "0", "0.0%", "untested", "|", "same"]]


def test_perf_table(pair):
    assert run("-c", "wdiff:2,3", "-F", "-p", *pair).stdout.split("#\n", 1)[1] == """\
# Baseline  Base period  Weighted diff  Formula              Period  Symbol
# ........  ...........  .............  ...................  ......  ......
#
    23.33%           14            146  (58 * 3) - (14 * 2)      58  grows
                      0             60  (20 * 3) - (0 * 2)       20  born
    25.00%           15             15  (15 * 3) - (15 * 2)      15  same
    16.67%           10            -20  (0 * 3) - (10 * 2)        0  gone
    35.00%           21            -21  (7 * 3) - (21 * 2)        7  shrinks
"""


def test_separated_cells_are_not_padded(pair):
    assert run("-t", ";", "-q", *pair).stdout.splitlines() == [
        "23.33;+34.67%;grows", "35.00;-28.00%;shrinks", ";+20.00%;born", "16.67;-16.67%;gone",
        "25.00;-10.00%;same"]
    assert run("-t", ";", "-q", "-c", "ratio,wdiff:0.5,1", "--top", "1", *pair).stdout == (
        "23.33;4.142857;51;grows\n")


def test_separated_cells_are_quoted(tmp_path):
    path = write(tmp_path / "s", 'm;f<a, "b"> 1\n')
    assert [*csv.reader([run("-t", ",", "-q", path, path).stdout])][0][-1] == 'f<a, "b">'


@pytest.mark.parametrize("flags, order", [
    ("-c delta", "grows born same gone shrinks"),
    ("-c ratio", "grows same shrinks gone born"),
    ("-c ratio -o 0", "shrinks same grows gone born"),
    ("--order-by change", "born grows same shrinks gone"),
    ("--order-by diff --reverse", "shrinks gone same born grows"),
    ("--order-by symbol", "born gone grows same shrinks"),
    ("--order-by variant", "grows born same shrinks gone"),
    ("--only slower", "grows born"),
    ("--only faster --top 1", "shrinks"),
    ("-b", "grows shrinks same"),
])
def test_order_and_filters(pair, flags, order):
    assert names(*flags.split(), *pair) == order.split()


def test_filters_leave_shares_alone(pair):
    assert cells("-c", "delta", "-b", *pair)[0] == ["23.33%", "+34.67%", "grows"]


def test_displacement(pair):
    assert {key: row["vs"][0]["displacement"] for key, row in rows(report(*pair)).items()} == {
        "grows": 2, "shrinks": -3, "same": -1, "born": None, "gone": None}


def test_many_variants(pair):
    document = report(*pair, pair[0], "--label", "a,b,c")
    assert [side["label"] for side in document["sides"]] == ["a", "b", "c"]
    assert [vs["diff"] for vs in rows(document)["grows"]["vs"]] == [44, 0]
    assert names("-o", "2", *pair, pair[0])[0] == "shrinks"
    assert "Baseline/0  Ratio/1" in run("-c", "ratio", *pair, pair[0]).stdout.replace("   ", "  ")


def test_runs_are_averaged_and_counts_are_totalled(pair):
    document = report(*pair, "--vs", pair[1])
    assert [side["runs"] for side in document["sides"]] == [2, 1]
    assert table(document)["totals"] == [80, 100]
    assert rows(document)["gone"]["values"][0]["value"] == 5
    assert rows(document)["grows"]["values"][0]["count"] == 2


def test_per(pair):
    assert table(report("--per", "2,0.5", *pair))["totals"] == [30, 200]
    scaled = report("--per", "total", *pair)
    assert table(scaled)["totals"] == [60, 60]
    assert rows(scaled)["same"]["vs"][0]["diff"] == pytest.approx(-6)


def cohens_d(before, after):
    spread = math.sqrt((statistics.variance(before) + statistics.variance(after)) / 2)
    return (statistics.mean(after) - statistics.mean(before)) / spread


def test_cohen_is_over_calls_or_over_runs(tmp_path, pair):
    runs = [[1, 2, 6], [2, 5, 5, 9], [4, 4, 7], [9, 9, 20]]
    paths = [trace(tmp_path / str(i), *(call("f", d) for d in each)) for i, each in enumerate(runs)]
    assert rows(report(*paths[:2]))["POSIX/f"]["vs"][0]["cohens_d"] == pytest.approx(
        cohens_d(*runs[:2]))
    assert rows(report(*paths[:2], "--vs", *paths[2:]))["POSIX/f"]["vs"][0]["cohens_d"] == (
        pytest.approx(cohens_d([9, 21], [15, 38])))
    assert cells("--columns", "cohen", *paths[:2])[0][0] == "+0.81 large"
    assert cells("--columns", "cohen", *pair)[0][0] == "-"


def test_statistics_in_words(tmp_path):
    path = trace(tmp_path / "t", call("read", 1, ret=1024), call("read", 3, ret=3072))
    assert cells("--report", "--columns", "extents,summary,p99.9,bandwidth", path)[0][:-2] == [
        "2.00 us [1.00 us;3.00 us]", "4.00 us | avg 2.00 us", "3.00 us", "976.6 MiB/s"]
    assert cells("--report", "--metric", "bytes", "--columns", "mean", path)[0][0] == "2.00 KiB"


@pytest.mark.parametrize("seed", range(5))
def test_swapping_sides_negates_diff(tmp_path, seed):
    a, b, c = (random_trace(tmp_path / str(i), 3 * seed + i) for i in range(3))
    forward, backward = rows(report(a, b, "--vs", c)), rows(report(c, "--vs", a, b))
    assert {key: -row["vs"][0]["diff"] for key, row in forward.items()} == {
        key: row["vs"][0]["diff"] for key, row in backward.items()}


@pytest.mark.parametrize("column, field", [
    ("diff", "diff"), ("change", "change"), ("delta", "delta"), ("ratio", "ratio"),
    ("wdiff:-1.5,3", "wdiff"), ("cohen", "cohens_d"), ("mine", "mine")])
def test_each_formula_evaluates_to_its_cell(tmp_path, column, field):
    paths = [random_trace(tmp_path / str(seed), seed) for seed in range(4)]
    arguments = [*paths[:3], "--vs", paths[3], "--order-by", "name",
                 "--columns", f"{column},formula",
                 "--define", "mine=abs(-v.p95 - b.max) / -sqrt(V) - 2 - 3e1 * b.count"]
    lines = run("-t", "\t", "-q", *arguments).stdout.splitlines()
    evaluated = 0
    for line, row in zip(lines, table(report(*arguments))["rows"], strict=True):
        formula, cell = line.split("\t")[1], {**row["vs"][0], **row["vs"][0]["defined"]}[field]
        if formula:
            assert eval(formula, {"sqrt": math.sqrt}) == pytest.approx(cell, rel=1e-13)
            evaluated += 1
        else:
            assert cell is None
    assert evaluated > 8


def test_formula_alone_explains_diff_and_change(pair):
    assert cells("-F", *pair)[0][-3:] == ["58 - 14", "100 * (58 - 14) / 14", "grows"]


@pytest.mark.parametrize("expression, shown", [
    ("x=9007199254740993 * 1 + b", "9,007,199,254,741,007"),
    ("x=1 / (v - v)", "n/a"),
    ("x=sqrt(b - v)", "n/a"),
    ("x=1e99 * 1e99 * 1e99 * 1e99", "n/a"),
    ("x=b.stdev / 0", "-"),
    ("x:ns=v * 1000", "58.0 us"),
    ("x:apples=8 - 2 - 1", "5 apples"),
])
def test_defined_columns(pair, expression, shown):
    assert cells("--define", expression, *pair)[0][-2] == shown


def test_a_bad_expression_gets_a_caret(pair):
    assert error("--define", "x=v + * b", *pair).endswith(
        "column 5: expected a number, a name or '('\n  v + * b\n      ^\n")
    assert "too long" in error("--define", "x=" + "(" * 1001, *pair)


def test_every_listed_column_can_be_shown_and_ordered_by():
    listed = [line.split()[0].split("[")[0]
              for line in run("--list-columns").stdout.splitlines() if line[0] != " "]
    assert {"wdiff", "formula", "p99"} < set(listed)
    for name in set(listed) - {"formula"}:
        assert len(cells("--columns", name, "--order-by", name, *IOWORK)) == 9


def test_call_ratio_is_per_run():
    found = cells("--columns", "count-ratio", IOWORK[0], IOWORK[0], "--vs", IOWORK[1])
    assert ["16.0x", "POSIX", "write"] in found and ["1.00x", "POSIX", "fsync"] in found


def test_headers_tell_columns_apart(pair):
    lines = run("-t;", "-F", "-c", "wdiff:1,2,wdiff:2,1", *pair).stdout.splitlines()
    assert ("# Baseline;Weighted diff 1:2;Weighted diff 2:1;Weighted diff 1:2 formula;"
            "Weighted diff 2:1 formula;Symbol") in lines


def test_a_formula_keeps_its_result_in_a_narrow_table():
    row, below = cells("-F", "--width", "60", *IOWORK)[:2]
    assert "+72.9 ms" in row and below == ["253553000 - 180642000"]


def test_numbers_in_keys_sort_by_value():
    found = names("-s", "args.count", "--order-by", "args.count", *IOWORK)
    assert [name for name in found if name != "-"] == ["512", "16384", "262144"]
