"""Writes reads.fq and primers.fa beside this script, from the genome of phage lambda."""

import gzip
import random
from pathlib import Path

FOLDER = Path(__file__).parent
READS, READ_LENGTH, SUBSTITUTIONS = 8, 100, 0.03
PRIMERS, PRIMER_LENGTH = 4, 20

draw = random.Random(1)
with gzip.open(FOLDER / "lambda_virus.fa.gz", "rt") as file:
    genome = "".join(file.read().splitlines()[1:])


def stretch(length: int) -> str:
    """From either strand."""
    start = draw.randrange(len(genome) - length)
    bases = genome[start : start + length]
    return draw.choice([bases, bases[::-1].translate(str.maketrans("ACGT", "TGCA"))])


def misread(base: str) -> str:
    return draw.choice("ACGT".replace(base, "")) if draw.random() < SUBSTITUTIONS else base


def read(number: int) -> str:
    return f"@read{number}\n{''.join(map(misread, stretch(READ_LENGTH)))}\n+\n{'0' * READ_LENGTH}\n"


def primer(number: int) -> str:
    bases, place = stretch(PRIMER_LENGTH), draw.randrange(PRIMER_LENGTH)
    return f">primer{number}\n{bases[:place]}N{bases[place + 1 :]}\n"


if __name__ == "__main__":
    (FOLDER / "reads.fq").write_text("".join(map(read, range(READS))))
    (FOLDER / "primers.fa").write_text("".join(map(primer, range(PRIMERS))))
