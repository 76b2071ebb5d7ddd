"""The Macaulay matrix of quadratic forms, as a black box.

The columns are the monomials of one degree, and a row is an equation times a monomial of two
degrees less. With `exterior`, squares are zero: in characteristic 2 that is the exterior algebra,
the equations are 2-forms, and the columns are subsets.

The matrix is never stored, and it is made smaller in three ways that keep its kernel.

- The equations are put in echelon form, so that the first quadratic monomials each lead just one.
- Most columns then lead some row, and those rows form a triangle. A vector on the other, standard,
  columns extends in one way so that the triangle's rows vanish. The black box extends it, and
  applies the remaining rows: it is a Schur complement, with only the standard columns.
- If the multiplier u is divisible by the leading monomial of f_i, the rows u f_j with j > i follow
  from the others by f_i f_j = f_j f_i, and are left out (Faugere's F5 criterion, in degree 2).

The rows that share a multiplier read the same columns, and belong to the first few equations. So
the product is a string of small dense products with one matrix of coefficients.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mayolab.solvers.black_box import kernel_by_elimination
from mayolab.solvers.budget import RunCost
from mayolab.solvers.forms import coefficient_rows
from mayolab.solvers.linear import Algebra, Elements
from mayolab.solvers.monomials import all_monomials, column_count, column_of, times_quadratic
from mayolab.solvers.native import WIDTH, aligned_zeros, padded

_BLOCKS_PER_TASK = 16


class MacaulayMatrix:
    """A `BlackBox` whose kernel, once `extended`, is the Macaulay matrix's at a degree >= 2."""

    def __init__(
        self, algebra: Algebra, forms: Elements, degree: int, exterior: bool = False
    ) -> None:
        self.algebra, self._arguments = algebra, (forms, degree, exterior)
        variables = forms.shape[1]
        echelon = algebra.echelon(coefficient_rows(algebra.field, forms, exterior))
        order = np.argsort(echelon.pivots)
        # Only an unbroken run of pivots gives a triangle whose rows can be taken by multiplier.
        leading = int((echelon.pivots[order] == np.arange(len(order))).sum())
        tails = echelon.rows()[order, leading:]
        if tails.shape[1] == 0:
            tails = np.zeros((len(order), 1), np.uint8)
        algebra.meter.reserve(
            shape_of(variables, len(order), degree, exterior).memory_bytes,
            f"the Macaulay matrix of degree {degree}",
        )
        self._layout = layout = _layout(variables, degree, exterior, leading, len(order))
        self.rows, self.columns = layout.other_rows, layout.standard
        self._weight = tails.shape[1]
        self.multiplications = len(layout.outputs) * self._weight
        self._words = algebra.kernels.prepared(algebra.field.negative(tails))
        self._table = aligned_zeros(len(layout.place) + self.rows, WIDTH)

    def __reduce__(self) -> tuple[Any, ...]:
        return MacaulayMatrix, (self.algebra, *self._arguments)

    def times(self, vectors: Elements) -> Elements:
        layout, width = self._layout, vectors.shape[1]
        self._table[: self.columns, :width] = vectors
        self.algebra.kernels.call(
            "gf_block_products",
            *(self._words, self._weight, self._table, layout.inputs, layout.first_row),
            *(layout.offsets, layout.outputs, layout.first_block, layout.after, len(layout.after)),
            self.algebra.threads_for(self.multiplications * WIDTH),
        )
        self.algebra.meter.spend(self.multiplications * width)
        return self._table[len(layout.place) :, :width]

    def extended(self, basis: Elements) -> Elements:
        """Vectors on the standard columns, extended to all, in the order of `column_of`."""
        place = self._layout.place[:-1]
        self.algebra.meter.reserve(len(basis) * len(place), "the kernel")
        result = np.empty((len(basis), len(place)), np.uint8)
        for top in range(0, len(basis), WIDTH):
            vectors = basis[top : top + WIDTH]
            self.times(vectors.T)
            result[top : top + WIDTH] = self._table[place, : len(vectors)].T
        return result


def kernel(algebra: Algebra, forms: Elements, degree: int, exterior: bool = False) -> Elements:
    """A basis of the kernel by elimination, as rows indexed by `column_of`."""
    count, variables, _ = forms.shape
    needed = cost(variables, count, degree, exterior).memory_bytes
    algebra.meter.reserve(needed, f"the Macaulay matrix of degree {degree}")
    matrix = MacaulayMatrix(algebra, forms, degree, exterior)
    return matrix.extended(kernel_by_elimination(matrix))


@dataclass(frozen=True)
class MacaulayShape:
    """The size of a `MacaulayMatrix` of generic equations. `rows` includes the triangle."""

    columns: int
    standard: int
    rows: int
    weight: int
    memory_bytes: int


@lru_cache(maxsize=4096)
def shape_of(variables: int, equations: int, degree: int, exterior: bool = False) -> MacaulayShape:
    def count(among: int, power: int) -> int:
        return column_count(among, power, exterior)

    quadratic, columns = count(variables, 2), count(variables, degree)
    equations, multipliers = min(equations, quadratic), count(variables, degree - 2)
    # The leading monomials are all those in the first `full` variables, and `part` in one more.
    full = max(f for f in range(variables + 1) if count(f, 2) <= equations)
    part, rest = equations - count(full, 2), variables - full
    standard = (
        count(rest, degree)
        + (full - part) * count(rest, degree - 1)
        + part * count(max(rest - 1, 0), degree - 1)
    )
    rows = equations * multipliers
    for last in range(min(full + 1, variables) * (degree >= 4)):
        # Each multiplier that starts with leading monomial i loses the equations after i.
        start, stop = count(last, 2), min(equations, count(last + 1, 2))
        lost = comb(equations - start, 2) - comb(equations - stop, 2)
        rows -= lost * count(variables - last - exterior, degree - 4)
    memory = WIDTH * rows + 32 * (rows + columns) + 16 * quadratic * multipliers
    return MacaulayShape(columns, standard, rows, max(1, quadratic - equations), memory)


def cost(variables: int, equations: int, degree: int, exterior: bool = False) -> RunCost:
    """The cost of `kernel` in the fixed model by which the attacks choose their settings."""
    shape = shape_of(variables, equations, degree, exterior)
    quadratic, standard = column_count(variables, 2, exterior), shape.standard
    equations, multipliers = (
        min(equations, quadratic),
        column_count(variables, degree - 2, exterior),
    )
    rows = equations * multipliers
    sparse = (shape.columns * padded(standard) + rows * WIDTH) * (quadratic - equations + 1)
    memory = 3 * standard**2 + 512 * shape.columns + 4 * quadratic * multipliers + 128 * rows
    # Memory access doubles the price of a sparse product, and each pivot has a fixed cost.
    return RunCost.of(2 * sparse + standard**3 // 2 + 300 * standard**2, memory)


@dataclass(frozen=True)
class _Layout:
    """The arguments of gf_block_products, which all systems of one shape share.

    Its table holds the standard columns, the other columns, a row of zeros, and the results of
    the rows outside the triangle. `place` is the table's row for each column, and then for zero.
    """

    standard: int
    other_rows: int
    place: NDArray[np.int32]
    inputs: NDArray[np.int32]
    first_row: NDArray[np.int32]
    offsets: NDArray[np.int32]
    outputs: NDArray[np.int32]
    first_block: NDArray[np.int32]
    after: NDArray[np.int32]


@lru_cache(maxsize=16)
def _layout(variables: int, degree: int, exterior: bool, leading: int, equations: int) -> _Layout:
    zero = column_count(variables, degree, exterior)
    multipliers = all_monomials(variables, degree - 2, exterior)
    products = times_quadratic(variables, degree, exterior)
    heights = np.full(len(multipliers), equations)
    if degree >= 4:
        divisor = column_of(multipliers[:, :2], exterior)
        heights = np.where(divisor < leading, divisor + 1, equations)
    # A column's row in the triangle is the one whose leading monomial is its first two variables.
    in_triangle = np.full(len(multipliers), leading)
    if degree >= 3:
        before = [column_count(v + 1 - exterior, 2, exterior) for v in range(variables)]
        in_triangle = np.minimum(np.array(before)[multipliers[:, 0]], leading)
    block, equation = np.nonzero(np.arange(leading) < in_triangle[:, None])
    writer = np.full(zero + 1, -1, np.int32)
    writer[products[block, equation]] = block

    stage = _stages(writer[products])
    order = np.argsort(stage, kind="stable")
    heights, in_triangle, stage = heights[order], in_triangle[order], stage[order]
    is_led = np.append(writer[:-1] >= 0, True)
    place = np.argsort(np.argsort(is_led, kind="stable")).astype(np.int32)
    products = place[products[order]]

    block, equation = np.nonzero(np.arange(equations) < heights[:, None])
    is_other = equation >= in_triangle[block]
    leads = np.full(len(block), zero, np.int32)
    has_lead = equation < leading
    leads[has_lead] = products[block[has_lead], equation[has_lead]]
    tails = products[:, leading:]
    starts = np.searchsorted(stage, stage)
    first_block = np.flatnonzero((np.arange(len(stage)) - starts) % _BLOCKS_PER_TASK == 0)
    arrays = (
        tails if tails.shape[1] else np.full((len(tails), 1), zero),
        np.append(0, np.cumsum(heights)),
        np.where(is_other, leads, zero),
        np.where(is_other, zero + np.cumsum(is_other), leads),
        np.append(first_block, len(stage)),
        np.searchsorted(first_block, starts[first_block]),
    )
    return _Layout(
        int((~is_led).sum()),
        int(is_other.sum()),
        place,
        *(np.ascontiguousarray(array, np.int32) for array in arrays),
    )


def _stages(writers: NDArray[np.int32]) -> NDArray[np.int16]:
    """Give each block a stage after those of the blocks whose results it reads. -1 is no block."""
    writers[writers == np.arange(len(writers))[:, None]] = -1
    stage = np.append(np.zeros(len(writers), np.int16), np.int16(-1))
    while ((later := stage[writers].max(axis=1, initial=-1) + 1) != stage[:-1]).any():
        stage[:-1] = later
    return stage[:-1]
