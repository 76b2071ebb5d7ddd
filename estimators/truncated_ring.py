"""Furue and Ikematsu's key recovery in the truncated ring GF(q)[x] / (x_i^s)."""

from collections.abc import Iterator
from itertools import islice
from math import comb

from mayolab.estimators.attack import Attack, OnProblem, require_characteristic_two
from mayolab.estimators.intersection import OilProblem, oil_problems
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.series import product_series
from mayolab.estimators.work import Strategy, wiedemann
from mayolab.params.problems import KeyRecovery

# Without a cap, a large field would mean billions of degrees.
_MAX_DEGREE = 2048
_DEGREES_BETWEEN_BOUNDS = 4


def hilbert_series(variables: int, m: int, s: int) -> Iterator[int]:
    """H = T_N ((1-t^2) / (1-t^(2s)))^m, where T_N = ((1-t^s) / (1-t))^N is the case m = 0."""
    return product_series((s, variables), (1, -variables), (2, m), (2 * s, -m))


def _strategies(key: KeyRecovery, optimiser: Optimiser) -> Iterator[Strategy]:
    """C(N+1,2) W^2 multiplications a pass, over s = 2, 4, ..., q and a = 1..o, with N = v + a.

    d is the least degree in 2..a(s-1) with [t^d]H <= [t^d]T_a, and W = [t^d]T_N - [t^d]T_a + 1.

    >>> from mayolab.params import parameter_set
    >>> round(ATTACK.estimate(parameter_set("UOV-Ip")).log2_gates)
    128
    """
    require_characteristic_two(key.q)
    for problem in oil_problems(key):
        yield from _on_problem(problem, key.q, optimiser)


def _on_problem(problem: OilProblem, q: int, optimiser: Optimiser) -> Iterator[Strategy]:
    open_dimensions = list(range(problem.o, 0, -1))
    s = 2
    while s <= min(q, 2 * _MAX_DEGREE):
        for a in list(open_dimensions):
            variables = problem.v + a
            row_weight = comb(variables + 1, 2)
            series = zip(
                hilbert_series(variables, problem.m, s),
                hilbert_series(variables, 0, s),
                hilbert_series(a, 0, s),
                strict=True,
            )
            last_degree = min(a * (s - 1), _MAX_DEGREE)
            for d, (quotient, monomials, oil) in enumerate(islice(series, 2, last_degree + 1), 2):
                solved = quotient <= oil
                if not solved and d % _DEGREES_BETWEEN_BOUNDS:
                    continue
                work = wiedemann(monomials - oil + 1, row_weight, q)
                if solved:
                    settings = {"s": s, "a": a, "degree": d, "intersection_map": problem.mapped}
                    yield Strategy(work, settings, problem.note)
                elif not optimiser.rules_out(work):
                    continue
                if d < s:  # Below degree s, every larger s has the same series.
                    open_dimensions.remove(a)
                break
        s *= 2


ATTACK = Attack(
    name="truncated-ring",
    strategies=OnProblem(KeyRecovery, _strategies),
    evidence="paper",
    source="Furue and Ikematsu, ePrint 2026/298",
    has_guessing=False,
    without_strategy=f"no truncation s <= q has a solving degree up to {_MAX_DEGREE}",
)
