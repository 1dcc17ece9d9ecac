"""StringZilla's CUDA engine, in a second process, since it needs a driver even to be imported."""

import ctypes as c
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from isolation import CrashError, isolated
from library import Context
from packages import is_installed
from search_calls import Array, Matrix
from timing import median_seconds

PACKAGE = "stringzillas-cuda"
PARTS = [16, 8, 4, 2, 1]  # a batch has so many times fewer queries, and targets, than the job
CHECKED_ROWS = 64
LIMIT_SECONDS = 15


@dataclass
class Batch:
    side: int
    cells_a_second: float
    last_rows: Array

    def agrees_with(self, distances: Array) -> bool:
        return np.array_equal(self.last_rows, distances[: self.side, : self.side][-CHECKED_ROWS:])


def run_batch(build: Path, job: Matrix) -> Batch:
    """The strings are in unified memory, which the warm-up moves to the GPU."""
    import stringzilla
    import stringzillas

    side = len(job.queries)
    with Context(build, "cuda") as context:
        gpu = stringzillas.DeviceScope(gpu_device=0)
        engine = stringzillas.LevenshteinDistances(capabilities=gpu)
        sides = [
            stringzillas.to_device(stringzilla.Strs(s.texts())) for s in (job.queries, job.targets)
        ]
        # It takes only a NumPy array, but writes from the GPU if that lies in GPU memory. The host
        # must not read this one.
        memory = context.allocate(8 * side * side).value or 0
        output = np.ctypeslib.as_array((c.c_uint64 * side**2).from_address(memory))
        matrix = output.reshape(side, side)
        seconds = median_seconds(lambda: engine(*sides, device=gpu, out=matrix), 0.2)
        last_rows = np.zeros((min(CHECKED_ROWS, side), side), np.uint64)
        context.download(last_rows, c.c_void_p(memory + output.nbytes - last_rows.nbytes))
    return Batch(side, job.cells() / seconds, last_rows)


def best_batch(build: Path, job: Matrix) -> Batch | None:
    """The fastest of ever larger corners of a square job, up to the first that fails."""
    batches = []
    for part in PARTS if is_installed(PACKAGE) else []:
        side = len(job.queries) // part
        corner = Matrix(job.queries[:side], job.targets[:side])
        try:
            batches.append(isolated(LIMIT_SECONDS, run_batch, build, corner))
        except CrashError as error:
            print(f"StringZilla failed on {side:,} squared: {error.message}", file=sys.stderr)
            break
    return max(batches, key=lambda batch: batch.cells_a_second, default=None)
