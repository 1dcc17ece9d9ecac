"""The rows of awkward sorts and compactions on one CPU thread, beside vqsort and NumPy."""

import ctypes as c
import subprocess
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from contest import Problem
from highway import VERSION, VQSort
from library import ArrayCalls, Context, address, struct
from machine import Machine
from primitives_cpu import draw
from report import Table
from shapes_rows import BUDGET, Rival, add_row
from timing import alternating_seconds

Array = NDArray[Any]
Way = Callable[[], Array]

COUNT = 10**6
VQSORT = f"vqsort {VERSION}"
CSortOptions = struct(size=c.c_size_t, descending=c.c_int, offsets=c.c_void_p, segments=c.c_int64)

PATTERNS: dict[str, Callable[[Array], Array]] = {
    "sorted": np.sort,
    "reversed": lambda keys: np.sort(keys)[::-1].copy(),
    "constant": lambda keys: np.full_like(keys, keys[0]),
    "two-valued": lambda keys: np.random.default_rng(1).choice(keys[:2], len(keys)),
    "16-valued": lambda keys: np.random.default_rng(1).choice(keys[:16], len(keys)),
    "organ-pipe": lambda keys: np.concatenate([np.sort(keys)[::2], np.sort(keys)[::-2]]),
}
SEGMENTS = [("uint32", lengths) for lengths in ("4", "16", "17", "128", "129", "1-32")]
SEGMENTS += [("float64", "1-32")]


def race(
    table: Table,
    context: Context,
    title: str,
    ours: Way,
    peers: Mapping[str, Way],
    refill: Callable[[], None] = lambda: None,
) -> None:
    ways, answers = [ours, *peers.values()], []
    for way in ways:
        answers.append(way().copy())
        refill()
    seconds, *times = alternating_seconds([*ways], refill, 2 * BUDGET)
    agree = all(np.array_equal(answer, answers[0]) for answer in answers)
    best, name = min(zip(times, peers, strict=True))
    add_row(table, title, seconds, Rival(name, best, agree), context.last_variant().name)


def in_place(sort: Callable[[], object], keys: Array) -> Way:
    def way() -> Array:
        sort()
        return keys

    return way


def key_row(table: Table, context: Context, vqsort: VQSort, title: str, given: Array) -> None:
    keys = given.copy()
    peers: dict[str, Callable[[], object]] = {VQSORT: partial(vqsort, keys), "NumPy": keys.sort}
    peers["NumPy, stable"] = partial(keys.sort, kind="stable")
    ways = {name: in_place(sort, keys) for name, sort in peers.items()}
    ours = in_place(ArrayCalls(context, keys).sort, keys)
    race(table, context, f"Sort: {title}", ours, ways, partial(np.copyto, keys, given))


def index_row(table: Table, context: Context, title: str, keys: Array) -> None:
    """Only NumPy's stable sort gives the same answer."""
    indices = np.zeros(len(keys), np.int64)
    arguments = *ArrayCalls(context, keys).arguments, None, address(indices), None
    ours = in_place(partial(context.call, "tw_sort_indices", *arguments), indices)
    peers = {"NumPy, stable": partial(np.argsort, keys, kind="stable")}
    race(table, context, f"Sort: indices of {title}", ours, peers)


def value_row(table: Table, context: Context, title: str, keys: Array) -> None:
    values, moved = draw("uint32", len(keys)), np.zeros(len(keys), np.uint32)
    columns = None, c.c_size_t(values.itemsize), address(values), address(moved)
    arguments = *ArrayCalls(context, keys).arguments, *columns, None
    ours = in_place(partial(context.call, "tw_sort_pairs", *arguments), moved)
    peers = {"NumPy, stable": lambda: values.take(np.argsort(keys, kind="stable"))}
    race(table, context, f"Sort: values by {title}", ours, peers)


def segment_loop(build: Path) -> Any:
    source, library = Path(__file__).parent / "native/each_segment.c", build / "libeach_segment.so"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", library, source], check=True)
    return c.CDLL(str(library)).each_segment


def segment_rows(table: Table, context: Context, vqsort: VQSort, build: Path) -> None:
    each_segment = segment_loop(build)
    for dtype, lengths in SEGMENTS:
        given, offsets = (
            draw(dtype, COUNT),
            Problem("sort", dtype, COUNT, segments=lengths).offsets(),
        )
        keys, segments = given.copy(), len(offsets) - 1
        options = CSortOptions(c.sizeof(CSortOptions), 0, address(offsets), segments)
        arguments = *ArrayCalls(context, keys).arguments, address(keys), c.byref(options)
        ours = in_place(partial(context.call, "tw_sort", *arguments), keys)
        cuts = c.c_int64(keys.itemsize), address(offsets), c.c_int64(segments)
        theirs = in_place(partial(each_segment, vqsort.function(keys), address(keys), *cuts), keys)
        title = f"Sort: {dtype} in segments of {lengths.replace('-', ' to ')}"
        race(table, context, title, ours, {VQSORT: theirs}, partial(np.copyto, keys, given))


def compaction_row(table: Table, context: Context, title: str, share: float) -> None:
    numbers, output = draw("int64", COUNT), np.zeros(COUNT, np.int64)
    mask = np.random.default_rng(1).random(COUNT) < share
    calls = ArrayCalls(context, numbers)
    peers: dict[str, Way] = {"`np.compress`": partial(np.compress, mask, numbers)}
    peers["NumPy's indexing"] = lambda: numbers[mask]
    race(
        table, context, f"Compaction: {title}", lambda: output[: calls.compact(mask, output)], peers
    )


def array_rows(machine: Machine, table: Table, context: Context) -> None:
    vqsort = VQSort(machine.build)
    for name, arrange in PATTERNS.items():
        key_row(table, context, vqsort, f"{name} uint32", arrange(draw("uint32", COUNT)))
    for name, arrange in PATTERNS.items():
        index_row(table, context, f"{name} float64", arrange(draw("float64", COUNT)))
    for name in ("sorted", "16-valued"):
        value_row(table, context, f"{name} uint32", PATTERNS[name](draw("uint32", COUNT)))
    segment_rows(table, context, vqsort, machine.build)
    for kept, share in (("none", 0), ("1%", 0.01), ("all", 1)):
        compaction_row(table, context, f"int64, {kept} kept", share)
