"""Google Benchmark, hyperfine, Go benchmarks and perf stat."""

import json
import random
import re
import subprocess

import pytest
from product import DATA, DFT_DIFF, environment, error, report, rows, run, table, values, write
from pytest import approx


def repetition(name, time, unit="ns", **more):
    return {"name": name, "run_name": name, "run_type": "iteration", "iterations": 9,
            "real_time": time, "cpu_time": time, "time_unit": unit, **more}


def aggregate(name, kind, time):
    return repetition(name, time, run_type="aggregate", aggregate_name=kind)


def google(*benchmarks):
    return json.dumps({"context": {"host_name": "lab"}, "benchmarks": benchmarks}, indent=1) + "\n"


def result(command, *times, **more):
    return {"command": command, "user": 0.5, "system": 0.25, "times": times,
            "exit_codes": [0] * len(times), **more}


def hyperfine(*results):
    return json.dumps({"results": results}, indent=1) + "\n"


def measured(command, *times, name=None, **more):
    """A result in hyperfine's schema 2."""
    return {"command": command, "name": name, "measurements": [
        {"time_wall_clock": {"value": time, "unit": "second"}, "exit_code": 0, **more}
        for time in times]}


HEADING = f"{'-' * 53}\nBenchmark           Time             CPU   Iterations\n{'-' * 53}\n"


def console(name, time, unit="ns", rest="", iterations=9):
    return f"{name:14} {time:10} {unit:4} {time:10} {unit:4} {iterations:10} {rest}".strip() + "\n"


def counter(value, event, unit="", **more):
    return json.dumps({**more, "counter-value": value, "unit": unit, "event": event,
                       "pcnt-running": 100.0}) + "\n"


STARTED = "# started on Mon Jan  5 10:00:00 2026\n\n"
# Each holds two runs, of 2 ms and 4 ms.
TEXTS = {
    "google": google(repetition("a", 2, "ms"), repetition("a", 4000, "us")),
    "hyperfine": hyperfine(result("a", 0.002, 0.004)),
    "hyperfine 2": hyperfine(measured("a", 0.002, 0.004)),
    "console": HEADING + console("a", 2, "ms") + console("a", 4000, "us"),
    "go": "pkg: p\nBenchmarkA-2 \t5\t2000000 ns/op\t8 B/op\nBenchmarkA-2 5 4e6 ns/op 8 B/op\n",
    "csv": "".join(f"{STARTED}{n}.00,msec,task-clock,{n}000000,100.00,0.5,CPUs\n" for n in (2, 4)),
    "json": "".join(STARTED + counter(f"{n}.0", "task-clock", "msec") for n in (2, 4)),
}
WAYS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no final newline": str.rstrip,
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "in a log": lambda text: f'+ make bench\n{{"level": "info"}}\n{{ odd\n{text}done\n',
}


@pytest.fixture
def save(tmp_path):
    return lambda text, name="results": write(tmp_path / name, text)


def warnings(document):
    return "\n".join(document["warnings"])


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", TEXTS)
def test_saved_another_way(save, kind, way):
    document = report("--report", save(WAYS[way](TEXTS[kind])))
    [side] = [row["values"][0] for row in table(document)["rows"]]
    assert [side[field] for field in ("count", "min", "max")] == [2, 2e6, 4e6]
    assert (table(document)["unit"], document["warnings"]) == ("ns", [])


@pytest.mark.parametrize("kind", ["google", "hyperfine", "hyperfine 2"])
def test_minified_in_another_order(save, kind):
    text = json.dumps(json.loads(TEXTS[kind]), sort_keys=True, separators=(",", ":"))
    assert values(report("--report", "-", stdin=text.encode())) == {"a": 3e6}


@pytest.mark.parametrize("kind", TEXTS)
def test_cut_anywhere(kind):
    text = TEXTS[kind].encode()
    for length in range(1, len(text), 3):
        done = subprocess.run([DFT_DIFF, "--report", "--format", "json", "-"], input=text[:length],
                              capture_output=True, env=environment(), timeout=60)
        assert done.returncode in (0, 2), done.stderr
        document = json.loads(done.stdout or "{}")
        if document and table(document)["metric"] != "weight":
            assert list(values(document).values()) in ([2e6], [3e6]), length


def test_directions_and_one_sided_rows(save):
    def side(name, factor):
        return save(google(repetition(name, 1), *(
            repetition("both", n * factor, bytes_per_second=n * factor, hits=n * factor)
            for n in (100, 101, 102, 103))), name)

    paths = side("old", 1), side("new", 2)
    document = report(*paths)
    assert {t["metric"]: (t["unit"], rows(document, t["metric"])["both"]["vs"][0]["verdict"])
            for t in document["tables"]} == {
        "real_time": ("ns", "worse"), "cpu_time": ("ns", "worse"),
        "bytes_per_second": ("bytes/s", "better"), "hits": ("count", "changed")}
    assert rows(document)["old"]["values"][1] is None is rows(document)["new"]["values"][0]
    assert rows(document)["both"]["vs"][0]["u_test"] == approx(2 / 70)
    assert "geometric mean of 1 paired row (" in run(*paths).stdout


def test_google_aggregates_stand_in_only_for_missing_repetitions(save):
    document = report("--report", save(google(
        aggregate("a", "mean", 99), repetition("a", 1), repetition("a", 3),
        aggregate("b", "mean", 7), aggregate("b", "stddev", 1),
        *({"name": name, "real_time": time, "cpu_time": time, "time_unit": "ns"}
          for name, time in (("c", 5), ("c_mean", 6), ("c_stddev", 0))))))
    assert values(document) == {"a": 2, "b": 7, "c": 5}
    assert "means without their repetitions" in warnings(document)


def test_google_failures_are_not_times(save):
    document = report("--report", save(google(
        repetition("a", 1, rate=float("nan")), repetition("a", 1, rate=4), repetition("a", 1),
        repetition("b", 0, error_occurred=True, error_message="no disk"),
        repetition("c", 0, skipped=True, skip_message="no GPU"), repetition("d", 1, "weeks"))))
    assert (values(document), values(document, "rate")) == ({"a": 1}, {"a": 4})
    for part in "b (no disk)", "c (no GPU)", "rate is not a finite number", "known time_unit":
        assert part in warnings(document)
    assert "was not recorded" not in warnings(document)


def test_google_killed_halfway_or_appended(save):
    cut = save(TEXTS["google"][:-30])
    assert values(report("--report", cut)) == {"a": 2e6}
    assert "cut short" in error("--report", "--strict", cut)
    assert values(report("--report", save(TEXTS["google"] * 2)), field="count") == {"a": 4}


def test_google_keys(save):
    path = save(google(repetition("a/size:8", 1, label="x")))
    assert values(report("--report", "-s", "host,args.size,args.label", path)) == {"lab/8/x": 1}


def test_a_console_table_is_not_folded_stacks(save):
    old, new = (save(HEADING + "".join(console(f"BM_Sort/{n}", n * slow, iterations=7000 // slow)
                                       for n in range(1, 13)), str(slow)) for slow in (1, 2))
    assert [row["vs"][0]["ratio"] for row in table(report(old, new))["rows"]] == [2] * 12


@pytest.mark.parametrize("name", ["named", "tabular"])
def test_a_console_table_agrees_with_the_json_of_its_run(name):
    document = report(*(DATA / "google-benchmark" / f"{name}.{end}" for end in ("json", "txt")))
    assert len(document["tables"]) == 8 and len(rows(document)) == 4
    for metric in (t["metric"] for t in document["tables"]):
        assert values(document, metric, 1) == approx(values(document, metric), rel=0.005)
        assert set(values(document, metric, 1, "count").values()) == {2}
    assert [text.split("' ")[1] for text in document["warnings"]] == [
        "has no value for BM_Fail (no device)"] * 2


@pytest.mark.parametrize("rest, counters, label", [
    ("bytes_per_second=2Gi/s items_per_second=2G/s", [2 << 30, 2e9], ""),
    ("2GB/s   3k items/s old style", [2 << 30, 3 << 10], "old style"),
    ("a=-1.5Ki b=1e-30 c=2s mode=fast", [-1536, 1e-30, 2], "mode=fast"),
])
def test_console_counters_of_other_releases(save, rest, counters, label):
    document = report("--report", "-s", "args.label", save(console("BM_a", 1, rest=rest)))
    assert [values(document, t["metric"]) for t in document["tables"][2:]] == [
        {label: value} for value in counters]


def test_console_statistics_failures_and_damage(save):
    document = report("--report", save(
        HEADING + console("BM_a_mean", 5) + console("BM_a_median", 6) + console("BM_a_stddev", 1)
        + console("BM_running_mean", 7, rest="x=inf") + "BM_b    SKIPPED: 'no GPU'\n"
        + "BM_c        12 ns\nSort      1,5 ns      1,5 ns   9\nDone in 5 s\n"))
    assert values(document) == {"BM_a": 5, "BM_running_mean": 7}
    for part in "means without", "x is not a finite", "BM_b (no GPU)", "2 unusable lines":
        assert part in warnings(document)


def test_console_counters_that_do_not_fit(save):
    document = report("--report", save(
        "Benchmark Time CPU Iterations       hits     misses\n" + console("BM_a", 1, rest="5")))
    assert len(document["tables"]) == 2 and "do not fit the heading" in warnings(document)


def test_a_console_log_beside_the_json_is_not_counted_again(save):
    save(TEXTS["console"], "run/stdout.log")
    folder = save(TEXTS["google"], "run/results.json").parent
    assert values(report("--report", folder), field="count") == {"a": 2}


RECORDS = {
    "google-benchmark-console": [console("BM_N", 5), "BM_N     5 ns\n",
                                 "N      5 ns     ? ns   9\n"],
    "go-bench": ["BenchmarkN-2 \t9\t5 ns/op\n", "BenchmarkxN 9 5\n", "BenchmarkN-2 \t\n",
                 "BenchmarkN-2 \thello\n  9\t5 ns/op\n", "okBenchmarkN 9 5 ns/op\n"],
    "perf-stat-csv": ["5,,eN,9,100.00,,\n", "5,,eN\n", "x,,eN,9,100.00,,\n"],
    "perf-stat-json": [counter("5", "eN"), counter("x", "eN"), counter("5", "eN")[:-9] + "\n"],
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", RECORDS)
def test_every_record_is_read_or_counted(save, name, seed):
    choose = random.Random(seed).choice
    good, *bad = RECORDS[name]
    written = [good, *bad, *(choose([good, choose(bad)]) for _ in range(40))]
    # A name that lacks its figures and figures that lack their name are one record.
    text = "".join(record.replace("N", str(i)) + good.replace("N", f"{i}b")
                   + choose(["", "\n", "Benchmarking is done\n"])
                   for i, record in enumerate(written))
    document = report("--report", save(text))
    skipped = int(re.search(r"(\d+) unusable lines", warnings(document))[1])
    assert len(values(document)) == len(written) + written.count(good)
    assert skipped == len(written) - written.count(good)


def test_per_total_says_that_it_does_not_apply(save):
    path = save(TEXTS["go"])
    assert "not applied to ns/op, B/op" in warnings(report("--per", "total", path, path))


def test_hyperfine_memory_that_an_earlier_command_set_is_unknown(save):
    def peaks(**commands):
        return save(hyperfine(*(result(name, 1, 1, memory_usage_byte=figures)
                                for name, figures in commands.items())))

    document = report(peaks(old=[80, 90], new=[90, 90]))
    assert [t["metric"] for t in document["tables"]] == ["time", "user", "system"]
    assert "new (memory only repeats the peak" in warnings(document)
    assert values(report("--report", peaks(a=[80, 90], b=[90, 90], c=[90, 95], d=[10, 20])),
                  "memory") == {"a": 85, "c": 95, "d": 15}


def test_hyperfine_schema_2(save):
    more = {"time_user": {"value": 1, "unit": "second"}, "instructions": {"value": 7},
            "memory_peak_resident": {"value": 30, "unit": "byte"}, "exit_code": 1}
    new = save(hyperfine({**measured("./a", 2, 4, name="a", **more),
                          "parameters": {"n": {"value": "4"}}}), "new")
    old = save(hyperfine(result("a", 1, 2, memory_usage_byte=[10, 10], parameters={"n": "4"})))
    document = report("-s", "+args.n", old, new)
    assert {t["metric"]: rows(document, t["metric"])["a/4"]["vs"][0]["ratio"]
            for t in document["tables"]} == {"time": 2, "user": 2, "memory": 3}
    assert "failed in 2 of its 2 runs" in warnings(document)
    assert values(report("--report", new), "instructions") == {"a": 7}


def test_hyperfine_alone_supplies_the_sides(save):
    path = save(hyperfine(result("old", 1, 3), result("new", 4), result("old", 5)))
    document = report(path)
    assert [side["label"] for side in document["sides"]] == ["old", "new", "old #2"]
    assert [side["value"] for side in rows(document)["command"]["values"]] == [2e9, 4e9, 5e9]
    assert values(report("--report", path)) == {"old": 2e9, "new": 4e9, "old #2": 5e9}
    assert "it is one run" in error(save(TEXTS["hyperfine"]))


def test_hyperfine_files_of_one_command_pair(save):
    old, new = (save(hyperfine(result(name, time)), name) for name, time in (("x", 1), ("y", 2)))
    for arguments in (old, new), (old, old, "--vs", new, new):
        document = report(*arguments)
        assert rows(document)["command"]["vs"][0]["ratio"] == 2
        assert "pairs different commands: 'x', 'y'" in warnings(document)
    assert list(rows(report(old, old))) == ["x"]
    assert set(rows(report(old, new, "--vs", old, new))) == {"x", "y"}


def test_hyperfine_metrics_parameters_and_failures(save):
    document = report("--report", "-s", "args.n", save(hyperfine(result(
        "a", 1, 2, exit_codes=[0, None], memory_usage_byte=[10, 30], parameters={"n": "4"}))))
    assert {t["metric"]: values(document, t["metric"])["4"] for t in document["tables"]} == {
        "time": 1.5e9, "user": 5e8, "system": 2.5e8, "memory": 20}
    assert "failed in 1 of its 2 runs" in warnings(document)


def test_go_units(save):
    def side(name, factor):
        return save("".join(
            f"BenchmarkA 1 {n} ns/op {n} MB/s {n} p99-ms {n} text-bytes {n} hits {n} x\n"
            for n in (100 * factor, 101 * factor, 102 * factor)) + "Unit hits better=higher\n",
            name)

    document = report(side("old", 1), side("new", 2))
    assert [(t["unit"], t["rows"][0]["values"][0]["value"], t["rows"][0]["vs"][0]["verdict"])
            for t in document["tables"]] == [
        ("ns", 101, "worse"), ("bytes/s", 101e6, "better"), ("ns", 101e6, "changed"),
        ("bytes", 101, "changed"), ("hits", 101, "better"), ("x", 101, "changed")]
    assert table(report(save("BenchmarkA 1 2 sec/op"), save("BenchmarkA 1 4e9 ns/op", "b"))
                 )["rows"][0]["vs"][0]["ratio"] == 2


def test_go_one_name_in_two_packages(save, tmp_path):
    parts = [f"pkg: {pkg}\nBenchmarkA 1 {time} ns/op\n" for pkg, time in (("p", 1), ("q", 9))]
    for i, part in enumerate(parts):
        save(part, f"folder/{i}.txt")
    for path in save("".join(parts)), tmp_path / "folder":
        assert "-s +pkg" in warnings(report("--report", path))
        apart = report("--report", "-s", "+pkg", path)
        assert (values(apart), apart["warnings"]) == ({"BenchmarkA/p": 1, "BenchmarkA/q": 9}, [])


def test_go_configuration(save):
    path = save("note: a\nBenchmarkA/n=3-8 1 1 ns/op\nnote: b\nBenchmarkA/n=3-8 1 9 ns/op\n")
    assert "-s +args.note" in warnings(report("--report", path))
    apart = report("--report", "-s", "args.note,args.n,args.gomaxprocs", path)
    assert (values(apart), apart["warnings"]) == ({"a/3/8": 1, "b/3/8": 9}, [])
    machines = (save(f"cpu: {cpu}\nBenchmarkA 1 1 ns/op\n", cpu) for cpu in "xy")
    assert "may not be comparable" in warnings(report(*machines))


def test_go_names_may_go_on_in_lower_case(save):
    document = report("--strict", "--report", save(
        "Benchmarking 'zip'\nBenchmarkzip 1 900 ns/op\n--- SKIP: Benchmarktar\n"))
    assert values(document) == {"Benchmarkzip": 900}
    assert "Benchmarktar (skipped)" in warnings(document)


def test_go_damage(save):
    document = report("--report", save(
        "Benchmarks follow\nBenchmarkA\nBenchmarkA 1 5 ns/op NaN x\nBenchmarkB-2 \thello\n"
        "--- FAIL: BenchmarkC (0.1s)\nBenchmarkD 1 5\nBenchmarkA 1 7 ns/o"))
    assert [t["metric"] for t in document["tables"]] == ["ns/op"]
    assert values(document) == {"BenchmarkA": 5}
    for part in "3 unusable lines", "BenchmarkA (NaN x)", "BenchmarkC (failed)":
        assert part in warnings(document)


def test_a_cpu_time_past_the_largest_number_is_damage(save):
    document = report("--report", save(hyperfine(result("a", 1, user=1e100))))
    assert {t["metric"]: t["rows"][0]["values"][0]["value"] for t in document["tables"]} == {
        "time": 1e9, "system": 0.25e9}
    assert "a CPU time of this command" in warnings(document)


def test_limits(save):
    assert "limit of 20000 repetitions" in error(
        "--report", save(hyperfine(result("a", *[1] * 20001))))
    assert "limit of 256 metrics" in error(
        "--report", save("BenchmarkA 1" + "".join(f" 1 u{i}" for i in range(257))))


@pytest.mark.parametrize("separator", ",;\t|:")
def test_perf_stat_columns(save, separator):
    lines = ["1.0 S0 2 5 _ cpu/a=1,b=2/u 9 100.00 _ _", "1.0 S1 2 6 _ cpu/a=1,b=2/u 9 100.00 _ _",
             "1.0 S1 2 _ _ _ _ _ 0.02 stalls", "1.0 S0 2 3 _ cs:u 9 100.00 _ _",
             "2.0 S0 2 7 _ cpu/a=1,b=2/u 9 100.00 _ _", "summary S0 2 3 _ cs:u 9 100.00 _ _"]
    path = save("\n".join(lines).replace(" ", separator).replace("_", ""))
    assert values(report("--strict", "--report", path)) == {
        "cpu/a=1,b=2/u": 18, "context-switches:u": 3}
    assert values(report("--report", "-s", "cpu", path)) == {"S0": 15, "S1": 6}


def test_perf_stat_threads_and_cgroups(save):
    path = save("my-app-12,5,,cycles,web,1.50%,9,50.00,,\n")
    document = report("--report", "-s", "+comm,tid,args.cgroup", path)
    assert values(document) == {"cycles/my-app/12/web": 5}
    assert "extrapolated" in warnings(document) and "perf stat -r" in warnings(document)


def test_perf_stat_runs_without_headers(save):
    lines = "".join(f"{n},,cycles,9,100.00,,\n<not counted>,,faults,0,0.00,,\n" for n in (1, 2, 6))
    document = report("--report", save(lines))
    assert (values(document), document["sides"][0]["runs"]) == ({"cycles": 3}, 3)
    assert "faults (not counted)" in warnings(document)
    once = report("--report", save(STARTED + lines))
    assert values(once) == {"cycles": 1}
    assert "counts cycles twice" in warnings(once)


@pytest.mark.parametrize("nr_runs", [1, 3])
@pytest.mark.parametrize("events, is_multiplexed", [
    ("cycles cycles", False), ("cycles cs cpu-cycles", False), ("cs cycles cycles", True),
    ("cycles instructions cycles branches", True)])
def test_perf_stat_an_event_listed_twice(save, events, is_multiplexed, nr_runs):
    document = report("--report", save("".join(
        f"{1000 * run + i},,{event},{500 * run + i * is_multiplexed},100.00,,\n"
        for run in range(1, nr_runs + 1) for i, event in enumerate(events.split()))))
    assert set(values(document, field="count").values()) == {nr_runs}
    assert values(document)["cycles"] == 500 * (nr_runs + 1) + events.split().index("cycles")
    assert "counts cycles twice" in warnings(document)


def test_perf_stat_an_event_added_later_is_no_sign_of_repeats(save):
    lines = "".join(f"{n},,cycles,{n}00,100.00,,\n" for n in range(1, 6)) + "1,,cs,500,100.00,,\n"
    assert values(report("--report", save(lines)), field="count")["cycles"] == 5


@pytest.mark.parametrize("text", [
    "300000000,,task-clock,9,100.00,,\n", "300.000000,,task-clock,9,100.00,,\n",
    counter("300000000.000000", "task-clock"), counter("300000000", "task-clock", "ns")])
def test_perf_stat_clocks_in_any_unit(save, text):
    document = report(save("100.00,msec,task-clock,9,100.00,,\n", "old"), save(text))
    assert rows(document, "event-time")["task-clock"]["vs"][0]["ratio"] == 3


def test_perf_stat_spellings_of_one_event(save):
    plain, pmu = (save(f"{n},,{event},9,100.00,,\n", str(n))
                  for n, event in ((1, "cycles"), (3, "cpu/cycles/")))
    assert rows(report(plain, pmu))["cycles"]["vs"][0]["ratio"] == 3
    assert list(rows(report(pmu, pmu))) == ["cpu/cycles/"]
    assert len(rows(report("--exact-names", plain, pmu))) == 2
    both = save(plain.read_text() + pmu.read_text())
    assert values(report(both, plain)) == {"cycles": 1, "cpu/cycles/": 3}


def test_perf_stat_csv_compares_with_json(save):
    document = report(save("CPU0,4,,cpu-cycles,9,100.00,,\nCPU1,1,,cpu-cycles,9,100.00,,\n", "a"),
                      save(counter("7.0", "cycles", interval=1) + counter("3", "cycles", interval=2)
                           + counter("10", "cycles"), "b"))
    assert rows(document)["cycles"]["vs"][0]["ratio"] == 2


@pytest.mark.parametrize("text, cause", [
    ("\n Performance counter stats for 'ls':\n\n   1.2 msec task-clock\n", "perf stat -x,"),
    ("#           time             counts unit events\n  0.1   1   cs\n", "perf stat -x,"),
    ("2,50,msec,task-clock,2500000,100,00,0,543,CPUs utilized\n", "LC_ALL=C"),
    ("5,,cycles,2500000,100,00,,\n", "LC_ALL=C"),
    ('{"counter-value" : "7,85", "unit" : "", "event" : "cs", "pcnt-running" : 100,00}\n',
     "decimal commas"),
    ("<not supported>,,cycles,0,100.00,,\n", "cycles (not supported)"),
    ('{\n "counter-value": "1",\n "event": "cs"\n}\n', "not one whole JSON object"),
])
def test_perf_stat_refusals(save, text, cause):
    assert cause in error("--report", save(text))


@pytest.mark.parametrize("text, key, name", [
    ("BenchmarkA/k=x/n=1-8 9 10 ns/op\nBenchmarkA/k=x/n=2-8 9 30 ns/op\n", "n", "BenchmarkA/k=x-8"),
    ("BenchmarkA/n=1 9 10 ns/op\nBenchmarkA/n=1-2 9 30 ns/op\n", "gomaxprocs", "BenchmarkA/n=1"),
    (google(repetition("a/n:1/nn:1", 10), repetition("a/n:2/nn:1", 30)), "n", "a/nn:1"),
    (hyperfine(result("make -j1 f10 2>&1", 10e-9, parameters={"n": "1"}),
               result("make -j2 f10 2>&1", 30e-9, parameters={"n": "2"})),
     "n", "make -j{n} f10 2>&1"),
    (hyperfine(result("make", 10e-9, parameters={"n": "1"}),
               result("make", 30e-9, parameters={"n": "2"})), "n", "make"),
])
def test_a_split_parameter_leaves_the_name(save, text, key, name):
    document = report("--split", f"args.{key}", save(text))
    assert [values(document, side=side) for side in (0, 1)] == [
        {name: approx(10)}, {name: approx(30)}]


def test_a_query_sees_the_whole_name(save):
    path = save("BenchmarkA/n=1 9 10 ns/op\nBenchmarkA/n=2 9 30 ns/op\n")
    assert values(report("--report", "-s", "+args.n", "--query", "name ~ 'n=2'", path)) == {
        "BenchmarkA/2": 30}


def test_perf_stat_on_arm_pairs_with_the_plain_event(save):
    document = report(save("1000,,armv8_pmuv3_0/cycles/,9,100.00,,\n"),
                      save("3000,,cycles,9,100.00,,\n", "other"))
    assert [values(document, side=side) for side in (0, 1)] == [{"cycles": 1000}, {"cycles": 3000}]
