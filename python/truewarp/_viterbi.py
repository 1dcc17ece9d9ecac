"""The best path through a hidden Markov model."""

import math
from collections.abc import Hashable, Iterable
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _native
from ._alphabet import Alphabet
from ._arguments import TYPES, choice, whole
from ._job import Job, Progress
from ._observations import Sequences, first_of, read_numbers, read_symbols, without_column_axis
from ._spaces import NARROW_FLOATS, Array, Space, check_shape, name_of, type_of

GRIDS = ("auto", "fine", "coarse")
PATH_TYPES = ("int32", "int16", "uint8")
SYMBOLS, BYTES, FEATURES, LIKELIHOODS, SCORES = range(5)


class Decoding(NamedTuple):
    """The state at each step, and that path's log-probability; for a batch, those of each."""

    path: Array | list[Array]
    log_probability: float | Array


class NoPathError(ValueError):
    """Every path through some sequence is forbidden.

    `decoding` has the whole result, in which such a sequence has minus infinity, and states with
    all bits set. `dead_end` has for each sequence -1, or the first step that no state can reach, or
    the length if only `endprob` forbids them all.
    """

    decoding: Decoding
    dead_end: int | Array


def read_model(space: Space, given: dict[str, Any]) -> dict[str, Array]:
    """Of one type, and with shapes that agree."""
    model = {name: space.numbers(name, value) for name, value in given.items() if value is not None}
    if "transmat" not in model:
        raise TypeError("transmat must be a matrix, not None")
    check_shape("transmat", model["transmat"], None, None)
    states = model["transmat"].shape[0]
    if ("means" in model) != ("covars" in model) or {"means", "emissionprob"} <= model.keys():
        raise ValueError(
            "give emissionprob; or means and covars; or, for likelihoods, none of them"
        )
    if "means" in model and model["means"].ndim == 1:
        model["means"] = model["means"][:, None]
    shapes: dict[str, tuple[int | None, ...]] = {
        "transmat": (states, states),
        "startprob": (states,),
        "endprob": (states,),
        "emissionprob": (states, None),
        "means": (states, None),
    }
    for name, shape in shapes.items():
        if name in model:
            check_shape(name, model[name], *shape)
    if "covars" in model:
        model["covars"] = variances(space, model["covars"], *model["means"].shape)
    is_coarse = all(type_of(array) in ("float32", *NARROW_FLOATS) for array in model.values())
    return {name: space.cast(a, "float32" if is_coarse else "float64") for name, a in model.items()}


def variances(space: Space, covars: Array, states: int, features: int) -> Array:
    if covars.ndim == 1:
        check_shape("covars", covars, states)
        return space.library.tile(covars[:, None], (1, features))
    if covars.ndim == 3:
        check_shape("covars", covars, states, features, features)
        diagonals = covars.diagonal(0, 1, 2)
        if int((covars != 0).sum()) != int((diagonals != 0).sum()):
            raise ValueError("covars must be diagonal; for others, give the likelihoods instead")
        return diagonals
    check_shape("covars", covars, states, features)
    return covars


def read_observations(
    space: Space, value: Any, model: dict[str, Array], symbols: Any, missing: Any, log: bool
) -> tuple[int, Sequences]:
    if symbols is None and missing is not None:
        raise ValueError("missing goes with symbols; among indexes, -1 is missing")
    if "emissionprob" in model:
        count = model["emissionprob"].shape[1]
        alphabet = None if symbols is None else Alphabet(symbols, missing, count)
        found = read_symbols(space, value, alphabet, count)
        return BYTES if type_of(found.values) == "uint8" else SYMBOLS, found
    if symbols is not None:
        raise ValueError("symbols name the columns of emissionprob, and there is none")
    if "means" in model:
        return FEATURES, read_numbers(space, value, model["means"].shape[1])
    return SCORES if log else LIKELIHOODS, read_numbers(space, value, model["transmat"].shape[0])


def model_arguments(model: dict[str, Array], log: bool) -> tuple[Any, ...]:
    transitions, emissions, means = map(model.get, ("transmat", "emissionprob", "means"))
    return (
        *(model["transmat"].shape[0], TYPES.index(type_of(transitions)), log),
        *(model.get("startprob"), transitions, model.get("endprob")),
        *(0 if emissions is None else emissions.shape[1], emissions),
        *(0 if means is None else means.shape[1], means, model.get("covars")),
    )


def viterbi(
    observations: Any,
    transmat: Any,
    startprob: Any = None,
    *,
    emissionprob: Any = None,
    means: Any = None,
    covars: Any = None,
    endprob: Any = None,
    symbols: Iterable[Hashable] | None = None,
    missing: Iterable[Hashable] | Hashable = None,
    lengths: Any = None,
    log: bool = False,
    grid: Literal["auto", "fine", "coarse"] = "auto",
    dtype: Any = "int32",
    memory_budget: int | None = None,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Decoding:
    """The most likely path of states through a sequence, or through each of a batch.

    `transmat` is [from][to]. Rows need not sum to 1, and an absent `startprob` or `endprob` is all
    ones. Probability 0 is forbidden, and a sequence without a path raises `NoPathError`. Ties go to
    the lowest state. With T steps and N states, a sequence is:

    with emissionprob       T indexes of its columns, where -1, or 255 in uint8, is missing data
    and with symbols        a str, or a list of the names that `symbols` and `missing` give
    with means and covars   T x D features of Gaussians; covars is N x D, N x D x D diagonal, or N
    with none of those      T x N likelihoods

    A batch is a list of sequences; an array with more axes in front; or sequences end to end, with
    `lengths`. The paths come back in the same form.

    log            the probabilities and likelihoods are given as their logarithms
    grid           scores are rounded to 2**-32 if "fine", and to 2**-20 if "coarse", which is
                   faster. "auto" is coarse if the likelihoods, or all of the model, are float32
    dtype          of the path: int32, int16, or for up to 256 states uint8
    memory_budget  the most bytes for the trellis, 2 GiB by default. It never changes a result

    >>> fair_or_loaded = [[1 / 2, 1 / 2], [1 / 10, 9 / 10]]
    >>> sticky = [[0.9, 0.1], [0.1, 0.9]]
    >>> truewarp.viterbi("HTHHTTTTTTTT", sticky, emissionprob=fair_or_loaded, symbols="HT").path
    array([0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1], dtype=int32)
    """
    given = {"transmat": transmat, "startprob": startprob, "endprob": endprob}
    given |= {"emissionprob": emissionprob, "means": means, "covars": covars}
    path_type = np.dtype(dtype)
    path_name = name_of(path_type)
    choice("dtype", path_name, PATH_TYPES)
    budget = 0 if memory_budget is None else whole("memory_budget", memory_budget, 1)
    with Job(
        "viterbi", (first_of(observations), *given.values()), device, threads, progress
    ) as job:
        space = job.space
        model = read_model(space, given)
        if emissionprob is not None:
            observations = without_column_axis(observations, lengths is not None)
        kind, sequences = read_observations(space, observations, model, symbols, missing, log)
        if lengths is not None:
            sequences.cut(lengths)
        values, count = sequences.values, math.prod(sequences.total_shape)
        number = TYPES.index("float32" if type_of(values) == "float32" else "float64")
        offsets = (None, 0) if count == 1 else (space.adopt(sequences.offsets), count)
        paths = space.empty(sequences.path_shape, path_name)
        totals = space.empty(sequences.total_shape or 1, "float64")
        dead_ends = space.empty(sequences.total_shape or 1, "int64")
        complaint = job.run(
            _native.viterbi,
            *model_arguments(model, log),
            *(kind, number, math.prod(sequences.path_shape), values, *offsets),
            *(choice("grid", grid, GRIDS), budget),
            *(paths, path_type.itemsize, totals, dead_ends),
        )
        decoding = Decoding(sequences.shape_paths(paths), sequences.shape_totals(totals))
        if complaint:
            error = NoPathError(complaint)
            error.decoding, error.dead_end = decoding, sequences.shape_totals(dead_ends)
            raise error
        return decoding
