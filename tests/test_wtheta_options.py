"""The options, bins and outputs of truewarp wtheta."""

import math
import unittest
from decimal import Decimal
from xml.etree import ElementTree

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from arrays import npy
from command import resavings, truewarp
from sky import GALAXIES, RANDOMS, SkyTest, scatter

BINS = "--bins=lin:0:3:6"


class SmallSurvey(SkyTest):
    def setUp(self):
        super().setUp()
        self.data = self.catalogue("data", scatter(1, 200))
        self.randoms = self.catalogue("randoms", scatter(2, 400))
        self.both = [self.data, "--randoms", self.randoms]


class Bins(SmallSurvey):
    def edges(self, *options, **more):
        found = self.table(self.data, "--bins", *options, **more)
        assert_array_equal(found["theta_lo"][1:], found["theta_hi"][:-1])
        return [*found["theta_lo"], found["theta_hi"][-1]]

    def test_logarithmic_edges_are_the_nearest_doubles(self):
        self.assertEqual(self.edges("log:1e-4:100:6"), [1e-4, 1e-3, 0.01, 0.1, 1, 10, 100])
        for low, high, count in [(0.01, 10, 20), (0.003, 180, 1), (1e-9, 7.7, 2000)]:
            found = self.edges(f"log:{low}:{high}:{count}")
            ratio = Decimal(high) / Decimal(low)
            exact = [Decimal(low) * ratio ** (Decimal(i) / count) for i in range(count + 1)]
            self.assertEqual(found, [float(edge) for edge in exact])
            assert_allclose(found, np.geomspace(low, high, count + 1), 1e-14)

    def test_linear_edges_are_those_of_numpy(self):
        for low, high, count in [(0, 180, 720), (0.1, 0.7, 9), (0, 1, 49)]:
            found = self.edges(f"lin:{low}:{high}:{count}")
            assert_array_equal(found, np.linspace(low, high, count + 1))

    def test_units(self):
        antipodes = self.catalogue("antipodes", [(0, 0), (180, 0), (0, 0.5), (0, 0.25)])
        expected = self.table(antipodes, "--bins=lin:0:180:360")["dd"]
        for unit, half_turn in [("arcmin", 10800), ("arcsec", 648000)]:
            found = self.table(antipodes, f"--bins=lin:0:{half_turn}:360", "--bin-unit", unit)
            assert_array_equal(found["dd"], expected)
            self.assertEqual(found["theta_hi"][-1], half_turn)
        for pi in (math.pi, 3.141593):
            found = self.table(antipodes, f"--bins=lin:0:{pi}:2", "--bin-unit=rad")
            self.assertEqual(found["dd"].tolist(), [3, 3])

    def test_files(self):
        for text in [
            "0.5\n1\n2.5\n4\n",
            "0.5 1\t2.5   4\n",
            "[0.5, 1, 2.5, 4e0]\n",
            "# lo hi\n  0.5  1 # the first\n  1  2.5\n  2.5  4\n",
            'Bins, 2024 survey\n"lo","hi"\n"0.5","1",\n,,\n1, 2.5\n2.5,4\n',
            "\u03b8 min;\u03b8 max\n0.5;1.0000000000000002\n1;2.5\n2.5;4\n",
            "lo;hi\n0,5;1\n1;2,5\n2,5;4\n",
            " lo  hi\n--- ---\n0.5 1.0\n1.0 2.5\n2.5 4.0\n",
            ",theta\n0,0.5\n1,1.0\n2,2.5\n3,4.0\n",
            ",lo,hi\n0,0.5,1.0\n1,1.0,2.5\n2,2.5,4.0\n",
        ]:
            for how, content in resavings(text):
                with self.subTest(text=text, how=how):
                    self.assertEqual(self.edges(self.file("bins", content)), [0.5, 1, 2.5, 4])
        self.assertEqual(self.edges("-", stdin=b"1 2"), [1, 2])

    def test_a_unit_that_a_file_names(self):
        for text in ["theta_arcmin\n1\n2", "lo,hi [Arcmin]\n1,2", "1 2 # in arcminutes"]:
            path = self.file("bins", text)
            arguments = ["wtheta", self.data, "--bins", path]
            self.assert_refused(arguments, "line 1: speaks of", "--bin-unit")
            self.assertEqual(self.edges(path, "--bin-unit=arcmin"), [1, 2])
            result = truewarp(*arguments, "--bin-unit=deg")
            self.assertEqual(result.returncode, 0)
            self.assertIn(b"but the edges are taken in deg", result.stderr)
        path = self.file("bins", "# radius of 5 Mpc/h\ntheta_deg\n1 2")
        self.assertEqual(self.edges(path), [1, 2])

    def test_bad_files(self):
        for text, *words in [
            ("# none\n", "no edges"),
            ("edge\n1\n", "one edge"),
            ("1\n3\n2\n", "line 3", "not above 3"),
            ("1\n1\n", "line 2", "not above"),
            ("-1\n1\n", "line 1", "negative"),
            ("nan\n1\n2\n", "line 1", "'nan'"),
            ("#N/A\n1\n2\n", "line 1", "'#N/A'"),
            ("about 1\n2\n3\n", "line 1", "start a title with #"),
            ("\uff11\n2\n3\n", "line 1", "not an angle"),
            ("1\n2\ntotal\n", "line 3", "'total'"),
            ("1\n181\n", "181 deg is past 180"),
            ("1 2\n3 4\n", "line 2", "ends at 2"),
            ("1 2\n2\n", "line 2", "one number"),
            ("1\n2 3\n", "line 2", "one edge a line"),
            ("1 2 3\n4 5 6\n", "line 2", "one row"),
            ("0,1\n0,2\n", "line 2", "decimal points"),
            ("1'\n2'\n", "line 1", "--bin-unit"),
            ('10" 20"\n', "line 1", "--bin-unit"),
            (npy([1.0, 2.0]), "np.savetxt"),
            ("0,5\t7\n", "'0,5'", "with a point"),
            ("0,5;1.200\n", "one decimal mark"),
            ("0\n0,5\n", "line 2", "with a point"),
            (",0\n0,0.5\n", "line 2", "pandas"),
            ("".join(f"{i}e-3\n" for i in range(100_002)), "limit of 100000"),
        ]:
            with self.subTest(text[:20]):
                path = self.file("edges.txt", text)
                self.assert_refused(["wtheta", self.data, "--bins", path], "edges.txt", *words)


class Options(SmallSurvey):
    def test_columns(self):
        counts, sums = "dd dr rr w", "dd_weighted dr_weighted rr_weighted"
        cross = ["--data2", self.randoms, "--randoms2", self.data]
        everything = ["--weights=weight", "--patches=3"]
        for arguments, columns in [
            ([self.data], "dd"),
            ([self.data, "--weights=weight"], "dd dd_weighted"),
            (self.both, counts),
            ([*self.both, "--patches=col4"], f"{counts} w_error"),
            ([*self.both, *everything], f"{counts} {sums} w_error"),
            ([*self.both, *cross], f"{counts} rd"),
            ([*self.both, *cross, *everything], f"{counts} {sums} w_error rd rd_weighted"),
        ]:
            self.assertEqual(" ".join(self.table(*arguments, BINS)), f"theta_lo theta_hi {columns}")

    def test_coordinates_by_name_and_in_radians(self):
        rows = [f"{math.radians(p[1])} {math.radians(p[0])}\n" for p in scatter(1, 200)]
        path = self.file("radians", "up around\n" + "".join(rows))
        self.assertEqual(
            self.output(path, BINS, "--ra=around", "--dec=up", "--unit=rad"),
            self.output(self.data, BINS),
        )

    def test_only_randoms_may_lack_weights(self):
        bare = self.catalogue("bare", scatter(2, 400)[:, :2])
        result = truewarp("wtheta", self.data, "--randoms", bare, BINS, "--weights=weight")
        self.assertRegex(result.stderr.decode(), "warning: .*bare.* weight 1")
        row = result.stdout.splitlines()[1].split()
        self.assertEqual(row[4], row[8])
        self.assert_refused(["wtheta", bare, BINS, "--weights=weight"], "bare", "weight")

    def test_patches_follow_the_seed(self):
        runs = [
            self.table(*self.both, BINS, "--patches=7", option)
            for option in ("--threads=1", "--seed=0", "--seed=1")
        ]
        assert_array_equal(runs[0]["w_error"], runs[1]["w_error"])
        self.assertTrue((runs[0]["w_error"] != runs[2]["w_error"]).all())
        assert_array_equal(runs[0]["w"], runs[2]["w"])

    def test_doubtful_patches_get_a_warning(self):
        one = self.catalogue("one", [(0, 0, 1, 3), (0, 0.1, 1, 3)])
        for arguments, words in [
            ([one, "--randoms", one], "two patches or more"),
            ([self.data, "--randoms", one], "has no points in"),
            ([self.data], "needs --randoms"),
        ]:
            result = truewarp("wtheta", *arguments, BINS, "--patches=patch")
            self.assertEqual(result.returncode, 0)
            self.assertIn(words, result.stderr.decode())

    def test_limits(self):
        many = self.catalogue("many", [(0, 0, 1, i) for i in range(10_001)])
        matrix = ["--patches=2", "--covariance", self.folder / "matrix"]
        for arguments, words in [
            ([*self.both, BINS, "--patches=401"], "randoms: 401 patches need as many"),
            ([many, "--randoms", many, BINS, "--patches=patch"], "limit of 10000 patches"),
            ([*self.both, "--bins=lin:0:1:100000", "--patches=101"], "101 patches times"),
            ([*self.both, "--bins=lin:0:1:10001", *matrix], "limit of 10000 bins"),
            ([self.data, "--bins=lin:1:1.0000000000000002:5"], "too narrow"),
        ]:
            self.assert_refused(["wtheta", *arguments], words)

    def test_explain_starts_with_rr(self):
        result = truewarp("wtheta", *self.both, BINS, "--explain", "--variant=reference")
        self.assertEqual(result.stdout.decode(), self.output(*self.both, BINS))
        self.assertRegex(result.stderr.decode(), r"(?s)^rr: counting.*reference.*\ndr: .*\ndd: ")

    def test_explain_times_k_means(self):
        result = truewarp("wtheta", *self.both, BINS, "--explain", "--patches=3")
        self.assertRegex(result.stderr.decode(), r"^patches: 3 by k-means on .*randoms, in \S+ ms")

    def test_bad_usage(self):
        data, both = self.data, self.both
        for arguments, words in [
            ([BINS], "one catalogue"),
            ([data, data, BINS], "one catalogue"),
            ([data], "give --bins"),
            ([data, "--bins=log:1:2"], "log:LO:HI:N"),
            ([data, "--bins=20"], "log:LO:HI:N"),
            ([data, "--bins=log:0:1:5"], "above 0"),
            ([data, "--bins=lin:2:1:5"], "below HI"),
            ([data, "--bins=lin:0:181:5"], "0 to 180 deg"),
            ([data, "--bins=lin:nan:1:5"], "'nan'"),
            ([data, "--bins=lin:0:4:5", "--bin-unit=rad"], "3.14159"),
            ([data, "--bins=lin:0:1:0"], "1 to 100000"),
            ([data, BINS, "--bin-unit=parsec"], "--bin-unit takes"),
            ([data, BINS, "--bin-unit=h"], "--bin-unit takes"),
            ([*both, BINS, "--randoms", data], "takes one file"),
            ([data, BINS, "--weights=weight", "--weights=patch"], "takes one column"),
            ([data, BINS, "-o", self.folder / "w.fits"], "-o writes tab-separated"),
            ([data, BINS, "--save-counts", self.folder / "dd.npz"], "writes JSON"),
            ([*both, BINS, "--patches=2", "--covariance", self.folder / "c.npy"], "tab-separated"),
            ([data, BINS, "--unit=parsec"], "--unit takes"),
            ([data, BINS, "--variant=none"], "none"),
            ([*both, BINS, "--patches=1"], "2 to 10000"),
            ([*both, BINS, "--data2", data], "needs --randoms2"),
            ([*both, BINS, "--randoms2", data], "--data2"),
            ([*both, BINS, "--covariance", self.folder / "c"], "--patches"),
            ([data, BINS, "--plot", self.folder / "w.svg"], "needs --randoms"),
            ([*both, BINS, "--plot", self.folder / "w.png"], "SVG"),
            ([*both, BINS, "--plot=-"], "takes a file"),
            (["-", "--randoms=-", BINS], "standard input"),
        ]:
            with self.subTest(words):
                self.assert_refused(["wtheta", *arguments], words, status=2)

    def test_no_file_is_written_over_another(self):
        before = self.data.read_bytes()
        (self.folder / "link").symlink_to(self.data)
        new = self.folder / "new"
        for options in [
            ["-o", self.randoms],
            ["--plot", self.folder / "link"],
            ["--save-counts", new, "-o", f"{self.folder}/./new"],
        ]:
            self.assert_refused(["wtheta", *self.both, BINS, *options], "same file", status=2)
        self.assertFalse(new.exists())
        with new.open("w") as table:
            result = truewarp("wtheta", *self.both, BINS, "--plot", new, stdout=table)
        self.assertEqual(result.returncode, 2)
        self.assertEqual(self.data.read_bytes(), before)

    def test_outputs_are_checked_before_inputs_are_read(self):
        absent = ["wtheta", self.folder / "absent", "--randoms", self.randoms, BINS, "--patches=2"]
        for option in ("-o", "--plot", "--covariance", "--save-counts"):
            for path in (self.folder / "no/folder", self.folder):
                self.assert_refused([*absent, option, path], "cannot write")

    def test_an_absent_input_is_named_before_any_is_read(self):
        arguments = [self.file("empty", ""), "--randoms", self.folder / "absent", BINS]
        self.assert_refused(["wtheta", *arguments], "absent: cannot open")


class Plot(SmallSurvey):
    def plot(self, *arguments):
        """The table, the text of the picture, and its markers."""
        path = self.folder / "w.svg"
        found = self.table(*arguments, "--plot", path)
        self.assertNotRegex(path.read_text(), r"nan|inf|href")
        svg = ElementTree.parse(path).getroot()
        return found, "".join(svg.itertext()), svg.findall(".//{*}circle")

    def assert_drawn_along(self, markers, attribute, values, sign):
        places = [float(marker.get(attribute)) for marker in markers]
        self.assertGreater(sign * np.corrcoef(places, values)[0, 1], 0.99999)

    def test_a_power_law_is_drawn_on_logarithmic_axes(self):
        found, text, markers = self.plot(
            GALAXIES, "--randoms", RANDOMS, "--bins=log:0.01:5:12", "--patches=10"
        )
        self.assertIn("jackknife errors, 10 patches; open circles are negative", text)
        self.assert_drawn_along(markers, "cx", np.log(found["theta_lo"]), 1)
        self.assert_drawn_along(markers, "cy", np.log(abs(found["w"])), -1)
        assert_array_equal([marker.get("fill") == "white" for marker in markers], found["w"] < 0)

    def test_linear_axes_and_bins_without_an_estimate(self):
        found, text, markers = self.plot(*self.both, "--bins=lin:0:720:12", "--bin-unit=arcmin")
        known = ~np.isnan(found["w"])
        self.assertIn(f"Poisson errors; no estimate in {sum(~known)} bins", text)
        self.assertIn("(arcmin)", text)
        self.assert_drawn_along(markers, "cx", found["theta_lo"][known], 1)
        self.assert_drawn_along(markers, "cy", found["w"][known], -1)

    def test_odd_bins(self):
        from_zero = self.file("bins", "0 0.1 1 10")
        for bins, count in [("lin:90:180:3", 0), ("log:1:2:1", 1), (from_zero, 3)]:
            self.assertEqual(len(self.plot(*self.both, "--bins", bins)[2]), count)

    def test_names_are_escaped(self):
        path = self.data.rename(self.folder / "<b>&\u00e9\x01\udcff\t\n]]>'\"\uffff")
        _, text, _ = self.plot(path, "--randoms", self.randoms, BINS)
        self.assertIn("<b>&\u00e9" + "\ufffd" * 4 + "]]>'\"\ufffd", text)


if __name__ == "__main__":
    unittest.main()
