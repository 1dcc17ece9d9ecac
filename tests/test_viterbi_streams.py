"""truewarp viterbi on more sequences than it holds at a time."""

import gzip
import os
import re
import unittest

import numpy as np

from arrays import npy_header
from command import capped, truewarp
from markov import STICKY, MarkovTest, echo, npy

BATCH = 8 << 20  # bytes
DNA = echo("ACGT")
NO_T = {**DNA, "emissionprob": np.diag([1, 1, 1, 0])}
FLAT = {"transmat": np.ones((2, 2))}
LENGTH = 100_000
COUNT = 2 * BATCH // LENGTH + 10


def halves(index):
    """A sequence that changes its letter at a place of its own."""
    return "A" * (index + 1) + "G" * (LENGTH - index - 1)


def fasta(sequences):
    return "".join(f">s{i}\n{letters}\n" for i, letters in enumerate(sequences))


def segments(names):
    rows = (f"{n}\t0\t{i + 1}\t0\n{n}\t{i + 1}\t{LENGTH}\t2\n" for i, n in enumerate(names))
    return "name\tstart\tend\tstate\n" + "".join(rows)


class Batches(MarkovTest):
    def test_text(self):
        sequences = [halves(i) for i in range(COUNT)]
        named = segments(f"s{i}" for i in range(COUNT))
        self.assertEqual(self.output(DNA, fasta(sequences)), named)
        fastq = "".join(f"@s{i}\n{s}\n+\n{'@' * LENGTH}\n" for i, s in enumerate(sequences))
        self.assertEqual(self.output(DNA, fastq), named)
        numbered = segments(f"line{i + 1}" for i in range(COUNT))
        self.assertEqual(self.output(DNA, "\n".join(sequences)), numbered)

    def test_arrays_of_indexes(self):
        array = (np.arange(LENGTH) > np.arange(COUNT)[:, None]).astype("u1") * 2
        for saved in (array, array.astype("i2"), np.asfortranarray(array)):
            self.assertEqual(self.output(DNA, saved), segments(range(COUNT)))

    def test_arrays_of_scores(self):
        array = -np.random.default_rng(1).random((40_000, 30, 2))
        expected = array.max(2).sum(1)
        swapped = gzip.compress(npy(np.asfortranarray(array.astype(">f8"))), 0)
        for saved in (array, swapped):
            found = self.scores({"transmat": np.zeros((2, 2))}, saved, "--log")
            np.testing.assert_allclose(found, expected, 1e-9)

    def test_a_score_does_not_depend_on_its_batch(self):
        model = {"transmat": STICKY, "emissionprob": [[0.3, 0.7], [0.6, 0.4]]}
        array = np.random.default_rng(2).integers(2, size=(7, LENGTH + 1), dtype="u1")
        self.assertEqual(
            self.scores(model, np.tile(array, (25, 1))), self.scores(model, array) * 25
        )

    def test_sequences_without_a_path(self):
        dead = (1, COUNT // 2, COUNT - 2)
        text = fasta(halves(i) + "T" * (i in dead) for i in range(COUNT))
        result = truewarp(*self.command(NO_T, text))
        self.assertEqual((result.returncode, result.stdout.count(b"\n")), (1, 2 * (COUNT - 3) + 1))
        reported = re.findall(f"'s(.*)': .* step {LENGTH}\n", result.stderr.decode())
        self.assertEqual(reported, [str(i) for i in dead])

    def test_the_warning_about_single_steps_looks_at_the_whole_file(self):
        result = truewarp(*self.command(DNA, "A\n" * 600_000, "-o", os.devnull))
        self.assertEqual(result.stderr.count(b"a sequence of one step"), 1)
        self.output(DNA, "AC\n" + "A\n" * 600_000, "-o", os.devnull)

    def test_late_faults_name_their_place_and_keep_the_output(self):
        output = self.file("out", "old")
        sequences = ["A" * LENGTH] * COUNT
        indexes = np.zeros((COUNT, LENGTH), "u1")
        likelihoods = np.ones((20, LENGTH, 2))
        indexes[-1, 5], likelihoods[19, 5, 1] = 4, -1.0
        for model, observed, words in (
            (DNA, fasta([*sequences, "AX"]), f"record {COUNT + 1} (s{COUNT}), position 1: 'X'"),
            (DNA, "\n".join([*sequences, ">A"]), f"line {COUNT + 1}, position 0: '>'"),
            (DNA, indexes, f"item [{COUNT - 1}][5] is 4"),
            (FLAT, likelihoods, "item [19][5][1] is -1"),
            (DNA, gzip.compress(npy(indexes)[:-LENGTH], 1), "truncated"),
            (DNA, gzip.compress(fasta(sequences).encode(), 1)[:-9], "truncated"),
        ):
            with self.subTest(words):
                self.refused((model, observed, "-o", output), words)
                self.assertEqual(output.read_text(), "old")

    def test_the_plot_spans_the_batches(self):
        plot = self.folder / "paths.svg"
        text = fasta(["AC", "A" * BATCH, "T" * BATCH, "C", "G" * BATCH])
        result = truewarp(*self.command(NO_T, text, "--plot", plot))
        self.assertEqual(result.stdout, truewarp(*self.command(NO_T, text)).stdout)
        svg = plot.read_text()
        self.assertIn(f"{3 * BATCH + 3} steps in 5 sequences, end to end; 1 without a path", svg)
        self.assertEqual(re.findall(r">(s\d)<", svg), ["s1", "s2", "s4"])
        bars = re.findall(r"class='row(\d)'.*opacity='1.0' d='M(\d+) [\d.]+H(\d+)'", svg)
        self.assertEqual(bars, [("0", "92", "304"), ("2", "516", "728")])

    def test_a_reader_that_stops_early_does_not_cost_the_plot(self):
        plot = self.folder / "paths.svg"
        reader, writer = os.pipe()
        os.close(reader)
        truewarp(*self.command(DNA, "AC" * 50_000, "--plot", plot), stdout=writer)
        os.close(writer)
        self.assertTrue(plot.read_text().endswith("</svg>\n"))


class Memory(MarkovTest):
    common_options = ("--device=cpu", "--threads=1", "--format=summary")

    def piped(self, model, data, cap, *options):
        arguments = self.command(model, "", *options)
        arguments[2] = "-"
        return truewarp(*arguments, stdin=data, **cap)

    def test_less_than_the_observations_take(self):
        cap = capped(96)
        count, letters = 10_000, "ACGT" * 2500
        for data, options in (
            (fasta([letters] * count).encode(), ("--plot", self.folder / "paths.svg")),
            (f"{letters}\n".encode() * count, ()),
            (npy(np.zeros((count, len(letters)), "u1", order="F")), ()),
        ):
            model = {"transmat": STICKY, "emissionprob": np.ones((2, 4)), "symbols": "ACGT"}
            result = self.piped(model, data, cap, *options)
            self.assertEqual((result.stderr, result.stdout.count(b"\n")), (b"", count + 1))

    def test_a_header_that_claims_more_than_the_file_holds(self):
        cap = capped(1024)
        for model, shape in ((DNA, [10**12]), (FLAT, [10**12, 2]), (FLAT, [10**6, 10**6, 2])):
            for fortran_order in (False, True):
                data = npy_header(*shape, fortran_order=fortran_order) + bytes(800)
                for result in (
                    truewarp(*self.command(model, data), **cap),
                    truewarp(*self.command(model, gzip.compress(data)), **cap),
                    self.piped(model, data, cap),
                ):
                    self.assertEqual((result.returncode, result.stdout), (1, b""))
                    self.assertIn(b"bytes of numbers, and it holds 800", result.stderr)
        self.file("vast.npy", gzip.compress(npy_header(32768, 32768)))
        self.assertIn(b"truncated", self.piped({"transmat": "vast.npy"}, b"1", cap).stderr)


if __name__ == "__main__":
    unittest.main()
