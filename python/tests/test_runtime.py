"""The GIL, Ctrl-C, progress, threads, forks, devices and the import."""

import contextlib
import io
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np

import truewarp
from support import DEVICE, ON, Test, main, sky, words

RANDOM = np.random.default_rng(0)
KEYS = RANDOM.integers(2**31, size=2_000_000)


def endless_calls():
    """Each would take many seconds on a GPU, and far longer on a CPU."""
    genomes = RANDOM.integers(4, size=(2, 30_000_000), dtype=np.uint8)
    reads = genomes[0].reshape(-1, 150)
    points = RANDOM.uniform(0, 80, 6_000_000), RANDOM.uniform(-80, 80, 6_000_000)
    transmat = RANDOM.random((2000, 2000))
    return {
        "selftest": truewarp.selftest,
        "edit": lambda **on: truewarp.edit_distance(*genomes, **on),
        "align": lambda **on: truewarp.align(*genomes, **on),
        "search": lambda **on: truewarp.search(
            reads, genomes[1], mode="infix", max_distance=30, **on
        ),
        "pairs": lambda **on: truewarp.pair_counts(points, bins=np.arange(0, 180, 0.01), **on),
        "viterbi": lambda **on: truewarp.viterbi(
            genomes[0], transmat, emissionprob=transmat[:, :4], **on
        ),
    }


def threaded_work(device):
    strings = words(1, 2000)
    found = truewarp.sort(KEYS, threads=4, device=device)
    return int(found[1000]), int(truewarp.cdist(strings, threads=4, device=device).sum())


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


class Runtime(Test):
    @classmethod
    def setUpClass(cls):
        cls.endless = endless_calls()

    def test_another_thread_runs_during_a_call_and_ctrl_c_ends_it(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for name, call in self.endless.items():
            with self.subTest(name), self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
                call(**ON)
            self.assert_same(truewarp.sort([2, 1], **ON), [1, 2])

    def test_progress_may_call_the_package_and_may_cancel(self):
        seen = []

        def watch(fraction):
            seen.append(fraction)
            self.assert_same(truewarp.scan([1, 2], device="cpu"), [1, 3])
            if len(seen) == 3:
                raise LookupError("enough")

        with ThreadPoolExecutor() as pool, self.assertRaisesRegex(LookupError, "enough"):
            pool.submit(self.endless["edit"], progress=watch, **ON).result()
        self.assertEqual((len(seen), seen), (3, sorted(seen)))

    def test_progress_rises_to_one_over_several_counts(self):
        seen = []
        truewarp.wtheta(
            sky(1, 9000),
            sky(2, 20_000),
            bins=np.arange(0, 9, 0.01),
            patches=4,
            progress=seen.append,
            **ON,
        )
        self.assertEqual((seen, seen[-1]), (sorted(seen), 1))

    def test_the_progress_line(self):
        for quiet_seconds, expected in ((-1, "\rsort: 100%\n"), (1000, "")):
            with (
                mock.patch("truewarp._progress.QUIET_SECONDS", quiet_seconds),
                contextlib.redirect_stderr(io.StringIO()) as shown,
            ):
                truewarp.sort([1], progress=True, device="cpu")
            self.assertEqual(shown.getvalue(), expected)

    def test_a_budget_of_gpu_memory_changes_no_result(self):
        with truewarp.gpu_memory(1 << 20):
            self.assert_same(truewarp.sort(KEYS, **ON), np.sort(KEYS))
            if DEVICE == "cuda":
                with truewarp.gpu_memory(100), self.assertRaisesRegex(MemoryError, "there are 100"):
                    truewarp.sort(KEYS, **ON)
        with self.assertRaisesRegex(ValueError, "size"), truewarp.gpu_memory(0):
            pass

    def test_several_threads(self):
        expected = threaded_work("cpu")
        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(threaded_work, [DEVICE] * 8)), [expected] * 8)

    def test_a_fork_after_threads_and_the_gpu_have_worked(self):
        expected = threaded_work(DEVICE), threaded_work("cpu")
        with multiprocessing.get_context("fork").Pool(2) as pool:
            self.assertEqual(
                tuple(pool.map_async(threaded_work, ["auto", "cpu"]).get(120)), expected
            )
            with self.assertRaisesRegex(truewarp.GPUError, "spawn" if DEVICE == "cuda" else ""):
                pool.apply_async(threaded_work, ["cuda:0" if DEVICE == "cuda" else "cuda:999"]).get(
                    120
                )
        self.assertEqual(threaded_work(DEVICE), expected[0])

    def test_python_exits_while_a_daemon_thread_computes(self):
        code = f"""
import threading, time, numpy, truewarp
genomes = numpy.random.default_rng(0).integers(4, size=(2, 30_000_000), dtype="uint8")
work = lambda: truewarp.edit_distance(*genomes, device="{DEVICE}")
threading.Thread(target=work, daemon=True).start()
time.sleep(1)"""
        self.assertEqual(python(code).stderr, "")

    def test_the_import_and_a_small_call_load_little(self):
        code = """
import sys, numpy
before = set(sys.modules)
import truewarp
truewarp.edit_distance("a", "b"), truewarp.sort([2, 1])
print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
print("libcuda" in open("/proc/self/maps").read())"""
        packages, has_driver = python(code).stdout.splitlines()
        self.assertEqual((set(packages.split()) - {"numpy"}, has_driver), ({"truewarp"}, "False"))

    def test_explain_shows_the_device(self):
        with truewarp.explain() as outer:
            truewarp.scan(KEYS, **ON)
            with truewarp.explain() as inner:
                truewarp.sort(KEYS, **ON)
        truewarp.release_memory()
        truewarp.sort(KEYS, **ON)
        self.assertEqual({step.device for step in outer}, {DEVICE})
        self.assertEqual((outer[-len(inner) :], len(outer) > len(inner)), (inner, True))

    def test_info(self):
        info = truewarp.info(**ON)
        self.assertEqual(
            (bool(info.gpu), bool(info.gpu_problem)), (DEVICE == "cuda", DEVICE == "cpu")
        )
        self.assertIn(info.instruction_set, ("portable", "avx2", "avx512"))

    def test_tuning_is_read_by_later_calls(self):
        with (
            tempfile.TemporaryDirectory() as folder,
            mock.patch.dict(os.environ, XDG_CACHE_HOME=folder),
        ):
            code = (
                "import truewarp; truewarp.tune(device='cpu'); print(truewarp.info().cpu_profile)"
            )
            self.assertTrue(python(code).stdout.startswith(folder))

    @unittest.skipIf("LD_PRELOAD" in os.environ, "it is slow under a sanitizer, and C runs it")
    def test_the_selftest(self):
        seen = []
        verdicts = truewarp.selftest(device="cpu", progress=seen.append)
        self.assertEqual((seen, seen[0] < 1), (sorted(seen), True))
        self.assertEqual({verdict.outcome for verdict in verdicts}, {"passed", "skipped"})

    def test_refusals(self):
        for kind, message, options in [
            (ValueError, "device must", {"device": "gpu"}),
            (truewarp.GPUError, "GPU|driver", {"device": "cuda:999"}),
            (ValueError, "threads", {"threads": 0}),
            (TypeError, "progress", {"progress": "yes"}),
        ]:
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                truewarp.sort([1], **options)


if __name__ == "__main__":
    main()
