"""Real sequences, with answers on which other programs agree. Usage: test_answers.py cpu|cuda"""

import gzip
import os
import sys
import unittest
from pathlib import Path

from alignments import AlignmentTest, read_fasta, reverse_complement
from command import has_gpu, truewarp

DATA = Path(os.environ.get("TRUEWARP_DATA") or "/nonexistent") / "edit"
DEVICE = f"--device={sys.argv[1]}"


def table(name):
    lines = (DATA / name).read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def bases(name):
    return b"".join(gzip.decompress((DATA / name).read_bytes()).splitlines()[1:])


class Answers(AlignmentTest):
    def pair(self, a, b, prefix):
        if prefix == "all":
            return DATA / a, DATA / b
        return [self.file(name, b">cut\n" + bases(name)[: int(prefix)]) for name in (a, b)]

    def test_global(self):
        answers = table("answers_global.tsv")
        self.assertGreaterEqual(len(answers), 4)
        for a, b, prefix, _, _, distance in answers:
            with self.subTest(a=a, prefix=prefix):
                self.assertEqual(
                    self.rows("edit", DEVICE, *self.pair(a, b, prefix))[0][2], distance
                )

    def test_every_variant_that_takes_100_kbp(self):
        a, b, prefix, _, _, distance = table("answers_global.tsv")[1]
        files = self.pair(a, b, prefix)
        names = [
            row[1].split(":")[0] for row in self.rows("info", DEVICE) if row[0] == "edit_variant"
        ]
        results = [
            truewarp("edit", *files, f"--variant={name}") for name in names if name != "reference"
        ]
        for result in results:
            if b"cannot take input" not in result.stderr:
                self.assertEqual(result.stdout.decode().split()[-1:], [distance], result.args)
        self.assertTrue(any(result.returncode == 0 for result in results))

    def test_infix(self):
        for kind in ("short", "long"):
            reads = DATA / f"lambda_{kind}_reads.fa.gz"
            rows = self.rows("edit", DEVICE, "--mode=infix", reads, DATA / "lambda_virus.fa.gz")
            found = [(row[0], row[2], row[4]) for row in rows]
            forward = [row for row in table(f"answers_infix_{kind}.tsv") if row[1] == "+"]
            self.assertEqual(found, [(row[0], row[3], row[5].split(",")[0]) for row in forward])

    def test_cigar_of_100_kbp(self):
        a, b, prefix, _, _, distance = table("answers_global.tsv")[1]
        [row] = self.rows("edit", DEVICE, "--cigar", *self.pair(a, b, prefix))
        query, target = (bases(name)[: int(prefix)].decode().upper() for name in (a, b))
        self.assertEqual(row[2], distance)
        self.assert_replays(row[3], query, target, distance)

    def test_nearest_words(self):
        files = DATA / "misspellings.txt", DATA / "american-english.gz"
        expected = [
            [query, word, distance]
            for query, distance, words in table("answers_nearest.tsv")
            for word in words.split()
        ]
        self.assertEqual(self.rows("search", DEVICE, "--best", *files), expected)

    def test_best_ends_on_either_strand(self):
        genome = DATA / "lambda_virus.fa.gz"
        [target] = read_fasta(genome).values()
        search = ["search", DEVICE, "--mode=infix", "--best", "--cigar"]
        for kind in ("short", "long"):
            path = DATA / f"lambda_{kind}_reads.fa.gz"
            reads = read_fasta(path)
            answers = [
                (read, distance, strand, end)
                for read, strand, _, distance, _, ends in table(f"answers_infix_{kind}.tsv")
                for end in ends.split(",")
            ]
            lowest = {read: min(int(a[1]) for a in answers if a[0] == read) for read in reads}
            turned = "".join(f">{name}\n{reverse_complement(reads[name])}\n" for name in reads)
            for arguments, strand, expected in [
                ([path], "+", [a for a in answers if a[2] == "+"]),
                ([self.file("turned", turned)], "-", [a for a in answers if a[2] == "-"]),
                ([path, "--both-strands"], None, [a for a in answers if int(a[1]) == lowest[a[0]]]),
            ]:
                with self.subTest(kind, strand=strand):
                    rows = self.rows(*search, *arguments, genome)
                    for row in rows:
                        row[3] = strand or row[3]
                        self.assert_hit_replays(row, reads[row[0]], target)
                    self.assertEqual([(row[0], row[2], row[3], row[5]) for row in rows], expected)


if __name__ == "__main__":
    if not DATA.is_dir():
        print("skipped: TRUEWARP_DATA does not name the reference data")
    elif sys.argv[1] == "cuda" and not has_gpu():
        print("skipped: there is no GPU")
    else:
        unittest.main(argv=sys.argv[:1])
