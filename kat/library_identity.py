"""Tell which parameter set a foreign implementation has, from what it does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from mayolab.kat.identify import confusable_sets, equivalent_sets, sets_of_size
from mayolab.kat.records import SignerFor
from mayolab.params import ParameterSet

_MESSAGE = b"Which parameter set is this?"


class Foreign(Protocol):
    """An implementation of NIST's calls.

    A call that crashes or reports failure raises ChildProcessError, and one that hangs raises
    TimeoutError. `randomness` is `replaced` if `supply` and `draws` work, `seeded` if
    `seed_generator` does, and otherwise `ignores seed` or `free`.
    """

    label: str
    family: str
    has_attached: bool
    has_detached: bool

    @property
    def sizes(self) -> tuple[int, int, int]: ...
    @property
    def randomness(self) -> str: ...
    def seed_generator(self, seed: bytes) -> None: ...
    def supply(self, random_bytes: bytes) -> None: ...
    def draws(self) -> Sequence[int]: ...
    def keypair(self) -> tuple[bytes, bytes]: ...
    def sign_detached(self, secret_key: bytes, message: bytes) -> bytes: ...
    def sign_attached(self, secret_key: bytes, message: bytes) -> bytes: ...
    def verify(self, public_key: bytes, message: bytes, signature: bytes) -> bool: ...
    def open(self, public_key: bytes, signed: bytes) -> bytes | None: ...


@dataclass(frozen=True)
class Identity:
    """The sets that fit best, and how well. Several fit when they are the same bytes."""

    sets: tuple[ParameterSet, ...]
    keys_agree: bool = False
    signature_verifies: bool = False

    @property
    def is_certain(self) -> bool:
        return self.keys_agree and self.signature_verifies

    @property
    def names(self) -> str:
        return " or ".join(params.name for params in self.sets)


def sizes_of(params: ParameterSet) -> tuple[int, int, int]:
    return params.sizes.public_key, params.sizes.secret_key, params.sizes.signature


def identify(foreign: Foreign, signer_for: SignerFor, expected: ParameterSet | None) -> Identity:
    """Try `expected` and its other rounds and variants, then the named sets of the right sizes."""
    public_key, secret_key = foreign.keypair()
    if foreign.has_detached:
        signatures = [foreign.sign_detached(secret_key, _MESSAGE)]
    else:
        # Either order identifies the set; the wrong one is reported later.
        signed = foreign.sign_attached(secret_key, _MESSAGE)
        signatures = [signed[len(_MESSAGE) :], signed[: -len(_MESSAGE)]]

    def evidence(params: ParameterSet) -> tuple[bool, bool]:
        ours = signer_for(params)
        # Every secret key starts with its seed, so this needs no fixed randomness.
        return (
            ours.keygen(secret_key[: params.seed_bytes])[0] == public_key,
            any(ours.verify(public_key, _MESSAGE, signature) for signature in signatures),
        )

    candidates = sets_of_size(*foreign.sizes)
    if expected is not None and sizes_of(expected) == foreign.sizes:
        candidates = [expected, *confusable_sets(expected, foreign.sizes)]
    found = {}
    for params in candidates:
        found[params] = evidence(params)
        if all(found[params]):
            return Identity((params, *equivalent_sets(params)), True, True)
    best = max(found.values())
    return Identity(tuple(params for params in found if found[params] == best), *best)
