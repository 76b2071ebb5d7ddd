"""Block Wiedemann for a user's own matrix."""

from typing import Any

import numpy as np

from mayolab._errors import InputError, shorten, whole_number
from mayolab._parallel import worker_count
from mayolab._progress import on_terminal
from mayolab.solvers.black_box import BlackBox, SparseMatrix
from mayolab.solvers.budget import Budget, Meter, OutOfBudget
from mayolab.solvers.fields import Elements, FiniteField
from mayolab.solvers.linear import Algebra
from mayolab.solvers.wiedemann import FoundKernel, Supervision, block_wiedemann

# Of a matrix that is only a function, the cost is unknown. This many entries in a column are taken.
_ASSUMED_WEIGHT = 200


def sparse_kernel(
    matrix: Any,
    field: FiniteField | int,
    *,
    seed: int = 0,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> FoundKernel:
    """Find the right kernel of a large matrix by block Wiedemann.

    Args:
        matrix: a sparse matrix of SciPy, whose entries are the field's elements as integers. Or any
            object with a `shape` and a method `times(vectors)`, which multiplies it by an array of
            bytes with at most 64 columns.
        field: the field, or its size.
        seed: fixes the random choices.
        jobs: the number of threads; by default, one for each core.
        budget: limits on time and memory; by default, an hour and 4 GiB.

    Returns:
        `basis`, an array whose rows are checked kernel vectors, and `complete`. That is false if
        the kernel has nearly 64 dimensions or more, or if the budget ran out.
    """
    meter = Meter(budget or Budget(seconds=3600))
    algebra = Algebra(field, meter, threads=worker_count(jobs, None))
    if (seed := whole_number("the seed", seed)) < 0:
        raise InputError("the seed must be 0 or more")
    box: BlackBox
    if hasattr(matrix, "tocoo"):
        entries = matrix.tocoo()
        values = np.asarray(entries.data)
        if ((values % 1 != 0) | (values < 0) | (values >= algebra.q)).any():
            raise InputError(f"the entries must be integers from 0 to {algebra.q - 1}")
        box = SparseMatrix(algebra, entries.shape, entries.row, entries.col, values)
    elif hasattr(matrix, "shape") and hasattr(matrix, "times"):
        box = _Function(algebra, matrix)
    else:
        raise InputError(
            f"give a sparse matrix, or one with shape and times, not {shorten(matrix)}"
        )
    try:
        return block_wiedemann(box, seed, Supervision(on_terminal))
    except OutOfBudget:
        return FoundKernel(np.zeros((0, box.columns), np.uint8), False)


class _Function:
    def __init__(self, algebra: Algebra, matrix: Any) -> None:
        self.algebra, self._matrix = algebra, matrix
        self.rows, self.columns = map(int, matrix.shape)
        self.multiplications = _ASSUMED_WEIGHT * self.columns

    def times(self, vectors: Elements) -> Elements:
        result, shape = (
            np.asarray(self._matrix.times(vectors.copy())),
            (self.rows, vectors.shape[1]),
        )
        if result.shape != shape or result.dtype.kind not in "iu":
            raise InputError(f"times must return an array of integers of shape {shape}")
        if ((result < 0) | (result >= self.algebra.q)).any():
            raise InputError(f"times must return integers from 0 to {self.algebra.q - 1}")
        return result.astype(np.uint8)
