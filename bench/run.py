"""Times truewarp beside its peers, checks that the answers agree, and writes the tables."""

import argparse
import sys
from pathlib import Path

import edit
from machine import copies, inspect
from report import Table, write_tables

# The function that fills each table, and whether it needs a GPU.
TABLES = {
    "edit-gpu": (edit.gpu, True),
    "edit-memory": (edit.memory, True),
    "edit-cpu": (edit.one_thread, False),
    "edit-genome": (edit.genome, False),
    "edit-threads": (edit.all_threads, False),
    "copies": (copies, True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(TABLES), default=list(TABLES))
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--page", type=Path, default=Path("docs/benchmarks.md"))
    arguments = parser.parse_args()
    machine = inspect(arguments.build)
    for key in arguments.only:
        fill, needs_gpu = TABLES[key]
        if needs_gpu and not machine.gpu:
            print(f"skipped {key}: there is no GPU", file=sys.stderr)
            continue
        table = Table(key)
        fill(machine, table)
        if table.rows:
            write_tables(arguments.page, [table])


if __name__ == "__main__":
    main()
