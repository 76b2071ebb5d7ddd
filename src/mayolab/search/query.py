"""What a search asks for, checked, and the space of sets that it covers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, log2
from typing import Any, NamedTuple

from mayolab._errors import InputError, unknown, whole_number
from mayolab.estimators.attack import Attack
from mayolab.estimators.cost_models import SPECIFICATION, CostModel, number_between
from mayolab.estimators.evaluation import grades_down_to
from mayolab.estimators.quantum import at_least_depth, log2_quantum_threshold
from mayolab.estimators.registry import ATTACKS, EVERY_ATTACK, AttackChoice
from mayolab.estimators.symmetric import CAPACITY_BYTES
from mayolab.estimators.verdicts import at_authors_prices
from mayolab.params import MayoParameters, ParameterSet
from mayolab.params.catalogue import SCHEMES
from mayolab.params.parsing import revision_named, scheme_named
from mayolab.params.revisions import DEFAULT_LABEL, Revision
from mayolab.params.sets import (
    HASH_BYTES,
    LEVEL_LOG2_GATES,
    MAX_DIMENSION,
    Family,
    checked_field_size,
    checked_level,
)

RULES = ("current", "mayo-r2")
MAX_BITS = 512
MAX_MARGIN = 128

# The rule behind Table 2.2 of MAYO's round-2 specification.
_SOLVING_MARGINS = {1: 10, 3: 15, 5: 20}
_CLAW_SHORTFALL = 2.5
_SPARE_OIL = 2
_FIXED_BY_MAYO_R2 = ("bits", "scheme", "round", "q", "margin", "evidence", "any_n", "choice")


class Requirement(NamedTuple):
    """An attack must cost at least so much."""

    attack: Attack
    log2_gates: float
    model: CostModel
    quantum: bool = False
    improved: bool = True

    @property
    def is_expensive(self) -> bool:
        """Whether it is slow to check, or seldom fails where the others hold."""
        return self.attack.expensive or self.quantum

    def is_failed_by(self, params: ParameterSet) -> bool:
        return self.attack.costs_less(
            params, self.log2_gates, self.model, quantum=self.quantum, improved=self.improved
        )


@dataclass(frozen=True, kw_only=True)
class Query:
    """The options of a search. `mayolab.search.search` explains each."""

    level: int | None = None
    bits: float | None = None
    scheme: str = "mayo"
    round: int | str = DEFAULT_LABEL
    q: int | None = None
    rules: str = "current"
    margin: float = 0
    evidence: str = "conjectural"
    max_public_key: int | None = None
    max_signature: int | None = None
    max_total: int | None = None
    max_restart: float | None = None
    max_m: int | None = None
    any_n: bool = False
    signable: bool = False
    model: CostModel = SPECIFICATION
    choice: AttackChoice = EVERY_ATTACK

    def __post_init__(self) -> None:
        if (self.level is None) == (self.bits is None):
            raise InputError("a search needs either a level or a number of bits")
        for name, value in self._checked():
            object.__setattr__(self, name, value)
        if self.rules not in RULES:
            raise unknown("rules", str(self.rules), RULES)
        for name in _FIXED_BY_MAYO_R2 if self.rules == "mayo-r2" else ():
            if getattr(self, name) != getattr(Query, name) and (name, self.q) != ("q", 16):
                raise InputError(
                    f"the rules mayo-r2 leave no choice of {name.replace('choice', 'attacks')}"
                )
        # These check the round, any_n, the field and the evidence grade.
        for family in self.families()[:1]:
            next(self.smallest_sets(family), None)
        if all(attack.kind == "symmetric" for attack in self.thresholds):
            raise InputError("a search needs at least one algebraic attack to count")

    @property
    def record(self) -> type[ParameterSet]:
        return SCHEMES[self.scheme]

    @cached_property
    def revision(self) -> Revision:
        return revision_named(self.record, self.round)

    def _checked(self) -> Iterator[tuple[str, Any]]:
        record, label = scheme_named(self.scheme), str(self.round).lower().removeprefix("r")
        yield "scheme", record.scheme
        yield "round", record.default_label if label == DEFAULT_LABEL else label
        yield "margin", number_between("margin", self.margin, 0, MAX_MARGIN)
        if self.level is not None:
            yield "level", checked_level(self.level)
        if self.bits is not None:
            yield "bits", number_between("bits", self.bits, 1, MAX_BITS)
        if self.q is not None:
            yield "q", checked_field_size(self.q)
        if self.max_restart is not None:
            try:
                yield "max_restart", number_between("max_restart", self.max_restart, 2.0**-512, 1)
            except InputError:
                raise InputError("max_restart must be a probability from 2^-512 to 1") from None
        for name in ("max_public_key", "max_signature", "max_total", "max_m"):
            if getattr(self, name) is not None:
                limit = whole_number(name, getattr(self, name))
                if limit < 1:
                    raise InputError(f"{name} must be at least 1, not {limit}")
                yield name, limit

    @property
    def goal(self) -> float:
        """log2 of the gates that the level, or the number of bits, asks for."""
        return self.bits or LEVEL_LOG2_GATES[self.level or 1]

    @property
    def target(self) -> float:
        return self.goal + self.margin

    @cached_property
    def thresholds(self) -> dict[Attack, float]:
        """log2 of the gates that each counted attack must cost.

        The margin hedges against progress on the equations. Digests and seeds are lengthened to
        meet it too, but SHAKE256's capacity may not allow that, so they need only reach the goal.
        """
        if self.rules == "mayo-r2":
            solving = self.goal + _SOLVING_MARGINS[self.level or 1]
            return {
                ATTACKS["claw"]: self.goal - _CLAW_SHORTFALL,
                ATTACKS["direct"]: solving,
                ATTACKS["kipnis-shamir"]: self.goal,
                ATTACKS["reconciliation"]: solving,
                ATTACKS["intersection"]: self.goal,
            }
        grades = grades_down_to(self.evidence)
        return {
            attack: self.goal if attack.kind == "symmetric" else self.target
            for attack in self.choice.attacks(self.revision)
            if attack.evidence_in(self.revision) in grades or attack in self.choice.extra
        }

    @cached_property
    def requirements(self) -> list[Requirement]:
        """The thresholds, and whatever else `estimate` asks of a set that meets its level.

        The rule of round 2 knows the specification's own counts alone.
        """
        model, is_current = self.model, self.rules == "current"
        found = [
            Requirement(a, bits, model, improved=is_current) for a, bits in self.thresholds.items()
        ]
        for attack in self.thresholds if is_current else ():
            if attack.authors_gates and at_authors_prices(model) is not model:
                found.append(Requirement(attack, self.goal, at_authors_prices(model)))
            if attack.has_guessing and self.level:
                needed = log2_quantum_threshold(self.level)
                found.append(Requirement(attack, needed, at_least_depth(model), quantum=True))
        return found

    def largest_m(self, q: int) -> int:
        """By default about twice what the target needs; past that only sizes grow."""
        ample = max(32, ceil(self.target * max(1, 4 / log2(q))))
        return min(self.max_m or ample, MAX_DIMENSION - 1)

    def families(self) -> list[Family]:
        fields = (self.q,) if self.q else self.record.search_fields
        return [each for q in fields for each in self.record.search_families(q, self.largest_m(q))]

    def smallest_sets(self, family: Family) -> Iterator[ParameterSet]:
        """For each m in turn, the set with the least o and n. Neither ever falls."""
        record, q = self.record, dict(family)["q"]
        shared = {"level": self.level, **record.revision_arguments(self.revision)}
        if "digest_bytes" in record.own_options:
            shared |= self._hash_bytes
        for shape in record.search_candidates(
            family, self.revision, self._spare_oil(q), self.any_n
        ):
            if shape["m"] > self.largest_m(q) or shape["n"] > record.max_dimension:
                return
            yield record(**shape, **shared)

    def _spare_oil(self, q: int) -> int:
        """The least ko - m. The restart bound is more than q^(m-ko) / (q-1)."""
        spare = _SPARE_OIL if self.rules == "mayo-r2" else 0
        while self.max_restart and self.max_restart < 1:
            if log2(self.max_restart) + log2(q**spare * (q - 1)) > 0:
                break
            spare += 1
        return spare

    @property
    def allows_few_vinegar(self) -> bool:
        """Whether n < m + o is in the space. MAYO's designers gave that up in round 2."""
        return self.any_n or self.revision.allows_few_vinegar

    @cached_property
    def _hash_bytes(self) -> dict[str, int]:
        """The level's lengths, or longer ones if those would fall short of the target."""
        levels = [level for level, bits in LEVEL_LOG2_GATES.items() if bits >= self.goal]
        salt, digest = HASH_BYTES[min(levels, default=5)]
        lengths = {"salt_bytes": salt, "digest_bytes": digest}
        probe = MayoParameters(n=8, m=4, o=2, k=2, q=self.q or 16)
        for option, name in (("salt_bytes", "seed-guessing"), ("digest_bytes", "hash-collision")):
            while lengths[option] < CAPACITY_BYTES and ATTACKS[name].costs_less(
                replace(probe, **lengths),  # type: ignore[arg-type]
                self.target,
                self.model,
            ):
                lengths[option] += 1
        return lengths

    def describe(self) -> str:
        """The query in a line, for a title."""
        goal = f"level {self.level}" if self.level else f"{self.goal:g} bits"
        if self.rules == "mayo-r2":
            return f"MAYO, {goal}, by the round-2 specification's rule"
        counted = {
            "specification": "the specification's attacks",
            "paper": "the modelled attacks, conjectural ones apart",
            "conjectural": "all modelled attacks",
        }[self.evidence]
        if self.choice.left_out:
            counted = "a choice of the attacks"
        margin = f" + {self.margin:g} bits" if self.margin else ""
        return f"{self.record.title} round {self.round}, {goal}{margin}, against {counted}"
