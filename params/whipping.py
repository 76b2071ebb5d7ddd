"""Round 3's whipping tables, for any k. E_ij is multiplication by z^Z[i][j].

Z is symmetric, and its upper triangle holds each of 0 to k(k+1)/2 - 1 once. The matrix (z^Z[i][j])
must be MDS: no minor of any size may vanish modulo f(z). A polynomial here is an int that holds
the coefficient of z^i, from GF(2), in bit i.
"""

import hashlib
import struct
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, combinations, count
from math import comb
from operator import itemgetter, lshift, sub, xor

from mayolab._errors import InputError
from mayolab._progress import Progress, tracked

Exponents = tuple[tuple[int, ...], ...]

# The submitters publish tables for these k. No published vector covers another.
SUBMITTERS_K = (5, 10, 11, 12)
# For each k, the first trial of `rule_table` that is MDS. None is known for k = 13.
FIRST_TRIALS = {1: 0, 2: 0, 3: 1, 4: 0, 5: 7, 6: 137, 7: 547, 8: 2568, 9: 741}
FIRST_TRIALS |= {10: 2_510_240, 11: 18_919_249, 12: 102_740_205}
# A table has C(2k, k) - 1 minors: ten million for k = 13, and four times as many for each next k.
MAX_MDS_K = 13


def from_triangle(k: int, entries: Iterable[int]) -> Exponents:
    """The symmetric table whose upper triangle holds the entries, row by row."""
    table = [[0] * k for _ in range(k)]
    for (i, j), entry in zip(_places(k), entries, strict=True):
        table[i][j] = table[j][i] = entry
    return tuple(map(tuple, table))


def triangle(table: Exponents) -> list[int]:
    return [table[i][j] for i, j in _places(len(table))]


def _places(k: int) -> list[tuple[int, int]]:
    return [(i, j) for i in range(k) for j in range(i, k)]


def rule_table(k: int, trial: int) -> Exponents:
    """One trial of the rule that we reconstructed, which gives all four of the submitters' tables.

    The indices are sorted by 32-bit words of SHAKE128("MAYO_k_trial").

    >>> rule_table(3, 1)
    ((4, 1, 2), (1, 5, 0), (2, 0, 3))
    """
    size = comb(k + 1, 2)
    stream = hashlib.shake_128(b"MAYO_%d_%d" % (k, trial)).digest(4 * size)
    words = struct.unpack(f"<{size}I", stream)
    return from_triangle(k, sorted(range(size), key=words.__getitem__))


@cache
def default_table(k: int) -> Exponents:
    """The rule's table where one is known, and otherwise that of the repair search."""
    return rule_table(k, FIRST_TRIALS[k]) if k in FIRST_TRIALS else _repaired_table(k)


def _repaired_table(k: int) -> Exponents:
    """Start from trial 0, and swap entries until no 2 by 2 minor vanishes.

    Step j takes the first such minor. Two words of SHAKE128("MAYO_k_repair_j") choose one of its
    entries and any other entry. The swap is kept unless more minors vanish in the rows that it
    changes. Signatures depend on this procedure, so it must never change.
    """
    table, places = [list(row) for row in rule_table(k, 0)], _places(k)

    def swap(i: int, j: int, a: int, b: int) -> None:
        first, second = table[i][j], table[a][b]
        table[i][j] = table[j][i] = second
        table[a][b] = table[b][a] = first

    def repeats(rows: set[int]) -> int:
        pairs = ((a, b) for a in rows for b in range(k) if b not in rows or b > a)
        return sum(k - len(set(map(sub, table[a], table[b]))) for a, b in pairs)

    for step in count():
        minor = equal_differences(table)
        if minor is None:
            break
        stream = hashlib.shake_128(b"MAYO_%d_repair_%d" % (k, step)).digest(8)
        corner, other = struct.unpack("<2I", stream)
        move = (minor[corner % 2], minor[2 + corner // 2 % 2], *places[other % len(places)])
        before = repeats(set(move))
        swap(*move)
        if repeats(set(move)) > before:
            swap(*move)
    return tuple(map(tuple, table))


def equal_differences(table: Sequence[Sequence[int]]) -> tuple[int, int, int, int] | None:
    """The rows and columns of the first 2 by 2 minor that vanishes whatever f(z) is, if any."""
    for a, b in combinations(range(len(table)), 2):
        differences = list(map(sub, table[a], table[b]))
        if len(set(differences)) < len(table):
            last = next(c for c, each in enumerate(differences) if each in differences[:c])
            return a, b, differences.index(differences[last]), last
    return None


def checked_table(k: int, given: Sequence[Sequence[int]] | Sequence[int]) -> Exponents:
    """A user's table, from its k rows or its upper triangle, if no f(z) could fail to suit it."""
    size = comb(k + 1, 2)
    flat = [entry for entry in given if isinstance(entry, int)]
    rows = tuple(tuple(row) for row in given if not isinstance(row, int))
    if len(flat) == len(given) == size:
        rows = from_triangle(k, flat)
    elif flat or [len(row) for row in rows] != [k] * k:
        raise InputError(
            f"whipping must be {k} rows of {k} exponents, or the {size} of the upper triangle"
        )
    if rows != tuple(zip(*rows, strict=True)):
        raise InputError("the whipping table must be symmetric")
    if sorted(triangle(rows)) != list(range(size)):
        raise InputError(f"the whipping table's upper triangle must hold 0 to {size - 1} once each")
    if minor := equal_differences(rows):
        raise InputError(
            "the whipping table is not MDS: the minor of rows {} and {} and columns {} and {} "
            "vanishes (counting from 0)".format(*minor)
        )
    return rows


def table_origin(table: Exponents) -> str:
    """Who stands behind a table: "submitters", "reconstructed-rule", "repair-search" or "user"."""
    k = len(table)
    if table != default_table(k):
        return "user"
    if k in SUBMITTERS_K:
        return "submitters"
    return "reconstructed-rule" if k in FIRST_TRIALS else "repair-search"


ORIGIN_SENTENCES = {
    "submitters": "The whipping table is the MAYO submitters' own for this k.",
    "reconstructed-rule": "The whipping table is not the submitters': it follows our "
    "reconstruction of their rule, which gives their tables for k = 5, 10, 11 and 12.",
    "repair-search": "The whipping table is neither the submitters' nor their rule's: it comes "
    "from our repair search, as the rule gives no known table for k above 12.",
    "user": "The whipping table was given with the set, and is not the submitters'.",
}


def checkable_size(k: int) -> int:
    """The size of the largest minors that are checked: k up to the limit, and less past it."""
    if k <= MAX_MDS_K:
        return k
    totals = accumulate(comb(k, size) ** 2 for size in range(1, k + 1))
    return sum(total <= 2**21 for total in totals)


def vanishing_minor(
    table: Exponents, modulus: int, largest: int, progress: Progress | None = None
) -> tuple[int, ...] | None:
    """The rows of a minor of at most `largest` rows that the irreducible `modulus` divides.

    The minors of a set of rows follow from those without its last row, by Laplace expansion.
    """
    k, bits = len(table), modulus.bit_length()
    if largest > checkable_size(k):
        raise InputError(f"the MDS property can be checked in full only up to k = {MAX_MDS_K}")

    def expand(rows: tuple[int, ...], smaller: list[int]) -> Iterator[tuple[int, ...]]:
        terms = (
            map(lshift, without(smaller), column(table[rows[-1]]))
            for without, column in _expansion(k, len(rows))
        )
        minors = list(next(terms))
        for term in terms:
            minors = list(map(xor, minors, term))
        # z is a unit, so a minor whose terms span fewer bits than the modulus is no multiple of it.
        shifted = (minor // (minor & -minor) for minor in minors if minor.bit_length() >= bits)
        if not all(minors) or not all(_remainder(each, modulus) for each in shifted):
            yield rows
        for row in range(rows[-1] + 1, k if len(rows) < largest else 0):
            yield from expand((*rows, row), minors)

    first_rows = tracked(progress, range(k)[::-1], "whipping minors")
    return next((rows for row in first_rows for rows in expand((row,), [1])), None)


@cache
def _expansion(k: int, size: int) -> list[tuple["itemgetter[tuple[int, ...]]", ...]]:
    """For each place in a set of columns: pick the minor without that column, and its entry."""
    index = {columns: i for i, columns in enumerate(combinations(range(k), size - 1))}
    # The first set is repeated, since itemgetter gives a tuple only for two items or more.
    sets = [*combinations(range(k), size), tuple(range(size))]
    return [
        (
            itemgetter(*(index[columns[:p] + columns[p + 1 :]] for columns in sets)),
            itemgetter(*(columns[p] for columns in sets)),
        )
        for p in range(size)
    ]


def is_singular(table: Exponents, modulus: int) -> bool:
    """Whether the irreducible `modulus` divides the determinant, by Gaussian elimination."""
    rows = [[_remainder(1 << exponent, modulus) for exponent in row] for row in table]
    while rows:
        (pivot, *top), *others = sorted(rows, key=lambda row: row[0] == 0)
        if pivot == 0:
            return True
        rows = [
            [
                _remainder(_product(entry, pivot) ^ _product(above, first), modulus)
                for entry, above in zip(rest, top, strict=True)
            ]
            for first, *rest in others
        ]
    return False


def _product(a: int, b: int) -> int:
    product = 0
    for bit in bin(b)[2:]:
        product = product << 1 ^ a if bit == "1" else product << 1
    return product


def _remainder(a: int, modulus: int) -> int:
    bits = modulus.bit_length()
    while (excess := a.bit_length() - bits) >= 0:
        a ^= modulus << excess
    return a
