"""The Arm kernels as a signer, on the emulator."""

import threading
from pathlib import Path

from mayolab._errors import InputError
from mayolab.c_bridge.arm.build import build_program
from mayolab.c_bridge.arm.emulator import Call, Machine, Writable
from mayolab.c_bridge.arm.program import load_program
from mayolab.c_bridge.signer import KernelResult, KernelSigner
from mayolab.c_bridge.targets import Target
from mayolab.params import ParameterSet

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


class EmulatedSigner(KernelSigner):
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

    def _call(self, name: str, output_sizes: list[int], *inputs: bytes | int) -> KernelResult:
        arguments = *map(Writable, output_sizes), *inputs, Writable(self.workspace_bytes)
        with self._lock:
            self.last_call = self._machine.call(f"mayolab_{name}", *arguments)
            return self.last_call.status, list(self.last_call.outputs[:-1])
