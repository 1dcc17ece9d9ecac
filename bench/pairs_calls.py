"""libtruewarp's pair counting, through ctypes."""

import ctypes as c
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from library import Context, Step, address, struct

Floats = NDArray[np.float64]

CCatalogue = struct(
    size=c.c_size_t,
    count=c.c_int64,
    **dict.fromkeys(["ra", "dec", "weights", "patches"], c.c_void_p),
)
CPairOptions = struct(size=c.c_size_t, edges=c.c_void_p, bins=c.c_int, patches=c.c_int)
CPairCounts = struct(size=c.c_size_t, pairs=c.c_void_p, weighted=c.c_void_p, norms=c.c_void_p)


@dataclass
class Catalogue:
    ra: Floats
    dec: Floats
    weights: Floats | None = None
    patches: NDArray[np.int32] | None = None

    def __len__(self) -> int:
        return len(self.ra)

    def __getitem__(self, which: Any) -> "Catalogue":
        return Catalogue(**{name: a[which] for name, a in vars(self).items() if a is not None})

    def argument(self) -> Any:
        arrays = [None if a is None else address(a) for a in vars(self).values()]
        return c.byref(CCatalogue(c.sizeof(CCatalogue), len(self), *arrays))


@dataclass(eq=False)
class Counts:
    """Row 0 is for all points, and row 1 + p for all but those of patch p."""

    pairs: NDArray[np.int64]
    weighted: Floats
    norms: Floats

    def equals(self, other: "Counts") -> bool:
        return all(map(np.array_equal, vars(self).values(), vars(other).values()))


@dataclass
class Job:
    edges: Floats
    first: Catalogue
    second: Catalogue | None = None
    patches: int = 0


def count_pairs(context: Context, job: Job) -> Counts:
    rows, bins = 1 + job.patches, len(job.edges) - 1
    counts = Counts(np.full((rows, bins), -1), np.zeros((rows, bins)), np.zeros(rows))
    second = None if job.second is None else job.second.argument()
    options = CPairOptions(c.sizeof(CPairOptions), address(job.edges), bins, job.patches)
    results = CPairCounts(c.sizeof(CPairCounts), *map(address, vars(counts).values()))
    context.call(
        "tw_count_pairs", 0, job.first.argument(), second, c.byref(options), c.byref(results)
    )
    return counts


def with_patches(context: Context, catalogue: Catalogue, patches: int) -> Catalogue:
    centres = np.zeros((2, patches))
    labels = np.zeros(len(catalogue), np.int32)
    given = catalogue.argument(), patches
    context.call("tw_find_patches", *given, c.c_uint64(0), *map(address, centres))
    context.call("tw_assign_patches", *given, *map(address, centres), address(labels))
    return replace(catalogue, patches=labels)


def counting_step(context: Context) -> Step:
    """The step of the last count that a variant of the operation did."""
    return context.variant_steps("pairs")[-1]
