"""How the names of sets are spelt, and which names a user may give."""

import re
import unicodedata
from functools import cache

from mayolab._errors import InputError, shorten
from mayolab.params.catalogue import named_sets
from mayolab.params.sets import ParameterSet

MAX_NAME_LENGTH = 64
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "five": 5}
_LOOK_ALIKES = str.maketrans("0l1", "oii")


def named_set(text: str) -> ParameterSet | None:
    """The official set of this name, in any usual spelling."""
    return _spellings().get(_normalise(text))


def check_own_name(name: object) -> None:
    """Refuse a name that is unfit for C, file names and tables, or that looks official."""
    pattern = rf"[A-Za-z][A-Za-z0-9_.+-]{{0,{MAX_NAME_LENGTH - 1}}}"
    if not isinstance(name, str) or not re.fullmatch(pattern, name):
        raise InputError(
            f"the name {shorten(name)} must be a letter, then up to {MAX_NAME_LENGTH - 1} "
            "letters, digits and any of - _ . +"
        )
    if name.lower().endswith(".toml"):
        raise InputError(f"the name {name} would be taken for a file")
    if _outline(name) in _official_outlines():
        raise InputError(
            f"the name {name} could be taken for an official set's; choose another, such as "
            f"{name}-mine"
        )


def _normalise(name: str) -> str:
    # A name copied from a paper has subscripts and dashes.
    plain = unicodedata.normalize("NFKC", name).lower()
    letters = re.sub(r"[\s_.+/\u2010-\u2015-]|classic", "", plain).replace("round", "r")
    for word, digit in _NUMBER_WORDS.items():
        letters = letters.replace(f"mayo{word}", f"mayo{digit}")
    return re.sub("^ov", "uov", letters)


def _outline(name: str) -> str:
    """What a reader sees at a glance. The round is left out, so later rounds are covered too."""
    return re.sub(r"r\d+n?$", "", _normalise(name)).translate(_LOOK_ALIKES)


@cache
def _official_outlines() -> frozenset[str]:
    return frozenset(map(_outline, _spellings()))


@cache
def _spellings() -> dict[str, ParameterSet]:
    spellings: dict[str, ParameterSet] = {}
    # Sets share a KAT title across rounds and AES variants; it then means the default of each.
    for params in sorted(named_sets().values(), key=lambda p: p.revision.label != p.default_label):
        suffix = f"-r{params.revision.label}"
        names = [params.name, params.name.removesuffix(f"-r{params.default_label}")]
        for spelling in (*names, params.kat_title + suffix, params.kat_title):
            spellings.setdefault(_normalise(spelling), params)
    return spellings
