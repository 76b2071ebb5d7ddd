"""Merz and Ran's predicted corank for a Schur shape with any number of columns.

For column lengths a_1 >= ... >= a_L it is the coefficient of the product of x_i^(a_i+L-i) in

    prod (1+x_i)^(v+a_i)  *  prod over i < j of (x_i - x_j)  *  K,
    K = prod over i <= j of (1 - x_i x_j)^m.

K is symmetric. Written in Schur functions, K = sum of k(mu) s_mu, and the corank is the sum of
k(mu) det[C(v+a_i, a_i - i - (mu_j - j))]. A partition mu is held as the set of its mu_j - j.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from math import comb

Positions = tuple[int, ...]
_MOST_STEPS = 150_000


def is_within_reach(shape: tuple[int, ...]) -> bool:
    """Whether `corank` takes at most a fraction of a second."""
    length, longest = len(shape), shape[0]
    return comb(length + longest, length) * length * (length + longest) <= _MOST_STEPS


def corank(v: int, m: int, shape: tuple[int, ...]) -> int:
    """The predicted corank of two or more columns. At 1 or less, only the oil space is left.

    >>> corank(9, 9, (4, 0)), corank(9, 9, (4, 1))
    (49, -212)
    """
    length, last = len(shape), shape[-1]
    cofactors = _cofactors(v, m, shape[:-1])
    return sum(_entry(v, last, length, place) * value for place, value in cofactors.items())


def _entry(v: int, a: int, row: int, place: int) -> int:
    return comb(v + a, a - row - place) if a - row >= place else 0


@lru_cache(maxsize=64)
def _cofactors(v: int, m: int, rows: tuple[int, ...]) -> dict[int, int]:
    """What multiplies each entry of the determinant's last row, summed over the partitions."""
    length = len(rows) + 1
    places = range(-length, rows[0])
    minors: dict[Positions, int] = {(): 1}
    # From the bottom row up, as row i is zero past the place a_i - i: that keeps the minors few.
    for row, a in reversed(list(enumerate(rows, 1))):
        entries = {place: _entry(v, a, row, place) for place in range(-length, a - row + 1)}
        minors = {
            chosen: (-1) ** (length - row - 1)
            * sum(
                sign * entries[place] * minors.get(rest, 0)
                for sign, place, rest in _removals(chosen)
            )
            for chosen in combinations(entries, length - row)
        }
    cofactors = dict.fromkeys(places, 0)
    for chosen, coefficient in _schur_coefficients(m, length, places.stop).items():
        if coefficient:
            for sign, place, rest in _removals(chosen):
                cofactors[place] += sign * coefficient * minors[rest]
    return cofactors


def _removals(chosen: Positions) -> Iterator[tuple[int, int, Positions]]:
    """(sign, place, the other places) for Laplace's expansion along the last row."""
    for i, place in enumerate(chosen):
        yield 1 - 2 * (i & 1), place, chosen[:i] + chosen[i + 1 :]


@lru_cache(maxsize=32)
def _schur_coefficients(m: int, length: int, longest: int) -> dict[Positions, int]:
    """k(mu) for the partitions with at most `length` parts, none larger than `longest`.

    K = exp(-m sum of (p_r^2 + p_2r) / 2r), so |mu| k(mu) is the coefficient of s_mu in
    -m sum of (p_r^2 + p_2r) K. Multiplying by the power sum p_r moves one position up by r
    (Murnaghan and Nakayama's rule).
    """
    empty = sum(range(-length, 0))
    k: dict[Positions, int] = {}
    times_power_sum: dict[Positions, dict[int, int]] = {}
    for chosen in sorted(combinations(range(-length, longest), length), key=sum):
        size = sum(chosen) - empty
        once: dict[int, int] = {}
        twice = 0
        for sign, r, smaller in _moves_down(chosen, -length):
            if (size - r) % 2 == 0:
                once[r] = once.get(r, 0) + sign * k[smaller]
            if size % 2 == 0:
                twice += sign * times_power_sum[smaller].get(r, 0)
        times_power_sum[chosen] = once
        k[chosen] = 0 if size % 2 else -m * (twice + sum(once.values())) // size if size else 1
    return k


def _moves_down(chosen: Positions, lowest: int) -> Iterator[tuple[int, int, Positions]]:
    """(sign, distance, result) for each move of one position to a lower one that is free."""
    for i, place in enumerate(chosen):
        for j in range(i, -1, -1):
            sign = 1 - 2 * (i - j & 1)
            before, after = chosen[:j], chosen[j:i] + chosen[i + 1 :]
            for free in range(chosen[j - 1] + 1 if j else lowest, chosen[j]):
                yield sign, place - free, (*before, free, *after)
