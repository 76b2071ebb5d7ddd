"""What an attack does, in exact counts. Nothing here knows a price.

A name that starts with `log2_` holds a logarithm, as a float; every other number is a count.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor, inf, lgamma, log, log2

from mayolab.estimators.formulas import Count as Count
from mayolab.estimators.formulas import counted, whole

Settings = Mapping[str, int | float | str | bool | list[int]]

# Block Wiedemann makes three passes of matrix-vector products.
WIEDEMANN_PASSES = 3
_LN_2 = log(2)


@dataclass(frozen=True, slots=True)
class Elimination:
    """Dense linear algebra: rows * columns * min(rows, columns)^(omega - 2) operations.

    `omega` is the exponent that the attack's source uses; a cost model may overrule it. The
    operations are field multiplications, or bit operations if the matrix is `binary`.
    """

    rows: int
    columns: int
    omega: float
    binary: bool = False

    def log2_operations(self, omega: float | None = None) -> float:
        rank = max(1, min(self.rows, self.columns))
        size = self.rows * max(1, self.columns)
        return log2_count(size) + ((omega or self.omega) - 2) * log2(rank)


@dataclass(frozen=True, slots=True, kw_only=True)
class Work:
    """`repeats` times: for each of `guesses` candidates, do these operations and all `parts`.

    Grover's algorithm speeds up `guesses`, and not `repeats`. A multiplication is a multiply-add
    in GF(q); `sparse_multiplications` are those of one Wiedemann pass. `memory_bits` is what this
    node's own operations work in. `label` says what the node does, for `mayolab explain`, and
    `reference` is the bibliography's key for a method that is not the attack's own.

    >>> Work(guesses=16, multiplications=5, parts=(Work(sparse_multiplications=1),)).total()
    128
    """

    repeats: Count = 1
    guesses: Count = 1
    multiplications: Count = 0
    sparse_multiplications: Count = 0
    elimination: Elimination | None = None
    hashes: Count = 0
    bit_operations: Count = 0
    memory_bits: int = 0
    parts: tuple["Work", ...] = ()
    label: str = field(default="", compare=False)
    reference: str | None = field(default=None, compare=False)

    def references(self) -> set[str]:
        return set(filter(None, [self.reference])).union(*(p.references() for p in self.parts))

    def peak_memory_bits(self) -> int:
        return max([self.memory_bits, *(part.peak_memory_bits() for part in self.parts)])

    def total(self) -> Count:
        """All field multiplications, with three Wiedemann passes and the sources' omega."""
        own = self.multiplications + WIEDEMANN_PASSES * self.sparse_multiplications
        if self.elimination and not self.elimination.binary:
            own += count_from_log2(self.elimination.log2_operations())
        return self.repeats * self.guesses * (own + sum(part.total() for part in self.parts))


@dataclass(frozen=True, slots=True)
class Strategy:
    """One way to run an attack. Of two that cost the same, the one of lower `rank` is reported."""

    work: Work
    settings: Settings = field(default_factory=dict)
    note: str | None = None
    rank: int = 0


def element_bits(q: int) -> int:
    """The bits that store one element of GF(q)."""
    return (q - 1).bit_length()


def wiedemann(columns: int, row_weight: Count, q: int) -> Work:
    """Find a kernel vector of a sparse matrix: row_weight * columns^2 multiplications a pass."""
    return Work(
        sparse_multiplications=counted("rho * W^2", W=columns, rho=row_weight),
        memory_bits=memory_of(columns, q),
        label="Block Wiedemann on W columns, with rho entries in a row",
    )


def system_text(variables: int, equations: int) -> str:
    """A system's size in words, for labels."""
    sizes = {"equation": equations, "variable": variables}
    return " in ".join(f"{count} {word}{'s' * (count != 1)}" for word, count in sizes.items())


def memory_of(elements: int, q: int) -> int:
    return whole("elements * bits", elements=elements, bits=element_bits(q))


def power(q: int, exponent: int) -> int:
    return whole("q^g", q=q, g=exponent)


def guessing(q: int, exponent: int, *parts: Work, label: str = "") -> Work:
    """Do the parts for each value of so many guessed elements of GF(q)."""
    return Work(guesses=power(q, exponent), parts=parts, label=label)


def log2_count(count: Count) -> float:
    """The logarithm of a count of any size; minus infinity for 0."""
    if not count:
        return -inf
    if isinstance(count, int) or not isinstance(count, Fraction):
        return log2(count)
    return log2(count.numerator) - log2(count.denominator)


def log2_binomial(a: int, b: int) -> float:
    """log2 C(a, b) to a float's precision, for bounds."""
    return (lgamma(a + 1) - lgamma(b + 1) - lgamma(a - b + 1)) / _LN_2


def count_from_log2(log2_value: float) -> int:
    """The integer nearest to 2^log2_value, to a float's precision, without overflow."""
    if log2_value < 52:
        return round(float(2**log2_value))
    shift = floor(log2_value) - 52
    return round(float(2 ** (log2_value - shift))) << shift


def log2_add(log2_x: float, log2_y: float) -> float:
    """log2(x + y).

    >>> log2_add(3.0, 3.0), log2_add(-inf, 5000.0)
    (4.0, 5000.0)
    """
    if log2_x < log2_y:
        log2_x, log2_y = log2_y, log2_x
    if log2_y == -inf or log2_x == inf:
        return log2_x
    return log2_x + log2(1 + 2 ** (log2_y - log2_x))
