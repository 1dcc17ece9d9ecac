"""What the tests of the command share."""

import gzip
import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("TRUEWARP_BUILD", ROOT / "build")).resolve()
MITOCHONDRIA = [ROOT / "examples/data" / name for name in ("MT-human.fa.gz", "MT-orang.fa.gz")]


def truewarp(*arguments, stdin=b"", **options):
    options.setdefault("stdout", subprocess.PIPE)
    options.setdefault("stderr", subprocess.PIPE)
    return subprocess.run([BUILD / "truewarp", *arguments], input=stdin, check=False, **options)


def has_gpu():
    return truewarp("info", "--device=cuda").returncode == 0


def is_sanitized():
    return b"__asan_init" in (BUILD / "truewarp").read_bytes()


def capped(megabytes):
    """Options for a run with so little address space, beside the program and its kernels."""
    if is_sanitized():
        raise unittest.SkipTest("AddressSanitizer needs terabytes of address space")
    size = (megabytes << 20) + (BUILD / "truewarp").stat().st_size
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size))}


def resavings(text):
    data = text.encode()
    yield "clean", data
    yield "CRLF", data.replace(b"\n", b"\r\n")
    yield "CR", data.replace(b"\n", b"\r")
    yield "BOM", b"\xef\xbb\xbf" + data
    yield "no last newline", data.rstrip(b"\n")
    yield "blank lines", b"\n \t\n" + data.replace(b"\n", b"\n\n") + b"\n"
    yield "gzip", gzip.compress(data)
    yield "gzip with padding", gzip.compress(data) + bytes(512)
    yield "gzip in two members", gzip.compress(data[:7]) + gzip.compress(data[7:])


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def rows(self, *arguments, **options):
        """The cells below the header, of a run that must succeed in silence."""
        result = truewarp(*arguments, **options)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return [line.split("\t") for line in result.stdout.decode().split("\n")[1:-1]]

    def assert_refused(self, arguments, *words, status=1):
        result = truewarp(*arguments)
        self.assertEqual((result.returncode, result.stdout), (status, b""), result.stderr)
        for word in words:
            self.assertIn(word, result.stderr.decode())
