"""The schemes, their named sets, and the rows of Table 2.2."""

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType

from mayolab.params.mayo import MayoParameters
from mayolab.params.qr_uov import QrUovParameters
from mayolab.params.revisions import load_data
from mayolab.params.sets import ParameterSet
from mayolab.params.uov import UovParameters

SCHEMES: dict[str, type[ParameterSet]] = {
    record.scheme: record for record in (MayoParameters, UovParameters, QrUovParameters)
}
# Schemes that resemble these, with the reason why they are refused.
NOT_COVERED = {
    "SNOVA": "its systems are not generic, so it needs attacks of its own, and two published "
    "estimates of it were withdrawn for that reason"
}
# By set and attack, the bits under its level that a specification knowingly accepts.
ACCEPTED_SHORTFALLS = {"MAYO2-r2": {"claw": 2.5}}


@cache
def named_sets() -> Mapping[str, ParameterSet]:
    """Every named set by its full name: by scheme, then by round.

    >>> named_sets()["MAYO2-r2"].sizes.public_key
    4912
    """
    sets = (params for record in SCHEMES.values() for params in record.catalogue())
    return MappingProxyType({params.name: params for params in sets})


def base_sets() -> list[ParameterSet]:
    """The named sets, less those that differ from another in their encoding alone."""
    return [params for params in named_sets().values() if not params.is_encoding_variant]


@cache
def tradeoff_sets() -> tuple[MayoParameters, ...]:
    """The 33 rows of Table 2.2 in MAYO's round-2 specification, in the table's order."""
    official = {
        (params.n, params.m, params.o, params.k): params
        for params in MayoParameters.catalogue()
        if params.round == 2
    }
    return tuple(
        official.get((n, m, o, k)) or MayoParameters(n=n, m=m, o=o, k=k, level=int(level))
        for level, rows in load_data("sets.toml")["tradeoffs"].items()
        for n, m, o, k in rows
    )


def later_round(params: ParameterSet) -> ParameterSet | None:
    """The newest set of the same name, if `params` is a named set of an earlier round.

    >>> later_round(named_sets()["MAYO1-r1n"]).name
    'MAYO1-r3'
    """
    if params.official_name is None:
        return None
    stem = params.official_name.rpartition("-r")[0]
    namesakes = [found for name, found in named_sets().items() if name.rpartition("-r")[0] == stem]
    newest = max(namesakes, key=lambda found: found.round, default=params)
    return newest if newest.round > params.round else None
