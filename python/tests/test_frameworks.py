"""Arrays on the GPU, of the library that the argument names: torch, cupy or jax."""

import contextlib
import ctypes
import os
import sys
import unittest
from unittest import mock

import numpy as np

import truewarp
from support import Test, distributions, main, need, need_device, sky, words

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
NAME = sys.argv[1]
need_device()
library = need(NAME)
RANDOM = np.random.default_rng(0)
KEYS = RANDOM.integers(-1000, 1000, 100_000, np.int32)

if NAME == "torch":
    xp, Array, Stream = library, library.Tensor, library.cuda.Stream
    using, address = library.cuda.stream, library.Tensor.data_ptr
elif NAME == "cupy":
    xp, Array, Stream = library, library.ndarray, lambda: library.cuda.Stream(non_blocking=True)
    using, address = lambda stream: stream, lambda array: array.data.ptr
else:
    xp, Array, Stream = library.numpy, library.Array, lambda: None
    using, address = contextlib.nullcontext, lambda array: array.unsafe_buffer_pointer()


def gpu(array):
    with library.enable_x64(True) if NAME == "jax" else contextlib.nullcontext():
        return xp.tensor(array, device="cuda") if NAME == "torch" else xp.asarray(array)


def host(array):
    return (
        array.cpu().numpy()
        if NAME == "torch"
        else array.get()
        if NAME == "cupy"
        else np.asarray(array)
    )


def column_major(array):
    if NAME != "jax":
        return gpu(array.T.copy()).T
    from jax.experimental.layout import Format, Layout

    placed = gpu(array)
    return library.device_put(placed, Format(Layout((1, 0)), placed.sharding))


def address_in(capsule):
    """A DLTensor has its data at byte 0, and their offset at byte 40."""
    pointer = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_uint64), ctypes.py_object, ctypes.c_char_p)
    words = pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    return words[0] + words[5]


def slow_zero(matrix):
    """A zero that the GPU takes a good part of a second to find."""
    for _ in range(20):
        matrix = matrix @ matrix
    return matrix[0, 0].int() if NAME == "torch" else matrix[0, 0].astype("int32")


class Frameworks(Test):
    def assert_on_gpu(self, found, expected):
        self.assertIsInstance(found, Array)
        self.assertEqual(tuple(found.__dlpack_device__()), (2, 0))
        self.assert_same(host(found), expected)

    def compare(self, function, *arrays, **options):
        expected = function(*arrays, **options, device="cpu")
        placed = [gpu(array) for array in arrays]
        found = function(*placed, **options)
        for pair in (
            zip(found, expected, strict=True) if isinstance(found, tuple) else [(found, expected)]
        ):
            self.assert_on_gpu(*pair)
        for pair in zip(placed, arrays, strict=True):
            self.assert_on_gpu(*pair)

    def test_numbers(self):
        for kind in ("int32", "float32", "int64", "float64", "int16", "float16", "uint32"):
            for keys in (KEYS.astype(kind), KEYS[:0].astype(kind), KEYS[:1].astype(kind)):
                with self.subTest(kind, count=len(keys)):
                    for function in (
                        truewarp.scan,
                        truewarp.sort,
                        truewarp.argsort,
                        truewarp.compact,
                    ):
                        self.compare(function, keys)
                    self.compare(truewarp.partition, keys, keys > 5, indices=True)
                    self.compare(truewarp.sort_pairs, keys, KEYS[: len(keys)], descending=True)
        self.compare(truewarp.argsort, KEYS.reshape(10, 10, -1))
        self.compare(truewarp.scan, KEYS, offsets=[0, 7, len(KEYS)])
        self.compare(truewarp.max_plus, KEYS.reshape(-1, 1000), KEYS.reshape(1000, -1))

    def test_views(self):
        keys = gpu(KEYS)
        self.assert_on_gpu(truewarp.scan(keys[1:]), KEYS[1:].cumsum())
        self.assert_on_gpu(truewarp.sort(keys[::3]), np.sort(KEYS[::3]))
        self.assert_on_gpu(truewarp.sort(keys.reshape(100, -1).T), np.sort(KEYS.reshape(100, -1).T))

    def test_columns_first_in_memory(self):
        reads = RANDOM.integers(4, size=(50, 30), dtype=np.uint8)
        for function, array in ((truewarp.sort, KEYS.reshape(100, -1)), (truewarp.cdist, reads)):
            self.assert_on_gpu(function(column_major(array)), function(array, device="cpu"))

    def test_nothing_is_copied(self):
        keys = gpu(KEYS)
        with (
            mock.patch.object(truewarp._native, "scan", wraps=truewarp._native.scan) as call,
            truewarp.explain() as steps,
        ):
            sums = truewarp.scan(keys)
        passed = call.call_args.args[3], call.call_args.args[-1]
        self.assertEqual([*map(address_in, passed)], [address(keys), address(sums)])
        self.assertEqual([step.name for step in steps if "copy" in step.name], [])

    def test_no_array_is_copied_to_change_its_shape(self):
        reads, likelihoods = gpu(np.ones((3, 9), np.uint8)), gpu(np.ones((3, 9, 2), np.float32))
        for name, function, batch, other in (
            ("edit", truewarp.edit_distance, reads, reads),
            ("viterbi", truewarp.viterbi, likelihoods, np.eye(2)),
            ("viterbi", truewarp.viterbi, gpu(np.ones(9, np.float32)), np.eye(1)),
        ):
            native = getattr(truewarp._native, name)
            with mock.patch.object(truewarp._native, name, wraps=native) as call:
                function(batch, other)
            capsules = [each for each in call.call_args.args[1:] if "dltensor" in repr(each)]
            self.assertIn(address(batch), [*map(address_in, capsules)])

    def test_results_are_arrays_of_their_own(self):
        first, second = (truewarp.argsort(gpu(np.array(keys))) for keys in ([2, 1], [1, 2]))
        self.assert_on_gpu(gpu(KEYS)[first], KEYS[[1, 0]])
        self.assert_on_gpu(second, [0, 1])
        self.assertEqual(host(first).dtype, np.int32 if NAME == "jax" else np.int64)

    def test_the_order_of_a_stream(self):
        """The input is not ready when the call is made, and the result is used at once."""
        keys, zeros = gpu(KEYS), gpu(np.zeros((8192, 8192), np.float32))
        host(truewarp.scan(truewarp.sort(keys + (slow_zero(zeros) + 1))) * 2)  # loads the kernels
        for turn, stream in enumerate([Stream(), Stream()], 1):
            with using(stream):
                found = truewarp.scan(truewarp.sort(keys + (slow_zero(zeros) + turn))) * 2
                if NAME != "jax":
                    self.assertFalse(stream.query() if NAME == "torch" else stream.done)
                self.assert_on_gpu(found, np.sort(KEYS + turn).cumsum() * 2)

    def test_strings(self):
        reads = RANDOM.integers(4, size=(2, 300, 50), dtype=np.uint8)
        for options in ({}, {"max_distance": 27}, {"mode": "infix"}):
            self.compare(truewarp.edit_distance, *reads, **options)
            self.compare(truewarp.edit_distance, reads[0, 0], reads[1].astype(np.int32), **options)
        self.compare(truewarp.cdist, *reads, dtype="uint8")
        rows = [gpu(row.astype(np.int32)) for row in reads[0, :3]]
        self.assert_same(truewarp.cdist(rows), truewarp.cdist(reads[0, :3]))
        self.assertEqual(
            truewarp.edit_distance(*map(gpu, reads[:, 0])), truewarp.edit_distance(*reads[:, 0])
        )
        found, expected = (
            truewarp.align(gpu(reads[0, 0]), gpu(reads[1])),
            truewarp.align(reads[0, 0], reads[1]),
        )
        self.assert_on_gpu(found.end, expected.end)
        self.assertEqual(found.cigar, expected.cigar)

    def test_packed_strings_and_text_from_the_host(self):
        texts = words(1, 200, "ab€")
        packed = truewarp.Strings.pack(texts)
        placed = truewarp.Strings(gpu(packed.symbols), gpu(packed.offsets))
        self.assert_on_gpu(truewarp.cdist(placed, ["ab", ""]), truewarp.cdist(texts, ["ab", ""]))
        self.assert_same(
            truewarp.search(placed, top=2).target, truewarp.search(texts, top=2).target
        )

    def test_viterbi(self):
        transmat, emissions = distributions(RANDOM, 20, 20), distributions(RANDOM, 20, 4)
        for kind in ("float32", "float64"):
            self.compare(
                truewarp.viterbi, RANDOM.random((5, 99, 20)).astype(kind), transmat.astype(kind)
            )
        symbols = RANDOM.integers(4, size=500)
        self.compare(
            truewarp.viterbi, symbols, transmat=transmat, emissionprob=emissions, lengths=[1, 499]
        )
        self.compare(
            truewarp.viterbi,
            RANDOM.random((2, 9, 4)),
            transmat=transmat,
            means=emissions,
            covars=np.array([np.eye(4)] * 20),
        )
        ragged = [symbols[:7], symbols[7:]]
        found = truewarp.viterbi([gpu(each) for each in ragged], transmat, emissionprob=emissions)
        alone = truewarp.viterbi(gpu(ragged[1]), transmat, emissionprob=emissions)
        expected = truewarp.viterbi(ragged[1], transmat, emissionprob=emissions, device="cpu")
        self.assert_on_gpu(found.path[1], expected.path)
        self.assertEqual(alone.log_probability, expected.log_probability)
        named = {"emissionprob": emissions, "symbols": [10, 11, 12, 13]}
        found = truewarp.viterbi([gpu(each + 10) for each in ragged], transmat, **named)
        self.assert_on_gpu(found.path[1], expected.path)

    def test_the_sky(self):
        data, randoms, options = sky(1, 2000), sky(2, 5000), {"bins": [0.1, 1, 3], "patches": 4}
        found = truewarp.wtheta(tuple(map(gpu, data)), randoms, **options)
        expected = truewarp.wtheta(data, randoms, **options, device="cpu")
        self.assert_same(found.covariance, expected.covariance)
        centres = truewarp.find_patches(tuple(map(gpu, data)), 3)
        labels = truewarp.assign_patches(tuple(map(gpu, data)), (gpu(centres.ra), centres.dec))
        self.assert_on_gpu(labels, truewarp.assign_patches(data, centres))
        counts = truewarp.pair_counts((*data, None, labels), bins=gpu(np.array([0.1, 1, 3])))
        self.assert_same(counts.pairs, expected.dd.pairs)

    def test_out(self):
        keys = gpu(KEYS)
        if NAME == "jax":
            self.assertRaisesRegex(ValueError, "JAX", truewarp.sort, keys, out=keys)
        else:
            self.assertIs(truewarp.sort(keys, out=keys), keys)
            self.assert_on_gpu(keys, np.sort(KEYS))
            self.assertRaisesRegex(ValueError, "out must", truewarp.sort, keys, out=KEYS.copy())
        self.assertRaisesRegex(ValueError, "out must", truewarp.sort, KEYS, out=keys)

    def test_another_device_is_refused(self):
        for device in ("cpu", "cuda:1"):
            self.assertRaisesRegex(ValueError, "on GPU 0", truewarp.sort, gpu(KEYS), device=device)

    @unittest.skipUnless(NAME == "torch", "it is for PyTorch")
    def test_tensors_with_gradients_in_bfloat16_or_on_the_cpu(self):
        values = xp.tensor([3, 1, 2], dtype=xp.bfloat16, device="cuda", requires_grad=True)
        found = truewarp.sort(values, device=values.device)
        self.assertEqual((found.tolist(), found.dtype), ([1, 2, 3], xp.bfloat16))
        self.assert_same(truewarp.sort(xp.tensor([2, 1])), [1, 2])


if __name__ == "__main__":
    main()
