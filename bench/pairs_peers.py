"""Corrfunc and TreeCorr, exact, on one thread, each at its best settings.

They are imported late, so that the other tables run without them.
"""

import time
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from pairs_calls import Catalogue, Counts, Floats

CORRFUNC_REFINEMENTS = [(6, 3), (8, 1), (8, 2), (12, 2)]  # of RA and of Dec


@dataclass
class PeerResult:
    name: str
    setting: dict[str, Any]
    seconds: float
    pairs: Floats
    weighted: Floats

    def agrees_with(self, counts: Counts) -> bool:
        """The peers add weights in floating point."""
        close = np.allclose(self.weighted, counts.weighted[0], rtol=1e-6, atol=0)
        return close and np.array_equal(self.pairs, counts.pairs[0])


def run_corrfunc(points: Catalogue, edges: Floats, setting: dict[str, Any]) -> PeerResult:
    from Corrfunc.mocks import DDtheta_mocks

    kind = None if points.weights is None else "pair_product"
    start = time.perf_counter()
    found = DDtheta_mocks(
        True, 1, edges, points.ra, points.dec, points.weights, weight_type=kind, **setting
    )
    seconds = time.perf_counter() - start
    pairs = found["npairs"] / 2  # it reports each pair twice
    weighted = pairs * found["weightavg"] if kind else pairs
    return PeerResult(f"Corrfunc {version('Corrfunc')}", setting, seconds, pairs, weighted)


def corrfunc(points: Catalogue, edges: Floats) -> PeerResult:
    settings = [
        {"ra_refine_factor": ra, "dec_refine_factor": dec} for ra, dec in CORRFUNC_REFINEMENTS
    ]
    runs = [run_corrfunc(points, edges, setting) for setting in settings]
    return min(runs, key=lambda run: run.seconds)


def run_treecorr(points: Catalogue, edges: Floats, setting: dict[str, Any]) -> PeerResult:
    from treecorr import Catalog, NNCorrelation

    bins = {"min_sep": edges[0], "max_sep": edges[-1], "nbins": len(edges) - 1, "sep_units": "deg"}
    start = time.perf_counter()
    catalog = Catalog(ra=points.ra, dec=points.dec, ra_units="deg", dec_units="deg")
    found = NNCorrelation(bin_type="Linear", bin_slop=0, **bins, **setting)
    found.process(catalog, metric="Arc", num_threads=1)
    seconds = time.perf_counter() - start
    name = f"TreeCorr {version('TreeCorr')}"
    return PeerResult(name, setting, seconds, found.npairs, found.weight)


def treecorr(points: Catalogue, edges: Floats) -> PeerResult:
    """For linear bins. A run takes minutes, so it tries only its default tree."""
    return run_treecorr(points, edges, {})
