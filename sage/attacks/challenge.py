"""Make a key to attack. The secret key never leaves `make_challenge`."""

import hashlib

from mayolab._backends import signer
from mayolab.params import ParameterSet

_LEAKED_MESSAGE = b"signed twice with one seed"


def derived_bytes(length: int, *labels: object) -> bytes:
    """Hash the labels, so that each purpose gets independent bytes from one seed."""
    return hashlib.shake_256("|".join(map(str, ("mayolab", *labels))).encode()).digest(length)


def make_challenge(
    params: ParameterSet, seed: int, second_set: ParameterSet | None
) -> tuple[bytes, tuple[bytes, ...]]:
    """A public key and, given a second set, its owner's signatures of one message under both."""
    secret_seed = derived_bytes(params.seed_bytes, "key", params.n, params.m, params.o, seed)
    public_key, _ = signer(params).keygen(secret_seed)
    if second_set is None:
        return public_key, ()
    randomness = derived_bytes(params.salt_bytes, "randomness", seed)
    signatures = tuple(
        owner.sign(owner.keygen(secret_seed)[1], _LEAKED_MESSAGE, randomness)
        for owner in (signer(params), signer(second_set))
    )
    return public_key, signatures
