"""The look of every chart, and its file: the same bytes for the same figures, with real text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import style
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, RED, GREY = "#0072b2", "#d55e00", "#555555"
COLOURS = [BLUE, RED, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", GREY]
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "truewarp",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],  # of like widths
    "font.size": 8,
    "figure.facecolor": "white",  # opaque, for dark pages
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e4e4e4",
    "text.parse_math": False,
}


@contextmanager
def canvas(path: Path, inches: tuple[float, float], identifier: str = "") -> Iterator[Figure]:
    with style.context(STYLE, after_reset=True):
        figure = Figure(figsize=inches, layout="constrained")
        yield figure
        metadata = {"Date": None, "Creator": None, "Identifier": identifier or None}
        figure.savefig(path, metadata=metadata)
