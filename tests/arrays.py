"""What the tests of scan, compact and sort share."""

import io

import numpy as np

from command import CommandTest, truewarp

TYPES = ["int32", "uint32", "float32", "int64", "uint64", "float64"]


def npy(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, np.asanyarray(array), version)
    return stream.getvalue()


def npy_header(*shape, fortran_order=False):
    """For float64, and without the numbers."""
    stream = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": fortran_order, "shape": shape}
    np.lib.format.write_array_header_1_0(stream, header)
    return stream.getvalue()


def lines(values):
    return "".join(f"{value}\n" for value in values)


def sample(dtype, count=3001):
    """Any bits at all, with repeats, zeros and the ends of the type's range."""
    random = np.random.default_rng(count)
    values = np.frombuffer(random.bytes(count * np.dtype(dtype).itemsize), dtype).copy()
    if values.dtype.kind == "f":
        values[np.isnan(values)] = np.nan
        limits = np.finfo(dtype)
        special = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, limits.smallest_subnormal]
    else:
        limits = np.iinfo(dtype)
        special = [0]
    special = np.array([*special, 1, 2, limits.min, limits.max], dtype)
    values[::3] = random.choice(special, len(values[::3]))
    return values


class ArrayTest(CommandTest):
    def array(self, *arguments, warning=None, **options):
        """The .npy result of a run that must succeed, in silence or with this warning."""
        output = self.folder / "result.npy"
        result = truewarp(*arguments, "-o", output, **options)
        self.assertEqual((result.returncode, result.stdout), (0, b""), result.stderr)
        if warning is None:
            self.assertEqual(result.stderr, b"")
        else:
            self.assertIn(warning, result.stderr.decode())
        return np.load(output)

    def assert_same(self, found, expected):
        """In type and in every bit."""
        expected = np.asarray(expected)
        self.assertEqual(found.dtype, expected.dtype)
        bits = f"u{found.itemsize}"
        np.testing.assert_array_equal(found.view(bits), expected.view(bits))
