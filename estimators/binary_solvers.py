"""Solvers for quadratic systems over GF(2) alone. They count bit operations."""

from collections.abc import Iterator
from math import comb

from mayolab.estimators.formulas import counted, whole
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.work import Strategy, Work, system_text


def gray_code(variables: int, equations: int, optimiser: Optimiser) -> Iterator[Strategy]:
    """Exhaustive search in 4 log2(N) 2^N bit operations, which Grover's algorithm cannot use.

    Source: Bouillaguet et al. (2010), as CryptographicEstimators gives it.
    """
    if optimiser.prices.q == 2:
        work = Work(
            bit_operations=counted("2^N * 4", N=variables),
            repeats=counted("log2(max(2, N))", N=variables),
            memory_bits=whole("M * C(N + 1, 2)", M=equations, N=variables),
            label=f"Exhaustive search by Gray code over {variables} variables",
            reference="fast-exhaustive-search",
        )
        yield Strategy(work)


def dinur(variables: int, equations: int, optimiser: Optimiser) -> Iterator[Strategy]:
    """Dinur's polynomial method, which splits the variables into k and N - k.

    With B the sum of C(N-k, i) over i <= k + 3, it takes 8 (k+1) B bits of memory and
    16 log2(N) 2^k B + k N 2^(N-k) + 2^(N-2k+1) (C(N+1, 2) + 1) bit operations.
    Source: Dinur (Eurocrypt 2021), as CryptographicEstimators gives it.
    """
    n, prices = variables, optimiser.prices
    if prices.q != 2 or n < 3:
        return

    def floor(least: int, most: int) -> float:
        largest_term = comb(n - most, min(least + 3, (n - most) // 2))
        return prices.of(
            Work(bit_operations=(16 * largest_term << least) + (least * n << n - most))
        )

    for k in optimiser.promising(1, (n - 1) // 2, floor):
        points = term = 1
        for i in range(1, k + 4):
            term = term * (n - k - i + 1) // i
            points += term
        interpolation = Work(
            repeats=counted("16 * log2(N)", N=n),
            bit_operations=whole("2^k * B", k=k, B=points),
            memory_bits=whole("8 * (k + 1) * B", k=k, B=points),
            label="Interpolating the probabilistic polynomials from B points",
        )
        evaluation = "k * N * 2^(N - k) + 2^(N - 2 * k + 1) * (C(N + 1, 2) + 1)"
        work = Work(
            bit_operations=whole(evaluation, N=n, k=k),
            memory_bits=interpolation.memory_bits,
            parts=(interpolation,),
            label=f"Dinur's algorithm on {system_text(n, equations)}",
            reference="dinur",
        )
        yield Strategy(work, {"split": k})
