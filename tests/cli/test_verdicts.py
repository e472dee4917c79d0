"""The rules behind verdicts, and the gate."""

import math

import pytest
from product import (IOWORK, call, cells, error, report, rows, run, sides, table, trace, verdicts,
                     write)


@pytest.fixture
def mixed(tmp_path):
    return sides(tmp_path, up=([1000, 1010, 990], [1500, 1510, 1490]),
                 down=([500, 505, 495], [300, 305, 295]), born=([0, 0, 0], [90, 91, 92]),
                 slight=([1000, 1001, 999], [1030, 1031, 1029]), tiny=([5, 5, 6], [20, 21, 20]),
                 wild=([100, 500, 300], [200, 700, 400]), fixed=([70] * 3, [70] * 3))


def test_each_verdict(mixed):
    assert verdicts(*mixed) == {"up": "worse", "down": "better", "born": "changed", "wild": "noise",
                                "slight": "noise", "fixed": "noise", "tiny": "untested"}
    assert verdicts(*mixed, "--sides", "1,0")["up"] == "better"
    assert [row[-1] for row in cells("--only", "significant", *mixed)] == ["up", "down", "born"]


def test_thresholds(mixed):
    assert verdicts(*mixed, "--min-change", "3")["slight"] == "worse"
    assert verdicts(*mixed, "--min-share", "0.1%")["tiny"] == "worse"
    assert verdicts(*mixed, "--alpha", "1e-9")["up"] == "noise"
    assert verdicts(*mixed, "-S", "tiny") == {"tiny": "worse"}


def test_p_interval_and_u_test(mixed):
    """Equal variances of 100 and three runs a side give t = 61.2 with 4 degrees of freedom."""
    up, margin = rows(report(*mixed))["up"]["vs"][0], 2.7764451 * math.sqrt(200 / 3) / 10
    t = 500 / math.sqrt(200 / 3)
    x = t / math.sqrt(4 + t * t)
    assert up["p"] == pytest.approx(1 - x * (3 - x * x) / 2)
    assert up["ci"] == pytest.approx([50 - margin, 50 + margin])
    assert up["u_test"] == pytest.approx(2 / math.comb(6, 3))
    assert cells("--columns", "ci,p,u-test", *mixed)[0] == [
        "[+47.7%;+52.3%]", "<0.001", "0.100", "up"]


def test_constants(tmp_path):
    assert verdicts(*sides(tmp_path, a=([3] * 3, [4] * 3)), "--alpha", ".01") == {"a": "noise"}
    assert verdicts(*sides(tmp_path, a=([3.5] * 3, [4] * 3)), "--alpha", ".01") == {"a": "worse"}


def test_a_row_that_slowed_more_than_the_machine(tmp_path):
    speeds = [1.0, 1.3, 0.8, 1.1], [1.2, 0.8, 1.0, 1.3]
    symbols = {f"f{i}": [[round((1000 + 97 * i) * speed * (1.15 if side and not i else 1))
                          + (i * run) % 7 for run, speed in enumerate(speeds[side])]
                         for side in (0, 1)] for i in range(8)}
    arguments = sides(tmp_path, **symbols)
    found = rows(report(*arguments))["f0"]["vs"][0]
    assert (found["verdict"], found["p"] > 0.05) == ("worse", True) and "drift" in found["note"]
    text = run(*arguments).stdout
    assert text.count("worse*") == 1 and "# * only once the machine's drift" in text


def test_the_total_and_its_colours(tmp_path):
    arguments = sides(tmp_path, a=([100, 101, 99], [130, 131, 129]), b=([9, 30, 20], [30, 9, 23]))
    assert table(report(*arguments))["verdicts"] == ["worse"]
    text = run("--color", "always", *arguments).stdout
    assert "(+25.9%) worse" in text and "\x1b[31m+30" in text and "\x1b[2m+1\x1b" in text
    assert "dft-record" not in text


def test_a_row_too_small_to_test_is_dim(tmp_path):
    text = run("--color", "always", *sides(tmp_path, a=([1000], [1300]), b=([2], [7]))).stdout
    assert "\x1b[31m+300" in text and "\x1b[2m+5\x1b" in text


def test_too_few_runs(tmp_path):
    arguments = sides(tmp_path, a=([100, 101], [900, 901, 902]))
    assert verdicts(*arguments) == {"a": "untested"}
    assert "Two runs a side cannot separate change from noise" in run(*arguments).stdout
    assert "--fail-on needs 3 runs a side" in error("--fail-on", "worse", *arguments)


def test_a_very_slow_run_gets_a_warning(tmp_path):
    assert "1-1') has 3.0 times its side's median" in run(
        *sides(tmp_path, a=([100, 101, 99], [100, 300, 99]))).stderr


def test_the_gate(mixed, tmp_path):
    tripped = run("--fail-on", "worse", "--only", "faster", "-q", *mixed, status=1)
    assert tripped.stderr == "dft-diff: worse: weight of up, from 1,000 to 1,500\n"
    assert "down" in tripped.stdout
    assert "changed: weight of born" in run("--fail-on", "changed", *mixed, status=1).stderr
    assert run("--fail-on", "total", *mixed[::-1]).stderr == ""
    slower = sides(tmp_path, a=([100, 101, 99], [130, 131, 129]))
    assert "worse: total weight" in run("--fail-on", "total", *slower, status=1).stderr
    assert "choose from: worse, changed, total" in error("--fail-on", "bad", *mixed)


def test_one_trace_a_side():
    assert "suspect" not in verdicts(IOWORK[0], IOWORK[0].with_name("baseline-repeat")).values()
    assert {key for key, verdict in verdicts(*IOWORK).items() if verdict == "suspect"} == {
        "POSIX/read", "POSIX/write"}
    assert table(report(*IOWORK))["verdicts"] == ["untested"]


def test_slower_calls_are_suspect(tmp_path):
    paths = [trace(tmp_path / str(extra), *(call("slow", 100 + extra + i % 9) for i in range(40)),
                   *(call("spread", 1 + extra + 10 * i) for i in range(40))) for extra in (0, 25)]
    assert verdicts(*paths) == {"POSIX/slow": "suspect", "POSIX/spread": "noise"}


def test_one_profile_a_side(tmp_path):
    def profile(name, period, **counts):
        return write(tmp_path / name, "".join(
            f"app 1 1.0: {period} cpu-clock: 400 {symbol} (/app)\n" * count
            for symbol, count in counts.items()))
    old = profile("old", 1000, a=400, b=400, c=10)
    assert verdicts(old, profile("new", 1000, a=560, b=430, c=20)) == {
        "app/a": "suspect", "app/b": "noise", "app/c": "noise"}
    assert rows(report(old, tmp_path / "new"))["app/a"]["vs"][0]["p"] == pytest.approx(
        math.erfc(160 / math.sqrt(2 * 960)))
    assert {*verdicts(old, profile("twice", 500, a=800, b=800, c=20)).values()} == {"noise"}
    five = dict.fromkeys("abcde", 400)
    assert verdicts(profile("x", 1000, **five), profile(
        "y", 1000, **{**dict.fromkeys(five, 560), "e": 900})) == {
            **{f"app/{symbol}": "noise" for symbol in "abcd"}, "app/e": "suspect"}


def test_the_gate_judges_the_sides_shown_and_needs_a_tested_row(tmp_path):
    slower = sides(tmp_path, a=([100, 101, 99], [130, 131, 129]))
    assert run("--fail-on", "worse", "--sides", "1,0", *slower).stderr == ""
    assert "no row was tested" in error("--fail-on", "worse", "-S", "typo", *slower)


def test_callers_do_not_outvote_a_regression(tmp_path):
    def profile(name, count):
        stack = "".join(f"\t400 f{depth} (/app)\n" for depth in range(7))
        return write(tmp_path / name, f"app 1 1.0: 5 cycles:\n{stack}\n" * count)
    assert verdicts("--children", profile("a", 100), profile("b", 400))["app/f0"] == "suspect"
