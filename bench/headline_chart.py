"""Draws truewarp's speed against its peers: a line for each operation, and one for each loss."""

import textwrap

from matplotlib import ticker
from matplotlib.axes import Axes

from canvas import BLUE, GREY, RED, canvas
from headline import Line, Section
from pages import chart_path, digest

WIDTH, LINE_HEIGHT, FOOT = 9.2, 0.165, 0.5  # inches
# Across the figure, from 0 to 1.
OPERATION, WORK, PLOT, SPEED_UP, PEER = 0.012, 0.125, (0.5, 0.81), 0.865, 0.872
WORK_LETTERS = 60
KEY = (
    "Times as fast as the fastest peer. A bar is the median row of an operation's tables, "
    "and the dots are all its rows."
)


def write(axes: Axes, x: float, y: float, text: str, colour: str = "black", **font: str) -> None:
    note = axes.annotate(text, (x, y), xycoords=("figure fraction", "data"), annotation_clip=False)
    note.set(va="center", color=colour, **font)


def draw_line(axes: Axes, y: float, line: Line, usual_hardware: str) -> None:
    row = line.standing
    colour = BLUE if row.speed_up >= 1 else RED
    elsewhere = "" if row.hardware == usual_hardware else f", on {row.hardware.split(' (')[0]}"
    work = row.work.replace("*", "").replace("`", "")
    work = textwrap.shorten(work, max(WORK_LETTERS - len(elsewhere), 20), placeholder="…")
    write(axes, OPERATION, y, row.operation)
    write(axes, WORK, y, work + elsewhere, GREY)
    if not row.peer:
        write(axes, SPEED_UP, y, row.time, GREY, ha="right")
        write(axes, PEER, y, "no peer timed", GREY)
        return
    axes.barh(y, row.speed_up - 1, 0.7, left=1, color=colour, alpha=0.4 if line.among else 1)
    axes.plot(line.among, [y] * len(line.among), ".", color="#123", markersize=3)
    write(axes, SPEED_UP, y, row.times(), colour, ha="right", weight="bold")
    write(axes, PEER, y, row.peer)


def draw_section(axes: Axes, y: float, section: Section) -> float:
    write(axes, OPERATION, y, f"{section.title}: {section.hardware}", weight="bold")
    for place, line in enumerate(section.lines, 1):
        draw_line(axes, y + place, line, section.hardware)
    y += len(section.lines) + 1.2
    write(axes, OPERATION, y, section.verdict, RED if section.losses else GREY)
    for place, line in enumerate(section.losses, 1):
        draw_line(axes, y + place, line, section.hardware)
    return y + len(section.losses) + 1.8


def draw_headline(sections: list[Section]) -> None:
    lines = [line for section in sections for line in section.lines + section.losses]
    gains = [gain for line in lines for gain in (*line.among, line.standing.speed_up) if gain]
    height = LINE_HEIGHT * (len(lines) + 3 * len(sections)) + FOOT
    with canvas(chart_path("speed"), (WIDTH, height), digest(sections)) as figure:
        figure.set_layout_engine("none")
        axes = figure.add_axes((PLOT[0], FOOT / height, PLOT[1] - PLOT[0], 1 - FOOT / height))
        y = 1.0
        for section in sections:
            y = draw_section(axes, y, section)
        axes.set(xscale="log", xlim=(min(0.5, 0.8 * min(gains)), 1.3 * max(gains)))
        axes.set(ylim=(y - 1, 0), yticks=[], axisbelow=True)
        axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter("{x:g}x")
        axes.xaxis.set_minor_locator(ticker.NullLocator())
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
        axes.axvline(1, color="black", linewidth=0.8)
        figure.text(1 - OPERATION, 0.1 / height, KEY, ha="right", color=GREY)
