"""Alignments by edlib and RapidFuzz, on one thread, from ready Python strings.

They are imported late, so that the other tables run without them.
"""

from functools import partial

import numpy as np

from edit_workloads import Pairs
from search_calls import Array
from search_peers import BUDGET, PeerResult
from timing import fastest

TRIAL_PART = 50  # RapidFuzz's hint is chosen on one pair in so many


def with_edlib(texts: list[tuple[str, str]]) -> list[int]:
    from edlib import align

    return [align(query, target, task="path")["editDistance"] for query, target in texts]


def with_rapidfuzz(texts: list[tuple[str, str]], hint: int | None) -> list[int]:
    from rapidfuzz.distance.Levenshtein import editops

    return [len(editops(query, target, score_hint=hint)) for query, target in texts]


def run_peers(pairs: Pairs, distances: Array) -> list[PeerResult]:
    """edlib, then RapidFuzz. One hint that it tries is the largest of the true distances."""
    texts = list(zip(pairs.queries.texts(), pairs.targets.texts(), strict=True))
    hints = {str(hint): hint for hint in (None, 31, int(distances.max()))}
    trials = {
        way: partial(with_rapidfuzz, texts[::TRIAL_PART], hint) for way, hint in hints.items()
    }
    hint = hints[fastest(trials, BUDGET).way]
    results = {
        "edlib": fastest({"path": partial(with_edlib, texts)}, BUDGET),
        "RapidFuzz": fastest({f"score_hint={hint}": partial(with_rapidfuzz, texts, hint)}, BUDGET),
    }
    return [
        PeerResult(name, timed, np.array_equal(timed.answer, distances))
        for name, timed in results.items()
    ]
