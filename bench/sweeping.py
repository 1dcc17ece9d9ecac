"""The options and the columns that the sweeps of pair counts, Viterbi and search share."""

import argparse
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

from library import DEVICES, Context, Step

# Prints the rows of one shape, and returns whether all the settings agreed.
Sweep = Callable[[argparse.Namespace, list[Context], str], bool]


def step_cells(steps: list[Step], main: Step, call_seconds: float) -> list[str]:
    def times(step: Step) -> list[str]:
        return [f"{1e3 * seconds:.3f}" for seconds in (step.predicted_seconds, step.seconds)]

    others = [f"{step.name} {'/'.join(times(step))}" for step in steps if step != main]
    return [main.name, main.work, *times(main), f"{1e3 * call_seconds:.3f}", "; ".join(others)]


def is_too_slow(predictions: Iterable[float], sizes: list[float], limit: float) -> bool:
    """Whether a probe's prediction, scaled to the next size, passes the limit.

    The last size is that of the whole job. No prediction is drawn after the first that passes.
    """
    return any(
        seconds * next_size / size > limit
        for seconds, (size, next_size) in zip(predictions, pairwise(sizes), strict=True)
    )


def sweep_shapes(
    parser: argparse.ArgumentParser, shapes: list[str], labels: list[str], sweep: Sweep
) -> None:
    """`labels` head the columns that say what a row's work is."""
    parser.add_argument("--shapes", nargs="+", choices=shapes, default=shapes)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--devices", nargs="+", choices=list(DEVICES)[1:], default=["cpu"])
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--match", default="", help="a pattern for the settings, and 'planner'")
    parser.add_argument("--seconds", type=float, default=0.05, help="to spend on each")
    parser.add_argument("--limit", type=float, default=2, help="seconds that no call should pass")
    arguments = parser.parse_args()
    header = "choice agrees setting work predicted_ms taken_ms call_ms"
    print(*labels, *header.split(), "other steps, predicted_ms/taken_ms", sep="\t")
    with ExitStack() as stack:
        contexts = [
            stack.enter_context(Context(arguments.build, device, arguments.threads))
            for device in arguments.devices
        ]
        failed = [shape for shape in arguments.shapes if not sweep(arguments, contexts, shape)]
    if failed:
        raise SystemExit(f"the settings disagree on: {' '.join(failed)}")
