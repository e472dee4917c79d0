"""Warnings of one kind are grouped and counted."""

import pytest
from product import report, run, write


def damaged(folder, count):
    """Runs that each have one bad line, at a place of its own."""
    names = [f"run {i}.folded" for i in range(count)]
    for i, name in enumerate(names):
        write(folder / name, "main;f 1\n" * (20 + i) + "no weight\n")
    return [*names[:count // 2], "--vs", *names[count // 2:]]


def test_ten_runs_give_one_warning(tmp_path):
    runs = damaged(tmp_path, 10)
    [line] = run(*runs, cwd=tmp_path).stderr.splitlines()
    assert "'run 0.folded'" in line and line.endswith(" (and 9 more like it; -v lists all)")
    assert len(run("-v", *runs, cwd=tmp_path).stderr.splitlines()) == 10
    assert len(report(*runs, cwd=tmp_path)["warnings"]) == 10


def test_one_for_each_side_is_no_group(tmp_path):
    assert len(run(*damaged(tmp_path, 2), cwd=tmp_path).stderr.splitlines()) == 2


def test_the_number_of_bad_lines_does_not_matter(tmp_path):
    runs = [write(tmp_path / f"{i}.folded", "main;f 1\n" * 20 + "no weight\n" * i)
            for i in range(1, 5)]
    [line] = run(*runs).stderr.splitlines()
    assert "and 3 more like it" in line


@pytest.mark.parametrize("form", ["markdown", "html", "svg"])
def test_reports_group_them_too(tmp_path, form):
    arguments = ["--format", form, *damaged(tmp_path, 10)]
    assert run(*arguments, cwd=tmp_path).stdout.count("damaged") == 1
    assert run("-v", *arguments, cwd=tmp_path).stdout.count("damaged") == 10


def test_slow_runs_are_one_kind(tmp_path):
    runs = [write(tmp_path / f"{i}.folded", f"f {weight}\n")
            for i, weight in enumerate([10, 10, 10, 10, 35, 47, 1200])]
    [line] = run(*runs, "--vs", *runs[:4]).stderr.splitlines()
    assert "3.5 times" in line and "and 2 more like it" in line


def test_different_events_are_different_problems(tmp_path):
    events = ["cpu/a/", "cpu/b/", "cpu/c/", "L1-loads", "L2-loads", "L3-loads"]
    sample = "app 7 1.000000: 1000 {}: 401000 main (/bin/app)\n"
    sides = [write(tmp_path / f"{i}.txt", "".join(map(sample.format, names)))
             for i, names in enumerate([["cycles", *events], ["cycles"]])]
    warnings = run(*sides).stderr
    assert all(f"{event} was not recorded" in warnings for event in events)
