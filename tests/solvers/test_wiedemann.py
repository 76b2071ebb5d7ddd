"""Block Wiedemann against elimination, and the Macaulay matrix as a black box."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mayolab import InputError
from mayolab.solvers import Budget, QuadraticSystem, linear, sparse_kernel, wiedemann
from mayolab.solvers.black_box import SparseMatrix
from mayolab.solvers.budget import Meter
from mayolab.solvers.linear import Algebra
from mayolab.solvers.macaulay import MacaulayMatrix, shape_of
from mayolab.solvers.wiedemann import Supervision, block_wiedemann


def algebra_over(q, threads=1):
    return Algebra(q, Meter(Budget()), threads=threads)


def black_box(algebra, dense):
    rows, columns = dense.nonzero()
    return SparseMatrix(algebra, dense.shape, rows, columns, dense[rows, columns])


def assert_is_the_kernel(algebra, dense, found):
    assert not algebra.product(dense, found.basis.T).any()
    assert len(algebra.span(found.basis)) == len(found.basis)
    dimension = len(algebra.kernel(dense))
    assert len(found.basis) == dimension if found.complete else dimension > 20


@settings(max_examples=40)
@given(
    q=st.sampled_from([2, 3, 16, 31, 251, 256]),
    columns=st.integers(1, 400),
    surplus=st.integers(-10, 300),
    weight=st.sampled_from([3, 12]),
    repeated=st.integers(0, 5),
    sequences=st.integers(1, 3),
)
def test_kernels_of_sparse_matrices_of_any_shape(q, columns, surplus, weight, repeated, sequences):
    algebra, rng = algebra_over(q), np.random.default_rng([q, columns])
    dense = algebra.random(rng, max(1, columns + surplus), columns)
    dense *= rng.random(dense.shape) < weight / columns
    dense[:, :repeated] = dense[:, -1:]
    found = block_wiedemann(black_box(algebra, dense), 0, Supervision(sequences=sequences))
    assert_is_the_kernel(algebra, dense, found)


@pytest.mark.parametrize("q", [2, 31])
@pytest.mark.parametrize(
    ("dense", "dimension"),
    [
        (np.eye(700), 0),
        (np.eye(700, k=1), 1),  # One long Jordan block.
        (np.eye(700, k=5), 5),
        (
            np.eye(300).repeat(2, axis=0),
            0,
        ),  # Keeping half of the rows would lose a quarter of the rank.
        (np.pad(np.eye(300, k=1), ((0, 3000), (0, 0))), 1),
        (np.zeros((3, 10)), 10),
    ],
)
def test_matrices_that_are_far_from_random(q, dense, dimension):
    found = block_wiedemann(black_box(algebra_over(q), dense.astype(np.uint8)))
    assert (len(found.basis), found.complete) == (dimension, True)


def test_a_large_kernel_is_not_called_complete():
    algebra, dense = algebra_over(16), np.eye(200, 300, dtype=np.uint8)
    found = block_wiedemann(black_box(algebra, dense))
    assert not found.complete and len(found.basis) > 50
    assert_is_the_kernel(algebra, dense, found)


def test_a_wrong_generator_is_never_taken_for_an_empty_kernel(monkeypatch):
    monkeypatch.setattr(wiedemann, "_SPARE_TERMS", -1)
    algebra = algebra_over(16)
    found = block_wiedemann(black_box(algebra, algebra.random(np.random.default_rng(0), 500, 500)))
    assert not found.complete


@pytest.mark.parametrize("q", [16, 31])
def test_threads_change_nothing(q, monkeypatch):
    monkeypatch.setattr(linear, "_MULTIPLICATIONS_PER_THREAD", 1)
    forms = QuadraticSystem.random(q, 10, 16)[0].forms()
    one, three = (block_wiedemann(MacaulayMatrix(algebra_over(q, n), forms, 5)) for n in (1, 3))
    assert len(one.basis) == 1 and (one.basis == three.basis).all()


@pytest.mark.parametrize("exterior", [False, True])
@pytest.mark.parametrize(("variables", "equations", "degree"), [(9, 12, 5), (7, 10, 4), (8, 9, 3)])
def test_the_planned_shape_is_the_real_one(variables, equations, degree, exterior):
    algebra = algebra_over(251)
    forms = algebra.random(np.random.default_rng(0), equations, variables, variables)
    matrix, shape = (
        MacaulayMatrix(algebra, forms, degree, exterior),
        shape_of(variables, equations, degree, exterior),
    )
    assert (matrix.columns, matrix.multiplications) == (shape.standard, shape.rows * shape.weight)


def test_memory_grows_with_the_columns_and_not_their_square():
    def bytes_for_each_column(size):
        places = np.arange(size)
        matrix = SparseMatrix(algebra, (size, size), places, places, 1 + places % 15)
        tracemalloc.start()
        assert block_wiedemann(matrix).complete
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / size

    algebra = algebra_over(16)
    assert bytes_for_each_column(8000) <= bytes_for_each_column(2000) < 4000


class Differences:
    """The matrix of x_i - x_(i+1) over GF(7), whose kernel is the constant vectors."""

    shape = (499, 500)

    def times(self, vectors):
        return (vectors[:-1].astype(int) - vectors[1:]) % 7


def test_a_users_matrix_may_be_a_function_or_stored():
    (vector,) = sparse_kernel(Differences(), 7).basis
    assert set(vector) == {1}
    sparse = pytest.importorskip("scipy.sparse")
    stored = sparse.csr_matrix(Differences().times(np.eye(500, dtype=np.uint8)))
    assert sparse_kernel(stored, 7).basis.tolist() == [vector.tolist()]
    for matrix, cause in ((stored, "from 0 to 4"), (Differences(), "from 0 to 4"), ([1], "give")):
        with pytest.raises(InputError, match=cause):
            sparse_kernel(matrix, 5)
