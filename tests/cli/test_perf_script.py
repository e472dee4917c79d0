"""The text of perf script."""

import random

import pytest
from product import DATA, error, report, run, table, values, write
from recording import costs, parse_script

RECORDED = DATA / "perf"
CHAINS = RECORDED / "chains.txt"
WITH_APP = ["--symfs", f"{RECORDED},flat"]


def read(text, *options):
    return report("--report", *options, "-", stdin=text.encode())


@pytest.mark.parametrize("name", ["chains", "dwarf", "group"])
@pytest.mark.parametrize("options", [[], ["--children"], ["-s", "comm,pid,tid,process,parent"],
                                     ["--time", "25%/2"]])
def test_text_compares_as_equal_to_its_recording(name, options):
    document = report("--strict", *WITH_APP, *options, RECORDED / f"{name}.data",
                      RECORDED / f"{name}.txt")
    for each in document["tables"]:
        assert values(document, each["metric"], side=1) == values(document, each["metric"]) != {}


@pytest.mark.parametrize("change", [
    lambda text: text, lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text,
    str.rstrip, str.expandtabs, lambda text: text.replace("\n\n", "\n")])
def test_costs_whatever_the_white_space(change):
    text = CHAINS.read_text()
    assert values(read(change(text), "--strict", "--children")) == costs(parse_script(text), True)


@pytest.mark.parametrize("header, key, metric, total", [
    ("app 7 cycles:", "app/7", "cycles", 1),
    ("Web Content 2 6/7 [001] 12.5: 30 cycles:uppp: ", "Web Content 2/7", "cycles:uppp", 30),
    ("   dd 7 12.000001: 30   cpu-clock/freq=49/: ", "dd/7", "cpu-clock/freq=49/", 30),
    (":-1 -1 [0] 1.5: sched:sched_switch: prev_pid=3 ==> x", ":-1/-1", "sched:sched_switch", 1)])
def test_header_forms(header, key, metric, total):
    document = read(f"{header}\n\t12 f (/a)\n", "--strict", "-s", "comm,tid")
    assert values(document, metric) == {key: total}


@pytest.mark.parametrize("separator", ["\n\t", "\n", "     "])
@pytest.mark.parametrize("frame, key", [
    ("12 add+0x4 (/opt/app (deleted))", "app (deleted)/add"),
    ("12 std::function<void (int)>::run(int) const+0x4 (/a)",
     "a/std::function<void (int)>::run(int) const"),
    ("12 _Z4worki (/a)", "a/work(int)"), ("12 [unknown] (/lib/libc.so)", "libc.so/[unresolved]"),
    ("12 JS:*f x.js:3 (/tmp/perf-7.map)", "[JIT] tid 7/JS:*f x.js:3"),
    ("12 f (/boot/vmlinux-6.1)", "[kernel.kallsyms]/f"), ("12 f (/lib/a-b.ko.xz)", "[a_b]/f")])
def test_frame_forms(frame, key, separator):
    assert values(read(f"app 7 1.5: 3 cycles:{separator}{frame}\n", "--strict")) == {key: 3}


def test_inlined_frames_source_lines_and_side_records_add_no_rows():
    document = read("app 7 1.4: PERF_RECORD_COMM exec: app:7/7\n"
                    "app 7 1.5: 3 cycles:\n\t12 inner+0x2 (inlined)\n\t12 outer+0x2 (/a)\n"
                    "  a.c:3\n\t34 main (/a)\n", "--strict", "--children")
    assert values(document) == {"a/outer": 3, "a/main": 3}


def test_unmapped_callers_are_dropped_and_warned_of():
    document = read("app 7 3 cycles:\n\t12 f (/a)\n\t99 [unknown] ([unknown])\n", "--children")
    assert values(document) == {"a/f": 3}
    assert "--call-graph dwarf" in document["warnings"][0]


@pytest.mark.parametrize("old, new, pairs", [
    ("cycles", "cpu-cycles:ppp", True), ("cycles:u", "cpu_core/cycles/upp", True),
    ("cycles:P", "cpu_core/cycles:ppp/", True), ("cycles:uk", "cpu/cpu-cycles,period=9/", True),
    ("cpu-clock:uhH", "cpu-clock/freq=49/u", True), ("cycles:u", "cycles:k", False),
    ("cycles", "cycles:u", False), ("cpu_core/cycles/", "cpu_atom/cycles/", False),
    ("cpu/event=0x3c/", "cpu/event=0xc0/", False), ("sched:wake", "sched:switch", False)])
def test_events_pair_by_meaning(tmp_path, old, new, pairs):
    sides = [write(tmp_path / f"{i}.txt", f"app 7 3 {name}: 12 f (/a)\n")
             for i, name in enumerate([old, new])]
    assert ("different things" not in run(*sides, status=0 if pairs else 2).stderr) == pairs


def test_counts_of_samples_do_not_pair_with_periods(tmp_path):
    bare = write(tmp_path / "bare.txt", "app 7 cpu-clock:u: 12 f (/a)\n")
    assert "different things" in error(bare, CHAINS)


def test_header_comments_become_facts():
    document = read("# hostname : node7\n# os release : 6.1.0-18-amd64\n"
                    "app 7 3 cycles: 12 f (/opt/app)\n")
    assert document["sides"][0]["meta"] == {"program": "app", "system": "Linux 6.1",
                                            "host": "node7"}


def test_cpu_selection_and_missing_fields():
    text = "app 7 [000] 1 cycles: 12 f (/a)\napp 7 [003] 2 cycles: 12 f (/a)\n"
    assert values(read(text, "-s", "cpu")) == {"0": 1, "3": 2}
    assert table(read(text, "--cpu", "1-3"))["totals"] == [2]
    assert "-F +time" in error("--report", "--time", "1,2", "-", stdin=text.encode())
    assert "-F +pid" in error("--report", "-s", "process", "-", stdin=text.encode())


def test_a_cut_never_makes_up_a_symbol():
    text, dice = CHAINS.read_text(), random.Random(1)
    known = costs(parse_script(text), True).keys()
    for cut in dice.sample(range(500, len(text)), 30):
        document = read(text[:cut], "--children")
        assert values(document).keys() <= known


def test_stray_lines_are_counted():
    document = read("app 7 3 cycles:\n\t12 f (/a)\n\nWarning: out of order\n\t12 g (/a)\n")
    assert values(document) == {"a/f": 3}
    assert "2 unusable lines" in document["warnings"][0]


def test_carriage_returns_alone_are_refused():
    text = CHAINS.read_bytes().replace(b"\n", b"\r")
    assert "CR alone" in error("--report", "-", stdin=text)
