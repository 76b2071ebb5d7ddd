"""Wherever CryptographicEstimators is over a bit cheaper than our best cost, we can say why.

A cause is accepted only if it gives the tool's figure, and if the figure without it is no longer
a bit under ours. docs/results/second-opinion.md describes the causes.
"""

import re
from collections import Counter
from functools import cache
from math import comb, e, inf, log2
from pathlib import Path

import pytest

from mayolab.estimators import CostModel, crossbred, estimate_attack, xl
from mayolab.estimators.registry import attack_named, not_modelled
from mayolab.estimators.wedge import kernel_dimension
from support.second_opinion import (
    figures,
    log2_multiplication,
    records,
    reduced,
    their_xl,
    unguessed_xl,
)

PAGE = Path(__file__).resolve().parents[2] / "docs" / "results" / "second-opinion.md"
ONE_BIT = 1.001  # The figures have three decimals.
ATTACKS = {
    "KipnisShamir": "kipnis-shamir",
    "ReconciliationAttack": "reconciliation",
    "IntersectionAttack": "intersection",
    "ClawFinding": "claw",
    "CollisionAttack": "claw",
    "WedgeAttack": "wedge",
}


def near(log2_gates):
    return pytest.approx(log2_gates, abs=0.002)


@cache
def estimate(attack, params):
    return estimate_attack(attack, params, quantum=False)


def best(attack, params):
    cost = estimate(attack, params).log2_gates_best
    return inf if cost is None else cost


def ours(figure):
    """Our best cost for the same attack, or for the same reconciliation system."""
    params = figure.params
    if figure.part == "reconciliation":
        return xl(min(params.v, params.m), params.m, params.q).log2_gates_best
    return best(ATTACKS[figure.algorithm], params)


def reconciliation(figure, params):
    """Of the q^(v-m) zeros of the system, one is oil."""
    v, m, q = params.v, params.m, params.q
    assert v > m and figure.log2_gates == near(their_xl(*reduced(v, m), q))
    assert ours(figure) <= (v - m) * log2(q) + their_xl(m, m, q) + ONE_BIT
    return "any-zero"


def intersection(figure, params):
    n, o, q, equations = params.n, params.o, params.q, 3 * params.m - 2
    if n <= 2 * o:
        assert best("kipnis-shamir", params) <= log2_multiplication(q) + 2.8 * log2(n) + 1e-9
        return "already-broken"
    log2_attempts = (n - 3 * o + 1) * log2(q)
    assert figure.log2_gates == near(log2_attempts + their_xl(*reduced(n, equations), q))
    assert ours(figure) <= max(0, log2_attempts) + their_xl(n, equations, q) + ONE_BIT
    return "any-zero" if n > equations else "part-of-an-attempt"


def wedge(figure, params):
    v, m, q, a = params.v, params.m, params.q, figure.settings["o_prime"]
    count = 3 * comb(v + 2, 2) * comb(v + a, a) ** 2
    assert figure.log2_gates == near(log2(count) + log2_multiplication(q))
    if q % 2:
        return "odd-wedge"
    if v >= 2 * m:
        return "wedge-kernel"
    terms = [(-1) ** i * comb(m + i - 1, i) * comb(v + a, v + 2 * i) for i in range(a // 2 + 1)]
    assert sum(terms[:-1]) <= 1 < sum(terms) == kernel_dimension(v, m, a)
    return "wedge-sum"


def claw(figure, params):
    """Converting from gates, the tool takes the logarithm of one multiplication to be 1."""
    inputs, salts = (2 ** figure.settings[size] for size in "XY")
    if figure.algorithm == "ClawFinding":
        gates = 36 * params.m * inputs + 2**17 * salts
    else:
        gates = (1.5 * params.m * log2(params.q) * inputs + 2**17.5 * salts) / (1 - e**-1.25)
    assert figure.log2_gates == near(log2(gates) - 1)
    assert ours(figure) <= log2(gates) + ONE_BIT
    return "lost-bit"


def small_system(figure, params):
    """The tool may be right, and the report lists these algorithms as not modelled."""
    assert figure.algorithm in ("ExhaustiveSearch", "F5", "HybridF5", "Crossbred")
    assert figure.log2_gates < 50 and ours(figure) < figure.log2_gates + 5
    assert any("F5" in entry for entry in not_modelled(params))
    return "small-system"


CAUSES = {each.__name__: each for each in (reconciliation, intersection, wedge, claw)}


@cache
def causes(algorithm):
    explain = CAUSES.get(ATTACKS.get(algorithm), small_system)
    compared = (each for each in figures(algorithm) if each.part != "forgery")
    cheaper = (each for each in compared if each.log2_gates < ours(each) - ONE_BIT)
    return Counter(explain(figure, figure.params) for figure in cheaper)


ALGORITHMS = sorted({figure.algorithm for figure in figures()})


def test_the_sets_are_many_and_varied():
    sets = {figure.params for figure in figures()}
    assert len(sets) == len(records()) >= 300
    assert {2, 3, 4, 9, 16, 31, 243, 256, 2**32} <= {params.q for params in sets}
    assert any(p.n == p.m + 1 for p in sets) and any(p.n == 10 * p.m for p in sets)
    assert sum(p.k == 1 and p.is_whipped for p in sets) >= 20
    assert sum(p.m >= 40 for p in sets) >= 24


def test_no_algorithm_forges_for_a_bit_less():
    """The tool has nothing like the geometric forgery, so that is left out."""
    cheapest = {}
    for figure in figures():
        if figure.part == "forgery":
            cheapest[figure.params] = min(figure.log2_gates, cheapest.get(figure.params, inf))
    assert len(cheapest) == len(records())
    forgeries = [attack_named("just-guess"), attack_named("direct")]
    for params, cost in cheapest.items():
        assert any(each.costs_less(params, cost + ONE_BIT, CostModel()) for each in forgeries), (
            params
        )


def test_the_manual_counts_every_figure_that_is_a_bit_cheaper_under_its_cause():
    listed = re.findall(r"^\| `([a-z-]+)` \| (\d+) \|", PAGE.read_text(), re.M)
    found = sum(map(causes, ALGORITHMS), Counter())
    assert found == {cause: int(count) for cause, count in listed}


def test_kipnis_shamir_agrees():
    for figure in figures("KipnisShamir"):
        assert estimate("kipnis-shamir", figure.params).log2_gates == near(figure.log2_gates), (
            figure
        )


def test_the_wedge_agrees_at_the_same_dimension():
    pairs = [
        (f, estimate("wedge", f.params)) for f in figures("WedgeAttack") if f.params.q % 2 == 0
    ]
    same = [(f, found) for f, found in pairs if found.settings.get("a") == f.settings["o_prime"]]
    assert len(same) >= 30
    for figure, found in same:
        assert found.log2_gates == near(figure.log2_gates), figure


def test_xl_agrees_where_the_field_equations_play_no_part():
    large = [f for f in figures("BooleanSolveFXL") if f.params.q > 2 * f.params.m]
    compared = [f for f in large if f.part == "reconciliation" and f.params.v >= 12]
    assert len(compared) >= 50
    for figure in compared:
        v, m, q = figure.params.v, figure.params.m, figure.params.q
        assert xl(min(v, m), m, q).log2_gates == near(figure.log2_gates), figure


def test_hashimoto_agrees_but_that_the_tool_takes_the_largest_term_for_the_sum():
    for figure in figures("Hashimoto"):
        m, q, l, a = figure.params.m, figure.params.q, figure.settings["k"], figure.settings["a"]
        terms = (
            log2(m - a - l + 1) + their_xl(a, a, q),
            l * log2(q) + their_xl(a - 1, a - 1, q),
            l * log2(q) + unguessed_xl(m - a - l, m - a, q)[0],
        )
        assert max(terms) == near(figure.log2_gates), figure


def test_crossbred_has_the_tools_degree_and_cost():
    compared = [f for f in figures("Crossbred") if f.params.q <= 8 and f.log2_gates > 40]
    assert len(compared) >= 90
    for figure in compared:
        params, (degree, d, k) = figure.params, (figure.settings[key] for key in "Ddk")
        variables = params.k * params.n if figure.part == "forgery" else min(params.v, params.m)
        n, m = reduced(variables, params.m)
        found, columns = crossbred.degree_and_columns(n, m, k, d, params.q)
        assert found == degree, figure
        once = min(columns**2.81, 3 * comb(k + d, d) * comb(n + 2, 2) * columns**2)
        if d <= 2:
            monomials = comb(k + d, d) - (k if params.q == d == 2 else 0)
            count = once + m * params.q ** (n - k) * monomials**2.81
            assert log2(count) + log2_multiplication(params.q) == near(figure.log2_gates), figure
