"""The three digests of a known-answer test, and the published values to compare them with."""

import csv
import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from types import MappingProxyType

from mayolab.kat.records import NIST_RECORDS, Record
from mayolab.params import ParameterSet, named_sets

KINDS = ("single", "all", "file")


@dataclass(frozen=True)
class Digests:
    """SHA-256 in hex, or None where it is not known.

    `single` covers record 0; `all`, 100 records with an empty line between them; `file`, the
    whole .rsp file of 100 records.
    """

    single: str | None
    all: str | None
    file: str | None

    def compare(self, other: "Digests") -> dict[str, bool]:
        """For each kind that both know, say whether they agree."""
        pairs = {kind: (getattr(self, kind), getattr(other, kind)) for kind in KINDS}
        return {kind: ours == theirs for kind, (ours, theirs) in pairs.items() if ours and theirs}


def digests_of(params: ParameterSet, records: Iterable[Record]) -> Digests:
    """Digest the records. `all` and `file` are None unless there are exactly 100."""
    single, number = None, 0
    joined, file = hashlib.sha256(), hashlib.sha256(f"# {params.kat_title}\n\n".encode())
    for number, record in enumerate(records, 1):
        text = record.text().encode()
        if number == 1:
            single = hashlib.sha256(text).hexdigest()
        else:
            joined.update(b"\n")
        joined.update(text)
        file.update(text + b"\n")
    if number != NIST_RECORDS:
        return Digests(single, None, None)
    return Digests(single, joined.hexdigest(), file.hexdigest())


@cache
def published_digests() -> Mapping[str, Digests]:
    """The digests that other implementations give, by the set's full name.

    >>> published_digests()["MAYO1-r2"].single[:16]
    '178adb997203ae05'
    """
    text = (files("mayolab.kat") / "data" / "digests.tsv").read_text(encoding="utf-8")
    lines = (line for line in text.splitlines() if not line.startswith("#"))
    return MappingProxyType(
        {
            row["set"]: Digests(*(None if row[kind] == "-" else row[kind] for kind in KINDS))
            for row in csv.DictReader(lines, delimiter="\t")
        }
    )


def published_for(params: ParameterSet) -> Digests:
    """The published digests of a set, which are all None for most sets."""
    name = params.name
    known = name in published_digests() and named_sets()[name] == params
    return published_digests()[name] if known else Digests(None, None, None)
