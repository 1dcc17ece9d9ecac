"""Times every variant and setting of search and of alignment, beside the prediction."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import search_workloads as work
from edit_workloads import WORKLOADS, Pairs
from library import Context, Strings
from search_calls import AlignCall, Answer, Call, Matrix, MatrixCall, Search, SearchCall, are_equal
from sweeping import Prepared, sweep_settings, sweep_shapes

Job = Matrix | Search | Pairs

ALIGNED = ["150-5", "1k-5", "10k-10", "mixed", "100k-5", "pylori-100k", "pylori"]
SHAPES: dict[str, Callable[[], Job]] = {
    "matrix-words": partial(work.word_matrix, 5000),
    "matrix-100": partial(work.dna_matrix, 4096, 100),
    "matrix-1k": partial(work.dna_matrix, 1024, 1000),
    "nearest": work.nearest_words,
    "top-5": work.top_words,
    "names-50k": partial(work.names, 50_000),
    "names-1m": partial(work.names, 10**6),
    "reads-within": partial(work.reads, 64, 15),
    "reads-64": partial(work.reads, 64),
    "reads-10k": partial(work.reads, 10_000),
    "random-reads": partial(work.random_reads, 1000),
    "primer": partial(work.primers, 1),
    "primers-64": partial(work.primers, 64),
    "primers-iupac": partial(work.degenerate_primers, 1000),
    **{f"align-{name}": WORKLOADS[name].make for name in ALIGNED},
}
PARTS = [256, 64, 16, 4]  # of each side, for the probes
LONG = 10_000  # symbols, from which a lone string is cut


def part_of(strings: Strings, part: int) -> Strings:
    length = len(strings.symbols)
    if len(strings) == 1 and length >= LONG:
        return Strings.of_rows(strings.symbols[None, : length // part])
    return strings[::part]


def call_of(context: Context, job: Job) -> Call:
    if isinstance(job, Matrix):
        return MatrixCall(context, job, on_gpu=context.info().gpu_name is not None)
    return SearchCall(context, job) if isinstance(job, Search) else AlignCall(context, job)


def prepare(context: Context, job: Job) -> Prepared[Answer]:
    parts = [
        replace(job, queries=part_of(job.queries, part), targets=part_of(job.targets, part))
        for part in PARTS
    ]
    sizes = [each.cells() for each in (*parts, job)]
    probes, call = [call_of(context, part) for part in parts], call_of(context, job)
    return Prepared(context, call.operation, call, call.take_answer, probes, sizes)


def sweep(arguments: argparse.Namespace, contexts: list[Context], shape: str) -> bool:
    job = SHAPES[shape]()
    jobs = (prepare(context, job) for context in contexts)
    return sweep_settings(arguments, shape, jobs, are_equal)


if __name__ == "__main__":
    sweep_shapes(argparse.ArgumentParser(description=__doc__), list(SHAPES), ["shape"], sweep)
