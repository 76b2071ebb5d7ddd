"""Compare the implementations in a foreign library with one of mayolab's signers."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mayolab._errors import InputError
from mayolab._signer import Signer
from mayolab.kat.diagnosis import diagnose
from mayolab.kat.edge import EdgeCase, EdgeVectors, edge_vectors
from mayolab.kat.identify import sets_of_size
from mayolab.kat.library_identity import (
    Foreign,
    Identity,
    identify,
    sizes_of,
)
from mayolab.kat.records import Request, SignerFor, answer, draws, nist_requests
from mayolab.params import ParameterSet

PASS, FAIL, WARNING, SKIPPED = "pass", "fail", "warning", "skipped"
# Empty, one byte, and both sides of one and two SHAKE256 blocks, with and without UOV's salt.
_MESSAGE_LENGTHS = (0, 1, 32, 119, 120, 121, 135, 136, 137, 271, 272, 273, 5000)
_KEY_PAIRS = 4
_FAULTS = (ChildProcessError, TimeoutError)
_RANDOMNESS = {
    "replaced": (PASS, "ours stands in for its randombytes"),
    "seeded": (PASS, "its own generator is seeded through randombytes_init"),
    "ignores seed": (
        WARNING,
        "cannot be fixed: randombytes_init does not decide the keys, as in MAYO-C's build with "
        "system randomness. Use a *_test* library, or link with randombytes left undefined",
    ),
    "free": (
        WARNING,
        "cannot be fixed: there is no randombytes_init, and randombytes cannot be replaced. "
        "Link with NIST's generator, or with randombytes left undefined",
    ),
}


@dataclass(frozen=True)
class Finding:
    """The outcome of one check. `cases` counts the comparisons that were made."""

    implementation: str
    set: str | None
    check: str
    result: str
    cases: int
    detail: str


class _MismatchError(Exception):
    """The implementation disagrees with ours."""


def check_implementations(
    implementations: Sequence[Foreign],
    signer_for: SignerFor,
    expected: ParameterSet | None = None,
    count: int = 100,
) -> Iterator[Finding]:
    """Check every implementation, or those of the `expected` set, with `count` KAT records each."""
    requests = list(nist_requests(count))
    identities: dict[Foreign, Identity] = {}
    other_sizes = []
    has_fault = False
    for foreign in implementations:
        try:
            sizes = foreign.sizes
            if (sizes == sizes_of(expected)) if expected else sets_of_size(*sizes):
                identities[foreign] = identify(foreign, signer_for, expected)
            else:
                other_sizes.append(foreign)
        except _FAULTS as fault:
            has_fault = True
            yield Finding(foreign.label, None, "identity", FAIL, 1, str(fault))
    if expected is None and not identities and not has_fault:
        raise InputError(
            f"{_describe_sizes(other_sizes[0])}; give its numbers with --set n=..,m=..,o=..,k=.."
        )
    for foreign in other_sizes:
        if expected is None:
            yield Finding(foreign.label, None, "identity", SKIPPED, 0, _describe_sizes(foreign))
        elif not identities:
            detail = f"{_describe_sizes(foreign)}, where {expected} has {sizes_of(expected)}"
            yield Finding(foreign.label, None, "identity", FAIL, 1, detail)
    wanted = {f: i for f, i in identities.items() if i.is_certain and expected in i.sets}
    for foreign, identity in (wanted or identities).items():
        finding, params = _judge_identity(foreign, identity, expected)
        yield finding
        if params is not None:
            yield from _Checks(foreign, signer_for(params), signer_for, requests).run()


def _describe_sizes(foreign: Foreign) -> str:
    fitting = " or ".join(params.name for params in sets_of_size(*foreign.sizes))
    return (
        f"{foreign.label} has the sizes of {fitting or 'no named set'}: "
        f"{foreign.sizes} bytes of public key, secret key and signature"
    )


def _judge_identity(
    foreign: Foreign, identity: Identity, expected: ParameterSet | None
) -> tuple[Finding, ParameterSet | None]:
    """Return the finding, and the set to go on checking against, if there is one."""
    params: ParameterSet | None = expected or identity.sets[0]
    result = FAIL
    if identity.is_certain and params in identity.sets:
        result, detail = PASS, f"{foreign.family} build of {identity.names}"
        detail += ", which are the same bytes" * (len(identity.sets) > 1)
    elif identity.is_certain:
        params = None
        detail = (
            f"it implements {identity.names}, not {expected}: names and sizes do not tell the "
            "round or variant. Change --set, or build the other version"
        )
    elif identity.keys_agree:
        detail = f"it makes the keys of {identity.names}, but not valid signatures"
    elif identity.signature_verifies:
        detail = f"it signs as {identity.names} does, but derives other keys from a seed"
    else:
        params = expected
        detail = f"it has the sizes of {identity.names}, but neither the keys nor the signatures"
    name = params.name if params else None
    return Finding(foreign.label, name, "identity", result, 1, detail), params


class _Checks:
    """The checks of one implementation. Each runs through every form of the API that it has."""

    def __init__(
        self, foreign: Foreign, ours: Signer, signer_for: SignerFor, requests: Sequence[Request]
    ) -> None:
        self._foreign = foreign
        self._ours = ours
        self._params = ours.params
        self._signer_for = signer_for
        self._requests = requests
        self._cases = 0

    def run(self) -> Iterator[Finding]:
        checks: dict[str, Callable[[], tuple[str, str]]] = {
            "randomness": lambda: self._counted(_RANDOMNESS[self._foreign.randomness]),
            "keys": self._keys,
            "known answers": self._known_answers,
            "it signs, we verify": self._it_signs,
            "we sign, it verifies": self._we_sign,
            "edge vectors": self._edge_vectors,
            "invalid vectors": self._invalid_vectors,
        }
        has_hung = False
        for name, check in checks.items():
            self._cases = 0
            try:
                result, detail = (SKIPPED, "not run after a hang") if has_hung else check()
            except (_MismatchError, *_FAULTS) as fault:
                result, detail = FAIL, str(fault)
                has_hung = isinstance(fault, TimeoutError)
            yield Finding(self._foreign.label, self._params.name, name, result, self._cases, detail)

    def _counted(self, outcome: tuple[str, str]) -> tuple[str, str]:
        self._cases += 1
        return outcome

    def _keys(self) -> tuple[str, str]:
        for _ in range(_KEY_PAIRS):
            self._cases += 1
            keys = self._foreign.keypair()
            expected = self._ours.keygen(keys[1][: self._params.seed_bytes])
            for name, theirs, ours in zip(("public", "secret"), keys, expected, strict=True):
                if theirs != ours:
                    byte = next(i for i in range(len(ours)) if theirs[i] != ours[i])
                    raise _MismatchError(f"its {name} key differs from ours at byte {byte}")
        if self._foreign.keypair() == keys:
            raise _MismatchError("it returns the same keys every time")
        return PASS, "equal to ours for the seeds that it drew"

    def _known_answers(self) -> tuple[str, str]:
        foreign, params = self._foreign, self._params
        if foreign.randomness not in ("replaced", "seeded"):
            return SKIPPED, "they need fixed randomness"
        for request in self._requests:
            self._cases += 1
            if foreign.randomness == "seeded":
                foreign.seed_generator(request.seed)
            else:
                foreign.supply(b"".join(draws(params, request.seed)))
            public_key, secret_key = foreign.keypair()
            if foreign.has_attached:
                signed = foreign.sign_attached(secret_key, request.msg)
            else:
                signed = params.attach(request.msg, foreign.sign_detached(secret_key, request.msg))
            if foreign.randomness == "replaced":
                self._require_draws([params.seed_bytes, params.salt_bytes])
            ours = answer(self._ours, request)
            theirs = replace(ours, pk=public_key, sk=secret_key, sm=signed, smlen=len(signed))
            if theirs != ours:
                mismatch = diagnose(theirs, self._ours, self._signer_for)
                raise _MismatchError(str(mismatch or f"record {request.count} differs"))
        return PASS, "NIST's records, byte for byte"

    def _require_draws(self, sizes: list[int]) -> None:
        # Playing back fixed bytes would hide this, but NIST's generator rekeys after every draw.
        if (drawn := list(self._foreign.draws())) != sizes:
            raise _MismatchError(
                f"keygen and sign draw {drawn} random bytes where the specification draws "
                f"{sizes}, so under NIST's generator its records will differ"
            )

    def _it_signs(self) -> tuple[str, str]:
        public_key, secret_key = self._foreign.keypair()
        for message in _messages():
            for signature in self._signatures(secret_key, message):
                self._cases += 1
                if not self._ours.verify(public_key, message, signature):
                    raise _MismatchError(
                        f"its signature of a {len(message)}-byte message is invalid"
                        + self._why_invalid(signature)
                    )
        return PASS, f"messages of 0 to {_MESSAGE_LENGTHS[-1]} bytes"

    def _why_invalid(self, signature: bytes) -> str:
        if len(signature) != self._params.sizes.signature:
            return f": it has {len(signature)} bytes"
        if self._foreign.family == "MAYO-C":
            return (
                ". MAYO-C of March 2025 reports success after 256 failed attempts: "
                "update it, or verify each signature"
            )
        return ""

    def _we_sign(self) -> tuple[str, str]:
        public_key, secret_key = self._edge.public_key, self._edge.secret_key
        for message in _messages():
            self._cases += 1
            signature = self._ours.sign(secret_key, message, self._salt(message))
            if not all(self._verdicts(public_key, message, signature)):
                raise _MismatchError(f"it rejects our signature of a {len(message)}-byte message")
        return PASS, f"messages of 0 to {_MESSAGE_LENGTHS[-1]} bytes"

    def _edge_vectors(self) -> tuple[str, str]:
        can_replay = self._foreign.randomness == "replaced"
        failed = []
        for case in (case for case in self._edge.cases if case.valid):
            self._cases += 1
            if not all(self._case_verdicts(case)):
                failed.append(f"rejects {case.name} ({case.catches})")
            elif can_replay and case.randomness is not None:
                signatures = self._signatures(self._edge.secret_key, case.message, case.randomness)
                if any(signature != case.signature for signature in signatures):
                    failed.append(f"signs {case.name} differently ({case.catches})")
        if failed:
            raise _MismatchError(_list(failed))
        if can_replay:
            return PASS, "accepted, and signed to the same bytes"
        return PASS, "accepted; signing them again needs a randombytes that can be replaced"

    def _invalid_vectors(self) -> tuple[str, str]:
        cases = [case for case in self._edge.cases if not case.valid]
        accepted = []
        for case in cases:
            self._cases += 1
            if any(self._case_verdicts(case)):
                accepted.append(case)
        if len(accepted) == len(cases):
            raise _MismatchError("it accepts every invalid signature")
        faults = [case for case in accepted if not self._differs_in_spare_nibble_alone(case)]
        if faults:
            raise _MismatchError(_list([f"accepts {c.name} ({c.catches})" for c in faults]))
        if accepted:
            return WARNING, (
                "it ignores the signature's spare nibble, as the specification allows, so each "
                "signature has 15 other valid forms; reject a non-zero one to prevent that"
            )
        return PASS, "all rejected"

    @cached_property
    def _edge(self) -> EdgeVectors:
        return edge_vectors(self._ours)

    def _salt(self, message: bytes) -> bytes:
        return hashlib.shake_256(self._params.name.encode() + message).digest(
            self._params.salt_bytes
        )

    def _differs_in_spare_nibble_alone(self, case: EdgeCase) -> bool:
        params = self._params
        if not params.has_spare_nibble or len(case.signature) != params.sizes.signature:
            return False
        cleared = bytearray(case.signature)
        cleared[-params.salt_bytes - 1] &= 0x0F
        return self._ours.verify(
            case.public_key or self._edge.public_key, case.message, bytes(cleared)
        )

    def _signatures(
        self, secret_key: bytes, message: bytes, randomness: bytes = b""
    ) -> Iterator[bytes]:
        foreign = self._foreign
        if foreign.has_detached:
            foreign.supply(randomness)
            yield foreign.sign_detached(secret_key, message)
        if foreign.has_attached:
            foreign.supply(randomness)
            carried, signature = self._params.detach(foreign.sign_attached(secret_key, message))
            if carried != message:
                layout = self._params.attach(b"the message, ", b"the signature, ").decode()
                raise _MismatchError(f"its signed message does not hold {layout}in that order")
            yield signature

    def _case_verdicts(self, case: EdgeCase) -> list[bool]:
        try:
            return self._verdicts(
                case.public_key or self._edge.public_key, case.message, case.signature
            )
        except _FAULTS as fault:
            raise type(fault)(f"on {case.name}, {fault}") from None

    def _verdicts(self, public_key: bytes, message: bytes, signature: bytes) -> list[bool]:
        verdicts = []
        if self._foreign.has_detached:
            verdicts.append(self._foreign.verify(public_key, message, signature))
        if self._foreign.has_attached:
            signed = self._params.attach(message, signature)
            opened = self._foreign.open(public_key, signed)
            carried, carried_signature = self._params.detach(signed)
            if opened not in (None, carried):
                raise _MismatchError("crypto_sign_open accepts, but returns another message")
            # Joining may move bytes between the two parts, and so mend a malformed signature.
            if carried == message or not self._ours.verify(public_key, carried, carried_signature):
                verdicts.append(opened is not None)
        return verdicts


def _messages() -> Iterator[bytes]:
    return (hashlib.shake_256(b"%d" % length).digest(length) for length in _MESSAGE_LENGTHS)


def _list(faults: Sequence[str], shown: int = 3) -> str:
    more = f"; and {len(faults) - shown} more" if len(faults) > shown else ""
    return "it " + "; ".join(faults[:shown]) + more
