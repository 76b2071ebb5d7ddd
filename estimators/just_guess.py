"""May, Ostuzzi and Ressler's forgery: guess g variables, then solve for the others one by one."""

from collections.abc import Iterator
from math import log2

from mayolab.estimators.attack import Attack, OnProblem
from mayolab.estimators.formulas import counted, whole
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.work import Count, Strategy, Work, memory_of, power
from mayolab.params.problems import Forgery


def _strategies(problem: Forgery, optimiser: Optimiser) -> Iterator[Strategy]:
    """q^g W operations: g guesses, p univariate quadratics, then L = m - g - p linear equations.

    With N = kn it needs 0 <= L <= g, 2(N-m) >= p (2(m-g) - p - 1) and N-1 >= (L-1)(m-g+2).

    >>> from mayolab.estimators import CostModel
    >>> from mayolab.params import parameter_set
    >>> authors = CostModel(gates_per_operation=4)
    >>> round(ATTACK.estimate(parameter_set("MAYO1"), authors).log2_quantum_gates, 2)
    90.45
    """
    m, q, variables = problem.equations, problem.q, problem.variables
    memory_bits = memory_of(whole("m * C(m + 2, 2)", m=m), q)
    for g in range(m + 1):
        if optimiser.rules_out(Work(guesses=q**g, multiplications=1, memory_bits=memory_bits)):
            return
        for linear in range(min(g, m - g) + 1):
            p = m - g - linear
            if 2 * (variables - m) < p * (2 * (m - g) - p - 1):
                continue
            if variables - 1 < (linear - 1) * (m - g + 2):
                break
            check = _operations_per_guess(m, q, g, p, linear)
            label = "For each guess, solving p quadratics and L linear equations"
            work = Work(
                guesses=power(q, g), multiplications=check, memory_bits=memory_bits, label=label
            )
            yield Strategy(work, {"guesses": g, "quadratics": p, "linear": linear})


def _operations_per_guess(m: int, q: int, g: int, p: int, linear: int) -> Count:
    """W = p + sum over i < p of R(g+i) + L^2 R(g+p) + 2 L^3 / 3 + Q(m) q (1 - q^-g) / (q-1).

    Here Q(x) = x^2 + 3x - 1 and R(x) = x^2 + 5x - 2, whose sum is written in closed form.
    """
    substitutions = "p * (g^2 + 5 * g - 2) + (2 * g + 6) * C(p, 2) + 2 * C(p, 3)"
    # R(0) is negative, which would make the smallest systems free.
    return counted(
        "max(1, p + S + L^2 * R + 2 * L^3 / 3 + Q * (q - q / q^g) / (q - 1))",
        S=whole(substitutions, p=p, g=g),
        R=whole("(g + p)^2 + 5 * (g + p) - 2", g=g, p=p),
        Q=whole("m^2 + 3 * m - 1", m=m),
        p=p,
        L=linear,
        q=q,
        g=g,
    )


ATTACK = Attack(
    name="just-guess",
    strategies=OnProblem(Forgery, _strategies),
    kind="forgery",
    evidence="paper",
    source="May, Ostuzzi and Ressler, ePrint 2025/1788",
    authors_gates=log2,
    second_hand=True,
    references=("just-guess",),
    assumptions=(
        "The spare variables allow a change of basis after which the equations can be solved one "
        "by one. That change costs little.",
        "A univariate quadratic has one root on average, and one guess in q^g passes the rest.",
    ),
)
