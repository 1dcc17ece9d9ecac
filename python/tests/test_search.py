"""search against brute force."""

import gzip
import pickle

import numpy as np

import truewarp
from support import ON, Test, distance, last_row, main, reference_data, words

QUERIES, TARGETS = words(1, 25, longest=6), words(2, 40, longest=8)
MATRIX = np.array([[distance(query, target) for target in TARGETS] for query in QUERIES])


def rows(hits):
    return list(zip(*hits.to_dict().values(), strict=True))


class Search(Test):
    def test_within_a_distance(self):
        hits = truewarp.search(QUERIES, TARGETS, max_distance=2, **ON)
        self.assertEqual(rows(hits), [(q, t, MATRIX[q, t]) for q, t in np.argwhere(MATRIX <= 2)])
        self.assertEqual((len(hits), hits.shape), ((MATRIX <= 2).sum(), (25, 40)))
        self.assertEqual(rows(pickle.loads(pickle.dumps(hits))), rows(hits))

    def test_top_and_best(self):
        top = truewarp.search(QUERIES, TARGETS, top=3, **ON)
        self.assert_same(top.target.reshape(-1, 3), MATRIX.argsort(kind="stable")[:, :3])
        best = truewarp.search(QUERIES, TARGETS, best=True, **ON)
        self.assert_same([best.query, best.target], np.nonzero(MATRIX.min(1)[:, None] == MATRIX))

    def test_a_similarity_at_the_cutoff_passes(self):
        hits = truewarp.search("abcde", ["abcdx", "abcxx"], min_similarity=0.8, **ON)
        self.assertEqual(rows(hits), [(0, 0, 1)])

    def test_a_self_join_of_many_blocks(self):
        hits = truewarp.search(["a"] * 1500, **ON)
        self.assert_same([hits.query, hits.target], np.triu_indices(1500, 1))

    def test_more_hits_than_the_first_foretell(self):
        hits = truewarp.search(
            "A", "AT" * 200_000, mode="infix", max_distance=0, both_strands=True, **ON
        )
        self.assert_same(hits.reversed, np.repeat([False, True], 200_000))
        self.assert_same(hits.end, np.arange(1, 400_001).reshape(-1, 2).T.ravel())

    def test_every_end_on_both_strands(self):
        read, genome = "ACGGT", words(3, 9, "ACGT", 400)[0]
        hits = truewarp.search(
            read, genome, mode="infix", max_distance=1, both_strands=True, cigar=True, **ON
        )
        strands = read, "ACCGT"
        expected = [
            (reverse, end)
            for reverse, strand in enumerate(strands)
            for end, found in enumerate(last_row(strand, genome, free_start=True))
            if found <= 1
        ]
        self.assertEqual(list(zip(hits.reversed, hits.end, strict=True)), expected)
        self.assertTrue(expected)
        for _, _, edits, reverse, start, end, cigar in rows(hits):
            self.assert_aligns(cigar, strands[int(reverse)], genome[start:end], edits)

    def test_columns_follow_the_options_even_without_hits(self):
        for options, extra in [
            ({}, []),
            ({"mode": "infix"}, ["end"]),
            ({"positions": True}, ["start", "end"]),
        ]:
            hits = truewarp.search("aaa", ["b"], max_distance=0, **options, **ON)
            self.assertEqual(list(hits.to_dict()), ["query", "target", "distance", *extra])
            self.assertEqual(len(hits), 0)

    def test_real_misspellings(self):
        known = gzip.decompress(reference_data("edit/american-english.gz").read_bytes())
        typed = reference_data("edit/misspellings.txt").read_text("utf-8").split()
        answers = reference_data("edit/answers_nearest.tsv").read_text("utf-8").splitlines()
        hits = truewarp.search(typed, known.decode().split(), top=1, **ON)
        self.assert_same(hits.distance, [int(line.split("\t")[1]) for line in answers[1:]])

    def test_refusals(self):
        for options in ({"top": 0}, {"min_similarity": 80}, {"min_similarity": float("nan")}):
            with self.assertRaisesRegex(ValueError, "top|similarity"):
                truewarp.search(["a"], **options, **ON)


if __name__ == "__main__":
    main()
