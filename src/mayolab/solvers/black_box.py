"""Matrices that are known only by their products, and their kernels by elimination."""

from typing import Protocol

import numpy as np

from mayolab.solvers.linear import Algebra, Elements, Indices, identity
from mayolab.solvers.native import WIDTH, aligned_zeros

SPARE_ROWS = 32
# With fewer entries than this, compressing the rows costs more than it saves.
_SMALL_MATRIX = 2**16
# A sparse multiplication takes about as long as this many dense ones.
_SPARSE_PRICE = 16


class BlackBox(Protocol):
    """A matrix of any shape. To be used on a cluster, it must be possible to pickle it."""

    algebra: Algebra
    rows: int
    columns: int
    multiplications: int  # In the product with one vector.

    def times(self, vectors: Elements) -> Elements:
        """The product with at most 64 columns, counted by the algebra's meter.

        The result may be overwritten by the next call.
        """
        ...


class SparseMatrix:
    """A stored matrix. Entries that share a position are added.

    >>> from mayolab.solvers.budget import Budget, Meter
    >>> rows, columns, values = np.array([[0, 0, 1], [0, 1, 1], [2, 3, 4]])
    >>> matrix = SparseMatrix(Algebra(7, Meter(Budget())), (2, 2), rows, columns, values)
    >>> matrix.times(np.array([[1], [2]], np.uint8)).tolist()
    [[1], [1]]
    """

    def __init__(
        self,
        algebra: Algebra,
        shape: tuple[int, int],
        rows: Indices,
        columns: Indices,
        values: Indices,
    ) -> None:
        self.algebra, (self.rows, self.columns) = algebra, shape
        for numbers, bound in zip((rows, columns, values), (*shape, algebra.q), strict=True):
            if len(numbers) != len(rows) or ((numbers < 0) | (numbers >= min(bound, 2**31))).any():
                raise ValueError("an entry lies outside the matrix or the field")
        order = np.argsort(rows, kind="stable")
        self._first_entry = np.searchsorted(rows[order], np.arange(self.rows + 1)).astype(np.int64)
        self._columns = columns[order].astype(np.int32)
        self._values, self.multiplications = values[order].astype(np.uint8), len(order)

    def times(self, vectors: Elements, result: Elements | None = None) -> Elements:
        """`result` is room for 64 columns, which saves allocating it."""
        width, entries = vectors.shape[1], self.multiplications
        result = aligned_zeros(self.rows, WIDTH) if result is None else result
        if len(vectors) != self.columns or width > WIDTH or result.shape != (self.rows, WIDTH):
            raise ValueError(f"the vectors have the wrong shape {vectors.shape}")
        strips = np.pad(vectors, ((0, 0), (0, WIDTH - width))) if width < WIDTH else vectors
        self.algebra.kernels.call(
            "gf_sparse_product",
            *(result, self._first_entry, self._columns, self._values, np.ascontiguousarray(strips)),
            *(self.rows, self.algebra.threads_for(_SPARSE_PRICE * WIDTH * entries)),
        )
        self.algebra.meter.spend(entries * width)
        return result[:, :width]


def compression(
    algebra: Algebra, rng: np.random.Generator, rows: int, height: int, weight: int
) -> SparseMatrix:
    """A random `height` by `rows` matrix, to multiply a matrix of so many rows from the left.

    It shuffles and scales the rows, and adds each surplus row to `weight` others. That can only
    enlarge the kernel, and seldom does so by much.
    """
    kept, surplus = np.split(rng.permutation(rows), [min(rows, height)])
    sources = np.concatenate([kept, np.repeat(surplus, weight)])
    targets = np.concatenate(
        [np.arange(len(kept)), rng.integers(height, size=weight * len(surplus))]
    )
    values = rng.integers(1, algebra.q, size=len(sources))
    return SparseMatrix(algebra, (height, rows), targets, sources, values)


def kernel_by_elimination(matrix: BlackBox) -> Elements:
    """A basis of the right kernel, exactly. The memory is quadratic in the number of columns."""
    algebra, columns = matrix.algebra, matrix.columns
    height = columns + SPARE_ROWS
    if matrix.rows <= height or matrix.rows * columns <= _SMALL_MATRIX:
        return algebra.kernel(_products(matrix, None))
    fewer_rows = compression(algebra, np.random.default_rng(0), matrix.rows, height, 3)
    return kernel_within(matrix, algebra.kernel(_products(matrix, None, fewer_rows)))


def kernel_within(matrix: BlackBox, basis: Elements) -> Elements:
    """A basis of the kernel vectors in the span of independent vectors."""
    images = _products(matrix, basis)
    if not images.any():
        return basis
    return matrix.algebra.product(matrix.algebra.kernel(images), basis)


def _products(matrix: BlackBox, basis: Elements | None, left: BlackBox | None = None) -> Elements:
    """The matrix `left` times `matrix` times the transposed `basis`. None is the identity."""
    count, height = matrix.columns if basis is None else len(basis), (left or matrix).rows
    matrix.algebra.meter.reserve(3 * height * count, "a dense matrix")
    result = np.empty((height, count), np.uint8)
    for start in range(0, count, WIDTH):
        stop = min(start + WIDTH, count)
        if basis is None:
            vectors = np.zeros((count, stop - start), np.uint8)
            vectors[start:stop] = identity(stop - start)
        else:
            vectors = basis[start:stop].T
        images = matrix.times(vectors)
        result[:, start:stop] = left.times(images) if left else images
    return result
