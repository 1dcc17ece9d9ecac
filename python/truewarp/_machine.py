"""What the machine can do: its description, tuning and the self-test."""

from dataclasses import dataclass

from . import _native
from ._arguments import whole
from ._job import Job, Progress, release_memory


@dataclass(frozen=True)
class Info:
    """A build and a machine.

    `gpu_kernels` names the architectures that were compiled, and is empty in a build without nvcc.
    If `gpu` is None, `gpu_problem` says why. A profile is the path of the one in use, or None.
    """

    instruction_set: str
    threads: int
    gpu_kernels: str
    gpu: str | None
    gpu_problem: str | None
    gpu_bytes: int
    cpu_profile: str | None
    gpu_profile: str | None


@dataclass(frozen=True)
class Verdict:
    """How a variant did in the self-test: "passed", "failed" or "skipped", after so many checks."""

    operation: str
    variant: str
    outcome: str
    checks: int
    detail: str


def info(*, device: str = "auto") -> Info:
    """Describe the machine. This starts the GPU, unless `device` is "cpu"."""
    with Job("info", (), device, None, None) as job:
        return Info(*job.run(_native.info, plans=False))


def tune(
    *,
    thorough: bool = False,
    seconds: float = 100,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> None:
    """Measure the machine for the cost model, and save the profiles that later calls read.

    It takes a few seconds, is never needed, and never changes a result. `thorough` also times the
    most promising variants of every operation, for about `seconds` in all.
    """
    with Job("tune", (), device, threads, progress) as job:
        try:
            job.run(_native.tune, thorough, seconds, plans=False)
        finally:
            release_memory()  # new contexts read the new profiles


def selftest(
    *, seed: int = 0, device: str = "auto", threads: int | None = None, progress: Progress = None
) -> list[Verdict]:
    """Compare every variant of every operation with the plain reference, on random input."""
    with Job("selftest", (), device, threads, progress) as job:
        rows = job.run(_native.selftest, whole("seed", seed, 0, 2**64 - 1), plans=False)
        return [Verdict(*row) for row in rows]
