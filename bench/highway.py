"""Highway's vqsort. As a program, this installs it from conda-forge in the build folder given."""

import asyncio
import ctypes as c
import sys
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from library import address

VERSION = "1.4.0"
MANGLED = {"int32": "i", "uint32": "j", "float32": "f", "int64": "l", "uint64": "m", "float64": "d"}


def library_path(build: Path) -> Path:
    return build / "highway" / "lib" / f"libhwy_contrib.so.{VERSION}"


class VQSort:
    def __init__(self, build: Path) -> None:
        self.library = c.CDLL(str(library_path(build)))

    def function(self, keys: NDArray[Any]) -> Any:
        """hwy::VQSort(T *, size_t, hwy::SortAscending). The empty tag takes no register."""
        return self.library[f"_ZN3hwy6VQSortEP{MANGLED[keys.dtype.name]}mNS_13SortAscendingE"]

    def __call__(self, keys: NDArray[Any]) -> None:
        self.function(keys)(address(keys), c.c_size_t(len(keys)))


async def install(build: Path) -> None:
    import rattler

    packages = await rattler.solve(
        ["conda-forge"], [f"libhwy=={VERSION}"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, build.resolve() / "highway", show_progress=False)


if __name__ == "__main__" and not library_path(Path(sys.argv[1])).exists():
    asyncio.run(install(Path(sys.argv[1])))
