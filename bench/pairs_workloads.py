"""Generated catalogues and their bins. Any leading part of a catalogue is a fair sample of it."""

from dataclasses import replace

import numpy as np

from pairs_calls import Catalogue

PATCH_EDGES = np.geomspace(0.01, 10, 21)
SKY_EDGES = np.linspace(0, 180, 721)
CLUMP_DEGREES = np.array([0.003, 0.01, 0.03, 0.1, 0.3])


def uniform(count: int, width: float, height: float, seed: int) -> Catalogue:
    random = np.random.default_rng(seed)
    sines = np.sin(np.radians(height / 2)) * random.uniform(-1, 1, count)
    return Catalogue(random.uniform(0, width, count), np.degrees(np.arcsin(sines)))


def patch(count: int, seed: int = 0) -> Catalogue:
    return uniform(count, 60, 60, seed)


def sky(count: int, seed: int = 0) -> Catalogue:
    return uniform(count, 360, 180, seed)


def clustered(count: int) -> Catalogue:
    """The patch, with every second point moved into one of five Gaussian clumps."""
    points, centres = patch(count), uniform(len(CLUMP_DEGREES), 20, 20, seed=1)
    random = np.random.default_rng(2)
    clumps = random.integers(len(centres), size=count // 2)
    points.ra[1::2] = random.normal(20 + centres.ra[clumps], CLUMP_DEGREES[clumps])
    points.dec[1::2] = random.normal(centres.dec[clumps], CLUMP_DEGREES[clumps])
    return points


def galaxies(count: int) -> Catalogue:
    """The patch, with every second point in one of 3,000 groups, from 0.01 to 0.5 degrees wide."""
    points, centres = patch(count), patch(3000, seed=1)
    random = np.random.default_rng(2)
    groups = random.integers(len(centres), size=count // 2)
    widths = np.geomspace(0.01, 0.5, len(centres))[groups]
    points.ra[1::2] = random.normal(centres.ra[groups], widths)
    points.dec[1::2] = random.normal(centres.dec[groups], widths)
    return points


def weighted(points: Catalogue) -> Catalogue:
    return replace(points, weights=np.random.default_rng(3).uniform(0.5, 1.5, len(points)))
