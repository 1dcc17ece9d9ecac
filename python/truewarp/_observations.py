"""The forms in which sequences of observations come, and in which their paths go back."""

import itertools
import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._frameworks import space_of
from ._spaces import HOST, NARROW_FLOATS, Array, Space, check_shape, offsets_of, type_of

MISSING = -1
UNKNOWN = -2
MISSING_BYTE = 255


class Alphabet:
    """Turns the names of symbols into their indexes."""

    def __init__(
        self, symbols: Iterable[Hashable], missing: Iterable[Hashable], count: int
    ) -> None:
        self.is_text = isinstance(symbols, str)
        names = list(symbols)
        if len(names) != count or len(set(names)) != count:
            raise ValueError(
                f"symbols must be {count} distinct names, for the columns of emissionprob"
            )
        self.indexes = {name: index for index, name in enumerate(names)}
        if isinstance(missing, str) and not self.is_text:
            missing = [missing]
        for name in missing:
            if self.indexes.setdefault(name, MISSING) != MISSING:
                raise ValueError(f"{name!r} is both a symbol and missing")
        # For ASCII text: a byte for each byte, where all but those that have a symbol become 254.
        self.table = bytearray([UNKNOWN % 256] * 256) if count < UNKNOWN % 256 else None
        for name, index in self.indexes.items():
            if self.table and isinstance(name, str) and len(name) == 1 and ord(name) < 256:
                self.table[ord(name)] = index % 256

    def encode(self, sequence: Any, number: int) -> Array:
        """Bytes stand for the characters with those code points."""
        if isinstance(sequence, str) and self.table and sequence.isascii():
            sequence = sequence.encode()
        if isinstance(sequence, bytes | bytearray) and self.table:
            translated = sequence.translate(self.table)
            if (step := translated.find(UNKNOWN % 256)) < 0:
                return np.frombuffer(translated, np.uint8)
            raise self.refusal(chr(sequence[step]), number, step)
        if isinstance(sequence, bytes | bytearray):
            sequence = sequence.decode("latin-1")
        names = sequence.tolist() if hasattr(sequence, "tolist") else sequence
        found = np.fromiter(map(self.indexes.get, names, itertools.repeat(UNKNOWN)), np.int32)
        if found.min(initial=0) == UNKNOWN:
            step = int(found.argmin())
            raise self.refusal(names[step], number, step)
        return found.astype(np.uint8) if self.table else found

    def refusal(self, name: object, number: int, step: int) -> ValueError:
        return ValueError(
            f"sequence {number}, step {step}: {name!r:.40} is in neither symbols nor missing"
        )

    def holds_sequences(self, value: Any) -> bool:
        """Texts in a list are names, unless the symbols are one str and they cannot be."""
        if isinstance(value, str | bytes | bytearray) or len(value) == 0:
            return False
        first = value[0]
        if isinstance(first, str | bytes):
            return self.is_text and any(len(item) != 1 for item in value)
        return isinstance(first, list) or (hasattr(first, "__array__") and np.ndim(first) > 0)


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

    values: Array
    offsets: Array  # in host memory, unless the sequences were one array
    batch_shape: tuple[int, ...] | None  # None for a list, and () for one sequence
    length: int = 0  # of each, in an array
    is_flat: bool = False  # they came end to end, with their lengths

    @property
    def count(self) -> int:
        return len(self.offsets) - 1

    def cut(self, lengths: Any) -> None:
        if self.batch_shape != ():
            raise ValueError("lengths go with observations that lie end to end, not with a batch")
        space = space_of([lengths])
        lengths = space.to_host(space.integers("lengths", lengths, "int64"))
        check_shape("lengths", lengths, None)
        steps = len(self.values)
        if np.any(lengths < 0) or np.any(lengths > steps) or lengths.sum() != steps:
            raise ValueError(f"lengths must be 0 or more, and sum to the {steps} observations")
        self.offsets, self.batch_shape, self.is_flat = offsets_of(lengths), None, True

    def shape_paths(self, paths: Array) -> Any:
        if self.is_flat or self.batch_shape == ():
            return paths
        if self.batch_shape is None:
            return [paths[start:end] for start, end in itertools.pairwise(self.offsets.tolist())]
        return paths.reshape((*self.batch_shape, self.length))

    def shape_totals(self, totals: Array) -> Any:
        if self.batch_shape == ():
            return totals[0].item()
        return totals if self.batch_shape is None else totals.reshape(self.batch_shape)


def joined(space: Space, parts: list[Array]) -> Sequences:
    filled = [part for part in parts if len(part)] or parts[:1]
    values = filled[0] if len(filled) == 1 else space.library.concatenate(filled)
    return Sequences(values, offsets_of([len(part) for part in parts]), None)


def from_array(space: Space, array: Array, step_axes: int) -> Sequences:
    """The last `step_axes` axes belong to a step, and the one before them is time."""
    if array.ndim <= step_axes:
        raise ValueError(f"observations need {step_axes + 1} axes or more, not {array.ndim}")
    shape = tuple(array.shape)
    time = len(shape) - step_axes - 1
    count = math.prod(shape[:time])
    values = array.reshape((count * shape[time], *shape[time + 1 :]))
    return Sequences(
        values,
        (HOST if count == 1 else space).steps(count + 1, shape[time]),
        shape[:time],
        shape[time],
    )


def read_symbols(space: Space, value: Any, alphabet: Alphabet | None, count: int) -> Sequences:
    def indexes(sequence: Any) -> Array:
        if isinstance(sequence, str):
            raise TypeError("observations that are text need `symbols`")
        is_bytes = isinstance(sequence, bytes)
        array = space.adopt(np.frombuffer(sequence, np.uint8) if is_bytes else sequence)
        if type_of(array) != "uint8":
            return space.integers("observations", array, "int32")
        return space.cast(array, "uint8")

    if alphabet and hasattr(value, "tolist"):
        value = value.tolist()
    if alphabet and alphabet.holds_sequences(value):
        parts = [alphabet.encode(sequence, number) for number, sequence in enumerate(value)]
        found = joined(HOST, parts)
    elif alphabet:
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

    def rows(sequence: Any) -> Array:
        array = space.numbers("observations", sequence)
        if array.ndim == 1 and (width == 1 or len(array) == 0):
            return array.reshape((len(array), width))
        if array.ndim < 2 or array.shape[-1] != width:
            raise ValueError(
                f"observations must have the shape (steps, {width}), not {tuple(array.shape)}"
            )
        return array

    if isinstance(value, list | tuple) and depth_of(value) > 2:
        parts = [rows(sequence) for sequence in value]
        for part in parts:
            check_shape("each sequence", part, None, width)
        found = joined(space, parts)
    else:
        found = from_array(space, rows(value), 1)
    is_coarse = type_of(found.values) in ("float32", *NARROW_FLOATS)
    found.values = space.cast(found.values, "float32" if is_coarse else "float64")
    return found
