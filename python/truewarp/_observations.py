"""The forms in which sequences of observations come, and in which their paths go back."""

import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._alphabet import MISSING, MISSING_BYTE, Alphabet, as_python
from ._frameworks import space_of
from ._spaces import HOST, NARROW_FLOATS, Array, Space, check_shape, offsets_of, type_of


def depth_of(value: Any) -> int:
    """The axes that it would have as an array, though its lists may be ragged or empty."""
    if not isinstance(value, list | tuple):
        return len(getattr(value, "shape", ()))
    filled = (item for item in value if not (isinstance(item, list | tuple) and len(item) == 0))
    return 1 + (depth_of(next(filled, [])) if value else 0)


def first_of(value: Any) -> Any:
    """The array that tells where the observations are."""
    return value[0] if isinstance(value, list | tuple) and value else value


@dataclass
class Sequences:
    """Observations end to end, with what it takes to give the paths the shape that they came in."""

    values: Array  # in the shape that they came in, since JAX would copy them to change it
    offsets: Array  # in host memory, unless the sequences were one array
    path_shape: tuple[int, ...]
    total_shape: tuple[int, ...]  # () for one sequence
    is_list: bool = False

    def cut(self, lengths: Any) -> None:
        if self.total_shape:
            raise ValueError("lengths go with observations that lie end to end, not with a batch")
        space = space_of([lengths])
        lengths = space.to_host(space.integers("lengths", lengths, "int64"))
        check_shape("lengths", lengths, None)
        (steps,) = self.path_shape
        if np.any(lengths < 0) or np.any(lengths > steps) or lengths.sum() != steps:
            raise ValueError(f"lengths must be 0 or more, and sum to the {steps} observations")
        self.offsets, self.total_shape = offsets_of(lengths), lengths.shape

    def shape_paths(self, paths: Array) -> Any:
        if not self.is_list:
            return paths
        return [paths[start:end] for start, end in itertools.pairwise(self.offsets.tolist())]

    def shape_totals(self, totals: Array) -> Any:
        return totals if self.total_shape else totals.item()


def joined(space: Space, parts: list[Array]) -> Sequences:
    filled = [part for part in parts if len(part)] or parts[:1]
    values = filled[0] if len(filled) == 1 else space.library.concatenate(filled)
    offsets = offsets_of([len(part) for part in parts])
    return Sequences(values, offsets, (len(values),), (len(parts),), is_list=True)


def from_array(space: Space, array: Array, step_axes: int) -> Sequences:
    """The last `step_axes` axes belong to a step, and the one before them is time."""
    if array.ndim <= step_axes:
        raise ValueError(f"observations need {step_axes + 1} axes or more, not {array.ndim}")
    shape = tuple(array.shape)[: array.ndim - step_axes]
    count = math.prod(shape[:-1])
    offsets = (HOST if count == 1 else space).steps(count + 1, shape[-1])
    return Sequences(array, offsets, shape, shape[:-1])


def without_column_axis(value: Any, has_lengths: bool) -> Any:
    """hmmlearn has a sequence of symbols as a column, which here would be many of one step."""
    is_nested = isinstance(value, list) and all(
        type(row) is list and len(row) == 1 for row in value
    )
    shape = (len(value), 1) if is_nested else tuple(getattr(value, "shape", ()))
    if len(shape) != 2 or shape[1] != 1 or (shape[0] < 2 and not has_lengths):
        return value
    if not has_lengths:
        raise ValueError(
            f"observations of the shape {shape} may be one sequence or many of one step: "
            "flatten them, or give lengths"
        )
    return (value if hasattr(value, "reshape") else np.asarray(value)).reshape(-1)


def read_symbols(space: Space, value: Any, alphabet: Alphabet | None, count: int) -> Sequences:
    def indexes(sequence: Any) -> Array:
        if isinstance(sequence, str):
            raise TypeError("observations that are text need `symbols`")
        is_bytes = isinstance(sequence, bytes)
        array = space.adopt(np.frombuffer(sequence, np.uint8) if is_bytes else sequence)
        if type_of(array) != "uint8":
            return space.integers("observations", array, "int32")
        return space.cast(array, "uint8")

    if alphabet is not None:
        value = as_python(value)
        if alphabet.holds_sequences(value):
            found = joined(HOST, [alphabet.encode(each, i) for i, each in enumerate(value)])
        else:
            found = from_array(space, alphabet.encode(value, 0), 0)
    elif isinstance(value, list | tuple) and depth_of(value) > 1:
        parts = [indexes(sequence) for sequence in value]
        if len({type_of(part) for part in parts}) > 1:
            for i, part in enumerate(parts):
                wide = space.cast(part, "int32")
                is_byte = type_of(part) == "uint8" and count <= MISSING_BYTE
                parts[i] = (
                    space.library.where(wide == MISSING_BYTE, MISSING, wide) if is_byte else wide
                )
        for part in parts:
            check_shape("each sequence", part, None)
        found = joined(space, parts)
    else:
        found = from_array(space, indexes(value), 0)
    found.values = space.adopt(found.values)
    return found


def read_numbers(space: Space, value: Any, width: int) -> Sequences:
    """Features, likelihoods or scores, of which a step has `width`."""

    def rows(array: Array) -> Array:
        if array.ndim == 1 and (width == 1 or len(array) == 0):
            return array.reshape((len(array), width))
        if array.ndim < 2 or array.shape[-1] != width:
            raise ValueError(
                f"observations must have the shape (steps, {width}), not {tuple(array.shape)}"
            )
        return array

    depth = depth_of(value) if isinstance(value, list | tuple) else 0
    if depth > 2 or (depth == 2 and width == 1 and any(len(item) != 1 for item in value)):
        parts = [rows(space.numbers("observations", sequence)) for sequence in value]
        for part in parts:
            check_shape("each sequence", part, None, width)
        found = joined(space, parts)
    else:
        array = space.numbers("observations", value)
        is_bare = width == 1 and array.ndim == 1
        found = from_array(space, array, 0) if is_bare else from_array(space, rows(array), 1)
    is_coarse = type_of(found.values) in ("float32", *NARROW_FLOATS)
    found.values = space.cast(found.values, "float32" if is_coarse else "float64")
    return found
