"""Quadratic maps as stacks of square matrices: equation i is x^T forms[i] x.

An affine system is a homogeneous one whose last variable is 1.
"""

import numpy as np

from mayolab.solvers.linear import Algebra, Elements


def polar(forms: Elements) -> Elements:
    """The matrices of P'(x, y) = P(x + y) - P(x) - P(y), which are alternating."""
    return forms ^ forms.swapaxes(-1, -2)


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
    values: Elements = np.bitwise_xor.reduce(algebra.multiply(halves, points[:, None]), axis=2)
    return values


def zeros_among(algebra: Algebra, forms: Elements, points: Elements) -> Elements:
    """The points at which the map vanishes."""
    return points[~evaluate(algebra, forms, points).any(axis=1)]


def vanishes_on(algebra: Algebra, forms: Elements, basis: Elements) -> bool:
    """Whether the map is zero on the whole span."""
    restricted = restrict(algebra, forms, basis)
    return not (polar(restricted).any() or restricted.diagonal(axis1=1, axis2=2).any())


def polar_rows(algebra: Algebra, forms: Elements, vectors: Elements) -> Elements:
    """Linear equations on y that say P'(x, y) = 0 for each x among `vectors`."""
    size = forms.shape[-1]
    return algebra.product(vectors, polar(forms).reshape(-1, size).T).reshape(-1, size)


def affine_slice(algebra: Algebra, basis: Elements, coordinate: int) -> Elements | None:
    """The vectors of a span that are 1 at a coordinate: directions, then a base point."""
    values = basis[:, coordinate]
    if not values.any():
        return None
    chosen = int(np.argmax(values != 0))
    base = algebra.multiply(algebra.inverse[values[chosen : chosen + 1]], basis[chosen])
    directions = np.delete(basis ^ algebra.multiply(values[:, None], base), chosen, axis=0)
    return np.vstack([directions, base])
