"""A timed search or alignment, and its cells beside a peer. A fault costs only its own row."""

from dataclasses import dataclass

import numpy as np

from library import LibraryError
from report import Table, ratio
from search_calls import Answer, Array, Call
from search_peers import PeerResult
from timing import median_seconds


@dataclass
class Result:
    seconds: float
    answer: Answer
    choice: str
    memory: str  # the peak of the context's pool on the GPU, if it has one


def measure(table: Table, title: str, call: Call, budget: float = 1.0) -> Result | None:
    try:
        seconds = median_seconds(call, budget)
    except LibraryError as error:
        table.fail(f"{title}: {error}")
        return None
    choice = f"`{call.context.main_step(call.operation).name}`"
    peak = call.context.info().gpu_pool_peak_bytes
    return Result(seconds, call.take_answer(), choice, f"{peak / 1e6:,.0f} MB" if peak else "")


def spread(count: int, most: int) -> Array:
    """Up to `most` indices, from the first to the last."""
    return np.linspace(0, count - 1, min(count, most), dtype=np.int64)


def checked(table: Table, title: str, cell: str, peer: PeerResult) -> str:
    return table.checked(cell, peer.agrees, f"{title}: {peer.name} disagrees")


def speed_up(table: Table, title: str, ours: Result, peer: PeerResult) -> str:
    return checked(table, title, ratio(peer.timed.seconds / ours.seconds), peer)
