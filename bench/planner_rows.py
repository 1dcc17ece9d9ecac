"""Reads what bench/native/sweep_planner.c writes."""

from collections.abc import Iterable
from dataclasses import dataclass, field

CHOICES = ("untuned", "tuned", "thorough")


@dataclass(frozen=True)
class Row:
    role: str  # one of CHOICES, or how the sweep came to time it
    setting: str
    threads: int
    predicted: float
    seconds: float
    planning: float
    steps: int
    left_out: int


@dataclass
class Shape:
    constants: tuple[float, ...]
    operation: str
    device: str
    seed: int
    index: int
    count: int
    description: str
    rows: list[Row] = field(default_factory=list)

    def having(self, *roles: str) -> list[Row]:
        return [row for row in self.rows if row.role in roles]

    def choice(self, state: str) -> Row:
        return self.having(state)[0]

    @property
    def best(self) -> float:
        """The seconds of the fastest plan in the final."""
        return min(row.seconds for row in self.having("finalist", *CHOICES))


def read_shapes(lines: Iterable[str]) -> list[Shape]:
    """Those whose sweep reached its end."""
    shapes: dict[tuple[object, ...], Shape] = {}
    constants: tuple[float, ...] = ()
    for line in lines:
        if line.startswith("#"):
            constants = tuple(map(float, line.split()[1:]))
        elif line.count("\t") == 13:
            operation, device, seed, index, count, description, *cells = line.split("\t")
            key = constants, operation, device, int(seed), int(index), int(count), description
            role, setting, threads, predicted, seconds, planning, steps, left_out = cells
            times = float(predicted), float(seconds), float(planning)
            row = Row(role, setting, int(threads), *times, int(steps), int(left_out))
            shapes.setdefault(key, Shape(*key)).rows.append(row)
    return [shape for shape in shapes.values() if shape.having("finalist")]
