"""The experiments: what a size is, which sizes are the default, and what one trial measures."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mayolab._errors import InputError, shorten, unknown
from mayolab.attacks import predictions
from mayolab.attacks.registry import ATTACKS, plain_name, set_for
from mayolab.attacks.runner import attacker_generator, prepare, run_attack
from mayolab.solvers import hybrid
from mayolab.solvers.budget import Budget, Meter, OutOfBudget
from mayolab.solvers.forms import evaluate
from mayolab.solvers.linear import Algebra
from mayolab.solvers.xl import XlRun

_MOST_EQUATIONS = 200


@dataclass(frozen=True)
class Options:
    solver: str = "xl"
    settings: Mapping[str, int] = field(default_factory=dict)
    budget: Budget = field(default_factory=Budget)


@dataclass(frozen=True)
class TrialResult:
    """`status` is "done", "failed" or "out-of-budget"."""

    status: str
    measured: Mapping[str, float | None]
    predicted: Mapping[str, float]


class Experiment(ABC):
    name: str
    default_sizes: Sequence[str]
    needs_sage = True

    @abstractmethod
    def labels(self, size: Any, options: Options) -> list[str]:
        """Name the sizes that `size` stands for, and refuse those past the budget."""

    @abstractmethod
    def trial(self, label: str, seed: int, options: Options) -> TrialResult: ...


class _XlDegree(Experiment):
    """XL without guessing, on a uniform system with one planted solution."""

    name = "xl-degree"
    needs_sage = False
    default_sizes = (
        *("3,4", "4,5", "5,6", "6,7", "4,6", "5,7", "6,8", "7,9", "8,10", "6,9", "7,10", "8,11"),
        *("9,12", "8,12", "9,13", "10,14", "10,16", "11,18", "12,20", "12,24", "14,28", "16,48"),
        *("5,6,256", "7,9,256", "9,13,256", "12,24,256"),
    )

    def labels(self, size: Any, options: Options) -> list[str]:
        if options.settings or options.solver != "xl":
            raise InputError(f"{self.name} takes no settings and no other solver")
        variables, equations, q = self._shape(size)
        label = f"N={variables},M={equations},q={q}"
        if excess := options.budget.objection(hybrid.cost(variables, equations, q, 0)):
            raise InputError(f"{self.name} on {label} is refused: it needs {excess}")
        return [label]

    @staticmethod
    def _shape(size: Any) -> tuple[int, int, int]:
        text = re.sub(r"[\s()\[\]]", "", str(size).lower())
        match = re.fullmatch(r"(?:n=)?(\d{1,9})[,x](?:m=)?(\d{1,9})(?:,(?:q=)?(16|256))?", text)
        if match is None:
            raise InputError(
                f"a shape is N,M or N,M,q (variables, equations, 16 or 256), not {shorten(size)}"
            )
        variables, equations = int(match[1]), int(match[2])
        if not 0 < variables < equations <= _MOST_EQUATIONS:
            raise InputError(
                f"a shape needs 0 < N < M <= {_MOST_EQUATIONS}, unlike {shorten(size)}"
            )
        return variables, equations, int(match[3] or 16)

    def trial(self, label: str, seed: int, options: Options) -> TrialResult:
        variables, equations, q = self._shape(label)
        rng, meter = attacker_generator(seed), Meter(options.budget)
        algebra = Algebra(q, meter)
        predicted = predictions.xl(variables, equations, q, 0)
        del predicted["systems"]
        degree = int(predicted["degree"])
        if degree > 2:
            predicted["kernel_dimension"] = predictions.xl_kernel_dimension(
                variables, equations, degree - 1
            )
        predicted["seconds"] = hybrid.cost(variables, equations, q, 0).seconds
        meter.start()
        try:
            forms = algebra.random(rng, equations, variables + 1, variables + 1)
            planted = np.append(algebra.random(rng, variables), np.uint8(1))
            forms[:, -1, -1] ^= evaluate(algebra, forms, planted[None])[0]
            run = XlRun(algebra, forms, degree)
            solved = any((point == planted).all() for point in run.solutions())
            measured: dict[str, float | None] = {
                "multiplications": meter.multiplications,
                "seconds": meter.seconds,
                "degree": run.operating_degree(),
            }
            if degree > 2:
                measured["kernel_dimension"] = len(run.kernel(degree - 1))
        except OutOfBudget:
            return TrialResult("out-of-budget", {}, predicted)
        return TrialResult(
            "done" if solved and measured["degree"] else "failed", measured, predicted
        )


class _Attack(Experiment):
    """A whole attack on a fresh key. A trial is done when both verifiers accept its forgery."""

    def __init__(self, name: str, *default_sizes: str) -> None:
        self.name = name
        self.default_sizes = default_sizes or ("mayo-tiny", "uov-tiny")

    def labels(self, size: Any, options: Options) -> list[str]:
        return [
            prepare(
                self.name, size, options.solver, options.settings, options.budget
            ).params.description
        ]

    def trial(self, label: str, seed: int, options: Options) -> TrialResult:
        outcome = run_attack(self.name, label, seed=seed, **vars(options))
        status = "done" if outcome.forged else outcome.status
        return TrialResult(status, outcome.measured, outcome.predicted)


class _WedgeKernel(Experiment):
    """The wedge attack's kernel at each a, whether or not it is small enough to break the key."""

    name = "wedge-kernel"
    default_sizes = ("n=15,m=12,o=6,k=3", "n=18,m=12,o=6,k=3", "n=17,m=8", "n=14,m=6,q=256")

    def labels(self, size: Any, options: Options) -> list[str]:
        if isinstance(size, str) and (match := re.fullmatch(r"(.*)/a=(\d{1,9})", size)):
            size, dimensions = match[1], [int(match[2])]
        else:
            dimensions = []
        params = set_for(ATTACKS["wedge"], size)
        if options.settings:
            raise InputError(f"{self.name} takes no settings; for one dimension write SET/a=4")
        dimensions = dimensions or list(range(2, predictions.wedge_dimensions_to_try(params) + 1))
        for a in dimensions:
            prepare("wedge", params, options.solver, {"a": a}, options.budget)
        return [f"{params.name}/a={a}" for a in dimensions]

    def trial(self, label: str, seed: int, options: Options) -> TrialResult:
        name, _, a = label.partition("/a=")
        outcome = run_attack(
            "wedge", name, seed=seed, settings={"a": int(a)}, budget=options.budget
        )
        status = "done" if "kernel_dimension" in outcome.measured else outcome.status
        return TrialResult(status, outcome.measured, outcome.predicted)


_GRIDS = {
    "kipnis-shamir": (
        *("n=16,m=8", "n=17,m=8", "n=18,m=8", "n=19,m=8", "n=17,m=8,q=256"),
        *("n=13,m=12,o=6,k=2", "n=14,m=12,o=6,k=2", "n=15,m=12,o=6,k=2"),
    ),
    "claw": (
        *("n=8,m=4,o=2,k=2", "n=10,m=6,o=3,k=2", "n=13,m=8,o=4,k=3", "n=14,m=10,o=4,k=3"),
        *("n=15,m=6", "n=10,m=4,q=256"),
    ),
}
EXPERIMENTS: Mapping[str, Experiment] = {
    experiment.name: experiment
    for experiment in (
        _XlDegree(),
        _WedgeKernel(),
        *(_Attack(name, *_GRIDS.get(name, ())) for name in ATTACKS),
    )
}


def experiment_named(name: str) -> Experiment:
    if plain_name(name) not in EXPERIMENTS:
        raise unknown("experiment", str(name), EXPERIMENTS)
    return EXPERIMENTS[plain_name(name)]
