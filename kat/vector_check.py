"""Check a vector that is not one of NIST's records, as far as its fields allow."""

from dataclasses import dataclass

from mayolab.kat import first_round
from mayolab.kat.diagnosis import (
    Mismatch,
    first_difference,
    part_at,
    why_another_set,
    wrong_signature_length,
)
from mayolab.kat.drbg import SEED_BYTES, Drbg
from mayolab.kat.records import SignerFor
from mayolab.kat.vectors import LENGTH_FIELDS, Lengths, Vector
from mayolab.params import ParameterSet
from mayolab.params.sets import PUBLIC_SEED_BYTES

KEYS_MATCH = "the key pair matches"
VERIFIES = "the signature verifies"
SAME_SIGNATURE = "signing gives the same bytes"
REJECTED = "the invalid signature is rejected"


@dataclass(frozen=True)
class SigningInputs:
    """What a vector fixes of key generation and signing. Only UOV's round 1 has a public seed."""

    seed: bytes | None
    public_seed: bytes | None
    randomness: bytes | None


class _WrongVectorError(Exception):
    def __init__(self, field: str, cause: str, byte: int | None = None) -> None:
        self.field, self.cause, self.byte = field, cause, byte


def signing_inputs(params: ParameterSet, vector: Vector) -> SigningInputs:
    """A 48-byte seed is that of NIST's generator; any other is the secret seed itself."""
    has_public_seed = params.revision.draws_public_seed
    if vector.seed is not None and len(vector.seed) == SEED_BYTES != params.seed_bytes:
        generator = Drbg(vector.seed)
        seed = generator.draw(params.seed_bytes)
        public_seed = generator.draw(PUBLIC_SEED_BYTES) if has_public_seed else None
        randomness = generator.draw(params.salt_bytes)
        given = vector.randomness
        return SigningInputs(seed, public_seed, randomness if given is None else given)
    stored, public_seed = None if vector.sk is None else vector.sk[: params.seed_bytes], None
    if has_public_seed and vector.sk is not None:
        stored, public_seed = first_round.stored_seeds(params, vector)
    given_seed = stored if vector.seed is None else vector.seed
    return SigningInputs(given_seed, public_seed, vector.randomness)


def split_signed(params: ParameterSet, vector: Vector) -> tuple[bytes, bytes]:
    """Return the vector's message and its signature."""
    if vector.sig is None:
        return params.detach(vector.sm or b"")
    return vector.msg or b"", vector.sig


def check_vector(
    position: int, vector: Vector, params: ParameterSet, signer_for: SignerFor
) -> Mismatch | list[str]:
    """Return the vector's first fault or, if it has none, what was shown to hold."""
    try:
        return _check(vector, params, signer_for)
    except _WrongVectorError as wrong:
        cause, part = wrong.cause, None
        if not params.revision.draws_public_seed:
            cause = (vector.valid and why_another_set(vector, params, signer_for)) or cause
            if wrong.byte is not None and wrong.field in ("pk", "sk", "sig"):
                part = part_at(params, wrong.field.replace("sig", "sm"), wrong.byte, 0)
        return Mismatch(position, wrong.field, wrong.byte, part, cause)


def _check(vector: Vector, params: ParameterSet, signer_for: SignerFor) -> list[str]:
    if not vector.valid and vector.pk is not None and len(vector.pk) != params.sizes.public_key:
        return [REJECTED]
    _check_lengths(vector, params)
    signer = signer_for(first_round.signing_set(params))
    inputs = signing_inputs(params, vector)
    public_key, expanded_key, shown = vector.pk, None, []
    if inputs.seed is not None:
        public_key, expanded_key = _derived_keys(vector, params, inputs, signer_for)
        if vector.pk is not None and not vector.valid:
            # An invalid vector may be one whose key was changed on purpose.
            public_key = vector.pk
        elif vector.pk is not None:
            _require_equal("pk", vector.pk, public_key, "it is not the public key of this seed")
            shown.append(KEYS_MATCH)
    if not vector.signatures:
        if not vector.valid:
            raise _WrongVectorError("valid", "only a signature can be marked invalid")
        return shown
    message, signature = split_signed(params, vector)
    is_valid = signer.verify(public_key or b"", message, signature)
    if not vector.valid:
        if is_valid:
            raise _WrongVectorError("valid", "the signature is marked invalid, but it verifies")
        return [REJECTED]
    field = "sm" if vector.sig is None else "sig"
    if vector.sm is not None and (
        message != vector.msg or vector.sm != params.attach(message, signature)
    ):
        order = params.attach(b"msg, then ", b"the signature, then ").decode()
        raise _WrongVectorError("sm", f"it must be {order.removesuffix(', then ')}")
    if len(signature) != params.sizes.signature:
        raise _WrongVectorError(field, wrong_signature_length(params, message, signature))
    if not is_valid:
        raise _WrongVectorError(field, "the signature is invalid for this key and message")
    if expanded_key is None or inputs.randomness is None:
        return [*shown, VERIFIES]
    ours = signer.sign_expanded(expanded_key, message, inputs.randomness)
    cause = f"it is valid, but not the one that this key and {params.randomness_name} give"
    if field == "sm":
        signature, ours = params.attach(message, signature), params.attach(message, ours)
    _require_equal(field, signature, ours, cause)
    return [*shown, VERIFIES, SAME_SIGNATURE]


def _check_lengths(vector: Vector, params: ParameterSet) -> None:
    for name, measured in LENGTH_FIELDS.items():
        stated, actual = getattr(vector, name), len(getattr(vector, measured) or b"")
        if stated not in (None, actual):
            raise _WrongVectorError(name, f"it is {stated}, but {measured} has {actual} bytes")
    due = Lengths.of(params)
    if params.revision.draws_public_seed:
        due = first_round.lengths_in_first_round(params)
    allowed: dict[str, list[int | None]] = {
        "pk": [due.public_key],
        # A seed may stand for an expanded secret key.
        "sk": [due.secret_key, *[params.seed_bytes] * (not params.revision.draws_public_seed)],
        "seed": [params.seed_bytes, SEED_BYTES],
        "randomness": [params.salt_bytes],
    }
    for name, sizes in allowed.items():
        if (value := getattr(vector, name)) is not None and len(value) not in sizes:
            cause = f"it has {len(value):,} bytes, where {params.name} has {sizes[0]:,}"
            raise _WrongVectorError(name, cause)


def _derived_keys(
    vector: Vector, params: ParameterSet, inputs: SigningInputs, signer_for: SignerFor
) -> tuple[bytes, bytes]:
    """Return the public key and the expanded secret key, and check the vector's `sk`."""
    seed = inputs.seed or b""
    if params.revision.draws_public_seed:
        if inputs.public_seed is None and not (vector.pk and params.stores_expanded_public_key):
            raise _WrongVectorError("sk", "round 1's public seed is in neither key")
        public_key, expanded = first_round.derive_keys(
            params, seed, inputs.public_seed, vector.pk or b"", signer_for
        )
        public_seed = inputs.public_seed or b""
        forms = [expanded] if params.stores_expanded_secret_key else []
        forms = forms or [public_seed + seed, seed + public_seed]
    else:
        signer = signer_for(params)
        public_key, secret_key = signer.keygen(seed)
        expanded, forms = signer.expand_secret_key(secret_key), [secret_key, seed]
    if vector.sk is not None and vector.sk not in forms:
        _require_equal("sk", vector.sk, forms[0], "it is not the secret key of this seed")
    return public_key, expanded


def _require_equal(field: str, found: bytes, expected: bytes, cause: str) -> None:
    if found != expected:
        raise _WrongVectorError(field, cause, first_difference(found, expected))
