"""Times every variant and setting of Viterbi decoding on many shapes, beside the prediction."""

import argparse
from collections.abc import Callable

from library import Context
from sweeping import Prepared, sweep_settings, sweep_shapes
from viterbi_calls import Decoding, Job, ViterbiCall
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
PARTS = [256, 16]  # of each sequence, for the probes


def prepare(context: Context, job: Job) -> Prepared[Decoding]:
    on_gpu = context.info().gpu_name is not None
    lengths = [max(job.length // part, 1) for part in PARTS]
    probes = [ViterbiCall(context, job[:, :length], on_gpu) for length in lengths]
    call = ViterbiCall(context, job, on_gpu)
    return Prepared(context, "viterbi", call, call.take_decoding, probes, [*lengths, job.length])


def sweep(arguments: argparse.Namespace, contexts: list[Context], shape: str) -> bool:
    job = SHAPES[shape]()
    jobs = (prepare(context, job) for context in contexts)
    return sweep_settings(arguments, shape, jobs, Decoding.equals)


if __name__ == "__main__":
    sweep_shapes(argparse.ArgumentParser(description=__doc__), list(SHAPES), ["shape"], sweep)
