"""Polynomial XL (Furue and Kudo, ePrint 2021/1609), as a solver and as a direct attack."""

from collections.abc import Iterator
from functools import lru_cache
from math import comb, log2

from mayolab.estimators.attack import Attack, OnProblem
from mayolab.estimators.optimiser import Optimiser, Prices
from mayolab.estimators.series import product_series
from mayolab.estimators.work import Elimination, Strategy, Work, element_bits
from mayolab.params.problems import Forgery

_OMEGA = 2.81


def solver_strategies(variables: int, equations: int, optimiser: Optimiser) -> Iterator[Strategy]:
    """g^2 A C(N-g+D,D) C(N+D,D) + q^g (A^2 C(g+D,D) + A^omega) multiplications, for N <= M.

    The Macaulay matrix is partly eliminated once, before the g guesses; A is what is left of it.
    """
    prices = optimiser.prices
    q = prices.q
    for g in range(1, variables + 1):
        if optimiser.rules_out_cost(prices.guessing(g * log2(q), 0)):
            return
        log2_floor = _log2_least_check(variables - g, equations, prices)
        if optimiser.rules_out_cost(prices.guessing(g * log2(q), log2_floor)):
            continue
        degree, size = _degree_and_size(variables - g, equations)
        entries = size**2 * comb(g + degree, degree)
        memory_bits = entries * element_bits(q)
        check = Work(
            guesses=q**g,
            multiplications=entries,
            elimination=Elimination(size, size, _OMEGA),
            memory_bits=memory_bits,
        )
        macaulay = comb(variables - g + degree, degree) * comb(variables + degree, degree)
        work = Work(multiplications=g**2 * size * macaulay, memory_bits=memory_bits, parts=(check,))
        yield Strategy(work, {"degree": degree, "guesses": g}, rank=g)


@lru_cache(maxsize=2**17)
def _log2_least_check(free: int, equations: int, prices: Prices) -> float:
    size = _degree_and_size(free, equations)[1]
    return prices.of(Work(elimination=Elimination(size, size, _OMEGA), memory_bits=size**2))


@lru_cache(maxsize=2**17)
def _degree_and_size(free: int, equations: int) -> tuple[int, int]:
    """D, the least d >= 2 with [t^d] (1-t^2)^M / (1-t)^(N-g+1) <= 1, and A.

    A sums the positive coefficients, up to D, of the series with one factor (1-t) more.
    """
    size = previous = 0
    for d, coefficient in enumerate(product_series((2, equations), (1, -free - 1))):
        size += max(0, coefficient - previous)
        previous = coefficient
        if d >= 2 and coefficient <= 1:
            break
    return d, size


def reduced_size(problem: Forgery) -> int:
    """The equations left by Thomae and Wolf's reduction as UOV's authors count it: one fewer."""
    return problem.equations - (problem.variables >= 2 * problem.equations > 2)


def _square(problem: Forgery, optimiser: Optimiser) -> Iterator[Strategy]:
    return solver_strategies(problem.equations, problem.equations, optimiser)


def _reduced(problem: Forgery, optimiser: Optimiser) -> Iterator[Strategy]:
    return solver_strategies(reduced_size(problem), reduced_size(problem), optimiser)


ATTACK = Attack(
    name="polynomial-xl",
    strategies=OnProblem(
        Forgery, {"square": _square, "one-equation-fewer": _reduced}, "polynomial_xl"
    ),
    kind="forgery",
    evidence="paper",
    source="Furue and Kudo, ePrint 2021/1609",
)
