"""Real keys and messages as algebra, for attacks and notebooks."""

import secrets
from typing import Any

from mayolab._errors import InputError
from mayolab.params import MayoParameters, ParameterSet, SetLike, UovParameters
from mayolab.scheme import keys, mayo, uov
from mayolab.scheme.oil import Trapdoor, oil_basis
from mayolab.scheme.quadratic import QuadraticMap
from mayolab.scheme.sagemath import Matrix, Vector
from mayolab.scheme.signatures import encode_signature, signable_set
from mayolab.scheme.symmetric import shake256
from mayolab.scheme.whipping import whipping_of


def public_map(params: SetLike, public_key: bytes) -> QuadraticMap:
    """Decode a compact or an expanded public key to the map P, before any whipping."""
    params = signable_set(params)
    sizes = params.sizes
    _require_length(
        params, "public key", public_key, sizes.compact_public_key, sizes.expanded_public_key
    )
    # In a tiny set both forms can have one length; then the set's own format is meant.
    own_format = len(public_key) == sizes.public_key
    if params.stores_expanded_public_key != own_format:
        public_key = keys.expand_pk(params, public_key)
    return keys.decode_epk(params, public_key)


def secret_oil_space(params: SetLike, secret_key: bytes) -> Matrix:
    """Return the o x n matrix (O^T | I), whose rows span the oil space of a secret key."""
    params = signable_set(params)
    _require_length(
        params, "secret key", secret_key, params.seed_bytes, params.sizes.expanded_secret_key
    )
    _, O_bytes = keys.expand_seed_sk(params, secret_key[: params.seed_bytes])
    return oil_basis(keys.decode_O(params, O_bytes))


def message_target(params: SetLike, message: bytes, salt: bytes) -> tuple[Vector, Matrix | None]:
    """Return t and Lambda, which is None outside MAYO's round 3.

    A signature s is valid if `whipping_of(params).evaluate(P, s, Lambda) == t`.
    """
    params = signable_set(params)
    _require_length(params, "salt", salt, params.salt_bytes)
    if isinstance(params, MayoParameters):
        return mayo.derive_target(params, shake256(message, params.digest_bytes), salt)
    assert isinstance(params, UovParameters)
    return uov.derive_target(params, message, salt), None


def sign_with_oil_space(
    params: SetLike, P: QuadraticMap, oil: Any, message: bytes, salt: bytes | None = None
) -> bytes:
    """Sign with no secret key, from any vectors that span an oil space of the public map P."""
    params = signable_set(params)
    salt = secrets.token_bytes(params.salt_bytes) if salt is None else salt
    t, Lambda = message_target(params, message, salt)
    s = Trapdoor.from_oil_space(P, oil).preimage(whipping_of(params), t, Lambda)
    return encode_signature(params, s, salt)


def _require_length(params: ParameterSet, what: str, data: bytes, *lengths: int) -> None:
    if len(data) not in lengths:
        allowed = " or ".join(map(str, lengths))
        raise InputError(f"the {what} of {params.name} has {allowed} bytes, not {len(data)}")
