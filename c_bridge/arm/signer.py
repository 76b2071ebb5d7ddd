"""The Arm kernels as a signer, on the emulator."""

import threading
from pathlib import Path

from mayolab._errors import InputError, SigningError
from mayolab._signer import Signer
from mayolab.c_bridge.arm.build import build_program
from mayolab.c_bridge.arm.emulator import Argument, Call, Machine, Writable
from mayolab.c_bridge.arm.program import load_program
from mayolab.c_bridge.header import EXPANDED_PK, EXPANDED_SK, key_format
from mayolab.c_bridge.targets import Target
from mayolab.params import ParameterSet
from mayolab.params.sets import SIGNING_ATTEMPTS

# 18 times the work of UOV-V, the largest named set.
MAX_LOG2_MULTIPLICATIONS = 32


def require_emulable(params: ParameterSet) -> None:
    """Refuse a set that cannot sign, or whose products would keep the emulator busy for long."""
    params.require_signable()
    width = params.k + params.o
    multiplications = params.m * params.v * width * (params.v // 2 + width)
    if multiplications + params.m * (params.k * params.o) ** 2 > 2**MAX_LOG2_MULTIPLICATIONS:
        raise InputError(
            f"{params.name} is too large to emulate: the limit is 2^{MAX_LOG2_MULTIPLICATIONS} "
            "field multiplications for one operation"
        )


class EmulatedSigner(Signer):
    """`last_call` describes the latest operation: its stack, and its trace if `traced`.

    `elf` is a build to run in place of the standard one. Calls from several threads are serialised.
    """

    last_call: Call

    def __init__(
        self, params: ParameterSet, target: Target, *, traced: bool = False, elf: Path | None = None
    ) -> None:
        super().__init__(params, target.name)
        require_emulable(params)
        self.program = load_program(elf or build_program(params, target))
        self._machine = Machine(self.program, traced)
        self._lock = threading.Lock()
        self.workspace_bytes = self._machine.call("mayolab_workspace_bytes").register

    def _call(self, name: str, *arguments: Argument) -> Call:
        with self._lock:
            call = self._machine.call(f"mayolab_{name}", *arguments, Writable(self.workspace_bytes))
            self.last_call = call
        return call

    def _keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        sizes = self.params.sizes
        keys = Writable(sizes.public_key), Writable(sizes.secret_key)
        public_key, secret_key, _ = self._call(
            "keygen", *keys, seed, key_format(self.params)
        ).outputs
        return public_key, secret_key

    def _expand_secret_key(self, seed: bytes) -> bytes:
        expanded = Writable(self.params.sizes.expanded_secret_key)
        return self._call("expand_sk", expanded, seed).outputs[0]

    def _expand_public_key(self, compact_key: bytes) -> bytes:
        expanded = Writable(self.params.sizes.expanded_public_key)
        return self._call("expand_pk", expanded, compact_key).outputs[0]

    def _sign(self, key: bytes, message: bytes, randomness: bytes, expanded: bool) -> bytes:
        signature, flags = Writable(self.params.sizes.signature), EXPANDED_SK * expanded
        call = self._call("sign", signature, message, len(message), key, randomness, flags)
        if call.status:
            raise SigningError(f"signing failed in all {SIGNING_ATTEMPTS} attempts")
        return call.outputs[0]

    def _verify(self, key: bytes, message: bytes, signature: bytes, expanded: bool) -> bool:
        flags = EXPANDED_PK * expanded
        return not self._call("verify", signature, message, len(message), key, flags).status
