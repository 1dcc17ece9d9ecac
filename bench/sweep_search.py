"""Times every variant and setting of search and of alignment, beside the prediction."""

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import search_workloads as work
from edit_workloads import WORKLOADS, Pairs
from library import UNSUPPORTED, Context, LibraryError, Strings
from search_calls import (
    AlignCall,
    Answer,
    Call,
    Matrix,
    MatrixCall,
    Search,
    SearchCall,
    are_equal,
    main_step,
)
from sweep import settings
from sweeping import is_too_slow, step_cells, sweep_shapes
from timing import median_seconds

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
# Only a call makes a prediction, so a setting first does ever larger parts of each side.
PARTS = [256, 64, 16, 4]
LONG = 10_000  # symbols, from which a lone string is cut


def part_of(strings: Strings, part: int) -> Strings:
    length = len(strings.symbols)
    if len(strings) == 1 and length >= LONG:
        return Strings.of_rows(strings.symbols[None, : length // part])
    return strings[::part]


def prepare(context: Context, job: Job) -> Call:
    if isinstance(job, Matrix):
        return MatrixCall(context, job, on_gpu=context.info().gpu_name is not None)
    return SearchCall(context, job) if isinstance(job, Search) else AlignCall(context, job)


def prediction(probe: Call) -> float:
    probe()
    return sum(step.predicted_seconds for step in probe.context.variant_steps(probe.operation))


def runs(
    arguments: argparse.Namespace, context: Context, job: Job
) -> Iterator[tuple[str, Answer, list[str]]]:
    parts = [
        replace(job, queries=part_of(job.queries, part), targets=part_of(job.targets, part))
        for part in PARTS
    ]
    sizes = [each.cells() for each in (*parts, job)]
    probes, call = [prepare(context, part) for part in parts], prepare(context, job)
    for setting in [None, *settings(context.variants(call.operation))]:
        if not re.search(arguments.match, setting or "planner"):
            continue
        context.force(call.operation, setting)
        try:
            if is_too_slow(map(prediction, probes), sizes, arguments.limit):
                print(f"left out {setting or 'the planner'}: it is too slow", file=sys.stderr)
                continue
            seconds = median_seconds(call, arguments.seconds)
        except LibraryError as error:
            if error.status != UNSUPPORTED:
                raise
            continue
        cells = step_cells(context.steps(), main_step(call), seconds)
        yield "forced" if setting else "planner", call.take_answer(), cells
    context.force(call.operation, None)


def sweep(arguments: argparse.Namespace, contexts: list[Context], shape: str) -> bool:
    """Returns whether all the settings agreed."""
    job, expected, agreed = SHAPES[shape](), None, True
    for context in contexts:
        for choice, answer, cells in runs(arguments, context, job):
            expected = expected or answer
            agrees = are_equal(answer, expected)
            agreed &= agrees
            print(shape, choice, "yes" if agrees else "NO", *cells, sep="\t", flush=True)
        context.free_gpu_memory()
    return agreed


if __name__ == "__main__":
    sweep_shapes(argparse.ArgumentParser(description=__doc__), list(SHAPES), ["shape"], sweep)
