"""Each job as a call of the C library and as one of the Python package, ready to be timed.

The package is imported late, from the build folder, so that the other tables run without it.
"""

import ctypes as c
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from edit_workloads import Pairs
from library import NO_LIMIT, TYPES, Context, EditCall, Strings, address
from pairs_calls import Job as PairsJob
from pairs_calls import count_pairs
from search_calls import AlignCall, Array, Matrix, MatrixCall, Search, SearchCall
from timing import alternating_seconds
from viterbi_calls import Job as ViterbiJob
from viterbi_calls import ViterbiCall


@dataclass
class Both:
    in_c: Callable[[], object]
    answer_of_c: Callable[[], Any]
    in_python: Callable[[], Any]  # returns its answer


@dataclass
class Calls:
    """With `on_gpu` the C library has its arrays in GPU memory, and Python has PyTorch's there."""

    context: Context
    options: dict[str, Any]
    on_gpu: bool = False
    from_lists: bool = False

    def __post_init__(self) -> None:
        import truewarp

        self.package: Any = truewarp

    def array(self, array: Array) -> Any:
        if not self.on_gpu:
            return array
        import torch

        return torch.tensor(array, device="cuda")

    def strings(self, strings: Strings) -> Any:
        if self.from_lists:
            return strings.texts()
        return self.package.Strings(self.array(strings.symbols), self.array(strings.offsets))

    def bind(self, name: str, *arguments: Any, **options: Any) -> Callable[[], Any]:
        function, options = getattr(self.package, name), options | self.options
        return lambda: function(*arguments, **options)

    def edit(self, pairs: Pairs) -> Both:
        call = EditCall(self.context, pairs.queries, pairs.targets, "global", self.on_gpu)
        sides = map(self.strings, (pairs.queries, pairs.targets))
        return Both(call, call.take_distances, self.bind("edit_distance", *sides))

    def align(self, pairs: Pairs) -> Both:
        call = AlignCall(self.context, pairs)
        work = self.bind("align", *map(self.strings, (pairs.queries, pairs.targets)))
        return Both(call, call.take_distances, lambda: work().distance)

    def matrix(self, job: Matrix) -> Both:
        call = MatrixCall(self.context, job, self.on_gpu)
        sides, out = map(self.strings, (job.queries, job.targets)), self.array(call.matrix.copy())
        return Both(
            call, lambda: call.take_answer()["distances"], self.bind("cdist", *sides, out=out)
        )

    def search(self, job: Search) -> Both:
        call = SearchCall(self.context, job)
        work = self.bind(
            "search",
            *map(self.strings, (job.queries, job.targets)),
            mode=job.mode,
            max_distance=None if job.limit == NO_LIMIT else job.limit,
            top=job.top or None,
            best=job.best,
            both_strands=job.both_strands,
            positions=job.starts,
        )
        return Both(call, lambda: call.take_answer()["distances"], lambda: work().distance)

    def viterbi(self, job: ViterbiJob) -> Both:
        call = ViterbiCall(self.context, job, self.on_gpu)
        options: dict[str, Any] = {"log": job.logs}
        if job.emissions is not None:
            options |= {"emissionprob": self.array(job.emissions), "dtype": "uint8"}
        work = self.bind(
            "viterbi", *map(self.array, (job.values, job.transitions, job.start)), **options
        )
        return Both(call, lambda: call.take_decoding().paths, lambda: work().path)

    def pairs(self, job: PairsJob) -> Both:
        counts = []
        work = self.bind(
            "pair_counts", (job.first.ra, job.first.dec, job.first.weights), bins=job.edges
        )
        return Both(
            lambda: counts.append(count_pairs(self.context, job)),
            lambda: counts[-1].pairs[0],
            lambda: work().pairs,
        )

    def numbers(self, name: str, values: Array, ready: bool) -> Both:
        """Scan or sort, into an array that is `ready`, or else a new one on both sides."""
        given, last = self.array(values), [self.array(np.zeros_like(values))]
        place = (lambda array: c.c_void_p(array.data_ptr())) if self.on_gpu else address
        start = int(self.on_gpu), TYPES[values.dtype.name], c.c_int64(len(values)), place(given)

        def in_c() -> None:
            if not (ready or self.on_gpu):
                last[0] = np.empty_like(values)
            self.context.call(f"tw_{name}", *start, place(last[0]), None)

        out = self.array(np.zeros_like(values)) if ready else None
        return Both(in_c, lambda: last[0], self.bind(name, given, out=out))

    def measure(self, both: Both) -> tuple[list[float], bool]:
        """The times of C and of Python, and whether their answers are the same."""
        times = alternating_seconds([self.waited(both.in_c), self.waited(both.in_python)], budget=2)
        answers = both.in_python(), both.answer_of_c()
        return times, np.array_equal(*(a.cpu() if hasattr(a, "cpu") else a for a in answers))

    def waited(self, work: Callable[[], object]) -> Callable[[], object]:
        if not self.on_gpu:
            return work
        import torch

        return lambda: (work(), torch.cuda.synchronize())
