"""Typeset a formula in LaTeX that needs no package, and that MathJax sets too."""

import ast
import re

from mayolab.estimators.formulas import parsed

_GREEK = ("rho", "omega", "pi")
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def latex_formula(formula: str) -> str:
    r"""The formula in mathematics mode.

    >>> print(latex_formula("3 * rho * C(v + a, a)^2 / T1"))
    \frac{3 \cdot \rho \cdot {v + a \choose a}^{2}}{T_{1}}
    """
    return _set(parsed(formula), _SUM)


def _set(node: ast.expr, least_binding: int) -> str:
    text, binding = _with_binding(node)
    return text if binding >= least_binding else f"({text})"


def _with_binding(node: ast.expr) -> tuple[str, int]:
    """The node's LaTeX, and how tightly its outermost operator binds."""
    match node:
        case ast.Name(name):
            return _symbol(name), _ATOM
        case ast.UnaryOp(ast.USub(), operand):
            return f"-{_set(operand, _PRODUCT)}", _SUM
        case ast.BinOp(left, ast.Add(), right):
            return f"{_set(left, _SUM)} + {_set(right, _SUM)}", _SUM
        case ast.BinOp(left, ast.Sub(), right):
            return f"{_set(left, _SUM)} - {_set(right, _PRODUCT)}", _SUM
        case ast.BinOp(left, ast.Mult(), right):
            return rf"{_set(left, _PRODUCT)} \cdot {_set(right, _PRODUCT)}", _PRODUCT
        case ast.BinOp(left, ast.Div(), right):
            return rf"\frac{{{_set(left, _SUM)}}}{{{_set(right, _SUM)}}}", _POWER
        case ast.BinOp(left, ast.Pow(), right):
            return f"{_set(left, _ATOM)}^{{{_set(right, _SUM)}}}", _POWER
        case ast.Call(ast.Name(name), arguments):
            return _call(name, [_set(each, _SUM) for each in arguments]), _ATOM
    return ast.unparse(node), _ATOM


def _call(name: str, arguments: list[str]) -> str:
    inner = ", ".join(arguments)
    return {
        "C": "{" + r" \choose ".join(arguments) + "}",
        "sqrt": rf"\sqrt{{{inner}}}",
        "ceil": rf"\lceil {inner} \rceil",
        "log2": rf"\log_2({inner})",
    }.get(name, rf"\{name}({inner})")


def _symbol(name: str) -> str:
    stem, index = re.split(r"_|(?=\d)|$", name, maxsplit=1)
    letter = rf"\{stem}" if stem in _GREEK else stem if len(stem) == 1 else rf"\mathrm{{{stem}}}"
    return f"{letter}_{{{index}}}" if index else letter
