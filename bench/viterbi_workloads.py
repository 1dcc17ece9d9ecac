"""Models and their observations: generated, and from the reference data."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from reference_data import data_file, read_bases
from viterbi_calls import MISSING, Array, Job

BLOCK = 2**20  # numbers drawn from one seed, by one thread


def log_rows(rows: int, columns: int, number: str, seed: int) -> Array:
    """The logarithms of uniform numbers, scaled so that each row sums to 1."""
    scores = np.empty((rows, columns), number)
    height = BLOCK // columns

    def fill(first: int) -> None:
        block = scores[first : first + height]
        drawn = 1 - np.random.default_rng([seed, first]).random(block.shape)
        block[:] = np.log(drawn / drawn.sum(axis=1, keepdims=True))

    with ThreadPoolExecutor() as threads:
        list(threads.map(fill, range(0, rows, height)))
    return scores


def dense(sequences: int, length: int, states: int, number: str) -> Job:
    scores = log_rows(sequences * length, states, number, 2).reshape(sequences, length, states)
    return Job(log_rows(1, states, number, 0)[0], log_rows(states, states, number, 1), scores)


def banded(job: Job, reach: int) -> Job:
    """Forbids the transitions between states that are more than `reach` apart."""
    states = np.arange(job.states)
    near = abs(states[:, None] - states) <= reach
    return replace(job, transitions=np.where(near, job.transitions, -np.inf))


def cpg(length: int) -> Job:
    """The 8-state model of CpG islands, on the HLA region repeated."""
    model = json.loads(data_file("viterbi/hla_cpg8.model.json").read_text())
    indexes = bytes.maketrans(model["symbols"].encode(), bytes(range(4)))
    bases = np.frombuffer(read_bases(data_file("viterbi/hla.fa.gz")).translate(indexes), np.uint8)
    start, transitions = np.array(model["startprob"]), np.array(model["transmat"])
    emissions = np.array(model["emissionprob"])
    return Job(start, transitions, np.resize(bases, (1, length)), emissions, logs=False)


def with_gap(job: Job, length: int) -> Job:
    """A run of missing symbols, in the middle."""
    symbols, first = job.values.copy(), (job.length - length) // 2
    symbols[:, first : first + length] = MISSING
    return replace(job, values=symbols)


def never_merging(length: int) -> Job:
    """Two states that are never left, one rich in G and C and one poor, on uniform bases."""
    bases = np.random.default_rng(0).integers(4, size=(1, length), dtype=np.uint8)
    emissions = np.array([[0.2, 0.3, 0.3, 0.2], [0.3, 0.2, 0.2, 0.3]])
    return Job(np.full(2, 0.5), np.eye(2), bases, emissions, logs=False)


def pyin() -> Job:
    """The probabilities that librosa's pYIN builds for a recording of speech."""
    arrays = []
    for name in ("startprob", "transmat", "obs"):
        with gzip.open(data_file(f"viterbi/pyin_{name}.npy.gz")) as file:
            arrays.append(np.load(file))
    return Job(arrays[0], arrays[1], arrays[2][None], logs=False)
