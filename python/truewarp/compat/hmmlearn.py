"""Decoding with a fitted hmmlearn model: `model.decode(X)` becomes `decode(model, X)`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import truewarp

__all__ = ["decode", "predict"]


def emissions_of(model: Any, X: NDArray[Any], lengths: Any) -> tuple[Any, dict[str, Any]]:
    """The observations, and the keywords that tell truewarp how they are emitted.

    A subclass may have changed that, so it computes its own scores, as do the other kinds of model.
    """
    from hmmlearn import hmm

    if type(model) is hmm.CategoricalHMM:
        if X.shape[1] != 1 or not 0 <= X.min() <= X.max() < np.shape(model.emissionprob_)[1]:
            raise ValueError("X must be one column of the model's symbols, from 0")
        return X[:, 0], {"emissionprob": model.emissionprob_}
    if type(model) is hmm.GaussianHMM and model.covariance_type in ("diag", "spherical"):
        # The public covars_ has the wrong shape after a spherical fit.
        variances = np.reshape(model._covars_, (model.n_components, -1))
        return X, {"means": model.means_, "covars": np.broadcast_to(variances, model.means_.shape)}
    parts = [X] if lengths is None else np.split(X, np.cumsum(lengths)[:-1])
    return np.concatenate([model._compute_log_likelihood(part) for part in parts]), {"log": True}


def decode(
    model: Any, X: Any, lengths: Any = None, algorithm: str | None = None
) -> tuple[float, NDArray[np.int64]]:
    """As `model.decode`: the log-probability of all the sequences' best paths, and the paths."""
    from sklearn.utils.validation import check_array, check_is_fitted

    if (algorithm or model.algorithm) != "viterbi":
        raise NotImplementedError(f"algorithm {algorithm or model.algorithm!r}: only 'viterbi'")
    check_is_fitted(model, "startprob_")
    model._check()
    observations, emissions = emissions_of(model, check_array(X), lengths)
    chain = [np.asarray(array, np.float64) for array in (model.transmat_, model.startprob_)]
    if "log" in emissions:
        with np.errstate(divide="ignore"):
            chain = [np.log(array) for array in chain]
    found = truewarp.viterbi(observations, *chain, lengths=lengths, grid="fine", **emissions)
    return float(np.sum(found.log_probability)), np.asarray(found.path, np.int64)


def predict(model: Any, X: Any, lengths: Any = None) -> NDArray[np.int64]:
    """As `model.predict`: the best paths."""
    return decode(model, X, lengths)[1]
