"""Keeping the numbers that pass a test."""

import math
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._arguments import choice
from ._job import Job, Progress
from ._numbers import describe, widened
from ._spaces import HOST, Array, check_shape, is_integer, type_of

TESTS = ("!=", "==", "<", "<=", ">", ">=")
MASK = len(TESTS)


class Partition(NamedTuple):
    """What passed the test and what did not, each in its input order."""

    kept: Array
    rest: Array


def integer_test(test: str, value: float, kind: str) -> tuple[str, int]:
    """A test against a value of the type that passes the same integers."""
    least, most = int(np.iinfo(kind).min), int(np.iinfo(kind).max)
    always, never = (">=", least), ("<", least)
    if not least <= value <= most:  # as NaN is not
        passes = (
            test == "!=" or (test[0] == "<" and value > most) or (test[0] == ">" and value < least)
        )
        return always if passes else never
    if value == int(value):
        return test, int(value)
    if test in ("!=", "=="):
        return always if test == "!=" else never
    return "<=" if test[0] == "<" else ">", math.floor(value)


def float_test(test: str, value: float, kind: str) -> tuple[str, float]:
    """The same for floats."""
    nearest = float(np.array(value, kind))
    if nearest == value or math.isnan(value):
        return test, nearest
    if test in ("!=", "=="):
        return test, math.nan
    passes = nearest < value if test[0] == "<" else nearest > value
    return test[0] + "=" * passes, nearest


def read_test(test: str, value: Any, given: Array, array: Array) -> tuple[int, bytes]:
    """As NumPy does, this rounds a Python number, and no other, to the type of floats."""
    choice("keep", test, TESTS)
    number = value.item() if hasattr(value, "item") else value
    if not isinstance(number, int | float):
        raise TypeError(f"value must be a number, not {type(value).__name__}")
    with np.errstate(over="ignore"):
        if is_integer(array):
            test, number = integer_test(test, number, type_of(array))
        elif type(value) not in (int, float):
            test, number = float_test(test, number, type_of(array))
        elif type_of(given) == "float16":
            number = float(np.float16(number))
        return TESTS.index(test), np.array(number, type_of(array)).tobytes().ljust(8, b"\0")


def split(job: Job, values: Any, keep: Any, value: Any, indices: bool, whole: bool) -> Any:
    """The kept entries, then if `whole` the rest; and how many were kept."""
    space = job.space
    given = space.numbers("values", values)
    check_shape("values", given, None)
    array = widened(space, given)
    if isinstance(keep, str):
        test: tuple[Any, ...] = (
            *read_test(keep, 0 if value is None else value, given, array),
            None,
        )
    elif value is not None:
        raise ValueError("a value goes with a comparison such as '>', not with a mask")
    else:
        mask = space.adopt(keep)
        check_shape("the mask", mask, len(array))
        if len(mask) and type_of(mask) != "bool":
            raise TypeError(f"keep must be a comparison or a mask of bool, not of {type_of(mask)}")
        test = MASK, bytes(8), space.cast(mask, "bool")
    count = space.empty(1, "int64")
    result = space.empty(len(array), "int64" if indices else type_of(array))
    outputs = (None, result) if indices else (result, None)
    job.run(_native.compact, *describe(array), *test, whole, count, *outputs)
    kept = int(count[0])
    if space is HOST and not whole:
        result.resize(kept, refcheck=False)  # gives the rest back without a copy
    elif not whole:
        result = result[:kept]
    return space.deliver(result) if indices else space.cast(result, type_of(given)), kept


def compact(
    values: Any,
    keep: Any = "!=",
    value: float | None = None,
    *,
    indices: bool = False,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Array:
    """The values that pass a test, in their order: by default, those that are not zero.

    keep     a mask of bool; or "!=", "==", "<", "<=", ">" or ">=", to compare with `value` or 0
    indices  return where the values are, in place of them

    >>> truewarp.compact([3, 0, -1, 2])
    array([ 3, -1,  2])
    >>> truewarp.compact([3, 0, -1, 2], ">", 1.5, indices=True)
    array([0, 3])
    """
    with Job("compact", (values, keep), device, threads, progress) as job:
        return split(job, values, keep, value, indices, whole=False)[0]


def partition(
    values: Any,
    keep: Any = "!=",
    value: float | None = None,
    *,
    indices: bool = False,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Partition:
    """What `compact` keeps, and what it drops.

    >>> truewarp.partition([3, 0, -1, 2], ">")
    Partition(kept=array([3, 2]), rest=array([ 0, -1]))
    """
    with Job("partition", (values, keep), device, threads, progress) as job:
        result, kept = split(job, values, keep, value, indices, whole=True)
        return Partition(result[:kept], result[kept:])
