"""A search's results as a table."""

from collections.abc import Sequence
from dataclasses import fields
from math import inf, log2

from mayolab._errors import InputError
from mayolab.estimators.evaluation import log2_gates_of
from mayolab.estimators.quantum import LOG2_AES_128_SEARCH
from mayolab.params.catalogue import base_sets
from mayolab.params.proof import log2_restart_bound
from mayolab.performance.front_costs import FrontCosts, RamLimit
from mayolab.report.paper_style import label_for, with_set_cells
from mayolab.report.result import Column, Document, Result, Table, flat_table
from mayolab.report.summaries import caveats, choice_words
from mayolab.search.front import Front
from mayolab.search.query import Query


def front_result(
    fronts: Sequence[Front], costs: Sequence[FrontCosts] = (), limit: RamLimit | None = None
) -> Result:
    """The sets of one or more fronts. JSON rows are `estimate`'s objects, with more fields."""
    rows, records = [], []
    for choice in (choice for front in fronts for choice in front.choices):
        extra = {key: value for each in costs for key, value in each.values[choice.params].items()}
        rows.append(choice.to_row() | extra)
        records.append(choice.to_dict() | extra)
    if not rows:
        return Document([], flat_table([]))
    notes = [*_notes(fronts), *restart_notes([front.query for front in fronts])]
    notes += [*(note for each in costs for note in each.notes)]
    if limit:
        notes.append(f"Only sets within {limit} were considered.")
    columns = [
        Column("public_key", "Public\nkey", ","),
        Column("signature", "Signature", ","),
        Column("total_bytes", "Total", ","),
        Column("log2_restart_bound", "Restart\nbound", ".1f"),
        Column("binding_attack", "Limiting\nattack"),
        Column("binding_log2_gates", "Its\ncost", ".1f"),
        Column("security_quantum", "Quantum\ncost", ".1f"),
        *(Column(key, label, ",.0f") for each in costs for key, label in each.labels.items()),
    ]
    sets = [choice.params for front in fronts for choice in front.choices]
    table = Table(
        [Column("name", "Set"), *columns],
        rows,
        front_title(fronts),
        notes,
        label=_label(fronts, [*(key for each in costs for key in each.labels), limit]),
        is_compact=True,
    )
    return Document([table], flat_table(rows, notes), records, [with_set_cells(table, sets)])


def _label(fronts: Sequence[Front], further: Sequence[object]) -> str:
    """The label follows the question that was asked, and not the sets that answer it."""
    query = fronts[0].query
    goals = (
        f"level-{f.query.level}" if f.query.level else f"bits-{f.query.goal:g}" for f in fronts
    )
    options = (
        f"{option.name.replace('_', '-')}-{str(value).removesuffix('.0')}"
        for option in fields(query)
        if option.name not in ("level", "bits", "scheme", "round", "model", "choice")
        and (value := getattr(query, option.name)) != option.default
    )
    words = [f"{query.scheme}-r{query.round}", *goals, *options, *map(str, filter(None, further))]
    return label_for(":".join(["front", *words]), [], query.model, *choice_words(query.choice))


def restart_notes(queries: Sequence[Query]) -> list[str]:
    """Name the official sets that a limit on restarts leaves out, often by a tenth of a bit."""
    missed = [
        f"{params.name} (2^{log2_restart_bound(params):.1f})"
        for query in queries
        for params in base_sets()
        if query.max_restart
        and (params.scheme, params.revision) == (query.scheme, query.revision)
        and query.level == params.level
        and log2_restart_bound(params) > log2(query.max_restart)
    ]
    limit = f"--max-restart 2^{log2(queries[0].max_restart or 1):.4g}"
    note = f"{limit} leaves out the sets whose bound is higher, among them {', '.join(missed)}."
    return [note] if missed else []


def front_title(fronts: Sequence[Front]) -> str:
    query = fronts[0].query
    if len(fronts) == 1:
        return query.describe()
    levels = ", ".join(str(front.query.level) for front in fronts)
    return query.describe().replace(f"level {query.level}", f"levels {levels}")


def _notes(fronts: Sequence[Front]) -> list[str]:
    query = fronts[0].query
    found = [(front.query, choice.evaluation) for front in fronts for choice in front.choices]
    evaluations = [evaluation for _, evaluation in found]
    notes = ["Sizes are in bytes; the restart probability and the costs are log2."]
    if query.rules == "mayo-r2":
        notes.append(
            "This rule predates the wedge and geometric attacks, which put many of these sets "
            "under their level: see `mayolab table mayo-r2-tradeoffs-today`."
        )
    elif under := sum((each.cost() or inf) < asked.goal for asked, each in found):
        notes.append(f"{under} of these sets fall short against attacks that were not counted.")
    if query.margin and any(
        estimate.kind == "symmetric" and log2_gates_of(estimate) < asked.target
        for asked, each in found
        for estimate in each.estimates
    ):
        notes.append("Hash collisions or seed guessing meet the level, but cannot meet the margin.")
    if query.level and any(
        (each.quantum_verdict or {})["below_aes_search"] for each in evaluations
    ):
        notes.append(
            f"A quantum cost under {LOG2_AES_128_SEARCH} meets NIST's thresholds, but is below "
            "that of a deep search for an AES-128 key."
        )
    if any(
        each.evaluation[each.binding_attack].second_hand
        for front in fronts
        for each in front.choices
    ):
        notes.append(
            "Some limiting attacks rest on formulas seen at second hand; see `mayolab explain`."
        )
    try:
        for evaluation in evaluations:
            evaluation.params.require_signable()
    except InputError as error:
        notes.append(f"Some of these sets cannot sign (--signable leaves them out): {error}.")
    if query.revision.linear_term:
        notes.append(
            f"Round {query.revision.label} has no formula for claw finding, so that does not "
            "bound these sets."
        )
    return notes + caveats(evaluations)
