"""The options, outputs and plot of truewarp viterbi, and its example in C."""

import gzip
import re
import subprocess
import unittest
from xml.etree import ElementTree

import numpy as np

from command import BUILD, truewarp
from markov import GC_CONTENT, LAMBDA, MarkovTest, best_path, echo, npy

MODEL = {**echo("abc"), "states": ["low", "high", "high"]}
FILES = (MODEL, ">one\naabca\n>two\nc\n")
SVG = "{http://www.w3.org/2000/svg}"


class Options(MarkovTest):
    def test_formats(self):
        bed = "one\t0\t2\tlow\none\t2\t4\thigh\none\t4\t5\tlow\ntwo\t0\t1\thigh\n"
        self.assertEqual(self.output(*FILES), "name\tstart\tend\tstate\n" + bed)
        self.assertEqual(self.output(*FILES, "--format=bed"), bed)
        self.assertEqual(self.output(*FILES, "--format=path"), "0 0 1 2 0\n2\n")

    def test_logprob_reads_back_as_the_same_bits(self):
        self.assertEqual(
            self.output({"transmat": [[0]]}, np.array([[-0.1 - 0.2]]), "--log", "--format=summary"),
            "name\tlength\tlogprob\n0\t1\t-0.30000000000000004\n",
        )

    def test_output_file(self):
        path = self.folder / "paths.tsv.gz"
        self.assertEqual(self.output(*FILES, "-o", path), "")
        self.assertEqual(gzip.decompress(path.read_bytes()).decode(), self.output(*FILES))
        self.refused((MODEL, "abx", "-o", path), "'x'")
        self.assertEqual(gzip.decompress(path.read_bytes()).decode(), self.output(*FILES))

    def test_explain_with_and_without_a_path(self):
        for end, status in (([1, 1, 1], 0), ([0, 0, 0], 1)):
            result = truewarp(*self.command({**MODEL, "endprob": end}, "abc", "--explain"))
            self.assertEqual(result.returncode, status)
            self.assertRegex(result.stderr.decode(), "predicted_ms.*\ncpu ")

    def test_sizes_of_memory(self):
        for size in ("4000000", "500M", "1.5g", "2GiB", "64 MB"):
            self.assertEqual(self.output(*FILES, "--memory", size), self.output(*FILES))
        for size in ("0", "-1G", "lots", "1X", "0x10", "99999999T"):
            self.refused((*FILES, "--memory", size), "--memory takes", status=2)

    def test_bad_usage(self):
        for options, words in (
            (["extra"], "a model and one file"),
            (["--format=gff"], "segments|bed|path|summary"),
            (["--grid=medium"], "fine|coarse"),
            (["--variant=none"], "truewarp viterbi: viterbi has no variant 'none'"),
            (["--plot=a.png"], "SVG"),
            (["--plot=-"], "standard output"),
            (["--plot="], "empty"),
            (["-o", "paths.npy"], "text"),
            (["-o", self.folder / "model.json"], "the same file"),
            (["--plot", self.folder / "observed"], "the same file"),
        ):
            self.refused((*FILES, *options), words, status=2)
        self.assert_refused(["viterbi", "-", "-"], "standard input", status=2)
        self.assert_refused(["viterbi", GC_CONTENT], "a model and one file", status=2)
        self.refused((MODEL, self.folder / "absent"), "absent: cannot open")

    def test_no_output_replaces_an_array_of_the_model(self):
        saved = npy(np.eye(2))
        array = self.file("matrix", saved)
        for option in ("-o", "--plot"):
            self.refused(({"transmat": "matrix"}, "1 2\n", option, array), "the same file")
            self.assertEqual(array.read_bytes(), saved)


class Plot(MarkovTest):
    def plot(self, *arguments, status=0):
        path = self.folder / "paths.svg"
        result = truewarp(*self.command(*arguments, "--format=summary", "--plot", path))
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertLess(path.stat().st_size, 2_000_000)
        self.assertNotRegex(path.read_text(), "nan|inf")
        return ElementTree.parse(path).getroot()

    def texts(self, svg):
        return [text.text or "" for text in svg.iter(SVG + "text")]

    def bars(self, svg, row, steps):
        """Where a row is drawn, in steps."""
        lines = "".join(path.get("d") for path in svg if path.get("class") == f"row{row}")
        ends = re.findall(r"M([\d.]+) [\d.]+H([\d.]+)", lines)
        return sorted(tuple(round((float(x) - 92) / 636 * steps) for x in bar) for bar in ends)

    def test_bars_follow_the_paths(self):
        svg = self.plot(*FILES)
        self.assertEqual(self.bars(svg, 0, 6), [(0, 2), (4, 5)])
        self.assertEqual(self.bars(svg, 1, 6), [(2, 4), (5, 6)])
        self.assertLessEqual({"low", "high", "one", "two"}, set(self.texts(svg)))

    def test_one_step_among_many_shows(self):
        svg = self.plot(MODEL, "a" * 50000 + "b" + "a" * 49999)
        self.assertEqual(self.bars(svg, 1, 10), [(5, 5)])

    def test_the_example(self):
        self.assertIn("GC-rich", self.texts(self.plot(GC_CONTENT, LAMBDA)))

    def test_names_stay_text(self):
        model = {**MODEL, "states": ["<b>&amp;", "]]>\x01", "é" * 500]}
        texts = self.texts(self.plot(model, b"><script>\xff'\nabc\n"))
        expected = {"<b>&amp;", "]]>\ufffd", "é" * 11 + "…", "<script>\ufffd'"}
        self.assertLessEqual(expected, set(texts))

    def test_tabs_and_line_ends_in_names_break_neither_bed_nor_the_plot(self):
        files = ({**MODEL, "states": ["a\tb", "c\r\nd", "<e>"]}, "a\tb\tc\n")
        rows = [row.split("\t") for row in self.output(*files, "--format=bed").splitlines()]
        self.assertEqual(
            [row[::3] for row in rows],
            [[r"a\tb\tc", state] for state in (r"a\tb", r"c\r\nd", "<e>")],
        )
        self.assertLessEqual(
            {"a\ufffdb", "c\ufffd\ufffdd", "<e>"}, set(self.texts(self.plot(*files)))
        )

    def test_sequences_without_a_path_or_without_steps(self):
        svg = self.plot({**MODEL, "startprob": [1, 0, 0]}, ">x\nbaa\n>y\n>z\na\n", status=1)
        self.assertEqual(self.bars(svg, 0, 4), [(3, 4)])
        self.assertIn("1 without a path", "".join(self.texts(svg)))
        self.assertEqual(self.bars(self.plot(MODEL, ">x\n"), 0, 1), [])

    def test_size_is_bounded_for_many_states_and_sequences(self):
        self.file("flat.npy", npy(np.ones((200, 200))))
        model = {**echo(200), "transmat": "flat.npy"}
        svg = self.plot(model, np.random.default_rng(1).integers(200, size=(3000, 2)))
        self.assertIn("state", self.texts(svg))
        self.assertTrue(self.bars(svg, 189, 6000))


class Example(unittest.TestCase):
    def test_in_c(self):
        lines = subprocess.check_output([BUILD / "tests/example_viterbi"], text=True).splitlines()
        self.assertEqual(len(lines), 4)
        faces = {"6": [1 / 6, 0.5], "?": [1, 1]}
        for rolls, found in zip(lines[::2], lines[1::2], strict=True):
            scores = np.log([faces.get(roll, [1 / 6, 0.1]) for roll in rolls])
            path, score = best_path(np.log(0.5), np.log([[0.95, 0.05], [0.1, 0.9]]), scores)
            self.assertEqual(found, "".join(".L"[state] for state in path) + f" {score:.3f}")


if __name__ == "__main__":
    unittest.main()
