"""The files in the folder that TRUEWARP_DATA names."""

import gzip
import os
from pathlib import Path


def data_file(name: str) -> Path:
    """Raises FileNotFoundError without the reference data."""
    return Path(os.environ.get("TRUEWARP_DATA", "$TRUEWARP_DATA"), name).resolve(strict=True)


def read_bases(path: Path) -> bytes:
    """Of a gzipped FASTA file with one record."""
    return b"".join(gzip.decompress(path.read_bytes()).splitlines()[1:]).upper()
