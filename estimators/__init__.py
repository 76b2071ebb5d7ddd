"""What attacks cost. An attack counts its work exactly, and a cost model prices it."""

from mayolab.estimators.attack import Attack, Estimate, NoFormula, NotApplicable
from mayolab.estimators.cost_models import CostModel
from mayolab.estimators.evaluation import estimate_attack
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.registry import ATTACKS
from mayolab.estimators.series import operating_degree
from mayolab.estimators.solvers import solve_system, xl
from mayolab.estimators.work import Elimination, Strategy, Work

__all__ = [
    "ATTACKS",
    "Attack",
    "CostModel",
    "Elimination",
    "Estimate",
    "NoFormula",
    "NotApplicable",
    "Optimiser",
    "Strategy",
    "Work",
    "estimate_attack",
    "operating_degree",
    "solve_system",
    "xl",
]
