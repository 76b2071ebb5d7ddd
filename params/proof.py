"""The restart bound and the losses of the security proof (MAYO round 2, sections 5.2 and 5.3)."""

from dataclasses import dataclass
from fractions import Fraction
from math import log2

from mayolab._errors import InputError, whole_number
from mayolab.params.mayo import MayoParameters
from mayolab.params.parsing import SetLike, parameter_set

MAX_LOG2_QUERIES = 1024


@dataclass(frozen=True)
class ProofLoss:
    """The terms of Theorem 1. `factor` is 1 / (1 - Qs B), or None once the proof says nothing."""

    log2_signatures: float
    log2_hashes: float
    factor: float | None
    log2_salt_term: float
    log2_seed_term: float
    log2_digest_term: float


def restart_bound(params: SetLike) -> Fraction:
    """B = (q^(k-(n-o)) + q^(m-ko)) / (q-1), at most 1: it bounds the chance that signing restarts.

    >>> round(1 / restart_bound("MAYO1"))
    3840
    """
    found = parameter_set(params)
    q = Fraction(found.q)
    bound = (q ** (found.k - found.v) + q ** (found.m - found.k * found.o)) / (q - 1)
    return min(bound, Fraction(1))


def log2_restart_bound(params: SetLike) -> float:
    bound = restart_bound(params)
    return log2(bound.numerator) - log2(bound.denominator)


def proof_loss(params: SetLike, signatures: int, hashes: int) -> ProofLoss:
    """What the proof loses against an attacker with Qs signatures and Qh hash queries.

    The additive terms are (Qh+Qs) Qs / 2^salt, 3 Qh / 2^seed and (Qs+Qh+2)^2 / 2^digest, in bits.

    >>> round(proof_loss("MAYO1", signatures=2**10, hashes=2**64).factor, 2)
    1.36
    """
    found = parameter_set(params)
    if not isinstance(found, MayoParameters):
        raise InputError(f"the security proof is MAYO's, and does not cover {found.title}")
    signatures, hashes = (
        checked_queries("signatures", signatures),
        checked_queries("hashes", hashes),
    )
    unaffected = 1 - signatures * restart_bound(found)
    return ProofLoss(
        log2_signatures=log2(signatures),
        log2_hashes=log2(hashes),
        factor=_reciprocal(unaffected),
        log2_salt_term=log2((hashes + signatures) * signatures) - 8 * found.salt_bytes,
        log2_seed_term=log2(3 * hashes) - 8 * found.seed_bytes,
        log2_digest_term=2 * log2(signatures + hashes + 2) - 8 * found.digest_bytes,
    )


def checked_queries(name: str, count: int) -> int:
    count = whole_number(name, count)
    if not 1 <= count <= 2**MAX_LOG2_QUERIES:
        raise InputError(f"{name} must be from 1 to 2^{MAX_LOG2_QUERIES}")
    return count


def _reciprocal(probability: Fraction) -> float | None:
    # A factor too large for a float is no guarantee either.
    return float(1 / probability) if probability > Fraction(1, 2**1000) else None
