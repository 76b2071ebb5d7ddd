"""The Kipnis-Shamir attack: oil vectors are often eigenvectors of public matrices."""

from collections.abc import Iterator
from dataclasses import replace

from mayolab.estimators.attack import Attack, OnProblem
from mayolab.estimators.formulas import whole
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.solvers import BOTH_SOURCES
from mayolab.estimators.work import Elimination, Strategy, Work, memory_of
from mayolab.params.problems import KeyRecovery

_OMEGA = 2.8
_BROKEN = "with n <= 2o it takes polynomial time: the set is broken"


def is_polynomial(problem: KeyRecovery) -> bool:
    return problem.n <= 2 * problem.o


def _strategies(problem: KeyRecovery, _optimiser: Optimiser) -> Iterator[Strategy]:
    """q^max(0, n-2o) n^2.8 multiplications, on one n by n matrix at a time.

    >>> from mayolab.params import parameter_set
    >>> round(ATTACK.estimate(parameter_set("MAYO2")).log2_gates)
    211
    """
    n, q = problem.n, problem.q
    work = Work(
        guesses=whole("q^max(0, n - 2 * o)", q=q, n=n, o=problem.o),
        elimination=Elimination(n, n, _OMEGA),
        memory_bits=memory_of(whole("n^2", n=n), q),
        label="Trying pencils of public matrices until one has an oil vector in its kernel",
    )
    yield Strategy(work, note=_BROKEN if is_polynomial(problem) else None)


def _by_invariant_subspaces(problem: KeyRecovery, _optimiser: Optimiser) -> Iterator[Strategy]:
    """q^max(0, v-o-1) o^4 multiplications, as the QR-UOV specification counts it."""
    v, o, q = problem.v, problem.o, problem.q
    work = Work(
        guesses=whole("q^max(0, v - o - 1)", q=q, v=v, o=o),
        multiplications=whole("o^4", o=o),
        memory_bits=memory_of(whole("n^2", n=problem.n), q),
        label="Computing invariant subspaces until one lies in the oil space",
    )
    note = _BROKEN if is_polynomial(problem) else None
    yield Strategy(work, {"invariant_subspaces": True}, note)


def _either_count(problem: KeyRecovery, optimiser: Optimiser) -> Iterator[Strategy]:
    """Oil variables past v are of no use, so the attacker ignores them."""
    for count in _VARIANTS.values():
        yield from count(replace(problem, o=min(problem.o, problem.v)), optimiser)


_VARIANTS = {"pencils": _strategies, "invariant-subspaces": _by_invariant_subspaces}

ATTACK = Attack(
    name="kipnis-shamir",
    strategies=OnProblem(KeyRecovery, _VARIANTS, "kipnis_shamir"),
    evidence="specification",
    source=BOTH_SOURCES,
    improvements=OnProblem(KeyRecovery, _either_count),
    references=("kipnis-shamir", "mayo-r2", "uov", "qr-uov"),
    assumptions=(
        "Each trial uses a fresh combination of the public matrices, and succeeds independently.",
        "The QR-UOV specification counts q times fewer trials than MAYO's. The best cost takes "
        "the cheaper count, though our experiments on small keys needed MAYO's.",
    ),
)
