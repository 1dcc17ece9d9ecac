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
]


def measure(command: list[str | Path]) -> tuple[float, float, int, str]:
    """The median seconds and peak bytes, and the last run's status and messages."""
    launch = [sys.executable, "-S", "-c", LAUNCHER, *command, "--device=cpu", "--threads=1"]
    runs = [
        subprocess.run(launch, capture_output=True, text=True, check=True) for _ in range(ROUNDS)
    ]
    seconds, peaks, statuses = zip(*(map(float, run.stdout.split()) for run in runs), strict=True)
    return statistics.median(seconds), max(peaks), int(statuses[-1]), runs[-1].stderr


def repeat(path: Path, records: bytes, times: int) -> None:
    with path.open("wb") as file:
        file.writelines([records] * times)


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def add_stream(machine: Machine, table: Table, stream: Stream, folder: Path) -> None:
    records, output = stream.records(), folder / "out"
    command = [machine.build / "truewarp", *stream.arguments(folder), "-o", output]
    runs, rows = [], []
    for times in (1, 10):
        repeat(folder / "in", records, times)
        runs.append(measure(command))
        rows.append(output.read_bytes().count(b"\n") - stream.has_header if output.exists() else 0)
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
