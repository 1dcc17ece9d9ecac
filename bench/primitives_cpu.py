"""The tables of scan, compaction and sorting on the CPU, beside NumPy and vqsort."""

import ctypes as c
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highway import VERSION, VQSort
from isolation import CrashError, isolated
from library import ArrayCalls, Context
from machine import Machine
from report import FAILED, Table, duration, ratio
from timing import alternating_seconds

SMALL, LARGE = 10**6, 10**8
LIMIT_SECONDS = 120  # for a row
Cells = list[str]


def draw(dtype: str, count: int) -> NDArray[Any]:
    """Integers cover their type, and floats run from -1 to 1."""
    random = np.random.default_rng(0)
    if dtype.startswith("float"):
        return random.uniform(-1, 1, count).astype(dtype)
    return random.bit_generator.random_raw(count * np.dtype(dtype).itemsize // 8).view(dtype)


def require(agreement: object) -> None:
    if not agreement:
        raise CrashError("wrong answer")


def timed(context: Context, seconds: list[float], extra: str = "") -> Cells:
    ours, peer = seconds[:2]
    choice = f"`{context.last_variant().name}`"
    return [duration(ours), duration(peer), ratio(peer / ours), *filter(None, [extra]), choice]


def scan(context: Context, build: Path, numbers: NDArray[Any]) -> Cells:
    floats = numbers.dtype.kind == "f"
    numbers = np.abs(numbers) if floats else numbers
    ours, theirs, plain = (np.zeros_like(numbers) for _ in range(3))
    calls = ArrayCalls(context, numbers)
    context.force("scan", "reference")
    calls.scan(plain)
    context.force("scan", None)
    seconds = alternating_seconds(
        [lambda: calls.scan(ours), lambda: np.cumsum(numbers, dtype=numbers.dtype, out=theirs)]
    )
    require(ours.tobytes() == plain.tobytes())
    require(np.allclose(ours, theirs, 1e-3, 0) if floats else np.array_equal(ours, theirs))
    return timed(context, seconds)


def compact(context: Context, build: Path, numbers: NDArray[Any]) -> Cells:
    mask = np.random.default_rng(1).random(len(numbers)) < 0.5
    ours = np.zeros_like(numbers)
    calls = ArrayCalls(context, numbers)
    seconds = alternating_seconds(
        [lambda: calls.compact(mask, ours), lambda: np.compress(mask, numbers)]
    )
    require(np.array_equal(ours[: calls.compact(mask, ours)], np.compress(mask, numbers)))
    return timed(context, seconds)


def sort(context: Context, build: Path, numbers: NDArray[Any]) -> Cells:
    """Each sorts the same array in place. NumPy takes part at the smaller size."""
    keys, expected = numbers.copy(), numbers.copy()
    calls, vqsort = ArrayCalls(context, keys), VQSort(build)
    vqsort(expected)

    def check_and_refill() -> None:
        require(np.array_equal(keys, expected))
        np.copyto(keys, numbers)

    works: list[Callable[[], object]] = [calls.sort, lambda: vqsort(keys), keys.sort]
    with_numpy = len(numbers) == SMALL
    seconds = alternating_seconds(works[: 2 + with_numpy], check_and_refill)
    return timed(context, seconds, duration(seconds[2]) if with_numpy else "")


def resident_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def scratch(context: Context, build: Path, numbers: NDArray[Any], operation: str) -> Cells:
    """The rise in the resident memory of the process during one call."""
    calls, mask = ArrayCalls(context, numbers), numbers % 2 == 0
    output = np.ones_like(numbers)
    c.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = resident_bytes("VmRSS")
    if operation == "scan":
        calls.scan(output)
    elif operation == "compact":
        output = output[: calls.compact(mask, output)]
    else:
        calls.sort(output)
    rise = max(resident_bytes("VmHWM") - before, 0)
    if operation == "sort":
        VQSort(build)(numbers)
    elif operation == "scan":
        np.cumsum(numbers, dtype=numbers.dtype, out=numbers)
    require(
        np.array_equal(output, np.compress(mask, numbers) if operation == "compact" else numbers)
    )
    choice = f"`{context.last_variant().name}`"
    return [f"{rise / 1e6:,.1f} MB", f"{rise / numbers.nbytes:.1%}", choice]


def make_cells(
    row: Callable[..., Cells], build: Path, threads: int, dtype: str, count: int, *more: str
) -> Cells:
    with Context(build, "cpu", threads) as context:
        return row(context, build, draw(dtype, count), *more)


def add_row(table: Table, title: str, *arguments: object) -> None:
    try:
        table.add(title, *isolated(LIMIT_SECONDS, make_cells, *arguments))
    except CrashError as crash:
        table.fail(f"{title}: {crash.message}")
        table.add(title, FAILED, *[""] * (len(table.header) - 2))


def one_thread(machine: Machine, table: Table, row: Callable[..., Cells], *peers: str) -> None:
    table.caption = f"One thread of {machine.cpu}; a million numbers; NumPy {np.__version__}."
    table.header = ["Type", "truewarp", peers[0], "Speed-up", *peers[1:], "Chosen"]
    for dtype in ("uint32", "int64", "float32", "float64"):
        add_row(table, dtype, row, machine.build, 1, dtype, SMALL)


def scans(machine: Machine, table: Table) -> None:
    one_thread(machine, table, scan, "`np.cumsum`")


def compactions(machine: Machine, table: Table) -> None:
    one_thread(machine, table, compact, "`np.compress`")


def sorts(machine: Machine, table: Table) -> None:
    one_thread(machine, table, sort, f"vqsort {VERSION}", "NumPy's sort")


def threaded_sorts(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.cpu}; 100 million keys."
    ours, peer = f"truewarp, {machine.threads} threads", f"vqsort {VERSION}, 1 thread"
    table.header = ["Type", ours, peer, "Speed-up", "Chosen"]
    for dtype in ("uint32", "uint64"):
        add_row(table, dtype, sort, machine.build, 0, dtype, LARGE)


def scratches(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.threads} threads of {machine.cpu}; 100 million uint32."
    table.header = ["Work", "truewarp", "Of the input", "Chosen"]
    for operation in ("scan", "compact", "sort"):
        add_row(table, operation, scratch, machine.build, 0, "uint32", LARGE, operation)
