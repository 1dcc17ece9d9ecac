"""Installs the package as users do, and uses it outside the checkout. It needs a package index.

Usage: test_wheel.py [WHEEL]. Without a wheel it builds one from the last commit, without the
kernels, which take minutes to compile.
"""

import os
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
import fits  # noqa: E402

CLEAN = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONPATH", "LD_LIBRARY_PATH")
}
WITHOUT_KERNELS = "-DTRUEWARP_CUDA=OFF"
C_RUNTIME = (
    "libc.so",
    "libm.so",
    "libdl.so",
    "librt.so",
    "libpthread.so",
    "libresolv.so",
    "libgcc_s.so",
    "libstdc++.so",
)


class Installation(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(" with spaces")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.output(sys.executable, "-m", "venv", "venv")
        self.python, self.command = (
            self.folder / "venv/bin" / name for name in ("python", "truewarp")
        )
        columns = {"RA": [10.0, 10.0], "DEC": [20.0, 20.5]}
        (self.folder / "two.fits").write_bytes(fits.primary() + fits.binary_table(columns))

    def output(self, *command, status=0, **environment):
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=CLEAN | environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def pip(self, *arguments, **environment):
        return self.output(self.python, "-m", "pip", *arguments, **environment)

    def assert_works(self):
        self.assertIn("teh: the", self.output(self.python, ROOT / "examples/spelling.py"))
        for command in ([self.command], [self.python, "-m", "truewarp"]):
            self.assertIn(
                "kitten\tsitting\t3",
                self.output(*command, "edit", "--strings", "kitten", "sitting"),
            )

    def test_a_wheel(self):
        if sys.argv[1:]:
            wheel = Path(sys.argv[1]).resolve()
        else:
            self.pip("wheel", "--no-deps", f"git+file://{ROOT}", CMAKE_ARGS=WITHOUT_KERNELS)
            (wheel,) = self.folder.glob("*.whl")
        self.assertLess(wheel.stat().st_size, 40e6)
        self.assertIn("truewarp/py.typed", zipfile.ZipFile(wheel).namelist())
        self.pip("install", wheel)
        self.assertRegex(self.pip("show", "truewarp"), r"\nRequires: numpy\n")
        self.assert_works()
        self.assertIn(
            "0\t1\t1\n", self.output(self.command, "wtheta", "two.fits", "--bins=lin:0:1:1")
        )

        (package,) = self.folder.glob("venv/lib/*/site-packages/truewarp")
        for binary in (package / "bin/truewarp", *package.glob("*.so")):
            needed = [
                line.strip() for line in self.output("ldd", binary).splitlines() if "=>" in line
            ]
            outside = [
                line
                for line in needed
                if str(package) not in line and not line.startswith(C_RUNTIME)
            ]
            self.assertEqual((outside, any("gomp" in line for line in needed)), ([], True))

    @unittest.skipIf(sys.argv[1:], "a wheel was given")
    def test_a_source_build_that_lacks_things_says_so(self):
        """pkg-config is shown only some of its files."""
        shown = self.folder / "pkgconfig"
        shown.mkdir()
        settings = {"PKG_CONFIG_LIBDIR": str(shown), "CMAKE_ARGS": WITHOUT_KERNELS}
        install = (
            "install",
            "-v",
            "--force-reinstall",
            f"--config-settings=build-dir={self.folder}/build",
            ROOT,
        )
        log = self.pip(*install, **settings)
        self.assertIn("Building for the CPU only", log)
        self.assertIn("Leaving out the truewarp command", log)
        self.assertIn("left out the command", self.output(self.command, status=1))
        self.assertIn("teh: the", self.output(self.python, ROOT / "examples/spelling.py"))

        for name in ("zlib", "libutf8proc", "jansson"):
            folder = self.output("pkg-config", "--variable=pcfiledir", name).strip()
            (shown / f"{name}.pc").symlink_to(f"{folder}/{name}.pc")
        self.assertIn("Leaving out the reading of FITS", self.pip(*install, **settings))
        self.assert_works()
        self.assertRegex(self.output(self.command, "info"), "fits\tno: .*\ngpu_kernels\tnone")
        refusal = self.output(self.command, "wtheta", "two.fits", "--bins=lin:0:1:1", status=1)
        self.assertIn("two.fits: is FITS, but this build was made without cfitsio", refusal)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
