"""FITS files, written by the standard's rules."""

import numpy as np

BLOCK = 2880
FORMS = {"b1": "L", "u1": "B", "i2": "I", "i4": "J", "i8": "K", "f4": "E", "f8": "D", "c8": "C"}


def card(keyword, value):
    if isinstance(value, str):
        return f"{keyword:8}= '{value:8}'".ljust(80)
    return f"{keyword:8}= {'T' if value is True else value:>20}".ljust(80)


def hdu(keywords, data=b"", filler=b"\0"):
    header = ("".join(card(*pair) for pair in keywords.items()) + "END").encode()
    return header + b" " * (-len(header) % BLOCK) + data + filler * (-len(data) % BLOCK)


def primary(size=0):
    return hdu({"SIMPLE": True, "BITPIX": 8, "NAXIS": 1, "NAXIS1": size}, bytes(size))


def extension(kind, width, rows):
    shape = {"NAXIS": 2, "NAXIS1": width, "NAXIS2": rows}
    return {"XTENSION": kind, "BITPIX": 8, **shape, "PCOUNT": 0, "GCOUNT": 1}


def image():
    return hdu(extension("IMAGE", 100, 100), bytes(10000))


def binary_table(columns, **keywords):
    arrays = {name: np.asarray(values) for name, values in columns.items()}
    fields = [(name, each.dtype.newbyteorder(">"), each.shape[1:]) for name, each in arrays.items()]
    table = np.zeros(len(next(iter(arrays.values()))), fields)
    header = extension("BINTABLE", table.itemsize, len(table)) | {"TFIELDS": len(arrays)}
    for place, (name, values) in enumerate(arrays.items(), 1):
        table[name] = values
        header[f"TTYPE{place}"] = name
        header[f"TFORM{place}"] = (
            f"{values.itemsize}A"
            if values.dtype.kind == "S"
            else f"{int(np.prod(values.shape[1:]))}{FORMS[values.dtype.str[1:]]}"
        )
    return hdu(header | keywords, table.tobytes())


def ascii_table(columns, **keywords):
    rows = ["".join(f"{cell:>12}" for cell in row) for row in zip(*columns.values(), strict=True)]
    header = extension("TABLE", len(rows[0]), len(rows)) | {"TFIELDS": len(columns)}
    for place, name in enumerate(columns, 1):
        header[f"TTYPE{place}"] = name
        header[f"TFORM{place}"] = "F12.0"
        header[f"TBCOL{place}"] = 12 * place - 11
    return hdu(header | keywords, "".join(rows).encode(), b" ")
