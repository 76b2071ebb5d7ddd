"""What each operation of a parameter set costs on an Arm core, found by running it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import shake_256

from mayolab._errors import SigningError, unknown
from mayolab._signer import MAIN_OPERATIONS, OPERATIONS
from mayolab.c_bridge.arm.boards import BOARDS
from mayolab.c_bridge.arm.build import build_program
from mayolab.c_bridge.arm.emulator import Call, EmulationError
from mayolab.c_bridge.arm.signer import EmulatedSigner, require_emulable
from mayolab.c_bridge.arm.tracer import EmulatedCost
from mayolab.c_bridge.targets import EMULATED_TARGETS, PHASES, TARGETS
from mayolab.params import SetLike, parameter_set

MESSAGE = bytes(32)
# A first attempt succeeds at least 9 times in 10.
_SIGNING_TRIES = 32


@dataclass(frozen=True)
class OperationProfile(EmulatedCost):
    """Instructions and bytes are emulated and exact; cycles are modelled, for the Cortex-M4 only.

    `ram_bytes` leaves out the caller's keys, message and signature. `boards` allows for them.
    """

    operation: str
    kernels: Mapping[str, EmulatedCost]
    stack_bytes: int
    workspace_bytes: int
    ram_bytes: int
    boards: tuple[str, ...] | None


@dataclass(frozen=True)
class ArmProfile:
    """`code_bytes` is for the whole build, with every operation."""

    code_bytes: int
    operations: tuple[OperationProfile, ...]


def profile_arm(
    description: SetLike,
    target: str,
    operations: Sequence[str] = MAIN_OPERATIONS,
    *,
    aes_instructions: bool = True,
) -> ArmProfile:
    """Run each operation on fixed inputs. Signing is one that succeeds at its first attempt.

    An expansion is left out if the set's keys are stored expanded.
    """
    if target not in EMULATED_TARGETS:
        raise unknown("Arm target", target, EMULATED_TARGETS)
    for operation in operations:
        if operation not in OPERATIONS:
            raise unknown("operation", operation, OPERATIONS)
    params = parameter_set(description)
    require_emulable(params)
    elf = build_program(params, TARGETS[target], aes_instructions=aes_instructions)
    signer = EmulatedSigner(params, TARGETS[target], traced=True, elf=elf)
    runs = _Runs(signer)
    stored = {
        "expand_secret_key": params.stores_expanded_secret_key,
        "expand_public_key": params.stores_expanded_public_key,
    }
    wanted = [name for name in OPERATIONS if name in operations and not stored.get(name)]
    profiles = tuple(_summarise(name, *runs.run(name), signer) for name in wanted)
    return ArmProfile(signer.program.code_bytes, profiles)


def signing_attempts(call: Call) -> int:
    """How many linear systems a traced call solved."""
    assert call.trace is not None
    return call.trace.switches_to(PHASES.index("elimination"))


def fixed_bytes(label: str, size: int) -> bytes:
    return shake_256(label.encode()).digest(size)


class _Runs:
    """Runs operations on one key pair and one signature, each made once."""

    def __init__(self, signer: EmulatedSigner) -> None:
        self._signer = signer
        self._public_key, self._secret_key = signer.keygen(
            fixed_bytes("seed", signer.params.seed_bytes)
        )
        self._keygen = signer.last_call

    def run(self, operation: str) -> tuple[Call, int, int]:
        """Return the call, the bytes of the key that it reads, and those of its other buffers."""
        signer, public_key, secret_key = self._signer, self._public_key, self._secret_key
        if operation == "keygen":
            return self._keygen, 0, len(public_key) + len(secret_key)
        if operation.startswith("expand"):
            key = secret_key if operation == "expand_secret_key" else public_key
            expanded = getattr(signer, operation)(key)
            return signer.last_call, len(key), len(expanded)
        call, randomness, signature = self._first_attempt
        if operation == "sign":
            key = secret_key
        elif operation == "sign_expanded":
            key = signer.expand_secret_key(secret_key)
            _require(signer.sign_expanded(key, MESSAGE, randomness) == signature, operation)
            call = signer.last_call
        else:
            key = public_key if operation == "verify" else signer.expand_public_key(public_key)
            _require(getattr(signer, operation)(key, MESSAGE, signature), operation)
            call = signer.last_call
        return call, len(key), len(MESSAGE) + len(signature)

    @cached_property
    def _first_attempt(self) -> tuple[Call, bytes, bytes]:
        """The call, randomness and signature of a signing that needed only one attempt."""
        signer = self._signer
        for number in range(_SIGNING_TRIES):
            randomness = fixed_bytes(f"randomness {number}", signer.params.salt_bytes)
            signature = signer.sign(self._secret_key, MESSAGE, randomness)
            if signing_attempts(signer.last_call) == 1:
                return signer.last_call, randomness, signature
        raise SigningError(f"none of {_SIGNING_TRIES} signatures came at the first attempt")


def _require(correct: bool, operation: str) -> None:
    if not correct:
        raise EmulationError(f"{operation} gave a wrong result, so its cost means nothing")


def _summarise(
    operation: str, call: Call, key_bytes: int, buffer_bytes: int, signer: EmulatedSigner
) -> OperationProfile:
    assert call.trace is not None
    program = signer.program
    ram_bytes = call.stack_bytes + signer.workspace_bytes + program.static_ram_bytes
    # A key that is only read may lie in flash.
    needs = ram_bytes + buffer_bytes, program.code_bytes + key_bytes
    boards = tuple(board.name for board in BOARDS if board.holds(*needs))
    return OperationProfile(
        **vars(call.trace.total),
        operation=operation,
        kernels={PHASES[phase]: cost for phase, cost in call.trace.by_phase().items()},
        stack_bytes=call.stack_bytes,
        workspace_bytes=signer.workspace_bytes,
        ram_bytes=ram_bytes,
        boards=boards if program.core.microcontroller else None,
    )
