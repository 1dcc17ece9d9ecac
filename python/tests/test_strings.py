"""edit_distance, align and cdist against the textbook, in every form that strings come in."""

import inspect
import pickle
from collections import UserString
from unittest import mock

import numpy as np

import truewarp
from support import ON, Test, disguises, distance, main, words

ALPHABETS = ["ab", "ACGT", "a\xe9\xff", "aāȁ", "a\U0001f600\ud800"]
MODES = ["global", "prefix", "infix"]


def forms(strings):
    yield "tuple", tuple(strings)
    yield "generator", (string for string in strings)
    yield "objects", np.array(strings, object)
    yield "packed", truewarp.Strings.pack(strings)
    yield "characters", [list(string) for string in strings]
    yield "code points", [np.array([ord(c) for c in string], np.int64) for string in strings]
    yield from disguises(np.array(strings))
    if all(ord(character) < 256 for character in "".join(strings)):
        encoded = [string.encode("latin-1") for string in strings]
        yield "bytes", encoded
        yield "bytearrays", list(map(bytearray, encoded))
        yield "fixed bytes", np.array(encoded)


class Pairs(Test):
    def test_one_pair_by_the_shortcut_and_without_it(self):
        for alphabet in ALPHABETS:
            for a, b in zip(
                words(1, 40, alphabet, 80), words(2, 40, "a" + alphabet, 80), strict=True
            ):
                expected = distance(a, b)
                for options in ({}, ON):
                    found = truewarp.edit_distance(a, b, **options)
                    self.assertEqual((found, type(found)), (expected, int))
                    for limit in (0, max(expected - 1, 0), expected, 2**63):
                        found = truewarp.edit_distance(a, b, max_distance=limit, **options)
                        self.assertEqual(found, min(expected, limit + 1))

    def test_the_ends_of_the_shortcut(self):
        for length in (1023, 1024, 1025):
            for letter in "a一":
                self.assertEqual(
                    truewarp.edit_distance(letter * length, "b" + letter * 70), length - 70
                )

    def test_the_shortcut_passes_for_a_function(self):
        self.assertIn("max_distance", inspect.signature(truewarp.edit_distance).parameters)
        self.assertTrue(inspect.isroutine(truewarp.edit_distance))
        self.assertIs(pickle.loads(pickle.dumps(truewarp.edit_distance)), truewarp.edit_distance)

    def test_every_form_of_batch(self):
        for alphabet in ALPHABETS:
            queries, targets = words(3, 50, alphabet), words(4, 50, "ab")
            expected = list(map(distance, queries, targets))
            for name, form in forms(queries):
                with self.subTest(name, alphabet=ascii(alphabet)):
                    self.assert_same(truewarp.edit_distance(form, targets, **ON), expected)

    def test_a_list_that_outgrows_its_room_and_its_width(self):
        queries = ["", ""] + ["ab" * n for n in range(40)] + ["€", "b" * 5000, "", ""] + [""] * 99
        expected = [distance(query, "b€") for query in queries]
        self.assert_same(truewarp.edit_distance(queries, "b€", **ON), expected)

    def test_one_string_meets_all_of_the_other_side(self):
        batch = words(5, 30)
        for mode in MODES:
            for one in ("abca", ["abca"], b"abca", np.frombuffer(b"abca", np.uint8)):
                found = truewarp.edit_distance(batch, one, mode=mode, **ON)
                self.assert_same(found, [distance(each, "abca", mode) for each in batch])
                expected = [min(distance("abca", each, mode), 3) for each in batch]
                options = {"mode": mode, "max_distance": 2, **ON}
                self.assert_same(truewarp.edit_distance(one, batch, **options), expected)
                self.assert_same(truewarp.align(one, batch, **options).distance, expected)

    def test_one_query_is_aligned_in_blocks(self):
        targets = words(5, 50)
        with mock.patch("truewarp._edit.MOST_REPEATED", 1):
            found = truewarp.align("abca", targets, mode="infix", **ON)
        expected = truewarp.align(["abca"] * 50, targets, mode="infix", **ON)
        self.assertEqual((found.cigar, list(found.end)), (expected.cigar, list(expected.end)))

    def test_what_stands_for_a_text_is_one_string(self):
        class Sequence(tuple):
            def __bytes__(self):
                return "".join(self).encode()

        for kind in (Sequence, UserString):
            self.assertEqual(truewarp.edit_distance(kind("ACGT"), kind("CGTA"), **ON), 2)
            self.assert_same(truewarp.edit_distance([kind("ACGT")], "CGTA", **ON), [2])

    def test_an_array_with_bytes_is_still_an_array(self):
        class Raw(np.ndarray):
            def __bytes__(self):
                return self.tobytes()

        rows = np.array([[1, 2, 3], [1, 258, 4]]).view(Raw)
        for batch in (rows, list(rows)):
            self.assert_same(truewarp.edit_distance(batch, rows[0], **ON), [0, 2])

    def test_packed_offsets_cannot_change(self):
        offsets = np.array([0, 1, 3])
        packed = truewarp.Strings(b"abc", offsets)
        offsets += 10**8
        self.assert_same(truewarp.edit_distance(packed, "a", **ON), [0, 2])
        self.assertFalse(packed.offsets.flags.writeable)

    def test_empty_batches_and_strings(self):
        self.assert_same(truewarp.edit_distance([], [], **ON), [])
        self.assert_same(truewarp.edit_distance("a", [], mode="infix", **ON), [])
        self.assert_same(truewarp.edit_distance(["", ""], "", **ON), [0, 0])
        self.assertEqual(truewarp.align([], "a", **ON).cigar, [])
        self.assertEqual(truewarp.cdist([], ["a"], **ON).shape, (0, 1))

    def test_tokens(self):
        said, heard = ["the", "cat", "sat", "on", "the", "mat"], ["a", "cat", "sat", "on", "mat"]
        self.assert_same(truewarp.edit_distance([said], [heard], **ON), [2])
        self.assert_same(truewarp.edit_distance([[1.0, 2.5]], np.array([1, 2]), **ON), [1])
        rows = np.array([[1, 2**32 - 1, 3], [1, 255, 3]])
        for name, form in disguises(rows):
            with self.subTest(name):
                self.assert_same(truewarp.edit_distance(form, [[1, 255, 3]], **ON), [1, 0])
        self.assertEqual(truewarp.edit_distance(rows[0], rows[1].astype(np.int32), **ON), 1)

    def test_swaps_and_iupac(self):
        self.assertEqual(truewarp.edit_distance("abcd", "acbd", swaps=True, **ON), 1)
        self.assert_same(truewarp.edit_distance(np.array(["AR"]), "ag", iupac=True, **ON), [0])

    def test_alignments(self):
        queries, targets = words(6, 60, "aā"), words(7, 60, "aā", 30)
        for mode in MODES:
            found = truewarp.align(queries, targets, mode=mode, **ON)
            for i, (query, target) in enumerate(zip(queries, targets, strict=True)):
                stretch = target[found.start[i] : found.end[i]]
                self.assertEqual(found.distance[i], distance(query, target, mode))
                self.assert_aligns(found.cigar[i], query, stretch, found.distance[i])

    def test_an_alignment_over_the_limit_or_without_a_cigar(self):
        over = truewarp.align("ACGT", "", max_distance=1, **ON)
        self.assertEqual(vars(over), {"distance": 2, "start": -1, "end": -1, "cigar": ""})
        bare = truewarp.align("ab", "xxba", mode="infix", cigar=False, swaps=True, **ON)
        self.assertEqual(vars(bare), {"distance": 1, "start": 2, "end": 3, "cigar": None})

    def test_matrices(self):
        queries, targets = words(8, 20), words(9, 30, "abā")
        expected = np.array([[distance(query, target) for target in targets] for query in queries])
        for dtype in (None, "uint8", np.uint16, np.dtype("uint32"), "uint64", int):
            found = truewarp.cdist(queries, targets, dtype=dtype, max_distance=5, **ON)
            self.assertEqual(found.dtype, np.dtype(dtype or "int32"))
            self.assert_same(found, np.minimum(expected, 6))
        out = np.empty((20, 30), np.uint8)
        self.assertIs(truewarp.cdist(queries, targets, out=out, **ON), out)
        self.assert_same(out, expected)
        self.assert_same(truewarp.cdist(iter(queries), **ON), truewarp.cdist(queries, queries))

    def test_refusals(self):
        edit, cdist, strings = truewarp.edit_distance, truewarp.cdist, truewarp.Strings
        for kind, message, call in [
            (TypeError, r"queries\[1\] is None", lambda: edit(["a", None], "a")),
            (TypeError, r"targets\[0\] is nan", lambda: edit("a", [float("nan")])),
            (TypeError, "targets must be a string", lambda: edit("a", None)),
            (TypeError, "not set", lambda: edit({"a", "b"}, "a")),
            (ValueError, "entry 1 .* masked", lambda: cdist(np.ma.array(["a", "b"], mask=[0, 1]))),
            (TypeError, "not dict", lambda: edit({"a": "b"}, "a")),
            (TypeError, r"shape \(1, 1\)", lambda: edit(np.array([["a"]]), "a")),
            (
                TypeError,
                "max_distance must be an integer",
                lambda: edit("a", "b", max_distance=0.5),
            ),
            (TypeError, "limit", lambda: edit("a", "b", limit=1)),
            (TypeError, "tokens", lambda: strings.pack([["two", "words"]])),
            (TypeError, "words", lambda: edit([["word"]], np.array([2**31]))),
            (ValueError, "max_distance", lambda: edit("a", "b", max_distance=-1)),
            (ValueError, "2 queries and 3 targets", lambda: edit(["a"] * 2, ["a"] * 3)),
            (ValueError, "'global', 'prefix', 'infix'", lambda: edit("a", "b", mode="HW")),
            (ValueError, "-1 is out of range", lambda: edit(np.array([-1], np.int32), "a")),
            (ValueError, "IUPAC", lambda: edit("ā", "a", iupac=True)),
            (ValueError, "swap", lambda: truewarp.align("a", "b", swaps=True)),
            (ValueError, "dtype", lambda: cdist(["a"], dtype="int8")),
            (ValueError, "300", lambda: cdist(["a" * 300, ""], dtype="uint8")),
            (ValueError, "out must", lambda: cdist(["a", "b"], out=np.empty((2, 2), ">i4"))),
            (ValueError, "out must", lambda: cdist(["a", "b"], out=np.empty((2, 1), "i4"))),
            (ValueError, "within the 2 symbols", lambda: strings(b"ab", [0, 3])),
            (ValueError, "never fall", lambda: strings(b"ab", [0, 9, 2])),
        ]:
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                call()


if __name__ == "__main__":
    main()
