"""The C kernels as a signer."""

import ctypes
import threading

from mayolab._errors import SigningError
from mayolab._signer import Signer
from mayolab.c_bridge.build import build_library
from mayolab.c_bridge.header import EXPANDED_PK, EXPANDED_SK, key_format
from mayolab.c_bridge.targets import Target
from mayolab.params import ParameterSet
from mayolab.params.sets import SIGNING_ATTEMPTS

_BYTES, _SIZE, _INT = ctypes.c_char_p, ctypes.c_size_t, ctypes.c_int
# kernels/mayolab.h, as (result, arguments).
_PROTOTYPES = {
    "mayolab_workspace_bytes": (_SIZE, ()),
    "mayolab_keygen": (None, (_BYTES, _BYTES, _BYTES, _INT, _BYTES)),
    "mayolab_expand_sk": (None, (_BYTES, _BYTES, _BYTES)),
    "mayolab_expand_pk": (None, (_BYTES, _BYTES, _BYTES)),
    "mayolab_sign": (_INT, (_BYTES, _BYTES, _SIZE, _BYTES, _BYTES, _INT, _BYTES)),
    "mayolab_verify": (_INT, (_BYTES, _BYTES, _SIZE, _BYTES, _INT, _BYTES)),
}


def c_signer(params: ParameterSet, target: Target) -> Signer:
    """A native signer where the CPU allows, or else an emulated one if the target has a core."""
    if target.core and target.lacking():
        from mayolab.c_bridge.arm.signer import EmulatedSigner

        return EmulatedSigner(params, target)
    return NativeSigner(params, target)


class NativeSigner(Signer):
    """Calls a shared library. Threads may share it: each has a workspace of its own."""

    def __init__(self, params: ParameterSet, target: Target, arithmetic: str = "nibble") -> None:
        super().__init__(params, target.name)
        self._library = ctypes.CDLL(str(build_library(params, target, arithmetic=arithmetic).path))
        for name, (result, arguments) in _PROTOTYPES.items():
            function = getattr(self._library, name)
            function.restype, function.argtypes = result, arguments
        self._thread = threading.local()

    @property
    def _workspace(self) -> object:
        if not hasattr(self._thread, "workspace"):
            size = self._library.mayolab_workspace_bytes()
            self._thread.workspace = ctypes.create_string_buffer(size)
        return self._thread.workspace

    def _keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        public = ctypes.create_string_buffer(self.params.sizes.public_key)
        secret = ctypes.create_string_buffer(self.params.sizes.secret_key)
        self._library.mayolab_keygen(public, secret, seed, key_format(self.params), self._workspace)
        return public.raw, secret.raw

    def _expand_secret_key(self, seed: bytes) -> bytes:
        expanded = ctypes.create_string_buffer(self.params.sizes.expanded_secret_key)
        self._library.mayolab_expand_sk(expanded, seed, self._workspace)
        return expanded.raw

    def _expand_public_key(self, compact_key: bytes) -> bytes:
        expanded = ctypes.create_string_buffer(self.params.sizes.expanded_public_key)
        self._library.mayolab_expand_pk(expanded, compact_key, self._workspace)
        return expanded.raw

    def _sign(self, key: bytes, message: bytes, randomness: bytes, expanded: bool) -> bytes:
        signature = ctypes.create_string_buffer(self.params.sizes.signature)
        flags = EXPANDED_SK * expanded
        if self._library.mayolab_sign(
            signature, message, len(message), key, randomness, flags, self._workspace
        ):
            raise SigningError(f"signing failed in all {SIGNING_ATTEMPTS} attempts")
        return signature.raw

    def _verify(self, key: bytes, message: bytes, signature: bytes, expanded: bool) -> bool:
        flags = EXPANDED_PK * expanded
        return not self._library.mayolab_verify(
            signature, message, len(message), key, flags, self._workspace
        )
