"""Counts that remember the formula which gave them, so that an explanation cannot drift."""

import ast
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from math import ceil, comb, isqrt, log2, pi
from types import CodeType
from typing import Any

Count = int | Fraction


def _sqrt(value: Count | float) -> Fraction:
    """To 64 binary places, as counts can be too large for a float."""
    return Fraction(isqrt(int(value * 2**128)), 2**64)


_FUNCTIONS = {
    "C": comb,
    "ceil": ceil,
    "log2": log2,
    "sqrt": _sqrt,
    "pi": pi,
    "min": min,
    "max": max,
}
_SCOPE: dict[str, Any] = {"__builtins__": {}, "Fraction": Fraction, **_FUNCTIONS}


class Derived:
    """A count, with its formula and the value of each symbol in that."""

    formula: str = ""
    symbols: Mapping[str, Count | float] = {}


class _DerivedInteger(int, Derived):
    pass


class _DerivedFraction(Fraction, Derived):
    pass


def counted(formula: str, /, **symbols: Count | float) -> Count:
    """Evaluate exactly a formula in + - * / ^, C(a, b), ceil, log2, sqrt, pi, min and max.

    >>> columns = counted("C(v + a, a)", v=64, a=2)
    >>> columns, columns.formula
    (2145, 'C(v + a, a)')
    """
    value = eval(_compiled(formula), _SCOPE, symbols)
    is_whole = not isinstance(value, float) and value.denominator == 1
    count = _DerivedInteger(value.numerator) if is_whole else _DerivedFraction(value)
    count.formula, count.symbols = formula, symbols
    return count


def whole(formula: str, /, **symbols: Count | float) -> int:
    """`counted`, for a formula whose value is an integer."""
    count = counted(formula, **symbols)
    assert isinstance(count, int)
    return count


def parsed(formula: str) -> ast.expr:
    return ast.parse(formula.replace("^", "**"), mode="eval").body


class _ExactDivision(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            node.left = ast.Call(ast.Name("Fraction", ast.Load()), [node.left], [])
        return node


@cache
def _compiled(formula: str) -> CodeType:
    tree = ast.Expression(_ExactDivision().visit(parsed(formula)))
    return compile(ast.fix_missing_locations(tree), formula, "eval")
