"""Near matches among many strings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import whole
from ._job import Job, Progress
from ._strings import NO_TARGETS, Mode, Rule, arrays_in, read_sides

COLUMNS = ("query", "target", "distance", "reversed", "start", "end", "cigar")
MOST_GROWTH = 8


@dataclass(frozen=True, eq=False)
class Hits:
    """Columns with an entry for each hit, in host memory. Those that were not asked for are None.

    `query` and `target` are positions in the batches, whose sizes are `shape`. Where `reversed` is
    set, it is the query's reverse complement that matches `target[start:end]`.
    """

    query: NDArray[np.int64]
    target: NDArray[np.int64]
    distance: NDArray[np.int64]
    reversed: NDArray[np.bool_] | None
    start: NDArray[np.int64] | None
    end: NDArray[np.int64] | None
    cigar: list[str] | None
    shape: tuple[int, int]
    is_self_join: bool

    def __len__(self) -> int:
        return len(self.query)

    def to_dict(self) -> dict[str, Any]:
        """The columns that there are, as `pandas.DataFrame` and `pyarrow.table` take them."""
        return {name: getattr(self, name) for name in COLUMNS if getattr(self, name) is not None}

    def to_scipy(self, *, symmetric: bool = False) -> Any:
        """A `scipy.sparse.csr_array` of distances, with a row for each query.

        A distance of 0 is a stored zero, which `scipy.sparse.csgraph` and scikit-learn take for an
        edge, but which arithmetic on the array drops. A pair with several hits gets the least.
        `symmetric` adds the mirror image, for a search without targets.
        """
        from scipy.sparse import csr_array

        rows, columns, distances = self.query, self.target, self.distance
        if symmetric:
            if not self.is_self_join:
                raise ValueError("only a search without targets can be made symmetric")
            rows, columns = np.concatenate([rows, columns]), np.concatenate([columns, rows])
            distances = np.tile(distances, 2)
        cells = rows * self.shape[1] + columns
        if not np.all(cells[1:] > cells[:-1]):
            order = np.argsort(cells)
            cells, firsts = np.unique(cells[order], return_index=True)
            distances = np.minimum.reduceat(distances[order], firsts)
            rows, columns = np.divmod(cells, self.shape[1])
        return csr_array((distances, (rows, columns)), shape=self.shape)


class Table:
    """Hits as they come. The integers share one array, which NumPy gives huge pages if it is large.

    Small pages would cost a search on the GPU a fifth of its time.
    """

    def __init__(self, queries: int, names: list[str], has_strands: bool) -> None:
        self.queries, self.names, self.has_strands, self.count = queries, names, has_strands, 0
        self.integers, self.strands = np.empty((len(names), 0), np.int64), np.empty(0, np.bool_)

    def make_room(self, more: int, last_query: int) -> tuple[Any, ...]:
        """Room grows to what the hits so far foretell for all the queries, within bounds."""
        used, self.count = self.count, self.count + more
        if self.count > len(self.strands):
            foretold = self.count * self.queries // (last_query + 1)
            room = min(max(foretold + foretold // 8, 2 * used), MOST_GROWTH * self.count)
            integers, strands = self.integers[:, :used], self.strands[:used]
            self.integers = np.empty((len(self.names), room), np.int64)
            self.integers[:, :used] = integers
            self.strands = np.empty(room, np.bool_)
            if self.has_strands:
                self.strands[:used] = strands
        return tuple(self.columns(used).values())

    def columns(self, first: int) -> dict[str, Any]:
        """In the order in which the extension fills them."""
        rows = dict(zip(self.names, self.integers[:, first : self.count], strict=True))
        strands = self.strands[first : self.count] if self.has_strands else None
        order = "query", "target", "distance", "start", "end"
        return {"reversed": strands} | {name: rows.get(name) for name in order}


def search(
    queries: Any,
    targets: Any = None,
    *,
    mode: Mode = "global",
    max_distance: int | None = None,
    min_similarity: float = 0.0,
    top: int | None = None,
    best: bool = False,
    both_strands: bool = False,
    positions: bool = False,
    cigar: bool = False,
    swaps: bool = False,
    iupac: bool = False,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Hits:
    """Compare every query with every target, and keep the hits. None is missed.

    A hit is a query, a target and a strand, and in infix mode also an end in the target. Hits come
    in the order of the query; then, with `top` or `best`, the distance; then the target, the strand
    and the end. Without targets the queries meet each other: in global mode without `top` or
    `best`, each pair once, with its earlier string as the query.

    max_distance    keep hits within this distance
    min_similarity  keep hits whose 1 - distance / length is at least this. The length is the
                    query's, or in global mode the greater of the two
    best, top       of those, keep all that tie for a query's lowest distance, or its `top` nearest
    both_strands    also try each query's reverse complement
    positions       report starts and ends. Infix ends are always reported
    cigar           report those, and CIGARs

    `mode`, `swaps` and `iupac` are those of `edit_distance`.

    >>> hits = truewarp.search(["wrod", "caft"], ["word", "cart", "cast"], best=True)
    >>> hits.query, hits.target, hits.distance
    (array([0, 1, 1]), array([0, 1, 2]), array([2, 1, 1]))
    """
    rule = Rule(mode, max_distance, swaps, iupac)
    filters = min_similarity, 0 if top is None else whole("top", top, 1), best, both_strands
    with Job("search", arrays_in(queries, targets), device, threads, progress) as job:
        given = NO_TARGETS if targets is None else targets
        sides = read_sides(job.space, queries, given, iupac or both_strands)
        strings = rule.arguments(sides[0], None if targets is None else sides[1])
        names = ["start", "end"] if positions or cigar else ["end"] if mode == "infix" else []
        table = Table(sides[0].count, ["query", "target", "distance", *names], both_strands)
        cigars: list[str] = []
        job.run(_native.search, *strings, *filters, positions, cigar, table.make_room, cigars)
    shape = sides[0].count, sides[-1].count
    return Hits(
        **table.columns(0),
        cigar=cigars if cigar else None,
        shape=shape,
        is_self_join=targets is None,
    )
