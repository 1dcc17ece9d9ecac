"""Lays batches of strings end to end in host memory, as symbols and offsets."""

import sys
from collections import UserString
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from . import _native
from ._spaces import HOST, Array, offsets_of, refuse_masked

FIRST_WORD = 2**31
REALS = (int, float, np.integer, np.floating)


class Vocabulary(dict[Hashable, int]):
    """Numbers for tokens. A character is its code point, and a small integer is itself."""

    has_words = False

    def __missing__(self, token: Hashable) -> int:
        if isinstance(token, str | bytes) and len(token) == 1:
            number = ord(token)
        elif isinstance(token, REALS) and 0 <= token < FIRST_WORD and token % 1 == 0:
            number = int(token)
        else:
            number, self.has_words = FIRST_WORD + len(self), True
        self[token] = number
        return number


def stands_for_bytes(value: Any) -> bool:
    """The `__bytes__` of an array, such as CuPy's, is its raw memory."""
    return hasattr(type(value), "__bytes__") and not hasattr(value, "__dlpack__")


def as_text(value: Any) -> Any:
    """What stands for a text, as Biopython's Seq does, would else pass for a batch of letters."""
    if isinstance(value, UserString):
        return str(value)
    return bytes(value) if stands_for_bytes(value) else value


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def tokens_of(name: str, place: int, item: Any, vocabulary: Vocabulary) -> Array:
    item = as_text(item)
    if isinstance(item, str):
        return code_points(item)
    if isinstance(item, bytes | bytearray):
        return np.frombuffer(item, np.uint8)
    if isinstance(item, Mapping | set | frozenset) or not isinstance(item, Iterable):
        raise TypeError(f"{name}[{place}] is {item!r:.40}, which is not a string")
    refuse_masked(item)
    tokens = item.tolist() if hasattr(item, "tolist") else item
    return np.fromiter(map(vocabulary.__getitem__, tokens), np.uint32)


def from_list(name: str, items: list[Any], vocabulary: Vocabulary) -> tuple[Array, Array]:
    """The extension packs until it needs more room or wider symbols, or meets what is no text."""
    count = len(items)
    sample = sorted(len(item) for item in items[:: count // 9 + 1] if isinstance(item, str | bytes))
    symbols = np.empty(2 * count * sample[len(sample) // 2] if sample else 0, np.uint8)
    offsets = np.empty(count + 1, np.int64)
    offsets[0] = done = 0
    while True:
        done = _native.pack(items, done, count, offsets, symbols, len(symbols), symbols.itemsize)
        used = int(offsets[done])
        if done == count:
            return symbols[:used], offsets
        tokens = tokens_of(name, done, items[done], vocabulary)
        end = used + len(tokens)
        widens = symbols.itemsize == 1 and tokens.max(initial=0) > 255
        if widens or end > len(symbols):
            room = 2 * end if end > len(symbols) else len(symbols)
            larger = np.empty(room, np.uint32 if widens else symbols.dtype)
            larger[:used] = symbols[:used]
            symbols = larger
        symbols[used:end] = tokens
        done += 1
        offsets[done] = end


def from_fixed_width(array: Array) -> tuple[Array, Array]:
    """NumPy's types S and U, which pad with zeros."""
    array = HOST.cast(array, array.dtype.newbyteorder("="))
    kind = np.dtype(np.uint8 if array.dtype.kind == "S" else np.uint32)
    grid = array.view(kind).reshape(len(array), array.itemsize // kind.itemsize)
    width = grid.shape[1]
    if grid[:, -1].all():
        return grid.reshape(-1), np.arange(len(array) + 1, dtype=np.int64) * width
    lengths = np.char.str_len(array)
    return grid[np.arange(width) < lengths[:, None]], offsets_of(lengths)


def as_arrow(value: Any) -> Any:
    """The Arrow array of strings or bytes that holds the value, or None."""
    arrow = sys.modules.get("pyarrow")
    if not arrow:
        return None
    column = getattr(value, "array", None)  # of a pandas Series or Index
    if getattr(getattr(column, "dtype", None), "storage", "").startswith("pyarrow"):
        value = arrow.array(column)
    if not isinstance(value, arrow.Array | arrow.ChunkedArray):
        return None
    if arrow.types.is_dictionary(value.type):
        value = value.cast(value.type.value_type)
    return value


def from_arrow(name: str, array: Any) -> tuple[Array, Array]:
    arrow = sys.modules["pyarrow"]
    kind = str(array.type).partition("[")[0]
    if not kind.removesuffix("_view").endswith(("string", "binary")):
        raise TypeError(f"{name} must hold strings or bytes, not {array.type}")
    if array.null_count:
        raise TypeError(f"{name}[{array.is_null().index(True)}] is missing, so is not a string")
    is_text = "string" in kind
    array = array.cast(arrow.large_string() if is_text else arrow.large_binary())
    if isinstance(array, arrow.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    if len(array) == 0:
        return np.empty(0, np.uint8), np.zeros(1, np.int64)
    _, offsets, data = array.buffers()
    offsets = HOST.cast(np.frombuffer(offsets, np.int64, len(array) + 1, 8 * array.offset), "int64")
    symbols = np.frombuffer(data or b"", np.uint8)
    used = symbols[offsets[0] : offsets[-1]]
    if not is_text or used.max(initial=0) < 128:
        return symbols, offsets
    from pyarrow.compute import utf8_length

    return code_points(str(used.data, "utf-8")), offsets_of(utf8_length(array).to_numpy())


def pack_batch(name: str, value: Any, vocabulary: Vocabulary) -> tuple[Array, Array]:
    if isinstance(value, list):
        return from_list(name, value, vocabulary)
    refuse_masked(value)
    if isinstance(value, np.ndarray) and value.dtype.kind in "SU" and value.ndim == 1:
        return from_fixed_width(value)
    if (array := as_arrow(value)) is not None:
        return from_arrow(name, array)
    is_table = len(getattr(value, "shape", (0,))) != 1
    if is_table or isinstance(value, Mapping | set | frozenset) or not isinstance(value, Iterable):
        raise TypeError(
            f"{name} must be a string, or a list or a column of them, not {type(value).__name__}"
            + (f" of shape {value.shape}" if is_table else "")
        )
    return from_list(name, value.tolist() if hasattr(value, "tolist") else list(value), vocabulary)
