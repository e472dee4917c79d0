"""rapidsmpf Statistics as JSON, in binary and as text."""

import json
import struct
import subprocess

import pytest
from product import DFT_DIFF, cells, environment, error, report, run, values, write

DEFAULT, BYTES, DURATION, HIT_RATE, THROUGHPUT = range(5)
MIB = 1 << 20

STATS = {"move-bytes": (4, 6 * MIB, 2 * MIB), "move-time": (4, 0.002, 0.001),
         "move-stream-delay": (4, 0.0001, 0.00005), "sent": (2, 3072, 2048),
         "wait": (1, 90, 90), "cache": (8, 6, 1), "rows": (3, 1234567, 1e6)}
ENTRIES = {"move": (THROUGHPUT, "move-bytes", "move-time", "move-stream-delay"),
           "sent": (BYTES, "sent"), "wait": (DURATION, "wait"), "cache": (HIT_RATE, "cache"),
           "idle": (BYTES, "idle")}
LINES = {"cache": "6/8 (hits/lookups)", "idle": "No data collected",
         "move": "6 MiB | 2 ms | 2.93 GiB/s | avg-stream-delay 25 us",
         "rows": "1.23457e+06 (count 3)", "sent": "3 KiB | avg 1.50 KiB", "wait": "1.50 min"}


def binary(stats, entries):
    def text(name):
        return struct.pack("<Q", len(name)) + name.encode()

    data = struct.pack("<BQ", 1, len(stats))
    for name, figures in sorted(stats.items()):
        data += text(name) + struct.pack("<Qdd", *figures)
    data += struct.pack("<Q", len(entries))
    for label, (formatter, *names) in sorted(entries.items()):
        data += text(label) + struct.pack("<BQ", formatter, len(names)) + b"".join(map(text, names))
    return data


def as_json(stats, **more):
    return json.dumps({"statistics": {name: dict(zip(("count", "value", "max"), figures))
                                      for name, figures in stats.items()}, **more}, indent=1)


def as_text(lines, header="Statistics:"):
    return (header + "\n" + "".join(f" - {name + ':':32}{text}\n" for name, text in lines.items())
            + "\nMemory Profiling\n----------------\nDisabled")


def summaries(*arguments):
    return {name: text for text, name in cells("--report", "--columns", "summary", *arguments)}


@pytest.mark.parametrize("content", [
    binary(STATS, ENTRIES), as_text(LINES), as_text(LINES, "Totals"),
    as_text(LINES).replace("\n", " \r\n\r\n"),
    "starting\n - ranks: 8\n" + as_text(LINES, "[3:PRINT:0:2026-01-01 10:00:00] Statistics:"),
    "".join(f"\x1b[36m(Actor pid=7)\x1b[0m {line}\n" for line in as_text(LINES).splitlines()),
], ids=["binary", "text", "header", "spaced", "log", "ray"])
def test_the_five_formatters(tmp_path, content):
    assert summaries("--strict", write(tmp_path / "run", content)) == LINES


def test_any_header_without_padding(tmp_path):
    lines = {"all": "123", **LINES}
    text = "Setup\n - ranks: 8\nMy run\n" + "".join(f" - {k}: {v}\n" for k, v in lines.items())
    assert summaries("--strict", write(tmp_path / "run", text)) == lines
    plain = "My run\n - all: 123\n - wait: 2 ms\n"
    assert "a format that dft-diff reads" in error("--report", write(tmp_path / "run", plain))
    assert summaries(write(tmp_path / "run", plain + "\nMemory Profiling\n")) == {
        "all": "123", "wait": "2 ms"}


@pytest.mark.parametrize("content", [binary(STATS, ENTRIES), as_text(LINES)])
def test_one_line_for_each_entry(tmp_path, content):
    assert cells("--report", "--metric", "entries", "--columns", "summary",
                 write(tmp_path / "run", content)) == [[text, name] for name, text in LINES.items()]


def test_gauges(tmp_path):
    lines = {"queue": "max 4 | avg 1.8 (27 samples)", "over": "max 3 GiB | avg 2 GiB | count 9"}
    assert summaries(write(tmp_path / "run", as_text(lines))) == lines


def test_json_takes_units_from_names(tmp_path):
    stats = {"metadata-payload-exchange-send-messages": (1, 0.5, 0.5),
             "shuffle-payload-send": (2, 2048, 1024), "reserve-host-wait-avoided": (4, 1, 1)}
    expected = {"metadata-payload-exchange-send-messages": "500 ms",
                "shuffle-payload-send": "2 KiB | avg 1 KiB",
                "reserve-host-wait-avoided": "1/4 (hits/lookups)"}
    assert summaries(write(tmp_path / "a", "# run 1\n" + as_json(stats))) == expected
    inner = json.dumps(json.loads(as_json(stats))["statistics"])
    assert summaries(write(tmp_path / "b", inner)) == expected


def test_json_takes_the_formatters_of_the_other_side(tmp_path):
    document = report(write(tmp_path / "a", as_json(STATS)),
                      write(tmp_path / "b", binary(STATS, ENTRIES)))
    assert values(document, "hit-rate") == values(document, "hit-rate", 1) == {"cache": 75}
    assert values(document, "time") == values(document, "time", 1) == {"move": 2e6, "wait": 90e9}


def test_ranks_merge_before_rates_are_computed(tmp_path):
    slow = {**STATS, "move-time": (4, 0.01, 0.009), "cache": (2, 0, 0), "idle": (1, 5, 5)}
    write(tmp_path / "rank0.bin", binary(STATS, ENTRIES))
    write(tmp_path / "rank01.bin", binary(slow, {}))
    found = summaries(tmp_path)
    assert found["move"] == "12 MiB | 12 ms | 1000 MiB/s | avg-stream-delay 25 us"
    assert (found["cache"], found["idle"]) == ("6/10 (hits/lookups)", "5 B")
    assert values(report("--report", tmp_path), "time", field="max")["move"] == pytest.approx(9e6)
    assert values(report("--report", "-s", "+rank", tmp_path), "hit-rate") == {
        "cache/0": 75, "cache/1": 0}


def test_several_runs_are_averaged(tmp_path):
    paths = [write(tmp_path / str(size), binary({"sent": (2, size, size)}, ENTRIES))
             for size in (1024, 3072)]
    assert summaries(*paths)["sent"] == "2 KiB | avg 1 KiB"


def test_conflicts(tmp_path):
    first = write(tmp_path / "rank0.bin", binary(STATS, ENTRIES))
    second = write(tmp_path / "rank1.bin", binary(STATS, {"sent": (DURATION, "sent")}))
    for arguments in (("--report", tmp_path), (first, second)):
        assert "'sent' has conflicting formatters, Bytes and Duration" in error(*arguments)
    write(second, binary(STATS, {"sent": (BYTES, "rows")}))
    assert "'sent' and 'rows'" in error("--report", tmp_path)


def test_an_absent_stat_is_zero(tmp_path):
    timer = {"event-loop-total": (1, 1, 1)}
    document = report(write(tmp_path / "a", as_json(timer)),
                      write(tmp_path / "b", as_json({**timer, "spill-bytes-host": (1, 9, 9)})))
    assert (document["tables"][0]["totals"], document["warnings"]) == ([0, 9], [])


def test_memory_records(tmp_path):
    def profile(path, name, peak):
        record = {"num_calls": 2, "peak_bytes": peak, "total_bytes": 100, "global_peak_bytes": peak}
        write(tmp_path / path, as_json({}, memory_records={name: record}))

    profile("old/rank0.json", "a/x.cpp:10(operator())", 30)
    profile("old/rank1.json", "a/x.cpp:10(operator())", 50)
    profile("new/rank0.json", "/b/y.cpp:99(operator())", 70)
    document = report(tmp_path / "old", tmp_path / "new")
    assert [values(document, metric, side)["operator()"] for side in (0, 1)
            for metric in ("peak_bytes", "total_bytes", "num_calls")] == [50, 200, 4, 70, 100, 2]


def test_a_memory_figure_past_the_largest_number_is_damage(tmp_path):
    good = {"num_calls": 2, "peak_bytes": 30, "total_bytes": 100}
    document = report("--report", write(tmp_path / "run.json", as_json(
        {}, memory_records={"good": good, "bad": {**good, "global_peak_bytes": 1e100}})))
    assert values(document, "peak_bytes") == {"good": 30}
    assert "impossible or not finite" in document["warnings"][0]


def test_ranks_in_a_log(tmp_path):
    first, second = (as_text({"a": f"{rank} ms", "b": "1 B"}, f"[{rank}:PRINT:0:x] Statistics:")
                     .splitlines(keepends=True) for rank in (1, 2))
    log = write(tmp_path / "log", "".join(first + ["\n"] + second))
    assert values(report("--report", "-s", "+rank", log), "time") == {"a/1": 1e6, "a/2": 2e6}
    write(log, "".join(first[:2] + second[:3] + first[2:] + ["\n"] + second[3:]))
    assert summaries(log) == {"a": "3 ms | avg 1.50 ms", "b": "2 B | avg 1 B"}
    assert "line 6: the reports of several ranks" in error("--report", "-s", "+rank", log)


@pytest.mark.parametrize("content, cause", [
    (as_text({"a": "1 B", "b": "lots"}), "not worded by any known formatter"),
    (as_json({"a": (1, 1, 1), "b": (1, float("inf"), 1)}), "not finite"),
    (as_json(STATS)[:-30], "cut short"),
    (binary(STATS, ENTRIES) + b"more", "after the last entry"),
], ids=["wording", "infinite", "cut", "trailing"])
def test_damage_is_counted(tmp_path, content, cause):
    assert cause in run("--report", write(tmp_path / "run", content)).stderr


@pytest.mark.parametrize("content, cause", [
    ("Statistics: disabled.", "disabled"), (bytes(17), "disabled"),
    (binary(STATS, {"x": (9, "rows")}), "unknown formatter"),
    (binary(STATS, {"x": (THROUGHPUT, "rows")}), "too few stats"),
    (binary(STATS, ENTRIES)[:-3], "cut short"),
], ids=["text", "binary", "formatter", "stats", "cut"])
def test_refusals(tmp_path, content, cause):
    assert cause in error("--report", write(tmp_path / "run", content))


def test_a_missing_minimum_is_not_printed(tmp_path):
    path = write(tmp_path / "run", binary({"rows": (2, 10, 7)}, {}))
    assert cells("--report", "--columns", "extents", path) == [["5 [-;7]", "rows"]]


@pytest.mark.parametrize("content", [binary(STATS, ENTRIES), as_json(STATS).encode(),
                                     as_text(LINES).encode()], ids=["binary", "json", "text"])
def test_truncation(content):
    for end in range(0, len(content), 7):
        result = subprocess.run([DFT_DIFF, "--report", "--columns", "summary", "-"],
                                input=content[:end], capture_output=True, env=environment())
        assert result.returncode in (0, 2), result.stderr


def test_text_says_that_a_throughput_has_no_count(tmp_path):
    def warnings(name):
        text = as_text({name: LINES[name]})
        return report(write(tmp_path / "a", text), write(tmp_path / "b", text))["warnings"]

    assert "no counts for throughput" in warnings("move")[0]
    assert warnings("sent") == []


def test_no_data_is_no_call_in_a_comparison(tmp_path):
    document = report(write(tmp_path / "a", as_json({"rows": STATS["rows"]})),
                      write(tmp_path / "b", as_text({n: LINES[n] for n in ("idle", "rows")})))
    assert values(document, "value", 1, "count") == {"rows": 3}


def test_an_entry_with_no_break_spaces_is_read(tmp_path):
    text = as_text(LINES).replace(" - cache: ", " -\u00a0cache:\u00a0")
    assert "\u00a0" in text
    assert summaries(write(tmp_path / "pasted.txt", text)) == LINES
