"""What the tests of the Python package share. A test's argument is its device, or its library."""

import importlib
import os
import sys
import unittest
from pathlib import Path

import numpy as np

import truewarp

ROOT = Path(__file__).resolve().parents[2]
DEVICE = "cpu" if sys.argv[1:] in ([], ["cpu"]) else "cuda"
ON = {"device": DEVICE}
SKIPPED = 77


def skip(reason):
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)


def need(name):
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        skip(f"{name} is not installed")


def need_device():
    if DEVICE == "cuda" and not truewarp.info().gpu:
        skip("there is no GPU")


def main():
    need_device()
    unittest.main(argv=sys.argv[:1] + sys.argv[2:], verbosity=2)


def reference_data(name):
    path = Path(os.environ.get("TRUEWARP_DATA", ""), name)
    if not path.exists():
        raise unittest.SkipTest("it needs TRUEWARP_DATA")
    return path


def last_row(query, target, free_start=False):
    """The textbook recurrence: the distance of the query to what ends at each place."""
    row = [0 if free_start else j for j in range(len(target) + 1)]
    for i, own in enumerate(query, 1):
        above, row = row, [i]
        for j, other in enumerate(target):
            row.append(min(above[j] + (own != other), above[j + 1] + 1, row[j] + 1))
    return row


def distance(query, target, mode="global"):
    row = last_row(query, target, mode == "infix")
    return row[-1] if mode == "global" else min(row)


def words(seed, count, alphabet="abc", longest=12):
    random = np.random.default_rng(seed)
    lengths = random.integers(longest + 1, size=count)
    return ["".join(alphabet[i] for i in random.integers(len(alphabet), size=n)) for n in lengths]


def sky(seed, count):
    random = np.random.default_rng(seed)
    return random.uniform(10, 20, count), random.uniform(-5, 5, count)


def distributions(random, *shape):
    rows = random.random(shape) ** 3
    return rows / rows.sum(axis=-1, keepdims=True)


def disguises(array):
    """The same numbers, laid out as the library cannot take them."""
    yield "list", array.tolist()
    yield "strided", np.repeat(array, 2, axis=-1)[..., ::2]
    yield "backward", array[::-1].copy()[::-1]
    yield "column-major", np.asfortranarray(array)
    yield "big-endian", array.astype(array.dtype.newbyteorder(">"))
    yield "read-only", np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)
    yield (
        "unaligned",
        np.frombuffer(b"?" + array.tobytes(), array.dtype, -1, 1).reshape(array.shape),
    )


class Test(unittest.TestCase):
    def assert_same(self, found, expected):
        self.assertEqual(np.shape(found), np.shape(expected))
        np.testing.assert_array_equal(found, expected)

    def assert_aligns(self, cigar, query, target, edits):
        """Replays a CIGAR."""
        i = j = run = 0
        for letter in cigar:
            if letter.isdigit():
                run = 10 * run + int(letter)
                continue
            for _ in range(run):
                if letter in "=X":
                    self.assertEqual(query[i] == target[j], letter == "=")
                i, j, edits = i + (letter != "D"), j + (letter != "I"), edits - (letter != "=")
            run = 0
        self.assertEqual((i, j, edits), (len(query), len(target), 0))
