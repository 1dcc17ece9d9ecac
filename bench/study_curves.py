"""Reads the tables of the studies as curves."""

from dataclasses import dataclass

from pages import PageError, Row, Tables

Curve = list[tuple[float, float]]


@dataclass
class Panel:
    title: str
    x_label: str
    y_label: str
    curves: dict[str, Curve]


@dataclass
class Study:
    caption: str
    panels: list[Panel]


def curve(rows: list[Row], x: str, y: str) -> Curve:
    return [(row.number(x), row.number(y)) for row in rows]


def rows_where(tables: Tables, key: str, column: str, cell: str) -> list[Row]:
    if rows := [row for row in tables.rows(key) if row[column] == cell]:
        return rows
    raise PageError(f"the table {key} has no row with {cell!r} under {column!r}")


def ladder(tables: Tables, key: str, title: str) -> list[Panel]:
    # The sizes just under a power of two would lie on top of these.
    rows = [row for row in tables.rows(key) if row["n"].removeprefix("2^").isdigit()]
    if not rows:
        raise PageError(f"the table {key} has no row for a power of two")
    curves = {
        column if column.startswith(("CPU", "GPU")) else f"GPU, {column}": curve(rows, "n", column)
        for column in tables[key].header[1:]
    }
    return [Panel(title, "numbers", "microseconds", curves)]


def bitonic(tables: Tables) -> list[Panel]:
    columns = {"Serial, on one CPU thread": "Serial", "Bitonic, on the GPU": "Bitonic"}
    curves = {name: curve(tables.rows("bitonic-study"), "N", y) for name, y in columns.items()}
    return [Panel("Bitonic sort", "keys", "microseconds", curves)]


def products(tables: Tables) -> list[Panel]:
    columns = ["Serial", "Product in global memory", "Product in shared memory", "Planner"]
    panels = []
    for count, title in (("1", "One sequence"), ("512", "512 sequences")):
        rows = rows_where(tables, "viterbi-study", "Sequences", count)
        curves = {column: curve(rows, "States", column) for column in columns}
        panels.append(Panel(title, "states", "updates a second", curves))
    return panels


def narrow_bins(tables: Tables) -> list[Panel]:
    kinds = ["float32", "32-bit integer", "Recycled", "truewarp"]
    rows = {kind: rows_where(tables, "pairs-study", "Bins", kind) for kind in kinds}
    return [
        Panel(column, "points", "", {kind: curve(rows[kind], "Points", column) for kind in kinds})
        for column in ("Counts lost", "Error in w", "Time, ms")
    ]


def studies(tables: Tables) -> dict[str, Study]:
    panels = {
        "scan-study": ladder(tables, "scan-study", "Scan"),
        "compact-study": ladder(tables, "compact-study", "Compaction"),
        "bitonic-study": bitonic(tables),
        "viterbi-study": products(tables),
        "pairs-study": narrow_bins(tables),
    }
    return {key: Study(tables[key].caption, panels[key]) for key in panels}
