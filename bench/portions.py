"""Jobs from host memory on the GPU, at once and in a small part of the memory that they need."""

import ctypes as c
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import pairs_calls
import search_workloads
import viterbi_workloads
from edit_workloads import DNA, draw
from library import ArrayCalls, Context, EditCall, Strings
from machine import Machine
from pairs_workloads import PATCH_EDGES, patch
from report import Table, duration, ratio
from search_calls import SearchCall
from timing import median_seconds
from viterbi_calls import ViterbiCall


@dataclass
class Work:
    title: str
    mebibytes: int  # the budget
    run: Callable[[], object]
    answer: Callable[[], list[Any]]  # of the last run


def decoding(title: str, mebibytes: int, call: ViterbiCall) -> Work:
    return Work(title, mebibytes, call, lambda: [*vars(call.take_decoding()).values()])


def works(context: Context) -> Iterator[Work]:
    random = np.random.default_rng(0)
    reads = draw(random, DNA, 1_000_001_000).reshape(-1, 1000)
    queries, targets = Strings.of_rows(reads[1:]), Strings.of_rows(reads[:-1])
    edit = EditCall(context, queries, targets, "global", False)
    yield Work(
        "Edit distance of 1 million pairs of 1 kbp", 512, edit, lambda: [edit.take_distances()]
    )

    search = SearchCall(context, search_workloads.names(1_000_000))
    yield Work("Self-join of 1 million names", 32, search, lambda: [*search.take_answer().values()])

    batch = viterbi_workloads.dense(512, 200, 1440, "float32")
    yield decoding("Viterbi, 512 x 200 x 1,440", 256, ViterbiCall(context, batch))
    genome = viterbi_workloads.cpg(250_000_000)
    yield decoding("Viterbi, one sequence of 250 million bases", 128, ViterbiCall(context, genome))

    count = partial(pairs_calls.count_pairs, context, pairs_calls.Job(PATCH_EDGES, patch(10**7)))
    yield Work("Pair counts of 10 million points", 128, count, lambda: [count().pairs])

    keys = random.integers(2**32, size=2**28, dtype=np.uint32)
    calls, output = ArrayCalls(context, keys), np.zeros_like(keys)

    def take_output() -> list[Any]:
        taken = output.copy()
        output.fill(0)
        return [taken]

    yield Work("Scan of 2^28 uint32", 256, partial(calls.scan, output), take_output)
    yield Work(
        "Compaction of those", 256, partial(calls.compact, keys % 2 > 0, output), take_output
    )
    yield Work("Sort of those", 256, partial(calls.sort, output), take_output)


def budgets(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}, with {machine.threads} threads of {machine.cpu}."
    table.header = ["Work", "At once", "Budget", "In portions", "Slower by", "Overlap"]
    with Context(machine.build, "cuda") as context:
        for work in works(context):
            context.call("tw_set_gpu_memory", c.c_uint64(0))
            at_once, right = median_seconds(work.run), work.answer()
            context.call("tw_set_gpu_memory", c.c_uint64(work.mebibytes << 20))
            seconds = median_seconds(work.run)
            began = time.perf_counter()
            work.run()
            overlap = 1 / (time.perf_counter() - began)
            overlap *= sum(step.seconds for step in context.steps())
            same = all(map(np.array_equal, right, work.answer()))
            table.add(
                work.title,
                duration(at_once),
                f"{work.mebibytes} MiB",
                table.checked(duration(seconds), same, f"{work.title} differs in portions"),
                ratio(seconds / at_once),
                ratio(overlap),
            )
