"""The text of perf script."""

import random

import pytest
from product import DATA, error, report, run, table, values, write
from recording import compile_program, costs, parse_script, perf, record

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
    ("cycles:P", "armv8_pmuv3_0/cycles/P", True), ("cpu/cycles/", "armv8_pmuv3/cpu_cycles/", True),
    ("instructions:u", "armv9_neoverse_v2/inst_retired/u", True),
    ("armv8_pmuv3_0/cycles/", "armv8_pmuv3_1/cycles/", False),
    ("armv8_cortex_a53/cycles/", "armv8_cortex_a72/cycles/", False),
    ("cpu/event=0x11/", "armv8_pmuv3_0/event=0x11/", False),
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


def test_saved_text_with_other_fields_and_names():
    document = report("--strict", RECORDED / "script-plain.txt", RECORDED / "script-misc.txt")
    assert table(document)["totals"] == [5_000_000, 5_000_000]
    assert values(document, side=1) == values(document)
    assert values(read((RECORDED / "script-dsoff.txt").read_text())) == {"app/hot": 750_000}
    document = report(RECORDED / "arm-old.txt", RECORDED / "arm-new.txt")
    assert [each["totals"] for each in document["tables"]] == [[250_000, 250_000]]


@pytest.mark.parametrize("pmus", [("cpu_core", "cpu_atom"), ("armv8_pmuv3_0", "armv8_pmuv3_1")])
def test_the_cores_of_a_hybrid_cpu_pair_in_any_order(tmp_path, pmus):
    lines = [f"app 7 {i + 1} {pmu}/cycles/P: 12 f (/a)\n" for i, pmu in enumerate(pmus)]
    document = report(write(tmp_path / "a.txt", "".join(lines)),
                      write(tmp_path / "b.txt", "".join(reversed(lines))))
    assert [each["totals"] for each in document["tables"]] == [[1, 1], [2, 2]]


SPIN = """volatile long total;
static inline void step(long i) { total += i; }
__attribute__((noinline)) void add(void) { for (long i = 0; i < 10000000; i++) step(i); }
int main(void) { add(); return 0; }
"""
FIELDS = ("pid addr srcline iregs uregs flags data_src weight insn insnlen phys_addr metric misc "
          "srccode ipc tod data_page_size code_page_size ins_lat").split()


@pytest.mark.parametrize("stacks", [[], ["-g"]])
def test_no_added_field_changes_a_result(tmp_path, stacks):
    recording = record(
        tmp_path / "perf.data", compile_program(tmp_path / "spin", SPIN), *stacks, "-k",
        "monotonic", "-d", "-W", "--phys-data", "--data-page-size", "--code-page-size",
        "--sample-cpu", "--intr-regs=sp", "--user-regs=sp", period=1_000_000)

    def printed(*options):
        return perf("script", "-i", recording, "--no-inline", "--dsos", "spin", *options,
                    home=tmp_path)

    def result(text):
        return values(read(text, "--strict", "--children", "-s", "comm,tid,cpu,dso,symbol"))

    plain, dice = result(printed()), random.Random(1)
    assert any(key.endswith("spin/add") for key in plain)
    assert result(printed("-L")) == plain
    for fields in [[each] for each in FIELDS] + [FIELDS, *(dice.sample(FIELDS, 4) for _ in "123")]:
        assert result(printed("-F", ",".join("+" + each for each in fields))) == plain, fields


@pytest.mark.parametrize("separator", ["", "\n"])
@pytest.mark.parametrize("extra", [
    " \t IPC: 0.50 (12/24) ", "\t\taddq %rax, (%rdx)", " 0x12/0x34/P/-/-/0/COND/- ",
    " g+0x1 (/b)/h+0x2 (/b)/M/-/-/3/CALL/- ", "       1a2b3c000 4K 2M"])
def test_fields_that_need_hardware_or_a_newer_perf(extra, separator):
    start = "\n\t" if separator else " "
    text = f"app 7 1.5: 3 cycles: {start}{0x12:16x} f+0x2 (/a+0x12){separator}{extra}\n"
    assert values(read(text * 2, "--strict", "--children")) == {"a/f": 6}


def test_decoded_branches_and_metrics_are_neither_frames_nor_samples():
    document = read(f"app 7 1.5: 3 cycles: 12 f (/a)\n\t{0x34:016x}\tinsn: 48 01 c2\n"
                    "app 7 1.5: \tmetric:    0.50  insn per cycle\n", "--strict")
    assert len(document["tables"]) == 1 and values(document) == {"a/f": 3}


def test_a_source_line_says_that_its_frame_is_inlined():
    document = read("app 7 3 cycles:\n\t12 inner+0x2\n  a.c:1 (inlined)\n\t12 outer+0x2 (/a)\n"
                    "  a.c:3\n", "--strict", "--children")
    assert values(document) == {"a/outer": 3}


def test_a_number_in_a_symbol_is_not_its_address():
    text = f"app 7 3 cycles: {0:16x} {0x12:16x} RegExp: a b (/tmp/perf-7.map)\n"
    assert values(read(text, "-s", "symbol", "--exact-names")) == {"RegExp: a b": 3}


@pytest.mark.parametrize("task", ["app", "7"])
def test_a_period_is_not_taken_for_a_missing_tid(task):
    text = f"{task} [000] 1.500000: 250000 cpu-clock: 12 f (/a)\n"
    assert "-F +comm,+tid" in error("--report", "-", stdin=text.encode())


def test_a_frequency_in_the_place_of_the_period():
    def text(name, header=True):
        return (f"# event : name = {name}, , id = {{ 1, 2 }}, {{ sample_period, sample_freq }} = "
                "4000, sample_type = IP|TID|TIME, freq = 1, task = 1\n" * header
                + "".join(f"app 7 1.{250 * i:06}: 4000 {name}: 12 f (/a)\n" for i in range(20)))
    assert values(read(text("cpu-clock"), "--strict")) == {"a/f": 20 * 250_000}
    counted = table(read(text("cycles")))
    assert (counted["unit"], counted["totals"]) == ("samples", [20])
    assert "--no-period" in read(text("cpu-clock", header=False))["warnings"][0]
