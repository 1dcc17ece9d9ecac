"""The files in the folder that TRUEWARP_DATA names."""

import gzip
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

Value = TypeVar("Value")


def data_file(name: str) -> Path:
    """Raises FileNotFoundError without the reference data."""
    return Path(os.environ.get("TRUEWARP_DATA", "$TRUEWARP_DATA"), name).resolve(strict=True)


def made(name: str, make: Callable[[], Value]) -> Value | None:
    """A workload, or None and a note if it needs reference data that are not there."""
    try:
        return make()
    except FileNotFoundError:
        print(f"skipped {name}: it needs the files in TRUEWARP_DATA", file=sys.stderr)
        return None


def read_bases(path: Path) -> bytes:
    """Of a gzipped FASTA file with one record."""
    return b"".join(gzip.decompress(path.read_bytes()).splitlines()[1:]).upper()
