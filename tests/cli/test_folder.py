"""dft-diff FOLDER: the report of a dft-record folder, and the costs of its whole runs."""

import csv
import json
import os
import shutil

import pytest
from perf_file import mmap, perf_data, sample
from product import DATA, cells, error, report, rows, run, table, values, write
from terminal import Terminal

FOLDERS = DATA / "folders"
CPU = "cpu-clock:u"
COSTS = ["wall-time", "user-time", "system-time", "peak-memory"]
MS = 10**6


@pytest.fixture
def folder(tmp_path):
    """Its wall time grows from 31 ms to 91 ms, and nothing else changes."""
    return shutil.copytree(FOLDERS / "version-1", tmp_path / "moved", symlinks=True)


def amend(folder, without=None, **members):
    manifest = {**json.loads((folder / "record.json").read_text()), **members}
    for each in manifest["old"] + manifest["new"] if without else []:
        del each[without]
    write(folder / "record.json", json.dumps(manifest))
    return folder


def metrics(*arguments):
    return [each["metric"] for each in report(*arguments)["tables"]]


def verdict(metric, *arguments):
    return rows(report(*arguments), metric)[metric]["vs"][0]["verdict"]


def listed(folder):
    return [*sorted(folder.glob("old/*.data")), "--vs", *sorted(folder.glob("new/*.data"))]


@pytest.mark.parametrize("name, costs", [("0.2.0", []), ("version-1", COSTS)])
def test_a_folder_stands_for_its_runs_and_binaries(name, costs):
    folder = FOLDERS / name
    document = report("--children", folder)
    assert [each["metric"] for each in document["tables"]] == [CPU, *costs]
    assert table(document) == table(
        report("--children", "--buildid-dir", folder / "binaries", *listed(folder)))
    assert "app/checksum" in rows(document)


@pytest.mark.parametrize("flag", ["--buildid-dir", "--symfs"])
def test_flags_take_the_place_of_its_binaries(folder, tmp_path, flag):
    assert list(rows(report(flag, tmp_path, folder))) == ["app/[unresolved]"]


def test_an_old_folder_of_another_recorder(tmp_path):
    for side, weight in ("old", 10), ("new", 20):
        for number in 1, 2, 3:
            write(tmp_path / side / f"0{number}" / "out", f"main;work {weight + number}\n")
            write(tmp_path / side / f"0{number}.log", "")
    assert values(report(tmp_path), side=1) == {"work": 22}


def test_copies_of_files_without_a_build_id_are_trusted(tmp_path):
    original = write(tmp_path / "app", "since replaced")
    folder = tmp_path / "folder"
    recording = write(folder / "run.data", perf_data(
        mmap(original, 0x400000), mmap("//anon", 0x5000), sample(0x400180, 1), sample(0x5008, 2)))
    os.utime(recording, (1, 1))
    write(folder / "files" / original.relative_to("/"), (DATA / "perf" / "app").read_bytes())
    write(folder / "files/tmp/perf-100.map", "5000 10 jitted\n")
    runs = [{"path": "run.data"}]
    write(folder / "record.json", json.dumps({"version": 1, "old": runs, "new": runs}))
    document = report("-s", "symbol", folder)
    assert values(document) == {"spin": 1, "jitted": 2} and document["warnings"] == []


def test_costs_have_values_and_verdicts(folder):
    document = report(folder)
    assert [table(document, name)["unit"] for name in COSTS] == ["ns", "ns", "ns", "bytes"]
    assert [values(document, name, side=1)[name] for name in COSTS] == [
        91 * MS, 25 * MS, 2 * MS, (4 << 20) + 4096]
    assert verdict("wall-time", folder) == "worse" and verdict("user-time", folder) == "noise"


def test_costs_take_few_lines_at_the_end(folder):
    lines = run("--width", "80", folder).stdout.splitlines()
    assert lines[-6] == "" and [line.split()[-1] for line in lines[-4:]] == COSTS
    assert len({line.rindex(" ") for line in lines[-4:]}) == 1


@pytest.mark.parametrize("flags", [["-q"], ["-t", ","]])
def test_programs_get_costs_only_by_asking(folder, flags):
    assert "wall-time" not in run(*flags, folder).stdout
    for name in "wall-time", "all":
        assert "worse" in run(*flags, "--metric", name, folder).stdout


@pytest.mark.parametrize("flags", [
    ["-s", "comm"], ["--children"], ["--tree", "callers"], ["--zoom", "symbol=spin"],
    ["--symbols", "spin"], ["--per", "total"]])
def test_costs_and_profiles_leave_each_other_alone(folder, flags):
    alone = cells(*flags, "--buildid-dir", folder / "binaries", *listed(folder))
    assert cells(*flags, folder) == alone + cells(folder)[-4:]


def test_exports_keep_their_fields_and_stacks(folder):
    def exported(kind):
        return [run("--format", kind, *paths).stdout.splitlines()
                for paths in ([folder], ["--buildid-dir", folder / "binaries", *listed(folder)])]
    ours, alone = exported("folded")
    assert ours == alone
    ours, alone = (list(csv.reader(lines)) for lines in exported("csv"))
    assert ours[:-4] == alone
    assert [record[0] for record in ours[-4:]] == COSTS


def test_units_of_work_divide_times_but_not_memory(folder):
    document = report("--per", "1,7", folder)
    assert values(document, "wall-time", side=1) == {"wall-time": 13 * MS}
    assert values(document, "peak-memory", side=1) == values(document, "peak-memory")


def test_the_gate_judges_costs_only_if_they_are_named(folder):
    gate = ["--fail-on", "worse,total", folder]
    run(*gate)
    run("--metric", "all", *gate)
    assert run("--metric", "wall-time", *gate, status=1).stderr.count("worse: wall-time, ") == 1
    amend(folder, without="path")
    assert "use the conditions wall and memory" in error(*gate)
    assert "judged no profile" in run("--fail-on", "worse,memory", folder).stderr
    run("--fail-on", "worse,wall", folder, status=1)


def test_a_folder_taken_for_one_run_gets_a_warning(folder):
    assert "holds both sides of a dft-record" in run("--report", folder).stderr


def test_runs_that_were_only_timed(folder):
    assert metrics(amend(folder, without="path")) == COSTS
    assert [row[-1] for row in cells("-q", folder)] == COSTS
    assert "keys and filters do not apply" in run("-s", "comm", folder).stderr
    assert "no call stacks" in error("--tree", "callers", folder)
    assert "needs traces" in error("--format", "arrow", folder)


def test_a_duet_has_no_wall_time(folder):
    assert metrics(amend(folder, without="wall_time", duet=True)) == [CPU, *COSTS[1:]]


def test_each_look_halves_alpha(folder):
    old, new = ([{"user_time": time * MS} for time in times]
                for times in ([100, 110, 120], [130, 146, 150]))
    assert verdict("user-time", amend(folder, old=old, new=new, look=0)) == "worse"
    assert verdict("user-time", amend(folder, look=5)) == "noise"
    assert verdict("user-time", "--alpha", "0.4", amend(folder, look=3)) == "worse"


@pytest.mark.parametrize("members, cause", [
    ({"version": 2}, "needs a newer dft-diff"), ({"version": None}, 'no "version"'),
    ({"old": 3}, '"old" is not a list'), ({"old": [3]}, '"old" is not a list'),
    ({"new": []}, "no finished run of the new command"), ({"new": [{}]}, "new run 1: it has"),
    ({"new": [{"path": 1}]}, "not a path"), ({"new": [{"wall_time": -1}]}, '"wall_time" is not'),
    ({"new": [{"wall_time": 1}]}, "only some of its runs"), ({"look": 0.5}, '"look" is not'),
    ({"duet": 1}, "neither true nor false"),
    ({"duet": True, "new": [{"path": "new/01.data"}]}, "as many runs")])
def test_a_wrong_manifest_is_named(folder, members, cause):
    message = error(amend(folder, **members))
    assert f"'{folder}/record.json'" in message and cause in message


def test_a_damaged_manifest_is_named(folder):
    whole = (folder / "record.json").read_text()
    for text in "[]", "\0", whole + "}", *(whole[:end] for end in range(0, len(whole) - 2, 41)):
        write(folder / "record.json", text)
        assert f"'{folder}/record.json'" in error(folder)


def test_unknown_members_are_ignored(folder):
    assert metrics(amend(folder, later={"old": [1]})) == [CPU, *COSTS]


def test_output_overwrites_none_of_its_files(folder):
    for path in folder / "record.json", folder / "new/02.data", next(folder.rglob("elf")):
        assert "is one of the inputs" in error("--format", "json", "--output", path, folder)
    for _ in range(2):
        run("--output", folder / "report.json", folder)


@pytest.mark.parametrize("profiled", [True, False])
def test_the_browser(folder, profiled):
    terminal = Terminal(folder.parent)
    try:
        if profiled:
            terminal.browse("moved")
            terminal.press("m Enter", "row 1 of", without="Break the row down")
            terminal.press("Tab", r"worse +wall-time")
        else:
            terminal.browse(amend(folder, without="path"))
        terminal.press("Tab", r"noise +user-time")
        terminal.quit_browser()
        terminal.wait("status 0")
    finally:
        terminal.close()
