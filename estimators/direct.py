"""Direct attacks: solve P*(s) = t as a generic system of m equations in kn variables."""

from collections.abc import Iterator

from mayolab.estimators.attack import Attack, NotApplicable, OnProblem, Strategies
from mayolab.estimators.hybrid_xl import xl_strategy
from mayolab.estimators.optimiser import Optimiser, Prices
from mayolab.estimators.polynomial_xl import reduced_size
from mayolab.estimators.solvers import BOTH_SOURCES, log2_solving, repeated, solve
from mayolab.estimators.work import Strategy, Work, log2_count
from mayolab.params.problems import Forgery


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


def hashimoto_strategy(m: int, l: int, a: int, prices: Prices) -> Strategy:
    """q^l (XL(m-a-l, m-a) + XL(a-1, a-1)) + (m-a-l+1) XL(a, a)."""
    main = solve(m - a - l, m - a, prices)
    search = Work(guesses=prices.q**l, parts=(main.work, solve(a - 1, a - 1, prices).work))
    work = Work(parts=(search, Work(repeats=m - a - l + 1, parts=(solve(a, a, prices).work,))))
    # A guess costs the same in the outer loop as in XL; the published tables keep it outside.
    return Strategy(work, {"l": l, "a": a, **main.settings}, rank=main.rank)


def _hashimoto(problem: Forgery, optimiser: Optimiser) -> Iterator[Strategy]:
    """Hashimoto's reduction at its best (l, a), or plain XL(m, m) if that is cheaper.

    >>> from mayolab.params import parameter_set
    >>> ATTACK.estimate(parameter_set("MAYO2")).settings
    {'l': 14, 'a': 6, 'degree': 13, 'guesses': 0}
    """
    m, prices = problem.equations, optimiser.prices
    yield solve(m, m, prices)
    log2_q = log2_count(problem.q)
    for a in range(1, m + 1):
        for l in range(m - a + 1):
            if not hashimoto_applies(problem.variables, m, l, a):
                continue
            if optimiser.rules_out_cost(prices.guessing(l * log2_q, 0)):
                break
            small = prices.guessing(l * log2_q, log2_solving(a - 1, a - 1, prices))
            if optimiser.rules_out_cost(max(small, log2_solving(a, a, prices))):
                break
            main = prices.guessing(l * log2_q, log2_solving(m - a - l, m - a, prices))
            if not optimiser.rules_out_cost(main):
                yield hashimoto_strategy(m, l, a, prices)
            elif prices.model.solver == "xl":
                break  # XL could make the next guess itself, so a larger l costs no less.


def _furue_nakamura_takagi(problem: Forgery, optimiser: Optimiser) -> Iterator[Strategy]:
    """Furue, Nakamura and Takagi's reduction, as in MAYO's round-1 table.

    With g guesses, M = m - (floor((kn-g) / (m-g)) - 1) equations are left, in M - g variables.
    """
    m, q, prices = problem.equations, problem.q, optimiser.prices
    yield solve(m, m, prices)
    for g in range(1, m):
        equations = max(g, m + 1 - (problem.variables - g) // (m - g))
        yield xl_strategy(equations, equations, g, q)
        if prices.model.solver != "xl":
            yield repeated(solve(equations - g, equations, prices), q**g, {"l": g})


def _one_equation_fewer(problem: Forgery, optimiser: Optimiser) -> Iterator[Strategy]:
    yield solve(reduced_size(problem), reduced_size(problem), optimiser.prices)


def _already_counted(_problem: Forgery, _optimiser: Optimiser) -> Iterator[Strategy]:
    raise NotApplicable("from MAYO's round 2 on, this is the direct attack")


_VARIANTS: dict[str, Strategies[Forgery]] = {
    "hashimoto": _hashimoto,
    "furue-nakamura-takagi": _furue_nakamura_takagi,
    "one-equation-fewer": _one_equation_fewer,
}
ATTACK = Attack(
    name="direct",
    strategies=OnProblem(Forgery, _VARIANTS, "direct"),
    kind="forgery",
    evidence="specification",
    source=BOTH_SOURCES,
)
# The older documents count a simpler reduction, so for their sets this one is a later attack.
HASHIMOTO = Attack(
    name="hashimoto",
    strategies=OnProblem(
        Forgery, dict.fromkeys(_VARIANTS, _hashimoto) | {"hashimoto": _already_counted}, "direct"
    ),
    kind="forgery",
    evidence="paper",
    source="Hashimoto (2021), as given in the MAYO round-2 specification, section 5.4",
)
