"""A regenerated table: every computed cell beside the published one."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from mayolab.report.latex_text import escape_latex
from mayolab.report.result import Column, LatexTable, Result, Table, flat_table

_UNEXPLAINED = "UNEXPLAINED: the computed and the published value differ for no known reason."

# LaTeX's column types, and groups of rows of cells.
Layout = tuple[str, list[list[list[str]]]]


@dataclass(frozen=True)
class Cell:
    """One quantity of one set. `explanation` is given only if it predicts the published value."""

    set: str
    quantity: str
    unit: str
    computed: float | str
    published: float | str
    agrees: bool
    explanation: str | None = None
    is_open: bool = False  # A difference that is on record, but whose cause is not known.

    @property
    def shown(self) -> str:
        return f"{self.computed:.2f}" if isinstance(self.computed, float) else str(self.computed)

    def __str__(self) -> str:
        line = f"{self.set}, {self.quantity}: computed {self.shown}, published {self.published}"
        return f"{line}. {self.explanation}" if self.explanation else line


@dataclass(frozen=True, repr=False)
class RegeneratedTable(Result):
    """`headings` names each quantity, and `latex_layout` arranges the cells as the source does."""

    title: str
    headings: dict[str, str]
    cells: Sequence[Cell]
    notes: Sequence[str]
    latex_layout: Callable[["RegeneratedTable"], Layout]
    label: str = ""

    @property
    def explained(self) -> list[Cell]:
        return [cell for cell in self.cells if not cell.agrees and cell.explanation]

    @property
    def unexplained(self) -> list[Cell]:
        return [cell for cell in self.cells if not cell.agrees and not cell.explanation]

    def by_set(self) -> dict[str, dict[str, Cell]]:
        rows: dict[str, dict[str, Cell]] = {}
        for cell in self.cells:
            rows.setdefault(cell.set, {})[cell.quantity] = cell
        return rows

    def latex_mark(self, cell: Cell) -> str:
        """For a differing cell, the published value and the footnote's letter."""
        published = escape_latex(str(cell.published))
        return "" if cell.agrees else rf" {{\scriptsize[{published}]$^{self._letter(cell)}$}}"

    def _letter(self, cell: Cell) -> str:
        return self._footnotes()[cell.explanation or _UNEXPLAINED]

    def _footnotes(self) -> dict[str, str]:
        reasons = dict.fromkeys(c.explanation or _UNEXPLAINED for c in self.cells if not c.agrees)
        return {reason: chr(ord("a") + index) for index, reason in enumerate(reasons)}

    def _all_notes(self) -> list[str]:
        count, explained, unexplained = map(len, (self.cells, self.explained, self.unexplained))
        summary = f"All {count} published values are reproduced."
        if explained or unexplained:
            on_record = sum(cell.is_open for cell in self.cells)
            summary = (
                f"Of {count} published values, {count - explained - unexplained} are reproduced, "
                f"{explained - on_record} explained and {unexplained + on_record} unexplained."
            )
        footnotes = [f"({letter}) {reason}" for reason, letter in self._footnotes().items()]
        return [summary, *footnotes, *self.notes]

    def flat(self) -> Table:
        return flat_table([asdict(cell) for cell in self.cells], self._all_notes())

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

    def _published(self, cell: Cell) -> str:
        return str(cell.published) + ("" if cell.agrees else f" ({self._letter(cell)})")

    def latex_blocks(self) -> list[LatexTable]:
        notes = self._all_notes()
        if self._footnotes():
            notes.insert(1, "Where the published value differs, it follows in brackets.")
        return [LatexTable(*self.latex_layout(self), self.title, notes, self.label)]
