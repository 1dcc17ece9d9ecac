"""Columns of pandas, Arrow and astropy on the way in, and SciPy on the way out."""

import numpy as np

import truewarp
from support import Test, distance, main, need, sky, words

pd, pa, units = need("pandas"), need("pyarrow"), need("astropy.units")
csgraph = need("scipy.sparse.csgraph")


def columns(strings):
    for dtype in (
        object,
        "string[python]",
        "string[pyarrow]",
        "category",
        pd.ArrowDtype(pa.string()),
    ):
        yield pd.Series(strings, index=range(len(strings), 0, -1), dtype=dtype)
    yield pd.Index(strings, dtype="string[pyarrow]")
    for kind in (pa.string(), pa.large_string(), pa.string_view()):
        yield pa.array(["€ before", *strings, "after"], kind)[1:-1]
    yield pa.chunked_array([strings[:3], [], strings[3:]], pa.string())
    yield pa.array(strings, pa.string()).dictionary_encode()
    if "".join(strings).isascii():
        yield pa.array([string.encode() for string in strings], pa.binary())
    if hasattr(np.dtypes, "StringDType"):
        yield np.array(strings, np.dtypes.StringDType())


class Columns(Test):
    def test_strings(self):
        for strings in (words(1, 30), words(2, 30, "a\xe9€\U0001f600"), ["", ""], []):
            expected = [distance(string, "a\xe9b") for string in strings]
            for column in columns(strings):
                with self.subTest(type(column), dtype=getattr(column, "dtype", None)):
                    self.assert_same(truewarp.edit_distance(column, "a\xe9b"), expected)

    def test_arrow_strings_are_not_copied(self):
        array = pa.array(["cat", "horse"])
        address = truewarp.Strings.pack(array).symbols.ctypes.data
        self.assertEqual(address, array.buffers()[2].address)

    def test_what_is_no_string_is_named(self):
        for column in (
            pa.array(["a", None]),
            *(pd.Series(["a", None], dtype=t) for t in (object, "string")),
        ):
            with self.assertRaisesRegex(TypeError, r"queries\[1\]"):
                truewarp.search(column)
        for column in (pa.array([1, 2]), pd.Series([1, 2]), pd.DataFrame({"name": ["a"]})):
            with self.assertRaisesRegex(TypeError, "queries"):
                truewarp.search(column)

    def test_numbers(self):
        for column in (
            pd.Series([3, 1, 2], index=[9, 8, 7]),
            pa.array([3, 1, 2]),
            pa.chunked_array([[3], [1, 2]]),
        ):
            self.assert_same(truewarp.argsort(column), [1, 2, 0])
        series = pd.Series([3.0, 1, 2])
        self.assert_same(truewarp.compact(series, series > 1), [3, 2])

    def test_observations(self):
        model = {"transmat": np.ones((2, 2)), "emissionprob": np.eye(2)}
        for column in (pd.Series(["rain", "sun"], index=[5, 4]), pa.array(["rain", "sun"])):
            self.assert_same(
                truewarp.viterbi(column, symbols=["sun", "rain"], **model).path, [1, 0]
            )
        for column in (pd.Series(["ba", "a"], index=[5, 4]), pa.array(["ba", "a"])):
            self.assert_same(truewarp.viterbi(column, symbols="ab", **model).path[0], [1, 0])

    def test_angles_with_units(self):
        ra, dec = sky(1, 200)
        expected = truewarp.pair_counts((pd.Series(ra), pa.array(dec)), bins=[0.5, 1, 2]).pairs
        points = np.radians(ra) * units.rad, dec * units.deg
        self.assert_same(
            truewarp.pair_counts(points, bins=[30, 60, 120] * units.arcmin).pairs, expected
        )

    def test_hits_in_pandas_and_scipy(self):
        hits = truewarp.search(["ann", "bob", "ann", "rob", "eve"], max_distance=1)
        self.assertEqual(pd.DataFrame(hits.to_dict()).values.tolist(), [[0, 2, 0], [1, 3, 1]])
        self.assert_same(csgraph.connected_components(hits.to_scipy())[1], [0, 1, 0, 1, 2])
        both = hits.to_scipy(symmetric=True)
        self.assertEqual((both.nnz, both[3, 1], both.shape), (4, 1, (5, 5)))

    def test_several_hits_of_a_pair_are_not_added(self):
        hits = truewarp.search(["ACGA", "ACCC"], ["TTACGTT", "ACGA"], mode="infix", max_distance=2)
        self.assertRaisesRegex(ValueError, "without targets", hits.to_scipy, symmetric=True)
        self.assert_same(hits.to_scipy().toarray(), [[1, 0], [2, 2]])
        self.assertEqual(truewarp.search("a", "b", max_distance=0).to_scipy().nnz, 0)


if __name__ == "__main__":
    main()
