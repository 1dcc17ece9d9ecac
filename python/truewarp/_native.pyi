"""The extension module. python/native/ gives the arguments of the calls that take a context."""

from typing import Any, Protocol

class _Call(Protocol):
    def __call__(self, context: object, /, *arguments: object) -> Any: ...

class GPUError(RuntimeError): ...

VERSION: str
MAX_LENGTH: int
MAX_BINS: int
MAX_PATCHES: int
MAX_PATCH_BINS: int

def Shortcut(function: object, keyword: str, /) -> Any: ...
def create() -> object: ...
def pack(
    strings: list[Any],
    first: int,
    count: int,
    offsets: object,
    symbols: object,
    room: int,
    size: int,
    /,
) -> int: ...

prepare: _Call
message: _Call
wait: _Call
info: _Call
steps: _Call
tune: _Call
selftest: _Call
edit: _Call
matrix: _Call
search: _Call
scan: _Call
compact: _Call
sort: _Call
max_plus: _Call
count_pairs: _Call
landy_szalay: _Call
find_patches: _Call
assign_patches: _Call
viterbi: _Call
