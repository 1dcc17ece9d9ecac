"""Strings in the form that the library takes, and the arguments that all comparisons share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _native
from ._arguments import choice, whole
from ._frameworks import gpu_of, space_of
from ._packing import FIRST_WORD, Vocabulary, as_text, code_points, pack_batch
from ._spaces import HOST, Array, Space, check_shape, is_integer, type_of

Mode: TypeAlias = Literal["global", "prefix", "infix"]
MODES = ("global", "prefix", "infix")


def as_symbols(space: Space, name: str, value: Any) -> Array:
    array = space.adopt(value)
    if type_of(array) == "uint8":
        return space.cast(array, "uint8")
    if type_of(array) == "int32" and 0 not in array.shape and array.min() >= 0:
        return space.cast(array, "int32")  # the bits are the same
    return space.integers(name, array, "uint32")


class Strings:
    """A batch of strings, laid end to end. Calls take it as it is, so pack once what they share.

    String i is `symbols[offsets[i]:offsets[i + 1]]`. Symbols are bytes, or integers below 2**32.
    They are not copied if they are contiguous uint8 or uint32. Both arrays may be on a GPU, where
    the offsets are not copied either, and must not change.

    >>> words = truewarp.Strings.pack(["cat", "horse"])
    >>> len(words), words.offsets
    (2, array([0, 3, 8]))
    """

    def __init__(self, symbols: Any, offsets: Any) -> None:
        if isinstance(symbols, bytes | bytearray):
            symbols = np.frombuffer(symbols, np.uint8)
        space = space_of((symbols, offsets))
        with space.scope():
            self._symbols = as_symbols(space, "symbols", symbols)
            self._offsets = space.integers("offsets", offsets, "int64")
            if space is HOST:
                self._offsets = self._offsets.copy()
                self._offsets.flags.writeable = False
            check_shape("symbols", self._symbols, None)
            check_shape("offsets", self._offsets, None)
            ends = self._offsets
            if not (len(ends) and 0 <= int(ends[0]) <= int(ends[-1]) <= len(self._symbols)):
                raise ValueError(f"the offsets must run within the {len(self._symbols)} symbols")
            if bool((ends[1:] < ends[:-1]).any()):
                raise ValueError("the offsets must never fall")

    @classmethod
    def pack(cls, strings: Any) -> "Strings":
        """From a list, an array or a column of str or bytes."""
        vocabulary = Vocabulary()
        side = read_side(space_of(arrays_in(strings)), "strings", strings, vocabulary)
        if vocabulary.has_words:
            raise TypeError("tokens can be packed ahead only if they are characters or integers")
        return cls(side.symbols.reshape(-1), side.offsets)

    @property
    def symbols(self) -> Array:
        return self._symbols

    @property
    def offsets(self) -> Array:
        return self._offsets

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __repr__(self) -> str:
        return f"<truewarp.Strings: {len(self)} of them, in {type_of(self._symbols)}>"


def arrays_in(*values: Any) -> Iterator[Any]:
    for value in values:
        yield value.symbols if isinstance(value, Strings) else value


@dataclass
class Side:
    """The queries or the targets of a call."""

    symbols: Array  # in the shape that they came in, since JAX would copy them to change it
    offsets: Array
    is_single: bool = False

    @property
    def count(self) -> int:
        return int(self.offsets.shape[0]) - 1

    @property
    def is_wide(self) -> bool:
        return type_of(self.symbols) != "uint8"


def single(symbols: Array) -> Side:
    return Side(symbols, np.array([0, len(symbols)], np.int64), is_single=True)


def from_integers(space: Space, name: str, value: Any) -> Side:
    """One string, or one in each row."""
    array = as_symbols(space, name, value)
    if array.ndim == 1:
        return single(array)
    check_shape(name, array, None, None)
    return Side(array, space.steps(array.shape[0] + 1, array.shape[1]))


def read_side(space: Space, name: str, value: Any, vocabulary: Vocabulary) -> Side:
    if isinstance(value, Strings):
        return Side(value.symbols, value.offsets)
    value = as_text(value)
    if isinstance(value, str) and not value.isascii():
        return single(code_points(value))
    if isinstance(value, str | bytes | bytearray):
        return single(np.frombuffer(value.encode() if isinstance(value, str) else value, np.uint8))
    if gpu_of(value) is not None:
        return from_integers(space, name, value)
    is_array = hasattr(value, "__dlpack__") and hasattr(value, "dtype")
    if isinstance(value, memoryview) or (is_array and is_integer(value)):
        return from_integers(HOST, name, value)
    return Side(*pack_batch(name, value, vocabulary))


def narrow_if_possible(side: Side) -> None:
    if side.is_wide and isinstance(side.symbols, np.ndarray) and side.symbols.max(initial=0) < 256:
        side.symbols = side.symbols.astype(np.uint8)


def read_sides(space: Space, queries: Any, targets: Any, wants_bytes: bool = False) -> list[Side]:
    """With symbols of one width, in the space. Without targets there is one side."""
    vocabulary = Vocabulary()
    sides = []
    for name, value in {"queries": queries, "targets": targets}.items():
        if name == "queries" or value is not NO_TARGETS:
            sides.append(read_side(space, name, value, vocabulary))
    if vocabulary.has_words:
        for value, side in zip((queries, targets), sides, strict=False):
            is_numbered = (
                isinstance(value, Strings) or side.is_single or getattr(value, "ndim", 1) > 1
            )
            is_filled = 0 not in side.symbols.shape
            if is_numbered and is_filled and int(side.symbols.max()) >= FIRST_WORD:
                raise TypeError(
                    "lists of words cannot meet an array with integers of 2**31 or more"
                )
    if wants_bytes or sides[0].is_wide != sides[-1].is_wide:
        for side in sides:
            narrow_if_possible(side)
    wide = any(side.is_wide for side in sides)
    for side in sides:
        side.symbols, side.offsets = space.adopt(side.symbols), space.adopt(side.offsets)
        if wide and not side.is_wide:
            side.symbols = space.cast(side.symbols, "uint32")
    return sides


NO_TARGETS = object()


@dataclass
class Rule:
    """Which distance is meant."""

    mode: Mode
    max_distance: int | None
    swaps: bool
    iupac: bool

    @property
    def limit(self) -> int:
        if self.max_distance is None:
            return _native.MAX_LENGTH
        return min(whole("max_distance", self.max_distance, 0, 2**64), _native.MAX_LENGTH)

    def arguments(self, queries: Side, targets: Side | None) -> tuple[Any, ...]:
        """As the extension's comparisons start."""
        first = queries.symbols, queries.offsets, queries.count
        second = (targets.symbols, targets.offsets, targets.count) if targets else (None, None, -1)
        mode = choice("mode", self.mode, MODES)
        return *first, *second, int(queries.is_wide), mode, self.limit, self.swaps, self.iupac
