"""--save-counts and --counts of truewarp wtheta."""

import json
import re
import unittest

import numpy as np

from command import ROOT, truewarp
from sky import GALAXIES, RANDOMS, SkyTest, scatter

OPTIONS = ["--bins=log:0.1:3:5", "--weights=weight", "--patches=5"]


class SavedCounts(SkyTest):
    def setUp(self):
        super().setUp()
        self.data, self.randoms, self.other, self.more = (
            self.catalogue(name, scatter(seed, 300) * [1, 1, 0.37, 1])
            for seed, name in enumerate(["data", "randoms", "other", "more"])
        )
        self.survey = [self.data, "--randoms", self.randoms]
        self.saved = self.folder / "counts.json"
        self.output(*self.survey, *OPTIONS, "--save-counts", self.saved)

    def reused(self, *arguments, saved=None):
        """The terms that a run reuses, which must change no byte of its results."""
        result = truewarp("wtheta", *arguments, "--counts", saved or self.saved, "--explain")
        self.assertEqual(result.stdout.decode(), self.output(*arguments), result.stderr)
        return re.findall(r"(\w+): reused", result.stderr.decode())

    def assert_not_reusable(self, arguments, *words):
        self.assert_refused(["wtheta", *arguments, "--counts", self.saved], "counts.json", *words)

    def test_everything_is_reused(self):
        self.assertEqual(self.reused(*self.survey, *OPTIONS), ["rr", "dr", "dd"])
        again = self.folder / "again.json"
        self.output(*self.survey, *OPTIONS, "--counts", self.saved, "--save-counts", again)
        self.assertEqual(again.read_bytes(), self.saved.read_bytes())

    def test_rr_serves_other_data(self):
        self.assertEqual(self.reused(self.other, *self.survey[1:], *OPTIONS), ["rr"])

    def test_cross_correlation_and_gzip(self):
        packed = self.folder / "cross.json.gz"
        common = [*self.survey, *OPTIONS, "--randoms2", self.more, "--data2"]
        self.output(*common, self.other, "--save-counts", packed)
        self.assertEqual(self.reused(*common, self.other, saved=packed), ["rr", "dr", "rd", "dd"])
        self.assertEqual(self.reused(*common, self.data, saved=packed), ["rr", "dr"])
        self.assert_not_reusable([*common, self.other], "an autocorrelation")

    def test_dd_alone(self):
        self.output(self.data, OPTIONS[0], "--save-counts", self.saved)
        self.assertEqual(self.reused(self.data, OPTIONS[0]), ["dd"])
        self.assertEqual(self.reused(*self.survey, OPTIONS[0]), ["dd"])
        self.assert_not_reusable([self.other, OPTIONS[0]], "other data")

    def test_version_1_still_opens(self):
        options = ["--bins=log:0.01:1:4", "--weights=weight", "--patches=4"]
        sample = ROOT / "tests/data/counts_v1.json"
        reused = self.reused(GALAXIES, "--randoms", RANDOMS, *options, saved=sample)
        self.assertEqual(reused, ["rr", "dr", "dd"])

    def test_other_settings_are_refused(self):
        for change, words in [
            (["--bins=log:0.1:3:6"], "other bins: 5 of them, not 6"),
            (["--bins=log:0.1:3.0000000000000004:5"], "other bins: edge"),
            (["--bin-unit=arcmin"], "other bins: edge 0"),
            (["--patches=4"], "other patches: 5 of them, not 4"),
            (["--seed=1"], "other patches"),
        ]:
            with self.subTest(words):
                self.assert_not_reusable([*self.survey, *OPTIONS, *change], words)
        for weights in [], ["--weights=dec"]:
            self.assert_not_reusable([*self.survey, *OPTIONS[::2], *weights], "other weights")
        self.assert_not_reusable([*self.survey, *OPTIONS[:2]], "other patches")

    def test_any_change_to_the_randoms_is_refused(self):
        options = [*OPTIONS[:2], "--patches=patch"]
        self.output(*self.survey, *options, "--save-counts", self.saved)
        points = scatter(1, 300) * [1, 1, 0.37, 1]
        changes = [(points[1:], "other randoms"), (points[::-1], "other randoms")]
        for column, words in enumerate(["other randoms"] * 2 + ["other weights", "other patches"]):
            changed = points.copy()
            value = points[-1, column]
            changed[-1, column] = np.nextafter(value, 0.1) if column < 3 else 3 * (value != 3)
            changes.append((changed, words))
        for changed, words in changes:
            self.catalogue("randoms", changed)
            self.assert_not_reusable([*self.survey, *options], words)

    def test_what_the_options_show_is_refused_before_catalogues_are_read(self):
        empty = self.file("empty", "")
        self.assert_not_reusable([empty, "--randoms", empty, OPTIONS[0]], "other patches")
        self.assert_not_reusable([empty, "--data2", empty, OPTIONS[0]], "an autocorrelation")

    def test_a_reformatted_file_is_sound(self):
        self.saved.write_text(json.dumps(json.loads(self.saved.read_text()), indent=2))
        self.assertEqual(self.reused(*self.survey, *OPTIONS), ["rr", "dr", "dd"])

    def test_damage_and_later_versions_are_refused(self):
        text = self.saved.read_text()
        for pattern, replacement, words in [
            (r".{50}$", "", "is damaged"),
            (r"(?s).*", "", "is damaged"),
            (r"(?s).*", "[]", "not a file from --save-counts"),
            (r'"version":1', '"version":2', "version 2"),
            (r'"version":1,', "", "damaged, in 'version'"),
            (r'"edges":\[[^,]*', '"edges":[null', "damaged, in 'edges'"),
            (r'"patches":5', '"patches":"5"', "damaged, in 'patches'"),
            (r'"positions"', '"places"', "damaged, in 'catalogues'"),
            (r'"pairs":\[\[', '"pairs":[[1', "damaged, in 'rr'"),
            (r'"weighted":\[\[[^,]*,', '"weighted":[[', "damaged, in 'rr'"),
            (r'"norms":\[', '"norms":[1', "damaged, in 'rr'"),
            (r'"dd"', '"xx"', "damaged, in 'dd'"),
        ]:
            with self.subTest(pattern):
                self.saved.write_text(re.sub(pattern, replacement, text, count=1))
                self.assert_not_reusable([*self.survey, *OPTIONS], words)


if __name__ == "__main__":
    unittest.main()
