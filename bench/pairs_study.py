"""The accuracy study: what float32, 32-bit and recycled bins lose as a catalogue grows."""

import ctypes as c
import math
import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from library import Context, struct
from machine import Machine
from native import Native
from pairs_calls import Floats, Job, count_pairs
from pairs_workloads import patch
from report import Table

SIZES = [4_000, 10_000, 40_000, 140_000]
EDGES = np.geomspace(0.01, 100, 11)
RUNS = 15
TOTALS = {"float32": np.float32, "32-bit integer": np.uint32, "Recycled": np.uint64}

CPoints = struct(ra=c.c_void_p, dec=c.c_void_p, count=c.c_int)
CAllPairs = struct(
    first=CPoints, second=CPoints, same=c.c_bool, bins=c.c_int, edges=c.c_void_p, totals=c.c_void_p
)

Histogram = NDArray[np.int64]
Counter = Callable[[Job], Histogram]


class AllPairs:
    """The kernel of bench/native/all_pairs.cu, from host memory to host memory."""

    def __init__(self, machine: Machine, context: Context) -> None:
        self.context, self.native = context, Native(machine.build)
        self.coordinates = [[context.allocate(8 * max(SIZES)) for _ in range(2)] for _ in range(2)]
        self.edges, self.totals = context.to_gpu(EDGES), context.allocate(EDGES.nbytes)

    def __call__(self, kind: str, job: Job) -> Histogram:
        placed = []
        for points, (ra, dec) in zip((job.first, job.second), self.coordinates, strict=True):
            if points is not None:
                self.context.upload(ra, points.ra)
                self.context.upload(dec, points.dec)
                placed.append(CPoints(ra, dec, len(points)))
        totals = np.zeros(len(EDGES) - 1, TOTALS[kind])
        self.context.upload(self.totals, totals)
        same = job.second is None
        call = CAllPairs(placed[0], placed[-1], same, len(totals), self.edges, self.totals)
        self.native.call("all_pairs", c.byref(call), list(TOTALS).index(kind))
        self.context.download(totals, self.totals)
        return totals.astype(np.int64)


def landy_szalay(size: int, dd: Histogram, dr: Histogram, rr: Histogram) -> Floats:
    """For as many randoms as data."""
    w: Floats = (dd - dr * (size - 1) / size + rr) / np.where(rr > 0, rr, np.nan)
    return w


def time_cell(counter: Counter, job: Job) -> str:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        counter(job)
        times.append(1e3 * (time.perf_counter() - start))
    return f"{statistics.mean(times):,.2f} ± {statistics.stdev(times):.2f}"


def study(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}; the mean and standard deviation of {RUNS} runs."
    table.header = ["Points", "Fullest bin", "Bins", "Counts lost", "Error in w", "Time, ms"]
    with Context(machine.build, "cuda") as context:
        all_pairs = AllPairs(machine, context)
        counters: dict[str, Counter] = {kind: partial(all_pairs, kind) for kind in TOTALS}
        counters["truewarp"] = lambda job: count_pairs(context, job).pairs[0]
        for size in SIZES:
            data, randoms = patch(size), patch(size, seed=1)
            jobs = Job(EDGES, data), Job(EDGES, data, randoms), Job(EDGES, randoms)
            exact = np.array([counters["truewarp"](job) for job in jobs])
            heading = f"{size:,}", f"2^{math.log2(exact[0].max()):.1f}"
            for kind, counter in counters.items():
                found = np.array([counter(job) for job in jobs])
                if kind == "Recycled" and not np.array_equal(found, exact):
                    table.fail(f"{size} points: the recycled bins and truewarp disagree")
                lost = abs(found[0] - exact[0]).sum()
                error = np.nanmax(abs(landy_szalay(size, *found) - landy_szalay(size, *exact)))
                table.add(*heading, kind, f"{lost:,}", f"{error:.2g}", time_cell(counter, jobs[0]))
