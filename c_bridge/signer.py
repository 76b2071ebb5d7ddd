"""The C kernels as a signer."""

import ctypes
import threading
from abc import abstractmethod

from mayolab._errors import SigningError
from mayolab._signer import Signer
from mayolab.c_bridge.build import build_library
from mayolab.c_bridge.header import EXPANDED_PK, EXPANDED_SK, key_format
from mayolab.c_bridge.targets import Target
from mayolab.params import ParameterSet
from mayolab.params.sets import SIGNING_ATTEMPTS

# A function's status, which means nothing if it returns void, and its outputs.
KernelResult = tuple[int, list[bytes]]


def c_signer(params: ParameterSet, target: Target) -> Signer:
    """A native signer where the CPU allows, or else an emulated one if the target has a core."""
    if target.core and target.lacking():
        from mayolab.c_bridge.arm.signer import EmulatedSigner

        return EmulatedSigner(params, target)
    return NativeSigner(params, target)


class KernelSigner(Signer):
    """Calls the functions of kernels/mayolab.h. A subclass says where they run."""

    @abstractmethod
    def _call(self, name: str, output_sizes: list[int], *inputs: bytes | int) -> KernelResult:
        """Call `mayolab_NAME` with its outputs, then its inputs, then a workspace."""

    def _keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        sizes = [self.params.sizes.public_key, self.params.sizes.secret_key]
        _, (public_key, secret_key) = self._call("keygen", sizes, seed, key_format(self.params))
        return public_key, secret_key

    def _expand_secret_key(self, seed: bytes) -> bytes:
        return self._call("expand_sk", [self.params.sizes.expanded_secret_key], seed)[1][0]

    def _expand_public_key(self, compact_key: bytes) -> bytes:
        return self._call("expand_pk", [self.params.sizes.expanded_public_key], compact_key)[1][0]

    def _sign(self, key: bytes, message: bytes, randomness: bytes, expanded: bool) -> bytes:
        inputs = message, len(message), key, randomness, EXPANDED_SK * expanded
        status, (signature,) = self._call("sign", [self.params.sizes.signature], *inputs)
        if status:
            raise SigningError(f"signing failed in all {SIGNING_ATTEMPTS} attempts")
        return signature

    def _verify(self, key: bytes, message: bytes, signature: bytes, expanded: bool) -> bool:
        inputs = signature, message, len(message), key, EXPANDED_PK * expanded
        return self._call("verify", [], *inputs)[0] == 0


class NativeSigner(KernelSigner):
    """Calls a shared library. Threads may share it: each has a workspace of its own."""

    def __init__(self, params: ParameterSet, target: Target, arithmetic: str = "nibble") -> None:
        super().__init__(params, target.name)
        self._library = ctypes.CDLL(str(build_library(params, target, arithmetic=arithmetic).path))
        self._library.mayolab_workspace_bytes.restype = ctypes.c_size_t
        self._thread = threading.local()

    def _call(self, name: str, output_sizes: list[int], *inputs: bytes | int) -> KernelResult:
        if not hasattr(self._thread, "workspace"):
            size = self._library.mayolab_workspace_bytes()
            self._thread.workspace = ctypes.create_string_buffer(size)
        outputs = [ctypes.create_string_buffer(size) for size in output_sizes]
        # The one `int` argument travels in a register, so it can be passed as a size_t too.
        words = [ctypes.c_size_t(each) if isinstance(each, int) else each for each in inputs]
        status = getattr(self._library, f"mayolab_{name}")(*outputs, *words, self._thread.workspace)
        return status, [output.raw for output in outputs]
