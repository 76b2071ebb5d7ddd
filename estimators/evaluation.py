"""All attacks on one parameter set, and the verdicts that follow."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from math import inf
from typing import Any

from mayolab._errors import unknown
from mayolab._progress import Progress, quietly
from mayolab.estimators import kipnis_shamir
from mayolab.estimators.attack import EVIDENCE, Attack, Estimate, problem_of
from mayolab.estimators.cost_models import CostModel, cost_model
from mayolab.estimators.registry import ATTACKS, attack_named, not_modelled, select_attacks
from mayolab.params import ParameterSet, SetLike, parameter_set
from mayolab.params.problems import KeyRecovery
from mayolab.params.proof import log2_restart_bound
from mayolab.params.sets import LEVEL_LOG2_GATES, checked_level


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """The estimates for one set under one cost model. `level` is what it is judged against."""

    params: ParameterSet
    model: CostModel
    estimates: tuple[Estimate, ...]
    level: int | None

    def __getitem__(self, attack: str) -> Estimate:
        by_name = {estimate.attack: estimate for estimate in self.estimates}
        if attack not in by_name:
            raise unknown("attack", str(attack), by_name)
        return by_name[attack]

    @property
    def is_complete(self) -> bool:
        """Whether every modelled attack was tried, and not just the specification's."""
        return {estimate.attack for estimate in self.estimates} >= ATTACKS.keys()

    @property
    def is_broken(self) -> bool:
        """Whether the key falls in polynomial time."""
        return kipnis_shamir.is_polynomial(problem_of(self.params, KeyRecovery))

    def ranked(self, evidence: str = "conjectural") -> list[Estimate]:
        """The attacks that apply, of this evidence grade or a firmer one, cheapest first."""
        grades = grades_down_to(evidence)
        priced = [e for e in self.estimates if e.log2_gates is not None and e.evidence in grades]
        return sorted(priced, key=log2_gates_of)

    def cheapest(self, evidence: str = "conjectural") -> Estimate:
        """The first of `ranked`. Seed guessing always applies, so there is one."""
        return self.ranked(evidence)[0]

    @property
    def security(self) -> dict[str, float | None]:
        """log2 gates of the cheapest attack in each group; None for a group that was not run."""
        whole = self.is_complete
        quantum = [e.log2_quantum_gates for e in self.estimates if e.log2_quantum_gates is not None]
        return {
            "specification": self.cheapest("specification").log2_gates,
            "without_conjectures": self.cheapest("paper").log2_gates if whole else None,
            "best_known": self.cheapest().log2_gates if whole else None,
            "quantum": min(quantum, default=None),
        }

    def margin(self, estimate: Estimate) -> float | None:
        """Bits by which an attack costs more than the level needs; None without a level."""
        if self.level is None or estimate.log2_gates is None:
            return None
        return estimate.log2_gates - LEVEL_LOG2_GATES[self.level]

    def verdict(self, evidence: str = "conjectural") -> dict[str, Any]:
        """The cheapest attack down to an evidence grade, and what it means for the level."""
        cheapest = self.cheapest(evidence)
        margin = self.margin(cheapest)
        firm_margin = self.margin(self.cheapest(min(evidence, "paper", key=EVIDENCE.index)))
        reached = [
            level for level, needed in LEVEL_LOG2_GATES.items() if log2_gates_of(cheapest) >= needed
        ]
        return {
            "attack": cheapest.attack,
            "evidence": cheapest.evidence,
            "log2_gates": cheapest.log2_gates,
            "log2_memory_bits": cheapest.log2_memory_bits,
            "level_reached": max(reached, default=None),
            "margin": margin,
            "meets_level": None if margin is None else margin >= 0,
            "rests_on_conjecture": (
                margin is not None and firm_margin is not None and margin < 0 <= firm_margin
            ),
        }

    def identity(self) -> dict[str, Any]:
        """The fields that say which set this is."""
        names = ("name", "scheme", "round", "n", "m", "o", "k", "q")
        return {name: getattr(self.params, name) for name in names} | {"level": self.level}

    def to_dict(self) -> dict[str, Any]:
        """The object that `mayolab estimate --format json` prints."""
        params = self.params
        return self.identity() | {
            "salt_bytes": params.salt_bytes,
            "digest_bytes": params.digest_bytes or None,
            "tail": list(params.tail) if params.tail else None,
            "sizes": asdict(params.sizes),
            "log2_restart_bound": log2_restart_bound(params),
            "cost_model": {"name": self.model.name, **self.model.options()},
            "attacks": [estimate.to_dict() for estimate in self.estimates],
            "security": self.security,
            "verdicts": {
                "specification": self.verdict("specification"),
                "best_known": self.verdict() if self.is_complete else None,
            },
            "broken": self.is_broken,
            "not_modelled": list(not_modelled(params)),
            "description": params.description,
        }

    def to_row(self) -> dict[str, Any]:
        """The same, flat, for CSV and DataFrames: each attack's name holds its log2 gates."""
        params = self.params
        excuses = [f"{e.attack}: {e.not_applicable}" for e in self.estimates if e.not_applicable]
        return {
            **self.identity(),
            "tail": ".".join(map(str, params.tail)) if params.tail else None,
            **asdict(params.sizes),
            "log2_restart_bound": log2_restart_bound(params),
            **{f"security_{group}": bits for group, bits in self.security.items()},
            "cheapest_attack": self.cheapest().attack,
            "margin": self.margin(self.cheapest()),
            **{estimate.attack: estimate.log2_gates for estimate in self.estimates},
            "cost_model": self.model.name,
            "not_applicable": "; ".join(excuses),
            "salt_bytes": params.salt_bytes,
            "digest_bytes": params.digest_bytes or None,
            # The whole set, for reading back: `name` may be a user's, and `level` not the set's.
            "description": params.description,
        }


def grades_down_to(evidence: str) -> tuple[str, ...]:
    if evidence not in EVIDENCE:
        raise unknown("evidence grade", str(evidence), EVIDENCE)
    return EVIDENCE[: EVIDENCE.index(evidence) + 1]


def log2_gates_of(estimate: Estimate) -> float:
    """An estimate's cost, infinite if the attack does not apply."""
    return inf if estimate.log2_gates is None else estimate.log2_gates


def estimate_attack(
    name: str, params: SetLike, model: CostModel | str | None = None, *, quantum: bool = True
) -> Estimate:
    """One attack on one set.

    >>> estimate_attack("wedge", "MAYO2").settings
    {'a': 13}
    """
    return _labelled(attack_named(name), parameter_set(params), cost_model(model), quantum)


def evaluate(
    params: SetLike,
    *,
    attacks: str = "all",
    model: CostModel | str | None = None,
    level: int | None = None,
    extra_attacks: Sequence[Attack] = (),
    quantum: bool = True,
    progress: Progress = quietly,
) -> Evaluation:
    """Estimate every attack of a group, "all" or "spec". An attack's exception propagates.

    >>> evaluate("MAYO2", attacks="spec").cheapest().attack
    'claw'
    """
    params, model = parameter_set(params), cost_model(model)
    level = params.level if level is None else checked_level(level)
    chosen = progress(select_attacks(attacks, extra_attacks), "attacks")
    estimates = tuple(_labelled(attack, params, model, quantum) for attack in chosen)
    return Evaluation(params=params, model=model, estimates=estimates, level=level)


def _labelled(attack: Attack, params: ParameterSet, model: CostModel, quantum: bool) -> Estimate:
    estimate = attack.estimate(params, model, quantum=quantum)
    caveat = params.revision.counts_caveat
    if caveat and attack.evidence == "specification" and not estimate.not_applicable:
        return replace(estimate, note="; ".join(filter(None, (estimate.note, caveat))))
    return estimate
