"""Split a CSV, JSON or TOML file into entries, with the standard parsers."""

import csv
import json
import re
import tomllib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from mayolab._errors import InputError, shorten
from mayolab._files import read_bytes, text_encoding
from mayolab.params.columns import KEYS, PARAMETERS, doubt_about, is_blank, is_remark, key_of
from mayolab.params.delimited import delimited_entries, is_set
from mayolab.params.design_file import is_design
from mayolab.params.entries import Entry, Fields

MAX_SETS = 10_000
MAX_FILE_BYTES = 2**25
# JSON and TOML are parsed whole, so what that may cost is bounded first.
MAX_JSON_VALUES = 2_000_000
MAX_TOML_CHARACTERS = 2**22

_FORMATS = {".csv": "CSV", ".tsv": "CSV", ".json": "JSON", ".jsonl": "JSON", ".toml": "TOML"}
_TOML_LINE = re.compile(
    r"""(?m)^[ \t]*(\[\[?[A-Za-z_][\w.-]*\]\]?[ \t]*$|\w+ *= *\[|format *= *["'])"""
)
_JSON = json.JSONDecoder(object_pairs_hook=Fields)


def read_entries(path: Path) -> list[Entry]:
    """The format follows the file's ending or, failing that, its first lines."""
    text = _decode(read_bytes(path, MAX_FILE_BYTES), path)
    kind = _FORMATS.get(path.suffix.lower())
    if kind is None:
        start = text.lstrip()[: 2**16]
        kind = "TOML" if _TOML_LINE.search(start) else "JSON" if start[:1] in ("[", "{") else "CSV"
    try:
        if kind == "CSV":
            found = delimited_entries(text)
        else:
            found = _toml(text, path) if kind == "TOML" else _json(text, path)
        entries = list(islice(found, MAX_SETS + 1))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path} is not valid {kind}: {error}") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a list of sets") from None
    if len(entries) > MAX_SETS:
        raise InputError(f"{path} holds more than the limit of {MAX_SETS:,} sets")
    return entries


def _decode(data: bytes, path: Path) -> str:
    try:
        text = data.decode(text_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")  # As Excel saves CSV.
    if "\0" in text:
        raise InputError(f"{path} is not a text file; save it as CSV, JSON or TOML")
    for ending in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(ending, "\n")
    return text.rstrip("\x1a")


def _json(text: str, path: Path) -> Iterator[Entry]:
    if sum(map(text.count, ",[{")) > MAX_JSON_VALUES:
        raise InputError(
            f"it has over {MAX_JSON_VALUES:,} values, too many for the limit of {MAX_SETS:,} sets"
        )
    lines = re.finditer(r"\S[^\n]*", text)
    first_two = [match[0] for match in islice(lines, 2)]
    is_one_a_line = len(first_two) == 2 and re.fullmatch(r"\{.*\}\s*", first_two[0])
    if path.suffix.lower() == ".jsonl" or is_one_a_line:
        return _json_lines(text)
    return _numbered(_JSON.decode(text)) if first_two else iter(())


def _json_lines(text: str) -> Iterator[Entry]:
    number, end = 1, 0
    for match in re.finditer(r"\S[^\n]*", text):
        number, end = number + text.count("\n", end, match.start()), match.end()
        try:
            yield Entry(f"line {number}", _JSON.decode(match[0]))
        except json.JSONDecodeError as error:
            yield Entry(f"line {number}", InputError(f"not valid JSON: {error.msg}"))


def _toml(text: str, path: Path) -> Iterator[Entry]:
    if len(text) > MAX_TOML_CHARACTERS:
        raise InputError(f"it is past the limit of {MAX_TOML_CHARACTERS:,} characters for TOML")
    document = tomllib.loads(text)
    if is_design({key.lower(): value for key, value in document.items()}):
        return iter([Entry("entry 1", path)])
    return _numbered(_with_fields(document))


def _with_fields(value: Any) -> Any:
    if isinstance(value, dict):
        return Fields((key, _with_fields(part)) for key, part in value.items())
    return list(map(_with_fields, value)) if isinstance(value, list) else value


def _numbered(document: Any) -> Iterator[Entry]:
    for number, (label, value) in enumerate(_members(document, None), 1):
        place = f"entry {number} ({shorten(label, 40)})" if label else f"entry {number}"
        yield Entry(place, value, label)


def _members(value: Any, label: str | None) -> Iterator[tuple[str | None, Any]]:
    """The sets in a document, each with the key that it stands under if that is a label."""
    if not isinstance(value, list) or _is_one_set(value):
        yield label, value
    elif not isinstance(value, Fields):
        yield from ((None, part) for part in value)
    else:
        holds_sets = False
        for key, part in value:
            if _is_about_the_file(key, part):
                continue
            if isinstance(part, list | str):
                holds_sets = True
                yield from _members(part, key)
            elif not is_blank(part) and (doubt := doubt_about(key, part, True)):
                raise InputError(f"{shorten(key)}, beside the sets, may be a parameter ({doubt})")
        if label is not None and not holds_sets:
            yield label, value


def _is_about_the_file(key: str, value: Any) -> bool:
    if isinstance(value, list):
        return False
    return key.lower() in ("name", "title", "version") or (
        is_remark(key) and not is_set(str(value))
    )


def _is_one_set(value: list[Any]) -> bool:
    if not isinstance(value, Fields):
        return bool(value) and all(isinstance(part, int | float) for part in value)
    keys = {key_of(key) for key, part in value if not isinstance(part, list)} & KEYS
    # Lists under n and m are a table stored by columns, and must not be read as tuples.
    keys |= {key_of(key) for key, part in value if type(part) is list} & set(PARAMETERS)
    # A `name` beside other sets is the file's title.
    has_others = any(
        isinstance(part, list | str) and key_of(key) != "name" and not is_remark(key)
        for key, part in value
    )
    return bool(keys - {"name"}) or (bool(keys) and not has_others)
