"""Awkward inputs, at a size for one CPU thread and at one for a GPU. Each comes with its title."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pairs_calls
import viterbi_calls
from edit_workloads import DNA, HAN, LETTERS, PROTEIN, Pairs, draw, generate
from library import Strings
from pairs_calls import Catalogue
from pairs_workloads import PATCH_EDGES, clustered, patch, sky
from search_calls import Search
from viterbi_workloads import dense

# A space and the letters, with the 80 emoticons.
CHAT = np.concatenate([[32], LETTERS, np.arange(0x1F600, 0x1F650)]).astype(np.uint32)
STAYING = 0.99


def strings(count: int, shortest: int, longest: int, alphabet: NDArray[Any] = DNA) -> Strings:
    random = np.random.default_rng([count, shortest, longest])
    offsets = np.cumsum([0, *random.integers(shortest, longest + 1, count)])
    return Strings(draw(random, alphabet, int(offsets[-1])), offsets)


def joined(first: Strings, second: Strings) -> Strings:
    offsets = np.concatenate([first.offsets, first.offsets[-1] + second.offsets[1:]])
    return Strings(np.concatenate([first.symbols, second.symbols]), offsets)


def edits(large: bool) -> Iterator[tuple[str, Pairs, str]]:
    """With the mode."""
    scale = 10 if large else 1
    long = strings(1, 10**6, 10**6)
    yield "10 bp against 1 Mbp", Pairs(strings(1, 10, 10), long), "global"
    with_n = Strings.of_texts(["ACGTNACGTN"])
    yield "10 bp with two `N` against 1 Mbp", Pairs(with_n, long), "global"
    count = 1000 * scale
    skewed = Pairs(strings(count, 100, 100), strings(count, 2000, 2000))
    yield f"{count:,} pairs of 100 bp against 2 kbp", skewed, "global"
    short, one = generate(100_000 * scale, 30, 0.1), generate(1, 50_000, 0.1)
    mixed = Pairs(joined(short.queries, one.queries), joined(short.targets, one.targets))
    yield f"One pair of 50 kbp among {len(short.queries):,} of 30 bp, at 10%", mixed, "global"
    for rate in (1e-5, 1e-3):
        yield f"2 Mbp at {100 * rate:g}%", generate(1, 2 * 10**6, rate), "global"
    count = 20_000 if large else 5000
    near = generate(count, 1000, 1e-3)
    yield f"{count:,} pairs of 1 kbp at 0.1%", near, "global"
    copies = Strings(near.queries.symbols.copy(), near.queries.offsets)
    yield f"{count:,} equal pairs of 1 kbp", Pairs(near.queries, copies), "global"
    yield "A protein pair of 30,000 at 30%", generate(1, 30_000, 0.3, PROTEIN), "global"
    count = 1000 * scale
    yield (
        f"{count:,} pairs of 1,000 Han characters at 20%",
        generate(count, 1000, 0.2, HAN),
        "global",
    )
    count = 50_000 * scale
    chat = generate(count, (10, 141), 0.1, CHAT)
    yield f"{count:,} pairs of 10 to 140 letters and emoji at 10%", chat, "global"
    genome = strings(1, 10**7, 10**7)
    yield "100 bp as an infix of 10 Mbp", Pairs(strings(1, 100, 100), genome), "infix"


def searches(large: bool) -> Iterator[tuple[str, Search]]:
    scale = 10 if large else 1
    count = 10_000 * scale
    equal = Strings.of_texts(["hello world"] * count)
    yield f"Top 1 of {count:,} equal strings, for each of them", Search(equal, equal, top=1)
    queries = Strings.of_texts(["hello word"] * 1000 * scale)
    yield (
        f"Top 1 of {count:,} equal strings, for {len(queries):,} near misses",
        Search(queries, equal, top=1),
    )
    for kind, asked, among, shortest, longest, alphabet in (
        ("Han words", 300, 50_000, 2, 8, HAN),
        ("lines of letters and emoji", 100, 20_000, 10, 60, CHAT),
        ("proteins", 20, 2000, 100, 500, PROTEIN),
    ):
        sides = [strings(count * scale, shortest, longest, alphabet) for count in (asked, among)]
        title = f"Top 5 of {len(sides[1]):,} {kind}, for {len(sides[0]):,} others"
        yield title, Search(sides[0], sides[1], top=5)
    long, short = strings(20 * scale, 3000, 3000), strings(3000 * scale, 5, 15)
    title = f"Top 5 of {len(short):,} strings of 5 to 15 bp, for {len(long)} of 3 kbp"
    yield title, Search(long, short, top=5)


def sticky(job: viterbi_calls.Job) -> viterbi_calls.Job:
    transitions = np.full_like(job.transitions, np.log((1 - STAYING) / (job.states - 1)))
    np.fill_diagonal(transitions, np.log(STAYING))
    return replace(job, transitions=transitions)


def models(large: bool) -> Iterator[tuple[str, viterbi_calls.Job, bool]]:
    """With whether it is what `dense` makes. Neighbouring counts of states have equal steps."""

    def made(
        sequences: int, length: int, states: int, kind: str = ""
    ) -> tuple[str, viterbi_calls.Job, bool]:
        job = dense(sequences, length, states, "float32" if large else "float64")
        steps = f"{sequences:,} x {length:,}".removeprefix("1 x ")
        return f"{states:,} {kind}states, {steps} steps", sticky(job) if kind else job, not kind

    batch = (1000, 500) if large else (1, 50_000)
    for states in (3, 5, 8, 9, 16, 17, 32, 33, 64, 65):
        yield made(*batch, states)
    yield made(*((32, 100) if large else (1, 300)), 1000)
    for states in (3, 17, 65):
        yield made(1, 500_000 if large else 50_000, states, "sticky ")
    yield made(100_000 if large else 20_000, 50, 4)


def catalogues(large: bool) -> Iterator[tuple[str, pairs_calls.Job]]:
    count = 300_000 if large else 10_000
    random = np.random.default_rng(count)
    yield (
        f"{count:,} points, half of them in five clumps",
        pairs_calls.Job(PATCH_EDGES, clustered(count)),
    )
    clump = Catalogue(random.normal(30, 0.05, count), random.normal(10, 0.05, count))
    yield f"{count:,} points in one clump of 0.05 degrees", pairs_calls.Job(PATCH_EDGES, clump)
    copies = patch(100)[random.integers(100, size=count)]
    yield f"{count:,} points at 100 positions", pairs_calls.Job(PATCH_EDGES, copies)
    count = 10_000 if large else 2000
    for bins in (1000, 10_000, 100_000):
        edges = np.linspace(0, 180, bins + 1)
        yield f"Sky of {count:,} in {bins:,} bins", pairs_calls.Job(edges, sky(count))
