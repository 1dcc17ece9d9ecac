"""Commands that stream their input: the rate, and memory and time at ten times the records."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edit_workloads import DNA, draw
from machine import Machine
from report import Table, duration, ratio

ROUNDS = 3
READS = 250_000
NUMBERS = 1_000_000
GC_CONTENT = Path(__file__).resolve().parent.parent / "examples/data/gc_content.json"
# A child's peak memory starts at its parent's, so the parent has to be small.
LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - began, 1024 * usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""


@dataclass
class Stream:
    title: str
    records: Callable[[], bytes]  # repeated ten times for the long input
    # Writes any other files into the folder. The input is its file "in".
    arguments: Callable[[Path], list[str | Path]]
    has_header: bool = True
    is_array: bool = False  # the records are float64, and input and output are .npy


def reads() -> list[bytes]:
    bases = draw(np.random.default_rng(0), DNA, READS * 150).reshape(READS, 150)
    return [row.tobytes() for row in bases]


def fastq() -> bytes:
    return b"".join(b"@read%d\n%s\n+\n%s\n" % (i, s, b"I" * 150) for i, s in enumerate(reads()))


def targets(folder: Path, count: int) -> Path:
    (folder / "targets").write_bytes(
        b"".join(b">t%d\n%s\n" % each for each in enumerate(reads()[:count]))
    )
    return folder / "targets"


def normals() -> np.ndarray:
    return np.random.default_rng(0).normal(size=NUMBERS)


def lines(numbers: np.ndarray) -> bytes:
    return "".join(f"{number}\n" for number in numbers.tolist()).encode()


def number_streams(command: str, *options: str) -> list[Stream]:
    def arguments(folder: Path) -> list[str | Path]:
        return [command, folder / "in", *options]

    title = f"`{' '.join([command, *options])}`: "
    return [
        Stream(
            title + "text of integers",
            lambda: lines((1e6 * normals()).astype(int)),
            arguments,
            False,
        ),
        Stream(title + "text of floats", lambda: lines(normals()), arguments, False),
        Stream(title + "`.npy` to `.npy`", lambda: normals().tobytes(), arguments, is_array=True),
    ]


STREAMS = [
    Stream(
        "`edit -k 5`: FASTQ of 150 bp, one target",
        fastq,
        lambda f: ["edit", f / "in", targets(f, 1), "-k5"],
    ),
    Stream("`edit`: the same without a limit", fastq, lambda f: ["edit", f / "in", targets(f, 1)]),
    Stream(
        "`search -k 5`: the same, 100 targets",
        fastq,
        lambda f: ["search", f / "in", targets(f, 100), "-k5"],
    ),
    Stream("`viterbi`: the same, 2 states", fastq, lambda f: ["viterbi", GC_CONTENT, f / "in"]),
    *number_streams("scan"),
    *number_streams("compact", "--keep", ">0"),
]


def measure(command: list[str | Path]) -> tuple[float, float, int, str]:
    """The median seconds and peak bytes, and the last run's status and messages."""
    launch = [sys.executable, "-S", "-c", LAUNCHER, *command, "--device=cpu", "--threads=1"]
    runs = [
        subprocess.run(launch, capture_output=True, text=True, check=True) for _ in range(ROUNDS)
    ]
    seconds, peaks, statuses = zip(*(map(float, run.stdout.split()) for run in runs), strict=True)
    return statistics.median(seconds), max(peaks), int(statuses[-1]), runs[-1].stderr


def repeat(path: Path, records: bytes, times: int, is_array: bool = False) -> None:
    with path.open("wb") as file:
        if is_array:
            header = {"descr": "<f8", "fortran_order": False, "shape": (len(records) // 8 * times,)}
            np.lib.format.write_array_header_1_0(file, header)
        file.writelines([records] * times)


def count_rows(stream: Stream, output: Path) -> int:
    if stream.is_array:
        return len(np.load(output, mmap_mode="r"))
    return output.read_bytes().count(b"\n") - stream.has_header


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def add_stream(machine: Machine, table: Table, stream: Stream, folder: Path) -> None:
    records, output = stream.records(), folder / ("out.npy" if stream.is_array else "out")
    command = [machine.build / "truewarp", *stream.arguments(folder), "-o", output]
    runs, rows = [], []
    for times in (1, 10):
        repeat(folder / "in", records, times, stream.is_array)
        runs.append(measure(command))
        rows.append(count_rows(stream, output) if output.exists() else 0)
        output.unlink(missing_ok=True)
    (short, short_peak, _, _), (long, long_peak, status, message) = runs
    is_right = status == 0 and rows[1] == 10 * rows[0] > 0
    speed = table.checked(
        f"{megabytes(10 * len(records) / long)}/s",
        is_right,
        f"{stream.title}: {rows} rows; {message}",
    )
    table.add(
        stream.title,
        megabytes(len(records)),
        speed,
        duration(short),
        duration(long),
        ratio(long / short),
        megabytes(short_peak),
        megabytes(long_peak),
    )


def add_reader(machine: Machine, table: Table, folder: Path) -> None:
    """To say that two files do not pair up, edit counts their records, and does nothing else."""
    records = fastq()
    repeat(folder / "in", records, 10)
    seconds, _, _, message = measure(
        [machine.build / "truewarp", "edit", targets(folder, 1), folder / "in"]
    )
    speed = table.checked(
        f"{megabytes(10 * len(records) / seconds)}/s", f"has {10 * READS}:" in message, message
    )
    table.add("Reading the FASTQ alone", megabytes(len(records)), speed, "", duration(seconds))


def streams(machine: Machine, table: Table) -> None:
    table.caption = f"One thread of {machine.cpu}; the median of {ROUNDS} runs."
    table.header = [
        "Command",
        "Input, 1x",
        "Rate, 10x",
        "Time, 1x",
        "Time, 10x",
        "Ratio",
        "Memory, 1x",
        "Memory, 10x",
    ]
    with tempfile.TemporaryDirectory() as folder:
        for stream in STREAMS:
            add_stream(machine, table, stream, Path(folder))
        add_reader(machine, table, Path(folder))
