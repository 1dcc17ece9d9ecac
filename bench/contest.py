"""Times several ways of doing one job in turn, and checks each against the first that can do it."""

import ctypes as c
import statistics
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from isolation import CrashError, isolated
from library import GPU_FAILED, TYPES, UNSUPPORTED, Context, LibraryError, address
from native import LIBRARIES, OPERATIONS, PATTERNS, CJob, Native

ROUNDS = 3
RUNS = 11  # in a round
ENOUGH_SECONDS = 0.2  # after which an entrant sits out the later rounds
POISON = 0xA5
TOLERANCE = 1e-3  # relative, for the float sums of peers


@dataclass(frozen=True)
class Problem:
    operation: str
    type: str
    count: int
    pattern: str = "random"
    value_size: int = 0
    segments: str = ""  # a length, a range of them such as "1-512", or "skewed"

    @property
    def item_size(self) -> int:
        return np.dtype(self.type).itemsize

    @property
    def sums_floats(self) -> bool:
        return self.operation == "scan" and self.type.startswith("float")

    @property
    def in_cub(self) -> bool:
        """Whether bench/native/peers.cu has the call."""
        extras = bool(self.segments) + bool(self.value_size)
        return extras <= (self.operation == "sort" and self.type.startswith("uint"))

    def offsets(self) -> NDArray[np.int64]:
        """Skewed segments have 1 to 31 keys, but for four that hold half of the array."""
        skewed = self.segments == "skewed"
        bounds = [1, 31] if skewed else [int(bound) for bound in self.segments.split("-")]
        least, most = bounds[0], bounds[-1]
        lengths = np.random.default_rng(0).integers(
            least, most + 1, 2 * self.count // (least + most) + 1
        )
        if skewed:
            lengths[np.arange(4) * len(lengths) // 9] = self.count // 8
        ends = np.cumsum(lengths)
        return np.concatenate([[0], ends[ends < self.count], [self.count]])


@dataclass(frozen=True)
class Entrant:
    library: str = "truewarp"
    variant: str | None = None
    device: str = "cuda"
    threads: int = 0
    with_copies: bool = False  # on the GPU, from and to host memory
    timed: bool = True

    @property
    def on_host(self) -> bool:
        return self.device == "cpu" or self.with_copies


CUB, SEGMENTED_RADIX, THRUST = (Entrant(library) for library in LIBRARIES[1:])
PLANNED = Entrant()


@dataclass
class Result:
    times: list[float] = field(default_factory=list)
    fault: str = ""  # why there is no time to report
    unsupported: bool = False
    choice: str = ""
    predicted_seconds: float = 0
    scratch_bytes: int = 0

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)


class Contest:
    """A problem's arrays. All that a call writes lies in one block, with the count kept last."""

    def __init__(self, native: Native, gpu: Context, cpu: Context, problem: Problem) -> None:
        self.native, self.gpu, self.cpu, self.problem = native, gpu, cpu, problem
        count = problem.count
        self.values_at = -(-count * problem.item_size // 256) * 256
        self.kept_at = self.values_at + -(-count * problem.value_size // 256) * 256
        self.size = self.kept_at + 8
        self.input, self.expected, self.found = (gpu.allocate(self.size) for _ in range(3))
        self.has_answer = False
        self.scratch: dict[int, c.c_void_p] = {}
        pattern = "positive" if problem.sums_floats else problem.pattern
        native.call("draw", TYPES[problem.type], self.input, count, PATTERNS.index(pattern), 0)
        if problem.value_size:
            values = c.c_void_p((self.input.value or 0) + self.values_at)
            native.call("draw", TYPES[f"uint{8 * problem.value_size}"], values, count, 0, 1)
        self.offsets = problem.offsets() if problem.segments else np.zeros(1, np.int64)
        self.gpu_offsets = [
            gpu.to_gpu(self.offsets.astype(width)) if problem.segments else None
            for width in (np.int64, np.int32)
        ]

    @cached_property
    def host_input(self) -> NDArray[np.uint8]:
        array = np.empty(self.size, np.uint8)
        self.gpu.download(array, self.input)
        return array

    @cached_property
    def host_output(self) -> NDArray[np.uint8]:
        return np.empty(self.size, np.uint8)

    def job(self, entrant: Entrant, output: c.c_void_p) -> c.Structure:
        problem = self.problem
        inputs, offsets = self.input, self.gpu_offsets[0]
        if entrant.on_host:
            inputs, output = address(self.host_input), address(self.host_output)
            offsets = offsets and address(self.offsets)
        job: c.Structure = CJob(
            library=LIBRARIES.index(entrant.library),
            operation=OPERATIONS.index(problem.operation),
            type=TYPES[problem.type],
            memory=not entrant.on_host,
            count=problem.count,
            value_size=problem.value_size,
            segments=len(self.offsets) - 1,
            input=inputs,
            values=(inputs.value or 0) + self.values_at,
            offsets=offsets,
            narrow_offsets=self.gpu_offsets[1],
            output=output,
            sorted_values=(output.value or 0) + self.values_at,
            kept=(output.value or 0) + self.kept_at,
        )
        return job

    def time(self, entrant: Entrant, result: Result, output: c.c_void_p, runs: int) -> list[float]:
        job = self.job(entrant, output)
        if entrant.library != "truewarp":
            size = result.scratch_bytes = self.native.peer_scratch(job)
            if size not in self.scratch:
                self.scratch[size] = self.gpu.allocate(size)
            return self.native.time(job, self.gpu, self.scratch[size], size, runs)
        context = self.cpu if entrant.device == "cpu" else self.gpu
        context.call("tw_set_threads", entrant.threads)
        context.force(self.problem.operation, entrant.variant)
        times = self.native.time(job, context, c.c_void_p(), 0, runs)
        step = context.last_variant()
        result.choice, result.predicted_seconds = step.name, step.predicted_seconds
        result.scratch_bytes = context.info().gpu_pool_peak_bytes
        return times

    def agrees(self, entrant: Entrant) -> bool:
        problem, arrays = self.problem, (self.found, self.expected)
        if problem.sums_floats and entrant.library != "truewarp":
            limit = c.c_double(TOLERANCE)
            return self.native.answer("close", TYPES[problem.type], *arrays, problem.count, limit)
        # Thrust returns its count to the host. A wrong one would show in the poison that is left.
        size = self.kept_at if entrant.library == "Thrust" else self.size
        return self.native.answer("equal", *arrays, c.c_size_t(size))

    def time_and_check(self, entrant: Entrant, result: Result, runs: int) -> list[float]:
        output = self.found if self.has_answer else self.expected
        self.native.call("set", output, POISON, c.c_size_t(self.size))
        if entrant.on_host:
            self.host_output.fill(POISON)
        times = self.time(entrant, result, output, runs)
        if entrant.on_host:
            self.gpu.upload(output, self.host_output)
        if self.has_answer and not self.agrees(entrant):
            result.fault = "wrong answer"
        self.has_answer = True
        return times

    def take_turn(self, entrant: Entrant, result: Result, warmed: bool) -> None:
        """Calls on host memory are checked only as they warm up: that takes a copy."""
        try:
            if not warmed:
                self.time_and_check(entrant, result, 1)
            elif entrant.timed and not result.fault and sum(result.times) < ENOUGH_SECONDS:
                result.times += (
                    self.time(entrant, result, self.found, RUNS)
                    if entrant.on_host
                    else self.time_and_check(entrant, result, RUNS)
                )
        except LibraryError as error:
            if error.status == GPU_FAILED:
                raise CrashError(str(error), entrant) from error
            result.fault, result.unsupported = str(error), error.status == UNSUPPORTED


def hold(build: Path, problem: Problem, entrants: list[Entrant], rounds: int) -> list[Result]:
    with Context(build, "cuda") as gpu, Context(build, "cpu") as cpu:
        contest = Contest(Native(build), gpu, cpu, problem)
        results = [Result() for _ in entrants]
        for turn in range(1 + rounds):
            for entrant, result in zip(entrants, results, strict=True):
                contest.take_turn(entrant, result, turn > 0)
        return results


def compare(build: Path, problem: Problem, entrants: list[Entrant]) -> list[Result]:
    """A result for each entrant. If one crashes the GPU, the rest start again without it."""
    limit = 15 + problem.count * len(entrants) / 5e7
    try:
        return isolated(limit, hold, build, problem, entrants, ROUNDS)
    except CrashError as crash:
        if crash.culprit not in entrants[1:]:
            return [Result(fault=crash.message) for _ in entrants]
        place = entrants.index(crash.culprit)
        results = compare(build, problem, entrants[:place] + entrants[place + 1 :])
        results.insert(place, Result(fault=crash.message))
        return results
