"""Corrfunc's `mocks.DDtheta_mocks`."""

from . import mocks

__all__ = ["mocks"]
