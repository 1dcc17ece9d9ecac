"""RapidFuzz's Levenshtein distance."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import truewarp
from truewarp._arguments import whole
from truewarp._edit import with_shortcut

__all__ = ["distance"]


def read_weight(weights: Sequence[int] | None) -> int:
    if weights is None:
        return 1
    if len(weights) != 3 or len(set(weights)) != 1 or weights[0] == 0:
        raise NotImplementedError(f"weights={weights}: in truewarp all edits cost the same")
    return whole("weights", weights[0], 1)


def read_cutoff(score_cutoff: Any, score_hint: Any) -> int | None:
    """A hint changes no result, and truewarp's planner needs none."""
    if score_hint is not None:
        whole("score_hint", score_hint)
    return None if score_cutoff is None else whole("score_cutoff", score_cutoff, 0, 2**64)


@with_shortcut("score_cutoff")
def distance(
    s1: Any,
    s2: Any,
    *,
    weights: tuple[int, int, int] | None = (1, 1, 1),
    processor: Callable[[Any], Sequence[Hashable]] | None = None,
    score_cutoff: int | None = None,
    score_hint: int | None = None,
) -> int:
    """As RapidFuzz's: the distance of two sequences, or `score_cutoff + 1` if it is above that."""
    weight, cutoff = read_weight(weights), read_cutoff(score_cutoff, score_hint)
    if processor is not None:
        s1, s2 = processor(s1), processor(s2)
    limit = None if cutoff is None else cutoff // weight
    if isinstance(s1, str | bytes) and isinstance(s2, str | bytes):
        found = weight * truewarp.edit_distance(s1, s2, max_distance=limit)
    else:
        found = weight * int(truewarp.edit_distance([s1], [s2], max_distance=limit)[0])
    return found if cutoff is None else min(found, cutoff + 1)
