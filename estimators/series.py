"""Power series with exact integer coefficients."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from math import comb

from mayolab._errors import InputError, whole_number

MAX_SYSTEM_SIZE = 4096


def product_series(*factors: tuple[int, int]) -> Iterator[int]:
    """The coefficients of the product of (1 - t^step)^power over the (step, power) pairs.

    Differentiating gives d c[d] = -sum of power * step * (c[d-step] + c[d-2 step] + ...),
    so with running sums a coefficient takes one multiplication for each factor.

    >>> list(islice(product_series((2, 3), (1, -3)), 5))  # (1 + t)^3
    [1, 3, 3, 1, 0]
    """
    powers: Counter[int] = Counter()
    for step, power in factors:
        powers[step] += power
    terms = [(step, -power * step, [1]) for step, power in powers.items() if power]
    yield 1
    for d in count(1):
        total = 0
        for step, weight, sums in terms:
            if d >= step:
                total += weight * sums[d - step]
        coefficient = total // d
        for step, _, sums in terms:
            sums.append(coefficient + sums[d - step] if d >= step else coefficient)
        yield coefficient


def coefficients(length: int, *factors: tuple[int, int]) -> list[int]:
    """The first coefficients of `product_series`."""
    return list(islice(product_series(*factors), length))


def operating_degree(variables: int, equations: int) -> int:
    """XL's degree without guessing: the least d >= 1 with [t^d] (1-t^2)^M / (1-t)^(N+1) <= 0.

    It exists only for N < M. Source: MAYO's round-2 specification, section 5.4.

    >>> operating_degree(49, 64)
    14
    """
    variables, equations = checked_system(variables, equations)
    if variables >= equations:
        raise InputError(
            f"XL has an operating degree only with fewer variables than equations, "
            f"not {variables} and {equations}"
        )
    return degree_of(variables, equations)


def checked_system(variables: int, equations: int) -> tuple[int, int]:
    """A user's system size as plain integers, within the limits."""
    sizes = whole_number("variables", variables), whole_number("equations", equations)
    for name, size, least in zip(("variables", "equations"), sizes, (0, 1), strict=True):
        if not least <= size <= MAX_SYSTEM_SIZE:
            raise InputError(f"{name} must be from {least} to {MAX_SYSTEM_SIZE}, not {size}")
    return sizes


def degree_of(variables: int, equations: int) -> int:
    """`operating_degree` for arguments that are known to be good."""
    # Rounding up to a power of two lets calls share a table.
    return _degrees(equations, min(equations, 1 << variables.bit_length()))[variables]


@lru_cache(maxsize=2**16)
def with_field_equations(variables: int, equations: int, q: int) -> tuple[int, int]:
    """XL's degree D and its columns when every exponent is kept below q, for N < M.

    The columns are [t^D] T for T = ((1-t^q) / (1-t))^N / (1-t), and D is the least d >= 1 with
    [t^d] T ((1-t^2) / (1-t^(2q)))^M <= 0. Source: Yang and Chen's series.

    >>> with_field_equations(12, 16, 3)
    (5, 5096)
    """
    # The recurrence of `product_series`, written out, as this is the estimators' inner loop.
    # It keeps the running sums c[d] + c[d - step] + ... for the steps 1, 2, q and 2q.
    n, m = variables, equations
    ones, twos, qs, double_qs = 1, [0, 1], [0] * (q - 1) + [1], [0] * (2 * q - 1) + [1]
    # Past degree N (q-1) there are no further monomials.
    for degree in range(1, max(1, n * (q - 1)) + 1):
        by_two, by_q, by_double_q = twos[degree - 1], qs[degree - 1], double_qs[degree - 1]
        total = (n + 1) * ones - 2 * m * by_two - q * (n * by_q - 2 * m * by_double_q)
        coefficient = total // degree
        if coefficient <= 0:
            break
        ones += coefficient
        twos.append(coefficient + by_two)
        qs.append(coefficient + by_q)
        double_qs.append(coefficient + by_double_q)
    terms = range(min(variables, degree // q) + 1)
    signed = (
        (-1) ** i * comb(variables, i) * comb(variables + degree - q * i, variables) for i in terms
    )
    return degree, sum(signed)


@lru_cache(maxsize=4096)
def _degrees(equations: int, length: int) -> tuple[int, ...]:
    """The operating degrees for 0, 1, ... variables, in one walk.

    With b = M - N - 1 the series is c = (1+t)^M (1-t)^b. The degree never falls as N grows, so the
    walk holds just c[d] and c[d+1], and steps in d or in N with one recurrence for each.
    """
    degrees = []
    d, here, after = 0, 1, 1
    for b in range(equations - 1, equations - 1 - length, -1):
        while after > 0:
            d += 1
            following = (equations - b) * after + (d - 1 - equations - b) * here
            here, after = after, following // (d + 1)
        degrees.append(d + 1)
        if b:
            here = ((equations + b - d) * here - (d + 1) * after) // (2 * b)
            after += here
    return tuple(degrees)
