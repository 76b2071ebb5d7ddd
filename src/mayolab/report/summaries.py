"""Tables that set several evaluations side by side, and the caveats printed with them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace

from mayolab.estimators.attack import Estimate
from mayolab.estimators.evaluation import Evaluation, log2_gates_of
from mayolab.estimators.registry import not_modelled
from mayolab.report import paper_style
from mayolab.report.latex import escape_latex
from mayolab.report.result import Column, Document, LatexTable, Result, Table, flat_table
from mayolab.report.verdicts import quantum_standing, standing

# The columns of the specifications' security tables.
_PAPER_ATTACKS = ("kipnis-shamir", "reconciliation", "intersection", "direct", "claw")
_MARKS = "A dash: does not apply. A question mark: no formula is known."


def caveats(evaluations: Sequence[Evaluation]) -> list[str]:
    """What every result is printed with: the cost model, and what was not counted."""
    fields = {problem.q for evaluation in evaluations for problem in evaluation.params.problems}
    gaps = dict.fromkeys(gap for each in evaluations for gap in not_modelled(each.params))
    lines = [
        evaluations[0].model.describe(*fields if len(fields) == 1 else ()),
        f"Known but not modelled: {'; '.join(gaps)}.",
    ]
    if left_out := evaluations[0].choice.left_out:
        lines.insert(0, f"Left out at your request, so a set may be weaker: {', '.join(left_out)}.")
    if not evaluations[0].has_later_attacks:
        lines.insert(0, "Attacks published since the specification are left out.")
    return lines


def _short_name(evaluation: Evaluation) -> str:
    """The set's name or, without one, its dimensions."""
    params = evaluation.params
    shape = paper_style.dimensions(params).replace(" ", "")
    suffix = "" if params.revision.label == params.default_label else f" r{params.round}"
    return params.own_name or params.official_name or shape + suffix


def summary_table(evaluations: Sequence[Evaluation], labels: Sequence[str | None] = ()) -> Table:
    """One line a set, with its cheapest algebraic attack and its verdicts."""
    rows = []
    for evaluation, label in zip(evaluations, labels or [None] * len(evaluations), strict=True):
        verdict = evaluation.verdict(evaluation.main_evidence) or {}
        attack = verdict.get("algebraic_attack")
        rows.append(
            {
                "name": label or _short_name(evaluation),
                **asdict(evaluation.params.sizes),
                **evaluation.security,
                "attack": attack and attack + "*" * verdict["second_hand"],
                "standing": standing(evaluation),
                "quantum_standing": quantum_standing(evaluation).partition(" level")[0],
            }
        )
    columns = [
        Column("name", "Set"),
        Column("public_key", "Public\nkey", ","),
        Column("signature", "Signature", ","),
        Column("specification", "Specification", ".1f"),
        Column("attack", "Cheapest\nalgebraic attack"),
        Column("algebraic", "Its\ncost", ".1f"),
        Column("standing", "Verdict"),
        Column("quantum_standing", "Quantum\nverdict"),
    ]
    notes = ["Verdicts also count hash collisions and seed guessing, which cap every set's cost."]
    if any("*" in (row["attack"] or "") for row in rows):
        notes.append("* The cost rests on a formula seen at second hand.")
    if any(row["standing"].startswith("DISPUTED") for row in rows):
        notes.append("DISPUTED: under the level if attacks are priced as their authors price them.")
    return Table(columns, rows, notes=notes)


def security_today(title: str, evaluations: Sequence[Evaluation], notes: Sequence[str]) -> Result:
    """The summary without sizes, but with the cheapest attack for each grade of evidence."""
    summary = summary_table(evaluations)
    columns = [c for c in summary.columns if c.key not in ("public_key", "signature")]
    columns[2:2] = [
        Column("without_conjectures", "Published", ".1f"),
        Column("best_known", "With\nconjectures", ".1f"),
    ]
    statuses = Counter((each.verdict() or {}).get("status") for each in evaluations)
    under = statuses["under"] + statuses["broken"]
    notes = [
        f"{under} of {len(evaluations)} are under their level"
        + (f", and {statuses['disputed']} more disputed." if statuses["disputed"] else "."),
        "Costs are log2 gates of the cheapest attack: by the specification's own counts, by the "
        "best costs of the published attacks, and with the conjectural attacks too.",
        *summary.notes,
        *notes,
        *caveats(evaluations),
    ]
    return Document(
        [Table(columns, summary.rows, title, notes, latex_font=r"\scriptsize")],
        flat_table([each.to_row() for each in evaluations]),
        [each.to_dict() for each in evaluations],
    )


def cost_tables(
    evaluations: Sequence[Evaluation], labels: Sequence[str | None], notes: Sequence[str]
) -> list[LatexTable | Table]:
    """For a paper: the specification's table, one of the other attacks, and the verdicts."""
    summary = summary_table(evaluations, labels)
    verdicts = replace(
        summary,
        title="Sizes in bytes, and the cheapest attacks in log2 gates",
        notes=[*summary.notes, *caveats(evaluations), *notes],
        latex_font=r"\footnotesize",
    )
    later = [_best_costs(evaluations, labels)] * (evaluations[0].main_evidence != "specification")
    return [_specification_attacks(evaluations, labels), *later, verdicts]


def _specification_attacks(
    evaluations: Sequence[Evaluation], labels: Sequence[str | None]
) -> LatexTable:
    sets = [evaluation.params for evaluation in evaluations]
    header = [paper_style.set_heading(sets)]
    shown = {}
    for attack in (name for name in _PAPER_ATTACKS if name not in evaluations[0].choice.left_out):
        # A column's heading must hold for every row.
        kinds = {paper_style.shown_settings(attack, params) for params in sets}
        shown[attack] = kinds.pop() if len(kinds) == 1 else ()
        header.append(paper_style.attack_heading(attack, shown[attack]))
    groups = [[header]]
    for evaluation, label in zip(evaluations, labels, strict=True):
        params = evaluation.params
        name = paper_style.set_name(label or params.own_name or params.official_name or "")
        row = [paper_style.stacked(name, paper_style.dimensions(evaluation.params))]
        groups.append([row + [_latex_cost(evaluation[attack], shown[attack]) for attack in shown]])
    notes = [_MARKS, evaluations[0].model.describe()]
    caption = "Cost of the specification's attacks, in log2 gates"
    return LatexTable("c|" + "c" * len(shown), groups, caption, notes)


def _best_costs(evaluations: Sequence[Evaluation], labels: Sequence[str | None]) -> LatexTable:
    costs = [{e.attack: e for e in evaluation.estimates} for evaluation in evaluations]
    others = list(dict.fromkeys(name for each in costs for name in each))
    header = ["Set", *(paper_style.stacked(*escape_latex(name).split("-")) for name in others)]
    rows = [
        [paper_style.set_name(label or _short_name(evaluation))]
        + [_latex_cost(by_name.get(attack), (), "conjectural") for attack in others]
        for evaluation, label, by_name in zip(evaluations, labels, costs, strict=True)
    ]
    caption = "Best cost of every attack, in log2 gates"
    font = r"\scriptsize\setlength{\tabcolsep}{2pt}"
    return LatexTable("l|" + "c" * len(others), [[header], rows], caption, [_MARKS], font)


def _latex_cost(
    estimate: Estimate | None, settings: Sequence[str], evidence: str = "specification"
) -> str:
    if estimate is None or estimate.log2_gates is None:
        return "?" if estimate and estimate.no_formula else "--"
    values = ", ".join(str(estimate.settings.get(key, "--")) for key in settings)
    return paper_style.stacked(f"{log2_gates_of(estimate, evidence):.0f}", values and f"({values})")
