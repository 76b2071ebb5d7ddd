"""What a set's estimates mean for its level: at the authors' prices, and against Grover."""

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from mayolab.estimators.attack import Attack, Estimate
from mayolab.estimators.cost_models import CostModel, varied
from mayolab.estimators.quantum import (
    LOG2_AES_128_SEARCH,
    LOG2_LEAST_DEPTH,
    at_least_depth,
    log2_quantum_threshold,
)
from mayolab.params import ParameterSet
from mayolab.params.sets import LEVEL_LOG2_GATES

Priced = Sequence[tuple[Attack, Estimate]]


class Dispute(NamedTuple):
    """An attack that is under the level at its authors' own prices."""

    attack: str
    log2_gates: float


def level_reached(log2_gates: float) -> int | None:
    return max(
        (level for level, needed in LEVEL_LOG2_GATES.items() if log2_gates >= needed), default=None
    )


def at_authors_prices(model: CostModel) -> CostModel:
    """The model with the authors' prices. What it says of memory and solvers still holds."""
    return varied(model, authors=True, gates_per_operation=None)


def find_dispute(
    params: ParameterSet, model: CostModel, priced: Priced, level: int
) -> Dispute | None:
    """The cheapest attack, among those with prices of their own, if it is then under the level."""
    needed, theirs = LEVEL_LOG2_GATES[level], at_authors_prices(model)
    costs = (
        Dispute(attack.name, attack.least_cost(params, theirs, needed, needed))
        for attack, _ in priced
        if attack.authors_gates and theirs is not model
    )
    return min(
        (each for each in costs if each.log2_gates < needed),
        key=lambda each: each.log2_gates,
        default=None,
    )


def quantum_verdict(
    params: ParameterSet, model: CostModel, priced: Priced, level: int
) -> dict[str, Any]:
    """The cheapest attack at the MAXDEPTH where the margin over NIST's threshold is least."""
    needed, limited = log2_quantum_threshold(level), at_least_depth(model)
    # The strategies that are known already give the searches a low ceiling.
    least, name = min(
        (max(0.0, attack.prices(params, limited, attack.has_guessing).of(work)), attack.name)
        for attack, estimate in priced
        for work in filter(None, (estimate.work_best, estimate.quantum_work))
    )
    for attack, estimate in priced:
        # Grover's algorithm saves at most the depth.
        floor, ceiling = (estimate.log2_gates_best or 0) - LOG2_LEAST_DEPTH, least
        if estimate.was_cut_short:  # This search would be too, so it only decides the level.
            floor, ceiling = 0, needed if least >= needed else 0
        if attack.has_guessing and floor < ceiling:
            cost = attack.least_cost(params, limited, ceiling, needed, quantum=True)
            least, name = min((least, name), (cost, attack.name))
    deep = min(inf if e.log2_quantum_gates is None else e.log2_quantum_gates for _, e in priced)
    return {
        "level": level,
        "attack": name,
        "log2_gates": least,
        "log2_threshold": needed,
        "log2_maxdepth": LOG2_LEAST_DEPTH,
        "margin": least - needed,
        "meets_level": least >= needed,
        "below_aes_search": deep < LOG2_AES_128_SEARCH,
    }
