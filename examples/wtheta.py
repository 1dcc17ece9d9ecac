"""w(theta) of the mock survey in data/, with jackknife errors."""

from pathlib import Path

import numpy as np

import truewarp

galaxies, randoms = (
    np.loadtxt(Path(__file__).parent / "data" / name, delimiter=",", skiprows=1, unpack=True)
    for name in ("galaxies.csv.gz", "randoms.csv.gz")
)
result = truewarp.wtheta(
    truewarp.Catalogue(ra=galaxies[0], dec=galaxies[1]),
    truewarp.Catalogue(ra=randoms[0], dec=randoms[1]),
    bins=[0.01, 0.1, 1],
    patches=20,
)
assert result.error is not None
for low, pairs, w, error in zip(
    result.edges, result.dd.pairs, result.w, result.error, strict=False
):
    print(f"from {low} degrees: {pairs} pairs, w = {w:.3f} +- {error:.3f}")
