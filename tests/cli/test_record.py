"""dft-record, with perf and with recorders of our own."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from product import BUILD, environment, report, run, table, write
from recording import compile_program, require_perf
from terminal import PATIENCE, Terminal

DFT_RECORD = BUILD / "dft-record"

# Notes the command's name, and writes a profile in which `work` costs what the command prints.
RECORDER = """#!/bin/sh
out=$1; shift
echo "$*" >> order
echo "main;work $("$@")" > "$out.folded"
"""


def record(tmp_path, *arguments, **options):
    env = {"HOME": str(tmp_path), **options.pop("env", {})}
    return run(*arguments, program=DFT_RECORD, cwd=tmp_path, env=env, **options)


@pytest.fixture
def recorder(tmp_path):
    write(tmp_path / "recorder", RECORDER).chmod(0o755)
    return "--recorder", "./recorder {}"


def repeat(tmp_path, stderr):
    command = stderr.splitlines()[-1].replace("dft-diff", str(BUILD / "dft-diff"), 1)
    return subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True,
                          env=environment())


def runs(side):
    return sorted(path.name for path in side.iterdir() if path.suffix != ".log")


def manifest(folder):
    return json.loads((folder / "record.json").read_text())


def test_a_planted_regression_trips_the_gate(tmp_path):
    require_perf()
    source = """#include <time.h>
    #define BUSY(name, ms) __attribute__((noinline)) void name(void) { \\
        for (clock_t end = clock() + (ms) * 1000; clock() < end;) \\
            for (volatile int i = 0; i < 100000; i++); }
    BUSY(steady, 40) BUSY(planted, MS)
    int main(void) { steady(); planted(); }"""
    compile_program(tmp_path / "old", source, "-DMS=30")
    compile_program(tmp_path / "new", source, "-DMS=120")
    result = record(tmp_path, "-n4", "-g", "-e", "cpu-clock:u", "./old", "./new", "--",
                    "--fail-on", "worse", status=1)
    assert "worse: cpu-clock:u of old planted" in result.stderr
    assert "warning" not in result.stderr.replace("warning: run ", "")

    # The folder has its own copies, which a build that writes in place cannot change.
    shutil.copyfile(tmp_path / "old", tmp_path / "new")
    (tmp_path / "old").unlink()
    again = repeat(tmp_path, result.stderr)
    assert again.stdout == result.stdout and again.returncode == 1


def test_runs_are_interleaved_and_shuffled(tmp_path, recorder):
    result = record(tmp_path, *recorder, "-n", "30", "-o", "my runs", "echo 100", "echo 150")
    order = (tmp_path / "order").read_text().splitlines()
    rounds = [tuple(order[i:i + 2]) for i in range(0, 60, 2)]
    assert set(rounds) == {("echo 100", "echo 150"), ("echo 150", "echo 100")}
    assert "Run 60 of 60" in result.stderr and " s left" in result.stderr
    assert "30 runs" in result.stdout and "worse" in result.stdout
    assert repeat(tmp_path, result.stderr).stdout == result.stdout


def test_templates(tmp_path):
    result = record(tmp_path, "-n1", "--recorder", "{cmd} > {}/out.folded",
                    "cd / && echo 'a;b 1'", "X=2 printenv X | sed 's/^/a;b /'")
    assert "+100.0%" in result.stdout


def test_an_earlier_folder_is_kept(tmp_path, recorder):
    kept = write(tmp_path / "dft-record.0" / "old" / "01", "kept")
    assert "dft-record.1\n" in record(tmp_path, *recorder, "-n1", "echo 1", "echo 2").stderr
    assert "already holds something" in record(
        tmp_path, *recorder, "-o", "dft-record.0", "echo 1", "echo 2", status=2).stderr
    assert kept.read_text() == "kept"


def test_an_absolute_folder_needs_no_current_one(tmp_path):
    (tmp_path / "gone").mkdir()
    result = run("-c", 'rmdir ../gone; exec "$@"', "sh", DFT_RECORD, "-n1", "-o", tmp_path / "out",
                 "--recorder", "{cmd} > {}.folded", "echo a 1", "echo a 2", program="sh",
                 cwd=tmp_path / "gone")
    assert "+100.0%" in result.stdout


def test_an_interrupt_keeps_the_finished_runs(tmp_path, recorder):
    slow = "if [ -d out/new/02 ]; then echo > stuck; while :; do sleep 0.1; done; fi; echo 2"
    subprocess.run(["mkfifo", tmp_path / "stuck"], check=True)
    with subprocess.Popen([DFT_RECORD, *recorder, "-o", "out", "echo 1", slow], cwd=tmp_path,
                          stderr=subprocess.PIPE, text=True, env=environment()) as process:
        (tmp_path / "stuck").read_text()
        process.send_signal(signal.SIGINT)
        stderr = process.stderr.read()
    assert process.returncode == -signal.SIGINT and "and 2 new runs" in stderr
    assert runs(tmp_path / "out" / "new") == ["01", "02"]
    assert "+100.0%" in repeat(tmp_path, stderr).stdout


@pytest.mark.parametrize("ending, status", [("exit 3", 2), ("kill -9 $PPID", -signal.SIGKILL)])
def test_half_a_run_never_joins_its_side(tmp_path, ending, status):
    template = ("{cmd} > {}.folded; if [ -d out/new/02 ] && grep -q 150 {}.folded; then " + ending
                + "; exit; fi; echo 'main;rest 50' >> {}.folded")
    record(tmp_path, "--recorder", template, "-o", "out", "echo main 100", "echo main 150",
           status=status)
    new = tmp_path / "out" / "new"
    assert runs(new) == ["01", "02"]
    assert table(report("--report", *new.glob("*[0-9]")))["totals"] == [200]


def test_an_unreadable_run_is_set_aside(tmp_path):
    stderr = record(tmp_path, "--recorder", "{cmd} > {}.folded", "-o", "out", "echo 'a;b 1'",
                    "echo nonsense", status=2).stderr
    assert "cannot read 'out/unfinished-new'" in stderr and "To compare those" not in stderr
    assert runs(tmp_path / "out" / "new") == []
    assert (tmp_path / "out" / "unfinished-new" / "run.folded").read_text() == "nonsense\n"


def test_a_failure_is_seen_where_sigchld_came_ignored(tmp_path, recorder):
    stderr = run("--ignore-signal=CHLD", DFT_RECORD, *recorder, "echo 1", "echo 2; exit 3",
                 program="env", cwd=tmp_path, status=2).stderr
    assert "status 3" in stderr


def wait_for_state(pid, states):
    """The states are letters as in ps(1); a process that is gone counts as Z."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            state = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
        except OSError:
            state = "Z"
        if state in states:
            return
        assert time.monotonic() < deadline, f"process {pid} is in state {state}"
        time.sleep(0.01)


@pytest.fixture
def waiting(tmp_path, recorder):
    """A terminal, and the pid of a new command that costs 900 once `go` is written, then 200."""
    write(tmp_path / "new", """#!/bin/sh
        test -e seen && exec echo 200
        touch seen; echo $$ > pid; read line < go; echo 900""").chmod(0o755)
    subprocess.run(["mkfifo", "pid", "go"], cwd=tmp_path, check=True)
    terminal = Terminal(tmp_path)
    terminal.shell("ulimit -c 0; " + shlex.join([
        str(DFT_RECORD), *recorder, "-w0", "-n1", "-o", "out", "echo 100", "./new", "--",
        "--no-pager"]))
    yield terminal, int((tmp_path / "pid").read_text())
    terminal.close()


def test_ctrl_z_suspends_the_command_whose_run_is_then_repeated(tmp_path, waiting):
    terminal, pid = waiting
    for _ in range(2):
        terminal.press("C-z", "Stopped")
        wait_for_state(pid, "T")
        terminal.shell("fg")
        wait_for_state(pid, "RS")
        terminal.wait(without="Stopped")
    write(tmp_path / "go", "\n")
    terminal.wait("recorded again", r"\+100\.0%", "To see this report again")


@pytest.mark.parametrize("key", ["C-c", "C-\\"])
def test_a_key_that_ends_the_recording_ends_the_command(waiting, key):
    terminal, pid = waiting
    terminal.press(key, "what was recorded is in out")
    wait_for_state(pid, "Z")


def test_killing_a_suspended_recording_ends_the_command(waiting):
    terminal, pid = waiting
    terminal.press("C-z", "Stopped")
    terminal.shell("kill %1")
    wait_for_state(pid, "Z")


@pytest.mark.parametrize("arguments, words", [
    (["echo 1", "echo oh no; exit 3"], ["the new command must succeed", "status 3", "  oh no"]),
    (["echo 1", "no-such-program"], ["status 127", "not found"]),
    (["echo 1", "kill -KILL $$"], ["ended by SIGKILL"]),
    (["echo 1", "kill -40 $$"], ["ended by signal 40"]),
    (["true", "true"], ["left nothing to compare"]),
    (["echo 1"], ["name the old command and the new one"]),
    (["-g", "a", "b"], ["are for perf"]),
    (["a", "b", "--", "--columns", "nope"], ["unknown column 'nope'"]),
    (["-n2", "a", "b", "--", "--fail-on", "worse"], ["needs -n 3"]),
    (["a", "b", "--", "--output", "r.bad"], ["'r.bad' names no format"]),
    (["--off-cpu", "a", "b"], ["are for perf"]),
    (["--duet", "a", "b", "--", "--fail-on", "worse,wall"], ["cannot measure wall time"]),
    (["--budget", "90", "a", "b"], ["not a time such as 90s"]),
    (["--budget", "1m", "-n2", "a", "b"], ["--budget needs -n 3"]),
    (["--recorder", "x", "a", "b"], ["put {} where"]),
])
def test_failures_name_the_remedy(tmp_path, recorder, arguments, words):
    stderr = record(tmp_path, *recorder, *arguments, status=2).stderr
    assert all(word in stderr for word in words), stderr


@pytest.mark.parametrize("options, words", [
    ("--config nope.json", "nope.json"), ("--alias (=x", "--alias"),
    ("--label a,b,c", "2, not 3"), ("--sides 0,5", "from 0 to 1"), ("--per 1", "--per"),
    ("--order 2", "no variant 2"), ("--query a==", "--query"), ("--zoom x", "KEY=VALUE"),
    ("--input-format nope", "unknown input format"), ("-S file://nope", "cannot read 'nope'"),
    ("--config runs.json", "it names runs"), ("--baseline a --variant b", "one baseline")])
def test_options_for_the_report_are_refused_before_anything_runs(tmp_path, recorder, options,
                                                                 words):
    write(tmp_path / "runs.json", '{"baseline": "a", "variant": "b"}')
    result = record(tmp_path, *recorder, "touch ran", "touch ran", "--", *options.split(), status=2)
    assert words in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["recorder", "runs.json"]


@pytest.mark.parametrize("options, words", [("-s bogus", "unknown key"), ("--compact", "traces")])
def test_options_that_perf_cannot_answer_are_refused_at_once(tmp_path, options, words):
    assert words in record(tmp_path, "true", "true", "--", *options.split(), status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("perf, words", [
    (None, "perf is not installed"), ("echo No permission; exit 255", "perf_event_paranoid")])
def test_without_perf_the_costs_are_still_measured(tmp_path, perf, words):
    if perf:
        write(tmp_path / "bin" / "perf", f"#!/bin/sh\n{perf}\n").chmod(0o755)
    result = record(tmp_path, "-n1", "-o", "out", "/bin/true", "/bin/sleep 0.1",
                    env={"PATH": str(tmp_path / "bin")})
    assert words in result.stderr and "only times and peak memory" in result.stderr
    (new,) = manifest(tmp_path / "out")["new"]
    assert "path" not in new and new["wall_time"] >= 1e8
    assert "wall-time" in result.stdout


def test_a_wrong_event_is_an_error(tmp_path):
    require_perf()
    assert "check -e" in record(tmp_path, "-e", "nonsense", "true", "true", status=2).stderr


def test_costs_are_the_commands_own_and_its_files_are_kept(tmp_path):
    require_perf()
    source = """#include <pthread.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <sys/mman.h>
    #include <sys/wait.h>
    #include <time.h>
    #include <unistd.h>
    #define BUSY(name) __attribute__((noinline)) void *name(void *unused) { \\
        for (clock_t end = clock() + 30000; clock() < end;) \\
            for (volatile int i = 0; i < 100000; i++); \\
        return unused; }
    BUSY(in_thread) BUSY(in_child)
    int main(void) {
        pthread_t thread;
        char map[40];
        if (!fork()) return in_child(0) != 0;
        pthread_create(&thread, 0, in_thread, 0);
        pthread_join(thread, 0);
        wait(0);
        mmap(0, MIB << 20, PROT_READ | PROT_WRITE | PROT_EXEC,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
        sprintf(map, "/tmp/perf-%d.map", getpid());
        fputs("1000 10 jitted\\n", fopen(map, "w"));
        puts(map);
    }"""
    compile_program(tmp_path / "old", source, "-pthread", "-DMIB=1")
    compile_program(tmp_path / "new", source, "-pthread", "-DMIB=64", "-Wl,--build-id=none")
    result = record(tmp_path, "-n1", "-w0", "-e", "cpu-clock:u", "-o", "out", "./old", "./new",
                    "--", "-v")
    for side in "old", "new":
        jit_map = (tmp_path / "out" / side / "01.data.log").read_text().splitlines()[0]
        Path(jit_map).unlink()
        assert (tmp_path / "out" / "files" / jit_map[1:]).read_text() == "1000 10 jitted\n"
        (tmp_path / side).unlink()
    (old,), (new,) = map(manifest(tmp_path / "out").get, ["old", "new"])
    assert new["peak_memory"] - old["peak_memory"] > 40 << 20
    assert old["user_time"] + old["system_time"] >= 6e7
    assert "command: ./new\n" in result.stdout and "old with new" in result.stdout
    assert "in_thread" in result.stdout and "in_child" in result.stdout
    assert repeat(tmp_path, result.stderr).stdout == result.stdout


def test_off_cpu_stacks_reach_the_function_that_waits(tmp_path):
    require_perf("-e", "context-switches:k")
    compile_program(tmp_path / "app", """#include <stdlib.h>
    #include <unistd.h>
    __attribute__((noinline)) void back_off(int ms) { usleep(ms * 1000); }
    int main(int count, char **words) { back_off(atoi(words[1])); }""", "-fomit-frame-pointer")
    result = record(tmp_path, "--off-cpu", "-n1", "-w0", "-o", "out", "./app 10", "./app 100",
                    "--", "--children", "--metric", "off-cpu")
    assert "back_off" in result.stdout and manifest(tmp_path / "out")["off_cpu"]


def test_a_duet_runs_together_on_one_cpu(tmp_path):
    os.mkfifo(tmp_path / "meeting")
    note = "grep Cpus_allowed_list /proc/self/status >> cpus; "
    record(tmp_path, "--duet", "-n1", "-w0", "-o", "out", "--recorder", "{cmd} > {}.folded",
           note + "echo > meeting; echo a 1", note + "read line < meeting; echo a 2")
    first, second = (tmp_path / "cpus").read_text().splitlines()
    assert first == second and first.split()[1].isdigit()
    written = manifest(tmp_path / "out")
    assert written["duet"] and "wall_time" not in written["old"][0]


def test_a_failure_in_a_duet_ends_and_drops_the_other_run(tmp_path):
    stderr = record(tmp_path, "--duet", "-w0", "-o", "out", "--recorder", "{cmd} > {}.folded",
                    "echo a 1; test ! -d out/old/02 || sleep 600",
                    "echo a 2; test ! -d out/old/02", status=2).stderr
    assert "recording the new command failed" in stderr and "2 old and 2 new runs" in stderr
    assert runs(tmp_path / "out" / "old") == runs(tmp_path / "out" / "new") == ["01", "02"]


def test_an_interrupt_ends_both_commands_of_a_duet_and_their_perfs(tmp_path):
    require_perf()
    for side in "old", "new":
        os.mkfifo(tmp_path / side)
    commands = [f"echo $$ > {side}; exec sleep 600" for side in ("old", "new")]
    with subprocess.Popen([DFT_RECORD, "--duet", "-w0", "-o", "out", *commands], cwd=tmp_path,
                          stderr=subprocess.DEVNULL, env=environment()) as process:
        pids = [int((tmp_path / side).read_text()) for side in ("old", "new")]
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    for pid in pids:
        wait_for_state(pid, "Z")
    assert not list((tmp_path / "out").glob("unfinished-*"))


def test_a_duet_cannot_be_off_cpu(tmp_path):
    assert "cannot go with" in record(tmp_path, "--duet", "--off-cpu", "a", "b", status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("budget, costs, words, rounds, look", [
    ("1h", "200 201 202", "are conclusive", 3, 1),
    ("1ms", "100 300 200", "budget is spent", 3, 1),
    ("1h", "100 300 200 260 260 260", "are conclusive", 6, 2)])
def test_a_budget_buys_rounds_until_the_answer_is_clear(tmp_path, budget, costs, words, rounds,
                                                        look):
    write(tmp_path / "costs", costs.replace(" ", "\n") + "\n")
    stderr = record(tmp_path, "--budget", budget, "-n3", "-w0", "-o", "out", "--recorder",
                    "{cmd} > {}.folded", "echo a 100", "echo a $(head -1 costs); sed -i 1d costs",
                    "--", "--metric", "weight").stderr
    assert f"after {rounds} rounds" in stderr and words in stderr
    assert manifest(tmp_path / "out")["look"] == look


def test_a_full_disk_is_named(tmp_path):
    mount = ["-rm", "sh", "-c", 'mount -t tmpfs -o size=1m none "$0" && "$@"', tmp_path]
    if not shutil.which("unshare") or subprocess.run(["unshare", *mount, "true"]).returncode:
        pytest.skip("no small file system can be mounted here")
    stderr = run(*mount, DFT_RECORD, "-w0", "-o", tmp_path / "out", "--recorder", "{cmd} > {}",
                 *["head -c 2M /dev/zero"] * 2, program="unshare", status=2).stderr
    assert "out' is full; make room" in stderr


def test_a_prefix_keeps_its_meaning_beside_a_newer_flag(tmp_path, recorder):
    record(tmp_path, *recorder, "-n1", "--o", "out", "echo 1", "echo 2")
    assert (tmp_path / "out").is_dir()
    assert "are for perf" in record(tmp_path, *recorder, "--of", "a", "b", status=2).stderr
    assert "ambiguous flag '--r'" in record(tmp_path, "--r", "1", status=2).stderr


def test_missing_stacks_show_at_the_first_run(tmp_path):
    script = "echo 'app 1 1.0: 5 cycles: 400 f (/app)'"
    stderr = record(tmp_path, "-n3", "--recorder", "{cmd} > {}", script, script, "--",
                    "--children").stderr
    assert stderr.index("without call stacks") < stderr.index("Run 2 of")
