"""The oil space, and how it inverts a whipped map. Any field, any size, no bytes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from mayolab._errors import InputError, SigningError
from mayolab.params.sets import SIGNING_ATTEMPTS
from mayolab.scheme.quadratic import QuadraticMap, as_rows, random_matrix, upper
from mayolab.scheme.sagemath import Field, Matrix, Vector, sage
from mayolab.scheme.whipping import Whipping


def compute_P3(P1: Sequence[Matrix], P2: Sequence[Matrix], O: Matrix) -> list[Matrix]:
    """Return the P3 that makes the map vanish on the oil space (Algorithm 4, line 16)."""
    minus_O_transposed = -O.transpose()
    return [upper(minus_O_transposed * (A * O + B)) for A, B in zip(P1, P2, strict=True)]


def compute_L(P1: Sequence[Matrix], P2: Sequence[Matrix], O: Matrix) -> list[Matrix]:
    """Return the polar form between vinegar and oil (Algorithm 5, line 17)."""
    return [(A + A.transpose()) * O + B for A, B in zip(P1, P2, strict=True)]


def oil_basis(O: Matrix) -> Matrix:
    """Return (O^T | I), whose rows span the oil space of the v x o matrix O."""
    return O.transpose().augment(sage.identity_matrix(O.base_ring(), O.ncols()))


def random_key(field: Field, n: int, m: int, o: int) -> tuple[QuadraticMap, Matrix]:
    """Draw a public map and a basis of its oil space from SageMath's generator.

    >>> P, oil = random_key(sage.GF(31), n=7, m=3, o=3)
    >>> P.vanishes_on(oil)
    True
    """
    if not 0 < o < n:
        raise InputError(f"the rule 0 < o < n is broken: o = {o}, n = {n}")
    O = random_matrix(field, n - o, o)
    P1 = QuadraticMap.random(field, n - o, m).matrices
    P2 = [random_matrix(field, n - o, o) for _ in range(m)]
    return QuadraticMap.from_blocks(P1, P2, compute_P3(P1, P2, O)), oil_basis(O)


def sample_solution(A: Matrix, y: Vector, r: Vector) -> Vector | None:
    """Algorithm 2: the solution of Ax = y that r selects, or None if A lacks full row rank.

    SageMath's reduced echelon form stands for both EF (Algorithm 1) and the back-substitution.
    """
    echelon = A.augment(y.column() - A * r.column()).echelon_form()
    pivots = [column for column in echelon.pivots() if column < A.ncols()]
    if len(pivots) < A.nrows():
        return None
    x = r.list()
    for row, column in enumerate(pivots):
        x[column] += echelon[row, A.ncols()]
    return sage.vector(A.base_ring(), x)


@dataclass(frozen=True, eq=False)
class Trapdoor:
    """A map in coordinates split into vinegar and oil: P(v + x) = P1(v) + (v^T L_a x for a < m).

    The rows of `vinegar` and `oil` are the two bases, in the public map's coordinates.
    """

    vinegar: Matrix
    oil: Matrix
    P1: QuadraticMap
    L: Sequence[Matrix]

    @classmethod
    def from_secret_key(cls, O: Matrix, P1: Sequence[Matrix], L: Sequence[Matrix]) -> Self:
        """Build it from the parts of an expanded secret key."""
        v, o = O.dimensions()
        vinegar = sage.identity_matrix(O.base_ring(), v + o)[:v, :]
        return cls(vinegar, oil_basis(O), QuadraticMap(P1), L)

    @classmethod
    def from_oil_space(cls, P: QuadraticMap, spanning_vectors: Any) -> Self:
        """Build it from any vectors that span a space on which P vanishes."""
        echelon = as_rows(P.field, spanning_vectors, P.n).echelon_form()
        pivots = echelon.pivots()
        oil = echelon[: len(pivots), :]
        if not pivots or not P.vanishes_on(oil):
            raise InputError("the vectors span no oil space: the public map must vanish on it")
        others = [column for column in range(P.n) if column not in pivots]
        vinegar = sage.identity_matrix(P.field, P.n).matrix_from_rows(others)
        P1 = QuadraticMap(M.matrix_from_rows_and_columns(others, others) for M in P.matrices)
        return cls(vinegar, oil, P1, [vinegar * (M * oil.transpose()) for M in P.polar_matrices])

    def linear_system(
        self, whipping: Whipping, V: Matrix, t: Vector, Lambda: Matrix | None = None
    ) -> tuple[Matrix, Vector]:
        """Return A and y such that P*(v_i + x_i) = t is Ax = y.

        The rows of V are the k vinegar vectors v_i.
        """
        k, o = V.nrows(), self.oil.nrows()
        V_L = sage.matrix(self.P1.field, [(V * L_a).list() for L_a in self.L])
        M = [V_L.submatrix(0, i * o, self.P1.m, o) for i in range(k)]
        on_vinegar = None
        if Lambda is not None:
            M[0] += Lambda * self.oil.transpose()
            on_vinegar = Lambda * self.vinegar.transpose()
        return whipping.mix(M), t - whipping.evaluate(self.P1, V, on_vinegar)

    def assemble(self, V: Matrix, x: Vector) -> Matrix:
        """Return the matrix with rows s_i = v_i + x_i."""
        X = sage.matrix(self.P1.field, V.nrows(), self.oil.nrows(), x.list())
        return V * self.vinegar + X * self.oil

    def preimage(self, whipping: Whipping, t: Vector, Lambda: Matrix | None = None) -> Matrix:
        """Return k vectors, as rows, with P*(s) = t. SageMath's generator draws the vinegar."""
        field, unknowns = self.P1.field, whipping.k * self.oil.nrows()
        if unknowns < self.P1.m:
            raise InputError(
                f"an oil space of dimension {self.oil.nrows()} is too small to sign with: "
                f"ko = {unknowns} is less than m = {self.P1.m}"
            )
        for _ in range(SIGNING_ATTEMPTS):
            V = random_matrix(field, whipping.k, self.P1.n)
            A, y = self.linear_system(whipping, V, t, Lambda)
            x = sample_solution(A, y, random_matrix(field, 1, unknowns).row(0))
            if x is not None:
                return self.assemble(V, x)
        raise attempts_exhausted()


def attempts_exhausted() -> SigningError:
    """Build the error that ends signing where the printed algorithm falls through."""
    return SigningError(f"signing failed: none of {SIGNING_ATTEMPTS} attempts had full rank")
