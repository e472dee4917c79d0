"""Every rapidsmpf sample against the report lines and the figures that it holds."""

import json
import re
import shutil

import pytest
from product import CORPUS, cells, error, report, run, values

SAMPLES = CORPUS / "rapidsmpf"
ENTRY = re.compile(r"^ - (\S+): +(.*)$", re.MULTILINE)


def summaries(path):
    return {name: text for text, name in cells("--report", "--columns", "summary", path)}


def report_lines(name):
    return dict(ENTRY.findall((SAMPLES / name).read_text()))


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.report.txt")), ids=lambda path: path.name)
def test_a_report_gives_its_own_lines(path):
    expected = {name: re.sub(r"\(avg (.*)\)", r"| avg \1", text)
                for name, text in report_lines(path.name).items()}
    assert expected and expected.items() <= summaries(path).items()
    assert run("--strict", "--report", path).stderr == ""


@pytest.mark.parametrize("side", ["base", "variant"])
@pytest.mark.parametrize("form", ["constructed-{}.bin", "constructed-ranks-{}"])
def test_binary_and_merged_ranks_give_the_report(side, form):
    assert summaries(SAMPLES / form.format(side)) == report_lines(f"constructed-{side}.report.txt")


@pytest.mark.parametrize("side, hits", [("base", 706), ("variant", 496)])
def test_json_gives_the_report_but_for_its_formatters(side, hits):
    expected = report_lines(f"constructed-{side}.report.txt")
    del expected["not-recorded"]
    expected["cache-lookups"] = f"{hits} (count 800)"
    assert summaries(SAMPLES / f"constructed-{side}.json") == expected


@pytest.mark.parametrize("other, tolerance", [("json", 1e-5), ("report.txt", 5e-3)])
def test_forms_of_one_run_agree(other, tolerance):
    document = report(SAMPLES / "constructed-variant.bin", SAMPLES / f"constructed-variant.{other}")
    metrics = [table["metric"] for table in document["tables"]]
    assert metrics == ["bytes", "time", "stream-delay", "hit-rate", "value"]
    for metric in metrics:
        binary, text = ({name: value for name, value in values(document, metric, side).items()
                         if value} for side in (0, 1))
        assert text == pytest.approx(binary, rel=tolerance)


def test_early_layout():
    early = report("--report", SAMPLES / "constructed-early-layout.bin")
    assert values(early, "bytes", field="count")["alloc-device"] == 100


def test_each_rank_is_a_row():
    folder = SAMPLES / "constructed-ranks-variant"
    found = values(report("--report", "-s", "name,rank", folder), "time")
    for rank in range(4):
        stats = json.loads((folder / f"rank{rank}.json").read_text())["statistics"]
        assert found[f"event-loop-total/{rank}"] == pytest.approx(
            stats["event-loop-total"]["value"] * 1e9, rel=1e-5)


def test_trailing_comma():
    document = report("--strict", "--report", SAMPLES / "docs-2026-08-trailing-comma.json")
    assert values(document, "stream-delay")["alloc-device"] == pytest.approx(26.44e6)


def test_memory_records_pair_across_paths_and_lines():
    document = report(SAMPLES / "docs-2026-02.json", SAMPLES / "shuffle-spill.report.txt")
    assert values(document, "peak_bytes")["split_and_pack"] == 300029371
    assert values(document, "peak_bytes", 1)["split_and_pack"] == 20 << 30
    assert values(document, "num_calls", 1)["unpack_and_concat"] == 8


def test_interleaved_ranks_have_sums_only():
    log = SAMPLES / "shuffle-interleaved-ranks.log.txt"
    assert values(report("--report", log), "time")["event-loop-total"] == pytest.approx(
        346.51e6 + 398.49e6)
    assert "interleaved" in error("--report", "-s", "+rank", log)


def test_nothing_recorded():
    assert "disabled" in error("--report", SAMPLES / "constructed-disabled.bin")
    assert "no usable rapidsmpf" in error("--report", SAMPLES / "constructed-empty.json")


@pytest.mark.parametrize("name", ["constructed-base.bin", "constructed-base.json",
                                  "shuffle-spill.report.txt"])
def test_the_name_does_not_matter(tmp_path, name):
    assert summaries(shutil.copy(SAMPLES / name, tmp_path / "x.folded")) == summaries(
        SAMPLES / name)
