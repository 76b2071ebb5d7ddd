"""Each option of a cost model is used, and moves the optimum."""

from dataclasses import fields
from math import log2

import pytest

from mayolab import InputError
from mayolab.estimators import ATTACKS, CostModel, estimate_attack, xl
from mayolab.estimators.cost_models import MEMORY_ACCESS, cost_model
from mayolab.estimators.evaluation import evaluate

# By field: the command line's option, a set, and an attack whose best settings it changes.
OPTIONS = {
    "gates_per_operation": (["--gates-per-operation", "4"], "UOV-Is", "claw"),
    "omega": (["--omega", "2"], "MAYO2", "polynomial-xl"),
    "xl_constant": (["--xl-constant", "1000"], "MAYO1-r3", "geometric"),
    "log2_hash_gates": (["--hash-gates", "2^25"], "MAYO2", "claw"),
    "memory_access": (["--memory-access", "cube-root"], "MAYO2", "direct"),
    "log2_memory_limit_bits": (["--memory-limit", "2^30"], "MAYO2", "direct"),
    "log2_depth_limit": (["--depth-limit", "2^40"], "MAYO2", "reconciliation"),
    "authors": (["--cost-model", "authors"], "MAYO2-r3", "geometric"),
    "solver": (["--solver", "polynomial-xl"], "MAYO2", "reconciliation"),
}


@pytest.mark.parametrize("field", [field.name for field in fields(CostModel)])
def test_each_option_moves_the_optimum_and_is_named(field, cli):
    option, name, attack = OPTIONS[field]
    [result] = cli("estimate", name, *option, "--format", "json").json()
    [moved] = [each for each in result["attacks"] if each["attack"] == attack]
    default = estimate_attack(attack, name).to_dict()
    prefix = "quantum_" if field == "log2_depth_limit" else ""
    assert moved[f"{prefix}settings"] != default[f"{prefix}settings"]
    assert moved[f"log2_{prefix}gates"] != default[f"log2_{prefix}gates"]
    printed = result["cost_model"]["name"]
    assert printed == field or printed.startswith(f"specification,{field}=")
    assert estimate_attack(attack, name, printed).to_dict() == moved


@pytest.mark.parametrize("option", [option for option, _, _ in OPTIONS.values()], ids=list(OPTIONS))
@pytest.mark.parametrize(
    "command",
    [
        ("search", "--bits", 60, "--max-m", 34),
        ("sensitivity", "40,32,8,4", "--values", 40, "--quantum"),
    ],
    ids=lambda command: command[0],
)
def test_no_command_ignores_an_option(command, option, cli):
    def attacks(*more):
        return [row["attacks"] for row in cli(*command, *more, "--format", "json").json()]

    # These sets are small, so the limits must be too.
    option = [text.replace("2^30", "2^20").replace("2^40", "2^24") for text in option]
    assert attacks() != attacks(*option) != []


@pytest.mark.parametrize(
    ("options", "shift"),
    [
        ({"gates_per_operation": 9}, lambda memory: -2),
        ({"xl_constant": 1.5}, lambda memory: -1),
        ({"memory_access": "logarithmic"}, log2),
        ({"memory_access": "cube-root"}, lambda memory: memory / 3),
        ({"memory_access": "square-root"}, lambda memory: memory / 2),
    ],
)
def test_prices_of_an_attack_with_one_strategy(options, shift):
    default, priced = (estimate_attack("wedge", "MAYO2", m) for m in (None, CostModel(**options)))
    assert priced.log2_gates - default.log2_gates == pytest.approx(shift(default.log2_memory_bits))


def test_costlier_memory_means_more_guesses():
    guesses = [
        xl(78, 78, 16, CostModel(memory_access=a)).settings["guesses"] for a in MEMORY_ACCESS
    ]
    assert guesses == sorted(guesses)
    assert guesses[0] < guesses[-1]


@pytest.mark.parametrize("name", ["MAYO2-r1", "UOV-Ip"])
@pytest.mark.parametrize("limit", [20, 45])
def test_no_attack_passes_the_memory_limit_or_vanishes_without_a_word(name, limit):
    free = evaluate(name, quantum=False)
    limited = evaluate(name, model=CostModel(log2_memory_limit_bits=limit), quantum=False)
    for before, after in zip(free.estimates, limited.estimates, strict=True):
        if before.not_applicable:
            assert after.not_applicable
        elif before.log2_memory_bits <= limit:
            assert after.log2_gates == pytest.approx(before.log2_gates, abs=1e-3)
        elif after.not_applicable:
            assert f"2^{limit} bits of memory" in after.not_applicable
        else:
            assert after.log2_memory_bits <= limit
            assert after.log2_gates > before.log2_gates
    assert limited["claw"].settings == {"memoryless": True}


def test_grover_halves_the_guessing_and_nothing_else():
    evaluation = evaluate("MAYO2-r1")
    saved = {
        each.attack: each.log2_gates_best - each.log2_quantum_gates for each in evaluation.ranked()
    }
    assert saved["kipnis-shamir"] == pytest.approx((78 - 2 * 18 - 1) * 4 / 2)
    assert saved["seed-guessing"] == pytest.approx(191 / 2)
    assert {name for name, bits in saved.items() if bits > 0} == {
        name for name in saved if ATTACKS[name].has_guessing
    }
    assert saved["wedge"] == saved["claw"] == 0
    reconciliation = evaluation["reconciliation"]
    classical, quantum = (
        each["guesses"] + each.get("fixed", 0)
        for each in (reconciliation.settings_best, reconciliation.quantum_settings)
    )
    assert quantum > classical


@pytest.mark.parametrize(
    ("depth", "expected"),
    # 2^191 guesses of 2^17 gates: no time for one check, for 2^23 in a row, and for all.
    [(10, 208), (40, 208 - 23), (200, 191 / 2 + 17)],
)
def test_a_depth_limit_caps_grovers_iterations(depth, expected):
    found = estimate_attack("seed-guessing", "MAYO1", CostModel(log2_depth_limit=depth))
    assert (found.log2_gates, found.log2_quantum_gates) == (208, expected)


def test_a_depth_limit_lies_between_the_classical_and_the_unlimited_cost():
    free, limited = (evaluate("MAYO2", model=m) for m in (None, "log2_depth_limit=64"))
    for before in free.ranked():
        after = limited[before.attack]
        assert after.log2_gates == before.log2_gates
        assert before.log2_quantum_gates - 1e-3 <= after.log2_quantum_gates <= after.log2_gates


@pytest.mark.parametrize(
    ("text", "log2_bits"), [("2^60", 60), ("60", 60), ("16 TiB", 47), ("1kib", None)]
)
def test_ways_to_write_a_memory_limit(text, log2_bits, cli, refusal):
    line = ("sensitivity", "14,10,4,3", "--values", 14, "--memory-limit", text, "--format", "json")
    if log2_bits is None:
        assert "the exponent of --memory-limit must be from 20" in refusal(*line)
    else:
        assert cli(*line).json()[0]["cost_model"]["log2_memory_limit_bits"] == log2_bits


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        ("omega=1.9", "from 2 to 3"),
        ("omega=nan", "from 2 to 3"),
        ("omega=fast", "must be a number"),
        ("omega=2,omega=3", "given twice"),
        ("omgea=2", "did you mean omega"),
        ("memory_access=cubic-root", "did you mean cube-root"),
        ("realistic", "unknown cost model"),
        (3, "not a cost model"),
    ],
)
def test_bad_models_are_refused(description, cause):
    with pytest.raises(InputError, match=cause):
        cost_model(description)
