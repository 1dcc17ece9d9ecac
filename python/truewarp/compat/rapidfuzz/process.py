"""RapidFuzz's matrix of scores, for the Levenshtein distance."""

import os
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import truewarp
from truewarp._arguments import whole
from truewarp._edit import MATRIX_TYPES
from truewarp._spaces import HOST

from .distance import Levenshtein

__all__ = ["cdist"]


def check_scorer(scorer: object) -> None:
    theirs = sys.modules.get("rapidfuzz.distance.Levenshtein")
    if scorer is not Levenshtein.distance and not (theirs and scorer is theirs.distance):
        raise NotImplementedError("scorer must be Levenshtein.distance, truewarp's or RapidFuzz's")


def threads_of(workers: int) -> int | None:
    if workers == -1:
        return None
    return min(whole("workers", workers, 1), os.cpu_count() or 1)


def cdist(
    queries: Iterable[Any],
    choices: Iterable[Any],
    *,
    scorer: Callable[..., Any] | None = None,
    processor: Callable[[Any], Sequence[Hashable]] | None = None,
    score_cutoff: int | None = None,
    score_hint: int | None = None,
    score_multiplier: int = 1,
    dtype: Any = None,
    workers: int = 1,
    scorer_kwargs: dict[str, Any] | None = None,
    out: Any = None,
) -> NDArray[Any]:
    """As `rapidfuzz.process.cdist`, with `scorer=Levenshtein.distance`."""
    check_scorer(scorer)
    options = dict(scorer_kwargs or {})
    weight = Levenshtein.read_weight(options.pop("weights", None))
    if options:
        raise NotImplementedError(f"scorer_kwargs: {', '.join(options)}")
    cutoff = Levenshtein.read_cutoff(score_cutoff, score_hint)
    multiplier = whole("score_multiplier", score_multiplier)
    out = None if out is None else np.asarray(memoryview(out))
    kind = np.dtype(dtype if dtype is not None else np.uint32 if out is None else out.dtype)
    if kind.kind not in "iuf":
        raise TypeError(f"dtype must be a type of integers or floats, not {kind}")
    # Iterating makes strings of a str's characters and of an array's rows, as it does there.
    sides = [list(map(processor, side) if processor else side) for side in (queries, choices)]
    matrix = HOST.output(out, (len(sides[0]), len(sides[1])), kind.name)
    limit = None if cutoff is None else cutoff // weight
    threads = threads_of(workers)

    if (
        weight == multiplier == 1
        and kind.name in MATRIX_TYPES
        and (kind.itemsize > 2 or fits(sides, limit, kind))
    ):
        truewarp.cdist(*sides, max_distance=limit, out=matrix, threads=threads)
    else:
        scores = truewarp.cdist(*sides, max_distance=limit, dtype="int64", threads=threads)
        scores *= weight
        if cutoff is not None:
            np.minimum(scores, min(cutoff, 2**62) + 1, out=scores)
        scores *= multiplier
        if kind.kind != "f" and scores.max(initial=0) > np.iinfo(kind).max:
            raise ValueError(f"a score of {scores.max()} does not fit {kind}")
        matrix[...] = scores
    return np.asarray(matrix)


def fits(sides: list[list[Any]], limit: int | None, kind: np.dtype[Any]) -> bool:
    """Whether the lengths or the limit keep every distance within the type."""
    most = int(np.iinfo(kind).max)
    if limit is not None and limit < most:
        return True
    return all(max(map(len, side), default=0) <= most for side in sides)
