"""Key recovery with Macaulay matrices of two-column Schur shapes (a, b)."""

from collections.abc import Iterator
from fractions import Fraction
from math import comb
from operator import mul

from mayolab.estimators.attack import Attack, OnProblem, require_characteristic_two
from mayolab.estimators.intersection import OilProblem, oil_problems
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.series import coefficients
from mayolab.estimators.work import Strategy, wiedemann
from mayolab.params.problems import KeyRecovery

# Each variant's period 2^(r+1) in g(x) = ((1-x) / (1-x^period))^m. Merz and Ran's g has none.
VARIANTS = {"merz-ran": None, "li-tao-0": 2, "li-tao-1": 4}


class Coranks:
    """[x^a y^b]F - [x^(a+1) y^(b-1)]F for F = (1+x)^(v+a) (1+y)^(v+b) g(x^2) g(y^2) g(xy)."""

    def __init__(self, problem: OilProblem, period: int | None) -> None:
        self._v = problem.v
        self._g_factors = [(1, problem.m), *([(period, -problem.m)] if period else [])]
        self._g = coefficients(problem.o + 2, *self._g_factors)
        self._columns: dict[int, tuple[list[int], list[int], list[int]]] = {}

    def __call__(self, a: int, b: int) -> int:
        _, weighted, weighted_next = self._column(a)
        descending = self._column(b)[0]
        return int(
            sum(map(mul, weighted, descending)) - sum(map(mul, weighted_next, descending[1:]))
        )

    def _column(self, a: int) -> tuple[list[int], list[int], list[int]]:
        """For c = (1+x)^(v+a) g(x^2), over j = 0, 1, ...: c[a-j], g[j] c[a-j] and g[j] c[a+1-j]."""
        if a not in self._columns:
            squared = [(2 * step, power) for step, power in self._g_factors]
            c = coefficients(a + 2, (2, self._v + a), (1, -self._v - a), *squared)[::-1]
            self._columns[a] = c[1:], list(map(mul, self._g, c[1:])), list(map(mul, self._g, c))
        return self._columns[a]


def _strategies(key: KeyRecovery, optimiser: Optimiser) -> Iterator[Strategy]:
    """rho W^2 multiplications a pass, with W = C(v+a,a) C(v+b,b) and rho the mean row weight.

    >>> from mayolab.params import parameter_set
    >>> round(ATTACK.estimate(parameter_set("MAYO2")).log2_gates, 2)
    111.43
    """
    require_characteristic_two(key.q)
    for problem in oil_problems(key):
        for variant in VARIANTS:
            yield from variant_strategies(problem, variant, key.q, optimiser)


def variant_strategies(
    problem: OilProblem, variant: str, q: int, optimiser: Optimiser
) -> Iterator[Strategy]:
    """The shapes o >= a >= b >= 0, a >= 2, that one variant accepts, by rising a + b."""
    v, period = problem.v, VARIANTS[variant]
    corank = Coranks(problem, period)
    for boxes in range(2, 2 * problem.o + 1):
        least_b = max(0, boxes - problem.o)
        # For a fixed a + b, W rises with b; and the least W rises with a + b.
        for b in range(least_b, min(boxes // 2, boxes - 2) + 1):
            a = boxes - b
            columns = comb(v + a, a) * comb(v + b, b)
            if optimiser.rules_out(wiedemann(columns, 1, q)):
                if b == least_b:
                    return
                break
            if period is None:
                accepted = (a - 1) * problem.m >= 2 * v and corank(a, b) <= 1
            else:
                accepted = b >= 1 and corank(a, b) <= 0
            if accepted:
                work = wiedemann(columns, _mean_row_weight(problem, a, b, period), q)
                settings = {"variant": variant, "a": a, "b": b, "intersection_map": problem.mapped}
                yield Strategy(work, settings, problem.note)  # type: ignore[arg-type]


def _mean_row_weight(problem: OilProblem, a: int, b: int, period: int | None) -> Fraction:
    v = problem.v
    powers = [1 << exponent for exponent in range(a.bit_length())]
    families = [
        (problem.m * comb(v + a, a - w) * comb(v + b, b), comb(v + w, w))
        for w in powers
        if 2 <= w <= (period or a)
    ]
    families += [
        (comb(v + a, a + w) * comb(v + b, b - w), comb(a + w, w)) for w in powers if w <= b
    ]
    entries = sum(rows * weight for rows, weight in families)
    return Fraction(entries, sum(rows for rows, _ in families))


ATTACK = Attack(
    name="schur-macaulay",
    strategies=OnProblem(KeyRecovery, _strategies),
    evidence="conjectural",
    source="Merz and Ran, ePrint 2026/2181; Li and Tao, ePrint 2026/2444",
    has_guessing=False,
    without_strategy="no two-column shape works, which proves nothing about larger shapes",
)
