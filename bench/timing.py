"""How everything in the benchmark is timed."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


def median_seconds(work: Callable[[], object], budget: float = 1.0) -> float:
    """The median of the runs that fit the budget, after one to warm up.

    Work that outlasts the budget twice over is run once, cold: warming up is then a small part.
    """
    times: list[float] = []
    while len(times) < 2 or (sum(times) < budget and len(times) < 50):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        if times[0] > 2 * budget + 1:
            return times[0]
    return statistics.median(times[1:])


@dataclass
class Timed:
    way: str
    seconds: float
    answer: Any


def fastest(ways: Mapping[str, Callable[[], object]], budget: float) -> Timed:
    """The way of doing a job that has the lowest median, with what its last run returned."""

    def timed(way: str) -> Timed:
        result = Timed(way, 0, None)
        result.seconds = median_seconds(lambda: setattr(result, "answer", ways[way]()), budget)
        return result

    return min(map(timed, ways), key=lambda result: result.seconds)


def alternating_seconds(
    works: list[Callable[[], object]], after: Callable[[], None] = lambda: None, budget: float = 0.5
) -> list[float]:
    """The median of each, as they take turns: one to warm up, then three or as many as fit.

    `after` follows every run, and is not timed.
    """
    rounds: list[list[float]] = []
    while len(rounds) < 4 or (sum(map(sum, rounds)) < budget and len(rounds) < 50):
        rounds.append([])
        for work in works:
            start = time.perf_counter()
            work()
            rounds[-1].append(time.perf_counter() - start)
            after()
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]
