"""Split CSV, TSV or plain text into entries, one row at a time."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from mayolab._errors import InputError, shorten
from mayolab._files import unguard_formula
from mayolab.params.columns import DIMENSIONS, IDENTIFYING, KEYS, PARAMETERS, is_remark, key_of
from mayolab.params.entries import Entry, Fields
from mayolab.params.names import named_set
from mayolab.params.parsing import set_from_text

MAX_LINE_LENGTH = 100_000
_DELIMITERS = ",;\t| "
_HEADER_WITHIN_LINES = 100
_LINES_IN_A_ROW = 50
# Neither a label such as #1 nor a spreadsheet's error is a comment.
_COMMENT = re.compile(r'\s*"?(#(?!\d|N/A|[A-Z/0]+[!?])|sep=)')
# Empty rows, and the rules of a Markdown table.
_EMPTY = re.compile(r"""[\s,;|":-]*""")
_SETTING = re.compile(r'\W*([\w -]{1,40}?)"?\s*[=:,;\t|]\s*"?([\w.^()+-]+)[\s,;|"]*')


class _Line(NamedTuple):
    number: int
    text: str


class _Header(NamedTuple):
    line: int
    delimiter: str
    headings: list[str]

    @property
    def known(self) -> set[str]:
        return set(map(key_of, self.headings)) & KEYS


def delimited_entries(text: str) -> Iterator[Entry]:
    lines = _lines(text)
    start = list(islice(lines, _HEADER_WITHIN_LINES))
    header = _first_header(start)
    if header is None:
        return _without_header(chain(start, lines))
    for line in start:
        if line.number < header.line and not _COMMENT.match(line.text):
            _require_title(line, header)
    return _rows(chain((line for line in start if line.number > header.line), lines), header)


def _lines(text: str) -> Iterator[_Line]:
    """Those that are not blank."""
    number, end = 1, 0
    for match in re.finditer(r"[^\n]+", text):
        number, end = number + match.start() - end, match.end()
        if end - match.start() > MAX_LINE_LENGTH:
            raise InputError(f"line {number} is past the limit of {MAX_LINE_LENGTH:,} characters")
        if not match[0].isspace():
            yield _Line(number, match[0])


def _cells(lines: Iterator[str], delimiter: str) -> list[str]:
    """The next row. The parser takes further lines only while a quotation is open."""
    row = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in row]


def _as_header(line: _Line) -> _Header | None:
    """The line split at the delimiter that gives the most known headings, if any names a set."""
    splits = (_Header(line.number, d, _cells(iter([line.text.strip(" ")]), d)) for d in _DELIMITERS)
    fitting = [
        split
        for split in splits
        # Words of a title do not make a header.
        if split.known & IDENTIFYING
        and (split.delimiter != " " or len(split.known) == len(split.headings))
    ]
    header = max(fitting, key=lambda split: len(split.known), default=None)
    while header and not header.headings[-1]:
        header.headings.pop()
    return header


def _first_header(lines: list[_Line]) -> _Header | None:
    plain = [line for line in lines if not _COMMENT.match(line.text)]
    headers = list(filter(None, map(_as_header, plain)))
    # One known word may be a title, such as "Parameters", so a fuller header comes first.
    header = next((each for each in headers if len(each.known) > 1), None)
    header = header or next((each for each in headers if each.known - DIMENSIONS), None)
    if header or not plain:
        return header
    # Some programs write their header as a comment, just above the rows.
    for line in reversed([line for line in lines if line.number < plain[0].number]):
        header = _as_header(_Line(line.number, line.text.strip().removeprefix("#")))
        if header and len(header.known) > 1:
            first_row = _cells(iter([plain[0].text.strip(" ")]), header.delimiter)
            if len(first_row) == len(header.headings):
                return header
    return None


def _require_title(line: _Line, header: _Header) -> None:
    """What stands above the header is passed over, so it must be neither a set nor an option."""
    setting = _SETTING.fullmatch(line.text[:200])
    cells = _cells(iter([line.text]), header.delimiter)
    numbers = sum(cell.isdecimal() for cell in cells)
    is_option = setting is not None and key_of(setting[1]) in PARAMETERS
    if is_option or numbers > 1 or is_set(_bare(line.text)) or any(map(named_set, cells)):
        raise InputError(
            f"line {line.number}, {shorten(line.text.strip(), 40)}, stands above the header on "
            f"line {header.line}; move it into the table, or start it with # if it is a title"
        )


def is_set(text: str) -> bool:
    try:
        set_from_text(text)
    except InputError:
        return False
    return True


def _rows(lines: Iterator[_Line], header: _Header) -> Iterator[Entry]:
    returned: deque[_Line] = deque()

    def take() -> _Line | None:
        return returned.popleft() if returned else next(lines, None)

    def row_from(line: _Line | None, taken: list[_Line]) -> Iterator[str]:
        while line and len(taken) < _LINES_IN_A_ROW:
            taken.append(line)
            yield line.text.strip(" ") + "\n"
            line = take()
        returned.extendleft([line] if line else [])
        raise EOFError

    while line := take():
        if _COMMENT.match(line.text) or _EMPTY.fullmatch(line.text):
            continue
        place, taken = f"line {line.number}", list[_Line]()
        try:
            cells = _cells(row_from(line, taken), header.delimiter)
        except EOFError:
            cells = None
        if cells is None or (len(taken) > 1 and _has_swallowed_rows(cells, header)):
            returned.extendleft(reversed(taken[1:]))
            yield Entry(place, InputError("a quotation mark is never closed"))
        elif later := _later_header(line, cells, header):
            header = later
        else:
            yield Entry(place, _fields(cells, header.headings), shares_headings=True)


def _has_swallowed_rows(cells: list[str], header: _Header) -> bool:
    """Whether a quotation of several lines is two stray marks, and not one long cell."""
    count = len(header.headings)
    return len(cells) != count or any(
        cell.count(header.delimiter) >= count - 1
        and (count == 1 or re.search(rf"{re.escape(header.delimiter)}\s*\d", cell))
        for cell in cells
        if "\n" in cell
    )


def _later_header(line: _Line, cells: list[str], header: _Header) -> _Header | None:
    """Files that were joined have a header each, and the rows below it follow that one."""
    if cells == header.headings:
        return header
    known = sum(key_of(cell) in KEYS for cell in cells if not cell.isdecimal())
    if known < 2 and len(cells) == len(header.headings) > 1:
        return None
    later = _as_header(line)
    return later if later and (len(later.known) > 1 or later.headings == ["name"]) else None


def _fields(cells: list[str], headings: list[str]) -> Fields | InputError:
    missing = [key_of(heading) for heading in headings[len(cells) :] if not is_remark(heading)]
    # An official name needs no dimensions. Any other short row may have been cut off.
    is_name = len(cells) == 1 and key_of(headings[0]) == "name" and named_set(cells[0])
    if any(cells[len(headings) :]) or set(missing) - (DIMENSIONS if is_name else set()):
        more = "fewer" if missing else "more"
        return InputError(
            f"the row has {more} cells than the header: {len(cells)}, not {len(headings)}"
        )
    return Fields(zip(headings, map(unguard_formula, cells), strict=False))


def _without_header(lines: Iterator[_Line]) -> Iterator[Entry]:
    for number, text in lines:
        if _COMMENT.match(text) or _EMPTY.fullmatch(text):
            continue
        cells = [cell.strip() for cell in re.split(r"[,;\t]", _bare(text))]
        # Only o and k together may be left empty, as for UOV in a table of n, m, o, k and q.
        gaps = [index for index, cell in enumerate(cells) if not cell]
        if cells[0].isdecimal() and gaps not in ([], [2, 3]) and "\t\t" not in text:
            problem = InputError("a cell is empty, and there is no header to say which it is")
            yield Entry(f"line {number}", problem)
        else:
            yield Entry(f"line {number}", _bare(text))


def _bare(text: str) -> str:
    return text.replace('"', "").replace("|", ",").strip(",; \t")
