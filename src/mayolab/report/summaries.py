"""Tables that set several evaluations side by side, and the caveats printed with them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from mayolab.estimators.evaluation import Evaluation
from mayolab.estimators.registry import AttackChoice, not_modelled
from mayolab.report import paper_style
from mayolab.report.result import Column, Document, LatexTable, Result, Table, flat_table
from mayolab.report.set_names import definitions
from mayolab.report.verdicts import quantum_standing, standing

Labels = Sequence[str | None]

_VERDICT_COLUMNS = (
    Column("name", "Set"),
    Column("attack", "Cheapest\nalgebraic attack"),
    Column("algebraic", "Its\ncost", ".1f"),
    Column("standing", "Verdict"),
    Column("quantum_standing", "Quantum\nverdict"),
)
_COST_COLUMNS = (
    Column("name", "Set"),
    Column("public_key", "Public\nkey", ","),
    Column("signature", "Signature", ","),
    Column("specification", "Specification", ".1f"),
    Column("without_conjectures", "Published", ".1f"),
    Column("best_known", "With\nconjectures", ".1f"),
)
_COST_NOTE = (
    "Costs are log2 gates of the cheapest attack: by the specification's own counts, by the best "
    "costs of the published attacks, and with the conjectural attacks too."
)


def caveats(evaluations: Sequence[Evaluation]) -> list[str]:
    """What every result is printed with: the cost model, and what was not counted."""
    fields = {problem.q for evaluation in evaluations for problem in evaluation.params.problems}
    gaps = dict.fromkeys(gap for each in evaluations for gap in not_modelled(each.params))
    return [
        *omissions(evaluations[0]),
        evaluations[0].model.describe(*fields if len(fields) == 1 else ()),
        f"Known but not modelled: {'; '.join(gaps)}.",
    ]


def omissions(evaluation: Evaluation) -> list[str]:
    """The modelled attacks that were not counted."""
    lines = []
    if not evaluation.has_later_attacks:
        lines.append("Attacks published since the specification are left out.")
    if left_out := evaluation.choice.left_out:
        lines.append(f"Left out at your request, so a set may be weaker: {', '.join(left_out)}.")
    return lines


def choice_words(choice: AttackChoice) -> list[str]:
    """For a LaTeX label, what tells a choice of attacks from all of them."""
    return [
        *[choice.group] * (choice.group != "all"),
        *(f"with-{attack.name}" for attack in choice.extra),
        *(f"without-{name}" for name in choice.left_out),
    ]


def label_for(kind: str, evaluations: Sequence[Evaluation], named: bool = True) -> str:
    """A LaTeX label, which differs with the cost model and with the attacks that were counted."""
    first = evaluations[0]
    sets = [each.params for each in evaluations if named]
    level = [f"level-{first.level}"] * any(each.level != each.params.level for each in evaluations)
    return paper_style.label_for(kind, sets, first.model, *choice_words(first.choice), *level)


def worst_status(evaluation: Evaluation) -> str:
    """One word for the classical and the quantum verdict: "under", "disputed" or "meets"."""
    verdicts = evaluation.verdict(evaluation.main_evidence), evaluation.quantum_verdict
    statuses = {verdict["status"] if verdict else "under" for verdict in verdicts}
    if statuses <= {"meets", "disputed"}:
        return "disputed" if "disputed" in statuses else "meets"
    return "under"


def summary_row(evaluation: Evaluation, label: str | None = None) -> dict[str, Any]:
    verdict = evaluation.verdict(evaluation.main_evidence) or {}
    attack = verdict.get("algebraic_attack")
    return {
        "name": label or evaluation.params.name,
        **asdict(evaluation.params.sizes),
        **evaluation.security,
        "attack": attack and attack + "*" * verdict["second_hand"],
        "standing": standing(evaluation),
        "quantum_standing": re.sub(r" level \d", "", quantum_standing(evaluation)),
    }


def verdict_notes(rows: Sequence[dict[str, Any]]) -> list[str]:
    """What the words and marks in some summary rows mean."""
    notes = ["Verdicts also count hash collisions and seed guessing, which cap every set's cost."]
    if any("*" in (row["attack"] or "") for row in rows):
        notes.append("* The cost rests on a formula seen at second hand.")
    if any(row["standing"].startswith("DISPUTED") for row in rows):
        notes.append("DISPUTED: under the level if attacks are priced as their authors price them.")
    if any(row["standing"].endswith("(conjectured)") for row in rows):
        notes.append("(conjectured): only a conjectural attack is under the level.")
    return notes


def summary_tables(evaluations: Sequence[Evaluation], labels: Labels = ()) -> list[Table]:
    """A line a set in each: the verdicts, and the sizes with the cost by grade of evidence."""
    rows = list(map(summary_row, evaluations, labels or [None] * len(evaluations)))
    named = definitions([each.params for each in evaluations], labels)
    verdicts = Table(
        _VERDICT_COLUMNS,
        rows,
        "Verdicts, and the cheapest algebraic attack in log2 gates",
        verdict_notes(rows),
        label=label_for("verdicts", evaluations),
        is_compact=True,
    )
    costs = Table(
        [column for column in _COST_COLUMNS if any(row[column.key] is not None for row in rows)],
        rows,
        "Sizes in bytes, and the cheapest attack by its evidence",
        [_COST_NOTE, *named],
        label=label_for("evidence", evaluations),
        is_compact=True,
    )
    return [verdicts, costs]


def sizes_for_latex(
    evaluations: Sequence[Evaluation], labels: Labels, notes: Sequence[str]
) -> LatexTable:
    """The second summary table for a page, where the first column defines each set."""
    _, costs = summary_tables(evaluations, labels)
    table = replace(costs, notes=[_COST_NOTE, *omissions(evaluations[0]), *notes])
    return paper_style.with_set_cells(table, [each.params for each in evaluations], labels)


@dataclass(frozen=True, repr=False)
class TodaysSecurity(Document):
    """The summary of a fixed list of sets, with the evaluations behind it."""

    evaluations: Sequence[Evaluation] = ()


def security_today(
    name: str, title: str, evaluations: Sequence[Evaluation], notes: Sequence[str]
) -> Result:
    """`name` is the start of the tables' labels."""
    verdicts, costs = summary_tables(evaluations)
    statuses = Counter((each.verdict() or {}).get("status") for each in evaluations)
    under = statuses["under"] + statuses["broken"]
    count = f"{under} of {len(evaluations)} are under their level" + (
        f", and {statuses['disputed']} more disputed." if statuses["disputed"] else "."
    )
    label = label_for(name, evaluations, named=False)
    tables = [
        replace(
            verdicts,
            title=title,
            notes=[count, *verdicts.notes, *omissions(evaluations[0])],
            label=label,
        ),
        replace(
            costs, notes=[*costs.notes, *notes, *caveats(evaluations)], label=f"{label}:evidence"
        ),
    ]
    return TodaysSecurity(
        tables,
        flat_table([each.to_row() for each in evaluations]),
        [each.to_dict() for each in evaluations],
        evaluations=evaluations,
    )
