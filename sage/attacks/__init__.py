"""Attacks that run on small keys, so that their work can be compared with the estimates."""

from mayolab.attacks.outcome import Outcome
from mayolab.attacks.registry import toy_sets
from mayolab.attacks.runner import run_attack
from mayolab.solvers.budget import Budget

__all__ = ["Budget", "Outcome", "run_attack", "toy_sets"]
