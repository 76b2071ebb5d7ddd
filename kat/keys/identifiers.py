"""The object identifiers (OIDs) under which other programs store MAYO and UOV keys.

None is standardised. The sources are oqs-provider's ALGORITHMS.md, and Bouncy Castle's keys.
"""

from collections.abc import Mapping
from functools import cache
from itertools import product

from mayolab._errors import InputError, shorten
from mayolab.params import ParameterSet, named_sets

_PROVIDER, _BOUNCY_CASTLE = "1.3.9999", "1.3.6.1.4.1.22554.2"
_MAYO_LEVELS = (1, 2, 3, 5)
_UOV_SETS, _UOV_FORMATS = ("Is", "Ip", "III", "V"), ("", "-pkc", "-pkc-skc")

# The crate pq-mayo 0.6.0 stores keys of this set under the OID of MAYO2-r2.
MISLABELLED = {f"{_PROVIDER}.8.2.3": "n=96,m=64,o=16,k=4"}


def sets_under(oid: str) -> list[ParameterSet]:
    """Return the sets that are stored under an OID. Only a key's length tells them apart.

    >>> [params.name for params in sets_under("1.3.9999.9.6.1")]
    ['UOV-Ip-pkc-r2', 'UOV-Ip-pkc-r3']
    """
    if oid in _table():
        return [named_sets()[name] for name in _table()[oid]]
    stem, _, last = oid.rpartition(".")
    if oid.startswith(_PROVIDER) and f"{stem}.{int(last) - 1}" in _table():
        raise InputError(f"its OID {oid} is that of a hybrid with ECDSA, which is not supported")
    raise InputError(f"its OID {shorten(oid)} is not known as one of MAYO or UOV")


def provider_oid(params: ParameterSet) -> str:
    """Return the OID under which oqs-provider stores the keys of a set."""
    for oid in _table():
        if oid.startswith(_PROVIDER) and params in sets_under(oid):
            return oid
    raise InputError(f"{params.name} has no OID, so its keys can be written only as raw or hex")


@cache
def _table() -> Mapping[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = {}
    for index, level in enumerate(_MAYO_LEVELS, 1):
        table[f"{_BOUNCY_CASTLE}.10.{index}"] = (f"MAYO{level}-r2",)
        for arc, label in ((1, "1n"), (3, "2"), (5, "3")):
            table[f"{_PROVIDER}.8.{level}.{arc}"] = (f"MAYO{level}-r{label}",)
    for index, (keys, name) in enumerate(product(_UOV_FORMATS, _UOV_SETS), 1):
        table[f"{_PROVIDER}.9.{index}.1"] = (f"UOV-{name}{keys}-r2", f"UOV-{name}{keys}-r3")
    for index, (name, keys) in enumerate(product(_UOV_SETS, _UOV_FORMATS), 1):
        for suffix, label in (("", "2"), (".2", "2"), (".3", "3")):
            table[f"{_BOUNCY_CASTLE}.14.{index}{suffix}"] = (f"UOV-{name}{keys}-r{label}",)
    return table
