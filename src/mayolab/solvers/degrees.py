"""Measure a system's operating degree and first-fall degree."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mayolab.estimators.series import coefficients, degree_of
from mayolab.solvers import macaulay
from mayolab.solvers.budget import OutOfBudget
from mayolab.solvers.guessing import macaulay_kernel
from mayolab.solvers.linear import Algebra, Elements
from mayolab.solvers.planning import ELIMINATION, Effort, cheapest_xl, xl_effort
from mayolab.solvers.reduction import random_subspace, simplified
from mayolab.solvers.xl import MOST_SOLUTIONS_IN_KERNEL, XlRun

Affordable = Callable[[Effort], bool]


@dataclass(frozen=True)
class MeasuredDegree:
    """`value` is None if no degree below `at_least` qualifies, and the search stopped there.

    `semi_regular` is the degree of a generic system of this size, which may have none.
    """

    variables: int
    equations: int
    value: int | None
    at_least: int
    semi_regular: int | None


def measure_degrees(
    algebra: Algebra, forms: Elements, point: Elements | None, fixed: int, affordable: Affordable
) -> dict[str, MeasuredDegree]:
    """Both degrees, after linear equations are substituted. A system that is linear has neither.

    For the operating degree, `fixed` variables take their values in the solution `point`, if given.
    """
    rng, variables, found = np.random.default_rng(0), forms.shape[1] - 1, {}
    basis = random_subspace(algebra, rng, variables, variables - fixed)
    if point is not None:
        basis[-1] = point
    system = simplified(algebra, forms, basis)
    if system and system.variables < system.equations:
        found["operating"] = operating_degree(algebra, system.forms, affordable)
    basis = random_subspace(algebra, rng, variables, variables)
    system = simplified(algebra, forms, basis, field_equations=False)
    if system and system.equations:
        found["first_fall"] = first_fall_degree(algebra, system.forms, affordable)
    return found


def operating_degree(algebra: Algebra, forms: Elements, affordable: Affordable) -> MeasuredDegree:
    """The least degree at which XL succeeds, in the sense of xl.py, for N < M."""
    variables, equations = forms.shape[1] - 1, len(forms)
    predicted, finished = max(2, degree_of(variables, equations)), [1]

    def kernel_of(algebra: Algebra, forms: Elements, degree: int) -> Elements:
        memory = algebra.meter.budget.memory_bytes
        method, effort = cheapest_xl(variables, equations, algebra.field, degree, memory)
        if not affordable(effort):
            raise OutOfBudget
        found = macaulay_kernel(algebra, forms, degree, method)
        # A part of a kernel proves that XL fails, if it is large enough.
        if not found.complete and len(found.basis) <= max(degree, MOST_SOLUTIONS_IN_KERNEL):
            raise OutOfBudget
        finished.append(degree)
        return found.basis

    try:
        value = XlRun(algebra, forms, predicted, kernel_of).operating_degree()
    except OutOfBudget:
        value = None
    # A kernel that has stopped shrinking shows only at the next degree, so the last one is open.
    return MeasuredDegree(variables, equations, value, value or max(2, *finished), predicted)


def first_fall_degree(algebra: Algebra, forms: Elements, affordable: Affordable) -> MeasuredDegree:
    """The least degree at which the quadratic parts have a syzygy besides f g = g f.

    Up to there, their Macaulay matrix has the corank [t^d] (1-t^2)^M / (1-t)^N. The equations
    must be independent in their quadratic parts. A regular sequence has no such degree.
    Over GF(2) squares are zero, f^2 = 0 is trivial too, and the series is (1+t)^N / (1+t^2)^M.
    """
    variables, equations = forms.shape[1] - 1, len(forms)
    is_boolean = algebra.q == 2
    squares = ((2, variables), (4, -equations)) if is_boolean else ()
    length = 3 + (variables if is_boolean else min(equations, variables + 1))
    series = coefficients(length, (2, equations), (1, -variables), *squares)
    predicted = next((d for d, coefficient in enumerate(series) if coefficient < 0), None)
    for degree in range(3, len(series)):
        effort = xl_effort(variables - 1, equations, algebra.field, degree, ELIMINATION)
        try:
            if degree != predicted and not affordable(effort):
                break
            if degree == predicted or series[degree] < len(
                macaulay.kernel(algebra, forms[:, :-1, :-1], degree, is_boolean)
            ):
                return MeasuredDegree(variables, equations, degree, degree, predicted)
        except OutOfBudget:
            break
    return MeasuredDegree(variables, equations, None, degree, predicted)
