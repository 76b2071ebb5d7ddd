"""A user's own attacks and cost models, and what happens when they fail."""

from dataclasses import replace
from math import inf, log2, nan

import pytest

import mayolab
from mayolab import InputError
from mayolab.estimators import ATTACKS, Attack, CostModel, NotApplicable, Strategy, Work
from mayolab.search import search, sensitivity

TOY = "n=27,m=20,o=7,k=3"


def trade_off(params, _optimiser):
    for stored in range(params.m):
        work = Work(
            guesses=2 ** (2 * params.m - stored), multiplications=1, memory_bits=2 ** (4 * stored)
        )
        yield Strategy(work, {"stored": stored})


MINE = Attack(name="mine", strategies=trade_off, kind="forgery")


class CostlyMemory(CostModel):
    def log2_access(self, log2_memory_bits):
        return log2_memory_bits


def test_an_own_attack_is_optimised_and_enters_the_verdict():
    report = mayolab.estimate(TOY, extra_attacks=[MINE])
    assert report["mine"].settings == {"stored": 19}
    assert report.security["best_known"] == pytest.approx(21 + log2(36))
    assert report["mine"].log2_quantum_gates == pytest.approx(10.5 + log2(36))
    assert report.security["specification"] == mayolab.estimate(TOY).security["specification"]


@pytest.mark.parametrize(
    ("model", "stored"), [(CostModel(log2_memory_limit_bits=20), 5), (CostlyMemory(), 0)]
)
def test_an_own_attack_follows_the_model(model, stored):
    report = mayolab.estimate(TOY, extra_attacks=[MINE], model=model)
    assert report["mine"].settings == {"stored": stored}


def test_an_own_model_is_named_and_shares_no_cached_price():
    default = mayolab.estimate(TOY)["reconciliation"]
    report = mayolab.estimate(TOY, model=CostlyMemory())
    assert "Cost model CostlyMemory" in repr(report)
    assert report["reconciliation"].settings["guesses"] > default.settings["guesses"]
    assert mayolab.estimate(TOY)["reconciliation"] == default


def test_search_and_sensitivity_count_an_own_attack():
    frame = search(bits=34, max_m=32, evidence="specification", extra_attacks=[MINE])
    assert set(frame["m"]) == {28}
    assert set(frame["binding_attack"]) == {"mine"}
    assert sensitivity(TOY, "m", [18, 20], extra_attacks=[MINE])["mine"].diff()[1] == pytest.approx(
        2
    )


def failing(params, optimiser):
    yield Strategy(Work(multiplications=2**999))
    raise ZeroDivisionError


@pytest.mark.parametrize(
    "call",
    [
        lambda **options: mayolab.estimate(TOY, **options),
        lambda **options: search(bits=30, **options),
        lambda **options: sensitivity(TOY, **options),
    ],
    ids=["estimate", "search", "sensitivity"],
)
def test_an_exception_in_an_attack_propagates(call):
    with pytest.raises(ZeroDivisionError):
        call(extra_attacks=[Attack(name="mine", strategies=failing)])


def test_so_does_one_in_a_built_in_attack(cli, monkeypatch):
    monkeypatch.setattr("mayolab.estimators.wedge.kernel_dimension", lambda *_: 1 // 0)
    with pytest.raises(ZeroDivisionError):
        cli("estimate", "MAYO2")


@pytest.mark.parametrize("count", [0, nan, inf])
@pytest.mark.parametrize("model", [None, "log2_memory_limit_bits=40"])
def test_a_count_that_is_no_cost_is_an_error_and_not_a_safe_set(count, model):
    attack = replace(MINE, strategies=lambda *_: [Strategy(Work(multiplications=count))])
    with pytest.raises(ValueError, match="costs 2"):
        mayolab.estimate(TOY, model=model, extra_attacks=[attack])


def test_a_variant_that_does_not_apply_leaves_the_others():
    def variants(params, optimiser):
        yield from trade_off(params, optimiser)
        raise NotApplicable("the second variant needs an odd q")

    report = mayolab.estimate(TOY, extra_attacks=[replace(MINE, strategies=variants)])
    assert report["mine"] == mayolab.estimate(TOY, extra_attacks=[MINE])["mine"]


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ([ATTACKS["wedge"]], "already"),
        ([MINE, MINE], "already"),
        ([trade_off], "must be an Attack"),
    ],
)
def test_bad_extra_attacks_are_refused(extra, cause):
    with pytest.raises(InputError, match=cause):
        mayolab.estimate(TOY, extra_attacks=extra)
