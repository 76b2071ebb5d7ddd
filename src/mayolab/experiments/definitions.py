"""The experiments: what a size is, which sizes are the default, and what one trial measures."""

import re
from collections.abc import Mapping
from typing import Any

from mayolab._errors import InputError, unknown
from mayolab.attacks import predictions
from mayolab.attacks.registry import ATTACKS, plain_name, set_for
from mayolab.attacks.runner import prepare, run_attack
from mayolab.experiments.experiment import Experiment, Options, TrialResult
from mayolab.experiments.solving import SOLVER_EXPERIMENTS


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
        *SOLVER_EXPERIMENTS,
        _WedgeKernel(),
        *(_Attack(name, *_GRIDS.get(name, ())) for name in ATTACKS),
    )
}


def experiment_named(name: str) -> Experiment:
    if plain_name(name) not in EXPERIMENTS:
        raise unknown("experiment", str(name), EXPERIMENTS)
    return EXPERIMENTS[plain_name(name)]
