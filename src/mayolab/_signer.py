"""The one interface that Sage, native C and emulated C all sign through."""

import secrets
from abc import ABC, abstractmethod

from mayolab._errors import InputError
from mayolab.params import ParameterSet

MAIN_OPERATIONS = ("keygen", "sign", "verify")
OPERATIONS = (
    *MAIN_OPERATIONS,
    "expand_secret_key",
    "sign_expanded",
    "expand_public_key",
    "verify_expanded",
)


class Signer(ABC):
    """Keys and detached signatures for one parameter set, as bytes.

    This class checks every length and draws the randomness; a back end supplies the underscored
    methods. For research only: do not use it to protect anything.
    """

    # False for a back end that has only compact keys, and refuses the calls on expanded ones.
    expands_keys = True

    def __init__(self, params: ParameterSet, backend: str) -> None:
        params.require_signable()
        self.params = params
        self.backend = backend

    def __repr__(self) -> str:
        return f"<Signer {self.params.name} on {self.backend}>"

    def keygen(self, seed: bytes | None = None) -> tuple[bytes, bytes]:
        """Return (public key, secret key) in the set's own format, from `seed` or a fresh one."""
        seed = self._given_or_fresh("seed", seed, self.params.seed_bytes)
        return self._keygen(seed)

    def sign(self, secret_key: bytes, message: bytes, randomness: bytes | None = None) -> bytes:
        """Return a detached signature. `randomness` is R for MAYO and the salt for UOV."""
        return self._sign(
            self._sized("secret key", secret_key, self.params.sizes.secret_key),
            _as_bytes("message", message),
            self._given_or_fresh("randomness", randomness, self.params.salt_bytes),
            expanded=self.params.stores_expanded_secret_key,
        )

    def verify(self, public_key: bytes, message: bytes, signature: bytes) -> bool:
        """Say whether the signature is valid. A malformed one is invalid, not an error."""
        key = self._sized("public key", public_key, self.params.sizes.public_key)
        return self._verify_any(key, message, signature, self.params.stores_expanded_public_key)

    def expand_secret_key(self, secret_key: bytes) -> bytes:
        """Return seed || O || P1 || L, as in the specification."""
        key = self._sized("secret key", secret_key, self.params.sizes.secret_key)
        return key if self.params.stores_expanded_secret_key else self._expand_secret_key(key)

    def expand_public_key(self, public_key: bytes) -> bytes:
        """Return P1 || P2 || P3, as in the specification."""
        key = self._sized("public key", public_key, self.params.sizes.public_key)
        return key if self.params.stores_expanded_public_key else self._expand_public_key(key)

    def sign_expanded(
        self, expanded_key: bytes, message: bytes, randomness: bytes | None = None
    ) -> bytes:
        """As `sign`, from the result of `expand_secret_key`."""
        return self._sign(
            self._sized("expanded secret key", expanded_key, self.params.sizes.expanded_secret_key),
            _as_bytes("message", message),
            self._given_or_fresh("randomness", randomness, self.params.salt_bytes),
            expanded=True,
        )

    def verify_expanded(self, expanded_key: bytes, message: bytes, signature: bytes) -> bool:
        """As `verify`, from the result of `expand_public_key`."""
        size = self.params.sizes.expanded_public_key
        key = self._sized("expanded public key", expanded_key, size)
        return self._verify_any(key, message, signature, expanded=True)

    def sign_attached(
        self, secret_key: bytes, message: bytes, randomness: bytes | None = None
    ) -> bytes:
        """Return the signed message `sm` of NIST's API."""
        signature = self.sign(secret_key, message, randomness)
        return self.params.attach(bytes(message), signature)

    def open(self, public_key: bytes, signed_message: bytes) -> bytes | None:
        """Return the message within a valid signed message, or None."""
        message, signature = self.params.detach(_as_bytes("signed message", signed_message))
        return message if self.verify(public_key, message, signature) else None

    @abstractmethod
    def _keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        """Return the key pair in the set's own format."""

    @abstractmethod
    def _expand_secret_key(self, seed: bytes) -> bytes: ...

    @abstractmethod
    def _expand_public_key(self, compact_key: bytes) -> bytes: ...

    @abstractmethod
    def _sign(self, key: bytes, message: bytes, randomness: bytes, expanded: bool) -> bytes:
        """Sign from a seed or an expanded key; raise SigningError after 256 attempts."""

    @abstractmethod
    def _verify(self, key: bytes, message: bytes, signature: bytes, expanded: bool) -> bool:
        """Verify a signature of the right length under a compact or an expanded key."""

    def _verify_any(self, key: bytes, message: bytes, signature: bytes, expanded: bool) -> bool:
        message = _as_bytes("message", message)
        signature = _as_bytes("signature", signature)
        if len(signature) != self.params.sizes.signature:
            return False
        return self._verify(key, message, signature, expanded)

    def _given_or_fresh(self, what: str, value: bytes | None, size: int) -> bytes:
        return secrets.token_bytes(size) if value is None else self._sized(what, value, size)

    def _sized(self, what: str, value: bytes, size: int) -> bytes:
        value = _as_bytes(what, value)
        if len(value) != size:
            raise InputError(f"the {what} of {self.params.name} has {size} bytes, not {len(value)}")
        return value


def _as_bytes(what: str, value: object) -> bytes:
    if not isinstance(value, bytes | bytearray | memoryview):
        raise InputError(f"the {what} must be bytes, not {type(value).__name__}")
    return bytes(value)
