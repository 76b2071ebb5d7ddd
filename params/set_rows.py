"""Find the one set that all the fields of a row agree on, or say how they disagree."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from mayolab._errors import InputError, shorten
from mayolab.params.catalogue import SCHEMES, named_sets
from mayolab.params.columns import DIMENSIONS
from mayolab.params.names import named_set
from mayolab.params.parsing import (
    listed,
    option_value,
    options_of,
    parameter_set,
    required_of,
    revision_named,
    scheme_named,
    set_from_text,
)
from mayolab.params.sets import ParameterSet, checked_level
from mayolab.params.whipping import triangle

Options = Mapping[str, Any]
_SIZE = re.compile(r"'?(\d[\d.,'\s]{0,20}?)(e\+?\d\d?)?\s?(b|bytes|bits|ki?b)?")
_LEVELS = {"I": "1", "III": "3", "V": "5"}
_UNITS: dict[str, list[int | Fraction]] = {
    "bits": [Fraction(1, 8)],
    "kb": [1000, 1024],
    "kib": [1024],
}


@dataclass
class Row:
    """What a row says. `sizes` holds (field of `Sizes`, heading, value).

    In a row that mayolab wrote, the name or `description` is the whole set, and the level is the
    one that it was judged against.
    """

    name: str | None = None
    label: str | None = None
    scheme: str | None = None
    description: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    sizes: list[tuple[str, str, Any]] = field(default_factory=list)
    is_own_output: bool = False


class Reading(NamedTuple):
    params: ParameterSet
    label: str | None = None
    judged_level: int | None = None


class UncoveredRound(InputError):
    """A named set has other sizes, and its scheme has rounds that mayolab does not cover."""

    group = ""


def is_of_another_scheme(row: Row) -> bool:
    """Whether the row is plainly about a scheme that mayolab does not cover."""
    if row.scheme is None or _record(row.scheme) or named_set(row.scheme):
        return False
    given = _plain(row.scheme)
    looks_ours = any(
        given.startswith(ours)
        or (len(given) <= len(ours) and difflib.get_close_matches(given, [ours], cutoff=0.75))
        for ours in map(_plain, SCHEMES)
    )
    return not looks_ours and not (row.name and named_set(row.name))


def read_row(row: Row) -> Reading:
    record, name, options = _record(row.scheme or ""), row.name, dict(row.options)
    if row.scheme is not None and record is None:
        # Some tables have the set's name under this heading.
        if not named_set(row.scheme) or (name and named_set(name)):
            scheme_named(row.scheme)  # This says that it is misspelt, or not covered.
        row.label, name = row.label or name, row.scheme
    if record and name:
        name = _with_dimensions_named(name, record)
    stated = _stated(name, record, bool(row.sizes))
    label, level = None, None
    if row.description or (row.is_own_output and stated):
        params = set_from_text(row.description) if row.description else stated
        assert params is not None
        if "level" in options:
            level = checked_level(option_value("level", options.pop("level")))
        if stated and stated != params:
            raise InputError(f"the name is {stated}, but the description {params.description}")
        params = stated or params
        _require_agreement(params, options)
        label = None if stated or name == params.name else name
    elif stated and name:
        params, label = _from_name(name, stated, options, record)
    elif name is None or options.keys() & DIMENSIONS - {"q"}:
        params, label = _from_numbers(options, record), name
    else:
        params = set_from_text(name)  # This gives the reason why it is no set.
    if record not in (None, type(params)):
        raise InputError(f"the scheme is given as {row.scheme}, but the set is {params.title}'s")
    _require_sizes(params, row.sizes)
    return Reading(params, row.label or label, None if level == params.level else level)


def _plain(text: str) -> str:
    return re.sub("^ov$", "uov", re.sub(r"[\W_]", "", text[:100].lower()))


def _record(scheme: str) -> type[ParameterSet] | None:
    return next((r for name, r in SCHEMES.items() if _plain(name) == _plain(scheme)), None)


def _with_dimensions_named(name: str, record: type[ParameterSet]) -> str:
    """Spell out a name such as I-(127 156 54 3): a level, then the scheme's dimensions."""
    match = re.fullmatch(r"(I|III|V)[ -]*\(([\d ,]+)\)", name)
    numbers = re.findall(r"\d{1,12}", match[2]) if match else []
    if not match or len(numbers) != len(record.dimensions):
        return name
    options = dict(zip(record.dimensions, numbers, strict=True)) | {"level": _LEVELS[match[1]]}
    official = (
        params.name
        for params in named_sets().values()
        if type(params) is record and not _disagreement(params, options)
    )
    fitting = [each for each in official if named_set(each.rpartition("-r")[0]) == named_set(each)]
    return fitting[0] if fitting else ",".join(map("=".join, options.items()))


def _stated(
    name: str | None, record: type[ParameterSet] | None, has_sizes: bool
) -> ParameterSet | None:
    """The set that a name stands for, alone or after the scheme's: "MAYO", "one"."""
    if name is None:
        return None
    spellings = [name, *([f"{record.title}-{name}"] if record else [])]
    for spelling in spellings:
        # A remark such as "(broken)" is passed over only if sizes will confirm the set.
        unremarked = re.sub(r"\([a-z ]+\)$", "", spelling) if has_sizes else spelling
        if found := named_set(re.sub(r"[()]", "", spelling)) or named_set(spelling):
            return found
        if found := named_set(unremarked):
            return found
    if "=" in name or re.match(r"[(\[]?\d+\D+\d", name):
        try:
            return set_from_text(name)
        except InputError:
            return None
    return None


def _from_name(
    name: str, stated: ParameterSet, options: Options, record: type[ParameterSet] | None
) -> tuple[ParameterSet, str | None]:
    """The named set with what the other fields add, or their own set with the name as its label."""
    has_numbers = "m" in options and len(options.keys() & DIMENSIONS - {"q"}) > 1
    if stated.official_name is None:
        if has_numbers and _disagreement(stated, options):
            try:
                numbers = _from_numbers(options, record)
            except InputError:
                numbers = stated
            if type(numbers) is not type(stated):
                return numbers, name  # Such as "n=85,m=76" above a MAYO set.
        stated = _with_more_options(name, stated, options)
    elif "round" in options and not re.search(r"(?i)r(ound)?\W?\dn?\W*$", name):
        label = revision_named(type(stated), options["round"]).label
        in_round = named_set(f"{stated.name.rpartition('-r')[0]}-r{label}")
        stated = in_round or stated
    if not (has_numbers and stated.official_name and _disagreement(stated, options)):
        _require_agreement(stated, options)
        return stated, name if re.search(r"\([a-z ]+\)$", name) else None
    numbers = _from_numbers(options, record or type(stated))
    for key in ("q", "round"):
        if key not in options and getattr(numbers, key) != getattr(stated, key):
            raise InputError(f"the numbers are not those of {stated}, so give {key} too")
    return numbers, name


def _with_more_options(text: str, stated: ParameterSet, options: Options) -> ParameterSet:
    if "=" not in text:
        values = re.findall(r"\d+", text)
        text = ",".join(map("=".join, zip(stated.dimensions, values, strict=False)))
    written = set(re.findall(r"(\w+) ?=", text.lower().replace("-", "_")))
    more = [
        f"{key}={_text(option_value(key, value))}"
        for key, value in options.items()
        if key in options_of(type(stated)) and key not in written
    ]
    return set_from_text(",".join([*more, text.strip("()[]")])) if more else stated


def _text(value: Any) -> str:
    return ".".join(map(_text, value)) if isinstance(value, tuple) else str(value)


def _from_numbers(options: Options, record: type[ParameterSet] | None) -> ParameterSet:
    """Options that the scheme does not offer, such as UOV's o and k, must be what it implies."""
    given = options.keys() | ({"v"} if options.keys() >= {"n", "m"} else set())
    complete = [each for each in SCHEMES.values() if given >= set(required_of(each))]
    if record and record not in complete:
        missing = [key for key in required_of(record) if key not in given]
        raise InputError(
            f"the set is given as {record.scheme}, which needs {listed(missing, 'and')}"
        )
    chosen = record or max(complete, key=lambda each: len(required_of(each)), default=None)
    if chosen is None:
        return parameter_set(options)  # This names what is missing.
    offered = {key: options[key] for key in options if key in options_of(chosen)}
    params = parameter_set(offered | {"scheme": chosen.scheme})
    implied = {key: options[key] for key in options if key not in options_of(chosen)}
    if record is None and implied.keys() & DIMENSIONS - {"v"} and _disagreement(params, implied):
        parameter_set(options)  # Another scheme was meant, and lacks a dimension.
    _require_agreement(params, implied)
    return params


def _disagreement(params: ParameterSet, options: Options) -> str | None:
    for key, given in options.items():
        value = option_value(key, given)
        if key == "round":
            # Output gives round 1n as the number 1.
            label = str(value).strip().lower().removeprefix("r")
            agrees = label in (params.revision.label, str(params.round))
        elif key == "whipping":
            table = params.whipping_exponents
            agrees = params.revision.tabulated_exponents and value in (
                table,
                tuple(triangle(table)),
            )
        else:
            agrees = value == getattr(params, key, None)
        if not agrees:
            return f"{params} does not have {key} = {shorten(given)}"
    return None


def _require_agreement(params: ParameterSet, options: Options) -> None:
    if problem := _disagreement(params, options):
        raise InputError(problem)


def _require_sizes(params: ParameterSet, sizes: list[tuple[str, str, Any]]) -> None:
    def misfits(candidate: ParameterSet) -> list[tuple[str, str, Any]]:
        return [
            (key, heading, value)
            for key, heading, value in sizes
            if not any(_size_fits(size, heading, value) for size in _as_printed(candidate, key))
        ]

    if not (wrong := misfits(params)):
        return
    key, _, value = wrong[0]
    problem = f"{params} has {key} = {asdict(params.sizes)[key]}, not {shorten(value)}"
    owners = [each for each in named_sets().values() if not misfits(each)]
    # Sets that differ in their encoding alone have the same sizes, and need no mention.
    by_round = {each.round: f"{each.name}'s" for each in reversed(owners)}
    if by_round:
        raise InputError(f"these sizes are {listed(sorted(by_round.values()), 'or')}: {problem}")
    if params.official_name and len({r.round for r in params.revisions.values()}) < params.round:
        error = UncoveredRound(f"{problem}; an earlier round is not covered")
        error.group = f"{params.title} before round {params.round}"
        raise error
    raise InputError(f"{problem}; correct the set's options, or leave the size out")


def _as_printed(params: ParameterSet, key: str) -> tuple[int, ...]:
    """A size and, as some papers drop a last byte that is not full, what they would print."""
    size: int = getattr(params.sizes, key)
    element_bits = (params.q - 1).bit_length()
    # A signature one byte shorter may also mean a shorter salt.
    bits = element_bits * params.n * params.k if key == "signature" else element_bits
    return (size, size - 1) if bits % 8 and size > params.seed_bytes else (size,)


def size_in(value: Any) -> re.Match[str] | None:
    """The number and the unit of a size, such as 1,420 or 1.4 kB."""
    return _SIZE.fullmatch(str(value).strip().lower())


def _size_fits(size: int, heading: str, value: Any) -> bool:
    """Whether any reading of the figure, as separators go in any country, rounds to the size."""
    match = size_in(value)
    assert match is not None
    in_heading = re.search(r"bits|ki?b", heading.lower())
    digits = re.sub(r"['\s]", "", match[1])
    last_group = re.search(r"[.,](\d+)$", digits)
    decimals = {len(last_group[1])} if last_group else {0}
    decimals |= {0} if decimals == {3} else set()
    power = 10 ** int((match[2] or "e0")[1:])
    for unit in _UNITS.get(match[3] or (in_heading[0] if in_heading else ""), [1]):
        for places in decimals:
            last_digit = Fraction(power, 10**places) * unit
            if abs(int(re.sub(r"\D", "", digits)) * last_digit - size) < last_digit:
                return True
    return False
