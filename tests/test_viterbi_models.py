"""The model file of truewarp viterbi."""

import gzip
import json
import unittest

import numpy as np

from arrays import npy_header
from command import ROOT, resavings, truewarp
from markov import STICKY, MarkovTest, echo, npy

COIN = {
    "startprob": [0.5, 0.5],
    "transmat": STICKY,
    "emissionprob": [[0.5, 0.5], [0.1, 0.9]],
    "symbols": "HT",
}
TOSSES = "HTHHTTTTTTTTTTHHTH"
GAUSSIAN = {"transmat": STICKY, "means": [[0, 0], [1, 1]], "covars": [[1, 1], [1, 1]]}


class Reading(MarkovTest):
    def summary(self, model):
        return self.output(model, TOSSES, "--format=summary")

    def test_the_sample_of_version_1(self):
        files = (ROOT / "tests/data/model_v1.json", "walk walk clean clean shop", "--log")
        self.assert_decodes(files, [([0, 0, 1, 2, 0], -6.375)])
        self.assertEqual(
            [row[1:] for row in self.table(*files)],
            [["0", "2", "dry"], ["2", "4", "wet"], ["4", "5", "dry"]],
        )

    def test_as_it_is_saved(self):
        expected = self.summary(COIN)
        for name, data in resavings(json.dumps(COIN, indent=1) + "\n"):
            with self.subTest(name):
                self.assertEqual(self.summary(data), expected)

    def test_the_attributes_of_hmmlearn_and_null_keys(self):
        model = {key if key == "symbols" else key + "_": value for key, value in COIN.items()}
        self.assertEqual(self.summary({**model, "endprob": None}), self.summary(COIN))

    def test_npy_files_beside_the_model(self):
        counts = np.array([[9, 1], [2, 8]])
        expected = self.summary({**COIN, "transmat": counts})
        (self.folder / "arrays").mkdir()
        for kind in ("<f8", ">f8", "f4", "f2", "i8", "u1"):
            for order in "CF":
                saved = npy(counts.astype(kind, order=order))
                path = self.file("arrays/t.npy.gz", gzip.compress(saved))
                self.assertEqual(self.summary({**COIN, "transmat": "arrays/t.npy.gz"}), expected)
        self.assertEqual(self.summary({**COIN, "transmat": str(path)}), expected)

    def test_from_standard_input(self):
        self.file("t.npy", npy(STICKY))
        model = json.dumps({**COIN, "transmat": "t.npy"}).encode()
        arguments = ("viterbi", "-", self.file("tosses", TOSSES))
        self.assertEqual(
            self.rows(*arguments, stdin=model, cwd=self.folder), self.table(COIN, TOSSES)
        )

    def test_names_of_states(self):
        for states, names in (
            (None, ["0", "1"]),
            ("FL", ["F", "L"]),
            ([10, 2.5], ["10", "2.5"]),
            (["NaN", 'a" -Infinity\\'], ["NaN", 'a" -Infinity\\\\']),
            (["a\tb", "é\n"], ["a\\tb", "é\\n"]),
            (["same", "same"], ["same"]),
        ):
            rows = self.table({**echo("ab"), "states": states}, "aab")
            self.assertEqual([row[3] for row in rows], names)

    def test_log_warns_of_probabilities(self):
        result = truewarp(*self.command(COIN, TOSSES, "--log"))
        self.assertEqual(result.returncode, 0)
        self.assertIn(b"sum to 1", result.stderr)


class Refusals(MarkovTest):
    def assert_all_refused(self, model, cases, *options):
        for change, words in cases:
            with self.subTest(change):
                self.refused(({**model, **change}, TOSSES, *options), "model.json", words)

    def test_keys(self):
        cases = (
            ({"transmat": None}, "has no transmat"),
            ({"startprobs": [1, 1]}, "unknown key 'startprobs'"),
            ({"transmat_": STICKY}, "both transmat and transmat_"),
            ({"emissionprob": None}, "has symbols, but no emissionprob"),
            ({"means": [0, 1]}, "has means, but no covars"),
            (GAUSSIAN, "both emissionprob and means"),
            ({"version": 2, "novelty": 1}, "version 2"),
            ({"version": "1"}, "version must be"),
        )
        self.assert_all_refused(COIN, cases)

    def test_shapes(self):
        cases = (
            ({"transmat": [[1, 1, 1], [1, 1, 1]]}, "transmat has shape 2 x 3"),
            ({"transmat": [[1, 1], [1]]}, "transmat[1] must be a list of 2"),
            ({"transmat": [[1, 1], 1]}, "transmat[1] must be a list of 2"),
            ({"transmat": [[1, [1]], [1, 1]]}, "transmat[0][1] is [1.0], not a number"),
            ({"transmat": []}, "transmat is empty"),
            ({"transmat": {"a": 1}}, "transmat must be a list"),
            ({"transmat": [[[[1]]]]}, "nested too deeply"),
            ({"startprob": [1, 1, 1]}, "startprob has shape 3"),
            ({"startprob": [0] * 32769}, "limit of 32768"),
            ({"endprob": [[1], [1]]}, "endprob has shape 2 x 1"),
            ({"emissionprob": np.ones((3, 2))}, "emissionprob has shape 3 x 2"),
            ({"symbols": "HTX"}, "symbols has 3 characters"),
            ({"symbols": "HH"}, "'H' twice"),
            ({"symbols": ["\u00e9", "e\u0301"]}, "twice"),
            ({"symbols": ["H", ""]}, "symbols[1]"),
            ({"symbols": 2}, "symbols must be a list"),
            ({"states": ["one"]}, "states has 1"),
        )
        self.assert_all_refused(COIN, cases)

    def test_numbers(self):
        cases = (
            ({"transmat": [[1, np.nan], [1, 1]]}, "transmat[0][1] is nan: NaN"),
            ({"startprob": [1, -0.5]}, "startprob[1] is -0.5: a probability cannot be negative"),
            ({"endprob": [-np.inf, 0]}, "use --log"),
            ({"emissionprob": [[1, 1], [np.inf, 1]]}, "emissionprob[1][0] is inf"),
            ({"startprob": [None, 1]}, "startprob[0] is null"),
            ({"startprob": ["half", 1]}, 'startprob[0] is "half"'),
        )
        self.assert_all_refused(COIN, cases)
        cases = (({"transmat": [[0, 0], [0, bad]]}, "transmat[1][1]") for bad in (1e9, np.nan))
        self.assert_all_refused(COIN, cases, "--log")

    def test_gaussians(self):
        cases = (
            ({"means": [[0, 0]]}, "means has shape 1 x 2"),
            ({"means": [[0, 0], [0, np.inf]]}, "means[1][1]"),
            ({"covars": np.ones((2, 3))}, "covars has shape 2 x 3"),
            ({"covars": np.ones((2, 2, 3))}, "covars has shape 2 x 2 x 3"),
            ({"covars": [1, 0]}, "covars[1] is 0: a variance"),
            ({"covars": [np.eye(2), [[1, 0.5], [0.5, 1]]]}, "covars[1][0][1] is 0.5: only diag"),
        )
        self.assert_all_refused(GAUSSIAN, cases)

    def test_npy_files(self):
        self.file("text.npy", "1 2\n")
        self.file("cut.npy", npy(STICKY)[:-1])
        self.file("nan.npy", npy(np.array([[1, np.nan], [1, 1]], order="F")))
        self.file("huge.npy", npy(np.zeros((40000, 1), bool))[:128])
        cases = (
            ({"transmat": "absent.npy"}, "absent.npy: cannot open"),
            ({"transmat": "text.npy"}, "not a .npy file"),
            ({"transmat": "cut.npy"}, "truncated"),
            ({"transmat": "nan.npy"}, "transmat[0][1] is nan"),
            ({"transmat": "huge.npy"}, "limit of 32768"),
        )
        self.assert_all_refused(COIN, cases)

    def test_limits_are_checked_before_an_array_is_read(self):
        for model, key, columns, words in (
            (COIN, "transmat", 32769, "32769 columns, over the limit of 32768"),
            (COIN, "emissionprob", 10**8 + 1, "over the limit of 100000000"),
            (GAUSSIAN, "means", 10**5 + 1, "over the limit of 100000"),
            (GAUSSIAN, "covars", 10**5 + 1, "over the limit of 100000"),
        ):
            self.file("wide.npy", gzip.compress(npy_header(2, columns)))
            self.refused(({**model, key: "wide.npy"}, TOSSES), key, words)

    def test_what_is_not_a_model(self):
        for text, words in (
            ("", "not JSON"),
            (">chr1\nACGT\n", "line 1: is not JSON"),
            ('{\n"transmat": [[1,]]}', "line 2: is not JSON"),
            ('{"transmat": [[1]], "transmat": [[1]]}', "duplicate"),
            ("[[1]]", "a JSON object"),
            ("[" * 1_000_000, "line 1: is nested to a depth over the limit of 2048"),
        ):
            self.refused((text, TOSSES), "model.json", words)


if __name__ == "__main__":
    unittest.main()
