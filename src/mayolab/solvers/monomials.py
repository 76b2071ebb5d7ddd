"""Number the monomials of one degree. With `exterior`, squares are zero: monomials are subsets."""

from functools import lru_cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from mayolab.solvers.linear import Indices


def column_count(variables: int, degree: int, exterior: bool = False) -> int:
    """The number of monomials of a degree."""
    if degree <= 0:
        return int(degree == 0)
    return comb(variables if exterior else variables + degree - 1, degree)


def column_of(monomials: Indices, exterior: bool = False) -> Indices:
    """Number monomials, given as sorted variables on the last axis, in reverse lexicographic order.

    >>> column_of(np.array([[0, 0], [0, 1], [1, 1], [0, 2]])).tolist()
    [0, 1, 2, 3]
    """
    total = np.zeros(monomials.shape[:-1], np.int64)
    variables = range(int(monomials.max(initial=0)) + 1)
    for place in range(monomials.shape[-1]):
        earlier = np.array([column_count(v, place + 1, exterior) for v in variables])
        total += earlier[monomials[..., place]]
    return total


@lru_cache(maxsize=64)
def times_variable(variables: int, degree: int, exterior: bool = False) -> NDArray[np.int32]:
    """For each monomial of degree - 1 and each variable, the column of their product.

    A product that is zero gets the column after the last, and an extra last row keeps it there.
    """
    lower = all_monomials(variables, degree - 1, exterior)
    zero = column_count(variables, degree, exterior)
    table = np.full((len(lower) + 1, variables), zero, np.int32)
    for variable in range(variables):
        product = np.sort(np.insert(lower, 0, variable, axis=1), axis=1)
        survives = (lower != variable).all(axis=1) if exterior else slice(None)
        table[:-1, variable][survives] = column_of(product[survives], exterior)
    return table


def times_quadratic(variables: int, degree: int, exterior: bool = False) -> NDArray[np.int32]:
    """For each monomial of degree - 2 and each quadratic one, the column of their product."""
    low, high = all_monomials(variables, 2, exterior).T
    once = times_variable(variables, degree - 1, exterior)[:-1]
    return np.ascontiguousarray(times_variable(variables, degree, exterior)[once[:, low], high])


@lru_cache(maxsize=64)
def all_monomials(variables: int, degree: int, exterior: bool = False) -> NDArray[np.int16]:
    """Every monomial of a degree, in the order of `column_of`."""
    if degree == 0:
        return np.zeros((1, 0), np.int16)
    lower = all_monomials(variables, degree - 1, exterior)
    blocks = [
        np.insert(
            lower[: column_count(last + 1 - exterior, degree - 1, exterior)], degree - 1, last, 1
        )
        for last in range(variables)
    ]
    return np.concatenate(blocks)
