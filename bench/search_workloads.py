"""The inputs of the search benchmark. They are the same in every run.

All but `dna_matrix` raise FileNotFoundError without the reference data.
"""

import gzip
from dataclasses import replace

import numpy as np

from edit_workloads import DNA, LETTERS, draw, generate, genome_paths, mutate
from library import NO_LIMIT, Strings
from reference_data import data_file, read_bases
from search_calls import Array, Matrix, Search

COMPLEMENTS = bytes.maketrans(b"ACGTRYKMBVDH", b"TGCAYRMKVBHD")
# For each of A, C, G and T, the IUPAC codes that stand for it and for other bases.
WIDER_CODES = np.array([list(codes) for codes in (b"RWMDHVN", b"YSMBHVN", b"RSKBDVN", b"YWKBDHN")])
WIDENED_BASES = 3  # of a primer
READ_EDITS = 0.05
FIRST_NAMES = 3000
NAME_TYPOS = 0.01  # for each letter


def reverse_complement(bases: bytes) -> bytes:
    return bases[::-1].translate(COMPLEMENTS)


def dna_matrix(count: int, length: int) -> Matrix:
    pairs = generate(count, length, None)
    return Matrix(pairs.queries, pairs.targets, np.min_scalar_type(length).name)


def words() -> list[str]:
    return gzip.decompress(data_file("edit/american-english.gz").read_bytes()).decode().split()


def word_matrix(count: int) -> Matrix:
    drawn = Strings.of_texts(words())
    order = np.random.default_rng(count).permutation(len(drawn))
    return Matrix(drawn[order[:count]], drawn[order[count : 2 * count]])


def top_words() -> Search:
    every = Strings.of_texts(words())
    return Search(every, every, top=5)


def nearest_words() -> Search:
    targets = Strings.of_texts(words())
    queries = Strings.of_texts(data_file("edit/misspellings.txt").read_text("utf-8").split())
    queries.symbols = queries.symbols.astype(targets.symbols.dtype)
    return Search(queries, targets, best=True)


def skewed(random: np.random.Generator, choices: int, shift: int, count: int) -> Array:
    """Ranks, each drawn with the weight 1 / (rank + shift)."""
    weights = 1 / (np.arange(choices) + shift)
    return random.choice(choices, count, p=weights / weights.sum())


def names(count: int) -> Search:
    """The commonest first name has 1.7% of them, and the commonest surname 0.9%."""
    random = np.random.default_rng(count)
    proper = [word for word in words() if word.istitle() and word.isalpha() and word.isascii()]
    random.shuffle(proper)
    parts = Strings.of_texts([f"{name} " for name in proper[:FIRST_NAMES]] + proper[FIRST_NAMES:])
    first = skewed(random, FIRST_NAMES, 10, count)
    last = FIRST_NAMES + skewed(random, len(parts) - FIRST_NAMES, 20, count)
    halves = parts[np.column_stack([first, last]).ravel()]
    full = mutate(random, LETTERS, Strings(halves.symbols, halves.offsets[::2]), NAME_TYPOS)
    return Search(full, full, self_join=True, limit=2)


def in_genome(queries: Array, limit: int) -> Search:
    """Every end within the limit, or without one the best hits and their starts."""
    genome = Strings.of_rows(np.frombuffer(read_bases(genome_paths()[0]), np.uint8)[None])
    job = Search(Strings.of_rows(queries), genome, mode="infix", limit=limit, both_strands=True)
    return replace(job, best=True, starts=True) if limit == NO_LIMIT else job


def pieces(count: int, length: int) -> Array:
    """Rows from both strands of the genome, with edits."""
    random = np.random.default_rng([count, length])
    forward = read_bases(genome_paths()[0])
    strands = np.frombuffer(forward + reverse_complement(forward), np.uint8).reshape(2, -1)
    window = np.arange(2 * length)  # with room for deletions
    starts = random.integers(0, len(forward) - len(window), (count, 1))
    exact = Strings.of_rows(strands[random.integers(0, 2, (count, 1)), starts + window])
    edited = mutate(random, DNA, exact, READ_EDITS)
    return np.take(edited.symbols, edited.offsets[:-1, None] + window[:length])


def reads(count: int, limit: int = NO_LIMIT) -> Search:
    return in_genome(pieces(count, 150), limit)


def random_reads(count: int) -> Search:
    bases = draw(np.random.default_rng(count), DNA, count * 150)
    return in_genome(bases.reshape(count, -1), NO_LIMIT)


def primers(count: int) -> Search:
    return in_genome(pieces(count, 23), 3)


def degenerate_primers(count: int) -> Search:
    random = np.random.default_rng(count)
    rows = pieces(count, 23)
    places = np.arange(count)[:, None], random.random(rows.shape).argsort()[:, :WIDENED_BASES]
    bases = np.searchsorted(DNA, rows[places])
    rows[places] = WIDER_CODES[bases, random.integers(0, WIDER_CODES.shape[1], bases.shape)]
    return replace(in_genome(rows, 3), iupac=True)
