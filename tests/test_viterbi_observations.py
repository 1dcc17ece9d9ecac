"""The files of observations that truewarp viterbi reads."""

import gzip
import unittest

import numpy as np

from command import resavings, truewarp
from markov import MarkovTest, echo, npy

DNA = echo("ACGT")
WORDS = echo(["normal", "cold", "dizzy"])
FLAT = {"transmat": np.ones((2, 2))}
LEVELS = {**FLAT, "means": [0, 10], "covars": [1, 1]}
CORNERS = {**FLAT, "means": [[0, 10], [10, 0]], "covars": [1, 1]}


class Text(MarkovTest):
    def test_as_it_is_saved(self):
        for model, text, expected in (
            (DNA, "; note\n>a one\nAC\ng t\n>b\nT\n", [[0, 1, 2, 3], [3]]),
            (DNA, "@a\nACG\n+\n@II\n@b\nt\n+b\n>\n", [[0, 1, 2], [3]]),
            (DNA, "# note\nACGT\nT\n", [[0, 1, 2, 3], [3]]),
            (WORDS, "cold dizzy\nnormal\n", [[1, 2], [0]]),
            (CORNERS, "x,y\n1.5,9\n9,1\n", [[0, 1]]),
        ):
            for name, data in resavings(text):
                with self.subTest(text=text, saved=name):
                    self.assertEqual(self.paths(model, data), expected)

    def test_how_a_line_is_split(self):
        for symbols, line, expected in (
            ("ACGT", " A  C\tG ", [0, 1, 2]),
            ("ACGT", "A, C;G,,", [0, 1, 2]),
            ("ACGT", ';;\n"A";"C",\tG\n;;', [0, 1, 2]),
            (['"a"', "a"], '"a" a', [0, 1]),
            ("ACGT", " acgu ", [0, 1, 2, 3]),
            ("ugca", "ATGN", [3, 0, 1, 0]),
            ("aA", "Aa", [1, 0]),
            ("ab ", " a b", [2, 0, 2, 1]),
            ("a,", "a,a", [0, 1, 0]),
            ("#>@", ">#@", [1, 0, 2]),
            ("#>@", "#>", [0, 1]),
            ("é雨🌞", "🌞e\u0301雨", [2, 0, 1]),
            (["a", "b", "<end>"], "ba", [1, 0]),
            (["a", "b", "<end>"], "<end>", [2]),
            (["very cold", "hot"], "hot\tvery cold", [1, 0]),
            ([1, 2, 12], "12", [2]),
            ([1, 2, 12], "1 2 12", [0, 1, 2]),
            (3, "0120", [0, 1, 2, 0]),
            (3, "01", [0, 1]),
            (3, "2.000000000000000000e+00 0.000000000000000000e+00", [2, 0]),
            (12, "11", [11]),
        ):
            with self.subTest(symbols=symbols, line=line):
                self.assertEqual(self.paths(echo(symbols), line), [expected])

    def test_fasta_for_other_alphabets(self):
        many = [*"ab", *map(str, range(300))]
        for symbols, letters, expected in (
            ("123456", "61", [5, 0]),
            ("ACGTN", "nNa", [4, 4, 0]),
            ("aAb", "AaB", [1, 0, 2]),
            ("a#;", "a\n#a\n;", [0, 1, 0, 2]),
            ("ab", "a\n#a\n;a\nb", [0, 1]),
            (many, "bA7", [1, 0, 9]),
        ):
            self.assertEqual(self.paths(echo(symbols), f">x\n{letters}\n"), [expected])

    def test_unknown_symbols(self):
        for model, text, words in (
            (DNA, ">a\nAC\n>b x\nAC\nGXT\n", "record 2 (b), position 3: 'X'"),
            (DNA, ">a\n>b\n-A\n", "record 2 (b), position 0: '-'"),
            (DNA, "@a\nA7\n+\nII\n", "record 1 (a), position 1: '7'"),
            (DNA, ">a\nAé\n", "position 1: byte 0xC3"),
            (DNA, "AC\n\nACé\n", "line 3, position 2: 'é'"),
            (DNA, "A,,C", "position 1: the cell is empty"),
            (DNA, "A\t\tC", "position 1: the cell is empty"),
            (DNA, ";A;C\nA;C;G\n", "line 1, position 0: the cell is empty"),
            (DNA, "A;C;G\n;A;C\n", "line 2, position 0: the cell is empty"),
            (DNA, "ACGT ACGT", "between every two symbols"),
            (DNA, "Phages\n>a\nAC\n", "if this line is a heading"),
            (echo(2), "1,0;0,0", "both commas and semicolons"),
            (DNA, b"A\xff", "UTF-8"),
            (echo("ACGTN"), ">a\nR\n", "'R'"),
            (echo("ab"), "aN", "'N'"),
            (echo("ab"), "aB", "'B'"),
            (WORDS, "cold hot", "line 1, position 1: 'hot'"),
            (WORDS, "colder", "'colder'"),
            (WORDS, "#cold cold", "'#cold'"),
            (echo([1, 2, 12]), "21", "'21'"),
            (echo(3), "0 3", "from 0 to 2"),
            (echo(3), "0 -1", "'-1'"),
            (echo(12), "101", "'101'"),
            (echo(4), ">a\nACGT\n", 'has no "symbols"'),
            (FLAT, ">a\nACGT\n", "no emissionprob"),
            (FLAT, "ACGT\n", "no emissionprob"),
            (DNA, "", "empty"),
            (DNA, "\n# note\n", "only blank lines"),
        ):
            with self.subTest(text):
                self.refused((model, text), "observed", words)

    def test_a_line_is_its_own_name_unless_it_is_long(self):
        rows = self.table(DNA, f"A\tC\n\n{'A' * 1000}\n{'A' * 1001}\n", "--format=summary")
        self.assertEqual([row[0] for row in rows], ["A\\tC", "A" * 1000, "line4"])

    def test_warnings(self):
        for model, text, words in (
            (WORDS, "normal\ncold\n", b"a sequence of one step"),
            (LEVELS, "0\n0.0\n9.5\n1e-05\n", b"pandas"),
            (CORNERS, "0,1\n9,0\n", b"pandas"),
            (CORNERS, "0;1\n9,5;0,5\n", b"pandas"),
            (CORNERS, "0,1\n9.5,0.5\n", b"pandas"),
        ):
            result = truewarp(*self.command(model, text))
            self.assertEqual(result.returncode, 0)
            self.assertIn(words, result.stderr)

    def test_an_outlier_is_named_as_the_cause(self):
        result = truewarp(*self.command(LEVELS, "1\n1e5\n"))
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr.decode(), "step 1 .*far from every mean")

    def test_tables(self):
        for model, text in (
            (LEVELS, "level\n0.5\n# later\n9.5\n"),
            (CORNERS, "A title\nx\ty\n0.5\t9\n9\t0.5\n"),
            (CORNERS, "  0.5  9\n  9  0.5\n"),
            (CORNERS, "x;y\n0,5;9\n;\n9;0,5\n"),
            (CORNERS, '"x","y"\n"0.5","9",\n"9","0.5",\n'),
            (FLAT, "0.9 0.1\n0 1\n"),
            (FLAT, "state 0,state 1\n0.9,0.1\n0,1\n"),
            (CORNERS, "mfcc 1\tmfcc 2\n0\t9\n9\t0\n"),
            (LEVELS, "0\n10\n"),
        ):
            with self.subTest(text):
                self.assertEqual(self.paths(model, text), [[0, 1]])

    def test_bad_tables(self):
        for model, text, words in (
            (CORNERS, "1 2\n3\n", "line 2: '3' must be one step: 2 numbers"),
            (CORNERS, "1 2 3\n", "line 1"),
            (CORNERS, ",x,y\n0,1.5,9\n", "index=False"),
            (CORNERS, ",0,1\n0,1.5,9\n", "index=False"),
            (CORNERS, "1 2\n3 nan\n", "line 2: column 2 is 'nan'"),
            (CORNERS, "NA 2\n", "line 1: column 1 is 'NA'"),
            (CORNERS, "1.5;2\n1,234;2\n", "one decimal mark"),
            (CORNERS, "NA,NA\n1,2\n", "line 1: column 1 is 'NA'"),
            (CORNERS, "Run 3 of 2024\n1,2\n", "if this line is a heading"),
            (LEVELS, "1\n1,5\n", "line 2"),
            (LEVELS, "0,5\n", "takes decimal points"),
            (LEVELS, "x\n?\n1\n", "line 2"),
            (LEVELS, "1\nend\n", "line 2"),
            (FLAT, "1 -2\n", "--log"),
        ):
            with self.subTest(text):
                self.refused((model, text), "observed", words)


class Arrays(MarkovTest):
    def test_indexes(self):
        batch = np.array([[0, 1, 3, 2], [3, 3, 0, 1]])
        for kind in ("i8", ">i4", "u4", "i2", "u1"):
            for array in (batch, np.asfortranarray(batch), batch[:, :, None]):
                self.assertEqual(self.paths(DNA, array.astype(kind)), batch.tolist())
        for kind in ("i8", "f8"):
            for array in (batch[0], batch[0][:, None]):
                self.assertEqual(self.paths(DNA, array.astype(kind)), batch[:1].tolist())
        self.assertEqual([row[0] for row in self.table(DNA, batch, "--format=summary")], ["0", "1"])

    def test_rows(self):
        for model, array in (
            (echo("ab"), np.eye(2)),
            (FLAT, np.eye(2, dtype=int)),
            (FLAT, np.eye(2, dtype=np.float16)),
            (LEVELS, np.array([1, 9])),
            (LEVELS, np.array([[1.0], [9.0]])),
            (CORNERS, np.array([[0, 9], [8, 1]], ">f4", order="F")),
        ):
            self.assertEqual(self.paths(model, array), [[0, 1]])

    def test_gzipped_on_standard_input(self):
        arguments = self.command(DNA, "")
        arguments[2] = "-"
        rows = self.rows(*arguments, stdin=gzip.compress(npy([2, 2])))
        self.assertEqual(rows, [["0", "0", "2", "2"]])

    def test_bad_arrays(self):
        vast = npy(np.ones((1, 1, 2))).replace(
            b"1, 1, 2), }" + b" " * 20, b"%d, %d, 2)}" % (2**39, 2**38)
        )
        for model, array, words in (
            (DNA, np.array([[0, 1], [4, 0]]), "item [1][0] is 4"),
            (DNA, np.array([0, -1]), "item [1] is -1"),
            (echo(130), np.array([127, -128], "i1"), "item [1] is -128"),
            (DNA, np.array([0, 2**32]), "item [1] is 4294967296"),
            (DNA, np.array([0, 0.5]), "item [1] is 0.5"),
            (DNA, np.array([0, np.nan]), "item [1] is nan"),
            (DNA, np.ones((5, 3)), "must be T x 4"),
            (DNA, np.array(["A"]), "dtype"),
            (FLAT, np.array([0, 1]), "no emissionprob"),
            (FLAT, np.ones((2, 5)), "shape 2 x 5"),
            (FLAT, np.ones((1, 1, 1, 2)), "4 axes"),
            (FLAT, np.ones((0, 2)), "empty"),
            (FLAT, np.array([[1, 1], [1, np.nan]], "f4"), "item [1][1] is nan"),
            (FLAT, np.array([[[1, -1.0]]]), "item [0][0][1] is -1"),
            (FLAT, npy(np.ones((9, 2)))[:-8], "truncated"),
            (FLAT, vast, "no file can hold"),
            (FLAT, b"PK\3\4", "zip archive"),
            (CORNERS, np.ones((5, 3)), "each feature"),
            (LEVELS, np.array([np.inf]), "finite"),
        ):
            with self.subTest(words):
                self.refused((model, array), "observed", words)


if __name__ == "__main__":
    unittest.main()
