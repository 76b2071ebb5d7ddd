"""The errors that users are meant to see, and help in wording them."""

import difflib
import operator
from collections.abc import Iterable
from importlib.util import find_spec
from typing import Any


class InputError(ValueError):
    """Bad input. The message is one line that names the cause."""


class StorageError(InputError, OSError):
    """A file cannot be written. The message names the path, the cause and the remedy."""


class MissingDependencyError(RuntimeError):
    """An extra, a compiler or a CPU feature is missing. The message says what to install."""


class CompilationError(RuntimeError):
    """A compiler ran and failed. That is a fault to mend, so nothing may be skipped for it."""


class SigningError(RuntimeError):
    """All 256 signing attempts gave a linear system of too low a rank."""


def shorten(text: object, limit: int = 60) -> str:
    """Quote a user's text so that it fits a one-line message."""
    quoted = repr(text)
    return quoted if len(quoted) <= limit else quoted[: limit - 3] + "..."


def unknown(kind: str, given: str, known: Iterable[str]) -> InputError:
    """Build the error for a misspelt name.

    >>> str(unknown("back end", "avx3", ["avx2", "sage"]))
    "unknown back end 'avx3'; did you mean avx2?"
    """
    by_lower_case = {name.lower(): name for name in known}
    typed = given[:100].lower()
    likeness = {
        name: difflib.SequenceMatcher(None, lower, typed).ratio()
        for lower, name in by_lower_case.items()
    }
    best = max(likeness.values(), default=0)
    if best >= 0.5:
        # Naming just one of several equally near names would be a guess.
        nearest = [name for name, ratio in likeness.items() if ratio == best]
        hint = f"did you mean {' or '.join(nearest[:4])}?"
    else:
        hint = "choose from " + ", ".join(by_lower_case.values())
    return InputError(f"unknown {kind} {shorten(given)}; {hint}")


def whole_number(name: str, value: Any) -> int:
    """Return `value` as an int. Sage and NumPy integers pass; floats and booleans do not."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{name} must be an integer, not {shorten(value)}")
    try:
        return operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be an integer, not {shorten(value)}") from None


def missing_extra(extra: str, purpose: str) -> MissingDependencyError:
    """Build the error that tells how to install one of the project's extras."""
    return MissingDependencyError(
        f"{purpose} needs the '{extra}' extra: run pip install \".[{extra}]\" in a mayolab clone"
    )


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Raise unless the top-level `modules`, which the extra provides, are installed."""
    if any(find_spec(module) is None for module in modules):
        raise missing_extra(extra, purpose)
