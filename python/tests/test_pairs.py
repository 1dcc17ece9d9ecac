"""pair_counts against brute force, and wtheta against its formula and the command."""

import subprocess
import sys

import numpy as np

import truewarp
from support import DEVICE, ON, ROOT, Test, disguises, main, sky

BINS = np.geomspace(0.1, 8, 7)
DATA, RANDOMS = sky(1, 300), sky(2, 700)
WEIGHTS = np.random.default_rng(3).integers(1, 9, 300) / 4


def angles(first, second):
    (a, d), (b, e) = np.radians(first)[..., None], np.radians(second)
    return np.degrees(
        2
        * np.arcsin(
            np.sqrt(np.sin((d - e) / 2) ** 2 + np.cos(d) * np.cos(e) * np.sin((a - b) / 2) ** 2)
        )
    )


class Pairs(Test):
    def test_counts(self):
        within = truewarp.pair_counts((*DATA, WEIGHTS), bins=BINS, **ON)
        upper = np.triu_indices(300, 1)
        separations, products = angles(DATA, DATA)[upper], np.outer(WEIGHTS, WEIGHTS)[upper]
        self.assert_same(within.pairs, np.histogram(separations, BINS)[0])
        self.assert_same(within.weighted, np.histogram(separations, BINS, weights=products)[0])
        self.assertEqual((within.norm, within.points), (products.sum(), (300,)))
        expected = np.histogram(angles(DATA, RANDOMS), BINS)[0]
        for name, form in disguises(DATA[0]):
            with self.subTest(name):
                between = truewarp.pair_counts((form, DATA[1]), RANDOMS, bins=BINS, **ON)
                self.assert_same(between.pairs, expected)

    def test_the_jackknife_equals_reruns(self):
        labels = np.array([-5, 7, 10**12])[np.arange(300) % 3]
        found = truewarp.pair_counts(truewarp.Catalogue(*DATA, patches=labels), bins=BINS, **ON)
        for row, label in enumerate(np.unique(labels)):
            rerun = truewarp.pair_counts(tuple(c[labels != label] for c in DATA), bins=BINS, **ON)
            self.assert_same(found.jackknife_pairs[row], rerun.pairs)
            self.assertEqual(found.jackknife_norm[row], rerun.norm)

    def test_a_cross_correlation(self):
        data2, randoms2 = sky(4, 200), sky(5, 500)
        found = truewarp.wtheta(DATA, RANDOMS, data2, randoms2, bins=BINS, **ON)
        dd, dr, rd, rr = (
            np.histogram(angles(a, b), BINS)[0] / len(a[0]) / len(b[0])
            for a in (DATA, RANDOMS)
            for b in (data2, randoms2)
        )
        np.testing.assert_allclose(found.w, (dd - dr - rd + rr) / rr, atol=1e-13)
        self.assertEqual((found.error, found.covariance, found.rd.points), (None, None, (700, 200)))

    def test_the_same_bits_as_the_command(self):
        paths = [ROOT / "examples/data" / name for name in ("galaxies.csv.gz", "randoms.csv.gz")]
        data, randoms = (tuple(np.loadtxt(path, delimiter=",", skiprows=1).T) for path in paths)
        found = truewarp.wtheta(data, randoms, bins=np.linspace(0, 1, 5), patches=9, seed=4, **ON)
        options = (
            "--bins=lin:0:1:4",
            "--patches=9",
            "--seed=4",
            "--weights=weight",
            f"--device={DEVICE}",
        )
        command = [sys.executable, "-m", "truewarp", "wtheta", paths[0], "--randoms", paths[1]]
        output = subprocess.run([*command, *options], capture_output=True, text=True, check=True)
        table = np.genfromtxt(output.stdout.splitlines(), names=True)
        self.assert_same([found.w, found.error], [table["w"], table["w_error"]])
        self.assert_same([found.rr.pairs, found.dd.weighted], [table["rr"], table["dd_weighted"]])
        np.testing.assert_allclose(np.diag(found.covariance), found.error**2)

    def test_patches_made_ahead_and_rr_used_again(self):
        whole = truewarp.wtheta(DATA, RANDOMS, bins=BINS, patches=5, **ON)
        centres = truewarp.find_patches(RANDOMS, 5)
        cut = [(*each, None, truewarp.assign_patches(each, centres)) for each in (DATA, RANDOMS)]
        again = truewarp.wtheta(*cut, bins=BINS, rr=whole.rr, **ON)
        with self.assertRaisesRegex(ValueError, "other patches"):
            truewarp.wtheta(DATA, RANDOMS, bins=BINS, patches=5, seed=1, rr=whole.rr, **ON)
        self.assertIs(again.rr, whole.rr)
        self.assert_same(again.covariance, whole.covariance)
        self.assert_same(again.jackknife_w, whole.jackknife_w)

    def test_an_empty_catalogue(self):
        self.assert_same(truewarp.pair_counts(([], []), DATA, bins=[0, 180], **ON).pairs, [0])

    def test_refusals(self):
        rr = truewarp.pair_counts(RANDOMS, bins=BINS)
        labelled = (*DATA, None, np.arange(300))
        for kind, message, catalogues, options in [
            (TypeError, "data must be a tuple", (np.array(DATA), RANDOMS), {}),
            (TypeError, "randoms must be a tuple", (DATA, None), {}),
            (TypeError, "bins must be the edges", (DATA, RANDOMS), {"bins": 10}),
            (TypeError, "integers", ((*DATA, None, WEIGHTS), RANDOMS), {}),
            (ValueError, "edges", (DATA, RANDOMS), {"bins": [1]}),
            (ValueError, "edge", (DATA, RANDOMS), {"bins": [2, 1]}),
            (ValueError, "randoms.dec", (DATA, (RANDOMS[0], DATA[1])), {}),
            (ValueError, "data.weights", ((*DATA, [1]), RANDOMS), {}),
            (ValueError, "point 1.*100", (([0, 0], [0, 100]), RANDOMS), {}),
            (ValueError, "randoms has no patches", (labelled, RANDOMS), {}),
            (ValueError, "not both", (labelled, RANDOMS), {"patches": 3}),
            (ValueError, "limits", (labelled, labelled), {"bins": np.linspace(0, 1, 100_001)}),
            (ValueError, "both data2 and randoms2", (DATA, RANDOMS, DATA), {}),
            (ValueError, "other bins", (DATA, RANDOMS), {"rr": rr, "bins": BINS / 2}),
            (ValueError, "other randoms", (DATA, DATA), {"rr": rr}),
            (ValueError, "other patches", (DATA, RANDOMS), {"rr": rr, "patches": 2}),
        ]:
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                truewarp.wtheta(*catalogues, **{"bins": BINS, **options}, **ON)


if __name__ == "__main__":
    main()
