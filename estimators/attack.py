"""An attack, and the estimate of it for one parameter set."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from math import log2
from typing import Any, Generic, TypeVar

from mayolab._errors import InputError, unknown
from mayolab.estimators.cost_models import SPECIFICATION, CostModel
from mayolab.estimators.optimiser import Optimiser, Prices, prices_for
from mayolab.estimators.work import Settings, Strategy, Work
from mayolab.params import ParameterSet
from mayolab.params.problems import Problem

# From the firmest evidence to the weakest.
EVIDENCE = ("specification", "paper", "conjectural")
# A symmetric attack depends on the lengths of seeds and digests alone.
KINDS = ("key-recovery", "forgery", "symmetric")


class NotApplicable(Exception):
    """Raised by an attack's strategies, with the reason why it does not apply to a set."""


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """One attack's cheapest strategy, or in `not_applicable` the reason why it has none."""

    attack: str
    kind: str
    evidence: str
    source: str
    log2_gates: float | None = None
    log2_memory_bits: float | None = None
    settings: Settings = field(default_factory=dict)
    log2_quantum_gates: float | None = None
    quantum_settings: Settings = field(default_factory=dict)
    note: str | None = None
    not_applicable: str | None = None
    work: Work | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Every field but `work`, as JSON values."""
        return {key: value for key, value in vars(self).items() if key != "work"}


_Problem = TypeVar("_Problem", bound=Problem)
Strategies = Callable[[_Problem, Optimiser], Iterable[Strategy]]


def problem_of(params: ParameterSet, kind: type[_Problem]) -> _Problem:
    """The set's problem of this kind. One with further structure may be easier, so is refused."""
    stated = [problem for problem in params.problems if isinstance(problem, kind)]
    if len(stated) != 1 or type(stated[0]) is not kind:
        given = ", ".join(type(problem).__name__ for problem in stated) or "none"
        raise InputError(
            f"the attacks understand one {kind.__name__} problem, and {params} states {given}"
        )
    return stated[0]


@dataclass(frozen=True, eq=False)
class OnProblem(Generic[_Problem]):
    """An attack's strategies as a function of one of the set's problems.

    Where the schemes' documents count an attack differently, `strategies` maps each variant's name
    to its function, and `variant` is the field of the revision's `counts` that chooses one.
    """

    kind: type[_Problem]
    strategies: Strategies[_Problem] | Mapping[str, Strategies[_Problem]]
    variant: str = ""

    def __call__(self, params: ParameterSet, optimiser: Optimiser) -> Iterable[Strategy]:
        strategies = self.strategies
        if isinstance(strategies, Mapping):
            name = getattr(params.revision.counts, self.variant)
            if name not in strategies:
                raise unknown(f"variant of the {self.variant} attack", name, strategies)
            strategies = strategies[name]
        return strategies(problem_of(params, self.kind), optimiser)


@dataclass(frozen=True, kw_only=True)
class Attack:
    """A named source of strategies.

    `strategies(params, optimiser)` yields a `Strategy` for each way to run the attack, or raises
    `NotApplicable`. If no strategy has guesses, `has_guessing=False` saves the quantum pass. A
    search assumes that a forgery never costs more as n grows, and tries an `expensive` attack only
    on sets that have passed the others. `authors_gap` is how many bits its authors' own accounting
    can fall below the default model's, and `authors_figures` tells readers what they published.
    """

    name: str
    strategies: Callable[[ParameterSet, Optimiser], Iterable[Strategy]]
    kind: str = "key-recovery"
    evidence: str = "conjectural"
    source: str = "supplied by the user"
    has_guessing: bool = True
    expensive: bool = False
    authors_gap: float = 0
    without_strategy: str = "no choice of its settings meets its conditions"
    authors_figures: str = "its authors count less than the default model"

    def __post_init__(self) -> None:
        if self.evidence not in EVIDENCE:
            raise unknown("evidence grade", str(self.evidence), EVIDENCE)
        if self.kind not in KINDS:
            raise unknown("kind of attack", str(self.kind), KINDS)

    def estimate(
        self, params: ParameterSet, model: CostModel = SPECIFICATION, *, quantum: bool = True
    ) -> Estimate:
        """Optimise the attack, for a classical attacker and, if asked, again for a quantum one."""
        blank = Estimate(
            attack=self.name, kind=self.kind, evidence=self.evidence, source=self.source
        )
        try:
            best, log2_gates = self._optimise(params, model, quantum=False)
        except NotApplicable as reason:
            return replace(blank, not_applicable=str(reason) or self.without_strategy)
        found = replace(
            blank,
            log2_gates=log2_gates,
            log2_memory_bits=log2(best.work.peak_memory_bits() or 1),
            settings=dict(best.settings),
            note=best.note,
            work=best.work,
        )
        if not quantum:
            return found
        if self.has_guessing:
            best, log2_gates = self._optimise(params, model, quantum=True, start=best)
        return replace(found, log2_quantum_gates=log2_gates, quantum_settings=dict(best.settings))

    def costs_less(self, params: ParameterSet, log2_gates: float, model: CostModel) -> bool:
        """Whether a classical strategy is cheaper than this. It stops at the first that is."""
        optimiser = Optimiser(self._prices(params, model, False), log2_gates)
        try:
            for strategy in self.strategies(params, optimiser):
                optimiser.offer(strategy)
                if optimiser.best:
                    return True
        except NotApplicable:
            pass
        return False

    def _prices(self, params: ParameterSet, model: CostModel, quantum: bool) -> Prices:
        """Work is priced in the field of the problem, which need not be the set's."""
        on = self.strategies
        q = problem_of(params, on.kind).q if isinstance(on, OnProblem) else params.q
        return prices_for(model, q, quantum)

    def _optimise(
        self, params: ParameterSet, model: CostModel, quantum: bool, start: Strategy | None = None
    ) -> tuple[Strategy, float]:
        optimiser = Optimiser(self._prices(params, model, quantum))
        if start:
            optimiser.offer(start)
        try:
            for strategy in self.strategies(params, optimiser):
                optimiser.offer(strategy)
        except NotApplicable:
            # A later variant that does not apply must not take the earlier ones with it.
            if not optimiser.best:
                raise
        if optimiser.best:
            return optimiser.best, max(0.0, optimiser.log2_gates)
        if optimiser.met_memory_limit and model.log2_memory_limit_bits is not None:
            raise NotApplicable(
                f"no strategy fits in 2^{model.log2_memory_limit_bits:g} bits of memory"
            )
        raise NotApplicable(self.without_strategy)


def require_characteristic_two(q: int) -> None:
    if q % 2:
        raise NotApplicable(f"it needs characteristic 2, and q = {q}")
