"""--series: change points, drift and the gate on history. With -s it prints the error rates."""

import random
import re
import statistics
import subprocess

import pytest
from product import (BUILD, DATA, DFT_DIFF, IOWORK, call, cells, environment, error, report, run,
                     trace, width, write)
from terminal import Terminal

COMMITS = sorted((DATA / "series").iterdir())
DRAWS = 200


def noise(name):
    return sorted((DATA / "noise" / name).iterdir())


def points(tmp_path, jitter=0.01, **symbols):
    """A file for each point, in which each symbol has its value there, with a little noise."""
    generator = random.Random(1)
    return [write(tmp_path / f"p{index:02}.folded", "".join(
        f"m;{name} {round(1000 * value * generator.gauss(1, jitter))}\n"
        for name, value in zip(symbols, values) if value))
        for index, values in enumerate(zip(*symbols.values()))]


def changes(*arguments, field="changes"):
    return sorted((change["side"], "".join(change["key"].values()))
                  for change in report("--series", *arguments)[field])


def test_the_guilty_commit_is_named_on_one_screen():
    lines = run("--series", "--width", "80", *COMMITS).stdout.splitlines()
    assert lines[0] == "# 1 change point in weight: digest +42% at c13."
    assert len(lines) < 24 and max(map(width, lines)) <= 80
    (row,) = [line for line in lines if line[0] != "#"]
    assert re.fullmatch(r" +c13 .* [▁▂]{13}│[▇█]{7} +digest", row)


def test_json_has_the_means_of_both_stretches():
    def mean(commits):
        return statistics.mean(int(re.search(r"^digest (\d+)", path.read_text(), re.M)[1])
                               for commit in commits for path in commit.iterdir())
    grouped = [word for commit in COMMITS for word in ["--vs", *commit.iterdir()]][1:]
    document = report("--series", *grouped)
    (change,) = document["changes"]
    before, after = mean(COMMITS[:13]), mean(COMMITS[13:])
    assert (change["side"], change["key"]) == (13, {"symbol": "digest"})
    assert change["label"] == document["sides"][13]["label"] == f"{COMMITS[13]}/*.folded"
    assert [change["before"], change["after"], change["change"]] == pytest.approx(
        [before, after, 100 * (after / before - 1)])
    assert change["p"] < 0.001 and len(document["sides"]) == 20


def test_summaries_are_points(tmp_path):
    for commit in COMMITS:
        run("-o", tmp_path / f"{commit.name}.dfts", commit, program=BUILD / "dft-summarize")
    assert "digest +42% at c13." in run("--series", *sorted(tmp_path.iterdir())).stdout


def test_a_steady_series_shows_its_largest_rows():
    assert "No change point" in run("--series", *COMMITS[:13]).stdout.splitlines()[0]
    assert [row[-1] for row in cells("--series", *COMMITS[:13])] == ["digest", "fill"]


@pytest.mark.parametrize("place", [0, 1, 9, 18, 19])
def test_an_outlier_is_no_change_point(tmp_path, place):
    paths = points(tmp_path, f=[30 if i == place else 10 for i in range(20)], g=[10] * 20)
    assert changes(*paths) == changes(*paths, field="drifts") == []


@pytest.mark.parametrize("values, places", [
    ([10] * 10 + [15] * 10 + [10] * 10, [10, 20]), ([10] * 14 + [15] * 3 + [10] * 13, [14, 17]),
    ([10] * 10 + [13] * 10 + [17] * 10, [10, 20]), ([10] * 3 + [20] * 3, [3]),
    ([10] * 28 + [15] * 2, [28]), ([0] * 10 + [5] * 10, [10]), ([5] * 10 + [0] * 10, [10]),
    ([10] * 15 + [10.3] * 15, [])])
def test_shapes(tmp_path, values, places):
    paths = points(tmp_path, f=values, g=[10] * len(values))
    assert changes(*paths) == [(place, "f") for place in places]
    assert changes(*paths, field="drifts") == []


@pytest.mark.parametrize("jitter", [0, 0.01, 0.03])
def test_slow_drift_is_drift(tmp_path, jitter):
    paths = points(tmp_path, jitter, f=[10 + i * 4 / 29 for i in range(30)], g=[10] * 30)
    document = report("--series", *paths)
    (drift,) = document["drifts"]
    assert document["changes"] == [] and "but drift: f +" in document["answer"]
    assert drift["change"] == pytest.approx(40, abs=6)


def test_a_step_within_drift(tmp_path):
    paths = points(tmp_path, f=[(10 + i / 8) * (1.5 if i >= 20 else 1) for i in range(40)])
    (change,) = report("--series", *paths)["changes"]
    assert change["side"] == 20 and change["change"] == pytest.approx(50, abs=4)


def test_a_filter_leaves_the_other_rows_out_of_the_total():
    assert changes("-S", "fill", *COMMITS) == []


def test_separated_rows_have_values_and_not_shares():
    assert run("--series", "-q", "-t", ";", *COMMITS).stdout.startswith("c13;1323")


def test_a_step_of_everything_is_one_of_the_total():
    assert changes(*noise("c-same")[:15], *noise("c-all-20")) == [(15, "")]


def test_names_pair_across_points(tmp_path):
    paths = points(tmp_path, **{"f": [10] * 8 + [0] * 8, "f.isra.0": [0] * 8 + [20] * 8})
    (change,) = report("--series", *paths)["changes"]
    assert change["key"] == {"symbol": "f"} and change["change"] == pytest.approx(100, abs=3)


def test_benchmarks_with_a_gap(tmp_path):
    paths = [write(tmp_path / f"{i:02}", "goos: linux\nBenchmarkA-2 10 5 ns/op\n" + (
        f"BenchmarkB-2 10 {(200 if i > 6 else 100) + i % 2} ns/op\n" * (i != 3)))
        for i in range(12)]
    (change,) = report("--series", *paths)["changes"]
    assert change["side"] == 7 and change["before"] == pytest.approx(100 + 2 / 6)


def test_traces_and_labels():
    text = run("--series", "--label", "a,b,c,d,e,f", *[IOWORK[0]] * 3, *[IOWORK[1]] * 3).stdout
    assert re.search(r"^ +d .*│.* POSIX +write$", text, re.M)


@pytest.mark.parametrize("flags, words", [
    (["--why", *COMMITS], "cannot go with --why"), (COMMITS[:1], "several points"),
    ([], "several points"), (["--fail-on", "wall", *COMMITS], "worse, changed, total"),
    (["--fail-on", "worse", *COMMITS[:5]], "needs 5 points before the last")])
def test_refusals(flags, words):
    assert words in error("--series", *flags)


def test_the_gate_judges_only_the_last_point():
    tripped = [last for last in range(6, 20) if run(
        "--series", "--fail-on", "worse,total", *COMMITS[:last + 1], status=int(last in (13, 14))
    ).stderr]
    assert tripped == [13, 14]
    result = run("--series", "--fail-on", "worse", *COMMITS[:14], status=1)
    assert "weight of digest, from 1,323 since 'c00' to 1,959 in 'c13'" in result.stderr
    assert "but the last point, c13, stands out: digest +48%" in result.stdout.splitlines()[0]


def test_points_in_different_folders_have_short_names(tmp_path):
    (tmp_path / "new").symlink_to(COMMITS[19])
    assert "20 points, from c00 to new;" in run("--series", *COMMITS[:19], tmp_path / "new").stdout
    (tmp_path / "c00").symlink_to(COMMITS[19])
    assert "series/c13" in run("--series", *COMMITS[:19], tmp_path / "c00").stdout


@pytest.mark.parametrize("text, words", [
    ("", "it is empty"), ("some words\n", "not in a format"),
    ("BenchmarkA-2 10 5 ns/op\n", "different things")])
def test_a_bad_point_is_named(tmp_path, text, words):
    message = error("--series", *COMMITS[:9], write(tmp_path / "odd", text), *COMMITS[9:])
    assert "/odd'" in message and words in message


def test_the_gate_allows_for_the_pair_that_split_chose(tmp_path):
    def trips(seed, slowest):
        generator = random.Random(seed)
        runs = [trace(tmp_path / f"{number}.pfw", *(
            call("read", round(generator.gauss(1000, 60) * (slowest if pid == 7 else 1)), pid=pid)
            for pid in range(1, 21))) for number in range(4)]
        status = subprocess.run([DFT_DIFF, "--split", "pid", "--fail-on", "worse,total", *runs],
                                capture_output=True, env=environment()).returncode
        assert status in (0, 1)
        return status
    false, true = (sum(trips(seed, slowest) for seed in range(100)) for slowest in (1, 2))
    print(f"--split trips in {false}% of unchanged draws, and in {true}% with a straggler")
    assert false <= 5 and true >= 95


def test_html_plots_each_point_and_keeps_names_as_text(tmp_path):
    page = run("--series", "--format", "html", *points(tmp_path, **{"<b>": [1] * 6 + [2] * 6}))
    (line,) = re.findall(r'<polyline points="([^"]*)', page.stdout)
    heights = [float(pair.split(",")[1]) for pair in line.split()]
    assert len(heights) == 12 and min(heights[:6]) > max(heights[6:])
    assert "<figcaption>&" in page.stdout and "<b>" not in page.stdout
    assert ">p06</text>" in page.stdout


def test_the_browser_plots_and_opens_a_change_point():
    terminal = Terminal(DATA / "series", 80, 24)
    try:
        terminal.browse("--series", *(commit.name for commit in COMMITS))
        terminal.wait("before and after c13", "│█{21}", r"c00 +c19")
        terminal.press("i", r"point +c00\n +path: c00", r"point +c01")
        terminal.press("Escape", r"c00 +c19")
        terminal.press("y", "with Enter first")
        terminal.press("Enter", r"before +10 runs", r"after +7 runs", r"worse .*digest",
                       without="c00 +c19")
        terminal.press("y", r"The time went to:\s+digest \+")
        terminal.press("y", r"worse .*digest", without="The time went to")
        terminal.press("Escape", r"c00 +c19")
        terminal.quit_browser()
    finally:
        terminal.close()


def percentage(what, outcome):
    rate = 100 * sum(bool(outcome(random.Random(seed))) for seed in range(DRAWS)) / DRAWS
    print(f"{what}: {rate}%")
    return rate


@pytest.mark.parametrize("program", ["c-same", "py-same"])
def test_false_change_points(program):
    def has_a_shift(generator):
        document = report("--series", *generator.choices(noise(program), k=30))
        return document["changes"] or document["drifts"]
    assert percentage(f"{program}, false change points", has_a_shift) <= 5


@pytest.mark.parametrize("slower, least", [("c-checksum-30", 95), ("c-checksum-10", 70)])
def test_steps_are_found_in_their_place(slower, least):
    def is_found(generator):
        place = generator.randint(5, 25)
        return {(place + off, "checksum") for off in (-1, 0, 1)} & {*changes(
            *generator.choices(noise("c-same"), k=place),
            *generator.choices(noise(slower), k=30 - place))}
    assert percentage(f"{slower}, found", is_found) >= least


@pytest.mark.parametrize("old, new, nr_before, least, most", [
    ("c-same", "c-same", 5, 0, 5), ("c-same", "c-same", 14, 0, 5), ("c-same", "c-same", 29, 0, 5),
    ("py-same", "py-same", 14, 0, 8), ("c-same", "c-checksum-30", 14, 90, 100),
    ("c-same", "c-checksum-10", 14, 20, 100), ("c-same", "c-all-20", 14, 90, 100)])
def test_how_often_the_gate_trips(old, new, nr_before, least, most):
    def trips(generator):
        before = generator.sample(noise(old), nr_before)
        last = generator.choice([path for path in noise(new) if path not in before])
        result = subprocess.run([DFT_DIFF, "--series", "--fail-on", "worse,total", *before, last],
                                capture_output=True, env=environment())
        assert result.returncode in (0, 1)
        return result.returncode
    assert least <= percentage(f"{nr_before} of {old}, then {new}", trips) <= most
