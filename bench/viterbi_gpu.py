"""The tables of Viterbi decoding on the GPU. A time is that of a whole call, with its traceback."""

import sys

import numpy as np

from isolation import CrashError, isolated
from library import Context
from machine import Machine
from packages import is_installed, release
from report import FAILED, Table, duration, rate, ratio
from viterbi_calls import Job, ViterbiCall
from viterbi_peers import path_scores, torbi
from viterbi_trials import Judge, Result, describe, measure
from viterbi_workloads import cpg, dense, never_merging, with_gap

# Sequences, steps and states, with the target for each type that has one.
SHAPES = {
    (512, 200, 1440): {"float32": "24 ms", "float64": "65 ms"},
    (1, 2000, 1440): {"float32": "9 ms"},
    (4096, 500, 64): {"float32": "3 ms"},
    (1, 2000, 360): {},
    (1, 20000, 64): {},
}
CHECKED_UPDATES = 1e10
TORBI_SECONDS = 60
# torbi adds in float32, so on a long sequence its path can be a little worse than the best.
TORBI_TOLERANCE = 1e-4


def against_torbi(table: Table, job: Job, ours: Result) -> list[str]:
    if job.values.dtype != np.float32:
        return ["", ""]
    if not is_installed("torbi"):
        return ["not installed", ""]
    try:
        seconds, paths = isolated(TORBI_SECONDS, torbi, *job.values.shape)
    except CrashError as error:
        table.fail(f"{describe(job)}, torbi: {error.message}")
        return [FAILED, ""]
    agree = np.allclose(path_scores(job, paths), ours.decoding.log_probabilities, TORBI_TOLERANCE)
    speed_up = ratio(seconds / ours.seconds)
    return [duration(seconds), table.checked(speed_up, agree, f"{describe(job)}: torbi disagrees")]


def dense_cells(machine: Machine, table: Table, gpu: Context, job: Job, target: str) -> list[str]:
    ours = measure(table, ViterbiCall(gpu, job, on_gpu=True))
    gpu.free_gpu_memory()
    if isinstance(ours, str):
        return [ours, target]
    judge = Judge(machine, job, CHECKED_UPDATES)
    same = judge.checked(table, f"{len(judge.sample):,} of {job.sequences:,}", ours)
    cells = duration(ours.seconds), target, rate(job.updates / ours.seconds)
    return [*cells, *against_torbi(table, job, ours), same, ours.choice]


def dense_models(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}; every array in GPU memory; {release('torbi')}."
    table.header = ["Sequences x steps x states", "Scores", "Time", "Target on an H100"]
    table.header += ["Updates a second", "torbi", "Speed-up", "Same on the CPU", "Chosen"]
    with Context(machine.build, "cuda") as context:
        for shape, targets in SHAPES.items():
            for number in ("float32", "float64"):
                job = dense(*shape, number)
                cells = dense_cells(machine, table, context, job, targets.get(number, ""))
                table.add(describe(job), number, *cells)


def genomes(machine: Machine, table: Table) -> None:
    table.caption = (
        f"{machine.gpu}, already started; a byte for each base and each state, in host memory."
    )
    table.header = ["Work", "Time", "GPU memory", "Target on an H100", "Same on the CPU", "Chosen"]

    def add(title: str, job: Job, target: str = "") -> None:
        with Context(machine.build, "cuda") as context:
            ours = measure(table, ViterbiCall(context, job), budget=0.5)
            # From host memory, all that a call takes on the GPU comes from the pool.
            memory = f"{context.info().gpu_pool_peak_bytes / 1e6:,.0f} MB"
        if isinstance(ours, str):
            table.add(title, ours, memory, target)
            return
        same = Judge(machine, job, job.updates).checked(table, "every base", ours)
        table.add(title, duration(ours.seconds), memory, target, same, ours.choice)

    try:
        chromosome = cpg(250_000_000)
    except FileNotFoundError:
        print("skipped the CpG model: it needs TRUEWARP_DATA", file=sys.stderr)
    else:
        add("CpG islands, 8 states, 250 million bases", chromosome, "250 ms, 4,000 MB")
        add("The same with a run of 10 million missing", with_gap(chromosome, 10_000_000))
    add("2 states whose paths never merge, 10 million bases", never_merging(10_000_000))
