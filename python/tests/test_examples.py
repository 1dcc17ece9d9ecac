"""The examples: in examples/, in the docstrings, and in the manual."""

import doctest
import re
import subprocess
import sys

import truewarp
from support import ROOT, Test, main


def output(name):
    return subprocess.check_output([sys.executable, ROOT / "examples" / name], text=True)


class Examples(Test):
    def test_spelling(self):
        self.assertEqual(
            output("spelling.py").splitlines(),
            [
                "recieve: receive, relieve",
                "seperate: separate",
                "teh: the",
                "xylophone: nothing within 2 edits",
            ],
        )

    def test_cpg_islands(self):
        start, end = map(int, re.findall("[0-9]+", output("cpg_islands.py")))
        self.assertLess(abs(start - 20_000) + abs(end - 21_500), 100)

    def test_pitch(self):
        alone, decoded = map(int, re.findall("[0-9]+", output("pitch.py")))
        self.assertGreater(decoded, max(alone + 10, 90))

    def test_wtheta(self):
        self.assertEqual(
            output("wtheta.py").splitlines(),
            [
                "from 0.01 degrees: 16490 pairs, w = 2.012 +- 0.078",
                "from 0.1 degrees: 505417 pairs, w = 0.011 +- 0.009",
            ],
        )

    def test_docstrings(self):
        runner = doctest.DocTestRunner()
        for name in truewarp.__all__:
            text = getattr(truewarp, name).__doc__
            self.assertTrue(text, name)
            runner.run(
                doctest.DocTestParser().get_doctest(text, {"truewarp": truewarp}, name, None, 0)
            )
        self.assertEqual((runner.failures, runner.tries > 10), (0, True))

    def test_the_manual(self):
        for page in ("README.md", "docs/python.md"):
            text = (ROOT / page).read_text("utf-8").replace("```", "")
            result = doctest.DocTestRunner().run(
                doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
            )
            self.assertEqual((result.failed, result.attempted > 0), (0, True))


if __name__ == "__main__":
    main()
