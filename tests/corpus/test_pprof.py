"""Every sample profile against its expected costs, and against the tables that pprof printed."""

import json
import re
from collections import Counter

import pytest
from product import CORPUS, error, report, rows, table, values

PROFILES = CORPUS / "pprof"
EXPECTED = json.loads((PROFILES / "expected.json").read_text())
CPU = [PROFILES / "cpu-base.pb.gz", PROFILES / "cpu-variant.pb.gz"]
HEAP = [PROFILES / "heap-base.pb.gz", PROFILES / "heap-variant.pb.gz"]


def top(name, column):
    """The flat (0) or cumulative (3) costs in a table of pprof's, in base units."""
    costs = {}
    for line in (PROFILES / name).read_text().split("cum%\n")[1].splitlines():
        words = line.split(None, 5)
        amount, unit = re.fullmatch(r"(-?[\d.]+)(ms|B|)", words[column]).groups()
        costs[words[5].removesuffix(" (inline)").removesuffix(" (partial-inline)")] = (
            float(amount) * (1e6 if unit == "ms" else 1))
    return without_zeros(costs)


def without_zeros(costs):
    return {name: cost for name, cost in costs.items() if cost}


@pytest.mark.parametrize("name, kind", [(name, kind) for name in EXPECTED
                                        for kind in EXPECTED[name]])
def test_every_sample_type(name, kind):
    expected = EXPECTED[name][kind]
    arguments = "--report", "--exact-names", "--metric", kind.split("/")[0], PROFILES / name
    flat, inclusive = report(*arguments), report("--children", *arguments)
    assert table(flat)["totals"] == [expected["total"]]
    for document, costs in (flat, expected["top_self"]), (inclusive, expected["top_inclusive"]):
        assert {symbol: values(document).get(symbol, 0) for symbol, _ in costs} == dict(costs)


@pytest.mark.parametrize("flags, column", [([], 0), (["--children"], 3)])
class TestTables:
    @pytest.mark.parametrize("stem, metric", [
        ("cpu-base", "cpu"), ("cpu-variant", "cpu"), ("unsymbolized", "cpu"),
        ("heap-base.alloc_space", "alloc_space"), ("heap-variant.alloc_space", "alloc_space")])
    def test_top(self, flags, column, stem, metric):
        path = PROFILES / (stem.split(".")[0] + ".pb.gz")
        document = report("--report", "--metric", metric, *flags, path)
        assert without_zeros(values(document)) == top(stem + ".top.txt", column)

    @pytest.mark.parametrize("name, arguments", [
        ("cpu.diff_base", CPU), ("cpu.diff_base", [PROFILES / "cpu-merged-diff.pb.gz"]),
        ("cpu.diff_base-normalize", ["--per", "total", *CPU]),
        ("heap.diff_base.alloc_space", ["--metric", "alloc_space", *HEAP])])
    def test_diff(self, flags, column, name, arguments):
        ours = {key: row["vs"][0]["diff"] for key, row in rows(report(*flags, *arguments)).items()}
        assert without_zeros(ours) == pytest.approx(top(name + ".top.txt", column),
                                                    abs=6000 if "normalize" in name else 0)


def test_labels_and_counts_against_the_raw_listing():
    samples = re.findall(r"^ +(\d+) +\d+: .*\n(?: +phase:\[(\w+)\])?",
                         (PROFILES / "cpu-base.raw.txt").read_text(), re.M)
    expected = Counter()
    for count, phase in samples:
        expected[phase] += int(count)
    assert values(report("--report", "-s", "args.phase", CPU[0]), field="count") == expected


def test_a_legacy_heap_is_refused():
    assert "pprof -proto" in error("--report", PROFILES / "legacy-text.heap")
