"""The direct attack: solve P*(s) = t, in kn variables, as if it were a random system.

The plain attack restricts it to a random affine space of dimension m. Hashimoto's reduction
chooses that space with care, as the sum of three:

- Y, of dimension m - a - l + 1, on which the quadratic parts of the first a equations vanish;
- X and Z, of dimensions a - 1 and l, orthogonal to Y under the first a - 1 equations.

Those a - 1 equations then do not involve Y. Guess Z and solve them for X; equation a is now linear
in Y, and m - a equations in m - a - l variables are left. With a = 1 this is Thomae and Wolf's
reduction. One trial is one salt with one such space. A random square system has a solution about
63% of the time, and the reduced ones less often, since the equations for X can fail too.
"""

from collections.abc import Iterator

import numpy as np

from mayolab._errors import InputError
from mayolab.attacks import predictions
from mayolab.attacks.model import Plan, Run, RunnableAttack, Settings, allowed_values, quickest
from mayolab.params import ParameterSet
from mayolab.solvers import hybrid
from mayolab.solvers.budget import Budget, RunCost
from mayolab.solvers.forms import affine_slice, polar, polar_rows, restrict
from mayolab.solvers.hybrid import Solution
from mayolab.solvers.linear import Elements, identity


def _plan_plain(params: ParameterSet, settings: Settings, budget: Budget) -> Plan:
    m, q = params.m, params.q
    plans = [
        Plan({"guesses": g}, hybrid.cost(m, m, q, g), {"trials": 1, **predictions.xl(m, m, q, g)})
        for g in allowed_values(settings, "guesses", hybrid.guess_range(m, m))
    ]
    return quickest(plans, budget)


def _run_plain(run: Run) -> bytes:
    while True:
        run.count("trials")
        salt = run.fresh_salt()
        system = run.key.equations(run.message, salt)
        space = run.algebra.random(run.rng, run.params.m + 1, system.shape[1])
        space[:, -1] = identity(len(space))[-1]
        square = restrict(run.algebra, system, space)
        for solution in run.solver.solutions(square, run.settings["guesses"], tally="systems"):
            return _signature(run, solution, space, salt)


def _signature(run: Run, solution: Solution, space: Elements, salt: bytes) -> bytes:
    run.observed["degree"] = solution.operating_degree()
    return run.key.encode(run.algebra.product(solution.point, space)[:-1], salt)


def _plan_hashimoto(params: ParameterSet, settings: Settings, budget: Budget) -> Plan:
    m, q = params.m, params.q
    has_linear_term = params.revision.linear_term

    def guesses_for(variables: int, equations: int) -> int:
        return hybrid.best_guesses(variables, equations, q, budget.memory_bytes)

    def solving(variables: int, equations: int) -> RunCost:
        return hybrid.cost(variables, equations, q, guesses_for(variables, equations))

    def with_shape(a: int, l: int) -> Plan:
        left = m - a - l
        inner = solving(left, m - a) + solving(a - 1, a - 1)
        guesses = guesses_for(left, m - a), guesses_for(a - 1, a - 1), guesses_for(a, a)
        return Plan(
            {"a": a, "l": l, "guesses": guesses[0]},
            inner * q**l + solving(a, a) * (left + 1),
            predictions.hashimoto(params, a, l, guesses),
        )

    # Past m / 2, building Y is harder than the system that is left.
    largest_a = m if "a" in settings else m // 2 + 1
    plans = [
        with_shape(a, l)
        for a in allowed_values(settings, "a", range(1, largest_a + 1))
        for l in allowed_values(settings, "l", range(m))
        # Round 3's linear term must vanish on Y too, in the first a - 1 equations.
        if a + l <= m and predictions.hashimoto_fits(params, a, l, (a - 1) * has_linear_term)
    ]
    if not plans:
        raise InputError(
            f"kn = {params.k * params.n} variables are too few for Hashimoto's reduction"
            + (" with these settings" if settings else "; use direct-plain")
        )
    return quickest(plans, budget)


def _run_hashimoto(run: Run) -> bytes:
    a, l, m = run.settings["a"], run.settings["l"], run.params.m
    while True:
        run.count("trials")
        salt = run.fresh_salt()
        system = run.key.equations(run.message, salt)
        Y = _isotropic_space(run, system[:a], m - a - l + 1)
        if Y is None:
            continue
        room = _orthogonal_complement(run, system[: a - 1], Y)
        X_and_Z = run.algebra.product(run.algebra.random(run.rng, m - len(Y), len(room)), room)
        space = np.vstack([Y, X_and_Z, identity(system.shape[1])[-1]])
        for solution in _solve_reduced(run, restrict(run.algebra, system, space), a, l):
            return _signature(run, solution, space, salt)


def _orthogonal_complement(run: Run, equations: Elements, Y: Elements, *more: Elements) -> Elements:
    """Directions that are orthogonal to Y and meet `more` linear conditions, modulo Y."""
    algebra = run.algebra
    fixed = identity(Y.shape[1])[[*algebra.echelon(Y).pivots, -1]]
    return algebra.kernel(np.vstack([polar_rows(algebra, equations, Y), fixed, *more]))


def _isotropic_space(run: Run, equations: Elements, dimension: int) -> Elements | None:
    """Build Y a vector at a time, each from a equations in a unknowns. None at a dead end."""
    algebra = run.algebra
    linear_terms = polar(algebra, equations[:-1])[:, -1]
    Y = np.zeros((0, equations.shape[1]), np.uint8)
    while len(Y) < dimension:
        room = _orthogonal_complement(run, equations, Y, linear_terms)
        # The spare variable is a guess that is tried only as far as needed.
        space = room[run.rng.permutation(len(room))[: len(equations) + 2]]
        found = next(run.solver.solutions(restrict(algebra, equations, space)), None)
        if found is None:
            return None
        Y = np.vstack([Y, algebra.product(found.point, space)])
    return Y


def _solve_reduced(run: Run, system: Elements, a: int, l: int) -> Iterator[Solution]:
    """Solve a square system whose variables are Y, X and Z, in that order."""
    algebra, m = run.algebra, len(system)
    Y, X, Z_and_one = np.split(identity(m + 1), [m - a - l + 1, m - l])
    for guess in run.solver.each_guess(l):
        along_X = np.vstack([X, algebra.product(np.append(guess, np.uint8(1)), Z_and_one)])
        for partial in run.solver.solutions(restrict(algebra, system[: a - 1], along_X)):
            along_Y = np.vstack([Y, algebra.product(partial.point, along_X)])
            linear = restrict(algebra, system[a - 1 : a], along_Y)[0]
            condition = np.append(polar(algebra, linear)[-1, :-1], linear[-1, -1])
            space = affine_slice(
                algebra, algebra.product(algebra.kernel(condition[None]), along_Y), m
            )
            if space is None:
                continue
            for found in run.solver.solutions(
                restrict(algebra, system[a:], space), tally="systems"
            ):
                yield Solution(algebra.product(found.point, space), found.operating_degree)


HASHIMOTO = RunnableAttack(
    "direct",
    # Some documents count a simpler reduction under the name "direct".
    lambda params: "direct" if params.revision.counts.direct == "hashimoto" else "hashimoto",
    _plan_hashimoto,
    _run_hashimoto,
    {
        "mayo-tiny": "n=14,m=10,o=4,k=3",
        "mayo-small": "n=22,m=16,o=4,k=5",
        "uov-tiny": "n=16,m=6,q=16",
        "uov-small": "n=26,m=10,q=16",
    },
    options=("a", "l"),
    solves_systems=True,
)
PLAIN = RunnableAttack(
    "direct-plain",
    "direct",
    _plan_plain,
    _run_plain,
    {
        "mayo-tiny": "n=10,m=6,o=3,k=2",
        "mayo-small": "n=14,m=10,o=4,k=3",
        "uov-tiny": "n=16,m=6,q=16",
        "uov-small": "n=20,m=8,q=256",
    },
    options=("guesses",),
    solves_systems=True,
)
