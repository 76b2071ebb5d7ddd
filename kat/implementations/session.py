"""Puts cases to one implementation, through every form of the API that it has."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from mayolab._progress import Progress, tracked
from mayolab._signer import Signer
from mayolab.c_bridge.foreign.implementation import Implementation
from mayolab.c_bridge.foreign.program import UnsupportedRequestError
from mayolab.kat.diagnosis import first_difference, wrong_signature_length
from mayolab.kat.implementations.cases import Cases, VerifierCase, fixed_bytes, message_of
from mayolab.kat.implementations.findings import (
    CALL_FAULTS,
    FAIL,
    PASS,
    SKIPPED,
    WARNING,
    CheckOutcome,
    DisagreementError,
    Finding,
    Foreign,
    summary,
)

_Item = TypeVar("_Item")


class Session:
    """Runs checks, and counts the cases that each of them answered."""

    def __init__(self, foreign: Foreign, ours: Signer, cases: Cases, progress: Progress) -> None:
        self.foreign, self.ours, self.params, self.cases = foreign, ours, ours.params, cases
        self._progress = progress
        self._check = ""
        self._answered = self._unsupported = 0
        self._has_hung = False

    def run(self, name: str, check: Callable[[], CheckOutcome]) -> Finding:
        self._check, self._answered, self._unsupported = name, 0, 0
        try:
            result, detail = (SKIPPED, "not run after a hang") if self._has_hung else check()
        except (DisagreementError, *CALL_FAULTS) as fault:
            result, detail = FAIL, str(fault)
            self._has_hung = isinstance(fault, TimeoutError)
        if self._unsupported and result in (PASS, WARNING):
            if not self._answered:
                result, detail = SKIPPED, "it answers `unsupported`"
            else:
                result = WARNING
                detail = f"it answers `unsupported` to {self._unsupported:,} cases; else {detail}"
        return Finding(self.foreign.label, self.params.name, name, result, self._answered, detail)

    def each(self, items: Iterable[_Item]) -> Iterable[_Item]:
        return tracked(self._progress, items, self._check)

    @contextmanager
    def case(self, name: str = "") -> Iterator[None]:
        """Count a case, name it if the call fails, and pass over it if it is unsupported."""
        self._answered += 1
        try:
            yield
        except UnsupportedRequestError:
            self._answered -= 1
            self._unsupported += 1
        except CALL_FAULTS as fault:
            raise type(fault)(f"on {name}, {fault}" if name else str(fault)) from None

    def judge(self, cases: Iterable[VerifierCase], detail: str) -> CheckOutcome:
        """Have it verify each case, and fail unless it accepts just the valid ones."""
        faults, invalid, accepted, spare_nibbles = [], 0, 0, 0
        for case in self.each(cases):
            with self.case(case.name.partition(" (")[0]):
                verdicts = self.verdicts(case)
                invalid += not case.valid
                if case.valid and not all(verdicts):
                    reason = getattr(self.foreign, "last_error", "")
                    faults.append(f"rejects {case.name}" + f", answering {reason}" * bool(reason))
                # In a tiny set, or where a variable is zero, a changed case may still be valid.
                elif not case.valid and any(verdicts) and not self._is_valid(case):
                    accepted += 1
                    if self._differs_in_spare_nibble_alone(case):
                        spare_nibbles += 1
                    else:
                        faults.append(f"accepts {case.name}")
        if accepted == invalid > 20:
            raise DisagreementError("it accepts every invalid signature")
        if faults:
            raise DisagreementError(summary(list(dict.fromkeys(faults))))
        if spare_nibbles:
            return WARNING, (
                "it ignores the signature's spare nibble, as the specification allows, so each "
                "signature has 15 other valid forms; reject a non-zero one to prevent that"
            )
        return PASS, detail

    def verdicts(self, case: VerifierCase) -> list[bool]:
        foreign, key, verdicts = self.foreign, case.public_key, []
        if foreign.has_detached:
            verdicts.append(foreign.verify(key, case.message, case.signature))
        if isinstance(foreign, Implementation) and foreign.has_attached:
            signed = self.params.attach(case.message, case.signature)
            opened = foreign.open(key, signed)
            message, signature = self.params.detach(signed)
            if opened not in (None, message):
                raise DisagreementError(
                    f"on {case.name}, crypto_sign_open accepts, but returns another message"
                )
            # Joining may move bytes between the two parts, and so mend a malformed signature.
            is_mended = opened is not None and message != case.message
            if not (is_mended and self.ours.verify(key, message, signature)):
                verdicts.append(opened is not None)
            if len(case.signature) < self.params.sizes.signature:
                # Without the message, the signed message is shorter than any signature.
                verdicts.append(foreign.open(key, case.signature) is not None)
        return verdicts

    def signatures(self, secret_key: bytes, message: bytes, randomness: bytes) -> Iterator[bytes]:
        """Its signatures of a message, with this randomness if it takes ours."""
        foreign = self.foreign
        if foreign.has_detached:
            foreign.supply(randomness)
            yield foreign.sign_detached(secret_key, message)
        if isinstance(foreign, Implementation) and foreign.has_attached:
            foreign.supply(randomness)
            yield self.detach(message, foreign.sign_attached(secret_key, message))

    def detach(self, message: bytes, signed: bytes) -> bytes:
        carried, signature = self.params.detach(signed)
        if carried != message:
            layout = self.params.attach(b"the message, ", b"the signature, ").decode()
            raise DisagreementError(f"its signed message does not hold {layout}in that order")
        return signature

    def require_valid_signatures(self, lengths: Iterable[int]) -> None:
        """Have it sign a message of each length, and verify what it returns."""
        for length in self.each(lengths):
            (public_key, secret_key), message = self.cases.key_pairs[length % 2], message_of(length)
            randomness = fixed_bytes(f"signing {length}", self.params.salt_bytes)
            with self.case(f"a {length}-byte message"):
                for signature in self.signatures(secret_key, message, randomness):
                    if not self.ours.verify(public_key, message, signature):
                        raise DisagreementError(
                            f"its signature of a {length}-byte message is invalid"
                            + self._why_invalid(message, signature)
                        )

    def require_right_keys(self, index: int) -> tuple[bytes, bytes]:
        """Have it make a key pair, and derive that again from the seed in its secret key."""
        self.foreign.supply(fixed_bytes(f"seed {index}", self.params.seed_bytes))
        keys = self.foreign.keypair()
        seed = keys[1][: self.params.seed_bytes].ljust(self.params.seed_bytes)
        for name, theirs, ours in zip(
            ("public", "secret"), keys, self.ours.keygen(seed), strict=True
        ):
            if theirs != ours:
                byte = first_difference(theirs, ours)
                raise DisagreementError(f"its {name} key differs from ours at byte {byte}")
        return keys

    def _is_valid(self, case: VerifierCase) -> bool:
        return self.ours.verify(case.public_key, case.message, case.signature)

    def _differs_in_spare_nibble_alone(self, case: VerifierCase) -> bool:
        params = self.params
        if not params.has_spare_nibble or len(case.signature) != params.sizes.signature:
            return False
        cleared = bytearray(case.signature)
        cleared[-params.salt_bytes - 1] &= 0x0F
        return self._is_valid(case._replace(signature=bytes(cleared)))

    def _why_invalid(self, message: bytes, signature: bytes) -> str:
        if len(signature) != self.params.sizes.signature:
            return ": " + wrong_signature_length(self.params, message, signature)
        if self.foreign.family == "MAYO-C":
            return (
                ". MAYO-C of March 2025 reports success after 256 failed attempts: "
                "update it, or verify each signature"
            )
        return ""
