"""librosa's Viterbi decoder."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import truewarp
from truewarp._spaces import check_shape

__all__ = ["viterbi"]


def check_distributions(name: str, rows: NDArray[Any]) -> None:
    if not (rows.min() >= 0 and np.allclose(rows.sum(axis=-1), 1)):
        raise ValueError(f"{name} must hold probabilities that sum to 1 along its last axis")


def scores_of(probabilities: NDArray[Any], floor: Any) -> NDArray[np.float64]:
    """The logarithms are taken in the type that librosa takes them in, and added in float64."""
    raised = np.add(probabilities, floor, order="C")
    scores: NDArray[np.float64] = np.log(raised, out=raised).astype(np.float64, copy=False)
    return scores


def viterbi(
    prob: NDArray[Any],
    transition: NDArray[Any],
    *,
    p_init: NDArray[Any] | None = None,
    return_logp: bool = False,
    transition_min_prob: float | None = None,
) -> Any:
    """As `librosa.sequence.viterbi`, for `prob` of the shape (..., states, steps).

    As there, probability 0 counts as the least normal float, so it is unlikely but not forbidden.
    """
    prob, transition = np.asarray(prob), np.asarray(transition)
    if prob.ndim < 2 or not prob.size or not 0 <= prob.min() <= prob.max() <= 1:
        raise ValueError("prob must hold probabilities, in the shape (..., states, steps)")
    states = prob.shape[-2]
    start = np.full(states, 1 / states) if p_init is None else np.asarray(p_init)
    check_shape("transition", transition, states, states)
    check_shape("p_init", start, states)
    check_distributions("transition", transition)
    check_distributions("p_init", start)

    floor = np.finfo(prob.dtype if prob.dtype.kind == "f" else np.float32).tiny
    transitions = scores_of(transition, floor)
    if transition_min_prob:
        if not transition_min_prob > 0:
            raise ValueError(f"transition_min_prob must be 0 or more, not {transition_min_prob}")
        unlikely = transitions < np.log(transition_min_prob + floor)
        if (closed := unlikely.all(axis=0)).any():
            raise ValueError(f"transition_min_prob leaves no way into state {closed.argmax()}")
        np.putmask(transitions, unlikely, -np.inf)

    emitted = scores_of(prob.swapaxes(-1, -2), floor)
    found = truewarp.viterbi(emitted, transitions, scores_of(start, floor), log=True, dtype="int16")
    path = np.asarray(found.path).view(np.uint16)
    return (path, np.atleast_1d(found.log_probability)) if return_logp else path
