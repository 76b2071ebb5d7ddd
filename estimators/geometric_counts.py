"""The geometric forgery's conditions and counts at one point. geometric.py looks for the point.

The symbols are those of docs/reference/attacks.md.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from math import comb
from typing import NamedTuple

from mayolab.estimators.formulas import counted, whole
from mayolab.estimators.optimiser import Prices
from mayolab.estimators.solvers import log2_solving, solve
from mayolab.estimators.work import (
    Count,
    Elimination,
    Strategy,
    Work,
    element_bits,
    guessing,
    memory_of,
    system_text,
)
from mayolab.params.problems import WhippingStructure

_OMEGA = 2.81
_INNER = "Inner: solving the blocks and the last system, for each guess"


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
        inner = [_times(count, b, prices, "Blocks") for b, count in Counter(blocks).items()]
        inner.append(last_system(self.b0, self.l, self.g, prices))
        settings: dict[str, int | str | list[int]] = {"mode": "generic", "d": self.d}
        if self.structure is None:
            known = (self.g + sum(blocks[i + 1 :]) for i in range(len(blocks)))
            inner.append(
                _evaluations(
                    sum(substitution(m - self.d, f) for f in known),
                    q,
                    "Sub: substituting into the blocks",
                )
            )
            search = guessing(q, self.g, *inner, label=_INNER)
        else:
            settings |= {"mode": "structural", "a": self.structure.a, "h": self.h}
            search = Work(
                guesses=whole("q^(h - u)", q=q, h=self.h, u=self.structure.u),
                parts=(
                    guessing(q, self.g, *inner, label=_INNER),
                    end_game(self.structure, self.h, q),
                ),
                label="Trying solutions of the reduced system until End succeeds",
            )
        setup = [
            _times(b, sum(blocks[i + 1 :]), prices, "Setup") for i, b in enumerate(blocks[:-1])
        ]
        if self.b0:
            setup.append(_times(self.b0, sum(blocks) + self.l, prices, "Setup"))
        settings |= {"guesses": self.g, "b0": self.b0, "l": self.l, "blocks": list(blocks)}
        return Strategy(
            Work(
                guesses=attempts(self.d, q),
                parts=(*setup, search),
                label="The attack on d targets at once" if self.d else "The attack on one target",
            ),
            settings,
        )


def substitution(equations: int, f: int) -> int:
    """One block's share of Sub, with f variables already known. It rises with f."""
    return 2 * equations - 1 + (_ev(f) + (equations - f) * (2 * f - 1) if f else 0)


def attempts(d: int, q: int) -> Count:
    """How often the whole attack runs when d equations are left to luck and to many targets."""
    return counted("q^d / (d * (q - 1))", q=q, d=d) if d else 1


def small_system(variables: int, equations: int, prices: Prices) -> Work:
    """S(N, M): the cheaper of the model's solvers and exhaustive search."""
    search = _exhaustive(variables, equations, prices)
    if prices.of(search) < log2_solving(variables, equations, prices):
        return search
    return solve(variables, equations, prices).work


@lru_cache(maxsize=2**17)
def log2_small_system(variables: int, equations: int, prices: Prices) -> float:
    exhaustive = prices.of(_exhaustive(variables, equations, prices))
    return min(exhaustive, log2_solving(variables, equations, prices))


def last_system(b0: int, l: int, g: int, prices: Prices) -> Work:
    """Last: a quadratic system in b0 - l variables or, if l = b0, a linear one and g checks."""
    if b0 > l:
        return small_system(b0 - l, b0 - l + g, prices)
    formula = "2 * b0^3 + b0^2 + g * (b0^2 + 2 * b0)" if b0 else "g"
    return _evaluations(whole(formula, b0=b0, g=g), prices.q, "Last: a linear system and g checks")


@lru_cache(maxsize=2**17)
def log2_last(b0: int, l: int, g: int, prices: Prices) -> float:
    if b0 > l:
        return log2_small_system(b0 - l, b0 - l + g, prices)
    return prices.of(last_system(b0, l, g, prices))


@lru_cache(maxsize=2**16)
def log2_end(structure: Structure, h: int, prices: Prices) -> float:
    return prices.of(end_game(structure, h, prices.q))


@lru_cache(maxsize=2**14)
def end_game(structure: Structure, h: int, q: int) -> Work:
    """End = G LA(z,u) + q^(s-z) (LA(R,c) + 2^(y-R) S2(c-y, e r))."""
    _, u, r, w = structure
    e, z = element_bits(q), h - w
    s = min(z, u)
    c, rows = e * (u - s), e * (w - r)
    y = min(rows, c)
    binary_system = Work()
    if r and c > y:
        binary_system = Work(
            guesses=whole("2^N", N=c - y), bit_operations=counted("4 * max(1, log2(N))", N=c - y)
        )
    elif r:
        binary_system = Work(bit_operations=whole("e * r", e=e, r=r))
    over_bits = Work(
        repeats=counted("1 / q^(z - s)", q=q, z=z, s=s),
        label="End: the equations that are linear over GF(2)",
        elimination=Elimination(rows, c, _OMEGA, binary=True),
        memory_bits=rows * c,
        parts=(
            replace(
                binary_system,
                repeats=counted("1 / 2^(R - y)", R=rows, y=y),
                label="End: the last r equations",
            ),
        ),
    )
    return Work(
        elimination=Elimination(z, u, _OMEGA),
        memory_bits=z * u * e,
        parts=(over_bits,),
        label="End: the linear equations",
    )


def _times(count: int, size: int, prices: Prices, stage: str) -> Work:
    label = f"{stage}: systems of size {size}"
    return Work(repeats=count, parts=(_square_system(size, prices),), label=label)


@lru_cache(maxsize=4096)
def _square_system(size: int, prices: Prices) -> Work:
    return small_system(size, size, prices)


def _exhaustive(variables: int, equations: int, prices: Prices) -> Work:
    """q^N M ev(N) operations. The author has CryptographicEstimators' lower counts."""
    n, m, q = variables, equations, prices.q
    label = f"Exhaustive search on {system_text(n, m)}"
    plain = _evaluations(whole("M * (N^2 + 2 * N - 1)", M=m, N=n), q, label)
    if not prices.model.authors:
        return replace(plain, guesses=whole("q^N", q=q, N=n))
    if n == m == 1:
        return Work(guesses=q, multiplications=1, label=label)
    choices = [replace(plain, guesses=whole("q^(N - 1)", q=q, N=n), multiplications=m)]
    if n > 1:
        per_point = counted("log2(N) / log2(q) / 2", N=n, q=q)
        choices.append(replace(plain, guesses=whole("q^N", q=q, N=n), multiplications=per_point))
    return min(choices, key=prices.of)


def _evaluations(multiplications: int, q: int, label: str) -> Work:
    # Each multiplication reads one stored coefficient.
    memory_bits = memory_of(multiplications, q)
    return Work(multiplications=multiplications, memory_bits=memory_bits, label=label)


def _ev(x: int) -> int:
    return x * x + 2 * x - 1
