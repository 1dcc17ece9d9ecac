"""The tables of Viterbi decoding on the CPU, beside hmmlearn and librosa."""

import sys

import numpy as np

from library import Context
from machine import Machine
from packages import is_installed, release
from report import Table, duration, ratio
from timing import alternating_seconds, median_seconds
from viterbi_calls import Array, Decoding, ViterbiCall
from viterbi_peers import hmmlearn, librosa
from viterbi_trials import Result, describe, measure
from viterbi_workloads import dense, pyin

# States, steps, and the target for the speed-up.
SHAPES = [(2, 10**7, 3), (8, 4 * 10**6, 3), (64, 10**5, 8), (360, 3000, 8), (1440, 300, 4)]
LANES_STATES = 8
PYIN_VOICED_STATES = 601
PYIN_TARGET = 5


def other_cell(table: Table, other: Result | str, expected: Decoding, peer_seconds: float) -> str:
    if isinstance(other, str):
        return other
    cell = f"{duration(other.seconds)}, {ratio(peer_seconds / other.seconds)}"
    return table.checked(cell, other.decoding.equals(expected), f"{other.choice} disagrees")


def dense_models(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.cpu}; one sequence of float64 scores; {release('hmmlearn')}."
    table.header = ["States", "Steps", "hmmlearn", "One thread", "Speed-up", "Target"]
    table.header += ["Without pruning", f"{machine.threads} threads", "Chosen for one thread"]
    for states, length, target in SHAPES:
        job = dense(1, length, states, "float64")
        peer = hmmlearn(job)
        with Context(machine.build, "cpu", 1) as context:
            call = ViterbiCall(context, job)
            theirs, ours = alternating_seconds([peer, call])
            choice, decoding = context.main_step("viterbi").name, call.take_decoding()
            kernel = "lanes" if states <= LANES_STATES else "rows"
            unpruned = measure(table, call, f"{machine.isa}-{kernel}")
        with Context(machine.build, "cpu") as context:
            threaded = measure(table, ViterbiCall(context, job))
        agree = peer.has_score_of(decoding) and np.array_equal(peer.path, decoding.paths[0])
        gain = table.checked(ratio(theirs / ours), agree, f"{describe(job)}: hmmlearn disagrees")
        others = [other_cell(table, other, decoding, theirs) for other in (unpruned, threaded)]
        cells = duration(theirs), duration(ours), gain, f"{target}x", *others, f"`{choice}`"
        table.add(f"{states:,}", f"{length:,}", *cells)


def voiced(path: Array) -> Array:
    """Many paths tie in the unvoiced frames, so those count as one state."""
    return np.minimum(path, PYIN_VOICED_STATES)


def pitch(machine: Machine, table: Table) -> None:
    try:
        job = pyin()
    except FileNotFoundError:
        print("skipped pYIN: it needs TRUEWARP_DATA", file=sys.stderr)
        return
    table.caption = f"One thread of {machine.cpu}; {job.length} frames of {job.states:,} states."
    table.header = ["Decoder", "Time", "Speed-up over it", "Target"]
    table.header += ["Log-probability", "Voiced frames"]
    peers = {"librosa": librosa(job)} if is_installed("librosa") else {}
    with Context(machine.build, "cpu", 1) as context:
        call = ViterbiCall(context, job)
        ours, *times = alternating_seconds([call, *peers.values()])
        choice, decoding = context.main_step("viterbi").name, call.take_decoding()
    peers["hmmlearn"] = hmmlearn(job)
    times.append(median_seconds(peers["hmmlearn"], 0))
    path, score = voiced(decoding.paths[0]), f"{decoding.log_probabilities[0]:.6f}"
    count = np.count_nonzero(path < PYIN_VOICED_STATES)
    table.add(f"truewarp, `{choice}`", duration(ours), "", "", score, str(count))
    if "librosa" not in peers:
        table.add(release("librosa"))
    for (name, peer), seconds in zip(peers.items(), times, strict=True):
        score = f"{peer.log_probability:.6f}"
        score = table.checked(score, peer.has_score_of(decoding), f"{name} has another score")
        agree = np.array_equal(voiced(peer.path), path)
        frames = table.checked("the same", agree, f"{name} has other voiced frames")
        target = f"{PYIN_TARGET}x" if name == "librosa" else ""
        table.add(release(name), duration(seconds), ratio(seconds / ours), target, score, frames)
