"""Quadratic maps as stacks of square matrices: equation i is x^T forms[i] x.

An affine system is a homogeneous one whose last variable is 1.
"""

import numpy as np

from mayolab.solvers.fields import FiniteField
from mayolab.solvers.linear import Algebra, Elements
from mayolab.solvers.monomials import all_monomials


def polar(algebra: Algebra, forms: Elements) -> Elements:
    """The matrices of P'(x, y) = P(x + y) - P(x) - P(y)."""
    return algebra.field.add(forms, forms.swapaxes(-1, -2))


def coefficient_rows(field: FiniteField, forms: Elements, exterior: bool = False) -> Elements:
    """A row for each form, with its coefficients of x0^2, x0 x1, x1^2, x0 x2, and so on."""
    low, high = all_monomials(forms.shape[1], 2, exterior).T
    return field.add(forms[:, low, high], forms[:, high, low] * (low != high))


def forms_of_rows(rows: Elements, size: int) -> Elements:
    """The upper triangular matrices that have these `coefficient_rows`."""
    low, high = all_monomials(size, 2).T
    forms = np.zeros((len(rows), size, size), np.uint8)
    forms[:, low, high] = rows
    return forms


def pairing(algebra: Algebra, forms: Elements, left: Elements, right: Elements) -> Elements:
    """The stack of matrices left forms[i] right^T."""
    half = algebra.product(forms, right.T).swapaxes(-1, -2)
    return algebra.product(half, left.T).swapaxes(-1, -2)


def restrict(algebra: Algebra, forms: Elements, basis: Elements) -> Elements:
    """The map in the coordinates of `basis`. A base point as its last row gives an affine slice."""
    return pairing(algebra, forms, basis, basis)


def evaluate(algebra: Algebra, forms: Elements, points: Elements) -> Elements:
    """One row of values for each point."""
    count, size, _ = forms.shape
    halves = algebra.product(points, forms.reshape(-1, size).T).reshape(len(points), count, size)
    return algebra.field.sum(algebra.multiply(halves, points[:, None]), axis=2)


def zeros_among(algebra: Algebra, forms: Elements, points: Elements) -> Elements:
    """The points at which the map vanishes."""
    return points[~evaluate(algebra, forms, points).any(axis=1)]


def vanishes_on(algebra: Algebra, forms: Elements, basis: Elements) -> bool:
    """Whether the map is zero on the whole span."""
    return not coefficient_rows(algebra.field, restrict(algebra, forms, basis)).any()


def polar_rows(algebra: Algebra, forms: Elements, vectors: Elements) -> Elements:
    """Linear equations on y that say P'(x, y) = 0 for each x among `vectors`."""
    size = forms.shape[-1]
    return algebra.product(vectors, polar(algebra, forms).reshape(-1, size).T).reshape(-1, size)


def affine_slice(algebra: Algebra, basis: Elements, coordinate: int) -> Elements | None:
    """The vectors of a span that are 1 at a coordinate: directions, then a base point."""
    values = basis[:, coordinate]
    if not values.any():
        return None
    chosen = int(np.argmax(values != 0))
    base = algebra.multiply(algebra.inverse[values[chosen : chosen + 1]], basis[chosen])
    directions = algebra.field.subtract(basis, algebra.multiply(values[:, None], base))
    return np.vstack([np.delete(directions, chosen, axis=0), base])
