"""Reconciliation: solve P(x) = 0 with the last o coordinates fixed to a unit vector.

Exactly one oil vector has that form. If v >= m there are other solutions, so a solution is accepted
only once it has been completed to an oil space.
"""

from mayolab.attacks import predictions
from mayolab.attacks.completion import complete
from mayolab.attacks.model import (
    AttackFailed,
    Plan,
    Run,
    RunnableAttack,
    Settings,
    allowed_values,
    quickest,
)
from mayolab.params import ParameterSet
from mayolab.solvers import hybrid
from mayolab.solvers.budget import Budget, RunCost
from mayolab.solvers.linear import Elements, identity


def _plan(params: ParameterSet, settings: Settings, budget: Budget) -> Plan:
    v, m, q = params.v, params.m, params.q

    def with_guesses(guesses: int) -> Plan:
        every_guess = hybrid.cost(v, m, q, guesses)
        share = every_guess.nanoseconds // 2 if guesses else every_guess.nanoseconds
        cost = RunCost(share, every_guess.memory_bytes)
        return Plan({"guesses": guesses}, cost, predictions.xl(v, m, q, guesses))

    choices = allowed_values(settings, "guesses", hybrid.guess_range(v, m))
    return quickest([with_guesses(guesses) for guesses in choices], budget)


def _run(run: Run) -> Elements:
    forms, kept = run.key.forms, run.params.v + 1
    system = forms[:, :kept, :kept]
    for solution in run.solver.solutions(system, run.settings["guesses"], tally="systems"):
        vector = run.algebra.product(solution.point, identity(run.params.n)[:kept])
        oil = complete(run.solver, forms, run.params.o, vector[None])
        if oil is not None:
            run.observed["degree"] = solution.operating_degree()
            return oil
    raise AttackFailed("no solution is an oil vector, so this is not a key of this set")


ATTACK = RunnableAttack(
    "reconciliation",
    "reconciliation",
    _plan,
    _run,
    {
        "mayo-tiny": "n=12,m=8,o=4,k=3",
        "mayo-small": "n=18,m=14,o=6,k=3",
        "uov-tiny": "n=13,m=6,q=16",
        "uov-small": "n=21,m=10,q=16",
    },
    options=("guesses",),
    solves_systems=True,
)
