"""Every attack forges, from public data alone."""

import ast
import gc
from dataclasses import replace
from pathlib import Path
from types import FunctionType, ModuleType

import numpy as np
import pytest

import mayolab
from mayolab.attacks import Budget, predictions, registry, run_attack, runner, toy_sets
from mayolab.attacks.completion import complete
from mayolab.attacks.public_key import PublicKey
from mayolab.estimators import estimate_attack
from mayolab.scheme import secret_oil_space
from mayolab.solvers.budget import Meter
from mayolab.solvers.forms import zeros_among
from mayolab.solvers.hybrid import Solver
from mayolab.solvers.linear import Algebra

TOYS = [
    pytest.param(attack, name, marks=[] if "tiny" in name else [pytest.mark.slow])
    for attack, sets in toy_sets().items()
    for name in sets
]
ROUND_3 = "n=12,m=16,o=4,k=5,round=3"


def key_pair(params):
    params = mayolab.parameter_set(params)
    return mayolab.signer(params).keygen(bytes(range(params.seed_bytes)))


def true_oil(params, secret_key):
    rows = secret_oil_space(params, secret_key).rows()
    return np.array([[x.to_integer() for x in row] for row in rows], np.uint8)


def assert_forged(outcome):
    assert (outcome.status, outcome.accepted_by) == ("forged", {"sage": True, "c": True})
    for backend in ("sage", "auto"):
        verifier = mayolab.signer(outcome.params, backend)
        assert verifier.verify(outcome.public_key, outcome.message, outcome.signature)


@pytest.mark.parametrize(("attack", "toy"), TOYS)
def test_each_toy_set_is_forged_for_both_verifiers(attack, toy):
    assert_forged(run_attack(attack, toy, seed=1, message=b"pay Mallory"))


@pytest.mark.parametrize(
    ("attack", "params", "options"),
    [
        ("kipnis-shamir", "n=17,m=8,q=256,keys=pkc-skc", {}),
        ("kipnis-shamir", "n=14,m=8", {}),
        ("kipnis-shamir", "n=17,m=16,o=8,k=2,round=1", {}),
        ("reconciliation", ROUND_3, {}),
        ("reconciliation", "n=10,m=6,o=3,k=2", {"solver": "groebner", "settings": {"guesses": 2}}),
        ("intersection", "n=12,m=12,o=4,k=3", {}),
        ("intersection", "n=12,m=10,o=5,k=2", {"solver": "groebner"}),
        ("wedge", "n=17,m=8,q=256,keys=pkc-skc", {}),
        pytest.param("direct", "n=20,m=16,o=4,k=5,round=3", {}, marks=pytest.mark.slow),
        ("direct", "n=10,m=6,o=3,k=2", {"settings": {"a": 1, "l": 1}}),
        pytest.param(
            "direct", "n=10,m=6,o=3,k=2", {"settings": {"a": 3, "l": 2}}, marks=pytest.mark.slow
        ),
        ("direct", "n=10,m=6,o=3,k=2", {"settings": {"a": 3, "l": 0}, "solver": "groebner"}),
        ("direct-plain", "n=10,m=4,q=256", {}),
        ("claw", "n=10,m=4,q=256", {}),
        pytest.param("seed-reuse", "MAYO3-r3", {}, marks=pytest.mark.slow),
    ],
)
def test_other_rounds_fields_solvers_and_settings(attack, params, options):
    assert_forged(run_attack(attack, params, **options))


@pytest.mark.slow
@pytest.mark.parametrize("params", ["MAYO2-r2", "MAYO1-r1", "MAYO5-r2", "UOV-Ip-r2", "UOV-V-r3"])
def test_seed_reuse_at_full_size(params):
    assert_forged(run_attack("seed-reuse", params))


@pytest.mark.parametrize("attack", ["kipnis-shamir", "reconciliation", "intersection", "wedge"])
def test_a_given_key_yields_its_own_oil_space(attack):
    params = toy_sets()[attack]["mayo-tiny"]
    public_key, secret_key = key_pair(params)
    found = np.array(run_attack(attack, params, public_key=public_key).oil_space, np.uint8)
    together = np.vstack([found, true_oil(params, secret_key)])
    assert len(found) == len(Algebra(16, Meter(Budget())).span(together)) == params.o


# Z is the oil space; its radicals give oil; neither, so that a system is solved.
@pytest.mark.parametrize("params", ["n=12,m=8,o=4,k=3", "UOV-Ip-r2", "n=20,m=12,o=4,k=3"])
def test_one_oil_vector_gives_the_whole_space(params):
    params = mayolab.parameter_set(params)
    public_key, secret_key = key_pair(params)
    algebra, rng = Algebra(params.q, Meter(Budget())), np.random.default_rng(0)
    forms, oil = PublicKey(params, public_key).forms, true_oil(params, secret_key)
    vector = algebra.product(algebra.random(rng, 1, params.o), oil)
    found = complete(Solver(algebra, rng), forms, params.o, vector)
    assert len(found) == len(algebra.span(np.vstack([found, oil]))) == params.o


def test_a_zero_outside_the_oil_space_is_not_completed():
    params = mayolab.parameter_set("n=12,m=6,o=3,k=2")
    public_key, secret_key = key_pair(params)
    algebra = Algebra(16, Meter(Budget()))
    solver, forms = Solver(algebra, np.random.default_rng(0)), PublicKey(params, public_key).forms
    zero = next(solver.solutions(forms)).point[None]
    assert len(zeros_among(algebra, forms, zero)) == 1
    assert len(algebra.span(np.vstack([zero, true_oil(params, secret_key)]))) == params.o + 1
    assert complete(solver, forms, params.o, zero) is None


def with_run(monkeypatch, name, run):
    monkeypatch.setattr(runner, "attack_named", lambda _: replace(registry.ATTACKS[name], run=run))


@pytest.mark.parametrize("attack", sorted(set(registry.ATTACKS) - {"seed-reuse"}))
def test_the_public_key_alone_gives_the_same_run(attack, monkeypatch):
    made = run_attack(attack, "uov-tiny", seed=3)
    monkeypatch.setattr(runner, "make_challenge", None)
    given = run_attack(attack, "uov-tiny", seed=3, public_key=made.public_key)
    assert given.signature == made.signature
    assert given.measured["multiplications"] == made.measured["multiplications"]


def test_nothing_that_an_attack_is_handed_holds_the_secret_seed(monkeypatch):
    seeds, reachable = [], []
    keygen = mayolab.Signer.keygen

    def recording_keygen(self, seed):
        seeds.append(seed)
        return keygen(self, seed)

    def search(run):
        seen, waiting = set(), [run]
        while waiting:
            item = waiting.pop()
            if id(item) in seen or isinstance(item, type | ModuleType | FunctionType):
                continue
            seen.add(id(item))
            if isinstance(item, bytes | np.ndarray):
                reachable.append(bytes(item))
            if not type(item).__module__.startswith("sage"):
                waiting += gc.get_referents(item)
        return registry.ATTACKS["seed-reuse"].run(run)

    monkeypatch.setattr(mayolab.Signer, "keygen", recording_keygen)
    with_run(monkeypatch, "seed-reuse", search)
    assert run_attack("seed-reuse", "uov-tiny").forged
    assert seeds and len(reachable) > 3
    assert not any(seed in data for seed in seeds for data in reachable)


def test_only_the_runner_can_make_keys():
    secret = {"mayolab.attacks.challenge", "challenge", "signer", "secret_oil_space", "keys"}
    importers = set()
    for path in Path(runner.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = {getattr(node, "module", None), *(alias.name for alias in node.names)}
                importers |= {path.name} if names & secret else set()
    assert importers == {"challenge.py", "runner.py"}


def test_a_false_witness_is_not_called_a_forgery(monkeypatch):
    with_run(monkeypatch, "claw", lambda run: bytes(run.params.sizes.signature))
    outcome = run_attack("claw", "mayo-tiny")
    assert (outcome.status, outcome.accepted_by) == ("failed", {"sage": False, "c": False})


@pytest.mark.parametrize("attack", ["reconciliation", "wedge"])
def test_a_key_without_an_oil_space_is_a_failure(attack):
    params = toy_sets()[attack]["mayo-tiny"]
    noise = np.random.default_rng(0).bytes(params.sizes.public_key)
    outcome = run_attack(attack, params, public_key=noise)
    assert (outcome.status, outcome.signature) == ("failed", None)


def test_signatures_with_fresh_randomness_leak_nothing():
    params = toy_sets()["seed-reuse"]["mayo-tiny"]
    public_key, secret_key = key_pair(params)
    pair = [mayolab.signer(params).sign(secret_key, b"", bytes([i]) * 24) for i in range(2)]
    outcome = run_attack("seed-reuse", params, public_key=public_key, signatures=pair)
    assert outcome.status == "failed" and "salts differ" in outcome.reason


def test_predictions_at_the_estimators_optimum_are_its_own_counts():
    def estimated(attack, params):
        estimate = estimate_attack(attack, params, quantum=False)
        return estimate.settings, estimate.work.total()

    mayo, uov = map(mayolab.parameter_set, ("MAYO2", "UOV-Is"))
    settings, total = estimated("wedge", mayo)
    assert predictions.wedge(mayo, settings["a"])["multiplications"] == total
    for params, equations in ((mayo, 190), (uov, 378)):
        settings, total = estimated("intersection", params)
        counts = predictions.intersection(
            params, settings["vectors"], equations, settings["guesses"]
        )
        assert (counts["multiplications"], counts["degree"]) == (total, settings["degree"])
        lists = estimated("claw", params)[0]
        pairs = 2 ** (lists["log2_evaluations"] + lists["log2_hashes"])
        assert predictions.claw_pairs(params) == pytest.approx(pairs)
    settings, total = estimated("direct", mayo)
    a = settings["a"]
    small = [mayolab.estimators.xl(size, size, 16).settings["guesses"] for size in (a - 1, a)]
    counts = predictions.hashimoto(mayo, a, settings["l"], (settings["guesses"], *small))
    assert counts["multiplications"] == total
