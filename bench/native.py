"""The library that is built from bench/native/, through ctypes."""

import ctypes as c
from pathlib import Path

from library import Context, LibraryError, struct

LIBRARIES = ["truewarp", "CUB", "CUB's segmented radix sort", "Thrust"]
OPERATIONS = ["scan", "compact", "sort"]
PATTERNS = ["random", "positive", "sorted", "constant", "few"]

CJob = struct(
    **dict.fromkeys(["library", "operation", "type", "memory"], c.c_int),
    **dict.fromkeys(["count", "value_size", "segments"], c.c_int),
    **dict.fromkeys(["input", "values", "offsets", "narrow_offsets"], c.c_void_p),
    **dict.fromkeys(["output", "sorted_values", "kept"], c.c_void_p),
)


class Native:
    """Load it after a Context has loaded libtruewarp, which it needs."""

    def __init__(self, build: Path) -> None:
        self.library = c.CDLL(str(build / "libbench.so"))
        self.library.bench_message.restype = c.c_char_p

    def call(self, function: str, *arguments: object) -> None:
        if status := getattr(self.library, f"bench_{function}")(*arguments):
            raise LibraryError(status, self.library.bench_message().decode())

    def answer(self, function: str, *arguments: object) -> bool:
        """For the functions that end with a place for a yes or a no."""
        yes = c.c_int()
        self.call(function, *arguments, c.byref(yes))
        return bool(yes.value)

    def peer_scratch(self, job: c.Structure) -> int:
        size = c.c_size_t()
        self.call("peer_scratch", c.byref(job), c.byref(size))
        return size.value

    def time(
        self, job: c.Structure, context: Context, scratch: c.c_void_p, size: int, runs: int
    ) -> list[float]:
        """The times of up to `runs` calls: as many as start within 10 ms."""
        seconds = (c.c_double * runs)()
        memory = scratch, c.c_size_t(size)
        self.call("time", c.byref(job), context.handle, *memory, runs, c.c_double(0.01), seconds)
        return [time for time in seconds if time]
