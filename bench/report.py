"""Tables, and their places in a Markdown page."""

import re
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Table:
    key: str
    caption: str = ""
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)

    def add(self, *cells: str) -> None:
        self.rows.append(list(cells))
        print(f"{self.key}: {' | '.join(cells)}", flush=True)

    def markdown(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return f"{self.caption}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1e3 * seconds:.3g} ms"


def write_tables(page: Path, tables: list[Table]) -> None:
    """Replaces what stands between each table's markers. Other tables stay as they are."""
    text = page.read_text()
    for table in tables:
        begin, end = f"<!-- begin {table.key} -->\n", f"<!-- end {table.key} -->"
        place = re.search(f"{begin}(.*?){end}", text, re.DOTALL)
        if not place:
            raise SystemExit(f"{page} has no place for the table {table.key}")
        text = text[: place.start(1)] + table.markdown() + text[place.end(1) :]
    page.write_text(text)
