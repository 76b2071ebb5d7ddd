"""The one place that imports SageMath: use `sage.GF`, `sage.matrix` and so on."""

from functools import cache
from importlib import import_module
from typing import Any, TypeAlias

from mayolab._errors import missing_extra
from mayolab._fields import MODULI

# SageMath ships no types. These names say what a value is.
Field: TypeAlias = Any
Matrix: TypeAlias = Any
Polynomial: TypeAlias = Any
Vector: TypeAlias = Any


def _import_sage() -> Any:
    # A whole SageMath has sage.all; pip's modular distribution has only the second name.
    for name in ("sage.all", "sage.all__sagemath_singular"):
        try:
            return import_module(name)
        except ModuleNotFoundError as error:
            if error.name not in ("sage", name):
                raise
    raise missing_extra("sage", "the SageMath code")


sage: Any = _import_sage()


@cache
def finite_field(q: int) -> Field:
    """Return GF(q), with the specifications' modulus if q is 16 or 256.

    >>> finite_field(16).modulus()
    x^4 + x + 1
    """
    return sage.GF(q, "x", modulus=sage.ZZ(MODULI[q]).bits()) if q in MODULI else sage.GF(q, "x")
