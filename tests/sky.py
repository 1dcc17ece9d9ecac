"""What the tests of truewarp wtheta share: catalogues, and their pairs by brute force."""

import json
import subprocess
import time

import numpy as np

from command import ROOT, CommandTest, truewarp

GALAXIES = ROOT / "examples/data/galaxies.csv.gz"
RANDOMS = ROOT / "examples/data/randoms.csv.gz"


def scatter(seed, count, width=8):
    """Rows of ra, dec, weight and patch about RA 0. Sums of the weights' products are exact."""
    draw = np.random.default_rng(seed)
    ra = draw.uniform(-width / 2, width / 2, count)
    dec = np.degrees(np.arcsin(draw.uniform(-1, 1, count))) * width / 360
    patch = np.array([-7, 0, 3, 10**12])[2 * (ra > 0) + (dec > 0)]
    return np.column_stack([ra % 360, dec, draw.integers(-2, 17, count) / 8, patch])


def directions(points):
    ra, dec = np.radians(points[:, :2].T)
    return np.column_stack([np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)])


def brute_force(edges, first, second=None):
    """The pairs in each bin, the sums of their weights, and that sum over all pairs."""
    other = first if second is None else second
    chords = np.linalg.norm(directions(first)[:, None] - directions(other), axis=2)
    products = np.outer(first[:, 2], other[:, 2])
    if second is None:
        once = np.triu_indices(len(first), 1)
        chords, products = chords[once], products[once]
    angles = np.degrees(2 * np.arcsin(chords / 2))
    sums = np.histogram(angles, edges, weights=products)[0]
    return np.histogram(angles, edges)[0], sums, products.sum()


def parts_done(checkpoint):
    """The fraction of each term that a checkpoint has."""
    totals = json.loads(checkpoint.read_text())["totals"]
    return {name: term["done"] / 2**20 for name, term in totals.items()}


def kill_midway(command, checkpoint, past=0):
    """Kills a slow run once RR is some way beyond `past`, and returns how far it got."""
    slowly = ["--checkpoint", checkpoint, "--checkpoint-every=0", "--variant=reference"]
    with subprocess.Popen([*command, *slowly]) as run:
        try:
            while not checkpoint.exists() or parts_done(checkpoint)["rr"] < past + 0.02:
                assert run.poll() is None, "the run ended by itself"
                time.sleep(0.005)
        finally:
            run.kill()
    reached = parts_done(checkpoint)["rr"]
    assert reached < 1, "the run was too quick to be killed"
    return reached


class SkyTest(CommandTest):
    common_options = ()

    def catalogue(self, name, points):
        header = ["ra", "dec", "weight", "patch"][: len(points[0])]
        np.savetxt(self.folder / name, points, "%.17g", ",", header=",".join(header), comments="")
        return self.folder / name

    def output(self, *arguments, **options):
        result = truewarp("wtheta", *self.common_options, *arguments, **options)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return result.stdout.decode()

    def table(self, *arguments, **options):
        """Each column by its name. Counts must be plain integers, and NA becomes NaN."""
        lines = self.output(*arguments, **options).splitlines()
        self.assertNotIn("nan", "".join(lines))
        columns = zip(*(line.replace("NA", "nan").split("\t") for line in lines), strict=True)
        return {
            name: np.array([(int if name in ("dd", "dr", "rd", "rr") else float)(c) for c in cells])
            for name, *cells in columns
        }
