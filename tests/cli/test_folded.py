"""Folded stacks, and the call trees made from them."""

import gzip
import random
from collections import Counter

import pytest
from product import DATA, EXAMPLES, cells, error, report, rows, run, table, values, write

PAIR = [EXAMPLES / "folded" / "base.folded", EXAMPLES / "folded" / "variant.folded"]


def random_stacks(seed):
    generator = random.Random(seed)
    return [(generator.choices("abcde", k=generator.randint(1, 7)), generator.randint(1, 99))
            for _ in range(60)]


def folded(path, stacks):
    return write(path, "".join(f"{';'.join(frames)} {weight}\n" for frames, weight in stacks))


def tally(pairs):
    total = Counter()
    for key, weight in pairs:
        total[key] += weight
    return total


def below(row):
    return {child["key"]["symbol"]: child["values"][0]["value"] for child in row.get("rows", [])}


@pytest.mark.parametrize("seed", range(5))
def test_call_tree_against_a_plain_count(tmp_path, seed):
    stacks = random_stacks(seed)
    path = folded(tmp_path / "s", stacks)
    assert values(report("--report", path)) == tally((s[-1], w) for s, w in stacks)
    inclusive = report("--report", "--children", path)
    assert values(inclusive) == tally((f, w) for s, w in stacks for f in set(s))
    assert table(inclusive)["totals"] == [sum(w for _, w in stacks)]

    for name, row in rows(report("--report", "--tree", "callees", path)).items():
        assert below(row) == tally((s[s.index(name) + 1], w) for s, w in stacks if name in s[:-1])
    for name, row in rows(report("--report", "--tree", "callers", path)).items():
        assert below(row) == tally((s[-2], w) for s, w in stacks if s[1:] and s[-1] == name)
    for name, row in rows(report("--report", "--children", "--tree", "callers", path)).items():
        assert below(row) == tally((s[-s[::-1].index(name) - 2], w)
                                   for s, w in stacks if name in s[1:])


def test_tree_is_drawn_in_the_name_column(tmp_path):
    path = write(tmp_path / "s", "main;a;leaf 5\nmain;b;leaf 3\n")
    assert run("--report", "-q", "--tree", "callers", "--depth", "2", "--columns", "baseline",
               path).stdout.splitlines() == [
        "      8  leaf", "      5  ├ a", "      5  │ └ main", "      3  └ b", "      3    └ main"]


def test_a_very_deep_stack(tmp_path):
    path = write(tmp_path / "s", "a;b;" * 100000 + "c 7\n")
    assert values(report("--report", "--children", path)) == {"a": 7, "b": 7, "c": 7}


def test_aliases_merge_before_recursion_is_counted(tmp_path):
    path = write(tmp_path / "s", "main;parse_a;parse_b 5\nmain;parse_b 2\nmain;other 1\n")
    rules = write(tmp_path / "rules", "# merged\r\n\r\n^parse_=parse\r\n")
    for alias in "^parse_=parse", f"file://{rules}":
        assert values(report("--report", "--children", "--alias", alias, path)) == {
            "main": 8, "parse": 7, "other": 1}


def test_parent_key(tmp_path):
    path = write(tmp_path / "s", "a;leaf 5\nb;leaf 3\nleaf 1\n")
    assert values(report("--report", "-s", "+parent", path)) == {
        "leaf/a": 5, "leaf/b": 3, "leaf/[root]": 1}


def test_a_differential_file_holds_both_sides():
    one, two = report("--children", DATA / "folded" / "diff.folded"), report("--children", *PAIR)
    for side in 0, 1:
        assert values(one, side=side) == values(two, side=side)
    assert rows(one)["legacy_lookup"]["values"][1] is None


def test_a_name_may_end_in_a_number(tmp_path):
    mixed = write(tmp_path / "mixed", "a;worker 1 5\na;worker 2 6\na;idle 3\n")
    assert values(report("--report", mixed)) == {"worker 2": 6, "worker 1": 5, "idle": 3}
    doubtful = report("--report", write(tmp_path / "all", "a;worker 1 5\n"))
    assert values(doubtful) == {"worker 1": 5}
    assert "give this file alone" in doubtful["warnings"][0]


def test_saved_another_way(tmp_path):
    text = "\ufeff# made by hand\r\n\r\n  a;b c\t2.5  \r\na;b c 1e1\r\na 1"
    document = report("--report", write(tmp_path / "s", text))
    assert (values(document), document["warnings"]) == ({"b c": 12.5, "a": 1}, [])


def test_units_and_exact_integers(tmp_path):
    path = write(tmp_path / "s", f"a;b {2**62 + 1}\na;b 2\n")
    assert values(report("--report", path)) == {"b": 2**62 + 3}
    small = write(tmp_path / "t", "a;b 1500\n")
    for unit, shown in ("us", "1.50 ms"), ("bytes", "1.46 KiB"), ("locks", "1,500 locks"):
        assert cells("--report", "--unit", unit, small)[0][0] == shown


def test_lines_without_a_count_are_counted(tmp_path):
    document = report("--report", write(tmp_path / "s", "a;b 1\na;c\na;d -1\na;e 2\na;f 3\n"))
    assert values(document) == {"f": 3, "e": 2, "b": 1}
    assert "2 unusable lines" in document["warnings"][0]


def test_a_count_cut_short_is_not_misread(tmp_path):
    cut = gzip.compress(b"a;b 100\na;c 12345\n", compresslevel=0)[:-11]
    document = report("--report", write(tmp_path / "s", cut))
    assert values(document) == {"b": 100}
    assert "1 unusable line" in document["warnings"][0]


def test_a_lone_file_is_differential_or_refused(tmp_path):
    damaged = report(write(tmp_path / "d", "a;b 0 4\na;c 0 3\na;d 7\n"))
    assert table(damaged)["totals"] == [0, 7]
    assert "d:3: the line lacks its second count" in damaged["warnings"][0]
    assert "it is one run" in error(PAIR[0])


def test_notes_are_not_stacks(tmp_path):
    write(tmp_path / "notes.txt", "ran on host 7\nthreads 8\n")
    assert "holds no file in a format" in error("--report", tmp_path)
    write(tmp_path / "steps.txt", "make; make install took 12\n")
    write(tmp_path / "flat.folded", "a 1\n")
    write(tmp_path / "nested.folded", "a;b 2\n")
    assert values(report("--report", tmp_path)) == {"b": 2, "a": 1}


@pytest.mark.parametrize("text", [
    "Case    Time    Rounds\nsort/8    100 ns    7000\nsort/16    200 ns    3500\nf    1 ns    9\n",
    "sort/8 100 ns 7000\nsort/16 200 ns 3500\n",
    "ran on host 7\nretried the upload 3\n",
    "make; make install took 12\n",
    "[INFO] items done 5\n[INFO] items done 9\n[WARN] a;b 1\n",
    "threads: 8\nmemory: 16\n",
    "x = 5\ny = 6\n",
    "1 2 3\n4 5 6\n",
    "name, 1, 2\nother, 3, 4\n",
    "1;2; 3\n4;5; 6\n",
], ids=range(10))
def test_text_that_only_ends_in_numbers_is_refused(tmp_path, text):
    path = write(tmp_path / "out.txt", text)
    assert "give --input-format folded" in error("--report", path)
    assert "holds no file in a format" in error("--report", tmp_path)
    total = sum(int(word) for line in text.splitlines() if (word := line.split()[-1]).isdigit())
    named = write(tmp_path / "named" / "out.folded", text)
    forced = ["--input-format", "folded"]
    for arguments in [*forced, path], [named], [named.parent]:
        assert table(report("--report", *arguments))["totals"] == [total]
    named.unlink()
    assert table(report("--report", *forced, tmp_path))["totals"] == [total]


@pytest.mark.parametrize("stack", [
    "main", "0x7f00", "[unknown]", "operator new(unsigned long)", "void ns::f<int, 3>(int) const",
    "work (app.py:12)", "<[u8; 32] as core::fmt::Debug>::fmt", "-[View drawRect:]",
    "GC Thread 1;do work", "Web Content;Ljava/io/File;::read",
])
def test_real_stacks_need_no_extension(stack):
    assert table(report("--report", "-", stdin=f"{stack} 5\n".encode()))["totals"] == [5]
    assert table(report("-", stdin=f"{stack} 5 7\n".encode()))["totals"] == [5, 7]
