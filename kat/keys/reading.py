"""Read a key from a file, and find its set from its OID and its length."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mayolab._errors import InputError
from mayolab._files import read_bytes
from mayolab.kat.identify import equivalent_sets, signable_sets
from mayolab.kat.keys.encodings import StoredKey, decode_key
from mayolab.kat.keys.identifiers import MISLABELLED, sets_under
from mayolab.kat.records import SignerFor
from mayolab.params import ParameterSet
from mayolab.params.sets import MAX_SIGNING_KEY_BYTES

# The hex of the largest key that can be signed with, and its line breaks.
MAX_KEY_FILE_BYTES = 3 * MAX_SIGNING_KEY_BYTES


@dataclass(frozen=True)
class LoadedKey:
    """A key's bytes, the sets that it may belong to, and anything that its user should know."""

    data: bytes = field(repr=False)
    sets: tuple[ParameterSet, ...]
    notes: tuple[str, ...] = ()


def read_public_key(path: Path, given: ParameterSet | None) -> LoadedKey:
    """Read a public key. Without an OID or a given set, several sets may share its length."""
    data = read_bytes(path, MAX_KEY_FILE_BYTES)
    try:
        stored = decode_key(data, secret=False)
        fitting = _fitting_sets(stored, given, secret=False)
    except InputError as error:
        raise InputError(f"{path} cannot be used as a public key: {error}") from None
    key = next(iter(fitting.values()))
    sets = tuple(params for params in fitting if fitting[params] == key)
    return LoadedKey(key, sets, _overruled_oid(stored, given))


def read_secret_key(path: Path, given: ParameterSet | None, signer_for: SignerFor) -> LoadedKey:
    """Read a secret key, and check all that the file holds against its seed.

    The set is never guessed: signatures from one seed under two sets can give the key away.
    """
    data = read_bytes(path, MAX_KEY_FILE_BYTES)
    try:
        stored = decode_key(data, secret=True)
        params, key = _only_set(stored, _fitting_sets(stored, given, secret=True), signer_for)
    except InputError as error:
        raise InputError(f"{path} cannot be used as a secret key: {error}") from None
    return LoadedKey(key, (params,), _overruled_oid(stored, given))


def may_be_secret_key(data: bytes, params: ParameterSet) -> bool:
    """Say whether a file's contents could be a secret key of this set or of a named one."""
    try:
        stored = decode_key(data, secret=True)
    except InputError:
        return b"PRIVATE KEY-----" in data
    return stored.oid is not None or bool(_by_length(stored, [params, *signable_sets()], True))


def _fitting_sets(
    stored: StoredKey, given: ParameterSet | None, secret: bool
) -> dict[ParameterSet, bytes]:
    """Map each possible set to the reading of the file that has its length."""
    labelled = sets_under(stored.oid) if stored.oid else []
    as_labelled = _by_length(stored, labelled, secret)
    unofficial = MISLABELLED.get(stored.oid or "")
    # A seed's length cannot show that it is mislabelled, but its layout shows the writer.
    if unofficial and stored.is_tagged_seed and given is None:
        raise InputError(
            f"its OID says {labelled[0].name}, but it has the layout of the crate pq-mayo, whose "
            f"version 0.6.0 keeps an unofficial set under that official OID; give --set "
            f"{unofficial} for such a key, or else --set {labelled[0].name}"
        )
    if given is not None:
        same = [given, *equivalent_sets(given)]
        if as_labelled and given.official_name and not any(p in as_labelled for p in same):
            raise InputError(f"its OID says {_names(list(as_labelled))}, not {given.name}")
        if fitting := _by_length(stored, [given], secret):
            return fitting
        raise InputError(_wrong_length(stored, given, secret))
    if labelled and not as_labelled:
        advice = f"give --set {unofficial} if the crate pq-mayo 0.6.0 wrote it"
        raise InputError(
            f"its OID says {_names(labelled)}, but {_wrong_length(stored, labelled[0], secret)}. "
            "It is damaged, or of an unofficial set under an official OID; "
            + (advice if unofficial else "give that set's numbers with --set")
        )
    if fitting := as_labelled or _by_length(stored, signable_sets(), secret):
        return fitting
    raise InputError(
        f"it is not whole DER or PEM, and no named set has such a key of "
        f"{len(stored.readings[0]):,} bytes; give the numbers of another set with --set"
    )


def _by_length(
    stored: StoredKey, sets: Sequence[ParameterSet], secret: bool
) -> dict[ParameterSet, bytes]:
    def lengths(params: ParameterSet) -> tuple[int, ...]:
        public, own = params.sizes.public_key, params.sizes.secret_key
        if not secret:
            return (public,)
        return (own, own + public) if stored.oid else (own,)

    return {p: data for p in sets for data in stored.readings if len(data) in lengths(p)}


def _wrong_length(stored: StoredKey, params: ParameterSet, secret: bool) -> str:
    due = params.sizes.secret_key if secret else params.sizes.public_key
    return f"it has {len(stored.readings[0]):,} bytes, where {params.name} has {due:,}"


def _only_set(
    stored: StoredKey, fitting: dict[ParameterSet, bytes], signer_for: SignerFor
) -> tuple[ParameterSet, bytes]:
    consistent = []
    for params, data in fitting.items():
        key, public_key = data[: params.sizes.secret_key], data[params.sizes.secret_key :]
        if len(data) == params.seed_bytes and stored.public_key is None:
            consistent.append(params)
            continue
        derived = signer_for(params).keygen(key[: params.seed_bytes])
        if derived[1] == key and {public_key, stored.public_key} <= {derived[0], b"", None}:
            return params, key
    if not consistent:
        raise InputError(
            f"its contents do not follow from its seed under {_names(list(fitting))}; "
            "it is damaged, or of another set or round"
        )
    first, *others = consistent
    if not all(other in equivalent_sets(first) for other in others):
        raise InputError(f"it is only a seed, which may be of {_names(consistent)}; give --set")
    return first, fitting[first]


def _overruled_oid(stored: StoredKey, given: ParameterSet | None) -> tuple[str, ...]:
    if stored.oid is None or given is None or given in sets_under(stored.oid):
        return ()
    return (f"the key's OID says {_names(sets_under(stored.oid))}; it was used as {given.name}",)


def _names(sets: Sequence[ParameterSet]) -> str:
    more = f" or {len(sets) - 3} other sets" if len(sets) > 4 else ""
    return " or ".join(params.name for params in sets[: 3 if more else 4]) + more
