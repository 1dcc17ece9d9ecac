"""What the libraries export and need, and the C examples."""

import subprocess
import unittest

from command import BUILD


def output(*command):
    return subprocess.check_output(command, text=True)


def defined_symbols(*arguments):
    lines = output("nm", "--defined-only", "--extern-only", *arguments).splitlines()
    names = {line.split()[2] for line in lines if len(line.split()) == 3}
    return {name for name in names if not name.startswith("__odr_asan")}


class Linking(unittest.TestCase):
    def test_only_tw_symbols(self):
        for arguments in (["-D", BUILD / "libtruewarp.so"], [BUILD / "libtruewarp.a"]):
            names = defined_symbols(*arguments)
            self.assertIn("tw_edit_batch", names)
            self.assertEqual({name for name in names if not name.startswith("tw_")}, set())

    def test_the_shared_library_hides_its_insides(self):
        self.assertNotIn("tw_edit_reference", defined_symbols("-D", BUILD / "libtruewarp.so"))

    def test_no_cuda_cpp_or_mpi_runtime_is_linked(self):
        for name in ("libtruewarp.so", "truewarp"):
            needed = [
                line
                for line in output("readelf", "-d", BUILD / name).splitlines()
                if "NEEDED" in line
            ]
            self.assertNotRegex("".join(needed), r"libcuda|libstdc\+\+|libmpi")

    def test_edit_example(self):
        self.assertEqual(
            output(BUILD / "tests/example_edit").splitlines(),
            [
                "kitten to sitting: 3",
                "primer 0: distance 0 at [11, 19)",
                "primer 1: distance 1 at [21, 29)",
                "primer 2: not found",
            ],
        )

    def test_search_example(self):
        self.assertEqual(
            output(BUILD / "tests/example_search").splitlines(),
            [
                "wrod is near word",
                "caft is near cart",
                "caft is near cast",
                "strand + at [4, 12): 3=1X4=",
                "strand - at [18, 25): 4=1I3=",
            ],
        )

    def test_wtheta_example(self):
        self.assertEqual(
            output(BUILD / "tests/example_wtheta").splitlines(),
            [
                "0 to 0.1 degrees: 4499 pairs, w = 0.82 +- 0.05",
                "0.1 to 0.3 degrees: 19764 pairs, w = 0.04 +- 0.03",
                "0.3 to 1 degrees: 207496 pairs, w = -0.01 +- 0.00",
            ],
        )

    def test_primitives_example(self):
        self.assertEqual(
            output(BUILD / "tests/example_primitives").splitlines(),
            [
                "row 2: 250, total 250",
                "row 6: 75, total 325",
                "row 0: 40, total 365",
                "row 4: 40, total 405",
            ],
        )


if __name__ == "__main__":
    unittest.main()
