"""From one oil vector to the whole oil space (Pebereau, ePrint 2023/1131).

If x is oil, so that P'(x, y) = 0 for all oil y, the oil space lies in a kernel Z of dimension about
max(o, n - m). Three steps, from the cheapest, find it there:

1. If Z has dimension o, it is the oil space.
2. If Z has dimension at most 2o - 2, the radical of a polar form on Z holds more oil.
3. Otherwise solve P = 0 in Z, with dim Z - o unknowns.
"""

from collections.abc import Iterator

import numpy as np

from mayolab.solvers.forms import affine_slice, polar, polar_rows, restrict, vanishes_on
from mayolab.solvers.hybrid import Solver
from mayolab.solvers.linear import Elements

_RADICALS_TRIED = 4


def complete(solver: Solver, forms: Elements, o: int, vectors: Elements) -> Elements | None:
    """A basis of an oil space of dimension o or more that holds the vectors, or None.

    The map must be in the coordinates of a key, in which the last o are free on the oil space.
    """
    algebra = solver.algebra
    known = algebra.span(vectors)
    if len(known) == 0 or not vanishes_on(algebra, forms, known):
        return None
    if len(known) >= o:
        return known
    around = algebra.kernel(polar_rows(algebra, forms, known))
    if len(around) <= o:
        return around if len(around) == o and vanishes_on(algebra, forms, around) else None
    for more in _more_oil(solver, forms, o, known, around):
        larger = algebra.span(np.vstack([known, more]))
        if len(larger) > len(known) and (oil := complete(solver, forms, o, larger)) is not None:
            return oil
    return None


def _more_oil(
    solver: Solver, forms: Elements, o: int, known: Elements, around: Elements
) -> Iterator[Elements]:
    """Yield vectors that may be oil. The caller must check them, as P has other zeros too."""
    algebra = solver.algebra
    for matrix in polar(algebra, restrict(algebra, forms[:_RADICALS_TRIED], around)):
        yield algebra.product(algebra.kernel(matrix), around)

    # Exactly one oil vector ends in each unit vector. Look for one that is new.
    new = int(algebra.echelon(known[:, -o:]).free[0])
    others_zero = algebra.kernel(np.delete(around[:, -o:], new, axis=1).T)
    basis = affine_slice(algebra, algebra.product(others_zero, around), new - o)
    if basis is not None:
        for solution in solver.solutions(restrict(algebra, forms, basis)):
            yield algebra.product(solution.point, basis)
