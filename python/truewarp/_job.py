"""Runs the library's functions, on contexts that are lent to one call at a time."""

import os
import re
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import _native
from ._arguments import whole
from ._frameworks import space_of
from ._progress import ProgressLine
from ._spaces import HOST, Space

Progress: TypeAlias = bool | Callable[[float], object] | None

AUTO, CPU, CUDA = range(3)
DEVICES = {"auto": AUTO, "cpu": CPU, "cuda": CUDA}
MAX_THREADS = 1024
FORK_ADVICE = "; CUDA does not survive a fork, so start workers that need the GPU with 'spawn'"


@dataclass(frozen=True)
class Step:
    """A kernel, a copy or the start of the GPU. Its words may change between releases."""

    name: str
    work: str
    device: str
    bound: str
    predicted_seconds: float
    seconds: float


# For each GPU, the contexts that no call is using. The last has been used most lately.
idle: dict[int, list[object]] = {}
logs: ContextVar[tuple[list[Step], ...]] = ContextVar("logs", default=())
budget: ContextVar[int] = ContextVar("budget", default=0)
first_process = os.getpid()


def release_memory() -> None:
    """Give back the memory that is kept between calls, on the host and on the GPU."""
    idle.clear()


os.register_at_fork(after_in_child=release_memory)


@contextmanager
def explain() -> Iterator[list[Step]]:
    """Collect the steps of the calls that this thread makes inside the `with` block.

    The plain distance of one short pair has none.

    >>> with truewarp.explain() as steps:
    ...     _ = truewarp.sort([3, 1, 2], device="cpu")
    >>> [step.device for step in steps]
    ['cpu']
    """
    steps: list[Step] = []
    token = logs.set((*logs.get(), steps))
    try:
        yield steps
    finally:
        logs.reset(token)


@contextmanager
def gpu_memory(size: int | None) -> Iterator[None]:
    """Keep each call that this thread makes inside the `with` block to `size` bytes of GPU memory.

    With None, as outside any block, a call may take what is free. A larger job on host arrays is
    done in portions, with the same results.

    >>> with truewarp.gpu_memory(500 << 20):
    ...     truewarp.sort([3, 1, 2])
    array([1, 2, 3])
    """
    token = budget.set(0 if size is None else whole("size", size, 1, 2**63 - 1))
    try:
        yield
    finally:
        budget.reset(token)


def parse_device(device: object) -> tuple[int, int | None]:
    name = str(device)  # a torch.device spells itself this way too
    if name in DEVICES:
        return DEVICES[name], None
    if numbered := re.fullmatch("cuda:([0-9]{1,4})", name):
        return CUDA, int(numbered[1])
    raise ValueError(f"device must be 'auto', 'cpu', 'cuda' or 'cuda:N', not {device!r}")


class Job:
    """One call of a public function. `values` are its arguments that may be on a GPU."""

    def __init__(
        self,
        title: str,
        values: Iterable[Any],
        device: str,
        threads: int | None,
        progress: Progress,
    ) -> None:
        self.space = space_of(values)
        self.device, gpu = parse_device(device)
        if self.space.gpu is not None:
            if self.device == CPU or gpu not in (None, self.space.gpu):
                raise ValueError(
                    f"device is '{device}', but the arrays are on GPU {self.space.gpu}"
                )
            self.device, gpu = CUDA, self.space.gpu
        self.gpu = gpu or 0
        self.threads = 0 if threads is None else whole("threads", threads, 1, MAX_THREADS)
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise TypeError(f"progress must be True or a function, not {type(progress).__name__}")
        self.progress = ProgressLine(title) if progress is True else progress
        self.span = (0.0, 1.0)  # of the progress, for the next run
        self.work_ahead = 0.0

    def __enter__(self) -> "Job":
        self.scope = self.space.scope()
        self.scope.__enter__()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.scope.__exit__(None, None, None)
        if callable(self.progress) and failure is None:
            self.progress(1.0)
        if isinstance(self.progress, ProgressLine):
            self.progress.close()

    def report(self, fraction: float) -> None:
        start, width = self.span
        if callable(self.progress):
            self.progress(start + width * fraction)

    def run(self, function: Any, *arguments: Any, plans: bool = True) -> Any:
        """A function that `plans` works on the job's space, and the others on host memory."""
        space: Space = self.space if plans else HOST
        pool = idle.setdefault(self.gpu, [])
        try:
            context = pool.pop()
        except IndexError:
            context = _native.create()
        report = self.report if callable(self.progress) else None
        hears_signals = threading.current_thread() is threading.main_thread()
        try:
            place = self.device, self.gpu, self.threads, space is not HOST, space.stream
            _native.prepare(context, *place, budget.get(), self.work_ahead, report, hears_signals)
            result = space.call(function, context, arguments)
            warning = None if result else _native.message(context)
            for log in logs.get() if plans else ():
                log.extend(Step(*fields) for fields in _native.steps(context))
        except _native.GPUError as error:
            if os.getpid() != first_process and "initialization error" in str(error):
                raise _native.GPUError(f"{error}{FORK_ADVICE}") from None
            raise
        finally:
            pool.append(context)
        if warning:
            warnings.warn(warning, RuntimeWarning, stacklevel=2)
        return result
