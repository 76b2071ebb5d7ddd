"""Write out, step by step, how a cost model prices a tree of work.

Each step's value is what the model gave, and its formula is the one that computed the count.
"""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf, log2

from mayolab.estimators.cost_models import CostModel
from mayolab.estimators.formulas import Count, Derived, parsed
from mayolab.estimators.optimiser import Prices
from mayolab.estimators.work import Work, log2_count

_MOST_DIGITS = 7


@dataclass(frozen=True)
class Equation:
    """symbol = formula = the same with numbers = value. `label` starts a new stage of the work."""

    symbol: str
    formula: str
    numbers: Mapping[str, str]
    value: str
    label: str = ""

    @property
    def filled(self) -> str:
        """The formula with each symbol's number in its place."""
        return _substituted(self.formula, self.numbers)


def derive(work: Work, prices: Prices) -> list[Equation]:
    """The steps to the gates in `work`, which are named `gates`, and then to its `memory`."""
    derivation = _Derivation(prices)
    derivation.gates(work, "gates")
    memory = _Formula()
    largest = max(_nodes(work), key=lambda node: node.memory_bits).memory_bits or 1
    text = memory.count(largest, "S")
    derivation.add("memory", text, memory, number_text(largest), "Memory, in bits")
    return derivation.steps


def number_text(value: Count | float) -> str:
    """A number in full if it is short, and otherwise as a power of two.

    >>> number_text(2145), number_text(3**50), number_text(Fraction(100, 3))
    ('2145', '2^79.25', '33.3333')
    """
    if value == int(value) and abs(value) < 10**_MOST_DIGITS:
        return str(int(value))
    if -10 <= log2_count(abs(Fraction(value))) < 16:
        return f"{float(value):.6g}"
    return power_text(log2_count(Fraction(value)))


def power_text(log2_value: float) -> str:
    return "0" if log2_value == -inf else f"2^{log2_value:.2f}"


def _nodes(work: Work) -> Iterator[Work]:
    yield work
    for part in work.parts:
        yield from _nodes(part)


def _substituted(formula: str, texts: Mapping[str, str]) -> str:
    class Substitute(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return parsed(texts[node.id]) if node.id in texts else node

    return ast.unparse(Substitute().visit(parsed(formula))).replace(" ** ", "^")


@dataclass
class _Formula:
    """The symbols of one formula, as it is put together from those of several counts."""

    numbers: dict[str, str] = field(default_factory=dict)
    derived: dict[str, Count] = field(default_factory=dict)

    def symbol(self, name: str, text: str) -> str:
        """The name, or a variation of it if it already stands for another number."""
        while self.numbers.setdefault(name, text) != text:
            name += "1"
        return name

    def count(self, count: Count, name: str) -> str:
        """A count's own formula; for a bare number, the number or `name`."""
        if not isinstance(count, Derived) or not count.formula:
            text = number_text(count)
            return text if text.isdigit() else self.symbol(name, text)
        names = {}
        for symbol, value in count.symbols.items():
            # A field's size is raised to high powers, so it must not be rounded.
            names[symbol] = self.symbol(symbol, str(value) if symbol == "q" else number_text(value))
            if isinstance(value, Derived) and isinstance(value, int | Fraction):
                self.derived[names[symbol]] = value
        return f"({_substituted(count.formula, names)})"


class _Derivation:
    def __init__(self, prices: Prices) -> None:
        self._prices = prices
        self.steps: list[Equation] = []
        self._named: dict[Work, str] = {}
        self._sums = 0

    def add(self, symbol: str, text: str, formula: _Formula, value: str, label: str = "") -> None:
        """Add a step, after those that define its symbols. The first of them gets the label."""
        for name, count in formula.derived.items():
            inner = _Formula()
            self.add(name, inner.count(count, name), inner, number_text(count), label)
            label = ""
        text = _substituted(_flattened(text), {})
        used = {node.id for node in ast.walk(parsed(text)) if isinstance(node, ast.Name)}
        numbers = {name: number for name, number in formula.numbers.items() if name in used}
        self.steps.append(Equation(symbol, text, numbers, value, label))

    def gates(self, work: Work, symbol: str | None = None) -> str:
        """Add the steps for a node and its parts, and return the symbol of its gates."""
        prices, formula = self._prices, _Formula()
        label = work.label
        own = self._own_operations(work, formula)
        parts = [part for part in work.parts if prices.of(part) > -inf]
        if not own and len(parts) == 1 and work.guesses == work.repeats == 1:
            inner = parts[0]
            both = ": ".join(filter(None, (label, inner.label)))
            return self.gates(replace(inner, label=both), symbol)
        if symbol is None and work in self._named:
            return self._named[work]
        terms = [own] if own else []
        terms += [formula.symbol(self.gates(part), power_text(prices.of(part))) for part in parts]
        text = f"({' + '.join(terms)})"
        if work.guesses != 1 and prices.quantum and prices.model.log2_depth_limit is not None:
            log2_check = prices.of(replace(work, guesses=1, repeats=1))
            check = self._next_symbol()
            self.add(check, text, formula, power_text(log2_check), label)
            formula, label = _Formula(), ""
            formula.symbol(check, power_text(log2_check))
            depth = formula.symbol("MAXDEPTH", power_text(prices.model.log2_depth_limit))
            guesses = formula.count(work.guesses, "N")
            text = f"{guesses} / min(sqrt({guesses}), max(1, {depth} / {check})) * {check}"
        elif work.guesses != 1:
            guesses = formula.count(work.guesses, "N")
            text = f"{'sqrt' * prices.quantum}({guesses}) * {text}"
        if work.repeats != 1:
            text = f"{formula.count(work.repeats, 'L')} * {text}"
        symbol = self._named[work] = symbol or self._next_symbol()
        self.add(symbol, text, formula, power_text(prices.of(work)), label)
        return symbol

    def _next_symbol(self) -> str:
        self._sums += 1
        return f"T{self._sums}"

    def _own_operations(self, work: Work, formula: _Formula) -> str:
        """The terms of `CostModel.log2_step`."""
        model, q = self._prices.model, self._prices.q
        log2_gates = model.log2_step(work, q)
        if log2_gates == -inf:
            return ""
        if type(model).log2_step is not CostModel.log2_step:
            return formula.symbol("model", power_text(log2_gates))
        gate = formula.symbol("G", number_text(round(2 ** model.log2_operation(q), 6)))
        terms = []
        if count := work.sparse_multiplications:
            terms.append(f"{model.xl_constant:g} * {gate} * {formula.count(count, 'X')}")
        if count := work.multiplications:
            terms.append(f"{gate} * {formula.count(count, 'X')}")
        if (matrix := work.elimination) and matrix.rows:
            omega = formula.symbol("omega", number_text(model.omega or matrix.omega))
            size = f"{formula.symbol('rows', number_text(matrix.rows))}^{omega}"
            if matrix.columns != matrix.rows:
                columns = formula.symbol("columns", number_text(max(1, matrix.columns)))
                size = f"rows * {columns} * min(rows, {columns})^({omega} - 2)"
            terms.append(size if matrix.binary else f"{gate} * {size}")
        if count := work.hashes:
            hash_gates = formula.symbol("H", f"2^{model.log2_hash_gates:g}")
            terms.append(
                hash_gates if count == 1 else f"{hash_gates} * {formula.count(count, 'X')}"
            )
        if count := work.bit_operations:
            terms.append(formula.count(count, "X"))
        text = " + ".join(terms)
        if log2_access := model.log2_access(log2(work.memory_bits or 1)):
            return f"{formula.symbol('access', power_text(log2_access))} * ({text})"
        return text


def _flattened(text: str) -> str:
    """Without the brackets around a product within a product."""

    class Flatten(ast.NodeTransformer):
        def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
            self.generic_visit(node)
            right = node.right
            if (
                isinstance(node.op, ast.Mult | ast.Add)
                and isinstance(right, ast.BinOp)
                and type(right.op) is type(node.op)
            ):
                left = self.visit(ast.BinOp(node.left, node.op, right.left))
                return ast.BinOp(left, node.op, right.right)
            return node

    return ast.unparse(Flatten().visit(parsed(text)))
