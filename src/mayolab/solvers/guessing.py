"""Every solution of an affine system, by XL or polynomial XL behind a loop over guesses.

The monomials' values at a solution form a kernel vector of the Macaulay matrix. So the solutions
lie in the span of the kernel's linear parts. That span is usually one point or empty, and otherwise
the system is solved again on it. If it is the whole space, the degree is raised once, or else one
more variable is guessed. No solution is ever lost, however special the system is.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from mayolab.solvers.black_box import kernel_by_elimination
from mayolab.solvers.forms import affine_slice, restrict, zeros_among
from mayolab.solvers.linear import Algebra, Elements, identity
from mayolab.solvers.macaulay import MacaulayMatrix
from mayolab.solvers.planning import (
    ELIMINATION,
    EXHAUSTIVE,
    MOST_GUESSES_AT_ONCE,
    XL_METHODS,
    SolverPlan,
    best_plan,
    cheapest_xl,
    nominal_rate,
)
from mayolab.solvers.polynomial_xl import PolynomialXl
from mayolab.solvers.reduction import simplified
from mayolab.solvers.wiedemann import FoundKernel, Supervision, block_wiedemann


def macaulay_kernel(
    algebra: Algebra,
    forms: Elements,
    degree: int,
    method: str,
    seed: int = 0,
    supervision: Supervision | None = None,
) -> FoundKernel:
    """The kernel on all the monomials. The checkpoint holds Wiedemann's state under "kernels"."""
    matrix = MacaulayMatrix(algebra, forms, degree)
    if method == ELIMINATION:
        return FoundKernel(matrix.extended(kernel_by_elimination(matrix)), True)
    state = None
    if supervision is not None:
        key = hashlib.sha256(f"{forms.shape} {degree}".encode() + forms.tobytes()).hexdigest()
        state = supervision.checkpoint.state.setdefault("kernels", {}).setdefault(key, {})
    found = block_wiedemann(matrix, seed, supervision, state)
    return replace(found, basis=matrix.extended(found.basis))


def guess_values(q: int, count: int, numbers: range) -> Elements:
    """A row for each number, with its lowest `count` digits in base q."""
    remaining, digits = np.arange(numbers.start, numbers.stop), []
    for _ in range(count):
        remaining, digit = np.divmod(remaining, q)
        digits.append(digit)
    return np.array(digits, np.uint8).reshape(count, len(numbers)).T


@dataclass(frozen=True)
class GuessingSolver:
    """Points end in 1. They come in an order that depends on the system and the plan alone."""

    algebra: Algebra
    seed: int = 0
    supervision: Supervision | None = field(default=None, repr=False)

    def solutions(self, forms: Elements, basis: Elements | None = None) -> Iterator[Elements]:
        """The solutions on an affine subspace, or everywhere, by the best plan with plain XL."""
        algebra = self.algebra
        if basis is not None and len(basis) == 1:
            yield from zeros_among(algebra, forms, basis)
            return
        system = simplified(algebra, forms, basis)
        if system is None:
            return
        plan = self._plan(system.variables, system.equations)
        for start in range(0, plan.guess_count, MOST_GUESSES_AT_ONCE):
            numbers = range(start, min(start + MOST_GUESSES_AT_ONCE, plan.guess_count))
            for point in self.try_guesses(system.forms, plan, numbers):
                yield algebra.product(point, system.basis)

    def try_guesses(
        self, forms: Elements, plan: SolverPlan, numbers: range, shared: PolynomialXl | None = None
    ) -> Iterator[Elements]:
        """The solutions whose last variables are one of these guesses."""
        algebra, free = self.algebra, plan.variables - plan.guesses
        guesses = guess_values(algebra.q, plan.guesses, numbers)
        basis = identity(plan.variables + 1)[[*range(free), plan.variables]]
        if free == 0:
            yield from zeros_among(
                algebra, forms, np.pad(guesses, ((0, 0), (0, 1)), constant_values=1)
            )
            return
        untested = ((number, None) for number in range(len(guesses)))
        for number, span in shared.survivors(algebra, guesses) if shared else untested:
            basis[-1, free:-1] = guesses[number]
            system = restrict(algebra, forms, basis)
            if span is None:
                span = self._linear_parts(system, plan.degree, plan.method)
            for point in self._within(system, span, plan.degree + 1):
                yield algebra.product(point, basis)

    def _linear_parts(self, forms: Elements, degree: int, method: str) -> Elements:
        size = forms.shape[1]
        found = macaulay_kernel(self.algebra, forms, degree, method, self.seed, self.supervision)
        return found.basis[:, -size:] if found.complete else identity(size)

    def _within(
        self, forms: Elements, vectors: Elements, next_degree: int | None
    ) -> Iterator[Elements]:
        """The solutions, given that they lie in the span of these vectors."""
        algebra, size = self.algebra, forms.shape[1]
        if not vectors[:, -1].any():
            return
        space = affine_slice(algebra, algebra.span(vectors), -1)
        assert space is not None
        if len(space) < size:
            yield from self.solutions(forms, space)
        elif next_degree and (method := self._method_if_worthwhile(forms, next_degree)):
            yield from self._within(forms, self._linear_parts(forms, next_degree, method), None)
        else:
            basis = np.delete(identity(size), -2, axis=0)
            for value in range(algebra.q):
                basis[-1, -2] = value
                yield from self.solutions(forms, basis)

    def _method_if_worthwhile(self, forms: Elements, degree: int) -> str | None:
        """The method for a higher degree, unless guessing one more variable is cheaper."""
        algebra, variables, equations = self.algebra, forms.shape[1] - 1, len(forms)
        memory, rate = algebra.meter.budget.memory_bytes, nominal_rate(algebra.field)
        method, effort = cheapest_xl(variables, equations, algebra.field, degree, memory)
        guessing = self._plan(variables - 1, equations).effort * algebra.q
        is_cheaper = effort.nanoseconds(rate) < guessing.nanoseconds(rate)
        return method if is_cheaper and effort.memory_bytes <= memory else None

    def _plan(self, variables: int, equations: int) -> SolverPlan:
        memory = self.algebra.meter.budget.memory_bytes
        return best_plan(
            variables, equations, self.algebra.field, memory, (*XL_METHODS, EXHAUSTIVE)
        )
