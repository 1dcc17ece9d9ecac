"""The drop-in against edlib."""

import itertools

import numpy as np

from support import Test, main, need, words
from truewarp.compat import edlib

peer = need("edlib")
WAYS = list(itertools.product(["NW", "HW", "SHW"], ["distance", "locations", "path"]))


class Edlib(Test):
    def compare(self, query, target, k=-1):
        for mode, task in WAYS:
            ours, theirs = (each.align(query, target, mode, task, k) for each in (edlib, peer))
            if ours["cigar"] and theirs["cigar"]:
                start, last = ours["locations"][0]
                self.assert_aligns(
                    ours["cigar"], query, target[start : last + 1], ours["editDistance"]
                )
                ours["cigar"] = theirs["cigar"]
            self.assertEqual(ours, theirs, (query, target, mode, task, k))

    def test_random_pairs(self):
        for seed, (alphabet, longest) in enumerate(
            [("AC", 5), ("ACGT", 40), ("a\xe9€", 9), ("ACGT", 400)]
        ):
            pairs = zip(
                words(seed, 60, alphabet, longest), words(9, 60, alphabet, 2 * longest), strict=True
            )
            for place, (query, target) in enumerate(pairs):
                self.compare(query, target, [-1, 0, 2, longest // 3][place % 4])

    def test_nothing_in_common_at_the_edges_of_words(self):
        for length in (1, 63, 64, 65, 128):
            self.compare("A" * length, "CCC")

    def test_other_sequences(self):
        self.assertEqual(edlib.align("ab", b"cb"), peer.align("ab", b"cb"))
        self.compare(b"\xff\x00ab", b"xx\xffab\x00")
        self.compare(["to", "be", "or", "not"], ["or", "to", "be", "and", "not", "to", "be"])
        self.compare([1, -2, 300], np.array([7, 1, 300]).tolist())

    def test_a_unique_alignment_is_the_same(self):
        self.assertEqual(
            *(each.align("elephant", "telephone", task="path") for each in (edlib, peer))
        )

    def test_the_picture(self):
        for pair in zip(words(1, 20, "AC", 9), words(2, 20, "AC", 20), strict=True):
            result = edlib.align(*pair, mode="HW", task="path")
            if result["cigar"]:
                self.assertEqual(
                    *(each.getNiceAlignment(result, *pair, "_") for each in (edlib, peer))
                )

    def test_refusals(self):
        with self.assertRaisesRegex(NotImplementedError, "additionalEqualities"):
            edlib.align("A", "R", additionalEqualities=[("A", "R")])
        for options in ({"mode": "infix"}, {"task": "cigar"}):
            with self.assertRaisesRegex(ValueError, "must be one of"):
                edlib.align("A", "R", **options)


if __name__ == "__main__":
    main()
