"""What the estimator counts, at the settings that a run really uses. No attack adjusts these."""

from math import comb
from typing import cast

from mayolab._errors import InputError
from mayolab.estimators import ATTACKS, Optimiser, Strategy
from mayolab.estimators.cost_models import SPECIFICATION
from mayolab.estimators.direct import hashimoto_applies
from mayolab.estimators.hybrid_xl import xl_strategy
from mayolab.estimators.optimiser import prices_for
from mayolab.estimators.series import coefficients, degree_of
from mayolab.estimators.wedge import kernel_dimension, least_oil_dimension
from mayolab.estimators.work import wiedemann
from mayolab.params import ParameterSet

Counts = dict[str, float]


def xl_kernel_dimension(variables: int, equations: int, degree: int) -> int:
    """The dimension of XL's kernel that the series predicts below the operating degree."""
    return coefficients(degree + 1, (2, equations), (1, -variables - 1))[degree]


def xl(variables: int, equations: int, q: int, guesses: int) -> Counts:
    """XL's counts. They pay for every guess, though the right one comes halfway on average."""
    return {
        "systems": q**guesses,
        "degree": degree_of(variables - guesses, equations),
        "multiplications": _xl_multiplications(variables, equations, q, guesses),
    }


def kipnis_shamir(params: ParameterSet) -> Counts:
    work = _strategies("kipnis-shamir", params)[0].work
    return {"trials": int(work.guesses), "multiplications": int(work.total())}


def intersection_trials(params: ParameterSet) -> dict[int, int]:
    """For each number of vectors that the estimator considers, its number of trials."""
    strategies = _strategies("intersection", params)
    return {cast(int, found.settings["vectors"]): int(found.work.guesses) for found in strategies}


def intersection(params: ParameterSet, vectors: int, equations: int, guesses: int) -> Counts:
    trials = intersection_trials(params)[vectors]
    variables = min(params.n, vectors * params.n - (2 * vectors - 1) * params.o)
    once = xl(variables, equations, params.q, max(guesses, variables - equations + 1))
    return {
        "trials": trials,
        "systems": trials * once["systems"],
        "equations": equations,
        "degree": once["degree"],
        "multiplications": trials * once["multiplications"],
    }


def wedge_threshold(params: ParameterSet) -> int:
    """The least oil dimension a at which the estimator expects a kernel of dimension 1."""
    a = least_oil_dimension(params.v, params.m, params.o)
    if a is None:
        raise InputError(f"no a <= o leaves {params.name} a wedge kernel of dimension 1")
    return a


def wedge_dimensions_to_try(params: ParameterSet) -> int:
    """The largest a for an experiment: one past the threshold if there is one, and at most o."""
    return min(params.o, (least_oil_dimension(params.v, params.m, params.o) or params.o) + 1)


def wedge(params: ParameterSet, a: int) -> Counts:
    work = wiedemann(comb(params.v + a, a), comb(params.v + 2, 2), params.q)
    return {
        "kernel_dimension": max(1, kernel_dimension(params.v, params.m, a)),
        "multiplications": int(work.total()),
    }


def hashimoto_fits(params: ParameterSet, a: int, l: int, variables_lost: int) -> bool:
    return hashimoto_applies(params.k * params.n - variables_lost, params.m, l, a)


def hashimoto(params: ParameterSet, a: int, l: int, guesses: tuple[int, int, int]) -> Counts:
    """q^l (XL(m-a-l, m-a) + XL(a-1, a-1)) + (m-a-l+1) XL(a, a), with these guesses in each XL."""
    m, q = params.m, params.q
    shapes = (m - a - l, m - a), (a - 1, a - 1), (a, a)
    main, small, isotropic = (
        _xl_multiplications(*shape, q, g) for shape, g in zip(shapes, guesses, strict=True)
    )
    counts: Counts = {"trials": 1, "systems": q ** (l + guesses[0])}
    if m - a - l > guesses[0]:
        counts["degree"] = degree_of(m - a - l - guesses[0], m - a)
    return counts | {"multiplications": q**l * (main + small) + (m - a - l + 1) * isotropic}


def claw_pairs(params: ParameterSet) -> int:
    """The product of the two lists' lengths. Only some documents count scalar multiples."""
    revision = params.revision
    counts_scalars = revision.counts.claw == "up-to-scalars" and not revision.linear_term
    targets: int = params.q**params.m
    return targets // (params.q - 1) if counts_scalars else targets


def _xl_multiplications(variables: int, equations: int, q: int, guesses: int) -> int:
    return int(xl_strategy(variables, equations, guesses, q).work.total()) if equations else 0


def _strategies(attack: str, params: ParameterSet) -> list[Strategy]:
    optimiser = Optimiser(prices_for(SPECIFICATION, params.q, False))
    return list(ATTACKS[attack].strategies(params, optimiser))
