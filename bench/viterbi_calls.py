"""libtruewarp's Viterbi decoding, through ctypes."""

import ctypes as c
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from library import TYPES, Context, address, struct

Array = NDArray[Any]

BYTES, LIKELIHOODS, SCORES = 1, 3, 4
MISSING = 255

CHmm = struct(
    size=c.c_size_t,
    **dict.fromkeys(["states", "type", "logs"], c.c_int),
    **dict.fromkeys(["start", "transitions", "end"], c.c_void_p),
    symbols=c.c_int,
    emissions=c.c_void_p,
    features=c.c_int,
    **dict.fromkeys(["means", "variances"], c.c_void_p),
)
CObservations = struct(
    size=c.c_size_t,
    kind=c.c_int,
    type=c.c_int,
    steps=c.c_int64,
    values=c.c_void_p,
    offsets=c.c_void_p,
    count=c.c_int64,
)
CViterbiResults = struct(
    size=c.c_size_t,
    paths=c.c_void_p,
    state_size=c.c_size_t,
    log_probabilities=c.c_void_p,
    dead_ends=c.c_void_p,
)


@dataclass
class Job:
    """A model and sequences of one length. All its numbers have one type."""

    start: Array
    transitions: Array
    values: Array  # [sequence][step][state], or [sequence][step] bytes if there are emissions
    emissions: Array | None = None
    logs: bool = True

    @property
    def states(self) -> int:
        return len(self.start)

    @property
    def sequences(self) -> int:
        return len(self.values)

    @property
    def length(self) -> int:
        return len(self.values[0])

    @property
    def updates(self) -> int:
        return self.sequences * self.length * self.states**2

    def __getitem__(self, which: Any) -> "Job":
        """Some of the sequences, or of their steps."""
        return replace(self, values=np.ascontiguousarray(self.values[which]))


@dataclass(eq=False)
class Decoding:
    paths: Array  # [sequence][step]
    log_probabilities: Array

    def __getitem__(self, which: Any) -> "Decoding":
        return Decoding(self.paths[which], self.log_probabilities[which])

    def equals(self, other: "Decoding") -> bool:
        return all(map(np.array_equal, vars(self).values(), vars(other).values()))


class ViterbiCall:
    """One call of tw_viterbi, with its arrays in place, ready to be timed.

    A state takes a byte where a symbol does, and else four.
    """

    def __init__(self, context: Context, job: Job, on_gpu: bool = False) -> None:
        self.context, self.job, self.on_gpu = context, job, on_gpu
        place = context.to_gpu if on_gpu else address
        number = TYPES[job.start.dtype.name]
        model = CHmm(c.sizeof(CHmm), job.states, number, job.logs)
        model.start, model.transitions = place(job.start), place(job.transitions)
        kind = SCORES if job.logs else LIKELIHOODS
        if job.emissions is not None:
            kind, model.symbols, model.emissions = BYTES, len(job.emissions.T), place(job.emissions)

        steps = job.sequences * job.length
        seen = CObservations(c.sizeof(CObservations), kind, number, steps, place(job.values))
        self.offsets = np.arange(job.sequences + 1, dtype=np.int64) * job.length
        if job.sequences > 1:
            seen.offsets, seen.count = place(self.offsets), job.sequences

        paths = np.full((job.sequences, job.length), -2, np.int8 if kind == BYTES else np.int32)
        self.outputs = [(a, place(a)) for a in (paths, np.full(job.sequences, -2.0))]
        results = CViterbiResults(
            c.sizeof(CViterbiResults), self.outputs[0][1], paths.itemsize, self.outputs[1][1]
        )
        self.arguments = int(on_gpu), c.byref(model), c.byref(seen), None, c.byref(results)

    def __call__(self) -> None:
        self.context.call("tw_viterbi", *self.arguments)

    def take_decoding(self) -> Decoding:
        """The last results. They are wiped, so that the next call must write its own."""
        taken = []
        for array, memory in self.outputs:
            if self.on_gpu:
                self.context.download(array, memory)
            taken.append(array.copy())
            array.fill(-2)
            if self.on_gpu:
                self.context.upload(memory, array)
        return Decoding(*taken)


def decode(context: Context, job: Job) -> Decoding:
    call = ViterbiCall(context, job)
    call()
    return call.take_decoding()
