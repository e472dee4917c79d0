"""Twenty variants or ranks: the compact table, and the gate's correction for their number."""

import random
import re
import subprocess

import pytest
from product import (DATA, DFT_DIFF, call, cells, environment, report, rows, run, table, trace,
                     width, write)
from terminal import Terminal

DRAWS = 100


def joined(sides):
    return [word for side in sides for word in ("--vs", *side)][1:]


def made_up(tmp_path, digests):
    """A side for each list of runs. `fill` differs most in the first variant."""
    return joined([write(tmp_path / f"c{side:02}" / str(index),
                         f"digest {value}\nfill {200 + index + 4 * (side == 1)}\n")
                   for index, value in enumerate(runs)] for side, runs in enumerate(digests))


def blamed(result):
    return {int(side) for side in re.findall(r" in '.*/c(\d\d)/", result.stderr)}


@pytest.fixture
def twenty(tmp_path):
    """The runs of 0 and 7 agree by luck, 7% apart. 3 is faster, and 13 to 19 are slower."""
    digests = [[980, 1000, 1020]] * 13 + [[1430, 1450, 1470]] * 7
    digests[0], digests[7] = [999, 1000, 1001], [1069, 1070, 1071]
    digests[3], digests[15] = [690, 700, 710], [1480, 1500, 1520]
    return made_up(tmp_path, digests)


def test_the_compact_table(twenty):
    flags = "--width", "80", "--ascii"
    assert cells(*flags, *twenty) == [
        ["1,000", "..v...+.....^^^^^^^", "15", "+500", "+50.0%", "worse", "digest"],
        ["201", "." * 19, "1", "+4", "+2.0%", "noise", "fill"]]
    text = run(*flags, *twenty).stdout
    assert "^v significant among 19 variants" in text and max(map(width, text.splitlines())) <= 80


@pytest.mark.parametrize("flags", [["-q"], ["-t", ","], ["--columns", "diff,verdict"],
                                   ["--sides", "0,13"], ["--width", "2000"], ["--format", "csv"]])
def test_other_tables_keep_their_columns(twenty, flags):
    assert not re.search("gravest|[▲^]{2}", run("--width", "80", *flags, *twenty).stdout, re.I)


def test_the_gate_corrects_and_a_pair_does_not(twenty):
    assert blamed(run("--fail-on", "worse,total", *twenty, status=1)) == {*range(13, 20)}
    assert blamed(run("--fail-on", "worse", "--sides", "0,7", *twenty, status=1)) == {7}
    assert rows(report(*twenty))["digest"]["vs"][6]["verdict"] == "worse"


def test_a_change_that_does_not_survive_is_unclear(twenty):
    first_ten = twenty[:39]
    result = run("--width", "80", "--fail-on", "worse", "--grep", "digest", *first_ten[:12],
                 *first_ten[16:])
    assert "no change is significant among 8 variants" in result.stderr
    assert "unclear" in result.stdout and "worse" not in result.stdout
    assert 7 in blamed(run("--fail-on", "unclear", *first_ten, status=1))


def test_one_wild_side_hides_nothing(tmp_path):
    sides = made_up(tmp_path, [[999, 1000, 1001]] * 8 + [[10, 1000, 3000], [1099, 1100, 1101]])
    assert blamed(run("--fail-on", "worse", *sides, status=1)) == {9}


def test_more_ranks_than_signs(tmp_path):
    ranks = joined([trace(tmp_path / f"{rank}.pfw", *(
        call("read", 900 if rank == 40 else 100, ts=1000 * i) for i in range(5)))]
        for rank in range(41))
    text = run("--width", "80", "--ascii", *ranks).stdout
    assert "2 to a sign" in text and re.search(r"\.{19}\^ +40 .*\+800.0% +suspect .*read", text)


@pytest.fixture
def terminal(tmp_path):
    terminal = Terminal(tmp_path, width=80)
    yield terminal
    terminal.close()


def test_the_browser(terminal, twenty):
    terminal.browse(*(word if word == "--vs" else "/".join(word.parts[-2:]) for word in twenty))
    terminal.wait(r"▲{7} +15 .*worse +digest\n.*fill", "significant among 19")


def noisy_sides(seed, last):
    """A baseline and twenty variants of three runs. The variants share no run with the baseline."""
    generator = random.Random(seed)
    same = sorted((DATA / "noise" / "c-same").iterdir())
    generator.shuffle(same)
    changed = sorted((DATA / "noise" / last).iterdir()) if last else same[3:]
    return joined([same[:3], *(generator.sample(same[3:], 3) for _ in range(19)),
                   generator.sample(changed, 3)])


def test_error_rates_of_twenty_variants():
    def trips(sides):
        result = subprocess.run([DFT_DIFF, "-q", "--top", "1", "--fail-on", "worse,total", *sides],
                                capture_output=True, env=environment(), text=True)
        assert result.returncode in (0, 1)
        return result.stderr if result.returncode else ""

    def some_pair_is_worse(sides):
        found = table(report("--top", "20", "--order-by", "baseline", *sides))
        return "worse" in {*found["verdicts"],
                           *(pair["verdict"] for row in found["rows"] for pair in row["vs"])}

    unchanged = [noisy_sides(seed, None) for seed in range(DRAWS)]
    alarms = sum(bool(trips(sides)) for sides in unchanged)
    uncorrected = sum(map(some_pair_is_worse, unchanged))
    found = sum(bool(re.search("of checksum.*c-checksum-30",
                               trips(noisy_sides(seed, "c-checksum-30")))) for seed in range(DRAWS))
    print(f"of {DRAWS}: {alarms} false alarms, {uncorrected} uncorrected, {found} found")
    assert alarms <= 5 < uncorrected and found >= 80
