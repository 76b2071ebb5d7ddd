"""Write any result in any output format."""

import csv
import html
import io
import json
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import Any

from tabulate import tabulate

from mayolab._errors import unknown
from mayolab._files import guard_formula
from mayolab.report.latex import latex_blocks
from mayolab.report.result import Block, Equations, Heading, Result, Table, with_version

_LINE_WIDTH = 100
FORMATS: dict[str, Callable[[Result], str]] = {
    "text": lambda result: _join(map(_text_block, result.blocks())),
    "json": lambda result: to_json(with_version(result.records())),
    "csv": lambda result: _csv(result.flat().with_version()),
    "markdown": lambda result: _join(map(_markdown_block, result.blocks())),
    "latex": lambda result: _join(latex_blocks(result.latex_blocks())),
}


def render(result: Result, output_format: str) -> str:
    if not isinstance(output_format, str) or output_format not in FORMATS:
        raise unknown("format", str(output_format), FORMATS)
    return FORMATS[output_format](result)


def notes_left_out(result: Result, output_format: str) -> Sequence[str]:
    """The notes for which rows of data have no place. A single JSON object is complete."""
    is_rows = output_format == "csv" or (
        output_format == "json" and isinstance(result.records(), list)
    )
    return result.flat().notes if is_rows else ()


def to_json(value: Any) -> str:
    """Strict JSON: a NaN or an infinity is a fault, not a result."""
    return json.dumps(value, indent=2, allow_nan=False) + "\n"


def html_block(block: Block) -> str:
    """A block as Jupyter shows it."""
    match block:
        case Heading(text):
            return f"<h4>{html.escape(text)}</h4>"
        case Table():
            notes = (f"<div><small>{html.escape(note)}</small></div>" for note in block.notes)
            return "\n".join([grid(block, "html", aligned=False), *notes])
        case Equations():
            return f"<pre>{html.escape(_text_block(block))}</pre>"
    return f"<p>{html.escape(block)}</p>"


def grid(table: Table, style: str, escape: Callable[[str], str] = str, aligned: bool = True) -> str:
    """The headings and cells in one of tabulate's styles, of which "html" does its own escaping."""
    cells = [[escape(cell) for cell in row] for row in table.cells()]
    headings = [escape(column.heading) for column in table.columns]
    alignments = table.alignments() if cells and aligned else None
    return tabulate(cells, headings, style, disable_numparse=True, colalign=alignments)


def _join(blocks: Iterable[str]) -> str:
    """A block that ends in a newline gets an empty line after it, unless it is the last."""
    text = "\n".join(blocks).rstrip("\n")
    return text and text + "\n"


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def _text_block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"{text}\n{'=' * min(len(text), _LINE_WIDTH)}"
        case Table() if block.lines:
            return "\n".join(block.lines) + "\n"
        case Table():
            text = _compact_grid(block) if block.is_compact else grid(block, "simple")
            return _paragraphs(block.title, text, _wrap(block.notes))
        case Equations(caption, chains):
            return "\n".join(filter(None, [_wrap([caption]), *map(_chain, chains)])) + "\n"
    return _wrap(block.split("\n")) + "\n"


def _compact_grid(table: Table) -> str:
    """tabulate widens each heading by two places, but not the rows that stand in for them."""
    headings = list(zip_longest(*(c.heading.split("\n") for c in table.columns), fillvalue=""))
    rows = [*headings, *table.cells()]
    text = tabulate(rows, (), "simple", disable_numparse=True, colalign=table.alignments())
    rule, *lines, _ = text.split("\n")
    return "\n".join([*lines[: len(headings)], rule, *lines[len(headings) :]])


def _chain(expressions: Sequence[str]) -> str:
    """Equal expressions on one line if they fit, and otherwise one under the other."""
    line = "    " + " = ".join(expressions)
    if len(line) <= _LINE_WIDTH:
        return line
    first, *others = expressions
    return f"    {first} = " + f"\n    {' ' * len(first)} = ".join(others)


def _wrap(lines: Iterable[str]) -> str:
    """Wrap each line for the terminal, without splitting names at their hyphens."""
    wrapper = textwrap.TextWrapper(
        _LINE_WIDTH, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False
    )
    return "\n".join(map(wrapper.fill, lines))


def _markdown_block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_escape_markdown(text)}\n"
        case Table():
            title = block.title and f"**{_escape_markdown(block.title)}**"
            notes = "\n".join(f"- {_escape_markdown(note)}" for note in block.notes)
            return _paragraphs(title, grid(block, "pipe", _escape_markdown), notes)
        case Equations(caption, _, typeset):
            return _paragraphs(_escape_markdown(caption), *(f"$${each}$$" for each in typeset))
    return _paragraphs(*map(_escape_markdown, block.split("\n")))


def _escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", " ".join(text.split()))


def _csv(table: Table) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(_csv_cell(column.key) for column in table.columns)
    writer.writerows([_csv_cell(row.get(c.key)) for c in table.columns] for row in table.rows)
    return output.getvalue() if table.columns else ""


def _csv_cell(value: object) -> object:
    return guard_formula(value) if isinstance(value, str) else value
