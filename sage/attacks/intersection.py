"""Intersection (Beullens, EUROCRYPT 2021): look for j oil vectors at once.

Each polar form M maps the oil space into its orthogonal complement, of dimension v. So the
equations M_1 u_1 = ... = M_j u_j have oil solutions in a space of dimension jo - (j - 1) v, or by
luck if that is not positive. They also satisfy P(u_i) = 0 and P'(u_i, u_l) = 0. One trial is one
choice of the forms. Taking a kernel in place of inverses serves odd n too, where none exist.
"""

from itertools import combinations
from math import comb

import numpy as np

from mayolab.attacks import predictions
from mayolab.attacks.completion import complete
from mayolab.attacks.model import Plan, Run, RunnableAttack, Settings, allowed_values, quickest
from mayolab.params import ParameterSet
from mayolab.solvers import hybrid
from mayolab.solvers.budget import Budget
from mayolab.solvers.forms import coefficient_rows, forms_of_rows, pairing, polar, restrict
from mayolab.solvers.linear import Elements

_MAX_VECTORS = 4


def _shape(params: ParameterSet, vectors: int) -> tuple[int, int]:
    """Count variables and independent equations, in a slice that isolates an oil solution."""
    dimension = vectors * params.o - (vectors - 1) * params.v
    variables = params.n - max(dimension, 1)
    return variables, comb(vectors + 1, 2) * params.m - 2 * comb(vectors, 2)


def _plan(params: ParameterSet, settings: Settings, budget: Budget) -> Plan:
    # The forms must be independent, which takes m well above their number.
    most = max(2, min(_MAX_VECTORS, params.m // 2, max(predictions.intersection_trials(params))))
    plans = []
    for vectors in allowed_values(settings, "vectors", range(2, most + 1)):
        variables, equations = _shape(params, vectors)
        for guesses in allowed_values(
            settings, "guesses", hybrid.guess_range(variables, equations)
        ):
            predicted = predictions.intersection(params, vectors, equations, guesses)
            cost = hybrid.cost(variables, equations, params.q, guesses) * int(predicted["trials"])
            plans.append(Plan({"vectors": vectors, "guesses": guesses}, cost, predicted))
    return quickest(plans, budget)


def _run(run: Run) -> Elements:
    algebra, forms = run.algebra, run.key.forms
    variables, _ = _shape(run.params, run.settings["vectors"])
    while True:
        run.count("trials")
        # A reduced basis is a unit vector on the free coordinates, so this fixes the last of them.
        candidates = _equal_images(run)[: variables + 1]
        parts = np.split(candidates, run.settings["vectors"], axis=1)
        system = _independent(
            run,
            [restrict(algebra, forms, part) for part in parts]
            + [pairing(algebra, polar(algebra, forms), *pair) for pair in combinations(parts, 2)],
        )
        for solution in run.solver.solutions(system, run.settings["guesses"], tally="systems"):
            vectors = algebra.product(solution.point, candidates).reshape(len(parts), -1)
            oil = complete(run.solver, forms, run.params.o, vectors)
            if oil is not None:
                run.observed["degree"] = solution.operating_degree()
                return oil


def _equal_images(run: Run) -> Elements:
    """A basis of the (u_1, ..., u_j) with M_1 u_1 = ... = M_j u_j, for fresh random M_i."""
    algebra, (m, n, _), j = run.algebra, run.key.forms.shape, run.settings["vectors"]
    weights = algebra.random(run.rng, j, m)
    chosen = algebra.product(weights, polar(algebra, run.key.forms).reshape(m, -1)).reshape(j, n, n)
    conditions = np.zeros((j - 1, n, j, n), np.uint8)
    for i in range(1, j):
        conditions[i - 1, :, 0], conditions[i - 1, :, i] = chosen[0], chosen[i]
    return algebra.kernel(conditions.reshape(-1, j * n))


def _independent(run: Run, groups: list[Elements]) -> Elements:
    """Drop dependent equations, since the solver chooses its degree by their number."""
    system = np.concatenate(groups)
    rows = run.algebra.span(coefficient_rows(run.algebra.field, system))
    independent = forms_of_rows(rows, system.shape[1])
    run.observed["equations"] = len(independent)
    return independent


ATTACK = RunnableAttack(
    "intersection",
    "intersection",
    _plan,
    _run,
    {
        "mayo-tiny": "n=12,m=10,o=5,k=2",
        "mayo-small": "n=18,m=18,o=6,k=3",
        "uov-tiny": "n=14,m=6,q=16",
        "uov-small": "n=18,m=8,q=256",
    },
    options=("vectors", "guesses"),
    solves_systems=True,
)
