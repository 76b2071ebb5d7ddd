"""What the headings in a file of sets mean, and which unknown ones are unsafe to pass over."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import fields
from functools import lru_cache
from math import isnan
from typing import Any

from mayolab.params.catalogue import SCHEMES
from mayolab.params.names import named_set
from mayolab.params.parsing import OPTIONS
from mayolab.params.sets import MAX_DIMENSION, UOV_KEY_FORMATS, Sizes

DIMENSIONS = frozenset(key for record in SCHEMES.values() for key in record.dimensions)
SIZES = tuple(size.name for size in fields(Sizes))
# Every set has these, whether or not its scheme offers a choice of them.
PARAMETERS = tuple(dict.fromkeys((*OPTIONS, "v", "seed_bytes")))
IDENTIFYING = frozenset({"name", "scheme", *DIMENSIONS})
KEYS = frozenset({*PARAMETERS, *SIZES, "name", "label", "scheme"})

_ALIASES = {
    **dict.fromkeys(("set", "parameter_set", "parameterset", "parameters"), "name"),
    **dict.fromkeys(("nist_level", "security_level"), "level"),
    "field_size": "q",
}
_SIZE_WORDS = {
    **{"pk": "public_key", "sk": "secret_key", "sig": "signature", "private_key": "secret_key"},
    **{"cpk": "compact_public_key", "csk": "compact_secret_key"},
    **{"epk": "expanded_public_key", "esk": "expanded_secret_key"},
    **{size: size for size in SIZES},
}
_SIZE_HEADING = re.compile(
    rf"({'|'.join(_SIZE_WORDS)})(?:_?size|_length|_len)?(?:_in)?(?:_?(?:b|bytes|bits|ki?b))?"
)
_BLANKS = ("", "-", "na", "n/a", "nan", "null", "none")
# What papers and other programs call the parameters, and the option that each suggests.
_PARAMETER_WORDS = {
    **{word: key for key in PARAMETERS for word in key.split("_")[:1]},
    **{"variables": "n", "vars": "n", "equations": "m", "eqs": "m", "vinegar": "v", "oil": "o"},
    **{"whip": "k", "whipping": "k", "field": "q", "gf": "q", "modulus": "q", "order": "q"},
    **{"category": "level", "cat": "level", "nist": "level", "lambda": "level", "sl": "level"},
    **{"hash": "digest_bytes", "nonce": "salt_bytes", "polynomial": "tail", "poly": "tail"},
    **{"rounds": "round", "revision": "round", "rnd": "round", "pkc": "keys", "skc": "keys"},
}
_REMARK_WORDS = re.compile(r"title|description|comments?|notes?|remarks?|schema|authors?|source")
# What is measured does not define a set, whatever else its heading says, as in "hash time".
_MEASURED_WORDS = re.compile(
    r"[km]?cycles|ticks|instructions|times?|timing|[mun\xb5]s|seconds|speed|ram|stack|memory|"
    r"costs?|gates|margin"
)
# These explain a small number, unless the heading also has a parameter's word, as in "oil count".
_COUNTED_WORDS = re.compile(
    r"scores?|rank|priority|count|iter(s|ations)|runs|id|idx|index|no|nr|row|unnamed|year|date|"
    r"page|table|version|owner|file"
)
_ROUND_HEADINGS = ("r", "rev", "ver", "version", "spec", "specification", "submission")


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip().lower() in _BLANKS
    return value is None or (isinstance(value, float) and isnan(value))


@lru_cache(maxsize=4096)
def key_of(heading: str) -> str:
    """One of KEYS, or else the heading in a plain spelling.

    >>> key_of("Security level"), key_of("$q$"), key_of("pk size (bytes)"), key_of("q (field)")
    ('level', 'q', 'public_key', 'q_(field)')
    """
    key = re.sub(r"[\s_-]+", "_", heading[:200].strip().strip(":$").lower())
    if size := _SIZE_HEADING.fullmatch(re.sub(r"[][()|]", "", key)):
        return _SIZE_WORDS[size[1]]
    return _ALIASES.get(key, key)


def is_remark(heading: str) -> bool:
    return any(map(_REMARK_WORDS.fullmatch, _words(heading)))


def doubt_about(heading: str, value: Any, has_defaults: bool) -> str | None:
    """Why an unknown field may say something about the set; None if it can be passed over.

    `has_defaults` is for a set given as numbers, where any option may have been meant.

    >>> doubt_about("salt", "4", False), doubt_about("signing (cycles)", "471028", True)
    ('did you mean salt_bytes?', None)
    """
    if isinstance(value, list):
        return _doubt_about_contents(value) or _doubt_about_heading(heading)
    if _is_harmless(heading):
        return None
    text = str(value).strip().lower()[:100]
    # No parameter is a fraction, but the costs of attacks are.
    if re.fullmatch(r"-?\d+[.,]\d{3,}(?<!0)", text):
        return None
    if doubt := _doubt_about_heading(heading):
        return doubt
    if re.sub(r"[_+ ]", "-", text) in UOV_KEY_FORMATS:
        return "did you mean keys?"
    is_round = key_of(heading) in _ROUND_HEADINGS and re.fullmatch(r"v?[1-4]n?(\.\d)?", text)
    if is_round or re.fullmatch(r"r(ound)?\W?\dn?", text):
        return "did you mean round?"
    if re.fullmatch(r"(gf|f)_?\W?\d[\d^*]*\W?", text):
        return "did you mean q?"
    number = re.fullmatch(r"(\d+)([.,]0+)?|2(\^|\*\*)\d+", text)
    if has_defaults and number and not any(map(_COUNTED_WORDS.fullmatch, _words(heading))):
        size = int(number[1] or 1)
        if 0 < size <= MAX_DIMENSION or size.bit_count() == 1:
            return f"its value {text} could be one"
    return None


def _doubt_about_contents(value: list[Any]) -> str | None:
    for part in _flattened(value):
        if isinstance(part, tuple):
            key, inner = part
            if key_of(key) in PARAMETERS or (not is_blank(inner) and _doubt_about_heading(key)):
                return f"it holds {key[:40]}"
        elif isinstance(part, str) and named_set(part[:100]):
            return f"it holds {part[:40]}"
    return "it holds lists" if any(type(part) is list for part in value) else None


def _flattened(value: Any) -> Iterator[Any]:
    """Every item and every (key, value) pair, at any depth."""
    waiting = [value]
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, list):
            waiting += part
        elif isinstance(part, tuple):
            waiting.append(part[1])


@lru_cache(maxsize=4096)
def _doubt_about_heading(heading: str) -> str | None:
    if _is_harmless(heading):
        return None
    words = _words(heading)
    meant = [_PARAMETER_WORDS[word] for word in words if word in _PARAMETER_WORDS]
    meant += difflib.get_close_matches(key_of(heading), PARAMETERS, cutoff=0.75)
    return f"did you mean {meant[0]}?" if meant else None


@lru_cache(maxsize=4096)
def _is_harmless(heading: str) -> bool:
    """A heading that starts with # is the user's word that its column is no parameter."""
    if heading.startswith("#") and not re.match(r"#\s*(of\b|var|eq|oil|vin)", heading.lower()):
        return True
    return is_remark(heading) or any(map(_MEASURED_WORDS.fullmatch, _words(heading)))


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W\d_]+\d*", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:200]).lower())
