"""wtheta under mpirun writes what one process does, and shares checkpoints with it."""

from command import BUILD
from ranks import main, mpirun
from sky import SkyTest, kill_midway, scatter

OPTIONS = ["--bins=log:0.05:2:6", "--weights=weight"]
FILES = {"-o": "w.tsv", "--covariance": "c.tsv", "--plot": "w.svg", "--save-counts": "n.json"}


class Ranks(SkyTest):
    def setUp(self):
        super().setUp()
        self.data, self.randoms, self.other = (
            self.catalogue(name, scatter(size, size) * [1, 1, 0.37, 1])
            for name, size in [("data", 900), ("randoms", 3000), ("other", 1100)]
        )
        self.survey = [self.data, "--randoms", self.randoms, *OPTIONS]

    def shared(self, ranks, *arguments):
        result = mpirun(ranks, "wtheta", *arguments)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return result.stdout.decode()

    def take_files(self, names):
        contents = [(self.folder / name).read_bytes() for name in names]
        for name in names:
            (self.folder / name).unlink()
        return contents

    def test_every_file_is_that_of_one_process(self):
        files = FILES | {"--checkpoint": "checkpoint.json"}
        job = [*self.survey, "--patches=6"]
        job += [word for option, name in files.items() for word in (option, self.folder / name)]
        self.output(*job)
        expected = self.take_files(files.values())
        for ranks, interval in (1, 300), (2, 300), (3, 0):
            with self.subTest(ranks=ranks):
                self.assertEqual(self.shared(ranks, *job, f"--checkpoint-every={interval}"), "")
                self.assertEqual(self.take_files(files.values()), expected)

    def test_cross_correlation_with_saved_counts(self):
        saved = self.folder / "counts.json"
        job = [*self.survey, "--patches=patch", "--randoms2", self.other, "--data2"]
        expected = self.output(*job, self.other, "--save-counts", saved)
        self.assertEqual(self.shared(3, *job, self.other), expected)
        expected = self.output(*job, self.data)
        self.assertEqual(self.shared(2, *job, self.data, "--counts", saved), expected)

    def test_more_ranks_than_points(self):
        job = [self.file("two", "1 2\n1 2.5\n"), OPTIONS[0]]
        self.assertEqual(self.shared(3, *job), self.output(*job))

    def test_ranks_resume_what_one_process_began(self):
        checkpoint = self.folder / "checkpoint.json"
        job = [self.data, "--randoms", self.catalogue("many", scatter(3, 30_000)), *OPTIONS]
        kill_midway([BUILD / "truewarp", "wtheta", *job], checkpoint)
        result = mpirun(3, "wtheta", *job, "--checkpoint", checkpoint, "--explain")
        self.assertEqual(result.stdout.decode(), self.output(*job))
        self.assertEqual(result.stderr.count(b"rr: resumed"), 1)

    def test_a_damaged_checkpoint_ends_the_job(self):
        checkpoint = self.file("checkpoint.json", "{")
        result = mpirun(2, "wtheta", *self.survey, "--checkpoint", checkpoint)
        self.assertEqual((result.returncode, result.stdout), (1, b""))
        self.assertEqual(result.stderr.count(b"is damaged"), 1)
        self.assertEqual(checkpoint.read_text(), "{")


if __name__ == "__main__":
    main()
