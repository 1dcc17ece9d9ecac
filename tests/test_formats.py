"""Files as people save them give the clean file's result, or a message that names the cause."""

import gzip
import random
import textwrap
import unittest

from command import CommandTest, resavings, truewarp

FASTA = ">one first\nACGTACGT\n>two\nGGNNCC\n>none\n"
FASTQ = "@one first\nACGTACGT\n+\n@IIIIIII\n@two\nGGNNCC\n+two\n+IIIII\n@none\n\n+\n\n"
SEQUENCE_ROWS = [["one", "t", "1"], ["two", "t", "5"], ["none", "t", "7"]]
LINES = "naïve\nacgtacg\ntwo words\n"
LINE_ROWS = [["naïve", "naive", "1"], ["acgtacg", "naive", "7"], ["two words", "naive", "9"]]


class Sequences(CommandTest):
    def setUp(self):
        super().setUp()
        self.target = self.file("target.fa", ">t\nACGTacg\n")

    def test_resaved(self):
        for text in (FASTA, FASTQ):
            for name, data in resavings(text):
                with self.subTest(name, text=text):
                    self.assertEqual(
                        self.rows("edit", self.file("in", data), self.target), SEQUENCE_ROWS
                    )

    def test_retyped(self):
        for text in [
            FASTA.replace("ACGTACGT", "acg\ntAC\ngt"),
            FASTA.replace("ACGTACGT", "ACGT ACGT \t"),
            FASTA.replace(">one ", "> one\t"),
            textwrap.indent(FASTA, "  "),
            textwrap.indent(FASTQ, "\t"),
            "; a title\n# another\n" + FASTA.replace("GGNN", "GG\n;note\nNN"),
            FASTQ.replace("ACGTACGT", "ACGT\nacgt").replace("@IIIIIII", "@III\n@III"),
        ]:
            with self.subTest(text):
                self.assertEqual(
                    self.rows("edit", self.file("in", text), self.target), SEQUENCE_ROWS
                )

    def test_lines_against_sequences_ignore_case(self):
        self.assertEqual(
            self.rows("edit", self.file("in", "acgTACG"), self.target), [["acgTACG", "t", "0"]]
        )

    def test_line_end_across_blocks(self):
        for length in range(2**17 - 6, 2**17 - 2):
            path = self.file("in", b">a\r\n" + b"A" * length + b"\r\nC\r\n>b\r\n1")
            self.assert_refused(["edit", path, self.target], "line 5")

    def test_gzip_across_blocks(self):
        bases = bytes(random.Random(1).choices(b"ACGT", k=1_000_000))
        plain = self.file("plain", b">a\n" + bases)
        packed = self.file("packed", gzip.compress(b">a\n") + gzip.compress(bases))
        self.assertEqual(self.rows("edit", "-k0", plain, packed), [["a", "a", "0"]])

    def test_malformed(self):
        whole = gzip.compress(FASTA.encode())
        for content, words in [
            ("", ["is empty"]),
            (gzip.compress(b""), ["is empty"]),
            ("\n \n", ["only blank"]),
            (whole[:-3], ["truncated"]),
            (whole[:20], ["truncated"]),
            (whole + FASTA.encode(), ["followed by other data"]),
            (whole + whole[:1], ["truncated"]),
            (whole[:-8] + b"\0\0\0\0" + whole[-4:], ["damaged"]),
            (FASTA.encode("utf-16"), ["UTF-16"]),
            (">a\nACGT>b\nAC\n", ["line 2", "'>' in column 5"]),
            (">a\n1 acgt\n", ["line 2", "'1'"]),
            (">a\nACé\n", ["line 2", "0xC3"]),
            ("My genome\n\n" + FASTA, ["line 3", "FASTA header", "--format lines"]),
            ("Run 7\n" + FASTQ, ["line 2", "FASTQ header"]),
            ("@a\nACGT\n", ["record 1 is truncated"]),
            ("@a\nAC\n+\nII\n@b\nACGT\n+\nII", ["line 8", "record 2 is truncated"]),
            ("@a\nACGT\n+\nIIIII\n", ["line 4", "4 bases"]),
            ("@a\nACGT\n+\nII\n@b\nACGT\n+\nIIII\n", ["line 6", "qualities"]),
            ("@a\nACGT\n@b\nACGT\n+\nIIII\n", ["line 3", "no + line"]),
            ("caf\xe9\n".encode("latin-1"), ["line 1", "UTF-8"]),
        ]:
            with self.subTest(content):
                self.assert_refused(
                    ["edit", self.file("bad.txt", content), self.target], "bad.txt", *words
                )

    def test_unreadable(self):
        self.assert_refused(["edit", self.folder / "absent", self.target], "absent", "No such file")
        self.assert_refused(["edit", self.target, self.folder], "Is a directory")
        self.assert_refused(
            ["edit", "--format=fastq", self.target, self.target], "must start with @"
        )


class Lines(CommandTest):
    def test_resaved(self):
        target = self.file("target", "naive")
        for name, data in resavings(LINES):
            with self.subTest(name):
                self.assertEqual(self.rows("edit", self.file("in", data), target), LINE_ROWS)

    def test_trailing_spaces_count_and_are_pointed_out(self):
        result = truewarp("edit", self.file("in", "cat\ncat \ncat\t\n"), "-", stdin=b"cat")
        self.assertEqual([line[-1:] for line in result.stdout.splitlines()[1:]], [b"0", b"1", b"1"])
        self.assertRegex(result.stderr, rb"^truewarp: warning: .*in, line 2: ends in a space.*\n$")

    def test_markers_can_be_text(self):
        handles = self.file("handles", "@ab\n@abc\n")
        self.assert_refused(["edit", handles, handles], "--format lines")
        self.assertEqual(len(self.rows("edit", "--format=lines", handles, handles)), 2)
        tags = self.file("tags", "#one\n;two\nthree\n@four\nfive\n>6\n")
        self.assertEqual(len(self.rows("edit", tags, tags)), 6)

    def test_blank_lines_never_shift_the_pairs(self):
        left, right = self.file("left", "a\n\nc\nd\n"), self.file("right", "a\nbb\nc\n\n")
        self.assert_refused(["edit", left, right], "left, line 2", "--keep-empty")
        self.assertEqual(
            [row[2] for row in self.rows("edit", "--keep-empty", left, right)], list("0201")
        )
        longer = self.file("longer", left.read_text() + "\n\n")
        self.assert_refused(["edit", longer, right], "longer, line 2")
        self.assertEqual([row[0] for row in self.rows("edit", longer, left)], list("acd"))


if __name__ == "__main__":
    unittest.main()
