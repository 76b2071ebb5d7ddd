"""Build and load the C kernels for one field and one target."""

import ctypes
from functools import cache
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mayolab._errors import CompilationError
from mayolab.c_bridge.build import build_helper
from mayolab.c_bridge.targets import Target
from mayolab.solvers.fields import Elements, FiniteField

WIDTH = 64  # As in field.h.
KERNELS = Path(__file__).with_name("kernels")

# The result, then the arguments after the field: p for a pointer, and s for a size.
_PROTOTYPES = {
    "gf_multiply_add": (None, "ppspppssssss"),
    "gf_prepare": (None, "ppss"),
    "gf_block_products": (None, "pspppppppss"),
    "gf_sparse_product": (None, "pppppss"),
    "gf_reduce": (ctypes.c_uint64, "psssssp"),
}


def kind_of(field: FiniteField) -> str:
    """The macro of field.h that selects the field's arithmetic."""
    if field.is_binary:
        return "NIBBLE_FIELD" if field.q <= 16 else "BYTE_FIELD"
    return "SMALL_PRIME" if field.q < 128 else "LARGE_PRIME"


class Kernels:
    """The functions of linear.c, bound to one field."""

    def __init__(self, field: FiniteField, target: Target) -> None:
        target.require_native()
        flags = (*target.flags, "-pthread", f"-D{kind_of(field)}")
        path = build_helper([KERNELS / "linear.c"], flags, sorted(KERNELS.glob("*.h")))
        self._library = ctypes.CDLL(str(path))
        types = {"p": ctypes.c_void_p, "s": ctypes.c_size_t}
        for name, (result, letters) in _PROTOTYPES.items():
            function = getattr(self._library, name)
            function.restype, function.argtypes = result, [types[each] for each in "p" + letters]
        self._library.gf_prepared_bytes.restype = ctypes.c_size_t
        self._library.gf_prepared_bytes.argtypes = [ctypes.c_size_t] * 2
        self._field = field_struct(field)
        self._field_address = address(self._field)
        self._check(field, target)

    def call(self, name: str, *arguments: NDArray[Any] | int | None) -> Any:
        """Call a function, with the field first, and with each array as its address."""
        plain = (address(each) if isinstance(each, np.ndarray) else each for each in arguments)
        return getattr(self._library, name)(self._field_address, *plain)

    def prepared(self, matrix: Elements) -> Elements:
        """A matrix in the form that gf_block_products takes."""
        words = aligned_zeros(self._library.gf_prepared_bytes(*matrix.shape))
        self.call("gf_prepare", words, np.ascontiguousarray(matrix), *matrix.shape)
        return words

    def _check(self, field: FiniteField, target: Target) -> None:
        """A wrong product would read as "no solution", so each build must first prove itself."""
        rows, inner, columns = 23, 75, 70
        rng = np.random.default_rng(0)
        a, b = (rng.integers(field.q, size=(inner, n), dtype=np.uint8) for n in (rows, columns))
        c = np.zeros((rows, columns), np.uint8)
        operands = c, None, columns, a.T.copy(), b, None, columns
        self.call("gf_multiply_add", *operands, rows, inner, columns, 0, 1)
        if (c != field.sum(field.times[a[:, :, None], b[:, None]], 0)).any():
            raise CompilationError(
                f"the {target.name} build of the solver multiplies wrongly over {field}: "
                "set CC to another compiler, or choose another back end"
            )


kernels = cache(Kernels)


def address(array: NDArray[Any]) -> int:
    """Where the elements start. The caller must keep the array alive while C uses it."""
    if not array.flags.c_contiguous:
        raise ValueError("the C kernels take contiguous arrays")
    return array.ctypes.data


def padded(length: int) -> int:
    return -(-length // WIDTH) * WIDTH


def aligned_zeros(*shape: int) -> Elements:
    """Zeros in padded rows that start on a cache line, so that no vector load spans two."""
    shape = (*shape[:-1], padded(shape[-1]))
    room = np.zeros(prod(shape) + WIDTH, np.uint8)
    start = -address(room) % WIDTH
    return room[start : start + prod(shape)].reshape(shape)


def field_struct(field: FiniteField) -> Elements:
    """The bytes of field.h's `field`."""
    q, kind = field.q, kind_of(field)
    times = np.pad(field.times, (0, 256 - q))
    low, high = times[:, :16], times[:, ::16]
    if kind == "NIBBLE_FIELD":
        pairs = (low[None, :16] | low[:16, None] << 4).reshape(256, 16)
        products = np.pad(np.hstack([pairs, pairs]).ravel(), (0, 256 * 32))
    else:
        products = np.hstack([low, low, high, high])
    # GF2P8AFFINEQB takes the row for bit i of the result from byte 7 - i.
    bits = np.unpackbits(times[:, None, 1 << np.arange(8)], axis=1)
    bit_matrices = np.packbits(bits, axis=2, bitorder="little")
    quotients = (256 * np.arange(256) // q).astype(np.uint8)
    # The most that one step can add to a signed 16-bit sum, which a fold leaves below q.
    step = {"SMALL_PRIME": (q - 1) ** 2, "LARGE_PRIME": 16 * (q - 1)}.get(kind, 1)
    constants = np.array([q, round(2**15 / q), (2**15 - q) // step], np.uint16)
    tables = products, bit_matrices, np.pad(field.inverse, (0, 256 - q)), quotients, constants
    data = np.frombuffer(b"".join(table.tobytes() for table in tables), np.uint8)
    struct = aligned_zeros(len(data))
    struct[: len(data)] = data
    return struct
