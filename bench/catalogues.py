"""How fast the command reads catalogues.

The last point of each file is off the sky, so the command reads it all, names that row and stops.
"""

import io
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from machine import Machine
from pairs_workloads import sky, weighted
from report import Table, rate

ROWS, DIFFERENT = 1_000_000, 100_000
ROUNDS = 7
NAMES = ["ra", "dec", "w"]
TEXTS = [
    ("CSV, 6 digits", "%.6g", ","),
    ("CSV, 8 decimals", "%.8f", ","),
    ("CSV, 17 digits", "%.17g", ","),
    ("CSV, 17 digits in quotes", '"%.17g"', ","),
    ("Spaces, 6 digits", "%.6g", " "),
    ("Spaces, 17 digits", "%.17g", " "),
    ("Aligned, 10 decimals", "%16.10f", " "),
    ("`np.savetxt`, 19 digits", "%.18e", " "),
]


def text(points: NDArray[np.float64], number: str, separator: str) -> bytes:
    file = io.BytesIO()
    np.savetxt(file, points[-DIFFERENT - 1 :], number, separator)
    *lines, last = file.getvalue().splitlines(keepends=True)
    header = "# " + " ".join(NAMES[: points.shape[1]]) + "\n"
    return header.encode() + b"".join(lines) * (ROWS // DIFFERENT) + last


def files(points: NDArray[np.float64]) -> Iterator[tuple[str, bytes, str]]:
    """The title and content of each, and what the command calls its last row."""
    for title, number, separator in TEXTS:
        yield title, text(points, number, separator), f"line {ROWS + 2}:"
    columns = dict(zip(NAMES, points.T, strict=False))
    array = io.BytesIO()
    np.save(array, np.rec.fromarrays(list(columns.values()), dtype=[(n, "f8") for n in columns]))
    yield "`.npy`, float64", array.getvalue(), f"row {ROWS + 1}:"
    sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
    fits = import_module("fits")
    yield "FITS, float64", fits.primary() + fits.binary_table(columns), f"row {ROWS + 1}:"


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def read(command: list[str | Path]) -> tuple[float, str]:
    start = processor_seconds()
    message = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    return processor_seconds() - start, message


def reading(machine: Machine, table: Table) -> None:
    table.caption = f"One thread of {machine.cpu}; {ROWS:,} rows; the median of {ROUNDS} runs."
    table.header = ["File", "Rows a second", "With weights"]
    drawn = weighted(sky(ROWS + 1))
    drawn.dec[-1] = 91
    points = np.column_stack([drawn.ra, drawn.dec, np.asarray(drawn.weights)])
    cells: dict[str, list[str]] = {}
    with tempfile.NamedTemporaryFile() as file:
        path = Path(file.name)
        command: list[str | Path] = [machine.build / "truewarp", "wtheta", path, "--bins=lin:0:1:1"]
        for width, options in (2, []), (3, ["--weights=w"]):
            for title, content, last in files(points[:, :width]):
                path.write_bytes(content)
                runs = [read([*command, "--device=cpu", *options]) for _ in range(ROUNDS)]
                speed = rate(ROWS / statistics.median(seconds for seconds, _ in runs))
                message = runs[0][1]
                is_right = f"{last} the declination 91 " in message
                cells.setdefault(title, []).append(table.checked(speed, is_right, message))
    for title, speeds in cells.items():
        table.add(title, *speeds)
