"""Everything that stands behind one attack's figures for one set."""

from dataclasses import dataclass

from mayolab.estimators.attack import Attack, Estimate
from mayolab.estimators.bibliography import Reference, references
from mayolab.estimators.cost_models import CostModel
from mayolab.estimators.derivation import Equation, derive
from mayolab.estimators.solvers import DEFINITIONS
from mayolab.estimators.work import Settings
from mayolab.params import ParameterSet


@dataclass(frozen=True)
class Derivation:
    """How one figure comes about: "best", "source" or "quantum"."""

    figure: str
    log2_gates: float
    settings: Settings
    steps: list[Equation]


@dataclass(frozen=True)
class Explanation:
    estimate: Estimate
    problem: str | None
    assumptions: list[str]
    references: list[Reference]
    derivations: list[Derivation]


def explain_estimate(
    attack: Attack, estimate: Estimate, params: ParameterSet, model: CostModel, every_figure: bool
) -> Explanation:
    """Derive the best cost and, with `every_figure`, the other two where they differ from it."""
    figures = [
        ("best", estimate.log2_gates_best, estimate.settings_best, estimate.work_best),
        ("source", estimate.log2_gates, estimate.settings, estimate.work),
        ("quantum", estimate.log2_quantum_gates, estimate.quantum_settings, estimate.quantum_work),
    ]
    derivations: list[Derivation] = []
    methods: set[str] = set()
    for figure, log2_gates, settings, work in figures if every_figure else figures[:1]:
        if work and log2_gates is not None and (figure == "best" or log2_gates != figures[0][1]):
            prices = attack.prices(params, model, quantum=figure == "quantum")
            derivations.append(Derivation(figure, log2_gates, settings, derive(work, prices)))
            methods |= work.references()
    problem = attack.problem(params)
    keys = dict.fromkeys([*attack.references, *sorted(methods)])
    return Explanation(
        estimate,
        problem.statement if problem else None,
        [*attack.assumptions, *(DEFINITIONS[key] for key in sorted(methods) if key in DEFINITIONS)],
        [references()[key] for key in keys if key in references()],
        derivations,
    )
