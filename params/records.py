"""Split a CSV, JSON or TOML file into records, each with its line number."""

import codecs
import csv
import io
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mayolab._errors import InputError
from mayolab._files import read_bytes

MAX_FILE_BYTES = 2**25
_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 100
_REMARKS = ("name", "title", "description", "comment", "note", "notes", "version", "$schema")
_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\#[^\n]*|\n|[][{},]|[^][{},\s"'\#]+""")


class Fields(list[tuple[str, Any]]):
    """A record's (name, value) pairs. Unlike a dict, it keeps a name that is given twice."""


class Entry(NamedTuple):
    """`value` is `Fields`, a mapping, a list, a string, or the `InputError` for a bad row."""

    line: int
    label: str | None
    value: Any


IsField = Callable[[str], bool]


def read_records(path: Path, is_field: IsField) -> list[Entry]:
    """The format follows the file's ending or, failing that, its first characters."""
    text = _decode(read_bytes(path, MAX_FILE_BYTES), path)
    ending = path.suffix.lower()
    if ending not in (".csv", ".tsv", ".json", ".jsonl", ".toml"):
        is_toml = re.search(r"(?m)^\s*(\[\[?[A-Za-z_][\w.-]*\]\]?\s*$|\w+\s*=\s*\[)", text)
        ending = ".toml" if is_toml else ".json" if text.lstrip()[:1] in ("[", "{") else ".csv"
    try:
        if ending == ".toml":
            return list(_toml(text, is_field))
        if ending.startswith(".json"):
            return list(_json(text, is_field, by_line=ending == ".jsonl"))
        return list(_csv(text, is_field))
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path} is not valid {ending[1:].upper()}: {error}") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a list of sets") from None


def _decode(data: bytes, path: Path) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    elif b"\0" in data:
        raise InputError(f"{path} is not a text file; save it as CSV, JSON or TOML")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return re.sub(r"\r+\n|\r", "\n", text).rstrip("\x1a")


def _csv(text: str, is_field: IsField) -> Iterator[Entry]:
    lines = text.split("\n")
    header_line, delimiter = _find_header(lines, is_field)
    if not header_line:
        yield from _without_header(lines)
        return
    header = _cells(lines[header_line - 1], delimiter)
    body = lines[header_line:]
    reader = csv.reader(io.StringIO("\n".join(body)), delimiter=delimiter, skipinitialspace=True)
    consumed = 0
    for row in reader:
        line, spans = header_line + consumed + 1, reader.line_num - consumed
        consumed = reader.line_num
        cells = [cell.strip() for cell in row]
        if not any(cells) or cells == header or _is_comment(cells[0]):
            continue
        if spans > 1 and "".join(body[consumed - spans : consumed]).count('"') % 2:
            # The open quote has swallowed the later rows, so read those again.
            yield Entry(line, None, InputError("a quotation mark is never closed"))
            rest = [*lines[:header_line], *[""] * (line - header_line), *lines[line:]]
            yield from _csv("\n".join(line.replace('"', "") for line in rest), is_field)
            return
        if any(cells[len(header) :]):
            problem = f"the row has {len(cells)} cells, and the header {len(header)}"
            yield Entry(line, None, InputError(problem))
        else:
            yield Entry(line, None, Fields(zip(header, cells, strict=False)))


def _find_header(lines: list[str], is_field: IsField) -> tuple[int, str]:
    """The line and delimiter that give the most known field names; line 0 if there are none."""
    best = (0, 0, ",")
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES], 1):
        for delimiter in _DELIMITERS + " ":
            cells = _cells(line, delimiter)
            known = len({cell for cell in cells if is_field(cell)})
            # Words of a title do not make a header.
            if known > best[0] and (delimiter != " " or known == len(cells)):
                best = (known, number, delimiter)
    return best[1:]


def _cells(line: str, delimiter: str) -> list[str]:
    row = next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in row]


def _without_header(lines: list[str]) -> Iterator[Entry]:
    for number, line in enumerate(lines, 1):
        text = line.replace('"', "").replace("|", ",").strip(",; \t")
        if text and not _is_comment(text):
            yield Entry(number, None, text)


def _is_comment(text: str) -> bool:
    # A label such as #1 is no comment.
    return bool(re.match(r"#(?!\d)|sep=", text))


def _json(text: str, is_field: IsField, *, by_line: bool) -> Iterator[Entry]:
    decoder = json.JSONDecoder(object_pairs_hook=Fields)
    lines = [(number, row) for number, row in enumerate(text.split("\n"), 1) if row.strip()]
    if by_line or (len(lines) > 1 and re.fullmatch(r"\s*\{.*\}\s*", lines[0][1])):
        for line, row in lines:
            try:
                yield Entry(line, None, decoder.decode(row))
            except json.JSONDecodeError as error:
                yield Entry(line, None, InputError(f"not valid JSON: {error.msg}"))
        return
    if not lines:
        return
    document = decoder.decode(text)
    items = _items(text, 0, 1)
    if not isinstance(document, list) or _is_one_set(document, is_field):
        yield Entry(lines[0][0], None, document)
    elif not isinstance(document, Fields):
        for (line, _), value in zip(items, document, strict=True):
            yield Entry(line, None, value)
    else:
        for (line, start), (key, value) in zip(items, document, strict=True):
            yield from _member(key, value, line, _items(text, start, line))


def _toml(text: str, is_field: IsField) -> Iterator[Entry]:
    document = tomllib.loads(text)
    if _is_one_set(Fields(document.items()), is_field):
        yield Entry(1, None, document)
        return
    # Where each key, or each table header, is written.
    places: dict[str, list[tuple[int, int]]] = {}
    start = 0
    for number, source in enumerate(text.split("\n"), 1):
        if match := re.match(r"(?:\[\[?([^]]+)\]|([^=#\[{]+)=)", source.lstrip()):
            name = re.sub(r"[\s\"']", "", match[1] or match[2])
            places.setdefault(name, []).append((number, start))
        start += len(source) + 1

    def members(table: dict[str, Any], prefix: str) -> Iterator[Entry]:
        for key, value in table.items():
            found = places.get(prefix + re.sub(r"\s", "", key)) or places.get(key) or [(1, 0)]
            line, start = found[0]
            if isinstance(value, dict) and not _is_one_set(Fields(value.items()), is_field):
                yield from list(members(value, f"{prefix}{key}.")) or [Entry(line, key, value)]
            elif text[start : start + 100].lstrip().startswith("[["):
                yield from _member(key, value, line, found)
            else:
                yield from _member(key, value, line, _items(text, start, line))

    yield from members(document, "")


def _is_one_set(value: list[Any], is_field: IsField) -> bool:
    if not isinstance(value, Fields):
        return _is_tuple(value)
    # A `name` beside a list of sets is the file's title.
    fields = {key.lower() for key, part in value if is_field(key) and not isinstance(part, list)}
    return bool(fields - {"name"}) or (bool(fields) and len(value) == 1)


def _is_tuple(value: Any) -> bool:
    return (
        isinstance(value, list) and bool(value) and all(isinstance(p, int | float) for p in value)
    )


def _member(key: str, value: Any, line: int, items: list[tuple[int, int]]) -> Iterator[Entry]:
    """One outermost member: a list of sets, a labelled set or a remark."""
    if isinstance(value, Fields | dict) or _is_tuple(value):
        yield Entry(line, key, value)
    elif isinstance(value, list):
        for index, part in enumerate(value):
            yield Entry(items[index][0] if index < len(items) else line, None, part)
    elif isinstance(value, str) and key.lower() not in _REMARKS:
        yield Entry(line, key, value)


def _items(text: str, start: int, line: int) -> list[tuple[int, int]]:
    """(line, offset) of each item in the first brackets after `start`, which is on `line`."""
    items, depth, expecting = [], 0, False
    for match in _TOKEN.finditer(text, start):
        token = match[0]
        if token == "\n":
            line += 1
        elif token in "]}":
            depth -= 1
            if depth <= 0:
                break
        elif token == ",":
            if depth == 0:
                break
            expecting = depth == 1
        elif not token.startswith("#"):
            if expecting:
                items.append((line, match.start()))
            depth += token in "[{"
            expecting = depth == 1 and token in "[{"
    return items
