"""Polynomial XL, after Furue and Kudo (ePrint 2021/1609): eliminate first, and guess afterwards.

Write the equations in the main variables x, with polynomials in the guessed variables y as their
coefficients. The coefficients of highest degree in x are constants. So the Macaulay matrix in x can
be eliminated once for all guesses, degree by degree, down to the few monomials that those parts
leave standard. For each guess, what is left is evaluated and eliminated. Its kernel is that of XL
at the same degree, on the standard monomials.

The last variable, which is 1, counts as one of the y, so that everything is homogeneous.
"""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from mayolab.solvers.forms import coefficient_rows, forms_of_rows
from mayolab.solvers.linear import Algebra, Elements, Indices, identity
from mayolab.solvers.monomials import all_monomials, column_count, times_quadratic, times_variable

SPARE_RELATIONS = 8
# Matrices up to this size are eliminated many at a time, and larger ones in blocks.
_BATCHED_SIZE = 256
_BATCH_BYTES = 2**21


class PolynomialXl:
    """The work that all values of the last `guesses` variables share. `size` is the paper's A."""

    def __init__(
        self, algebra: Algebra, forms: Elements, guesses: int, degree: int, rng: np.random.Generator
    ) -> None:
        self._degree, self._main = degree, forms.shape[1] - 1 - guesses
        reduction = _Reduction(algebra, forms, self._main)
        for _ in range(2, degree + 1):
            reduction.raise_degree()
        self.size = sum(reduction.standard)
        relations = reduction.relations
        # A few more combinations than columns nearly always have the rank of all the relations.
        if len(relations) > self.size + SPARE_RELATIONS:
            mixing = algebra.random(rng, self.size + SPARE_RELATIONS, len(relations))
            relations = algebra.product(mixing, relations)
        self._rows = len(relations)
        # For the standard monomials of each degree: a row for each monomial in y.
        self._coefficients = []
        for part, count in zip(reduction.parts(relations), reduction.standard, strict=True):
            if count:
                by_monomial = part.reshape(self._rows, part.shape[1] // count, count).swapaxes(0, 1)
                self._coefficients.append(np.ascontiguousarray(by_monomial))

    def survivors(self, algebra: Algebra, guesses: Elements) -> Iterator[tuple[int, Elements]]:
        """For each row of `guesses` that XL cannot rule out, its number and the kernel.

        The kernel is given at the monomials x_0, x_1, ..., and 1.
        """
        batch = max(16, _BATCH_BYTES // (self.size * max(1, self._rows)))
        for top in range(0, len(guesses), batch):
            matrices = self._evaluated(algebra, guesses[top : top + batch])
            left: Indices = np.arange(len(matrices))
            if self.size <= _BATCHED_SIZE:
                # A pivot in the last column is the equation 1 = 0.
                left = left[~algebra.reduce_each(matrices, self.size)[1][:, -1]]
            for number in left.tolist():
                kernel = algebra.kernel(matrices[number])
                if kernel[:, -1].any():
                    yield top + number, kernel[:, -self._main - 1 :]

    def _evaluated(self, algebra: Algebra, guesses: Elements) -> Elements:
        y = np.pad(guesses, ((0, 0), (0, 1)), constant_values=1)
        first, *factors = all_monomials(y.shape[1], self._degree).T
        values = y[:, first]
        for factor in factors:
            values = algebra.multiply(values, y[:, factor])
        # The monomials of lower degree are the last ones, times a power of the variable 1.
        parts = [
            algebra.product(values[:, -len(part) :], part.reshape(len(part), part[0].size)).reshape(
                len(y), *part.shape[1:]
            )
            for part in reversed(self._coefficients)
        ]
        return np.concatenate(parts, axis=2)


class _Reduction:
    """Normal forms of the monomials in x, one degree after another.

    A polynomial of degree d is a vector with a part for each j <= d: for each monomial in y of
    degree d - j, the coefficients of the `standard[j]` standard monomials in x of degree j.
    """

    def __init__(self, algebra: Algebra, forms: Elements, main: int) -> None:
        self._algebra, self._main, self._others = algebra, main, forms.shape[1] - main
        self._forms = forms_of_rows(coefficient_rows(algebra.field, forms), forms.shape[1])
        self.standard = [1, main]
        # The normal forms of the last two degrees, and the polynomials found to lie in the ideal.
        self._older, self._newer = identity(1), identity(self._others + main)[self._others :]
        self.relations = np.zeros((0, self._others + main), np.uint8)

    def parts(self, polynomials: Elements) -> list[Elements]:
        return np.split(polynomials, self._starts(len(self.standard) - 1)[1:-1], axis=1)

    def raise_degree(self) -> None:
        algebra, degree = self._algebra, len(self.standard)
        top, lower = column_count(self._main, degree), self._starts(degree)[-1]
        rows = len(self._forms) * len(self._older)
        algebra.meter.reserve(4 * rows * (top + lower), f"polynomial XL at degree {degree}")
        echelon = algebra.echelon(self._macaulay_matrix(degree, top, lower))
        reduces = echelon.pivots < top
        standard = np.sort(echelon.free[echelon.free < top])
        # Where each column goes in a polynomial of this degree, unless it is eliminated.
        place = np.arange(-top, lower)
        place[standard] = lower + np.arange(len(standard))
        width, free = lower + len(standard), place[echelon.free]

        normal_forms = np.zeros((top, width), np.uint8)
        normal_forms[standard, place[standard]] = 1
        normal_forms[np.ix_(echelon.pivots[reduces], free)] = algebra.field.negative(
            echelon.rest[reduces]
        )
        known, pivots = len(self.relations), place[echelon.pivots[~reduces]]
        relations = np.zeros((known + len(pivots), width), np.uint8)
        relations[:known, self._times_y(degree, self._others - 1)] = self.relations
        relations[known:, free] = echelon.rest[~reduces]
        relations[known + np.arange(len(pivots)), pivots] = 1
        self._older, self._newer, self.relations = self._newer, normal_forms, relations
        self.standard.append(len(standard))

    def _macaulay_matrix(self, degree: int, top: int, lower: int) -> Elements:
        """The rows u f: their monomials of full degree in x, then the normal form of the rest."""
        algebra, forms, main = self._algebra, self._forms, self._main
        multipliers, width = len(self._older), self._newer.shape[1]
        matrix = np.zeros((len(forms), multipliers, top + lower), np.uint8)
        quadratic = coefficient_rows(algebra.field, forms[:, :main, :main])
        matrix[:, np.arange(multipliers)[:, None], times_quadratic(main, degree)] = quadratic[
            :, None
        ]
        # The normal form of each variable times each multiplier.
        multiples = np.zeros((forms.shape[1], multipliers, width), np.uint8)
        multiples[:main] = self._newer[times_variable(main, degree - 1)[:-1].T]
        for y in range(self._others):
            multiples[main + y][:, self._times_y(degree - 1, y)] = self._older
        for y in range(self._others):
            terms = algebra.product(forms[:, :, main + y], multiples.reshape(len(multiples), -1))
            columns = top + self._times_y(degree, y)
            matrix[:, :, columns] = algebra.field.add(
                matrix[:, :, columns], terms.reshape(len(forms), multipliers, width)
            )
        return matrix.reshape(-1, top + lower)

    def _starts(self, degree: int) -> list[int]:
        """Where each known part of a polynomial of this degree starts, and where the last ends."""
        counts = enumerate(self.standard[: degree + 1])
        return [0, *accumulate(n * column_count(self._others, degree - j) for j, n in counts)]

    def _times_y(self, degree: int, y: int) -> Indices:
        """Where each entry of a polynomial of degree - 1 goes when it is multiplied by one y."""
        places = [
            start + count * times_variable(self._others, degree - j)[:-1, [y]] + np.arange(count)
            for j, start, count in zip(
                range(degree), self._starts(degree), self.standard, strict=False
            )
        ]
        return np.concatenate([part.ravel() for part in places])
