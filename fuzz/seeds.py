"""seeds.py TARGET: writes the target's first inputs to corpus/, and its dictionary to words.

An input starts with a byte that chooses options, except for the stored files.
"""

import gzip
import io
import json
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
import fits  # noqa: E402

TEXT_WORDS = '\ufeff \r\n \u00a0 \u2212 # " NA #N/A nan -inf e+308 e-324 9007199254740993'
NPY_WORDS = "'descr': 'shape': 'fortran_order': True '<f8' '>f2' '|b1' '>i8' '<u8' '<U3' (0, ()"
JSON_WORDS = "null true [] {} [[ ]] 1e308 -0.0 9223372036854775807 \\u0000 \\ud83d"


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asarray(array), version)
    return file.getvalue()


def packed(data):
    """Two members, not compressed, so that a change to a byte changes one byte."""
    return b"".join(gzip.compress(part, 0, mtime=0) for part in (data[:9], data[9:]))


def chosen(choices, *contents):
    return [bytes([choices]) + (c.encode() if isinstance(c, str) else c) for c in contents]


def stored():
    samples = [path.read_bytes() for path in sorted(ROOT.glob("tests/data/*.profile"))]
    return samples, f'{JSON_WORDS} "data2" "randoms2" beside operation :threads=2 ,rows=8 \ufeff'


def catalogues():
    columns = {"ra": [1.5, 2], "dec": np.float32([3, -4]), "w": [1, 2], "patch": np.int16([0, 7])}
    table = fits.primary() + fits.binary_table(columns, TUNIT1="deg", TSCAL3=2, TNULL4=9)
    fields = [("ra", ">f8"), ("id", "S3"), ("dec", "<f4"), ("flux", "<i2", (2,)), ("w", "u1")]
    seeds = chosen(
        2,
        "ra,dec,w,patch\n10.25,-3.5,1e-3,4\n359.99999999999994,89.1234567890123456,2,5\n",
        '\ufeffA title\r\n"RA (deg)";"Dec (deg)";note\r\n1,5;2,5;"a\r\nb"\r\n',
        "# ra dec\n# rad rad\n1.0D+00\t.5 # remark\n",
        "#   1 ALPHA_J2000 Position [deg]\n#   2 DELTA_J2000 Position [deg]\n 1 2\n",
        "# %ECSV 1.0\n# - {name: ra, unit: rad}\n# - name: dec\n#   unit: rad\nra dec\n1 1\n",
        "\\a=1\n|  ra| dec|\n|real|real|\n| deg| deg|\n|null| -99|\n  1.5  2.5 \n",
        "name  ra dec\n---- --- ---\n\u03b1 b  1.5  -2\n---- --- ---",
        "| ra | dec |\n+----+-----+\n| deg | deg |\n| 1 | 2 |\n",
        "".join(f"{i} {i}.5 -{i}\n" for i in range(60)),
        packed(b"ra dec\n1 2\n3 4\n"),
        npy(np.ones((3, 2), ">f4")),
        npy(np.ones((5, 2), "<i2").T, (2, 0)),
        npy(np.zeros(2, fields)),
        table,
        gzip.compress(table, mtime=0),
        fits.primary() + fits.ascii_table({"ra": ["1.5", "0"], "dec": ["2", ""]}),
    )
    seeds += chosen(0, "-12.345678901234567e-05") + chosen(4, "x,y,a,b\n1,2,3,4\n")
    seeds += chosen(0, "1.5 \t-2\n" * 12, "id;ra;dec\n" + 'a b; 1,25;"-2e-01"\n' * 12)
    seeds += chosen(8, "# deg\n0\n0.5\n2\n", "lo,hi\n1,2\n2,3\n") + chosen(9, "[1, 2, 30]")
    names = "ra dec lon delta _RAJ2000 coord.ra (rad) [h] h:m:s arcsec Total --- TFIELDS TZERO1"
    return seeds, f"{TEXT_WORDS} {NPY_WORDS} {names}"


def strings():
    fastq = b"@r1 note\nACGT\nAC\n+r1\n@III\nII\n@r2\nNN\n+\n!!\n"
    fasta = "; note\r\n>a b\r\nACGT\r\nac-*\r\n\r\n>c\r\n>d\r\nNN"
    lines = "\ufeffkitten\n# two\ne\u0301\u212b \n\n\U0001f600\n"
    seeds = chosen(0, fastq, fasta, lines, packed(fastq), gzip.compress(fastq * 9, mtime=0))
    seeds += chosen(9, fasta) + chosen(18, fastq) + chosen(7, lines)
    return seeds, f"{TEXT_WORDS} \n> \n@ \n+\n \u1100\u1161 \u0344 \u1e9e"


def numbers():
    texts = [
        "count\n1\n-2\n# note\n9007199254740993\n4\n5\n6\n",
        "".join(f"{i}\n" for i in range(40)) + "1.5e-3\n",
        '\ufeff;"1.25"\r\n;nan\r\n;true\r\n',
        "1, 2,000.5, 3.4028235e38",
    ]
    arrays = [npy(np.arange(9, dtype=dtype)) for dtype in ("<f8", ">i4", ">f2", "u1", ">u8")]
    seeds = chosen(7, *texts, *arrays, packed(arrays[1]), npy(np.ones((1, 5), "?"), (3, 0)))
    seeds += chosen(2, *texts, arrays[0]) + chosen(0, arrays[4]) + chosen(15, "1,5\n2,25e3\n")
    return seeds, f"{TEXT_WORDS} {NPY_WORDS} 2147483648 18446744073709551615 16777217 \u202f"


def models():
    def joined(observations, model, array=b""):
        return b"\n@@@@\n".join([observations, json.dumps(model).encode(), array])

    one = {"transmat": [[1]]}
    sample = json.loads((ROOT / "tests/data/model_v1.json").read_text()) | {"emissionprob": "a.npy"}
    cube = np.asfortranarray(np.ones((5, 3, 2), ">f4"))
    seeds = chosen(0, ">a\nACgu\nNR\n>b\n" * 4, "@a\nAC\n+\n!!\n" * 4, "# note\nACGT\nA,C\n" * 3)
    seeds += chosen(2, 'e\u0301,"a b",#\n>x\n') + chosen(4, ">x\na\u03b2A;\n", "a\u03b21\n1 a\n")
    seeds += chosen(6, "0 1 2\n3\n", npy(np.ones((9, 3), "u2").T), npy([1.0, 3]), npy(cube))
    seeds += chosen(8, 'x;y\n1,5;"2"\n3;4\n', npy(cube)) + chosen(10, "1\n2.5\n", npy([1, 2]))
    seeds += chosen(13, "0,1\n-inf,-2e3\n", packed(npy(np.zeros((6, 2, 2)))))
    seeds += chosen(1, joined(b"walk shop", sample, npy(np.zeros((3, 3), order="F"))))
    seeds += chosen(
        0,
        joined(b"1 2", one | {"means_": [[1, 2]], "covars_": [[[1, 0], [0, 1]]], "states": "s"}),
        joined(b"1 2.5", one | {"emissionprob": [[1, 1]], "symbols": [1, 2.5], "states": [7]}),
        joined(b"299", one | {"emissionprob": "a.npy"}, npy(np.ones((1, 300), "u1"))),
        joined(b"1 2", {"transmat": "a.npy", "startprob": [1, 0]}, npy(np.eye(2, dtype="f4"))),
    )
    keys = '"endprob": "covars": "means": "version": "a.npy" -Infinity NaN \n@@@@\n'
    return seeds, f"{TEXT_WORDS} {NPY_WORDS} {JSON_WORDS} {keys}"


def main(target):
    seeds, words = {each.__name__: each for each in (strings, numbers, catalogues, models, stored)}[
        target
    ]()
    for place, seed in enumerate(seeds):
        Path(f"corpus/seed{place}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words.split(" "))
    Path("words").write_text("".join(f'"{word}"\n' for word in escaped))


if __name__ == "__main__":
    main(sys.argv[1])
