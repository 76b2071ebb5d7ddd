"""The checks on how a library treats memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from mayolab.c_bridge.foreign.buffers import Placement
from mayolab.c_bridge.foreign.implementation import Implementation, Layout
from mayolab.kat.implementations.cases import BOUNDARY_LENGTHS, fixed_bytes
from mayolab.kat.implementations.findings import (
    CALL_FAULTS,
    PASS,
    SKIPPED,
    WARNING,
    CheckOutcome,
    DisagreementError,
    Finding,
)
from mayolab.kat.implementations.session import Session

# How every other check passes its arguments. Inputs are read-only in all layouts but the default.
GUARDED = Layout(keys=Placement.ALIGNED, data=Placement.AT_END)
# The size of a thread's stack on Windows; macOS and musl give less.
STACK_WARNING_BYTES = 1 << 20
# Every remainder of a word, for code that reads whole words.
_LENGTHS = sorted({*range(9), *BOUNDARY_LENGTHS})
_QUICK_LENGTHS = [0, 1, 137]
_OPERATIONS = {"keypair": "keygen", "signature": "sign", "open": "verify"}


class MemoryChecks:
    def __init__(self, session: Session, library: Implementation, is_quick: bool) -> None:
        self._session, self._library = session, library
        self._lengths = _QUICK_LENGTHS if is_quick else _LENGTHS

    def run(self) -> Iterator[Finding]:
        checks = {
            "guard pages": self._guard_pages,
            "odd addresses": self._odd_addresses,
            "overlap": self._overlap,
            "stack": self._stack,
        }
        return (self._session.run(name, check) for name, check in checks.items())

    def _guard_pages(self) -> CheckOutcome:
        for placement in (Placement.AT_START, Placement.AT_END):
            with self._placed(placement):
                self._exercise(self._lengths)
        return PASS, "it keeps within its buffers, and writes to no input"

    def _odd_addresses(self) -> CheckOutcome:
        with self._placed(Placement.ODD):
            self._exercise(self._lengths)
        return PASS, "it needs no alignment"

    def _overlap(self) -> CheckOutcome:
        """SUPERCOP and pqm4 sign and open in place, and so do many callers."""
        session, library, params = self._session, self._library, self._session.params
        if not library.has_attached:
            return SKIPPED, "it has only the detached calls"
        offsets = {0: "in place (sm = m)"}
        if params.signature_first:
            offsets[params.sizes.signature] = "a message that is already at its place in sm"
        for length in session.each(self._lengths):
            case, secret_key = session.cases.valid(length), session.cases.key_pairs[length % 2][1]
            for offset, how in offsets.items():
                with session.case(f"signing {how}"):
                    library.supply(fixed_bytes(f"overlap {length}", params.salt_bytes))
                    signed = library.sign_attached(secret_key, case.message, offset)
                if session.ours.open(case.public_key, signed) != case.message:
                    is_kept = params.detach(signed)[0] == case.message
                    harm = "gives an invalid signature" if is_kept else "destroys the message"
                    raise DisagreementError(f"signing {how} {harm}, at {length} bytes")
            signed = params.attach(case.message, case.signature)
            forged = params.attach(case.message + b"?", case.signature)
            for given in (signed, forged):
                with session.case("opening in place (m = sm)"):
                    opened = library.open(case.public_key, given, in_place=True)
                if opened != session.ours.open(case.public_key, given):
                    raise DisagreementError(
                        f"opening in place (m = sm) gives a wrong result, at {length} bytes"
                    )
        return PASS, "it signs and opens in place"

    def _stack(self) -> CheckOutcome:
        used = self._library.stack_bytes = {}
        try:
            self._exercise([32, 5000])
        finally:
            self._library.stack_bytes = None
        most: dict[str, int] = {}
        for role, size in used.items():
            operation = _OPERATIONS.get(role, role)
            most[operation] = max(most.get(operation, 0), size)
        detail = ", ".join(f"{name} {-(-size // 1024):,} KiB" for name, size in most.items())
        if max(most.values()) > STACK_WARNING_BYTES:
            return WARNING, f"it uses over 1 MiB of stack, more than many threads have: {detail}"
        return PASS, detail

    def _exercise(self, lengths: list[int]) -> None:
        session = self._session
        with session.case():
            session.require_right_keys(0)
        session.require_valid_signatures(lengths)
        session.judge(chain.from_iterable(map(session.cases.changed_at, lengths)), "")

    @contextmanager
    def _placed(self, placement: Placement) -> Iterator[None]:
        self._library.layout = Layout(placement, placement)
        try:
            yield
        except (DisagreementError, *CALL_FAULTS) as fault:
            raise type(fault)(f"with each buffer {placement.value}, {fault}") from None
        finally:
            self._library.layout = GUARDED
