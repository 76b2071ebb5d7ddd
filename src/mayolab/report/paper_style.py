"""Pieces of LaTeX in the style of the specifications' tables. None needs a package."""

import re
from collections.abc import Sequence

from mayolab.estimators.cost_models import SPECIFICATION, CostModel
from mayolab.params import ParameterSet
from mayolab.report.latex_text import broken, escape_latex
from mayolab.report.result import LatexTable, Table
from mayolab.report.set_names import set_lines

_HEADINGS = {
    "direct": "Direct attack",
    "claw": "Claw-\nfinding",
    "polynomial-xl": "Polynomial\nXL",
    "rectangular-minrank": "Rectangular\nMinRank",
    "kipnis-shamir": "Kipnis-\nShamir",
}
_SYMBOLS = {"degree": "D", "guesses": "k", "vectors": "k"}
_CELL_EMS = 14


def shown_settings(attack: str, params: ParameterSet) -> tuple[str, ...]:
    """The settings that the set's own specification prints beside an attack's cost."""
    return dict(params.revision.printed_settings).get(attack, ())


def stacked(*lines: str) -> str:
    """Lines, one above the other, in one cell."""
    return "\n".join(filter(None, lines))


def text_cell(text: str, most_ems: float = _CELL_EMS) -> str:
    """Plain text as a cell of short lines."""
    lines = (line for part in text.split("\n") for line in broken(part, most_ems))
    return stacked(*map(escape_latex, lines))


def attack_title(attack: str) -> str:
    return _HEADINGS.get(attack, attack.capitalize())


def setting_symbols(settings: Sequence[str]) -> str:
    return f"({','.join(_SYMBOLS.get(name, name) for name in settings)})" if settings else ""


def attack_heading(attack: str, settings: Sequence[str] = ()) -> str:
    symbols = setting_symbols(settings).replace("l", r"\ell")
    return stacked(attack_title(attack), symbols and f"${symbols}$")


def set_name(name: str) -> str:
    """A name as LaTeX, with MAYO's number as a subscript."""
    return re.sub(r"^MAYO([1235])(?=-r|$)", r"MAYO$_\1$", escape_latex(name))


def set_cell(params: ParameterSet, label: str | None = None) -> str:
    return stacked(*map(set_name, set_lines(params, label)))


def set_heading(sets: Sequence[ParameterSet]) -> str:
    shapes = {params.dimensions for params in sets}
    return stacked("Parameter set", f"$({','.join(*shapes)})$" if len(shapes) == 1 else "")


def with_set_cells(
    table: Table, sets: Sequence[ParameterSet], labels: Sequence[str | None] = ()
) -> LatexTable:
    """A table that has a row for each set, with the whole set in its first column."""
    header = [set_heading(sets), *(text_cell(column.heading, 7) for column in table.columns[1:])]
    rows = [
        [[set_cell(params, label), *(text_cell(cell, 11) for cell in cells[1:])]]
        for params, label, cells in zip(
            sets, labels or [None] * len(sets), table.cells(), strict=True
        )
    ]
    types = "c|" + "".join(alignment[0] for alignment in table.alignments()[1:])
    return LatexTable(types, [[header], *rows], table.title, table.notes, table.label)


def label_for(
    kind: str, sets: Sequence[ParameterSet], model: CostModel = SPECIFICATION, *others: str
) -> str:
    """What tells a table from others of its kind: its sets, its cost model, and any more."""
    prices = [model.name] * (model.name != SPECIFICATION.name)
    return ":".join([kind, *(params.name for params in sets), *prices, *others])
