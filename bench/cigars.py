"""Replays the CIGARs of a batch of global alignments, all at once."""

import numpy as np

from edit_workloads import Pairs
from search_calls import Answer, Array

MATCH, SUBSTITUTION, INSERTION, DELETION = OPERATIONS = b"=XID"


def replays(pairs: Pairs, answer: Answer) -> bool:
    """Whether each CIGAR turns its query into its target, with as many edits as the distance."""
    text = answer["cigars"]
    places = np.flatnonzero(np.isin(text, list(OPERATIONS)))
    numbers = text.tobytes().translate(bytes.maketrans(OPERATIONS, b"    ")).split()
    if len(numbers) != len(places) or not all(map(bytes.isdigit, numbers)):
        return False
    runs, lengths = text[places], np.array(list(map(int, numbers)))
    first_runs = np.searchsorted(places, answer["offsets"])

    def adds_up(left_out: int, totals: Array) -> bool:
        sums = np.concatenate([[0], np.cumsum(lengths * (runs != left_out))])
        return np.array_equal(np.diff(sums[first_runs]), totals)

    if not (
        adds_up(DELETION, np.diff(pairs.queries.offsets))
        and adds_up(INSERTION, np.diff(pairs.targets.offsets))
        and adds_up(MATCH, answer["distances"])
    ):
        return False
    columns = np.repeat(runs, lengths)
    of_queries, of_targets = columns[columns != DELETION], columns[columns != INSERTION]
    queries = pairs.queries.symbols[of_queries != INSERTION]
    targets = pairs.targets.symbols[of_targets != DELETION]
    return np.array_equal(queries != targets, of_queries[of_queries != INSERTION] == SUBSTITUTION)
