"""The tables of the Python package beside its peers: small calls, the import and bulk work."""

import os
import statistics
import subprocess
import sys
import timeit
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

import align_peers
import edit_peers
import pairs_peers
import search_cpu
import search_peers
import viterbi_cpu
import viterbi_peers
from edit import ONE_THREAD, workloads
from library import Context
from machine import Machine
from packages import is_installed, release
from pairs_calls import Job, count_pairs
from pairs_workloads import PATCH_EDGES, patch, weighted
from python_calls import Both, Calls
from reference_data import made
from report import Table, duration, ratio
from search_calls import SearchCall
from search_workloads import word_matrix
from timing import median_seconds
from viterbi_workloads import dense, pyin

WORDS = [
    ("cat", "dog"),
    ("kitten", "sitting"),
    ("receive", "receive"),
    ("Straße", "Strasse"),
    ("москва", "масква"),
    ("levenshtein", "frankenstein"),
]
CALLS, ROUNDS = 20_000, 31
ALIGN_TARGET = 3
EDIT_TARGETS = {"100k-5": 4, "100k-30": 4, "100k-unrelated": 4, "150-5": 5, "10k-10": 3}


def small_calls(machine: Machine, table: Table) -> None:
    from rapidfuzz.distance import Levenshtein

    import truewarp
    from truewarp.compat.rapidfuzz.distance import Levenshtein as DropIn

    table.caption = f"{machine.cpu}; nanoseconds; {release('rapidfuzz')}."
    table.header = ["Words", "`edit_distance`", "The drop-in", "RapidFuzz", "Ratio of the slower"]
    functions: list[Any] = [truewarp.edit_distance, DropIn.distance, Levenshtein.distance]
    for a, b in WORDS:
        other = "".join(list(b))  # never the same object
        timers = [timeit.Timer("f(a, b)", globals={"f": f, "a": a, "b": other}) for f in functions]
        rounds = [[timer.timeit(CALLS) / CALLS for timer in timers] for _ in range(ROUNDS)]
        times = np.median(rounds, axis=0)
        agree = len({function(a, b) for function in functions}) == 1
        cost = table.checked(ratio(max(times[:2]) / times[2]), agree, f"{a} and {b}: they disagree")
        table.add(f"{a}, {b}", *(f"{1e9 * seconds:.0f}" for seconds in times), cost)


def importing(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.cpu}; Python {sys.version.split()[0]}, {release('numpy')}."
    table.header = ["Import", "Time"]
    code = (
        "from time import perf_counter as now; a = now(); import numpy; b = now();"
        "import truewarp; print(b - a, now() - b)"
    )
    environment = os.environ | {"PYTHONPATH": str(machine.build / "python")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled
    command = [sys.executable, "-c", code]
    runs = [subprocess.check_output(command, env=environment).split() for _ in range(ROUNDS)]
    for title, times in zip(("NumPy", "Then truewarp"), zip(*runs, strict=True), strict=True):
        table.add(title, duration(statistics.median(map(float, times))))


@dataclass
class Rival:
    """A peer's time. `agrees` compares its answer with one that truewarp found beforehand."""

    name: str
    seconds: float
    agrees: bool
    target: int | None = None


def add_rows(table: Table, calls: Calls, title: str, both: Both, *rivals: Rival) -> None:
    (in_c, in_python), agrees = calls.measure(both)
    for rival in rivals:
        gain = ratio(rival.seconds / in_python)
        gain = table.checked(gain, agrees and rival.agrees, f"{title}: the answers differ")
        peer = f"{rival.name}: {duration(rival.seconds)}"
        target = f"{rival.target}x" if rival.target else ""
        table.add(title, duration(in_python), peer, gain, ratio(rival.seconds / in_c), target)


def string_pairs(table: Table, calls: Calls) -> None:
    for name, (work, pairs) in zip(ONE_THREAD, workloads(ONE_THREAD), strict=True):
        both = calls.edit(pairs)
        best = min(edit_peers.run_peers(pairs, len(pairs.queries)), key=lambda peer: peer.seconds)
        agrees = np.array_equal(both.in_python(), best.distances)
        add_rows(
            table,
            calls,
            work.title,
            both,
            Rival(best.name, best.seconds, agrees, EDIT_TARGETS.get(name)),
        )
    ((work, pairs),) = workloads(["10k-10"])
    both = calls.align(pairs)
    peers = zip(align_peers.run_peers(pairs, both.in_python()), (ALIGN_TARGET, None), strict=True)
    rivals = (Rival(peer.name, peer.timed.seconds, peer.agrees, target) for peer, target in peers)
    add_rows(table, calls, f"CIGARs of {work.title}", both, *rivals)


def searches(table: Table, calls: Calls) -> None:
    title = "Matrix of 5,000 x 5,000 words"
    if matrix := made(title, partial(word_matrix, 5000)):
        timed = search_peers.rapidfuzz_matrix(matrix, search_cpu.MATRIX_TYPES)
        both = calls.matrix(replace(matrix, type=timed.way))
        agrees = np.array_equal(both.in_python(), timed.answer)
        add_rows(
            table,
            calls,
            title,
            both,
            Rival("RapidFuzz", timed.seconds, agrees, search_cpu.MATRIX_TARGET),
        )
    for title, (make, peers) in search_cpu.SEARCHES.items():
        if job := made(title, make):
            call = SearchCall(calls.context, job)
            call()
            hits, rivals = call.take_answer(), []
            for peer in peers:
                found = peer(job, hits, np.arange(len(job.queries)))
                rivals.append(
                    Rival(found.name, found.timed.seconds, found.agrees, search_cpu.TARGETS[peer])
                )
            add_rows(table, calls, title, calls.search(job), *rivals)


def models(table: Table, calls: Calls) -> None:
    for states, length, target in viterbi_cpu.SHAPES:
        job = dense(1, length, states, "float64")
        both, peer = calls.viterbi(job), viterbi_peers.hmmlearn(job)
        seconds = median_seconds(peer)
        rival = Rival("hmmlearn", seconds, np.array_equal(both.in_python()[0], peer.path), target)
        add_rows(table, calls, f"Viterbi: {length:,} steps of {states:,} states", both, rival)
    if is_installed("librosa") and (speech := made("pYIN", pyin)):
        both, peer = calls.viterbi(speech), viterbi_peers.librosa(speech)
        seconds = median_seconds(peer, 8)  # its first call compiles it
        agrees = np.array_equal(
            viterbi_cpu.voiced(both.in_python()[0]), viterbi_cpu.voiced(peer.path)
        )
        add_rows(
            table, calls, "pYIN", both, Rival("librosa", seconds, agrees, viterbi_cpu.PYIN_TARGET)
        )


def catalogues(table: Table, calls: Calls) -> None:
    points = patch(200_000)
    for title, each, target in (("", points, 10), (", weighted", weighted(points), 5)):
        job, peer = Job(PATCH_EDGES, each), pairs_peers.corrfunc(each, PATCH_EDGES)
        rival = Rival(
            "Corrfunc", peer.seconds, peer.agrees_with(count_pairs(calls.context, job)), target
        )
        add_rows(table, calls, f"Pairs in a patch of 200,000{title}", calls.pairs(job), rival)


def one_thread(machine: Machine, table: Table) -> None:
    peers = ["rapidfuzz", "edlib", "sassy-rs", "hmmlearn", "librosa", "Corrfunc"]
    table.caption = f"One thread of {machine.cpu}; {', '.join(map(release, peers))}."
    table.header = ["Work", "From Python", "Peer", "Speed-up", "The same from C", "Target"]
    with Context(machine.build, "cpu", 1) as context:
        calls = Calls(context, {"device": "cpu", "threads": 1}, from_lists=True)
        for fill in (string_pairs, searches, models, catalogues):
            fill(table, calls)
