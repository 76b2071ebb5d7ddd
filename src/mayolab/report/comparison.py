"""A regenerated table: every computed cell beside the published one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mayolab.report.latex import escape_latex
from mayolab.report.result import Column, LatexTable, Result, Table, flat_table

_UNEXPLAINED = "UNEXPLAINED: the computed and the published value differ for no known reason."
_CELL_KEYS = ("set", "quantity", "unit", "computed", "published", "agrees", "explanation")

# LaTeX's column types, and groups of rows of cells.
Layout = tuple[str, list[list[list[str]]]]


@dataclass(frozen=True, kw_only=True)
class Cell:
    """One quantity of one set. `explanation` is given only if it predicts the published value."""

    set: str
    quantity: str
    computed: float | str
    published: float | str | None
    agrees: bool | None
    shown: str
    unit: str = ""
    explanation: str | None = None

    @property
    def differs(self) -> bool:
        return self.agrees is False

    def __str__(self) -> str:
        line = f"{self.set}, {self.quantity}: computed {self.shown}, published {self.published}"
        return f"{line}. {self.explanation}" if self.explanation else line


@dataclass(frozen=True, kw_only=True, repr=False)
class RegeneratedTable(Result):
    """`headings` names each quantity, and `latex_layout` arranges the cells as the source does."""

    title: str
    headings: dict[str, str]
    cells: Sequence[Cell]
    notes: Sequence[str]
    latex_layout: Callable[["RegeneratedTable"], Layout]

    @property
    def unexplained(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.differs and not cell.explanation]

    def by_set(self) -> dict[str, dict[str, Cell]]:
        rows: dict[str, dict[str, Cell]] = {}
        for cell in self.cells:
            rows.setdefault(cell.set, {})[cell.quantity] = cell
        return rows

    def mark(self, cell: Cell) -> str:
        """The letter of a differing cell's footnote."""
        return self._footnotes()[cell.explanation or _UNEXPLAINED] if cell.differs else ""

    def latex_mark(self, cell: Cell) -> str:
        """For a differing cell, the published value and the footnote's letter."""
        if not cell.differs:
            return ""
        return rf" {{\scriptsize[{escape_latex(str(cell.published))}]$^{self.mark(cell)}$}}"

    def _footnotes(self) -> dict[str, str]:
        reasons = dict.fromkeys(c.explanation or _UNEXPLAINED for c in self.cells if c.differs)
        return {reason: chr(ord("a") + index) for index, reason in enumerate(reasons)}

    def summary(self) -> str:
        compared = [cell for cell in self.cells if cell.agrees is not None]
        differing = sum(cell.differs for cell in compared)
        if not differing:
            return f"All {len(compared)} published values are reproduced."
        unexplained = len(self.unexplained)
        return (
            f"Of {len(compared)} published values, {len(compared) - differing} are reproduced, "
            f"{differing - unexplained} explained and {unexplained} unexplained."
        )

    def _all_notes(self) -> list[str]:
        footnotes = [f"({letter}) {reason}" for reason, letter in self._footnotes().items()]
        return [self.summary(), *footnotes, *self.notes]

    def flat(self) -> Table:
        rows = [{key: getattr(cell, key) for key in _CELL_KEYS} for cell in self.cells]
        return flat_table(rows, self._all_notes())

    def blocks(self) -> list[Table]:
        """For each set, the published row under the computed one."""
        rows: list[dict[str, Any]] = []
        for name, cells in self.by_set().items():
            computed = {quantity: cell.shown for quantity, cell in cells.items()}
            published = {quantity: self._published(cell) for quantity, cell in cells.items()}
            rows.append({"set": name, "origin": "computed", **computed})
            rows.append({"set": "", "origin": "published", **published})
        headings = {"set": "Set", "origin": "", **self.headings}
        columns = [Column(*pair) for pair in headings.items()]
        return [Table(columns, rows, self.title, self._all_notes())]

    def _published(self, cell: Cell) -> str | None:
        if cell.published is None:
            return None
        return f"{cell.published} ({self.mark(cell)})" if cell.differs else str(cell.published)

    def latex_blocks(self) -> list[LatexTable]:
        notes = self._all_notes()
        if self._footnotes():
            notes.insert(1, "Where the published value differs, it follows in brackets.")
        return [LatexTable(*self.latex_layout(self), self.title, notes)]
