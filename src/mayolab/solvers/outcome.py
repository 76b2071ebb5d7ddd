"""What the solver says before it starts, and when it has finished."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from mayolab.solvers.budget import RunCost, amount
from mayolab.solvers.degrees import MeasuredDegree
from mayolab.solvers.planning import ELIMINATION, EXHAUSTIVE, POLYNOMIAL_XL, WIEDEMANN, SolverPlan
from mayolab.solvers.system import QuadraticSystem

SOLVED, NO_SOLUTION, GAVE_UP = "solved", "no-solution", "gave-up"
_TITLES = {
    ELIMINATION: "XL by elimination",
    WIEDEMANN: "XL by block Wiedemann",
    POLYNOMIAL_XL: "polynomial XL",
}


def size_in_words(variables: int, equations: int) -> str:
    return (
        f"{equations} equation{'s' * (equations != 1)} "
        f"in {variables} variable{'s' * (variables != 1)}"
    )


@dataclass(frozen=True)
class Forecast:
    """A plan, with the modelled wall time of all its guesses on so many workers.

    If it `is_square_part` of an underdetermined system, it succeeds about 63% of the time.
    """

    plan: SolverPlan
    is_square_part: bool
    cost: RunCost
    workers: int

    @property
    def strategy(self) -> str:
        plan = self.plan
        size = size_in_words(plan.variables, plan.equations)
        size = f"a square part of {size}" if self.is_square_part else size
        if plan.method == EXHAUSTIVE:
            return f"exhaustive search on {size}"
        return (
            f"{_TITLES[plan.method]} on {size} (degree {plan.degree}, "
            f"{amount(plan.columns)} columns, {plan.guesses or 'none'} guessed)"
        )

    def __str__(self) -> str:
        return (
            f"{self.strategy}: a modelled {amount(self.cost.nanoseconds, 10**9)} s on "
            f"{self.workers} core{'s' * (self.workers > 1)}"
            f"{' to try every guess' * (self.plan.guesses > 0)}, and "
            f"{amount(self.cost.memory_bytes, 2**20)} MiB for its matrices"
        )


@dataclass(frozen=True)
class SolverOutcome:
    """`reason` says why the solver gave up. Every one of the `solutions` has been checked.

    `forecast` is None if linear algebra on the equations settled the matter. The counts include
    the earlier sessions of a run that was `resumed`.
    """

    system: QuadraticSystem
    status: str
    reason: str | None
    solutions: list[list[int]]
    all_solutions: bool
    forecast: Forecast | None
    multiplications: int
    seconds: float
    resumed: bool
    degrees: Mapping[str, MeasuredDegree] | None

    @property
    def solution(self) -> list[int] | None:
        return self.solutions[0] if self.solutions else None

    def to_dict(self) -> dict[str, Any]:
        """The object that `mayolab solve --format json` prints."""
        system, forecast = self.system, self.forecast
        fields = ("method", "variables", "equations", "guesses", "degree", "columns")
        return {
            "status": self.status,
            "solution": self.solution,
            "solutions": self.solutions if self.all_solutions else None,
            "reason": self.reason,
            "field": str(system.field),
            "variables": list(system.names),
            "equations": system.equations,
            "plan": forecast
            and {name: getattr(forecast.plan, name) for name in fields}
            | {"modelled_seconds": forecast.cost.seconds},
            "multiplications": self.multiplications,
            "seconds": self.seconds,
            "resumed": self.resumed,
            "degrees": self.degrees and {name: asdict(d) for name, d in self.degrees.items()},
            "notes": list(system.notes),
        }
