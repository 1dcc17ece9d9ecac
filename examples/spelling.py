"""Spelling correction: the nearest words of a dictionary to each misspelling.

Usage: python spelling.py [FILE], where FILE has a word on each line.
"""

import sys
from pathlib import Path

import truewarp

WORDS = "achieve believe deceive definite desperate receive relieve separate the then there"
TYPED = ["recieve", "seperate", "teh", "xylophone"]

words = (Path(sys.argv[1]).read_text("utf-8") if sys.argv[1:] else WORDS).split()
hits = truewarp.search(TYPED, words, max_distance=2, best=True, swaps=True)
for place, typed in enumerate(TYPED):
    nearest = [words[target] for target in hits.target[hits.query == place]]
    print(f"{typed}: {', '.join(nearest) or 'nothing within 2 edits'}")
