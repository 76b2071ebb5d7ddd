"""Make an affine system smaller before it is solved."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mayolab.solvers.forms import (
    affine_slice,
    coefficient_rows,
    forms_of_rows,
    polar_rows,
    restrict,
)
from mayolab.solvers.linear import Algebra, Elements, identity

# A square system has a solution 63% of the time, so this many failures mean a special system.
_ISOTROPIC_ATTEMPTS = 24
# Thomae and Wolf's reduction solves square systems of this size at most.
_MOST_LINEARISED = 6


@dataclass(frozen=True)
class Restriction:
    """A system on an affine subspace. A point of it, times `basis`, is a point of the whole."""

    forms: Elements
    basis: Elements

    @property
    def variables(self) -> int:
        return len(self.basis) - 1

    @property
    def equations(self) -> int:
        return len(self.forms)


def simplified(
    algebra: Algebra, forms: Elements, basis: Elements | None = None, field_equations: bool = True
) -> Restriction | None:
    """Restrict to `basis`, substitute the linear equations, and drop the dependent ones.

    None means that 1 = 0 follows. Over GF(2), the `field_equations` x^2 = x are added.
    """
    total = identity(forms.shape[1]) if basis is None else basis
    forms = forms if basis is None else restrict(algebra, forms, basis)
    while True:
        size = forms.shape[1]
        if algebra.q == 2:
            forms = _boolean(forms, field_equations)
        echelon = algebra.echelon(coefficient_rows(algebra.field, forms))
        rows = echelon.rows()
        is_linear = echelon.pivots >= rows.shape[1] - size
        forms = forms_of_rows(rows[~is_linear], size)
        if not is_linear.any():
            return Restriction(forms, total)
        space = affine_slice(algebra, algebra.kernel(rows[is_linear, -size:]), -1)
        if space is None:
            return None
        forms, total = restrict(algebra, forms, space), algebra.product(space, total)


def _boolean(forms: Elements, field_equations: bool) -> Elements:
    """Replace each square by its variable, and perhaps add the equations that say so."""
    size = forms.shape[1]
    x, forms = np.arange(size - 1), forms.copy()
    forms[:, x, -1] ^= forms[:, x, x]
    forms[:, x, x] = 0
    if not field_equations:
        return forms
    added = np.zeros((size - 1, size, size), np.uint8)
    added[x, x, x] = added[x, x, -1] = 1
    return np.concatenate([forms, added])


def used_variables(forms: Elements) -> Elements:
    """The basis that sets to 0 the variables which no equation mentions."""
    is_used = np.asarray(forms.any(axis=(0, 1)) | forms.any(axis=(0, 2)))
    return identity(forms.shape[1]).compress(np.append(is_used[:-1], True), axis=0)


def random_subspace(
    algebra: Algebra, rng: np.random.Generator, variables: int, dimension: int
) -> Elements:
    """The basis of a random affine subspace. Of full dimension, it is a change of variables."""
    while True:
        basis = algebra.random(rng, dimension + 1, variables + 1)
        basis[:, -1] = identity(dimension + 1)[-1]
        if len(algebra.echelon(basis).pivots) == len(basis):
            return basis


def linearised_count(variables: int, equations: int) -> int:
    """How many equations `square_subspace` makes linear: floor(n/m) - 1, within limits."""
    return max(0, min(variables // max(1, equations) - 1, equations // 2, _MOST_LINEARISED))


def square_subspace(
    algebra: Algebra,
    rng: np.random.Generator,
    forms: Elements,
    first_solution: Callable[[Elements], Elements | None],
) -> Elements:
    """A random affine subspace of dimension m, for m equations in more variables.

    If n >= (a + 1) m, the first a equations are linear on it, which leaves m - a equations in m - a
    variables, as in Thomae and Wolf's reduction. Its directions are chosen one at a time: each is
    orthogonal to the earlier ones under those equations, and a zero of their quadratic parts.
    That works in any characteristic. If it keeps failing, the subspace is simply random.
    """
    equations, variables = len(forms), forms.shape[1] - 1
    basis = random_subspace(algebra, rng, variables, equations)
    count = linearised_count(variables, equations)
    quadratic = forms[:count, :-1, :-1]
    directions = np.zeros((0, variables), np.uint8)
    failures = 0
    while count and len(directions) < equations and failures < _ISOTROPIC_ATTEMPTS:
        independent = identity(variables)[algebra.echelon(directions).pivots]
        room = algebra.kernel(np.vstack([polar_rows(algebra, quadratic, directions), independent]))
        # One spare variable makes a solution nearly certain.
        space = algebra.product(algebra.random(rng, min(count + 2, len(room)), len(room)), room)
        point = first_solution(restrict(algebra, quadratic, space))
        if point is not None and (vector := algebra.product(point, space)).any():
            directions = np.vstack([directions, vector])
        else:
            directions, failures = directions[:-1], failures + 1
    if len(directions) == equations:
        basis[:-1, :-1] = directions
    return basis
