"""Figures recorded from CryptographicEstimators, and that tool's way of counting XL.

benchmarks/cryptographic_estimators_figures.py recorded them, and describes the format.
"""

import json
from dataclasses import dataclass
from functools import cache
from math import comb, log2
from pathlib import Path

from mayolab import parameter_set
from mayolab.estimators.series import product_series
from mayolab.params import ParameterSet

RECORDED = Path(__file__).parents[1] / "estimators" / "cryptographic_estimators.jsonl"
# Over GF(2) these count bit operations. Everything else counts multiplications.
_BITWISE = ("Bjorklund", "DinurFirst", "DinurSecond", "ExhaustiveSearch")


@dataclass(frozen=True)
class Figure:
    """`part` is "scheme" for an attack, or the system that the MQ estimator was given."""

    params: ParameterSet
    part: str
    algorithm: str
    log2_gates: float
    settings: dict

    def __repr__(self):
        return f"{self.algorithm} ({self.part}) on {self.params}: {self.log2_gates:.2f}"


def log2_multiplication(q):
    return log2(2 * log2(q) ** 2 + log2(q))


@cache
def records():
    return [json.loads(line) for line in RECORDED.read_text().splitlines()]


@cache
def figures(algorithm=None):
    """Every finite figure, or one algorithm's, at mayolab's price for a multiplication."""
    if algorithm:
        return [figure for figure in figures() if figure.algorithm == algorithm]
    found = []
    for record in records():
        params = parameter_set(record["set"])
        for part in ("scheme", "forgery", "reconciliation"):
            for name, value in record[part].items():
                cost, settings = value if isinstance(value, list) else (value, {})
                if isinstance(cost, float):
                    price = (
                        0 if params.q == 2 and name in _BITWISE else log2_multiplication(params.q)
                    )
                    found.append(Figure(params, part, name, cost + price, settings))
    return found


def reduced(variables, equations):
    """The tool takes any system with spare variables through Thomae and Wolf's reduction."""
    if variables <= equations:
        return variables, equations
    left = equations + 1 - variables // equations
    return (left, left) if left > 1 else (equations, equations)


@cache
def unguessed_xl(variables, equations, q):
    """The tool's sparse and dense XL. The field equations lower the degree, and not the columns."""
    series = product_series(
        (q, variables), (1, -variables - 1), (2, equations), (2 * q, -equations)
    )
    degree = next(d for d, coefficient in enumerate(series) if coefficient <= 0)
    log2_columns, price = log2(comb(variables + degree, degree)), log2_multiplication(q)
    sparse = log2(3 * comb(variables + 2, 2)) + 2 * log2_columns
    return price + sparse, price + log2(equations) + 2.81 * log2_columns


def their_xl(variables, equations, q):
    """It never guesses every variable."""
    return min(
        (variables - free) * log2(q) + min(unguessed_xl(free, equations, q))
        for free in range(1, min(variables, equations - 1) + 1)
    )
