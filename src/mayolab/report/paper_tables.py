"""The layouts in LaTeX of the published tables, for their regenerated cells."""

from collections.abc import Callable
from itertools import groupby
from math import ceil

from mayolab.params import named_sets, tradeoff_sets
from mayolab.params.sets import PUBLIC_SEED_BYTES
from mayolab.report import paper_style
from mayolab.report.comparison import Cell, Layout, RegeneratedTable
from mayolab.report.latex_text import escape_latex


def security_layout(comparison: RegeneratedTable) -> Layout:
    rows = comparison.by_set()
    sets = [named_sets()[name] for name in rows]
    attacks = [quantity for quantity in comparison.headings if not quantity.endswith(" settings")]
    header = [paper_style.set_heading(sets)] + [
        paper_style.attack_heading(attack, paper_style.shown_settings(attack, sets[0]))
        for attack in attacks
    ]
    groups = [[header]]
    for params, cells in zip(sets, rows.values(), strict=True):
        row = [paper_style.set_cell(params)]
        for attack in attacks:
            cost, settings = cells[attack], cells.get(f"{attack} settings")
            row.append(
                paper_style.stacked(
                    f"{float(cost.computed):.0f}{comparison.latex_mark(cost)}",
                    settings.shown + comparison.latex_mark(settings) if settings else "",
                )
            )
        groups.append([row])
    return "c|" + "c" * len(attacks), groups


def _latex_size(comparison: RegeneratedTable, cell: Cell, rounded: Callable[[float], int]) -> str:
    return f"{rounded(float(cell.computed))} {cell.unit}{comparison.latex_mark(cell)}"


def mayo_sizes_layout(comparison: RegeneratedTable) -> Layout:
    columns = comparison.by_set()
    sets = [named_sets()[name] for name in columns]

    def row(heading: str, attribute: str) -> list[str]:
        return [heading, *(str(getattr(params, attribute)) for params in sets)]

    header = [
        ["Parameter set", *map(paper_style.set_name, columns)],
        row("security level", "level"),
    ]
    inputs = [
        *(row(f"${name}$", name) for name in "nmokq"),
        *(row(escape_latex(name), name) for name in ("salt_bytes", "digest_bytes")),
        [r"pk\_seed\_bytes", *[str(PUBLIC_SEED_BYTES)] * len(sets)],
        ["$f(z)$", *(f"$f_{{{params.m}}}(z)$" for params in sets)],
    ]
    sizes = [
        [heading.partition(" (")[0] + " size"]
        + [_latex_size(comparison, cells[quantity], round) for cells in columns.values()]
        for quantity, heading in comparison.headings.items()
    ]
    return "l|" + "c" * len(sets), [header, inputs, sizes]


def uov_sizes_layout(comparison: RegeneratedTable) -> Layout:
    units = (heading.replace(" (", "\n(") for heading in comparison.headings.values())
    header = ["", "NIST SL", "$n$", "$m$", "$q$", *units]
    rows = []
    for name, cells in comparison.by_set().items():
        params = named_sets()[name]
        sizes = [
            f"{cell.computed:,}".replace(",", r"\,") + comparison.latex_mark(cell)
            for cell in cells.values()
        ]
        rows.append([name, *map(str, (params.level, params.n, params.m, params.q)), *sizes])
    return "lcrrr|rrrr", [[header], rows]


def tradeoff_layout(comparison: RegeneratedTable) -> Layout:
    header = [paper_style.stacked("Security", "level"), paper_style.set_heading(tradeoff_sets())]
    groups = [[[*header, "pk size", "sig size", "esk size", "epk size"]]]
    rows = zip(tradeoff_sets(), comparison.by_set().values(), strict=True)
    for level, group in groupby(rows, key=lambda pair: pair[0].level):
        members = list(group)
        groups.append([])
        for index, (params, cells) in enumerate(members):
            shape, *sizes = cells.values()
            entries = [shape.shown + comparison.latex_mark(shape)] + [
                _latex_size(comparison, cell, ceil) for cell in sizes
            ]
            if params.official_name:
                entries = [rf"\textbf{{{entry}}}" for entry in entries]
            groups[-1].append([str(level) if index == len(members) // 2 else "", *entries])
    return "c|c|llll", groups
