"""The GPU arrays of PyTorch, CuPy and JAX, which reach the library through DLPack.

Their own library allocates the results, so its pool and its streams manage those as any others. It
is never imported here: whoever has one of its arrays has done that.
"""

import functools
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack
from typing import Any

import numpy as np

from . import _native
from ._spaces import HOST, Array, Space, type_of

DLPACK_GPUS = (2, 13)  # CUDA's device memory and its managed memory
LEGACY_STREAM = 1  # DLPack's number for the default stream
NO_WAIT = -1  # DLPack's number for a stream that needs no ordering
PLAIN = (type(None), np.ndarray, str, bytes)
SCALARS = {type(None), bool, int}  # found sooner than an array type's metaclass can refuse them


@functools.cache
def packages_of(kind: Any) -> set[str]:
    return {base.__module__.partition(".")[0] for base in kind.__mro__}


def gpu_of(value: Any) -> int | None:
    if isinstance(value, PLAIN) or not hasattr(value, "__dlpack_device__"):
        return None
    if "torch" in packages_of(value.__class__):  # whose __dlpack_device__ is slow
        return value.get_device() if value.is_cuda else None
    try:
        kind, index = value.__dlpack_device__()
    except TypeError:  # as from an Arrow array of strings
        return None
    return int(index) if kind in DLPACK_GPUS else None


class Framework(Space):
    array_type: Any

    def export(self, array: Array) -> object:
        """The work joins the library's current stream, where its arrays are already in order."""
        return array.__dlpack__(stream=NO_WAIT)

    def adopt(self, value: Any) -> Array:
        gpu = gpu_of(value)
        if gpu == self.gpu and isinstance(value, self.array_type):
            return value
        if gpu is None:
            array = HOST.numbers("an array that goes to the GPU", value)
            return self.upload(HOST.cast(array, type_of(array)))
        if gpu != self.gpu:
            raise ValueError(f"the arrays are on different GPUs: {self.gpu} and {gpu}")
        raise TypeError("the GPU arrays of a call must all be of one library")

    def upload(self, array: Array) -> Array:
        return self.library.asarray(array)

    def call(self, function: Any, context: object, arguments: tuple[Any, ...]) -> Any:
        kind = self.array_type
        exported = [
            self.export(each) if type(each) not in SCALARS and isinstance(each, kind) else each
            for each in arguments
        ]
        return function(context, *exported)


class Torch(Framework):
    def __init__(self, gpu: int, example: Array) -> None:
        self.gpu, self.library = gpu, sys.modules["torch"]
        self.array_type, self.device = self.library.Tensor, example.device
        # The public way makes a Stream object, which takes microseconds.
        raw = getattr(self.library._C, "_cuda_getCurrentRawStream", None)
        self.stream = raw(gpu) if raw else self.library.cuda.current_stream(gpu).cuda_stream

    def export(self, array: Array) -> object:
        return self.library.to_dlpack(array)  # several times faster than the method

    def adopt(self, value: Any) -> Array:
        if isinstance(value, self.array_type) and value.requires_grad:
            value = value.detach()
        return super().adopt(value)

    def upload(self, array: Array) -> Array:
        return self.library.tensor(array, device=self.device)

    def cast(self, array: Array, name: str) -> Array:
        if type_of(array) != name:
            array = array.to(getattr(self.library, name))
        # DLPack cannot express the lazy negation that a view of a conjugate's imaginary part has.
        return (array.resolve_neg() if array.is_neg() else array).contiguous()

    def empty(self, shape: int | tuple[int, ...], name: str) -> Array:
        size = shape if isinstance(shape, tuple) else (shape,)
        # This is slower with a device's number, and with the size as a positional argument.
        return self.library.empty(size=size, dtype=getattr(self.library, name), device=self.device)

    def steps(self, count: int, step: int) -> Array:
        if step == 0:
            return self.library.zeros(count, dtype=self.library.int64, device=self.device)
        return self.library.arange(0, count * step, step, device=self.device)

    def to_host(self, array: Array) -> Array:
        return array.cpu().numpy()

    def can_write(self, array: Array) -> bool:
        return self.adopt(array) is array and array.is_contiguous() and not array.is_neg()


class CuPy(Framework):
    def __init__(self, gpu: int) -> None:
        self.gpu, self.library = gpu, sys.modules["cupy"]
        self.array_type = self.library.ndarray
        self.stream = self.library.cuda.get_current_stream(gpu).ptr

    def scope(self) -> AbstractContextManager[object]:
        scope: AbstractContextManager[object] = self.library.cuda.Device(self.gpu)
        return scope

    def cast(self, array: Array, name: str) -> Array:
        return array.astype(name, order="C", copy=False)

    def empty(self, shape: int | tuple[int, ...], name: str) -> Array:
        return self.library.empty(shape, name)

    def to_host(self, array: Array) -> Array:
        return array.get()

    def can_write(self, array: Array) -> bool:
        return self.adopt(array) is array and array.flags.c_contiguous


class Jax(Framework):
    """JAX hides its streams. So the default stream waits for the arrays, and the host for that."""

    def __init__(self, gpu: int, example: Array) -> None:
        self.gpu, self.jax = gpu, sys.modules["jax"]
        self.library, self.array_type = self.jax.numpy, self.jax.Array
        (self.device,) = example.devices()
        self.has_64_bits = self.jax.config.jax_enable_x64

    def scope(self) -> AbstractContextManager[object]:
        stack = ExitStack()
        stack.enter_context(self.jax.enable_x64(True))
        stack.enter_context(self.jax.default_device(self.device))
        return stack

    def export(self, array: Array) -> object:
        return array.__dlpack__(stream=LEGACY_STREAM)

    def cast(self, array: Array, name: str) -> Array:
        if type_of(array) != name:
            array = array.astype(name)
        # One that came from another library may have kept another order of its axes.
        if array.ndim > 1 and array.format.layout.major_to_minor != tuple(range(array.ndim)):
            return array.reshape(-1).reshape(array.shape)
        return array

    def empty(self, shape: int | tuple[int, ...], name: str) -> Array:
        return self.library.empty(shape, name, device=self.device)

    def to_host(self, array: Array) -> Array:
        return np.asarray(array)

    def deliver(self, array: Array) -> Array:
        fits = array.size < 2**31
        return array.astype("int32") if fits and not self.has_64_bits else array

    def can_write(self, array: Array) -> bool:
        raise ValueError("JAX arrays cannot be written to, so leave out `out`")

    def call(self, function: Any, context: object, arguments: tuple[Any, ...]) -> Any:
        result = super().call(function, context, arguments)
        for each in arguments:
            if isinstance(each, self.array_type) and each.size:
                _native.wait(context, self.export(each))
                break
        return result


def space_of(values: Iterable[Any]) -> Space:
    """That of the first value that is on a GPU."""
    for value in values:
        gpu = gpu_of(value)
        if gpu is None:
            continue
        packages = packages_of(value.__class__)
        if "torch" in packages:
            return Torch(gpu, value)
        if "cupy" in packages:
            return CuPy(gpu)
        if packages & {"jax", "jaxlib"}:
            return Jax(gpu, value)
        raise TypeError(
            f"a {type(value).__name__} is on the GPU, but is not of PyTorch, CuPy or JAX: "
            "pass it through the from_dlpack of one of those"
        )
    return HOST
