"""Pair counts on the sky, and the angular correlation function."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._catalogues import (
    Catalogue,
    columns_in,
    degrees,
    label,
    number_patches,
    read_catalogue,
    run_k_means,
)
from ._frameworks import space_of
from ._job import Job, Progress

Floats = NDArray[np.float64]

MAX_COVARIANCE_BINS = 10_000
AUTO_TERMS = {"rr": ["randoms"], "dr": ["data", "randoms"], "dd": ["data"]}
CROSS_TERMS = {
    "rr": ["randoms", "randoms2"],
    "dr": ["data", "randoms2"],
    "rd": ["randoms", "data2"],
    "dd": ["data", "data2"],
}


@dataclass(frozen=True, eq=False)
class PairCounts:
    """The pairs in each bin, in host memory.

    `weighted` sums the products of their weights, and `norm` is that sum over all pairs, in a bin
    or not. `points` has the sizes of the catalogues, and `patch_points` those of their patches. Row
    p of each `jackknife_` array leaves out patch p, in the order of the labels.
    """

    edges: Floats
    pairs: NDArray[np.int64]
    weighted: Floats
    norm: float
    points: tuple[int, ...]
    patch_points: NDArray[np.int64]
    jackknife_pairs: NDArray[np.int64]
    jackknife_weighted: Floats
    jackknife_norm: Floats


@dataclass(frozen=True, eq=False)
class Correlation:
    """w(theta) in each bin, and the counts behind it. What cannot be estimated is NaN.

    `error` and `covariance` are the jackknife's, and None without patches; `covariance` also with
    over 10,000 bins. `rd` is None in an autocorrelation.
    """

    edges: Floats
    w: Floats
    error: Floats | None
    covariance: Floats | None
    jackknife_w: Floats
    dd: PairCounts
    dr: PairCounts
    rd: PairCounts | None
    rr: PairCounts


def read_edges(bins: Any) -> Floats:
    space = space_of([bins])
    if np.isscalar(bins):
        raise TypeError("bins must be the edges, such as numpy.geomspace(0.01, 10, 21)")
    with space.scope():
        edges = np.array(space.to_host(degrees(space, "bins", bins)))
    if not 2 <= len(edges) <= _native.MAX_BINS + 1:
        raise ValueError(f"bins must have from 2 to {_native.MAX_BINS + 1} edges, not {len(edges)}")
    return edges


def check_size(edges: Floats, patches: int) -> None:
    bins = len(edges) - 1
    if patches > _native.MAX_PATCHES or patches * bins > _native.MAX_PATCH_BINS:
        raise ValueError(
            f"{patches} patches and {bins} bins: the limits are {_native.MAX_PATCHES} patches, and "
            f"{_native.MAX_PATCH_BINS} patches times bins"
        )


def patch_sizes(sides: list[Catalogue], patches: int) -> NDArray[np.int64]:
    if not patches:
        return np.zeros((len(sides), 0), np.int64)
    return np.array([np.bincount(side.patches, minlength=patches) for side in sides])


def count(job: Job, sides: list[Catalogue], edges: Floats, patches: int) -> PairCounts:
    arguments: list[Any] = []
    for ra, dec, weights, labels in sides:
        arguments += len(ra), ra, dec, weights, None if labels is None else job.space.adopt(labels)
    if len(sides) == 1:
        arguments += -1, None, None, None, None
    shape = 1 + patches, len(edges) - 1
    pairs, weighted, norms = np.empty(shape, np.int64), np.empty(shape), np.empty(shape[0])
    job.run(_native.count_pairs, *arguments, edges, shape[1], patches, pairs, weighted, norms)
    sizes = tuple(len(side.ra) for side in sides), patch_sizes(sides, patches)
    whole = pairs[0], weighted[0], float(norms[0])
    return PairCounts(edges, *whole, *sizes, pairs[1:], weighted[1:], norms[1:])


def read_catalogues(job: Job, given: dict[str, Any], needed: int) -> dict[str, Catalogue]:
    """After the first `needed`, those that are None are left out."""
    return {
        name: read_catalogue(job.space, name, value)
        for place, (name, value) in enumerate(given.items())
        if place < needed or value is not None
    }


def pair_counts(
    first: tuple[Any, ...],
    second: tuple[Any, ...] | None = None,
    *,
    bins: Any,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> PairCounts:
    """Count the pairs within a `Catalogue`, each once, or between two, by their angle.

    `bins` are rising edges from 0 to 180 degrees. A bin includes its low edge, and its high one
    only if that is 180. If the catalogues have patches, the jackknife is counted in the same pass.

    >>> truewarp.pair_counts(([10, 10, 10], [20, 20.5, 23]), bins=[0, 1, 5]).pairs
    array([1, 2])
    """
    edges = read_edges(bins)
    with Job("pair_counts", columns_in(first, second), device, threads, progress) as job:
        catalogues = read_catalogues(job, {"first": first, "second": second}, 1)
        patches = number_patches(catalogues)
        check_size(edges, patches)
        return count(job, list(catalogues.values()), edges, patches)


def make_patches(job: Job, catalogues: dict[str, Catalogue], patches: int, seed: int) -> int:
    """The randoms place the centres, so that RR does not depend on the data."""
    if any(catalogue.patches is not None for catalogue in catalogues.values()):
        raise ValueError("give the catalogues' own patches or a number of patches, not both")
    job.span = 0.0, 0.0
    centres = run_k_means(job, catalogues["randoms"], patches, seed)
    for name, catalogue in catalogues.items():
        catalogues[name] = catalogue._replace(patches=label(job, catalogue, centres))
    return len(centres.ra)


def count_terms(
    job: Job, terms: dict[str, list[Catalogue]], edges: Floats, patches: int
) -> dict[str, PairCounts]:
    """They share the progress, and the cost of starting the GPU, by their numbers of pairs."""
    sizes = [1 + len(s[0].ra) * len(s[-1].ra) * len(s) / 2 for s in terms.values()]
    counts = {}
    for place, (name, sides) in enumerate(terms.items()):
        job.span = sum(sizes[:place]) / sum(sizes), sizes[place] / sum(sizes)
        job.work_ahead = sum(sizes[place + 1 :]) / sizes[place]
        counts[name] = count(job, sides, edges, patches)
    return counts


def check_reuse(rr: PairCounts, sides: list[Catalogue], edges: Floats, patches: int) -> None:
    if not isinstance(rr, PairCounts):
        raise TypeError(f"rr must be a PairCounts, not {type(rr).__name__}")
    shapes = np.shape(rr.weighted), np.shape(rr.jackknife_weighted), np.shape(rr.jackknife_norm)
    bins = len(edges) - 1
    for what, agrees in {
        "bins": np.array_equal(rr.edges, edges),
        "randoms": tuple(rr.points) == tuple(len(side.ra) for side in sides),
        "patches": shapes == ((bins,), (patches, bins), (patches,))
        and np.array_equal(rr.patch_points, patch_sizes(sides, patches)),
    }.items():
        if not agrees:
            raise ValueError(f"rr was counted with other {what}")


def estimate(job: Job, counts: dict[str, PairCounts], edges: Floats, patches: int) -> Correlation:
    bins = len(edges) - 1
    arguments: list[Any] = []
    for term in map(counts.get, ("dd", "dr", "rd", "rr")):
        if term is None:
            arguments += None, None, None
        else:
            weighted = np.ascontiguousarray([term.weighted, *term.jackknife_weighted], np.float64)
            arguments += None, weighted, np.array([term.norm, *term.jackknife_norm], np.float64)
    w = np.empty((1 + patches, bins))
    error = np.empty(bins) if patches else None
    covariance = np.empty((bins, bins)) if patches and bins <= MAX_COVARIANCE_BINS else None
    job.span = 1.0, 0.0
    job.run(
        _native.landy_szalay, edges, bins, patches, *arguments, w, error, covariance, plans=False
    )
    terms = counts["dd"], counts["dr"], counts.get("rd"), counts["rr"]
    return Correlation(edges, w[0], error, covariance, w[1:], *terms)


def wtheta(
    data: tuple[Any, ...],
    randoms: tuple[Any, ...],
    data2: tuple[Any, ...] | None = None,
    randoms2: tuple[Any, ...] | None = None,
    *,
    bins: Any,
    patches: int | None = None,
    seed: int = 0,
    rr: PairCounts | None = None,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Correlation:
    """The Landy-Szalay estimate of the angular correlation function, from exact pair counts.

    Each catalogue is a `Catalogue`, or a tuple `(ra, dec)` or `(ra, dec, weights)`. With `data2`
    and `randoms2` it is the cross-correlation.

    bins     rising edges, from 0 to 180 degrees
    patches  make so many jackknife patches, by k-means on the randoms with `seed`. Without it, the
             catalogues' own are used if they have any
    rr       the `rr` of an earlier result with the same randoms, bins and patches, to save counting
             it again. Of the randoms, only their number in each patch is checked
    """
    if (data2 is None) != (randoms2 is None):
        raise ValueError("a cross-correlation needs both data2 and randoms2")
    edges = read_edges(bins)
    given = {"data": data, "randoms": randoms, "data2": data2, "randoms2": randoms2}
    with Job("wtheta", columns_in(*given.values()), device, threads, progress) as job:
        catalogues = read_catalogues(job, given, 2)
        if patches is None:
            patches = number_patches(catalogues)
        else:
            patches = make_patches(job, catalogues, patches, seed)
        check_size(edges, patches)
        names = AUTO_TERMS if data2 is None else CROSS_TERMS
        terms = {term: [catalogues[name] for name in sides] for term, sides in names.items()}
        counts = {}
        if rr is not None:
            check_reuse(rr, terms.pop("rr"), edges, patches)
            counts["rr"] = rr
        return estimate(job, counts | count_terms(job, terms, edges, patches), edges, patches)
