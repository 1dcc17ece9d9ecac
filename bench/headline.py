"""What the README shows of the tables: the lines of its chart, and a few figures."""

from dataclasses import dataclass
from operator import attrgetter

from pages import PageError, Tables
from report import Table
from standings import CPU, GPU, OPERATIONS, OTHERS, Standing, read_standings

MOST_LOSSES = 6  # for each device
CAPTION = "The GPU is already started, and the data are in host memory unless a row says otherwise."
GENOMES = "*H. pylori* G27 and SJM180, 1.65 Mbp"
# The README's words for a figure, and the table and the work that it comes from.
FIGURES = [
    (
        "Edit distance of two *H. pylori* genomes of 1.65 Mbp",
        "edit-gpu",
        f"{GENOMES}, in host memory",
    ),
    ("The same", "edit-genome", GENOMES),
    ("Best hits of 10,000 reads in one of them", "search-gpu", "Best of 10,000 reads at 5% in G27"),
    (
        "Viterbi: 512 sequences of 200 steps and 1,440 states, in GPU memory",
        "viterbi-gpu",
        "512 x 200 steps of 1,440 states, float32",
    ),
    ("Pairs within 10° among 1 million galaxies", "pairs-gpu", "Patch of 1 million"),
    ("The same among 200,000", "pairs-cpu", "Patch of 200,000"),
    ("Sort of 2^28 uint32, in GPU memory", "sort-gpu", "2^28 uint32"),
]
by_speed_up = attrgetter("speed_up")


@dataclass
class Line:
    standing: Standing
    among: list[float]  # the speed-ups of all the rows that it stands for


@dataclass
class Section:
    title: str
    hardware: str
    lines: list[Line]
    verdict: str
    losses: list[Line]


def typical(rows: list[Standing]) -> Line:
    """The median, or the lower of two, so that no row is picked for its looks."""
    ranked = sorted((row for row in rows if row.peer), key=by_speed_up)
    middle = ranked[(len(ranked) - 1) // 2] if ranked else rows[0]
    return Line(middle, [row.speed_up for row in ranked])


def verdict(losses: int, rows: int) -> str:
    shown = f"; the worst {MOST_LOSSES}:" if losses > MOST_LOSSES else ":" if losses else ""
    return f"Slower than the peer in {losses or 'none'} of {rows} rows{shown}"


def section(tables: Tables, device: str) -> Section:
    rows, others = (
        [row for row in read_standings(tables, sources) if row.device == device]
        for sources in (OPERATIONS, OTHERS)
    )
    operations = dict.fromkeys(row.operation for row in rows)
    lines = [typical([row for row in rows if row.operation == name]) for name in operations]
    contested = [row for row in rows + others if row.peer]
    losses = sorted((row for row in contested if row.speed_up < 1), key=by_speed_up)
    worst = [Line(row, []) for row in losses[:MOST_LOSSES]]
    title = "GPU against GPU" if device == GPU else "One CPU thread against one"
    return Section(title, rows[0].hardware, lines, verdict(len(losses), len(contested)), worst)


def sections(tables: Tables) -> list[Section]:
    return [section(tables, device) for device in (GPU, CPU)]


def figures(tables: Tables) -> Table:
    standings = {(row.key, row.work): row for row in read_standings(tables, OPERATIONS)}
    table = Table("headline", CAPTION)
    table.header = ["Work", "On", "Time", "Against the fastest peer there"]
    for title, key, work in FIGURES:
        if not (row := standings.get((key, work))):
            raise PageError(f"the table {key} has no row for {work!r}, which the README shows")
        place = row.hardware if row.device == GPU else f"One thread of {row.hardware}"
        against = f"{row.times()} {row.peer}" if row.peer else "none timed"
        table.rows.append([title, place, row.time, against])
    return table
