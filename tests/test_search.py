"""What search finds, and the alignments of search and edit. Usage: test_search.py cpu|cuda"""

import itertools
import operator
import os
import random
import re
import string
import subprocess
import sys
import unittest

import numpy as np

from alignments import AlignmentTest, last_row, read_fasta, reverse_complement, share_a_base
from command import BUILD, MITOCHONDRIA, has_gpu, truewarp

DEVICE = f"--device={sys.argv[1]}"
MODES = ("global", "prefix", "infix")


def random_strings(seed, count, longest, symbols="ACGT"):
    """They are distinct, since a line is its own name."""
    generator = random.Random(seed)
    lengths = (generator.randint(1, longest) for _ in range(count))
    return list(dict.fromkeys("".join(generator.choices(symbols, k=n)) for n in lengths))


def candidates(query, targets, mode, strands="+", **rules):
    """(distance, target, strand, end), in the order of a search without --top or --best."""
    for target, strand in itertools.product(targets, strands):
        oriented = query if strand == "+" else reverse_complement(query)
        row = last_row(oriented, target, mode, **rules)
        ends = {"global": [len(target)], "prefix": [row.index(min(row))], "infix": range(len(row))}
        yield from ((row[end], target, strand, end) for end in ends[mode])


class SearchTest(AlignmentTest):
    def lines(self, name, strings):
        return self.file(name, "".join(f"{line}\n" for line in strings))

    def search(self, *arguments):
        return self.rows("search", DEVICE, *arguments)

    def peak_bytes(self, *arguments):
        """The most memory that a search took, which must succeed."""
        with subprocess.Popen([BUILD / "truewarp", "search", DEVICE, *arguments]) as process:
            _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(status, 0)
        return usage.ru_maxrss * 1024


class Cases(SearchTest):
    def test_every_end_within_the_limit(self):
        rows = self.search("--strings", "ATGC", "ATGTATGC", "--mode=infix", "-k1")
        self.assertEqual(
            [" ".join(row[2:]) for row in rows], ["1 + 0 3", "1 + 0 4", "1 + 4 7", "0 + 4 8"]
        )

    def test_similarity_at_the_cutoff_passes(self):
        pair = ["--strings", "abcde", "abcdx"]
        self.assertEqual(self.search(*pair, "--min-similarity=0.8"), [["abcde", "abcdx", "1"]])
        self.assertEqual(self.search(*pair, "--min-similarity=0.8000001"), [])

    def test_both_commands_match_alike(self):
        for arguments, expected in [
            (["AR", "AG"], ["1"]),
            (["AR", "AG", "--iupac"], ["0"]),
            (["ar", "AC", "--iupac"], ["1"]),
            (["ACGU", "NCGT", "--iupac", "--cigar"], ["0", "4="]),
            (["form", "from"], ["2"]),
            (["form", "from", "--swaps"], ["1"]),
            (["ca", "abc", "--swaps"], ["3"]),
            (["日本", "本日", "--swaps"], ["1"]),
            (["kitten", "sitting", "--cigar"], ["3", "1X3=1X1=1D"]),
            (["Ça", "çA!", "--cigar", "-i"], ["1", "2=1D"]),
            (["ACGT", "", "--cigar"], ["4", "4I"]),
            (["", "ACGT", "--cigar"], ["4", "4D"]),
            (["", "", "--cigar"], ["0", "*"]),
        ]:
            for command in ("edit", "search"):
                with self.subTest(arguments, command=command):
                    rows = self.rows(command, DEVICE, "--strings", *arguments)
                    self.assertEqual(rows, [arguments[:2] + expected])

    def test_over_the_limit(self):
        pair = ["--strings", "ACGT", "", "-k1", "--cigar"]
        self.assertEqual(self.rows("edit", DEVICE, *pair), [["ACGT", "", "NA", "NA"]])
        self.assertEqual(self.rows("edit", DEVICE, *pair, "--mode=infix")[0][2:], ["NA"] * 4)
        self.assertEqual(self.search(*pair), [])

    def test_self_join_needs_no_matrix(self):
        count = 1_000_000 if os.environ.get("TRUEWARP_HUGE") else 50_000
        generator = random.Random(1)
        names = ["".join(generator.choices(string.ascii_lowercase, k=14)) for _ in range(count)]
        pairs = [
            (name, name[: i % 14] + "-" + name[i % 14 + i % 2 :])
            for i, name in enumerate(names[:500])
        ]
        path = self.lines("names", names + [misspelt for _, misspelt in pairs])
        self.assertLess(self.peak_bytes(path, "-k1", "-o", self.folder / "out"), 1e9)
        self.assertEqual(
            (self.folder / "out").read_text().splitlines()[1:], [f"{a}\t{b}\t1" for a, b in pairs]
        )


class Hits(SearchTest):
    def setUp(self):
        super().setUp()
        self.queries, self.targets = random_strings(1, 12, 9), random_strings(2, 15, 20)
        self.files = [self.lines("queries", self.queries), self.lines("targets", self.targets)]

    def test_choice_and_order(self):
        def nearest(hits):
            return sorted(hits, key=operator.itemgetter(0))

        def best(hits):
            return [hit for hit in hits if hit[0] == min(hits)[0]]

        for mode in MODES:
            found = {q: list(candidates(q, self.targets, mode, "+-")) for q in self.queries}
            for options, choose in [
                ([], list),
                (["-k2"], lambda hits: [hit for hit in hits if hit[0] <= 2]),
                (["--top=3"], lambda hits: nearest(hits)[:3]),
                (["--best"], best),
                (["--best", "--top=2"], lambda hits: best(hits)[:2]),
                (["--best", "-k1"], lambda hits: [hit for hit in best(hits) if hit[0] <= 1]),
            ]:
                with self.subTest(mode=mode, options=options):
                    rows = self.search(*self.files, f"--mode={mode}", "--both-strands", *options)
                    self.assertEqual(
                        [(row[0], int(row[2]), row[1], row[3], int(row[5])) for row in rows],
                        [(query, *hit) for query in found for hit in choose(found[query])],
                    )

    def test_swaps_and_similarity(self):
        expected = [
            [query, target, str(distance)]
            for query in self.queries
            for distance, target, _, _ in candidates(query, self.targets, "global", swaps=True)
            if 2 * distance <= max(len(query), len(target))
        ]
        self.assertGreater(len(expected), 5)
        self.assertEqual(self.search(*self.files, "--swaps", "--min-similarity=.5"), expected)

    def test_without_targets(self):
        words = self.lines("words", ["cat", "cart", "dog", "cat"])
        for options, expected in [
            (["-k1"], "cat cart 1, cat cat 0, cart cat 1"),
            (["--top=1"], "cat cat 0, cart cat 1, dog cat 3, cat cat 0"),
            (["--mode=prefix", "-k0"], "cat cat 0 + 0 3, cat cat 0 + 0 3"),
        ]:
            with self.subTest(options):
                self.assertEqual(", ".join(map(" ".join, self.search(words, *options))), expected)
        self.assertEqual(self.search(self.lines("one", ["cat"])), [])

    def test_cigars_replay(self):
        coded = self.lines("coded", random_strings(3, 12, 9, "ACGTRYSWKMBDHVN"))
        for mode, (queries, options, same) in itertools.product(
            MODES, [(self.files[0], [], operator.eq), (coded, ["--iupac"], share_a_base)]
        ):
            with self.subTest(mode=mode, options=options):
                arguments = [queries, self.files[1], f"--mode={mode}", "--both-strands", *options]
                rows = self.search(*arguments, "--cigar")
                self.assertEqual([row[:-1] for row in rows], self.search(*arguments))
                self.assertGreater(len(rows), 100)
                for row in rows:
                    self.assert_hit_replays(row, row[0], row[1], same)

    def test_cigars_of_edit_replay(self):
        target = self.file("target", "TTGACAGCTAGCTCAGTCC")
        for mode in MODES:
            with self.subTest(mode):
                arguments = ["edit", DEVICE, self.files[1], target, f"--mode={mode}"]
                rows = self.rows(*arguments, "--cigar")
                self.assertEqual([row[:-1] for row in rows], self.rows(*arguments))
                for query, text, distance, *stretch, cigar in rows:
                    start, end = map(int, stretch or (0, len(text)))
                    self.assert_replays(cigar, query, text[start:end], distance)

    def test_mitochondria_replay(self):
        [row] = self.rows("edit", DEVICE, "--cigar", *MITOCHONDRIA)
        human, orang = (read_fasta(path).popitem()[1] for path in MITOCHONDRIA)
        self.assert_replays(row[3], human, orang, 3315)
        self.assertEqual(self.search("--cigar", *MITOCHONDRIA), [row])

    def test_paf_holds_the_same_hits(self):
        for mode in MODES:
            arguments = [*self.files, f"--mode={mode}", "--both-strands", "--top=4"]
            expected = []
            for query, target, edits, strand, start, end, cigar in self.search(
                *arguments, "--cigar"
            ):
                matches, columns = (
                    sum(map(int, re.findall(run, cigar))) for run in (r"(\d+)=", r"\d+")
                )
                cells = [query, len(query), 0, len(query), strand, target, len(target), start, end]
                cells += [matches, columns, 255, f"NM:i:{edits}", f"cg:Z:{cigar}"]
                expected.append("\t".join(map(str, cells)))
            self.assertEqual(len(expected), 4 * len(self.queries))
            paf = truewarp("search", DEVICE, *arguments, "--paf").stdout.decode()
            self.assertEqual(paf.splitlines(), expected)


class Matrix(SearchTest):
    def array(self, *arguments):
        self.assertEqual(self.search("--matrix", *arguments, "-o", self.folder / "out.npy"), [])
        return np.load(self.folder / "out.npy")

    def test_table(self):
        words = self.lines("words", ["cat", "cart", "d\tg"])
        self.assertEqual(
            truewarp("search", DEVICE, words, "--matrix", "-k1").stdout.decode().splitlines(),
            ["query\tcat\tcart\td\\tg", "cat\t0\t1\tNA", "cart\t1\t0\tNA", "d\\tg\tNA\tNA\t0"],
        )

    def test_distances(self):
        for mode, (symbols, options, rules) in itertools.product(
            MODES,
            [
                ("aé日", [], {}),
                ("abc", ["--swaps"], {"swaps": True}),
                ("ACGTRN", ["--iupac"], {"same": share_a_base}),
            ],
        ):
            with self.subTest(mode=mode, options=options):
                sides = random_strings(1, 7, 12, symbols), random_strings(2, 11, 12, symbols)
                arguments = [*map(self.lines, "ab", sides), f"--mode={mode}", *options]
                pick = operator.itemgetter(-1) if mode == "global" else min
                exact = [[pick(last_row(a, b, mode, **rules)) for b in sides[1]] for a in sides[0]]
                self.assertEqual(self.array(*arguments).tolist(), exact)
                np.testing.assert_array_equal(self.array(*arguments, "-k2"), np.minimum(exact, 3))

    def test_narrowest_type_that_cannot_wrap(self):
        for query, target, options, dtype, distance in [
            (255, 1, [], "uint8", 255),
            (256, 1, [], "uint16", 256),
            (1, 65535, [], "uint16", 65535),
            (1, 65536, [], "uint32", 65536),
            (300, 1, ["-k254"], "uint8", 255),
            (300, 1, ["-k255"], "uint16", 256),
            (3, 1, ["-k1000"], "uint8", 3),
            (3, 300, ["--mode=prefix"], "uint8", 3),
            (3, 300, ["--mode=infix"], "uint8", 3),
        ]:
            with self.subTest(query=query, target=target, options=options):
                pair = ["--strings", "a" * query, "b" * target, *options]
                array = self.array(*pair)
                self.assertEqual((array.dtype.name, array.tolist()), (dtype, [[distance]]))
                cell = "NA" if distance < query else str(distance)
                self.assertEqual(self.search("--matrix", *pair), [["a" * query, cell]])

    def test_rows_in_several_blocks(self):
        lengths = np.random.default_rng(1).integers(1, 4, 8300, dtype=np.int8)
        array = self.array(self.lines("runs", ("a" * length for length in lengths)))
        self.assertTrue(np.array_equal(array, abs(lengths[:, None] - lengths)))


if __name__ == "__main__":
    if sys.argv[1] == "cuda" and not has_gpu():
        print("skipped: there is no GPU")
    else:
        unittest.main(argv=sys.argv[:1])
