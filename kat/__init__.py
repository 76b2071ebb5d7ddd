"""Known-answer tests, and checks on other people's implementations. Any signer will do."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mayolab.kat.adapters import adapter
from mayolab.kat.check import CheckResult, check_file
from mayolab.kat.diagnosis import Mismatch
from mayolab.kat.digests import Digests, published_digests
from mayolab.kat.drbg import Drbg
from mayolab.kat.edge import EdgeCase, EdgeVectors, edge_vectors
from mayolab.kat.edge_file import write_edge_vectors
from mayolab.kat.generate import compute_digests, write_responses
from mayolab.kat.records import Request, nist_requests

if TYPE_CHECKING:
    from mayolab.kat.implementations.run import check_command, check_library

__all__ = [
    "CheckResult",
    "Digests",
    "Drbg",
    "EdgeCase",
    "EdgeVectors",
    "Mismatch",
    "Request",
    "adapter",
    "check_command",
    "check_file",
    "check_library",
    "compute_digests",
    "edge_vectors",
    "nist_requests",
    "published_digests",
    "write_edge_vectors",
    "write_responses",
]


def __getattr__(name: str) -> Any:
    # These two need NumPy and an ELF reader, which the check of a file should not wait for.
    if name in ("check_command", "check_library"):
        return getattr(import_module("mayolab.kat.implementations.run"), name)
    raise AttributeError(f"module 'mayolab.kat' has no attribute {name!r}")
