"""Plan an attack, run it on public data, and check its forgery with the ordinary verifiers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mayolab._backends import signer
from mayolab._errors import InputError, shorten, unknown, whole_number
from mayolab.attacks.challenge import derived_bytes, make_challenge
from mayolab.attacks.model import AttackFailed, Plan, Run, RunnableAttack, Settings
from mayolab.attacks.outcome import Outcome
from mayolab.attacks.registry import attack_named, set_for
from mayolab.estimators import Estimate, estimate_attack
from mayolab.params import ParameterSet, SetLike
from mayolab.solvers.budget import Budget, Meter, OutOfBudget
from mayolab.solvers.hybrid import Solver
from mayolab.solvers.linear import Algebra

SOLVERS = ("xl", "groebner")
DEFAULT_MESSAGE = b"a message that the owner of the key never signed"
# No budget allows an attack this expensive, and planning one would itself take too long.
_MAX_LOG2_GATES = 90


class Prepared(NamedTuple):
    attack: RunnableAttack
    params: ParameterSet
    plan: Plan
    estimate: Estimate | None


def prepare(
    name: str, params: SetLike, solver: str, settings: Settings, budget: Budget
) -> Prepared:
    """Choose the settings, or refuse. This needs neither SageMath nor a key."""
    attack = attack_named(name)
    params = set_for(attack, params)
    params.require_signable()
    if solver not in SOLVERS:
        raise unknown("solver", str(solver), SOLVERS)
    if solver != SOLVERS[0] and not attack.solves_systems:
        raise InputError(f"{attack.name} does not rest on a solver, so {solver} cannot be chosen")
    for key in settings:
        if key not in attack.options:
            known = ", ".join(attack.options) or "none"
            raise InputError(f"{attack.name} has no setting {shorten(key)}; it has {known}")

    estimate = _estimate(attack, params, settings)
    refusal = f"{attack.name} on {params.name} is refused: it needs"
    if estimate is not None and estimate.log2_gates is not None:
        refusal += (
            f" an estimated 2^{estimate.log2_gates:.1f} gates"
            f" and 2^{estimate.log2_memory_bits:.1f} bits of memory,"
        )
        if estimate.log2_gates > _MAX_LOG2_GATES:
            raise InputError(f"{refusal} past any time budget")
        refusal += " which here is"
    plan = attack.plan(params, settings, budget)
    if excess := budget.objection(plan.cost):
        raise InputError(f"{refusal} {excess}")
    return Prepared(attack, params, plan, estimate)


def _estimate(attack: RunnableAttack, params: ParameterSet, settings: Settings) -> Estimate | None:
    if attack.estimator is None:
        return None
    name = attack.estimator if isinstance(attack.estimator, str) else attack.estimator(params)
    estimate = estimate_attack(name, params, quantum=False)
    if estimate.not_applicable and not (attack.runs_below_threshold and settings):
        raise InputError(
            f"{attack.name} does not apply to {params.name}: {estimate.not_applicable}"
        )
    return estimate


def checked_seed(seed: int) -> int:
    seed = whole_number("the seed", seed)
    if not 0 <= seed < 2**64:
        raise InputError("the seed must be from 0 to 2^64 - 1")
    return seed


def attacker_generator(seed: int) -> np.random.Generator:
    """The attacker's randomness. The seed is hashed, so that it reveals nothing of the key."""
    return np.random.default_rng(int.from_bytes(derived_bytes(32, "attacker", seed), "little"))


def run_attack(
    name: str,
    params: SetLike,
    *,
    seed: int = 0,
    public_key: bytes | None = None,
    message: bytes = DEFAULT_MESSAGE,
    signatures: Sequence[bytes] = (),
    solver: str = "xl",
    settings: Settings | None = None,
    budget: Budget | None = None,
) -> Outcome:
    """Forge a signature on `message`, under `public_key` or under a key made from `seed`.

    `params` may name one of the attack's toy sets. `signatures` is the pair that seed-reuse needs
    beside a given key. An attack that is estimated to be past the budget raises InputError.

    >>> outcome = run_attack("wedge", "mayo-tiny")
    >>> outcome.status, outcome.measured["kernel_dimension"]
    ('forged', 1)
    """
    budget, seed = budget or Budget(), checked_seed(seed)
    attack, params, plan, estimate = prepare(name, params, solver, settings or {}, budget)
    if not isinstance(message, bytes):
        raise InputError(f"the message must be bytes, not {type(message).__name__}")
    signatures = tuple(signatures)
    if signatures and (public_key is None or attack.second_set is None):
        raise InputError("signatures are for seed-reuse alone, together with a public key")
    if public_key is None:
        second_set = attack.second_set(params) if attack.second_set else None
        public_key, signatures = make_challenge(params, seed, second_set)
    else:
        _check_given_key(attack, params, public_key, signatures)

    from mayolab.attacks import groebner
    from mayolab.attacks.public_key import PublicKey

    key = PublicKey(params, public_key, signatures)
    meter = Meter(budget)
    algebra = Algebra(params.q, meter)
    method = groebner.solutions if solver == "groebner" else None
    run = Run(key, message, plan.settings, Solver(algebra, attacker_generator(seed), method))
    status, reason, witness = "forged", None, None
    meter.start()
    try:
        witness = attack.run(run)
    except OutOfBudget as error:
        status, reason = "out-of-budget", str(error)
    except AttackFailed as error:
        status, reason = "failed", str(error)
    measured: dict[str, float | None] = {**meter.counts, **run.observed}
    if solver == SOLVERS[0]:  # Singular's arithmetic is not counted.
        measured["multiplications"] = meter.multiplications
    measured["seconds"] = meter.seconds

    signature: bytes | None
    if isinstance(witness, np.ndarray):
        oil_space, signature = witness.tolist(), key.sign(witness, message, run.rng)
    else:
        oil_space, signature = None, witness
    verdicts = {} if signature is None else _verdicts(params, public_key, message, signature)
    if rejecting := [backend for backend, accepted in verdicts.items() if not accepted]:
        status, reason = "failed", f"the forgery was rejected by {' and '.join(rejecting)}"
    return Outcome(
        attack=attack.name,
        params=params,
        seed=seed,
        solver=solver if attack.solves_systems else None,
        settings=plan.settings,
        status=status,
        reason=reason,
        measured=measured,
        predicted={**plan.predicted, "seconds": plan.cost.seconds},
        accepted_by=verdicts,
        estimate=estimate,
        public_key=public_key,
        message=message,
        signature=signature,
        oil_space=oil_space,
    )


def _check_given_key(
    attack: RunnableAttack, params: ParameterSet, public_key: bytes, signatures: Sequence[bytes]
) -> None:
    sizes = params.sizes
    if attack.second_set is not None and len(signatures) != 2:
        raise InputError(f"seed-reuse needs two signatures beside the key, not {len(signatures)}")
    _require_bytes(params, "public key", public_key, sizes.public_key, sizes.expanded_public_key)
    for signature in signatures:
        _require_bytes(params, "signature", signature, sizes.signature)


def _require_bytes(params: ParameterSet, what: str, data: bytes, *lengths: int) -> None:
    if not isinstance(data, bytes):
        raise InputError(f"the {what} must be bytes, not {type(data).__name__}")
    if len(data) not in lengths:
        raise InputError(f"a {what} of {params.name} is {lengths[0]} raw bytes, not {len(data)}")


def _verdicts(
    params: ParameterSet, key: bytes, message: bytes, signature: bytes
) -> dict[str, bool]:
    verdicts = {}
    for label, verifier in (("sage", signer(params, "sage")), ("c", signer(params))):
        verify = (
            verifier.verify if len(key) == params.sizes.public_key else verifier.verify_expanded
        )
        verdicts[label] = verify(key, message, signature)
    return verdicts
