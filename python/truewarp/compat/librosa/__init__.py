"""librosa's `sequence.viterbi`."""

from . import sequence

__all__ = ["sequence"]
