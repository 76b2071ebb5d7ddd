"""The reconciliation attack: solve P(x) = 0 for one oil vector."""

from collections.abc import Iterator

from mayolab.estimators.attack import Attack, OnProblem
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.solvers import SEMI_REGULAR, SPECIFICATION_SOURCE, solve_alone
from mayolab.estimators.work import Strategy
from mayolab.params.problems import KeyRecovery


def _strategies(problem: KeyRecovery, optimiser: Optimiser) -> Iterator[Strategy]:
    """XL(v, m). If v > m, most zeros are not oil, and XL's guesses pay for exactly that.

    >>> from mayolab.params import parameter_set
    >>> ATTACK.estimate(parameter_set("MAYO1")).settings
    {'degree': 17, 'guesses': 17}
    """
    yield solve_alone(problem.v, problem.m, optimiser.prices)


ATTACK = Attack(
    name="reconciliation",
    strategies=OnProblem(KeyRecovery, _strategies),
    evidence="specification",
    source=SPECIFICATION_SOURCE,
    references=("reconciliation", "mayo-r2"),
    assumptions=(
        "With o coordinates fixed, one oil vector is a zero of the m forms in v variables. "
        "The rest of the oil space then costs little.",
        SEMI_REGULAR,
    ),
)
