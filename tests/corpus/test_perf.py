"""perf.data and perf script files from many versions and machines, against perf's own figures."""

import csv
import gzip
import json
from collections import Counter

import pytest
from product import CORPUS, report, run, table, values, write

RECORDINGS = """arm64-branch-hwidx arm64-zstd armv7-6events branch callgraph fixed-period forkexit
    group hybrid i686-6events lost-samples pipe-group pipe-old pipe-zstd2-dwarf
    raw-callgraph-branch remmap""".split()
EXACT = "--strict", "--exact-names"
SCRIPTS = CORPUS / "perf-script"
COLLAPSED = """cpp-stacks-std-function go-stacks perf-cycles-instructions-01 perf-dd-stacks-01
    perf-java-stacks-02 perf-js-stacks-01 perf-rust-Yamakaky-dcpu two-events-header""".split()


def recording(name):
    return CORPUS / "perf" / f"{name}.data"


def expected_rows(name):
    with open(CORPUS / "perf" / f"{name}.expected.tsv") as file:
        return [(row["event"], row["comm"], row["dso"], int(row["samples"]), int(row["period"]))
                for row in csv.DictReader(file, delimiter="\t")]


def actual_rows(*arguments, **options):
    document = report("--report", "--strict", "-s", "comm,dso", *arguments, **options)
    return [row for each in document["tables"]
            for row in sorted((each["metric"], row["key"]["comm"], row["key"]["dso"],
                               row["values"][0]["count"], row["values"][0]["value"])
                              for row in each["rows"])]


@pytest.mark.parametrize("name", RECORDINGS)
def test_samples_and_periods_match_perf_report(name):
    assert actual_rows(recording(name)) == expected_rows(name)


@pytest.mark.parametrize("name", RECORDINGS)
def test_gzip_changes_nothing(name, tmp_path):
    packed = write(tmp_path / "perf.data.gz", gzip.compress(recording(name).read_bytes(), 1))
    assert actual_rows(packed) == expected_rows(name)


@pytest.mark.parametrize("name", [name for name in RECORDINGS if name.startswith("pipe")])
def test_pipe_mode_on_standard_input(name):
    assert actual_rows("-", stdin=recording(name).read_bytes()) == expected_rows(name)


@pytest.mark.parametrize("name", RECORDINGS)
def test_reading_stacks_keeps_the_totals(name, tmp_path):
    totals = Counter()
    for event, _, _, _, period in expected_rows(name):
        totals[event] += period
    document = report("--report", "--strict", "--children", "--symfs", tmp_path, recording(name))
    assert {each["metric"]: each["totals"][0] for each in document["tables"]} == totals


@pytest.mark.parametrize("variant", ["branch", "hybrid", "arm64-zstd", "lost-samples"])
def test_cycles_pair_however_they_are_spelled(variant):
    cycles = sum(row[4] for row in expected_rows(variant) if "cycles" in row[0])
    assert table(report(recording("callgraph"), recording(variant)))["totals"][1] == cycles


def test_losses_and_a_wider_range_are_warned_of():
    warnings = run(recording("callgraph"), recording("lost-samples")).stderr
    assert "lost 2 samples" in warnings
    assert "code system-wide" in warnings and "code of chosen processes" in warnings


@pytest.mark.parametrize("name", ["base.txt", "variant.txt"])
def test_script_costs(name):
    expected = json.loads((SCRIPTS / "expected.json").read_text())[name]
    own = report("--report", *EXACT, "-s", "symbol", SCRIPTS / name)
    inclusive = report("--report", *EXACT, "--children", "-s", "symbol", SCRIPTS / name)
    assert table(own)["totals"] == [expected["total"]]
    assert sum(values(own, field="count").values()) == expected["records"]
    assert dict(expected["top_self"]).items() <= values(own).items()
    assert dict(expected["top_inclusive"]).items() <= values(inclusive).items()


def as_collapsed(symbol):
    """A name as stackcollapse-perf.pl writes it."""
    if symbol.startswith("["):
        return "[unresolved]"
    if ".(" not in symbol:
        symbol = symbol.split("(")[0]
    return symbol.replace(";", ":").replace('"', "").replace("'", "")


@pytest.mark.parametrize("name", COLLAPSED)
def test_script_agrees_with_stackcollapse(name):
    expected, actual = Counter(), Counter()
    for line in (SCRIPTS / f"{name}.folded").read_text().splitlines():
        stack, weight = line.rsplit(" ", 1)
        frames = stack.split(";")
        expected[frames[0], as_collapsed(frames[-1])] += int(weight)
    # stackcollapse-perf.pl loses a last sample that has no blank line after it.
    text = (SCRIPTS / f"{name}.txt").read_bytes().rpartition(b"\n\n")[0] + b"\n"
    document = report("--report", *EXACT, "-s", "comm,symbol", "-", stdin=text)
    for row in table(document)["rows"]:
        key = row["key"]["comm"].replace(" ", "_"), as_collapsed(row["key"]["symbol"])
        actual[key] += row["values"][0]["value"]
    assert actual == expected


def test_script_without_call_chains():
    expected = Counter()
    for line in (SCRIPTS / "no-callchain.txt").read_text().splitlines():
        words = line.split()
        expected[words[6].split("+")[0]] += int(words[3])
    document = report("--report", *EXACT, "-s", "symbol", SCRIPTS / "no-callchain.txt")
    assert values(document) == expected
