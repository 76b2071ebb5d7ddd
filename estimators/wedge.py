"""Ran's wedge attack: the oil space's Pluecker vector is in the kernel of wedging with the key."""

from collections.abc import Iterator
from math import comb

from mayolab.estimators.attack import Attack, NotApplicable, OnProblem
from mayolab.estimators.formulas import whole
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


def least_odd_oil_dimension(v: int, m: int, o: int) -> int | None:
    """The least a in 2..o with m C(a+1,2) >= va whose sum over j of (-1)^j C(m,j) S(a,j) is <= 0.

    S(a,j) = C(v+a, v+j) C(v+a+1, v+j) / (v+j+1). Source: section 7 of Ran's paper.

    >>> least_odd_oil_dimension(52, 54, 18)
    13
    """
    for a in range(2, o + 1):
        if m * comb(a + 1, 2) >= v * a:
            term = total = comb(v + a, v) * comb(v + a + 1, v) // (v + 1)
            for j in range(min(a, m)):
                term *= (j - m) * (a - j) * (a + 1 - j)
                term //= (j + 1) * (v + j + 1) * (v + j + 2)
                total += term
            if total <= 0:
                return a
    return None


def _strategies(problem: KeyRecovery, _optimiser: Optimiser) -> Iterator[Strategy]:
    """C(v+2,2) C(v+a,a)^2 multiplications a pass; in odd characteristic, (v+1)^2 S(a,0)^2."""
    v, o, m, q = problem.v, problem.o, problem.m, problem.q
    if q % 2:
        a = least_odd_oil_dimension(v, m, o)
        columns, row_weight = "C(v + a, v) * C(v + a + 1, v) / (v + 1)", "(v + 1)^2"
    elif 2 * m <= v:
        raise NotApplicable("it needs 2m > n - o")
    else:
        a = least_oil_dimension(v, m, o)
        columns, row_weight = "C(v + a, a)", "C(v + 2, 2)"
    if a is None:
        raise NotApplicable(f"no a <= o = {o} leaves a kernel of dimension 1")
    note = "on small keys its prediction failed in characteristic 3" if q % 3 == 0 else None
    yield Strategy(wiedemann(whole(columns, v=v, a=a), whole(row_weight, v=v), q), {"a": a}, note)


ATTACK = Attack(
    name="wedge",
    strategies=OnProblem(KeyRecovery, _strategies),
    evidence="paper",
    source="Ran, ePrint 2025/1143",
    has_guessing=False,
    references=("wedge",),
    assumptions=(
        "The attacker keeps a of the o oil variables: the fewest for which the predicted kernel "
        "holds nothing but the oil space's Pluecker vector (its square, if q is odd).",
        "The matrix has the rank that the paper's series predicts.",
    ),
)
