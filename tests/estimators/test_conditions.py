"""Each attack runs on the schemes, rounds and fields for which it holds, and else says why not."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mayolab.estimators import ATTACKS, estimate_attack
from mayolab.estimators.evaluation import evaluate
from mayolab.estimators.registry import AttackChoice
from mayolab.params import UovParameters

WITHOUT_SHAPE = ("MAYO1", "MAYO3", "MAYO5", "MAYO1-r3", "MAYO3-r3", "MAYO5-r3")


@pytest.mark.parametrize(
    ("attack", "names", "reason"),
    [
        ("wedge", (*WITHOUT_SHAPE, "MAYO2-r3"), "no a <= o"),
        ("wedge", ["n=90,m=20,o=40,k=2"], "2m > n - o"),
        ("schur-macaulay", ["n=90,m=20,o=5,k=4"], "no shape"),
        *[
            (attack, ["81,64,17,4,31", "81,64,17,4,9"], "characteristic 2")
            for attack in ("schur-macaulay", "geometric")
        ],
        ("geometric", ["UOV-Ip"], "k >= 2"),
        ("rectangular-minrank", ["MAYO1", "MAYO2", "MAYO2-r3", "UOV-Is"], "n - o < m"),
        ("claw", ["MAYO1-r3", "MAYO5-r3"], "unpublished"),
        ("hash-collision", ["UOV-Ip"], "no digest"),
        ("hashimoto", ["MAYO1", "MAYO1-r3"], "it is the direct attack"),
        ("intersection", ["88,44,256"], "polynomial time"),
    ],
)
def test_reasons(attack, names, reason):
    for name in names:
        found = estimate_attack(attack, name)
        assert reason in found.not_applicable
        assert found.log2_gates is found.log2_quantum_gates is found.log2_memory_bits is None
        assert found.log2_gates_best is None
        assert found.no_formula == (reason in ("characteristic 2", "unpublished"))


def test_evidence_grades():
    graded = {
        grade: {name for name, attack in ATTACKS.items() if attack.evidence == grade}
        for grade in ("paper", "conjectural")
    }
    assert graded["conjectural"] == {"schur-macaulay", "geometric"}
    assert graded["paper"] == {
        *("hashimoto", "rectangular-minrank", "wedge"),
        *("truncated-ring", "just-guess", "polynomial-xl"),
    }


def test_borrowed_formulas_are_labelled():
    assert "round 2's formula" in estimate_attack("direct", "MAYO1-r3").note
    assert estimate_attack("direct", "MAYO1").note is None
    assert estimate_attack("truncated-ring", "UOV-Ip-r3").note is None
    assert "not published" in estimate_attack("truncated-ring", "62,46,16,3,243").note
    assert "characteristic 3" in estimate_attack("wedge", "62,46,16,3,243").note
    assert "characteristic 2" in estimate_attack("claw", "81,64,17,4,31").note


def test_an_odd_field_is_told_what_it_lacks():
    odd, even = (
        evaluate(f"38,30,8,4,{q}", choice=AttackChoice("spec")).to_dict() for q in (31, 32)
    )
    assert "odd characteristic" in str(odd["not_modelled"])
    assert "odd characteristic" not in str(even["not_modelled"])


def test_round_three_has_one_target():
    before, after = (estimate_attack("geometric", f"MAYO5-r{r}", quantum=False) for r in (2, 3))
    assert before.settings["d"] > 0 == after.settings["d"]


def test_mayo_twos_verdicts():
    evaluation = evaluate("MAYO2")
    cheapest = [evaluation.cheapest(grade).attack for grade in ("specification", "paper")]
    assert [*cheapest, evaluation.cheapest().attack] == ["claw", "wedge", "schur-macaulay"]
    assert not evaluation.verdict()["rests_on_conjecture"]
    assert evaluate("MAYO1").verdict()["rests_on_conjecture"]


@given(st.integers(1, 12), st.integers(1, 30), st.sampled_from([2, 3, 16, 256, 2**31 - 1, 2**32]))
def test_every_attack_gives_a_cost_or_a_reason_on_odd_uov_sets(m, v, q):
    evaluation = evaluate(UovParameters(n=m + v, m=m, q=q))
    assert [estimate.attack for estimate in evaluation.estimates] == list(ATTACKS)
    for estimate in evaluation.estimates:
        assert estimate.not_applicable or 0 <= estimate.log2_quantum_gates <= estimate.log2_gates
    assert evaluation.is_broken == (v <= m)
    json.dumps(evaluation.to_dict(), allow_nan=False)


def test_geometric_gains_nothing_from_variables_that_its_setup_cannot_afford():
    fewer, more = (estimate_attack("geometric", (n, 80, 8, 10)) for n in (150, 500))
    assert more.log2_quantum_gates == pytest.approx(fewer.log2_quantum_gates, abs=1e-3)
    with_xl = estimate_attack("geometric", (500, 80, 8, 10), "solver=xl")
    assert with_xl.log2_quantum_gates == pytest.approx(63.311, abs=1e-3)
