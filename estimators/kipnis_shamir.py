"""The Kipnis-Shamir attack: oil vectors are often eigenvectors of public matrices."""

from collections.abc import Iterator

from mayolab.estimators.attack import Attack, OnProblem
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.solvers import BOTH_SOURCES
from mayolab.estimators.work import Elimination, Strategy, Work, element_bits
from mayolab.params.problems import KeyRecovery

_OMEGA = 2.8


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
        guesses=q ** max(0, n - 2 * problem.o),
        elimination=Elimination(n, n, _OMEGA),
        memory_bits=n * n * element_bits(q),
    )
    broken = "with n <= 2o it takes polynomial time: the set is broken"
    yield Strategy(work, note=broken if is_polynomial(problem) else None)


ATTACK = Attack(
    name="kipnis-shamir",
    strategies=OnProblem(KeyRecovery, _strategies),
    evidence="specification",
    source=BOTH_SOURCES,
)
