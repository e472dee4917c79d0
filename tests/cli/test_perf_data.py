"""The perf.data format: committed recordings against perf's reading, and constructed cases."""

import gzip
import random
import shutil
import struct
import subprocess
from collections import Counter

import perf_file as pf
import pytest
from perf_file import comm, event, fork, mmap, perf_data, sample, words
from product import DATA, DFT_DIFF, environment, error, report, run, table, values, write
from recording import costs, parse_script

RECORDED = DATA / "perf"
CHAINS = RECORDED / "chains.data"
MODES = ["chains", "pipe", "zstd", "threads", "dwarf", "group"]
WITH_APP = ["--symfs", f"{RECORDED},flat", "--force"]
A, B = mmap("/none/a", 0x1000), mmap("/none/b", 0x2000)


def samples_of(name):
    return parse_script((RECORDED / f"{name}.txt").read_text())


@pytest.fixture
def read(tmp_path):
    def read_records(*records, key="dso", options=(), **file):
        path = write(tmp_path / "perf.data", perf_data(*records, **file))
        return report("--report", "-s", key, *options, path)
    return read_records


@pytest.mark.parametrize("inclusive", [False, True])
@pytest.mark.parametrize("name", MODES)
def test_recordings_read_as_perf_reads_them(name, inclusive):
    document = report("--report", "--strict", *WITH_APP, *["--children"] * inclusive,
                      RECORDED / f"{name}.data")
    samples = samples_of(name)
    events = list(dict.fromkeys(each.event for each in samples))
    assert [each["metric"] for each in document["tables"]] == events
    for metric in events:
        own = [each for each in samples if each.event == metric]
        assert values(document, metric) == costs(own, inclusive)
        assert table(document, metric)["unit"] == "ns"


def test_pipe_mode_on_standard_input_with_perfs_last_words():
    stream = (RECORDED / "pipe.data").read_bytes() + b"[ perf record: Captured and wrote 1 MB ]\n"
    document = report("--report", "--strict", *WITH_APP, "-", stdin=stream)
    assert values(document) == costs(samples_of("pipe"))


def test_file_mode_is_read_gzipped_and_refused_from_a_pipe(tmp_path):
    packed = write(tmp_path / "perf.data.gz", gzip.compress(CHAINS.read_bytes()))
    assert values(report("--report", "--strict", *WITH_APP, packed)) == costs(samples_of("chains"))
    assert "perf record -o -" in error("--report", "-", stdin=CHAINS.read_bytes())


def test_output_does_not_depend_on_jobs():
    paths = [RECORDED / f"{name}.data" for name in MODES]
    outputs = {run("-j", jobs, "--children", "-s", "+srcline", *WITH_APP, *paths).stdout
               for jobs in "1366"}
    assert len(outputs) == 1 and "app.c:" in outputs.pop()


def test_header_names_the_program_and_no_processes():
    line = run("--report", CHAINS).stdout.splitlines()[1]
    notes = (RECORDED / "app").read_bytes().partition(b"\3\0\0\0GNU\0")[2]
    assert line.endswith(f"samples   app {notes[:4].hex()}, Linux 6.1, host host")


def test_doubtful_sides_are_warned_of(tmp_path):
    sides = [write(tmp_path / model, perf_data(A, sample(0x1000), events=[event(period=period)],
                                               features={pf.CPU_MODEL: pf.string(model)}))
             for model, period in [("Zen", 1000), ("Xeon", 5000)]]
    warnings = run(*sides).stderr
    assert "has Zen" in warnings and "has Xeon" in warnings
    assert "a period of 1,000" in warnings and "a period of 5,000" in warnings


def test_a_directory_with_the_previous_run_is_refused(tmp_path):
    for name in "perf.data", "perf.data.old":
        shutil.copy(CHAINS, tmp_path / name)
    assert "two runs" in error("--report", tmp_path)
    (tmp_path / "perf.data.old").rename(tmp_path / "rank1.data")
    total = sum(each.period for each in samples_of("chains"))
    assert table(report("--report", tmp_path))["totals"] == [2 * total]


def test_directory_mode_merges_files_that_go_back_in_time(tmp_path):
    write(tmp_path / "data", perf_data(A, features={pf.DIRECTORY: words(1)}))
    write(tmp_path / "data.0", b"".join(sample(0x1000, time=2 * t) for t in range(1, 3001)))
    write(tmp_path / "data.1", b"")
    write(tmp_path / "data.2", b"".join(sample(0x1000, time=t) for t in range(5001, 7001))
          + mmap("/none/b", 0x1000, time=1001))
    assert values(report("--report", "--strict", "-s", "dso", tmp_path)) == {"a": 500, "b": 4500}
    (tmp_path / "data.1").unlink()
    assert "data.1: it is missing" in run("--report", tmp_path).stderr
    for name in "data.0", "data.2":
        (tmp_path / name).unlink()
    assert "data.0" in error("--report", tmp_path / "data")


def test_a_file_past_the_last_of_a_directory_is_damage(tmp_path):
    write(tmp_path / "data", perf_data(A, features={pf.DIRECTORY: words(1)}))
    write(tmp_path / "data.0", sample(0x1000, 3))
    write(tmp_path / "data.65536", sample(0x1000, 4))
    assert values(report("--report", "-s", "dso", tmp_path)) == {"a": 3}
    assert "past data.65535 were not read" in error("--report", "--strict", tmp_path)


def test_the_most_events_on_a_pipe():
    def piped(nr_events):
        announcement = pf.raw_record(64, event()[1] + words(1))
        return b"PERFILE2" + words(16) + announcement * nr_events + A + sample(0x1000, 7)

    assert values(report("--report", "-s", "dso", "-", stdin=piped(65536))) == {"a": 7}
    assert "limit of 65536" in error("--report", "-", stdin=piped(65537))


@pytest.mark.parametrize("size", [64, 80, 136, 256])
def test_attrs_of_any_size(read, size):
    assert values(read(A, sample(0x1000, 7), events=[event(size=size)])) == {"a": 7}


def test_other_byte_order_is_refused_by_name(tmp_path):
    path = write(tmp_path / "perf.data", b"2ELIFREP" + bytes(200))
    assert "big-endian" in error("--report", path)


@pytest.mark.parametrize("kind", [81, 83])
def test_records_span_zstd_chunks(read, kind):
    inner = A + b"".join(sample(0x1000, n) for n in range(1, 11))
    stored_block = struct.pack("<I", len(inner) << 3)[:3]
    packed = b"\x28\xb5\x2f\xfd\x00\x50" + stored_block + inner
    chunks = [packed[at:at + 50] for at in range(0, len(packed), 50)]
    records = [pf.raw_record(kind, words(len(c)) + c + bytes(6) if kind == 83 else c) + pf.ROUND
               for c in chunks]
    assert values(read(*records, options=["--strict"])) == {"a": 55}


def test_payloads_outside_records_are_skipped(read):
    tracing = pf.raw_record(66, struct.pack("<II", 13, 0)) + b"\xff" * 16
    trace = pf.raw_record(71, words(300_000, 0, 0, 0, 0)) + b"\xff" * 300_000
    document = read(A, tracing, trace, pf.raw_record(99, bytes(8)), sample(0x1000, 3))
    assert values(document) == {"a": 3}
    assert ["not decoded" in warning for warning in document["warnings"]] == [True]


def test_long_chains_wait_intact_through_many_rounds(read):
    """The queue's memory is used over and over, and the rounds overlap in time."""
    draw, rounds, played = random.Random(1), [], []
    for start in range(1, 3001, 100):
        for _ in range(40):
            time = start + draw.randrange(250)
            ip, caller, name = draw.choices([0x1000, 0x2000], k=2) + [draw.choice("abcd")]
            if draw.random() < 0.03:
                rounds.append(mmap(f"/none/{name}", ip, time=time))
                played.append((time, ip, name, None))
            else:
                chain = pf.chain(pf.IN_USER, ip, *[0] * draw.randrange(2000), caller + 8)
                rounds.append(sample(ip, time, time=time, tail=chain))
                played.append((time, ip, None, caller))
        rounds.append(pf.ROUND * (start % 200 == 1))
    mapped, expected = {0x1000: "a", 0x2000: "b"}, Counter()
    for time, ip, name, caller in sorted(played, key=lambda record: record[0]):
        if name:
            mapped[ip] = name
        else:
            expected.update(dict.fromkeys({mapped[ip], mapped[caller]}, time))
    assert values(read(A, B, *rounds, events=[event(fields=pf.CALLCHAIN)],
                       options=["--children"])) == expected


def test_a_record_may_come_one_round_late(read):
    assert values(read(A, sample(0x1000, 1, time=10), sample(0x1000, 2, time=30), pf.ROUND,
                       mmap("/none/b", 0x1000, time=20), sample(0x1000, 4, time=40), pf.ROUND,
                       sample(0x1000, 8, time=35))) == {"a": 1, "b": 14}


def test_a_new_map_replaces_only_what_it_overlaps(read):
    assert values(read(mmap("/none/a", 0x1000, 0x3000), sample(0x2000, 1, time=1),
                       mmap("/none/b", 0x2000, time=2), sample(0x1fff, 2), sample(0x2000, 4),
                       sample(0x3000, 8), sample(0x4000, 16))) == {"a": 11, "b": 4, "[unknown]": 16}


def test_fork_copies_maps_and_threads_share_them(read):
    document = read(comm("sh"), A, fork(200, time=1), fork(pf.PID, tid=101, time=2),
                    mmap("/none/b", 0x1000, time=3), sample(0x1000, 1, pid=200, time=4),
                    comm("ls", pid=200, time=5, is_exec=True), pf.exit_of(200, time=6),
                    sample(0x1000, 2, pid=200), sample(0x1000, 4, tid=101),
                    key="comm,pid,tid,process,dso")
    assert values(document) == {"sh/200:ls/200/200/a": 1, "ls/200:ls/200/200/a": 2,
                                "sh/101:sh/101/100/b": 4}


def test_a_process_outlives_many_others_and_its_first_thread(read):
    others = [record for pid in range(1000, 1600) for record in (fork(pid), pf.exit_of(pid))]
    assert values(read(A, fork(pf.PID, tid=101), pf.exit_of(pf.PID), *others,
                       sample(0x1000, tid=101))) == {"a": 1}


def test_first_name_covers_earlier_samples(read):
    assert values(read(sample(1, 1, time=1), comm("one", time=2), comm("two", time=3),
                       sample(1, 2), sample(1, 4, pid=7), sample(1, 8, pid=0), key="comm")
                  ) == {"one": 1, "two": 2, ":7": 4, "swapper": 8}


def test_the_program_is_that_of_the_last_exec(read):
    document = read(comm("perf-exec"), comm("env", is_exec=True), A, comm("b", is_exec=True), B,
                    mmap("/none/ld.so", 0x5000), fork(200), comm("c", pid=200, is_exec=True),
                    mmap("/none/c", 0x6000, pid=200), sample(0x1000),
                    features={pf.BUILD_IDS: pf.build_ids({"/none/b": "3f9a1c2e" * 5})})
    assert document["sides"][0]["meta"]["program"] == "b 3f9a1c2e"


@pytest.mark.parametrize("key", ["dso", "symbol", "srcline"])
@pytest.mark.parametrize("ip", [0x2000, 0x3000], ids=["own-code", "library"])
@pytest.mark.parametrize("pid", [200, 300], ids=["itself", "its-child"])
@pytest.mark.parametrize("nr_samples, program", [(1, "a"), (2, "a"), (3, "b")])
def test_the_program_is_the_one_that_ran_most(read, key, ip, pid, nr_samples, program):
    document = read(comm("a", is_exec=True), A, fork(200), comm("b", pid=200, is_exec=True),
                    mmap("/none/b", 0x2000, pid=200), mmap("/none/lib.so", 0x3000, pid=200),
                    fork(300, parent=200), sample(0x1000), sample(0x1800),
                    *[sample(ip, pid=pid)] * nr_samples, key=key)
    assert document["sides"][0]["meta"]["program"] == program


def test_group_reads_weigh_growth_even_across_rejected_samples(read):
    group = dict(fields=pf.READ, read_format=1 | 4 | 8 | 16)
    reads = [sample(ip, time=time * 10**9, tail=words(2, 0, clock, 1, 0, faults, 2, 0))
             for time, ip, clock, faults in [(1, 0x1000, 10, 3), (2, 0x1000, 25, 3),
                                             (3, 0x2000, 45, 8)]]
    document = read(A, B, *reads, options=["--time", "2,"],
                    events=[event(**group), event("page-faults", config=2, **group)])
    assert values(document, "cpu-clock") == {"a": 15, "b": 20}
    assert values(document, "page-faults") == {"b": 5}


def test_every_event_with_samples_has_its_own_table(read):
    events = [event("cpu_core/cycles/", 0, 4 << 32), event("cpu_atom/cycles/", 0, 8 << 32),
              event("dummy", config=9), event(), event()]
    document = read(*(sample(1, of + 1, of=of) for of in (4, 3, 1, 0)), events=events)
    assert [(t["metric"], t["unit"], t["totals"]) for t in document["tables"]] == [
        ("cpu_core/cycles/", "count", [1]), ("cpu_atom/cycles/", "count", [2]),
        ("cpu-clock", "ns", [4]), ("cpu-clock#2", "ns", [5])]


def test_events_pair_by_meaning(tmp_path):
    def side(name, *events):
        records = [sample(1, of + 1, of=of) for of in range(len(events))]
        return write(tmp_path / name, perf_data(*records, events=list(events)))
    user, kernel = dict(kind=0, flags=pf.EXCLUDE_KERNEL), dict(kind=0, flags=pf.EXCLUDE_USER)
    old = side("old", event("cycles:u", **user), event("cycles:k", **kernel))
    new = side("new", event("cpu-cycles:kpp", **kernel), event("cpu_core/cycles/u", **user))
    assert [t["totals"] for t in report(old, new)["tables"]] == [[1, 2], [2, 1]]
    assert "different things" in error(old, side("both", event("cycles", kind=0)))


TIMED = [sample(0x1000, 1 << n, time=(10 + n) * 10**9, cpu=n % 4) for n in range(11)]


@pytest.mark.parametrize("option, value, kept", [
    ("--cpu", "0,2-3", [0, 2, 3, 4, 6, 7, 8, 10]), ("--time", "20%/2", [2, 3]),
    ("--time", "10%", [0]), ("--time", "0%-20%,80%-100%", [0, 1, 8, 9, 10]),
    ("--time", "10%/1,10%/10", [0, 9, 10]), ("--time", "11.5,13", [2, 3]),
    ("--time", ",11 19,", [0, 1, 9, 10])])
def test_selected_samples_make_the_total(read, option, value, kept):
    assert table(read(A, *TIMED, options=[option, value]))["totals"] == [sum(1 << n for n in kept)]


def test_a_time_for_each_file(tmp_path):
    path = write(tmp_path / "perf.data", perf_data(A, *TIMED))
    assert table(report("--time", "10,11:10%/3", path, path))["totals"] == [3, 4]
    assert "one for each of the 3" in error("--time", "10,11:12,13", path, path, path)


@pytest.mark.parametrize("options, cause", [
    (["--cpu", "1-"], "not a list"), (["--cpu", "3-1"], "not a list"),
    (["--time", "60%/2"], "not a range"), (["--time", "5,4"], "not a range"),
    (["--time", "soon"], "not a range"), (["--time", "0.1,0.2"], "leaves none"),
    (["--cpu", "0"], "--sample-cpu"), (["-s", "cpu"], "--sample-cpu"),
    (["--symfs", "/none"], "--symfs /none"), (["--kallsyms", "/none"], "--kallsyms /none")])
def test_impossible_requests(options, cause):
    assert cause in error("--report", *options, RECORDED / "zstd.data")


@pytest.mark.parametrize("guest_mode", [4, 5])
def test_a_guests_map_leaves_the_hosts_alone(read, guest_mode):
    assert values(read(A, mmap("/none/guest", 0x1000, mode=guest_mode), sample(0x1000))) == {"a": 1}


def test_losses_are_counted_once(read):
    document = read(A, *[sample(0x1000)] * 3, pf.side_record(2, words(1, 9)),
                    pf.side_record(13, words(9)))
    assert values(document) == {"a": 3}
    assert "lost 9 samples while recording (75.0%)" in document["warnings"][0]


def test_killed_and_truncated_recordings_keep_their_whole_records(tmp_path):
    whole = perf_data(A, sample(0x1000, 1), sample(0x1000, 2), sample(0x1000, 4))
    cut = whole[:sum(struct.unpack_from("<QQ", whole, 40)) - 5]
    for content, cause in (cut, "cut off"), (cut[:48] + bytes(8) + cut[56:], "did not finish"):
        path = write(tmp_path / "perf.data", content)
        document = report("--report", "-s", "dso", path)
        assert values(document, "cpu-clock") == {"a": 3}
        assert [cause in warning for warning in document["warnings"]] == [True]
        assert cause in error("--report", "--strict", path)


def test_malformed_records_are_counted(read):
    document = read(A, sample(0x1000), sample(0x1000, of=5), pf.raw_record(9, words(1)),
                    events=[event(), event("task-clock", config=1)])
    assert values(document) == {"a": 1}
    assert "2 records malformed" in document["warnings"][0]


def stacks(read, *records, **file):
    maps = [mmap(f"/none/{name}", 0x1000 * (i + 1)) for i, name in enumerate("abc")]
    kernel = mmap("[kernel.kallsyms]_text", 0xf000, mode=pf.KERNEL)
    return read(kernel, *maps, *records, options=["--children"], **file)


def test_recursion_counts_once_and_unmapped_callers_are_dropped(read):
    tail = pf.chain(pf.IN_KERNEL, 0xf008, pf.IN_USER, 0x1000, 0x2008, 0x2008, 0x9999, 0x4000)
    document = stacks(read, sample(0xf008, 5, mode=pf.KERNEL, tail=tail),
                      events=[event(fields=pf.CALLCHAIN)])
    assert values(document) == {"[kernel.kallsyms]": 5, "a": 5, "b": 5, "c": 5}
    assert "1 of 1 stack" in document["warnings"][0]
    assert "--call-graph dwarf" in document["warnings"][0]


def test_lbr_call_stack(read):
    def lbr(*calls):
        return words(len(calls), 0) + b"".join(words(source, to, 0) for source, to in calls)
    document = stacks(
        read, sample(0x1008, 1, tail=pf.chain() + lbr((0x2008, 0x1000), (0x3008, 0x2000))),
        sample(0xf008, 2, mode=pf.KERNEL,
               tail=pf.chain(pf.IN_KERNEL, 0xf008) + lbr((0x3008, 0x2000))),
        events=[event(fields=pf.CALLCHAIN | pf.BRANCH_STACK, branches=1 << 11 | 1 << 17)])
    assert values(document) == {"[kernel.kallsyms]": 2, "a": 1, "b": 3, "c": 3}


def test_deferred_user_frames(read):
    document = stacks(read, *(sample(0xf008, period, mode=pf.KERNEL,
                                     tail=pf.chain(pf.IN_KERNEL, 0xf008, pf.DEFERRED, cookie))
                              for period, cookie in [(1, 77), (2, 77), (4, 78)]),
                      pf.side_record(22, words(77) + pf.chain(0x1008, 0x2008), time=2000),
                      events=[event(fields=pf.CALLCHAIN)])
    assert values(document) == {"[kernel.kallsyms]": 7, "a": 3, "b": 3}


@pytest.mark.parametrize("waiting, completed", [(4096, 4096), (4099, 3)])
def test_too_many_samples_awaiting_user_frames_are_damage(read, waiting, completed):
    one = sample(0xf008, mode=pf.KERNEL, tail=pf.chain(pf.IN_KERNEL, 0xf008, pf.DEFERRED, 77))
    document = stacks(read, one * waiting,
                      pf.side_record(22, words(77) + pf.chain(0x1008), time=2000),
                      events=[event(fields=pf.CALLCHAIN)])
    assert values(document) == {"[kernel.kallsyms]": waiting, "a": completed}
    assert ("4,096 samples lack their user frames" in "".join(document["warnings"])) == (
        completed < waiting)


def test_sides_without_stacks_get_one_warning():
    result = run("--children", *WITH_APP, RECORDED / "group.data", RECORDED / "group.data")
    assert result.stderr.count("record with -g") == 1


def status_of(path):
    command = [DFT_DIFF, "--report", "--children", "-s", "+comm", *WITH_APP, path]
    return subprocess.run(command, capture_output=True, env=environment(), timeout=30).returncode


@pytest.mark.parametrize("name", ["chains", "pipe", "zstd", "dwarf", "group"])
def test_any_damage_ends_in_a_report_or_an_error(name, tmp_path):
    whole, dice = (RECORDED / f"{name}.data").read_bytes(), random.Random(name)
    statuses = set()
    for cut in [9, 16, 103, 104, *dice.sample(range(len(whole)), 25)]:
        statuses.add(status_of(write(tmp_path / "cut.data", whole[:cut])))
    for _ in range(40):
        corrupt = bytearray(whole)
        for _ in range(12):
            corrupt[dice.randrange(8, dice.choice([600, len(whole), len(whole)]))] = dice.choice(
                [0, 1, 8, 0x7f, 0xff])
        statuses.add(status_of(write(tmp_path / "corrupt.data", bytes(corrupt))))
    assert statuses == {0, 2}


@pytest.mark.parametrize("kind, flags, unit, total", [
    (1, pf.FREQUENCY, "ns", 500_000), (0, pf.FREQUENCY, "samples", 2), (0, 0, "count", 8000)])
def test_samples_without_periods(read, kind, flags, unit, total):
    events = [event("", kind, flags=flags, period=4000, without=pf.PERIOD)]
    found = table(read(A, sample(0x1008, None), sample(0x1008, None), events=events))
    assert (found["unit"], found["totals"]) == (unit, [total])
