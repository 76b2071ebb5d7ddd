"""The one place that imports SageMath: use `sage.GF`, `sage.matrix` and so on."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias

from mayolab._errors import missing_extra
from mayolab._fields import MODULI
from mayolab._files import temporary_home, write_failure

# SageMath ships no types. These names say what a value is.
Field: TypeAlias = Any
Matrix: TypeAlias = Any
Polynomial: TypeAlias = Any
Vector: TypeAlias = Any


def _provide_sages_folder() -> None:
    """SageMath makes DOT_SAGE, or ~/.sage, as it is imported. Nothing of ours is kept there."""
    chosen = os.environ.get("DOT_SAGE")
    try:
        Path(chosen or Path.home() / ".sage").mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError) as error:
        if chosen and isinstance(error, OSError):
            raise write_failure(chosen, error, "set DOT_SAGE to another folder") from None
        os.environ["DOT_SAGE"] = str(temporary_home() / "sage")


def _import_sage() -> Any:
    if find_spec("sage"):
        _provide_sages_folder()
    # A whole SageMath has sage.all; pip's modular distribution has only the second name.
    for name in ("sage.all", "sage.all__sagemath_singular"):
        try:
            return import_module(name)
        except ModuleNotFoundError as error:
            if error.name not in ("sage", name):
                raise
    raise missing_extra("sage", "the SageMath code")


@contextmanager
def _keeping_the_hangup_handler() -> Iterator[None]:
    """SageMath's own would exit with status 0 on SIGHUP, even under nohup."""
    handler = signal.getsignal(signal.SIGHUP) if hasattr(signal, "SIGHUP") else None
    yield
    if handler is not None and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGHUP, handler)


with _keeping_the_hangup_handler():
    sage: Any = _import_sage()


@cache
def finite_field(q: int) -> Field:
    """Return GF(q), with the specifications' modulus if q is 16 or 256.

    >>> finite_field(16).modulus()
    x^4 + x + 1
    """
    return sage.GF(q, "x", modulus=sage.ZZ(MODULI[q]).bits()) if q in MODULI else sage.GF(q, "x")
