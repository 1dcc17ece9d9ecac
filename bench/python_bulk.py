"""The tables of bulk calls from Python, beside the C library on the same arrays."""

import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import pairs_workloads as sky
import search_workloads as searches
import viterbi_workloads as models
from edit_workloads import WORKLOADS
from library import Context
from machine import Machine
from packages import is_installed, release
from pairs_calls import Job
from python_calls import Both, Calls
from reference_data import made
from report import Table, duration, ratio

Rows = Iterator[tuple[str, Callable[[], Both]]]


def edits(calls: Calls, *names: str) -> Rows:
    for work in (WORKLOADS[name] for name in names):
        yield f"`edit_distance`: {work.title}", partial(lambda make: calls.edit(make()), work.make)


def numbers(calls: Calls, exponent: int, *readiness: bool) -> Rows:
    values = np.random.default_rng(0).integers(2**31, size=2**exponent, dtype=np.int32)
    for name in ("scan", "sort"):
        for ready in readiness:
            title = f"`{name}`: 2^{exponent} int32{', with `out`' * ready}"
            yield title, partial(calls.numbers, name, values, ready)


def on_the_cpu(calls: Calls) -> Rows:
    yield from edits(calls, "150-5", "words")
    for name in ("150-5", "10k-10"):
        yield f"`align`: {WORKLOADS[name].title}", partial(calls.align, WORKLOADS[name].make())
    yield (
        "`cdist`: 5,000 x 5,000 words, with `out`",
        lambda: calls.matrix(searches.word_matrix(5000)),
    )
    yield (
        "`search`: nearest words to 300 misspellings",
        lambda: calls.search(searches.nearest_words()),
    )
    yield "`viterbi`: 100,000 x 64", lambda: calls.viterbi(models.dense(1, 10**5, 64, "float64"))
    yield "`viterbi`: CpG islands in 2 million bases", lambda: calls.viterbi(models.cpg(2 * 10**6))
    yield (
        "`pair_counts`: patch of 200,000",
        lambda: calls.pairs(Job(sky.PATCH_EDGES, sky.patch(200_000))),
    )
    yield from numbers(calls, 20, False, True)


def from_the_host(calls: Calls) -> Rows:
    yield from edits(calls, "pylori")
    yield "`search`: top 5 of 104,334 words", lambda: calls.search(searches.top_words())
    yield (
        "`pair_counts`: patch of 1 million",
        lambda: calls.pairs(Job(sky.PATCH_EDGES, sky.patch(10**6))),
    )


def on_the_gpu(calls: Calls) -> Rows:
    yield from edits(calls, "1k-unrelated", "10k-10")
    yield (
        "`cdist`: 16,384 x 16,384 of 100 bp",
        lambda: calls.matrix(searches.dna_matrix(16_384, 100)),
    )
    yield (
        "`viterbi`: 512 x 200 x 1,440",
        lambda: calls.viterbi(models.dense(512, 200, 1440, "float32")),
    )
    yield (
        "`viterbi`: 4,096 x 500 x 64",
        lambda: calls.viterbi(models.dense(4096, 500, 64, "float32")),
    )
    yield from numbers(calls, 28, False)
    yield from numbers(calls, 22, False)


def fill(table: Table, calls: Calls, rows: Rows, *place: str) -> None:
    for title, make in rows:
        if both := made(title, make):
            (in_c, in_python), agrees = calls.measure(both)
            cost = table.checked(ratio(in_python / in_c), agrees, f"{title}: the answers differ")
            table.add(title, *place, duration(in_c), duration(in_python), cost)
        calls.context.free_gpu_memory()


def cpu(machine: Machine, table: Table) -> None:
    table.caption = f"One thread of {machine.cpu}."
    table.header = ["Call", "C", "Python", "Ratio"]
    with Context(machine.build, "cpu", 1) as context:
        calls = Calls(context, {"device": "cpu", "threads": 1})
        fill(table, calls, on_the_cpu(calls))


def gpu(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}, already started; {release('torch')}."
    table.header = ["Call", "Arrays of", "C", "Python", "Ratio"]
    with Context(machine.build, "cuda") as context:
        calls = Calls(context, {"device": "cuda"})
        fill(table, calls, from_the_host(calls), "NumPy")
        if not is_installed("torch"):
            print("skipped arrays on the GPU: they need PyTorch", file=sys.stderr)
            return
        calls = Calls(context, {}, on_gpu=True)
        fill(table, calls, on_the_gpu(calls), "PyTorch")
