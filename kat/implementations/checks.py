"""The checks that every implementation gets, whether it is a library or a program."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain

from mayolab.c_bridge.foreign.implementation import Implementation
from mayolab.c_bridge.foreign.program import UnsupportedRequestError
from mayolab.kat.algebra import hashed_message, vinegar_of
from mayolab.kat.diagnosis import diagnose
from mayolab.kat.implementations.cases import fixed_bytes, message_of
from mayolab.kat.implementations.findings import (
    PASS,
    SKIPPED,
    WARNING,
    CheckOutcome,
    DisagreementError,
    Finding,
    summary,
)
from mayolab.kat.implementations.session import Session
from mayolab.kat.records import Record, Request, SignerFor, answer, draws
from mayolab.params.sets import SIGNING_ATTEMPTS

_KEY_PAIRS = 16
_VINEGAR_SAMPLES = 16
# Shorter seeds and vinegar vectors may be equal by chance.
_LEAST_DISTINCT_BYTES = 6
_LIBRARY_RANDOMNESS = {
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


class CommonChecks:
    """Compares an implementation with mayolab's. `is_quick` says that the cases are a sample."""

    def __init__(
        self, session: Session, signer_for: SignerFor, requests: Sequence[Request], is_quick: bool
    ) -> None:
        self._session, self._foreign, self._cases = session, session.foreign, session.cases
        self._ours, self._params = session.ours, session.params
        self._signer_for, self._requests, self._is_quick = signer_for, requests, is_quick

    def run(self) -> Iterator[Finding]:
        session, cases, judge = self._session, self._cases, self._session.judge
        lengths = f"{len(cases.lengths)} lengths from 0 to {cases.lengths[-1]:,} bytes"
        changed = chain.from_iterable(map(cases.changed_at, cases.lengths))
        checks: dict[str, Callable[[], CheckOutcome]] = {
            "randomness": self._randomness,
            "keys": self._keys,
            "known answers": self._known_answers,
            "it signs, we verify": lambda: self._it_signs(lengths),
            "vinegar": self._vinegar,
            "we sign, it verifies": lambda: judge(map(cases.valid, cases.lengths), lengths),
            "edge vectors": self._edge_vectors,
            "invalid vectors": lambda: judge(cases.edge_cases(valid=False), "all rejected"),
            "invalid at each length": lambda: self._sampled(judge(changed, "all rejected")),
            "signature bits": lambda: self._sampled(judge(cases.flipped_bits(), "all matter")),
            "signature lengths": lambda: self._sampled(
                judge(cases.wrong_lengths(), "all rejected")
            ),
            "changed keys": lambda: self._sampled(judge(cases.changed_keys(), "all rejected")),
        }
        return (session.run(name, check) for name, check in checks.items())

    def _sampled(self, outcome: CheckOutcome) -> CheckOutcome:
        is_partial = self._is_quick and outcome[0] == PASS
        return (WARNING, "only a sample was tried, because of --quick") if is_partial else outcome

    @cached_property
    def _takes_seed(self) -> bool | None:
        return self._takes(self._foreign.keypair, self._params.seed_bytes)

    @cached_property
    def _takes_randomness(self) -> bool | None:
        secret_key = self._cases.key_pairs[0][1]
        size = self._params.salt_bytes
        return self._takes(lambda: self._foreign.sign_detached(secret_key, b"mayo"), size)

    def _takes(self, operation: Callable[[], object], size: int) -> bool | None:
        """Whether the bytes that we supply decide the result. None if it is unsupported."""
        if isinstance(self._foreign, Implementation):
            return self._foreign.randomness == "replaced"
        results = []
        with suppress(UnsupportedRequestError):
            for label in ("first", "first", "second"):
                self._foreign.supply(fixed_bytes(label, size))
                results.append(operation())
            return results[0] == results[1] != results[2]
        return None

    def _randomness(self) -> CheckOutcome:
        with self._session.case():
            if isinstance(self._foreign, Implementation):
                return _LIBRARY_RANDOMNESS[self._foreign.randomness]
            takes = {"SEED": self._takes_seed, "RANDOMNESS": self._takes_randomness}
        if ignored := " and ".join(name for name, does in takes.items() if does is False):
            return WARNING, f"it ignores {ignored}, so that part is only cross-verified"
        if used := " and ".join(name for name, does in takes.items() if does):
            return PASS, f"it uses the {used} of a request"
        return SKIPPED, "it only verifies"

    def _keys(self) -> CheckOutcome:
        made = []
        for index in self._session.each(range(_KEY_PAIRS)):
            with self._session.case():
                made.append(self._session.require_right_keys(index)[1][: self._params.seed_bytes])
        if len(set(made)) < len(made) and self._params.seed_bytes >= _LEAST_DISTINCT_BYTES:
            raise DisagreementError("it returns the same keys more than once")
        for byte, values in enumerate(zip(*made, strict=True)):
            if len(values) == _KEY_PAIRS and len(set(values)) == 1:
                raise DisagreementError(f"byte {byte} of its secret seed is always the same")
        return PASS, "equal to ours for the seeds that it drew"

    def _known_answers(self) -> CheckOutcome:
        is_seeded = self._foreign.randomness == "seeded"
        if not (is_seeded or self._takes_seed or self._takes_randomness):
            return SKIPPED, "they need fixed randomness"
        for request in self._session.each(self._requests):
            with self._session.case(f"record {request.count}"):
                ours = answer(self._ours, request)
                theirs = self._answer(request, ours)
                if theirs != ours:
                    mismatch = diagnose(theirs, self._ours, self._signer_for)
                    raise DisagreementError(str(mismatch or f"record {request.count} differs"))
        if is_seeded or (self._takes_seed and self._takes_randomness):
            return PASS, "NIST's records, byte for byte"
        return PASS, f"the {'keys' if self._takes_seed else 'signatures'} of NIST's records"

    def _answer(self, request: Request, ours: Record) -> Record:
        """Its record for a request. A part that it cannot be made to repeat is taken from ours."""
        foreign, params = self._foreign, self._params
        seed, randomness = draws(params, request.seed)
        pk, sk, sm = ours.pk, ours.sk, ours.sm
        if not isinstance(foreign, Implementation):
            if self._takes_seed:
                foreign.supply(seed)
                pk, sk = foreign.keypair()
            if self._takes_randomness:
                foreign.supply(randomness)
                sm = params.attach(request.msg, foreign.sign_detached(ours.sk, request.msg))
            return replace(ours, pk=pk, sk=sk, sm=sm, smlen=len(sm))
        if foreign.randomness == "seeded":
            foreign.seed_generator(request.seed)
        else:
            foreign.supply(seed + randomness)
        pk, sk = foreign.keypair()
        if foreign.has_attached:
            sm = foreign.sign_attached(sk, request.msg)
        else:
            sm = params.attach(request.msg, foreign.sign_detached(sk, request.msg))
        # Playing back fixed bytes would hide this, but NIST's generator rekeys after every draw.
        due = [params.seed_bytes, params.salt_bytes]
        if foreign.randomness == "replaced" and (drawn := list(foreign.draws())) != due:
            raise DisagreementError(
                f"keygen and sign draw {drawn} random bytes where the specification draws "
                f"{due}, so under NIST's generator its records will differ"
            )
        return replace(ours, pk=pk, sk=sk, sm=sm, smlen=len(sm))

    def _it_signs(self, detail: str) -> CheckOutcome:
        self._session.require_valid_signatures(self._cases.lengths)
        return PASS, detail

    def _vinegar(self) -> CheckOutcome:
        """Signatures that share a vinegar vector verify, but their difference is an oil vector."""
        secret_key, params = self._cases.key_pairs[0][1], self._params
        seed = secret_key[: params.seed_bytes]
        signed = {}
        for index in self._session.each(range(_VINEGAR_SAMPLES)):
            # Messages and randomness both repeat, in case the vinegar depends on only one of them.
            message = message_of(index % 4)
            randomness = fixed_bytes(f"vinegar {index // 4}", params.salt_bytes)
            with self._session.case():
                for signature in self._session.signatures(secret_key, message, randomness):
                    if self._ours.verify(self._cases.key_pairs[0][0], message, signature):
                        signed[signature] = message
                    else:
                        return SKIPPED, "its signatures are invalid"
        vinegar = {signature: vinegar_of(params, seed, signature) for signature in signed}
        if all(self._is_specified(seed, signed[each], each, vinegar[each]) for each in signed):
            return PASS, "derived as the specification says"
        vectors = [bytes(params.vector_bytes(params.v)), *chain(*vinegar.values())]
        if len(set(vectors)) < len(vectors) and len(vectors[0]) >= _LEAST_DISTINCT_BYTES:
            raise DisagreementError(
                "a vinegar vector is zero, or is used twice: such signatures verify, but they give "
                "away the secret key"
            )
        return WARNING, "it is not derived as the specification says, though none was used twice"

    def _is_specified(
        self, seed: bytes, message: bytes, signature: bytes, vinegar: list[bytes]
    ) -> bool:
        params, size = self._params, len(vinegar[0])
        prefix = hashed_message(params, message) + signature[-params.salt_bytes :] + seed
        # The last byte of a vector may hold a spare nibble.
        mask = (1 << params.v * (params.q.bit_length() - 1)) - 1
        wanted = [int.from_bytes(vector, "little") for vector in vinegar]
        for ctr in range(SIGNING_ATTEMPTS):
            stream = hashlib.shake_256(prefix + bytes([ctr])).digest(params.k * size)
            parts = (stream[i * size : (i + 1) * size] for i in range(params.k))
            if [int.from_bytes(part, "little") & mask for part in parts] == wanted:
                return True
        return False

    def _edge_vectors(self) -> CheckOutcome:
        session, edge = self._session, self._cases.edge
        session.judge(self._cases.edge_cases(valid=True), "")
        failed = []
        for case in (case for case in edge.cases if case.valid):
            with session.case(case.name):
                randomness = case.randomness or b""
                for signature in session.signatures(edge.secret_key, case.message, randomness):
                    if not self._ours.verify(edge.public_key, case.message, signature):
                        failed.append(f"signs {case.name} invalidly ({case.catches})")
                    elif self._takes_randomness and signature != case.signature:
                        failed.append(f"signs {case.name} to other bytes ({case.catches})")
        if failed:
            raise DisagreementError(summary(list(dict.fromkeys(failed))))
        if self._takes_randomness:
            return PASS, "accepted, and signed to the same bytes"
        return PASS, "accepted; signing them to the same bytes needs randomness that we supply"
