"""Figures stay right where rows keep only the sides, runs and branches that they need."""

import statistics

from product import call, cells, report, run, trace, write


def test_a_side_of_a_split_names_only_the_runs_that_have_it(tmp_path):
    paths = [trace(tmp_path / f"{number}.pfw", *(call("read", 1, pid=pid) for pid in pids))
             for number, pids in enumerate([(1, 2), (2,), (1, 2)])]
    sides = report("--split", "pid", *paths)["sides"]
    assert [(side["runs"], side["paths"]) for side in sides] == [
        (2, [str(paths[0]), str(paths[2])]), (3, list(map(str, paths)))]


def test_a_missing_row_counts_as_zero_in_the_median_of_many_sides(tmp_path):
    for nr_having in range(1, 8):
        durations = [1000 * (pid + 1) if pid < nr_having else 0 for pid in range(8)]
        path = trace(tmp_path / "run.pfw", *(call("open", pid=pid, dur=1) for pid in range(8)),
                     *(call("read", pid=pid, dur=dur) for pid, dur in enumerate(durations) if dur))
        median = statistics.median(durations)
        furthest = max(range(8), key=lambda pid: (abs(durations[pid] - median), pid))
        line = run("--split", "pid", path).stdout.split("of 8 sides:\n")[1].splitlines()[0]
        assert f"(side {furthest})" in line
        assert line.endswith(f"median of {median / 1000:.2f} ms" if median >= 1000 else
                             "median of 500.0 us" if median else "median of 0")


def test_callers_without_a_cost_of_their_own_come_with_inclusive_costs(tmp_path):
    path = write(tmp_path / "run", "a;f 1\nb;f;g 2\n")

    def callers(*flags):
        rows = cells("--report", "--tree", "callers", "--symbols", "f,a,b,g", *flags, path)
        return [row[-1] for row in rows]

    assert callers() == ["g", "└ f", "f", "└ a"]
    assert callers("--children")[:3] == ["f", "├ b", "└ a"]


def test_of_callers_that_hold_the_same_cost_the_answer_names_the_innermost(tmp_path):
    paths = [write(tmp_path / str(cost), "".join(f"start;main;run;{f} {cost}\n" for f in "abc"))
             for cost in (100, 200)]
    assert "; run explains" in run("--children", *paths).stdout


def test_a_smaller_neighbour_does_not_explain_a_change_in_a_function_itself(tmp_path):
    paths = [write(tmp_path / str(big), f"big {big}\nsmall {small}\n")
             for big, small in ((1000, 100), (1500, 550))]
    assert "; big " in run("--children", *paths).stdout.splitlines()[0]
