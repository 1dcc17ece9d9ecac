"""edlib and RapidFuzz, each in every way that may be its fastest.

They are imported late, so that the other tables run without them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from edit_workloads import Pairs
from timing import median_seconds


@dataclass
class PeerResult:
    name: str
    seconds: float
    distances: NDArray[np.int64]


def with_edlib(queries: list[str], targets: list[str]) -> NDArray[np.int64]:
    import edlib

    return np.array(
        [edlib.align(q, t)["editDistance"] for q, t in zip(queries, targets, strict=True)]
    )


def with_rapidfuzz(queries: list[str], targets: list[str], hint: int | None) -> NDArray[np.int64]:
    from rapidfuzz import process
    from rapidfuzz.distance import Levenshtein

    scores = process.cpdist(
        queries, targets, scorer=Levenshtein.distance, score_hint=hint, workers=1
    )
    return np.asarray(scores, np.int64)


def measure(name: str, work: Callable[[], NDArray[np.int64]], budget: float) -> PeerResult:
    answers: list[NDArray[np.int64]] = []
    seconds = median_seconds(lambda: answers.append(work()), budget)
    return PeerResult(name, seconds, answers[-1])


def run_peers(pairs: Pairs, count: int, budget: float = 1.0) -> list[PeerResult]:
    """Each peer at its best on the first `count` pairs: one thread, from ready Python strings."""
    texts = pairs.queries.texts(count), pairs.targets.texts(count)
    # Without a hint RapidFuzz fills the whole matrix, which for a genome takes minutes.
    hints = [31] if len(texts[0][0]) > 10**6 else [31, None]
    rapidfuzz = [
        measure("RapidFuzz", partial(with_rapidfuzz, *texts, hint), budget) for hint in hints
    ]
    return [
        min(rapidfuzz, key=lambda result: result.seconds),
        measure("edlib", partial(with_edlib, *texts), budget),
    ]
