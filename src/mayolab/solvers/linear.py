"""Linear algebra over GF(16) and GF(256) on NumPy arrays of bytes.

An element is the integer whose bits are its coefficients, as in keys and signatures, so addition
is XOR. Products and eliminations run in elimination.c, in pieces short enough to be interrupted.
"""

import ctypes
from dataclasses import dataclass
from functools import cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mayolab._errors import InputError
from mayolab._fields import MODULI
from mayolab.solvers.budget import Meter
from mayolab.solvers.native import BLOCK, address, kernels

Elements = NDArray[np.uint8]
Indices = NDArray[np.integer[Any]]

_UNBLOCKED_ROWS = 64
_UNBLOCKED_BYTES = 2**18
_ROWS_PER_CALL = 1024


@dataclass(frozen=True)
class Echelon:
    """A reduced basis: row i is 1 at pivots[i], 0 at the other pivots and rest[i] at `free`."""

    pivots: Indices
    free: Indices
    rest: Elements

    def rows(self) -> Elements:
        return _with_identity(self.pivots, self.free, self.rest)

    def kernel(self) -> Elements:
        return _with_identity(self.free, self.pivots, self.rest.T)


class Algebra:
    """Arithmetic in one field, whose multiplications a meter counts. Sets of vectors are rows.

    >>> from mayolab.solvers.budget import Budget
    >>> Algebra(16, Meter(Budget())).kernel(np.array([[1, 2], [2, 4]], np.uint8)).tolist()
    [[2, 1]]
    """

    def __init__(self, q: int, meter: Meter, target: str = "auto") -> None:
        if q not in MODULI:
            raise InputError(f"attacks run over GF(16) and GF(256) only, not q = {q}")
        self.q, self.meter = q, meter
        self.times, self.inverse, self._tables = _field_tables(q)
        self._field = ctypes.c_void_p(self._tables.ctypes.data)
        self._kernels = kernels(target)

    def random(self, rng: np.random.Generator, *shape: int) -> Elements:
        return rng.integers(self.q, size=shape, dtype=np.uint8)

    def multiply(self, left: Elements, right: Elements) -> Elements:
        """The product element by element, with broadcasting."""
        result: Elements = self.times[left, right]
        self.meter.spend(result.size)
        return result

    def product(self, left: Elements, right: Elements, add_to: Elements | None = None) -> Elements:
        """The matrix product. `left` may be a vector or a stack; `add_to` may be overwritten."""
        inner, columns = right.shape
        shape = (*left.shape[:-1], columns)
        result = np.zeros(shape, np.uint8) if add_to is None else np.ascontiguousarray(add_to)
        if left.shape[-1] != inner or result.shape != shape:
            raise ValueError(f"shapes {left.shape}, {right.shape} and {result.shape} do not fit")
        if left.size == 0 or result.size == 0:
            return result
        rows, sums = np.ascontiguousarray(left).reshape(-1, inner), result.reshape(-1, columns)
        right = np.ascontiguousarray(right)
        for top in range(0, len(rows), _ROWS_PER_CALL):
            height = min(_ROWS_PER_CALL, len(rows) - top)
            matrices = address(sums[top:]), address(rows[top:]), address(right)
            self._kernels.gf_multiply_add(self._field, *matrices, height, inner, columns)
            self.meter.spend(height * inner * columns)
        return result

    def echelon(self, matrix: Elements) -> Echelon:
        """Reduce the top half, then the bottom by it, so that most of the work is in products."""
        rows, columns = matrix.shape
        if rows <= _UNBLOCKED_ROWS or matrix.size <= _UNBLOCKED_BYTES:
            reduced, is_pivot = self.reduce_each(matrix[None], columns)
            pivots, free = is_pivot[0].nonzero()[0], (~is_pivot[0]).nonzero()[0]
            return Echelon(pivots, free, _columns(reduced[0, : len(pivots)], free))
        upper, lower = matrix[: rows // 2], matrix[rows // 2 :]
        top = self.echelon(upper)
        bottom = self.echelon(
            self.product(_columns(lower, top.pivots), top.rest, _columns(lower, top.free))
        )
        rest = self.product(
            _columns(top.rest, bottom.pivots), bottom.rest, _columns(top.rest, bottom.free)
        )
        pivots = np.concatenate([top.pivots, top.free[bottom.pivots]])
        return Echelon(pivots, top.free[bottom.free], np.concatenate([rest, bottom.rest]))

    def reduce_each(self, stack: Elements, columns: int) -> tuple[Elements, NDArray[np.bool_]]:
        """Reduce many matrices in their first `columns` columns; also say which are pivots."""
        count, rows, length = stack.shape
        reduced = padded_zeros(count, rows, length)
        reduced[:, :, :length] = stack
        is_pivot = np.zeros((count, columns), np.bool_)
        sizes = count, rows, padded(length), length, columns
        self.meter.spend(
            self._kernels.gf_reduce(self._field, address(reduced), *sizes, address(is_pivot))
        )
        return reduced[:, :, :length], is_pivot

    def kernel(self, matrix: Elements) -> Elements:
        """A basis of the vectors x with matrix x = 0."""
        return self.echelon(matrix).kernel()

    def span(self, vectors: Elements) -> Elements:
        """A basis of the span."""
        return self.echelon(vectors).rows()

    def substitute(
        self,
        table: Elements,
        steps: NDArray[np.int32],
        products: NDArray[np.int32],
        terms: NDArray[np.int32],
        coefficients: Elements,
    ) -> None:
        """Call gf_substitute of elimination.c. The caller counts its multiplications."""
        weight = terms.shape[1]
        offsets = np.empty(weight, np.uintp)
        self._kernels.gf_substitute(
            self._field,
            *(address(table), table.shape[1], address(steps), len(steps)),
            *(address(products), products.shape[1], address(terms), address(coefficients)),
            *(weight, address(offsets)),
        )


def padded_zeros(*shape: int) -> Elements:
    """Zeros in padded rows that start on a block, so that no vector load spans two cache lines."""
    shape = (*shape[:-1], padded(shape[-1]))
    room = np.zeros(prod(shape) + BLOCK, np.uint8)
    start = -address(room) % BLOCK
    return room[start : start + prod(shape)].reshape(shape)


def padded(length: int) -> int:
    return -(-length // BLOCK) * BLOCK


def identity(size: int) -> Elements:
    return np.eye(size, dtype=np.uint8)


def _columns(matrix: Elements, chosen: Indices) -> Elements:
    """Copy some columns. Pivots mostly come in long runs, which are copied whole."""
    if len(matrix) * len(chosen) > _UNBLOCKED_BYTES:
        runs = np.split(chosen, np.flatnonzero(np.diff(chosen) != 1) + 1)
        if 32 * len(runs) < len(chosen):
            return np.hstack([matrix[:, run[0] : run[-1] + 1] for run in runs])
    return matrix.take(chosen, axis=1)


def _with_identity(ones: Indices, others: Indices, rest: Elements) -> Elements:
    rows = np.zeros((len(ones), len(ones) + len(others)), np.uint8)
    rows[np.arange(len(ones)), ones] = 1
    rows[:, others] = rest
    return rows


@cache
def _field_tables(q: int) -> tuple[Elements, Elements, Elements]:
    """The products, the inverses (0 for 0), and the bytes of elimination.c's `field`."""
    products = np.zeros((256, 256), np.uint8)
    elements = shifted = np.arange(q)
    for bit in range(q.bit_length() - 1):
        products[:q, :q] ^= np.outer(shifted, elements >> bit & 1).astype(np.uint8)
        shifted = shifted << 1 ^ (shifted >= q // 2) * MODULI[q]
    inverses = np.argmax(products == 1, axis=1).astype(np.uint8)
    # GF2P8AFFINEQB takes the row for bit i of the result from byte 7 - i.
    bits = np.unpackbits(products[:, None, 1 << np.arange(8)], axis=1)
    bit_matrices = np.packbits(bits, axis=2, bitorder="little")
    fields = products[:, :16], products[:, ::16], bit_matrices, inverses
    return products[:q, :q].copy(), inverses[:q], np.concatenate([f.ravel() for f in fields])
