"""Build and load elimination.c."""

import ctypes
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from mayolab.c_bridge.build import build_helper
from mayolab.c_bridge.targets import resolve_target

BLOCK = 64  # As in elimination.c.

_POINTER, _SIZE = ctypes.c_void_p, ctypes.c_size_t
_PROTOTYPES = {
    "gf_multiply_add": (None, [_POINTER] * 4 + [_SIZE] * 3),
    "gf_substitute": (
        None,
        [_POINTER, *[_POINTER, _SIZE] * 3, _POINTER, _POINTER, _SIZE, _POINTER],
    ),
    "gf_reduce": (ctypes.c_uint64, [_POINTER] * 2 + [_SIZE] * 5 + [_POINTER]),
}


@cache
def kernels(target_name: str) -> ctypes.CDLL:
    """The library for a native target of the signers, or for `auto`."""
    target = resolve_target(target_name)
    target.require_native()
    library = ctypes.CDLL(
        str(build_helper([Path(__file__).with_name("elimination.c")], target.flags))
    )
    for name, (result, arguments) in _PROTOTYPES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


def address(array: NDArray[Any]) -> int:
    """Where the elements start. The caller must keep the array alive while C uses it."""
    if not array.flags.c_contiguous:
        raise ValueError("the C kernels take contiguous arrays")
    return array.ctypes.data
