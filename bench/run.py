"""Times truewarp beside its peers, checks that the answers agree, and writes tables and charts."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import align
import catalogues
import charts
import edit
import maxplus
import pairs
import pairs_study
import planner
import planner_commands
import portions
import primitives_cpu
import primitives_gpu
import python_bulk
import python_peers
import ranks
import search_cpu
import search_gpu
import shapes
import streaming
import studies
import viterbi_cpu
import viterbi_gpu
import viterbi_study
from machine import Machine, copies, inspect
from pages import PAGES, PageError, write_table
from report import Table

# The function that fills each table, and whether it needs a GPU.
TABLES: dict[str, tuple[Callable[[Machine, Table], None], bool]] = {
    "edit-gpu": (edit.gpu, True),
    "edit-memory": (edit.memory, True),
    "edit-cpu": (edit.one_thread, False),
    "edit-genome": (edit.genome, False),
    "edit-threads": (edit.all_threads, False),
    "search-matrix-gpu": (search_gpu.matrices, True),
    "search-gpu": (search_gpu.searches, True),
    "search-cpu": (search_cpu.one_thread, False),
    "align": (align.alignments, False),
    "viterbi-gpu": (viterbi_gpu.dense_models, True),
    "viterbi-genome": (viterbi_gpu.genomes, True),
    "viterbi-cpu": (viterbi_cpu.dense_models, False),
    "viterbi-pyin": (viterbi_cpu.pitch, False),
    "viterbi-study": (viterbi_study.study, True),
    "maxplus-gpu": (maxplus.gpu, True),
    "pairs-gpu": (pairs.gpu, True),
    "pairs-cpu": (pairs.one_thread, False),
    "pairs-jackknife": (pairs.jackknife, False),
    "pairs-study": (pairs_study.study, True),
    "catalogues": (catalogues.reading, False),
    "scan-gpu": (primitives_gpu.scan, True),
    "compact-gpu": (primitives_gpu.compact, True),
    "sort-gpu": (primitives_gpu.sort, True),
    "segments-gpu": (primitives_gpu.segments, True),
    "scan-cpu": (primitives_cpu.scans, False),
    "compact-cpu": (primitives_cpu.compactions, False),
    "sort-cpu": (primitives_cpu.sorts, False),
    "sort-threads": (primitives_cpu.threaded_sorts, False),
    "shapes-cpu": (shapes.one_thread, False),
    "shapes-gpu": (shapes.gpu, True),
    "scratch-gpu": (primitives_gpu.scratch, True),
    "scratch-cpu": (primitives_cpu.scratches, False),
    "scan-study": (studies.scans, True),
    "compact-study": (studies.compactions, True),
    "bitonic-study": (studies.bitonic, True),
    "portions": (portions.budgets, True),
    "streaming": (streaming.streams, False),
    "ranks": (ranks.efficiency, False),
    "copies": (copies, True),
    "python-small": (python_peers.small_calls, False),
    "python-import": (python_peers.importing, False),
    "python-peers": (python_peers.one_thread, False),
    "python-cpu": (python_bulk.cpu, False),
    "python-gpu": (python_bulk.gpu, True),
    "planner-gpu": (partial(planner.choices, "cuda"), True),
    "planner-cpu": (partial(planner.choices, "cpu"), False),
    "planner-fixed": (planner.fixed_settings, False),
    "planner-auto": (planner_commands.whole_commands, True),
    "planner-small": (planner.small_calls, False),
    "planner-other-gpu": (planner.other_gpu, True),
}
USUAL = [key for key in TABLES if key != "planner-other-gpu"]  # that one is for a second card


def measure(machine: Machine, key: str, pages: list[Path]) -> Table:
    table = Table(key)
    fill, needs_gpu = TABLES[key]
    if needs_gpu and not machine.gpu:
        print(f"skipped {key}: there is no GPU", file=sys.stderr)
    else:
        fill(machine, table)
    if table.rows:
        write_table(pages, table)
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(TABLES), default=USUAL)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--page", type=Path, nargs="+", default=PAGES)
    arguments = parser.parse_args()
    machine = inspect(arguments.build)
    sys.path.insert(0, str(arguments.build / "python"))
    failed = []
    try:
        failed += [key for key in arguments.only if measure(machine, key, arguments.page).failed]
    finally:  # a run that stops early has rewritten some tables too
        try:
            charts.redraw()
        except PageError as error:
            print(f"charts: FAILED: {error}", file=sys.stderr)
            failed.append("charts")
    if failed:
        raise SystemExit(f"there are failures in: {' '.join(failed)}")


if __name__ == "__main__":
    main()
