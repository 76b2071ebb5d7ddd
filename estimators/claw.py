"""Claw finding: match evaluations of the public map against hashes of salted messages."""

from collections.abc import Iterator
from dataclasses import replace
from math import log2

from mayolab.estimators.attack import Attack, NoFormula, OnProblem
from mayolab.estimators.formulas import counted, whole
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.solvers import BOTH_SOURCES
from mayolab.estimators.work import (
    Count,
    Strategy,
    Work,
    count_from_log2,
    element_bits,
    log2_count,
    memory_of,
)
from mayolab.params.problems import Collision

# The round-2 specification divides by the chance 1/e of success and prices a hash at 2^17.2, then
# rounds the product to 2^11.0. Beside a hash of 2^17 gates, that leaves this factor.
_ROUND_TWO_FACTOR = counted("2^1.5")
_LISTS = {
    "log2_evaluations": "Evaluating the public map by Gray code",
    "log2_hashes": "Hashing salted messages",
}


def _plain(problem: Collision, optimiser: Optimiser) -> Iterator[Strategy]:
    """X evaluations and Y hashes with XY = q^m, which by default is 2 sqrt(q^m m G 2^17) gates."""
    _require_no_linear_term(problem)
    targets = whole("q^m", q=problem.q, m=problem.m)
    for work, settings in _lists(
        problem, optimiser, targets, Work(multiplications=whole("m", m=problem.m))
    ):
        yield Strategy(work, settings)
    yield _without_memory(problem, targets)


def _up_to_scalars(problem: Collision, optimiser: Optimiser) -> Iterator[Strategy]:
    """With XY = q^m / (q-1), as P(cx) = c^2 P(x): by default 2^11 sqrt(m log2(q) q^m / (q-1)).

    >>> from mayolab.params import parameter_set
    >>> round(ATTACK.estimate(parameter_set("MAYO2")).log2_gates, 2)
    141.05
    """
    _require_no_linear_term(problem)
    m, q = problem.m, problem.q
    note = "derived for characteristic 2; for odd q it may be half a bit too low" if q % 2 else None
    targets = counted("q^m / (q - 1)", q=q, m=m)
    evaluation = Work(bit_operations=counted("m * log2(q)", m=m, q=q))
    for work, settings in _lists(problem, optimiser, targets, evaluation):
        yield Strategy(replace(work, repeats=_ROUND_TWO_FACTOR), settings, note)
    yield _without_memory(problem, targets)


def _either_count(problem: Collision, optimiser: Optimiser) -> Iterator[Strategy]:
    """Any map without a linear term allows the scalar multiples, whatever its designers count."""
    yield from _plain(problem, optimiser)
    yield from _up_to_scalars(problem, optimiser)


def _require_no_linear_term(problem: Collision) -> None:
    if problem.linear_term:
        raise NoFormula(
            "the linear term is there to stop it, and the cost of what remains is unpublished"
        )


def _lists(
    problem: Collision, optimiser: Optimiser, targets: Count, evaluation: Work
) -> Iterator[tuple[Work, dict[str, float]]]:
    """Store the list whose entries cost more, and look each entry of the other up in it."""
    prices = optimiser.prices
    sides = {"log2_evaluations": evaluation, "log2_hashes": Work(hashes=1)}
    cheap, expensive = sorted(sides, key=lambda name: prices.of(sides[name]))
    entry_bits = problem.m * element_bits(problem.q)
    log2_ratio = prices.of(sides[expensive]) - prices.of(sides[cheap])
    balanced = count_from_log2(max(0, log2_count(targets) - log2_ratio) / 2)
    lengths = [balanced]
    if (limit := prices.model.log2_memory_limit_bits) is not None:
        lengths.append(max(1, count_from_log2(limit - 1e-9) // entry_bits))
    # Where memory access has a price, a shorter list can be cheaper.
    if prices.model.log2_access(log2(balanced * entry_bits)):
        lengths += [1 << shift for shift in range(balanced.bit_length())]
    for length in lengths:
        looked_up = counted("max(1, ceil(N / L))", N=targets, L=length)
        counts = {expensive: length, cheap: looked_up}
        memory_bits = memory_of(whole("L * m", L=length, m=problem.m), problem.q)
        parts = tuple(
            replace(work, repeats=counts[name], memory_bits=memory_bits, label=_LISTS[name])
            for name, work in sides.items()
        )
        yield (
            Work(parts=parts, label="Matching a stored list of length L against another"),
            {name: log2(counts[name]) for name in sides},
        )


def _without_memory(problem: Collision, targets: Count) -> Strategy:
    """Pollard's rho, which keeps a memory limit from hiding the attack.

    A walk collides after sqrt(pi N / 2) steps, and every second collision is a claw. Half of the
    steps hash; the others evaluate m forms in m variables in full, as a walk has no Gray code.
    """
    m = problem.m
    coefficients = whole("m * C(m + 1, 2)", m=m)
    work = Work(
        repeats=counted("sqrt(pi / 2) * sqrt(N)", N=targets),
        label="Pollard's rho",
        parts=(
            Work(hashes=1, label="One hash"),
            Work(
                multiplications=coefficients,
                memory_bits=memory_of(coefficients, problem.q),
                label="One evaluation",
            ),
        ),
    )
    note = "the specification names the memoryless variant but gives no count; this one is ours"
    return Strategy(work, {"memoryless": True}, note)


ATTACK = Attack(
    name="claw",
    strategies=OnProblem(Collision, {"plain": _plain, "up-to-scalars": _up_to_scalars}, "claw"),
    kind="forgery",
    evidence="specification",
    source=BOTH_SOURCES,
    has_guessing=False,
    improvements=OnProblem(Collision, _either_count),
    references=("mayo-r2", "uov"),
    assumptions=(
        "Hashes and values of the public map are uniform and independent, so two lists meet once "
        "the product of their lengths is N, the number of targets.",
        "As P(cx) = c^2 P(x), it is enough to match a target up to a scalar. The factor 2^1.5 is "
        "then what the round-2 specification allows for the chance of failure.",
    ),
)
