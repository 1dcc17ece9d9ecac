"""`truewarp tune`, and what the other commands make of its profiles."""

import os
import re
import tempfile
import unittest
from pathlib import Path

from command import MITOCHONDRIA, ROOT, CommandTest, truewarp

SAMPLES = ROOT / "tests/data"


def at(cache):
    return {"env": {**os.environ, "XDG_CACHE_HOME": str(cache)}, "timeout": 600}


class Profiles(CommandTest):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as folder:
            cache = Path(folder) / "not/yet/there"
            cls.tuned = truewarp("tune", "--device=cpu", "--thorough", "--seconds=6", **at(cache))
            cls.saved = {path.name: path.read_text() for path in (cache / "truewarp").iterdir()}
        cls.name, cls.text = next(iter(cls.saved.items()))

    def setUp(self):
        super().setUp()
        (self.folder / "truewarp").mkdir()
        self.path = self.folder / "truewarp" / self.name

    def verdict(self):
        """What `info` says of the profile, once a job has run in silence beside it."""
        rows = self.rows("edit", *MITOCHONDRIA, **at(self.folder))
        self.assertEqual(rows[0][-1], "3315")
        return dict(row[:2] for row in self.rows("info", "--device=cpu", **at(self.folder)))[
            "cpu_profile"
        ]

    def predicted(self):
        options = "--explain", "--variant=reference"
        result = truewarp("edit", "--strings", "a" * 500, "b" * 500, *options, **at(self.folder))
        return float(result.stderr.decode().splitlines()[-1].split()[1])

    def constants_alone(self):
        return re.sub(r"(?ms)^(#|operation).*", "end\n", self.text)

    def test_tuning_leaves_one_readable_file(self):
        self.assertEqual(self.tuned.returncode, 0, self.tuned.stderr)
        self.assertEqual(list(self.saved), [self.name])
        self.assertIn(self.name, self.tuned.stderr.decode())
        self.assertRegex(self.text, r"^truewarp-profile 1\ndevice .+\nbuild .+\n")
        header, *rows = (line.split("\t") for line in self.tuned.stdout.decode().splitlines())
        self.assertEqual(header, ["device", "constant", "value", "source"])
        sources = {name: source for _, name, _, source in rows}
        self.assertEqual((sources["processors"], sources["hertz"]), ("reported", "measured"))
        for _, name, value, source in rows:
            if source == "assumed":
                self.assertNotIn(name, self.text)
                continue
            saved = float(re.search(rf"(?m)^{name} +(.*)", self.text)[1])
            self.assertAlmostEqual(saved / float(value), 1, places=2)
        self.path.write_text(self.text)
        self.assertEqual(self.verdict(), str(self.path))

    def test_constants_and_corrections_change_the_prediction(self):
        def predicted_with(hertz, correction=""):
            text = re.sub(r"(?m)^hertz.*", f"hertz {hertz}", self.constants_alone())
            self.path.write_text(text.replace("\nend\n", f"\n{correction}\nend\n"))
            return self.predicted()

        usual = predicted_with(2e9)
        self.assertAlmostEqual(predicted_with(1e9) / usual, 2, places=1)
        revision = re.search(r"operation edit (\d+)", self.text)
        tripled = f"operation edit {revision[1] if revision else 1}\nreference 3 3 3 3 3 3"
        self.assertAlmostEqual(predicted_with(2e9, tripled) / usual, 3, places=1)
        self.assertEqual(predicted_with(2e9, "operation edit 0\nreference 3 3 3 3 3 3"), usual)
        self.assertIn("skips the older timings of edit", self.verdict())

    def test_a_resaved_profile_reads_the_same(self):
        self.path.write_text(self.text)
        usual = self.predicted()
        data = self.text.encode()
        for changed in (
            data.replace(b"\n", b"\r\n"),
            b"\xef\xbb\xbf" + data,
            data.rstrip(),
            b"\n# a note\n" + data.replace(b"\n", b" \n\n"),
            re.sub(rb"(?m)^(\w+) +", rb"\1\t", data),
        ):
            self.path.write_bytes(changed)
            self.assertEqual((self.verdict(), self.predicted()), (str(self.path), usual))

    def test_a_damaged_or_foreign_profile_is_passed_over(self):
        untuned = self.predicted()
        plain = self.constants_alone()
        for text, words in (
            ("", "lacks the line 'end'"),
            (plain[: plain.index("store_cost")], "lacks the line 'end'"),
            ("\0\1\2 noise\n" + "x" * 100_000, "this is no profile"),
            (plain.replace("profile 1", "profile 2"), "format"),
            (re.sub(r"(?m)^device.*", "device An abacus", plain), "for another device"),
            *(
                (re.sub(r"(?m)^hertz.*", f"hertz {value}", plain), "no plausible number")
                for value in ("0", "-3e9", "nan", "inf", "1e300", "fast", "3,1e9")
            ),
            (plain.replace("\nend", "\noperation edit 1\nreference 1 1\nend"), "each size class"),
            (plain.replace("\nend", "\noperation edit 1\nreference 1 1 1 0 1 1\nend"), "plausible"),
            (plain + plain, "follows the end"),
            (plain + "#" * 2**21, "no small, plain file"),
        ):
            with self.subTest(text=text[:200]):
                self.path.write_text(text)
                self.assertRegex(self.verdict(), f"is not used: .*{words}")
                self.assertEqual(self.predicted(), untuned)

    def test_an_unknown_constant_is_skipped(self):
        self.path.write_text(self.text.replace("\nhertz", "\nfurlongs 3\nhertz"))
        self.assertRegex(
            self.verdict(), f"^{re.escape(str(self.path))}.*skips the constant furlongs"
        )

    def test_one_thread_measures_nothing_of_several(self):
        result = truewarp("tune", "--device=cpu", "--threads=1", **at(self.folder))
        self.assertRegex(result.stdout.decode(), r"\tall_bytes_per_second\t.*\tassumed\n")
        self.assertNotRegex(self.path.read_text(), "all_bytes|thread|crowded")

    def test_a_pipe_or_a_folder_in_its_place(self):
        os.mkfifo(self.path)
        self.assertIn("no small, plain file", self.verdict())
        self.path.unlink()
        self.path.mkdir()
        self.assertIn("no small, plain file", self.verdict())

    def test_another_builds_profile_serves_until_there_is_an_own(self):
        other = self.path.with_name(self.name.split(".")[0] + ".0.0.1-00000000.profile")
        other.write_text(self.text)
        self.assertEqual(self.verdict(), str(other))
        self.path.write_text(self.text)
        os.utime(self.path, (0, 0))
        self.assertEqual(self.verdict(), str(self.path))

    def test_the_samples_of_format_1(self):
        device = re.search(r"(?m)^device.*", self.text)[0]
        sample = (SAMPLES / "cpu_v1.profile").read_text()
        self.path.write_text(re.sub(r"(?m)^device.*", device, sample))
        self.assertTrue(self.verdict().startswith(str(self.path)))
        self.assertNotIn("not used", self.verdict())

    def test_a_folder_that_cannot_be_written(self):
        blocked = self.file("a-file", "kept")
        result = truewarp("tune", "--device=cpu", **at(blocked))
        self.assertEqual((result.returncode, result.stdout), (1, b""))
        self.assertIn(b"cannot save a profile", result.stderr)
        self.assertEqual(self.rows("edit", *MITOCHONDRIA, **at(blocked))[0][-1], "3315")
        self.assertEqual(blocked.read_text(), "kept")

    def test_a_failed_save_leaves_no_draft(self):
        self.path.mkdir()
        result = truewarp("tune", "--device=cpu", **at(self.folder))
        self.assertEqual(result.returncode, 1)
        self.assertEqual(list(self.path.parent.iterdir()), [self.path])

    def test_bad_usage(self):
        self.assert_refused(("tune", "--seconds=5"), "--thorough", status=2)
        self.assert_refused(("tune", "--thorough", "--seconds=0"), "--seconds", status=2)


if __name__ == "__main__":
    unittest.main()
