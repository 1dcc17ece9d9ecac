"""The table of the (max, +) product on the GPU, beside what the arithmetic alone allows."""

import ctypes as c
import math

import numpy as np

from library import TYPES, Context
from machine import Machine
from report import Table, duration, rate
from timing import median_seconds

SHAPES = [(512, 1440, 1440), (4096, 4096, 4096)]  # rows, columns, depth
# Updates a second of a tile that stays in registers, measured on an H100.
CEILINGS = {"int32": 16.2e12, "float32": 13.0e12, "float64": 5.0e12}
# The calls only queue their work. This much of it makes the one wait a small part of the time.
QUEUED_UPDATES = 1e11
CHECKED_ROWS = 8


def add_row(table: Table, context: Context, shape: tuple[int, int, int], number: str) -> None:
    rows, columns, depth = shape
    random = np.random.default_rng(0)
    a = random.uniform(-1e6, 0, (rows, depth)).astype(number)
    b = random.uniform(-1e6, 0, (depth, columns)).astype(number)
    found = np.ones((rows, columns), number)
    memory = [context.to_gpu(array) for array in (a, b, found)]
    calls = math.ceil(QUEUED_UPDATES / math.prod(shape))
    arguments = 1, TYPES[number], *map(c.c_int64, shape), *memory

    def work() -> None:
        for _ in range(calls):
            context.call("tw_max_plus", *arguments)
        context.download(found[:1, :1], memory[2])

    seconds = median_seconds(work, 0.1) / calls
    choice = context.last_variant().name
    context.download(found, memory[2])
    sample = np.linspace(0, rows - 1, CHECKED_ROWS, dtype=int)
    agree = all(np.array_equal(found[i], (a[i, :, None] + b).max(axis=0)) for i in sample)
    title, speed = " x ".join(f"{size:,}" for size in shape), math.prod(shape) / seconds
    time = table.checked(duration(seconds), agree, f"{title}, {number}: NumPy disagrees")
    ceiling = f"{speed / CEILINGS[number]:.0%} of {rate(CEILINGS[number])}"
    table.add(title, number, time, rate(speed), ceiling, f"`{choice}`")


def gpu(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu}; matrices in GPU memory."
    table.header = ["Rows x columns x depth", "Type", "Time", "Updates a second"]
    table.header += ["Of an H100's ceiling", "Chosen"]
    with Context(machine.build, "cuda") as context:
        for shape in SHAPES:
            for number in CEILINGS:
                add_row(table, context, shape, number)
