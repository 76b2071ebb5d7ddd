"""Polynomial XL as a solver. Source: Furue and Kudo, ePrint 2021/1609."""

from collections.abc import Iterator
from functools import lru_cache
from math import log2

from mayolab.estimators.formulas import whole
from mayolab.estimators.optimiser import Optimiser, Prices, least_bound
from mayolab.estimators.work import (
    Elimination,
    Strategy,
    Work,
    log2_binomial,
    memory_of,
    system_text,
)

OMEGA = 2.81


def solver_strategies(
    variables: int, equations: int, optimiser: Optimiser, omega: float = OMEGA, corank: int = 1
) -> Iterator[Strategy]:
    """g^2 A C(N-g+D,D) C(N+D,D) + q^g (A^2 C(g+D,D) + A^omega) multiplications, for N <= M.

    The Macaulay matrix is partly eliminated once, before the g guesses; A is what is left of it.
    D is the first degree at which its corank is at most `corank`.
    """
    prices = optimiser.prices
    q, log2_q = prices.q, log2(prices.q)

    def floor(least_free: int, most_free: int) -> float:
        """A and D rise with the free variables, and every term with A, D and g."""
        g = variables - most_free
        degree, log2_size, log2_elimination, log2_once = _floors(
            least_free, equations, prices, omega, corank
        )
        log2_entries = 2 * log2_size + log2_binomial(g + degree, degree)
        log2_check = max(log2_elimination, prices.least_for(log2_entries, log2_entries))
        log2_once += 2 * log2(g) + log2_binomial(variables + degree, degree)
        return max(log2_once, prices.guessing(g * log2_q, log2_check))

    for free in optimiser.promising(0, variables - 1, floor):
        g = variables - free
        degree, size = _degree_and_size(free, equations, corank)
        entries = whole("A^2 * C(g + D, D)", A=size, g=g, D=degree)
        memory_bits = memory_of(entries, q)
        check = Work(
            guesses=whole("q^g", q=q, g=g),
            multiplications=entries,
            elimination=Elimination(size, size, omega),
            memory_bits=memory_bits,
            label="Substituting each guess, and finishing the elimination",
        )
        once = "g^2 * A * C(N - g + D, D) * C(N + D, D)"
        work = Work(
            multiplications=whole(once, g=g, A=size, N=variables, D=degree),
            memory_bits=memory_bits,
            parts=(check,),
            label=f"Polynomial XL on {system_text(variables, equations)}",
            reference="polynomial-xl",
        )
        yield Strategy(work, {"degree": degree, "guesses": g}, rank=g)


def log2_floor(variables: int, equations: int, prices: Prices) -> float:
    """A lower bound that holds also if some variables are guessed before the elimination."""

    def floor(least_free: int, most_free: int) -> float:
        degree, _, log2_check, log2_once = _floors(least_free, equations, prices, OMEGA, 1)
        log2_guessing = prices.guessing((variables - most_free) * log2(prices.q), log2_check)
        return max(log2_guessing, log2_once + log2_binomial(least_free + degree, degree))

    return least_bound(0, variables - 1, floor)


@lru_cache(maxsize=2**17)
def _floors(
    free: int, equations: int, prices: Prices, omega: float, corank: int
) -> tuple[int, float, float, float]:
    """D, log2 A, and lower bounds on the gates in A^omega and A C(N-g+D, D) multiplications."""
    degree, size = _degree_and_size(free, equations, corank)
    log2_size = log2(size)
    elimination = prices.least_for((prices.model.omega or omega) * log2_size, 2 * log2_size)
    once = prices.least_for(log2_size + log2_binomial(free + degree, degree), 2 * log2_size)
    return degree, log2_size, elimination, once


@lru_cache(maxsize=2**17)
def _degree_and_size(free: int, equations: int, corank: int) -> tuple[int, int]:
    """D, the least d >= 2 with c[d] <= corank for c = (1-t^2)^M / (1-t)^(N-g+1), and A.

    A sums the positive coefficients, up to D, of (1-t) c.
    """
    b = equations - free - 1
    d, before, here = 1, 1, free + 1
    size = here
    while d < 2 or here > corank:
        before, here = here, ((equations - b) * here + (d - 1 - equations - b) * before) // (d + 1)
        d += 1
        if here > before:
            size += here - before
    return d, size
