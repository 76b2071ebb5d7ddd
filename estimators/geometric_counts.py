"""The geometric forgery's conditions and counts at one point. geometric.py looks for the point.

The symbols are those of docs/reference/attacks.md.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb, log2
from typing import NamedTuple

from mayolab.estimators.optimiser import Prices
from mayolab.estimators.solvers import log2_solving, solve
from mayolab.estimators.work import Count, Elimination, Strategy, Work, element_bits
from mayolab.params.problems import WhippingStructure

_OMEGA = 2.81


class Structure(NamedTuple):
    """What the structural mode gains from the whipping, for one choice of a."""

    a: int
    u: int
    r: int
    w: int


def structures(whipping: WhippingStructure, m: int) -> list[Structure]:
    k, n, consecutive_exponents = whipping
    found = []
    if consecutive_exponents:
        for a in range(max(0, 2 * (n - m) - 4) + 1):
            r = 2 * a + comb(a, 2)
            found.append(Structure(a, 2 * k + a, r, 2 * k + a + r))
    elif n - m >= 2:
        for a in range(k + 1 if n - m > 2 else 1):
            r = k * a - comb(a, 2)
            found.append(Structure(a, 2 * k + a, r, min(m, r + 3 * k + 2 * a)))
    return [each for each in found if max(each.u, each.r) <= each.w <= m]


@dataclass(frozen=True, kw_only=True)
class Point:
    """A choice of every setting. Without a `structure` it is the generic mode, and h = 0."""

    d: int
    g: int
    b0: int
    l: int
    blocks: tuple[int, ...]
    structure: Structure | None = None
    h: int = 0

    def strategy(self, m: int, prices: Prices) -> Strategy:
        """Setup + q^(g+h-u) Inner + q^(h-u) End, or Setup + q^g (Inner + Sub), per attempt."""
        q, blocks = prices.q, self.blocks
        inner = [_times(count, b, prices) for b, count in Counter(blocks).items()]
        inner.append(last_system(self.b0, self.l, self.g, prices))
        settings: dict[str, int | str | list[int]] = {"mode": "generic", "d": self.d}
        if self.structure is None:
            known = (self.g + sum(blocks[i + 1 :]) for i in range(len(blocks)))
            inner.append(_evaluations(sum(substitution(m - self.d, f) for f in known), q))
            search = Work(guesses=q**self.g, parts=tuple(inner))
        else:
            settings |= {"mode": "structural", "a": self.structure.a, "h": self.h}
            parts = Work(guesses=q**self.g, parts=tuple(inner)), end_game(self.structure, self.h, q)
            search = Work(guesses=q ** (self.h - self.structure.u), parts=parts)
        setup = [_times(b, sum(blocks[i + 1 :]), prices) for i, b in enumerate(blocks[:-1])]
        if self.b0:
            setup.append(_times(self.b0, sum(blocks) + self.l, prices))
        settings |= {"guesses": self.g, "b0": self.b0, "l": self.l, "blocks": list(blocks)}
        return Strategy(Work(guesses=attempts(self.d, q), parts=(*setup, search)), settings)


def substitution(equations: int, f: int) -> int:
    """One block's share of Sub, with f variables already known. It rises with f."""
    return 2 * equations - 1 + (_ev(f) + (equations - f) * (2 * f - 1) if f else 0)


def attempts(d: int, q: int) -> Count:
    """How often the whole attack runs when d equations are left to luck and to many targets."""
    return Fraction(q**d, d * (q - 1)) if d else 1


def small_system(variables: int, equations: int, prices: Prices) -> Work:
    """S(N, M): the cheaper of the model's solver and exhaustive search."""
    exhaustive = _exhaustive(variables, equations, prices.q)
    if prices.of(exhaustive) < log2_solving(variables, equations, prices):
        return exhaustive
    return solve(variables, equations, prices).work


@lru_cache(maxsize=2**17)
def log2_small_system(variables: int, equations: int, prices: Prices) -> float:
    exhaustive = prices.of(_exhaustive(variables, equations, prices.q))
    return min(exhaustive, log2_solving(variables, equations, prices))


def last_system(b0: int, l: int, g: int, prices: Prices) -> Work:
    """Last: a quadratic system in b0 - l variables or, if l = b0, a linear one and g checks."""
    if b0 > l:
        return small_system(b0 - l, b0 - l + g, prices)
    return _evaluations(2 * b0**3 + b0**2 + g * (_ev(b0) + 1) if b0 else g, prices.q)


def end_game(structure: Structure, h: int, q: int) -> Work:
    """End = G LA(z,u) + q^(s-z) (LA(R,c) + 2^(y-R) S2(c-y, e r))."""
    _, u, r, w = structure
    e, z = element_bits(q), h - w
    s = min(z, u)
    c, rows = e * (u - s), e * (w - r)
    y = min(rows, c)
    binary_system = Work()
    if r and c > y:
        binary_system = Work(guesses=2 ** (c - y), bit_operations=Fraction(4 * max(1, log2(c - y))))
    elif r:
        binary_system = Work(bit_operations=e * r)
    over_bits = Work(
        repeats=Fraction(1, q ** (z - s)),
        elimination=Elimination(rows, c, _OMEGA, binary=True),
        memory_bits=rows * c,
        parts=(Work(repeats=Fraction(1, 2 ** (rows - y)), parts=(binary_system,)),),
    )
    return Work(elimination=Elimination(z, u, _OMEGA), memory_bits=z * u * e, parts=(over_bits,))


def _times(count: int, size: int, prices: Prices) -> Work:
    return Work(repeats=count, parts=(_square_system(size, prices),))


@lru_cache(maxsize=4096)
def _square_system(size: int, prices: Prices) -> Work:
    return small_system(size, size, prices)


def _exhaustive(variables: int, equations: int, q: int) -> Work:
    return _evaluations(equations * _ev(variables), q, guesses=q**variables)


def _evaluations(multiplications: int, q: int, guesses: int = 1) -> Work:
    # Each multiplication reads one stored coefficient.
    memory_bits = multiplications * element_bits(q)
    return Work(guesses=guesses, multiplications=multiplications, memory_bits=memory_bits)


def _ev(x: int) -> int:
    return x * x + 2 * x - 1
