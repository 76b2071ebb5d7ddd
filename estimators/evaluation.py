"""All attacks on one parameter set, and the verdicts that follow."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from math import inf
from typing import Any

from mayolab._errors import InputError, unknown
from mayolab._progress import Progress, quietly
from mayolab._version import version
from mayolab.estimators import kipnis_shamir, verdicts
from mayolab.estimators.attack import EVIDENCE, Attack, Estimate, problem_of
from mayolab.estimators.cost_models import CostModel, cost_model
from mayolab.estimators.registry import EVERY_ATTACK, AttackChoice, attack_named, not_modelled
from mayolab.params import ParameterSet, SetLike, parameter_set
from mayolab.params.problems import KeyRecovery
from mayolab.params.proof import log2_restart_bound
from mayolab.params.sets import LEVEL_LOG2_GATES, checked_level


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """The estimates for one set under one cost model. `level` is what it is judged against.

    The grade "specification" stands for that document's own counts. The other grades stand for the
    best costs of all attacks down to them.
    """

    params: ParameterSet
    model: CostModel
    estimates: tuple[Estimate, ...]
    level: int | None
    choice: AttackChoice = EVERY_ATTACK

    def __getitem__(self, attack: str) -> Estimate:
        by_name = {estimate.attack: estimate for estimate in self.estimates}
        if attack not in by_name:
            raise unknown("attack", str(attack), by_name)
        return by_name[attack]

    @property
    def has_later_attacks(self) -> bool:
        """Whether more was asked for than the specification's attacks."""
        return self.choice.group == "all"

    @property
    def main_evidence(self) -> str:
        """The grade of the verdict that counts most attacks."""
        return EVIDENCE[-1] if self.has_later_attacks or self.choice.extra else EVIDENCE[0]

    @property
    def is_broken(self) -> bool:
        """Whether the key falls in polynomial time."""
        return kipnis_shamir.is_polynomial(problem_of(self.params, KeyRecovery))

    def ranked(self, evidence: str = "conjectural") -> list[Estimate]:
        """The attacks that apply, of this evidence grade or a firmer one, cheapest first."""
        grades = grades_down_to(evidence)
        priced = [e for e in self.estimates if e.log2_gates is not None and e.evidence in grades]
        return sorted(priced, key=lambda estimate: log2_gates_of(estimate, evidence))

    def cheapest(
        self, evidence: str = "conjectural", *, algebraic: bool = False
    ) -> Estimate | None:
        """The first of `ranked`. With `algebraic`, attacks on seeds and digests are passed over."""
        ranked = self.ranked(evidence)
        return next((e for e in ranked if not algebraic or e.kind != "symmetric"), None)

    def cost(self, evidence: str = "conjectural", *, algebraic: bool = False) -> float | None:
        """log2 gates of `cheapest`; None if no attack that was counted applies."""
        cheapest = self.cheapest(evidence, algebraic=algebraic)
        return log2_gates_of(cheapest, evidence) if cheapest else None

    @property
    def security(self) -> dict[str, float | None]:
        """log2 gates of the cheapest attack in each group; None for a group that was not run."""
        whole = self.has_later_attacks
        quantum = [e.log2_quantum_gates for e in self.estimates if e.log2_quantum_gates is not None]
        return {
            "specification": self.cost("specification"),
            "without_conjectures": self.cost("paper") if whole else None,
            "best_known": self.cost() if whole else None,
            "quantum": min(quantum, default=None),
            "algebraic": self.cost(self.main_evidence, algebraic=True),
        }

    def judged_level(self, evidence: str = "conjectural") -> int:
        """The level that was claimed or asked for; else the one that is reached, or level 1."""
        return self.level or verdicts.level_reached(self.cost(evidence) or 0) or 1

    def verdict(self, evidence: str = "conjectural") -> dict[str, Any] | None:
        """The cheapest attack down to an evidence grade, and what it means for the level."""
        cheapest = self.cheapest(evidence)
        if cheapest is None:
            return None
        cost, needed = (
            log2_gates_of(cheapest, evidence),
            LEVEL_LOG2_GATES[self.judged_level(evidence)],
        )
        firm = self.cost(min(evidence, "paper", key=EVIDENCE.index))
        is_best = evidence != "specification"
        is_reached = cost >= needed and not self.is_broken
        dispute = self._dispute if is_reached and evidence == EVIDENCE[-1] else None
        algebraic = self.cheapest(evidence, algebraic=True)
        return {
            "status": self._status(is_reached, bool(dispute)),
            "attack": cheapest.attack,
            "evidence": cheapest.evidence,
            "log2_gates": cost,
            "log2_memory_bits": cheapest.log2_memory_bits_best
            if is_best
            else cheapest.log2_memory_bits,
            "level_reached": None if self.is_broken else verdicts.level_reached(cost),
            "margin": cost - needed if self.level else None,
            "meets_level": is_reached if self.level else None,
            "rests_on_conjecture": bool(self.level) and cost < needed <= (firm or inf),
            "second_hand": bool(is_best and algebraic and algebraic.second_hand),
            "algebraic_attack": algebraic and algebraic.attack,
            "log2_algebraic_gates": self.cost(evidence, algebraic=True),
            "disputed_by": dispute._asdict() if dispute else None,
        }

    @cached_property
    def quantum_verdict(self) -> dict[str, Any] | None:
        """The least margin over NIST's quantum threshold, at any MAXDEPTH that it allows."""
        if self.security["quantum"] is None:
            return None
        level = self.judged_level(self.main_evidence)
        found = verdicts.quantum_verdict(self.params, self.model, self._priced, level)
        is_reached = found["meets_level"] and not self.is_broken
        return {"status": self._status(is_reached), **found, "meets_level": is_reached}

    def _status(self, is_reached: bool, is_disputed: bool = False) -> str:
        if not is_reached:
            return "broken" if self.is_broken else "under"
        return "disputed" if is_disputed else "meets"

    @cached_property
    def _dispute(self) -> verdicts.Dispute | None:
        return verdicts.find_dispute(self.params, self.model, self._priced, self.judged_level())

    @property
    def _priced(self) -> verdicts.Priced:
        pairs = zip(self.choice.attacks(self.params.revision), self.estimates, strict=True)
        return [(attack, estimate) for attack, estimate in pairs if estimate.work_best]

    def identity(self) -> dict[str, Any]:
        """The fields that say which set this is."""
        names = ("name", "scheme", "round", "n", "m", "o", "k", "q", *self.params.dimensions)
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
                "best_known": self.verdict() if self.has_later_attacks else None,
                "quantum": self.quantum_verdict,
            },
            "broken": self.is_broken,
            "not_modelled": list(not_modelled(params)),
            "left_out": list(self.choice.left_out),
            "description": params.description,
            "mayolab_version": version(),
        }

    def to_row(self) -> dict[str, Any]:
        """The same, flat, for CSV and DataFrames.

        Each attack's name holds its source's count, and NAME-best its best cost.
        """
        params = self.params
        verdict, quantum = self.verdict(self.main_evidence) or {}, self.quantum_verdict or {}
        before = {
            **self.identity(),
            "tail": ".".join(map(str, params.tail)) if params.tail else None,
            **asdict(params.sizes),
            "log2_restart_bound": log2_restart_bound(params),
            **{f"security_{group}": bits for group, bits in self.security.items()},
            "cheapest_attack": verdict.get("attack"),
            "margin": verdict.get("margin"),
            "status": verdict.get("status"),
            "algebraic_attack": verdict.get("algebraic_attack"),
            "quantum_status": quantum.get("status"),
            "quantum_margin": quantum.get("margin"),
        }
        after = {
            "cost_model": self.model.name,
            "not_applicable": self._reasons(no_formula=False),
            "no_formula": self._reasons(no_formula=True),
            "left_out": " ".join(self.choice.left_out),
            "salt_bytes": params.salt_bytes,
            "digest_bytes": params.digest_bytes or None,
            # The whole set, for reading back: `name` may be a user's, and `level` not the set's.
            "description": params.description,
            "mayolab_version": version(),
        }
        counts = {each.attack: each.log2_gates for each in self.estimates}
        best = {f"{each.attack}-best": each.log2_gates_best for each in self.estimates}
        if taken := counts.keys() & (before | best | after).keys():
            raise InputError(f"an attack cannot be named {min(taken)}, as a column of results is")
        return before | counts | best | after

    def _reasons(self, no_formula: bool) -> str:
        unpriced = (e for e in self.estimates if e.not_applicable and e.no_formula == no_formula)
        return "; ".join(f"{e.attack}: {e.not_applicable}" for e in unpriced)


def grades_down_to(evidence: str) -> tuple[str, ...]:
    if evidence not in EVIDENCE:
        raise unknown("evidence grade", str(evidence), EVIDENCE)
    return EVIDENCE[: EVIDENCE.index(evidence) + 1]


def log2_gates_of(estimate: Estimate, evidence: str = "conjectural") -> float:
    """The best cost or, for "specification", the source's count. Infinite if there is none."""
    cost = estimate.log2_gates if evidence == "specification" else estimate.log2_gates_best
    return inf if cost is None else cost


def estimate_attack(
    name: str, params: SetLike, model: CostModel | str | None = None, *, quantum: bool = True
) -> Estimate:
    """One attack on one set.

    >>> estimate_attack("wedge", "MAYO2").settings
    {'a': 13}
    """
    return _labelled(attack_named(name), parameter_set(params), cost_model(model), quantum, inf)


def evaluate(
    params: SetLike,
    *,
    choice: AttackChoice = EVERY_ATTACK,
    model: CostModel | str | None = None,
    level: int | None = None,
    quantum: bool = True,
    progress: Progress = quietly,
) -> Evaluation:
    """Estimate each of the chosen attacks. An attack's exception propagates.

    >>> evaluate("MAYO2", choice=AttackChoice("spec")).cheapest().attack
    'claw'
    """
    params, model = parameter_set(params), cost_model(model)
    level = params.level if level is None else checked_level(level)
    estimates: list[Estimate] = []
    for attack in progress(choice.attacks(params.revision), "attacks"):
        grade = attack.evidence_in(params.revision)
        firmer = (e for e in estimates if e.evidence in grades_down_to(grade))
        so_far = min((log2_gates_of(each, grade) for each in firmer), default=inf)
        estimates.append(_labelled(attack, params, model, quantum, so_far))
    return Evaluation(
        params=params, model=model, estimates=tuple(estimates), level=level, choice=choice
    )


def _labelled(
    attack: Attack, params: ParameterSet, model: CostModel, quantum: bool, log2_others: float
) -> Estimate:
    estimate = attack.estimate(params, model, quantum=quantum, log2_other_attacks=log2_others)
    caveat = params.revision.counts_caveat
    if caveat and estimate.evidence == "specification" and not estimate.not_applicable:
        return replace(estimate, note="; ".join(filter(None, (estimate.note, caveat))))
    return estimate
