"""Read a system from a file, from strings, or from SageMath's polynomials."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mayolab._errors import InputError, shorten
from mayolab._files import read_bytes, text_encoding
from mayolab.solvers.challenge_format import is_coefficients, read_coefficients
from mayolab.solvers.fields import FieldName, FiniteField, parse_field
from mayolab.solvers.polynomial_format import NAME, Terms, read_polynomials, system_of
from mayolab.solvers.system import QuadraticSystem

MAX_FILE_BYTES = 2**28

FieldLike = FiniteField | int | str | None

_RULE = re.compile(r"\*{3,}")
_KEYS = {
    "field": r"(galois|finite)? ?field",
    "variable_count": r"(number of variables ?(\(n\))?|n)",
    "equation_count": r"(number of (polynomials|equations) ?(\(m\))?|m)",
    "variables": r"variables|vars",
    "order": r"order",
}
_NAMES = re.compile(rf"{NAME}(?:(?:\s*,\s*|\s+){NAME})*+,?")


def read_system(path: str | os.PathLike[str], field: FieldLike = None) -> QuadraticSystem:
    """Read a file in the MQ challenge's format, or one of plain polynomials.

    Args:
        path: the file.
        field: for a file that names none: 31, "GF(31)" or "GF(2)[a] / a^4 + a + 1".
    """
    given, data = _field_name(field), read_bytes(Path(path), MAX_FILE_BYTES)
    try:
        # Bytes that are not UTF-8 do no harm in a comment, and are refused in a polynomial.
        return _from_text(data.decode(text_encoding(data), "replace"), given)
    except InputError as error:
        separator = ", " if str(error).startswith("line ") else ": "
        raise InputError(f"{path}{separator}{error}") from None


def as_system(source: Any, field: FieldLike = None) -> QuadraticSystem:
    """A system, a path, strings, or SageMath's polynomials or their ideal."""
    if isinstance(source, str | os.PathLike):
        return read_system(source, field)
    given = _field_name(field)
    if isinstance(source, QuadraticSystem):
        system = source
    else:
        items = source.gens() if hasattr(source, "gens") and hasattr(source, "ring") else source
        items = [source] if hasattr(source, "monomials") and hasattr(source, "degree") else items
        if not isinstance(items, Iterable) or not (items := list(items)):
            raise InputError(f"give a file or a list of polynomials, not {shorten(source)}")
        if all(isinstance(item, str) for item in items):
            return read_polynomials([(n, f"{item};") for n, item in enumerate(items, 1)], given)
        system = _from_sage(items)
    _agreed(FieldName(system.field.q, system.field.modulus), given)
    return system


def _field_name(field: FieldLike) -> FieldName | None:
    return None if field is None else parse_field(str(field))


def _agreed(stated: FieldName | None, given: FieldName | None) -> FieldName | None:
    if stated and given:
        if stated.q != given.q:
            raise InputError(f"the system is over GF({stated.q}), not GF({given.q})")
        if len({stated.modulus, given.modulus} - {0}) > 1:
            raise InputError(f"the system has another modulus of GF({given.q}) than the one given")
    return stated if stated and (stated.modulus or not given) else given


@dataclass
class _Header:
    field_name: FieldName | None = None
    variables: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)

    def read(self, number: int, line: str) -> None:
        """Take in one `key: value` line. Other keys, such as the seed, are ignored."""
        text, _, value = (" ".join(part.split()) for part in line.partition(":"))
        key = next((k for k, form in _KEYS.items() if re.fullmatch(form, text, re.I)), None)
        if key is None:
            return
        if self.lines.setdefault(key, number) != number:
            raise InputError(f"{shorten(text)} is given twice")
        if key == "field":
            self.field_name = parse_field(value)
            FiniteField(self.field_name.q, self.field_name.modulus)  # Refused here, with its line.
        elif key == "variables":
            if not _NAMES.fullmatch(value):
                raise InputError(f"variables are listed as in x, y, z, not {shorten(value)}")
            self.variables = re.findall(NAME, value)
        elif key == "order":
            if not re.search(r"(graded|degree).?rev|[gd]e?g?revlex", value, re.I):
                raise InputError(f"the order must be graded reverse lex, not {shorten(value)}")
        elif re.fullmatch(r"[1-9][0-9]{0,8}", value):
            self.counts[key] = int(value)
        else:
            raise InputError(f"{shorten(text)} must be a positive number, not {shorten(value)}")


def _from_text(text: str, given: FieldName | None) -> QuadraticSystem:
    stripped = (
        re.split(r"#|//", line, maxsplit=1)[0].strip() for line in re.split(r"\r\n?|\n", text)
    )
    lines = [(number, line) for number, line in enumerate(stripped, 1) if line.strip(",\x1a")]
    if len(lines) > 2 and _NAMES.fullmatch(lines[0][1]) and re.fullmatch("[0-9]+", lines[1][1]):
        # msolve's format: the variables, the characteristic, and the polynomials.
        lines[:2] = (
            (lines[0][0], f"variables: {lines[0][1]}"),
            (lines[1][0], f"field: {lines[1][1]}"),
        )
    start = max(
        (i + 1 for i, (_, l) in enumerate(lines) if ":" in l or _RULE.fullmatch(l)), default=0
    )
    header, body = _Header(), lines[start:]
    is_challenge = start > 0 and _RULE.fullmatch(lines[start - 1][1]) is not None
    for number, line in lines[:start]:
        try:
            if ":" in line:
                header.read(number, line)
            elif not _RULE.fullmatch(line) and (header.lines or not _is_title(line, is_challenge)):
                raise InputError(f"a line of the header is 'key: value', not {shorten(line)}")
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    if not body:
        raise InputError("there is no polynomial")
    name = _agreed(header.field_name, given)
    if not header.variables and (is_challenge or _holds_coefficients(body)):
        system = read_coefficients(body, name, header.counts.get("variable_count"))
    else:
        system = read_polynomials(body, name, header.variables)
    for key, found in (("variable_count", system.variables), ("equation_count", system.equations)):
        if header.counts.get(key, found) != found:
            raise InputError(
                f"line {header.lines[key]}: the header announces {header.counts[key]} "
                f"{key.removesuffix('_count')}s, but the file has {found}"
            )
    return system


def _is_title(line: str, is_challenge: bool) -> bool:
    """Whether a line above the header can be skipped: it must not be a polynomial."""
    has_words = re.search(r"[^\W\d]{2} +\w", line) and not re.search(r"[+*^=]", line)
    return not is_coefficients(line) and bool(is_challenge or has_words)


def _holds_coefficients(body: list[tuple[int, str]]) -> bool:
    """Whether it starts with numbers side by side, which no polynomial does."""
    return any(is_coefficients(line) and re.search(r"\w[\s,]+\d", line) for _, line in body[:3])


def _from_sage(polynomials: list[Any]) -> QuadraticSystem:
    """SageMath is not imported: its polynomials are asked for their ring and their terms."""
    try:
        ring = polynomials[0].parent()
        base, names = ring.base_ring(), list(ring.variable_names())
        if any(each.parent() is not ring for each in polynomials):
            raise InputError("the polynomials must all lie in one ring")
        if not (base.is_field() and base.is_finite()) or hasattr(ring, "defining_ideal"):
            raise InputError(
                f"give polynomials over a finite field, not elements of {shorten(ring)}"
            )
        q, is_prime = int(base.order()), base.degree() == 1
        modulus = 0 if is_prime else sum(int(c) << i for i, c in enumerate(base.modulus().list()))
        field, found = FiniteField(q, modulus), []
        for number, polynomial in enumerate(polynomials, 1):
            terms: Terms = {}
            for powers, c in polynomial.dict().items():
                powers = list(powers) if isinstance(powers, Iterable) else [powers]
                if sum(powers) > 2 or min(powers) < 0:
                    raise InputError(f"polynomial {number} is not of degree 2 or less")
                monomial = tuple(x for x, e in zip(names, powers, strict=True) for _ in range(e))
                terms[monomial] = int(c) if is_prime else int(c.to_integer())
            found.append(terms)
    except AttributeError:
        raise InputError(
            f"give a file, strings or SageMath's polynomials, not {shorten(polynomials[0])}"
        ) from None
    return system_of(field, names, found)
