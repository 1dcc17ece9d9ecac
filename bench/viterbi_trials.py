"""A timed decode, and its check against the CPU. A fault costs its own cells and no more."""

from dataclasses import dataclass

import numpy as np

from library import UNSUPPORTED, Context, LibraryError
from machine import Machine
from report import FAILED, Table
from timing import median_seconds
from viterbi_calls import Decoding, Job, ViterbiCall, decode


@dataclass
class Result:
    seconds: float
    decoding: Decoding
    choice: str


def describe(job: Job) -> str:
    return f"{job.sequences:,} x {job.length:,} x {job.states:,}"


def measure(
    table: Table, call: ViterbiCall, variant: str | None = None, budget: float = 0.2
) -> Result | str:
    """The result, or the cell that says why there is none."""
    try:
        call.context.force("viterbi", variant)
        seconds = median_seconds(call, budget)
    except LibraryError as error:
        if error.status == UNSUPPORTED:
            return "unsupported"
        table.fail(f"{describe(call.job)}, {variant or 'the planner'}: {error}")
        return FAILED
    choice = call.context.main_step("viterbi").name
    return Result(seconds, call.take_decoding(), f"`{choice}`")


class Judge:
    """The CPU's answer for as many sequences as fit in so many updates, and for at least one."""

    def __init__(self, machine: Machine, job: Job, updates: float) -> None:
        count = min(max(int(job.sequences * updates / job.updates), 1), job.sequences)
        self.job = job
        self.sample = np.linspace(job.sequences - 1, 0, count, dtype=int)
        with Context(machine.build, "cpu") as cpu:
            self.expected = decode(cpu, job[self.sample])

    def checked(self, table: Table, cell: str, ours: Result) -> str:
        """The paths and the log-probabilities must have the same bits."""
        agree = ours.decoding[self.sample].equals(self.expected)
        return table.checked(cell, agree, f"{describe(self.job)}: {ours.choice} and the CPU differ")
