"""Ran's wedge attack: the oil space's Pluecker vector is in the kernel of wedging with the key."""

from collections.abc import Iterator
from math import comb

from mayolab.estimators.attack import Attack, NotApplicable, OnProblem, require_characteristic_two
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.series import coefficients
from mayolab.estimators.work import Strategy, wiedemann
from mayolab.params.problems import KeyRecovery


def kernel_dimension(v: int, m: int, a: int) -> int:
    """h(a) = [t^a] (1+t)^(v+a) / (1+t^2)^m. At 1 or less, only the oil space is in the kernel.

    >>> kernel_dimension(64, 64, 12) > 1 >= kernel_dimension(64, 64, 13)
    True
    """
    return coefficients(a + 1, (2, v + a), (1, -v - a), (2, m), (4, -m))[a]


def least_oil_dimension(v: int, m: int, o: int) -> int | None:
    """The least a in 2..o with h(a) <= 1, (a-1) m > 2v and 2m > v."""
    if 2 * m <= v:
        return None
    candidates = range(max(2, 2 * v // m + 2), o + 1)
    return next((a for a in candidates if kernel_dimension(v, m, a) <= 1), None)


def _strategies(problem: KeyRecovery, _optimiser: Optimiser) -> Iterator[Strategy]:
    """C(v+2,2) C(v+a,a)^2 multiplications a pass, in C(v+a,a) elements of memory."""
    require_characteristic_two(problem.q)
    v = problem.v
    if 2 * problem.m <= v:
        raise NotApplicable("it needs 2m > n - o")
    a = least_oil_dimension(v, problem.m, problem.o)
    if a is None:
        raise NotApplicable(f"no a <= o = {problem.o} leaves a kernel of dimension 1")
    yield Strategy(wiedemann(comb(v + a, a), comb(v + 2, 2), problem.q), {"a": a})


ATTACK = Attack(
    name="wedge",
    strategies=OnProblem(KeyRecovery, _strategies),
    evidence="paper",
    source="Ran, ePrint 2025/1143",
    has_guessing=False,
)
