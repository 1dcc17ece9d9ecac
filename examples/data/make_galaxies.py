"""Writes galaxies.csv.gz and randoms.csv.gz beside this script.

Half of the galaxies lie on short Rayleigh-Levy flights, whose w(theta) is a power law that steepens
at the size of a flight. The others are uniform. The field crosses RA 0 and has a hole, as a bright
star leaves one, which only the randoms can account for.
"""

import gzip
import math
import random
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

Point = tuple[float, float]

GALAXIES, RANDOMS = 6000, 24000
HALF_WIDTH, SOUTH, NORTH, MARGIN = 6.0, -35.0, -25.0, 2.0
HOLE, HOLE_RADIUS = (2.0, -31.0), 0.7
STEPS, LEAST_STEP, STEP_SLOPE = 20, 0.008, 0.8

draw = random.Random(2)


def is_observed(point: Point) -> bool:
    ra, dec = point
    return abs(ra) < HALF_WIDTH and SOUTH < dec < NORTH and math.dist(point, HOLE) > HOLE_RADIUS


def anywhere() -> Point:
    """Uniform on the sphere, over the field and a margin from which flights can enter it."""
    sines = [math.sin(math.radians(dec)) for dec in (SOUTH - MARGIN, NORTH + MARGIN)]
    reach = HALF_WIDTH + MARGIN
    return draw.uniform(-reach, reach), math.degrees(math.asin(draw.uniform(*sines)))


def galaxies() -> Iterator[Point]:
    while True:
        ra, dec = anywhere()
        for _ in range(STEPS):
            yield ra, dec
            yield anywhere()
            step = LEAST_STEP * draw.paretovariate(STEP_SLOPE)
            bearing = draw.uniform(0, math.tau)
            ra += step * math.sin(bearing) / math.cos(math.radians(dec))
            dec += step * math.cos(bearing)


def write(name: str, points: Iterable[Point], count: int) -> None:
    chosen = sorted(islice(filter(is_observed, points), count), key=lambda point: point[1])
    rows = [f"{ra % 360:.4f},{dec:.4f},{draw.uniform(0.6, 1.4):.1f}\n" for ra, dec in chosen]
    text = "ra,dec,weight\n" + "".join(rows)
    Path(__file__).with_name(name).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    write("galaxies.csv.gz", galaxies(), GALAXIES)
    write("randoms.csv.gz", iter(anywhere, None), RANDOMS)
