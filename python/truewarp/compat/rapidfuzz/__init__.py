"""RapidFuzz's `distance.Levenshtein.distance` and `process.cdist`."""

from . import distance, process

__all__ = ["distance", "process"]
