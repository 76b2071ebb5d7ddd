"""Fast linear algebra and solvers of quadratic systems. `mayolab.solve` is the main call."""

from mayolab.solvers.budget import Budget
from mayolab.solvers.challenge_format import challenge_text
from mayolab.solvers.fields import FiniteField
from mayolab.solvers.reading import read_system
from mayolab.solvers.system import QuadraticSystem
from mayolab.solvers.user_matrix import sparse_kernel

__all__ = [
    "Budget",
    "FiniteField",
    "QuadraticSystem",
    "challenge_text",
    "read_system",
    "sparse_kernel",
]
