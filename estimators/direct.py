"""Direct attacks: solve P*(s) = t as a generic system of m equations in N = kn variables."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from math import inf, log2
from operator import attrgetter
from typing import NamedTuple

from mayolab.estimators import polynomial_xl
from mayolab.estimators.attack import Attack, NotApplicable, OnProblem, Strategies
from mayolab.estimators.hybrid_xl import xl_strategy
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.solvers import (
    BOTH_SOURCES,
    SEMI_REGULAR,
    log2_solving,
    log2_solving_floor,
    repeated,
    solve,
)
from mayolab.estimators.work import Strategy, Work, guessing, power
from mayolab.params.problems import Forgery


class _Split(NamedTuple):
    """A form of Hashimoto's method: q^l (XL(m-a-l, m-a) + XL(inner, inner)) + setups XL(a, a).

    `applies` takes (N, m, l, a), and stays true as l grows. `inner` takes a; `setups`, (m, l, a).
    """

    applies: Callable[[int, int, int, int], bool]
    inner: Callable[[int], int]
    setups: Callable[[int, int, int], int]


def hashimoto_applies(variables: int, equations: int, l: int, a: int) -> bool:
    """Whether Hashimoto's reduction can be set up with l guesses and a block of a equations.

    >>> hashimoto_applies(860, 78, l=20, a=22), hashimoto_applies(860, 78, l=19, a=22)
    (True, False)
    """
    m = equations
    return (
        a >= 1
        and 0 <= l <= m - a
        and variables > (a + 1) * (m - l - a + 1)
        and variables > a * (m - l) - (a - 1) ** 2 + l
    )


_AS_IN_MAYO = _Split(hashimoto_applies, lambda a: a - 1, lambda m, l, a: m - a - l + 1)
_AS_IN_QR_UOV = (
    _Split(lambda n, m, l, a: n - m + l >= a * (m - l), lambda a: 0, lambda m, l, a: m - l),
    _Split(lambda n, m, l, a: n - m >= a * (m - l - a), lambda a: a, lambda m, l, a: m - a - l),
)


@lru_cache(maxsize=256)
def _least_guesses(variables: int, m: int, split: _Split) -> list[int]:
    """By a, the least l for which the split applies; more than m - a if there is none."""
    least = [0]
    for a in range(1, m + 1):
        l = min(least[-1], m - a + 1)
        while l and split.applies(variables, m, l - 1, a):
            l -= 1
        while l <= m - a and not split.applies(variables, m, l, a):
            l += 1
        least.append(l)
    return least


def _splitting(problem: Forgery, split: _Split, optimiser: Optimiser) -> Iterator[Strategy]:
    """Each (l, a) that can win. A system costs no less with one more variable and equation."""
    m, prices, log2_q = problem.equations, optimiser.prices, log2(problem.q)

    least_l = _least_guesses(problem.variables, m, split)

    def floor(least_a: int, most_a: int, l: int | None = None) -> float:
        if l is None:
            l = min(least_l[least_a : most_a + 1])
        inner = split.inner(least_a)
        optimiser.spend_on_system(inner, inner)
        log2_small = prices.guessing(l * log2_q, max(0, log2_solving(inner, inner, prices)))
        if l > m - least_a or optimiser.rules_out_cost(log2_small):
            return inf if l > m - least_a else log2_small
        optimiser.spend_on_system(max(0, m - most_a - l), m - most_a)
        log2_main = log2_solving_floor(max(0, m - most_a - l), m - most_a, prices)
        return max(log2_small, prices.guessing(l * log2_q, log2_main))

    for a in optimiser.promising(1, m, floor):
        inner, block = (solve(size, size, prices).work for size in (split.inner(a), a))
        for l in range(least_l[a], m - a + 1):
            if optimiser.rules_out_cost(floor(a, a, l)):
                break
            main = solve(m - a - l, m - a, prices)
            label = "Guessing g = l variables, and solving what is left"
            search = guessing(problem.q, l, main.work, inner, label=label)
            label = f"Changing variables, so that a = {a} equations split off"
            setup = Work(repeats=split.setups(m, l, a), parts=(block,), label=label)
            work = Work(parts=(search, setup), label="Hashimoto's method")
            # A guess costs the same in the outer loop as in XL; published tables keep it outside.
            yield Strategy(work, {"l": l, "a": a, **main.settings}, rank=main.rank)


def _hashimoto(problem: Forgery, optimiser: Optimiser) -> Iterator[Strategy]:
    """Hashimoto's reduction at its best (l, a), or plain XL(m, m) if that is cheaper.

    >>> from mayolab.params import parameter_set
    >>> ATTACK.estimate(parameter_set("MAYO2")).settings
    {'l': 14, 'a': 6, 'degree': 13, 'guesses': 0}
    """
    yield solve(problem.equations, problem.equations, optimiser.prices)
    yield from _splitting(problem, _AS_IN_MAYO, optimiser)


def _hashimotos_earlier_forms(problem: Forgery, optimiser: Optimiser) -> Iterator[Strategy]:
    """The two forms in section 8.3 of the QR-UOV specification."""
    yield solve(problem.equations, problem.equations, optimiser.prices)
    for split in _AS_IN_QR_UOV:
        yield from _splitting(problem, split, optimiser)


def _furue_nakamura_takagi(problem: Forgery, optimiser: Optimiser) -> Iterator[Strategy]:
    """Furue, Nakamura and Takagi's reduction, as in MAYO's round-1 table.

    With g guesses, M = m - (floor((N-g) / (m-g)) - 1) equations are left, in M - g variables.
    """
    m, q, prices = problem.equations, problem.q, optimiser.prices
    yield solve(m, m, prices)

    def left(g: int) -> int:
        return m + 1 - max(1, (problem.variables - g) // (m - g))

    def floor(least: int, most: int) -> float:
        fewest_variables, most_equations = max(0, left(most) - most), max(most, left(least))
        optimiser.spend_on_system(fewest_variables, most_equations)
        log2_check = log2_solving_floor(fewest_variables, most_equations, prices)
        return prices.guessing(least * log2(q), log2_check)

    for g in optimiser.promising(1, m - 1, floor):
        equations = max(g, left(g))
        yield xl_strategy(equations, equations, g, q)
        if prices.improved or prices.model.solver == "polynomial-xl":
            system = solve(equations - g, equations, prices)
            label = "Guessing, after Furue, Nakamura and Takagi's reduction"
            yield repeated(system, power(q, g), {"l": g}, label)


def _one_fewer(problem: Forgery) -> int:
    """The equations left by Thomae and Wolf's reduction as UOV's authors count it."""
    return problem.equations - (problem.variables >= 2 * problem.equations > 2)


def _thomae_wolf(problem: Forgery) -> int:
    """The equations left by that reduction in full: m - floor(N/m) + 1."""
    m = problem.equations
    return max(1, m + 1 - max(1, problem.variables // m))


def _one_equation_fewer(problem: Forgery, optimiser: Optimiser) -> Iterator[Strategy]:
    yield solve(_one_fewer(problem), _one_fewer(problem), optimiser.prices)


def _every_reduction(problem: Forgery, optimiser: Optimiser) -> Iterator[Strategy]:
    size = _thomae_wolf(problem)
    system = solve(size, size, optimiser.prices)
    yield replace(system, settings={"equations": size, **system.settings})
    for reduction in (_hashimoto, _hashimotos_earlier_forms, _furue_nakamura_takagi):
        yield from reduction(problem, optimiser)


def _already_counted(_problem: Forgery, _optimiser: Optimiser) -> Iterator[Strategy]:
    raise NotApplicable("for this scheme and round, it is the direct attack")


def _polynomial_xl(
    size: Callable[[Forgery], int], omega: float = polynomial_xl.OMEGA, corank: int = 1
) -> Strategies[Forgery]:
    return partial(_on_square_system, size, omega, corank)


def _on_square_system(
    size: Callable[[Forgery], int],
    omega: float,
    corank: int,
    problem: Forgery,
    optimiser: Optimiser,
) -> Iterator[Strategy]:
    return polynomial_xl.solver_strategies(size(problem), size(problem), optimiser, omega, corank)


_VARIANTS: dict[str, Strategies[Forgery]] = {
    "hashimoto": _hashimoto,
    "hashimoto-2021": _hashimotos_earlier_forms,
    "furue-nakamura-takagi": _furue_nakamura_takagi,
    "one-equation-fewer": _one_equation_fewer,
}
_POLYNOMIAL_VARIANTS = {
    "square": _polynomial_xl(attrgetter("equations")),
    "one-equation-fewer": _polynomial_xl(_one_fewer),
    # The QR-UOV specification takes XL's degree, and the asymptotic exponent.
    "thomae-wolf": _polynomial_xl(_thomae_wolf, omega=2.37, corank=0),
}
_ASSUMPTIONS = (
    "The public map is treated as generic. Its spare variables are fixed, or spent on a change of "
    "variables that removes equations.",
    SEMI_REGULAR,
)
ATTACK = Attack(
    name="direct",
    strategies=OnProblem(Forgery, _VARIANTS, "direct"),
    improvements=OnProblem(Forgery, _every_reduction),
    kind="forgery",
    evidence="specification",
    source=BOTH_SOURCES,
    references=("mayo-r2", "uov", "hashimoto", "thomae-wolf", "furue-nakamura-takagi"),
    assumptions=_ASSUMPTIONS,
)
# Other documents count a simpler reduction, so for their sets this one is a later attack.
HASHIMOTO = Attack(
    name="hashimoto",
    strategies=OnProblem(
        Forgery, dict.fromkeys(_VARIANTS, _hashimoto) | {"hashimoto": _already_counted}, "direct"
    ),
    kind="forgery",
    evidence="paper",
    source="Hashimoto (2021), as given in the MAYO round-2 specification, section 5.4",
    references=("hashimoto", "mayo-r2"),
    assumptions=_ASSUMPTIONS,
)
POLYNOMIAL_XL = Attack(
    name="polynomial-xl",
    strategies=OnProblem(Forgery, _POLYNOMIAL_VARIANTS, "polynomial_xl"),
    improvements=OnProblem(Forgery, _polynomial_xl(_thomae_wolf)),
    kind="forgery",
    evidence="paper",
    source="Furue and Kudo, ePrint 2021/1609",
    second_hand=True,
    references=("polynomial-xl", "thomae-wolf"),
    assumptions=(
        *_ASSUMPTIONS,
        "Eliminating before the guesses leaves a matrix of size A, which the series predicts.",
    ),
)
