"""Refits the numbers that the cost models mark with TW_FIT, to the rows of sweep_planner."""

import argparse
import fileinput
from collections import defaultdict
from ctypes import c_void_p
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from planner_rows import Shape, read_shapes
from replay import ROOT, Numbers, Replay, write_marks

# The weights of the error of a time, of its error beside those of its rivals, of the time that a
# choice loses, and of a number's change. All are logarithms.
ABSOLUTE, RELATIVE, REGRET, CHANGE = 1.0, 1.5, 2.5, 0.2
SHARPNESS = 25  # a plan that is predicted 1/25 slower is chosen e times less often
OUTLIER = 0.15


def measured_plans(shape: Shape) -> dict[str, float]:
    """The mean logarithm of each plan's seconds."""
    times = defaultdict(list)
    for row in shape.rows:
        if row.setting != "mixed" and row.seconds > 0:
            text = row.setting
            if row.threads and row.steps == 1:
                text += f"{',' if ':' in text else ':'}threads={row.threads}"
            times[text].append(np.log(row.seconds))
    return {text: float(np.mean(logs)) for text, logs in times.items()}


def distinct_plans(replay: Replay, handle: c_void_p, plans: dict[str, float]) -> dict[str, float]:
    """Leaves out those with threads for which the model sees no work: it would never wake them."""
    texts = sorted(plans, key=lambda text: (len(text), text))
    distinct: dict[tuple[str, float], str] = {}
    for text, seconds in zip(texts, replay.predictor([(handle, t) for t in texts])(), strict=True):
        distinct.setdefault((text.split("threads=")[0], seconds), text)
    return {text: plans[text] for text in distinct.values()}


class Evidence:
    """Timed plans, in a group for each shape."""

    def __init__(self, replay: Replay, shapes: list[Shape]) -> None:
        self.replay = replay
        opened = [(shape, replay.open(shape), measured_plans(shape)) for shape in shapes]
        opened = [(s, h, distinct_plans(replay, h, plans)) for s, h, plans in opened if h and plans]
        self.shapes = [shape for shape, _, _ in opened]
        self.plans = [(handle, text) for _, handle, plans in opened for text in plans]
        self.predict = replay.predictor(self.plans)
        self.measured = np.array([log for _, _, plans in opened for log in plans.values()])
        sizes = [len(plans) for _, _, plans in opened]
        self.starts = np.cumsum([0, *sizes[:-1]])
        self.group = np.repeat(np.arange(len(sizes)), sizes)
        self.loss = self.measured - self.least(self.measured)
        # Plans matter less the further they are from winning, and every shape matters alike.
        self.weights = self.shares(1 / (1 + (self.loss / 0.6) ** 2))

    def least(self, values: Numbers) -> Numbers:
        return np.asarray(np.minimum.reduceat(values, self.starts)[self.group])

    def sums(self, values: Numbers) -> Numbers:
        return np.asarray(np.add.reduceat(values, self.starts))

    def shares(self, values: Numbers) -> Numbers:
        return np.asarray(values / self.sums(values)[self.group])

    def predicted(self) -> Numbers:
        logs = np.log(self.predict())
        return np.where(np.isfinite(logs), logs, self.measured + 5)

    def residuals(self, regret: float) -> Numbers:
        predicted = self.predicted()
        errors = predicted - self.measured
        relative = errors - self.sums(errors * self.weights)[self.group]
        chances = self.shares(np.exp(SHARPNESS * (self.least(predicted) - predicted)))
        return np.concatenate(
            [
                ABSOLUTE * np.sqrt(self.weights) * softened(errors),
                RELATIVE * np.sqrt(self.weights) * softened(relative),
                regret * softened(self.sums(chances * self.loss)),
            ]
        )

    def summary(self) -> str:
        predicted = self.predicted()
        chosen = np.lexsort((predicted, self.group))[self.starts]
        speeds = np.exp(-self.loss[chosen])
        errors = np.abs(np.exp(predicted - self.measured)[chosen] - 1)
        return (
            f"{len(speeds)} shapes, speed {np.exp(np.log(speeds).mean()):.1%}, "
            f"worst {speeds.min():.1%}, median error {np.median(errors):.1%}"
        )


def softened(errors: Numbers) -> Numbers:
    """Their squares grow only in proportion beyond OUTLIER."""
    return np.asarray(errors * np.sqrt(2 / (1 + np.hypot(1, errors / OUTLIER))))


def free_numbers(evidence: Evidence, folders: list[str]) -> list[int]:
    """The marks under the given places that bear on the evidence."""
    values, before = evidence.replay.values, evidence.predicted()
    free = []
    for i, mark in enumerate(evidence.replay.marks):
        if any(mark.path.is_relative_to(ROOT / folder) for folder in folders):
            kept = values[i]
            values[i] *= 1.5
            free += [i] * bool((evidence.predicted() != before).any())
            values[i] = kept
    return free


def fit(evidence: Evidence, free: list[int]) -> None:
    values = evidence.replay.values
    first = values[free].copy()

    def residuals(changes: Numbers, regret: float) -> Numbers:
        values[free] = first * np.exp(changes - 1)
        return np.concatenate([evidence.residuals(regret), CHANGE * (changes - 1)])

    changes = np.ones(len(free))  # not 0, since the steps of the derivatives are relative
    for regret in 0, REGRET:
        changes = least_squares(
            residuals, changes, args=(regret,), diff_step=0.01, ftol=1e-3, max_nfev=25
        ).x
    residuals(changes, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sweeps", nargs="+")
    parser.add_argument("--operations", nargs="+", required=True)
    parser.add_argument("--free", nargs="+", required=True, help="files or folders to refit")
    parser.add_argument("--build", type=Path, default=Path("build"))
    arguments = parser.parse_args()
    with fileinput.input(arguments.sweeps) as lines:
        shapes = [shape for shape in read_shapes(lines) if shape.operation in arguments.operations]
    evidence = Evidence(Replay(arguments.build), shapes)
    print("before:", evidence.summary())
    before = evidence.replay.values.copy()
    fit(evidence, free_numbers(evidence, arguments.free))
    print("after: ", evidence.summary())
    write_marks(evidence.replay.values, before)


if __name__ == "__main__":
    main()
