"""Rectangular MinRank: with v < m, y -> P'(x, y) has a low rank for x in the oil space."""

from collections.abc import Iterator
from itertools import count
from math import comb

from mayolab.estimators.attack import Attack, NotApplicable, OnProblem
from mayolab.estimators.formulas import whole
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.series import product_series
from mayolab.estimators.work import Strategy, wiedemann
from mayolab.params.problems import KeyRecovery


def corank_series(n: int, v: int, m: int, c: int) -> Iterator[int]:
    """Over b = 0, 1, ...: the sum over j of (-1)^j C(m,j) E(b-2j), when c columns are kept.

    E(b) is the sum over i of (-1)^i C(c,v+i) C(n+i-1,i) C(v+b-i,b-i), so these are the coefficients
    of a polynomial in t times (1-t^2)^m / (1-t)^(v+1).
    """
    minors: list[int] = []
    seen: list[int] = []
    for i, coefficient in zip(count(), product_series((2, m), (1, -v - 1))):
        if v + i <= c:
            minors.append((-1) ** i * comb(c, v + i) * comb(n + i - 1, i))
        seen.append(coefficient)
        yield sum(x * y for x, y in zip(minors, reversed(seen), strict=False))


def _strategies(problem: KeyRecovery, optimiser: Optimiser) -> Iterator[Strategy]:
    """(v+1)^2 (C(c,v) C(v+b,b))^2 multiplications a pass, at the least b >= 1 of corank <= 1.

    >>> from mayolab.params import parameter_set
    >>> round(ATTACK.estimate(parameter_set("MAYO1-r1")).log2_gates, 2)
    159.39
    """
    v, m, q = problem.v, problem.m, problem.q
    if v >= m:
        raise NotApplicable("it needs n - o < m")
    for c in range(v + 1, m + 1):
        for b, corank in enumerate(corank_series(problem.n, v, m, c)):
            columns = whole("C(c, v) * C(v + b, b)", c=c, v=v, b=b)
            work = wiedemann(columns, whole("(v + 1)^2", v=v), q)
            optimiser.spend(20)
            if optimiser.rules_out(work):
                if not b:  # More columns cost more still.
                    return
                break
            if b >= 1 and corank <= 1:
                yield Strategy(work, {"columns": c, "degree": b})
                break


ATTACK = Attack(
    name="rectangular-minrank",
    strategies=OnProblem(KeyRecovery, _strategies),
    evidence="paper",
    source="Furue and Ikematsu (2023), with the formula of the QR-UOV specification",
    has_guessing=False,
    references=("rectangular-minrank", "qr-uov"),
    assumptions=(
        "The support-minors equations on c of the m forms, with the public ones, have the corank "
        "that their series predicts. The degree b is the least at which that is at most 1.",
    ),
)
