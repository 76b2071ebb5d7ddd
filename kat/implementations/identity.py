"""Tell which parameter set an implementation has, from what it does."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace

from mayolab._signer import Signer
from mayolab.c_bridge.foreign.implementation import Implementation
from mayolab.c_bridge.foreign.program import UnsupportedRequestError
from mayolab.kat import first_round
from mayolab.kat.diagnosis import why_another_set, wrong_signature_length
from mayolab.kat.identify import (
    confusable_sets,
    equivalent_sets,
    is_signable,
    other_set,
    sets_of_size,
    signable_sets,
    verifies,
)
from mayolab.kat.implementations.findings import FAIL, PASS, Foreign
from mayolab.kat.records import SignerFor
from mayolab.kat.vectors import Vector
from mayolab.params import ParameterSet

_MESSAGE = b"Which parameter set is this?"


@dataclass(frozen=True)
class Identity:
    """The verdict on the set, and the set to run the other checks against, if there is one."""

    result: str
    detail: str
    params: ParameterSet | None = None


def take_sample(foreign: Foreign, ours: Signer | None) -> Vector:
    """Return a key pair and a signature of the implementation's, or those that it can make."""
    sample = Vector(msg=_MESSAGE)
    with suppress(UnsupportedRequestError):
        public_key, secret_key = foreign.keypair()
        sample = replace(sample, pk=public_key, sk=secret_key)
    # Only a program can lack key generation, and its set is always given.
    key = _our_keys(ours)[1] if sample.sk is None and ours else sample.sk or b""
    with suppress(UnsupportedRequestError):
        if isinstance(foreign, Implementation) and not foreign.has_detached:
            return replace(sample, sm=foreign.sign_attached(key, _MESSAGE))
        return replace(sample, sig=foreign.sign_detached(key, _MESSAGE))
    return sample


def identify(
    foreign: Foreign, sample: Vector, signer_for: SignerFor, expected: ParameterSet | None
) -> Identity | None:
    """Try `expected`, the sets that are mistaken for it, then any dimensions. None if none fits."""
    lengths = sample.lengths
    for params in [expected] if expected else signable_sets():
        if earlier := first_round.first_round_of(params, sample):
            return Identity(
                FAIL,
                f"it implements {first_round.describe(earlier)}. Only later rounds can be "
                "checked in this way; `kat check FILE` checks a KAT file of round 1",
            )
    candidates = sets_of_size(lengths)
    if expected is not None:
        fits = lengths.fit(expected)
        candidates = [expected, *confusable_sets(expected, lengths)] if fits else candidates
    if sample.pk is None and expected is not None:
        candidates = [p for p in candidates if p.sizes.public_key == expected.sizes.public_key]
    evidence = {}
    for params in candidates:
        evidence[params] = _evidence(foreign, sample, signer_for(params))
        if evidence[params] == (None, None):
            return Identity(FAIL, "it answers `unsupported` to every request")
        if False not in evidence[params]:
            return _certain(foreign, params, sample, expected)
    if candidates and (expected is None or expected in candidates):
        return _uncertain(sample, evidence, signer_for, expected)
    found = other_set(sample, signer_for, None)
    if found and is_signable(found) and _evidence(foreign, sample, signer_for(found))[0]:
        return _certain(foreign, found, sample, expected)
    return None if expected is None else wrong_sizes(sample, expected)


def wrong_sizes(sample: Vector, expected: ParameterSet) -> Identity:
    """The verdict on an implementation whose sizes are not those of the expected set."""
    lengths = sample.lengths
    if sample.sig is not None and lengths._replace(signature=None).fit(expected):
        return Identity(FAIL, wrong_signature_length(expected, _MESSAGE, sample.sig))
    fitting = " or ".join(params.name for params in sets_of_size(lengths))
    differences = "; ".join(lengths.differences(expected))
    return Identity(FAIL, f"it has the sizes of {fitting or 'no named set'}: {differences}")


def _evidence(foreign: Foreign, sample: Vector, ours: Signer) -> tuple[bool | None, bool | None]:
    """Whether the keys agree, and whether signatures do. None where it cannot be asked."""
    keys_agree = None
    public_key, secret_key = _our_keys(ours)
    if sample.sk is not None:
        # Every secret key starts with its seed, so this needs no fixed randomness.
        keys_agree = ours.keygen(sample.sk[: ours.params.seed_bytes])[0] == sample.pk
    if sample.signatures:
        return keys_agree, verifies(ours, replace(sample, pk=sample.pk or public_key))
    with suppress(UnsupportedRequestError):
        signature = ours.sign(secret_key, _MESSAGE, bytes(ours.params.salt_bytes))
        return keys_agree, foreign.verify(public_key, _MESSAGE, signature)
    return keys_agree, None


def _certain(
    foreign: Foreign, params: ParameterSet, sample: Vector, expected: ParameterSet | None
) -> Identity:
    sets = [params, *equivalent_sets(params)]
    names = " or ".join(each.name for each in sets)
    if expected is None or expected in sets:
        same = ", which are the same bytes" * (len(sets) > 1)
        return Identity(PASS, f"{foreign.family} build of {names}{same}", expected or params)
    reason = "; ".join(sample.lengths.differences(expected))
    return Identity(
        FAIL,
        f"it implements {names}, not {expected}: "
        f"{reason or 'names and sizes do not tell the round or variant'}. "
        "Change --set, or build the other version",
    )


def _uncertain(
    sample: Vector,
    evidence: dict[ParameterSet, tuple[bool | None, bool | None]],
    signer_for: SignerFor,
    expected: ParameterSet | None,
) -> Identity:
    best = max(evidence.values(), key=lambda pair: tuple(map(bool, pair)))
    sets = [params for params in evidence if evidence[params] == best]
    names, params = " or ".join(each.name for each in sets), expected or sets[0]
    keys_agree, signatures_agree = best
    if not signatures_agree and (another := why_another_set(sample, params, signer_for)):
        return Identity(FAIL, f"it has the sizes of {params.name}, but {another}")
    if signatures_agree is False and not sample.signatures:
        return Identity(FAIL, f"it rejects a valid signature of {params.name}", params)
    if keys_agree:
        return Identity(FAIL, f"it makes the keys of {names}, but not valid signatures", params)
    if keys_agree is None:
        return Identity(FAIL, f"its signatures are not valid under {names}", params)
    if signatures_agree:
        detail = f"it signs as {names} does, but derives other keys from a seed"
        return Identity(FAIL, detail, params)
    detail = f"it has the sizes of {names}, but neither the keys nor the signatures"
    return Identity(FAIL, detail, expected)


def _our_keys(ours: Signer) -> tuple[bytes, bytes]:
    return ours.keygen(hashlib.shake_256(_MESSAGE).digest(ours.params.seed_bytes))
