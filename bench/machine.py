"""What a benchmark runs on, and the table that needs no operation: copies."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from library import Context
from report import Table
from timing import median_seconds


@dataclass
class Machine:
    build: Path
    cpu: str
    isa: str
    threads: int
    gpu: str | None


def inspect(build: Path) -> Machine:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    with Context(build, "auto") as context:
        info = context.info()
        isa = info.instruction_set.decode()
        cpu = f"{model[1] if model else 'CPU'} ({isa})"
        return Machine(build, cpu, isa, info.threads, info.gpu_name and info.gpu_name.decode())


def copies(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}; 1 GiB of ordinary host memory."
    table.header = ["Direction", "Rate"]
    sent = np.random.default_rng(0).integers(0, 2**63, 2**27)
    received = np.zeros_like(sent)
    with Context(machine.build, "cuda") as context:
        memory = context.to_gpu(received)
        seconds = median_seconds(lambda: context.upload(memory, sent))
        table.add("To the GPU", f"{sent.nbytes / seconds / 1e9:.1f} GB/s")
        seconds = median_seconds(lambda: context.download(received, memory))
        table.add("From the GPU", f"{sent.nbytes / seconds / 1e9:.1f} GB/s")
    if not np.array_equal(sent, received):
        raise SystemExit("the copy changed the data")
