"""The line that `progress=True` shows."""

import sys
import time

QUIET_SECONDS = 0.5  # a shorter call shows nothing


class ProgressLine:
    def __init__(self, title: str) -> None:
        self.title = title
        self.start = time.monotonic()
        self.shown = -1

    def __call__(self, fraction: float) -> None:
        percent = int(100 * fraction)
        if percent != self.shown and time.monotonic() > self.start + QUIET_SECONDS:
            self.shown = percent
            print(f"\r{self.title}: {percent}%", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self.shown >= 0:
            print(file=sys.stderr)
