"""May, Ostuzzi and Ressler's forgery: guess g variables, then solve for the others one by one."""

from collections.abc import Iterator
from fractions import Fraction
from math import comb

from mayolab.estimators.attack import Attack, OnProblem
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.work import Strategy, Work, element_bits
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
    memory_bits = m * comb(m + 2, 2) * element_bits(q)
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
            work = Work(guesses=q**g, multiplications=check, memory_bits=memory_bits)
            yield Strategy(work, {"guesses": g, "quadratics": p, "linear": linear})


def _operations_per_guess(m: int, q: int, g: int, p: int, linear: int) -> Fraction:
    """W = p + sum over i < p of R(g+i) + L^2 R(g+p) + 2 L^3 / 3 + Q(m) q (1 - q^-g) / (q-1)."""
    substitutions = sum(_substitution(g + i) for i in range(p)) + linear**2 * _substitution(g + p)
    final_checks = _evaluation(m) * Fraction(q * (q**g - 1), (q - 1) * q**g)
    # R(0) is negative, which would make the smallest systems free.
    return max(Fraction(1), p + substitutions + Fraction(2 * linear**3, 3) + final_checks)


def _evaluation(x: int) -> int:
    """Q(x)."""
    return x * x + 3 * x - 1


def _substitution(x: int) -> int:
    """R(x)."""
    return _evaluation(x) + 2 * x - 1


ATTACK = Attack(
    name="just-guess",
    strategies=OnProblem(Forgery, _strategies),
    kind="forgery",
    evidence="paper",
    source="May, Ostuzzi and Ressler, ePrint 2025/1788",
)
