"""Edit distance by the textbook, and a check of CIGARs, for the tests of edit and search."""

import gzip
import operator
import re

from command import CommandTest

BASES = {
    **{"A": "A", "C": "C", "G": "G", "T": "T", "U": "T", "N": "ACGT"},
    **{"R": "AG", "Y": "CT", "S": "CG", "W": "AT", "K": "GT", "M": "AC"},
    **{"B": "CGT", "D": "AGT", "H": "ACT", "V": "ACG"},
}


def share_a_base(a, b):
    return bool(set(BASES[a]) & set(BASES[b]))


def reverse_complement(sequence):
    return sequence.translate(str.maketrans("ACGTRYKMBDHV", "TGCAYRMKVHDB"))[::-1]


def read_fasta(path):
    """Sequences in upper case, by name."""
    entries = gzip.decompress(path.read_bytes()).decode().split("\n>")
    parts = (entry.lstrip(">").partition("\n") for entry in entries)
    return {header.split()[0]: body.replace("\n", "").upper() for header, _, body in parts}


def last_row(query, target, mode="global", same=operator.eq, swaps=False):
    """The query's distance at each end in the target."""
    rows = [[0 if mode == "infix" else j for j in range(len(target) + 1)]]
    for i, a in enumerate(query, 1):
        row = [i]
        for j, b in enumerate(target, 1):
            row.append(min(rows[-1][j - 1] + (not same(a, b)), rows[-1][j] + 1, row[-1] + 1))
            if swaps and min(i, j) > 1 and same(a, target[j - 2]) and same(query[i - 2], b):
                row[j] = min(row[j], rows[-2][j - 2] + 1)
        rows.append(row)
    return rows[-1]


class AlignmentTest(CommandTest):
    def assert_replays(self, cigar, query, target, distance, same=operator.eq):
        """The CIGAR uses up both strings, tells the truth about each column, and has that cost."""
        self.assertRegex(cigar, r"^(\*|([1-9]\d*[=XID])+)$")
        i = j = edits = 0
        for count, step in re.findall(r"(\d+)(.)", cigar):
            run = int(count)
            if step in "=X":
                columns = set(map(same, query[i : i + run], target[j : j + run]))
                self.assertEqual(columns, {step == "="}, f"{run}{step} at {i}, {j}")
            i += run * (step != "D")
            j += run * (step != "I")
            edits += run * (step != "=")
        self.assertEqual((i, j, edits), (len(query), len(target), int(distance)))

    def assert_hit_replays(self, row, query, target, same=operator.eq):
        """The same for a row of a search that has positions."""
        _, _, distance, strand, start, end, cigar = row
        oriented = {"+": query, "-": reverse_complement(query)}[strand]
        self.assert_replays(cigar, oriented, target[int(start) : int(end)], distance, same)
