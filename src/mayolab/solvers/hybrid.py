"""Solve affine quadratic systems: guess some variables, and hand the rest to XL."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from mayolab.estimators.series import degree_of
from mayolab.solvers import macaulay
from mayolab.solvers.budget import RunCost
from mayolab.solvers.forms import restrict
from mayolab.solvers.linear import Algebra, Elements, identity
from mayolab.solvers.xl import XlRun

# Yields every solution of an affine system in at least one variable, each ending in 1.
Method = Callable[[Algebra, Elements], Iterator[Elements]]


@dataclass(frozen=True)
class Solution:
    """`point` ends in 1. `operating_degree` measures the degree of XL, if that found it."""

    point: Elements
    operating_degree: Callable[[], int | None] = lambda: None


class Solver:
    """A loop over guesses, around XL or around another `method`."""

    def __init__(
        self, algebra: Algebra, rng: np.random.Generator, method: Method | None = None
    ) -> None:
        self.algebra, self.rng, self.method = algebra, rng, method

    def solutions(
        self, forms: Elements, guesses: int | None = None, tally: str | None = None
    ) -> Iterator[Solution]:
        """Every solution, lazily. Each guess that is tried is counted under the name `tally`."""
        algebra = self.algebra
        equations, variables = len(forms), forms.shape[1] - 1
        if guesses is None:
            memory_bytes = algebra.meter.budget.memory_bytes
            guesses = best_guesses(variables, equations, algebra.q, memory_bytes)
        free = variables - guesses
        basis = identity(variables + 1)[[*range(free), variables]]
        for guess in self.each_guess(guesses):
            if tally:
                algebra.meter.counts[tally] += 1
            basis[-1, free:variables] = guess
            for found in self._without_guessing(restrict(algebra, forms, basis)):
                yield Solution(algebra.product(found.point, basis), found.operating_degree)

    def each_guess(self, count: int) -> Iterator[Elements]:
        """Every vector of a length once, from a random start."""
        start = self.algebra.random(self.rng, count)
        for step in product(range(self.algebra.q), repeat=count):
            self.algebra.meter.spend()
            yield self.algebra.field.add(start, np.array(step, np.uint8))

    def _without_guessing(self, forms: Elements) -> Iterator[Solution]:
        equations, variables = len(forms), forms.shape[1] - 1
        if variables == 0:
            if not forms.any():
                yield Solution(np.ones(1, np.uint8))
        elif self.method:
            yield from map(Solution, self.method(self.algebra, forms))
        else:
            run = XlRun(self.algebra, forms, degree_of(variables, equations))
            for point in run.solutions():
                yield Solution(point, run.operating_degree)


def guess_range(variables: int, equations: int) -> range:
    """The numbers of guesses that leave fewer variables than equations, or none."""
    return range(min(variables, max(0, variables - equations + 1)), variables + 1)


@cache
def cost(variables: int, equations: int, q: int, guesses: int) -> RunCost:
    """The modelled cost of trying every guess with XL."""
    free = variables - guesses
    degree = max(2, degree_of(free, equations)) if free else 2
    repeats: int = q**guesses
    return macaulay.cost(free + 1, equations, degree) * repeats


@cache
def best_guesses(variables: int, equations: int, q: int, memory_bytes: int) -> int:
    """The fastest number of guesses for this code, which has a set-up cost for each guess."""

    def rank(guesses: int) -> tuple[bool, int]:
        modelled = cost(variables, equations, q, guesses)
        return modelled.memory_bytes > memory_bytes, modelled.nanoseconds

    return min(guess_range(variables, equations), key=rank)
