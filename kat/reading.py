"""Read vectors from text such as .req and .rsp files, one at a time, however it was saved."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, takewhile
from pathlib import Path
from typing import Any, TextIO

from mayolab._errors import InputError, shorten
from mayolab._files import text_encoding
from mayolab.kat.drbg import SEED_BYTES
from mayolab.kat.records import FIELDS, MAX_RECORDS, Request
from mayolab.kat.vectors import Vector, field_named, missing_field, parse_field, to_vector
from mayolab.params.sets import MAX_SIGNING_KEY_BYTES

# The hex of the largest key that can be signed with, and some room.
MAX_LINE_CHARACTERS = 2 * MAX_SIGNING_KEY_BYTES + 2**22
_MAX_TITLE_LINES = 100
_MAX_EMPTY_LINES = 10_000
_ANSWERS = ("pk", "sk", "smlen", "sm")
_ASSIGNMENT = re.compile(r"([A-Za-z][A-Za-z _-]{0,30})\s{0,99}[=:]\s*")
_HEX = re.compile(r"[0-9A-Fa-f ]*")
_KEYS = ("seed", "pk", "sk")
_BLANKS = " \t\n\v\f\u00a0\ufeff\u200b\x1a"


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open UTF-8 text, or UTF-16 with a byte order mark, with any line ending."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    with file:
        yield io.TextIOWrapper(file, text_encoding(file.peek(2)), errors="replace")


class KatReader:
    """The records of an open file. `title` is its first comment, without the #."""

    def __init__(self, file: TextIO, name: str) -> None:
        self.name = name
        self.title = ""
        self._file = file
        self._line_number = 0
        self.first_line = self._next_line()

    @property
    def is_json(self) -> bool:
        """Whether the file is JSON. A title such as [MAYO-1] is not."""
        return bool(re.match(r"\{|\[\s*([{\[\]]|$)", self.first_line))

    def lines(self) -> Iterator[str]:
        """Yield the lines that are not blank, stripped."""
        return takewhile(bool, chain([self.first_line], iter(self._next_line, "")))

    def vectors(self) -> Iterator[Vector]:
        """Yield the records of a .rsp file, or vectors with other fields.

        Keys that stand before one message also serve the following ones that have none.
        """
        keys: dict[str, Any] = {}
        usual: set[str] = set()
        for position, fields, hint in self._groups():
            if empty := [name for name, value in fields.items() if value is None]:
                if len(empty) == len(_ANSWERS):
                    raise self._error("the record has no answers; this is a request (.req) file")
                raise self._error(f"{empty[0]} is empty in record {position}")
            if fields.keys() & _KEYS:
                leading = takewhile(lambda name: name not in ("msg", "sig", "sm"), fields)
                keys = {name: fields[name] for name in leading if name in _KEYS}
            fields = keys | fields
            missing = missing_field(fields)
            # A lost line must not turn a record into a smaller vector that passes.
            if fields.get("valid", True):
                names = fields.keys() - {"valid"}
                usual = usual or names
                missing = missing or min(usual - names, default=None)
                if not missing and names - usual:
                    raise self._error(f"record {position} is the first with {min(names - usual)}")
            if missing:
                raise self._error(f"record {position} has no {missing}{hint}")
            yield to_vector(fields)

    def requests(self) -> Iterator[Request]:
        """Yield the inputs of a .req or a .rsp file."""
        for position, fields, hint in self._groups():
            for name in FIELDS[:4]:
                if name not in fields:
                    raise self._error(f"record {position} has no {name}{hint}")
            count, seed, mlen = fields["count"], fields["seed"], fields["mlen"]
            msg = to_vector(fields).msg or b""
            if len(seed) != SEED_BYTES:
                raise self._error(f"record {count} has a seed of {len(seed)} bytes, not 48")
            if mlen != len(msg):
                raise self._error(f"record {count} has mlen = {mlen}, but {len(msg)} bytes of msg")
            yield Request(count, seed, msg)

    def _groups(self) -> Iterator[tuple[int, dict[str, Any], str]]:
        """Yield each record's position, its fields, and a hint for a message about a missing one.

        A record ends at the next count or, if it has no count, where a field comes again.
        """
        fields: dict[str, Any] = {}
        position = 0
        for name, text, line_number in self._assignments():
            is_whole = "count" not in fields and "msg" in fields and fields.keys() & {"sig", "sm"}
            has_moved_on = is_whole and position and name in _KEYS and not fields.keys() & _KEYS
            if name in fields or has_moved_on:
                if "count" in fields and name != "count":
                    fault = f"record {position} has a second {name}; is a count line lost?"
                    raise self._error(fault, line_number)
                yield position, fields, ""
                fields, position = {}, position + 1
                if position == MAX_RECORDS:
                    raise self._error(f"a file is limited to {MAX_RECORDS:,} records")
            try:
                fields[name] = None if not text and name in _ANSWERS else parse_field(name, text)
            except InputError as error:
                raise self._error(f"{name} of record {position} {error}", line_number) from None
        if not fields:
            raise InputError(f"{self.name} holds no records")
        yield position, fields, "; the file is cut off"

    def _assignments(self) -> Iterator[tuple[str, str, int]]:
        """Yield each field's name, its text with any further lines of hex, and its line number."""
        line, started, other_lines = self.first_line, False, 0
        while line:
            match = _ASSIGNMENT.match(line)
            name = field_named(match[1]) if match else None
            text = line[match.end() :] if match else ""
            # Above the first record, a line such as "Signature: MAYO" is a title.
            if name and name != "comment" and (started or name in FIELDS or _is_hex(text)):
                started, other_lines, line_number = True, 0, self._line_number
                parts, length = [text], len(text)
                while (line := self._next_line()) and _HEX.fullmatch(line):
                    parts.append(line)
                    if (length := length + len(line) + 64) > MAX_LINE_CHARACTERS:
                        raise self._error(f"a field is limited to {MAX_LINE_CHARACTERS:,} digits")
                yield name, " ".join(parts).strip(), line_number
                continue
            if started and name is None and not line.startswith("#"):
                raise self._error(f"{shorten(line[:100])} is not a field of a record")
            if line.startswith("{"):
                raise self._error("JSON is read only with nothing before it")
            if line.startswith("#") and not started:
                self.title = self.title or line.lstrip("# ")
            other_lines += 1
            if other_lines > _MAX_TITLE_LINES:
                raise self._error(f"no record in {_MAX_TITLE_LINES} lines; is this a KAT file?")
            line = self._next_line()

    def _next_line(self) -> str:
        """Return the next line that is not blank, stripped, or nothing at the end of the file."""
        for _ in range(_MAX_EMPTY_LINES):
            line = self._file.readline(4096)
            if not line:
                return ""
            self._line_number += 1
            if "\0" in line:
                raise self._error("this is not a text file")
            if not line.endswith("\n"):
                line += self._file.readline(MAX_LINE_CHARACTERS)
            if len(line) > MAX_LINE_CHARACTERS:
                raise self._error(f"a line is limited to {MAX_LINE_CHARACTERS:,} characters")
            if line := line.strip(_BLANKS):
                return line
        raise self._error(f"more than {_MAX_EMPTY_LINES:,} empty lines in a row")

    def _error(self, fault: str, line_number: int = 0) -> InputError:
        return InputError(f"{self.name}, line {line_number or self._line_number}: {fault}")


def _is_hex(text: str) -> bool:
    return bool(_HEX.fullmatch(text.removeprefix("0x")))
