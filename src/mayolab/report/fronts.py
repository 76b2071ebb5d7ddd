"""A search's results, as a table and as a plot."""

from collections.abc import Mapping, Sequence
from math import inf, log2
from typing import TYPE_CHECKING, Any

from mayolab._errors import InputError
from mayolab.estimators.evaluation import log2_gates_of
from mayolab.estimators.quantum import LOG2_AES_128_SEARCH
from mayolab.params.catalogue import base_sets
from mayolab.params.proof import log2_restart_bound
from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.performance.front_costs import FrontCosts, RamLimit
from mayolab.report.figures import new_figure
from mayolab.report.result import Column, Document, Result, Table, flat_table
from mayolab.report.summaries import caveats
from mayolab.search.front import Front
from mayolab.search.query import Query

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# (public key, signature) bytes by level, from FIPS 204 and Falcon's specification. ML-DSA-44
# claims level 2, and Falcon has no set at level 3.
_LATTICE_SCHEMES = {
    1: {"ML-DSA-44": (1312, 2420), "Falcon-512": (897, 666)},
    3: {"ML-DSA-65": (1952, 3309), "Falcon-1024": (1793, 1280)},
    5: {"ML-DSA-87": (2592, 4627), "Falcon-1024": (1793, 1280)},
}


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
    # A set's full description is too wide for a printed page.
    dimensions = [*"nmokq", *(["tail"] if all(row["tail"] for row in rows) else [])]
    return Document(
        [Table([Column("name", "Set"), *columns], rows, _title(fronts), notes)],
        flat_table(rows, notes),
        records,
        [Table([*(Column(key, key) for key in dimensions), *columns], rows, _title(fronts), notes)],
    )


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


def _title(fronts: Sequence[Front]) -> str:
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


def front_figure(fronts: Sequence[Front]) -> "Figure":
    """Each front on log scales, with the official sets of its level, ML-DSA and Falcon."""
    figure = new_figure(8.5, 5.5)
    axes = figure.add_subplot(xscale="log", yscale="log")
    official: dict[str, tuple[int, int]] = {}
    lattice: dict[str, tuple[int, int]] = {}
    for front in fronts:
        query = front.query
        sizes = [(c.params.sizes.public_key, c.params.sizes.signature) for c in front.choices]
        if sizes:
            goal = f"level {query.level}" if query.level else f"{query.goal:g} bits"
            axes.plot(
                *zip(*sizes, strict=True),
                "o-",
                drawstyle="steps-post",
                markersize=5,
                label=f"front, {goal}",
            )
        if len(fronts) == 1:  # Several fronts lie too close for a label on every point.
            for choice, point in zip(front.choices, sizes, strict=True):
                text = "{}={}".format(*choice.params.family[0])
                axes.annotate(text, point, (4, 4), textcoords="offset points", size=7, color="gray")
        level = min(LEVEL_LOG2_GATES, key=lambda each: abs(LEVEL_LOG2_GATES[each] - query.goal))
        official |= _official_points(query.scheme, level)
        lattice |= _LATTICE_SCHEMES[level]
    _mark(
        axes, official, "tab:red", marker="*", s=110, label="official sets, at their claimed level"
    )
    _mark(axes, lattice, "dimgray", marker="s", s=35, label="ML-DSA and Falcon")
    _finish(axes)
    axes.set_title(f"{_title(fronts)}\ncost model: {fronts[0].query.model.name}", size=10)
    return figure


def _official_points(scheme: str, level: int) -> dict[str, tuple[int, int]]:
    """The current rounds, with compact keys. Two rounds with the same sizes share a point."""
    names: dict[tuple[int, int], str] = {}
    for params in base_sets():
        if (params.scheme, params.level) == (scheme, level) and not params.revision.superseded:
            point = params.sizes.compact_public_key, params.sizes.signature
            names[point] = f"{names[point]}, r{params.round}" if point in names else params.name
    return {name: point for point, name in names.items()}


def _mark(axes: "Axes", points: Mapping[str, tuple[int, int]], colour: str, **style: Any) -> None:
    """Draw points, labelled at their lower left, or upper left if a neighbour is just below."""
    axes.scatter(
        [x for x, _ in points.values()],
        [y for _, y in points.values()],
        color=colour,
        zorder=3,
        **style,
    )
    for name, (x, y) in points.items():
        crowded = any(0.8 < x / u < 1.25 and 1 < y / v < 1.11 for u, v in points.values())
        offset = (-7, 5 if crowded else -9)
        axes.annotate(
            name, (x, y), offset, textcoords="offset points", ha="right", size=8, color=colour
        )


def _finish(axes: "Axes") -> None:
    from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axis.set_minor_formatter(NullFormatter())
    axes.margins(0.16, 0.08)
    axes.set(xlabel="compact public key (bytes)", ylabel="signature (bytes)")
    axes.grid(alpha=0.25)
    axes.legend(loc="upper right", fontsize=9)
