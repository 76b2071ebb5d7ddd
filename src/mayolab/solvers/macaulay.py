"""The exact right kernel of a Macaulay matrix of quadratic forms.

The columns are the monomials of one degree, and a row is an equation times a monomial of two
degrees less. With `exterior`, squares are zero: in characteristic 2 that is the exterior algebra,
the equations are 2-forms, and the columns are subsets.

The matrix is never stored. Once the equations are in echelon form, most columns lead some row, and
those rows form a sparse triangle. Substituting through it leaves a dense matrix on the other,
standard, columns, and only that is eliminated.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from mayolab.solvers.budget import RunCost
from mayolab.solvers.linear import (
    Algebra,
    Elements,
    Indices,
    identity,
    padded,
    padded_zeros,
)

_STRIP = 256
_SPARE_ROWS = 32


def column_count(variables: int, degree: int, exterior: bool = False) -> int:
    """The number of monomials of a degree."""
    if degree <= 0:
        return int(degree == 0)
    return comb(variables if exterior else variables + degree - 1, degree)


def column_of(monomials: Indices, exterior: bool = False) -> Indices:
    """Number monomials, given as sorted variables on the last axis, in reverse lexicographic order.

    >>> column_of(np.array([[0, 0], [0, 1], [1, 1], [0, 2]])).tolist()
    [0, 1, 2, 3]
    """
    total = np.zeros(monomials.shape[:-1], np.int64)
    variables = range(int(monomials.max(initial=0)) + 1)
    for place in range(monomials.shape[-1]):
        earlier = np.array([column_count(v, place + 1, exterior) for v in variables])
        total += earlier[monomials[..., place]]
    return total


@lru_cache(maxsize=64)
def times_variable(variables: int, degree: int, exterior: bool = False) -> NDArray[np.int32]:
    """For each monomial of degree - 1 and each variable, the column of their product.

    A product that is zero gets the column after the last, and an extra last row keeps it there.
    """
    lower = _monomials(variables, degree - 1, exterior)
    zero = column_count(variables, degree, exterior)
    table = np.full((len(lower) + 1, variables), zero, np.int32)
    for variable in range(variables):
        product = np.sort(np.insert(lower, 0, variable, axis=1), axis=1)
        survives = (lower != variable).all(axis=1) if exterior else slice(None)
        table[:-1, variable][survives] = column_of(product[survives], exterior)
    return table


def kernel(algebra: Algebra, forms: Elements, degree: int, exterior: bool = False) -> Elements:
    """A basis of the kernel at a degree of at least 2, as rows indexed by `column_of`."""
    count, variables, _ = forms.shape
    purpose = f"the Macaulay matrix of degree {degree}"
    algebra.meter.reserve(cost(variables, count, degree, exterior).memory_bytes, purpose)
    matrix = _Matrix(algebra, forms, degree, exterior)
    # A nearly square part leaves a small kernel, so the other rows are cheap to impose.
    enough = len(matrix.layout.standard) + _SPARE_ROWS
    first, later = matrix.layout.others[:enough], matrix.layout.others[enough:]
    basis = algebra.kernel(matrix.times(first, None))
    while len(basis) and len(later):
        height = max(enough**2, 2**22) // len(basis)
        rows, later = later[:height], later[height:]
        basis = algebra.product(algebra.kernel(matrix.times(rows, basis)), basis)
    algebra.meter.reserve(len(basis) * matrix.layout.columns, purpose)
    return matrix.extended(basis)


def cost(variables: int, equations: int, degree: int, exterior: bool = False) -> RunCost:
    """The modelled cost of `kernel` for generic equations."""
    quadratic = column_count(variables, 2, exterior)
    equations = min(equations, quadratic)
    columns = column_count(variables, degree, exterior)
    multipliers = column_count(variables, degree - 2, exterior)
    # The leading monomials are all those in the first `full` variables, and `part` in one more.
    full = max(f for f in range(variables + 1) if column_count(f, 2, exterior) <= equations)
    part, rest = equations - column_count(full, 2, exterior), variables - full
    standard = (
        column_count(rest, degree, exterior)
        + (full - part) * column_count(rest, degree - 1, exterior)
        + part * column_count(max(rest - 1, 0), degree - 1, exterior)
    )
    rows = equations * multipliers
    sparse = (columns * padded(standard) + rows * padded(1)) * (quadratic - equations + 1)
    memory = 3 * standard**2 + 2 * _STRIP * columns + 4 * quadratic * multipliers + 128 * rows
    # Memory access doubles the price of a sparse product, and each pivot has a fixed cost.
    return RunCost.of(2 * sparse + standard**3 // 2 + 300 * standard**2, memory)


@dataclass(frozen=True)
class _Layout:
    """The positions of the entries. They depend only on the leading monomials."""

    columns: int
    products: NDArray[np.int32]
    standard: Indices
    triangle: NDArray[np.int32]  # (leading column, multiplier, equation), last column first.
    others: NDArray[np.int32]  # The remaining rows, in a fixed shuffled order.


class _Matrix:
    def __init__(self, algebra: Algebra, forms: Elements, degree: int, exterior: bool) -> None:
        variables = forms.shape[1]
        low, high = _monomials(variables, 2, exterior).T
        echelon = algebra.echelon(forms[:, low, high] ^ forms[:, high, low] * (low != high))
        self._algebra = algebra
        self.layout = _layout(variables, degree, exterior, tuple(echelon.pivots.tolist()))
        self._terms = np.empty((len(echelon.pivots), 1 + len(echelon.free)), np.int32)
        self._terms[:, 0], self._terms[:, 1:] = echelon.pivots, echelon.free
        self._coefficients = np.ones(self._terms.shape, np.uint8)
        self._coefficients[:, 1:] = echelon.rest

    def times(self, rows: NDArray[np.int32], basis: Elements | None) -> Elements:
        """Rows outside the triangle, times vectors on the standard columns (None: the identity)."""
        after_zero = self.layout.columns + 1
        steps = np.concatenate([self.layout.triangle, rows])
        steps[len(steps) - len(rows) :, 0] = np.arange(after_zero, after_zero + len(rows))
        return self._substitute(steps, basis, slice(after_zero, after_zero + len(rows)))

    def extended(self, basis: Elements) -> Elements:
        """Vectors on the standard columns, extended to all columns so that the triangle holds."""
        return self._substitute(self.layout.triangle, basis, slice(0, self.layout.columns)).T

    def _substitute(
        self, steps: NDArray[np.int32], basis: Elements | None, keep: slice
    ) -> Elements:
        standard = self.layout.standard
        count = len(standard if basis is None else basis)
        result = np.empty((keep.stop - keep.start, count), np.uint8)
        for left in range(0, count, _STRIP):
            width = min(_STRIP, count - left)
            table = padded_zeros(keep.stop + 1, width)
            if basis is None:
                table[standard[left : left + width], :width] = identity(width)
            else:
                table[standard, :width] = basis[left : left + width].T
            self._algebra.substitute(
                table, steps, self.layout.products, self._terms, self._coefficients
            )
            self._algebra.meter.spend(len(steps) * self._terms.shape[1] * width)
            result[:, left : left + width] = table[keep, :width]
        return result


@lru_cache(maxsize=32)
def _layout(variables: int, degree: int, exterior: bool, leading: tuple[int, ...]) -> _Layout:
    columns = column_count(variables, degree, exterior)
    products = _products(variables, degree, exterior)
    leads = products[:, list(leading)]
    multipliers, equations = np.indices(leads.shape)
    rows = np.stack([leads, multipliers, equations], axis=2, dtype=np.int32).reshape(-1, 3)
    led, first = np.unique(leads, return_index=True)
    in_triangle = first[led < columns][::-1]
    others = np.random.default_rng(0).permutation(np.delete(rows, in_triangle, axis=0))
    return _Layout(
        columns, products, np.setdiff1d(np.arange(columns), led), rows[in_triangle], others
    )


@lru_cache(maxsize=16)
def _products(variables: int, degree: int, exterior: bool) -> NDArray[np.int32]:
    low, high = _monomials(variables, 2, exterior).T
    once = times_variable(variables, degree - 1, exterior)[:-1]
    return np.ascontiguousarray(times_variable(variables, degree, exterior)[once[:, low], high])


@lru_cache(maxsize=64)
def _monomials(variables: int, degree: int, exterior: bool) -> NDArray[np.int16]:
    """Every monomial of a degree, in the order of `column_of`."""
    if degree == 0:
        return np.zeros((1, 0), np.int16)
    lower = _monomials(variables, degree - 1, exterior)
    blocks = [
        np.insert(
            lower[: column_count(last + 1 - exterior, degree - 1, exterior)], degree - 1, last, 1
        )
        for last in range(variables)
    ]
    return np.concatenate(blocks)
