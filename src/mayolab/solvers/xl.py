"""XL: read the solutions of an overdetermined system off the kernel of its Macaulay matrix.

The monomials' values at a solution form a kernel vector at every degree. XL has *succeeded* at the
least degree at which the kernel holds nothing else, or has dimension 1, so that it names the only
candidate. Solutions at infinity or over an extension field also stay in the kernel; once its
dimension is below the degree and stops falling, it never falls again (Gotzmann's persistence
theorem), and that counts as success too.
"""

from collections.abc import Callable, Iterator

import numpy as np

from mayolab.solvers import macaulay
from mayolab.solvers.forms import zeros_among
from mayolab.solvers.linear import Algebra, Elements
from mayolab.solvers.monomials import times_variable

# A kernel larger than this is not expected to consist of solutions.
MOST_SOLUTIONS_IN_KERNEL = 16
_DEGREES_PAST_PREDICTION = 2


class XlRun:
    """XL on one affine system, without guessing. `predicted_degree` is where it starts.

    `kernel_of` may give just a part of a large kernel if only `operating_degree` is wanted.
    """

    def __init__(
        self,
        algebra: Algebra,
        forms: Elements,
        predicted_degree: int,
        kernel_of: Callable[[Algebra, Elements, int], Elements] = macaulay.kernel,
    ) -> None:
        self._algebra, self._forms, self._kernel_of = algebra, forms, kernel_of
        self._first = max(2, predicted_degree)
        self._last = self._first + _DEGREES_PAST_PREDICTION
        self._kernels: dict[int, Elements] = {}

    def solutions(self) -> Iterator[Elements]:
        """Every solution, each ending in 1. If no degree succeeds, the last kernel is searched."""
        return self._read(self._least_success(self._first) or self._last)

    def operating_degree(self) -> int | None:
        """The least degree, from 2 up, that succeeds; None if it is over 2 past the prediction."""
        return self._least_success(2)

    def kernel(self, degree: int) -> Elements:
        if degree not in self._kernels:
            self._kernels[degree] = self._kernel_of(self._algebra, self._forms, degree)
        return self._kernels[degree]

    def _least_success(self, start: int) -> int | None:
        for degree in range(start, self._last + 1):
            dimension = len(self.kernel(degree))
            if dimension <= 1:
                return degree
            if degree > start and dimension == len(self.kernel(degree - 1)) < degree:
                return degree - 1
            if dimension <= MOST_SOLUTIONS_IN_KERNEL and self._holds_only_solutions(degree):
                return degree
        return None

    def _holds_only_solutions(self, degree: int) -> bool:
        kernel = self.kernel(degree)
        lower = times_variable(self._forms.shape[1], degree)[:-1, -1]
        # If the lower monomials do not determine a kernel vector, reading would be exhaustive.
        if len(self._algebra.echelon(kernel[:, lower]).pivots) < len(kernel):
            return False
        return len(list(self._read(degree))) == len(kernel)

    def _read(self, degree: int) -> Iterator[Elements]:
        for point in self._candidates(self.kernel(degree), degree, 0):
            yield from zeros_among(self._algebra, self._forms, point[None])

    def _candidates(self, space: Elements, degree: int, variable: int) -> Iterator[Elements]:
        """Split a space of kernel vectors by the value of each variable in turn."""
        # The last column is the constant monomial.
        if not space[:, -1].any():
            return
        algebra, variables = self._algebra, self._forms.shape[1]
        times = times_variable(variables, degree)[:-1]
        if len(space) == 1 or variable == variables - 1:
            point = space[np.argmax(space[:, -1] != 0), times[-1]]
            yield algebra.multiply(algebra.inverse[point[-1:]], point)
            return
        # Where x = c, the entry of x u is c times that of u, for every monomial u.
        both = np.concatenate([space[:, times[:, variable]], space[:, times[:, -1]]])
        shifted, plain = np.split(both[:, algebra.echelon(both).pivots], 2)
        for value in np.arange(algebra.q, dtype=np.uint8)[:, None]:
            within = algebra.kernel(
                algebra.field.subtract(shifted, algebra.multiply(value, plain)).T
            )
            yield from self._candidates(algebra.product(within, space), degree, variable + 1)
