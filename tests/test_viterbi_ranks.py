"""truewarp-mpi viterbi gives what one process gives."""

import numpy as np

from command import truewarp
from markov import STICKY, MarkovTest
from ranks import main, mpirun

# No state emits a T.
MODEL = {
    "transmat": STICKY,
    "emissionprob": [[0.7, 0.2, 0.1, 0], [0.1, 0.2, 0.7, 0]],
    "symbols": "ACGT",
}


def fasta(lengths, dead=()):
    random = np.random.default_rng(1)
    letters = np.frombuffer(b"ACG", "u1")
    return b"".join(
        b">s%d\n%s%s\n" % (i, random.choice(letters, length).tobytes(), b"T" * (i in dead))
        for i, length in enumerate(lengths)
    )


def own_messages(result):
    """mpirun adds a report of its own to a status that is not 0."""
    return [line for line in result.stderr.splitlines() if line.startswith(b"truewarp")]


class Ranks(MarkovTest):
    def check(self, model, observed, *options, status=0, files=(), ranks=(1, 2, 3)):
        def outcome(result):
            written = [path.read_bytes() for path in files]
            for path in files:
                path.unlink()
            return result.returncode, result.stdout, own_messages(result), written

        command = self.command(model, observed, *options)
        alone = outcome(truewarp(*command))
        self.assertEqual(alone[0], status, alone[2])
        for count in ranks:
            with self.subTest(ranks=count, options=options):
                self.assertEqual(outcome(mpirun(count, *command)), alone)

    def test_formats(self):
        observed = fasta([300, 0, 5, 1000, 70, 0] * 20)
        self.check(MODEL, observed)
        for name in ("bed", "path", "summary"):
            self.check(MODEL, observed, "--format", name, ranks=[3])

    def test_fewer_sequences_than_ranks(self):
        plot = self.folder / "paths.svg"
        self.check(MODEL, fasta([50]), "--plot", plot, files=[plot])
        self.check(MODEL, fasta([0, 0]), ranks=[3])

    def test_arrays_and_a_table_with_its_warning(self):
        model = {"transmat": STICKY}
        self.check(model, np.random.default_rng(2).random((7, 40, 2)), ranks=[3])
        self.check(model, "0,1\n0.9,0.1\n", ranks=[2])

    def test_the_status_tells_of_a_dead_end_on_any_rank(self):
        self.check(MODEL, fasta([50] * 3, dead={2}), status=1, ranks=[3])

    def test_several_batches_with_dead_ends_and_a_plot(self):
        output, plot = self.folder / "paths.tsv", self.folder / "paths.svg"
        observed = fasta([100] * 6000 + [900_000] * 12, dead={*range(0, 6012, 2)})
        options = ("--format=summary", "-o", output, "--plot", plot)
        self.check(MODEL, observed, *options, status=1, files=[output, plot])

    def test_bad_input_is_reported_once(self):
        result = mpirun(3, *self.command(MODEL, ">a\nAC\n>b\nAX\n"))
        self.assertEqual((result.returncode, result.stdout, len(own_messages(result))), (1, b"", 1))
        self.assertIn(b"record 2 (b), position 1: 'X'", result.stderr)


if __name__ == "__main__":
    main()
