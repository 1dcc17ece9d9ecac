"""Exact parallel algorithms for NVIDIA GPUs and SIMD CPUs.

Strings   edit_distance, align, cdist, search
Models    viterbi, max_plus
The sky   pair_counts, wtheta, find_patches, assign_patches
Numbers   scan, compact, partition, sort, argsort, sort_pairs
Machines  info, explain, tune, selftest, gpu_memory, release_memory

Results are the same bits on every device. The computations take these keywords:

device    "auto", "cpu", "cuda" or "cuda:N". "auto" starts the GPU only for a job that repays it
threads   the most CPU threads; None follows OMP_NUM_THREADS
progress  True for a line on standard error, or a function to call with the fraction done

If an argument is a PyTorch, CuPy or JAX array on a GPU, the work is done there, and the results are
arrays of the same library. truewarp.compat has drop-ins for other packages' functions.
"""

from . import _native
from ._catalogues import Catalogue, assign_patches, find_patches
from ._compact import Partition, compact, partition
from ._edit import Alignment, align, cdist, edit_distance
from ._job import Step, explain, gpu_memory, release_memory
from ._machine import Info, Verdict, info, selftest, tune
from ._native import GPUError
from ._numbers import argsort, max_plus, scan, sort, sort_pairs
from ._pairs import Correlation, PairCounts, pair_counts, wtheta
from ._search import Hits, search
from ._strings import Strings
from ._viterbi import Decoding, NoPathError, viterbi

__version__ = _native.VERSION

__all__ = [
    "Alignment",
    "Catalogue",
    "Correlation",
    "Decoding",
    "GPUError",
    "Hits",
    "Info",
    "NoPathError",
    "PairCounts",
    "Partition",
    "Step",
    "Strings",
    "Verdict",
    "align",
    "argsort",
    "assign_patches",
    "cdist",
    "compact",
    "edit_distance",
    "explain",
    "find_patches",
    "gpu_memory",
    "info",
    "max_plus",
    "pair_counts",
    "partition",
    "release_memory",
    "scan",
    "search",
    "selftest",
    "sort",
    "sort_pairs",
    "tune",
    "viterbi",
    "wtheta",
]

# Pickles and tracebacks then name the package, and survive a change to its private modules.
for _name in __all__:
    globals()[_name].__module__ = __name__
