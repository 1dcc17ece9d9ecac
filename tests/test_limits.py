"""Input past a limit, or with a header that claims too much, is refused within 1 GB of memory."""

import gzip
import json
import os
import unittest
from xml.etree import ElementTree

import numpy as np

import fits
from arrays import npy
from command import CommandTest, capped, truewarp

COUNT = ["wtheta", "--bins=lin:0:1:1"]


def npy_header(shape, dtype="'<f8'", fortran=False):
    text = f"{{'descr': {dtype}, 'fortran_order': {fortran}, 'shape': {shape}}}"
    return b"\x93NUMPY\2\0" + len(text).to_bytes(4, "little") + text.encode()


def endless(start, repeated):
    """About 2 GB, as gzip members."""
    return gzip.compress(start) + gzip.compress(repeated * (2**22 // len(repeated))) * 500


class UnderACap(CommandTest):
    def setUp(self):
        super().setUp()
        self.cap = capped(900)

    def assert_stopped(self, command, content, cause, size=0):
        """With a size, the file goes on as a hole."""
        path = self.file("input", content)
        os.truncate(path, max(size, len(content)))
        with self.subTest(command=command[0], cause=cause, start=content[:60]):
            result = truewarp(*command, path, "--device=cpu", "--threads=1", **self.cap)
            self.assertEqual((result.returncode, result.stdout), (1, b""), result.stderr)
            self.assertRegex(result.stderr.decode(), f"input.*{cause}")

    def test_npy_catalogues(self):
        fields = "[('ra', '<f8'), ('dec', '<f8')]"
        for header, cause in [
            (npy_header((10**9, 2)), "truncated"),
            (npy_header((10**9, 2), fortran=True), "truncated"),
            (npy_header((2, 10**9)), "truncated"),
            (npy_header((10**9,), fields), "truncated"),
            (npy_header((2 * 10**9 + 1, 2)), "limit of 2000000000 points"),
            (npy_header((1,), fields[:-1] + ", ('a', '<f8', (2097152,))]"), "16777216 bytes"),
            (npy_header((1,) * 65), "no file can hold"),
            (npy_header(" " * 2**16), "too many"),
        ]:
            self.assert_stopped(COUNT, header, cause, size=4 * 10**9)
            self.assert_stopped(COUNT, gzip.compress(header + bytes(100)), cause)

    def test_fits_catalogues(self):
        def header(rows):
            table = fits.binary_table({"RA": np.uint8([0]), "DEC": np.uint8([0])}, NAXIS2=rows)
            return fits.primary() + table

        self.assert_stopped(COUNT, header(10**9), "truncated", size=10**9)
        self.assert_stopped(COUNT, gzip.compress(header(10**9)), "truncated")
        self.assert_stopped(COUNT, header(2 * 10**9 + 1), "limit of 2000000000", size=5 * 10**9)

    def test_text_catalogues(self):
        for start, repeated, cause in [
            (b"ra dec\n", b"1 ", "line 2: longer than the limit of 1048576 bytes"),
            (b"", b"#\n", "limit of 100000 comments"),
            (b"", b"#" * 999_999 + b"\n", "limit of 67108864 bytes"),
            (b'ra,dec,note\n1,2,"', b"1,2,3\n", "line 2: a quote is not closed"),
        ]:
            self.assert_stopped(COUNT, endless(start, repeated), cause)

    def test_bins_and_patches(self):
        points = self.file("points", "1 2\n")
        edges = " ".join(f"{i}e-3" for i in range(100_002)).encode()
        self.assert_stopped(["wtheta", points, "--bins"], edges, "limit of 100000 bins")
        self.assert_stopped(["wtheta", points, "--bins"], endless(b"", b"1 "), "16777216 bytes")
        labelled = npy([[0, 0, patch] for patch in range(10_001)])
        command = [*COUNT, "--patches=col3", "--randoms", self.file("randoms", "0 0 0\n")]
        self.assert_stopped(command, labelled, "limit of 10000 patches")

    def test_nesting(self):
        points = self.file("points", "1 2\n")
        self.assert_stopped([*COUNT, points, "--counts"], endless(b"", b"["), "depth")


class Names(CommandTest):
    def test_of_states(self):
        names = ["a\tb", "c\nd\r", "<e>&\x1b"]
        model = {"states": names, "transmat": np.ones((3, 3)).tolist()}
        plot = self.folder / "plot.svg"
        arguments = self.file("model", json.dumps(model)), self.file("steps", npy(np.eye(3)))
        rows = self.rows("viterbi", *arguments, "--plot", plot)
        self.assertEqual([row[3:] for row in rows], [["a\\tb"], ["c\\nd\\r"], ["<e>&\x1b"]])
        texts = set(ElementTree.parse(plot).getroot().itertext())
        self.assertLessEqual({"a\ufffdb", "c\ufffdd\ufffd", "<e>&\ufffd"}, texts)

    def test_of_catalogues_and_columns(self):
        """They appear in no table, and change none."""
        clean = self.file("clean", "ra,dec,w\n0,0,2\n0,0.5,3\n")
        column = "w\t<\x01\udcff"
        content = os.fsencode(clean.read_text().replace("w", f'"{column}"'))
        odd = self.file("a\t\n<\x01\udcff", content)
        found = self.rows(*COUNT, odd, "--weights", column)
        self.assertEqual(found, self.rows(*COUNT, clean, "--weights=w"))


if __name__ == "__main__":
    unittest.main()
