"""The encoding of a signature, which MAYO and UOV share: s_0 || ... || s_(k-1), then the salt."""

from collections.abc import Callable
from typing import Any

from mayolab._errors import InputError
from mayolab.params import ParameterSet, SetLike, parameter_set
from mayolab.scheme.encoding import decode_matrix, encode_vec, split
from mayolab.scheme.quadratic import as_rows
from mayolab.scheme.sagemath import Matrix, finite_field

# Signing hands its intermediate values, by name, to such a function.
Observer = Callable[..., None]


def unobserved(**_values: Any) -> None:
    """The observer that ignores everything."""


def signable_set(description: SetLike) -> ParameterSet:
    params = parameter_set(description)
    params.require_signable()
    return params


def encode_signature(params: SetLike, s: Any, salt: bytes) -> bytes:
    """Encode k vectors of length n, or the rows of a k x n matrix, and a salt."""
    params = signable_set(params)
    S = as_rows(finite_field(params.q), s, params.n)
    if S.nrows() != params.k or len(salt) != params.salt_bytes:
        raise InputError(
            f"a signature of {params.name} has {params.k} vectors "
            f"and {params.salt_bytes} bytes of salt"
        )
    return encode_vec(params, S.list()) + salt


def decode_signature(params: SetLike, signature: bytes) -> tuple[Matrix, bytes] | None:
    """Return the k x n matrix with rows s_i and the salt, or None if the bytes are malformed."""
    params = signable_set(params)
    if len(signature) != params.sizes.signature:
        return None
    s_bytes, salt = split(signature, params.vector_bytes(params.k * params.n))
    # The specification ignores the spare nibble, which gives each signature 16 encodings.
    if params.has_spare_nibble and s_bytes[-1] >> 4:
        return None
    return decode_matrix(params, params.k, params.n, s_bytes), salt
