"""Find a set that has no name from a public key and one signature.

The sizes leave a few shapes. A signature is valid just when f(z) divides a polynomial that can be
computed without knowing f, so one evaluation tests a shape and also yields its f(z).
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from math import comb, isqrt
from typing import Any

from mayolab._errors import InputError
from mayolab._fields import MODULI
from mayolab.kat.algebra import blocks_of, pairings, public_matrix, residue
from mayolab.kat.records import SignerFor
from mayolab.kat.vectors import Lengths, Vector
from mayolab.params import ParameterSet, parameter_set
from mayolab.params.polynomial import reduction_tail, tail_of_factor
from mayolab.params.revisions import DEFAULT_LABEL
from mayolab.params.sets import HASH_BYTES, MAX_DIMENSION, PUBLIC_SEED_BYTES
from mayolab.params.whipping import FIRST_TRIALS

# A shape is accepted only if a wrong one would fit with a probability below 2^-40.
_EVIDENCE_BITS = 40
# The coefficients of the public map that one search may decode. MAYO5's has 1.7 million.
_MAX_COEFFICIENTS = 50_000_000
# The only field over which a whipped set has a byte encoding.
_WHIPPED_FIELD = 16
_SALT_BYTES = (16, *(salt for salt, _ in HASH_BYTES.values()))


def find_set(
    vector: Vector,
    signer_for: SignerFor,
    near: ParameterSet | None = None,
    confirm: Callable[[ParameterSet], bool] = lambda _: False,
) -> ParameterSet | None:
    """Return a set under which the vector's signature is valid, trying `near` with any f(z) first.

    The result's f(z) may be unfit for signing. Any signature is valid under some long f(z) one
    time in m, so such an f(z) counts only for `near`, and if `confirm` accepts the set.
    """
    pk, message, lengths = vector.pk, vector.msg, vector.lengths
    if pk is None or message is None or not vector.signatures:
        return None
    shapes = list(_shapes_in_order(lengths))
    if near is not None and lengths.fit(near):
        shapes.insert(0, replace(near, official_name=None))
    budget = _MAX_COEFFICIENTS
    for shape in shapes:
        width = shape.q.bit_length() - 1
        budget -= comb(shape.n + 1, 2) * shape.m
        if budget < 0:
            break
        if shape.m * width < _EVIDENCE_BITS:
            continue
        signature = vector.signatures[0]
        u = pairings(shape.q, public_matrix(shape, pk, signer_for), blocks_of(shape, signature))
        for params in _with_each_digest(shape):
            difference = residue(params, u, message, signature)
            if not params.is_whipped or params.k == 1:
                if difference == 0:
                    return params
            elif tail := tail_of_factor(difference, params.m, any_length=params == near):
                is_short = (params.m - len(tail)) * width >= _EVIDENCE_BITS
                if is_short or (params == near and confirm(_with_tail(params, tail))):
                    return _with_tail(params, tail)
    return None


@lru_cache(maxsize=64)
def _shapes_in_order(lengths: Lengths) -> tuple[ParameterSet, ...]:
    return tuple(sorted(set(_shapes(lengths)), key=_rank))


def _shapes(lengths: Lengths) -> Iterator[ParameterSet]:
    for options in _dimensions(lengths):
        with suppress(InputError):
            for variant in parameter_set(options).variants():
                with suppress(InputError):
                    if lengths.fit(variant):
                        _require_triable(variant)
                        yield variant


def _require_triable(params: ParameterSet) -> None:
    if params.revision.tabulated_exponents and params.k not in FIRST_TRIALS:
        raise InputError("there is no standard whipping table to try")
    if comb(params.n + 1, 2) * params.m > _MAX_COEFFICIENTS:
        raise InputError("the set is too large to try")
    params.require_signable()


def _dimensions(lengths: Lengths) -> Iterator[dict[str, Any]]:
    """Yield the options of every set, whipped or not, that may have these sizes."""
    pk, signature = lengths.public_key or 0, lengths.signature or 0
    for q in MODULI:
        per_byte = 8 // (q.bit_length() - 1)
        P3_entries = (pk - PUBLIC_SEED_BYTES) * per_byte
        most_o = min(MAX_DIMENSION, isqrt(2 * max(0, P3_entries)))
        oil = [o for o in range(1, most_o + 1) if P3_entries % comb(o + 1, 2) == 0]
        compact = [(P3_entries // comb(o + 1, 2), o) for o in oil]
        for salt in dict.fromkeys([*_SALT_BYTES, lengths.secret_key or _SALT_BYTES[0]]):
            most = (signature - salt) * per_byte
            for total in range(max(2, most - per_byte + 1), most + 1):
                common = {"q": q, "salt_bytes": salt}
                for m in {pk * per_byte // comb(total + 1, 2), *(m for m, o in compact if m == o)}:
                    yield {"n": total, "m": m} | common
                for m, o in compact if q == _WHIPPED_FIELD else ():
                    for k in range(1, MAX_DIMENSION):
                        if comb(k + 1, 2) > min(m, MAX_DIMENSION):
                            break
                        if total % k == 0 and k * o >= m:
                            yield {"n": total // k, "m": m, "o": o, "k": k} | common


def _rank(params: ParameterSet) -> tuple[Any, ...]:
    """Cheap and usual sets come first. The name only makes the order the same on every run."""
    is_unusual = params.revision.label != DEFAULT_LABEL
    return -params.aes_rounds, is_unusual, params.n * params.n * params.m, params.name


def _with_each_digest(params: ParameterSet) -> list[ParameterSet]:
    if not params.digest_bytes:
        return [params]
    lengths = dict.fromkeys([params.digest_bytes, *(digest for _, digest in HASH_BYTES.values())])
    options: list[dict[str, Any]] = [{"digest_bytes": length} for length in lengths]
    return [replace(params, **each) for each in options]


def _with_tail(params: ParameterSet, tail: tuple[int, ...]) -> ParameterSet:
    """The set with this f(z), which is left unsaid if it is the default."""
    options: list[dict[str, Any]] = [{"tail": None}, {"tail": tail}]
    default, explicit = (replace(params, **each) for each in options)
    usual = reduction_tail(default)
    return default if usual[: len(tail)] == tail and not any(usual[len(tail) :]) else explicit
