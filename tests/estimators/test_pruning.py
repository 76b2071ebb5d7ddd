"""No bound hides a cheaper strategy, which would make a set look safer than it is."""

from contextlib import suppress
from math import comb, inf, log2

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mayolab.estimators import ATTACKS, NotApplicable, Optimiser, estimate_attack
from mayolab.estimators.cost_models import cost_model
from mayolab.estimators.evaluation import log2_gates_of
from mayolab.params import MayoParameters, parameter_set
from support import plain_formulas

MODELS = [
    cost_model(name)
    for name in (
        "specification",
        "authors",
        "memory_access=square-root",
        "solver=polynomial-xl,omega=2",
        "memory_access=logarithmic,log2_depth_limit=24",
        "gates_per_operation=1,xl_constant=100",
        "log2_memory_limit_bits=20,memory_access=cube-root",
    )
]
# The geometric search does not pursue smaller gains.
RESOLUTION = 2e-4


@st.composite
def mayo_sets(draw, least_m=3, most_m=14, fields=(2, 4, 16)):
    m = draw(st.integers(least_m, most_m))
    k = draw(st.sampled_from([k for k in range(2, m) if comb(k + 1, 2) <= m]))
    o = -(-m // k) + draw(st.integers(0, 2))
    n = o + k + 1 + draw(st.integers(0, m + 6))
    q, number = draw(st.sampled_from(fields)), draw(st.sampled_from([2, 3]))
    return MayoParameters(n=n, m=m, o=o, k=k, q=q, round=number)


def plain(attack, params):
    return log2(getattr(plain_formulas, attack.replace("-", "_"))(params))


def estimated(attack, params):
    return log2_gates_of(estimate_attack(attack, params, quantum=False), "specification")


@pytest.mark.parametrize(
    "attack",
    [
        "reconciliation",
        "direct",
        "wedge",
        "truncated-ring",
        "schur-macaulay",
        "just-guess",
        "polynomial-xl",
        "rectangular-minrank",
    ],
)
@given(params=mayo_sets())
def test_each_attack_equals_its_plain_formula(attack, params):
    found = estimate_attack(attack, params, quantum=False)
    if "shape" in found.settings:  # Three or more columns, which test_series.py checks.
        assert found.log2_gates < plain(attack, params)
    else:
        assert estimated(attack, params) == pytest.approx(plain(attack, params))


@settings(max_examples=25)
@given(mayo_sets(least_m=6, fields=(16, 256)))
def test_geometric_equals_the_least_over_every_point(params):
    assert estimated("geometric", params) == pytest.approx(
        plain("geometric", params), abs=RESOLUTION
    )


@pytest.mark.parametrize("name", ["n=24,m=18,o=6,k=3,round=2", "n=22,m=20,o=5,k=4,round=3"])
def test_geometric_where_the_structural_mode_wins(name):
    params = parameter_set(name)
    assert estimate_attack("geometric", params).settings["mode"] == "structural"
    assert estimated("geometric", params) == pytest.approx(
        plain("geometric", params), abs=RESOLUTION
    )


@settings(max_examples=25)
@given(mayo_sets(fields=(2, 4)))
def test_the_choice_of_blocks_costs_a_toy_set_a_fraction_of_a_bit(params):
    assert -1e-9 <= estimated("geometric", params) - plain("geometric", params) < 0.3


class Lenient(Optimiser):
    """It looks at everything that the bounds put within a few bits of the best."""

    def rules_out_cost(self, log2_gates):
        return super().rules_out_cost(log2_gates - 3)


def check_bounds(params, model, quantum):
    for attack in ATTACKS.values():
        strict, lenient = (
            kind(attack.prices(params, model, quantum)) for kind in (Optimiser, Lenient)
        )
        for optimiser in (strict, lenient):
            with suppress(NotApplicable):
                for strategy in attack._all_strategies(params, optimiser):
                    optimiser.offer(strategy)
        assert strict.log2_gates == pytest.approx(lenient.log2_gates, abs=RESOLUTION), attack.name


@settings(max_examples=30)
@given(mayo_sets(12, 24, (16, 256)), st.sampled_from(MODELS), st.booleans())
def test_bounds_hold_under_every_model(params, model, quantum):
    check_bounds(params, model, quantum)


@pytest.mark.slow
@settings(max_examples=40)
@given(mayo_sets(40, 80, (16,)), st.sampled_from(MODELS), st.booleans())
def test_bounds_hold_at_real_sizes(params, model, quantum):
    check_bounds(params, model, quantum)


@settings(max_examples=30)
@given(mayo_sets(8, 30, (7, 16, 256)), st.sampled_from(MODELS))
def test_a_searchs_quick_question_agrees_with_the_full_estimate(params, model):
    for attack in ATTACKS.values():
        cost = log2_gates_of(attack.estimate(params, model, quantum=False))
        assert not attack.costs_less(params, min(cost - 0.001, 1000), model), attack.name
        assert cost == inf or attack.costs_less(params, cost + 0.001, model), attack.name
