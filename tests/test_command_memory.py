"""Each allocation of a command fails in turn, those of its libraries too."""

import gzip
import itertools
import os
import unittest

from command import BUILD, ROOT, CommandTest, truewarp

NOT_REACHED = 99


class FailingAllocations(CommandTest):
    def fail_in_turn(self, *arguments):
        output = self.folder / "out"
        command = [*arguments, "--device=cpu", "--threads=1", "-o", output]
        self.assertEqual(truewarp(*command).returncode, 0)
        right, files = output.read_bytes(), set(self.folder.iterdir())
        shim = {**os.environ, "LD_PRELOAD": str(BUILD / "tests/libfailing_malloc.so")}
        for turn in itertools.count():
            output.write_bytes(b"old")
            result = truewarp(*command, env={**shim, "FAILING_ALLOCATION": str(turn)})
            if result.returncode == NOT_REACHED:
                break
            with self.subTest(turn=turn, message=result.stderr):
                self.assertIn(result.returncode, (0, 1))
                self.assertEqual(output.read_bytes(), b"old" if result.returncode else right)
                self.assertEqual(set(self.folder.iterdir()), files)
                if result.returncode:
                    self.assertRegex(result.stderr, b"(?i)memory")
        self.assertGreater(turn, 10)

    def test_strings(self):
        reads = self.file("reads.gz", gzip.compress(b"@a\nACGT\n+\nIIII\n@b\nAGT\n+\nIII\n"))
        words = self.file("words", "café\ncafe\n")
        self.fail_in_turn("edit", reads, reads, "--cigar")
        self.fail_in_turn("search", words, "-k1")

    def test_numbers(self):
        numbers = self.file("numbers", "3\n0\n-1\n")
        for command in "scan", "compact", "sort":
            self.fail_in_turn(command, numbers)

    def test_viterbi(self):
        self.fail_in_turn(
            "viterbi", ROOT / "examples/data/gc_content.json", self.file("bases", ">a\nACGTGC\n")
        )

    def test_wtheta(self):
        points = self.file("points.csv", "ra,dec\n1,2\n1.1,2\n1,2.3\n")
        self.fail_in_turn("wtheta", points, "--randoms", points, "--bins=lin:0:1:2")


if __name__ == "__main__":
    unittest.main()
