"""Which of some sets are under their level or disputed, for the top of a report."""

from collections.abc import Mapping, Sequence
from typing import Any

from mayolab.estimators.evaluation import Evaluation
from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.report.result import Column, Table
from mayolab.report.summaries import summary_row, verdict_notes, worst_status

_COLUMNS = (
    Column("set", "Set"),
    Column("verdict", "Verdict"),
    Column("attack", "Cheapest attack"),
    Column("log2_gates", "Its cost", ".1f"),
    Column("log2_needed", "The level needs"),
    Column("quantum_verdict", "Quantum verdict"),
)


def finding(evaluations: Sequence[Evaluation]) -> dict[str, Any]:
    """As JSON values: how many sets were judged, a row for each weak one, and the notes."""
    weak = [each for each in evaluations if worst_status(each) != "meets"]
    summaries = list(map(summary_row, weak))
    rows = []
    for each, summary in zip(weak, summaries, strict=True):
        verdict = each.verdict() or {}
        is_algebraic = verdict["attack"] == verdict["algebraic_attack"]
        rows.append(
            {
                "set": each.params.name,
                "status": worst_status(each),
                "verdict": summary["standing"],
                "attack": summary["attack"] if is_algebraic else verdict["attack"],
                "log2_gates": verdict["log2_gates"],
                "log2_needed": LEVEL_LOG2_GATES[each.judged_level()],
                "quantum_verdict": summary["quantum_standing"],
            }
        )
    notes = [
        "Costs are log2 gates, by the best costs of all modelled attacks, with memory access free. "
        "They are estimates, and some published attacks are not modelled.",
        *verdict_notes(summaries),
    ]
    return {"sets_judged": len(evaluations), "sets": rows, "notes": notes}


def finding_table(found: Mapping[str, Any]) -> Table:
    """The title says it in a sentence."""
    rows = sorted(found["sets"], key=lambda row: row["status"] == "disputed")
    under, disputed = (
        [row["set"] for row in rows if row["status"] == status] for status in ("under", "disputed")
    )
    title = f"Of {found['sets_judged']} named sets, {_counted(under, 'under the level claimed')}."
    if disputed:
        title += f" A further {_counted(disputed, 'disputed')}."
    return Table(_COLUMNS, rows, title, found["notes"])


def _counted(names: Sequence[str], state: str) -> str:
    verb = "are" if len(names) > 1 else "is"
    return f"{len(names)} {verb} {state}: {', '.join(names)}" if names else f"none is {state}"
