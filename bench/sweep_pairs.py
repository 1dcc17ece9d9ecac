"""Times every variant and setting of pair counting as catalogues grow, beside the prediction."""

import argparse
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from library import UNSUPPORTED, Context, LibraryError, Step
from pairs_calls import Counts, Job, count_pairs, counting_step, with_patches
from pairs_workloads import PATCH_EDGES, SKY_EDGES, clustered, patch, sky, weighted
from sweeping import settings, step_cells, sweep_shapes

SIZES = [1000 * 4**k for k in range(7)]
SHAPES: dict[str, Callable[[int], Job]] = {
    "patch": lambda n: Job(PATCH_EDGES, patch(n)),
    "small-angles": lambda n: Job(np.geomspace(0.001, 0.3, 13), patch(n)),
    "many-bins": lambda n: Job(np.linspace(0, 10, 2001), patch(n)),
    "clustered": lambda n: Job(PATCH_EDGES, clustered(n)),
    "cross": lambda n: Job(PATCH_EDGES, patch(n // 10, seed=1), patch(n)),
    "weighted": lambda n: Job(PATCH_EDGES, weighted(patch(n))),
    "jackknife": lambda n: Job(PATCH_EDGES, patch(n), patches=100),
    "sky": lambda n: Job(SKY_EDGES, sky(n)),
    "sky-few-bins": lambda n: Job(np.linspace(0, 180, 19), sky(n)),
    "sky-weighted": lambda n: Job(SKY_EDGES, weighted(sky(n))),
}


@dataclass
class Run:
    seconds: float
    counts: Counts
    steps: list[Step]
    counting: Step


def fastest_run(context: Context, job: Job, budget: float) -> Run:
    runs: list[Run] = []
    while sum(run.seconds for run in runs) < budget and len(runs) < 5:
        start = time.perf_counter()
        counts = count_pairs(context, job)
        seconds = time.perf_counter() - start
        runs.append(Run(seconds, counts, context.steps(), counting_step(context)))
    return min(runs, key=lambda run: run.seconds)


def sweep(arguments: argparse.Namespace, contexts: list[Context], shape: str) -> bool:
    """Returns whether all the settings agreed."""
    entrants = [
        (context, setting)
        for context in contexts
        for setting in [None, *settings(context.variants("pairs"))]
        if re.search(arguments.match, setting or "planner")
    ]
    agreed = True
    for size in arguments.sizes:
        if not entrants:
            break
        job, expected = SHAPES[shape](size), None
        if job.patches:
            job = replace(job, first=with_patches(contexts[0], job.first, job.patches))
        for context, setting in entrants.copy():
            context.force("pairs", setting)
            try:
                if size == arguments.sizes[0]:
                    count_pairs(context, job)  # loads the kernels
                run = fastest_run(context, job, arguments.seconds)
            except LibraryError as error:
                if error.status != UNSUPPORTED:
                    raise
                continue
            expected = expected or run.counts
            agrees = run.counts.equals(expected)
            agreed &= agrees
            label = shape, size, "forced" if setting else "planner", "yes" if agrees else "NO"
            cells = step_cells(run.steps, run.counting, run.seconds)
            print(*label, *cells, sep="\t", flush=True)
            # The next size has 16 times the pairs.
            if 16 * run.counting.seconds > arguments.limit:
                entrants.remove((context, setting))
    return agreed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    sweep_shapes(parser, list(SHAPES), ["shape", "points"], sweep)


if __name__ == "__main__":
    main()
