"""scan and compact on more numbers than they hold at a time."""

import gzip
import os
import unittest

import numpy as np

from arrays import ArrayTest, lines, npy, npy_header
from command import capped, truewarp

PART = 2**18
COUNT = 2 * PART + 777
INTEGERS = np.random.default_rng(1).integers(-3, 4, COUNT)
QUARTERS = INTEGERS / 4


def text(values):
    return lines(values.tolist()).encode()


class Parts(ArrayTest):
    def test_every_kind_of_input(self):
        for values in (INTEGERS, QUARTERS, QUARTERS[:PART]):
            swapped = npy(values.astype(values.dtype.newbyteorder(">")))
            for data in (text(values), npy(values), gzip.compress(swapped, 1)):
                self.assert_same(self.array("compact", "-", stdin=data), values[values != 0])
                self.assert_same(self.array("scan", self.file("in", data)), values.cumsum())

    def test_every_kind_of_output(self):
        kept = QUARTERS[QUARTERS != 0]
        path = self.file("in", npy(QUARTERS))
        self.assertEqual(truewarp("compact", path).stdout, text(kept))
        self.rows("compact", path, "-o", self.folder / "out.npy.gz")
        self.assertEqual(gzip.decompress((self.folder / "out.npy.gz").read_bytes()), npy(kept))
        self.rows("compact", path, "-o", path)
        self.assertEqual(path.read_bytes(), text(kept))

    def test_output_that_is_appended_to_the_input(self):
        path = self.file("in", text(QUARTERS))
        with path.open("ab") as end:
            self.assertEqual(truewarp("scan", path, stdout=end, timeout=60).returncode, 0)
        self.assertEqual(path.read_bytes(), text(QUARTERS) + text(QUARTERS.cumsum()))

    def test_the_last_line_decides_the_type(self):
        start = b"-0\n" + text(INTEGERS) + b"9007199254740993\n" + text(INTEGERS)
        expected = np.concatenate([[0], INTEGERS, [2**53 + 1], INTEGERS, [5]])
        copy = ("compact", "-", "--keep", "<=inf")
        self.assert_same(self.array(*copy, stdin=start + b"5"), expected)
        found = self.array(*copy, stdin=start + b"5.0", warning=f"line {COUNT + 2}: '9007")
        self.assert_same(found, np.append(-0.0, expected[1:]))

    def test_all_on_one_line(self):
        data = text(QUARTERS).replace(b"\n", b" ")
        self.assert_same(self.array("scan", "-", stdin=data), QUARTERS.cumsum())
        self.assert_refused(["scan", self.file("in", data + b"\n1\n")], "several columns")

    def test_masks_indices_and_partitions(self):
        path = self.file("in", npy(QUARTERS))
        wanted = INTEGERS[::-1] > 2
        order = np.argsort(~wanted, kind="stable")
        for mask in (npy(wanted), text(wanted.astype(int)), npy(wanted.astype("f4"))):
            command = ("compact", path, "--mask", self.file("mask", mask))
            self.assert_same(self.array(*command, "--indices"), wanted.nonzero()[0])
        self.assert_same(self.array(*command, "--partition"), QUARTERS[order])
        self.assert_same(self.array(*command, "--partition", "--indices"), order)

    def test_float_sums_have_the_bits_of_one_call(self):
        values = np.random.default_rng(2).normal(size=COUNT)
        ends = np.arange(1, COUNT + 1)
        blocks = [values]
        while len(blocks[-1]) > 1:
            blocks.append(blocks[-1][:-1:2] + blocks[-1][1::2])
        expected = np.zeros(COUNT)
        for level, sums in reversed(list(enumerate(blocks))):
            expected += np.where(ends >> level & 1, sums[(ends >> level) - 1], 0)
        self.assert_same(self.array("scan", "-", stdin=npy(values)), expected)
        found = self.array("scan", "-", "--exclusive", stdin=npy(values))
        self.assert_same(found, np.append(0, expected[:-1]))

    def test_segments(self):
        path = self.file("in", npy(INTEGERS))
        before = np.append(0, INTEGERS.cumsum())
        for offsets in (
            [0, COUNT],
            [0, 0, PART - 1, PART, PART, PART + 1, COUNT, COUNT],
            [0, 2 * PART, COUNT],
            np.repeat(np.arange(COUNT + 1), 2),
        ):
            command = ("scan", path, "--segments", self.file("offsets", npy(offsets)))
            base = np.repeat(before[offsets[:-1]], np.diff(offsets))
            self.assert_same(self.array(*command), before[1:] - base)
            self.assert_same(self.array(*command, "--exclusive"), before[:-1] - base)

    def test_wrapping_where_parts_meet(self):
        values = np.zeros(COUNT, "uint32")
        values[[0, PART, 2 * PART, 2 * PART + 1]] = 2**31
        path = self.file("in", npy(values))
        result = truewarp("scan", path)
        self.assertEqual(result.stderr.count(b"warning"), 1)
        self.assertIn(f"index {PART} is the first", result.stderr.decode())
        offsets = self.file("offsets", lines([0, PART, 2 * PART, 2 * PART + 1, COUNT]))
        self.array("scan", path, "--segments", offsets)

    def test_late_faults_name_their_place_and_keep_the_output(self):
        good = self.file("good", text(QUARTERS))
        output = self.file("out", "old")
        ending = np.append(INTEGERS, np.nan)
        for arguments, data, cause in [
            (["scan"], text(QUARTERS) + b"x", f"line {COUNT + 1}: 'x'"),
            (["scan", "--type=int32"], text(INTEGERS) + b"0.5", f"line {COUNT + 1}: '0.5'"),
            (["scan", "--type=int32"], npy(ending), f"index {COUNT}: nan"),
            (["scan"], gzip.compress(npy(QUARTERS)[:-1], 1), f"it holds {8 * COUNT - 1}"),
            (["scan"], gzip.compress(npy(QUARTERS[:PART]) + b"1", 1), "other data follows"),
            (["scan"], gzip.compress(text(QUARTERS), 1)[:-9], "truncated"),
            (["compact", good, "--mask"], npy(ending[1:]), f"index {COUNT - 1}: a NaN"),
            (["compact", good, "--mask"], npy(INTEGERS[:PART]), f"has {COUNT} numbers"),
            (["compact", good, "--mask"], text(QUARTERS) * 2, f"bad has {2 * COUNT}"),
            (["scan", good, "--segments"], lines([0, PART]), f"end with {COUNT}"),
            (["scan", good, "--segments"], lines([0, COUNT + 1]), f"end with {COUNT}"),
            (["scan", good, "--segments"], lines([0, PART + 1, 5, COUNT]), "index 2: the offs"),
        ]:
            with self.subTest(cause):
                self.assert_refused([*arguments, self.file("bad", data), "-o", output], cause)
                self.assertEqual(output.read_text(), "old")

    def test_what_shows_at_the_start_fails_before_any_output(self):
        good = self.file("good", npy(QUARTERS))
        for arguments, data, cause in [
            (["scan"], npy(QUARTERS)[:-1], "truncated"),
            (["scan"], npy(QUARTERS) + b"1", "other data follows"),
            (["scan"], b"about 3.5\n" + text(QUARTERS), "line 1"),
            (["compact", good, "--mask"], npy(INTEGERS[1:]), "as many"),
            (["scan", good, "--segments"], lines([0, COUNT - 1]), "end with"),
        ]:
            with self.subTest(cause):
                self.assert_refused([*arguments, self.file("bad", data)], cause)

    def test_temporary_files(self):
        path = self.file("in", text(INTEGERS) * 2)
        result = truewarp("scan", path, env={**os.environ, "TMPDIR": str(self.folder)})
        self.assertEqual((result.returncode, list(self.folder.iterdir())), (0, [path]))
        nowhere = {**os.environ, "TMPDIR": str(self.folder / "absent")}
        in_memory = truewarp("scan", path, env=nowhere)
        self.assertTrue((in_memory.returncode, in_memory.stdout) == (0, result.stdout))


class Memory(ArrayTest):
    def test_less_than_the_numbers_take(self):
        cap = capped(48)
        count = 8_000_000
        array = npy(np.ones(count, "int16"))
        ones = self.file("ones", b"1\n" * count)
        for arguments, data, last in [
            (["scan", "-"], b"1\n" * count, count),
            (["scan", "-", "--segments", self.file("cut", lines([0, 5, count]))], array, count - 5),
            (["compact", "-", "--mask", ones, "--indices"], array, count - 1),
            (["compact", "-", "--keep=>1", "--partition"], array, 1),
        ]:
            with self.subTest(arguments):
                found = self.array(*arguments, "--threads=1", "--device=cpu", stdin=data, **cap)
                self.assertEqual((len(found), found[-1]), (count, last))

    def test_a_header_that_claims_more_than_the_file_holds(self):
        cap = capped(1024)
        data = npy_header(10**15) + bytes(800)
        paths = ("-", self.file("plain", data), self.file("packed", gzip.compress(data)))
        for command in ("scan", "compact", "sort"):
            for path in paths:
                result = truewarp(command, path, stdin=data, **cap)
                self.assertEqual((result.returncode, result.stdout), (1, b""))
                self.assertIn(
                    b"claims 8000000000000000 bytes of numbers, and it holds 800", result.stderr
                )


if __name__ == "__main__":
    unittest.main()
