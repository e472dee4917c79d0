"""GPU work by operator, the times of GPUs, and the I/O of a whole job."""

import json
import random

import pytest
from product import BUILD, call, error, report, run, table, trace, values, write

GPU_TIMES = "gpu-busy,gpu-idle,gpu-compute,gpu-communication"


def span(name, cat, ts, dur, pid=9, tid=9, **args):
    return {"ph": "X", "name": name, "cat": cat, "pid": pid, "tid": tid, "ts": ts, "dur": dur,
            "args": args}


def task(name, ts, dur, correlation, cat="kernel", gpu=0, stream=7):
    return span(name, cat, ts, dur, gpu, stream, stream=stream, correlation=correlation)


STEP = [
    span("linear", "cpu_op", 10, 50), span("mm", "cpu_op", 12, 20),
    span("cudaLaunchKernel", "cuda_runtime", 13, 5, correlation=1), task("gemm", 100, 30, 1),
    span("launcher.py(3): run", "python_function", 20, 10),
    span("cuLaunchKernel", "cuda_driver", 21, 2, correlation=2), task("triton", 130, 7, 2),
    span("hipGraphLaunch", "cuda_runtime", 40, 5, correlation=3),
    task("bias", 140, 2, 3), task("Memcpy DtoD", 142, 3, 3, "gpu_memcpy"),
    span("all_reduce", "cpu_op", 10, 9, tid=8),
    span("cudaLaunchKernelExC", "cuda_runtime", 14, 1, tid=8, correlation=4),
    task("ncclDevKernel_AllReduce", 120, 19, 4, stream=20),
    span("cudaMemsetAsync", "cuda_runtime", 70, 1, correlation=5),
    task("Memset", 150, 1, 5, "gpu_memset"), task("early", 80, 11, 77),
    task("forward", 100, 45, 1, "gpu_user_annotation"), task("Stream Sync", 60, 99, 3, "cuda_sync")]
CHARGED = {"mm": 37, "linear": 5, "all_reduce": 19, "cudaMemsetAsync": 1,
           "[launch not recorded]": 11}
TIMES = {"gpu-busy": 56, "gpu-idle": 15, "gpu-compute": 50, "gpu-communication": 19}


def saved(path, events=STEP):
    return write(path, json.dumps({"traceEvents": events}))


def charged(path, *flags):
    document = report("--report", "-s", "name", "--metric", "gpu", *flags, path)
    return {name: value / 1000 for name, value in values(document).items()}


def totals(metrics, *arguments):
    return {own["metric"]: own["totals"][0] / (1 if own["metric"] == "io-bandwidth" else 1000)
            for own in report("--report", "--metric", metrics, *arguments)["tables"]}


@pytest.mark.parametrize("seed", range(3))
def test_work_is_charged_to_its_operator_in_any_order(tmp_path, seed):
    path = saved(tmp_path / "a.json", random.Random(seed).sample(STEP, len(STEP)))
    assert charged(path) == CHARGED
    assert totals(GPU_TIMES, path) == TIMES


def test_stacks_and_filters(tmp_path):
    path = saved(tmp_path / "a.json")
    assert charged(path, "--children") == {**CHARGED, "linear": 42}
    assert charged(path, "--query", 'name == "mm"') == {"mm": 37}
    assert "linear;mm 37000\n" in run("--report", "-s", "name", "--metric", "gpu", "--format",
                                      "folded", path).stdout


def test_a_span_that_only_encloses_operators_has_their_time(tmp_path):
    path = saved(tmp_path / "a.json", STEP + [span("step", "user_annotation", 5, 60)])
    assert charged(path, "--children") == {**CHARGED, "linear": 42, "step": 42}
    assert charged(path, "--children", "--query", 'name == "step"') == {"step": 42}
    assert "mm: 37.0 us" in run("--report", "--metric", "gpu", "--format", "svg", path).stdout


def test_several_gpus_give_their_mean(tmp_path):
    saved(tmp_path / "run/0.json", [task("k", 10, 4, 1), task("k", 20, 2, 2, gpu=1)])
    saved(tmp_path / "run/1.json", [task("k", 10, 5, 1), task("k", 21, 1, 2)])
    assert totals("gpu-busy,gpu-idle", tmp_path / "run") == {"gpu-busy": 4, "gpu-idle": 2}


def test_the_header_has_the_times_and_json_only_on_request(tmp_path):
    old, new = saved(tmp_path / "a.json"), saved(tmp_path / "b.json", STEP + [task("k", 160, 4, 1)])
    lines = run("--width", "90", "--metric", "gpu", old, new).stdout.splitlines()
    assert ("# GPU us: busy 56.0 → 60.0, idle 15.0 → 24.0, compute 50.0 → 54.0, comm 19.0 → 19.0"
            in lines[:5])
    assert "15.0 us → 24.0 us" in run("-v", old, new).stdout
    assert [own["metric"] for own in report(old, new)["tables"]] == ["duration"]


def test_a_summary_keeps_gpu_work(tmp_path):
    summary = tmp_path / "a.dfts"
    run("-o", summary, saved(tmp_path / "a.json"), program=BUILD / "dft-summarize")
    assert charged(summary) == CHARGED
    assert totals(GPU_TIMES, summary) == TIMES
    assert [own["metric"] for own in report("--report", summary)["tables"]] == ["duration"]


def test_gpu_time_is_explained_by_its_operator(tmp_path):
    slower = [{**each, "dur": 330} if each["name"] == "gemm" else each for each in STEP]
    paths = saved(tmp_path / "a.json"), saved(tmp_path / "b.json", slower)
    [cause] = report("--why", "--metric", "gpu", *paths)["causes"]
    assert (cause["function"], cause["diff"], cause["path"]) == ("mm", 300_000, ["linear"])
    assert "mm +300.0 us" in run("--width", "80", "--metric", "gpu", *paths).stdout.splitlines()[0]
    assert "--metric gpu" in run("--why", *paths).stdout


def test_gpu_work_is_drawn_when_it_ran(tmp_path):
    """The run lasts from 10 to 159 us, and mm's kernels from 100 to 137 us."""
    document = report("--report", "-s", "name", "--metric", "gpu", "--columns", "timeline",
                      saved(tmp_path / "a.json"))
    timeline = values(document, field="timeline")["mm"]
    busy = [i * timeline["step"] for i, value in enumerate(timeline["values"]) if value]
    assert sum(timeline["values"]) == pytest.approx(37_000)
    assert (busy[0], busy[-1]) == pytest.approx((90_000, 127_000), abs=2 * timeline["step"])


def test_many_kernels_are_timed_only_on_request(tmp_path):
    path = saved(tmp_path / "a.json", [task("k", 10 + 3 * i, 2, i) for i in range(100_005)])
    assert "gpu-busy" not in run("--report", "-v", path).stdout
    assert totals("gpu-busy", path) == {"gpu-busy": 200_010}


def test_the_jobs_io_is_a_union_over_processes(tmp_path):
    rng = random.Random(1)
    in_io, computing, moved = set(), set(), 0
    for pid in range(3):
        calls = []
        for _ in range(5000):
            start, dur = rng.randrange(200_000), rng.randrange(20)
            name, cat = rng.choice([("read", "POSIX"), ("open", "POSIX"), ("step", "compute"),
                                    ("TorchFramework.compute", "ai_framework"), ("load", "app")])
            calls.append(call(name, dur, cat, start, pid, ret=100))
            moved += 100 * (name == "read")
            if cat != "app":
                (in_io if cat == "POSIX" else computing).update(range(start, start + dur))
        trace(tmp_path / f"{pid}.pfw", *calls)
    expected = {"io-time": len(in_io), "io-exposed": len(in_io - computing),
                "io-bandwidth": pytest.approx(moved * 1e6 / len(in_io))}
    assert totals(",".join(expected), tmp_path) == expected
    assert totals(",".join(expected), "--query", 'cat == "POSIX"', tmp_path) == expected

    parts = [tmp_path / f"{pid}.dfts" for pid in range(3)]
    for part in parts:
        run("--job-io", "-o", part, part.with_suffix(".pfw"), program=BUILD / "dft-summarize")
    run("--job-io", "-o", tmp_path / "all.dfts", *parts, program=BUILD / "dft-summarize")
    assert totals(",".join(expected), tmp_path / "all.dfts") == expected
    run("-o", tmp_path / "less.dfts", *parts, program=BUILD / "dft-summarize")
    assert "--job-io" in error("--report", "--metric", "io-time", tmp_path / "less.dfts")


def test_aggregates_are_left_out_with_a_warning(tmp_path):
    path = trace(tmp_path / "a.pfw", call("read", 5, ret=10),
                 {**call("read", 0), "ph": "C", "args": {"dft_cnt": 3, "dur_sum": 9, "ret": 10}})
    document = report("--report", "--metric", "io-bandwidth", path)
    assert table(document)["totals"] == [2e6]
    assert "aggregates do not say when" in json.dumps(document["warnings"])


@pytest.mark.parametrize("metric, advice", [("gpu", "kernels"), ("gpu-idle", "kernels"),
                                            ("io-exposed", "compute"), ("io-bandwidth", "sizes")])
def test_a_missing_figure_says_what_it_needs(tmp_path, metric, advice):
    assert advice in error("--report", "--metric", metric, trace(tmp_path / "a", call("open", 5)))
