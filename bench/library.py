"""The parts of libtruewarp that the benchmark calls, through ctypes."""

import ctypes as c
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

DEVICES = {"auto": 0, "cpu": 1, "cuda": 2}
MODES = {"global": 0, "prefix": 1, "infix": 2}
NO_LIMIT = 2**63 - 1
TYPES = {"int32": 0, "uint32": 1, "float32": 2, "int64": 3, "uint64": 4, "float64": 5}
KEEP_MASK = 6
GPU_FAILED = 5
UNSUPPORTED = 6


def struct(**fields: Any) -> Any:
    return type("Struct", (c.Structure,), {"_fields_": list(fields.items())})


CStrings = struct(symbols=c.c_void_p, offsets=c.c_void_p, count=c.c_int64)
EDIT_FIELDS = {
    "size": c.c_size_t,
    **dict.fromkeys(["mode", "symbols"], c.c_int),
    "limit": c.c_int64,
    **dict.fromkeys(["swaps", "iupac"], c.c_int),
}
CEditOptions = struct(**EDIT_FIELDS)
CEditResults = struct(size=c.c_size_t, distances=c.c_void_p, starts=c.c_void_p, ends=c.c_void_p)
CCompactOptions = struct(
    size=c.c_size_t, keep=c.c_int, partition=c.c_int, value=c.c_uint64, mask=c.c_void_p
)
CCompactResults = struct(size=c.c_size_t, kept=c.c_void_p, values=c.c_void_p, indices=c.c_void_p)
CStep = struct(
    name=c.c_char_p,
    work=c.c_char_p,
    bound=c.c_char_p,
    device=c.c_int,
    predicted_seconds=c.c_double,
    seconds=c.c_double,
)
CVariant = struct(
    operation=c.c_char_p, name=c.c_char_p, parameters=c.c_char_p, device=c.c_int, available=c.c_int
)
CInfo = struct(
    instruction_set=c.c_char_p,
    threads=c.c_int,
    gpu_architectures=c.c_char_p,
    gpu_name=c.c_char_p,
    gpu_problem=c.c_char_p,
    gpu_index=c.c_int,
    gpu_capability=c.c_int,
    gpu_multiprocessors=c.c_int,
    gpu_bytes=c.c_uint64,
    gpu_pool_peak_bytes=c.c_uint64,
)


class LibraryError(RuntimeError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass
class Strings:
    symbols: NDArray[Any]
    offsets: NDArray[np.int64]

    @staticmethod
    def of_rows(rows: NDArray[Any]) -> "Strings":
        return Strings(rows.ravel(), np.arange(len(rows) + 1) * rows.shape[1])

    @staticmethod
    def of_texts(texts: list[str]) -> "Strings":
        """Bytes if the texts are ASCII, and else code points."""
        text = "".join(texts)
        symbols = np.frombuffer(text.encode("utf-32-le"), "<u4")
        offsets = np.cumsum([0, *map(len, texts)])
        return Strings(symbols.astype(np.uint8) if text.isascii() else symbols, offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, which: Any) -> "Strings":
        """A copy of the strings that a slice or an array of indices picks."""
        starts, lengths = self.offsets[:-1][which], np.diff(self.offsets)[which]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        places = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
        return Strings(self.symbols[places], offsets)

    def placed(self, place: Callable[[NDArray[Any]], c.c_void_p]) -> Any:
        """A tw_strings, with its arrays where `place` puts them."""
        return CStrings(place(self.symbols), place(self.offsets), len(self))

    def texts(self, count: int | None = None) -> list[str]:
        """The first strings, or all, as the peers take them."""
        ends = self.offsets[: None if count is None else count + 1].tolist()
        text = self.symbols[: ends[-1]].astype("<u4").tobytes().decode("utf-32-le")
        return [text[start:end] for start, end in itertools.pairwise(ends)]


@dataclass
class Step:
    name: str
    work: str
    predicted_seconds: float
    seconds: float

    @property
    def is_variant(self) -> bool:
        return " " in self.work


class Context:
    """A tw_context. Leaving its `with` block frees it, and the GPU memory taken through it."""

    def __init__(self, build: Path, device: str, threads: int = 0) -> None:
        self.library = c.CDLL(str(build / "libtruewarp.so"))
        self.library.tw_create.restype = c.c_void_p
        self.library.tw_message.restype = c.c_char_p
        self.library.tw_get_step.restype = c.POINTER(CStep)
        self.library.tw_get_variant.restype = c.POINTER(CVariant)
        self.library.tw_get_info.restype = c.POINTER(CInfo)
        self.handle = c.c_void_p(self.library.tw_create())
        self.gpu_memory: list[c.c_void_p] = []
        self.call("tw_set_threads", threads)
        self.call("tw_set_device", DEVICES[device], 0)

    def __enter__(self) -> "Context":
        return self

    def __exit__(self, *_: object) -> None:
        self.free_gpu_memory()
        self.library.tw_destroy(self.handle)

    def call(self, function: str, *arguments: object) -> None:
        status = getattr(self.library, function)(self.handle, *arguments)
        if status:
            raise LibraryError(status, self.library.tw_message(self.handle).decode())

    def listed(self, function: str) -> Iterator[Any]:
        index = 0
        while item := getattr(self.library, function)(self.handle, index):
            yield item.contents
            index += 1

    def info(self) -> Any:
        return self.library.tw_get_info(self.handle).contents

    def steps(self) -> list[Step]:
        return [
            Step(step.name.decode(), step.work.decode(), step.predicted_seconds, step.seconds)
            for step in self.listed("tw_get_step")
        ]

    def last_variant(self) -> Step:
        """The step that did the work of a scan, a compaction, a sort or a product."""
        return [step for step in self.steps() if " " not in step.name][-1]

    def variant_steps(self, operation: str) -> list[Step]:
        steps, names = self.steps(), self.variants(operation)
        return [step for step in steps if step.name.partition(":")[0] in names]

    def main_step(self, operation: str) -> Step:
        """The longest step of the last call that a variant of the operation did, or else of all."""
        return max(self.variant_steps(operation) or self.steps(), key=lambda step: step.seconds)

    def variants(self, operation: str) -> dict[str, str]:
        """The parameters of each variant that this context can run."""
        return {
            variant.name.decode(): variant.parameters.decode()
            for variant in self.listed("tw_get_variant")
            if variant.available and variant.operation.decode() == operation
        }

    def force(self, operation: str, variant: str | None) -> None:
        self.call("tw_force_variant", operation.encode(), variant and variant.encode())

    def allocate(self, size: int) -> c.c_void_p:
        memory = c.c_void_p()
        self.call("tw_gpu_alloc", c.c_size_t(size), c.byref(memory))
        self.gpu_memory.append(memory)
        return memory

    def free_gpu_memory(self) -> None:
        while self.gpu_memory:
            self.library.tw_gpu_free(self.handle, self.gpu_memory.pop())

    def to_gpu(self, array: NDArray[Any]) -> c.c_void_p:
        memory = self.allocate(array.nbytes)
        self.upload(memory, array)
        return memory

    def upload(self, memory: c.c_void_p, array: NDArray[Any]) -> None:
        self.call("tw_gpu_upload", memory, address(array), c.c_size_t(array.nbytes))

    def download(self, array: NDArray[Any], memory: c.c_void_p) -> None:
        self.call("tw_gpu_download", address(array), memory, c.c_size_t(array.nbytes))


def address(array: NDArray[Any]) -> c.c_void_p:
    return c.c_void_p(array.ctypes.data)


class ArrayCalls:
    """Scan, compaction and sorting of one array in host memory."""

    def __init__(self, context: Context, array: NDArray[Any]) -> None:
        self.context, self.array = context, array
        self.arguments = 0, TYPES[array.dtype.name], c.c_int64(len(array)), address(array)

    def scan(self, output: NDArray[Any]) -> None:
        self.context.call("tw_scan", *self.arguments, address(output), None)

    def compact(self, mask: NDArray[np.bool_], output: NDArray[Any]) -> int:
        kept = c.c_int64()
        options = CCompactOptions(c.sizeof(CCompactOptions), KEEP_MASK, mask=address(mask))
        results = CCompactResults(c.sizeof(CCompactResults), c.addressof(kept), address(output))
        self.context.call("tw_compact", *self.arguments, c.byref(options), c.byref(results))
        return kept.value

    def sort(self, output: NDArray[Any] | None = None) -> None:
        output = self.array if output is None else output
        self.context.call("tw_sort", *self.arguments, address(output), None)


class EditCall:
    """One call of tw_edit_batch, with its arrays in place, ready to be timed."""

    def __init__(
        self, context: Context, queries: Strings, targets: Strings, mode: str, on_gpu: bool
    ) -> None:
        place = context.to_gpu if on_gpu else address
        self.context, self.on_gpu = context, on_gpu
        self.strings = queries, targets  # the structs have only their addresses
        self.host_distances = np.full(len(queries), -2, np.int64)
        self.output = place(self.host_distances)
        self.structs = [
            queries.placed(place),
            targets.placed(place),
            CEditOptions(
                c.sizeof(CEditOptions), MODES[mode], queries.symbols.itemsize > 1, NO_LIMIT
            ),
            CEditResults(c.sizeof(CEditResults), self.output, None, None),
        ]

    def __call__(self) -> None:
        self.context.call("tw_edit_batch", int(self.on_gpu), *map(c.byref, self.structs))

    def take_distances(self) -> NDArray[np.int64]:
        """The last results. They are wiped, so that the next call must write its own."""
        if self.on_gpu:
            self.context.download(self.host_distances, self.output)
        distances = self.host_distances.copy()
        self.host_distances.fill(-2)
        if self.on_gpu:
            self.context.upload(self.output, self.host_distances)
        return distances
