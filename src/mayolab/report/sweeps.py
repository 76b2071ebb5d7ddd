"""A sensitivity sweep, as a table and as a plot."""

from itertools import pairwise
from math import nan
from textwrap import fill
from typing import TYPE_CHECKING

from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.report.figures import new_figure
from mayolab.report.paper_style import label_for
from mayolab.report.result import Column, Document, Result, Table, flat_table
from mayolab.report.set_names import definitions
from mayolab.report.summaries import caveats, choice_words
from mayolab.search.sweep import Sweep

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LINE_STYLES = {"specification": "-", "paper": "--", "conjectural": ":"}
_MARKERS = "os^vD<>pPXh*dH8"
_COLOURS = (
    *("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#555555"),
    *("#a0a010", "#17becf", "#000080", "#e0b000", "#006050", "#a00060", "#000000"),
)
# Lines closer than this share of the plot's height would hide each other.
_CLOSE = 0.004
_COLUMNS_PER_LINE = 10


def _costs(sweep: Sweep) -> dict[str, dict[int, float | None]]:
    """log2 gates by attack, then by the value of the dimension."""
    costs: dict[str, dict[int, float | None]] = {}
    for value, evaluation in sweep.evaluations.items():
        for each in evaluation.estimates:
            cost = each.log2_quantum_gates if sweep.quantum else each.log2_gates_best
            costs.setdefault(each.attack, {})[value] = cost
    return costs


def _title(sweep: Sweep) -> str:
    attacker = "quantum gates" if sweep.quantum else "gates"
    return f"{sweep.base.name} as {sweep.dimension} moves, in log2 {attacker}"


def sweep_result(sweep: Sweep) -> Result:
    """A row for each set in JSON and CSV; for people, a row for each attack, in page widths."""
    evaluations = list(sweep.evaluations.values())
    invalid = [f"{sweep.dimension} = {value}: {rule}." for value, rule in sweep.invalid.items()]
    costs = _costs(sweep)
    lines: dict[str, dict[int, float | None]] = {
        **costs,
        "cheapest": {
            value: min(
                (cost for by in costs.values() if (cost := by[value]) is not None), default=None
            )
            for value in sweep.evaluations
        },
    }
    rows = [{"attack": name, **{str(v): c for v, c in by.items()}} for name, by in lines.items()]
    for heading, size in (("public key (B)", "public_key"), ("signature (B)", "signature")):
        sizes = {str(v): str(getattr(e.params.sizes, size)) for v, e in sweep.evaluations.items()}
        rows.append({"attack": heading, **sizes})
    values = [Column(str(value), str(value), ".1f") for value in sweep.evaluations]
    notes = [
        "These are best costs. A dash: the attack does not apply, or no formula is known.",
        *definitions([sweep.base]),
        *invalid,
        *caveats(evaluations),
    ]
    span = f"{sweep.dimension}-{min(sweep.evaluations)}-{max(sweep.evaluations)}"
    words = [span, *["quantum"] * sweep.quantum, *choice_words(evaluations[0].choice)]
    label = label_for("sensitivity", [sweep.base], sweep.model, *words)
    tables = [
        Table(
            [Column("attack", sweep.dimension), *values[start : start + _COLUMNS_PER_LINE]],
            rows,
            _title(sweep) + " (continued)" * bool(start),
            notes if start + _COLUMNS_PER_LINE >= len(values) else (),
            label=label,
        )
        for start in range(0, len(values), _COLUMNS_PER_LINE)
    ]
    records = [evaluation.to_dict() for evaluation in evaluations]
    return Document(tables, flat_table(sweep.to_rows(), invalid), records)


def _layers(costs: dict[str, dict[int, float | None]]) -> dict[str, int]:
    """Number the lines from 0 so that two which run together have different numbers."""
    known = [cost for line in costs.values() for cost in line.values() if cost is not None]
    close = _CLOSE * (max(known) - min(known)) if known else 0

    def run_together(one: str, other: str) -> bool:
        pairs = zip(costs[one].values(), costs[other].values(), strict=True)
        near = [a is not None and b is not None and abs(a - b) <= close for a, b in pairs]
        points = (sum(cost is not None for cost in costs[name].values()) for name in (one, other))
        return any(near) if min(points) == 1 else any(map(all, pairwise(near)))

    layers: dict[str, int] = {}
    for attack in costs:
        taken = {layer for other, layer in layers.items() if run_together(attack, other)}
        layers[attack] = min(set(range(len(taken) + 1)) - taken)
    return layers


def sweep_figure(sweep: Sweep) -> "Figure":
    """A line for each attack that applies somewhere; its style is the evidence grade.

    Where costs are equal, the wider line with the larger markers lies behind the narrower.
    """
    from matplotlib.ticker import MaxNLocator

    figure = new_figure(9, 6.5)
    axes = figure.add_subplot()
    first = next(iter(sweep.evaluations.values()))
    lines = _costs(sweep)
    layers = _layers(lines)
    for index, (attack, costs) in enumerate(lines.items()):
        if any(cost is not None for cost in costs.values()):
            layer = layers[attack]
            axes.plot(
                list(costs),
                [nan if cost is None else cost for cost in costs.values()],
                linestyle=_LINE_STYLES[first[attack].evidence],
                linewidth=1.1 + 1.6 * layer,
                alpha=0.6 if layer else 1,
                zorder=3 - layer / len(lines),
                marker=_MARKERS[index % len(_MARKERS)],
                markersize=4 + 2.5 * layer,
                markerfacecolor="none" if layer else None,
                color=_COLOURS[index % len(_COLOURS)],
                label=attack,
            )
    if first.level and not sweep.quantum:
        needed = LEVEL_LOG2_GATES[first.level]
        axes.axhspan(0, needed, color="tab:red", alpha=0.07, label=f"under level {first.level}")
        known = [needed, *(c for line in lines.values() for c in line.values() if c is not None)]
        margin = max(2, 0.05 * (max(known) - min(known)))
        axes.set_ylim(min(known) - margin, max(known) + margin)
    if (own := getattr(sweep.base, sweep.dimension)) in sweep.evaluations:
        axes.axvline(own, color="gray", linewidth=0.8, label="the set itself")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=sweep.dimension, ylabel="log2 quantum gates" if sweep.quantum else "log2 gates")
    title = [_title(sweep), *definitions([sweep.base]), f"cost model: {sweep.model.name}"]
    axes.set_title("\n".join(fill(line, 85, max_lines=2) for line in title), size=10)
    axes.grid(alpha=0.25)
    legend_title = (
        "solid: in the specification\ndashed: published later\ndotted: conjectural\n"
        "wide: runs with another line"
    )
    figure.legend(
        loc="outside right center",
        fontsize=9,
        handlelength=4,
        labelspacing=0.8,
        title=legend_title,
        title_fontsize=8,
    )
    return figure
