"""The linear generator of a sequence of matrices: Coppersmith's block Berlekamp-Massey algorithm.

For m by n matrices a_t, let A be the n by m series of their transposes. A row (g, r) of polynomials
has order t if its residual g A + r is 0 modulo X^t, and nominal degree d if deg g <= d and
deg r < d. Then f_j = g_(d-j) satisfies the sum over j of a_(i+j) f_j = 0 for 0 <= i < t - d.

A basis of m + n such rows is taken from one order to the next: rows of lower degree clear the next
coefficient of the other rows' residuals, and are then multiplied by X. That only moves a row's
starting point, so a step is two dense products. For a sequence from a matrix of size N, the whole
costs about N^2 (m + n) (m + 2n) / 2n multiplications.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mayolab.solvers.linear import Algebra, Elements, identity
from mayolab.solvers.native import WIDTH, aligned_zeros


def initial_basis(terms: Elements) -> dict[str, Any]:
    """The basis of order 0. `terms[j, t]` is column j of a_t; m and n are multiples of 64.

    Row i has been multiplied by X `shifts[i]` times. Coefficient t of its residual is at
    t - shifts[i], and coefficient k of its g at length + k - shifts[i].
    """
    n, length, m = terms.shape
    residuals, generators = aligned_zeros(n + m, length, m), aligned_zeros(n + m, 2 * length + 2, n)
    residuals[:n], residuals[n:, 0] = terms, identity(m)
    generators[:n, length] = identity(n)
    shifts = np.zeros(n + m, np.int64)
    return {"order": 0, "shifts": shifts, "residuals": residuals, "generators": generators}


def raise_order(algebra: Algebra, basis: dict[str, Any]) -> Iterator[None]:
    """Take the basis to the end of the sequence, in place. It is whole whenever this yields."""
    residuals, generators, shifts = basis["residuals"], basis["generators"], basis["shifts"]
    count, length, m = residuals.shape
    n, rows = count - m, np.arange(count)
    for t in range(basis["order"], length):
        degrees = shifts + (rows >= n)
        by_degree = np.argsort(degrees, kind="stable")
        discrepancies = residuals[by_degree, t - shifts[by_degree]]
        # The pivots of the transpose are the first independent rows, and `rest` gives the others.
        echelon = algebra.echelon(discrepancies.T)
        pivots, others = by_degree[echelon.pivots], by_degree[echelon.free]
        combinations = np.ascontiguousarray(echelon.rest.T)
        if combinations.any():
            for array, first, span in (
                (residuals, t, length - t),
                (generators, length, int(degrees[pivots].max()) + 1),
            ):
                _, places, size = array.shape
                starts = (rows * places + first - shifts) * (size // WIDTH)
                memory = array.reshape(-1, WIDTH)
                algebra.subtract_rows(
                    memory, starts[others], combinations, starts[pivots], span * size
                )
        shifts[pivots] += 1
        basis["order"] = t + 1
        yield


def generator_of(basis: dict[str, Any]) -> Elements:
    """The n rows of least degree. `result[i, j]` is the vector f_j of row i."""
    generators, shifts = basis["generators"], basis["shifts"]
    count, length, m = basis["residuals"].shape
    n = count - m
    degrees = shifts + (np.arange(count) >= n)
    chosen = np.argsort(degrees, kind="stable")[:n]
    result = np.zeros((n, degrees[chosen].max() + 1, n), np.uint8)
    for f, row in zip(result, chosen, strict=True):
        g = generators[row, length - shifts[row] :][: degrees[row] + 1]
        f[: len(g)] = g[::-1]
    return result
