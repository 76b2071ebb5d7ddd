"""Say where a record is wrong and, by trying the usual mistakes, why."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from mayolab._signer import Signer
from mayolab.kat.drbg import SEED_BYTES, Drbg
from mayolab.kat.first_round import describe, first_round_of
from mayolab.kat.identify import confusable_sets, is_signable, other_set, reproduces, verifies
from mayolab.kat.records import Record, Request, SignerFor, answer, draws
from mayolab.kat.vectors import Vector
from mayolab.params import ParameterSet
from mayolab.params.polynomial import reduction_tail
from mayolab.params.sets import PUBLIC_SEED_BYTES

_WRONG_DRAW = "a wrong draw from the generator: "


@dataclass(frozen=True)
class Mismatch:
    """The first fault of a record. `byte` counts from 0 in the field; `part` says what is there."""

    record: int
    field: str
    byte: int | None = None
    part: str | None = None
    cause: str | None = None

    def __str__(self) -> str:
        place = "is wrong" if self.byte is None else f"first differs at byte {self.byte}"
        part = f" (in {self.part})" if self.part else ""
        cause = f": {self.cause}" if self.cause else ""
        return f"record {self.record}: {self.field} {place}{part}{cause}"


def first_difference(found: bytes, expected: bytes) -> int:
    """Return the index of the first differing byte, or the shorter length if none differs."""
    pairs = enumerate(zip(found, expected, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(found), len(expected)))


def is_consistent(record: Record, signer: Signer) -> bool:
    """Say whether every field follows from the record's inputs, and the signature verifies."""
    return (
        len(record.seed) == SEED_BYTES
        and answer(signer, record.request) == record
        and signer.open(record.pk, record.sm) == record.msg
    )


def diagnose(record: Record, signer: Signer, signer_for: SignerFor) -> Mismatch | None:
    """Return the first way in which the record does not follow from its own inputs, if any."""
    number, params = record.count, signer.params
    if len(record.seed) != SEED_BYTES:
        cause = f"it has {len(record.seed)} bytes, not {SEED_BYTES}"
        return Mismatch(number, "seed", min(len(record.seed), SEED_BYTES), cause=cause)
    if record.mlen != len(record.msg):
        cause = f"it is {record.mlen}, but msg has {len(record.msg)} bytes"
        return Mismatch(number, "mlen", cause=cause)
    expected = answer(signer, record.request)
    for field in ("pk", "sk", "sm"):
        found, wanted = getattr(record, field), getattr(expected, field)
        if found != wanted:
            byte = first_difference(found, wanted)
            part = part_at(params, field, byte, record.mlen)
            return Mismatch(
                number, field, byte, part, _cause(field, record, expected, signer, signer_for)
            )
    if record.smlen != expected.smlen:
        cause = f"it is {record.smlen}, but sm has {expected.smlen} bytes"
        return Mismatch(number, "smlen", cause=cause)
    if signer.open(record.pk, record.sm) != record.msg:
        cause = f"the {signer.backend} back end makes this signature, and then rejects it"
        return Mismatch(number, "sm", cause=cause)
    return None


def compare_inputs(record: Vector, nist: Request) -> Mismatch | None:
    """Return the first way in which the record's inputs are not NIST's, if any."""
    for field in ("seed", "msg"):
        found, wanted = getattr(record, field), getattr(nist, field)
        if found not in (None, wanted):
            cause = f"it is not the {field} that NIST's generator gives this record"
            return Mismatch(nist.count, field, first_difference(found, wanted), cause=cause)
    return None


def _cause(
    field: str, record: Record, expected: Record, signer: Signer, signer_for: SignerFor
) -> str | None:
    found, wanted = getattr(record, field), getattr(expected, field)
    # No other algorithm differs in just one byte, and trying each of them would cost a C build.
    if len(found) == len(wanted):
        after = first_difference(found, wanted) + 1
        if found[after:] == wanted[after:]:
            return "no other byte differs, so the field was probably altered"
    params, vector = signer.params, Vector(**asdict(record))
    for other in confusable_sets(params, vector.lengths):
        if reproduces(signer_for(other), record):
            return f"the record belongs to {other.name}: {_difference_between(params, other)}"
    if field == "sm" and found == params.detach(wanted)[1] and record.msg:
        return "it holds the signature alone, without the message"
    length = f"it has {len(found):,} bytes, not {len(wanted):,}"
    if wanted.startswith(found):
        return f"it is cut off: {length}"
    if another := why_another_set(vector, params, signer_for):
        return another
    if len(found) != len(wanted):
        return length
    if differences := vector.lengths.differences(params):
        return f"the record does not fit this set: {differences[0]}"
    if field == "sm":
        return _signature_cause(record, expected, signer)
    return _key_cause(field, record, expected, signer)


def why_another_set(vector: Vector, params: ParameterSet, signer_for: SignerFor) -> str | None:
    """If the vector is not of this set, but of another, say which and how the two differ."""
    if earlier := first_round_of(params, vector):
        valid = verifies(signer_for(params), vector)
        return f"the key is of {describe(earlier)}" + ", and the signature verifies" * valid
    if verifies(signer_for(params), vector):
        return None
    named = (p for p in confusable_sets(params, vector.lengths) if verifies(signer_for(p), vector))
    other = next(named, None) if vector.pk else None
    other = other or other_set(vector, signer_for, params)
    if other is None:
        return None
    contrast = _difference_between(params, other)
    if "f(z)" in contrast and not is_signable(other):
        return f"{contrast}, which is reducible or divides det Z"
    sizes = "".join(f"; {each}" for each in vector.lengths.differences(params))
    return f"the signature is valid under {other.name}: {contrast}{sizes}"


def wrong_signature_length(params: ParameterSet, message: bytes, signature: bytes) -> str:
    """Explain a detached signature that has another length than the set's."""
    due = params.sizes.signature
    text = f"the signature has {len(signature):,} bytes, where {params.name} has {due:,}"
    if message and len(signature) == due + len(message):
        for end, place in ((signature[due:], "appended"), (signature[:-due], "put before it")):
            if end == message:
                return f"{text}: the message is {place}, and a detached signature has none"
    return text


def _difference_between(ours: ParameterSet, theirs: ParameterSet) -> str:
    same_shape = (ours.n, ours.m, ours.o, ours.k) == (theirs.n, theirs.m, theirs.o, theirs.k)
    if same_shape and ours.aes_rounds != theirs.aes_rounds:
        return f"its AES has {theirs.aes_rounds} rounds, not {ours.aes_rounds}"
    formats = getattr(theirs, "keys", None), getattr(ours, "keys", None)
    if same_shape and formats[0] != formats[1]:
        return "its key format is {}, not {}".format(*formats)
    if same_shape and ours.revision.bitsliced != theirs.revision.bitsliced:
        order = ("bitsliced", "nibble-sliced")[:: 1 if theirs.revision.bitsliced else -1]
        return "its matrices are {}, not {}".format(*order)
    if same_shape and ours.revision == theirs.revision:
        if ours.digest_bytes != theirs.digest_bytes:
            return f"its digest has {theirs.digest_bytes} bytes, not {ours.digest_bytes}"
        if ours.is_whipped and ours.sizes == theirs.sizes:
            tails = (".".join(map(str, p.tail or reduction_tail(p))) for p in (theirs, ours))
            return "it has another f(z), whose tail is {}, not {}".format(*tails)
    if not same_shape and theirs.official_name is None:
        return "other dimensions"
    return "another round" if ours.round != theirs.round else "another parameter set"


def _key_cause(field: str, record: Record, expected: Record, signer: Signer) -> str | None:
    params = signer.params
    seed, right_seed = record.sk[: params.seed_bytes], expected.sk[: params.seed_bytes]
    if seed != right_seed:
        for mistake, wrong_seed in _wrong_seeds(params, record.seed):
            if seed == wrong_seed:
                return _WRONG_DRAW + mistake
        if len(seed) == params.seed_bytes and signer.keygen(seed) == (record.pk, record.sk):
            return _WRONG_DRAW + "the key pair is sound, but its seed is not the first draw"
        return "the secret seed is not the generator's first draw"
    if field == "sk":
        return "the public key is right, so the fault is in how the secret key is expanded"
    if params.stores_expanded_public_key:
        if record.pk[: -params.p3_bytes] != expected.pk[: -params.p3_bytes]:
            return "the secret seed is right; check the public seed and the AES stream"
    elif record.pk[:PUBLIC_SEED_BYTES] != expected.pk[:PUBLIC_SEED_BYTES]:
        return "the secret seed is right; check the SHAKE256 that expands it"
    return "the seeds are right; check O, the AES stream, Upper and the encoding of P3"


def _signature_cause(record: Record, expected: Record, signer: Signer) -> str | None:
    params = signer.params
    right_signature = params.detach(expected.sm)[1]
    if record.sm in (right_signature + record.msg, record.msg + right_signature):
        order = "signature || message" if params.signature_first else "message || signature"
        return f"message and signature are swapped: {params.title} has {order}"
    message, signature = params.detach(record.sm)
    if message != record.msg:
        swapped = record.msg in (record.sm[: record.mlen], record.sm[-record.mlen :])
        return "message and signature are swapped" if swapped else "its message is not msg"
    name = params.randomness_name
    if signature == signer.sign(record.sk, message, bytes(params.salt_bytes)):
        return f"{name} = 0 was used in place of drawn randomness"
    for mistake, randomness in _wrong_randomness(params, record.seed):
        if signature == signer.sign(record.sk, message, randomness):
            return f"{_WRONG_DRAW}{name} {mistake}"
    same_salt = signature[-params.salt_bytes :] == right_signature[-params.salt_bytes :]
    return {
        (True, True): "the signature is valid and has the right salt; check the vinegar and r",
        (True, False): f"the signature is valid, but {name} is not the generator's second draw",
        (False, True): "the signature is invalid, but has the right salt; check t, A and y",
        (False, False): "the signature is invalid, and its salt is wrong",
    }[signer.verify(record.pk, message, signature), same_salt]


def _wrong_seeds(params: ParameterSet, seed: bytes) -> Iterator[tuple[str, bytes]]:
    size = params.seed_bytes
    yield "the record's seed was used as the secret seed, without a draw", seed[:size]
    for skipped in (16, 32, 48, 64):
        yield "the secret seed is the second draw, not the first", _after(seed, [skipped], size)
    for first in (16, 32):
        if first < size:
            split = Drbg(seed).draw(first) + _after(seed, [first], size - first)
            yield "the secret seed was drawn in two parts", split


def _wrong_randomness(params: ParameterSet, seed: bytes) -> Iterator[tuple[str, bytes]]:
    first, size = params.seed_bytes, params.salt_bytes
    yield "is the first draw: the generator was seeded again", Drbg(seed).draw(size)
    yield "was drawn in one call with the secret seed", Drbg(seed).draw(first + size)[first:]
    right = draws(params, seed)[1]
    for length in (16, 32, 48, 64):
        yield "is the third draw, not the second", _after(seed, [first, length], size)
        if (randomness := _after(seed, [length], size)) != right:
            yield f"follows a first draw that is not {first} bytes long", randomness


def _after(seed: bytes, earlier_draws: list[int], length: int) -> bytes:
    generator = Drbg(seed)
    for earlier in earlier_draws:
        generator.draw(earlier)
    return generator.draw(length)


def part_at(params: ParameterSet, field: str, byte: int, message_bytes: int) -> str | None:
    P1, P3 = ("P1", params.p1_bytes), ("P3", params.p3_bytes)
    if field == "sm":
        salt = params.salt_bytes
        signature = [("s", params.sizes.signature - salt), ("the salt", salt)]
        message = [("the message", message_bytes)]
        parts = signature + message if params.signature_first else message + signature
    elif field == "sk":
        parts = [("the seed", params.seed_bytes)]
        if params.stores_expanded_secret_key:
            parts += [("O", params.o_bytes), P1, ("L", params.p2_bytes)]
    elif params.stores_expanded_public_key:
        parts = [P1, ("P2", params.p2_bytes), P3]
    else:
        parts = [("the public seed", PUBLIC_SEED_BYTES), P3]
    for name, size in parts:
        if byte < size:
            return name
        byte -= size
    return None
