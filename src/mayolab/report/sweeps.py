"""A sensitivity sweep, as a table and as a plot."""

from math import nan
from typing import TYPE_CHECKING

from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.report.figures import new_figure
from mayolab.report.result import Column, Document, Result, Table, flat_table
from mayolab.report.summaries import caveats
from mayolab.search.sweep import Sweep

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LINE_STYLES = {"specification": "-", "paper": "--", "conjectural": ":"}
_MARKERS = "os^vD<>pPXh*dH8"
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
        *invalid,
        *caveats(evaluations),
    ]
    tables = [
        Table(
            [Column("attack", sweep.dimension), *values[start : start + _COLUMNS_PER_LINE]],
            rows,
            "" if start else _title(sweep),
            notes if start + _COLUMNS_PER_LINE >= len(values) else (),
        )
        for start in range(0, len(values), _COLUMNS_PER_LINE)
    ]
    records = [evaluation.to_dict() for evaluation in evaluations]
    return Document(tables, flat_table(sweep.to_rows(), invalid), records)


def sweep_figure(sweep: Sweep) -> "Figure":
    """A line for each attack that applies somewhere; its style is the evidence grade."""
    from matplotlib import colormaps
    from matplotlib.ticker import MaxNLocator

    figure = new_figure(9, 5.5)
    axes = figure.add_subplot()
    first = next(iter(sweep.evaluations.values()))
    for index, (attack, costs) in enumerate(_costs(sweep).items()):
        if any(cost is not None for cost in costs.values()):
            axes.plot(
                list(costs),
                [nan if cost is None else cost for cost in costs.values()],
                linestyle=_LINE_STYLES[first[attack].evidence],
                marker=_MARKERS[index % len(_MARKERS)],
                markersize=4,
                color=colormaps["tab10"](index % 10),
                label=attack,
            )
    if first.level and not sweep.quantum:
        needed = LEVEL_LOG2_GATES[first.level]
        axes.axhspan(0, needed, color="tab:red", alpha=0.07, label=f"under level {first.level}")
        lowest = min(each.cost() or needed for each in sweep.evaluations.values())
        axes.set_ylim(bottom=0.85 * min(needed, lowest))
    if (own := getattr(sweep.base, sweep.dimension)) in sweep.evaluations:
        axes.axvline(own, color="gray", linewidth=0.8, label="the set itself")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=sweep.dimension, ylabel="log2 gates")
    axes.set_title(f"{_title(sweep)}\ncost model: {sweep.model.name}", size=10)
    axes.grid(alpha=0.25)
    legend_title = "solid: specification\ndashed: paper\ndotted: conjectural"
    figure.legend(loc="outside right center", fontsize=9, title=legend_title, title_fontsize=8)
    return figure
