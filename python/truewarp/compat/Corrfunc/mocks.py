"""Corrfunc's angular pair counter."""

import os
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

import truewarp

__all__ = ["DDtheta_mocks"]

ROW = np.dtype(
    [
        ("thetamin", "f8"),
        ("thetamax", "f8"),
        ("thetaavg", "f8"),
        ("npairs", "u8"),
        ("weightavg", "f8"),
    ]
)


def read_edges(binfile: Any) -> NDArray[np.float64]:
    if not isinstance(binfile, str | os.PathLike):
        return np.sort(np.asarray(binfile, np.float64))
    try:
        rows = np.loadtxt(binfile, ndmin=2, encoding="utf-8-sig")
    except ValueError as error:
        raise ValueError(f"{binfile}: {error}") from None
    if len(rows) == 0:
        raise ValueError(f"{binfile} has no bins")
    if rows.shape[1] != 2 or not np.array_equal(rows[1:, 0], rows[:-1, 1]):
        raise ValueError(
            f"{binfile}: each row must be a bin's two edges, starting at the last's end"
        )
    return np.append(rows[:, 0], rows[-1, 1])


def weights_of(given: Any, count: int) -> NDArray[np.float64] | None:
    if given is None:
        return None
    weights = np.atleast_2d(np.asarray(given, np.float64))
    if weights.shape not in ((1, 1), (1, count)):
        raise ValueError(f"weights must be one number, or one for each of the {count} points")
    return np.broadcast_to(weights[0], count)


def refuse(**unsupported: bool) -> None:
    for name, is_asked in unsupported.items():
        if is_asked:
            raise NotImplementedError(f"truewarp has no {name}: leave it at its default")


def DDtheta_mocks(
    autocorr: int,
    nthreads: int,
    binfile: Any,
    RA1: Any,
    DEC1: Any,
    weights1: Any = None,
    RA2: Any = None,
    DEC2: Any = None,
    weights2: Any = None,
    link_in_dec: bool = True,
    link_in_ra: bool = True,
    verbose: bool = False,
    output_thetaavg: bool = False,
    fast_acos: bool = False,
    ra_refine_factor: int = 2,
    dec_refine_factor: int = 2,
    max_cells_per_dim: int = 100,
    copy_particles: bool = True,
    enable_min_sep_opt: bool = True,
    c_api_timer: bool = False,
    isa: str = "fastest",
    weight_type: str | None = None,
) -> Any:
    """As Corrfunc's: a row of thetamin, thetamax, thetaavg, npairs and weightavg for each bin.

    As there, an autocorrelation counts each pair twice, and in a bin from 0 each point with itself.
    """
    refuse(
        link_in_dec=not link_in_dec,
        link_in_ra=not link_in_ra,
        output_thetaavg=output_thetaavg,
        fast_acos=fast_acos,
        ra_refine_factor=ra_refine_factor != 2,
        dec_refine_factor=dec_refine_factor != 2,
        max_cells_per_dim=max_cells_per_dim != 100,
        copy_particles=not copy_particles,
        enable_min_sep_opt=not enable_min_sep_opt,
        isa=isa.lower() != "fastest",
    )
    if weight_type not in (None, "pair_product"):
        raise NotImplementedError(
            f"weight_type must be 'pair_product' or None, not {weight_type!r}"
        )
    if (weight_type is None) != (weights1 is None and (weights2 is None or bool(autocorr))):
        raise ValueError("weights and weight_type='pair_product' go together")
    if not autocorr and (RA2 is None or DEC2 is None):
        raise ValueError("a cross-correlation needs RA2 and DEC2")
    edges = read_edges(binfile)
    first = truewarp.Catalogue(RA1, DEC1, weights_of(weights1, len(RA1)))
    second = None if autocorr else truewarp.Catalogue(RA2, DEC2, weights_of(weights2, len(RA2)))

    start = time.perf_counter()
    counts = truewarp.pair_counts(
        first, second, bins=edges, threads=nthreads, progress=bool(verbose)
    )
    seconds = time.perf_counter() - start
    pairs, weighted = (array * (2 if autocorr else 1) for array in (counts.pairs, counts.weighted))
    if autocorr and edges[0] == 0:
        pairs[0] += len(RA1)
        weighted[0] += 0 if first.weights is None else np.square(first.weights).sum()
    rows = np.zeros(len(pairs), ROW)
    rows["thetamin"], rows["thetamax"], rows["npairs"] = edges[:-1], edges[1:], pairs
    if weight_type:
        rows["weightavg"] = weighted / np.maximum(pairs, 1)
    return (rows, seconds) if c_api_timer else rows
