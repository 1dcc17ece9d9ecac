"""The drop-ins against hmmlearn, on models that it has fitted."""

import logging

import numpy as np

from support import Test, main, need
from truewarp.compat.hmmlearn import decode, predict

hmm, vhmm = need("hmmlearn.hmm"), need("hmmlearn.vhmm")
logging.getLogger("hmmlearn").setLevel(logging.ERROR)  # of fits that stop early
RANDOM = np.random.default_rng(0)
REGIMES = np.repeat(RANDOM.integers(3, size=30), 10)[:, None]
FEATURES = RANDOM.normal(REGIMES, 1, (300, 2))
SYMBOLS = REGIMES + RANDOM.integers(4, size=(300, 1))
SETTINGS = {"n_components": 3, "n_iter": 4, "random_state": 0}


class Drifting(hmm.GaussianHMM):
    def _compute_log_likelihood(self, X):
        return super()._compute_log_likelihood(X - X[0])


def models():
    for kind in ("diag", "spherical", "tied", "full"):
        yield hmm.GaussianHMM(covariance_type=kind, **SETTINGS), FEATURES
    yield hmm.GaussianHMM(**SETTINGS), FEATURES[:, :1]
    yield hmm.GMMHMM(n_mix=2, **SETTINGS), FEATURES
    yield hmm.CategoricalHMM(**SETTINGS), SYMBOLS
    yield hmm.PoissonHMM(**SETTINGS), SYMBOLS
    yield hmm.MultinomialHMM(**SETTINGS), np.hstack([SYMBOLS, 5 - SYMBOLS])
    yield vhmm.VariationalCategoricalHMM(**SETTINGS), SYMBOLS
    yield vhmm.VariationalGaussianHMM(**SETTINGS), FEATURES
    yield Drifting(**SETTINGS), FEATURES


def score(model, X, lengths, path):
    cuts, total = np.cumsum(lengths or [len(X)])[:-1], 0
    for part, states in zip(np.split(X, cuts), np.split(path, cuts), strict=True):
        total += model._compute_log_likelihood(part)[np.arange(len(part)), states].sum()
        total += np.log(
            [model.startprob_[states[0]], *model.transmat_[states[:-1], states[1:]]]
        ).sum()
    return total


def uniform_model():
    model = hmm.CategoricalHMM(2)
    model.startprob_, model.transmat_ = np.full(2, 0.5), np.full((2, 2), 0.5)
    model.emissionprob_ = np.array([[1.0, 0], [1, 0]])
    return model


class Hmmlearn(Test):
    def test_fitted_models(self):
        for model, X in models():
            model.fit(X)
            for lengths in (None, [100, 1, 199]):
                with self.subTest(type(model).__name__, lengths=lengths):
                    (total, path), expected = decode(model, X, lengths), model.decode(X, lengths)
                    self.assertAlmostEqual(total, expected[0], 8)
                    self.assertEqual(path.dtype, expected[1].dtype)
                    self.assertAlmostEqual(score(model, X, lengths, path), total, 8)
                    if X is FEATURES:  # with whole numbers, paths can tie
                        self.assert_same(path, expected[1])
                    self.assert_same(predict(model, X.tolist(), lengths), path)

    def test_ties_differ_as_documented(self):
        model, X = uniform_model(), [[0]] * 3
        self.assert_same(predict(model, X), [0, 0, 0])
        self.assert_same(model.predict(X), [1, 1, 0])

    def test_refusals(self):
        model = uniform_model()
        for kind, message, call in [
            (NotImplementedError, "map", lambda: decode(model, [[0]], algorithm="map")),
            (ValueError, "not fitted", lambda: decode(hmm.GaussianHMM(), [[0]])),
            (ValueError, "lengths", lambda: decode(model, [[0]], [2])),
            (ValueError, "one column", lambda: decode(model, [[-1]])),
            (ValueError, "no path", lambda: decode(model, [[1]])),
        ]:
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                call()


if __name__ == "__main__":
    main()
