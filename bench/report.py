"""Tables, and the forms of the figures in them."""

import math
import sys
from dataclasses import dataclass, field

FAILED = "**failed**"


@dataclass
class Table:
    key: str
    caption: str = ""
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    failed: bool = False

    def add(self, *cells: str) -> None:
        self.rows.append([*cells, *[""] * (len(self.header) - len(cells))])
        print(f"{self.key}: {' | '.join(cells)}", flush=True)

    def fail(self, reason: str) -> None:
        self.failed = True
        print(f"{self.key}: FAILED: {reason}", file=sys.stderr, flush=True)

    def checked(self, cell: str, is_right: bool, reason: str) -> str:
        if not is_right:
            self.fail(reason)
        return cell if is_right else FAILED

    def markdown(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return f"{self.caption}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1e3 * seconds:.3g} ms"


def microseconds(seconds: float) -> str:
    value = 1e6 * seconds
    return f"{value:,.{0 if value >= 99.95 else 1 if value >= 0.995 else 2}f}"


def ratio(value: float) -> str:
    return f"{value:.2f}x" if value < 9.995 else f"{value:.1f}x"


def rate(per_second: float) -> str:
    value = float(f"{per_second:.3g}")
    scale, prefix = (1e12, "T") if value >= 1e12 else (1e9, "G") if value >= 1e9 else (1e6, "M")
    return f"{value / scale:g} {prefix}"


def power(count: int) -> str:
    """A count at or just beside a power of two as 2^20 or 2^20-3, and any other in full."""
    exponent = round(math.log2(count))
    rest = count - 2**exponent
    return f"{count:,}" if abs(rest) > 3 else f"2^{exponent}{rest:+}".removesuffix("+0")
