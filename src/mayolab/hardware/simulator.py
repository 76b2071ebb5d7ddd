"""The simulated accelerator, and the signer that drives it."""

import hashlib
import subprocess
from collections.abc import Sequence

from mayolab._errors import InputError, SigningError
from mayolab._signer import Signer
from mayolab.hardware import protocol
from mayolab.hardware.configuration import Accelerator, accelerator
from mayolab.hardware.protocol import WORD_BYTES, Response, Status
from mayolab.hardware.verilator import find_tools, simulator_program
from mayolab.hardware.verilog import TOP_MODULE, verilog_file
from mayolab.params import SetLike
from mayolab.params.sets import SIGNING_ATTEMPTS

# The hardware counts to 2^32. The simulation would take many hours to get there.
MAX_MESSAGE_BYTES = 2**24
PROFILED_MESSAGE_BYTES = 32


def cycle_limit(design: Accelerator, request_bytes: int) -> int:
    """Far more cycles than any request takes, so that a faulty design cannot hang its caller."""
    p = design.params
    one_pass = 16 * (p.n + p.k * p.o) ** 2 + 4000
    return 8 * request_bytes + 2 * one_pass * (p.o + SIGNING_ATTEMPTS * p.k)


class Simulator:
    """Runs requests on the Verilated design, cycle by cycle."""

    def __init__(self, design: Accelerator) -> None:
        self.design = design
        tools = find_tools()
        self._program = simulator_program(verilog_file(design), TOP_MODULE, *tools)

    def run(self, requests: Sequence[bytes], stall_seed: int = 0) -> list[Response]:
        """Reset the design once, and send it the requests in turn.

        The host keeps up with both streams or, given a seed, stalls them at random.
        """
        framed = b"".join(protocol.word(len(each) // WORD_BYTES) + each for each in requests)
        limit = cycle_limit(self.design, len(framed))
        command = [str(self._program), str(limit), str(stall_seed)]
        done = subprocess.run(command, input=framed, capture_output=True)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
            raise RuntimeError(f"the simulation of {self.design.params.name} failed: {cause}")
        return [_response(line) for line in done.stdout.splitlines()]

    def cycles(self) -> dict[str, int]:
        """The cycles of each operation on a message of 32 bytes, with one attempt to sign."""
        p, message = self.design.params, bytes(PROFILED_MESSAGE_BYTES)
        for trial in range(SIGNING_ATTEMPTS):
            seed = hashlib.shake_256(bytes([trial])).digest(p.seed_bytes)
            request = protocol.sign_request(seed, message, bytes(p.salt_bytes))
            keygen, sign = self.run([protocol.keygen_request(seed), request])
            if sign.status == Status.OK and sign.attempts == 1:
                key, signature = keygen.data[: p.sizes.public_key], sign.data[: p.sizes.signature]
                (verify,) = self.run([protocol.verify_request(key, message, signature)])
                if verify.status != Status.OK:
                    raise RuntimeError(f"the accelerator for {p.name} rejects its own signature")
                return {"keygen": keygen.cycles, "sign": sign.cycles, "verify": verify.cycles}
        raise SigningError(
            f"none of {SIGNING_ATTEMPTS} keys of {p.name} signs at the first attempt"
        )


def _response(line: bytes) -> Response:
    cycles, *words, status = line.split()
    data = b"".join(protocol.word(int(each, 16)) for each in words)
    retries, code = divmod(int(status, 16), 256)
    return Response(data, Status(code), retries + 1, int(cycles))


def rtl_signer(params: SetLike, *, lanes: int | None = None, iterative_aes: bool = False) -> Signer:
    """The `rtl` back end, with a choice of design.

    Args:
        params: a parameter set with compact keys, or its description.
        lanes: the number of arithmetic lanes; by default k, but at least 4 if o allows.
        iterative_aes: use AES cores that do a round a cycle, in place of pipelined ones.
    """
    return RtlSigner(accelerator(params, lanes, iterative_aes))


class RtlSigner(Signer):
    """Every byte that it returns was computed by the simulated hardware."""

    expands_keys = False

    def __init__(self, design: Accelerator) -> None:
        super().__init__(design.params, "rtl")
        self.simulator = Simulator(design)

    def _keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        (response,) = self.simulator.run([protocol.keygen_request(seed)])
        return response.data[: self.params.sizes.public_key], seed

    def _sign(self, key: bytes, message: bytes, randomness: bytes, expanded: bool) -> bytes:
        self._check(message, expanded)
        (response,) = self.simulator.run([protocol.sign_request(key, message, randomness)])
        if response.status != Status.OK:
            raise SigningError(f"signing failed in all {response.attempts} attempts")
        return response.data[: self.params.sizes.signature]

    def _verify(self, key: bytes, message: bytes, signature: bytes, expanded: bool) -> bool:
        self._check(message, expanded)
        (response,) = self.simulator.run([protocol.verify_request(key, message, signature)])
        return response.status == Status.OK

    def _expand_secret_key(self, seed: bytes) -> bytes:
        raise _no_expanded_keys()

    def _expand_public_key(self, compact_key: bytes) -> bytes:
        raise _no_expanded_keys()

    def _check(self, message: bytes, expanded: bool) -> None:
        if expanded:
            raise _no_expanded_keys()
        if len(message) > MAX_MESSAGE_BYTES:
            raise InputError(
                f"the rtl back end is limited to messages of {MAX_MESSAGE_BYTES >> 20} MiB"
            )


def _no_expanded_keys() -> InputError:
    return InputError("the rtl back end works from compact keys, and never forms expanded ones")
