"""A runnable attack, its plan, and the data that it is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from mayolab._errors import InputError, whole_number
from mayolab.params import ParameterSet
from mayolab.solvers.budget import Budget, RunCost
from mayolab.solvers.hybrid import Solver
from mayolab.solvers.linear import Algebra, Elements

if TYPE_CHECKING:
    from mayolab.attacks.public_key import PublicKey

Settings = Mapping[str, int]


class AttackFailed(Exception):
    """The attack ran to its end without a witness. The message says why."""


@dataclass(frozen=True)
class Plan:
    """The settings of a run, its cost here, and the estimator's counts for the same settings."""

    settings: Settings
    cost: RunCost
    predicted: Mapping[str, float]


@dataclass(frozen=True)
class Run:
    """The input of an attack. It holds neither a secret key nor the seed of one."""

    key: "PublicKey"
    message: bytes
    settings: Settings
    solver: Solver
    observed: dict[str, int | None] = field(default_factory=dict)

    @property
    def params(self) -> ParameterSet:
        return self.key.params

    @property
    def algebra(self) -> Algebra:
        return self.solver.algebra

    @property
    def rng(self) -> np.random.Generator:
        return self.solver.rng

    def count(self, quantity: str, amount: int = 1) -> None:
        self.algebra.meter.counts[quantity] += amount

    def fresh_salt(self) -> bytes:
        return self.rng.bytes(self.params.salt_bytes)


@dataclass(frozen=True)
class RunnableAttack:
    """`run` returns a witness: the rows of an oil space, or a signature.

    `estimator` names the estimate that it tests, and `options` the settings that a user may fix.
    With `runs_below_threshold`, a user who fixes settings may run it where the estimator says that
    it does not apply. `second_set` gives another set under which the key's owner reuses the seed.
    """

    name: str
    estimator: str | Callable[[ParameterSet], str] | None
    plan: Callable[[ParameterSet, Settings, Budget], Plan]
    run: Callable[[Run], Elements | bytes]
    toy_sets: Mapping[str, str]
    options: tuple[str, ...] = ()
    solves_systems: bool = False
    runs_below_threshold: bool = False
    second_set: Callable[[ParameterSet], ParameterSet] | None = None


def allowed_values(settings: Settings, name: str, possible: range) -> range:
    """The values that a plan may choose from: the user's, if there is one."""
    if name not in settings:
        return possible
    value = whole_number(name, settings[name])
    if value not in possible:
        raise InputError(
            f"{name} must be from {possible.start} to {possible.stop - 1}, not {value}"
        )
    return range(value, value + 1)


def quickest(plans: list[Plan], budget: Budget) -> Plan:
    """The quickest plan, of those that fit in memory if any does."""
    return min(plans, key=lambda p: (p.cost.memory_bytes > budget.memory_bytes, p.cost.nanoseconds))
