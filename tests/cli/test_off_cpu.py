"""The metric off-cpu, in constructed recordings."""

import json
import struct

import perf_file as pf
import pytest
from perf_file import chain, event, mmap, perf_data, raw_record, sample, words
from product import BUILD, cells, report, run, table, values, write

SWITCH, SWITCH_CPU_WIDE, OUT, PREEMPTED = 14, 15, 1 << 13, 1 << 14
SWITCHES = "context-switches/period=1/"
KERNEL_TEXT = 0xffffffff81000000
MAIN, LOCK, SLEEP = 0x1008, 0x2008, 0x3008
MAPS = [mmap("/none/main", 0x1000), mmap("/none/lock", 0x2000), mmap("/none/sleep", 0x3000),
        mmap("[kernel.kallsyms]_text", KERNEL_TEXT, pid=2**32 - 1, mode=pf.KERNEL)]


def events(period=1, switch_records=True):
    return [event(fields=pf.CALLCHAIN, flags=switch_records << 26),
            event(SWITCHES, config=3, fields=pf.CALLCHAIN, period=period)]


def switch(time, misc=0, tid=pf.PID, kind=SWITCH):
    other_thread = struct.pack("<II", 7, 7) * (kind == SWITCH_CPU_WIDE)
    return raw_record(kind, other_thread + struct.pack("<II", pf.PID, tid) + words(time, 0, 1),
                      misc)


def leave(time, *user_part, tid=pf.PID, misc=OUT, kind=SWITCH):
    stack = chain(pf.IN_KERNEL, KERNEL_TEXT, KERNEL_TEXT + 64, *user_part)
    return (sample(KERNEL_TEXT, time=time, tid=tid, mode=pf.KERNEL, of=1, tail=stack)
            + switch(time + 1, misc, tid, kind))


def wait(start, end, function, tid=pf.PID, kind=SWITCH, misc=OUT):
    return (leave(start, pf.IN_USER, function, MAIN, tid=tid, misc=misc, kind=kind)
            + switch(end, 0, tid, kind))


def recording(path, *records, **options):
    busy = sample(MAIN, 50, time=5, tail=chain(pf.IN_USER, MAIN))
    return write(path, perf_data(*MAPS, busy, *records, events=events(**options)))


@pytest.fixture
def waits(tmp_path):
    def read(*records, flags=()):
        path = recording(tmp_path / "perf.data", *records)
        return values(report("--report", "--strict", "-s", "dso", *flags, path), "off-cpu")
    return read


@pytest.mark.parametrize("kind", [SWITCH, SWITCH_CPU_WIDE])
def test_a_stack_is_charged_until_its_thread_returns(waits, kind):
    records = [wait(100, 1100, SLEEP, kind=kind), wait(200, 230, LOCK, tid=101, kind=kind),
               wait(300, 2300, LOCK, tid=101, kind=kind), wait(1200, 1204, SLEEP, kind=kind)]
    assert waits(*records) == {"sleep": 1000 + 4, "lock": 30 + 2000}
    assert waits(*records, flags=["--children"]) == {"sleep": 1004, "lock": 2030, "main": 3034}
    assert waits(*records, flags=["-s", "tid"]) == {"100": 1004, "101": 2030}


def test_being_preempted_is_not_waiting(waits):
    assert waits(wait(100, 900, LOCK, misc=OUT | PREEMPTED), wait(1000, 1007, SLEEP)) == {
        "sleep": 7}


def test_a_wait_needs_its_start_and_its_end(waits):
    end_was_lost = leave(100, pf.IN_USER, LOCK) + switch(500, OUT) + switch(600)
    never_ends = leave(900, pf.IN_USER, LOCK)
    assert waits(switch(50), end_was_lost, wait(700, 710, SLEEP), switch(800), never_ends) == {
        "sleep": 10}


def test_a_stack_with_no_user_frames_keeps_the_kernels(waits):
    assert waits(leave(100), switch(130)) == {"[kernel.kallsyms]": 30}


def test_user_frames_that_come_after_the_wait(waits):
    later = pf.side_record(22, words(77) + chain(SLEEP, MAIN), time=150)
    assert waits(leave(100, pf.DEFERRED, 77), switch(140), later, flags=["--children"]) == {
        "sleep": 40, "main": 40}


@pytest.mark.parametrize("options", [{"period": 2}, {"switch_records": False}])
def test_it_needs_every_switch_and_the_records(tmp_path, options):
    path = recording(tmp_path / "perf.data", wait(100, 200, SLEEP), **options)
    assert [each["metric"] for each in report("--report", path)["tables"]] == [
        "cpu-clock", SWITCHES]


def test_waits_without_samples_get_a_warning(tmp_path):
    path = recording(tmp_path / "perf.data", switch(100, OUT), switch(200))
    assert "has waits but no samples" in run("--report", path).stderr


def test_by_hand_its_table_is_shown_on_request(tmp_path):
    path = recording(tmp_path / "perf.data", wait(100, 200, SLEEP))
    assert "sleep" not in run("--report", "-q", "-s", "dso", path).stdout
    assert "sleep" in run("--report", "-q", "-s", "dso", "--metric", "off-cpu", path).stdout


def test_a_summary_keeps_it(tmp_path):
    path = recording(tmp_path / "perf.data", wait(100, 200, SLEEP))
    run("-o", tmp_path / "summary", path, program=BUILD / "dft-summarize")
    assert values(report("--report", "-s", "dso", tmp_path / "summary"), "off-cpu") == {
        "sleep": 100}


@pytest.mark.parametrize("flags", [[], ["--children"]])
def test_it_leads_in_a_folder_even_if_the_baseline_never_waits(tmp_path, flags):
    manifest = {"version": 1, "off_cpu": True, "old": [], "new": []}
    for number in range(3):
        for side, records in ("old", []), ("new", [wait(100, 899 + number, SLEEP)]):
            recording(tmp_path / side / f"{number}.data", *records)
            manifest[side].append({"path": f"{side}/{number}.data"})
    write(tmp_path / "record.json", json.dumps(manifest))
    document = report("-s", "dso", *flags, tmp_path)
    assert [each["metric"] for each in document["tables"]] == ["off-cpu", "cpu-clock", SWITCHES]
    assert table(document)["unit"] == "ns" and values(document, side=1)["sleep"] == 800
    assert document["warnings"] == []
    shown = [row[-1] for row in cells("-s", "dso", *flags, tmp_path)]
    assert shown[-1] == "main" and "[kernel.kallsyms]" not in shown


def embedded_wait(length, *stack, cut=0):
    """As BPF writes it: in the kernel, in whichever thread ran last, and with a period of 0."""
    raw = (struct.pack("<II", pf.PID, 101) + words(length) + chain(pf.IN_USER, *stack) + words(0)
           + bytes(4))
    return sample(0, 0, pid=7, mode=pf.KERNEL, tail=struct.pack("<I", len(raw) - cut) + raw)


@pytest.mark.parametrize("fields, waits", [
    (pf.RAW, [embedded_wait(700, LOCK, MAIN), embedded_wait(20, SLEEP, MAIN)]),
    (pf.CALLCHAIN, [sample(at, length, tid=101, tail=chain(pf.IN_USER, at, MAIN))
                    for at, length in ((LOCK, 700), (SLEEP, 20))])], ids=["embedded", "plain"])
def test_both_layouts_of_perfs_own_off_cpu_samples(tmp_path, fields, waits):
    path = write(tmp_path / "perf.data", perf_data(
        *MAPS, *waits, events=[event("offcpu-time", config=10, fields=fields)]))
    document = report("--report", "--strict", "-s", "tid,dso", path)
    assert table(document)["unit"] == "ns"
    assert values(document) == {"101/lock": 700, "101/sleep": 20}
    assert values(report("--report", "--children", "-s", "dso", path))["main"] == 720


def test_an_embedded_wait_that_is_cut_short_is_reported(tmp_path):
    path = write(tmp_path / "perf.data", perf_data(
        *MAPS, embedded_wait(5, LOCK), embedded_wait(700, LOCK, MAIN, cut=24),
        events=[event("offcpu-time", config=10, fields=pf.RAW)]))
    document = report("--report", "-s", "dso", path)
    assert values(document) == {"lock": 5} and "malformed" in document["warnings"][0]
