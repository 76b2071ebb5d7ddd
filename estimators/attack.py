"""An attack, and the estimate of it for one parameter set."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import inf, log2
from typing import Any, Generic, TypeVar

from mayolab._errors import InputError, unknown
from mayolab.estimators.bibliography import references
from mayolab.estimators.cost_models import SPECIFICATION, CostModel, varied
from mayolab.estimators.optimiser import Optimiser, Prices, prices_for
from mayolab.estimators.work import Settings, Strategy, Work
from mayolab.params import ParameterSet
from mayolab.params.problems import Problem
from mayolab.params.revisions import Revision
from mayolab.params.sets import LEVEL_LOG2_GATES

# From the firmest evidence to the weakest.
EVIDENCE = ("specification", "paper", "conjectural")
# A symmetric attack depends on the lengths of seeds and digests alone.
KINDS = ("key-recovery", "forgery", "symmetric")


class NotApplicable(Exception):
    """Raised by an attack's strategies, with the reason why it does not apply to a set."""


class NoFormula(NotApplicable):
    """Raised instead where the attack may well apply, but its cost is not known."""


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """One attack's cheapest strategies, or in `not_applicable` the reason why it has none.

    `log2_gates` is the count of the attack's source. The fields that end in `_best`, and the
    quantum ones, are for the same attack with every improvement and the cheapest solver.
    `no_formula` marks an attack that has no figure although it may apply, and `second_hand` a best
    cost whose formula was not read in the paper itself. If the search for the cheapest settings
    `was_cut_short`, the note says what it left open.
    """

    attack: str
    kind: str
    evidence: str
    source: str
    log2_gates: float | None = None
    log2_memory_bits: float | None = None
    settings: Settings = field(default_factory=dict)
    log2_gates_best: float | None = None
    log2_memory_bits_best: float | None = None
    settings_best: Settings = field(default_factory=dict)
    log2_quantum_gates: float | None = None
    quantum_settings: Settings = field(default_factory=dict)
    note: str | None = None
    not_applicable: str | None = None
    no_formula: bool = False
    second_hand: bool = False
    was_cut_short: bool = False
    work: Work | None = field(default=None, repr=False)
    work_best: Work | None = field(default=None, repr=False)
    quantum_work: Work | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Every field but the work, as JSON values."""
        return {key: value for key, value in vars(self).items() if "work" not in key}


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

    `strategies(params, optimiser)` yields a `Strategy` for each way in which the attack's source
    runs it, or raises `NotApplicable`. `improvements` yields further ways, for the best cost alone.
    If no strategy has guesses or calls a solver, `has_guessing=False` saves two passes.

    A search assumes that a forgery never costs more as n grows, and tries an `expensive` attack
    only on sets that have passed the others. `authors_gates(q)` is what the attack's authors charge
    for a field operation, if they have a price of their own. `references` are keys of the
    bibliography, and `assumptions` are sentences; `mayolab explain` prints both.
    """

    name: str
    strategies: Callable[[ParameterSet, Optimiser], Iterable[Strategy]]
    kind: str = "key-recovery"
    evidence: str = "conjectural"
    source: str = "supplied by the user"
    has_guessing: bool = True
    without_strategy: str = "no choice of its settings meets its conditions"
    improvements: Callable[[ParameterSet, Optimiser], Iterable[Strategy]] | None = None
    expensive: bool = False
    authors_gates: Callable[[int], float] | None = None
    second_hand: bool = False
    references: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if self.evidence not in EVIDENCE:
            raise unknown("evidence grade", str(self.evidence), EVIDENCE)
        if self.kind not in KINDS:
            raise unknown("kind of attack", str(self.kind), KINDS)

    def evidence_in(self, revision: Revision) -> str:
        """A later paper's attack has the firmest grade where the designers count it themselves."""
        return EVIDENCE[0] if self.name in revision.counts.further_attacks else self.evidence

    def estimate(
        self,
        params: ParameterSet,
        model: CostModel = SPECIFICATION,
        *,
        quantum: bool = True,
        log2_other_attacks: float = inf,
    ) -> Estimate:
        """Optimise the source's count, then the best cost and, if asked, the quantum cost.

        A search that is cut short still decides each level up to `log2_other_attacks`.
        """
        levels = [each for each in LEVEL_LOG2_GATES.values() if each <= log2_other_attacks]
        evidence = self.evidence_in(params.revision)
        found = Estimate(attack=self.name, kind=self.kind, evidence=evidence, source=self.source)
        is_own_best = not (self.has_guessing or self.improvements)
        # No verdict rests on a source's count, but for the specification's. Any other need
        # only find some strategy, so that the next pass is not skipped.
        decided = levels if is_own_best else [*levels * (evidence == EVIDENCE[0]), inf]
        passes = [Optimiser(self.prices(params, model, improved=False), inf, decided)]
        try:
            counted = best = self._optimise(params, passes[0])
        except NotApplicable as reason:
            why = str(reason) or self.without_strategy
            return replace(found, not_applicable=why, no_formula=isinstance(reason, NoFormula))
        if not is_own_best:
            passes.append(Optimiser(self.prices(params, model), inf, levels))
            best = self._optimise(params, passes[-1], start=counted)
        used = [references()[key] for key in best.work.references() & references().keys()]
        found = replace(
            found,
            log2_gates=max(0.0, passes[0].log2_gates),
            log2_memory_bits=log2(counted.work.peak_memory_bits() or 1),
            settings=dict(counted.settings),
            work=counted.work,
            log2_gates_best=max(0.0, passes[-1].log2_gates),
            log2_memory_bits_best=log2(best.work.peak_memory_bits() or 1),
            settings_best=dict(best.settings),
            work_best=best.work,
            second_hand=self.second_hand or any(each.seen != "read" for each in used),
        )
        notes = [counted.note, best.note]
        if quantum:
            if self.has_guessing:
                passes.append(Optimiser(self.prices(params, model, True), inf, ()))
                best = self._optimise(params, passes[-1], start=best)
            found = replace(
                found,
                log2_quantum_gates=max(0.0, passes[-1].log2_gates),
                quantum_settings=dict(best.settings),
                quantum_work=best.work,
            )
        doubts = [each.doubt() for each in passes]
        note = "; ".join(dict.fromkeys(filter(None, notes + doubts)))
        return replace(found, note=note or None, was_cut_short=any(doubts))

    def costs_less(
        self,
        params: ParameterSet,
        log2_gates: float,
        model: CostModel,
        *,
        quantum: bool = False,
        improved: bool = True,
    ) -> bool:
        """Whether the best cost, or else the source's count, is below this. It stops at once."""
        optimiser = Optimiser(self.prices(params, model, quantum, improved), log2_gates)
        try:
            for strategy in self._all_strategies(params, optimiser):
                optimiser.offer(strategy)
                if optimiser.best:
                    return True
        except NotApplicable:
            pass
        return False

    def least_cost(
        self,
        params: ParameterSet,
        model: CostModel,
        log2_ceiling: float,
        log2_needed: float,
        *,
        quantum: bool = False,
    ) -> float:
        """The best cost if it is below the ceiling, and else infinity.

        Whether it reaches `log2_needed` is decided even if the search is cut short.
        """
        optimiser = Optimiser(self.prices(params, model, quantum), log2_ceiling, [log2_needed])
        try:
            self._optimise(params, optimiser)
        except NotApplicable:
            return inf
        return max(0.0, optimiser.log2_gates)

    def problem(self, params: ParameterSet) -> Problem | None:
        """The problem that the attack solves, if it says."""
        on = self.strategies
        return problem_of(params, on.kind) if isinstance(on, OnProblem) else None

    def prices(
        self, params: ParameterSet, model: CostModel, quantum: bool = False, improved: bool = True
    ) -> Prices:
        """Work is priced in the field of the problem, which need not be the set's."""
        q = (self.problem(params) or params).q
        if model.authors and self.authors_gates and not model.gates_per_operation:
            model = varied(model, gates_per_operation=self.authors_gates(q))
        return prices_for(model, q, quantum, improved)

    def _all_strategies(self, params: ParameterSet, optimiser: Optimiser) -> Iterator[Strategy]:
        yield from self.strategies(params, optimiser)
        if self.improvements and optimiser.prices.improved:
            yield from self.improvements(params, optimiser)

    def _optimise(
        self, params: ParameterSet, optimiser: Optimiser, start: Strategy | None = None
    ) -> Strategy:
        if start:
            optimiser.offer(start)
        try:
            optimiser.offer_all(self._all_strategies(params, optimiser))
        except NotApplicable:
            # A later variant that does not apply must not take the earlier ones with it.
            if not optimiser.best:
                raise
        if optimiser.best:
            return optimiser.best
        if doubt := optimiser.doubt():
            raise NoFormula(doubt)
        limit = optimiser.prices.model.log2_memory_limit_bits
        if optimiser.met_memory_limit and limit is not None:
            raise NotApplicable(f"no strategy fits in 2^{limit:g} bits of memory")
        raise NotApplicable(self.without_strategy)


def require_characteristic_two(q: int) -> None:
    if q % 2:
        raise NoFormula(f"its formula is for characteristic 2, and q = {q}")
