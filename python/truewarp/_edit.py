"""The edit distance of pairs, their alignments, and the matrix of all distances."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar, cast, overload

import numpy as np

from . import _native
from ._arguments import choice
from ._job import Job, Progress
from ._spaces import Array, Space, name_of
from ._strings import NO_TARGETS, Mode, Rule, Side, arrays_in, read_sides

Function = TypeVar("Function", bound=Callable[..., Any])

MATRIX_TYPES = ("uint8", "uint16", "uint32", "uint64", "int32", "int64")
MOST_REPEATED = 2**25  # symbols


def with_shortcut(limit_keyword: str) -> Callable[[Function], Function]:
    """Lets the extension answer for two short strings, with a limit or without."""

    def decorate(function: Function) -> Function:
        shortcut = _native.Shortcut(function, limit_keyword)
        return cast(Function, functools.update_wrapper(shortcut, function))

    return decorate


@dataclass(frozen=True, eq=False)
class Alignment:
    """The query matches `target[start:end]`. For a batch, each field has an entry for each pair.

    A pair over `max_distance` has the distance `max_distance + 1`, -1 for start and end, and an
    empty CIGAR. In a CIGAR, = is a match, X a substitution, I a symbol of the query alone and D one
    of the target alone.
    """

    distance: int | Array
    start: int | Array
    end: int | Array
    cigar: str | list[str] | None


def count_pairs(queries: Side, targets: Side) -> int:
    if queries.count != targets.count and 1 not in (queries.count, targets.count):
        raise ValueError(
            f"{queries.count} queries and {targets.count} targets: give as many of each, or one of "
            "either. cdist and search compare all with all"
        )
    return targets.count if queries.count == 1 else queries.count


def mark_over_limit(job: Job, distances: Array, rule: Rule) -> Array:
    if rule.max_distance is None:
        return distances
    return job.space.library.where(distances < 0, rule.limit + 1, distances)


def finish(job: Job, values: Array, queries: Side, targets: Side) -> Any:
    return int(values[0]) if queries.is_single and targets.is_single else job.space.deliver(values)


@overload
def edit_distance(
    queries: str | bytes,
    targets: str | bytes,
    *,
    mode: Mode = ...,
    max_distance: int | None = ...,
    swaps: bool = ...,
    iupac: bool = ...,
    device: str = ...,
    threads: int | None = ...,
    progress: Progress = ...,
) -> int: ...
@overload
def edit_distance(
    queries: Any,
    targets: Any,
    *,
    mode: Mode = ...,
    max_distance: int | None = ...,
    swaps: bool = ...,
    iupac: bool = ...,
    device: str = ...,
    threads: int | None = ...,
    progress: Progress = ...,
) -> Array: ...
@with_shortcut("max_distance")
def edit_distance(
    queries: Any,
    targets: Any,
    *,
    mode: Mode = "global",
    max_distance: int | None = None,
    swaps: bool = False,
    iupac: bool = False,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Array:
    """The Levenshtein distance of two strings, or an array with that of each pair of two batches.

    One string, or a batch of one, meets every string of the other side. Text is compared by code
    point, as it is: no case is folded, and nothing is normalised. A list is always a batch, so to
    count the edits of words, give a list of lists: `[sentence.split()]`.

    mode          "global", or the query against the target's best "prefix" or best "infix"
    max_distance  a greater distance is given as max_distance + 1. A low limit saves time
    swaps         a swap of neighbours is one edit: the optimal string alignment distance
    iupac         symbols are IUPAC nucleotide codes of either case, and match if they share a base

    >>> truewarp.edit_distance("kitten", "sitting")
    3
    >>> truewarp.edit_distance(["cat", "cart", "dog"], "card", max_distance=2)
    array([2, 1, 3])
    """
    rule = Rule(mode, max_distance, swaps, iupac)
    with Job("edit_distance", arrays_in(queries, targets), device, threads, progress) as job:
        first, second = read_sides(job.space, queries, targets, iupac)
        distances = job.space.empty(count_pairs(first, second), "int64")
        if first.count == len(distances):
            job.run(_native.edit, *rule.arguments(first, second), distances, None, None, None)
        elif mode == "global":
            job.run(_native.edit, *rule.arguments(second, first), distances, None, None, None)
        else:
            job.run(_native.matrix, *rule.arguments(first, second), 8, distances)
        return finish(job, mark_over_limit(job, distances, rule), first, second)


def blocks(space: Space, queries: Side, targets: Side) -> Iterator[tuple[Side, Side]]:
    """The library takes one target for all, but one query has to be repeated."""
    if queries.count == count_pairs(queries, targets):
        yield queries, targets
        return
    query = queries.symbols.reshape(-1)[int(queries.offsets[0]) : int(queries.offsets[1])]
    most = max(MOST_REPEATED // max(len(query), 1), 16)
    for first in range(0, max(targets.count, 1), most):
        some = Side(targets.symbols, targets.offsets[first : first + most + 1])
        copies = space.library.tile(query, (some.count,))
        yield Side(copies, space.steps(some.count + 1, len(query))), some


def align(
    queries: Any,
    targets: Any,
    *,
    mode: Mode = "global",
    max_distance: int | None = None,
    cigar: bool = True,
    swaps: bool = False,
    iupac: bool = False,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Alignment:
    """As `edit_distance`, and also where the query matches, and how.

    Of equally good matches the one with the lowest end wins, and then that with the highest start.
    Of equally good alignments it is the one that, traced from its end, takes an I wherever it can,
    and else an = or X. `cigar=False` saves time, and is needed for `swaps`.

    >>> truewarp.align("GATTACA", "TTGATACATT", mode="infix")
    Alignment(distance=1, start=2, end=8, cigar='3=1I3=')
    """
    rule = Rule(mode, max_distance, swaps, iupac)
    with Job("align", arrays_in(queries, targets), device, threads, progress) as job:
        first, second = read_sides(job.space, queries, targets, iupac)
        cigars: list[str] | None = [] if cigar else None
        count, done, parts = max(count_pairs(first, second), 1), 0, []
        for block in blocks(job.space, first, second):
            parts.append([job.space.empty(block[0].count, "int64") for _ in range(3)])
            job.span = done / count, block[0].count / count
            job.run(_native.edit, *rule.arguments(*block), *parts[-1], cigars)
            done += block[0].count
        join = job.space.library.concatenate
        columns = [join(c) for c in zip(*parts, strict=True)] if parts[1:] else parts[0]
        columns[0] = mark_over_limit(job, columns[0], rule)
        distance, start, end = (finish(job, column, first, second) for column in columns)
        return Alignment(distance, start, end, cigars[0] if cigars and type(end) is int else cigars)


def cdist(
    queries: Any,
    targets: Any = None,
    *,
    mode: Mode = "global",
    max_distance: int | None = None,
    swaps: bool = False,
    iupac: bool = False,
    dtype: Any = None,
    out: Array | None = None,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Array:
    """The distance of every query, in its row, to every target; without targets, to every query.

    The other keywords are those of `edit_distance`. To keep only the near pairs, use `search`.

    dtype  int32, the default; int64; or any unsigned type. A narrow one is faster, and is refused
           if the lengths and `max_distance` allow a value that it cannot hold
    out    an array to fill, in place of a new one

    >>> truewarp.cdist(["cat", "dog"], ["cart", "dot", "cat"], dtype="uint8")
    array([[1, 2, 0],
           [4, 1, 3]], dtype=uint8)
    """
    rule = Rule(mode, max_distance, swaps, iupac)
    if dtype is None:
        dtype = getattr(out, "dtype", "int32")
    kind = name_of(dtype if str(dtype).startswith("torch.") else np.dtype(dtype))
    choice("dtype", kind, MATRIX_TYPES)
    with Job("cdist", arrays_in(queries, targets), device, threads, progress) as job:
        sides = read_sides(job.space, queries, NO_TARGETS if targets is None else targets, iupac)
        matrix = job.space.output(out, (sides[0].count, sides[-1].count), kind)
        size = np.dtype(kind).itemsize
        job.run(_native.matrix, *rule.arguments(sides[0], sides[-1]), size, matrix)
        return matrix
