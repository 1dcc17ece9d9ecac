"""libtruewarp's distance matrix, search and alignment, through ctypes, ready to be timed."""

import ctypes as c
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edit_workloads import Pairs
from library import (
    EDIT_FIELDS,
    MODES,
    NO_LIMIT,
    CEditOptions,
    Context,
    CStrings,
    EditCall,
    Strings,
    address,
    struct,
)

Array = NDArray[Any]
Answer = dict[str, Array]

CSearchOptions = struct(
    **EDIT_FIELDS,
    least_similarity=c.c_double,
    top=c.c_int64,
    **dict.fromkeys(["best", "both_strands", "starts", "cigars"], c.c_int),
)
HIT_COLUMNS: dict[str, np.dtype[Any]] = {
    name: np.dtype(np.uint8 if name == "reversed" else np.int64)
    for name in ("queries", "targets", "distances", "reversed", "starts", "ends")
}
CHits = struct(count=c.c_int64, **dict.fromkeys(HIT_COLUMNS, c.c_void_p), cigars=CStrings)
CHitCallback = c.CFUNCTYPE(c.c_int, c.c_void_p, c.POINTER(CHits))


@dataclass
class Matrix:
    queries: Strings
    targets: Strings
    type: str = "uint8"

    def cells(self) -> float:
        return float(len(self.queries.symbols) * len(self.targets.symbols))


@dataclass
class Search:
    queries: Strings
    targets: Strings
    self_join: bool = False  # the targets are the queries, and the library is given none
    mode: str = "global"
    limit: int = NO_LIMIT
    top: int = 0
    best: bool = False
    both_strands: bool = False
    iupac: bool = False
    starts: bool = False

    def cells(self) -> float:
        return Matrix(self.queries, self.targets).cells()


class Hit(NamedTuple):
    query: int
    target: int
    distance: int
    reversed: int = 0
    end: int = 0


class MatrixCall:
    operation = "search"

    def __init__(self, context: Context, job: Matrix, on_gpu: bool = False) -> None:
        place = context.to_gpu if on_gpu else address
        self.context, self.job, self.on_gpu = context, job, on_gpu
        self.poison = np.iinfo(job.type).max
        self.matrix = np.full((len(job.queries), len(job.targets)), self.poison, job.type)
        self.output = place(self.matrix)
        is_wide = job.queries.symbols.itemsize > 1
        options = CEditOptions(c.sizeof(CEditOptions), MODES["global"], is_wide, NO_LIMIT)
        self.structs = job.queries.placed(place), job.targets.placed(place), options

    def __call__(self) -> None:
        output = c.c_size_t(self.matrix.itemsize), self.output
        self.context.call("tw_edit_matrix", int(self.on_gpu), *map(c.byref, self.structs), *output)

    def take_answer(self) -> Answer:
        """The last matrix. It is wiped, so that the next call must write its own."""
        if self.on_gpu:
            self.context.download(self.matrix, self.output)
        distances = self.matrix.copy()
        self.matrix.fill(self.poison)
        if self.on_gpu:
            self.context.upload(self.output, self.matrix)
        return {"distances": distances}


class SearchCall:
    """From host memory. The callback copies the arrays of each block, and does no more."""

    operation = "search"

    def __init__(self, context: Context, job: Search) -> None:
        self.context, self.job = context, job
        self.blocks: dict[str, list[bytes]] = {}
        options = CSearchOptions(
            size=c.sizeof(CSearchOptions),
            mode=MODES[job.mode],
            symbols=job.queries.symbols.itemsize > 1,
            limit=job.limit,
            iupac=job.iupac,
            top=job.top,
            best=job.best,
            both_strands=job.both_strands,
            starts=job.starts,
        )
        targets = None if job.self_join else c.byref(job.targets.placed(address))
        self.arguments = c.byref(job.queries.placed(address)), targets, c.byref(options)

    def receive(self, _: object, pointer: Any) -> int:
        hits = pointer.contents
        for name, dtype in HIT_COLUMNS.items():
            if array := getattr(hits, name):
                self.blocks[name].append(c.string_at(array, hits.count * dtype.itemsize))
        return 0

    def __call__(self) -> None:
        self.blocks = {name: [] for name in HIT_COLUMNS}
        self.context.call("tw_search", 0, *self.arguments, CHitCallback(self.receive), None)

    def take_answer(self) -> Answer:
        """The columns of the last hits. One that was not reported is empty."""
        return {
            name: np.frombuffer(b"".join(self.blocks.pop(name)), dtype)
            for name, dtype in HIT_COLUMNS.items()
        }


class AlignCall(EditCall):
    """Global alignments, from host memory."""

    operation = "align"

    def __init__(self, context: Context, pairs: Pairs) -> None:
        super().__init__(context, pairs.queries, pairs.targets, "global", False)
        self.job, self.cigars = pairs, CStrings()

    def __call__(self) -> None:
        self.context.call("tw_align", 0, *map(c.byref, [*self.structs, self.cigars]))

    def take_answer(self) -> Answer:
        cigars = self.cigars
        offsets = np.frombuffer(c.string_at(cigars.offsets, 8 * (cigars.count + 1)), np.int64)
        first, last = int(offsets[0]), int(offsets[-1])
        text = np.frombuffer(c.string_at(cigars.symbols + first, last - first), np.uint8)
        return {"distances": self.take_distances(), "cigars": text, "offsets": offsets - first}


Call = MatrixCall | SearchCall | AlignCall


def are_equal(first: Answer, second: Answer) -> bool:
    return all(np.array_equal(first[name], second[name]) for name in first)
