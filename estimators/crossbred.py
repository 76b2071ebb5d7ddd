"""Joux and Vitse's Crossbred algorithm, which beats XL over the smallest fields.

Linear algebra at degree D finds polynomials of degree at most d in k of the variables. Then each
guess of the others leaves a small system to linearise. Source: as CryptographicEstimators gives it.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from math import comb, inf, log2
from operator import mul

from mayolab.estimators.formulas import whole
from mayolab.estimators.optimiser import SMALL_FIELD, Optimiser, Prices
from mayolab.estimators.series import coefficients, product_series
from mayolab.estimators.work import (
    Elimination,
    Strategy,
    Work,
    element_bits,
    guessing,
    log2_add,
    memory_of,
)

OMEGA = 2.81
# Over larger fields, XL or polynomial XL is cheaper for all but toy systems.
LARGEST_FIELD = SMALL_FIELD
# With more candidates it wins only at costs above level 5, and takes long to optimise.
_LARGEST_LOG2_SEARCH = 400


def strategies(variables: int, equations: int, optimiser: Optimiser) -> Iterator[Strategy]:
    """Each choice of (d, k) that can win, with the best number of variables guessed beforehand."""
    q = optimiser.prices.q
    if q <= LARGEST_FIELD and variables * log2(q) <= _LARGEST_LOG2_SEARCH:
        # Where Crossbred wins, d = 2 gains only on large systems, and d = 3 a tenth of a bit.
        for d in (1, 2) if variables >= 64 else (1,):
            yield from _at_degree(variables, equations, d, optimiser)


def _at_degree(variables: int, equations: int, d: int, optimiser: Optimiser) -> Iterator[Strategy]:
    """Preprocessing costs more as k or the variables grow, so both are found by bisection."""
    prices = optimiser.prices
    q, log2_q = prices.q, log2(prices.q)

    @cache
    def preprocessing(k: int) -> tuple[float, int]:
        """Its least cost, and the variables that are then left unguessed."""
        inner, best = Optimiser(prices, optimiser.log2_gates), (inf, 0)

        def floor(least: int, most: int) -> float:
            log2_once = _log2_preprocessing(least, equations, k, d, prices)
            return prices.guessing((variables - most) * log2_q, log2_once)

        for n in inner.promising(k, variables, floor):
            best = min(best, (floor(n, n), n))
            inner.log2_gates = min(inner.log2_gates, best[0])
        return best

    def floor(least: int, most: int) -> float:
        log2_check = _log2_linearising(equations, least, d, prices)
        log2_search = prices.guessing((variables - most) * log2_q, log2_check)
        if optimiser.rules_out_cost(log2_search):
            return log2_search
        return log2_add(log2_search, preprocessing(least)[0])

    # The k variables must not be solved for at a degree below d already.
    most_k = min(variables, equations - 1)
    least_k = next((k for k in range(1, most_k + 1) if len(_ranks(k, equations, q)) > d), None)
    for k in optimiser.promising(least_k, most_k, floor) if least_k else ():
        yield _strategy(variables, preprocessing(k)[1], equations, k, d, prices)


def _strategy(variables: int, n: int, equations: int, k: int, d: int, prices: Prices) -> Strategy:
    """q^(N-n) (min(W^omega, 3 C(k+d,d) C(n+2,2) W^2) + q^(n-k) M L^omega) multiplications."""
    q, shape = prices.q, degree_and_columns(n, equations, k, d, prices.q)
    assert shape
    dense, sparse = _eliminations(n, k, d, *shape, q)
    if prices.of(sparse) < prices.of(dense):
        count = "C(k + d, d) * C(n + 2, 2) * W^2"
        once = Work(
            sparse_multiplications=whole(count, k=k, d=d, n=n, W=shape[1]),
            memory_bits=memory_of(sparse.memory_bits // element_bits(q), q),
            label="Block Wiedemann on the W monomials of degree above d in k of the n variables",
        )
    else:
        once = dense
    label = f"Guessing all but k = {k} variables"
    search = guessing(q, n - k, _linearising(equations, k, d, q), label=label)
    work = Work(parts=(once, search), label="Preprocessing, then search", reference="crossbred")
    label = f"Crossbred on {equations} equations in {variables} variables"
    settings = {"degree": shape[0], "guesses": variables - n, "kept": k, "kept_degree": d}
    return Strategy(guessing(q, variables - n, work, label=label), settings, rank=variables - n)


def _eliminations(n: int, k: int, d: int, degree: int, columns: int, q: int) -> tuple[Work, Work]:
    """The dense way, and the sparse, which finds and keeps the new polynomials one by one."""
    bits, polynomials = element_bits(q), comb(k + d, d)
    dense = Work(
        elimination=Elimination(columns, columns, OMEGA),
        memory_bits=columns**2 * bits,
        label="Eliminating the monomials of degree above d in k of the variables",
    )
    return dense, Work(
        sparse_multiplications=polynomials * comb(n + 2, 2) * columns**2,
        memory_bits=polynomials * _monomials(n, q, degree)[degree] * bits,
    )


def _linearising(equations: int, k: int, d: int, q: int) -> Work:
    """The factor M lets the cost rise a little with more equations, so bounds can miss 0.2 bit."""
    size = _monomials(k, q, d)[d]
    return Work(
        repeats=equations,
        elimination=Elimination(size, size, OMEGA),
        memory_bits=size**2 * element_bits(q),
        label="Linearising what is left, counted once for each equation",
    )


@lru_cache(maxsize=2**16)
def _log2_linearising(equations: int, k: int, d: int, prices: Prices) -> float:
    return prices.of(_linearising(equations, k, d, prices.q))


@lru_cache(maxsize=2**18)
def _log2_preprocessing(n: int, equations: int, k: int, d: int, prices: Prices) -> float:
    shape = degree_and_columns(n, equations, k, d, prices.q)
    return min(map(prices.of, _eliminations(n, k, d, *shape, prices.q))) if shape else inf


@lru_cache(maxsize=2**18)
def degree_and_columns(n: int, equations: int, k: int, d: int, q: int) -> tuple[int, int] | None:
    """The least D that gives enough new polynomials, and W, the monomials to eliminate.

    Let T_n = ((1-t^q) / (1-t))^n and H_n = T_n ((1-t^2) / (1-t^(2q)))^M, and write S[<=D] for the
    sum of S's coefficients up to D. D is at least XL's degree for k variables, and
    sum over i <= d of H_k[i] T_(n-k)[<=D-i] >= H_n[<=D] + H_k[<=d].

    >>> degree_and_columns(24, 24, 8, 1, 2)
    (3, 532)
    """
    kept, whole_system = _coranks(k, equations, q), _coranks(n, equations, q)
    if kept[-1] > 0:
        return None
    ranks, last = _ranks(k, equations, q)[: d + 1], len(whole_system) - 1
    guessed = _monomials(n - k, q, last)

    def low_part(series: tuple[int, ...], degree: int) -> int:
        total: int = sum(map(mul, series, reversed(guessed[degree - d : degree + 1])))
        return total

    degrees = range(max(2, d + 1, len(kept) - 1), last + 1)
    index = bisect_left(
        degrees, True, key=lambda D: low_part(ranks, D) >= whole_system[D] + kept[d]
    )
    if index == len(degrees):
        return None
    degree = degrees[index]
    low_monomials = low_part(_ranks(k, 0, q, d), degree)
    return degree, max(1, _monomials(n, q, degree)[degree] - low_monomials)


@lru_cache(maxsize=2**14)
def _coranks(n: int, equations: int, q: int) -> tuple[int, ...]:
    """H_n[<=D], as far as the first that is not positive."""
    series = product_series((q, n), (1, -n - 1), (2, equations), (2 * q, -equations))
    found = []
    for corank in islice(series, equations + 2):
        found.append(corank)
        if corank <= 0:
            break
    return tuple(found)


@lru_cache(maxsize=2**14)
def _ranks(n: int, equations: int, q: int, last: int = 0) -> tuple[int, ...]:
    """The coefficients of H_n while they are positive; with no equations, of T_n up to `last`."""
    sums = _coranks(n, equations, q) if equations else _monomials(n, q, last)[: last + 1]
    ranks = [after - before for before, after in zip((0, *sums), sums, strict=False)]
    end = next((i for i, rank in enumerate(ranks) if rank <= 0), len(ranks))
    return tuple(ranks[:end])


def _monomials(n: int, q: int, last: int) -> tuple[int, ...]:
    """T_n[<=D], at least up to D = last. Rounding the length up lets calls share a table."""
    return _monomial_table(n, q, 1 << max(last, 31).bit_length())


@lru_cache(maxsize=2**11)
def _monomial_table(n: int, q: int, length: int) -> tuple[int, ...]:
    return tuple(coefficients(length, (q, n), (1, -n - 1)))
