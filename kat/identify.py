"""Find the set that a record belongs to. Sizes narrow it down; only the bytes decide."""

from contextlib import suppress
from operator import attrgetter, eq

from mayolab._errors import InputError
from mayolab._signer import Signer
from mayolab.kat.drbg import SEED_BYTES
from mayolab.kat.records import Record, SignerFor, answer
from mayolab.params import ParameterSet, named_sets
from mayolab.params.parsing import set_from_text
from mayolab.params.polynomial import reduction_tail
from mayolab.params.revisions import DEFAULT_LABEL


def identify(record: Record, signer_for: SignerFor, header: str = "") -> list[ParameterSet]:
    """Return the set that fits the record best, followed by any that has the very same bytes.

    A damaged record still gets the set that it is nearest to. `header` is the file's title, which
    may give the numbers of a set that has no name.
    """
    sizes = (len(record.pk), len(record.sk), record.smlen - record.mlen)
    pool = [*_unnamed_in(header), *named_sets().values()]
    most = max(_sizes_matched(params, sizes) for params in pool)
    if most < 2:
        raise InputError(
            "no named set has a public key of {:,} bytes, a secret key of {:,} and a signature of "
            "{:,}; give the set's numbers with --set".format(*sizes)
        )
    candidates = _likeliest_first([p for p in pool if _sizes_matched(p, sizes) == most])
    best = next((p for p in candidates if reproduces(signer_for(p), record)), None)
    if best is None:
        best = max(candidates, key=lambda params: _similarity(signer_for(params), record))
    return [best, *equivalent_sets(best)]


def sets_of_size(public_key: int, secret_key: int, signature: int) -> list[ParameterSet]:
    """Return the named sets with these sizes in bytes, the likeliest first.

    >>> [params.name for params in sets_of_size(2986, 32, 681)]
    ['MAYO3-r2', 'MAYO3-r3']
    """
    sizes = (public_key, secret_key, signature)
    return _likeliest_first([p for p in named_sets().values() if _sizes_matched(p, sizes) == 3])


def equivalent_sets(params: ParameterSet) -> list[ParameterSet]:
    """Return the other named sets that give the same bytes, as UOV-Is does in rounds 2 and 3."""
    algorithm = attrgetter("bitsliced", "linear_term", "tabulated_exponents", "signs")
    revisions = [r for r in params.revisions.values() if algorithm(r) == algorithm(params.revision)]
    same = [params.with_revision(r) for r in revisions if params.official_name]
    return [other for other in named_sets().values() if other in same and other != params]


def confusable_sets(params: ParameterSet, sizes: tuple[int, int, int]) -> list[ParameterSet]:
    """Return the other sets of these sizes that an author may have implemented by mistake."""
    fitting = [p for p in params.variants() if _sizes_matched(p, sizes) == 3 and _is_signable(p)]
    # An unnamed variant that equals a named set is dropped in its favour.
    return [p for p in dict.fromkeys([*sets_of_size(*sizes), *fitting]) if p != params]


def reproduces(signer: Signer, record: Record) -> bool:
    """Say whether the signer gives the record's keys and signed message from its inputs."""
    if len(record.seed) != SEED_BYTES:
        return False
    expected = answer(signer, record.request)
    return (expected.pk, expected.sk, expected.sm) == (record.pk, record.sk, record.sm)


def _similarity(signer: Signer, record: Record) -> tuple[bool, int]:
    length = signer.params.sizes.signature
    valid = len(record.pk) == signer.params.sizes.public_key and any(
        signer.verify(record.pk, record.msg, signature)
        for signature in (record.sm[:length], record.sm[-length:])
    )
    if len(record.seed) != SEED_BYTES:
        return valid, 0
    expected = answer(signer, record.request)
    return valid, sum(map(eq, expected.pk + expected.sm, record.pk + record.sm))


def _sizes_matched(params: ParameterSet, sizes: tuple[int, int, int]) -> int:
    own = (params.sizes.public_key, params.sizes.secret_key, params.sizes.signature)
    return sum(map(eq, own, sizes))


def _likeliest_first(sets: list[ParameterSet]) -> list[ParameterSet]:
    """Each set that is tried costs a C build, so the default round with full AES comes first."""
    return sorted(
        sets,
        key=lambda p: (bool(p.official_name), -p.aes_rounds, p.revision.label != DEFAULT_LABEL),
    )


def _unnamed_in(header: str) -> list[ParameterSet]:
    with suppress(InputError):
        params = set_from_text(header)
        if params.official_name is None and _is_signable(params):
            return [params]
    return []


def _is_signable(params: ParameterSet) -> bool:
    try:
        params.require_signable()
        if params.tail:
            reduction_tail(params)
    except InputError:
        return False
    return True
