"""viterbi against the textbook, in every form that models and observations come in."""

import array
import gzip
import json
import pickle

import numpy as np

import truewarp
from support import ON, Test, disguises, distributions, main, reference_data

RANDOM = np.random.default_rng(0)
START, TRANSMAT, EMISSIONS = (distributions(RANDOM, *shape) for shape in ([3], [3, 3], [3, 4]))
SYMBOLS = RANDOM.integers(4, size=(4, 30))


def textbook(likelihoods, end=1):
    best, origins = np.log(START * likelihoods[0]), []
    for step in likelihoods[1:]:
        ways = best[:, None] + np.log(TRANSMAT)
        origins.append(ways.argmax(axis=0))
        best = ways.max(axis=0) + np.log(step)
    best += np.log(end)
    path = [best.argmax()]
    for origin in reversed(origins):
        path.append(origin[path[-1]])
    return path[::-1], best.max()


def decode(observations, **options):
    return truewarp.viterbi(observations, TRANSMAT, START, **options, **ON)


class Viterbi(Test):
    def assert_decoded(self, found, likelihoods, **options):
        path, total = textbook(likelihoods, **options)
        self.assert_same(found[0], path)
        self.assertAlmostEqual(found[1], total, 9)

    def test_symbols_in_every_form(self):
        indexes = SYMBOLS[0]
        text, names = "".join("ACGT"[i] for i in indexes), ["sun", "rain", "fog", "snow"]
        for observations, symbols in [
            *((form, None) for _, form in disguises(indexes)),
            (indexes.astype(np.uint8), None),
            (bytes(indexes.tolist()), None),
            (text, "ACGT"),
            (text.encode(), list("ACGT")),
            (list(text), "ACGT"),
            (text.replace("A", "Ā"), "ĀCGT"),
            ([names[i] for i in indexes], names),
            (np.array(names)[indexes], names),
            (indexes + 1, [1, 2, 3, 4]),
        ]:
            found = decode(observations, emissionprob=EMISSIONS, symbols=symbols)
            self.assertIs(type(found.log_probability), float)
            self.assert_decoded(found, EMISSIONS.T[indexes])

    def test_missing_symbols(self):
        likelihoods = np.array([EMISSIONS[:, 0], np.ones(3), EMISSIONS[:, 3]])
        for observations, options in [
            ([0, -1, 3], {}),
            (np.array([0, 255, 3], np.uint8), {}),
            (["A", None, "T"], {"symbols": "ACGT", "missing": [None]}),
            (np.array([1, np.nan, 4]), {"symbols": [1, 2, 3, 4], "missing": np.nan}),
            (b"ANT", {"symbols": b"ACGT", "missing": b"N"}),
            ("ANT", {"symbols": "ACGT", "missing": "N-"}),
            (["A", "NA", "T"], {"symbols": list("ACGT"), "missing": "NA"}),
        ]:
            self.assert_decoded(
                decode(observations, emissionprob=EMISSIONS, **options), likelihoods
            )
        mixed = decode([np.array([0, 255, 3], np.uint8), [0]], emissionprob=EMISSIONS)
        self.assert_same(mixed.path[0], textbook(likelihoods)[0])

    def test_more_symbols_than_a_byte_holds(self):
        emissions, text = distributions(RANDOM, 3, 300), "".join(map(chr, range(300)))
        found = decode(text[250:260], emissionprob=emissions, symbols=text)
        self.assert_decoded(found, emissions.T[250:260])

    def test_batches_come_back_as_they_came(self):
        ragged = [SYMBOLS[0, :7], SYMBOLS[1, :0], SYMBOLS[2]]
        texts = ["".join("ACGT"[i] for i in each) for each in ragged]
        for found in [
            decode(ragged, emissionprob=EMISSIONS),
            decode([each.tolist() for each in ragged], emissionprob=EMISSIONS),
            decode(texts, emissionprob=EMISSIONS, symbols="ACGT"),
            decode([EMISSIONS.T[each] for each in ragged]),
        ]:
            self.assertEqual([len(path) for path in found.path], [7, 0, 30])
            self.assert_decoded((found.path[2], found.log_probability[2]), EMISSIONS.T[ragged[2]])
        flat = decode(np.concatenate(ragged), emissionprob=EMISSIONS, lengths=[7, 0, 30])
        column = decode(np.concatenate(ragged)[:, None], emissionprob=EMISSIONS, lengths=[7, 0, 30])
        self.assert_same(column.path, flat.path)
        self.assert_same(flat.path, np.concatenate(found.path))
        self.assert_same(flat.log_probability, found.log_probability)
        paths, totals = decode(EMISSIONS.T[SYMBOLS.reshape(2, 2, 30)])
        self.assertEqual((paths.shape, totals.shape), ((2, 2, 30), (2, 2)))
        self.assert_decoded((paths[1, 0], totals[1, 0]), EMISSIONS.T[SYMBOLS[2]])

    def test_nothing_to_decode(self):
        self.assertEqual(decode([]).log_probability, 0)
        self.assertEqual(decode(np.ones((0, 5, 3))).path.shape, (0, 5))

    def test_likelihoods_scores_and_ends(self):
        likelihoods, end = RANDOM.random((40, 3)), np.array([0.001, 0.9, 0.01])
        for name, form in disguises(likelihoods):
            with self.subTest(name):
                self.assert_decoded(decode(form, endprob=end), likelihoods, end=end)
        logs = map(np.log, (likelihoods, TRANSMAT, START))
        found = truewarp.viterbi(*logs, log=True, dtype="uint8", memory_budget=10**7, **ON)
        self.assertEqual(found.path.dtype, np.uint8)
        self.assert_decoded(found, likelihoods)

    def test_gaussians(self):
        means, features = RANDOM.normal(size=(3, 2)), RANDOM.normal(size=(50, 2))
        spread = RANDOM.uniform(0.5, 2, 3)
        variances = np.column_stack([spread, spread])
        densities = np.exp(-((features[:, None] - means) ** 2) / 2 / variances)
        densities /= np.sqrt(2 * np.pi * variances)
        for covars in (spread, variances, [np.diag(row) for row in variances]):
            self.assert_decoded(decode(features, means=means, covars=covars), densities.prod(-1))
        found = decode(features[:, 0], means=means[:, 0], covars=spread)
        self.assert_decoded(found, densities[..., 0])
        rows = [array.array("d", row) for row in features[:, :1]]
        self.assert_decoded(decode(rows, means=means[:, 0], covars=spread), densities[..., 0])
        batch = decode([features[:9, 0], features[:, 0]], means=means[:, 0], covars=spread)
        self.assert_same(batch.path[1], found.path)

    def test_the_grid(self):
        scores = np.array([[0, 2.0**-25]])
        for kind, grid, state in [
            ("f8", "auto", 1),
            ("f4", "auto", 0),
            ("f4", "fine", 1),
            ("f8", "coarse", 0),
        ]:
            found = truewarp.viterbi(
                scores.astype(kind), np.zeros((2, 2)), log=True, grid=grid, **ON
            )
            self.assert_same(found.path, [state])

    def test_no_path(self):
        with self.assertRaisesRegex(truewarp.NoPathError, "sequence 1.*step 2") as caught:
            truewarp.viterbi([[0, 0], [1, 1, 0]], np.eye(2), emissionprob=np.eye(2), **ON)
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assert_same(error.dead_end, [-1, 2])
        self.assert_same(error.decoding.log_probability, [0, -np.inf])
        self.assertEqual([path.tolist() for path in error.decoding.path], [[0, 0], [-1, -1, -1]])

    def test_real_cpg_islands(self):
        model = json.loads(reference_data("viterbi/hla_cpg8.model.json").read_text())
        lines = gzip.decompress(reference_data("viterbi/hla.fa.gz").read_bytes()).splitlines()
        states = np.array(model.pop("states"))
        path, _ = truewarp.viterbi(b"".join(lines[1:]).upper(), **model, **ON)
        inside = (states == states[0])[path]
        self.assertEqual(np.count_nonzero(np.diff(inside, prepend=False, append=False)), 2 * 153)

    def test_refusals(self):
        symbols = {"emissionprob": EMISSIONS}
        for kind, message, observations, options in [
            (ValueError, "sequence 1, step 2: 'n'", ["AC", "GTn"], {**symbols, "symbols": "ACGT"}),
            (ValueError, "step 0: 'hail'", ["hail"], {**symbols, "symbols": list("ACGT")}),
            (ValueError, "4 distinct names", "A", {**symbols, "symbols": "ACGG"}),
            (ValueError, "both", "A", {**symbols, "symbols": "ACGT", "missing": "A"}),
            (ValueError, "step 1", [0, 4], symbols),
            (ValueError, "4294967296 is out of range", [2**32], symbols),
            (TypeError, "need `symbols`", "ACGT", symbols),
            (TypeError, "integers", [0.0, 1.0], symbols),
            (ValueError, "sum to the 2", [0, 1], {**symbols, "lengths": [1, 2]}),
            (ValueError, "not with a batch", [[0, 1]], {**symbols, "lengths": [1, 1]}),
            (ValueError, "one sequence or many", [[0], [1]], symbols),
            (ValueError, "one sequence or many", np.zeros((5, 1), int), symbols),
            (TypeError, "in the order", "A", {**symbols, "symbols": set("ACGT")}),
            (ValueError, r"\(steps, 3\)", np.ones((3, 5)), {}),
            (ValueError, "step 0", [[1, np.nan, 1]], {}),
            (ValueError, "endprob", [[1, 1, 1]], {"endprob": [1, 1]}),
            (ValueError, "means and covars", [1.0], {"means": [1, 2, 3]}),
            (
                ValueError,
                "diagonal",
                [[1.0, 2]],
                {"means": np.ones((3, 2)), "covars": np.ones((3, 2, 2))},
            ),
            (ValueError, "there is none", "A", {"symbols": "ACGT"}),
            (ValueError, "dtype", [[1, 1, 1]], {"dtype": float}),
        ]:
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                decode(observations, **options)


if __name__ == "__main__":
    main()
