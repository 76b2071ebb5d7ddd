"""Finite fields whose elements fit a byte: GF(p) for primes below 256, and GF(2^k) for k <= 8."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mayolab._errors import InputError, shorten, whole_number
from mayolab._fields import MODULI

Elements = NDArray[np.uint8]

_SUPPORTED = "the solvers work over GF(p) for primes below 256, and over GF(2^k) for k up to 8"
_ORDER = re.compile(r"(?:(?:gf|f)_?)?[({]?([0-9]{1,9})(?:(?:\^|\*\*)([0-9]{1,2}))?[)}]?", re.I)
_QUOTIENT = re.compile(r"(?i:gf|f)_?\(?2\)?\[([A-Za-z]\w*)\]/[(<]?([^()<>]+)[)>]?", re.A)


@dataclass(frozen=True)
class FiniteField:
    """An element is an integer below q. In GF(2^k) its bit i is the coefficient of x^i.

    `modulus` is written in the same way. It is 0 for a prime field, and by default that of MAYO
    and UOV for GF(16) and GF(256).

    >>> str(FiniteField(16)), int(FiniteField(31).times[5, 7])
    ('GF(2)[x] / x^4 + x + 1', 4)
    """

    q: int
    modulus: int = 0

    def __post_init__(self) -> None:
        q = whole_number("q", self.q)
        if not 2 <= q <= 256 or (q & q - 1 and any(q % d == 0 for d in range(2, q))):
            raise InputError(f"{_SUPPORTED}, not q = {q}")
        object.__setattr__(self, "q", q)
        is_extension = q > 2 and self.is_binary
        modulus = whole_number("the modulus", self.modulus) or MODULI.get(q, 0)
        object.__setattr__(self, "modulus", modulus if is_extension else 0)
        if is_extension and not q <= modulus < 2 * q:
            raise InputError(f"GF({q}) needs a modulus of degree {q.bit_length() - 1}")
        if not self.inverse[1:].all():
            raise InputError(f"{self} is not a field: its modulus is reducible")

    def __str__(self) -> str:
        if not self.modulus:
            return f"GF({self.q})"
        powers = [i for i in range(8, -1, -1) if self.modulus >> i & 1]
        return "GF(2)[x] / " + " + ".join({0: "1", 1: "x"}.get(i, f"x^{i}") for i in powers)

    @property
    def is_binary(self) -> bool:
        return self.q % 2 == 0

    @property
    def times(self) -> Elements:
        """The multiplication table."""
        return _tables(self.q, self.modulus)[0]

    @property
    def inverse(self) -> Elements:
        """The inverse of each element, and 0 for 0."""
        return _tables(self.q, self.modulus)[1]

    def add(self, x: Elements, y: Elements) -> Elements:
        return x ^ y if self.is_binary else ((x.astype(np.uint16) + y) % self.q).astype(np.uint8)

    def negative(self, x: Elements) -> Elements:
        return x if self.is_binary else self.times[self.q - 1][x]

    def subtract(self, x: Elements, y: Elements) -> Elements:
        return self.add(x, self.negative(y))

    def sum(self, x: Elements, axis: int) -> Elements:
        total = np.bitwise_xor.reduce(x, axis) if self.is_binary else x.sum(axis) % self.q
        return np.asarray(total, np.uint8)


@dataclass(frozen=True)
class FieldName:
    """A field as a text names it. `modulus` is 0 if it gives none."""

    q: int
    modulus: int = 0
    generator: str | None = None


def parse_field(text: str) -> FieldName:
    """Read 31, GF(31), GF(2^8) or GF(2)[a] / a^4 + a + 1.

    >>> parse_field("GF(2)[a] / a^4 + a + 1")
    FieldName(q=16, modulus=19, generator='a')
    """
    compact = "".join(text.split())
    if match := _ORDER.fullmatch(compact):
        return FieldName(int(match[1]) ** int(match[2] or 1))
    if match := _QUOTIENT.fullmatch(compact):
        name, terms = match[1], match[2].replace("**", "^").split("+")
        powers = {"1": 0, name: 1} | {f"{name}^{i}": i for i in range(100)}
        if set(terms) <= set(powers) and len({powers[term] for term in terms}) == len(terms):
            modulus = sum(1 << powers[term] for term in terms)
            return FieldName(1 << modulus.bit_length() - 1, modulus, name)
    raise InputError(
        f"a field is written as GF(31) or as GF(2)[a] / a^4 + a + 1, not {shorten(text.strip())}"
    )


@cache
def _tables(q: int, modulus: int) -> tuple[Elements, Elements]:
    elements = shifted = np.arange(q)
    if modulus:
        products = np.zeros((q, q), np.int64)
        for bit in range(q.bit_length() - 1):
            products ^= np.outer(shifted, elements >> bit & 1)
            shifted = shifted << 1 ^ (shifted >= q // 2) * modulus
    else:
        products = np.outer(elements, elements) % q
    return products.astype(np.uint8), np.argmax(products == 1, axis=1).astype(np.uint8)
