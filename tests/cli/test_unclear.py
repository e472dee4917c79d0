"""Verdicts that tell "no change" from "cannot tell", and the answers and gates that use them."""

import csv
import json
import math
import random
import shutil
import statistics

import pytest
from product import DATA, call, cells, error, report, rows, run, sides, trace, verdicts, write

MS = 10**6


def answer(*arguments):
    return report(*arguments)["answer"]


@pytest.fixture
def wild(tmp_path):
    return sides(tmp_path, steady=([1000, 1001, 999], [1002, 1000, 1001]),
                 wild=([100, 500, 300], [200, 700, 400]))


def test_people_read_unclear_and_programs_keep_noise(wild):
    column = ["--columns", "verdict", *wild]
    assert cells(*column) == [["unclear", "wild"], ["noise", "steady"]]
    for flags in ["-q"], ["-t", ","], ["--format", "csv"]:
        lines = [line for line in run(*flags, *column).stdout.splitlines() if "wild" in line]
        assert "noise" in lines[-1] and "unclear" not in lines[-1]
    assert {key: (row["vs"][0]["verdict"], row["vs"][0]["conclusive"])
            for key, row in rows(report(*wild)).items()} == {
                "steady": ("noise", True), "wild": ("noise", False)}
    exported = run("--format", "csv", "--columns", "conclusive", *wild).stdout.splitlines()
    assert len({tuple(row.values())[-1] for row in csv.DictReader(exported)}) == 2


def test_settling_a_total_of_benchmarks_takes_more_runs_than_it_had(tmp_path):
    paths = [write(tmp_path / name, "".join(f"BenchmarkA 1 {time} ns/op\n" for time in times))
             for name, times in (("old", [10, 12, 9, 13, 11]), ("new", [12, 10, 15, 13, 14]))]
    assert int(answer(*paths).partition("To settle it: about ")[2].split()[0]) > 5


def test_the_answer_says_what_would_settle_it(wild):
    assert answer(*wild).startswith("May be higher") and "To settle it: about" in answer(*wild)
    assert "To settle it: about" in run("--width", "80", *wild).stdout


def test_the_gate_on_unclear(wild, tmp_path):
    run("--fail-on", "worse,total", *wild)
    assert "unclear: weight of wild" in run("--fail-on", "unclear", *wild, status=1).stderr
    run("--fail-on", "unclear", *sides(tmp_path, steady=([1000, 1001, 999], [1002, 1000, 1001])))


def test_a_change_of_the_resolution_is_found_four_times_in_five(tmp_path):
    generator = random.Random(1)

    def judged(percent):
        runs = [[round(generator.gauss(mean, 800)) for _ in range(8)]
                for mean in (10000, 10000 + 100 * percent)]
        return rows(report(*sides(tmp_path, a=runs)))["a"]["vs"][0]
    resolution = statistics.median(judged(0)["resolution"] for _ in range(40))
    assert 65 <= sum(judged(resolution)["verdict"] == "worse" for _ in range(100)) <= 92


def test_a_huge_change_passes_on_logarithms(tmp_path):
    """Welch's p is 0.016, which does not survive the correction among four rows."""
    others = {name: ([50, 60, 70], [70, 50, 60]) for name in "abc"}
    arguments = sides(tmp_path, main=([108, 61, 93], [1011, 1437, 1007]), **others)
    found = rows(report(*arguments))["main"]["vs"][0]
    assert found["verdict"] == "worse" and "logarithms" in found["note"]
    assert found["p"] == pytest.approx(0.016, abs=0.002)
    assert "worse^" in run("--fail-on", "worse", *arguments, status=1).stdout
    assert "^" not in run("-q", *arguments).stdout


@pytest.mark.parametrize("old, new, verdict", [
    ([900] * 99 + [1000], [900] * 99 + [20 * MS], "suspect"),
    ([MS, 5 * MS, 10], [MS, 599 * MS, 10], "suspect"),
    ([900] * 999 + [1000], [900] * 997 + [90000] * 3, "suspect"),
    ([100, 900, 500], [150, 1100, 450], "noise")])
def test_stalls_and_huge_changes_in_one_trace(tmp_path, old, new, verdict):
    paths = [trace(tmp_path / name, *(call("read", length) for length in lengths))
             for name, lengths in [("old", old), ("new", new)]]
    assert verdicts(*paths) == {"POSIX/read": verdict}


def profiles(tmp_path, old, new):
    """Three runs a side. Each side maps stacks, from the outside in, to their samples."""
    def text(stacks, extra):
        return "".join(
            ("app 1 1.0: 5 cycles:\n" + "".join(
                f"\t400 {name} (/{'lib' if name in ('zip', '[unknown]') else 'app'})\n"
                for name in reversed(stack.split(";"))) + "\n") * (count + extra)
            for stack, count in stacks.items())
    paths = [[write(tmp_path / f"{name}{index}", text(stacks, index)) for index in range(3)]
             for name, stacks in [("old", old), ("new", new)]]
    return [*paths[0], "--vs", *paths[1]]


def test_missing_symbols_are_not_a_regression(tmp_path):
    arguments = profiles(tmp_path, {"main;zip": 100, "main": 100},
                         {"main;[unknown]": 200, "main": 200})
    found = verdicts(*arguments)
    assert found.pop("app/main") == "worse" and {*found.values()} == {"suspect"}


def test_callers_that_only_truncated_stacks_lack(tmp_path):
    arguments = profiles(tmp_path, {"main;outer;inner;leaf": 200},
                         {"main;outer;inner;leaf": 50, "inner;leaf": 150})
    assert verdicts("--children", *arguments) == {
        "app/main": "suspect", "app/outer": "suspect", "app/inner": "noise", "app/leaf": "noise"}


def test_the_narrowest_caller_explains_the_change(tmp_path):
    usual = {"main;poll;nap": 100, "main;work": 100}
    arguments = profiles(tmp_path, usual, {**usual, "main;retry;nap": 400})
    assert "retry explains 100%" in answer("--children", *arguments)
    assert "nap explains" in answer(*arguments)


def costs(tmp_path, duet=False, **changes):
    """A folder whose profiles are the same, with these costs as ([old], [new])."""
    folder = shutil.copytree(DATA / "folders" / "version-1", tmp_path / "runs", symlinks=True)
    manifest = {**json.loads((folder / "record.json").read_text()), "duet": duet}
    for name, runs in {"wall_time": [[30 * MS, 31 * MS, 32 * MS]] * 2, **changes}.items():
        for side, values in zip(["old", "new"], runs):
            for each, value in zip(manifest[side], values):
                each[name] = value
    write(folder / "record.json", json.dumps(manifest))
    return folder


@pytest.mark.parametrize("condition, other, cost, says", [
    ("wall", "memory", "wall_time", "worse, but not CPU time; try --off-cpu"),
    ("memory", "wall", "peak_memory", "Higher: peak-memory")])
def test_costs_that_a_profile_cannot_show(tmp_path, condition, other, cost, says):
    folder = costs(tmp_path, **{cost: ([30 * MS, 31 * MS, 32 * MS], [90 * MS, 91 * MS, 92 * MS])})
    assert says in answer(folder) and says in run("--width", "80", folder).stdout
    run("--fail-on", condition, folder, status=1)
    passed = run("--fail-on", f"worse,total,{other}", folder)
    assert f"the gate passed without --fail-on {condition}" in passed.stderr


def test_a_gate_on_a_cost_needs_that_cost(wild):
    assert "the runs have no wall-time" in error("--fail-on", "wall", *wild)


@pytest.mark.parametrize("duet", [False, True])
def test_pairs_see_through_what_slowed_both(tmp_path, duet):
    old, new = [100 * MS, 200 * MS, 150 * MS], [110 * MS, 221 * MS, 164 * MS]
    found = rows(report(costs(tmp_path, duet, user_time=(old, new))), "user-time")["user-time"]
    assert found["vs"][0]["verdict"] == ("worse" if duet else "noise")
    logs = [math.log(after / before) for before, after in zip(old, new)]
    t = statistics.mean(logs) / statistics.stdev(logs) * math.sqrt(3)
    assert (found["vs"][0]["p"] == pytest.approx(1 - t / math.sqrt(2 + t * t))) == duet


def test_a_wall_time_that_may_have_grown_is_not_no_change(tmp_path):
    folder = costs(tmp_path, wall_time=([30 * MS, 31 * MS, 32 * MS], [30 * MS, 90 * MS, 300 * MS]))
    run("--fail-on", "wall", folder)
    assert "unclear: wall-time" in run("--fail-on", "wall,unclear", folder, status=1).stderr


def test_less_than_a_tick_of_system_time_is_no_change(tmp_path):
    folder = costs(tmp_path, system_time=([0, 0, 0], [4 * MS, 4 * MS, 4 * MS]))
    found = rows(report(folder), "system-time")["system-time"]["vs"][0]
    assert (found["verdict"], found["conclusive"]) == ("noise", True)
