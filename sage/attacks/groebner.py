"""The second solver: Singular's Groebner bases, which share no code with XL."""

import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from mayolab.scheme.sagemath import Polynomial, finite_field, sage
from mayolab.solvers.budget import Meter
from mayolab.solvers.forms import coefficient_rows
from mayolab.solvers.linear import Algebra, Elements


def solutions(algebra: Algebra, forms: Elements) -> Iterator[Elements]:
    """Every solution of an affine system in at least one variable, each ending in 1."""
    field, size = finite_field(algebra.q), forms.shape[1]
    elements = [field.from_integer(number) for number in range(algebra.q)]
    ring = sage.PolynomialRing(field, size - 1, "y", order="degrevlex")
    y = [*ring.gens(), ring.one()]
    monomials = [y[i] * y[j] for j in range(size) for i in range(j + 1)]
    rows = coefficient_rows(algebra.field, forms)
    equations = [
        sum((elements[c] * term for c, term in zip(row, monomials, strict=True)), ring.zero())
        for row in rows.tolist()
    ]
    for values in _points(ring, equations, algebra.meter):
        yield np.array([*(value.to_integer() for value in values), 1], np.uint8)


def _points(ring: Any, equations: list[Polynomial], meter: Meter) -> Iterator[list[Any]]:
    # Trying each value of a variable that is left open avoids factoring, which PARI can get wrong.
    basis = _basis(ring, equations, meter)
    if ring.one() in basis:
        return
    values = [variable.reduce(basis) for variable in ring.gens()]
    still_open = [
        y for y, value in zip(ring.gens(), values, strict=True) if not value.is_constant()
    ]
    if not still_open:
        yield [value.constant_coefficient() for value in values]
        return
    for element in ring.base_ring():
        yield from _points(ring, [*basis, still_open[-1] - element], meter)


def _basis(ring: Any, equations: list[Polynomial], meter: Meter) -> list[Polynomial]:
    meter.spend()
    ideal = ring.ideal(equations)
    # Signals reach only the main thread. Elsewhere the budget is checked between bases.
    if threading.current_thread() is not threading.main_thread():
        return list(ideal.groebner_basis("libsingular:std"))
    try:
        sage.alarm(max(meter.budget.seconds - meter.seconds, 0.001))
        return list(ideal.groebner_basis("libsingular:std"))
    except sage.AlarmInterrupt:
        raise meter.out_of_time() from None
    finally:
        sage.cancel_alarm()
