"""The recurrences for power series, against PARI's own series arithmetic."""

from itertools import islice
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mayolab.estimators import operating_degree, schur_series
from mayolab.estimators.intersection import OilProblem
from mayolab.estimators.polynomial_xl import _degree_and_size
from mayolab.estimators.rectangular_minrank import corank_series
from mayolab.estimators.schur_macaulay import VARIANTS, Coranks
from mayolab.estimators.series import coefficients, with_field_equations
from mayolab.estimators.truncated_ring import hilbert_series
from mayolab.estimators.wedge import kernel_dimension
from support import plain_formulas

pari = pytest.importorskip("cypari2", reason="cypari2 comes with the sage extra").Pari()
sizes = st.integers(1, 150)


def expand(expression, length):
    """The first coefficients of an expression in t."""
    series = pari(f"my(t = 't + O('t^{length + 1})); {expression} + O('t^{length})")
    return [int(series.polcoef(d)) for d in range(length)]


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(-300, 300)), min_size=1, max_size=5))
def test_products(factors):
    product = "*".join(f"(1 - t^{step})^({power})" for step, power in factors)
    assert coefficients(60, *factors) == expand(product, 60)


@pytest.mark.parametrize("equations", [1, 2, 3, 17, 64, 78, 142, 232])
def test_operating_degree_for_every_number_of_variables(equations):
    for variables in range(equations):
        degree = operating_degree(variables, equations)
        terms = expand(f"(1 - t^2)^{equations} / (1 - t)^{variables + 1}", degree + 1)
        assert min(terms[:-1]) > 0 >= terms[-1]


@given(sizes, sizes, st.integers(2, 40))
def test_wedge(v, m, a):
    assert kernel_dimension(v, m, a) == expand(f"(1 + t)^{v + a} / (1 + t^2)^{m}", a + 1)[a]


@given(sizes, st.integers(0, 150), st.sampled_from([2, 4, 8, 16, 256]))
def test_truncated_ring(variables, m, s):
    formula = f"((1 - t^{s}) / (1 - t))^{variables} * ((1 - t^2) / (1 - t^{2 * s}))^{m}"
    assert list(islice(hilbert_series(variables, m, s), 70)) == expand(formula, 70)


@given(sizes, sizes, st.integers(2, 14), st.integers(0, 14), st.sampled_from([*VARIANTS.values()]))
def test_schur_macaulay(v, m, a, b, period):
    b = min(a, b)

    def g(z):
        return f"((1 - {z}) / (1 - ({z})^{period}))^{m}" if period else f"(1 - {z})^{m}"

    # PARI's own bivariate series: in x, over series in y.
    whole = pari(
        f"my(x = 'x + O('x^{a + 3}), y = 'y + O('y^{a + 3})); "
        f"(1 + x)^{v + a} * (1 + y)^{v + b} * {g('x^2')} * {g('y^2')} * {g('x*y')}"
    )
    first, second = (whole.polcoef(i, "x").polcoef(j, "y") for i, j in ((a, b), (a + 1, b - 1)))
    assert Coranks(OilProblem(v, 14, m), period)(a, b) == int(first - second)


@given(st.integers(1, 90), st.integers(0, 89))
def test_polynomial_xl(equations, free):
    free %= equations
    length = 2 * equations + 3
    terms = expand(f"(1 - t)^{equations - free - 1} * (1 + t)^{equations}", length)
    degree = next(d for d in range(2, length) if terms[d] <= 1)
    parts = expand(f"(1 - t)^{equations - free} * (1 + t)^{equations}", degree + 1)
    assert _degree_and_size(free, equations, 1) == (degree, sum(max(0, part) for part in parts))


@given(st.integers(2, 60), st.integers(1, 12), st.integers(1, 8), st.integers(0, 8))
def test_rectangular_minrank(v, o, more_columns, more_equations):
    n, c = v + o, v + more_columns
    m = c + more_equations
    minors = f"sum(i = 0, {c - v}, (-t)^i * binomial({c}, {v} + i) * binomial({n} + i - 1, i))"
    expected = expand(f"{minors} * (1 - t^2)^{m} / (1 - t)^{v + 1}", 30)
    assert list(islice(corank_series(n, v, m, c), 30)) == expected


def expanded(factors, caps):
    """A product of polynomials, each a dict from exponents to coefficients, cut off at `caps`."""
    product = {(0,) * len(caps): 1}
    for factor in factors:
        result = {}
        for left, x in product.items():
            for right, y in factor.items():
                exponents = tuple(map(sum, zip(left, right, strict=True)))
                if all(e <= cap for e, cap in zip(exponents, caps, strict=True)):
                    result[exponents] = result.get(exponents, 0) + x * y
        product = result
    return product


@given(st.integers(3, 12), st.integers(1, 9), st.lists(st.integers(1, 4), min_size=2, max_size=4))
def test_schur_coranks_of_any_shape_against_the_product_multiplied_out(v, m, lengths):
    shape = tuple(sorted(lengths, reverse=True))
    caps = tuple(a + len(shape) - 1 - i for i, a in enumerate(shape))

    def power(sign, exponent, *variables):
        return {
            tuple(e * variables.count(i) for i in range(len(shape))): sign**e * comb(exponent, e)
            for e in range(max(caps) + 1)
        }

    factors = []
    for i, a in enumerate(shape):
        factors += [power(1, v + a, i), power(-1, m, i, i)]
        for j in range(i + 1, len(shape)):
            units = (tuple(int(t == s) for t in range(len(shape))) for s in (i, j))
            factors += [dict(zip(units, (1, -1), strict=True)), power(-1, m, i, j)]
    assert schur_series.corank(v, m, shape) == expanded(factors, caps).get(caps, 0)


@given(st.integers(1, 20), st.integers(1, 12), st.sampled_from([2, 3, 4, 5]))
def test_field_equations_against_the_plain_series(variables, surplus, q):
    equations, length = variables + surplus, variables * (q - 1) + 1
    monomials = plain_formulas.series(length, (q, variables), (1, -variables - 1))
    quotient = plain_formulas.times(
        monomials, plain_formulas.series(length, (2, equations), (2 * q, -equations))
    )
    degree = next((d for d in range(1, length) if quotient[d] <= 0), length - 1)
    assert with_field_equations(variables, equations, q) == (degree, monomials[degree])
