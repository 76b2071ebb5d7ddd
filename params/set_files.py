"""Read many parameter sets from a CSV, JSON or TOML file. A bad row costs only itself."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mayolab._errors import InputError, shorten
from mayolab.params.catalogue import named_sets
from mayolab.params.columns import DIMENSIONS, PARAMETERS, SIZES, doubt_about, is_blank, key_of
from mayolab.params.entries import Entry, Fields
from mayolab.params.parsing import parameter_set, set_from_text
from mayolab.params.records import read_entries
from mayolab.params.set_rows import (
    Reading,
    Row,
    UncoveredRound,
    is_of_another_scheme,
    read_row,
    size_in,
)
from mayolab.params.sets import ParameterSet

MAX_LABEL_LENGTH = 200
_NAMED_IN_A_NOTE = 6
# Coefficients joined by dots, which only look like decimal numbers.
_DOTTED = ("tail", "whipping")
_DESCRIPTION = re.compile(r"(?=.*,round=)\w+=\S+")

# Gives the fields that mayolab writes. It is called only if a file has a field of unknown meaning.
OwnFields = Callable[[], Collection[str]]


@dataclass(frozen=True)
class SetRow:
    """One entry of a file: a set, under the user's own label if it has one, or what is wrong.

    `judged_level` is the level that a saved result was judged against, if not the set's own.
    """

    place: str
    params: ParameterSet | None = None
    label: str | None = None
    judged_level: int | None = None
    error: str | None = None


@dataclass
class SetFile:
    rows: list[SetRow] = field(default_factory=list)
    unread_fields: dict[str, None] = field(default_factory=dict)
    other_schemes: Counter[str] = field(default_factory=Counter)

    def notes(self) -> list[str]:
        """What was passed over, none of which can change a result."""
        notes = [f"not read: {_some(self.unread_fields)}"] if self.unread_fields else []
        if count := self.other_schemes.total():
            rows = f"{count:,} row{'s' * (count > 1)}"
            notes.append(f"passed over {rows} of other schemes: {_some(self.other_schemes)}")
        return notes


class _DoubtfulField(InputError):
    """An unknown field may be a parameter, so passing over it could give another set."""


def read_sets(path: Path, own_fields: OwnFields = tuple) -> SetFile:
    """Read every entry. Only a fault of the whole file, or of a whole column, raises."""
    content, uncovered = SetFile(), dict[str, str]()
    for entry in read_entries(path):
        try:
            if reading := _read_entry(entry, content, own_fields):
                label = _checked_label(reading.label or entry.label)
                content.rows.append(
                    SetRow(entry.place, reading.params, label, reading.judged_level)
                )
        except InputError as error:
            if isinstance(error, _DoubtfulField) and entry.shares_headings:
                raise InputError(f"{path}, {entry.place}: {error}") from None
            if isinstance(error, UncoveredRound):
                uncovered[entry.place] = error.group
            content.rows.append(SetRow(entry.place, error=str(error)))
    # In a survey of many schemes, a round that is not covered is like a scheme that is not.
    if content.other_schemes:
        content.rows = [row for row in content.rows if row.place not in uncovered]
        content.other_schemes = Counter(uncovered.values()) + content.other_schemes
    if not content.rows:
        raise InputError("; ".join([f"{path} holds no parameter sets", *content.notes()]))
    return content


def _read_entry(entry: Entry, content: SetFile, own_fields: OwnFields) -> Reading | None:
    value = entry.value
    if isinstance(value, InputError):
        raise value
    if isinstance(value, str):
        return Reading(set_from_text(value))
    if not isinstance(value, Fields):
        return Reading(parameter_set(list(map(_whole, value)) if type(value) is list else value))
    row, others = _sort_fields(value)
    if is_of_another_scheme(row):
        content.other_schemes[str(row.scheme)] += 1
        return None
    has_defaults = not row.is_own_output and _is_given_by_numbers(row)
    for position, heading, part in others:
        # A table from pandas has its index first, without a heading.
        if (position, heading) == (0, "") or key_of(heading) in own_fields():
            continue
        if doubt := doubt_about(heading, part, has_defaults):
            kind = "column" if entry.shares_headings else "field"
            raise _DoubtfulField(
                f"the {kind} {shorten(heading)} is unknown, and may be a parameter ({doubt}); "
                "rename it, or start its name with # if it is none"
            )
        # Costs on hardware and users' own attacks are columns that depend on the options.
        if not row.is_own_output:
            content.unread_fields[heading] = None
    return read_row(row)


def _is_given_by_numbers(row: Row) -> bool:
    by_name = row.name is not None and re.search(r"=|^\W?\d", row.name)
    return bool(by_name or row.options.keys() & DIMENSIONS - {"q"})


def _sort_fields(fields: Fields) -> tuple[Row, list[tuple[int, str, Any]]]:
    """The fields that say something about the set, and the others with their positions."""
    row, others = Row(), []
    row.is_own_output = any(key_of(heading) == "cost_model" for heading, _ in fields)
    for position, (heading, value) in enumerate(fields):
        key = key_of(heading)
        if is_blank(value):
            continue
        if key in row.options or (key in ("name", "label", "scheme") and getattr(row, key)):
            raise InputError(f"{key} is given twice")
        if key in PARAMETERS:
            row.options[key] = _dotted(key, value) if key in _DOTTED else _whole(value)
        elif key in ("name", "label", "scheme"):
            setattr(row, key, _as_text(key, value))
        elif key == "sizes" and isinstance(value, Fields):
            inner = ((key_of(name), name, size) for name, size in value)
            row.sizes += [each for each in inner if each[0] in SIZES and size_in(each[2])]
        elif key in SIZES and size_in(value):
            row.sizes.append((key, heading, value))
        elif key in ("description", "definition") and _is_whole_set(value, row):
            row.description, row.is_own_output = value, True
        else:
            others.append((position, heading, value))
    return row, others


def _is_whole_set(value: Any, row: Row) -> bool:
    """Whether mayolab wrote this description, which may otherwise be a user's remark."""
    if not isinstance(value, str):
        return False
    return bool(_DESCRIPTION.fullmatch(value) or (row.is_own_output and value in named_sets()))


def _as_text(key: str, value: Any) -> str:
    if isinstance(value, Fields):
        raise InputError(f"{key} must be text")
    return f"({','.join(map(str, value))})" if isinstance(value, list) else str(value)


def _dotted(key: str, value: Any) -> Any:
    if isinstance(value, float):
        raise InputError(
            f"{key} is the number {value}, which is ambiguous, as numbers lose their last zeros; "
            "put it in quotation marks, or give a list"
        )
    return value.removeprefix("'") if isinstance(value, str) else value


def _whole(value: Any) -> Any:
    """Spreadsheets save 86 as 86.0, 86,00 or 8.6E+01.

    86,000 could be thousands and 1.2E+02 a rounded 118, so those are left to be refused.
    """
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str):
        text = value.strip().removeprefix("'")
        if power := re.fullmatch(r"([0-9])[.,]([0-9]+)[eE]\+?0?([0-9])", text):
            decimals, places = power[2], int(power[3])
            if len(decimals) >= places and not decimals[places:].strip("0"):
                return power[1] + decimals[:places]
        return re.sub(r"(?<=\d)[.,](0{1,2}|0{4,})$", "", text)
    return value


def _checked_label(label: str | None) -> str | None:
    """One printable line, so that no output format meets a control character."""
    if label and len(label) > MAX_LABEL_LENGTH:
        raise InputError(f"a label is limited to {MAX_LABEL_LENGTH} characters")
    return "".join(c if c.isprintable() else " " for c in label) if label else None


def _some(names: Collection[str]) -> str:
    shown = [shorten(name) for name, _ in zip(names, range(_NAMED_IN_A_NOTE), strict=False)]
    return ", ".join(shown + ["..."] * (len(names) > _NAMED_IN_A_NOTE))
