"""The options, the loop and the columns that the sweeps share."""

import argparse
import itertools
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from library import DEVICES, UNSUPPORTED, Context, LibraryError, Step
from timing import median_seconds

Answer = TypeVar("Answer")

# Prints the rows of one shape, and returns whether all the settings agreed.
Sweep = Callable[[argparse.Namespace, list[Context], str], bool]


def settings(variants: dict[str, str]) -> Iterator[str]:
    for name, parameters in variants.items():
        axes = [axis.split("=") for axis in parameters.split(",") if axis]
        choices = [[f"{key}={value}" for value in values.split("|")] for key, values in axes]
        for choice in itertools.product(*choices):
            yield f"{name}:{','.join(choice)}" if choice else name


def step_cells(steps: list[Step], main: Step, call_seconds: float) -> list[str]:
    def times(step: Step) -> list[str]:
        return [f"{1e3 * seconds:.3f}" for seconds in (step.predicted_seconds, step.seconds)]

    others = [f"{step.name} {'/'.join(times(step))}" for step in steps if step != main]
    return [main.name, main.work, *times(main), f"{1e3 * call_seconds:.3f}", "; ".join(others)]


@dataclass
class Prepared(Generic[Answer]):
    """A job that is ready on a context. Only a call makes a prediction, so it comes with probes."""

    context: Context
    operation: str
    call: Callable[[], None]
    take_answer: Callable[[], Answer]
    probes: Sequence[Callable[[], None]]  # ever larger parts of the job
    sizes: Sequence[float]  # of the probes, and then of the job

    def is_too_slow(self, limit: float) -> bool:
        """Whether a probe's prediction, scaled to the next size, passes the limit."""
        for probe, (size, larger) in zip(self.probes, itertools.pairwise(self.sizes), strict=True):
            probe()
            steps = self.context.variant_steps(self.operation)
            if sum(step.predicted_seconds for step in steps) * larger / size > limit:
                return True
        return False

    def runs(self, arguments: argparse.Namespace) -> Iterator[tuple[str, Answer, list[str]]]:
        context = self.context
        for setting in [None, *settings(context.variants(self.operation))]:
            if not re.search(arguments.match, setting or "planner"):
                continue
            context.force(self.operation, setting)
            try:
                if self.is_too_slow(arguments.limit):
                    print(f"left out {setting or 'the planner'}: it is too slow", file=sys.stderr)
                    continue
                seconds = median_seconds(self.call, arguments.seconds)
            except LibraryError as error:
                if error.status != UNSUPPORTED:
                    raise
                continue
            cells = step_cells(context.steps(), context.main_step(self.operation), seconds)
            yield "forced" if setting else "planner", self.take_answer(), cells
        context.force(self.operation, None)
        context.free_gpu_memory()


def sweep_settings(
    arguments: argparse.Namespace,
    shape: str,
    jobs: Iterator[Prepared[Answer]],
    are_equal: Callable[[Answer, Answer], bool],
) -> bool:
    """Prints a row for each setting on each context. Returns whether they all agreed."""
    expected, agreed = None, True
    for job in jobs:
        for choice, answer, cells in job.runs(arguments):
            expected = expected or answer
            agrees = are_equal(answer, expected)
            agreed &= agrees
            print(shape, choice, "yes" if agrees else "NO", *cells, sep="\t", flush=True)
    return agreed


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
