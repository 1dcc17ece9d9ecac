"""Reads the tables of many layouts into one form: how a piece of work stands against its peer."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from pages import PageError, Row, Tables
from report import FAILED, duration

GPU, CPU = "GPU", "One CPU thread"


@dataclass(frozen=True)
class Standing:
    work: str
    time: str
    peer: str = ""  # the fastest, or none
    speed_up: float = 0
    key: str = ""
    operation: str = ""
    device: str = ""
    hardware: str = ""

    def times(self) -> str:
        return f"{round(self.speed_up, 2):g}x"


def named(cell: str) -> str:
    """A peer without its release, its settings or its time."""
    return re.sub(r"( \d[\w.]*)?(:.*)?$", "", cell)


def alone(row: Row) -> Standing:
    return Standing(row["Work"], row["Time"])


def beside(row: Row, work: str, time: str, peer: str, column: str = "Speed-up") -> Standing:
    if not row[column]:
        return Standing(work, time)
    return Standing(work, time, named(peer), row.number(column))


def plain(row: Row) -> Standing:
    return beside(row, row["Work"], row["truewarp"], row[row.column("Peer")])


def shape(row: Row) -> Standing:
    operation, _, work = row["Work"].partition(": ")
    return replace(plain(row), operation=operation, work=work) if work else plain(row)


def edit_on_gpu(row: Row) -> Standing:
    return Standing(f"{row['Work']}, in {row['Data in']}", row["Time"])


def edit_on_cpu(row: Row) -> Standing:
    peer = min("RapidFuzz", "edlib", key=row.number)
    return beside(row, row["Work"], row["truewarp"], peer, "Against the better")


def matrix(row: Row) -> Standing:
    is_published = "published" in row[row.column("StringZilla")]
    peer = "StringZilla, as published" if is_published else "StringZilla"
    return beside(row, f"{row['Strings']}, in {row['Data in']}", row["Time"], peer)


def alignment(device: str, row: Row) -> Standing | None:
    if row["Device"] != device:
        return None
    if device == GPU:  # its peers are on the CPU
        return alone(row)
    cells = {peer: row[row.column(peer)] for peer in ("edlib", "RapidFuzz")}
    gains = [(float(cell.split()[-1][:-1]), peer) for peer, cell in cells.items() if cell]
    gain, peer = min(gains, default=(0, ""))
    return Standing(row["Work"], row["Time"], peer, gain)


def viterbi_on_gpu(row: Row) -> Standing:
    sequences, steps, states = row["Sequences x steps x states"].split(" x ")
    work = f"{sequences} x {steps} steps of {states} states, {row['Scores']}"
    return beside(row, work, row["Time"], "torbi")


def viterbi_on_cpu(row: Row) -> Standing:
    work = f"{row['Steps']} steps of {row['States']} states"
    return beside(row, work, row["One thread"], "hmmlearn")


def pitch(row: Row) -> Standing | None:
    standing = beside(row, "pYIN's model of pitch", "", row["Decoder"], "Speed-up over it")
    return standing if standing.peer else None


def beside_cub(row: Row) -> Standing:
    time = duration(1e-6 * row.number("truewarp"))
    return beside(row, f"{row['n']} {row['Input']}", time, "CUB")


def segments(row: Row) -> Standing | None:
    if not row["truewarp"]:  # a mean of other rows
        return None
    length, time = row["Segment length"], duration(1e-6 * row.number("truewarp"))
    return beside(row, f"Segments: {length} keys", time, "CUB", "Against the better")


def numbers(peer: str, row: Row) -> Standing:
    return beside(row, f"1 million {row['Type']}", row["truewarp"], peer)


def sort_on_cpu(row: Row) -> Standing:
    standing = numbers("vqsort", row)
    if row.number("NumPy's sort") >= row.number(row.column("vqsort")):
        return standing
    gain = row.number("NumPy's sort") / row.number("truewarp")
    return replace(standing, peer="NumPy", speed_up=gain)


def sort_on_threads(row: Row) -> Standing:
    ours = row.column("truewarp")
    work = f"100 million {row['Type']}{ours.removeprefix('truewarp')}"
    return beside(row, work, row[ours], "vqsort on one")


def from_python(row: Row) -> Standing:
    return beside(row, row["Work"], row["From Python"], row["Peer"])


def small_call(row: Row) -> Standing:
    return Standing(row["Words"], "", "RapidFuzz", 1 / row.number("Ratio of the slower"))


Source = tuple[str, str, str, Callable[[Row], Standing | None]]  # table, operation, device, reader

# These compare like with like, and give each operation its line in the chart.
OPERATIONS: list[Source] = [
    ("edit-gpu", "Edit distance", GPU, edit_on_gpu),
    ("search-matrix-gpu", "Edit distance", GPU, matrix),
    ("search-gpu", "Search", GPU, alone),
    ("align", "Alignment", GPU, partial(alignment, GPU)),
    ("viterbi-gpu", "Viterbi", GPU, viterbi_on_gpu),
    ("pairs-gpu", "Pair counts", GPU, alone),
    ("scan-gpu", "Scan", GPU, beside_cub),
    ("compact-gpu", "Compaction", GPU, beside_cub),
    ("sort-gpu", "Sort", GPU, beside_cub),
    ("segments-gpu", "Sort", GPU, segments),
    ("edit-cpu", "Edit distance", CPU, edit_on_cpu),
    ("edit-genome", "Edit distance", CPU, edit_on_cpu),
    ("search-cpu", "Search", CPU, plain),
    ("align", "Alignment", CPU, partial(alignment, CPU)),
    ("viterbi-cpu", "Viterbi", CPU, viterbi_on_cpu),
    ("viterbi-pyin", "Viterbi", CPU, pitch),
    ("pairs-cpu", "Pair counts", CPU, plain),
    ("scan-cpu", "Scan", CPU, partial(numbers, "NumPy")),
    ("compact-cpu", "Compaction", CPU, partial(numbers, "NumPy")),
    ("sort-cpu", "Sort", CPU, sort_on_cpu),
]
# The other tables with peers are only searched for losses, and may be empty.
OTHERS: list[Source] = [
    ("shapes-gpu", "Awkward shape", GPU, shape),
    ("shapes-cpu", "Awkward shape", CPU, shape),
    ("sort-threads", "Sort", CPU, sort_on_threads),
    ("python-peers", "From Python", CPU, from_python),
    ("python-small", "From Python", CPU, small_call),
]


def hardware(caption: str, device: str) -> str:
    """A caption starts with its GPU, and has the instruction set after its CPU."""
    parts = [part.strip() for part in re.split(r"[;,] |\band |.*\bthreads? of |\.$", caption)]
    if device == CPU:
        parts = [part for part in parts if re.search(r" \(\w+\)$", part)]
    if not any(parts):
        raise PageError(f"the caption {caption!r} names no hardware")
    return re.sub(r"\((R|TM)\)| Processor", "", next(filter(None, parts)))


def read_source(tables: Tables, source: Source) -> list[Standing]:
    key, operation, device, read = source
    hardest: dict[tuple[str, str], Standing] = {}  # some tables have a row for each peer
    for row in tables.rows(key, may_be_empty=source in OTHERS):
        if any(FAILED in cell for cell in row.values()):
            raise PageError(f"the row {row.name!r} of the table {key} has failed")
        if standing := read(row):
            job = standing.operation or operation, standing.work
            other = hardest.get(job, standing)
            hardest[job] = min(standing, other, key=lambda s: (not s.peer, s.speed_up))
    machine = hardware(tables[key].caption, device) if hardest else ""
    return [
        replace(standing, key=key, operation=name, device=device, hardware=machine)
        for (name, _), standing in hardest.items()
    ]


def read_standings(tables: Tables, sources: list[Source]) -> list[Standing]:
    return [standing for source in sources for standing in read_source(tables, source)]
