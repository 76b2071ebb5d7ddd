"""Figures as their sources print them. Values that mayolab itself computed are not in this file."""

from math import ceil, floor, log2

import pytest

from mayolab.estimators import CostModel, Optimiser, estimate_attack
from mayolab.estimators.cost_models import SPECIFICATION
from mayolab.estimators.intersection import OilProblem, oil_problems
from mayolab.estimators.optimiser import prices_for
from mayolab.estimators.polynomial_xl import solver_strategies
from mayolab.estimators.published import published_tables
from mayolab.estimators.schur_macaulay import variant_strategies
from mayolab.params import parameter_set

UOV = ("UOV-Ip", "UOV-Is", "UOV-III", "UOV-V")


def gates(attack, name):
    return estimate_attack(attack, name, quantum=False).log2_gates


def cells(table):
    return [
        (name, attack, figures)
        for name, row in published_tables()[table].items()
        for attack, figures in row.items()
    ]


@pytest.mark.parametrize(
    ("name", "attack", "printed"), cells("mayo-r2-security") + cells("mayo-r1-security")
)
def test_mayos_security_tables(name, attack, printed):
    found = estimate_attack(attack, name, quantum=False)
    keys = ("l", "a") if (attack, name[-2:]) == ("direct", "r2") else ("degree", "guesses")
    settings = [found.settings[key] for key in keys[: len(printed) - 1]]
    assert [round(found.log2_gates), *settings] == printed


@pytest.mark.parametrize(("name", "attack", "printed"), cells("uov-security"))
def test_uovs_security_table(name, attack, printed):
    found = estimate_attack(attack, name, quantum=False)
    # The paper rounds this one cell, 145.59, down.
    rounding = floor if (name, attack) == ("UOV-Ip-r2", "direct") else round
    settings = [found.settings["guesses" if attack == "direct" else "vectors"] for _ in printed[1:]]
    assert [rounding(found.log2_gates), *settings] == printed


def test_wedge_rounded_up():
    assert [ceil(gates("wedge", name)) for name in ("MAYO2", *UOV)] == [113, 141, 176, 207, 258]


def test_truncated_ring_rounded_to_nearest_in_round_two_and_down_in_round_three():
    assert [round(gates("truncated-ring", name)) for name in UOV] == [128, 159, 182, 223]
    assert [floor(gates("truncated-ring", f"{name}-r3")) for name in UOV] == [144, 158, 213, 272]


def schur(problem, variant, q):
    optimiser = Optimiser(prices_for(SPECIFICATION, q, False))
    for strategy in variant_strategies(problem, variant, q, optimiser):
        optimiser.offer(strategy)
    return optimiser.log2_gates


@pytest.mark.parametrize(
    ("variant", "n", "m", "o", "printed"),
    [
        ("merz-ran", 81, 70, 11, 155),
        ("li-tao-1", 112, 98, 14, 198),
        ("li-tao-1", 118, 96, 16, 196),
        ("li-tao-1", 152, 132, 19, 230),
        ("li-tao-0", 152, 136, 16, 281),
    ],
)
def test_schur_macaulay_rounded_down(variant, n, m, o, printed):
    assert floor(schur(OilProblem(n - o, o, m), variant, 16)) == printed


def test_schur_macaulay_after_the_intersection_map():
    sets = [parameter_set(f"{name}-r3") for name in UOV]
    found = [schur(oil_problems(params.problems[0])[0], "merz-ran", params.q) for params in sets]
    assert [round(bits, 1) for bits in found] == [143.9, 158.1, 216.6, 280.7]


@pytest.mark.parametrize(
    ("name", "classical", "quantum"),
    [
        ("MAYO1", 158.45, 90.45),
        ("MAYO2", 172.82, 96.82),
        ("MAYO3", 240.01, 132.01),
        ("MAYO5", 333.39, 179.39),
    ],
)
def test_just_guess_at_its_authors_price(name, classical, quantum):
    found = estimate_attack("just-guess", name, CostModel(gates_per_operation=log2(16)))
    assert [round(found.log2_gates, 2), round(found.log2_quantum_gates, 2)] == [classical, quantum]


@pytest.mark.parametrize(
    ("q", "omega", "printed"),
    [
        (256, 2.37, [62, 117, 169, 220]),
        (256, 2.81, [64, 121, 178, 233]),
        (31, 2.37, [57, 105, 152, 197]),
        (31, 2.81, [57, 107, 158, 208]),
    ],
)
def test_polynomial_xl_operations_within_a_bit(q, omega, printed):
    prices = prices_for(CostModel(gates_per_operation=1, omega=omega), q, False)
    found = []
    for size in (20, 40, 60, 80):
        optimiser = Optimiser(prices)
        for strategy in solver_strategies(size, size, optimiser):
            optimiser.offer(strategy)
        found.append(optimiser.log2_gates)
    assert found == pytest.approx(printed, abs=1)
