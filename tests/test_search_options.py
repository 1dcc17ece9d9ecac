"""The input, the output and the errors of search, and the options that it shares with edit."""

import gzip
import itertools
import random
import re
import unicodedata
import unittest

from command import CommandTest, resavings, truewarp

COMMANDS = ("edit", "search")
READS = ">forward one\nGGATCCTA\n>reverse\nttgcgat\n"
GENOME = ">chr1\nCCGGATC\nCTACC\n>chr2\nAATCGCAATT\n"
MAPPED = [["forward", "chr1", "0", "+", "2", "10"], ["reverse", "chr2", "0", "-", "1", "8"]]
MAPPING = ["--mode=infix", "--both-strands", "--best"]


class Input(CommandTest):
    def test_resaved(self):
        for (name, reads), (_, genome) in zip(resavings(READS), resavings(GENOME), strict=True):
            with self.subTest(name):
                rows = self.rows("search", *MAPPING, "-", self.file("genome", genome), stdin=reads)
                self.assertEqual(rows, MAPPED)
        for name, words in resavings("naïve\ntwo words\nnaive\n"):
            with self.subTest(name):
                rows = self.rows("search", "-k1", "-", stdin=words)
                self.assertEqual(rows, [["naïve", "naive", "1"]])

    def test_format_and_blank_lines(self):
        handles = self.file("handles", "@a\n\n@ab\n")
        self.assert_refused(["search", handles], "handles", "--format lines")
        self.assertEqual(self.rows("search", handles, "--format=lines"), [["@a", "@ab", "1"]])
        self.assertEqual(
            self.rows("search", handles, "--format=lines", "--keep-empty", "-k2"),
            [["@a", "", "2"], ["@a", "@ab", "1"]],
        )

    def test_positions_count_composed_code_points(self):
        text = unicodedata.normalize("NFD", "Éé Café")
        rows = self.rows("search", "--strings", "CAFÉ", text, "--mode=infix", "-k0", "-i")
        self.assertEqual(rows, [["CAFÉ", text, "0", "+", "3", "7"]])

    def test_ignoring_case(self):
        for command, (a, b, distance) in itertools.product(
            COMMANDS,
            [
                ("Paris", "pARIS", "0"),
                ("[@]", "{`}", "3"),
                ("PARIS", "parís", "1"),
                ("ΟΔΥΣΣΕΎΣ", "οδυσσεύς", "0"),
                ("σς", "ςσ", "0"),
                ("ЖИЗНЬ", "Жизнь", "0"),
                ("E\u0301", "é", "0"),
                ("\N{MICRO SIGN}", "\N{GREEK CAPITAL LETTER MU}", "0"),
                ("\N{KELVIN SIGN}", "k", "0"),
                ("\U00010400", "\U00010428", "0"),
                ("STRAẞE", "straße", "0"),
                ("STRASSE", "straße", "2"),
                ("\N{LATIN SMALL LETTER DOTLESS I}", "i", "1"),
            ],
        ):
            with self.subTest(a, command=command):
                rows = self.rows(command, "--strings", "--ignore-case", a, b)
                self.assertEqual(rows, [[a, b, distance]])

    def test_sequences_against_text_ignore_case(self):
        files = [self.file("text", "acgé\n"), self.file("sequence", ">s\nACgT\n")]
        for options in ([], ["-i"]):
            self.assertEqual(self.rows("search", *files, *options), [["acgé", "s", "1"]])


class Nucleotides(CommandTest):
    def test_text_beyond_ascii_is_refused(self):
        plain, text = self.file("plain", "ACGT\nAC\n"), self.file("text", "ACGT\nACÉ\n")
        for arguments in [
            ["edit", "--iupac", plain, text],
            ["search", "--iupac", text],
            ["search", "--both-strands", text, plain],
        ]:
            with self.subTest(arguments):
                self.assert_refused(arguments, "text, record 2 (ACÉ)", "ASCII", arguments[1])

    def test_one_warning_of_what_is_no_code(self):
        path = self.file("in.fa", ">good\nacgturyswkmbdhvn\n>gap\nAC-T\n>other\nXX\n")
        for command in COMMANDS:
            result = truewarp(command, "--iupac", path, path)
            self.assertIn(b"\ngap\tgap\t1\n", result.stdout)
            self.assertRegex(
                result.stderr,
                rb"^truewarp: warning: .*in.fa, record 2 \(gap\): '-' is no IUPAC.*\n$",
            )

    def test_one_warning_of_uracil(self):
        files = [self.file("probe", ">p\nAAC\n"), self.file("rna", ">r\nguu\n>s\nUUUU\n")]
        result = truewarp("search", "--both-strands", *files)
        self.assertEqual(result.returncode, 0)
        self.assertRegex(result.stderr, rb"^truewarp: warning: .*rna, record 1 \(r\).*--iupac.*\n$")
        rows = self.rows("search", "--both-strands", "--iupac", "-k0", *files)
        self.assertEqual(rows, [["p", "r", "0", "-", "0", "3"]])


class Output(CommandTest):
    def test_headers_come_even_without_hits(self):
        for arguments, columns in [
            (["search"], ""),
            (["search", "--cigar"], " cigar"),
            (["search", "--mode=prefix"], " strand start end"),
            (["search", "--both-strands"], " strand start end"),
            (["search", "--mode=infix", "--cigar"], " strand start end cigar"),
            (["edit", "--cigar"], " cigar"),
            (["edit", "--mode=infix", "--cigar"], " start end cigar"),
        ]:
            with self.subTest(arguments):
                lines = truewarp(*arguments, "--strings", "A", "C", "-k0").stdout.splitlines()
                self.assertEqual(
                    lines[0].decode().split("\t"), f"query target distance{columns}".split()
                )

    def test_paf(self):
        files = [self.file("reads", READS.replace("ATCC", "ATGC")), self.file("genome", GENOME)]
        self.assertEqual(
            truewarp("search", *MAPPING, "--paf", *files).stdout.decode().replace("\t", " "),
            "forward 8 0 8 + chr1 12 2 10 7 8 255 NM:i:1 cg:Z:4=1X3=\n"
            "reverse 7 0 7 - chr2 10 1 8 7 7 255 NM:i:0 cg:Z:7=\n",
        )
        nothing = truewarp("search", "--paf", "-k0", *files)
        self.assertEqual((nothing.returncode, nothing.stdout), (0, b""))

    def test_names_cannot_break_paf(self):
        result = truewarp("search", "--paf", "--strings", "é\tb", "é\nb")
        self.assertEqual(
            result.stdout.decode().replace("\t", " "),
            "é\\tb 3 0 3 + é\\nb 3 0 3 2 3 255 NM:i:1 cg:Z:1=1X1=\n",
        )
        nameless = self.file("in.fa", ">a\nAC\n>\nAG\n")
        self.assert_refused(["search", "--paf", nameless], "in.fa, record 2", "no name")

    def test_output_file(self):
        words, out = self.file("words", "cat\ncart\n"), self.folder / "out.tsv.gz"
        self.assertEqual(self.rows("search", words, "-o", out), [])
        self.assertEqual(gzip.decompress(out.read_bytes()), truewarp("search", words).stdout)
        self.assert_refused(["search", words, "-o", words], "same file", status=2)
        self.assert_refused(["search", words, self.file("empty", ""), "-o", out], "is empty")
        self.assertIn(b"cat\tcart\t1", gzip.decompress(out.read_bytes()))

    def test_a_full_disk_ends_the_search(self):
        """Writing on would take hours."""
        numbers = self.file("numbers", "\n".join(map(str, range(300_000))))
        for options in ([], ["--paf"], ["--matrix"]):
            with self.subTest(options):
                arguments = ["search", numbers, *options, "-o", "/dev/full"]
                self.assert_refused(arguments, "/dev/full: cannot write: No space left")

    def test_explain_and_variant(self):
        words = self.file("words", "cat\ncart\n")
        for arguments in (["search"], ["search", "--matrix"], ["edit", "--cigar", words]):
            with self.subTest(arguments):
                result = truewarp(*arguments, words, "--explain", "--variant=reference")
                self.assertEqual(result.stdout, truewarp(*arguments, words).stdout)
                self.assertRegex(result.stderr, rb"\ncpu +reference")


class Usage(CommandTest):
    def test_a_sample_tells_unrelated_reads_from_related_ones(self):
        generator = random.Random(1)
        genome = "".join(generator.choices("ACGT", k=160_000))
        related = [genome[50 * i : 50 * i + 150] for i in range(3000)]
        unrelated = ["".join(generator.choices("ACGT", k=150)) for _ in related]
        target = self.file("genome.fa", f">genome\n{genome}\n")
        on_cpu = []
        for reads in related, unrelated:
            queries = self.file("reads", "\n".join(reads))
            command = "search", queries, target, "--mode=infix", "--best", "--threads=1"
            result = truewarp(*command, "--explain")
            if reads is related:
                self.assertEqual(result.stdout, truewarp(*command, "--device=cpu").stdout)
            self.assertIn(b"seek a sample of the queries", result.stderr)
            on_cpu.append(float(re.search(rb"the CPU +([\d.]+)", result.stderr)[1]))
        self.assertGreater(on_cpu[1], 3 * on_cpu[0])

    def test_bad_usage_is_status_2(self):
        words = self.file("words", "cat\n")
        of_hits = ["--top=1", "--best", "--min-similarity=0", "--both-strands", "--cigar", "--paf"]
        for arguments, *causes in [
            ([], "file of queries"),
            ([words] * 3, "at most one file"),
            (["--strings", "cat"], "two strings"),
            (["-", "-"], "standard input"),
            ([words, "--top=0"], "--top", "whole number"),
            ([words, "--variant=fastest"], "no variant"),
            ([words, "--cigar", "--swaps"], "--cigar cannot go with --swaps"),
            ([words, "--paf", "--swaps"], "--paf cannot go with --swaps"),
            ([words, "-o", self.folder / "hits.npy"], "--matrix"),
            ([words, "-o", self.folder / "hits.paf"], "add --paf"),
            ([words, "--matrix", "-o", self.folder / "all.npz"], "all.npz"),
            *(([words, f"--min-similarity={s}"], "0 to 1") for s in ("80", "-.1", "nan", "8%", "")),
            *(([words, "--matrix", name], name.split("=")[0], "--matrix") for name in of_hits),
        ]:
            with self.subTest(arguments):
                self.assert_refused(["search", *arguments], *causes, status=2)
        self.assert_refused(["edit", words, words, "--cigar", "--swaps"], "--swaps", status=2)


if __name__ == "__main__":
    unittest.main()
