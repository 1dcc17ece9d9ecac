"""Checks of plain arguments, and the numbers that truewarp.h gives its choices."""

import operator
from collections.abc import Sequence
from typing import Any

TYPES = ("int32", "uint32", "float32", "int64", "uint64", "float64")
INT64_MAX = 2**63 - 1


def choice(name: str, value: object, choices: Sequence[str]) -> int:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices.index(value)


def whole(name: str, value: Any, least: int = 0, most: int = INT64_MAX) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not least <= number <= most:
        limits = f"at least {least}" if most == INT64_MAX > number else f"from {least} to {most}"
        raise ValueError(f"{name} must be {limits}, not {number}")
    return number
