"""Arguments, output and exit statuses."""

import os
import pty
import random
import re
import select
import subprocess
import unittest

from command import BUILD, MITOCHONDRIA, CommandTest, has_gpu, truewarp


class Edit(CommandTest):
    def test_mitochondria(self):
        result = truewarp("edit", *MITOCHONDRIA)
        self.assertEqual(result.stdout, b"query\ttarget\tdistance\nMT_human\tMT_orang\t3315\n")

    def test_strings(self):
        for arguments, expected in [
            (["kitten", "sitting"], ["3"]),
            (["kitten", "sitting", "-k", "3"], ["3"]),
            (["kitten", "sitting", "-k", "2"], ["NA"]),
            (["ACGT", ""], ["4"]),
            (["ACGT", "", "-k", "1"], ["NA"]),
            (["Case", "case"], ["1"]),
            (["á", "é"], ["1"]),
            (["e\u0301", "é"], ["0"]),
            (["".join(map(chr, range(0x4E00, 0x5000))), "丁"], ["511"]),
            (["ACT", "ACTGG", "--mode", "prefix"], ["0", "0", "3"]),
            (["本語", "日本語です", "--mode", "INFIX"], ["0", "1", "3"]),
            (["AAA", "CCCC", "--mode", "infix", "-k", "2"], ["NA", "NA", "NA"]),
        ]:
            with self.subTest(arguments):
                self.assertEqual(
                    self.rows("edit", "--strings", *arguments), [arguments[:2] + expected]
                )

    def test_search_modes_have_positions(self):
        header = truewarp("edit", "--strings", "a", "a", "--mode=prefix").stdout.split(b"\n")[0]
        self.assertEqual(header, b"query\ttarget\tdistance\tstart\tend")

    def test_names_cannot_break_the_table(self):
        rows = self.rows("edit", "--strings", "a\tb\n", "a\\tb\r")
        self.assertEqual(rows, [["a\\tb\\n", "a\\\\tb\\r", "3"]])

    def test_pairing(self):
        three, two = self.file("three", "cat\ncart\ndog\n"), self.file("two", "a\nb\n")
        self.assertEqual([row[2] for row in self.rows("edit", three, three)], ["0", "0", "0"])
        self.assertEqual(
            [row[2] for row in self.rows("edit", three, "-", stdin=b"cat")], ["0", "1", "3"]
        )
        self.assert_refused(["edit", three, two], "three has 3 records", "two has 2")
        self.assert_refused(["edit", self.file("one", "a"), two], "one has 1 record ")

    def test_output_file(self):
        words = self.file("words", "cat\n")
        self.assert_refused(["edit", words, self.folder / "missing", "-o", words], "missing")
        self.assertEqual(words.read_text(), "cat\n")
        self.assertEqual(self.rows("edit", words, words, "-o", self.folder / "out"), [])
        self.assertEqual(
            (self.folder / "out").read_text(), "query\ttarget\tdistance\ncat\tcat\t0\n"
        )
        self.assert_refused(
            ["edit", words, "missing", "-o", self.folder / "no/out"], "no/out", "cannot write"
        )
        self.assert_refused(["edit", words, words, "-o", "/dev/full"], "No space left")

    def test_explain(self):
        result = truewarp("edit", *MITOCHONDRIA, "--explain", "--variant=portable-strips:words=2")
        header, step, *_, total = (line.split() for line in result.stderr.decode().splitlines())
        self.assertEqual(header[:4], ["device", "step", "predicted_ms", "taken_ms"])
        self.assertEqual(step[:2], ["cpu", "portable-strips:words=2,threads=1"])
        self.assertEqual(total, ["total", *step[2:4]])
        self.assertTrue(all(float(time) > 0 for time in step[2:4]))
        self.assertIn(b"\t3315\n", result.stdout)

    def test_explain_lists_the_candidates(self):
        text = truewarp("edit", *MITOCHONDRIA, "--explain").stderr.decode()
        self.assertRegex(text, r"choose the device.*\n +\* the CPU .*\n +the GPU.* start-up\n")
        step = re.search(r"(?m)^cpu +(\S+:\S+) +([\d.]+) +[\d.]+ +(issue rate|latency) ", text)
        listed = re.findall(r"(?m)^ +(\*?) (\S+:\S+) +([\d.]+) ", text)
        self.assertIn(("*", step[1], step[2]), listed)
        self.assertIn("reference", {name.split(":")[0] for _, name, _ in listed})
        times = [float(time) for _, _, time in listed]
        self.assertEqual(times, sorted(times))

    def test_progress_on_a_terminal(self):
        generator = random.Random(1)
        files = [self.file(name, generator.randbytes(5_000_000).hex()) for name in "ab"]
        try:
            ours, theirs = pty.openpty()
        except OSError:
            self.skipTest("this system has no pseudo-terminals")
        command = [BUILD / "truewarp", "edit", "--device=cpu", *files]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs) as process:
            shown = os.read(ours, 100) if select.select([ours], [], [], 120)[0] else b""
            process.kill()
        os.close(ours)
        os.close(theirs)
        self.assertRegex(shown, rb"truewarp: +\d+%")


class Usage(CommandTest):
    def test_bad_usage_is_status_2(self):
        for arguments, word in [
            ([], "name a command"),
            (["fold"], "no command 'fold'"),
            (["edit", "a"], "two files"),
            (["edit", "a", "b", "c"], "two files"),
            (["edit", "-", "-"], "standard input"),
            (["edit", "a", "b", "--mode=local"], "global|prefix|infix"),
            (["edit", "a", "b", "-k", "-1"], "whole number"),
            (["edit", "a", "b", "-k", "1.5"], "whole number"),
            (["edit", "a", "b", "--threads=0"], "--threads"),
            (["edit", "a", "b", "--device=cuda:x"], "--device"),
            (["edit", "a", "b", "--variant=fastest"], "no variant"),
            (["info", "--frobnicate"], "frobnicate"),
            (["selftest", "extra"], "Too many arguments"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(arguments, word, status=2)

    def test_help(self):
        for command in ("edit", "search", "info", "selftest"):
            self.assertIn(command, truewarp("--help").stdout.decode())
            self.assertIn("--device", truewarp(command, "--help").stdout.decode())

    def test_version(self):
        version = dict(self.rows("info"))["version"]
        self.assertEqual(truewarp("--version").stdout.decode(), f"truewarp {version}\n")

    def test_info(self):
        rows = self.rows("info", "--threads=3")
        self.assertIn(["threads", "3"], rows)
        self.assertIn(["edit_variant", "reference"], rows)
        self.assertEqual(["edit_variant", "cuda-thread"] in rows, has_gpu())

    def test_cuda_never_falls_back(self):
        self.assert_refused(["edit", "--strings", "a", "b", "--device=cuda:9999"], "truewarp: ")


if __name__ == "__main__":
    unittest.main()
