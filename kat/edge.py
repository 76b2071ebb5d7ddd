"""Vectors for what NIST's records never reach: retries, odd messages and invalid signatures."""

import hashlib
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib.resources import files

from mayolab._errors import InputError, SigningError, whole_number
from mayolab._progress import Progress, tracked
from mayolab._signer import Signer
from mayolab.kat.attempts import AttemptCounter, failure_probability
from mayolab.kat.diagnosis import Mismatch, first_difference
from mayolab.params import ParameterSet
from mayolab.params.polynomial import field_product, quotient_mod_f

RETRY_BUDGET = 100_000
_SHAKE256_RATE = 136
# Below this many bits of target, a changed signature may verify by chance.
_SAFE_TARGET_BITS = 40


@dataclass(frozen=True)
class EdgeCase:
    """One vector. `catches` names the bug; `public_key`, if given, replaces the file's key.

    A valid case has the `randomness` that signs it and the number of `attempts` that this takes.
    """

    name: str
    catches: str
    message: bytes
    signature: bytes
    valid: bool
    randomness: bytes | None = None
    attempts: int | None = None
    public_key: bytes | None = None


@dataclass(frozen=True)
class EdgeVectors:
    """A key pair and its cases. `omitted` says which cases this set cannot have, and why."""

    params: ParameterSet
    seed: bytes
    public_key: bytes
    secret_key: bytes
    cases: tuple[EdgeCase, ...]
    omitted: tuple[str, ...]


def edge_vectors(
    signer: Signer, *, retry_budget: int = RETRY_BUDGET, progress: Progress = iter
) -> EdgeVectors:
    """Make the edge vectors of the signer's set. Every back end gives the same ones.

    A retry is searched for among at most `retry_budget` signatures, if it is likely to be there.
    """
    if whole_number("retry_budget", retry_budget) < 0:
        raise InputError(f"the retry budget cannot be negative, and is {retry_budget}")
    factory = _CaseFactory(signer)
    cases = list(factory.valid_cases())
    omitted: list[str] = []
    for attempts, name, catches in (
        (2, "one-retry", "signing that fails, or keeps state, when A lacks full rank"),
        (3, "two-retries", "a retry loop that works only once, or a wrong counter"),
    ):
        odds = failure_probability(signer.params) ** (attempts - 1)
        found = None
        candidates = _retry_candidates(signer.params, attempts, odds, retry_budget)
        for index in tracked(progress, candidates, "searching for a retry"):
            case = factory.signed(name, catches, b"retry %d" % index)
            if case.attempts == attempts:
                found = case
                break
        if found:
            cases.append(found)
        else:
            rarity = f"one signature in {1 / odds:.2g}" if odds > 1e-300 else "almost no signature"
            omitted.append(f"{name}: {rarity} takes {attempts} attempts")
    for case in factory.invalid_cases():
        tiny = 8 * signer.params.vector_bytes(signer.params.m) < _SAFE_TARGET_BITS
        if tiny and signer.verify(
            case.public_key or factory.public_key, case.message, case.signature
        ):
            omitted.append(f"{case.name}: in so small a set it verifies by chance")
        else:
            cases.append(case)
    if not signer.params.has_spare_nibble:
        omitted.append("spare-nibble: this set's signatures have none")
    keys = (factory.seed, factory.public_key, factory.secret_key)
    return EdgeVectors(signer.params, *keys, tuple(cases), tuple(omitted))


def check_edge_vectors(
    vectors: EdgeVectors, signer: Signer, progress: Progress = iter
) -> tuple[Mismatch, ...]:
    """Run the signer on every case. A mismatch's `record` is the case's index."""
    public_key, secret_key = signer.keygen(vectors.seed)
    for field, ours in (("public_key", public_key), ("secret_key", secret_key)):
        if (theirs := getattr(vectors, field)) != ours:
            cause = f"the seed gives another key under {signer.params.name}"
            return (Mismatch(0, field, first_difference(theirs, ours), cause=cause),)
    counter = AttemptCounter(signer.params, vectors.seed)

    def fault_of(index: int, case: EdgeCase) -> Mismatch | None:
        label = f"{case.name} catches {case.catches}"
        if case.randomness is not None:
            signature = signer.sign(secret_key, case.message, case.randomness)
            if signature != case.signature:
                byte = first_difference(case.signature, signature)
                return Mismatch(index, "signature", byte, cause=label)
            if (attempts := counter.count(case.message, signature)) != case.attempts:
                return Mismatch(index, "attempts", cause=f"signing takes {attempts}; {label}")
        key = public_key if case.public_key is None else case.public_key
        if signer.verify(key, case.message, case.signature) != case.valid:
            verdict = "rejects" if case.valid else "accepts"
            return Mismatch(index, "valid", cause=f"{signer.backend} {verdict} it; {label}")
        return None

    faults = (
        fault_of(index, case)
        for index, case in enumerate(tracked(progress, vectors.cases, "cases"))
    )
    return tuple(fault for fault in faults if fault is not None)


def _retry_candidates(params: ParameterSet, attempts: int, odds: float, budget: int) -> range:
    """The numbers of the messages to try, or only the stored one that is known to work."""
    text = (files("mayolab.kat") / "data" / "retries.toml").read_text(encoding="utf-8")
    start = tomllib.loads(text).get(params.name) if attempts == 2 else None
    if start is not None:
        return range(start, start + min(budget, 1))
    # A second retry adds little, so it gets a hundredth of the effort.
    worthwhile = odds * budget >= (1 if attempts == 2 else 100)
    return range(budget if worthwhile else 0)


def _fixed_bytes(label: str, length: int) -> bytes:
    return hashlib.shake_256(f"mayolab edge {label}".encode()).digest(length)


def flipped(data: bytes, bit: int) -> bytes:
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


def key_off_by(params: ParameterSet, public_key: bytes, signature: bytes, change: int) -> bytes:
    """Return a key under which P*(s) differs by `change`, a packed vector of m elements.

    Only the coefficients of the last variable's square differ, so that variable must not be zero.
    Without whipping, the difference is also multiplied by that square.
    """
    m = params.m
    if params.is_whipped:
        # Whipping multiplies the change by the sum of z^Z[i][i] s_i[n - 1]^2, so divide by it.
        s, factor = int.from_bytes(signature, "little"), 0
        for i, exponents in enumerate(params.whipping_exponents):
            last = s >> 4 * ((i + 1) * params.n - 1) & 15
            factor ^= field_product(last, last) << 4 * exponents[i]
        change = quotient_mod_f(params, change, factor)
        if params.revision.bitsliced:
            change = sum((change >> bit & 1) << bit % 4 * m + bit // 4 for bit in range(4 * m))
    size = params.vector_bytes(m)
    changed = int.from_bytes(public_key[-size:], "little") ^ change
    return public_key[:-size] + changed.to_bytes(size, "little")


class _CaseFactory:
    def __init__(self, signer: Signer) -> None:
        self._signer, self._params = signer, signer.params
        self.seed = _fixed_bytes("seed", self._params.seed_bytes)
        self.public_key, self.secret_key = signer.keygen(self.seed)
        self._sign = (
            partial(signer.sign_expanded, signer.expand_secret_key(self.secret_key))
            if signer.expands_keys
            else partial(signer.sign, self.secret_key)
        )
        self._counter = AttemptCounter(self._params, self.seed)
        self._randomness = _fixed_bytes("randomness", self._params.salt_bytes)
        self._element_bits = self._params.q.bit_length() - 1

    def signed(
        self, name: str, catches: str, message: bytes, randomness: bytes | None = None
    ) -> EdgeCase:
        randomness = randomness or self._randomness
        signature = self._sign(message, randomness)
        attempts = self._counter.count(message, signature)
        if attempts is None:
            raise SigningError(
                f"the {self._signer.backend} back end's signature has the vinegar of no attempt"
            )
        return EdgeCase(name, catches, message, signature, True, randomness, attempts)

    def valid_cases(self) -> Iterator[EdgeCase]:
        zeros = bytes(self._params.salt_bytes)
        yield self.signed("empty-message", "a message length of 0 taken for an error", b"")
        yield self.signed("zero-bytes", "a message handled as a C string", b"\0\0mayo\0")
        yield self.signed("zero-randomness", "zero randomness taken for none", b"mayo", zeros)
        # Without a digest, the salt is hashed in the same call as the message.
        block = _SHAKE256_RATE - (0 if self._params.digest_bytes else self._params.salt_bytes)
        for name, catches, length in (
            ("one-short-of-a-block", "SHAKE256 padding whose two ends share a byte", block - 1),
            ("whole-block", "SHAKE256 that omits the block that holds only padding", block),
            ("many-blocks", "a message cut to a fixed buffer or an 8-bit length", 4099),
        ):
            yield self.signed(name, catches, _fixed_bytes("message", length))

    def invalid_cases(self) -> Iterator[EdgeCase]:
        base = self._base_case()
        yield base
        message, signature, salt_bytes = base.message, base.signature, self._params.salt_bytes
        case = partial(replace, base, valid=False, randomness=None, attempts=None)
        for name, catches, bit in self._signature_bits():
            yield case(name=name, catches=catches, signature=flipped(signature, bit))
        zero_s = bytes(len(signature) - salt_bytes) + signature[-salt_bytes:]
        for name, catches, changed in (
            ("zero-s", "a comparison that a zero result passes", zero_s),
            ("empty-signature", "a read past the end of a short signature", b""),
            ("one-byte-short", "a length that is not checked", signature[:-1]),
            ("no-salt", "a length check that forgets the salt", signature[:-salt_bytes]),
            ("trailing-byte", "a length check with < in place of !=", signature + b"\0"),
            ("leading-byte", "a signature read from its end, unchecked", b"\0" + signature),
            ("signature-twice", "trailing bytes that are ignored", signature * 2),
        ):
            yield case(name=name, catches=catches, signature=changed)
        for name, catches, changed in (
            ("flip-message-first", "a message that is not hashed", flipped(message, 0)),
            ("flip-message-last", "a hash one byte short", flipped(message, 8 * len(message) - 1)),
            ("message-and-zero", "a message padded with zeros", message + b"\0"),
        ):
            yield case(name=name, catches=catches, message=changed)
        for name, equation in (("first", 0), ("last", self._params.m - 1)):
            change = 1 << equation * self._element_bits
            yield case(
                name=f"only-{name}-equation-wrong",
                catches=f"a comparison with t that leaves out its {name} element",
                public_key=key_off_by(self._params, self.public_key, signature, change),
            )
        last_bit = flipped(self.public_key, 8 * len(self.public_key) - 1)
        yield case(name="flip-key-last", catches="a key read one byte short", public_key=last_bit)
        if not self._params.stores_expanded_public_key:
            catches = "an expanded key kept from an earlier call"
            yield case(
                name="flip-key-seed", catches=catches, public_key=flipped(self.public_key, 0)
            )

    def _base_case(self) -> EdgeCase:
        """A valid case whose last variable is not zero, so the key's last coefficients matter."""
        last = (self._params.k * self._params.n - 1) * self._element_bits
        for index in range(100):
            case = self.signed("unchanged", "a verifier that rejects all", b"message %d" % index)
            if (int.from_bytes(case.signature, "little") >> last) % self._params.q:
                break
        return case

    def _signature_bits(self) -> Iterator[tuple[str, str, int]]:
        params, width = self._params, self._element_bits
        for i in sorted({0, params.k - 1}):
            for place, index in (
                ("first-vinegar", 0),
                ("last-vinegar", params.v - 1),
                ("first-oil", params.v),
                ("last-oil", params.n - 1),
            ):
                catches = f"a loop that misses the {place.replace('-', ' ')} variable of s_{i}"
                yield f"flip-s{i}-{place}", catches, (i * params.n + index) * width
        for bit in range(1, width):
            yield f"flip-element-bit-{bit}", f"a product that ignores bit {bit}", bit
        end = 8 * params.sizes.signature
        yield "flip-salt-first", "a salt that is not hashed", end - 8 * params.salt_bytes
        yield "flip-salt-last", "a salt hashed one byte short", end - 1
        if params.has_spare_nibble:
            for bit in range(4):
                catches = "a spare nibble that is ignored, which makes signatures malleable"
                yield f"spare-nibble-bit-{bit}", catches, params.k * params.n * width + bit
