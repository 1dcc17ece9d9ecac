"""edlib's `align`, and its picture of an alignment."""

import re
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

import truewarp
from truewarp._arguments import choice, whole
from truewarp._packing import Vocabulary, as_text, tokens_of
from truewarp._spaces import Array, offsets_of

__all__ = ["align", "getNiceAlignment"]

WORD = 64


def as_sequences(*given: Any) -> list[Any]:
    """Bytes, if all can be."""
    given = tuple(map(as_text, given))
    if all(isinstance(text, bytes) or (isinstance(text, str) and text.isascii()) for text in given):
        return [text.encode() if isinstance(text, str) else text for text in given]
    return [each if isinstance(each, str | bytes) else list(each) for each in given]


def dense_codes(query: Any, target: Any) -> tuple[Array, Array, int]:
    """Both as arrays of one type, and a symbol of that type which neither has."""
    vocabulary = Vocabulary()
    arrays = [tokens_of("sequence", i, each, vocabulary) for i, each in enumerate((query, target))]
    foreign = 1 + max(int(array.max()) for array in arrays)
    first, second = (a.astype(np.uint8 if foreign < 256 else np.uint32, copy=False) for a in arrays)
    return first, second, foreign


def prefix_ends(query: Array, targets: list[Array], distance: int, foreign: int) -> truewarp.Hits:
    """Every prefix of each target that is within the distance of the query.

    Behind a longer run of a foreign symbol than the distance, an infix match is a prefix match.
    """
    guard = np.full(distance + 1, foreign, query.dtype)
    parts = [part for target in targets for part in (guard, target)]
    offsets = offsets_of([len(guard) + len(target) for target in targets])
    guarded = truewarp.Strings(np.concatenate(parts), offsets)
    hits = truewarp.search(
        np.concatenate([guard, query]), guarded, mode="infix", max_distance=distance
    )
    assert hits.end is not None
    hits.end[:] -= len(guard)
    return hits


def best_ends(
    query: Array, target: Array, mode: str, k: int | None, foreign: int
) -> tuple[int, Array]:
    if mode == "HW":
        hits = truewarp.search(query, target, mode="infix", max_distance=k, best=True)
        distance = int(hits.distance[0]) if len(hits) else -1
    else:
        distance = truewarp.edit_distance(query, target, mode="prefix", max_distance=k)
        if k is not None and distance > k:
            return -1, np.empty(0, np.int64)
        hits = prefix_ends(query, [target[: len(query) + distance]], distance, foreign)
    assert hits.end is not None
    return distance, hits.end[hits.end >= 0]


def lowest_starts(query: Array, target: Array, ends: Array, distance: int, foreign: int) -> Array:
    reach = len(query) + distance
    windows = [target[max(end - reach, 0) : end][::-1] for end in ends.tolist()]
    hits = prefix_ends(query[::-1], windows, distance, foreign)
    assert hits.end is not None
    last_of_each = np.searchsorted(hits.target, np.arange(len(ends)), "right") - 1
    return ends - hits.end[last_of_each]


def locate(
    query: Any, target: Any, mode: str, task: str, k: int | None
) -> tuple[int, list[Any], Any]:
    """For the modes that leave part of the target out."""
    query, target, foreign = dense_codes(query, target)
    distance, ends = best_ends(query, target, mode, k, foreign)
    if distance < 0:
        return -1, [], None
    if len(query) % WORD == 0:  # edlib sees the empty match only in the padding of its last word
        ends = ends[ends > 0]
    starts: list[Any] = [None if task == "distance" else 0] * len(ends)
    if task != "distance" and mode == "HW":
        starts = lowest_starts(query, target, ends, distance, foreign).tolist()
    cigar = truewarp.align(query, target[starts[0] : ends[0]]).cigar if task == "path" else None
    return distance, list(zip(starts, (ends - 1).tolist(), strict=True)), cigar


def compare(query: Any, target: Any, task: str, k: int | None) -> tuple[int, list[Any], Any]:
    is_text = isinstance(query, str | bytes) and isinstance(target, str | bytes)
    first, second = (query, target) if is_text else dense_codes(query, target)[:2]
    cigar = None
    if task == "path":
        alignment = truewarp.align(first, second, max_distance=k)
        distance, cigar = alignment.distance, alignment.cigar
    else:
        distance = truewarp.edit_distance(first, second, max_distance=k)
    if k is not None and distance > k:
        return -1, [], None
    return distance, [(None if task == "distance" else 0, len(target) - 1)], cigar


def count_symbols(query: Any, target: Any) -> int:
    if not (isinstance(query, bytes) and isinstance(target, bytes)):
        return len({*query, *target})
    common = set(query[:16] + target[:16])  # deleting these is far faster than hashing them
    return len(common.union(*(text.translate(None, bytes(common)) for text in (query, target))))


def align(
    query: Iterable[Hashable],
    target: Iterable[Hashable],
    mode: str = "NW",
    task: str = "distance",
    k: int = -1,
    additionalEqualities: Iterable[Any] | None = None,
) -> dict[str, Any]:
    """As `edlib.align`: a dict of editDistance, alphabetLength, locations and cigar.

    The CIGAR is an optimal one, but of several not always edlib's.
    """
    choice("mode", mode, ("NW", "HW", "SHW"))
    choice("task", task, ("distance", "locations", "path"))
    if additionalEqualities:
        raise NotImplementedError("additionalEqualities: see the keyword iupac of truewarp.align")
    first, second = as_sequences(query, target)
    limit = None if k is None or k < 0 else whole("k", k)
    if not (first and second):  # edlib then heeds neither k nor the task
        distance = max(len(first), len(second)) if mode == "NW" else len(first)
        found: tuple[int, list[Any], Any] = (
            distance,
            [(None, len(second) - 1 if mode == "NW" else -1)],
            None,
        )
    elif mode == "NW":
        found = compare(first, second, task, limit)
    else:
        found = locate(first, second, mode, task, limit)
    return {
        "editDistance": found[0],
        "alphabetLength": count_symbols(first, second),
        "locations": found[1],
        "cigar": found[2],
    }


def getNiceAlignment(
    alignResult: dict[str, Any], query: str, target: str, gapSymbol: str = "-"
) -> dict[str, str]:
    """As edlib's: three rows of text, from a result of the task "path"."""
    if not alignResult.get("cigar"):
        raise ValueError("the result has no CIGAR: align with task='path'")
    columns = "".join(
        kind * int(run) for run, kind in re.findall(r"(\d+)(.)", alignResult["cigar"])
    )
    rest = iter(query), iter(target[alignResult["locations"][0][0] :])
    return {
        "query_aligned": "".join(gapSymbol if kind == "D" else next(rest[0]) for kind in columns),
        "matched_aligned": "".join({"=": "|", "X": "."}.get(kind, gapSymbol) for kind in columns),
        "target_aligned": "".join(gapSymbol if kind == "I" else next(rest[1]) for kind in columns),
    }
