"""The summary of an experiment, as a table and as a figure."""

from typing import TYPE_CHECKING

import pandas as pd

from mayolab.report.attack_runs import COUNT_FORMAT
from mayolab.report.figures import new_figure
from mayolab.report.result import Column, Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_DISAGREEMENTS = ("lower", "higher", "scattered", "censored")
_LINEAR = ("degree", "equations", "leaked_vectors", "passes")
_COLUMNS = (
    Column("quantity", "Quantity"),
    Column("size", "Size"),
    Column("samples", "Samples"),
    Column("predicted", "Predicted", COUNT_FORMAT),
    Column("mean", "Mean", COUNT_FORMAT),
    Column("low", "95% from", COUNT_FORMAT),
    Column("high", "to", COUNT_FORMAT),
    Column("equal", "Equal", ".0f"),
    Column("verdict", "Verdict"),
)
_NOTES = {
    "passes": "A pass is as many matrix-vector products as the matrix has columns.",
    "per_guess": "Precomputation and per_guess are multiplications: before guessing, and for each.",
    "multiplications": "The estimator counts the multiplications of other algorithms than those "
    "run here, such as Wiedemann's in place of elimination, so the two need not agree.",
    "seconds": "Predicted seconds are modelled from fixed rates; measured ones depend on the load.",
}


def experiment_table(name: str, summary: pd.DataFrame) -> Table:
    rows = [
        {str(key): None if pd.isna(value) else value for key, value in row.items()}
        for row in summary.to_dict("records")
    ]
    notes = [note for quantity, note in _NOTES.items() if quantity in set(summary["quantity"])]
    notes += [
        f"{size}: {count} trials failed or ran out of budget. Leaving them out biases means."
        for size, count in summary.groupby("size", sort=False)["unfinished"].max().items()
        if count
    ]
    return Table(_COLUMNS, rows, f"{name}: measured against predicted", notes)


def experiment_figure(name: str, summary: pd.DataFrame) -> "Figure":
    from matplotlib.lines import Line2D

    sizes = list(dict.fromkeys(summary["size"]))
    panels = list(summary.groupby("quantity", sort=False))
    figure = new_figure(max(7.5, 2.5 + 2.6 * len(panels)), min(40, 1.7 + 0.28 * len(sizes)))
    row_of_axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (quantity, rows) in zip(row_of_axes, panels, strict=True):
        _draw_panel(axes, str(quantity), rows.assign(row=rows["size"].map(sizes.index)))
    row_of_axes[0].set_yticks(range(len(sizes)), sizes, fontsize=8)
    row_of_axes[0].set_ylim(len(sizes) - 0.5, -0.5)
    keys = [
        Line2D([], [], color="black", marker="D", fillstyle="none", ls="", label="predicted"),
        Line2D([], [], color="tab:blue", marker="o", label="measured mean, 95% interval"),
        Line2D([], [], color="tab:orange", marker="s", label="the same, where it disagrees"),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False, fontsize=9)
    figure.suptitle(f"{name}: measured against predicted")
    return figure


def _draw_panel(axes: "Axes", quantity: str, rows: pd.DataFrame) -> None:
    from matplotlib.ticker import MaxNLocator, NullFormatter

    axes.plot(rows["predicted"], rows["row"], "kD", fillstyle="none", markersize=7)
    disagrees = rows["verdict"].isin(_DISAGREEMENTS)
    for part, colour, marker in (
        (rows[~disagrees], "tab:blue", "o"),
        (rows[disagrees], "tab:orange", "s"),
    ):
        axes.hlines(part["row"], part["low"], part["high"], colors=colour)
        axes.plot(part["mean"], part["row"], marker, color=colour, markersize=4)
    values = pd.concat([rows["predicted"], rows["mean"]]).dropna()
    if quantity not in _LINEAR and len(values) and values.max() > 20 * values.min() > 0:
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=quantity != "seconds", min_n_ticks=1))
    modelled = " (prediction modelled)" if quantity == "seconds" else ""
    axes.set_xlabel(quantity.replace("_", " ") + modelled)
    axes.grid(alpha=0.3)
