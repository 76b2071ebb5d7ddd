"""Make a key to attack. The secret key never leaves `make_challenge`."""

import hashlib
from dataclasses import dataclass

from mayolab._backends import signer
from mayolab.params import ParameterSet

_LEAKED_MESSAGE = b"signed twice with one seed"


@dataclass(frozen=True)
class Challenge:
    public_key: bytes
    signatures: tuple[bytes, ...] = ()


def derived_bytes(length: int, *labels: object) -> bytes:
    """Hash the labels, so that each purpose gets independent bytes from one seed."""
    return hashlib.shake_256("|".join(map(str, ("mayolab", *labels))).encode()).digest(length)


def make_challenge(params: ParameterSet, seed: int, twin: ParameterSet | None = None) -> Challenge:
    """A public key. With a second set `twin`, its owner signs one message under both."""
    secret_seed = derived_bytes(params.seed_bytes, "key", params.n, params.m, params.o, seed)
    public_key, _ = signer(params).keygen(secret_seed)
    if twin is None:
        return Challenge(public_key)
    randomness = derived_bytes(params.salt_bytes, "randomness", seed)
    signatures = tuple(
        owner.sign(owner.keygen(secret_seed)[1], _LEAKED_MESSAGE, randomness)
        for owner in (signer(params), signer(twin))
    )
    return Challenge(public_key, signatures)
