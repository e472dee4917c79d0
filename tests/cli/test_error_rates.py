"""How often verdicts are wrong, on real runs whose truth is known. With -s it prints the rates."""

import random

import pytest
from product import DATA, report, rows, write

DRAWS = 200


def runs(name):
    return sorted((DATA / "noise" / name).iterdir())


def percentage(old, new, holds, alter=lambda path: path):
    """Of seeded draws of five runs a side. Sides from one set of runs share none."""
    count = 0
    for seed in range(DRAWS):
        generator = random.Random(seed)
        before = generator.sample(runs(old), 5)
        after = generator.sample([path for path in runs(new) if path not in before], 5)
        found = rows(report("--top", "40", "--order-by", "verdict",
                            *before, "--vs", *map(alter, after)))
        count += holds({key: row["vs"][0]["verdict"] for key, row in found.items()})
    print(f"{old} against {new}: {100 * count / DRAWS}%")
    return 100 * count / DRAWS


@pytest.mark.parametrize("program", ["c-same", "py-same"])
def test_false_alarms(program):
    assert percentage(program, program, lambda v: bool({"worse", "better"} & {*v.values()})) <= 7


@pytest.mark.parametrize("old, new, symbol, least", [
    ("c-same", "c-checksum-10", "checksum", 90), ("c-same", "c-checksum-30", "checksum", 99),
    ("py-same", "py-regex-30", "sre_ucs1_match", 45)])
def test_regressions_are_found(old, new, symbol, least):
    assert percentage(old, new, lambda verdicts: verdicts.get(symbol) == "worse") >= least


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
    assert percentage("c-same", "c-same", lambda verdicts: "worse" in verdicts.values(),
                      alter=lambda path: tmp_path / path.name) <= 12
