"""The drop-ins against RapidFuzz."""

import numpy as np

from support import Test, main, need, words
from truewarp.compat.rapidfuzz import process
from truewarp.compat.rapidfuzz.distance import Levenshtein

peer = need("rapidfuzz")
QUERIES = words(1, 30, "aAb€", 70) + words(2, 30, "abc", 6)
CHOICES = words(3, 30, "aAb\U0001f600", 70) + words(4, 30, "abc", 6)
OPTIONS = [
    {},
    {"score_cutoff": 0},
    {"score_cutoff": 3},
    {"score_hint": 2},
    {"processor": str.lower},
]


class RapidFuzz(Test):
    def test_distance(self):
        weighted = [
            {"weights": None},
            {"weights": (2, 2, 2)},
            {"weights": (3, 3, 3), "score_cutoff": 7},
        ]
        for options in OPTIONS + weighted:
            for pair in zip(QUERIES, CHOICES, strict=True):
                expected = peer.distance.Levenshtein.distance(*pair, **options)
                self.assertEqual(Levenshtein.distance(*pair, **options), expected, (pair, options))

    def test_other_sequences(self):
        for pair in [
            (b"ab\xe9", "b\xe9"),
            (["a", "b"], "abc"),
            (("to", "be"), ["be"]),
            ([97, 5], "a"),
            ([], ""),
            ("a" * 2000, "ab" * 900),
        ]:
            self.assertEqual(Levenshtein.distance(*pair), peer.distance.Levenshtein.distance(*pair))

    def test_cdist(self):
        more = [{"dtype": dtype} for dtype in (np.uint8, np.int8, np.int16, np.int64, np.float32)]
        more += [{"workers": -1}, {"workers": 2}, {"score_multiplier": 3, "score_cutoff": 4}]
        more += [{"scorer_kwargs": {"weights": (2, 2, 2)}, "score_cutoff": 5}]
        scorer = peer.distance.Levenshtein.distance
        for options in OPTIONS + more:
            expected = peer.process.cdist(QUERIES, CHOICES, scorer=scorer, **options)
            for each in (scorer, Levenshtein.distance):
                found = process.cdist(np.array(QUERIES), iter(CHOICES), scorer=each, **options)
                self.assertEqual(found.dtype, expected.dtype)
                self.assert_same(found, expected)

    def test_out(self):
        out = np.zeros((1, 2), np.uint16)
        process.cdist(["ab"], ["b", ""], scorer=Levenshtein.distance, out=out)
        self.assert_same(out, [[1, 2]])

    def test_refusals(self):
        scorer = {"scorer": Levenshtein.distance}
        for kind, message, call in [
            (
                NotImplementedError,
                "weights",
                lambda: Levenshtein.distance("a", "b", weights=(1, 1, 2)),
            ),
            (NotImplementedError, "scorer", lambda: process.cdist(["a"], ["b"])),
            (
                NotImplementedError,
                "scorer",
                lambda: process.cdist(["a"], ["b"], scorer=peer.fuzz.ratio),
            ),
            (
                NotImplementedError,
                "pad",
                lambda: process.cdist([], [], scorer_kwargs={"pad": 1}, **scorer),
            ),
            (TypeError, "None", lambda: Levenshtein.distance("a", None)),
            (TypeError, "None", lambda: process.cdist(["a"], [None], **scorer)),
            (ValueError, "score_cutoff", lambda: Levenshtein.distance("a", "b", score_cutoff=-1)),
            (ValueError, "300", lambda: process.cdist(["a" * 300], [""], dtype=np.uint8, **scorer)),
        ]:
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                call()


if __name__ == "__main__":
    main()
