"""What every result gives: records for programs, and tables and paragraphs for people."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from mayolab._version import version

if TYPE_CHECKING:
    import pandas as pd

_VERSION_FIELD = "mayolab_version"


class Result(ABC):
    """Something that a command prints. It also prints well in a terminal and in Jupyter."""

    @abstractmethod
    def blocks(self) -> Sequence["Block"]:
        """The headings, paragraphs and tables that people read."""

    @abstractmethod
    def flat(self) -> "Table":
        """The unrounded fields for CSV and DataFrames, with the notes that must go with them."""

    def records(self) -> Any:
        """The value for JSON, in which fields may be nested."""
        return [dict(row) for row in self.flat().rows]

    def latex_blocks(self) -> Sequence["Block | LatexTable | PageBreak"]:
        """The blocks for a printed page, if that needs another layout."""
        return self.blocks()

    def render(self, output_format: str = "text") -> str:
        """What the command prints with `--format` text, json, csv, markdown or latex."""
        from mayolab.report.formats import render

        return render(self, output_format)

    def to_frame(self) -> "pd.DataFrame":
        """The rows and columns of the CSV format, unrounded."""
        import pandas as pd

        flat = self.flat().with_version()
        return pd.DataFrame([{c.key: row.get(c.key) for c in flat.columns} for row in flat.rows])

    def __repr__(self) -> str:
        return self.render("text").rstrip("\n")

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


@dataclass(frozen=True)
class Column:
    """`key` names the field in JSON and CSV; people see `heading` and `number_format`."""

    key: str
    heading: str
    number_format: str = ""


@dataclass(frozen=True, repr=False)
class Table(Result):
    """Rows with a title and notes: the simplest result, and a block of larger ones.

    JSON has every field of a row, and the other formats have the columns. If `lines` are given,
    plain text shows them in place of the whole table; if it `is_compact`, it does not pad the
    headings. `label` is the text from which LaTeX's label is made; by default, the table's words.

    >>> print(Table([Column("n", "Variables")], [{"n": 86}]).render("markdown"), end="")
    |   Variables |
    |------------:|
    |          86 |
    """

    columns: Sequence[Column]
    rows: Sequence[Mapping[str, Any]]
    title: str = ""
    notes: Sequence[str] = ()
    lines: Sequence[str] = ()
    label: str = ""
    is_compact: bool = False

    def blocks(self) -> Sequence["Block"]:
        return [self]

    def flat(self) -> "Table":
        return self

    def with_version(self) -> "Table":
        """The table with mayolab's version in a last column."""
        if not self.columns or any(column.key == _VERSION_FIELD for column in self.columns):
            return self
        columns = [*self.columns, Column(_VERSION_FIELD, _VERSION_FIELD)]
        return replace(self, columns=columns, rows=with_version(list(self.rows)))

    def cells(self) -> list[list[str]]:
        """The rows as people read them, not yet escaped."""
        return [
            [_display(row.get(column.key), column.number_format) for column in self.columns]
            for row in self.rows
        ]

    def alignments(self) -> list[str]:
        """Right for columns of numbers, left for the others."""
        return [
            "right" if any(_is_number(row.get(column.key)) for row in self.rows) else "left"
            for column in self.columns
        ]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Equations:
    """Under a caption, chains of equal expressions: as plain text, and each chain in LaTeX."""

    caption: str
    chains: Sequence[Sequence[str]]
    typeset: Sequence[str]


# A string is a paragraph of plain text, in which each line break is kept.
Block = Heading | Table | Equations | str


@dataclass(frozen=True)
class LatexTable:
    """A table in a paper's layout, with a rule after each group of rows.

    The first group is the header. The cells are LaTeX already, and a newline in one starts another
    line. A row of one cell spans the columns. The title, notes and label are plain text.
    """

    column_types: str
    groups: Sequence[Sequence[Sequence[str]]]
    title: str = ""
    notes: Sequence[str] = ()
    label: str = ""


class PageBreak:
    """Puts out the tables so far, because LaTeX can hold back only so many floats."""


@dataclass(frozen=True, repr=False)
class Document(Result):
    """A result whose parts are made beforehand. The last two have the defaults of `Result`."""

    for_people: Sequence[Block]
    for_csv: Table
    for_json: Any = None
    for_latex: Sequence[Block | LatexTable] = ()

    def blocks(self) -> Sequence[Block]:
        return self.for_people

    def flat(self) -> Table:
        return self.for_csv

    def records(self) -> Any:
        return super().records() if self.for_json is None else self.for_json

    def latex_blocks(self) -> Sequence[Block | LatexTable]:
        return self.for_latex or self.for_people


def with_version(records: Any) -> Any:
    """A record, or each of a list, with the version: a later one may know cheaper attacks."""
    if isinstance(records, list):
        return list(map(with_version, records))
    return {**records, _VERSION_FIELD: version()} if isinstance(records, Mapping) else records


def flat_table(rows: Sequence[Mapping[str, Any]], notes: Sequence[str] = ()) -> Table:
    """A table with a column for every field of the rows."""
    keys = dict.fromkeys(key for row in rows for key in row)
    return Table([Column(key, key) for key in keys], rows, notes=notes)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _display(value: object, number_format: str) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if _is_number(value):
        return format(value, number_format)
    # Control characters from a user's file must not reach the terminal.
    return "".join(c if c.isprintable() else " " for c in str(value))
