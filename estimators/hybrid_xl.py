"""Hybrid Wiedemann XL. Source: MAYO's round-2 specification, section 5.4."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from math import log2

from mayolab.estimators.formulas import whole
from mayolab.estimators.optimiser import Optimiser, Prices, least_bound, prices_for
from mayolab.estimators.series import degree_of, with_field_equations
from mayolab.estimators.work import (
    Strategy,
    element_bits,
    guessing,
    log2_binomial,
    system_text,
    wiedemann,
)

# The field equations' series is slow to follow, and only systems past 2^500 gates have an optimum
# of a higher degree.
_MOST_REDUCED_DEGREE = 64


def xl_strategy(
    variables: int, equations: int, guesses: int, q: int, field_equations: bool = False
) -> Strategy:
    """q^g C(N-g+D, D)^2 C(N-g+2, 2) multiplications a pass, in C(N-g+D, D) elements of memory.

    The system is taken to be semi-regular, and N - g must be less than M. The `field_equations`
    x^q = x take columns away once D reaches q.

    >>> xl_strategy(64, 64, 15, 16).settings
    {'degree': 14, 'guesses': 15}
    """
    check = _without_guessing(variables - guesses, equations, q, field_equations)
    settings = {"degree": check.settings["degree"], "guesses": guesses, **check.settings}
    label = f"XL on {system_text(variables, equations)}"
    return Strategy(guessing(q, guesses, check.work, label=label), settings, rank=guesses)


def strategies(variables: int, equations: int, optimiser: Optimiser) -> Iterator[Strategy]:
    """The numbers of guesses that can win."""
    prices = optimiser.prices
    floor = _floor(variables, equations, prices)
    for free in optimiser.promising(0, min(variables, equations - 1), floor):
        yield xl_strategy(variables, equations, variables - free, prices.q, prices.improved)


def log2_floor(variables: int, equations: int, prices: Prices) -> float:
    """A lower bound on the cheapest of `strategies`, without counting any in full."""
    return least_bound(0, min(variables, equations - 1), _floor(variables, equations, prices))


def _floor(variables: int, equations: int, prices: Prices) -> Callable[[int, int], float]:
    """A bound for a range of free variables, as XL's cost rises with them."""
    log2_q, classical = log2(prices.q), prices_for(prices.model, prices.q, False, prices.improved)
    return lambda least_free, most_free: prices.guessing(
        (variables - most_free) * log2_q, _log2_check(least_free, equations, classical)
    )


@lru_cache(maxsize=2**18)
def _log2_check(variables: int, equations: int, prices: Prices) -> float:
    """A lower bound, which is all but exact unless a model has a rule of its own."""
    degree = degree_of(variables, equations)
    if prices.improved and prices.q <= degree <= _MOST_REDUCED_DEGREE:
        log2_columns = log2(with_field_equations(variables, equations, prices.q)[1])
        log2_columns = min(log2_columns, log2_binomial(variables + degree, degree))
    else:
        log2_columns = log2_binomial(variables + degree, degree)
    log2_pass = log2((variables + 2) * (variables + 1) / 2) + 2 * log2_columns
    log2_memory_bits = log2_columns + log2(element_bits(prices.q))
    return prices.least_for(log2(prices.model.xl_constant) + log2_pass, log2_memory_bits)


@lru_cache(maxsize=2**16)
def _without_guessing(variables: int, equations: int, q: int, field_equations: bool) -> Strategy:
    degree = degree_of(variables, equations)
    if field_equations and not q <= degree <= _MOST_REDUCED_DEGREE:
        return _without_guessing(variables, equations, q, False)
    columns = whole("C(N + D, D)", N=variables, D=degree)
    settings = {"degree": degree}
    if field_equations:
        reduced_degree, reduced_columns = with_field_equations(variables, equations, q)
        if reduced_columns < columns:
            columns, settings = reduced_columns, {"degree": reduced_degree, "field_equations": True}
    work = wiedemann(columns, whole("C(N + 2, 2)", N=variables), q)
    return Strategy(replace(work, reference="yang-chen") if len(settings) > 1 else work, settings)
