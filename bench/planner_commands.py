"""Whole commands with `--device auto`, beside `cpu` and `cuda`, from small jobs to large."""

import hashlib
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from edit_workloads import DNA, draw, generate
from library import Strings
from machine import Machine
from pairs_workloads import patch
from planner import tune, tuned
from report import Table, duration, ratio

DEVICES = ("cpu", "cuda", "auto")
ROUNDS = 3
SLACK = 2e-3  # seconds by which a command may be slower without counting

# Writes a job's files into the folder, and returns the command's arguments.
Job = Callable[[Path, int], list[str | Path]]


def lines(path: Path, strings: Strings) -> Path:
    path.write_bytes(np.insert(strings.symbols, strings.offsets[1:], ord("\n")).tobytes())
    return path


def edit(folder: Path, count: int, length: int, rate: float | None) -> list[str | Path]:
    pairs = generate(count, length, rate)
    return ["edit", lines(folder / "a", pairs.queries), lines(folder / "b", pairs.targets)]


def random_lines(path: Path, count: int, length: int) -> Path:
    bases = draw(np.random.default_rng(length), DNA, count * length)
    return lines(path, Strings.of_rows(bases.reshape(count, length)))


def search(folder: Path, reads: int) -> list[str | Path]:
    genome = random_lines(folder / "b", 1, 1_000_000)
    genome.write_bytes(b">genome\n" + genome.read_bytes())
    return ["search", random_lines(folder / "a", reads, 150), genome, "--mode=infix", "--top=1"]


def viterbi(folder: Path, states: int) -> list[str | Path]:
    random = np.random.default_rng(states)
    model = {"symbols": "ACGT"}
    for name, columns in ("transmat", states), ("emissionprob", 4):
        np.save(folder / name, random.dirichlet(np.ones(columns), states))
        model[name] = f"{name}.npy"
    (folder / "model.json").write_text(json.dumps(model))
    observed = random_lines(folder / "a", 100, 2000)
    return ["viterbi", folder / "model.json", observed, "--format=summary"]


def wtheta(folder: Path, count: int) -> list[str | Path]:
    for name, points in ("data", patch(count // 4)), ("randoms", patch(count, 1)):
        np.save(
            folder / name,
            np.rec.fromarrays([points.ra, points.dec], dtype=[("ra", "f8"), ("dec", "f8")]),
        )
    randoms = folder / "randoms.npy"
    return ["wtheta", folder / "data.npy", "--randoms", randoms, "--bins=log:0.01:10:20"]


def numbers(command: str, folder: Path, count: int) -> list[str | Path]:
    below = 2**31 // count if command == "scan" else 2**31  # so that no sum wraps around
    np.save(folder / "numbers", np.random.default_rng(0).integers(below, size=count, dtype="i4"))
    return [command, folder / "numbers.npy", "-o", folder / "output.npy"]


# Each has sizes on both sides of where the GPU starts to pay, if it ever does.
LADDERS: list[tuple[str, Job, list[int]]] = [
    ("edit: a pair of {:,} bp at 10%", lambda f, n: edit(f, 1, n, 0.1), [100, 600_000, 3_000_000]),
    ("edit: {:,} unrelated pairs of 20 kbp", lambda f, n: edit(f, n, 20_000, None), [400, 4000]),
    ("search: {:,} reads in 1 Mbp", search, [100, 1000, 8000]),
    ("viterbi: 100 x 2,000 steps, {:,} states", viterbi, [16, 400, 1200]),
    ("wtheta: {:,} randoms", wtheta, [10_000, 400_000, 1_500_000]),
    ("scan: {:,} int32", lambda f, n: numbers("scan", f, n), [20_000_000]),
    ("compact: {:,} int32", lambda f, n: numbers("compact", f, n), [1000]),
    ("sort: {:,} int32", lambda f, n: numbers("sort", f, n), [30_000_000]),
]


def jobs(folder: Path) -> Iterator[tuple[str, list[str | Path]]]:
    for title, job, sizes in LADDERS:
        for size in sizes:
            yield title.format(size), job(folder, size)


def run(command: list[str | Path], environment: dict[str, str]) -> tuple[float, bytes]:
    """Its seconds, and a digest of its results."""
    began = time.perf_counter()
    output = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=True).stdout
    seconds = time.perf_counter() - began
    if "-o" in command:
        path = Path(command[command.index("-o") + 1])
        output = path.read_bytes()
        path.unlink()
    return seconds, hashlib.sha256(output).digest()


def whole_commands(machine: Machine, table: Table) -> None:
    tune(machine.build)
    table.caption = (
        f"{machine.gpu} and {machine.threads} threads of {machine.cpu}; "
        f"the median of {ROUNDS} runs. The last column allows {duration(SLACK)}."
    )
    table.header = ["Command", *(f"`{device}`" for device in DEVICES), "`auto` over the better"]
    with tempfile.TemporaryDirectory() as folder:
        for title, arguments in jobs(Path(folder)):
            command = [machine.build / "truewarp", *arguments]
            rounds = [
                [run([*command, f"--device={device}"], tuned(machine.build)) for device in DEVICES]
                for _ in range(ROUNDS)
            ]
            cpu, cuda, auto = times = [
                statistics.median(seconds for seconds, _ in runs)
                for runs in zip(*rounds, strict=True)
            ]
            better = min(cpu, cuda)
            agree = len({digest for runs in rounds for _, digest in runs}) == 1
            slower = ratio(max(auto - SLACK, min(auto, better)) / better)
            table.add(
                title, *map(duration, times), table.checked(slower, agree, f"{title} differs")
            )
