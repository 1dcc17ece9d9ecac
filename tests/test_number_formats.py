"""Files of numbers, text and .npy: read as meant or refused with the cause, and written safely."""

import gzip
import io
import resource
import signal
import unittest

import numpy as np

from arrays import TYPES, ArrayTest, lines, npy, sample
from command import resavings, truewarp

COPY = ["compact", "--keep", "<=inf"]  # for numbers without NaNs


class FileTest(ArrayTest):
    def read(self, content, *arguments, **options):
        return self.array(*COPY, self.file("in", content), *arguments, **options)

    def assert_unread(self, content, cause, *arguments):
        with self.subTest(content[:100]):
            self.assert_refused([*COPY, self.file("in", content), *arguments], cause)


class Text(FileTest):
    def test_resaved(self):
        for name, data in resavings("3\n-1.5\n1200\n"):
            with self.subTest(name):
                self.assert_same(self.read(data), [3, -1.5, 1200])

    def test_retyped(self):
        for text in [
            " +3\t\n\u22121.50\u00a0\n1.2E+3",
            '"3"\n"-1.5"\n"1200"\n',
            "3,,\n,,\n-1.5,,\n1200,,\n",
            ";3\n;\n;-1.5\n;1200\n",
            "# a title\n3\n# a note\n-1.5\n1200\n",
            *(gap.join(["3", "-1.5", "1200"]) for gap in (" ", "  ", ",", ", ", ";", "\t")),
        ]:
            with self.subTest(text):
                self.assert_same(self.read(text), [3, -1.5, 1200])

    def test_decimal_comma(self):
        for text in ["1,5\n2\n", "1,5;2", "1,5, 2", '"1,5"\n"2"\n']:
            self.assert_same(self.read(text, "--decimal-comma"), [1.5, 2])
        self.assert_unread("1,5\n1.200\n", "line 2: '1.200' seems to have thou", "--decimal-comma")
        self.assert_unread("1,5\n1.5\n", "line 2: '1.5' has a point", "--decimal-comma")

    def test_headings(self):
        for heading in ["value", "Größe (m)", "Sales in 2024\n\ninfo", 'Sales\n""\nvalue']:
            self.assert_same(self.read(f"{heading}\n2\n1\n", warning="as a heading"), [2, 1])
        self.assert_same(self.read("value\n2 1\n", warning="as a heading"), [2, 1])

    def test_as_pandas_saves_a_series(self):
        for text in ("0\n1.5\n2.0\n", '"0"\r\n"1.5"\r\n"2.0"\r\n'):
            self.assert_same(self.read(text, warning="header that pandas"), [0, 1.5, 2])
        self.assert_same(self.read("0\n1.5\n2\n"), [0, 1.5, 2])
        for name in ("0", "value"):
            self.assert_unread(f",{name}\n0,1.5\n1,2.0\n", "index=False")

    def test_no_numbers(self):
        self.assert_same(self.read("\n", warning="has no numbers"), np.zeros(0, "int64"))
        self.assert_refused(["sort", self.file("cut.txt.gz", "")], "truncated")

    def test_type_follows_the_text(self):
        self.assert_same(self.read(lines([2**63 - 1, -(2**63), "007"])), [2**63 - 1, -(2**63), 7])
        self.assert_same(self.read("1\n2.0\n"), [1.0, 2.0])
        self.assert_same(self.read(lines(["-0", 10**20, "-Inf"])), [-0.0, 1e20, -np.inf])
        found = self.read(
            lines([2**53 + 1, 0.5]), warning="line 1: '9007199254740993' is the first"
        )
        self.assert_same(found, [2.0**53, 0.5])

    def test_type_is_given(self):
        for dtype in TYPES:
            self.assert_same(
                self.read("1\n2.0\n3e2\n", "--type", dtype), np.array([1, 2, 300], dtype)
            )

    def test_float32_is_rounded_once(self):
        above_a_tie = "1.00000005960464477539062500000000001"
        self.assert_same(self.read(above_a_tie, "--type=float32"), np.float32([1 + 2**-23]))

    def test_refused(self):
        for text, cause in [
            *(
                (f"1\n\n{bad}\n2\n", f"line 3: '{bad}' is not a number")
                for bad in ("x", "1.2.3", "12a", "0x10", "1e", "--1", "-", "nan(1)", "5%")
            ),
            *((f"{gap}\n1\n", "line 1: '") for gap in ("NA", "#N/A", '""', "about 3.5", "4x")),
            ('1\n""\n2\n', "line 2: '' is a missing value"),
            *((f"1\n{gap}\n", "is a missing value") for gap in ("#SPILL!", "#NV", "#N/A,5")),
            ("#N/A,1,2", "'#N/A' is a missing value"),
            ("1;\n;5\n2;\n", "line 2: '5' is not in the column"),
            ("3,0,-1,25,000,7", "thousands separators"),
            ("1,,3", "'' is a missing value"),
            ("1,5\n2,5\n", "line 1: '1,5' is ambiguous"),
            ("1\n,5\n", "--decimal-comma"),
            ("1,000, 2,000", "'1,000' is ambiguous"),
            ("1,234,567", "thousands separators"),
            ("1 234\n5\n", "thousands separators"),
            ("1 2\n3 4\n", "line 1: '1 2' has several columns"),
            ("nan x\n3\n", "line 1: 'x' is not a number"),
            ("a;b\n1;2\n", "line 2: '1;2' has several columns"),
            ("word\n", "line 1: 'word' is not a number"),
            ("word\n" * 30 + "1\n", "line 21"),
            (lines([1, 2**63]), "line 2: '9223372036854775808' does not fit int64"),
            ("1\n1e999\n", "line 2: '1e999' does not fit float64"),
            ("9" * 100_000, "99...' does not fit int64"),
            ("1\n".encode("utf-16"), "UTF-16"),
            (gzip.compress(b"1\n2\n")[:-5], "truncated"),
        ]:
            self.assert_unread(text, cause)

    def test_beyond_the_given_type(self):
        for dtype, text in [
            ("int32", 2**31),
            ("uint32", -1),
            ("uint64", 2**64),
            ("int64", -(2**63) - 1),
            ("int64", 1.5),
            ("int64", "nan"),
            ("float32", "1e39"),
        ]:
            self.assert_unread(
                f"0\n{text}", f"line 2: '{text}' does not fit {dtype}", "--type", dtype
            )

    def test_printed_numbers_read_back(self):
        for dtype in TYPES:
            with self.subTest(dtype):
                ordered = np.sort(sample(dtype), kind="stable")
                text = truewarp("sort", "-", stdin=npy(ordered)).stdout
                self.assert_same(np.loadtxt(io.BytesIO(text), dtype), ordered)
                self.assert_same(self.array("sort", "-", "--type", dtype, stdin=text), ordered)

    def test_floats_have_the_digits_of_printf(self):
        random = np.random.default_rng(3)
        for dtype, least in (("float32", 6), ("float64", 15)):
            limits = np.finfo(dtype)
            twos = np.ldexp(1.0, np.arange(limits.minexp - 3, limits.maxexp))
            tens = [float(f"1e{power}") for power in range(-323, int(np.log10(limits.max)) + 1)]
            ties = np.ldexp(random.integers(1, 2**20, 5000), random.integers(-45, 60, 5000))
            values = np.concatenate([twos, tens, ties, random.normal(size=5000)]).astype(dtype)
            values = np.concatenate([values, np.nextafter(values, values / 2), sample(dtype)])
            values = values[np.isfinite(values)]
            printed = truewarp(*COPY, "-", stdin=npy(values)).stdout.decode().split()
            for value, found in zip(values, printed, strict=True):
                tries = (f"{float(value):.{digits}g}" for digits in range(least, 18))
                with np.errstate(over="ignore"):
                    expected = next(text for text in tries if values.dtype.type(text) == value)
                self.assertEqual(found.removesuffix(".0"), expected)

    def test_printed_floats_are_short(self):
        text = lines([0.1, 3.0, -0.0, 1e-07, 1e22, 0.1 + 0.2, -np.inf]).encode()
        self.assertEqual(truewarp(*COPY, "-", stdin=text).stdout, text)


class Npy(FileTest):
    def test_dtypes(self):
        widened = {"b1": "i8", "i1": "i8", "u1": "i8", "i2": "i8", "u2": "i8"}
        for code in [*widened, "i4", "u4", "i8", "u8", "f4", "f8"]:
            for order in "<>":
                with self.subTest(order + code):
                    values = np.array([-3, 0, 1, 100]).astype(order + code)
                    self.assert_same(self.read(npy(values)), values.astype(widened.get(code, code)))

    def test_byte_order_changes_no_nan(self):
        bits = np.array([0x7F800001, 0xFFC00005], ">u4")
        found = self.array("sort", self.file("in", npy(bits.view(">f4"))))
        self.assertEqual(found.view("u4").tolist(), bits.tolist())

    def test_every_float16(self):
        values = np.arange(2**16, dtype="u2").view("f2")
        self.assert_same(self.read(npy(values)), values[~np.isnan(values)].astype("f4"))

    def test_layouts(self):
        values = np.arange(400_000)
        for data in [
            npy(values, (2, 0)),
            npy(values, (3, 0)),
            npy(values[:, None]),
            npy(values[None, :, None]),
            gzip.compress(npy(values), 1),
        ]:
            self.assert_same(self.read(data), values)
        self.assert_same(self.read(npy(7)), [7])
        self.assert_same(self.read(npy([7]).replace(b"(1,), } ", b"(1L,), }")), [7])

    def test_type_is_given(self):
        self.assert_same(self.read(npy([1.0, 2.0]), "--type=uint32"), np.uint32([1, 2]))
        self.assert_same(self.read(npy([0.1]), "--type=float32"), np.float32([0.1]))
        found = self.read(npy([2**24 + 1]), "--type=float32", warning="index 0: 16777217")
        self.assert_same(found, np.float32([2**24]))
        self.assert_unread(npy([1, 2.5]), "index 1: 2.5 does not fit int32", "--type=int32")
        self.assert_unread(npy([1e300]), "does not fit float32", "--type=float32")

    def test_refused(self):
        good = npy([1, 2, 3])
        archive = io.BytesIO()
        np.savez(archive, [1])
        for data, cause in [
            (npy(np.ones((2, 3))), "flattened"),
            (npy([1j]), "'<c16'"),
            (npy(["a"]), "'<U1'"),
            (npy(np.array([None])), "'|O'"),
            (npy(np.zeros(1, [("a", "i4")])), "named fields"),
            (good + good, "other data follows"),
            (good.replace(b"NUMPY\x01", b"NUMPY\x09"), "version 9.0"),
            (good.replace(b"descr", b"other"), "damaged"),
            (good.replace(b"(3,)", b"(-3)"), "damaged"),
            (good.replace(b"(3,), }" + b" " * 15, b"(1000000000000000,), }"), "truncated"),
            (good.replace(b"(3,), }" + b" " * 20, b"(" + b"9" * 21 + b",), }"), "no file can hold"),
            (archive.getvalue(), ".npz"),
        ]:
            self.assert_unread(data, cause)
        for size in (0, 5, 7, 9, 60, 128, len(good) - 1):
            self.assert_refused(["sort", self.file("cut.npy", good[:size])], "truncated")


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


class Output(FileTest):
    def test_gzip(self):
        for name, expected in [("out.txt.gz", b"1\n2\n"), ("OUT.NPY.GZ", npy([1, 2]))]:
            self.rows("sort", "-", "-o", self.folder / name, stdin=b"2\n1\n")
            self.assertEqual(gzip.decompress((self.folder / name).read_bytes()), expected)

    def test_replaces_the_input_behind_a_link(self):
        path = self.file("in", "2\n1\n")
        path.chmod(0o640)
        link = self.folder / "link"
        link.symlink_to(path)
        self.rows("sort", link, "-o", link)
        self.assertEqual((path.read_text(), path.stat().st_mode & 0o777), ("1\n2\n", 0o640))

    def test_bad_input_keeps_the_file(self):
        path = self.file("in", "2\nx\n")
        self.assert_refused(["sort", path, "-o", path], "line 2")
        self.assertEqual(path.read_text(), "2\nx\n")

    def test_failed_write_keeps_the_file(self):
        data = npy(sample("int64"))
        for name in ("out.txt", "out.npy", "out.gz"):
            path = self.file(name, data)
            result = truewarp("sort", path, "-o", path, preexec_fn=limit_file_size)
            self.assertEqual(result.returncode, 1)
            self.assertIn(f"{name}: cannot write: File too large", result.stderr.decode())
            self.assertEqual((list(self.folder.iterdir()), path.read_bytes()), ([path], data))
            path.unlink()

    def test_unwritable_output_is_found_first(self):
        self.assert_refused(["sort", "missing", "-o", self.folder / "no/out"], "cannot write")


if __name__ == "__main__":
    unittest.main()
