"""The command under drivers and GPUs that cannot be used."""

import os
import random
import unittest

from command import BUILD, CommandTest, has_gpu, truewarp

CAUSES = {
    "old driver": "the NVIDIA driver is too old",
    "hidden GPU": "the NVIDIA driver did not start: no device",
    "old GPU": "older than compute capability 7.5",
    "full GPU": "out of GPU memory",
    "failing kernels": "the GPU failed in cuLaunchKernel",
}


def broken(fault):
    folder = BUILD / "tests/broken_driver"
    path = f"{folder}:{os.environ.get('LD_LIBRARY_PATH', folder)}"
    return {**os.environ, "LD_LIBRARY_PATH": path, "BROKEN_DRIVER": fault}


class Drivers(CommandTest):
    def setUp(self):
        """A job for which `auto` wants the GPU."""
        super().setUp()
        draw = random.Random(1)
        pair = [f">{name}\n{''.join(draw.choices('ACGT', k=400_000))}\n" for name in "ab"]
        self.job = ["edit", self.file("a", pair[0]), self.file("b", pair[1]), "--threads=1"]

    def test_cuda_names_the_cause(self):
        for fault, cause in CAUSES.items():
            with self.subTest(fault):
                result = truewarp(*self.job, "--device=cuda", env=broken(fault))
                self.assertEqual((result.returncode, result.stdout), (1, b""))
                self.assertIn(cause, result.stderr.decode())

    def test_auto_gives_the_answer_of_the_cpu(self):
        right = truewarp(*self.job, "--device=cpu").stdout
        for fault, cause in CAUSES.items():
            with self.subTest(fault):
                result = truewarp(*self.job, env=broken(fault))
                self.assertEqual((result.returncode, result.stdout), (0, right))
                warning = f"^truewarp: warning: .*{cause}.*; the CPU did the work instead\n$"
                self.assertRegex(result.stderr.decode(), "^$" if fault == "hidden GPU" else warning)

    def test_no_driver_or_no_visible_gpu(self):
        hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
        self.assertEqual(len(self.rows(*self.job, env=hidden)), 1)
        result = truewarp(*self.job, "--device=cuda", env=hidden)
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"did not start" if has_gpu() else b"NVIDIA driver", result.stderr)

    def test_the_budget_is_a_size(self):
        self.assert_refused([*self.job, "--gpu-memory=lots"], "--gpu-memory", "500M", status=2)
        result = truewarp(*self.job, "--device=cuda", "--gpu-memory=1K", env=broken(""))
        self.assertIn("need 65536 bytes, and there are 1024", result.stderr.decode())


if __name__ == "__main__":
    unittest.main()
