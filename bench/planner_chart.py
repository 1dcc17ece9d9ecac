"""Draws the predicted and the measured time of edit distance over the words of a tile."""

import re
from collections import defaultdict

from matplotlib import ticker
from matplotlib.axes import Axes

from canvas import canvas
from pages import ROOT
from planner_rows import Row, Shape

PANELS = 6  # for the largest shapes, whatever they show
COLOURS = {"warp": "C0", "wavefront": "C1", "bands": "C0", "strips": "C1", "pipeline": "C2"}


def series_of(shape: Shape) -> dict[str, dict[int, Row]]:
    """For each kernel and count of words, the setting that the model prefers."""
    series: dict[str, dict[int, Row]] = defaultdict(dict)
    for row in sorted(shape.having("setting"), key=lambda row: row.predicted):
        if match := re.match(r"\w+-(\w+):words=(\d+)", row.setting):
            series[match[1]].setdefault(int(match[2]), row)
    return series


def draw_shape(axes: Axes, shape: Shape) -> None:
    series = series_of(shape)
    for kernel, rows in sorted(series.items()):
        words = sorted(rows)
        colour = COLOURS[kernel]
        axes.plot(words, [1e3 * rows[w].predicted for w in words], "_-", color=colour, label=kernel)
        axes.plot(words, [1e3 * rows[w].seconds for w in words], "o", color=colour, markersize=4)
    axes.set(xscale="log", yscale="log", xlabel="words a lane", ylabel="ms")
    axes.set_title(shape.description.replace(" letters", "\nletters"), fontsize=8)
    axes.set_xticks(sorted({w for rows in series.values() for w in rows}))
    axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 1.5, 2, 3, 5, 7)))
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter("{x:g}")
        axis.set_minor_locator(ticker.NullLocator())
    axes.legend(frameon=False)


def draw_edit_model(shapes: list[Shape], hardware: str) -> None:
    with canvas(ROOT / f"docs/edit-model-{shapes[0].device}.svg", (9, 5.6)) as figure:
        figure.suptitle(f"{hardware}: lines are predicted, dots measured")
        for place, shape in enumerate(shapes[-PANELS:], 1):
            draw_shape(figure.add_subplot(2, PANELS // 2, place), shape)
