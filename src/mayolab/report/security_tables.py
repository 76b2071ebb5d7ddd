"""Any sets in the layout of the specification's Table 5.1, with their best costs and verdicts."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from mayolab.estimators.attack import Estimate
from mayolab.estimators.evaluation import Evaluation, log2_gates_of
from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.report import paper_style, summaries
from mayolab.report.latex_text import ems
from mayolab.report.paper_style import stacked
from mayolab.report.result import Column, Document, LatexTable, Result, Table, flat_table
from mayolab.report.set_names import set_lines
from mayolab.report.summaries import Labels

# The columns of the specifications' security tables.
_PAPER_ATTACKS = ("kipnis-shamir", "reconciliation", "intersection", "direct", "claw")
_MARKS = "A dash: does not apply. A question mark: no formula is known."
_COUNTS = (
    "The attacks' columns have the specification's own counts, to the nearest bit. A best cost "
    "counts every improvement of every attack that was chosen."
)
_BEST_TITLE = "Best cost of every attack, in log2 gates"
_SETS_PER_LINE = 3
_COST_EMS, _BOLD_EMS = 35, 30

_Labelled = tuple[Evaluation, str | None]
# The specification's attacks, each with the settings that it prints.
_Attacks = tuple[tuple[str, tuple[str, ...]], ...]


def security_result(evaluations: Sequence[Evaluation]) -> Result:
    """What `table security` prints. Its JSON and CSV are those of `estimate`."""
    labelled: list[_Labelled] = [(each, None) for each in evaluations]
    tables = [_text_table(attacks, group) for attacks, group in _groups(labelled)]
    for start in range(0, len(evaluations), _SETS_PER_LINE):
        is_last = start + _SETS_PER_LINE >= len(evaluations)
        notes = ["!: under the set's level.", *summaries.caveats(evaluations)] * is_last
        tables.append(_text_best_costs(evaluations[start : start + _SETS_PER_LINE], notes))
    return Document(
        tables,
        flat_table([each.to_row() for each in evaluations]),
        [each.to_dict() for each in evaluations],
        latex_tables(evaluations, [None] * len(evaluations), "security"),
    )


def latex_tables(evaluations: Sequence[Evaluation], labels: Labels, kind: str) -> list[LatexTable]:
    """Table 5.1 for each scheme, then the best cost of every attack. `kind` starts the labels."""
    labelled = list(zip(evaluations, labels, strict=True))
    tables = [_latex_table(attacks, group, kind) for attacks, group in _groups(labelled)]
    return [*tables, _latex_best_costs(labelled, f"{kind}-best")]


def _groups(labelled: Sequence[_Labelled]) -> Iterator[tuple[_Attacks, list[_Labelled]]]:
    """The sets that can share a table, as its headings hold for all of them."""
    groups: dict[tuple[str, _Attacks], list[_Labelled]] = {}
    for evaluation, label in labelled:
        params = evaluation.params
        attacks = tuple(
            (name, paper_style.shown_settings(name, params))
            for name in (*_PAPER_ATTACKS, *params.revision.counts.further_attacks)
            if name not in evaluation.choice.left_out
        )
        groups.setdefault((params.scheme, attacks), []).append((evaluation, label))
    return ((attacks, group) for (_, attacks), group in groups.items())


def _title(group: Sequence[_Labelled]) -> str:
    return f"Attack costs of {group[0][0].params.title}, in log2 gates"


def _notes(group: Sequence[_Labelled]) -> list[str]:
    evaluations = [evaluation for evaluation, _ in group]
    borrowed = dict.fromkeys(
        f"Round {revision.label}'s counts use {revision.counts_caveat}."
        for each in evaluations
        if (revision := each.params.revision).counts_caveat
    )
    rows = list(map(summaries.summary_row, evaluations))
    return [f"{_COUNTS} {_MARKS}", *borrowed, *summaries.verdict_notes(rows)]


def _count(estimate: Estimate, settings: Sequence[str]) -> list[str]:
    """The lines of a cell: the specification's count, and its settings."""
    if estimate.log2_gates is None:
        return ["?" if estimate.no_formula else "-"]
    values = ", ".join(str(estimate.settings.get(key, "-")) for key in settings)
    return [f"{estimate.log2_gates:.0f}", *[f"({values})"] * bool(values)]


def _bits(log2_gates: float, evaluation: Evaluation) -> str:
    """A best cost. One that misses the level is never rounded up to it."""
    needed = LEVEL_LOG2_GATES[evaluation.judged_level(evaluation.main_evidence)]
    return f"{min(log2_gates, needed - 0.1) if log2_gates < needed else log2_gates:.1f}"


def _best(evaluation: Evaluation) -> str:
    cost = evaluation.cost(evaluation.main_evidence)
    return "-" if cost is None else _bits(cost, evaluation)


def _text_table(attacks: _Attacks, group: Sequence[_Labelled]) -> Table:
    columns = [Column("set", f"Parameter set\n({', '.join(group[0][0].params.dimensions)})")]
    for name, settings in attacks:
        title = paper_style.attack_title(name).removesuffix(" attack")
        columns.append(Column(name, stacked(title, paper_style.setting_symbols(settings))))
    columns += [Column("best", "Best\ncost"), Column("verdict", "Verdict")]
    rows: list[dict[str, str]] = []
    for evaluation, _ in group:
        row = summaries.summary_row(evaluation)
        verdicts = f"{row['standing']}\nquantum: {row['quantum_standing']}"
        cells = [
            set_lines(evaluation.params),
            *(_count(evaluation[name], settings) for name, settings in attacks),
            [_best(evaluation) + "*" * (row["attack"] or "").endswith("*")],
            verdicts.replace(" (", "\n(").split("\n"),
        ]
        for line in (*[[""] * len(columns)] * bool(rows), *zip_longest(*cells, fillvalue="")):
            rows.append({column.key: cell for column, cell in zip(columns, line, strict=True)})
    return Table(columns, rows, _title(group), _notes(group), is_compact=True)


def _latex_table(attacks: _Attacks, group: Sequence[_Labelled], kind: str) -> LatexTable:
    evaluations = [evaluation for evaluation, _ in group]
    header = [paper_style.set_heading([each.params for each in evaluations])]
    header += [paper_style.attack_heading(name, settings) for name, settings in attacks]
    groups = [[header]]
    for evaluation, label in group:
        counts = (stacked(*_count(evaluation[name], settings)) for name, settings in attacks)
        cells = [paper_style.set_cell(evaluation.params, label), *counts]
        # The verdict lies under the set's counts, so that no page or copy has them without it.
        groups.append([["--" if cell == "-" else cell for cell in cells]])
        groups[-1] += [[line] for line in _latex_verdict(evaluation)]
    notes = [*_notes(group), *summaries.caveats(evaluations)]
    label = summaries.label_for(kind, evaluations)
    return LatexTable("c|" + "c" * len(attacks), groups, _title(group), notes, label)


def _latex_verdict(evaluation: Evaluation) -> list[str]:
    row, cheapest = summaries.summary_row(evaluation), evaluation.cheapest(evaluation.main_evidence)
    lines = []
    if cheapest:
        is_algebraic = cheapest.kind != "symmetric"
        name = row["attack"] if is_algebraic else cheapest.attack
        is_best = evaluation.main_evidence != "specification"
        heading = "Best cost" if is_best else "By the specification's counts alone:"
        text = f"{heading} {_best(evaluation)} ({name})"
        if row["attack"] and not is_algebraic:
            text += f"; algebraic {_bits(row['algebraic'], evaluation)} ({row['attack']})"
        lines = paper_style.text_cell(f"{text}.", _COST_EMS).split("\n")
    verdicts = f"Verdict: {row['standing']}.", f"Quantum verdict: {row['quantum_standing']}."
    is_short = ems(" ".join(verdicts)) <= _BOLD_EMS
    style = "{}" if summaries.worst_status(evaluation) == "meets" else r"\textbf{{{}}}"
    return [*lines, *map(style.format, [" ".join(verdicts)] if is_short else verdicts)]


def _best_rows(evaluations: Sequence[Evaluation], weak: str, dash: str) -> list[list[str]]:
    """A row an attack and a column a set. `weak` is the format of a cost under the level."""

    def cell(evaluation: Evaluation, attack: str) -> str:
        estimate = next((e for e in evaluation.estimates if e.attack == attack), None)
        if estimate is None or estimate.log2_gates is None:
            return "?" if estimate and estimate.no_formula else dash
        cost = log2_gates_of(estimate)
        needed = LEVEL_LOG2_GATES[evaluation.judged_level(evaluation.main_evidence)]
        text = _bits(cost, evaluation) + "*" * estimate.second_hand
        return weak.format(text) if cost < needed else text

    attacks = dict.fromkeys(e.attack for each in evaluations for e in each.estimates)
    return [[attack, *(cell(each, attack) for each in evaluations)] for attack in attacks]


def _text_best_costs(evaluations: Sequence[Evaluation], notes: Sequence[str]) -> Table:
    headings = ["Attack", *(stacked(*set_lines(each.params)) for each in evaluations)]
    columns = [Column(str(index), heading) for index, heading in enumerate(headings)]
    rows: list[dict[str, Any]] = [
        {str(index): cell for index, cell in enumerate(row)}
        for row in _best_rows(evaluations, "{} !", "-")
    ]
    return Table(columns, rows, _BEST_TITLE, notes, is_compact=True)


def _latex_best_costs(labelled: Sequence[_Labelled], kind: str) -> LatexTable:
    evaluations = [evaluation for evaluation, _ in labelled]
    header = ["Attack", *(paper_style.set_cell(each.params, label) for each, label in labelled)]
    rows = [
        [paper_style.text_cell(attack), *cells]
        for attack, *cells in _best_rows(evaluations, r"\textbf{{{}}}", "--")
    ]
    notes = [
        f"Bold: under the set's level. * A formula seen at second hand. {_MARKS}",
        *summaries.omissions(evaluations[0]),
        evaluations[0].model.describe(),
    ]
    label = summaries.label_for(kind, evaluations)
    return LatexTable("l|" + "c" * len(labelled), [[header], rows], _BEST_TITLE, notes, label)
