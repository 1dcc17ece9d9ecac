"""The answers of truewarp wtheta. Usage: test_wtheta.py cpu|cuda"""

import os
import sys
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from command import ROOT, has_gpu
from sky import GALAXIES, RANDOMS, SkyTest, brute_force, scatter

DATA = Path(os.environ.get("TRUEWARP_DATA") or "/nonexistent") / "wtheta"
BINS, EDGES = "--bins=lin:0:3:6", np.linspace(0, 3, 7)


class DeviceTest(SkyTest):
    common_options = (f"--device={sys.argv[1]}",)


@unittest.skipUnless(DATA.is_dir(), "TRUEWARP_DATA does not name the reference data")
class Surveys(DeviceTest):
    def test_2dflens(self):
        answers = np.loadtxt(DATA / "2dflens_answers.txt").T
        options = ["--randoms", DATA / "2dflens_randoms.txt.gz", "--bins=log:0.01:10:20"]
        plain = self.table(DATA / "2dflens_data.txt", *options)
        weighted = self.table(
            DATA / "2dflens_data.fits", *options, "--weights=weight", "--patches=patch"
        )
        for found in (plain, weighted):
            assert_allclose([found["theta_lo"], found["theta_hi"]], answers[:2], 1e-15)
            assert_array_equal([found[name] for name in ("dd", "dr", "rr")], answers[2:5])
        assert_allclose(plain["w"], answers[5], 1e-10)
        sums = [weighted[f"{name}_weighted"] for name in ("dd", "dr", "rr")]
        assert_allclose(sums, answers[6:9], 1e-8)
        assert_allclose(weighted["w"], answers[9], rtol=0, atol=1e-8)
        self.assertTrue((weighted["w_error"] > 0).all())

    def test_mr19_whose_published_counts_have_each_pair_twice(self):
        published = np.loadtxt(DATA / "mr19_published_DD.txt").T
        found = self.table(
            DATA / "mr19_mock.txt.gz", "--bins", DATA / "mr19_bins.txt", "--weights=col3"
        )
        assert_array_equal(2 * found["dd"], published[0])
        assert_allclose(found["dd_weighted"] / found["dd"], published[4], rtol=0, atol=1e-7)


class Counts(DeviceTest):
    def dd(self, points, bins):
        return self.table(self.catalogue("points", points), "--bins", bins)["dd"].tolist()

    def test_a_close_pair(self):
        self.assertEqual(self.dd([(10, 20), (10, 20.017)], "lin:0.0141:0.02:1"), [1])

    def test_a_point_pairs_with_its_double_but_not_with_itself(self):
        self.assertEqual(self.dd([(10, 0), (20, 1), (30, 2)], "lin:0:1:1"), [0])
        self.assertEqual(self.dd([(10, 0), (20, 1), (10, 0)], "lin:0:1:1"), [1])

    def test_the_whole_range_has_every_pair(self):
        extremes = [(0, 90), (77, 90), (0, -90), (0, 0), (360, 0), (180, 0)]
        points = np.vstack([scatter(1, 994, 360)[:, :2], extremes])
        for bins in ("lin:0:180:1", "lin:0:180:7", "lin:0:180:3000"):
            self.assertEqual(sum(self.dd(points, bins)), 1000 * 999 // 2)

    def test_big_endian_fits_and_text_agree(self):
        def header(**cards):
            text = "".join(f"{key:8}= {value:20}".ljust(80) for key, value in cards.items())
            return (text + "END").ljust(2880).encode()

        points = scatter(2, 180)[:, :2]
        shape = {"BITPIX": 8, "NAXIS": 2, "NAXIS1": 16, "NAXIS2": 180, "PCOUNT": 0, "GCOUNT": 1}
        columns = {"TTYPE1": "'RA'", "TFORM1": "'D'", "TTYPE2": "'DEC'", "TFORM2": "'D'"}
        fits = self.file(
            "points.fits",
            header(SIMPLE="T".rjust(20), BITPIX=8, NAXIS=0)
            + header(XTENSION="'BINTABLE'", **shape, TFIELDS=2, **columns)
            + points.astype(">f8").tobytes(),
        )
        self.assertEqual(self.output(fits, BINS), self.output(self.catalogue("text", points), BINS))

    def test_impossible_points_are_refused_with_their_row(self):
        for row in ("10,100,1", "nan,20,1", "10,nan,1", "10,20,nan"):
            path = self.file("bad.csv", f"ra,dec,weight\n1,2,1\n{row}\n3,4,1\n")
            arguments = ["wtheta", *self.common_options, path, BINS, "--weights=weight"]
            self.assert_refused(arguments, "bad.csv", "line 3")

    def test_an_empty_rr_bin_has_no_estimate(self):
        data = self.catalogue("data", [(0, 0), (0, 0.5), (0, 1.7)])
        randoms = self.catalogue("randoms", [(0, 0.1), (0, 1.6)])
        rows = self.output(data, "--randoms", randoms, "--bins=lin:0:2:2").splitlines()
        self.assertEqual(rows[:2], ["theta_lo\ttheta_hi\tdd\tdr\trr\tw", "0\t1\t1\t3\t0\tNA"])


class Estimates(DeviceTest):
    def correlate(self, catalogues, *options):
        names = ["data", "randoms", "data2", "randoms2"]
        paths = [self.catalogue(*each) for each in zip(names, catalogues, strict=False)]
        others = [f"--{path.name}={path}" for path in paths[1:]]
        return self.table(paths[0], *others, BINS, "--weights=weight", *options)

    def check(self, found, **terms):
        """Returns each weighted count over its norm."""
        shares = {}
        for name, catalogues in terms.items():
            pairs, sums, norm = brute_force(EDGES, *catalogues)
            assert_array_equal(found[name], pairs, name)
            assert_array_equal(found[f"{name}_weighted"], sums, name)
            shares[name] = sums / norm
        return shares.values()

    def test_autocorrelation(self):
        d, r = scatter(1, 300), scatter(2, 500)
        found = self.correlate([d, r])
        dd, dr, rr = self.check(found, dd=[d], dr=[d, r], rr=[r])
        assert_allclose(found["w"], (dd - 2 * dr + rr) / rr, rtol=0, atol=1e-14)

    def test_cross_correlation(self):
        d1, r1, d2, r2 = (scatter(seed, 200 + 50 * seed) for seed in range(4))
        found = self.correlate([d1, r1, d2, r2])
        dd, dr, rd, rr = self.check(found, dd=[d1, d2], dr=[d1, r2], rd=[r1, d2], rr=[r1, r2])
        assert_allclose(found["w"], (dd - dr - rd + rr) / rr, rtol=0, atol=1e-14)
        bare = self.table(self.folder / "data", "--data2", self.folder / "data2", BINS)
        assert_array_equal(bare["dd"], found["dd"])

    def test_the_jackknife_equals_leaving_out_each_patch(self):
        everything = [scatter(seed, 300 + 50 * seed) for seed in range(4)]
        everything[0] = everything[0][everything[0][:, 3] != 0]  # a patch without data
        path = self.folder / "covariance"
        for catalogues in (everything[:2], everything):
            found = self.correlate(catalogues, "--patches=patch", "--covariance", path)
            samples = [
                self.correlate([points[points[:, 3] != patch] for points in catalogues])["w"]
                for patch in np.unique(everything[1][:, 3])
            ]
            covariance = 3 * np.cov(samples, rowvar=False, bias=True)
            assert_allclose(np.loadtxt(path), covariance, 1e-11)
            assert_array_equal(found["w_error"], np.sqrt(np.diag(np.loadtxt(path))))
            assert_array_equal(found["w"], self.correlate(catalogues)["w"])

    def test_the_example_gives_the_same_bits_everywhere(self):
        options = ["--bins=log:0.01:1:4", "--weights=weight", "--patches=4"]
        path = self.folder / "counts.json"
        begun = self.file("checkpoint.json", (ROOT / "tests/data/checkpoint_v1.json").read_bytes())
        for more in [], ["--gpu-memory=1M"], ["--gpu-memory=1M", "--checkpoint", begun]:
            self.output(GALAXIES, "--randoms", RANDOMS, *options, *more, "--save-counts", path)
            self.assertEqual(path.read_text(), (ROOT / "tests/data/counts_v1.json").read_text())


if __name__ == "__main__":
    if sys.argv[1] == "cuda" and not has_gpu():
        print("skipped: there is no GPU")
    else:
        unittest.main(argv=sys.argv[:1], verbosity=2)
