"""The cheapest way to solve a quadratic system, by the solvers that the cost model allows."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from math import inf, log2

from mayolab.estimators import binary_solvers, crossbred, hybrid_xl, polynomial_xl
from mayolab.estimators.attack import Attack, Estimate
from mayolab.estimators.cost_models import CostModel, cost_model
from mayolab.estimators.optimiser import Optimiser, Prices
from mayolab.estimators.series import checked_system
from mayolab.estimators.work import Count, Settings, Strategy, Work, power
from mayolab.params.sets import checked_field_size

SPECIFICATION_SOURCE = "MAYO round-2 specification, section 5.4"
BOTH_SOURCES = f"{SPECIFICATION_SOURCE}; for UOV, Beullens et al., Table 2"
SEMI_REGULAR = (
    "Every quadratic system behaves like a random (semi-regular) one. So XL on M equations, with N "
    "variables left after g guesses, works at the least degree D at which the series "
    "(1-t^2)^M / (1-t)^(N+1) has no positive coefficient."
)
# What the symbols of a solver's formula mean, by its key in the bibliography.
DEFINITIONS = {
    "polynomial-xl": (
        "In polynomial XL, D is the least degree from 2 on at which (1-t^2)^M / (1-t)^(N-g+1) has "
        "a coefficient of at most 1. The rows that are left, A, are the sum of the positive "
        "coefficients of (1-t^2)^M / (1-t)^(N-g) up to D."
    ),
    "yang-chen": (
        "With the field equations, W counts the monomials up to degree D whose exponents are all "
        "below q, and the series is ((1-t^q) / (1-t))^N ((1-t^2) / (1-t^(2q)))^M / (1-t)."
    ),
    "dinur": "In Dinur's algorithm, B is the sum of C(N-k, i) over i <= k + 3.",
    "crossbred": (
        "In Crossbred, n variables are left by the first guesses. W counts their monomials up to "
        "degree D that have a degree above d in the k kept variables. D is the least degree at "
        "which eliminating those leaves enough polynomials to linearise. Exponents stay below q."
    ),
}

# The solvers besides XL. Each takes N <= M variables, M equations and an optimiser. The attacks'
# bounds need the cheapest to cost no less with more variables, and no more with more equations.
SOLVERS: dict[str, Callable[[int, int, Optimiser], Iterable[Strategy]]] = {
    "polynomial-xl": polynomial_xl.solver_strategies,
    "gray-code": binary_solvers.gray_code,
    "dinur": binary_solvers.dinur,
    "crossbred": crossbred.strategies,
}


def log2_solving(variables: int, equations: int, prices: Prices) -> float:
    """The cost of `solve`."""
    return _cheapest(variables, equations, prices)[0]


def solve(variables: int, equations: int, prices: Prices) -> Strategy:
    """The cheapest strategy for one system. Only the empty system is free."""
    return _cheapest(variables, equations, prices)[1]


@lru_cache(maxsize=2**17)
def _cheapest(variables: int, equations: int, prices: Prices) -> tuple[float, Strategy]:
    if not equations:
        return -inf, Strategy(Work())
    optimiser = Optimiser(prices)
    optimiser.offer_all(hybrid_xl.strategies(variables, equations, optimiser))
    # Variables past M are guessed first, as XL does.
    surplus = max(0, variables - equations)
    for name, solver in SOLVERS.items():
        if _is_allowed(name, prices):
            inner = Optimiser(prices, inf if surplus else optimiser.log2_gates)
            inner.offer_all(solver(variables - surplus, equations, inner))
            if inner.best:
                found = repeated(inner.best, power(prices.q, surplus), {"solver": name})
                optimiser.offer(replace(found, rank=variables + 1))
    assert optimiser.best  # XL that guesses every variable needs no memory.
    return optimiser.log2_gates, optimiser.best


def _is_allowed(solver: str, prices: Prices) -> bool:
    return solver == prices.model.solver or (prices.improved and prices.model.solver == "cheapest")


@lru_cache(maxsize=2**16)
def log2_solving_floor(variables: int, equations: int, prices: Prices) -> float:
    """A lower bound on `solve` that holds also if some variables are guessed beforehand.

    XL could make such a guess itself, but polynomial XL may gain by it.
    """
    if not equations:
        return -inf
    floors = [hybrid_xl.log2_floor(variables, equations, prices)]
    if _is_allowed("polynomial-xl", prices):
        floors.append(polynomial_xl.log2_floor(variables, equations, prices))
    if not variables:  # With a large constant, XL on no variables costs more than others on one.
        floors.append(prices.least_for(0))
    if prices.q <= crossbred.LARGEST_FIELD:  # The solvers for small fields.
        floors.append(log2_solving(variables, equations, prices))
    return min(floors)


def repeated(strategy: Strategy, attempts: Count, settings: Settings, label: str = "") -> Strategy:
    """A strategy that succeeds once in so many attempts, with further settings."""
    work = Work(guesses=attempts, parts=(strategy.work,), label=label)
    return replace(strategy, work=work, settings={**settings, **strategy.settings})


def solve_alone(variables: int, equations: int, prices: Prices) -> Strategy:
    """`solve`, for an attack that has no loop of guesses of its own around the system.

    For a best cost it tries one, as polynomial XL can gain by it.
    """
    optimiser = Optimiser(prices)
    optimiser.offer(solve(variables, equations, prices))
    is_tried = prices.improved and _is_allowed("polynomial-xl", prices)
    for g in range(max(0, variables - equations) + 1, variables if is_tried else 0):
        log2_floor = polynomial_xl.log2_floor(variables - g, equations, prices)
        if optimiser.rules_out_cost(prices.guessing(g * log2(prices.q), log2_floor)):
            break
        # Even with Grover's algorithm, the guesses cost their square root.
        inner = Optimiser(prices, optimiser.log2_gates - g * log2(prices.q) / (1 + prices.quantum))
        inner.offer_all(polynomial_xl.solver_strategies(variables - g, equations, inner))
        if inner.best:
            settings: Settings = {"fixed": g, "solver": "polynomial-xl"}
            found = repeated(inner.best, power(prices.q, g), settings, "Guessing before the solver")
            optimiser.offer(replace(found, rank=variables + 2))
    assert optimiser.best
    return optimiser.best


def solve_system(variables: int, equations: int, optimiser: Optimiser) -> Strategy:
    """For an attack of your own: the cheapest way to find one particular solution of a system.

    That is XL for the attack's own count, and any solver that the model allows for its best cost.
    """
    return solve_alone(*checked_system(variables, equations), optimiser.prices)


def xl(variables: int, equations: int, q: int, model: CostModel | str | None = None) -> Estimate:
    """The cost of finding one particular solution of a semi-regular quadratic system.

    With more variables than equations, each surplus variable is a guess. If any solution will do,
    fix those first and ask for `xl(equations, equations, q)`. `log2_gates` is XL's cost, and
    `log2_gates_best` that of the cheapest solver.

    >>> found = xl(64, 64, 16)
    >>> round(found.log2_gates, 2), found.settings
    (167.25, {'degree': 14, 'guesses': 15})
    """
    from mayolab.params import UovParameters

    variables, equations = checked_system(variables, equations)
    solver = Attack(
        name="xl",
        strategies=lambda _params, optimiser: [solve_alone(variables, equations, optimiser.prices)],
        evidence="specification",
        source=SPECIFICATION_SOURCE,
    )
    only_for_its_field = UovParameters(n=2, m=1, q=checked_field_size(q))
    return replace(solver.estimate(only_for_its_field, cost_model(model)), kind="solver")
