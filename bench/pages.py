"""The places of tables in the manual's pages: writing them, and reading their figures back."""

import hashlib
import re
from pathlib import Path

from report import Table

ROOT = Path(__file__).resolve().parent.parent
README = ROOT / "README.md"
PAGES = [*sorted((ROOT / "docs/benchmarks").glob("*.md")), ROOT / "docs/model.md"]
PLACE = re.compile(r"<!-- begin (?P<key>\S+) -->\n(?P<body>.*?)<!-- end (?P=key) -->", re.DOTALL)
UNITS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "M": 1e6, "G": 1e9, "T": 1e12}


class PageError(Exception):
    """The pages lack something that is drawn from them."""


class Row(dict[str, str]):
    """A table's cells by their columns."""

    def __init__(self, table: Table, cells: list[str]) -> None:
        if len(cells) != len(table.header):
            raise PageError(f"the row {cells[0]!r} does not fit the columns of {table.key}")
        super().__init__(zip(table.header, cells, strict=True))
        self.key, self.name = table.key, cells[0]

    def __missing__(self, column: str) -> str:
        raise PageError(f"the table {self.key} has no column {column!r}")

    def column(self, start: str) -> str:
        """The whole name of a column that goes on with a release or a count."""
        return next((column for column in self if column.startswith(start)), start)

    def number(self, column: str) -> float:
        """The figure that a cell starts with, in plain units: of `2^20`, `45.6 ms` or `1.5x`."""
        if power := re.fullmatch(r"2\^(\d+)([+-]\d+)?", self[column]):
            return float(2 ** int(power[1]) + int(power[2] or 0))
        if figure := re.match(r"(\d[\d,.]*(?:e[+-]\d+)?)(?: (\w+))?", self[column]):
            return float(figure[1].replace(",", "")) * UNITS.get(figure[2], 1)
        place = f"the row {self.name!r} of the table {self.key}"
        raise PageError(f"{place} has {self[column]!r} for a number under {column!r}")


class Tables(dict[str, Table]):
    def __missing__(self, key: str) -> Table:
        raise PageError(f"no page has the table {key}")

    def rows(self, key: str, may_be_empty: bool = False) -> list[Row]:
        if not self[key].rows and not may_be_empty:
            raise PageError(f"the table {key} has no rows")
        return [Row(self[key], cells) for cells in self[key].rows]


def parse_table(key: str, body: str) -> Table:
    lines = body.splitlines()
    caption = " ".join(line for line in lines if line and not line.startswith("|"))
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line[:1] == "|"]
    return Table(key, caption, cells[0] if cells else [], cells[2:])


def read_tables() -> Tables:
    places = (place for page in PAGES for place in PLACE.finditer(page.read_text("utf-8")))
    return Tables({place["key"]: parse_table(place["key"], place["body"]) for place in places})


def write_table(pages: list[Path], table: Table) -> None:
    """Replaces what stands between the table's markers, on the page that has them."""
    for page in pages:
        text = page.read_text("utf-8")
        for place in PLACE.finditer(text):
            if place["key"] == table.key:
                start, end = place.span("body")
                page.write_text(text[:start] + table.markdown() + text[end:], "utf-8")
                return
    raise SystemExit(f"no page has a place for the table {table.key}")


def chart_path(name: str) -> Path:
    return ROOT / f"docs/charts/{name}.svg"


def digest(content: object) -> str:
    """Of what a chart shows. Its file carries this, so a test can tell if the tables moved on."""
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]
