"""edit and search on inputs of several batches, where the last may change what the first meant."""

import gzip
import re
import resource
import struct
import subprocess
import unittest
import zlib
from pathlib import Path

import numpy as np

from command import BUILD, CommandTest, is_sanitized, truewarp

# A line is held twice, as symbols and as a name, so these overflow a batch of 32 MiB.
COUNT, WIDTH = 9000, 2000
LINE = "a" * WIDTH
LINES = f"{LINE}\n" * COUNT
READS = "".join(f">{i}\n{'ACGT' * 1000}\n" for i in range(COUNT))


class Batches(CommandTest):
    def test_pairs_stay_paired(self):
        left = self.file(
            "left", "".join(f">{i}\n{'A' * (WIDTH + i % 7)}\n" for i in range(2 * COUNT))
        )
        right = self.file("right", "".join(f">{i}\n{'a' * WIDTH}\n" for i in range(2 * COUNT)))
        expected = [[str(i), str(i), str(i % 7)] for i in range(2 * COUNT)]
        self.assertEqual(self.rows("edit", left, right), expected)
        self.assertEqual(truewarp("edit", left, right, "--explain").stderr.count(b" total "), 3)
        self.rows("edit", left, right, "-o", left)
        self.assertEqual([line.split() for line in left.read_text().splitlines()[1:]], expected)

    def test_text_beyond_ascii_comes_late(self):
        queries = self.file("queries", LINES + "ÉA\n")
        for command in ("edit", "search"):
            for target, distance in [("Ea", "1"), ("éa", "0")]:
                rows = self.rows(command, queries, self.file("target", target), "-i")
                self.assertEqual([row[2] for row in rows], [str(WIDTH - 1)] * COUNT + [distance])

    def test_the_type_of_a_matrix_follows_its_last_row(self):
        named = "".join(f">{i:04000}\nAC\n" for i in range(COUNT)) + ">last\n" + "A" * 300
        queries, targets = self.file("queries", named), self.file("targets", "A\nAC\n")
        output = self.folder / "matrix.npy"
        for operand in (queries, "-"):
            self.rows("search", operand, targets, "--matrix", "-o", output, stdin=named.encode())
            self.assertEqual(np.load(output).dtype, np.uint16)
            self.assertEqual(np.load(output).tolist(), [[1, 0]] * COUNT + [[299, 299]])
        rows = self.rows("search", queries, targets, "--matrix")
        self.assertEqual([row[1:] for row in rows], [["1", "0"]] * COUNT + [["299", "299"]])

    def test_late_faults_name_their_place_and_spare_the_output(self):
        output, target = self.file("out", "old"), self.file("target", "A")
        lines = self.file("lines", LINES * 2)
        for content, arguments, message in [
            (READS + ">\nA\n", ["search", target, "--paf", "-k0"], "record 9001: has no name"),
            (LINES + "é\n", ["search", target, "--iupac", "-k0"], "record 9001 (é)"),
            (READS + ">x\nA1\n", ["edit", target], "line 18002: '1'"),
            (LINES, ["edit", lines], "in has 9000 records and"),
            (LINES * 3, ["edit", lines], "in has 27000 records and"),
            (LINES + "\n" + LINES[WIDTH + 1 :], ["edit", lines], "in, line 9001: blank"),
        ]:
            with self.subTest(message):
                command, *rest = arguments
                self.assert_refused(
                    [command, self.file("in", content), *rest, "-o", output], message
                )
                self.assertEqual(output.read_text(), "old")

    def test_one_warning_for_all_batches(self):
        queries = self.file("queries", ">first\nAX\n" + READS + ">last\nAZ\n")
        result = truewarp("search", queries, self.file("target", "A"), "--iupac", "-k0")
        self.assertRegex(result.stderr, rb"^[^\n]*record 1 \(first\): 'X'[^\n]*\n$")

    def test_a_descriptor_that_is_the_input_loses_nothing(self):
        target = self.file("target", ">t\nACGT\n")
        right = truewarp("edit", self.file("reads", READS), target).stdout
        for options, before in ([], READS.encode()), (["-o", "/dev/stdout"], b""):
            with self.file("reads", READS).open("ab") as appended:
                result = truewarp("edit", appended.name, target, *options, stdout=appended)
            self.assertEqual(result.returncode, 0)
            self.assertTrue((self.folder / "reads").read_bytes() == before + right)


@unittest.skipIf(is_sanitized(), "the sanitizer takes memory of its own")
class Memory(CommandTest):
    def test_flat(self):
        target, reads = self.file("target", ">t\nACGT\n"), READS.encode()
        for arguments in (["edit"], ["search"], ["search", "--matrix"]):
            command = [BUILD / "truewarp", *arguments, "-", target, "-k1", "--device=cpu"]
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as job:
                peaks = []
                for _ in range(10):
                    job.stdin.write(reads)
                    status = Path(f"/proc/{job.pid}/status").read_text()
                    peaks += [int(size) for size in re.findall(r"VmHWM:\s*(\d+) kB", status)]
            self.assertEqual(job.returncode, 0)
            if not peaks:
                self.skipTest("this system does not report peak memory")
            self.assertLess(peaks[-1], 1.2 * peaks[1])

    def test_endless_records_are_refused(self):
        for cap, start, repeated, message in [
            (None, b"", b"A", "line 1: longer than the limit of 1000000000"),
            (10**9, b"a\n", b"A", "line 2: out of memory after"),
            (10**9, b">a\n", b"A" * 1023 + b"\n", "out of memory after"),
        ]:
            with subprocess.Popen(
                [BUILD / "truewarp", "search", "-", "--device=cpu"],
                bufsize=0,
                stdin=subprocess.PIPE,
                stderr=subprocess.PIPE,
            ) as job:
                if cap:
                    resource.prlimit(job.pid, resource.RLIMIT_AS, (cap, cap))
                block = repeated * (2**20 // len(repeated))
                with self.assertRaises(BrokenPipeError):
                    for piece in [start, *[block] * 1000]:
                        job.stdin.write(piece)
                self.assertRegex(job.stderr.read().decode(), f"standard input, .*{message}")
            self.assertEqual(job.returncode, 1)


def bgzf_block(data):
    packer = zlib.compressobj(wbits=-15)
    body = packer.compress(data) + packer.flush()
    header = struct.pack("<4BI2BH2sHH", 31, 139, 8, 4, 0, 0, 255, 6, b"BC", 2, len(body) + 25)
    return header + body + struct.pack("<II", zlib.crc32(data), len(data))


class Bgzip(CommandTest):
    def test_a_cut_between_blocks_is_seen(self):
        first, second, end = map(bgzf_block, [b"cat\n", b"cart\n", b""])
        for content in (
            first + second + end,
            first + end + second + end,
            first + end + gzip.compress(b"cart"),
        ):
            self.assertEqual(self.rows("search", self.file("in", content)), [["cat", "cart", "1"]])
        for content in (first, first + end + second):
            self.assert_refused(["search", self.file("in", content)], "truncated", "bgzip")


if __name__ == "__main__":
    unittest.main()
