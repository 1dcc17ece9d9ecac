"""The edit distance tables. A table is written only if every answer in it agrees."""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np
from numpy.typing import NDArray

from edit_peers import run_peers
from edit_workloads import WORKLOADS, Pairs, Workload, genome_paths
from library import Context, EditCall
from machine import Machine
from reference_data import made
from report import Table, duration
from timing import median_seconds

ONE_THREAD = [
    "100k-5",
    "100k-30",
    "100k-unrelated",
    "150-5",
    "1k-5",
    "10k-10",
    "mixed",
    "protein",
    "words",
    "han",
]
ALL_THREADS = ["pylori", "10k-10", "150-5"]
FROM_HOST = ["pylori", "pylori-100k", "10k-10", "mixed"]
ON_GPU = ["1k-unrelated", "150-unrelated", "10k-10", "mixed", "protein", "words", "han"]
PEER_SAMPLE = 1000  # of a batch that is timed on the GPU


@dataclass
class Result:
    seconds: float
    distances: NDArray[np.int64]
    choice: str  # the variant that took longest


def measure(
    machine: Machine, pairs: Pairs, device: str, threads: int = 0, on_gpu: bool = False
) -> Result:
    with Context(machine.build, device, threads) as context:
        call = EditCall(context, pairs.queries, pairs.targets, "global", on_gpu)
        seconds = median_seconds(call)
        chosen = max(context.steps(), key=lambda step: (step.is_variant, step.seconds))
        return Result(seconds, call.take_distances(), f"`{chosen.name}`")


def workloads(names: list[str]) -> Iterator[tuple[Workload, Pairs]]:
    for name in names:
        if pairs := made(name, WORKLOADS[name].make):
            yield WORKLOADS[name], pairs


def check(workload: Workload, ours: Result, other: str, distances: NDArray[np.int64]) -> None:
    if not np.array_equal(ours.distances[: len(distances)], distances):
        raise SystemExit(f"{workload.title}: {ours.choice} and {other} disagree")


def against_peers(machine: Machine, table: Table, names: list[str]) -> None:
    table.caption = (
        f"One thread of {machine.cpu}; RapidFuzz {version('rapidfuzz')}, edlib {version('edlib')}."
    )
    table.header = ["Work", "truewarp", "RapidFuzz", "edlib", "Against the better", "Chosen"]
    for workload, pairs in workloads(names):
        ours = measure(machine, pairs, "cpu", 1)
        peers = run_peers(pairs, len(pairs.queries))
        for peer in peers:
            check(workload, ours, peer.name, peer.distances)
        ratio = min(peer.seconds for peer in peers) / ours.seconds
        times = [duration(result.seconds) for result in peers]
        table.add(workload.title, duration(ours.seconds), *times, f"{ratio:.1f}x", ours.choice)


def one_thread(machine: Machine, table: Table) -> None:
    against_peers(machine, table, ONE_THREAD)


def genome(machine: Machine, table: Table) -> None:
    against_peers(machine, table, ["pylori"])


def all_threads(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.cpu}."
    table.header = ["Work", "1 thread", f"{machine.threads} threads", "Speed-up", "Chosen"]
    for workload, pairs in workloads(ALL_THREADS):
        one, many = measure(machine, pairs, "cpu", 1), measure(machine, pairs, "cpu")
        check(workload, many, "one thread", one.distances)
        speed_up = f"{one.seconds / many.seconds:.1f}x"
        table.add(
            workload.title, duration(one.seconds), duration(many.seconds), speed_up, many.choice
        )


def gpu(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}, already started."
    table.header = ["Work", "Data in", "Time", "Cells a second", "Chosen"]
    for names, on_gpu in ((FROM_HOST, False), (ON_GPU, True)):
        for workload, pairs in workloads(names):
            ours = measure(machine, pairs, "cuda", on_gpu=on_gpu)
            check(workload, ours, "the CPU", measure(machine, pairs, "cpu").distances)
            if len(pairs.queries) > PEER_SAMPLE:
                for peer in run_peers(pairs, PEER_SAMPLE, budget=0):
                    check(workload, ours, peer.name, peer.distances)
            rate = f"{pairs.cells() / ours.seconds / 1e12:.1f} T" if workload.unrelated else ""
            place = "GPU memory" if on_gpu else "host memory"
            table.add(workload.title, place, duration(ours.seconds), rate, ours.choice)


def peak_resident_bytes(command: list[str]) -> int:
    """A child inherits its parent's peak, so a fresh, small parent starts it."""
    parent = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return 1024 * int(subprocess.check_output([sys.executable, "-c", parent, *command]))


def memory(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}; the *H. pylori* pair."
    table.header = ["Memory", "Peak"]
    for _, pairs in workloads(["pylori"]):
        with Context(machine.build, "cuda") as context:
            EditCall(context, pairs.queries, pairs.targets, "global", False)()
            table.add("GPU: the pool", f"{context.info().gpu_pool_peak_bytes / 1e6:.0f} MB")
        command = str(machine.build / "truewarp")
        idle = peak_resident_bytes([command, "info", "--device=cuda"])
        busy = peak_resident_bytes([command, "edit", "--device=cuda", *map(str, genome_paths())])
        table.add("Host: `truewarp info`, which only starts the GPU", f"{idle / 1e6:.0f} MB")
        table.add("Host: `truewarp edit`, beyond that", f"{(busy - idle) / 1e6:.0f} MB")
