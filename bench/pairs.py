"""The pair count tables. A time runs from coordinates in host memory to counts."""

import math
import time
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from library import Context
from machine import Machine
from pairs_calls import Counts, Job, count_pairs, counting_step, with_patches
from pairs_peers import corrfunc, treecorr
from pairs_workloads import PATCH_EDGES, SKY_EDGES, clustered, patch, sky, weighted
from report import Table, duration, ratio
from timing import alternating_seconds, median_seconds

PATCHES = 100
# A check that took longer does not go on to four times the points, which cost 8 to 16 times more.
CHECK_SECONDS = 1.5


@dataclass
class Result:
    seconds: float
    counts: Counts
    choice: str


def measure(context: Context, job: Job) -> Result:
    answers: list[Counts] = []
    seconds = median_seconds(lambda: answers.append(count_pairs(context, job)))
    return Result(seconds, answers[-1], counting_step(context).name)


def against_cpu(table: Table, gpu: Context, cpu: Context, job: Job) -> str:
    """Compares the devices on as much of the catalogue as the CPU counts in about 15 seconds."""
    for size in (len(job.first) // part for part in (64, 16, 4, 1)):
        sample = replace(job, first=job.first[:size])
        start = time.perf_counter()
        expected = count_pairs(cpu, sample)
        seconds = time.perf_counter() - start
        agree = count_pairs(gpu, sample).equals(expected)
        if seconds > CHECK_SECONDS or not agree:
            break
    cell = duration(seconds) + ("" if size == len(job.first) else f" for the first {size:,}")
    return table.checked(cell, agree, f"the GPU and the CPU disagree on {size} points")


def gpu(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}, already started, and {machine.cpu}."
    table.header = ["Work", "Pairs", "Time", "GPU memory"]
    table.header += [f"CPU, {machine.threads} threads", "Chosen"]
    jobs = {
        "Patch of 1 million": Job(PATCH_EDGES, patch(10**6)),
        "Patch of 1 million, weighted": Job(PATCH_EDGES, weighted(patch(10**6))),
        "Patch of 10 million": Job(PATCH_EDGES, patch(10**7)),
        "Sky of 1 million": Job(SKY_EDGES, sky(10**6)),
        "Sky of 1 million, weighted": Job(SKY_EDGES, weighted(sky(10**6))),
        "Clustered patch of 1 million": Job(PATCH_EDGES, clustered(10**6)),
    }
    for title, job in jobs.items():
        with Context(machine.build, "cuda") as context, Context(machine.build, "cpu") as cpu:
            ours = measure(context, job)
            memory = f"{context.info().gpu_pool_peak_bytes / 1e6:,.0f} MB"
            on_cpu = against_cpu(table, context, cpu, job)
        total = ours.counts.pairs.sum()
        is_whole = job.edges is not SKY_EDGES or total == math.comb(len(job.first), 2)
        pairs = table.checked(f"{total / 1e9:,.1f} G", is_whole, f"{title}: {total} pairs")
        table.add(title, pairs, duration(ours.seconds), memory, on_cpu, f"`{ours.choice}`")


def with_avx2(table: Table, context: Context, job: Job, ours: Result) -> str:
    """The time of the chosen kernel's AVX2 build, where the choice was AVX-512."""
    isa, _, kernel = ours.choice.partition(":")[0].partition("-")
    if isa != "avx512":
        return ""
    context.force("pairs", f"avx2-{kernel}")
    narrow = measure(context, job)
    agree = narrow.counts.equals(ours.counts)
    return table.checked(duration(narrow.seconds), agree, "AVX2 and AVX-512 disagree")


def one_thread(machine: Machine, table: Table) -> None:
    table.caption = f"One thread of {machine.cpu}."
    table.header = ["Work", "truewarp", "With AVX2", "Peer", "Its time", "Speed-up", "Chosen"]
    for title, job, run_peer in (
        ("Patch of 200,000", Job(PATCH_EDGES, patch(200_000)), corrfunc),
        ("Patch of 200,000, weighted", Job(PATCH_EDGES, weighted(patch(200_000))), corrfunc),
        ("Sky of 50,000", Job(SKY_EDGES, sky(50_000)), treecorr),
    ):
        with Context(machine.build, "cpu", 1) as context:
            ours = measure(context, job)
            times = duration(ours.seconds), with_avx2(table, context, job, ours)
        peer = run_peer(job.first, job.edges)
        print(f"{peer.name} was fastest with {peer.setting}", flush=True)
        speed_up = ratio(peer.seconds / ours.seconds)
        speed_up = table.checked(speed_up, peer.agrees_with(ours.counts), f"{peer.name} disagrees")
        table.add(title, *times, peer.name, duration(peer.seconds), speed_up, f"`{ours.choice}`")


def jackknife_cells(table: Table, context: Context, size: int) -> list[str]:
    plain = Job(PATCH_EDGES, patch(size))
    start = time.perf_counter()
    points = with_patches(context, plain.first, PATCHES)
    finding = time.perf_counter() - start
    job = Job(PATCH_EDGES, points, patches=PATCHES)
    times = alternating_seconds([partial(count_pairs, context, each) for each in (plain, job)])

    without_first = Job(PATCH_EDGES, plain.first[points.patches != 0])
    expected = [count_pairs(context, each).pairs[0] for each in (plain, without_first)]
    agree = np.array_equal(count_pairs(context, job).pairs[:2], expected)
    cost = table.checked(ratio(times[1] / times[0]), agree, "the jackknife and a rerun disagree")
    return [*map(duration, times), cost, duration(finding), f"`{counting_step(context).name}`"]


def jackknife(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu} and {machine.cpu}." if machine.gpu else f"{machine.cpu}."
    table.header = ["Device", "Points", "Plain", f"{PATCHES} patches", "Ratio"]
    table.header += ["Finding and assigning them", "Chosen"]
    on_gpu = [("GPU", "cuda", 0, 10**6)] if machine.gpu else []
    for title, device, threads, size in [*on_gpu, ("One CPU thread", "cpu", 1, 200_000)]:
        with Context(machine.build, device, threads) as context:
            table.add(title, f"{size:,}", *jackknife_cells(table, context, size))
