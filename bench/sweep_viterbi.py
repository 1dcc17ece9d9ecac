"""Times every variant and setting of Viterbi decoding on many shapes, beside the prediction."""

import argparse
import re
from collections.abc import Callable, Iterator

from library import UNSUPPORTED, Context, LibraryError
from sweep import settings
from sweeping import is_too_slow, step_cells, sweep_shapes
from timing import median_seconds
from viterbi_calls import Decoding, Job, ViterbiCall, decoding_step
from viterbi_workloads import banded, cpg, dense, never_merging, pyin, with_gap

SHAPES: dict[str, Callable[[], Job]] = {
    "long-2": lambda: dense(1, 4_000_000, 2, "float64"),
    "long-16": lambda: dense(1, 200_000, 16, "float32"),
    "one-64": lambda: dense(1, 20_000, 64, "float32"),
    "one-256": lambda: dense(1, 16_384, 256, "float32"),
    "one-360": lambda: dense(1, 2000, 360, "float64"),
    "one-1440": lambda: dense(1, 2000, 1440, "float32"),
    "tiny": lambda: dense(1, 100, 8, "float64"),
    "short-4": lambda: dense(100_000, 50, 4, "float32"),
    "batch-64": lambda: dense(4096, 500, 64, "float32"),
    "few-360": lambda: dense(16, 500, 360, "float32"),
    "batch-360": lambda: dense(256, 100, 360, "float64"),
    "batch-1440": lambda: dense(512, 50, 1440, "float32"),
    "banded": lambda: banded(dense(32, 1000, 1024, "float32"), 8),
    "never-merging": lambda: never_merging(2_000_000),
    "cpg": lambda: cpg(20_000_000),
    "cpg-gap": lambda: with_gap(cpg(20_000_000), 1_000_000),
    "pyin": pyin,
}
# Only a call makes a prediction, so a setting first decodes ever longer parts of each sequence.
PARTS = [256, 16]


def prediction(probe: ViterbiCall) -> float:
    probe()
    return decoding_step(probe.context).predicted_seconds


def runs(
    arguments: argparse.Namespace, context: Context, job: Job
) -> Iterator[tuple[str, Decoding, list[str]]]:
    on_gpu = context.info().gpu_name is not None
    lengths = [max(job.length // part, 1) for part in PARTS]
    probes = [ViterbiCall(context, job[:, :length], on_gpu) for length in lengths]
    call = ViterbiCall(context, job, on_gpu)
    for setting in [None, *settings(context.variants("viterbi"))]:
        if not re.search(arguments.match, setting or "planner"):
            continue
        context.force("viterbi", setting)
        try:
            if setting and is_too_slow(
                map(prediction, probes), [*lengths, job.length], arguments.limit
            ):
                continue
            seconds = median_seconds(call, arguments.seconds)
        except LibraryError as error:
            if error.status != UNSUPPORTED:
                raise
            continue
        cells = step_cells(context.steps(), decoding_step(context), seconds)
        yield "forced" if setting else "planner", call.take_decoding(), cells


def sweep(arguments: argparse.Namespace, contexts: list[Context], shape: str) -> bool:
    """Returns whether all the settings agreed."""
    job, expected, agreed = SHAPES[shape](), None, True
    for context in contexts:
        for choice, decoding, cells in runs(arguments, context, job):
            expected = expected or decoding
            agrees = decoding.equals(expected)
            agreed &= agrees
            print(shape, choice, "yes" if agrees else "NO", *cells, sep="\t", flush=True)
        context.free_gpu_memory()
    return agreed


if __name__ == "__main__":
    sweep_shapes(argparse.ArgumentParser(description=__doc__), list(SHAPES), ["shape"], sweep)
