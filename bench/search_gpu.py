"""The tables of the distance matrix and of search on the GPU."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from library import Context
from machine import Machine
from packages import release
from reference_data import made
from report import FAILED, Table, duration, rate, ratio
from search_calls import MatrixCall, Search, SearchCall, are_equal
from search_peers import Peer, edlib, rapidfuzz, rapidfuzz_matrix, sassy
from search_stringzilla import PACKAGE, best_batch
from search_trials import checked, measure, spread
from search_workloads import degenerate_primers, dna_matrix, names, random_reads, reads, top_words

# Strings on each side, their length, and StringZilla's cells a second on an H100 in StringWars.
MATRICES = [(16_384, 100, 6.0e12), (2048, 1000, 6.2e12)]
MATRIX_TARGET = "4x"
CHECKED_ROWS = 8


@dataclass
class Row:
    title: str
    make: Callable[[], Search]
    peer: Peer
    sample: int  # the queries that the peer does
    target: str = ""


SEARCHES = [
    Row("Top 5 of 104,334 words against themselves", top_words, rapidfuzz, 1500, "150 ms"),
    Row(
        "Self-join within 2 of 1 million names",
        partial(names, 10**6),
        rapidfuzz,
        200,
        "3 s, 1,000 MB",
    ),
    Row("Best of 10,000 reads at 5% in G27", partial(reads, 10_000), edlib, 100, "250 ms"),
    Row("Best of 10,000 random reads in G27", partial(random_reads, 10_000), edlib, 50),
    Row("1,000 IUPAC primers within 3 in G27", partial(degenerate_primers, 1000), sassy, 100),
]


def matrix_rows(machine: Machine, table: Table, count: int, length: int, published: float) -> None:
    job, title = dna_matrix(count, length), f"{count:,} x {count:,} of {length:,} bp"
    with Context(machine.build, "cuda") as context:
        on_gpu, from_host = (
            measure(table, title, MatrixCall(context, job, on_gpu), 0.5) for on_gpu in (True, False)
        )
    sample = spread(count, CHECKED_ROWS)
    expected = rapidfuzz_matrix(replace(job, queries=job.queries[sample]), [job.type]).answer
    batch = best_batch(machine.build, job)
    theirs = batch.cells_a_second if batch else published
    source = f"{batch.side:,} x {batch.side:,}" if batch else "as published: it did not run here"
    peer = f"{rate(theirs)} ({source})"
    for place, ours, target in (
        ("GPU memory", on_gpu, MATRIX_TARGET),
        ("host memory", from_host, ""),
    ):
        if not ours:
            table.add(title, place, FAILED, "", peer)
            continue
        distances, speed = ours.answer["distances"], job.cells() / ours.seconds
        is_right = np.array_equal(distances[sample], expected)
        is_right &= are_equal(ours.answer, (on_gpu or ours).answer)
        time = table.checked(duration(ours.seconds), is_right, f"{title}, {place}: wrong distances")
        agrees = not batch or batch.agrees_with(distances)
        speed_up = table.checked(ratio(speed / theirs), agrees, f"{title}: StringZilla disagrees")
        table.add(title, place, time, rate(speed), peer, speed_up, target, ours.choice)


def matrices(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}, already started; {release(PACKAGE)}."
    table.header = ["Strings", "Data in", "Time", "Cells a second", "StringZilla (best batch)"]
    table.header += ["Speed-up", "Target", "Chosen"]
    for shape in MATRICES:
        matrix_rows(machine, table, *shape)


def search_cells(machine: Machine, table: Table, row: Row, job: Search) -> list[str]:
    with Context(machine.build, "cuda") as context:
        ours = measure(table, row.title, SearchCall(context, job))
    if not ours:
        return [FAILED]
    sample = spread(len(job.queries), row.sample)
    peer = row.peer(job, ours.answer, sample)
    cell = f"{peer.name}: {duration(peer.timed.seconds)} for {len(sample):,}"
    cells = [duration(ours.seconds), ours.memory, row.target, f"{len(ours.answer['queries']):,}"]
    return [*cells, checked(table, row.title, cell, peer), ours.choice]


def searches(machine: Machine, table: Table) -> None:
    peers = ", ".join(map(release, ["rapidfuzz", "edlib", "sassy-rs"]))
    table.caption = f"{machine.gpu}, already started; strings and hits in host memory; {peers}."
    table.header = ["Work", "Time", "GPU memory", "Target on an H100", "Hits"]
    table.header += ["One CPU thread, on some queries", "Chosen"]
    for row in SEARCHES:
        if job := made(row.title, row.make):
            table.add(row.title, *search_cells(machine, table, row, job))
