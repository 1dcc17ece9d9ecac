"""Draws the curves of a study, on logarithmic axes."""

import math
import textwrap
from itertools import cycle

from matplotlib import ticker
from matplotlib.axes import Axes

from canvas import COLOURS, GREY, canvas
from pages import chart_path, digest
from study_curves import Panel, Study

MARKERS = "os^Dvx+"


def tick(value: float, _: object) -> str:
    for scale, prefix in ((1e12, "T"), (1e9, "G"), (1e6, "M")):
        if value >= scale:
            return f"{value / scale:g} {prefix}"
    return f"{value:,g}"


def draw_panel(axes: Axes, panel: Panel) -> None:
    looks = cycle(zip(COLOURS, MARKERS, strict=True))
    for (name, curve), (colour, marker) in zip(panel.curves.items(), looks, strict=False):
        x, y = zip(*curve, strict=True)
        axes.plot(x, y, marker=marker, color=colour, label=name, ms=4, mfc="none", linewidth=1.2)
    axes.set(title=panel.title, xlabel=panel.x_label, ylabel=panel.y_label, xscale="log")
    sizes = sorted({x for curve in panel.curves.values() for x, _ in curve})
    values = [y for curve in panel.curves.values() for _, y in curve]
    if all(values):
        axes.set_yscale("log")
    else:  # with a place for zero
        least = 10 ** math.floor(math.log10(min(filter(None, values), default=1)))
        axes.set_yscale("symlog", linthresh=least)
        axes.set_ylim(-least / 2, 3 * max(*values, least))
    if sizes[-1] < 1e6:
        axes.set_xticks(sizes[:: math.ceil(len(sizes) / 6)])
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(tick)
        axis.set_minor_locator(ticker.NullLocator())
    axes.grid()


def draw_study(key: str, study: Study) -> None:
    with canvas(chart_path(key), (9.2, 3.8), digest(study)) as figure:
        one_unit = all(panel.y_label == study.panels[0].y_label != "" for panel in study.panels)
        grid = figure.subplots(1, len(study.panels), squeeze=False, sharey=one_unit)
        for axes, panel in zip(grid[0], study.panels, strict=True):
            draw_panel(axes, panel)
        grid[0][-1].legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        figure.supxlabel(textwrap.fill(study.caption, 150), color=GREY, size=8)
