"""The planner's choices beside the best of all settings, on shapes that no fit has seen."""

import os
import subprocess
import time
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import geometric_mean, median

from machine import Machine
from planner_chart import draw_edit_model
from planner_rows import CHOICES, Shape, read_shapes
from report import Table, microseconds

OPERATIONS = ["edit", "search", "align", "viterbi", "maxplus", "pairs", "scan", "compact", "sort"]
SEED = 30000  # no fit may use it
SHAPES = 25
UNTIMED_SPEED = 1 / 20  # the most that a setting can have if the sweep left it out


@cache
def tune(build: Path, *options: str) -> float:
    """Its seconds."""
    began = time.perf_counter()
    subprocess.run(
        [build / "truewarp", "tune", *options, "-o", os.devnull], env=tuned(build), check=True
    )
    return time.perf_counter() - began


def tuned(build: Path) -> dict[str, str]:
    """The environment of a command that uses the benchmark's own profiles."""
    return {**os.environ, "XDG_CACHE_HOME": str(build.resolve() / "planner")}


@cache
def sweep(build: Path, device: str) -> list[Shape]:
    home = Path(tuned(build)["XDG_CACHE_HOME"])
    command = [build / "sweep_planner", device, home / "truewarp", SEED, SHAPES, *OPERATIONS]
    rows = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True)
    (home / f"{device}.tsv").write_text(rows.stdout)
    return read_shapes(rows.stdout.splitlines())


def shapes_of(machine: Machine, device: str, operation: str) -> list[Shape]:
    return [shape for shape in sweep(machine.build, device) if shape.operation == operation]


def hardware(machine: Machine, device: str) -> str:
    return str(machine.gpu) if device == "cuda" else f"{machine.threads} threads of {machine.cpu}"


def mean_and_worst(speeds: list[float]) -> str:
    return f"{geometric_mean(speeds):.1%} / {min(speeds):.0%}"


def choice_speeds(shapes: list[Shape], state: str) -> str:
    return mean_and_worst([shape.best / shape.choice(state).seconds for shape in shapes])


def median_error(shapes: list[Shape], state: str) -> str:
    rows = [shape.choice(state) for shape in shapes]
    return f"{median(abs(row.predicted / row.seconds - 1) for row in rows):.0%}"


def add_choices(machine: Machine, device: str, states: tuple[str, ...], table: Table) -> None:
    later = [state.capitalize() for state in states[1:]]
    table.header = ["Operation", "Speed, untuned", *later, "Error, untuned", *later, "Planning, us"]
    for operation in OPERATIONS:
        shapes = shapes_of(machine, device, operation)
        planning = [shape.choice("tuned").planning for shape in shapes]
        table.add(
            table.checked(operation, len(shapes) == SHAPES, f"{operation} lacks some shapes"),
            *(choice_speeds(shapes, state) for state in states),
            *(median_error(shapes, state) for state in states),
            f"{microseconds(median(planning))} / {microseconds(max(planning))}",
        )


def choices(device: str, machine: Machine, table: Table) -> None:
    quick, thorough = tune(machine.build), tune(machine.build, "--thorough")
    took = f"`tune` took {quick:.1f} s, and `--thorough` {thorough:.0f} s"
    table.caption = f"{hardware(machine, device)}. {took}."
    add_choices(machine, device, CHOICES, table)


def other_gpu(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}. `tune` took {tune(machine.build):.1f} s."
    add_choices(machine, "cuda", CHOICES[:2], table)


def best_fixed(shapes: list[Shape]) -> tuple[str, list[float]]:
    """The one setting that does best on all the shapes, and its speed on each."""
    speeds: dict[str, list[float]] = defaultdict(lambda: [UNTIMED_SPEED] * len(shapes))
    for i, shape in enumerate(shapes):
        for row in shape.having("setting"):
            speeds[row.setting][i] = min(shape.best / row.seconds, 1)
    return max(speeds.items(), key=lambda item: geometric_mean(item[1]))


def fixed_settings(machine: Machine, table: Table) -> None:
    tune(machine.build)
    devices = ["cuda", "cpu"] if machine.gpu else ["cpu"]
    table.caption = " and ".join(hardware(machine, device) for device in devices) + "."
    table.header = ["Operation", "Best fixed setting", "Its speed", "The untuned model's"]
    for device in devices:
        draw_edit_model(shapes_of(machine, device, "edit"), hardware(machine, device))
        for operation in OPERATIONS:
            shapes = shapes_of(machine, device, operation)
            setting, speeds = best_fixed(shapes)
            untuned = choice_speeds(shapes, "untuned")
            table.add(operation, f"`{setting}`", mean_and_worst(speeds), untuned)


def small_calls(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.cpu}; microseconds, with a new context's defaults."
    table.header = ["Work", "Library call", "Plain loop"]
    for line in subprocess.check_output([machine.build / "small_calls"], text=True).splitlines():
        name, *seconds = line.split("\t")
        table.add(name, *(microseconds(float(each)) for each in seconds))
