"""scan, compact and sort against NumPy. The argument is the device."""

import itertools
import operator
import sys
import unittest

import numpy as np

from arrays import TYPES, ArrayTest, lines, npy, sample
from command import has_gpu, truewarp

OFFSETS = [0, 0, 1, 9, 9, 2000, 3001]
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def by_segment(function, values):
    return np.concatenate([function(values[a:b]) for a, b in itertools.pairwise(OFFSETS)])


class DeviceTest(ArrayTest):
    def compute(self, command, values, *arguments, **options):
        device = f"--device={sys.argv[1]}"
        return self.array(command, "-", device, *arguments, stdin=npy(values), **options)

    def segments(self):
        return f"--segments={self.file('offsets', lines(OFFSETS))}"


class Scan(DeviceTest):
    def test_operations(self):
        functions = {"sum": np.add, "min": np.minimum, "max": np.maximum}
        for dtype, (op, function) in itertools.product(TYPES, functions.items()):
            with self.subTest(dtype=dtype, op=op):
                values = np.random.default_rng(1).integers(1, 1000, 3001).astype(dtype)
                expected = function.accumulate(values, dtype=dtype)
                self.assert_same(self.compute("scan", values, "--op", op), expected)
                found = self.compute("scan", values, "--op", op, "--exclusive")
                self.assert_same(found[1:], expected[:-1])
                found = self.compute("scan", values, "--op", op, self.segments())
                self.assert_same(found, by_segment(function.accumulate, values).astype(dtype))

    def test_exclusive_start(self):
        for op, start in [("sum", 0), ("min", np.inf), ("max", -np.inf)]:
            found = self.compute("scan", [2.0, 3.0], "--op", op, "--exclusive")
            self.assert_same(found, [start, 2.0])

    def test_wrapping_is_reported(self):
        for dtype in ("int32", "uint32", "int64", "uint64"):
            values = np.array([1, np.iinfo(dtype).max - 1, 1, 1], dtype)
            found = self.compute("scan", values, warning="index 2 is the first that wraps")
            self.assert_same(found, np.cumsum(values, dtype=dtype))

    def test_float32_accumulates_in_float64(self):
        values = np.array([2**24] + [1] * 100, "float32")
        expected = np.cumsum(values, dtype="float64").astype("float32")
        self.assert_same(self.compute("scan", values), expected)

    def test_float_sums_repeat(self):
        values = np.random.default_rng(2).normal(size=300_001)
        first = self.compute("scan", values, "--variant=reference", "--device=cpu")
        np.testing.assert_allclose(first, np.cumsum(values), rtol=0, atol=1e-8)
        for threads in ("1", "2", "5", "5"):
            self.assert_same(self.compute("scan", values, "--threads", threads), first)


class Compact(DeviceTest):
    def check(self, values, kept, *arguments):
        self.assert_same(self.compute("compact", values, *arguments), values[kept])

    def test_outputs(self):
        for dtype in TYPES:
            with self.subTest(dtype):
                values = sample(dtype)
                order = np.argsort(values == 0, kind="stable")
                self.check(values, values != 0)
                self.check(values, order, "--partition")
                self.assert_same(self.compute("compact", values, "--indices"), values.nonzero()[0])
                self.assert_same(self.compute("compact", values, "--indices", "--partition"), order)

    def test_comparisons(self):
        for dtype, (sign, compare) in itertools.product(TYPES, COMPARISONS.items()):
            with self.subTest(dtype=dtype, sign=sign):
                values = sample(dtype)
                self.check(values, compare(values, 1), f"--keep={sign} 1")

    def test_bounds_that_the_type_cannot_hold(self):
        for dtype, bounds in [
            ("int64", [1.5, -0.5, 2**63, 2**63 - 2, -np.inf]),
            ("uint32", [-1, 2**32]),
            ("float32", [2**24 + 1, 1e39, -1e39]),
        ]:
            values = np.append(sample(dtype, 100), np.array([2**24], dtype))
            for bound, (sign, compare) in itertools.product(bounds, COMPARISONS.items()):
                with self.subTest(dtype=dtype, bound=bound, sign=sign):
                    kept = [compare(value, bound) for value in values.tolist()]
                    self.check(values, kept, f"--keep={sign}{bound}")

    def test_a_decimal_bound_is_rounded_like_the_numbers(self):
        self.check(np.array([0.1, 0.2], "float32"), [True, False], "--keep", "==0.1")

    def test_masks(self):
        for mask in ["1\n0\n1\n", "TRUE\nfalse\nTrue\n", "0.5 -0 256", npy([True, False, True])]:
            found = self.compute("compact", [5, 6, 7], "--mask", self.file("mask", mask))
            self.assert_same(found, [5, 7])


class Sort(DeviceTest):
    def test_orders(self):
        for dtype, descending in itertools.product(TYPES, ([], ["--descending"])):
            with self.subTest(dtype=dtype, descending=descending):
                keys = sample(dtype)
                ranks = keys if not descending else -keys if keys.dtype.kind == "f" else ~keys
                order = np.argsort(ranks, kind="stable")
                self.assert_same(self.compute("sort", keys, *descending), keys[order])
                self.assert_same(self.compute("sort", keys, *descending, "--indices"), order)

    def test_zeros_are_equal(self):
        self.assert_same(self.compute("sort", [0.0, -0.0, 0.0], "--indices"), [0, 1, 2])

    def test_values(self):
        keys = sample("int32")
        for values in (sample("float32")[::-1], sample("uint64")[::-1]):
            found = self.compute("sort", keys, "--values", self.file("values", npy(values)))
            self.assert_same(found, values[np.argsort(keys, kind="stable")])

    def test_segments(self):
        keys = sample("float64")
        order = by_segment(lambda at: at[np.argsort(keys[at], kind="stable")], np.arange(len(keys)))
        self.assert_same(self.compute("sort", keys, self.segments()), keys[order])
        self.assert_same(self.compute("sort", keys, self.segments(), "--indices"), order)


class All(DeviceTest):
    def test_no_numbers(self):
        for command in ("scan", "compact", "sort"):
            self.assert_same(self.compute(command, np.zeros(0, "uint32")), np.zeros(0, "uint32"))

    def test_text_and_explain(self):
        for command, text in [("scan", "3 3 2"), ("compact", "3 -1"), ("sort", "-1 0 3")]:
            result = truewarp(command, "-", "--explain", "--device", sys.argv[1], stdin=b"3\n0\n-1")
            self.assertEqual(result.stdout.decode(), lines(text.split()))
            self.assertIn(f"\n{sys.argv[1]} ", result.stderr.decode())

    def test_companions_that_do_not_fit(self):
        three = self.file("three", "5\n6\n7\n")
        for command, option, text, cause in [
            ("compact", "--mask", "1\n0\n", "three has 3 numbers"),
            ("compact", "--mask", "1\nnan\n0\n", "index 1: a NaN"),
            ("sort", "--values", "1\n", "other has 1"),
            ("sort", "--segments", "1\n3\n", "start with 0 and end with 3"),
            ("scan", "--segments", "0\n2\n", "start with 0 and end with 3"),
            ("scan", "--segments", "0\n2\n1\n3\n", "index 2: the offsets fall"),
            ("scan", "--segments", "0\n1.5\n3\n", "line 2: '1.5' does not fit int64"),
        ]:
            with self.subTest(option=option, text=text):
                self.assert_refused([command, three, option, self.file("other", text)], cause)

    def test_usage(self):
        for arguments, cause in [
            ("scan", "give one file"),
            ("scan a b", "give one file"),
            ("scan a --op mean", "sum|min|max"),
            ("scan a --type int8", "int32|"),
            ("scan a --variant none", "none"),
            ("scan a -o a.npz", ".npz"),
            ("compact a --keep 5", "as in '>0'"),
            ("compact a --keep >5x", "as in '>0'"),
            ("compact a --keep !=nan", "NaN"),
            ("compact a --keep >0 --mask b", "one test"),
            ("compact - --mask -", "standard input"),
            ("sort a --indices --values b", "not both"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(arguments.split(), cause, status=2)


if __name__ == "__main__":
    if sys.argv[1] == "cuda" and not has_gpu():
        print("skipped: there is no GPU")
    else:
        unittest.main(argv=sys.argv[:1])
