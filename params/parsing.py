"""Read a parameter set from a name, from options or from a tuple."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from mayolab._errors import InputError, shorten, unknown, whole_number
from mayolab.params.catalogue import SCHEMES, named_sets
from mayolab.params.revisions import DEFAULT_LABEL, Revision
from mayolab.params.sets import ParameterSet

SetLike = ParameterSet | str | Sequence[int] | Mapping[str, Any]

_SHARED_OPTIONS = ("n", "m", "q", "round", "level", "salt_bytes")
_TUPLE_FIELDS = {2: "nm", 3: "nmq", 4: "nmok", 5: "nmokq"}
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "five": 5}
_MAX_TEXT_LENGTH = 10_000


def options_of(record: type[ParameterSet]) -> tuple[str, ...]:
    """Every option that describes a set of this scheme."""
    return tuple(dict.fromkeys(_SHARED_OPTIONS + record.dimensions + record.own_options))


OPTIONS = tuple(dict.fromkeys(key for record in SCHEMES.values() for key in options_of(record)))


def parameter_set(description: SetLike) -> ParameterSet:
    """Return the set that a name, `key=value` options, a tuple or a mapping describes.

    >>> parameter_set("mayo_1").name
    'MAYO1-r2'
    >>> parameter_set("(85,76,9,9,16)").name
    'n=85,m=76,o=9,k=9,round=2'
    >>> parameter_set({"n": 112, "m": 44, "q": 256}).scheme
    'uov'
    """
    if isinstance(description, ParameterSet):
        return description
    if isinstance(description, str):
        return _from_text(description.strip())
    if isinstance(description, Mapping):
        return _from_options(list(description.items()))
    if isinstance(description, tuple | list):
        return _from_tuple(description)
    raise InputError(f"{shorten(description)} is not a parameter set, a name or numbers")


def _from_text(text: str) -> ParameterSet:
    if len(text) > _MAX_TEXT_LENGTH:
        raise InputError(f"a set's description is limited to {_MAX_TEXT_LENGTH:,} characters")
    items = re.findall(r"[^\s,;]+", re.sub(r"\s*=\s*", "=", text.strip("()[]")))
    if not items:
        raise InputError("the parameter set is empty; give a name such as MAYO1, or numbers")
    if "=" in text:
        for item in items:
            if "=" not in item:
                raise InputError(f"{shorten(item)} is not of the form key=value")
        return _from_options([item.partition("=")[::2] for item in items])
    if re.match(r"[-+]?\d", items[0]):
        return _from_tuple(items)
    return _from_name(text)


def _from_name(text: str) -> ParameterSet:
    spellings = _spellings()
    spelling = _normalise(text)
    if spelling in spellings:
        return spellings[spelling]
    short_names = [name.removesuffix("-r2") for name in named_sets()]
    error = unknown("parameter set", text, [*short_names, *named_sets()])
    if "did you mean" in str(error):
        raise error
    raise InputError(f"unknown parameter set {shorten(text)}; `mayolab sets` lists the names")


def _normalise(name: str) -> str:
    # A name copied from a paper has subscripts and dashes.
    plain = unicodedata.normalize("NFKC", name).lower()
    letters = re.sub(r"[\s_.+/\u2010-\u2015-]|classic", "", plain).replace("round", "r")
    for word, digit in _NUMBER_WORDS.items():
        letters = letters.replace(f"mayo{word}", f"mayo{digit}")
    return re.sub("^ov", "uov", letters)


@cache
def _spellings() -> dict[str, ParameterSet]:
    return {
        _normalise(spelling): params
        for name, params in named_sets().items()
        for spelling in (name, name.removesuffix("-r2"))
    }


def _from_tuple(numbers: Sequence[Any]) -> ParameterSet:
    if len(numbers) not in _TUPLE_FIELDS:
        raise InputError(
            f"a tuple is (n,m,o,k) or (n,m,o,k,q) for MAYO and (n,m,q) for UOV, "
            f"but this one has length {len(numbers)}"
        )
    return _from_options(list(zip(_TUPLE_FIELDS[len(numbers)], numbers, strict=True)))


def _from_options(pairs: Sequence[tuple[Any, Any]]) -> ParameterSet:
    options: dict[str, Any] = {}
    for given, value in pairs:
        key = str(given).strip().lower().replace("-", "_")
        if key not in OPTIONS:
            raise unknown("option", str(given), OPTIONS)
        if key in options:
            raise InputError(f"{key} is given twice")
        options[key] = _convert(key, value)
    # Of the schemes that have the most of the given dimensions, the one with the fewest others.
    record = min(
        SCHEMES.values(),
        key=lambda each: (-len(options.keys() & _required(each)), len(each.dimensions)),
    )
    for key in _required(record):
        if key not in options:
            needs = (f"{r.title} needs {listed(_required(r), 'and')}" for r in SCHEMES.values())
            raise InputError(f"{key} is missing: {'; '.join(needs)}")
    for key in options:
        if key not in options_of(record):
            raise InputError(f"{key} does not apply to {record.title}")
    revision = revision_named(record, options.pop("round", DEFAULT_LABEL))
    return record(**options, **record.revision_arguments(revision))


def _required(record: type[ParameterSet]) -> list[str]:
    return [name for name in record.dimensions if name != "q"]


def listed(words: Iterable[str], conjunction: str) -> str:
    *first, last = words
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def revision_named(record: type[ParameterSet], given: object) -> Revision:
    """A scheme's revision from a label such as 3, r3 or 1n."""
    label = str(given).strip().lower().removeprefix("r")
    if label not in record.revisions:
        labels = listed(record.revisions, "or")
        raise InputError(f"round must be {labels} for {record.title}, not {shorten(given)}")
    return record.revisions[label]


def _convert(key: str, value: Any) -> Any:
    if key == "keys":
        return re.sub(r"[_+ ]", "-", str(value).strip().lower())
    if key == "round":
        return value
    if key == "tail":
        parts = value if isinstance(value, tuple | list) else str(value).split(".")
        return tuple(_integer("a tail coefficient", part) for part in parts)
    number = _integer(key, value)
    if key.endswith("_bytes") and number < 1:
        raise InputError(f"{key} must be at least 1, not {number}")
    return number


def _integer(name: str, value: Any) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,100}\s*", value):
        return int(value)
    return whole_number(name, value)
