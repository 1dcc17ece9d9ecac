"""--checkpoint of truewarp wtheta."""

import json
import re
import shutil
import unittest

from command import BUILD, ROOT, truewarp
from sky import GALAXIES, RANDOMS, SkyTest, kill_midway, parts_done, scatter

OPTIONS = ["--bins=log:0.1:3:5", "--weights=weight", "--patches=5"]


class Checkpoints(SkyTest):
    def setUp(self):
        super().setUp()
        self.data, self.randoms, self.other = (
            self.catalogue(name, scatter(seed, 400) * [1, 1, 0.37, 1])
            for seed, name in enumerate(["data", "randoms", "other"])
        )
        self.job = [self.data, "--randoms", self.randoms, *OPTIONS]
        self.checkpoint = self.folder / "checkpoint.json"

    def resumed(self, *arguments, interval=300):
        """Where each term resumes, in a run that must give the bytes of a plain one."""
        options = ["--checkpoint", self.checkpoint, f"--checkpoint-every={interval}", "--explain"]
        result = truewarp("wtheta", *arguments, *options)
        self.assertEqual(result.stdout.decode(), self.output(*arguments), result.stderr)
        found = re.findall(r"(\w+): resumed from .* at (.*)%", result.stderr.decode())
        return {name: float(percent) for name, percent in found}

    def assert_kept(self, arguments, *words):
        before = self.checkpoint.read_bytes()
        arguments = ["wtheta", *arguments, "--checkpoint", self.checkpoint]
        self.assert_refused(arguments, "checkpoint.json", *words)
        self.assertEqual(self.checkpoint.read_bytes(), before)

    def test_a_killed_run_resumes(self):
        job = [self.data, "--randoms", self.catalogue("many", scatter(3, 30_000)), *OPTIONS]
        reached = 0
        for _ in range(2):
            reached = kill_midway([BUILD / "truewarp", "wtheta", *job], self.checkpoint, reached)
        self.assertAlmostEqual(self.resumed(*job, "--threads=2")["rr"], 100 * reached, delta=0.01)
        unbroken = self.folder / "unbroken.json"
        self.output(*job, "--checkpoint", unbroken)
        self.assertEqual(self.checkpoint.read_bytes(), unbroken.read_bytes())

    def test_a_finished_run_counts_nothing_again(self):
        cross = [*self.job, "--data2", self.other, "--randoms2", self.data]
        self.checkpoint = self.folder / "checkpoint.json.gz"
        self.assertEqual(self.resumed(*cross, interval=0), {})
        self.assertEqual(self.resumed(*cross), dict.fromkeys(["rr", "dr", "rd", "dd"], 100))

    def test_saved_counts_serve_beside_it(self):
        saved = self.folder / "counts.json"
        self.output(self.other, *self.job[1:], "--save-counts", saved)
        self.resumed(*self.job, "--counts", saved)
        self.assertEqual(parts_done(self.checkpoint), {"rr": 0, "dr": 1, "dd": 1})
        self.assertEqual(self.resumed(*self.job), {"dr": 100, "dd": 100})

    def test_version_1_still_resumes(self):
        """This also shows that each part still has the pairs that it had."""
        shutil.copy(ROOT / "tests/data/checkpoint_v1.json", self.checkpoint)
        options = ["--bins=log:0.01:1:4", "--weights=weight", "--patches=4"]
        resumed = self.resumed(GALAXIES, "--randoms", RANDOMS, *options)
        self.assertEqual(list(resumed), ["rr", "dr", "dd"])
        self.assertLess(max(resumed.values()), 100)

    def test_another_job_is_refused(self):
        self.resumed(*self.job)
        for arguments, words in [
            ([*self.job, "--bins=log:0.1:3:6"], "other bins"),
            ([*self.job, "--patches=4"], "other patches"),
            ([*self.job, "--seed=1"], "other patches"),
            ([*self.job[:4], OPTIONS[2]], "other weights"),
            ([self.other, *self.job[1:]], "other data"),
            ([*self.job, "--data2", self.other, "--randoms2", self.other], "an autocorrelation"),
        ]:
            with self.subTest(words):
                self.assert_kept(arguments, words)
        self.checkpoint.unlink()
        self.resumed(*self.job[:4])
        self.assert_kept([self.data, OPTIONS[0]], "--randoms, which is not given")
        self.assert_kept([self.data, "--randoms", self.other, OPTIONS[0]], "other randoms")
        self.output(*self.job, "--save-counts", self.checkpoint)
        self.assert_kept(self.job, "not a file from --checkpoint")

    def test_damage_and_later_versions_are_refused(self):
        self.resumed(*self.job)
        text = self.checkpoint.read_text()
        for pattern, replacement, words in [
            (r".{50}$", "", "is damaged"),
            (r"(?s).*", "", "is damaged"),
            (r'"version":1', '"version":2', "version 2"),
            (r'"done":\d+', '"done":5', "damaged, in 'rr'"),
            (r'"done":', '"done":-', "damaged, in 'rr'"),
            (r'("words":".{200}).', r"\1", "damaged, in 'rr'"),
            (r'("words":".{96}).', r"\1f", "damaged, in 'rr'"),
            (r'("words":".{96}).', r"\1 ", "damaged, in 'rr'"),
            (r'"dd"', '"xx"', "damaged, in 'dd'"),
            (r'"totals"', '"sums"', "damaged, in 'totals'"),
        ]:
            with self.subTest(pattern):
                self.checkpoint.write_text(re.sub(pattern, replacement, text, count=1))
                self.assert_kept(self.job, words)
        self.checkpoint.write_text(json.dumps(json.loads(text), indent=2))
        self.assertEqual(len(self.resumed(*self.job)), 3)

    def test_bad_usage(self):
        run = ["wtheta", *self.job, "--checkpoint"]
        self.assert_refused([*run, self.data], "the same file", status=2)
        self.assert_refused([*run, self.checkpoint, "--checkpoint-every=-1"], "seconds", status=2)
        self.assert_refused([*run[:-1], "--checkpoint-every=5"], "needs --checkpoint", status=2)
        self.assert_refused([*run, self.folder / "absent/file"], "cannot write")
        self.assert_refused([*run, "/dev/null"], "ordinary file")


if __name__ == "__main__":
    unittest.main()
