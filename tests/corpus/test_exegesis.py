"""Every llvm-exegesis sample against the clusters that the tool's own analysis found."""

import csv
import json
import re
from collections import Counter

import pytest
from product import CORPUS, error, report, rows, values

SAMPLES = CORPUS / "exegesis"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())


def analyse(name):
    stem, options = name.split(".", 1)
    flags = ["--cluster-min-points", "1"] if "n1" in options else []
    if "naive" in options:
        flags += ["--clustering", "naive"]
    if epsilon := re.search(r"eps(\d\.\d+)", options):
        flags += ["--cluster-epsilon", epsilon[1]]
    return report("--report", "-s", "cluster", *flags, SAMPLES / f"{stem}.yaml")


@pytest.mark.parametrize("name", EXPECTED)
def test_clusters_have_the_expected_points(name):
    document = analyse(name)
    labels = {tuple(label.split(": ")[1].split(", ")): label for label in rows(document)}
    assert sorted(labels) == sorted(tuple(cluster["opcodes"]) for cluster in EXPECTED[name])
    for cluster in EXPECTED[name]:
        label = labels[tuple(cluster["opcodes"])]
        assert ("unstable" in label, "noise" in label) == (
            cluster["kind"] == "unstable", cluster["kind"] == "noise")
        for table, extents in zip(document["tables"], cluster["avg_min_max"], strict=True):
            found = rows(document, table["metric"])[label]["values"][0]
            assert [found["mean"], found["min"], found["max"]] == pytest.approx(extents, abs=1e-6)
            assert found["count"] == cluster["points"]


@pytest.mark.parametrize("name", EXPECTED)
def test_clusters_have_the_numbers_of_the_csv(name):
    with open(SAMPLES / name) as file:
        header, *points = filter(None, csv.reader(file))
    document = analyse(name)
    assert [table["metric"] for table in document["tables"]] == header[4:]
    assert {re.match(r"\d+", label)[0]: count
            for label, count in values(document, field="count").items()
            if not label.startswith("noise")} == Counter(point[0] for point in points)


def test_the_baseline_groups_both_sides():
    document = report("-s", "cluster", SAMPLES / "constructed-base.yaml",
                      SAMPLES / "constructed-variant.yaml")
    moved = rows(document)["1: ADDPSrr, IMUL64rr, POPCNT64rr"]["values"][1]
    assert (moved["count"], round(moved["min"]), round(moved["max"])) == (9, 1, 4)
    assert "not in the baseline: LZCNT64rr" in rows(document)
    assert any("skipped 1 point" in warning for warning in document["warnings"])


@pytest.mark.parametrize("name, cause", [("llvm19-empty-measurements", "no measurements"),
                                         ("llvm19-measurement-skipped", "skipped 3 points")])
def test_no_measurements(name, cause):
    assert cause in error("--report", SAMPLES / f"{name}.yaml")
