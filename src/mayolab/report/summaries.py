"""Tables that set several evaluations side by side, and the caveats printed with them."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from mayolab.estimators.attack import Estimate
from mayolab.estimators.evaluation import Evaluation
from mayolab.estimators.registry import not_modelled
from mayolab.params.revisions import DEFAULT_LABEL
from mayolab.report import paper_style
from mayolab.report.latex import escape_latex
from mayolab.report.result import Column, Document, LatexTable, Result, Table, flat_table
from mayolab.report.verdicts import standing

# The columns of the specifications' security tables.
_PAPER_ATTACKS = ("kipnis-shamir", "reconciliation", "intersection", "direct", "claw")


def caveats(evaluations: Sequence[Evaluation]) -> list[str]:
    """What every result is printed with: the cost model, and what was not counted."""
    fields = {evaluation.params.q for evaluation in evaluations}
    gaps = dict.fromkeys(gap for each in evaluations for gap in not_modelled(each.params))
    lines = [
        evaluations[0].model.describe(*fields if len(fields) == 1 else ()),
        f"Known but not modelled: {'; '.join(gaps)}.",
    ]
    if not evaluations[0].is_complete:
        lines.insert(0, "Attacks published since the specification are left out.")
    return lines


def _short_name(evaluation: Evaluation) -> str:
    """The set's name or, without one, its dimensions."""
    params = evaluation.params
    shape = paper_style.dimensions(params).replace(" ", "")
    suffix = "" if params.revision.label == DEFAULT_LABEL else f" r{params.round}"
    return params.own_name or params.official_name or shape + suffix


def summary_table(evaluations: Sequence[Evaluation], labels: Sequence[str | None] = ()) -> Table:
    """One line a set, with both verdicts."""
    rows = [
        {
            "name": label or _short_name(evaluation),
            **asdict(evaluation.params.sizes),
            **evaluation.security,
            "attack": evaluation.cheapest().attack,
            "memory": evaluation.cheapest().log2_memory_bits,
            "standing": standing(evaluation),
        }
        for evaluation, label in zip(evaluations, labels or [None] * len(evaluations), strict=True)
    ]
    columns = [
        Column("name", "Set"),
        Column("public_key", "pk", ","),
        Column("signature", "sig", ","),
        Column("specification", "Spec.", ".1f"),
    ]
    if evaluations[0].is_complete:
        columns.append(Column("best_known", "All", ".1f"))
    columns += [Column("attack", "Cheapest"), Column("memory", "Memory", ".1f")]
    return Table([*columns, Column("standing", "Verdict")], rows)


def security_today(title: str, evaluations: Sequence[Evaluation], notes: Sequence[str]) -> Result:
    """The summary without sizes, but with the cheapest attack for each grade of evidence."""
    summary = summary_table(evaluations)
    columns = [c for c in summary.columns if c.key not in ("public_key", "signature")]
    columns.insert(2, Column("without_conjectures", "Papers", ".1f"))
    columns.insert(-1, Column("quantum", "Quantum", ".1f"))
    under = sum(not each.verdict()["meets_level"] for each in evaluations)
    notes = [
        f"{under} of {len(evaluations)} are under their level.",
        "The cheapest attack in log2 gates: of the specification's, of those and the papers' "
        "(no conjectures), of all, and of all with Grover. Memory is the cheapest attack's, "
        "in log2 bits.",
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
    verdicts = replace(
        summary_table(evaluations, labels),
        title="Sizes in bytes, and the cheapest attack in log2 gates and log2 bits of memory",
        notes=[*caveats(evaluations), *notes],
        latex_font=r"\footnotesize",
    )
    others = [_other_attacks(evaluations, labels)] if evaluations[0].is_complete else []
    return [_specification_attacks(evaluations, labels), *others, verdicts]


def _specification_attacks(
    evaluations: Sequence[Evaluation], labels: Sequence[str | None]
) -> LatexTable:
    sets = [evaluation.params for evaluation in evaluations]
    header = [paper_style.set_heading(sets)]
    shown = {}
    for attack in _PAPER_ATTACKS:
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
    notes = ["A dash: does not apply.", evaluations[0].model.describe()]
    caption = "Cost of the specification's attacks, in log2 gates"
    return LatexTable("c|" + "c" * len(shown), groups, caption, notes)


def _other_attacks(evaluations: Sequence[Evaluation], labels: Sequence[str | None]) -> LatexTable:
    others = [e.attack for e in evaluations[0].estimates if e.attack not in _PAPER_ATTACKS]
    header = ["Set", *(paper_style.stacked(*escape_latex(name).split("-")) for name in others)]
    rows = [
        [paper_style.set_name(label or _short_name(evaluation))]
        + [_latex_cost(evaluation[attack], ()) for attack in others]
        for evaluation, label in zip(evaluations, labels, strict=True)
    ]
    caption = "Cost of the other attacks, in log2 gates"
    font = r"\scriptsize\setlength{\tabcolsep}{2pt}"
    return LatexTable("l|" + "c" * len(others), [[header], rows], caption, font=font)


def _latex_cost(estimate: Estimate, settings: Sequence[str]) -> str:
    if estimate.log2_gates is None:
        return "--"
    values = ", ".join(str(estimate.settings.get(key, "--")) for key in settings)
    return paper_style.stacked(f"{estimate.log2_gates:.0f}", values and f"({values})")
