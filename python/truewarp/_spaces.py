"""Where the arrays of a call live, and how they are made and converted there."""

import functools
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any
"""A NumPy array, or one of PyTorch, CuPy or JAX on a GPU."""

NO_SCOPE = nullcontext()
NARROW_FLOATS = ("float16", "bfloat16")
INTEGERS = {f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
NUMBERS = {"bool", "float32", "float64", *NARROW_FLOATS, *INTEGERS}


@functools.cache
def name_of(dtype: object) -> str:
    return dtype.name if isinstance(dtype, np.dtype) else str(dtype).removeprefix("torch.")


def type_of(array: Array) -> str:
    """The same name in every library and byte order."""
    return name_of(array.dtype)


def is_integer(array: Array) -> bool:
    return name_of(array.dtype) in INTEGERS


def refuse_masked(value: Any) -> None:
    """NumPy's masked arrays, and astropy's, would lose their masks."""
    mask = getattr(value, "mask", None)
    if isinstance(mask, np.ndarray | np.bool_) and mask.any():
        raise ValueError(f"entry {mask.argmax()} of an array is masked: fill it, or leave it out")


class Space:
    """Host memory, with NumPy's arrays. A subclass is a GPU, with those of another library."""

    gpu: int | None = None
    stream = 0
    library: Any = np

    def scope(self) -> AbstractContextManager[object]:
        """Surrounds a call."""
        return NO_SCOPE

    def adopt(self, value: Any) -> Array:
        """The value as an array of this space, without a copy where that can be."""
        if type(value) is np.ndarray:
            return value
        refuse_masked(value)
        return np.asarray(value)

    def cast(self, array: Array, name: str) -> Array:
        """Of that type, aligned, without gaps and in the machine's byte order."""
        array = np.asarray(array, name, "C")
        return array if array.flags.aligned else array.copy()

    def empty(self, shape: int | tuple[int, ...], name: str) -> Array:
        return np.empty(shape, name)

    def steps(self, count: int, step: int) -> Array:
        """The first multiples of `step`, from 0: the offsets of rows."""
        return self.library.arange(count, dtype="int64") * step

    def to_host(self, array: Array) -> Array:
        return array

    def deliver(self, array: Array) -> Array:
        """An array of indices or distances, as the library's users expect it."""
        return array

    def call(self, function: Any, context: object, arguments: tuple[Any, ...]) -> Any:
        return function(context, *arguments)

    def output(self, out: Array | None, shape: tuple[int, ...], name: str) -> Array:
        """A new array, or the user's if it can be written as it is."""
        if out is None:
            return self.empty(shape, name)
        if not self.can_write(out) or tuple(out.shape) != shape or type_of(out) != name:
            raise ValueError(
                f"out must be a writable, contiguous {name} array of shape {shape}, in the "
                "machine's byte order, and of the same library and device as the input"
            )
        return out

    def can_write(self, array: Array) -> bool:
        return isinstance(array, np.ndarray) and array.flags.carray and array.dtype.isnative

    def numbers(self, name: str, value: Any) -> Array:
        array = self.adopt(value)
        kind = type_of(array)
        if kind not in NUMBERS:
            raise TypeError(f"{name} must hold real numbers of up to 64 bits, not {kind}")
        return array

    def integers(self, name: str, value: Any, kind: str) -> Array:
        """As that type, into which all must fit."""
        array = self.adopt(value)
        if 0 not in array.shape:
            if not is_integer(array):
                raise TypeError(f"{name} must hold integers, not {type_of(array)}")
            if not np.can_cast(type_of(array), kind):
                limits = np.iinfo(kind)
                for extreme in (int(array.min()), int(array.max())):
                    if not limits.min <= extreme <= limits.max:
                        raise ValueError(f"{name}: {extreme} is out of range")
        return self.cast(array, kind)


HOST = Space()


def check_shape(name: str, array: Array, *sizes: int | None) -> None:
    """None stands for any size."""
    shape = tuple(array.shape)
    if shape == sizes or (len(shape) == len(sizes) == sizes.count(None)):
        return
    if len(shape) != len(sizes) or any(
        s not in (None, n) for s, n in zip(sizes, shape, strict=True)
    ):
        wanted = ", ".join("any" if size is None else str(size) for size in sizes)
        raise ValueError(f"{name} must have the shape ({wanted}), not {shape}")


def offsets_of(lengths: Any) -> Array:
    """In host memory."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets
