"""Read a parameter set from a name, from options or from a tuple."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from mayolab._errors import InputError, shorten, unknown, whole_number
from mayolab.params.catalogue import NOT_COVERED, SCHEMES, named_sets
from mayolab.params.design_file import read_design
from mayolab.params.names import named_set
from mayolab.params.revisions import Revision
from mayolab.params.sets import ParameterSet

SetLike = ParameterSet | str | os.PathLike[str] | Sequence[int] | Mapping[str, Any]

_SHARED_OPTIONS = ("n", "m", "q", "round", "level", "salt_bytes")
_TUPLE_FIELDS = {2: "nm", 3: "nmq", 4: "nmok", 5: "nmokq"}
_MAX_TEXT_LENGTH = 10_000


def options_of(record: type[ParameterSet]) -> tuple[str, ...]:
    """Every option that describes a set of this scheme."""
    return tuple(dict.fromkeys(_SHARED_OPTIONS + record.dimensions + record.own_options))


OPTIONS = tuple(dict.fromkeys(key for record in SCHEMES.values() for key in options_of(record)))


def parameter_set(description: SetLike) -> ParameterSet:
    """Return the set that a name, `key=value` options, a tuple, a mapping or a file describes.

    The file is one that `design` wrote. Text is taken as a path if it ends in .toml.

    >>> parameter_set("mayo_1").name
    'MAYO1-r2'
    >>> parameter_set("(85,76,9,9,16)").name
    'n=85,m=76,o=9,k=9,round=2'
    >>> parameter_set({"n": 112, "m": 44, "q": 256}).scheme
    'uov'
    """
    if isinstance(description, ParameterSet):
        return description
    if isinstance(description, os.PathLike):
        return _from_file(Path(description))
    if isinstance(description, str):
        text = description.strip()
        is_path = text.lower().endswith(".toml") and "\0" not in text
        return _from_file(Path(text)) if is_path else set_from_text(text)
    if isinstance(description, Mapping):
        return _from_options(list(description.items()))
    if isinstance(description, tuple | list):
        return _from_tuple(description)
    raise InputError(f"{shorten(description)} is not a parameter set, a name or numbers")


def set_from_text(text: str) -> ParameterSet:
    """For text from within a file, which must not lead us to open another."""
    text = text.strip()
    if len(text) > _MAX_TEXT_LENGTH:
        raise InputError(f"a set's description is limited to {_MAX_TEXT_LENGTH:,} characters")
    if renamed := re.fullmatch(r"(?i)([^=]*[^=\s,;])[\s,;]+name\s*=\s*([^=]*)", text):
        return with_name(set_from_text(renamed[1]), renamed[2])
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
    if found := named_set(text):
        return found
    _refuse_if_not_covered(text)
    short_names = [name.removesuffix(f"-r{p.default_label}") for name, p in named_sets().items()]
    error = unknown("parameter set", text, [*short_names, *named_sets()])
    if "did you mean" in str(error):
        raise error
    raise InputError(f"unknown parameter set {shorten(text)}; `mayolab sets` lists the names")


def _refuse_if_not_covered(text: str) -> None:
    for title, reason in NOT_COVERED.items():
        if title.lower() in text.lower():
            raise InputError(f"{title} is not covered: {reason}")


def scheme_named(given: object) -> type[ParameterSet]:
    """A scheme's record, from a name such as uov or QR_UOV."""
    for name, record in SCHEMES.items():
        if re.sub(r"[\W_]", "", str(given).lower()) == name.replace("-", ""):
            return record
    _refuse_if_not_covered(str(given))
    raise unknown("scheme", str(given), SCHEMES)


def _from_file(path: Path) -> ParameterSet:
    options = read_design(path)
    try:
        scheme = options.pop("scheme", None)
        params = _from_options(list(options.items()))
        if scheme != params.scheme:
            raise InputError(f"the scheme is {shorten(scheme)}, but the set is {params.title}'s")
        # A line that was lost must not give way to a default.
        keys = {str(key).replace("-", "_") for key in options}
        if missing := [key for key in params.full_options() if key not in keys]:
            raise InputError(f"{listed(missing, 'and')} must be given")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return params


def with_name(params: ParameterSet, name: object) -> ParameterSet:
    """The set under a user's name. Only an official set itself may take an official name."""
    official = named_set(name) if isinstance(name, str) else None
    if official is not None and official == replace(params, own_name=None):
        return official
    return replace(params, own_name=cast("str", name))


def _from_tuple(numbers: Sequence[Any]) -> ParameterSet:
    if len(numbers) not in _TUPLE_FIELDS:
        raise InputError(
            f"a tuple is (n,m,o,k) or (n,m,o,k,q) for MAYO and (n,m,q) for UOV, "
            f"but this one has length {len(numbers)}"
        )
    return _from_options(list(zip(_TUPLE_FIELDS[len(numbers)], numbers, strict=True)))


def _from_options(pairs: Sequence[tuple[Any, Any]]) -> ParameterSet:
    options: dict[str, Any] = {}
    # The scheme comes first, so that one which is not covered is not blamed for its options.
    for given, value in sorted(pairs, key=lambda pair: str(pair[0]).strip().lower() != "scheme"):
        key = str(given).strip().lower().replace("-", "_")
        if key not in (*OPTIONS, "name", "scheme"):
            raise unknown("option", str(given), (*OPTIONS, "name", "scheme"))
        if key in options:
            raise InputError(f"{key} is given twice")
        options[key] = option_value(key, value)
    name = options.pop("name", None)
    # Of the schemes that have the most of the given dimensions, the one with the fewest others.
    record = options.pop("scheme", None) or min(
        SCHEMES.values(),
        key=lambda each: (-len(options.keys() & required_of(each)), len(required_of(each))),
    )
    if "v" in record.dimensions and "v" not in options and options.keys() >= {"n", "m"}:
        options["v"] = options["n"] - options["m"]
    for key in required_of(record):
        if key not in options:
            needs = (f"{r.title} needs {listed(required_of(r), 'and')}" for r in SCHEMES.values())
            raise InputError(f"{key} is missing: {'; '.join(needs)}")
    for key in options:
        if key not in options_of(record):
            raise InputError(f"{key} does not apply to {record.title}")
    revision = revision_named(record, options.pop("round", record.default_label))
    params = record.from_options(options | record.revision_arguments(revision))
    return params if name is None else with_name(params, name)


def required_of(record: type[ParameterSet]) -> list[str]:
    """The dimensions that have no default."""
    return [name for name in record.dimensions if name != "q" or 16 not in record.search_fields]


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


def option_value(key: str, value: Any) -> Any:
    if key == "keys":
        return re.sub(r"[_+ ]", "-", str(value).strip().lower())
    if key == "scheme":
        return scheme_named(value)
    if key in ("round", "name"):
        return value
    if key == "tail":
        parts = value if isinstance(value, tuple | list) else str(value).split(".")
        return tuple(_integer("a tail coefficient", part) for part in parts)
    if key == "whipping":
        parts = value if isinstance(value, tuple | list) else str(value).split(".")
        return tuple(
            tuple(_integer("a whipping exponent", each) for each in part)
            if isinstance(part, tuple | list)
            else _integer("a whipping exponent", part)
            for part in parts
        )
    number = _integer(key, value)
    if key.endswith("_bytes") and number < 1:
        raise InputError(f"{key} must be at least 1, not {number}")
    return number


def _integer(name: str, value: Any) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,100}\s*", value):
        return int(value)
    return whole_number(name, value)
