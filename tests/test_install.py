"""Builds the C examples against an installed copy, which has been moved since."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from command import BUILD, ROOT

EXAMPLES = sorted((ROOT / "examples").glob("*.c"))
PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(user LANGUAGES CXX)
find_package(truewarp 0.1 REQUIRED)
foreach(library truewarp static)
  add_executable(${library} user.cpp)
  target_link_libraries(${library} PRIVATE truewarp::${library})
endforeach()
"""
PROGRAM = r"""
#include <stdio.h>
#include <truewarp.h>
int main(void) {
    %s
    tw_context *context = tw_create();
    int64_t distance = 0;
    tw_edit(context, "kitten", 6, "sitting", 7, &tw_edit_options_, &distance, NULL, NULL);
    printf("%%d\n", (int)distance);
    tw_destroy(context);
    return 0;
}
"""


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        subprocess.run(["cmake", "--install", BUILD, "--prefix", cls.folder / "first"], check=True)
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.libraries = next(cls.prefix.rglob("libtruewarp.so")).parent

    def output(self, *command):
        paths = {"PKG_CONFIG_PATH": self.libraries / "pkgconfig", "LD_LIBRARY_PATH": self.libraries}
        return subprocess.check_output(command, cwd=self.folder, env=os.environ | paths, text=True)

    def flags(self, *options):
        return shlex.split(self.output("pkg-config", "--cflags", "--libs", *options, "truewarp"))

    def write_program(self, name):
        """It uses every initialiser, since a macro is checked only where it is used."""
        header = next(self.prefix.rglob("truewarp.h")).read_text()
        macros = re.findall(r"#define (TW_\w+)_INIT", header)
        uses = (f"{m.lower()} {m.lower()}_ = {m}_INIT; (void){m.lower()}_;" for m in macros)
        (self.folder / name).write_text(PROGRAM % "\n".join(uses))

    def test_the_examples_by_pkg_config(self):
        self.assertEqual(len(EXAMPLES), 5)
        for example in EXAMPLES:
            self.output("cc", example, *self.flags(), "-lm", "-o", "example")
            expected = self.output(BUILD / f"tests/example_{example.stem}")
            self.assertEqual(self.output("./example"), expected)
        self.assertIn("[libtruewarp.so.0]", self.output("readelf", "-d", "example"))

    def test_the_static_library_by_pkg_config(self):
        flags = [flag.replace("-ltruewarp", "-l:libtruewarp.a") for flag in self.flags("--static")]
        self.output("cc", ROOT / "examples/edit.c", *flags, "-o", "whole")
        self.assertIn("kitten to sitting: 3", self.output("./whole"))
        self.assertNotIn("libtruewarp", self.output("readelf", "-d", "whole"))

    def test_the_header_as_c_and_as_cpp(self):
        for compiler, name, standards in (
            ("cc", "user.c", "c99 c17"),
            ("c++", "user.cpp", "c++11 c++20"),
        ):
            self.write_program(name)
            for standard in standards.split():
                strict = f"-std={standard}", "-Wall", "-Wextra", "-pedantic", "-Werror"
                self.output(compiler, *strict, name, *self.flags(), "-o", "user")
                self.assertEqual(self.output("./user"), "3\n")

    def test_the_cmake_package(self):
        self.write_program("user.cpp")
        (self.folder / "CMakeLists.txt").write_text(PROJECT)
        self.output("cmake", "-S.", "-Bbuild", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.output("cmake", "--build", "build")
        self.assertEqual(
            [self.output(f"build/{name}") for name in ("truewarp", "static")], ["3\n"] * 2
        )

    def test_the_command_and_the_version(self):
        version = self.output("pkg-config", "--modversion", "truewarp")
        self.assertIn(f"version\t{version}", self.output(self.prefix / "bin/truewarp", "info"))


if __name__ == "__main__":
    unittest.main()
