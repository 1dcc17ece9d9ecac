"""Turns the names of observed symbols into their indexes."""

import math
from collections.abc import Hashable, Iterable, Mapping, Set
from typing import Any

import numpy as np

from ._packing import as_text, stands_for_bytes
from ._spaces import Array

MISSING, MISSING_BYTE = -1, 255
UNKNOWN, UNKNOWN_BYTE = -2, 254


def is_nan(name: object) -> bool:
    return isinstance(name, float) and math.isnan(name)


def as_characters(value: Any) -> Any:
    """Bytes stand for the characters with those code points."""
    return value.decode("latin-1") if isinstance(value, bytes | bytearray) else value


def as_python(value: Any) -> Any:
    """A text, or a list of what it holds."""
    value = as_text(value)
    if isinstance(value, str | bytes | bytearray):
        return value
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "columns") or not isinstance(value, Iterable):
        raise TypeError(f"observations must be a text or a column, not {type(value).__name__}")
    return list(value)


class Alphabet(dict[Hashable, int]):
    def __init__(self, symbols: Any, missing: Any, count: int) -> None:
        symbols, missing = as_characters(symbols), as_characters(missing)
        if isinstance(symbols, Mapping | Set):
            raise TypeError("symbols must be a str or a list, in the order of emissionprob")
        self.is_text, names = isinstance(symbols, str), as_python(symbols)
        super().__init__((name, index) for index, name in enumerate(names))
        if not len(names) == len(self) == count:
            raise ValueError(
                f"symbols must be {count} distinct names, for the columns of emissionprob"
            )
        if not isinstance(missing, Iterable) or (isinstance(missing, str) and not self.is_text):
            missing = [] if missing is None else [missing]
        for name in missing:
            if self.setdefault(name, MISSING) != MISSING:
                raise ValueError(f"{name!r} is both a symbol and missing")
        self.misses_nan = any(map(is_nan, self))
        self.table = bytes(self[chr(i)] % 256 for i in range(256)) if count < UNKNOWN_BYTE else None

    def __missing__(self, name: Hashable) -> int:
        return MISSING if self.misses_nan and is_nan(name) else UNKNOWN

    def encode(self, sequence: Any, number: int) -> Array:
        names = as_python(sequence)
        if self.table and isinstance(names, str) and names.isascii():
            names = names.encode()
        if self.table and isinstance(names, bytes | bytearray):
            translated = names.translate(self.table)
            found, step = np.frombuffer(translated, np.uint8), translated.find(UNKNOWN_BYTE)
        else:
            found = np.fromiter(map(self.__getitem__, as_characters(names)), np.int32)
            step = int(found.argmin()) if found.min(initial=0) == UNKNOWN else -1
        if step >= 0:
            name = as_characters(names)[step]
            raise ValueError(
                f"sequence {number}, step {step}: {name!r:.40} is in neither symbols nor missing"
            )
        return found.astype(np.uint8, copy=False) if self.table else found

    def holds_sequences(self, value: Any) -> bool:
        """Texts in a list are names, unless the symbols are one str and they cannot be."""
        if not (isinstance(value, list) and value):
            return False
        first = value[0]
        if isinstance(first, str):
            return self.is_text and any(isinstance(item, str) and len(item) != 1 for item in value)
        if isinstance(first, bytes):
            return first not in self
        return (
            isinstance(first, list)
            or stands_for_bytes(first)
            or (hasattr(first, "__array__") and np.ndim(first) > 0)
        )
