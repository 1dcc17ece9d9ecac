"""Scan, sorting and the (max, +) product."""

import math
from typing import Any, Literal

from . import _native
from ._arguments import TYPES, choice
from ._job import Job, Progress
from ._spaces import NARROW_FLOATS, Array, Space, check_shape, type_of

SCAN_OPS = ("sum", "min", "max")


def widened(space: Space, array: Array, integers: str = "int32") -> Array:
    """As one of the library's types, which changes no value."""
    kind = type_of(array)
    return space.cast(
        array, kind if kind in TYPES else "float32" if kind in NARROW_FLOATS else integers
    )


def describe(array: Array) -> tuple[int, int, Array]:
    """As the extension's calls on numbers start."""
    return TYPES.index(type_of(array)), math.prod(array.shape), array


def segments_of(space: Space, array: Array, offsets: Any) -> tuple[Array | None, int]:
    if offsets is not None:
        check_shape("an array with offsets", array, None)
        offsets = space.integers("offsets", offsets, "int64")
        check_shape("offsets", offsets, None)
        if len(offsets) == 0:
            raise ValueError("offsets must start with 0")
        return offsets, len(offsets) - 1
    if array.ndim == 0:
        raise ValueError("expected an array, not one number")
    if array.ndim == 1:
        return None, 0
    rows = math.prod(array.shape[:-1])
    return space.steps(rows + 1, array.shape[-1]), rows


def scan(
    values: Any,
    op: Literal["sum", "min", "max"] = "sum",
    *,
    exclusive: bool = False,
    offsets: Any = None,
    out: Array | None = None,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Array:
    """The running sum, minimum or maximum along the last axis.

    The result has the type of the values, except that narrower integers than int32 become int64,
    and narrower floats float32. Integer sums wrap. Floats are added in float64, in a fixed order.

    exclusive  leave each value out of its own result
    offsets    scan each `values[offsets[i]:offsets[i + 1]]` alone. They run from 0 to the length
    out        an array to fill, which may be `values`

    >>> truewarp.scan([3, 1, 4, 1], exclusive=True)
    array([0, 3, 4, 8])
    """
    with Job("scan", (values, offsets), device, threads, progress) as job:
        given = job.space.numbers("values", values)
        array = widened(job.space, given, "int64")
        segments = segments_of(job.space, array, offsets)
        result = job.space.output(out, tuple(array.shape), type_of(array))
        job.run(
            _native.scan, *describe(array), *segments, choice("op", op, SCAN_OPS), exclusive, result
        )
        return result


def sort(
    keys: Any,
    *,
    descending: bool = False,
    offsets: Any = None,
    out: Array | None = None,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Array:
    """A sorted copy, along the last axis. NaNs come last in both directions, and -0 equals +0.

    offsets  sort each `keys[offsets[i]:offsets[i + 1]]` alone. They run from 0 to the length
    out      an array to fill, which may be `keys`

    >>> truewarp.sort([2.0, float("nan"), 7.0], descending=True)
    array([ 7.,  2., nan])
    """
    with Job("sort", (keys, offsets), device, threads, progress) as job:
        space = job.space
        given = space.numbers("keys", keys)
        array, shape = widened(space, given), tuple(given.shape)
        is_narrow = type_of(array) != type_of(given)
        result = space.output(out, shape, type_of(given))
        segments = segments_of(space, array, offsets)
        # Narrow keys are sorted where they were widened.
        wide = array if is_narrow else result
        job.run(_native.sort, *describe(array), *segments, descending, wide, 0, None, None)
        if is_narrow and out is None:
            return space.cast(wide, type_of(given))
        if is_narrow:
            result[...] = wide
        return result


def argsort(
    keys: Any,
    *,
    descending: bool = False,
    offsets: Any = None,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Array:
    """The indices that `sort` the keys. Equal keys keep their order, in both directions.

    Indices count along the last axis: with `offsets` too, from the start of the array.

    >>> truewarp.argsort([5, 2, 5, 1])
    array([3, 1, 0, 2])
    """
    with Job("argsort", (keys, offsets), device, threads, progress) as job:
        array = widened(job.space, job.space.numbers("keys", keys))
        starts, count = segments_of(job.space, array, offsets)
        indices = job.space.empty(tuple(array.shape), "int64")
        job.run(_native.sort, *describe(array), starts, count, descending, None, 0, None, indices)
        if starts is not None and array.ndim > 1:
            indices -= starts[:-1].reshape((*array.shape[:-1], 1))
        return job.space.deliver(indices)


def sort_pairs(
    keys: Any,
    values: Any,
    *,
    descending: bool = False,
    offsets: Any = None,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> tuple[Array, Array]:
    """The keys as `sort` orders them, and the numbers that went with them.

    >>> truewarp.sort_pairs([5, 2, 5], [0.1, 0.2, 0.3])
    (array([2, 5, 5]), array([0.2, 0.1, 0.3]))
    """
    with Job("sort_pairs", (keys, values, offsets), device, threads, progress) as job:
        space = job.space
        given = space.numbers("keys", keys), space.numbers("values", values)
        check_shape("values", given[1], *given[0].shape)
        array, cargo = (widened(space, each) for each in given)
        results = [space.empty(tuple(array.shape), type_of(each)) for each in (array, cargo)]
        order = *segments_of(space, array, offsets), descending
        job.run(
            _native.sort, *describe(array), *order, results[0], cargo.itemsize, cargo, results[1]
        )
        return space.cast(results[0], type_of(given[0])), space.cast(results[1], type_of(given[1]))


def max_plus(
    a: Any,
    b: Any,
    *,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Array:
    """The (max, +) product of two matrices: `c[i, j]` is the largest of `a[i, k] + b[k, j]`.

    It is int32, whose sums wrap, or float32 if both are, and otherwise float64. A sum that is NaN
    is left out.

    >>> truewarp.max_plus([[0.0, 1.0]], [[5.0], [7.0]])
    array([[8.]])
    """
    with Job("max_plus", (a, b), device, threads, progress) as job:
        space = job.space
        a, b = space.numbers("a", a), space.numbers("b", b)
        check_shape("a", a, None, None)
        check_shape("b", b, a.shape[1], None)
        kind = type_of(a) if type_of(a) == type_of(b) in ("int32", "float32") else "float64"
        product = space.empty((a.shape[0], b.shape[1]), kind)
        matrices = space.cast(a, kind), space.cast(b, kind), product
        job.run(_native.max_plus, TYPES.index(kind), *product.shape, a.shape[1], *matrices)
        return product
