"""A system of quadratic equations, as users give it."""

import hashlib
from dataclasses import dataclass

import numpy as np

from mayolab._errors import InputError, whole_number
from mayolab.solvers.fields import Elements, FiniteField
from mayolab.solvers.forms import coefficient_rows, forms_of_rows
from mayolab.solvers.monomials import all_monomials

MAX_VARIABLES = 1024
MAX_EQUATIONS = 16384
MAX_FORM_BYTES = 2**28


def check_size(variables: int, equations: int) -> None:
    if not (0 < variables <= MAX_VARIABLES and 0 < equations <= MAX_EQUATIONS):
        raise InputError(
            f"a system must have 1 to {MAX_VARIABLES:,} variables and 1 to {MAX_EQUATIONS:,} "
            f"equations, not {variables:,} and {equations:,}"
        )
    if equations * (variables + 1) ** 2 > MAX_FORM_BYTES:
        raise InputError(
            f"{equations:,} equations in {variables:,} variables are past the limit of "
            f"{MAX_FORM_BYTES >> 20} MiB for their matrices"
        )


@dataclass(frozen=True, eq=False, repr=False)
class QuadraticSystem:
    """Each row of `coefficients` is a polynomial that must vanish, in the MQ challenge's order:

    x1^2, x1 x2, x2^2, x1 x3, ..., then x1 to xn, then the constant. `notes` says what was assumed
    in reading it.

    >>> system = QuadraticSystem(FiniteField(7), [[1, 0, 5]])  # x^2 + 5
    >>> system.is_solution([3]), system.is_solution([2])
    (True, False)
    """

    field: FiniteField
    coefficients: Elements
    names: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        try:
            rows = np.asarray(self.coefficients)
        except ValueError:
            rows = np.zeros(0, np.uint8)
        variables = variables_for(rows.shape[1]) if rows.ndim == 2 else None
        if variables is None or rows.dtype.kind not in "iu":
            raise InputError("the coefficients must be rows of (n + 1)(n + 2) / 2 integers")
        check_size(variables, len(rows))
        if rows.min() < 0 or rows.max() >= self.field.q:
            raise InputError(f"the coefficients must be from 0 to {self.field.q - 1}")
        names = tuple(self.names) or tuple(f"x{i + 1}" for i in range(variables))
        if len(set(names)) != variables or len(names) != variables:
            raise InputError(f"the system needs {variables} different names for its variables")
        object.__setattr__(self, "coefficients", rows.astype(np.uint8))
        object.__setattr__(self, "names", names)

    @classmethod
    def random(
        cls, field: FiniteField | int, variables: int, equations: int, seed: int = 0
    ) -> tuple["QuadraticSystem", list[int]]:
        """A uniform system with a planted solution, and that solution."""
        field = field if isinstance(field, FiniteField) else FiniteField(field)
        check_size(whole_number("variables", variables), whole_number("equations", equations))
        rng = np.random.default_rng(seed)
        size = (variables + 1) * (variables + 2) // 2
        rows = rng.integers(field.q, size=(equations, size), dtype=np.uint8)
        point = rng.integers(field.q, size=variables).tolist()
        rows[:, -1] = field.subtract(rows[:, -1], cls(field, rows).values_at(point))
        return cls(field, rows), point

    @classmethod
    def of_forms(cls, field: FiniteField, forms: Elements) -> "QuadraticSystem":
        """The system x^T forms[i] x = 0, whose last variable is 1."""
        return cls(field, coefficient_rows(field, forms))

    def __repr__(self) -> str:
        return f"<{self.equations} equations in {self.variables} variables over {self.field}>"

    @property
    def variables(self) -> int:
        return len(self.names)

    @property
    def equations(self) -> int:
        return len(self.coefficients)

    def forms(self) -> Elements:
        return forms_of_rows(self.coefficients, self.variables + 1)

    def digest(self) -> str:
        heading = f"{self.field} {self.coefficients.shape}".encode()
        return hashlib.sha256(heading + self.coefficients.tobytes()).hexdigest()

    def values_at(self, point: list[int]) -> Elements:
        """The polynomials' values, by the field's tables alone, so that they check the C code."""
        if len(point) != self.variables or not all(0 <= x < self.field.q for x in point):
            raise InputError(f"a point is {self.variables} integers from 0 to {self.field.q - 1}")
        x, (low, high) = np.array([*point, 1]), all_monomials(self.variables + 1, 2).T
        times = self.field.times
        return self.field.sum(times[self.coefficients, times[x[low], x[high]]], axis=1)

    def is_solution(self, point: list[int]) -> bool:
        return not self.values_at(point).any()


def variables_for(coefficients: int) -> int | None:
    """The n for which a quadratic polynomial has so many coefficients."""
    n = round((2 * coefficients + 0.25) ** 0.5 - 1.5)
    return n if n > 0 and (n + 1) * (n + 2) == 2 * coefficients else None
