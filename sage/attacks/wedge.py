"""The wedge attack (Ran, ePrint 2025/1143), for characteristic 2.

Keep the first v + a coordinates, which leave an oil space of dimension a. Each polar form is a
2-form that vanishes on it, so its Pluecker vector is in the kernel of the Macaulay matrix of degree
a in the exterior algebra. If a is large enough, nothing else is.
"""

import numpy as np

from mayolab._errors import InputError
from mayolab.attacks import predictions
from mayolab.attacks.completion import complete
from mayolab.attacks.model import AttackFailed, Plan, Run, RunnableAttack, Settings, allowed_values
from mayolab.params import ParameterSet
from mayolab.solvers import macaulay
from mayolab.solvers.budget import Budget
from mayolab.solvers.linear import Elements
from mayolab.solvers.monomials import times_variable


def _plan(params: ParameterSet, settings: Settings, _budget: Budget) -> Plan:
    if params.o < 2:
        raise InputError("wedge needs an oil space of dimension 2 or more")
    if "a" in settings:
        a = allowed_values(settings, "a", range(2, params.o + 1))[0]
    else:
        a = predictions.wedge_threshold(params)
    cost = macaulay.cost(params.v + a, params.m, a, exterior=True)
    return Plan({"a": a}, cost, predictions.wedge(params, a))


def _run(run: Run) -> Elements:
    a = run.settings["a"]
    kept = run.params.v + a
    kernel = macaulay.kernel(run.algebra, run.key.forms[:, :kept, :kept], a, exterior=True)
    run.observed["kernel_dimension"] = len(kernel)
    if len(kernel) != 1:
        raise AttackFailed(f"the kernel has dimension {len(kernel)}, not 1, at a={a}")
    # The entries at {i} and the last a - 1 indices form an oil vector.
    columns = times_variable(kept, a, True)[-2]
    vector = np.pad(np.pad(kernel[0], (0, 1))[columns], (0, run.params.n - kept))
    oil = complete(run.solver, run.key.forms, run.params.o, vector[None])
    if oil is None:
        raise AttackFailed("the kernel holds no oil space, so this is not a key of this set")
    return oil


ATTACK = RunnableAttack(
    "wedge",
    "wedge",
    _plan,
    _run,
    {
        "mayo-tiny": "n=15,m=12,o=6,k=3",
        "mayo-small": "n=24,m=18,o=8,k=3",
        "uov-tiny": "n=17,m=8,q=16",
        "uov-small": "n=22,m=10,q=256",
    },
    options=("a",),
    runs_below_threshold=True,
)
