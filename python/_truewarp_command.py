"""Starts the truewarp command. It stands outside the package so that NumPy is not imported."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "truewarp", "bin", "truewarp")
    if not os.path.exists(program):
        sys.exit(
            "truewarp: this build left out the command, which needs pkg-config and the development "
            "files of zlib, utf8proc, libcsv and jansson. Install them, and then truewarp again."
        )
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(program, ["truewarp", *sys.argv[1:]])
