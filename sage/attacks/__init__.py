"""Attacks, really run on small keys, so that the estimates can be held against them."""

from mayolab.attacks.outcome import Outcome
from mayolab.attacks.registry import toy_sets
from mayolab.attacks.runner import run_attack
from mayolab.solvers.budget import Budget

__all__ = ["Budget", "Outcome", "run_attack", "toy_sets"]
