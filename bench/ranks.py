"""Whole commands under mpirun, with a single-threaded rank for each core, beside one process."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from edit_workloads import DNA, draw
from machine import Machine
from pairs_workloads import galaxies, patch
from report import Table, duration

# Each job is half a minute or more for one thread, so that starting the ranks is a small part.
READS, WORDS, RANDOMS = 32_000, 100_000, 10_000_000
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
ONE_NODE = ["--mca", "pml", "ob1", "--mca", "btl", "self,vader"]


def jobs(folder: Path) -> Iterator[tuple[str, list[str | Path]]]:
    random = np.random.default_rng(0)
    reads, genome, words, data, randoms = map(folder.joinpath, ("q", "t", "w", "d.npy", "r.npy"))
    reads.write_bytes(
        b"".join(b">%d\n%s\n" % (i, draw(random, DNA, 150).tobytes()) for i in range(READS))
    )
    genome.write_bytes(b">genome\n" + draw(random, DNA, 1_000_000).tobytes())
    yield (
        f"search: {READS:,} unrelated reads in 1 Mbp",
        ["search", reads, genome, "--mode=infix", "--best"],
    )
    words.write_bytes(b"\n".join(map(bytes, draw(random, DNA, 20 * WORDS).reshape(WORDS, -1))))
    yield f"search: the nearest among {WORDS:,} 20-mers to each", ["search", words, "--best"]
    for path, points in (data, galaxies(RANDOMS // 10)), (randoms, patch(RANDOMS, 1)):
        np.save(path, np.column_stack([points.ra, points.dec]))
    yield (
        f"wtheta: {RANDOMS // 10:,} clustered galaxies, {RANDOMS:,} randoms",
        ["wtheta", data, "--randoms", randoms, "--bins=log:0.01:10:20"],
    )


def run(command: list[str | Path], output: Path) -> tuple[float, bytes]:
    output.unlink(missing_ok=True)
    began = time.perf_counter()
    subprocess.run([*command, "--device=cpu", "-o", output], check=True)
    return time.perf_counter() - began, output.read_bytes()


def apart(command: list[str | Path], reads: Path, count: int) -> tuple[float, bytes]:
    """The search of the reads, cut beforehand among processes that know nothing of each other."""
    records = reads.read_bytes().split(b">")[1:]
    shares = [reads.with_suffix(f".{i}") for i in range(count)]
    for i, path in enumerate(shares):
        path.write_bytes(b">".join([b"", *records[READS * i // count : READS * (i + 1) // count]]))
    commands = [[path if word == reads else word for word in command] for path in shares]
    began = time.perf_counter()
    with ThreadPoolExecutor(count) as pool:
        runs = list(pool.map(run, commands, (Path(f"{path}.out") for path in shares)))
    seconds = time.perf_counter() - began
    return seconds, runs[0][1] + b"".join(output.partition(b"\n")[2] for _, output in runs[1:])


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
        for title, arguments in jobs(folder):
            commands: list[list[str | Path]] = [
                [machine.build / "truewarp", *arguments, "--threads=1"],
                [machine.build / "truewarp", *arguments, f"--threads={ranks}"],
                [*MPIRUN, *ONE_NODE, "-n", str(ranks), program, *arguments, "--threads=1"],
            ]
            times, outputs = zip(*(run(each, folder / "out") for each in commands), strict=True)
            share = f"{times[0] / (ranks * times[2]):.0%}"
            checked = table.checked(share, len(set(outputs)) == 1, f"{title} differs")
            table.add(title, *map(duration, times), checked)
            if arguments[1] == folder / "q":
                seconds, output = apart(commands[0], folder / "q", ranks)
                share = f"{times[0] / (ranks * seconds):.0%}"
                checked = table.checked(share, output == outputs[0], "the processes differ")
                table.add(
                    "The ceiling: the same in separate processes, without MPI",
                    "",
                    "",
                    duration(seconds),
                    checked,
                )
