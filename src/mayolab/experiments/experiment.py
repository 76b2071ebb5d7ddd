"""What an experiment is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mayolab.solvers.budget import Budget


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
