"""The drop-in against Corrfunc."""

import inspect
import tempfile
from pathlib import Path

import numpy as np

from support import Test, main, need, sky
from truewarp.compat.Corrfunc.mocks import DDtheta_mocks

peer = need("Corrfunc.mocks").DDtheta_mocks
FIRST, SECOND = sky(1, 2000), sky(2, 1500)
CROSS = {"RA2": SECOND[0], "DEC2": SECOND[1]}
WEIGHTS = np.random.default_rng(3).uniform(0.5, 2, 2000)
PRODUCT = {"weight_type": "pair_product"}
BINS = np.geomspace(1e-4, 5, 12)


class Corrfunc(Test):
    def compare(self, autocorr, bins, points=FIRST, **options):
        ours, theirs = (f(autocorr, 2, bins, *points, **options) for f in (DDtheta_mocks, peer))
        self.assertEqual(ours.dtype, theirs.dtype)
        self.assert_same(ours["npairs"], theirs["npairs"])
        for name in ours.dtype.names:
            np.testing.assert_allclose(ours[name], theirs[name], rtol=1e-9, err_msg=name)

    def test_counts_and_weights(self):
        for bins in (BINS, BINS[::-1], np.linspace(0, 3, 7)):
            self.compare(1, bins)
            self.compare(True, bins, weights1=WEIGHTS, **PRODUCT)
            self.compare(1, bins, weights1=0.5, **PRODUCT)
            self.compare(0, bins, **CROSS)
            self.compare(0, bins, weights1=WEIGHTS[None], **CROSS, **PRODUCT)
            self.compare(0, bins, weights1=WEIGHTS, weights2=WEIGHTS[:1500], **CROSS, **PRODUCT)

    def test_a_file_of_bins(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "bins")
            path.write_text("# low high\n0.1 0.5\n0.5 2\n")
            self.compare(1, str(path))
            path.write_text("0.1 0.5\n0.6 2\n")
            self.assertRaisesRegex(ValueError, "two edges", DDtheta_mocks, 1, 1, path, *FIRST)
            path.write_text("# low high\n")
            self.assertRaisesRegex(ValueError, "no bins", DDtheta_mocks, 1, 1, path, *FIRST)

    def test_the_same_arguments(self):
        ours, theirs = (inspect.signature(f).parameters.values() for f in (DDtheta_mocks, peer))
        self.assertEqual([(p.name, p.default) for p in ours], [(p.name, p.default) for p in theirs])
        rows, seconds = DDtheta_mocks(1, 1, BINS, *FIRST, c_api_timer=True)
        self.assertEqual((len(rows), seconds > 0), (11, True))

    def test_refusals(self):
        for name, value in {
            "output_thetaavg": True,
            "isa": "avx",
            "ra_refine_factor": 3,
            "weight_type": "sum",
        }.items():
            with self.assertRaisesRegex(NotImplementedError, name):
                DDtheta_mocks(1, 1, BINS, *FIRST, **{name: value})
        for autocorr, options in ((0, {}), (1, {"weights1": WEIGHTS}), (1, PRODUCT)):
            self.assertRaises(ValueError, DDtheta_mocks, autocorr, 1, BINS, *FIRST, **options)


if __name__ == "__main__":
    main()
