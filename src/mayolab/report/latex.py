"""Write LaTeX that needs no package. Every table has a label, and fits a plain article's page.

A table gets the largest type in which it fits. If the smallest is too large, its longest texts
are broken into lines, and then its columns and rows are shared among several floats.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile, zip_longest
from math import ceil
from typing import NamedTuple

from mayolab.report.latex_text import broken, ems, escape_latex, label_key, running_text, title_text
from mayolab.report.result import Block, Equations, Heading, LatexTable, PageBreak, Table

# In points: the text of the 10-point article class, less a little for the estimates' errors.
_WIDTH, _HEIGHT = 342, 520
_NOTE_LINE, _NOTE_CHARACTERS, _CAPTION_LINE, _CAPTION_CHARACTERS = 9.5, 78, 12, 60
_TALLEST_NOTES = 260
# LaTeX can hold back only so many floats.
_FLOATS_PER_FLUSH = 12
# In ems: the widths to which long texts are broken, in turn, until a table fits.
_TEXT_WIDTHS = (26, 20, 16, 13, 10)

_Row = Sequence[str]


class _Type(NamedTuple):
    """Sizes in points. They are absolute, so that a table fits whatever the paper's own size."""

    size: int
    leading: float
    em: float
    padding: int

    @property
    def commands(self) -> str:
        font = rf"\fontsize{{{self.size}}}{{{self.leading:g}}}\selectfont"
        return rf"{font}\setlength{{\tabcolsep}}{{{self.padding}pt}}"


_TYPES = (_Type(9, 12, 9.25, 5), _Type(8, 11, 8.5, 3), _Type(7, 10, 8, 3), _Type(7, 10, 8, 2))


def latex_blocks(blocks: Iterable[Block | LatexTable | PageBreak]) -> Iterator[str]:
    """Each block's source. A label that is taken gets a number: tab:name/2."""
    uses: Counter[str] = Counter()
    for block in blocks:
        match block:
            case Heading(text):
                yield rf"\subsection*{{{title_text(text)}}}"
            case Table() | LatexTable():
                table = _from_plain(block) if isinstance(block, Table) else block
                key = label_key(table.label or table.title)
                for part, font in _parts(table):
                    if uses and uses.total() % _FLOATS_PER_FLUSH == 0:
                        yield r"\clearpage"
                    uses[key] += 1
                    yield _float(part, font, key if uses[key] == 1 else f"{key}/{uses[key]}")
            case Equations(caption, _, typeset):
                # Unlike a display, a formula in running text breaks at the margin.
                lines = (rf"\hangindent=4em\noindent\qquad ${each}$\par" for each in typeset)
                yield _flush_left([_paragraph(caption), *lines])
            case PageBreak():
                yield r"\clearpage"
            case _:
                yield _flush_left(map(_paragraph, block.split("\n")))


def _flush_left(paragraphs: Iterable[str]) -> str:
    """Without justifying, a long name or link cannot run into the margin."""
    return "\n".join([r"\begin{flushleft}", *paragraphs, r"\end{flushleft}"])


def _paragraph(text: str) -> str:
    return running_text(text) + r"\par"


def _from_plain(table: Table) -> LatexTable:
    """A plain table in LaTeX, with its texts broken into lines as far as the page needs."""
    cells, alignments = table.cells(), table.alignments()
    # Figures change between versions and runs, so the label rests on the words alone.
    keys = len(list(takewhile("left".__eq__, alignments))[:3])
    words = [table.title, *(column.key for column in table.columns)]
    label = table.label or " ".join([*words, *(cell for row in cells for cell in row[:keys])])
    column_types = "".join(alignment[0] for alignment in alignments)
    title = table.title or ", ".join(filter(None, (c.heading for c in table.columns)))
    for attempt, most in enumerate((_TEXT_WIDTHS[0], *_TEXT_WIDTHS)):
        rows = [[_lines(cell, most) for cell in row] for row in cells]
        headings = [
            _heading(column.heading, most if attempt == 0 else 0, [row[i] for row in rows])
            for i, column in enumerate(table.columns)
        ]
        result = LatexTable(column_types, [[headings], rows], title, table.notes, label)
        if _fits(_widths(result), _TYPES[1 if attempt == 0 else -1]):
            break
    # A line to a row, so that even the tallest cell can run over several floats.
    lines = [
        line
        for row in rows
        for line in zip_longest(*(cell.split("\n") for cell in row), fillvalue="")
    ]
    return replace(result, groups=[[headings], lines])


def _lines(text: str, most_ems: float) -> str:
    return "\n".join(map(escape_latex, broken(text, most_ems)))


def _heading(text: str, allowed_ems: float, cells: Sequence[str]) -> str:
    """A heading in lines as wide as its column or its longest word, or as is allowed."""
    word = max((ems(escape_latex(word)) for word in text.split()), default=0)
    most = max(allowed_ems, min(word, _TEXT_WIDTHS[-1]), *map(ems, cells)) + 0.01
    return "\n".join(_lines(line, most) for line in text.split("\n"))


def _column_types(table: LatexTable) -> list[str]:
    """The type of each column, with the rule that follows it."""
    return re.findall(r"[lcr]\|?", table.column_types)


def _widths(table: LatexTable) -> list[float]:
    count = len(_column_types(table))
    rows = [row for group in table.groups for row in group if len(row) == count]
    return [max(map(ems, column)) for column in zip(*rows, strict=True)]


def _fits(widths: Iterable[float], font: _Type, room: float = _WIDTH) -> bool:
    return sum(width * font.em + 2 * font.padding for width in widths) <= room


def _parts(table: LatexTable) -> Iterator[tuple[LatexTable, _Type]]:
    """The table in pieces that fit a page. The last one has the notes."""
    widths, types = _widths(table), _column_types(table)
    choices = _column_choices(widths, types)
    fitting = (f for f in _TYPES if all(_fits((widths[i] for i in c), f) for c in choices))
    font = next(fitting, _TYPES[-1])
    pages = _pages(table, font)
    parts = [(page, columns) for page in pages for columns in choices]
    for index, (groups, columns) in enumerate(parts):
        chosen = [
            [[row[i] for i in columns] if len(row) == len(types) else row for row in group]
            for group in groups
        ]
        title = f"{table.title} (continued)" if index else table.title
        notes = table.notes if index == len(parts) - 1 else ()
        yield LatexTable("".join(types[i] for i in columns), chosen, title, notes), font


def _column_choices(widths: Sequence[float], types: Sequence[str]) -> list[list[int]]:
    """The columns of each piece. Every piece repeats the leading ones, which name the rows."""
    if _fits(widths, _TYPES[-1]):
        return [list(range(len(widths)))]
    keys = 1
    while types[keys - 1] == types[keys] == "l" and _fits(widths[: keys + 1], _TYPES[-1], 150):
        keys += 1
    choices: list[list[int]] = []
    for column in range(keys, len(widths)):
        if choices and _fits((widths[i] for i in (*choices[-1], column)), _TYPES[1]):
            choices[-1].append(column)
        else:
            choices.append([*range(keys), column])
    return choices or [list(range(keys))]


def _pages(table: LatexTable, font: _Type) -> list[list[Sequence[_Row]]]:
    """The groups of each page, under the first group. Only a group that must is divided."""

    def height(rows: Sequence[_Row]) -> float:
        lines = sum(1 + max((cell.count("\n") for cell in row), default=0) for row in rows)
        return lines * font.leading + 1

    header, *groups = table.groups
    notes = _notes_height(table.notes)
    caption = _CAPTION_LINE * (2 + ceil(len(table.title) / _CAPTION_CHARACTERS))
    room = _HEIGHT - caption - height(header) - (notes if notes <= _TALLEST_NOTES else 0)
    pages: list[list[Sequence[_Row]]] = [[header]]
    for group in groups:
        pieces: list[list[_Row]] = [[]]
        for row in group:
            if pieces[-1] and height([*pieces[-1], row]) > room:
                pieces.append([])
            pieces[-1].append(row)
        for piece in pieces:
            if len(pages[-1]) > 1 and sum(map(height, [*pages[-1][1:], piece])) > room:
                pages.append([header])
            pages[-1].append(piece)
    return pages


def _notes_height(notes: Iterable[str]) -> float:
    return _NOTE_LINE * sum(ceil(len(note) / _NOTE_CHARACTERS) for note in notes)


def _float(table: LatexTable, font: _Type, label: str) -> str:
    types = [column[0] for column in _column_types(table)]
    lines = [
        r"\begin{table}[htbp]",
        rf"\caption{{{title_text(table.title)}}}\label{{{label}}}",
        r"\smallskip\centering" + font.commands,
        rf"\begin{{tabular}}{{{table.column_types.removesuffix('|') or 'l'}}}",
        r"\hline",
    ]
    for group in table.groups:
        lines += [_row(row, types) + r" \\" for row in group] + [r"\hline"]
    lines.append(r"\end{tabular}")
    if not table.notes:
        return "\n".join([*lines, r"\end{table}", ""])
    style = rf"\par\smallskip\fontsize{{8}}{{{_NOTE_LINE}}}\selectfont\raggedright"
    notes = [style, *map(_paragraph, table.notes)]
    if _notes_height(table.notes) > _TALLEST_NOTES:
        heading = rf"Notes on Table~\ref{{{label}}}:\par"
        return "\n".join([*lines, r"\end{table}", "{" + style, heading, *notes[1:], "}", ""])
    return "\n".join([*lines, *notes, r"\end{table}", ""])


def _row(row: _Row, types: Sequence[str]) -> str:
    if len(row) < len(types):
        return rf"\multicolumn{{{len(types)}}}{{l}}{{{_stacked(row[0], 'l')}}}"
    return " & ".join(map(_stacked, row, types))


def _stacked(cell: str, column_type: str) -> str:
    if "\n" not in cell:
        return cell
    lines = cell.replace("\n", r"\\ ")
    return rf"\begin{{tabular}}{{@{{}}{column_type}@{{}}}}{lines}\end{{tabular}}"
