"""How often verdicts are wrong, on real runs whose truth is known. With -s it prints the rates."""

import random

import pytest
from product import DATA, report, rows, table, write

DRAWS = 200


def runs(name):
    return sorted((DATA / "noise" / name).iterdir())


def draws(old, new, nr_runs, *flags, alter=lambda path: path):
    """Seeded, as reports. Sides from one set of runs share none."""
    for seed in range(DRAWS):
        generator = random.Random(seed)
        before = generator.sample(runs(old), nr_runs)
        after = generator.sample([path for path in runs(new) if path not in before], nr_runs)
        yield report("--top", "40", "--order-by", "verdict", *flags,
                     *before, "--vs", *map(alter, after))


def verdicts(document):
    return {row["vs"][0]["verdict"] for row in table(document)["rows"]}


def percentage(what, outcomes):
    rate = 100 * sum(outcomes) / DRAWS
    print(f"{what}: {rate}%")
    return rate


@pytest.mark.parametrize("nr_runs, most", [(3, 8), (5, 7)])
@pytest.mark.parametrize("program", ["c-same", "py-same"])
def test_false_alarms(program, nr_runs, most):
    assert percentage(f"{program}, {nr_runs} runs, false alarms", (
        bool({"worse", "better"} & verdicts(draw))
        for draw in draws(program, program, nr_runs))) <= most


@pytest.mark.parametrize("program", ["c-same", "py-same"])
def test_the_recipe_for_ci(program):
    assert percentage(f"{program}, the recipe", (
        "worse" in verdicts(draw) | {*table(draw)["verdicts"]}
        for draw in draws(program, program, 7, "--alpha", "0.01"))) < 2


@pytest.mark.parametrize("old, new, symbol, nr_runs, least", [
    ("c-same", "c-checksum-10", "checksum", 3, 55), ("c-same", "c-checksum-10", "checksum", 5, 90),
    ("c-same", "c-checksum-30", "checksum", 3, 98), ("c-same", "c-checksum-30", "checksum", 5, 99),
    ("py-same", "py-regex-30", "sre_ucs1_match", 3, 8),
    ("py-same", "py-regex-30", "sre_ucs1_match", 5, 45)])
def test_regressions_are_found_or_left_open(old, new, symbol, nr_runs, least):
    found = [rows(draw)[symbol]["vs"][0] for draw in draws(old, new, nr_runs)]
    assert percentage(f"{new}, {nr_runs} runs, worse", (
        row["verdict"] == "worse" for row in found)) >= least
    assert percentage("conclusive noise", (
        row["verdict"] == "noise" and row["conclusive"] for row in found)) <= 5


def test_speeding_up_half_does_not_blame_the_rest(tmp_path):
    def counts(path):
        return [line.rsplit(" ", 1) for line in path.read_text().splitlines()]
    first = sorted(counts(runs("c-same")[0]), key=lambda line: -int(line[1]))
    total = sum(int(count) for _, count in first)
    faster = [symbol for symbol, count in first if int(count) >= total / 100][::2]
    for path in runs("c-same"):
        write(tmp_path / path.name, "".join(
            f"{symbol} {round(int(count) * (0.7 if symbol in faster else 1))}\n"
            for symbol, count in counts(path)))
    assert percentage("half is faster, and some row is worse", (
        "worse" in verdicts(draw)
        for draw in draws("c-same", "c-same", 5, alter=lambda path: tmp_path / path.name))) <= 12
