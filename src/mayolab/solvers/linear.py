"""Dense linear algebra over small fields, on NumPy arrays of bytes.

Products and eliminations run in kernels/linear.c, in pieces short enough to be interrupted.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mayolab.c_bridge.targets import Target, resolve_target
from mayolab.solvers.budget import Meter
from mayolab.solvers.fields import Elements as Elements
from mayolab.solvers.fields import FiniteField
from mayolab.solvers.native import aligned_zeros, kernels, padded

Indices = NDArray[np.integer[Any]]

_UNBLOCKED_ROWS = 64
_UNBLOCKED_BYTES = 2**16
_ROWS_PER_CALL = 960
# Less work than this takes about as long as starting a thread.
_MULTIPLICATIONS_PER_THREAD = 2**25


@dataclass(frozen=True)
class Echelon:
    """A reduced basis: row i is 1 at pivots[i], 0 at the other pivots and rest[i] at `free`."""

    pivots: Indices
    free: Indices
    rest: Elements

    def rows(self) -> Elements:
        return _with_identity(self.pivots, self.free, self.rest)


class Algebra:
    """Arithmetic in one field, whose multiplications a meter counts. Sets of vectors are rows.

    >>> from mayolab.solvers.budget import Budget
    >>> Algebra(16, Meter(Budget())).kernel(np.array([[1, 2], [2, 4]], np.uint8)).tolist()
    [[2, 1]]
    """

    def __init__(
        self,
        field: FiniteField | int,
        meter: Meter,
        target: Target | str = "auto",
        threads: int = 1,
    ) -> None:
        self.field = field if isinstance(field, FiniteField) else FiniteField(field)
        self.q, self.times, self.inverse = self.field.q, self.field.times, self.field.inverse
        self.meter, self.target, self.threads = meter, target, threads
        self.kernels = kernels(
            self.field, resolve_target(target) if isinstance(target, str) else target
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets one thread, and for "auto" the best kernels of its own machine."""
        return Algebra, (self.field, self.meter, self.target)

    def threads_for(self, multiplications: int) -> int:
        return max(1, min(self.threads, multiplications // _MULTIPLICATIONS_PER_THREAD))

    def random(self, rng: np.random.Generator, *shape: int) -> Elements:
        return rng.integers(self.q, size=shape, dtype=np.uint8)

    def multiply(self, left: Elements, right: Elements) -> Elements:
        """The product element by element, with broadcasting."""
        result: Elements = self.times[left, right]
        self.meter.spend(result.size)
        return result

    def product(
        self, left: Elements, right: Elements, subtract_from: Elements | None = None
    ) -> Elements:
        """The matrix product. `left` may be a vector or a stack. `subtract_from` is used up."""
        inner, columns = right.shape
        shape, subtract = (*left.shape[:-1], columns), subtract_from is not None
        result = np.ascontiguousarray(subtract_from) if subtract else np.zeros(shape, np.uint8)
        if left.shape[-1] != inner or result.shape != shape:
            raise ValueError(f"shapes {left.shape}, {right.shape} and {result.shape} do not fit")
        if left.size == 0 or result.size == 0:
            return result
        rows, sums = np.ascontiguousarray(left).reshape(-1, inner), result.reshape(-1, columns)
        right = np.ascontiguousarray(right)
        for top in range(0, len(rows), _ROWS_PER_CALL):
            height = min(_ROWS_PER_CALL, len(rows) - top)
            operands = sums[top:], None, columns, rows[top:], right, None, columns
            self._multiply_add(operands, height, inner, columns, subtract)
        return result

    def subtract_rows(
        self,
        memory: Elements,
        targets: Indices,
        coefficients: Elements,
        sources: Indices,
        length: int,
    ) -> None:
        """In place, subtract combinations of the source rows from the target rows.

        A row is `length` elements, which start at a row of the two-dimensional `memory`.
        """
        unit = memory.shape[1]
        starts = np.concatenate([targets, sources])
        if starts.min() < 0 or int(starts.max()) * unit + length > memory.size or len(memory) >> 31:
            raise ValueError("a row lies outside the array")
        operands = (
            *(memory, targets.astype(np.int32), unit, np.ascontiguousarray(coefficients)),
            *(memory, sources.astype(np.int32), unit),
        )
        self._multiply_add(operands, len(targets), len(sources), length, True)

    def _multiply_add(
        self, operands: tuple[Any, ...], rows: int, inner: int, columns: int, subtract: bool
    ) -> None:
        count = rows * inner * columns
        sizes = rows, inner, columns, subtract, self.threads_for(count)
        self.kernels.call("gf_multiply_add", *operands, *sizes)
        self.meter.spend(count)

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
        reduced = aligned_zeros(count, rows, length)
        reduced[:, :, :length] = stack
        is_pivot = np.zeros((count, columns), np.bool_)
        sizes = count, rows, padded(length), length, columns
        self.meter.spend(self.kernels.call("gf_reduce", reduced, *sizes, is_pivot))
        return reduced[:, :, :length], is_pivot

    def kernel(self, matrix: Elements) -> Elements:
        """A basis of the vectors x with matrix x = 0."""
        echelon = self.echelon(matrix)
        return _with_identity(echelon.free, echelon.pivots, self.field.negative(echelon.rest.T))

    def span(self, vectors: Elements) -> Elements:
        """A basis of the span."""
        return self.echelon(vectors).rows()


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
