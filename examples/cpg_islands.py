"""CpG islands: a state for each base, inside an island and outside.

Usage: python cpg_islands.py [FILE], where FILE is FASTA with one record. Without it, the sequence
is simulated, with an island at 20,000 to 21,500.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

import truewarp


def chain(gc: float, cpg: float) -> Any:
    """The next of A, C, G and T: so much G and C, with `cpg` times the CG that chance gives."""
    table = np.tile([1 - gc, gc, gc, 1 - gc], (4, 1))
    table[1, 2] *= cpg
    return table / table.sum(axis=1, keepdims=True)


def simulate(stretches: list[tuple[Any, int]]) -> str:
    random, bases = np.random.default_rng(0), [0]
    for table, length in stretches:
        for draw in random.random(length):
            bases.append(int(table[bases[-1]].cumsum().searchsorted(draw)))
    return "".join("ACGT"[base] for base in bases[1:])


ocean, island = chain(gc=0.42, cpg=0.25), chain(gc=0.66, cpg=0.85)
if sys.argv[1:]:
    genome = "".join(Path(sys.argv[1]).read_text().splitlines()[1:]).upper()
else:
    genome = simulate([(ocean, 20_000), (island, 1500), (ocean, 20_000)])

enter, leave = 1e-5, 1e-3
transmat = np.block([[(1 - enter) * ocean, enter * island], [leave * ocean, (1 - leave) * island]])
emissionprob = np.tile(np.eye(4), (2, 1))
path, _ = truewarp.viterbi(genome, transmat, emissionprob=emissionprob, symbols="ACGT", missing="N")

inside = np.asarray(path) >= 4
for start, end in np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2):
    print(f"island from {start} to {end}")
