"""Find the set that a vector belongs to. Sizes narrow it down; only the bytes decide."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from operator import attrgetter, eq

from mayolab._errors import InputError
from mayolab._signer import Signer
from mayolab.kat.drbg import SEED_BYTES
from mayolab.kat.first_round import first_round_of
from mayolab.kat.records import Record, SignerFor, answer
from mayolab.kat.vectors import Lengths, Vector
from mayolab.params import ParameterSet, named_sets
from mayolab.params.parsing import set_from_text
from mayolab.params.polynomial import reduction_tail
from mayolab.params.revisions import DEFAULT_LABEL


def identify(vector: Vector, signer_for: SignerFor, header: str = "") -> ParameterSet:
    """Return the set that fits the vector best, which may have no name.

    A damaged vector gets the set that it is nearest to. `header` is the file's title, which may
    give the numbers of a set. If no set fits, the error says which size differs.
    """
    lengths = vector.lengths
    if lengths.public_key is None:
        raise InputError("without a public key the set cannot be found; give it with --set")
    pool = [*_unnamed_in(header, lengths), *signable_sets()]
    if earlier := next(filter(None, (first_round_of(params, vector) for params in pool)), None):
        return earlier
    fitting = list(filter(lengths.fit, pool))
    record = vector.record
    for params in fitting:
        signer = signer_for(params)
        if reproduces(signer, record) if record else all(_evidence(signer, vector)):
            return params
    best = max(fitting, key=lambda p: _similarity(signer_for(p), vector), default=None)
    if best and _evidence(signer_for(best), vector)[0]:
        return best
    found = other_set(vector, signer_for, best)
    # With a named set's dimensions, another f(z) or digest is a mistake, not a design.
    if found and is_signable(found) and not any(_same_shape(found, p) for p in fitting):
        return found
    if best:
        return best
    near = [params for params in pool if len(lengths.differences(params)) == 1]
    nearest = max(near, key=lambda p: _similarity(signer_for(p), vector), default=None)
    if nearest and any(_evidence(signer_for(nearest), vector)):
        return nearest
    closest = f" (the nearest: {lengths.differences(nearest)[0]})" if nearest else ""
    raise InputError(
        f"no named set has {lengths}{closest}, and no dimensions were found under which the "
        "signature is valid; give the set's numbers with --set"
    )


def other_set(
    vector: Vector, signer_for: SignerFor, near: ParameterSet | None
) -> ParameterSet | None:
    """Return a set, named or not, under which a signature that fails under `near` is valid."""
    # Most files never get here, and NumPy takes longer to import than they take to check.
    from mayolab.kat.dimensions import find_set

    record = vector.record

    def confirm(params: ParameterSet) -> bool:
        return record is not None and is_signable(params) and reproduces(signer_for(params), record)

    return find_set(vector, signer_for, near, confirm)


@cache
def signable_sets() -> list[ParameterSet]:
    """The named sets that can sign. Trying one costs a C build, so the likeliest come first."""
    return sorted(
        filter(_has_encoding, named_sets().values()),
        key=lambda params: (-params.aes_rounds, params.revision.label != DEFAULT_LABEL),
    )


def sets_of_size(lengths: Lengths) -> list[ParameterSet]:
    """Return the named sets with these sizes, the likeliest first.

    >>> [params.name for params in sets_of_size(Lengths(2986, 32, 681))]
    ['MAYO3-r2', 'MAYO3-r3']
    """
    return list(filter(lengths.fit, signable_sets()))


def equivalent_sets(params: ParameterSet) -> list[ParameterSet]:
    """Return the other named sets that give the same bytes, as UOV-Is does in rounds 2 and 3."""
    algorithm = attrgetter("bitsliced", "linear_term", "tabulated_exponents", "signs")
    revisions = [r for r in params.revisions.values() if algorithm(r) == algorithm(params.revision)]
    same = [params.with_revision(r) for r in revisions if params.official_name]
    return [other for other in named_sets().values() if other in same and other != params]


def confusable_sets(params: ParameterSet, lengths: Lengths) -> list[ParameterSet]:
    """Return the other sets of these sizes that an author may have implemented by mistake."""
    fitting = [p for p in params.variants() if lengths.fit(p) and is_signable(p)]
    fitting.sort(key=lambda variant: variant.revision.label != DEFAULT_LABEL)
    # An unnamed variant that equals a named set is dropped in its favour.
    return [p for p in dict.fromkeys([*sets_of_size(lengths), *fitting]) if p != params]


def reproduces(signer: Signer, record: Record) -> bool:
    """Say whether the signer gives the record's keys and signed message from its inputs."""
    if len(record.seed) != SEED_BYTES:
        return False
    expected = answer(signer, record.request)
    return (expected.pk, expected.sk, expected.sm) == (record.pk, record.sk, record.sm)


def verifies(signer: Signer, vector: Vector) -> bool:
    """Say whether the vector's signature is valid, at whichever end of `sm` it stands."""
    pk, message = vector.pk or b"", vector.msg or b""
    return len(pk) == signer.params.sizes.public_key and any(
        signer.verify(pk, message, signature) for signature in vector.signatures
    )


def is_signable(params: ParameterSet) -> bool:
    try:
        params.require_signable()
        if params.tail:
            reduction_tail(params)
    except InputError:
        return False
    return True


def _has_encoding(params: ParameterSet) -> bool:
    with suppress(InputError):
        params.require_signable()
        return True
    return False


def _evidence(signer: Signer, vector: Vector) -> tuple[bool, ...]:
    """Whether the signature is valid, then whether either key follows, for those that it has."""
    evidence = [verifies(signer, vector)] if vector.signatures else []
    seed = (vector.sk or vector.seed or b"")[: signer.params.seed_bytes]
    if len(seed) == signer.params.seed_bytes and (vector.sk or seed == vector.seed):
        public_key = signer.keygen(seed)[0]
        # A key that was cut off still shows its set.
        evidence.append(len(vector.pk or b"") > 32 and public_key.startswith(vector.pk or b""))
    return tuple(evidence) or (False,)


def _similarity(signer: Signer, vector: Vector) -> tuple[int, ...]:
    record, equal_bytes = vector.record, 0
    if record and len(record.seed) == SEED_BYTES:
        expected = answer(signer, record.request)
        equal_bytes = sum(map(eq, expected.pk + expected.sm, record.pk + record.sm))
    return (*(*_evidence(signer, vector), False)[:2], equal_bytes)


def _same_shape(one: ParameterSet, other: ParameterSet) -> bool:
    shape = attrgetter("n", "m", "o", "k", "q")
    return bool(shape(one) == shape(other))


def _unnamed_in(header: str, lengths: Lengths) -> Iterable[ParameterSet]:
    with suppress(InputError):
        params = set_from_text(header)
        is_near = len(lengths.differences(params)) <= 1
        if params.official_name is None and is_near and is_signable(params):
            yield params
