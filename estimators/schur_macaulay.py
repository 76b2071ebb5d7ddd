"""Key recovery with Macaulay matrices of Schur shapes."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count, pairwise
from math import comb, prod
from operator import mul

from mayolab.estimators import schur_series
from mayolab.estimators.attack import Attack, OnProblem, require_characteristic_two
from mayolab.estimators.formulas import whole
from mayolab.estimators.intersection import INTERSECTION_MAP, OilProblem, oil_problems
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.series import coefficients
from mayolab.estimators.work import Settings, Strategy, Work, wiedemann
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
    for problem in oil_problems(key):
        yield from _with_more_columns(problem, key.q, optimiser)


def variant_strategies(
    problem: OilProblem, variant: str, q: int, optimiser: Optimiser
) -> Iterator[Strategy]:
    """The shapes o >= a >= b >= 0, a >= 2, that one variant accepts, by rising a + b."""
    v, period = problem.v, VARIANTS[variant]
    corank, with_every_row = Coranks(problem, period), Coranks(problem, None)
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
            optimiser.spend(10 + a // 4)
            if period is None:
                accepted = (a - 1) * problem.m >= 2 * v and corank(a, b) <= 1
            else:
                # Li and Tao's rows are some of Merz and Ran's, so cannot leave a smaller corank.
                accepted = b >= 1 and corank(a, b) <= 0 and with_every_row(a, b) <= 1
            if accepted:
                work = _work(problem, (a, b), q, period)
                settings = {"variant": variant, "a": a, "b": b, "intersection_map": problem.mapped}
                yield Strategy(work, settings)  # type: ignore[arg-type]


def _with_more_columns(problem: OilProblem, q: int, optimiser: Optimiser) -> Iterator[Strategy]:
    """Merz and Ran's shapes (o, ..., o, b) of three or more columns, by rising size.

    For a given size the longest columns give the smallest corank, as the authors too assume.
    """
    v, o, m = problem.v, problem.o, problem.m
    if o < 2 or (o - 1) * m < 2 * v:
        return
    for full in count(2):
        for b in range(1, o + 1):
            shape = (o,) * full + (b,)
            columns = prod(comb(v + a, a) for a in shape)
            if optimiser.rules_out(wiedemann(columns, 1, q)):
                return
            if not schur_series.is_within_reach(shape):
                optimiser.give_up(wiedemann(columns, 1, q))
                return
            if schur_series.corank(v, m, shape) <= 1:
                settings: Settings = {
                    "variant": "merz-ran",
                    "shape": list(shape),
                    "intersection_map": problem.mapped,
                }
                yield Strategy(_work(problem, shape, q, None), settings)


def _work(problem: OilProblem, shape: tuple[int, ...], q: int, period: int | None) -> Work:
    """W is the product of C(v+a, a). Each family of rows is counted as a fraction of W."""
    v, first = problem.v, shape[0]
    powers = [1 << exponent for exponent in range(first.bit_length())]
    families = [
        (Fraction(problem.m * comb(v + first, first - w), comb(v + first, first)), comb(v + w, w))
        for w in powers
        if 2 <= w <= (period or first)
    ]
    for a, b in pairwise(shape):
        both = comb(v + a, a) * comb(v + b, b)
        families += [
            (Fraction(comb(v + a, a + w) * comb(v + b, b - w), both), comb(a + w, w))
            for w in powers
            if w <= b
        ]
    entries = sum((rows * weight for rows, weight in families), Fraction(0))
    row_weight = entries / sum(rows for rows, _ in families)
    columns = whole(" * ".join(f"C(v + {a}, {a})" for a in shape if a), v=v)
    return wiedemann(columns, row_weight, q)


ATTACK = Attack(
    name="schur-macaulay",
    strategies=OnProblem(KeyRecovery, _strategies),
    evidence="conjectural",
    source="Merz and Ran, ePrint 2026/2181; Li and Tao, ePrint 2026/2444",
    has_guessing=False,
    without_strategy="no shape leaves only the oil space, as (o-1) m < 2 (n-o)",
    second_hand=True,
    references=("merz-ran", "li-tao"),
    assumptions=(
        "The matrix has the corank that the authors' series predicts; that is their conjecture.",
        "The lengths of the shape's columns are the settings a and b, or shape. rho is the mean "
        "weight of the rows from the public forms and from the exchange relations.",
        INTERSECTION_MAP,
    ),
)
