"""What the tests of truewarp viterbi share."""

import io
import json

import numpy as np

from command import ROOT, CommandTest, truewarp

GC_CONTENT = ROOT / "examples/data/gc_content.json"
LAMBDA = ROOT / "examples/data/lambda_virus.fa.gz"
STICKY = [[0.9, 0.1], [0.2, 0.8]]


def best_path(start, transitions, scores, end=0.0):
    """The textbook recurrence on log scores: the path, and its score."""
    best, pointers = start + scores[0], []
    for row in scores[1:]:
        sums = best[:, None] + transitions
        pointers.append(sums.argmax(0))
        best = sums.max(0) + row
    best = best + end
    path = [int(best.argmax())]
    for pointer in reversed(pointers):
        path.append(int(pointer[path[-1]]))
    return path[::-1], best.max()


def echo(symbols):
    """A model whose path is the index of each symbol. Missing data gives state 0."""
    count = symbols if isinstance(symbols, int) else len(symbols)
    named = {} if isinstance(symbols, int) else {"symbols": symbols}
    return {"transmat": np.ones((count, count)), "emissionprob": np.eye(count), **named}


def npy(array):
    saved = io.BytesIO()
    np.save(saved, array)
    return saved.getvalue()


class MarkovTest(CommandTest):
    common_options = ("--device=cpu",)

    def command(self, model, observed, *options):
        """A model may be a dict or text, and observations an array or text, in place of a path."""
        if isinstance(model, dict):
            model = json.dumps(model, default=lambda array: array.tolist())
        if isinstance(observed, np.ndarray):
            observed = npy(observed)
        files = [
            self.file(name, given) if isinstance(given, (str, bytes)) else given
            for name, given in (("model.json", model), ("observed", observed))
        ]
        return ["viterbi", *files, *self.common_options, *options]

    def output(self, *arguments):
        result = truewarp(*self.command(*arguments))
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return result.stdout.decode()

    def table(self, *arguments):
        return self.rows(*self.command(*arguments))

    def paths(self, *arguments):
        lines = self.output(*arguments, "--format=path").splitlines()
        return [[int(state) for state in line.split()] for line in lines]

    def scores(self, *arguments):
        return [float(row[2]) for row in self.table(*arguments, "--format=summary")]

    def assert_decodes(self, arguments, expected):
        """`expected` has a path and its score for each sequence."""
        self.assertEqual(self.paths(*arguments), [path for path, _ in expected])
        np.testing.assert_allclose(self.scores(*arguments), [score for _, score in expected], 1e-10)

    def refused(self, arguments, *words, status=1):
        self.assert_refused(self.command(*arguments), *words, status=status)
