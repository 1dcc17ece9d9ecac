"""The cost models as functions of their marked numbers, through bench/native/replay.c."""

import ctypes as c
import json
import re
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from planner_rows import Shape

Numbers = NDArray[np.float64]
ROOT = Path(__file__).resolve().parent.parent
MARK = re.compile(r"TW_FIT\(([0-9.e+-]+)\)")
DEVICES = {"cpu": 1, "cuda": 2}


@dataclass
class Mark:
    path: Path
    text: str


def marked_sources() -> list[Path]:
    return [path for path in sorted(ROOT.glob("src/**/*.c")) if MARK.search(path.read_text())]


def read_marks() -> list[Mark]:
    return [
        Mark(path, text) for path in marked_sources() for text in MARK.findall(path.read_text())
    ]


def substituted(replacements: list[str]) -> dict[Path, str]:
    """The marked sources, with a replacement for each mark in turn."""
    rest = iter(replacements)
    return {path: MARK.sub(lambda _: next(rest), path.read_text()) for path in marked_sources()}


def write_marks(values: Numbers, before: Numbers) -> None:
    """Rewrites those that have changed."""
    literals = [
        f"TW_FIT({float(f'{value:.3g}')!r})" if value != old else f"TW_FIT({mark.text})"
        for mark, value, old in zip(read_marks(), values, before, strict=True)
    ]
    for path, text in substituted(literals).items():
        if text != path.read_text():
            path.write_text(text)


def build_library(build: Path, count: int) -> Path:
    """The marked sources take the place of their objects in the static library."""
    folder = build / "replay"
    folder.mkdir(exist_ok=True)
    sources = [ROOT / "bench/native/replay.c", folder / "fitted.c"]
    sources[1].write_text(f'__attribute__((visibility("default"))) double tw_fitted[{count}];')
    for path, text in substituted([f"tw_fitted[{i}]" for i in range(count)]).items():
        sources.append(folder / "_".join(path.relative_to(ROOT).parts))
        sources[-1].write_text(f"extern double tw_fitted[];\n{text}")
    commands = json.loads((build / "compile_commands.json").read_text())
    command = next(entry["command"] for entry in commands if entry["file"].endswith("machine.c"))
    compiler, *flags = shlex.split(command)
    flags = [flag for flag in flags if flag.startswith(("-I", "-D", "-f", "-std", "-O"))]
    library = folder / "libreplay.so"
    links = [f"{build}/libtruewarp.a", "-Wl,--wrap=tw_run_parts,-Bsymbolic", "-lm", "-ldl"]
    subprocess.run([compiler, *flags, "-shared", "-o", library, *sources, *links], check=True)
    return library


class Replay:
    def __init__(self, build: Path) -> None:
        self.marks = read_marks()
        self.library = c.CDLL(str(build_library(build.resolve(), len(self.marks))))
        self.library.replay_open.restype = self.library.replay_plan.restype = c.c_void_p
        array = (c.c_double * len(self.marks)).in_dll(self.library, "tw_fitted")
        self.values: Numbers = np.ctypeslib.as_array(array)
        self.values[:] = [float(mark.text) for mark in self.marks]

    def open(self, shape: Shape) -> c.c_void_p:
        """NULL if the call plans nothing."""
        constants = (c.c_double * len(shape.constants))(*shape.constants)
        identity = DEVICES[shape.device], shape.seed, shape.index, shape.count
        return c.c_void_p(self.library.replay_open(shape.operation.encode(), *identity, constants))

    def predictor(self, plans: list[tuple[c.c_void_p, str]]) -> Callable[[], Numbers]:
        """For the seconds of each setting on its opened shape, with the values of the moment."""
        pointers = c.c_void_p * len(plans)
        shapes = pointers(*(shape for shape, _ in plans))
        parsed = pointers(*(self.library.replay_plan(s, text.encode()) for s, text in plans))

        def predict() -> Numbers:
            seconds = np.empty(len(plans))
            self.library.replay_predict(len(plans), shapes, parsed, c.c_void_p(seconds.ctypes.data))
            return seconds

        return predict
