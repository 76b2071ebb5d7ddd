"""Beullens's intersection attack: look for several oil vectors at once."""

from collections.abc import Iterator
from itertools import count
from math import comb
from typing import NamedTuple

from mayolab.estimators.attack import Attack, NotApplicable, OnProblem
from mayolab.estimators.formulas import whole
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.solvers import BOTH_SOURCES, SEMI_REGULAR, repeated, solve_alone
from mayolab.estimators.work import Strategy
from mayolab.params.problems import KeyRecovery

INTERSECTION_MAP = (
    "With intersection_map, the attack runs on the problem (2v - o, 2o - v, 3m - 2) of pairs of "
    "oil vectors, which is taken to behave like a random one."
)
_LABEL = "Trying combinations of the public matrices until their images of the oil space meet"
_ALREADY_BROKEN = "with n <= 2o Kipnis-Shamir already takes polynomial time"


class OilProblem(NamedTuple):
    """An oil space to find: that of the key, or the one that the intersection map leads to."""

    v: int
    o: int
    m: int
    mapped: bool = False


def oil_problems(problem: KeyRecovery) -> list[OilProblem]:
    """The key's own problem, after (2v-o, 2o-v, 3m-2) if 3o > n.

    The map needs o < 2v, so any further oil is ignored.
    The mapped one comes first: it is usually the cheaper, and so prunes the other.
    """
    v, o, m = problem.v, problem.o, problem.m
    if 3 * o <= problem.n:
        return [OilProblem(v, o, m)]
    kept = min(o, 2 * v - 1)
    return [OilProblem(2 * v - kept, 2 * kept - v, 3 * m - 2, True), OilProblem(v, o, m)]


def _two_vectors(problem: KeyRecovery, optimiser: Optimiser) -> Iterator[Strategy]:
    """q^(n-3o+1) XL(n, 3m-2); if 3o > n, XL(2n-3o, 3m-2) once. This is MAYO's count."""
    n, o = problem.n, problem.o
    if n <= 2 * o:
        raise NotApplicable(_ALREADY_BROKEN)
    system = solve_alone(min(n, 2 * n - 3 * o), 3 * problem.m - 2, optimiser.prices)
    attempts = whole("q^max(0, n - 3 * o + 1)", q=problem.q, n=n, o=o)
    yield repeated(system, attempts, {"vectors": 2}, _LABEL)


def _any_vectors(problem: KeyRecovery, optimiser: Optimiser) -> Iterator[Strategy]:
    """With j vectors, XL(min(n, jn - (2j-1)o), C(j+1,2) m - 2 C(j,2)).

    With e = (j-1)n - (2j-1)o that runs once if e < 0, q - 1 times if e = 0, else q^(e+1) times.

    >>> from mayolab.params import parameter_set
    >>> ATTACK.estimate(parameter_set("UOV-Is")).settings["vectors"]
    3
    """
    n, o, m, q = problem.n, problem.o, problem.m, problem.q
    if n <= 2 * o:
        raise NotApplicable(_ALREADY_BROKEN)
    for j in count(2):
        excess = (j - 1) * n - (2 * j - 1) * o
        equations = comb(j + 1, 2) * m - 2 * comb(j, 2)
        if equations > 0:
            formula = "q^((j - 1) * n - (2 * j - 1) * o + 1)" if excess else "q - 1"
            attempts = 1 if excess < 0 else whole(formula, q=q, j=j, n=n, o=o)
            system = solve_alone(min(n, n + excess), equations, optimiser.prices)
            yield repeated(system, attempts, {"vectors": j}, _LABEL)
        # Once the system can be linearised, further vectors only add variables.
        if excess > 0 or equations >= comb(n + 2, 2):
            return


def _either_count(problem: KeyRecovery, optimiser: Optimiser) -> Iterator[Strategy]:
    yield from _two_vectors(problem, optimiser)
    yield from _any_vectors(problem, optimiser)


ATTACK = Attack(
    name="intersection",
    strategies=OnProblem(
        KeyRecovery, {"two-vectors": _two_vectors, "any-vectors": _any_vectors}, "intersection"
    ),
    evidence="specification",
    source=BOTH_SOURCES,
    improvements=OnProblem(KeyRecovery, _either_count),
    references=("intersection", "mayo-r2", "uov"),
    assumptions=(
        "A point in j images of the oil space satisfies C(j+1, 2) m - 2 C(j, 2) independent "
        "quadratic equations, in min(n, jn - (2j-1) o) variables; j is the setting vectors.",
        SEMI_REGULAR,
    ),
)
