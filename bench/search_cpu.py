"""The table of the distance matrix and of search on one CPU thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from library import Context
from machine import Machine
from packages import release
from reference_data import made
from report import FAILED, Table, duration
from search_calls import Matrix, MatrixCall, Search, SearchCall
from search_peers import Peer, PeerResult, edlib, rapidfuzz, rapidfuzz_matrix, sassy
from search_trials import Result, measure, speed_up
from search_workloads import nearest_words, primers, reads, word_matrix

BUDGET = 0.5
MATRIX_TYPES = ["uint8", "uint16", "uint32"]
MATRIX_TARGET = 3
# The speed-up that is the target against each peer.
TARGETS: dict[Peer, int] = {rapidfuzz: 5, edlib: 8, sassy: 1}
SEARCHES: dict[str, tuple[Callable[[], Search], list[Peer]]] = {
    "Nearest of 104,334 words to 300 misspellings": (nearest_words, [rapidfuzz]),
    "64 reads at 5% within 15 in G27": (partial(reads, 64, 15), [edlib, sassy]),
    "Their best hits, without a limit": (partial(reads, 64), [edlib]),
    "64 primers within 3 in G27": (partial(primers, 64), [edlib, sassy]),
    "One primer within 3 in G27": (partial(primers, 1), [edlib, sassy]),
}


def add_row(table: Table, title: str, ours: Result, peer: PeerResult, target: int) -> None:
    theirs = f"{peer.name}: {peer.timed.way}", duration(peer.timed.seconds)
    against = speed_up(table, title, ours, peer), f"{target}x"
    table.add(title, duration(ours.seconds), *theirs, *against, ours.choice)


def matrix_row(table: Table, context: Context, title: str, job: Matrix) -> None:
    timed = rapidfuzz_matrix(job, MATRIX_TYPES)
    ours = measure(table, title, MatrixCall(context, replace(job, type=timed.way)), BUDGET)
    if not ours:
        table.add(title, FAILED)
        return
    agrees = np.array_equal(ours.answer["distances"], timed.answer)
    peer = PeerResult("RapidFuzz", replace(timed, way=f"`cdist`, {timed.way}"), agrees)
    add_row(table, title, ours, peer, MATRIX_TARGET)


def search_rows(table: Table, context: Context, title: str, job: Search, peers: list[Peer]) -> None:
    ours = measure(table, title, SearchCall(context, job), BUDGET)
    if not ours:
        table.add(title, FAILED)
        return
    for peer in peers:
        result = peer(job, ours.answer, np.arange(len(job.queries)))
        add_row(table, title, ours, result, TARGETS[peer])


def one_thread(machine: Machine, table: Table) -> None:
    releases = ", ".join(map(release, ["rapidfuzz", "edlib", "sassy-rs"]))
    table.caption = f"One thread of {machine.cpu}; {releases}."
    table.header = ["Work", "truewarp", "Peer, at its fastest", "Its time", "Speed-up", "Target"]
    table.header += ["Chosen"]
    with Context(machine.build, "cpu", 1) as context:
        title = "Matrix of 5,000 x 5,000 words"
        if matrix := made(title, partial(word_matrix, 5000)):
            matrix_row(table, context, title, matrix)
        for title, (make, peers) in SEARCHES.items():
            if job := made(title, make):
                search_rows(table, context, title, job, peers)
