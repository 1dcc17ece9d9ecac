"""The tables of awkward shapes: beside the fastest peer on one thread, and on the GPU."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

import pairs_calls
import viterbi_calls
import viterbi_trials
from edit_peers import measure, run_peers, with_rapidfuzz
from edit_workloads import Pairs
from library import Context, EditCall, LibraryError
from machine import Machine
from packages import is_installed, release
from pairs_peers import corrfunc, treecorr
from pairs_workloads import PATCH_EDGES
from report import FAILED, Table, duration
from search_calls import Answer, Search, SearchCall, are_equal
from search_peers import rapidfuzz
from shapes_arrays import array_rows
from shapes_rows import BUDGET, Rival, add_row, open_table
from shapes_workloads import catalogues, edits, models, searches
from timing import fastest, median_seconds
from viterbi_gpu import against_torbi
from viterbi_peers import hmmlearn, path_scores


@dataclass
class Shape:
    title: str
    operation: str
    # Gives a call that is ready to be timed, and one that takes its answer.
    prepare: Callable[[Context], tuple[Callable[[], object], Callable[[], Answer]]]
    rival: Callable[[Answer], Rival]
    for_torbi: viterbi_calls.Job | None = None


def edit_rival(pairs: Pairs, mode: str, ours: Answer) -> Rival:
    """Only edlib has infix mode, and only RapidFuzz takes more than 256 symbols."""
    from edlib import align

    queries, targets = pairs.queries.texts(), pairs.targets.texts()
    if mode == "infix":
        peers = [
            measure(
                "edlib", lambda: np.array([align(*queries, *targets, "HW")["editDistance"]]), BUDGET
            )
        ]
    elif pairs.queries.symbols.itemsize > 1:
        ways = [partial(with_rapidfuzz, queries, targets, hint) for hint in (31, None)]
        peers = [measure("RapidFuzz", way, BUDGET) for way in ways]
    else:
        peers = run_peers(pairs, len(queries), BUDGET)
    agree = all(np.array_equal(peer.distances, ours["distances"]) for peer in peers)
    best = min(peers, key=lambda peer: peer.seconds)
    return Rival(best.name, best.seconds, agree)


def edit_shape(title: str, pairs: Pairs, mode: str) -> Shape:
    def prepare(context: Context) -> tuple[EditCall, Callable[[], Answer]]:
        call = EditCall(context, pairs.queries, pairs.targets, mode, False)
        return call, lambda: {"distances": call.take_distances()}

    return Shape(f"Edit distance: {title}", "edit", prepare, partial(edit_rival, pairs, mode))


def search_shape(title: str, job: Search) -> Shape:
    def prepare(context: Context) -> tuple[SearchCall, Callable[[], Answer]]:
        call = SearchCall(context, job)
        return call, call.take_answer

    def rival(ours: Answer) -> Rival:
        peer = rapidfuzz(job, ours, np.arange(len(job.queries)))
        return Rival(peer.name, peer.timed.seconds, peer.agrees)

    return Shape(f"Search: {title}", "search", prepare, rival)


def viterbi_shape(title: str, job: viterbi_calls.Job, is_dense: bool) -> Shape:
    def prepare(context: Context) -> tuple[viterbi_calls.ViterbiCall, Callable[[], Answer]]:
        call = viterbi_calls.ViterbiCall(context, job, on_gpu=bool(context.info().gpu_name))
        return call, lambda: vars(call.take_decoding())

    def rival(ours: Answer) -> Rival:
        works = [hmmlearn(job[i : i + 1]).work for i in range(job.sequences)]
        timed = fastest({"hmmlearn": lambda: [work() for work in works]}, BUDGET)
        scores, paths = zip(*timed.answer, strict=True)
        # Paths may tie, and hmmlearn's rounding then chooses.
        theirs = path_scores(job, np.array(paths))
        agree = np.allclose(np.array([scores, theirs]), ours["log_probabilities"], 1e-10, 0)
        return Rival(timed.way, timed.seconds, agree)

    return Shape(f"Viterbi: {title}", "viterbi", prepare, rival, job if is_dense else None)


def pairs_shape(title: str, job: pairs_calls.Job) -> Shape:
    def prepare(context: Context) -> tuple[Callable[[], object], Callable[[], Answer]]:
        counts: Answer = {}
        return lambda: counts.update(vars(pairs_calls.count_pairs(context, job))), counts.copy

    def rival(ours: Answer) -> Rival:
        """Corrfunc tries a pair's bins one by one, so it takes only those that are few."""
        peer = (corrfunc if job.edges is PATCH_EDGES else treecorr)(job.first, job.edges)
        return Rival(peer.name, peer.seconds, peer.agrees_with(pairs_calls.Counts(**ours)))

    return Shape(f"Pair counts: {title}", "pairs", prepare, rival)


def shapes(large: bool) -> Iterator[Shape]:
    yield from (edit_shape(*shape) for shape in edits(large))
    yield from (search_shape(*shape) for shape in searches(large))
    yield from (viterbi_shape(*shape) for shape in models(large))
    yield from (pairs_shape(*shape) for shape in catalogues(large))


@dataclass
class Result:
    seconds: float
    answer: Answer
    choice: str


def measured(table: Table, context: Context, large: bool) -> Iterator[tuple[Shape, Result]]:
    """A fault costs only its own row."""
    for shape in shapes(large):
        call, take_answer = shape.prepare(context)
        try:
            seconds = median_seconds(call, BUDGET)
        except LibraryError as error:
            table.fail(f"{shape.title}: {error}")
            table.add(shape.title, FAILED)
            continue
        choice = context.main_step(shape.operation).name
        yield shape, Result(seconds, take_answer(), choice)


def one_thread(machine: Machine, table: Table) -> None:
    peers = ", ".join(map(release, ["rapidfuzz", "edlib", "hmmlearn", "numpy"]))
    open_table(table, f"One thread of {machine.cpu}; {peers}.")
    with Context(machine.build, "cpu", 1) as context:
        for shape, ours in measured(table, context, large=False):
            add_row(table, shape.title, ours.seconds, shape.rival(ours.answer), ours.choice)
        array_rows(machine, table, context)


def torbi_cells(table: Table, shape: Shape, ours: Result) -> list[str]:
    if not shape.for_torbi or not is_installed("torbi"):
        return ["", "", ""]
    result = viterbi_trials.Result(ours.seconds, viterbi_calls.Decoding(**ours.answer), ours.choice)
    return ["torbi", *against_torbi(table, shape.for_torbi, result)]


def gpu(machine: Machine, table: Table) -> None:
    open_table(table, f"{machine.gpu}, already started; {release('torbi')}.")
    with Context(machine.build, "cuda") as context, Context(machine.build, "cpu") as cpu:
        for shape, ours in measured(table, context, large=True):
            call, take_answer = shape.prepare(cpu)
            call()
            same = are_equal(ours.answer, take_answer())
            time = table.checked(duration(ours.seconds), same, f"{shape.title}: the CPU disagrees")
            table.add(shape.title, time, *torbi_cells(table, shape, ours), f"`{ours.choice}`")
