"""Choose a method and a number of guesses, by a model of this code's running time.

The model's constants are fixed, so that every machine chooses alike. benchmarks/solver_choice.py
holds its choices against measurements.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from mayolab._errors import InputError
from mayolab.estimators.series import degree_of, product_series
from mayolab.solvers.black_box import SPARE_ROWS
from mayolab.solvers.fields import FiniteField
from mayolab.solvers.hybrid import guess_range
from mayolab.solvers.linear import Algebra
from mayolab.solvers.macaulay import shape_of
from mayolab.solvers.monomials import column_count
from mayolab.solvers.native import WIDTH, kind_of, padded
from mayolab.solvers.polynomial_xl import SPARE_RELATIONS
from mayolab.solvers.wiedemann import Blocking

METHODS = ("elimination", "wiedemann", "polynomial-xl", "exhaustive")
ELIMINATION, WIEDEMANN, POLYNOMIAL_XL, EXHAUSTIVE = METHODS
XL_METHODS = (ELIMINATION, WIEDEMANN)
MOST_GUESSES_AT_ONCE = 2**13

# Multiplications in a nanosecond, in round figures for AVX2: in products, and in row operations.
_RATES = {
    "NIBBLE_FIELD": (240, 60),
    "BYTE_FIELD": (70, 35),
    "SMALL_PRIME": (130, 20),
    "LARGE_PRIME": (60, 20),
}
# Nanoseconds outside the products: for a system, a step of Wiedemann, and an entry of a matrix.
_PER_SYSTEM, _PER_STEP, _PER_ENTRY = 500_000, 300_000, 5


@dataclass(frozen=True)
class Effort:
    """Modelled multiplications in products, the time of everything else, and peak memory."""

    multiplications: int = 0
    other_nanoseconds: int = 0
    memory_bytes: int = 0

    def __add__(self, other: "Effort") -> "Effort":
        return Effort(
            self.multiplications + other.multiplications,
            self.other_nanoseconds + other.other_nanoseconds,
            max(self.memory_bytes, other.memory_bytes),
        )

    def __mul__(self, repeats: int) -> "Effort":
        return Effort(
            self.multiplications * repeats, self.other_nanoseconds * repeats, self.memory_bytes
        )

    def nanoseconds(self, rate: int) -> int:
        return self.multiplications // rate + self.other_nanoseconds


@dataclass(frozen=True)
class SolverPlan:
    """`columns` is the size of the matrix for one guess, after all reductions."""

    variables: int
    equations: int
    method: str
    guesses: int
    degree: int
    columns: int
    guess_count: int
    each_guess: Effort
    beforehand: Effort = Effort()

    @property
    def effort(self) -> Effort:
        """That of trying every guess."""
        return self.beforehand + self.each_guess * self.guess_count


def nominal_rate(field: FiniteField) -> int:
    return _RATES[kind_of(field)][0]


def measured_rate(algebra: Algebra) -> int:
    """Multiplications in a nanosecond on one of this machine's cores, from a small product."""
    left, right = np.ones((80, 192), np.uint8), np.ones((192, 2112), np.uint8)
    result, times = np.zeros((80, 2112), np.uint8), []
    # The thread's own clock leaves out other programs' time, but on some systems it is too coarse.
    for clock in (time.perf_counter_ns, time.thread_time_ns) * 4:
        start = clock()
        operands = result, None, 2112, left, right, None, 2112
        algebra.kernels.call("gf_multiply_add", *operands, 80, 192, 2112, 0, 1)
        times.append(clock() - start)
    return max(1, len(left) * right.size // min(filter(None, times), default=1))


@lru_cache(maxsize=1024)
def best_plan(
    variables: int,
    equations: int,
    field: FiniteField,
    memory_bytes: int,
    methods: tuple[str, ...] = METHODS,
    guesses: int | None = None,
) -> SolverPlan:
    """The fastest plan, of those that fit in memory if any does."""
    possible = guess_range(variables, equations)
    if guesses is not None and guesses not in possible:
        raise InputError(
            f"with {variables} variables and {equations} equations left, guesses must be from "
            f"{possible.start} to {possible.stop - 1}, not {guesses}"
        )

    def rank(plan: SolverPlan) -> tuple[bool, int]:
        return plan.effort.memory_bytes > memory_bytes, plan.effort.nanoseconds(nominal_rate(field))

    best = None
    # From the most guesses down, the matrices grow. Stop once one of them is too expensive.
    for count in reversed(possible) if guesses is None else [guesses]:
        plans = list(_plans(variables, equations, field, methods, count))
        best = min([*plans, *filter(None, [best])], key=rank, default=None)
        floors = [plan.each_guess.nanoseconds(nominal_rate(field)) for plan in plans]
        if best and floors and min(floors) > rank(best)[1]:
            break
    if best is None and guesses not in (None, variables):
        raise InputError(
            "exhaustive search guesses every variable, and polynomial XL at least one, "
            f"so {methods[0]} cannot be run with {guesses} guesses"
        )
    # Nothing else is possible for a system with no variable, or with fewer than two equations.
    return best or _exhaustive_plan(variables, equations, field)


def _plans(
    variables: int, equations: int, field: FiniteField, methods: tuple[str, ...], guesses: int
) -> Iterator[SolverPlan]:
    free, count = variables - guesses, field.q**guesses
    for method in methods:
        if method == EXHAUSTIVE and not free:
            yield _exhaustive_plan(variables, equations, field)
        elif method in XL_METHODS and free:
            degree = max(2, degree_of(free, equations))
            columns = shape_of(free + 1, equations, degree).standard
            effort = xl_effort(free, equations, field, degree, method)
            yield SolverPlan(variables, equations, method, guesses, degree, columns, count, effort)
        elif method == POLYNOMIAL_XL and guesses and free:
            yield _polynomial_plan(variables, equations, field, guesses)


def _exhaustive_plan(variables: int, equations: int, field: FiniteField) -> SolverPlan:
    size = (variables + 1) * (equations + 1)
    each = Effort(
        size * (variables + 1),
        2 * _PER_ENTRY * (size + WIDTH // 2),
        4 * MOST_GUESSES_AT_ONCE * size,
    )
    return SolverPlan(variables, equations, EXHAUSTIVE, variables, 0, 0, field.q**variables, each)


def xl_effort(
    variables: int, equations: int, field: FiniteField, degree: int, method: str, sequences: int = 1
) -> Effort:
    """That of one kernel of the Macaulay matrix of an affine system."""
    shape = shape_of(variables + 1, equations, degree)
    size, product = shape.standard, shape.rows * shape.weight
    set_up = Effort(2 * WIDTH * product, _PER_SYSTEM, shape.memory_bytes)
    if method == ELIMINATION:
        main = _elimination(size + SPARE_ROWS, size) + Effort(padded(size) * product)
    else:
        blocking = Blocking(size, product, sequences)
        overhead = 2 * _PER_SYSTEM + blocking.length * _PER_STEP * sequences**2
        row_operations = blocking.length * blocking.m**2 * (blocking.m + blocking.n) // 2
        overhead += row_operations // _RATES[kind_of(field)][1]
        main = Effort(blocking.multiplications, overhead, blocking.memory_bytes)
    return set_up + main + Effort(memory_bytes=set_up.memory_bytes + main.memory_bytes)


def cheapest_xl(
    variables: int,
    equations: int,
    field: FiniteField,
    degree: int,
    memory_bytes: int,
    methods: tuple[str, ...] = XL_METHODS,
) -> tuple[str, Effort]:
    """The faster method for one kernel, of those that fit in memory if any does."""
    efforts = [(each, xl_effort(variables, equations, field, degree, each)) for each in methods]
    rate = nominal_rate(field)
    return min(efforts, key=lambda e: (e[1].memory_bytes > memory_bytes, e[1].nanoseconds(rate)))


def _elimination(rows: int, columns: int) -> Effort:
    rank = min(rows, columns)
    multiplications = rows * rank * (2 * columns - rank) // 2
    return Effort(multiplications, _PER_ENTRY * rows * columns, 3 * rows * columns)


def _polynomial_plan(
    variables: int, equations: int, field: FiniteField, guesses: int
) -> SolverPlan:
    free = variables - guesses
    totals = islice(product_series((2, equations), (1, -free - 1)), equations + 2)
    standard: list[int] = []
    previous = 0
    for degree, total in enumerate(totals):
        is_over = bool(standard) and standard[-1] == 0
        standard.append(0 if is_over else max(0, total - previous))
        previous = total
        if degree >= 2 and total <= 1:
            break
    size = sum(standard)
    width = sum(n * column_count(guesses + 1, degree - j) for j, n in enumerate(standard))
    rows, columns = equations * column_count(free, degree - 2), column_count(free, degree) + width
    handling = Effort(0, degree * _PER_SYSTEM + 2 * _PER_ENTRY * rows * columns, 5 * rows * columns)
    height = size + SPARE_RELATIONS
    row_operations = height * size * (padded(min(size, 256)) + WIDTH) // 2
    each_guess = Effort(
        height * width + (size > 256) * height * size**2 // 2,
        row_operations // _RATES[kind_of(field)][1]
        + _PER_ENTRY * (height * size + degree * column_count(guesses + 1, degree))
        # Where the series ends in 1 or 0, all guesses or one in q leave a candidate to check.
        + (_PER_SYSTEM // field.q ** (1 - total) if total >= 0 else 0),
        height * width + 64 * height * size,
    )
    return SolverPlan(
        *(variables, equations, POLYNOMIAL_XL, guesses, degree, size, field.q**guesses),
        *(each_guess, _elimination(rows, columns) + handling),
    )
