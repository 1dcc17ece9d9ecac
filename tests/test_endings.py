"""However a command ends, the file of -o is whole or as it was, and nothing else is left."""

import os
import random
import resource
import signal
import subprocess
import time
import unittest
from contextlib import suppress
from pathlib import Path

from command import BUILD, CommandTest, truewarp

READS = "".join(f">{i}\n{'ACGT' * 250}\n" for i in range(1000)).encode()
ENDLESS = 1000  # times READS is more than any job here may take in
# Makes every file system like NFS, where a draft needs a name.
NO_TMPFILE = """
#define _GNU_SOURCE
#include <errno.h>
#include <linux/fcntl.h>
int openat(int, const char *, int, ...);
int open(const char *path, int flags, int mode) {
    errno = EOPNOTSUPP;
    return (flags & O_TMPFILE) == O_TMPFILE ? -1 : openat(AT_FDCWD, path, flags, mode);
}
"""


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


class Endings(CommandTest):
    def setUp(self):
        super().setUp()
        self.target = self.file("target", ">t\nACGT\n")
        self.results = self.folder / "results"
        self.results.mkdir()
        self.output = self.file("results/out", "old")
        self.environment = os.environ

    def start(self, *arguments, **options):
        job = subprocess.Popen(
            [BUILD / "truewarp", *arguments, "--device=cpu"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=self.environment,
            **options,
        )
        self.addCleanup(job.communicate)
        self.addCleanup(job.kill)
        return job

    def feed_until_it_ends(self, job):
        with self.assertRaises(BrokenPipeError):
            for _ in range(ENDLESS):
                job.stdin.write(READS)
        return job.wait(), job.stderr.read()

    def assert_untouched(self):
        self.assertEqual(list(self.results.iterdir()), [self.output])
        self.assertEqual(self.output.read_text(), "old")

    def has_draft(self, job):
        with suppress(FileNotFoundError):
            files = [os.readlink(link) for link in Path(f"/proc/{job.pid}/fd").iterdir()]
            return any(file.startswith(str(self.results.resolve())) for file in files)
        return False

    def end_midway(self, ending):
        """A job starts with the signal's default, even if these tests run in the background."""
        restore = (
            None if ending == signal.SIGKILL else lambda: signal.signal(ending, signal.SIG_DFL)
        )
        job = self.start("edit", "-", self.target, "-o", self.output, preexec_fn=restore)
        for _ in range(40):
            job.stdin.write(READS)
        self.assertTrue(self.has_draft(job))
        job.send_signal(ending)
        self.assertEqual((job.wait(), job.stderr.read()), (-ending, b""))

    def test_signals(self):
        for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGPIPE):
            self.end_midway(ending)
            self.assert_untouched()

    def test_ctrl_c_within_a_kernel(self):
        generator = random.Random(1)
        files = [self.file(name, generator.randbytes(5_000_000).hex()) for name in "ab"]
        job = self.start(
            "edit",
            *files,
            "-o",
            self.output,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while job.poll() is None and not self.has_draft(job):
            time.sleep(0.01)
        time.sleep(0.3)
        job.send_signal(signal.SIGINT)
        self.assertEqual(job.wait(30), -signal.SIGINT)  # the work would take many minutes
        self.assert_untouched()

    def test_a_file_past_its_limit(self):
        job = self.start("edit", "-", self.target, "-o", self.output, preexec_fn=limit_file_size)
        status, message = self.feed_until_it_ends(job)
        self.assertEqual(status, 1)
        self.assertRegex(message, rb"^truewarp: \S+out: cannot write: File too large\n$")
        self.assert_untouched()

    def test_a_link_to_nothing_yet(self):
        link = self.folder / "link"
        link.symlink_to("results/new")
        job = self.start("edit", "-", self.target, "-o", link, preexec_fn=limit_file_size)
        self.assertEqual(self.feed_until_it_ends(job)[0], 1)
        self.assert_untouched()
        self.rows("edit", self.target, self.target, "-o", link, env=self.environment)
        self.assertEqual((self.results / "new").read_text(), "query\ttarget\tdistance\nt\tt\t0\n")
        self.assertEqual((self.results / "new").stat().st_mode, self.target.stat().st_mode)

    def test_sigkill(self):
        try:
            os.close(os.open(self.results, os.O_TMPFILE | os.O_WRONLY))
        except OSError:
            self.skipTest("this file system has no files without names")
        self.end_midway(signal.SIGKILL)
        self.assert_untouched()

    def test_a_full_disk_stops_the_stream(self):
        for arguments in (["edit"], ["search"], ["search", "--matrix"]):
            with open("/dev/full", "wb") as full:
                job = self.start(*arguments, "-", self.target, stdout=full)
            message = b"truewarp: standard output: cannot write: No space left on device\n"
            self.assertEqual(self.feed_until_it_ends(job), (1, message))

    def test_a_closed_pipe_is_quiet(self):
        for ignored, status in [(False, -signal.SIGPIPE), (True, 128 + signal.SIGPIPE)]:
            reader, writer = os.pipe()
            os.close(reader)
            options = {"stdout": writer, "restore_signals": not ignored}  # Python ignores it
            job = self.start("search", "-", self.target, **options)
            self.assertEqual(self.feed_until_it_ends(job), (status, b""))
            result = truewarp("sort", "-", stdin=b"2\n1\n", **options)
            self.assertEqual((result.returncode, result.stderr), (status, b""))
            os.close(writer)


class EndingsWithNamedDrafts(Endings):
    def setUp(self):
        super().setUp()
        shim = self.folder / "shim.so"
        subprocess.check_call(
            ["cc", "-shared", "-fPIC", "-o", shim, self.file("shim.c", NO_TMPFILE)]
        )
        self.environment = os.environ | {
            "LD_PRELOAD": str(shim),
            "ASAN_OPTIONS": "verify_asan_link_order=0",
        }

    def test_sigkill(self):
        self.end_midway(signal.SIGKILL)
        self.assertEqual(self.output.read_text(), "old")
        self.assertEqual(len(list(self.results.glob(".truewarp-*"))), 1)


if __name__ == "__main__":
    unittest.main()
