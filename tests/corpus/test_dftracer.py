"""Every sample trace against the totals in its SOURCES.md, and folded stacks against theirs."""

import gzip
import json
import re

import pytest
from product import CORPUS, report, table, values

TRACES = CORPUS / "dftracer"
EXPECTED = [[cell.strip() for cell in line.strip("|").split("|")]
            for line in (TRACES / "SOURCES.md").read_text().splitlines()
            if re.match(r"\| \S+ \| \d+ \|", line)]


def bookkeeping_calls(folder):
    """The table counts the tracer's own start and end records, which are not rows."""
    files = (gzip.open(path) if path.suffix == ".gz" else open(path, "rb")
             for path in folder.glob("*.pfw*") if path.suffix != ".zindex")
    count = 0
    for file in files:
        with file:
            try:
                for line in file:
                    count += b'"cat":"dftracer"' in line and b'"ph":"X"' in line
            except EOFError:
                pass
    return count


def test_every_folder_is_listed():
    folders = {str(path.parent.relative_to(TRACES)) for path in TRACES.rglob("*.pfw*")}
    assert folders == {row[0] for row in EXPECTED}


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row[0])
def test_totals(row):
    _, timed, aggregates, _, bad, microseconds, moved, _, failed = map(int, row[1:])
    document = report("--report", TRACES / row[0])
    calls = timed + aggregates - bookkeeping_calls(TRACES / row[0])
    assert sum(values(document, field="count").values()) == calls
    assert table(document)["totals"] == [microseconds * 1000]
    assert sum(t["totals"][0] for t in document["tables"] if t["metric"] == "bytes") == moved
    assert sum(filter(None, values(document, field="errors").values())) == failed
    assert re.findall(r"(\d+) unusable", " ".join(document["warnings"])) == [str(bad)] * (bad > 0)
    assert bool(document["warnings"]) == (bad > 0 or "killed" in row[0])


@pytest.mark.parametrize("name, expected",
                         json.loads((CORPUS / "folded" / "expected.json").read_text()).items())
def test_folded(name, expected):
    arguments = "--report", "--exact-names", CORPUS / "folded" / name
    flat = report(*arguments)
    inclusive = values(report("--children", *arguments))
    assert table(flat)["totals"] == [expected["total"]]
    assert sum(values(flat, field="count").values()) == expected["records"]
    for costs, top in (values(flat), expected["top_self"]), (inclusive, expected["top_inclusive"]):
        assert {symbol: costs[symbol] for symbol, _ in top} == dict(top)
        assert list(costs.values())[:len(top)] == [cost for _, cost in top]


def test_differential_agrees_with_inferno():
    folded = CORPUS / "folded"
    theirs = report(folded / "inferno-expected-default.txt")
    ours = report(folded / "inferno-before.txt", folded / "inferno-after.txt")
    for side in 0, 1:
        assert values(ours, side=side) == values(theirs, side=side)
