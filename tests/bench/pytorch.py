"""A seeded trace of a training job, laid out as PyTorch's profiler writes one.

It has the proportions of a real one: 3 in 8 events are operators, 1 in 4 are calls of CUDA, 1 in 12
are kernels, and the rest are flows. There are some 400 names and thousands of lists of inputs.
All operators come first, and then the work of the GPU with the calls that launched it.
"""

import json
import random
import shutil
import tempfile
from dataclasses import dataclass

PID, BACKWARD_THREAD, GPU, STREAM = 2718281, 2718420, 3, 7
FIRST_NANOSECOND = 4102938475610293
OUTERMOST_PER_STEP = 1700

VERBS = """as_strided transpose t add_ empty view sum mul mm slice narrow empty_strided detach
linear addmm copy_ to _to_copy reshape expand select cat bmm matmul div fill_ zero_ clone
contiguous relu sigmoid layer_norm dropout softmax permute unsqueeze squeeze sqrt pow neg sub
embedding index_select mean norm stack split gelu tanh where""".split()
OPERATORS = [f"aten::{verb}" for verb in VERBS] + [
    form.format(verb.title().replace("_", "")) for verb in VERBS
    for form in ("{}Backward0", "autograd::engine::evaluate_function: {}Backward0",
                 "aten::_foreach_{}")]
QUERIES = ["cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", "cudaEventQuery",
           "cudaFuncSetAttribute", "cudaStreamGetCaptureInfo", "cudaStreamWaitEvent"]

HEAD = """{
  "schemaVersion": 1,
  "deviceProperties": [
    {
      "id": 3, "name": "Imagined GPU", "totalGlobalMem": 42949672960, "numSms": 108
    }
  ],
  "distributedInfo": {"backend": "nccl", "rank": 0, "world_size": 8},
  "baseTimeNanoseconds": 1790000000000000000,
  "traceEvents": [
"""
TAIL = f"""  {{
    "name": "process_name", "ph": "M", "ts": 0, "pid": {PID}, "tid": 0,
    "args": {{
      "name": "python3"
    }}
  }}
  ]
}}
"""


@dataclass
class Operator:
    name: str
    inputs: str
    children: list
    queries: list
    task: tuple  # the category, name, median nanoseconds and args of what it launches, or None


def popular(draw, choices):
    return draw.choices(choices, [1 / (rank + 2) for rank in range(len(choices))])[0]


def kernel_name(draw, number):
    functor = f"at::native::{draw.choice(VERBS)}_functor{number}<float>"
    for _ in range(int(draw.expovariate(0.7))):
        functor += "::operator()() const::{lambda(float, long)#%d}" % draw.randrange(1, 20)
    arguments = f"{functor}, at::detail::Array<char*, {draw.randrange(1, 4)}>"
    return f"void at::native::elementwise_kernel<{4 << number % 6}, {arguments} >(int, {arguments})"


def plan_task(draw, kernels):
    if draw.random() < 0.1:
        cat, name = draw.choice([("gpu_memset", "Memset (Device)"),
                                 ("gpu_memcpy", "Memcpy HtoD (Pinned -> Device)")])
        return cat, name, 3000, (f'"bytes": {128 << draw.randrange(14)}, '
                                 f'"memory bandwidth (GB/s)": {draw.uniform(0, 12)}')
    blocks = 1 << draw.randrange(12)
    return "kernel", popular(draw, kernels), 2000 << draw.randrange(5), ",\n      ".join([
        f'"registers per thread": {draw.randrange(16, 160)}',
        f'"shared memory": {draw.choice([0, 16, 65536])}', f'"blocks per SM": {blocks / 108:f}',
        f'"warps per SM": {blocks / 27:f}', f'"grid": [{blocks}, 1, 1]', '"block": [128, 1, 1]',
        f'"est. achieved occupancy %": {draw.randrange(101)}'])


def plan_operator(draw, kernels, depth=0):
    """Names are drawn freely, so some operators lie within others of their name."""
    sizes = [[draw.choice([1, 64, 100, 256, 1024]) for _ in range(draw.choice([0, 1, 2, 2]))]
             for _ in range(draw.choice([1, 1, 2, 2, 3, 5]))]
    types = ["float" if size else "Scalar" for size in sizes]
    children = [plan_operator(draw, kernels, depth + 1)
                for _ in range(draw.randrange(4 - depth) if depth < 3 else 0)]
    launches = not children and draw.random() < 0.45
    return Operator(popular(draw, OPERATORS),
                    f'"Input type": {json.dumps(types)}, "Input Dims": {json.dumps(sizes)}',
                    children, draw.choices(QUERIES, k=draw.randrange(4) if launches else 0),
                    plan_task(draw, kernels) if launches else None)


def microseconds(nanoseconds):
    return f"{nanoseconds // 1000}.{nanoseconds % 1000:03}"


def span(cat, name, pid, tid, start, end, args):
    return (f'  {{\n    "ph": "X", "cat": "{cat}", "name": "{name}", "pid": {pid}, "tid": {tid},\n'
            f'    "ts": {microseconds(start)}, "dur": {microseconds(end - start)},\n'
            f'    "args": {{\n      {args}\n    }}\n  }},\n')


def flow(phase, number, pid, tid, time):
    binding = ', "bp": "e"' if phase == "f" else ""
    return (f'  {{\n    "ph": "{phase}", "id": {number}, "pid": {pid}, "tid": {tid}, '
            f'"ts": {microseconds(time)},\n    "cat": "ac2g", "name": "ac2g"{binding}\n  }},\n')


class Job:
    def __init__(self, draw, gpu_events):
        self.draw, self.gpu_events = draw, gpu_events
        self.now = self.gpu_is_free = FIRST_NANOSECOND
        self.nr_operators = self.nr_calls = 0

    def about(self, median):
        return round(median * self.draw.lognormvariate(0, 0.5))

    def call_cuda(self, name, thread, operator, task=None):
        self.nr_calls += 1
        start, number = self.now, self.nr_calls
        self.now += self.about(5000 if task else 600)
        ids = f'"External id": {operator}, "correlation": {number}'
        if task:
            cat, task_name, median, args = task
            begin = max(self.now, self.gpu_is_free) + self.about(1000)
            self.gpu_is_free = begin + self.about(median)
            self.gpu_events.write(
                span(cat, task_name, GPU, STREAM, begin, self.gpu_is_free,
                     f'{ids},\n      "device": {GPU}, "context": 1, "stream": {STREAM},\n'
                     f'      {args}') + flow("f", number, GPU, STREAM, begin))
        self.gpu_events.write(
            span("cuda_runtime", name, PID, thread, start, self.now, f'{ids}, "cbid": {len(name)}')
            + flow("s" if task else "f", number, PID, thread, start))
        self.now += self.about(300)

    def run(self, operator, thread):
        """Returns the text of the operator, and then of those within it."""
        self.nr_operators += 1
        start, number = self.now, self.nr_operators
        self.now += self.about(900)
        inner = "".join([self.run(child, thread) for child in operator.children])
        for name in operator.queries:
            self.call_cuda(name, thread, number)
        if operator.task:
            self.call_cuda("cudaLaunchKernel", thread, number, operator.task)
        end = self.now + self.about(400)
        self.now = end + self.about(500)
        return span("cpu_op", operator.name, PID, thread, start, end,
                    f'"External id": {number},"Record function id": 0, {operator.inputs}, '
                    f'"Ev Idx": {number - 1}') + inner

    def step(self, number, plan):
        start = self.now
        inner = "".join([self.run(operator, PID if 3 * place < len(plan) else BACKWARD_THREAD)
                         for place, operator in enumerate(plan)])
        return span("user_annotation", f"ProfilerStep#{number}", PID, PID, start, self.now,
                    '"Record function id": 0') + inner


def trace(path, size):
    """Whole steps, until there are `size` bytes."""
    if path.exists():
        return path
    draw, partial = random.Random(1), path.with_suffix(".partial")
    kernels = [kernel_name(draw, number) for number in range(170)]
    kernels.insert(20, "ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevComm*, unsigned long)")
    plan = [plan_operator(draw, kernels) for _ in range(OUTERMOST_PER_STEP)]
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(partial, "w") as out, tempfile.TemporaryFile("w+", dir=path.parent) as gpu_events:
        job, number = Job(draw, gpu_events), 0
        out.write(HEAD)
        while out.tell() + gpu_events.tell() < size:
            number += 1
            out.write(job.step(number, plan))
        gpu_events.seek(0)
        shutil.copyfileobj(gpu_events, out)
        out.write(TAIL)
    return partial.rename(path)


def bare_array(path, whole):
    """The events of the trace `whole`, without the object around them."""
    if not path.exists():
        partial = path.with_suffix(".partial")
        with open(whole, "rb") as text, open(partial, "wb") as out:
            text.seek(HEAD.rindex("["))
            shutil.copyfileobj(text, out)
            out.truncate(out.tell() - len("}\n"))
        partial.rename(path)
    return path
