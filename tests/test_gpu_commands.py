"""Streams of several batches on the GPU: whole, in a tiny budget, and on ranks that share it."""

import shutil
import unittest

import numpy as np

import ranks
from command import ROOT, CommandTest, has_gpu, truewarp

RANDOM = np.random.default_rng(0)


class OnTheGpu(CommandTest):
    def output(self, run, *arguments):
        result = run(*arguments, "-o", self.folder / "out")
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return (self.folder / "out").read_bytes()

    def assert_same(self, *arguments, on_ranks=True):
        right = self.output(truewarp, *arguments, "--device=cpu")
        self.assertGreater(len(right), 100)
        for budget in [], ["--gpu-memory=2M"]:
            self.assertTrue(self.output(truewarp, *arguments, "--device=cuda", *budget) == right)
        if on_ranks and ranks.PROGRAM.exists() and shutil.which("mpirun"):
            shared = self.output(ranks.mpirun, 3, *arguments, "--device=cuda", "--gpu-memory=50M")
            self.assertTrue(shared == right)

    def array(self, name, values):
        np.save(self.folder / name, values)
        return self.folder / name

    def test_sequences(self):
        bases = RANDOM.choice(np.frombuffer(b"ACGT", np.uint8), (300_000, 150))
        records = [b">%d\n%s\n" % (i, row.tobytes()) for i, row in enumerate(bases)]
        reads = self.file("reads", b"".join(records))
        few = self.file("few", b"".join(records[::10_000]))
        self.assert_same("edit", reads, self.file("one", records[0]), "--cigar")
        self.assert_same("search", reads, few, "--best", "--both-strands")
        self.assert_same("search", few, reads, "--top=3", "--mode=infix", "--paf")
        self.assert_same(
            "viterbi", ROOT / "examples/data/gc_content.json", reads, "--format=summary"
        )

    def test_numbers(self):
        numbers = self.array("numbers.npy", RANDOM.normal(size=1_000_000))
        for command in ["scan"], ["compact", "--keep=>0"], ["sort", "--indices"]:
            self.assert_same(*command, numbers, on_ranks=False)

    def test_pairs(self):
        data, randoms = (
            self.array(f"{n}.npy", RANDOM.uniform(0, 30, (n, 2))) for n in (40_000, 150_000)
        )
        self.assert_same("wtheta", data, "--randoms", randoms, "--bins=log:0.01:2:8", "--patches=5")


if __name__ == "__main__":
    if has_gpu():
        unittest.main()
    else:
        print("skipped: there is no GPU")
