"""The file format of the Fukuoka MQ challenge: a header, then each polynomial's coefficients."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from mayolab._errors import InputError, shorten
from mayolab.solvers.fields import Elements, FieldName, FiniteField
from mayolab.solvers.system import QuadraticSystem, check_size, variables_for

# x^8 + x^4 + x^3 + x^2 + 1, which is not the modulus of UOV.
_MODULI = {256: 0x11D}
_NUMBERS = re.compile(r"(?:[\s,;]*+(?:-|0x)?[0-9a-f]++(?![^\s,;]))++[\s,;]*", re.I)
# Fewer coefficients than this do not show their field.
_ENOUGH_TO_TELL = 200

Lines = Sequence[tuple[int, str]]


def is_coefficients(line: str) -> bool:
    return _NUMBERS.fullmatch(line) is not None


def challenge_text(system: QuadraticSystem, seed: int = 0) -> str:
    """The system as a file of the MQ challenge."""
    style = "d" if not system.field.modulus else "02x" if system.field.q > 16 else "x"
    tokens = [format(c, style) for c in range(system.field.q)]
    header = [
        f"Galois Field : {system.field}",
        f"Number of variables (n) : {system.variables}",
        f"Number of polynomials (m) : {system.equations}",
        f"Seed : {seed}",
        "Order : graded reverse lex order",
        "",
        "*" * 21,
    ]
    rows = (" ".join(tokens[c] for c in row) + " ;" for row in system.coefficients.tolist())
    return "\n".join([*header, *rows, ""])


def read_coefficients(
    lines: Lines, name: FieldName | None, variables: int | None
) -> QuadraticSystem:
    """The system in numbered lines of coefficients. Errors start with the line."""
    notes = []
    if name is None:
        name = _evident_field(lines)
        notes.append(f"The file names no field. Its coefficients look like those of GF({name.q}).")
    field = FiniteField(name.q, name.modulus or _MODULI.get(name.q, 0))
    if field.modulus and not name.modulus:
        notes.append(f"The file names no modulus, so it was read over {field}.")
    values, rows = _token_values(field), list[Elements]()
    for number, tokens in _polynomials(lines):
        variables = variables or variables_for(len(tokens))
        needed = (variables + 1) * (variables + 2) // 2 if variables else None
        if variables is None or len(tokens) != needed:
            expected = (
                f"{variables} variables need {needed}" if needed else "not (n + 1)(n + 2) / 2"
            )
            raise InputError(
                f"line {number}: a polynomial has {len(tokens)} coefficients; {expected}"
            )
        check_size(variables, len(rows) + 1)
        try:
            rows.append(np.array([values[token] for token in tokens], np.uint8))
        except KeyError as error:
            where = next(n for n, line in lines if n >= number and error.args[0] in _tokens(line))
            form = "in hexadecimal" if field.modulus else f"0 to {field.q - 1}"
            raise InputError(
                f"line {where}: {shorten(error.args[0])} is no element of GF({field.q}) ({form})"
            ) from None
    if not rows:
        raise InputError("there is no polynomial")
    return QuadraticSystem(field, np.array(rows), notes=tuple(notes))


def _tokens(text: str) -> list[str]:
    return text.lower().replace(",", " ").replace(";", " ").split()


def _polynomials(lines: Lines) -> Iterator[tuple[int, list[str]]]:
    """Each polynomial's first line and tokens. It ends at a semicolon, or else with its line."""
    has_semicolons = any(";" in line for _, line in lines)
    start, tokens = 0, list[str]()
    for number, line in lines:
        for place, piece in enumerate((line if has_semicolons else line + ";").split(";")):
            if place and tokens:
                yield start, tokens
                tokens = []
            start = start if tokens else number
            tokens += _tokens(piece)
    if tokens:
        # The last coefficient may have lost digits too.
        raise InputError(
            f"line {start}: the last polynomial has no ';', so the file may be cut short"
        )


def _token_values(field: FiniteField) -> dict[str, int]:
    if field.modulus:
        styles = ("{:x}", "{:02x}", "0x{:x}", "0x{:02x}")
        return {style.format(c): c for c in range(field.q) for style in styles}
    # The challenge's own files write 31 for 0.
    numbers = range(1 - field.q, field.q + (field.q > 2))
    return {format(c, style): c % field.q for c in numbers for style in ("d", "02d", "03d")}


def _evident_field(lines: Lines) -> FieldName:
    """One of the challenge's fields, or GF(16), if the coefficients are all of its elements."""
    seen, count = set(), 0
    for _, line in lines:
        seen.update(tokens := _tokens(line))
        count += len(tokens)
    if count >= _ENOUGH_TO_TELL:
        for q, style, spare in ((2, "d", ""), (16, "x", ""), (31, "d", "31"), (256, "02x", "")):
            if seen - {spare} == {format(c, style) for c in range(q)}:
                return FieldName(q)
    raise InputError("the file does not name its field; give it, as in --field 31")
