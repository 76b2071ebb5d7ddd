"""Key recovery from one seed that signed under two sets of the same shape. It works at full size.

The oil space and the vinegar depend on the seed, the message and the randomness, but not on the
round, the coefficient encoding or the number of AES rounds. Two such signatures therefore differ by
oil vectors, unless one signer needed more attempts than the other.
"""

from contextlib import suppress

from mayolab._errors import InputError
from mayolab.attacks.completion import complete
from mayolab.attacks.model import AttackFailed, Plan, Run, RunnableAttack, Settings
from mayolab.params import ParameterSet
from mayolab.params.revisions import DEFAULT_LABEL
from mayolab.solvers.budget import Budget, RunCost
from mayolab.solvers.linear import Elements


def twin(params: ParameterSet) -> ParameterSet:
    """Another set under which the same seed gives the same oil space but other signatures."""
    others = [other for other in params.variants() if _signing(other) != _signing(params)]
    # The default revision comes first, and then the newest.
    for other in sorted(others, key=lambda o: (o.revision.label != DEFAULT_LABEL, -o.round)):
        with suppress(InputError):
            other.require_signable()
            if getattr(other, "keys", None) == getattr(params, "keys", None):
                return other
    raise InputError(f"seed-reuse needs a second round, and no other can sign with {params.name}")


def _signing(params: ParameterSet) -> tuple[object, ...]:
    return params.revision.bitsliced, params.revision.linear_term, params.aes_rounds


def _plan(params: ParameterSet, _settings: Settings, _budget: Budget) -> Plan:
    m, n = params.m, params.n
    return Plan({}, RunCost.of(4 * m * n**2 * params.o, 4 * m * n**2, steps=10), {})


def _run(run: Run) -> Elements:
    first, second = map(run.key.decode, run.key.signatures)
    if first is None or second is None:
        raise AttackFailed("a signature is malformed")
    if first[1] != second[1]:
        raise AttackFailed("the salts differ, so the seed, message or randomness was not the same")
    difference = first[0] ^ second[0]
    run.observed["leaked_vectors"] = len(run.algebra.span(difference))
    if not difference.any():
        raise AttackFailed("the two signatures are equal")
    oil = complete(run.solver, run.key.forms, run.params.o, difference)
    if oil is None:
        raise AttackFailed(
            "the signatures do not differ by oil vectors of this key: "
            "one took more attempts than the other, or they come from another key"
        )
    return oil


ATTACK = RunnableAttack(
    "seed-reuse",
    None,
    _plan,
    _run,
    {"mayo-tiny": "n=22,m=16,o=6,k=5", "uov-tiny": "n=20,m=8,q=256"},
    second_set=twin,
)
