"""Whole commands under mpirun, with a single-threaded rank for each core, beside one process."""

import os
import sys
import tempfile
from pathlib import Path

from machine import Machine
from planner_commands import Job, run, search, wtheta
from report import Table, duration

# Each is about half a minute for one thread, so that starting the ranks is a small part.
JOBS: list[tuple[str, Job, int]] = [
    ("search: {:,} unrelated reads in 1 Mbp", search, 24_000),
    ("wtheta: {:,} randoms", wtheta, 2_000_000),
]
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
ONE_NODE = ["--mca", "pml", "ob1", "--mca", "btl", "self,vader"]


def efficiency(machine: Machine, table: Table) -> None:
    program, ranks = machine.build / "truewarp-mpi", machine.threads
    if not program.exists():
        print(f"skipped {table.key}: there is no MPI", file=sys.stderr)
        return
    table.caption = f"{ranks} cores of {machine.cpu}; one run of each."
    table.header = [
        "Command",
        "One thread",
        f"{ranks} threads",
        f"{ranks} ranks",
        "Efficiency of the ranks",
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for title, job, size in JOBS:
            arguments: list[str | Path] = [*job(folder, size), "--device=cpu", "-o", folder / "out"]
            commands: list[list[str | Path]] = [
                [machine.build / "truewarp", *arguments, "--threads=1"],
                [machine.build / "truewarp", *arguments, f"--threads={ranks}"],
                [*MPIRUN, *ONE_NODE, "-n", str(ranks), program, *arguments, "--threads=1"],
            ]
            times, digests = zip(*(run(each, dict(os.environ)) for each in commands), strict=True)
            share = f"{times[0] / (ranks * times[2]):.0%}"
            checked = table.checked(share, len(set(digests)) == 1, f"{title.format(size)} differs")
            table.add(title.format(size), *map(duration, times), checked)
