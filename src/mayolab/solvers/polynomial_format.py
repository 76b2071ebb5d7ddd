"""Polynomials as people write them: x^2 + 3*x*y = 1, one to a line or between commas."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, NoReturn

import numpy as np

from mayolab._errors import InputError, shorten
from mayolab.solvers.fields import FieldName, FiniteField
from mayolab.solvers.system import MAX_VARIABLES, QuadraticSystem, check_size

NAME = r"[^\W\d]\w*(?:\[[0-9]+\]|\([0-9]+\))?"
_TOKEN = re.compile(rf"0[xX][0-9a-fA-F]+\b|[0-9]+|{NAME}|\*\*|==|\S")
_TYPESET = {
    "\u2212": "-",
    "\u2013": "-",
    "\u00b7": "*",
    "\u00d7": "*",
    "\u00b2": "^2",
    "\u00b3": "^3",
}
_SEPARATORS = frozenset(",;[]")
_MOST_DIGITS, _MOST_NESTING = 1000, 50

# The coefficient of each monomial, which is a sorted tuple of at most two variables' names.
Terms = dict[tuple[str, ...], int]


class _Token(NamedTuple):
    text: str
    line: int


def read_polynomials(
    lines: Sequence[tuple[int, str]], name: FieldName | None, variables: Sequence[str] = ()
) -> QuadraticSystem:
    """The system in numbered lines. Unless `variables` lists them, they are sorted by name."""
    if name is None:
        raise InputError("the field is missing; add a first line such as 'field: GF(31)'")
    if name.q > 2 and name.q & name.q - 1 == 0 and name.generator is None:
        example = "a^8 + a^4 + a^3 + a + 1" if name.q == 256 else "a^4 + a + 1"
        raise InputError(
            f"polynomials over GF({name.q}) need its modulus and the name of its generator, "
            f"as in 'field: GF(2)[a] / {example}'"
        )
    if name.generator in variables:
        raise InputError(f"{name.generator} is both a variable and the field's generator")
    parser = _Parser(FiniteField(name.q, name.modulus), name.generator, variables)
    polynomials = [parser.equation(tokens) for tokens in _equations(lines)]
    return system_of(parser.field, variables or sorted(parser.seen, key=_by_number), polynomials)


def system_of(
    field: FiniteField, names: Sequence[str], polynomials: Sequence[Terms]
) -> QuadraticSystem:
    check_size(len(names), len(polynomials))
    one, place = len(names), {name: i for i, name in enumerate(names)}
    rows = np.zeros((len(polynomials), (one + 1) * (one + 2) // 2), np.uint8)
    for row, terms in zip(rows, polynomials, strict=True):
        for monomial, coefficient in terms.items():
            low, high, *_ = sorted([*(place[name] for name in monomial), one, one])
            row[high * (high + 1) // 2 + low] = coefficient
    return QuadraticSystem(field, rows, tuple(names))


def _by_number(name: str) -> list[tuple[int, str]]:
    """A key that puts x2 before x10."""
    pieces = re.split(r"([0-9]+)", name)
    return [(len(piece) * (i % 2), piece) for i, piece in enumerate(pieces)]


def _equations(lines: Sequence[tuple[int, str]]) -> Iterator[list[_Token]]:
    """An equation ends at a separator, or at the end of a line unless it plainly goes on."""
    has_separators = any("," in line or ";" in line for _, line in lines)
    tokens: list[_Token] = []
    depth = 0
    for number, line in lines:
        texts = _TOKEN.findall(line.translate(str.maketrans(_TYPESET)))
        goes_on = bool(tokens) and (depth > 0 or tokens[-1].text in ("+", "-", "*", "="))
        if tokens and not goes_on and texts[0] not in (*_SEPARATORS, "*", "="):
            # A leading minus could start an equation, or continue one. So could a plus.
            if texts[0] == ("-" if has_separators else "+"):
                raise InputError(
                    f"line {number}: it is unclear whether this continues the line before; "
                    f"move the {texts[0]} to the end of that line, or end it with a comma"
                )
            if texts[0] != "+":
                yield tokens
                tokens = []
        for text in texts:
            depth += (text == "(") - (text == ")")
            if text not in _SEPARATORS:
                tokens.append(_Token(text, number))
            elif tokens:
                yield tokens
                tokens, depth = [], 0
    if tokens:
        yield tokens


class _Parser:
    """Recursive descent. Python's own parser fails on sums of a few thousand terms."""

    def __init__(self, field: FiniteField, generator: str | None, variables: Sequence[str]) -> None:
        self.field, self._generator, self._is_declared = field, generator, bool(variables)
        self.seen = set(variables)
        self._times: list[list[int]] = field.times.tolist()
        self._minus_one = 1 if field.is_binary else field.q - 1

    def equation(self, tokens: list[_Token]) -> Terms:
        self._tokens = [_Token("", tokens[-1].line), *reversed(tokens)]
        self._last = tokens[0]
        terms = self._sum(0)
        if self._takes("=", "=="):
            self._add(terms, self._sum(0), self._minus_one)
        if extra := self._take():
            is_factor = extra == "(" or extra[0].isalnum()
            self._fail(
                f"{'a * is missing before' if is_factor else 'cannot read'} {shorten(extra)}"
            )
        return terms

    def _take(self) -> str:
        self._last = self._tokens.pop() if len(self._tokens) > 1 else self._tokens[0]
        return self._last.text

    def _takes(self, *texts: str) -> bool:
        return self._tokens[-1].text in texts and bool(self._take())

    def _fail(self, problem: str) -> NoReturn:
        raise InputError(f"line {self._last.line}: {problem}")

    def _sum(self, depth: int) -> Terms:
        total: Terms = {}
        while True:
            product, sign = None, 1
            while product is None or self._takes("*"):
                while self._takes("+", "-"):
                    sign = self._times[sign][self._minus_one if self._last.text == "-" else 1]
                factor = self._power(depth)
                product = factor if product is None else self._multiply(product, factor)
            self._add(total, product, sign)
            if self._tokens[-1].text not in ("+", "-"):
                return total

    def _power(self, depth: int) -> Terms:
        base = self._atom(depth)
        if not self._takes("^", "**"):
            return base
        if not re.fullmatch(r"[0-9]{1,9}", text := self._take()):
            self._fail(f"an exponent must be a whole number, not {shorten(text)}")
        result: Terms = {(): 1}
        for bit in bin(int(text))[2:]:
            result = self._multiply(result, result)
            result = self._multiply(result, base) if bit == "1" else result
        return result

    def _atom(self, depth: int) -> Terms:
        text = self._take()
        if text == "(":
            if depth == _MOST_NESTING:
                self._fail(f"brackets are nested more than {_MOST_NESTING} deep")
            terms = self._sum(depth + 1)
            if not self._takes(")"):
                self._fail("a ) or a * is missing")
            return terms
        if text[:1].isascii() and text[:1].isdigit():
            return {(): self._number(text)}
        if text == self._generator:
            return {(): 2 if self.field.q > 2 else 1}
        if text not in self.seen:
            if not re.fullmatch(NAME, text):
                self._fail(
                    f"cannot read {shorten(text)}" if text else "the polynomial is unfinished"
                )
            if self._is_declared:
                self._fail(f"{shorten(text)} is not among the variables")
            if len(self.seen) == MAX_VARIABLES:
                self._fail(f"the limit is {MAX_VARIABLES:,} variables")
            self.seen.add(text)
        return {(text,): 1}

    def _number(self, text: str) -> int:
        if len(text) > _MOST_DIGITS:
            self._fail(f"a number has over {_MOST_DIGITS:,} digits")
        is_hexadecimal, q = text[:2].lower() == "0x", self.field.q
        value = int(text, 16 if is_hexadecimal else 10)
        if self.field.modulus and value >= (q if is_hexadecimal else 2):
            self._fail(
                f"{shorten(text)} is ambiguous or too large in GF({q}); write a polynomial in "
                f"{self._generator}, or its bits in hexadecimal, as in 0x{q - 1:x}"
            )
        return value % q

    def _add(self, total: Terms, terms: Terms, factor: int) -> None:
        q, is_binary, times = self.field.q, self.field.is_binary, self._times[factor]
        for monomial, coefficient in terms.items():
            x, y = total.get(monomial, 0), times[coefficient]
            total[monomial] = x ^ y if is_binary else (x + y) % q

    def _multiply(self, left: Terms, right: Terms) -> Terms:
        total: Terms = {}
        for monomial, coefficient in left.items():
            products = {tuple(sorted(monomial + other)): c for other, c in right.items()}
            if max(map(len, products)) > 2:
                self._fail("the equations must be quadratic, but a term has degree 3 or more")
            self._add(total, products, coefficient)
        return total
