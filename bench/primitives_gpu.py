"""The tables of scan, compaction and sorting on the GPU, beside CUB."""

import statistics

from contest import CUB, PLANNED, SEGMENTED_RADIX, Entrant, Problem, Result, compare
from machine import Machine
from report import FAILED, Table, microseconds, power, ratio

SIZES = [2**k for k in range(10, 29, 3)]
SORT_SIZES = sorted([*SIZES, 2**12, 4800, 2**14, 2**15, 2**17])
COMPACT_SIZES = sorted([*SIZES, 2**23, 2**24])
SEGMENT_LENGTHS = [8, 32, 128, 512, 2048, 8192]
AWKWARD_LENGTHS = [9, 17, 65, 112, 4500]  # far from a power of two, where CUB is at its best
SORT_KINDS = [
    *(Problem("sort", "float32", 2**k) for k in (16, 22, 28)),
    *(Problem("sort", "uint32", 2**k, value_size=4) for k in (16, 22, 28)),
    Problem("sort", "uint64", 2**25, value_size=8),
    *(
        Problem("sort", "uint32", 2**25, pattern, value_size)
        for value_size in (0, 4)
        for pattern in ("sorted", "constant", "few")
    ),
]
SCRATCH = [
    Problem("scan", "float64", 2**28),
    Problem("scan", "uint32", 2**30),
    Problem("compact", "uint64", 2**28),
    Problem("compact", "uint32", 2**30),
    Problem("sort", "uint32", 2**28),
    Problem("sort", "uint64", 2**28),
    Problem("sort", "uint32", 2**28, value_size=4),
    Problem("sort", "uint32", 2**28, segments="skewed"),
]


def describe(problem: Problem) -> str:
    patterns = {"few": "16 distinct", "random": ""}
    parts = [
        problem.type,
        patterns.get(problem.pattern, problem.pattern),
        f"{problem.value_size}-byte values" if problem.value_size else "",
        f"segments: {problem.segments}" if problem.segments else "",
    ]
    return ", ".join(filter(None, parts))


def measure(
    machine: Machine, table: Table, problem: Problem, entrants: list[Entrant]
) -> list[Result]:
    """The entrants' results, with their faults noted. The CPU's float sums set the answer."""
    judges = [Entrant(device="cpu", timed=False)] if problem.sums_floats else []
    results = compare(machine.build, problem, judges + entrants)
    for entrant, result in zip(judges + entrants, results, strict=True):
        if result.fault:
            name = entrant.variant or f"{entrant.library} {result.choice}"
            table.fail(f"{describe(problem)}, {power(problem.count)}, {name}: {result.fault}")
    return results[len(judges) :]


def time_cell(result: Result) -> str:
    return FAILED if result.fault else microseconds(result.seconds)


def speed_up(theirs: Result, ours: Result) -> str:
    return "" if theirs.fault or ours.fault else ratio(theirs.seconds / ours.seconds)


def against_cub(machine: Machine, table: Table, problems: list[Problem]) -> None:
    table.caption = f"{machine.gpu}; times in microseconds."
    table.header = ["Input", "n", "truewarp", "CUB", "Speed-up", "Chosen"]
    for problem in problems:
        cub, ours = measure(machine, table, problem, [CUB, PLANNED])
        cells = time_cell(ours), time_cell(cub), speed_up(cub, ours), f"`{ours.choice}`"
        table.add(describe(problem), power(problem.count), *cells)


def scan(machine: Machine, table: Table) -> None:
    floats = [Problem("scan", "float32", 2**k) for k in (16, 22, 28)]
    against_cub(machine, table, [Problem("scan", "uint32", n) for n in SIZES] + floats)


def compact(machine: Machine, table: Table) -> None:
    against_cub(machine, table, [Problem("compact", "uint32", n) for n in COMPACT_SIZES])


def sort(machine: Machine, table: Table) -> None:
    problems = [Problem("sort", key, n) for key in ("uint32", "uint64") for n in SORT_SIZES]
    against_cub(machine, table, problems + SORT_KINDS)


def segments(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}; 2^26 uint32 keys; times in microseconds."
    peers = ["`DeviceSegmentedSort`", "`DeviceSegmentedRadixSort`"]
    table.header = ["Segment length", "truewarp", *peers, "Against the better", "Chosen"]

    def add(title: str, lengths: str) -> float:
        problem = Problem("sort", "uint32", 2**26, segments=lengths)
        *cubs, ours = measure(machine, table, problem, [CUB, SEGMENTED_RADIX, PLANNED])
        failed = any(result.fault for result in (ours, *cubs))
        gain = 0 if failed else min(cub.seconds for cub in cubs) / ours.seconds
        cells = map(time_cell, (ours, *cubs))
        table.add(title, *cells, ratio(gain) if gain else "", f"`{ours.choice}`")
        return gain

    gains = [add(f"{length:,}", str(length)) for length in SEGMENT_LENGTHS]
    if all(gains):
        table.add("Their geometric mean", "", "", "", ratio(statistics.geometric_mean(gains)), "")
    for length in AWKWARD_LENGTHS:
        add(f"{length:,}", str(length))
    add("1 to 1,000", "1-1000")
    add("Four of 2^23 among 2 million of 1 to 31", "skewed")


def scratch(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}."
    table.header = ["Work", "n", "truewarp", "Of the input", "CUB", "Chosen"]
    entrants = [Entrant("CUB", timed=False), Entrant(timed=False)]
    for problem in SCRATCH:
        cub, ours = measure(machine, table, problem, entrants)
        sizes = [FAILED if r.fault else f"{r.scratch_bytes / 1e6:,.0f} MB" for r in (ours, cub)]
        share = ours.scratch_bytes / problem.count / (problem.item_size + problem.value_size)
        cells = sizes[0], "" if ours.fault else f"{share:.1%}", sizes[1], f"`{ours.choice}`"
        table.add(f"{problem.operation}: {describe(problem)}", power(problem.count), *cells)
