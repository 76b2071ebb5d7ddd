"""An evaluation's verdicts, in words and side by side."""

from typing import Any

from mayolab.estimators.attack import Attack
from mayolab.estimators.evaluation import Evaluation
from mayolab.estimators.registry import ATTACKS
from mayolab.params.catalogue import ACCEPTED_SHORTFALLS
from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.report.result import Column, Table

_GROUPS = {"specification": "By the specification's attacks", "conjectural": "By all known attacks"}
_UNITS = ("bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB")


def memory_text(log2_bits: float) -> str:
    """Memory in bits and, where a unit exists, in bytes.

    >>> memory_text(43.0), memory_text(120.0)
    ('2^43.0 bits (1 TiB)', '2^120.0 bits')
    """
    unit = max(0, int((log2_bits - 3) // 10))
    if unit >= len(_UNITS):
        return f"2^{log2_bits:.1f} bits"
    amount = 2 ** (log2_bits - 3 - 10 * unit)
    return f"2^{log2_bits:.1f} bits ({round(amount, 1 if amount < 10 else 0):g} {_UNITS[unit]})"


def _bits(margin: float) -> str:
    """A margin's size. A narrow miss must not read as 0.0.

    >>> _bits(-31.57), _bits(-0.0123), _bits(0)
    ('31.6', '0.01', '0.0')
    """
    return f"{abs(margin):.1g}" if 0 < abs(margin) < 0.05 else f"{abs(margin):.1f}"


def standing(evaluation: Evaluation, evidence: str = "conjectural") -> str:
    """A verdict in a few words."""
    verdict = evaluation.verdict(evidence)
    if evaluation.is_broken:
        return "BROKEN"
    if evaluation.level is None:
        reached = verdict["level_reached"]
        return f"reaches level {reached}" if reached else "reaches no level"
    if verdict["meets_level"]:
        return f"meets level {evaluation.level}"
    doubt = " (conjectured)" if verdict["rests_on_conjecture"] else ""
    return f"UNDER level {evaluation.level}{doubt}"


def verdict_table(evaluation: Evaluation) -> Table:
    groups = list(_GROUPS) if evaluation.is_complete else ["specification"]
    rows: dict[str, dict[str, Any]] = {}
    for evidence in groups:
        verdict = evaluation.verdict(evidence)
        level = evaluation.level or verdict["level_reached"] or 1
        margin = verdict["log2_gates"] - LEVEL_LOG2_GATES[level]
        lines = {
            "Cheapest attack": verdict["attack"],
            "Cost": f"2^{verdict['log2_gates']:.1f} gates",
            "Memory": memory_text(verdict["log2_memory_bits"]),
            "Margin": f"{'-' if margin < 0 else '+'}{_bits(margin)} bits on level {level}",
            "Verdict": standing(evaluation, evidence),
        }
        if any(evaluation.cheapest(group).kind == "symmetric" for group in groups):
            # That cost depends on a length alone, and says nothing about n, m, o and k.
            others = (e for e in evaluation.ranked(evidence) if e.kind != "symmetric")
            other = next(others, None)
            lines["On the equations"] = (
                f"{other.attack}, 2^{other.log2_gates:.1f}" if other else "-"
            )
        for heading, text in lines.items():
            rows.setdefault(heading, {"heading": heading})[evidence] = text
    columns = [Column("heading", ""), *(Column(group, _GROUPS[group]) for group in groups)]
    return Table(columns, list(rows.values()))


def verdict_sentences(evaluation: Evaluation) -> list[str]:
    """What a reader must not miss."""
    if evaluation.is_broken:
        return ["This set is broken: with n <= 2o, Kipnis-Shamir finds the key in polynomial time."]
    sentences = []
    cheapest, verdict = evaluation.cheapest(), evaluation.verdict()
    if verdict["meets_level"] is False:
        sentences.append(
            f"This set is under level {evaluation.level} by {_bits(verdict['margin'])} bits: "
            f"{cheapest.attack} costs 2^{cheapest.log2_gates:.1f} gates and needs "
            f"{memory_text(verdict['log2_memory_bits'])} of memory. {_grounds(evaluation)}"
        )
    for attack, accepted in ACCEPTED_SHORTFALLS.get(evaluation.params.name, {}).items():
        margin = evaluation.margin(evaluation[attack])
        if margin is not None and -accepted < margin < 0:
            sentences.append(
                f"The specification accepts {attack}'s shortfall, as that count ignores memory "
                "access."
            )
    if evaluation.level and verdict["meets_level"]:
        sentences += [
            f"Whether this set meets its level depends on the accounting: {attack.name} is "
            f"{margin:.1f} bits above it here, and {attack.authors_figures}."
            for attack, margin in close_calls(evaluation, LEVEL_LOG2_GATES[evaluation.level])
        ]
    return sentences


def _grounds(evaluation: Evaluation) -> str:
    if evaluation.cheapest().evidence != "conjectural":
        return "That rests on no conjecture."
    firm = evaluation.cheapest("paper")
    at = f"{firm.attack}, at 2^{firm.log2_gates:.1f} gates"
    if evaluation.verdict()["rests_on_conjecture"]:
        return f"That rests on a conjecture; without conjectures the cheapest attack is {at}."
    return f"That attack is conjectural, but the verdict is not: {at}, is under the level too."


def close_calls(evaluation: Evaluation, goal: float) -> list[tuple[Attack, float]]:
    """The attacks, with their margins, that their authors' accounting may put under the goal."""
    margins = (
        (ATTACKS[each.attack], each.log2_gates - goal)
        for each in evaluation.estimates
        if each.attack in ATTACKS and each.log2_gates is not None
    )
    return [(attack, margin) for attack, margin in margins if 0 <= margin < attack.authors_gap]
