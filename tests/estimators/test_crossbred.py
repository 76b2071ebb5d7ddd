"""Crossbred's search finds what trying every setting finds."""

from functools import cache
from math import comb, inf, log2

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mayolab
from mayolab.estimators import Optimiser, crossbred, xl
from mayolab.estimators.cost_models import cost_model
from mayolab.estimators.optimiser import prices_for
from mayolab.estimators.series import coefficients


@cache
def series(n, m, q, summed):
    return coefficients(48, (q, n), (1, -n - summed), (2, m), (2 * q, -m))


def every_setting(n, m, q, degrees):
    """The multiplications in (preprocessing, search), with no variable guessed beforehand."""
    for k in range(1, min(n, m - 1) + 1):
        ranks, coranks, kept = series(k, m, q, 0), series(k, m, q, 1), series(k, 0, q, 0)
        guessed = series(n - k, 0, q, 1)
        xl_degree = next((D for D, corank in enumerate(coranks) if corank <= 0), 48)
        for d in (d for d in degrees if min(ranks[: d + 1]) > 0):
            for D in range(max(2, d + 1, xl_degree), 48):
                low = sum(ranks[i] * guessed[D - i] for i in range(d + 1))
                if low >= series(n, m, q, 1)[D] + coranks[d]:
                    w = max(1, sum(kept[i] * guessed[D - i] for i in range(d + 1, D + 1)))
                    sparse = 3 * comb(k + d, d) * comb(n + 2, 2) * w**2
                    yield min(w**2.81, sparse), m * sum(kept[: d + 1]) ** 2.81, q ** (n - k)
                    break


def plainly(variables, m, q, degrees, quantum=False):
    exponent = 0.5 if quantum else 1
    costs = (
        q ** ((variables - n) * exponent) * (once + guesses**exponent * check)
        for n in range(1, variables + 1)
        for once, check, guesses in every_setting(n, m, q, degrees)
    )
    return log2(min(costs, default=inf) * (2 * log2(q) ** 2 + log2(q)))


def optimised(variables, m, q, quantum=False, model=None):
    optimiser = Optimiser(prices_for(cost_model(model), q, quantum, True))
    optimiser.offer_all(crossbred.strategies(variables, m, optimiser))
    return optimiser


@given(st.integers(2, 30), st.integers(0, 30), st.sampled_from([2, 3, 4, 5, 7, 8]), st.booleans())
def test_it_is_the_least_over_every_setting(variables, surplus, q, quantum):
    m = variables + surplus
    expected = plainly(variables, m, q, [1], quantum)
    assert optimised(variables, m, q, quantum).log2_gates == pytest.approx(expected)


@pytest.mark.slow
@settings(max_examples=20)
@given(st.integers(40, 110), st.integers(0, 60), st.sampled_from([2, 3, 4, 5, 7, 8]))
def test_higher_degrees_would_gain_less_than_half_a_bit(variables, surplus, q):
    m = variables + surplus
    assert xl(variables, m, q).log2_gates_best < plainly(variables, m, q, range(1, 6)) + 0.5


def test_it_keeps_to_a_memory_limit():
    free = optimised(80, 80, 3)
    limited = optimised(80, 80, 3, model="log2_memory_limit_bits=30")
    assert limited.best.work.peak_memory_bits() <= 2**30 < free.best.work.peak_memory_bits()
    assert limited.log2_gates > free.log2_gates


def test_it_decides_a_verdict_that_xl_would_not():
    description = "n=119,m=163,o=10,k=17,q=3"
    best, with_xl = (
        mayolab.estimate(description, level=1, only="reconciliation", model=model).to_dict()
        for model in (None, "solver=xl")
    )
    assert best["security"]["best_known"] < 143 < with_xl["security"]["best_known"]


def test_a_reconciliation_system_over_gf3_by_each_solver():
    """The first two costs were computed by a separate prototype."""
    restricted = xl(104, 163, 3, "solver=xl")
    assert round(restricted.log2_gates, 1) == 144.5
    assert round(restricted.log2_gates_best, 1) == 140.9  # With the field equations.
    assert xl(104, 163, 3).log2_gates_best == pytest.approx(plainly(104, 163, 3, [1, 2]))
