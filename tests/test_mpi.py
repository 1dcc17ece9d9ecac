"""edit and search under mpirun write what one process does, and a failure ends the whole job."""

import gzip
import os
import random
import re
import unittest

from command import MITOCHONDRIA, CommandTest, has_gpu, truewarp
from ranks import PROGRAM, main, mpirun


def near_copies(count, alphabet):
    """Strings with many ties and duplicates among them."""
    generator = random.Random(count)
    return ["".join(generator.choices(alphabet, k=generator.randint(1, 7))) for _ in range(count)]


class RanksTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.words = self.file("words", "\n".join(near_copies(150, "abÉé")))
        self.others = self.file("others", "\n".join(reversed(near_copies(150, "abc"))))
        reads = "".join(f">r{i}\n{read}\n" for i, read in enumerate(near_copies(90, "ACGT")))
        self.reads = self.file("reads.gz", gzip.compress(reads.encode()))
        self.genome = self.file("genome", ">g\n" + "".join(near_copies(200, "ACGT")))

    def assert_same(self, *arguments, ranks=(2, 3), output=None):
        """Returns what they write."""
        arguments += ("-o", output) if output else ()
        alone = truewarp(*arguments)
        self.assertEqual(alone.returncode, 0, alone.stderr)
        expected = output.read_bytes() if output else alone.stdout
        for count in ranks:
            with self.subTest(arguments, ranks=count):
                if output:
                    output.unlink()
                shared = mpirun(count, *arguments)
                self.assertEqual((shared.returncode, shared.stderr), (0, alone.stderr))
                self.assertTrue((output.read_bytes() if output else shared.stdout) == expected)
        return expected


class SameOutput(RanksTest):
    def test_edit(self):
        self.assert_same("edit", self.words, self.others, "--cigar", ranks=(1, 2, 3))
        self.assert_same("edit", self.reads, self.genome, "--mode=infix", "-k1")

    def test_search(self):
        self.assert_same("search", self.words, self.others, "-k2", "-i", ranks=(1, 2, 3))
        self.assert_same("search", self.others, self.words, "--best")
        mapping = ["--mode=infix", "--top=2", "--both-strands", "--paf"]
        self.assert_same("search", self.reads, self.genome, *mapping)

    def test_self_joins(self):
        self.assert_same("search", self.words, "-k1", "--cigar", ranks=(1, 2, 3))
        self.assert_same("search", self.words, "--best")
        for options in [
            ["-k1", "--both-strands"],
            ["-k1", "--mode=prefix"],
            ["--top=3", "--cigar"],
            ["--top=5", "--mode=infix", "--both-strands", "--paf"],
            ["--best", "--top=4", "--mode=prefix", "--min-similarity=0.7"],
        ]:
            self.assertGreater(
                self.assert_same("search", self.reads, *options, ranks=[3]).count(b"\n"), 90
            )

    def test_matrix(self):
        self.assert_same("search", self.words, "--matrix", "-k3", ranks=(1, 2, 3))
        one_long = self.file("long", self.others.read_text() + "\n" + "a" * 300)
        array = self.assert_same(
            "search", one_long, self.words, "--matrix", output=self.folder / "m.npy"
        )
        self.assertIn(b"u2", array[:64])

    def test_fewer_records_than_ranks(self):
        two = self.file("two", "cat\ncart\n")
        self.assert_same("edit", "--strings", "kitten", "sitting", ranks=[3])
        self.assert_same("search", two, "--best", ranks=[3])
        self.assertEqual(self.assert_same("search", two, "-k0", ranks=[3]).count(b"\n"), 1)

    def test_many_batches_and_more_output_than_is_kept(self):
        lines = self.file("lines", "".join(f"{i:02000}\n" for i in range(20_000)))
        self.assert_same("edit", lines, lines, "-k0", ranks=[3], output=self.folder / "out")
        few = self.file("few", "".join(f"{i:0100000}\n" for i in range(40)))
        self.assert_same("search", few, few, "-k2", ranks=[2], output=self.folder / "out")

    def test_output_may_name_the_input(self):
        expected = truewarp("edit", self.words, self.others).stdout
        mpirun(3, "edit", self.words, self.others, "-o", self.words)
        self.assertEqual(self.words.read_bytes(), expected)


class Devices(RanksTest):
    def test_ranks_divide_the_cores(self):
        reads = self.file("long", "\n".join(["ACGT" * 100] * 600))
        job = ["edit", reads, MITOCHONDRIA[0], "--mode=infix", "--device=cpu", "--explain"]
        if "OMP_NUM_THREADS" in os.environ:
            self.skipTest("OMP_NUM_THREADS overrules the default")
        most = []
        for options in ([], ["--threads=2"]):
            plans = mpirun(3, *job, *options).stderr
            most.append(max(map(int, re.findall(rb"threads=(\d+)", plans))))
        self.assertLessEqual(most[0], max(1, len(os.sched_getaffinity(0)) // 3))
        self.assertEqual(most[1], 2)

    @unittest.skipUnless(has_gpu(), "there is no GPU")
    def test_ranks_on_the_gpus(self):
        self.assert_same("edit", self.words, self.others, "--cigar", "--device=cuda")
        self.assert_same("search", self.reads, "--top=3", "--device=cuda")
        self.assert_same("search", self.words, "--matrix", "--device=cuda")


class Messages(RanksTest):
    def assert_fails_once(self, result, message, status=1):
        self.assertEqual((result.returncode, result.stdout), (status, b""), result.stderr)
        self.assertEqual(result.stderr.decode().count(message), 1, result.stderr)

    def test_warnings_and_help_come_once(self):
        self.assert_same("search", self.file("padded", "a \nb\nc\nd\n"), "--iupac", ranks=[3])
        self.assertEqual(mpirun(3, "search", "--help").stdout.count(b"Usage:"), 1)

    def test_bad_usage(self):
        os.mkfifo(self.folder / "pipe")
        for arguments, message in [
            (["sort", self.words], "use 'truewarp sort'"),
            (["search", self.words, "--frobnicate"], "unrecognized option"),
            (["edit", "-", self.words], "standard input is a stream"),
            (["search", self.words, self.folder / "pipe"], "pipe is a stream"),
        ]:
            self.assert_fails_once(mpirun(3, *arguments), message, status=2)

    def test_bad_input(self):
        cut = self.file("cut", "@a\nAC\n+\nI")
        self.assert_fails_once(mpirun(3, "search", cut, self.genome), "record 1 is truncated")

    def test_a_full_disk(self):
        self.assert_fails_once(mpirun(3, "search", self.words, "-o", "/dev/full"), "No space left")

    def test_one_rank_fails(self):
        output = self.file("out", "old")
        before = set(self.folder.iterdir())
        job = ["search", self.words, "-o", output]
        for change, message in [
            (["--device=cuda:9999"], "(rank 2)"),
            (["--format=fasta"], "must start with > (rank 2)"),
        ]:
            self.assert_fails_once(mpirun(2, *job, ":", "-n", "1", PROGRAM, *job, *change), message)
        other = ["search", self.genome, "-o", output]
        self.assert_fails_once(mpirun(1, *job, ":", "-n", "1", PROGRAM, *other), "the same input")
        self.assertEqual((output.read_text(), set(self.folder.iterdir())), ("old", before))


if __name__ == "__main__":
    main()
