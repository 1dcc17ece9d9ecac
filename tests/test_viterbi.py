"""The answers of truewarp viterbi. Usage: test_viterbi.py cpu|cuda"""

import gzip
import json
import os
import sys
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from command import has_gpu, truewarp
from markov import GC_CONTENT, LAMBDA, STICKY, MarkovTest, best_path, npy

DATA = Path(os.environ.get("TRUEWARP_DATA") or "/nonexistent") / "viterbi"


class DeviceTest(MarkovTest):
    common_options = (f"--device={sys.argv[1]}",)


@unittest.skipUnless(DATA.is_dir(), "TRUEWARP_DATA does not name the reference data")
class ReferenceData(DeviceTest):
    answers = json.loads((DATA / "answers.json").read_text()) if DATA.is_dir() else {}

    def case(self, name):
        answer = self.answers[name]
        observed = answer.get("observations") or DATA / answer["file"]
        if isinstance(observed, list):
            observed = " ".join(observed)
        return (DATA / f"{name}.model.json", observed), answer

    def test_textbook_models(self):
        names = [name for name, answer in self.answers.items() if answer.get("path")]
        self.assertGreaterEqual(len(names), 5)
        for name in names:
            with self.subTest(name):
                files, answer = self.case(name)
                self.assert_decodes(files, [(answer["path"], answer["logprob"])])

    def test_impossible(self):
        result = truewarp(*self.command(*self.case("edge_impossible")[0]))
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr.decode(), "no path for sequence 'ab'.* step 1\n")

    def test_lambda(self):
        files, answer = self.case("lambda_gc2")
        expected = [[str(start), str(end), ("AT", "GC")[s]] for start, end, s in answer["segments"]]
        self.assertEqual([row[1:] for row in self.table(*files)], expected)
        assert_allclose(self.scores(*files), [answer["logprob"]], 1e-10)

    def test_cpg_islands_on_both_grids(self):
        files, answer = self.case("hla_cpg8")
        expected = [f"{row}\tisland" for row in (DATA / answer["islands"]).read_text().splitlines()]
        self.assertEqual(len(expected), 153)
        for grid in ("--grid=fine", "--grid=coarse"):
            bed = self.output(*files, grid, "--format=bed").splitlines()
            self.assertEqual([row for row in bed if row.endswith("island")], expected)
            assert_allclose(self.scores(*files, grid), [answer["logprob"]], 1e-10)

    def test_pyin_whose_unvoiced_frames_have_many_best_paths(self):
        files, answer = self.case("pyin")
        assert_array_equal(
            np.minimum(self.paths(*files)[0], 601), np.minimum(answer["one_optimal_path"], 601)
        )
        assert_allclose(self.scores(*files), [answer["logprob"]], 1e-10)


class Cases(DeviceTest):
    def test_end_scores(self):
        model = {"transmat": [[0, 0], [0, 0]], "endprob": [0, -np.inf]}
        self.assert_decodes((model, np.array([[0.8, 0.2], [0.1, 0.9]]), "--log"), [([0, 0], 0.9)])

    def test_every_way_to_forbid_a_transition(self):
        scores = np.array([[0.0, -5], [-9, 0], [0, -1], [0, -1]])
        lowest = (-sys.float_info.max, float(np.finfo(np.float32).min))
        for never in (-np.inf, None, "-inf", "-Infinity", "-Inf", -1e9, -(10**30), *lowest):
            for kind in (np.float32, np.float64):
                with self.subTest(never=never, kind=kind):
                    model = {"transmat": [[0, -1], [never, 0]]}
                    self.assert_decodes((model, scores.astype(kind), "--log"), [([0, 1, 1, 1], -3)])

    def test_the_rest_of_a_batch_is_decoded_around_sequences_without_a_path(self):
        model = {"transmat": np.eye(2), "emissionprob": np.eye(2), "symbols": "ab"}
        files = ({**model, "endprob": [0, 1]}, ">x\nbb\n>y\nbbba\n>empty\n>z\naaa\n>w\nb\n")
        for name, expected in (
            ("segments", "name\tstart\tend\tstate\nx\t0\t2\t1\nw\t0\t1\t1\n"),
            ("path", "1 1\n\n\n\n1\n"),
            (
                "summary",
                "name\tlength\tlogprob\nx\t2\t0\ny\t4\t-inf\nempty\t0\t0\nz\t3\t-inf\nw\t1\t0\n",
            ),
        ):
            result = truewarp(*self.command(*files, "--format", name))
            self.assertEqual((result.returncode, result.stdout.decode()), (1, expected))
            first, second = result.stderr.decode().splitlines()
            self.assertRegex(first, "no path for sequence 'y'.* step 3$")
            self.assertRegex(second, "no path for sequence 'z': endprob.* step 2$")

    def test_float32_selects_the_coarse_grid(self):
        """State 1 leads by less than a step of that grid."""
        lead = np.array([[0, 2.0**-24]])
        flat = {"transmat": np.zeros((2, 2))}
        self.file("narrow.npy", npy(np.zeros((2, 2), np.float32)))
        for model, scores, options, state in (
            (flat, lead, [], 1),
            (flat, lead, ["--grid=coarse"], 0),
            (flat, lead.astype(np.float32), [], 0),
            (flat, lead.astype(">f4"), [], 0),
            (flat, lead.astype(np.float32), ["--grid=fine"], 1),
            ({"transmat": "narrow.npy"}, lead, [], 0),
            ({"transmat": "narrow.npy"}, lead, ["--grid=fine"], 1),
        ):
            self.assertEqual(self.paths(model, scores, "--log", *options), [[state]])


class AgainstNumPy(DeviceTest):
    def setUp(self):
        super().setUp()
        self.random = np.random.default_rng(5)

    def chain(self, states):
        start, end = self.random.random((2, states))
        return {"startprob": start, "transmat": self.random.random((states,) * 2), "endprob": end}

    def expected(self, model, batch):
        start, moves, end = (np.log(model[key]) for key in ("startprob", "transmat", "endprob"))
        return [best_path(start, moves, scores, end) for scores in batch]

    def test_ragged_symbols(self):
        for states, symbols in ((1, 2), (3, 256), (5, 257), (260, 4)):
            model = {**self.chain(states), "emissionprob": self.random.random((states, symbols))}
            batch = [[*self.random.integers(symbols, size=n), symbols - 1] for n in (30, 0, 7)]
            text = "".join(" ".join(map(str, steps)) + "\n" for steps in batch)
            expected = self.expected(model, [np.log(model["emissionprob"].T[s]) for s in batch])
            self.assert_decodes((model, text), expected)
            self.assert_decodes(({k: np.log(v) for k, v in model.items()}, text, "--log"), expected)

    def test_likelihoods(self):
        model, batch = self.chain(6), self.random.random((3, 40, 6))
        expected = self.expected(model, np.log(batch))
        self.assert_decodes((model, batch), expected)
        self.assert_decodes((model, np.asfortranarray(batch)), expected)
        self.assert_decodes((model, batch[1]), expected[1:2])
        logs = {key: np.log(value) for key, value in model.items()}
        self.assert_decodes((logs, np.log(batch), "--log"), expected)

    def test_gaussians_with_each_form_of_covars(self):
        for features in (1, 3, 4):
            model = {**self.chain(4), "means": self.random.normal(size=(4, features))}
            variances = 0.2 + self.random.random((4, features))
            batch = self.random.normal(size=(2, 50, features)).astype(np.float32)
            for covars, meant in (
                (variances, variances),
                (variances[:, :, None] * np.eye(features), variances),
                (variances[:, 0], variances[:, :1]),
            ):
                squares = (batch[:, :, None] - model["means"]) ** 2
                scores = -0.5 * (np.log(2 * np.pi * meant) + squares / meant).sum(-1)
                expected = self.expected(model, scores)
                self.assert_decodes(({**model, "covars": covars}, batch), expected)
            text = "\n".join(",".join(map(repr, row)) for row in batch[0].tolist())
            self.assert_decodes(({**model, "covars": covars}, text), expected[:1])

    def test_iupac_codes_are_missing_data(self):
        emissions = np.array([[0.4, 0.1, 0.1, 0.4], [0.1, 0.4, 0.4, 0.1]])
        model = {"transmat": STICKY, "emissionprob": emissions, "symbols": "ACGT"}
        bases = "ATtaNNnnGCgcRYSWKMBDHVrygcATAT"
        logs = dict(zip("ACGT", np.log(emissions.T), strict=True))
        scores = [logs.get(base, np.zeros(2)) for base in bases.upper()]
        expected = [best_path(0, np.log(STICKY), scores)]
        self.assert_decodes((model, f">masked\n{bases}\n"), expected)
        self.assert_decodes((model, bases), expected)

    def test_the_example_within_any_budget(self):
        model = json.loads(GC_CONTENT.read_text())
        bases = "".join(gzip.decompress(LAMBDA.read_bytes()).decode().splitlines()[1:])
        scores = np.log(model["emissionprob"]).T[["ACGT".index(base) for base in bases]]
        expected = self.expected({**model, "endprob": [1, 1]}, [scores])
        for options in ([], ["--memory=1M"], ["--threads=1"]):
            self.assert_decodes((GC_CONTENT, LAMBDA, *options), expected)


if __name__ == "__main__":
    if sys.argv[1] == "cuda" and not has_gpu():
        print("skipped: there is no GPU")
    else:
        unittest.main(argv=sys.argv[:1], verbosity=2)
