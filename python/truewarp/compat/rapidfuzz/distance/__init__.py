"""The one metric of RapidFuzz's that truewarp has."""

from . import Levenshtein

__all__ = ["Levenshtein"]
