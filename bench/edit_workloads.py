"""The inputs of the edit distance benchmark. Generated ones are the same in every run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from library import Strings
from reference_data import data_file, read_bases

DNA = np.frombuffer(b"ACGT", np.uint8)
PROTEIN = np.frombuffer(b"ACDEFGHIKLMNPQRSTVWY", np.uint8)
LETTERS = np.arange(ord("a"), ord("z") + 1, dtype=np.uint8)
HAN = np.arange(0x4E00, 0x4E00 + 3000, dtype=np.uint32)


@dataclass
class Pairs:
    queries: Strings
    targets: Strings

    def cells(self) -> float:
        return float(np.dot(np.diff(self.queries.offsets), np.diff(self.targets.offsets) * 1.0))


def draw(random: np.random.Generator, alphabet: NDArray[Any], count: int) -> NDArray[Any]:
    symbols = np.empty(count, alphabet.dtype)
    for first in range(0, count, 1 << 20):  # in pieces, because indexing widens to 64 bits
        piece = symbols[first : first + (1 << 20)]
        np.take(alphabet, random.integers(0, len(alphabet), len(piece), np.uint16), out=piece)
    return symbols


def mutate(
    random: np.random.Generator, alphabet: NDArray[Any], strings: Strings, rate: float
) -> Strings:
    """Substitutions, insertions and deletions in equal parts, at `rate` edits a symbol in all."""
    roll = random.random(len(strings.symbols)) * 3 / rate
    copies = np.where(roll < 1, 0, np.where(roll < 2, 2, 1))
    places = np.concatenate([[0], np.cumsum(copies)])
    symbols = np.repeat(strings.symbols, copies)
    inserted = places[:-1][copies == 2]
    symbols[inserted] = draw(random, alphabet, len(inserted))
    substituted = places[:-1][(roll >= 2) & (roll < 3)]
    codes = np.searchsorted(alphabet, symbols[substituted])
    symbols[substituted] = alphabet[
        (codes + random.integers(1, len(alphabet), len(codes))) % len(alphabet)
    ]
    return Strings(symbols, places[strings.offsets])


def generate(
    count: int, length: int | tuple[int, int], rate: float | None, alphabet: NDArray[Any] = DNA
) -> Pairs:
    """Pairs at an edit rate, or unrelated. A range of lengths is drawn log-uniformly."""
    random = np.random.default_rng(count)
    if isinstance(length, int):
        lengths = np.full(count, length)
    else:
        lengths = np.exp(random.uniform(np.log(length[0]), np.log(length[1]), count)).astype(
            np.int64
        )
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    queries = Strings(draw(random, alphabet, int(offsets[-1])), offsets)
    if rate is None:
        return Pairs(queries, Strings(draw(random, alphabet, int(offsets[-1])), offsets))
    return Pairs(queries, mutate(random, alphabet, queries, rate))


def genome_paths() -> list[Path]:
    """Raises FileNotFoundError without the reference data."""
    return [data_file(f"edit/{name}") for name in ("G27.fasta.gz", "SJM180.fasta.gz")]


def genomes(prefix: int | None = None) -> Pairs:
    sides = []
    for path in genome_paths():
        bases = read_bases(path)[:prefix]
        sides.append(Strings(np.frombuffer(bases, np.uint8), np.array([0, len(bases)])))
    return Pairs(*sides)


@dataclass
class Workload:
    title: str
    make: Callable[[], Pairs]
    unrelated: bool = False  # a band inflates cells a second, so only these get a rate


WORKLOADS = {
    "pylori": Workload("*H. pylori* G27 and SJM180, 1.65 Mbp", genomes),
    "pylori-100k": Workload("Their first 100 kbp", partial(genomes, 100_000)),
    "100k-5": Workload("100 kbp at 5%", partial(generate, 1, 100_000, 0.05)),
    "100k-30": Workload("100 kbp at 30%", partial(generate, 1, 100_000, 0.3)),
    "100k-unrelated": Workload("100 kbp, unrelated", partial(generate, 1, 100_000, None), True),
    "150-5": Workload("100,000 pairs of 150 bp at 5%", partial(generate, 100_000, 150, 0.05)),
    "1k-5": Workload("10,000 pairs of 1 kbp at 5%", partial(generate, 10_000, 1000, 0.05)),
    "10k-10": Workload("1,000 pairs of 10 kbp at 10%", partial(generate, 1000, 10_000, 0.1)),
    "mixed": Workload(
        "10,000 pairs of 30 bp to 30 kbp at 10%", partial(generate, 10_000, (30, 30_000), 0.1)
    ),
    "protein": Workload(
        "20,000 protein pairs of 100 to 1,000 at 30%",
        partial(generate, 20_000, (100, 1000), 0.3, PROTEIN),
    ),
    "words": Workload(
        "1 million pairs of 4 to 16 letters at 20%", partial(generate, 10**6, (4, 17), 0.2, LETTERS)
    ),
    "han": Workload(
        "100,000 pairs of 10 to 100 Han characters at 20%",
        partial(generate, 100_000, (10, 101), 0.2, HAN),
    ),
    "1k-unrelated": Workload(
        "1 million unrelated pairs of 1 kbp", partial(generate, 10**6, 1000, None), True
    ),
    "150-unrelated": Workload(
        "10 million unrelated pairs of 150 bp", partial(generate, 10**7, 150, None), True
    ),
}
