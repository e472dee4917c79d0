"""Every sample Chrome trace against its expected sums, and clang's against its own totals."""

import json
import re
from collections import Counter

import pytest
from product import CORPUS, report, table, values

TRACES = CORPUS / "chrome-trace"


@pytest.mark.parametrize("name, expected",
                         json.loads((TRACES / "expected.json").read_text()).items())
def test_counts_and_sums(name, expected):
    counts, sums = Counter(), Counter()
    for span, (count, microseconds) in expected["count_and_summed_us_by_name"].items():
        row = re.sub(r"^async |(?<=^ProfilerStep)#\d+", "", span)
        counts[row] += count
        sums[row] += round(microseconds * 1000)
    document = report("--report", "--exact-names", "-s", "name", TRACES / name)
    assert values(document, field="count") == dict(counts)
    assert values(document) == dict(sums)
    assert document["warnings"] == []


@pytest.mark.parametrize("name", ["clang14-base.json", "clang14-variant.json"])
def test_nesting_gives_the_totals_that_clang_wrote(name):
    totals = {event["name"].removeprefix("Total "): event["dur"] * 1000
              for event in json.loads((TRACES / name).read_text())["traceEvents"]
              if event["name"].startswith("Total ")}
    document = report("--report", "--metric", "self", "--children", "-s", "name", TRACES / name)
    assert table(document)["totals"][0] == pytest.approx(totals["ExecuteCompiler"], abs=2000)
    for phase in "Frontend", "Backend", "Optimizer":
        assert values(document)[phase] == pytest.approx(totals[phase], abs=2000)
    # Its total also has the spans that were too short to be written.
    assert values(document)["Source"] == pytest.approx(totals["Source"], rel=0.01)


def test_pytorch_rank():
    document = report("--report", "-s", "rank", TRACES / "pytorch-cpu-only.json.gz")
    assert values(document, field="count") == {"34": 15}
