"""Furue and Ikematsu's key recovery in the truncated ring GF(q)[x] / (x_i^s)."""

from collections.abc import Iterator
from itertools import islice

from mayolab.estimators.attack import Attack, NoFormula, OnProblem
from mayolab.estimators.formulas import whole
from mayolab.estimators.intersection import INTERSECTION_MAP, OilProblem, oil_problems
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.series import product_series
from mayolab.estimators.work import Strategy, wiedemann
from mayolab.params.problems import KeyRecovery
from mayolab.params.sets import characteristic

# Without a cap, a large field would mean billions of degrees.
_MAX_DEGREE = 2048
_DEGREES_BETWEEN_BOUNDS = 4


def hilbert_series(variables: int, m: int, s: int) -> Iterator[int]:
    """H = T_N ((1-t^2) / (1-t^(2s)))^m, where T_N = ((1-t^s) / (1-t))^N is the case m = 0."""
    return product_series((s, variables), (1, -variables), (2, m), (2 * s, -m))


def _strategies(key: KeyRecovery, optimiser: Optimiser) -> Iterator[Strategy]:
    """C(N+1,2) W^2 multiplications a pass, over s = p, p^2, ..., q and a = 1..o, with N = v + a.

    d is the least degree in 2..a(s-1) with [t^d]H <= [t^d]T_a, and W = [t^d]T_N - [t^d]T_a + 1.

    >>> from mayolab.params import parameter_set
    >>> round(ATTACK.estimate(parameter_set("UOV-Ip")).log2_gates)
    128
    """
    for problem in oil_problems(key):
        yield from _on_problem(problem, key.q, optimiser)


def _on_problem(problem: OilProblem, q: int, optimiser: Optimiser) -> Iterator[Strategy]:
    open_dimensions = list(range(problem.o, 0, -1))
    s = p = characteristic(q)
    if p > 2 * _MAX_DEGREE:
        raise NoFormula(f"its series is not followed as far as the characteristic, {p}")
    note = (
        "in odd characteristic it was measured on small keys, and is not published"
        if p > 2
        else None
    )
    while s <= min(q, 2 * _MAX_DEGREE):
        for a in list(open_dimensions):
            variables = problem.v + a
            row_weight = whole("C(N + 1, 2)", N=variables)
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
                work = wiedemann(whole("T_N - T_a + 1", T_N=monomials, T_a=oil), row_weight, q)
                optimiser.spend(12)
                if solved:
                    settings = {"s": s, "a": a, "degree": d, "intersection_map": problem.mapped}
                    yield Strategy(work, settings, note)
                elif not optimiser.rules_out(work):
                    continue
                if d < s:  # Below degree s, every larger s has the same series.
                    open_dimensions.remove(a)
                break
        s *= p


ATTACK = Attack(
    name="truncated-ring",
    strategies=OnProblem(KeyRecovery, _strategies),
    evidence="paper",
    source="Furue and Ikematsu, ePrint 2026/298",
    has_guessing=False,
    without_strategy=f"no truncation s <= q has a solving degree up to {_MAX_DEGREE}",
    second_hand=True,
    references=("truncated-ring",),
    assumptions=(
        "The attacker keeps a oil variables, so N = v + a. T_N and T_a count the monomials of the "
        "solving degree, in N and in a variables, whose exponents are all below s.",
        "The solving degree is the least at which the series ((1-t^s) / (1-t))^N "
        "((1-t^2) / (1-t^(2s)))^m has a coefficient of at most T_a.",
        INTERSECTION_MAP,
    ),
)
