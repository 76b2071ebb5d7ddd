"""The keys, messages and buffers that every implementation of one set is timed on."""

import hashlib
from functools import cached_property
from typing import NamedTuple

from mayolab._signer import Signer
from mayolab.c_bridge.foreign.child import Child

MESSAGE_BYTES = 32
# Enough different inputs that a branch predictor cannot learn a verifier's data.
_CASES = 64


class Case(NamedTuple):
    """Addresses in the child. `random_bytes` serves as a seed or as signing randomness."""

    message: int
    random_bytes: int
    signature: int
    signed_message: int


class Workload:
    """Every attribute that names a key or an output is an address in the child."""

    def __init__(self, child: Child, signer: Signer) -> None:
        self.params = params = signer.params
        self._child = child
        self._signer = signer
        self._public_key, self._secret_key = signer.keygen(self._bytes("key", params.seed_bytes))
        self.public_key = child.keep(self._public_key)
        self.secret_key = child.keep(self._secret_key)
        self.messages = [self._bytes(f"message {i}", MESSAGE_BYTES) for i in range(_CASES)]
        self.cases = [self._case(message) for message in self.messages]
        sizes = params.sizes
        room = max(sizes.expanded_public_key, sizes.expanded_secret_key) + sizes.signature
        self.first_output, self.second_output = (
            child.keep(bytes(room + MESSAGE_BYTES)) for _ in range(2)
        )

    @cached_property
    def expanded_public_key(self) -> int:
        return self._child.keep(self._signer.expand_public_key(self._public_key))

    @cached_property
    def expanded_secret_key(self) -> int:
        return self._child.keep(self._signer.expand_secret_key(self._secret_key))

    def require_same_results(self, signer: Signer) -> None:
        """Raise unless another build does the same work, so that no wrong code is timed."""
        params, message = self.params, self.messages[0]
        randomness = self._bytes("probe", params.salt_bytes)
        signature = signer.sign(self._secret_key, message, randomness)
        if (
            signer.keygen(self._secret_key[: params.seed_bytes])[0] != self._public_key
            or signature != self._signer.sign(self._secret_key, message, randomness)
            or not signer.verify(self._public_key, message, signature)
            or signer.verify(self._public_key, self.messages[1], signature)
        ):
            raise RuntimeError(f"the {signer.backend} build of {params} gives wrong results")

    def _case(self, message: bytes) -> Case:
        params = self.params
        random_bytes = self._bytes(message.hex(), max(params.seed_bytes, params.salt_bytes))
        signature = self._signer.sign(self._secret_key, message, random_bytes[: params.salt_bytes])
        parts = message, random_bytes, signature, params.attach(message, signature)
        # One block for the case: a page for each part would put them all in one cache set.
        padded = [part.ljust(-(-len(part) // 64) * 64, b"\0") for part in parts]
        start = self._child.keep(b"".join(padded))
        return Case(*(start + sum(map(len, padded[:i])) for i in range(len(padded))))

    def _bytes(self, purpose: str, size: int) -> bytes:
        # The set's name is hashed in because one seed must never sign under two sets.
        return hashlib.shake_256(f"bench {self.params.name} {purpose}".encode()).digest(size)
