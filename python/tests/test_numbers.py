"""Scan, compaction, sorting and the (max, +) product against NumPy."""

import operator

import numpy as np

import truewarp
from support import ON, Test, disguises, main

WIDE = ["int32", "uint32", "float32", "int64", "uint64", "float64"]
NARROW = ["bool", "int8", "uint8", "int16", "uint16", "float16"]
TESTS = {"!=": "ne", "==": "eq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def drawn(kind, *shape):
    """Whole numbers, so that sums of floats are exact in any order."""
    return (
        np.random.default_rng(shape).integers(0 if kind[0] in "ub" else -9, 10, shape).astype(kind)
    )


class Numbers(Test):
    def test_every_type(self):
        for kind in WIDE + NARROW:
            for count in (0, 1, 5000):
                values = drawn(kind, count)
                total = kind if kind in WIDE else "float32" if kind == "float16" else "int64"
                order = np.argsort(values, kind="stable")
                for found, expected in [
                    (truewarp.scan(values, **ON), np.cumsum(values, dtype=total)),
                    (
                        truewarp.scan(values, "max", **ON),
                        np.maximum.accumulate(values, dtype=total),
                    ),
                    (truewarp.sort(values, **ON), values[order]),
                    (truewarp.argsort(values, **ON), order),
                    (truewarp.sort_pairs(values, order, **ON)[1], order[order]),
                    (truewarp.sort_pairs(order, values, **ON)[1], values[np.argsort(order)]),
                    (truewarp.compact(values, **ON), values[values != 0]),
                    (
                        truewarp.compact(values, values > 3, indices=True, **ON),
                        np.flatnonzero(values > 3),
                    ),
                    (truewarp.partition(values, "<", 2, **ON).rest, values[values >= 2]),
                ]:
                    with self.subTest(kind, count=count):
                        self.assertEqual(found.dtype, expected.dtype)
                        self.assert_same(found, expected)

    def test_every_layout_and_the_input_is_left_alone(self):
        for kind in ("float64", "int16"):
            values = drawn(kind, 3, 4, 50)
            for name, form in disguises(values):
                with self.subTest(name):
                    self.assert_same(truewarp.scan(form, **ON), values.cumsum(-1))
                    self.assert_same(truewarp.sort(form, **ON), np.sort(values))
                    self.assert_same(truewarp.argsort(form, **ON), values.argsort(kind="stable"))
                    self.assert_same(form, drawn(kind, 3, 4, 50))

    def test_empty_axes(self):
        for shape in ((0, 3), (3, 0)):
            for function in (truewarp.scan, truewarp.sort, truewarp.argsort):
                self.assertEqual(function(np.ones(shape), **ON).shape, shape)

    def test_segments(self):
        values, offsets = [3, 1, 2, 9, 7], [0, 3, 3, 5]
        self.assert_same(
            truewarp.scan(values, exclusive=True, offsets=offsets, **ON), [0, 3, 4, 0, 9]
        )
        self.assert_same(
            truewarp.sort(values, offsets=offsets, descending=True, **ON), [3, 2, 1, 9, 7]
        )
        self.assert_same(truewarp.argsort(values, offsets=offsets, **ON), [1, 2, 0, 4, 3])

    def test_in_place(self):
        for function, expected, kind in [
            (truewarp.scan, np.cumsum, "int64"),
            (truewarp.sort, np.sort, "int32"),
            (truewarp.sort, np.sort, "int8"),
        ]:
            values = drawn(kind, 100)
            self.assertIs(function(values, out=values, **ON), values)
            self.assert_same(values, expected(drawn(kind, 100)))

    def test_integers_meet_any_value_exactly(self):
        for kind in ("int32", "uint64", "int64", "uint8"):
            limits = np.iinfo(kind)
            numbers = [limits.min, 0, 1, 2, limits.max - 1, limits.max]
            for value in (
                -1,
                1.5,
                -0.5,
                1.0,
                limits.max,
                float(limits.max),
                10**30,
                np.nan,
                -np.inf,
            ):
                for test, name in TESTS.items():
                    found = truewarp.compact(np.array(numbers, kind), test, value, **ON)
                    expected = [n for n in numbers if getattr(operator, name)(n, value)]
                    self.assertEqual(found.tolist(), expected, (kind, test, value))

    def test_a_value_is_rounded_to_the_floats(self):
        for kind in ("float16", "float32", "float64"):
            self.assertEqual(len(truewarp.compact(np.array([0.1], kind), "==", 0.1, **ON)), 1)

    def test_a_wider_value_of_numpy_is_not(self):
        values = np.array(
            [np.nan, np.inf, 0.1, 0.7, *np.nextafter(np.float32(0.1), [0, 1], dtype="f4")], "f4"
        )
        for value in np.array([0.1, 0.7, np.inf, 1e300, np.nan]):
            for test, name in TESTS.items():
                expected = values[getattr(operator, name)(values.astype(float), value)]
                self.assert_same(truewarp.compact(values, test, value, **ON), expected)

    def test_max_plus(self):
        for kind, result in [("int32", "int32"), ("float32", "float32"), ("int64", "float64")]:
            a, b = drawn(kind, 7, 9), drawn(kind, 5, 9).T
            found = truewarp.max_plus(a, b, **ON)
            self.assertEqual(found.dtype, result)
            self.assert_same(found, (a[:, :, None] + b).max(axis=1))

    def test_refusals(self):
        ones = np.ones(3)
        for kind, message, call in [
            (TypeError, "complex128", lambda: truewarp.sort(ones * 1j)),
            (TypeError, "real numbers", lambda: truewarp.scan(["1"])),
            (TypeError, "mask of bool", lambda: truewarp.compact(ones, [0, 1, 2])),
            (
                TypeError,
                "offsets must hold integers",
                lambda: truewarp.sort(ones, offsets=[0, 3.0]),
            ),
            (ValueError, "one number", lambda: truewarp.sort(3)),
            (ValueError, "masked", lambda: truewarp.sort(np.ma.masked_equal([1, 2], 1))),
            (ValueError, "run from 0 to 4", lambda: truewarp.scan(ones, offsets=[0, 4], **ON)),
            (ValueError, "op must", lambda: truewarp.scan(ones, "product")),
            (ValueError, "out must", lambda: truewarp.scan(ones, out=np.ones(6)[::2])),
            (ValueError, "out must", lambda: truewarp.scan(ones, out=np.frombuffer(bytes(24)))),
            (ValueError, "overlap", lambda: truewarp.scan(ones[1:], out=ones[:2], **ON)),
            (ValueError, r"mask must have the shape \(3\)", lambda: truewarp.compact(ones, [True])),
            (ValueError, "keep must", lambda: truewarp.compact(ones, ">0")),
            (ValueError, "not with a mask", lambda: truewarp.compact(ones, ones > 0, 1)),
            (ValueError, "values must", lambda: truewarp.sort_pairs(ones, [1])),
            (ValueError, "b must", lambda: truewarp.max_plus([[1, 2]], [[1, 2]])),
        ]:
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                call()


if __name__ == "__main__":
    main()
