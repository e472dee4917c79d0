"""Trains a tiny model on four ranks for five steps, and writes a trace for each rank.

    python train.py baseline
    python train.py variant --stall    # rank 2 waits for its third batch, as for a slow disk
"""

import os
import sys
import tempfile
import time

import torch
import torch.distributed as dist
from torch.profiler import profile, record_function, schedule

RANKS, STEPS = 4, 5


def load_batch(rank, step):
    with record_function("load_batch"):
        stalls = "--stall" in sys.argv and (rank, step) == (2, 3)
        time.sleep(0.85 if stalls else 0.05)
        return torch.randn(64, 256)


def train(rank, meeting_place):
    torch.set_num_threads(1)
    dist.init_process_group("gloo", f"file://{meeting_place}/ranks", rank=rank, world_size=RANKS)
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(256, 256))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    with profile(schedule=schedule(wait=0, warmup=1, active=STEPS, repeat=1)) as profiler:
        for step in range(1 + STEPS):
            optimizer.zero_grad()
            model(load_batch(rank, step)).sum().backward()
            optimizer.step()
            profiler.step()
    profiler.export_chrome_trace(f"{sys.argv[1]}/rank{rank}.json.gz")
    dist.destroy_process_group()


if __name__ == "__main__":
    os.makedirs(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.spawn(train, (folder,), RANKS)
