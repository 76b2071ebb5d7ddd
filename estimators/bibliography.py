"""The sources that mayolab cites, and how each was seen."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from types import MappingProxyType

SEEN = MappingProxyType(
    {
        "read": "the document itself was read",
        "script": "the content comes from the authors' code",
        "second-hand": "the content comes from someone else's account or code",
        "abstract": "only the abstract, or a report of it, was seen",
    }
)
_VENUE_FIELD = {"article": "journal", "inproceedings": "booktitle", "misc": "howpublished"}
_TEX = {
    **{special: "\\" + special for special in "&%$#_"},
    "\N{EN DASH}": "--",
    "\N{SUBSCRIPT TWO}": "$_2$",
    "\N{MODIFIER LETTER SMALL L}": r"$^\ell$",
}


@dataclass(frozen=True, kw_only=True)
class Reference:
    """One source. An author is "Surname, Given names"; `kind` is the type of its BibTeX entry.

    >>> references()["wedge"].short, references()["kipnis-shamir"].short
    ('Ran, ePrint 2025/1143', 'Kipnis and Shamir, CRYPTO 1998')
    """

    key: str
    authors: tuple[str, ...]
    title: str
    seen: str
    year: int | None = None
    kind: str = "misc"
    venue: str | None = None
    volume: str | None = None
    pages: str | None = None
    eprint: str | None = None
    link: str | None = None
    label: str | None = None
    note: str | None = None

    @property
    def short(self) -> str:
        """A citation for running text: the `label` if there is one."""
        *first, last = (author.partition(",")[0] for author in self.authors)
        if len(first) > 2:
            names = f"{first[0]} et al."
        else:
            names = f"{', '.join(first)} and {last}" if first else last
        where = f"ePrint {self.eprint}" if self.eprint else self.venue or self.year
        return self.label or f"{names}, {where}"

    def bibtex(self) -> str:
        """An entry in ASCII, whose link is printed by the styles that know the `url` field."""
        archive = self.eprint and f"Cryptology ePrint Archive, Paper {self.eprint}"
        volume, _, number = (self.volume or "").rstrip(")").partition("(")
        # Braces keep BibTeX from splitting an organisation's name into given name and surname.
        authors = (f"{{{a}}}" if " " in a and "," not in a else a for a in self.authors)
        fields = {
            "author": _tex(" and ".join(authors)),
            # The inner braces keep a style from putting MAYO and UOV in lower case.
            "title": "{" + _tex(self.title) + "}",
            _VENUE_FIELD[self.kind]: _tex(self.venue or archive or ""),
            "volume": volume,
            "number": number,
            "pages": (self.pages or "").replace("-", "--"),
            "year": self.year,
            "note": self.venue and archive,
            "url": self.link,
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@{self.kind}{{{self.key},\n{lines}}}\n"


def _tex(text: str) -> str:
    escaped = unicodedata.normalize("NFD", text.translate(str.maketrans(_TEX)))
    return re.sub("(.)\N{COMBINING ACUTE ACCENT}", r"{\\'\1}", escaped)


@cache
def references() -> Mapping[str, Reference]:
    """Every source, by its key. One on the ePrint archive links to its page there."""
    path = files("mayolab.estimators") / "data" / "bibliography.toml"
    found = {}
    for key, entry in tomllib.loads(path.read_text(encoding="utf-8")).items():
        if "eprint" in entry:
            entry.setdefault("link", f"https://eprint.iacr.org/{entry['eprint']}")
        found[key] = Reference(key=key, **entry | {"authors": tuple(entry["authors"])})
    return MappingProxyType(found)
