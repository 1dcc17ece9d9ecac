"""The table of alignments. A time runs from strings in host memory to CIGARs there."""

import numpy as np

from align_peers import run_peers
from cigars import replays
from edit import workloads
from edit_workloads import Pairs
from library import Context, EditCall
from machine import Machine
from packages import release
from report import FAILED, Table, duration
from search_calls import AlignCall, Array, are_equal
from search_peers import PeerResult
from search_trials import Result, measure, speed_up

DEVICES = {"GPU": ("cuda", 0), "One CPU thread": ("cpu", 1)}
# For each workload, the devices that it runs on and their targets.
TARGETS = {
    "pylori": {"GPU": "600 ms, 1,000 MB on an H100"},
    "10k-10": {"GPU": "", "One CPU thread": "3x edlib"},
    "150-5": {"GPU": "", "One CPU thread": ""},
}


def true_distances(machine: Machine, pairs: Pairs) -> Array:
    with Context(machine.build, "cpu") as context:
        call = EditCall(context, pairs.queries, pairs.targets, "global", False)
        call()
        return call.take_distances()


def peer_cells(table: Table, title: str, ours: Result, peers: list[PeerResult]) -> list[str]:
    cells = [f"{duration(p.timed.seconds)}, {speed_up(table, title, ours, p)}" for p in peers]
    return cells or ["", ""]


def add_rows(
    machine: Machine, table: Table, title: str, pairs: Pairs, targets: dict[str, str]
) -> None:
    distances = true_distances(machine, pairs)
    # The peers would take minutes over the genomes.
    peers = run_peers(pairs, distances) if len(distances) > 1 else []
    first = None
    for device, target in targets.items():
        with Context(machine.build, *DEVICES[device]) as context:
            ours = measure(table, title, AlignCall(context, pairs), 0.5)
        if not ours:
            table.add(title, device, FAILED)
            continue
        first = first or ours
        is_right = np.array_equal(ours.answer["distances"], distances)
        is_right &= replays(pairs, ours.answer) and are_equal(ours.answer, first.answer)
        time = table.checked(duration(ours.seconds), is_right, f"{title}, {device}: wrong CIGARs")
        theirs = peer_cells(table, title, ours, peers)
        table.add(title, device, time, ours.memory, *theirs, target, ours.choice)


def alignments(machine: Machine, table: Table) -> None:
    devices = f"{machine.gpu}, already started, and {machine.cpu}" if machine.gpu else machine.cpu
    table.caption = f"{devices}; {release('edlib')}, {release('rapidfuzz')}."
    table.header = ["Work", "Device", "Time", "GPU memory", "edlib, and speed-up"]
    table.header += ["RapidFuzz, and speed-up", "Target", "Chosen"]
    for name, every in TARGETS.items():
        targets = {device: cell for device, cell in every.items() if machine.gpu or device != "GPU"}
        for workload, pairs in workloads([name] if targets else []):
            add_rows(machine, table, workload.title, pairs, targets)
