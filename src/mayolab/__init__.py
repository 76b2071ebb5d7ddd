"""Cryptanalysis and parameter selection for the MAYO and UOV signature schemes.

The public interface is what `__all__` lists, here and in each subpackage. Every other name, and
every module below a subpackage, is private and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mayolab._backends import signer
    from mayolab._errors import InputError, MissingDependencyError, SigningError
    from mayolab._key_calls import keygen, sign, verify
    from mayolab._signer import Signer
    from mayolab.api import bench, design, estimate, explain, export, profile, solve, table
    from mayolab.estimators.citations import cite
    from mayolab.params import parameter_set

__all__ = [
    "InputError",
    "MissingDependencyError",
    "Signer",
    "SigningError",
    "bench",
    "cite",
    "design",
    "estimate",
    "explain",
    "export",
    "keygen",
    "parameter_set",
    "profile",
    "sign",
    "signer",
    "solve",
    "table",
    "verify",
]

# Loaded on first use, so that a command pays only for what it runs.
_MODULES = {
    "_backends": ("signer",),
    "_errors": ("InputError", "MissingDependencyError", "SigningError"),
    "_key_calls": ("keygen", "sign", "verify"),
    "_signer": ("Signer",),
    "api": ("bench", "design", "estimate", "explain", "export", "profile", "solve", "table"),
    "estimators.citations": ("cite",),
    "params": ("parameter_set",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"mayolab.{module}"), name)
    raise AttributeError(f"module 'mayolab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
