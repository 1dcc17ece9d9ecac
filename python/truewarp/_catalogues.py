"""Points on the sky, and their patches."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import whole
from ._frameworks import space_of
from ._job import Job, Progress
from ._spaces import Array, Space, check_shape


class Catalogue(NamedTuple):
    """Columns with an entry for each point. A plain tuple of two to four columns serves as well.

    Angles are in degrees, unless they carry an astropy unit. `patches` are integer labels for the
    jackknife: equal labels are one patch, in all the catalogues of a call.
    """

    ra: Any
    dec: Any
    weights: Any = None
    patches: Any = None


def columns_in(*catalogues: Any) -> Iterator[Any]:
    for catalogue in catalogues:
        if isinstance(catalogue, tuple):
            yield from catalogue


def degrees(space: Space, name: str, angles: Any) -> Array:
    array = space.cast(space.numbers(name, angles), "float64")
    unit = getattr(angles, "unit", None)
    if hasattr(unit, "to"):
        array = array * unit.to("deg")  # type: ignore[union-attr]
    check_shape(name, array, None)
    return array


def read_catalogue(space: Space, name: str, value: Any) -> Catalogue:
    """The patches go to host memory, where they are numbered."""
    if not isinstance(value, tuple) or not 2 <= len(value) <= 4:
        raise TypeError(
            f"{name} must be a tuple of columns: (ra, dec), and maybe weights and patches"
        )
    ra, dec, weights, patches = Catalogue(*value)
    ra, dec = degrees(space, f"{name}.ra", ra), degrees(space, f"{name}.dec", dec)
    if weights is not None:
        weights = space.cast(space.numbers(f"{name}.weights", weights), "float64")
    if patches is not None:
        own = space_of([patches])
        patches = own.to_host(own.integers(f"{name}.patches", patches, "int64"))
    catalogue = Catalogue(ra, dec, weights, patches)
    for field, column in catalogue._asdict().items():
        if column is not None:
            check_shape(f"{name}.{field}", column, len(ra))
    return catalogue


def positions(space: Space, catalogue: Catalogue) -> tuple[Any, ...]:
    """In host memory, as the extension takes a catalogue."""
    ra, dec = (c if isinstance(c, np.ndarray) else space.to_host(c) for c in catalogue[:2])
    return len(ra), ra, dec, None, None


def run_k_means(job: Job, catalogue: Catalogue, patches: int, seed: int) -> Catalogue:
    patches = whole("patches", patches, 1, _native.MAX_PATCHES)
    centres = Catalogue(np.empty(patches), np.empty(patches))
    settings = patches, whole("seed", seed, 0, 2**64 - 1)
    points = positions(job.space, catalogue)
    job.run(_native.find_patches, *points, *settings, centres.ra, centres.dec, plans=False)
    return centres


def label(job: Job, catalogue: Catalogue, centres: Catalogue) -> NDArray[np.int32]:
    labels = np.empty(len(catalogue.ra), np.int32)
    arguments = *positions(job.space, catalogue), *positions(job.space, centres)[:3], labels
    job.run(_native.assign_patches, *arguments, plans=False)
    return labels


def number_patches(catalogues: dict[str, Catalogue]) -> int:
    """Turns the labels into numbers from 0, in their order, and returns how many there are."""
    bare = [name for name, catalogue in catalogues.items() if catalogue.patches is None]
    if len(bare) == len(catalogues):
        return 0
    if bare:
        raise ValueError(f"{bare[0]} has no patches, but another catalogue has")
    labels = np.unique(np.concatenate([np.unique(each.patches) for each in catalogues.values()]))
    for name, catalogue in catalogues.items():
        numbers = np.searchsorted(labels, catalogue.patches).astype(np.int32)
        catalogues[name] = catalogue._replace(patches=numbers)
    return len(labels)


def find_patches(
    catalogue: tuple[Any, ...],
    patches: int,
    *,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = None,
) -> Catalogue:
    """The centres of so many compact patches, by k-means. A catalogue and a seed decide them."""
    with Job("find_patches", columns_in(catalogue), "auto", threads, progress) as job:
        return run_k_means(job, read_catalogue(job.space, "catalogue", catalogue), patches, seed)


def assign_patches(
    catalogue: tuple[Any, ...],
    centres: tuple[Any, ...],
    *,
    threads: int | None = None,
    progress: Progress = None,
) -> Array:
    """For each point, the number of the nearest centre.

    >>> truewarp.assign_patches(([1, 58, 359], [0, 0, 0]), centres=([0, 60], [0, 0]))
    array([0, 1, 0], dtype=int32)
    """
    with Job("assign_patches", columns_in(catalogue, centres), "auto", threads, progress) as job:
        points = read_catalogue(job.space, "catalogue", catalogue)
        return job.space.adopt(label(job, points, read_catalogue(job.space, "centres", centres)))
