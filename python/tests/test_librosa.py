"""The drop-in against librosa."""

import inspect
import unittest

import numpy as np

from support import Test, distributions, main, need
from truewarp.compat.librosa.sequence import viterbi

peer = need("librosa.sequence")
RANDOM = np.random.default_rng(0)


class Librosa(Test):
    def compare(self, *arguments, **options):
        ours, theirs = (f(*arguments, **options, return_logp=True) for f in (viterbi, peer.viterbi))
        self.assertEqual([(a.dtype, a.shape) for a in ours], [(a.dtype, a.shape) for a in theirs])
        self.assert_same(ours[0], theirs[0])
        self.assert_same(viterbi(*arguments, **options), theirs[0])
        np.testing.assert_allclose(ours[1], theirs[1], rtol=1e-12)

    def test_random_models(self):
        for states in (1, 2, 9, 70):
            for shape in ((states, 1), (states, 200), (2, 3, states, 40)):
                for kind in (np.float64, np.float32):
                    transition = distributions(RANDOM, states, states)
                    self.compare(RANDOM.random(shape).astype(kind), transition)
                    self.compare(RANDOM.random(shape), transition, p_init=transition[0])

    def test_zero_is_unlikely_and_not_forbidden(self):
        self.compare(np.array([[1.0, 0, 0], [0, 0.5, 0.25]]), np.eye(2))

    @unittest.skipUnless(
        "transition_min_prob" in inspect.signature(peer.viterbi).parameters, "librosa 1.0 has it"
    )
    def test_unlikely_transitions_are_left_out(self):
        for least in (0, 0.01, 0.05):
            self.compare(
                RANDOM.random((20, 99)) ** 9,
                distributions(RANDOM, 20, 20),
                transition_min_prob=least,
            )

    def test_what_librosa_refuses(self):
        prob, transition = np.full((2, 3), 0.5), np.eye(2)
        for arguments, options in [
            ((prob * 3, transition), {}),
            ((prob, transition * 2), {}),
            ((prob.T, transition), {}),
            ((prob, transition), {"p_init": np.ones(2)}),
        ]:
            self.assertRaises(peer.ParameterError, peer.viterbi, *arguments, **options)
            self.assertRaises(ValueError, viterbi, *arguments, **options)


if __name__ == "__main__":
    main()
