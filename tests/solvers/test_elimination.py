"""The linear algebra against SageMath's, and both solvers against exhaustive search."""

from itertools import combinations, combinations_with_replacement, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mayolab.attacks import groebner
from mayolab.c_bridge.targets import native_targets
from mayolab.scheme.sagemath import finite_field, sage
from mayolab.solvers import macaulay
from mayolab.solvers.budget import Budget, Meter, OutOfBudget
from mayolab.solvers.forms import evaluate, zeros_among
from mayolab.solvers.hybrid import Solver, guess_range
from mayolab.solvers.linear import Algebra
from mayolab.solvers.xl import XlRun

TARGETS = [target.name for target in native_targets()]


def algebra_over(q, target="auto", **limits):
    return Algebra(q, Meter(Budget(**limits)), target)


def in_sage(q, array):
    elements = [n if q % 2 else finite_field(q).from_integer(n) for n in range(q)]
    return sage.matrix(finite_field(q), *array.shape, [elements[x] for x in array.ravel().tolist()])


def planted(algebra, seed, variables, equations):
    rng = np.random.default_rng(seed)
    forms = algebra.random(rng, equations, variables + 1, variables + 1)
    point = np.append(algebra.random(rng, variables), np.uint8(1))
    forms[:, -1, -1] ^= evaluate(algebra, forms, point[None])[0]
    return forms, point


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("q", [16, 256])
@settings(max_examples=12)
@given(shape=st.tuples(st.integers(1, 9), st.integers(1, 140), st.integers(1, 330)))
def test_products_match_sage(q, target, shape):
    algebra, rng = algebra_over(q, target), np.random.default_rng(shape)
    left, right = algebra.random(rng, *shape[:2]), algebra.random(rng, *shape[1:])
    assert in_sage(q, algebra.product(left, right)) == in_sage(q, left) * in_sage(q, right)
    assert algebra.meter.multiplications == np.prod(shape)


@pytest.mark.parametrize(
    ("q", "rows", "rank", "columns"),
    [
        (16, 5, 0, 7),
        (16, 70, 64, 65),
        (256, 30, 20, 130),
        (16, 1300, 500, 900),
        (31, 400, 250, 300),
    ],
)
def test_kernels_are_kernels_and_whole(q, rows, rank, columns):
    algebra, rng = algebra_over(q), np.random.default_rng(rows)
    basis = np.hstack([np.eye(rank, dtype=np.uint8), algebra.random(rng, rank, columns - rank)])
    mixing = np.vstack([np.eye(rank, dtype=np.uint8), algebra.random(rng, rows - rank, rank)])
    matrix = algebra.product(rng.permutation(mixing), rng.permutation(basis, axis=1))
    kernel = algebra.kernel(matrix)
    assert len(kernel) == len(algebra.span(kernel)) == columns - rank
    assert not algebra.product(matrix, kernel.T).any()


def textbook_macaulay(q, forms, degree, exterior):
    choose = combinations if exterior else combinations_with_replacement
    variables = range(forms.shape[1])
    monomials = sorted(choose(variables, degree), key=lambda monomial: monomial[::-1])
    columns = {monomial: index for index, monomial in enumerate(monomials)}
    rows = []
    for multiplier, form in product(choose(variables, degree - 2), forms):
        rows.append(np.zeros(len(columns), np.uint8))
        for i, j in product(variables, repeat=2):
            if (monomial := tuple(sorted((*multiplier, i, j)))) in columns:
                old, new = int(rows[-1][columns[monomial]]), int(form[i, j])
                rows[-1][columns[monomial]] = (old + new) % q if q % 2 else old ^ new
    return np.array(rows)


@settings(max_examples=60)
@given(
    q=st.sampled_from([16, 31]),
    variables=st.integers(4, 8),
    equations=st.integers(1, 12),
    degree=st.integers(2, 4),
    exterior=st.booleans(),
    density=st.sampled_from([0.1, 1]),
)
def test_macaulay_kernel_is_that_of_the_written_out_matrix(
    q, variables, equations, degree, exterior, density
):
    algebra, rng = algebra_over(q), np.random.default_rng([variables, equations])
    forms = algebra.random(rng, equations, variables, variables)
    forms *= rng.random(forms.shape) < density
    matrix = textbook_macaulay(q, forms, degree, exterior)
    kernel = macaulay.kernel(algebra, forms, degree, exterior)
    assert not algebra.product(matrix, kernel.T).any()
    assert len(algebra.span(kernel)) == matrix.shape[1] - in_sage(q, matrix).rank()


@pytest.mark.parametrize("method", [None, groebner.solutions])
@settings(max_examples=30)
@given(
    variables=st.integers(1, 3),
    equations=st.integers(1, 5),
    density=st.sampled_from([0.3, 1]),
    seed=st.integers(0, 999),
)
def test_solvers_find_exactly_the_solutions(method, variables, equations, density, seed):
    algebra, rng = algebra_over(16), np.random.default_rng(seed)
    forms, _ = planted(algebra, seed, variables, equations)
    forms *= rng.random(forms.shape) < density
    points = np.array([(*x, 1) for x in product(range(16), repeat=variables)], np.uint8)
    guesses = guess_range(variables, equations)[0]
    found = Solver(algebra, rng, method).solutions(forms, guesses)
    assert sorted(s.point.tolist() for s in found) == zeros_among(algebra, forms, points).tolist()


@pytest.mark.parametrize("q", [16, 256])
def test_xl_and_singular_agree_on_a_larger_system(q):
    algebra = algebra_over(q)
    forms, point = planted(algebra, 1, 6, 9)
    for method in (None, groebner.solutions):
        found = Solver(algebra, np.random.default_rng(0), method).solutions(forms, 0)
        assert [s.point.tolist() for s in found] == [point.tolist()]


@pytest.mark.parametrize("claimed", [3, 5, 6])
def test_the_measured_degree_does_not_follow_the_prediction(claimed):
    algebra = algebra_over(16)
    forms, _ = planted(algebra, 0, 6, 8)
    assert XlRun(algebra, forms, claimed).operating_degree() == 5


def test_a_degree_far_past_the_prediction_is_not_invented():
    algebra = algebra_over(16)
    assert XlRun(algebra, planted(algebra, 0, 6, 8)[0], 2).operating_degree() is None


def test_a_small_kernel_at_too_low_a_degree_is_not_searched():
    algebra = algebra_over(256)
    assert XlRun(algebra, planted(algebra, 0, 5, 6)[0], 7).operating_degree() == 6
    assert algebra.meter.multiplications < 10**7


def test_a_matrix_past_the_memory_budget_is_not_built():
    algebra = algebra_over(16, memory_bytes=2**20)
    with pytest.raises(OutOfBudget, match="memory budget of 1 MiB ran out"):
        macaulay.kernel(algebra, np.ones((30, 30, 30), np.uint8), 15)


def test_singular_is_stopped_at_the_time_budget():
    forms, _ = planted(algebra_over(16), 0, 18, 19)
    solver = Solver(algebra_over(16, seconds=0.3), np.random.default_rng(0), groebner.solutions)
    with pytest.raises(OutOfBudget, match="time budget"):
        list(solver.solutions(forms, 0))
