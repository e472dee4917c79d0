"""The YAML of llvm-exegesis, and its clusters."""

import subprocess

import pytest
from product import DFT_DIFF, cells, environment, error, report, rows, run, values, write


def point(opcode, value, mode="latency", config="", failure="", key=None):
    return f"""---
mode:            {mode}
key:
  instructions:
    - '{opcode} RAX RAX'
    - 'OTHER RAX'
  config:          '{config}'
  register_initial_values:
cpu_name:        haswell
llvm_triple:     x86_64-unknown-linux-gnu
measurements:
  - {{ key: {key or mode}, value: {value}, per_snippet_value: 99 }}
error:           '{failure}'
info:            Repeating one instruction, serially
...
"""


def points(path, **measured):
    return write(path, "".join(point(opcode, value) for opcode, each in measured.items()
                               for value in each))


def clusters(*arguments):
    return values(report("-s", "cluster", *arguments), field="count")


def test_points_match_on_mode_opcode_and_config(tmp_path):
    path = write(tmp_path / "run", point("A", 1) + point("A", 2, config="wide") + point("A", 5)
                 + point("A", 0.5, "inverse_throughput", key="latency"))
    document = report(path, path)
    assert values(document, "latency") == {"A": 3, "A [wide]": 2}
    assert values(document, "inverse_throughput") == {"A": 0.5}
    assert document["warnings"] == []
    assert values(report("--report", "-s", "+config", path)) == {"A/": 3, "A/wide": 2}


def test_extents_of_negative_values_in_several_files(tmp_path):
    points(tmp_path / "a.yaml", A=[-1])
    points(tmp_path / "b.yaml", A=[-3])
    assert cells("--report", tmp_path)[0][1] == "-2 cycles [-3 cycles;-1 cycles]"


def test_old_keys(tmp_path):
    text = point("A", 2, "uops", key="'3', debug_string: Port0")
    text = text.replace("mode:            uops\n", "")
    text = text.replace("  instructions:", "  mode: uops\n  opcode_name: OLD\n  unused:")
    assert values(report("--report", write(tmp_path / "run", text)), "Port0") == {"OLD": 2}


def test_errors_are_counted_and_are_not_damage(tmp_path):
    path = write(tmp_path / "run", point("A", 1) + point("B", 2, failure="crashed") * 2)
    document = report("--strict", "--report", path)
    assert values(document) == {"A": 1}
    assert "skipped 2 points" in document["warnings"][0] and "B: crashed" in document["warnings"][0]


@pytest.mark.parametrize("bad", [
    point("B", "{"), point("B", ".nan"), point("B", 1, "speed"), "---\n" + "[" * 100000 + "\n",
], ids=["syntax", "nan", "mode", "deep"])
def test_a_bad_point_costs_no_other(tmp_path, bad):
    path = write(tmp_path / "run", point("A", 1) + bad + point("C", 3))
    assert values(report("--report", path)) == {"A": 1, "C": 3}
    assert "damaged" in error("--strict", "--report", path)


@pytest.mark.parametrize("save", [
    lambda text: text.replace("\n", " \r\n\r\n"), lambda text: text.replace("...\n", "").rstrip(),
    lambda text: text.replace("---", "Check generated assembly with: objdump: -d\n---"),
    lambda text: text[len("---\n"):]])
def test_saved_another_way(tmp_path, save):
    path = write(tmp_path / "run", save(point("A", 1) + point("B", 2)))
    assert values(report("--strict", "--report", path)) == {"A": 1, "B": 2}


def test_dbscan(tmp_path):
    path = points(tmp_path / "run", EDGE=[0.5], A=[1, 1.25], B=[1.5], FAR=[9], C=[4, 4, 4],
                  SPLIT=[1, 4, 20])
    assert clusters("--report", "--cluster-epsilon", "0.5", path) == {
        "0: A, B, EDGE": 4, "1: C": 3, "2 (unstable): SPLIT": 2, "noise: FAR, SPLIT": 2}
    assert "0/EDGE" in rows(report("--report", "--cluster-epsilon", "0.5", "-s", "cluster,name",
                                   path))
    assert all(row["vs"][0]["diff"] == 0
               for row in rows(report("-s", "cluster", path, path)).values())


def test_naive_clusters(tmp_path):
    path = points(tmp_path / "run", B=[1, 1.11], A=[1, 1.09])
    assert clusters("--report", "--clustering", "naive", path) == {"0: A": 2, "1 (unstable): B": 2}


def test_the_baseline_groups_both_sides(tmp_path):
    document = report("-s", "cluster", points(tmp_path / "old", A=[1, 1], B=[1]),
                      points(tmp_path / "new", A=[1], B=[7], C=[1]))
    assert values(document, side=1) == {"0: A, B": 4, "not in the baseline: C": 1}


def test_clusters_need_the_same_measurements(tmp_path):
    path = write(tmp_path / "run", point("A", 1, "uops", key="P0")
                 + point("B", 1, "uops", key="P1"))
    assert "only one of A and B has the measurement P0" in error("--report", "-s", "cluster", path)
    assert run("--report", path).stderr == ""


def test_truncation():
    content = (point("A", 1) + point("B", 2)).encode()
    for end in range(0, len(content), 5):
        result = subprocess.run([DFT_DIFF, "--report", "-s", "cluster", "-"], input=content[:end],
                                capture_output=True, env=environment())
        assert result.returncode in (0, 2), result.stderr


@pytest.mark.parametrize("query, expected", [
    ("name == 'ADD'", {"0: ADD": 1}), ("cluster ~ 'SUB' and name != 'SUB'", {"0: ADD": 1}),
    ("cluster ~ 'SUB'", {"0: ADD, SUB": 1.03125}),
])
def test_a_cluster_lists_what_the_query_keeps(tmp_path, query, expected):
    path = points(tmp_path / "p", ADD=[1] * 3, SUB=[1.0625] * 3, MUL=[3] * 3)
    assert values(report("--report", "-s", "cluster", "--query", query, path)) == expected


@pytest.mark.parametrize("marker", ["---\n", ""], ids=["opened", "bare"])
@pytest.mark.parametrize("before", ["mode:", "error:"])
def test_a_point_over_the_limit_is_damage(tmp_path, marker, before):
    comments = f"# {'x' * 1022}\n" * 4096
    large = point("B", 2).replace("---\n", marker).replace(before, comments + before)
    document = report("--report", write(tmp_path / "run", point("A", 1) + large + point("C", 3)))
    assert values(document) == {"A": 1, "C": 3}
    assert "limit of 4 MiB" in document["warnings"][0]
