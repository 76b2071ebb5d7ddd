"""A test vector in whatever shape it was published, and the names that people give its fields."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from mayolab._errors import InputError, shorten
from mayolab.kat.records import FIELDS, Record
from mayolab.params import ParameterSet

_SPELLINGS = {
    "count": "tcid index",
    "seed": "keyseed keygenseed seedsk skseed",
    "pk": "publickey pubkey pub vk verifyingkey verificationkey cpk",
    "sk": "secretkey privatekey privkey priv signingkey csk",
    "msg": "message",
    "sig": "signature",
    "sm": "signedmessage",
    "randomness": "r rnd rand randomizer randomiser",
    "valid": "result testpassed expected",
    "mlen": "msglen messagelen",
    "smlen": "",
    "siglen": "signaturelen",
    "pklen": "",
    "sklen": "",
    "comment": "name description flags alg algorithm scheme set parameterset catches",
}
_FIELD_OF = {name: field for field, more in _SPELLINGS.items() for name in (field, *more.split())}
LENGTH_FIELDS = {"mlen": "msg", "smlen": "sm", "siglen": "sig", "pklen": "pk", "sklen": "sk"}
_VERDICTS = dict.fromkeys(("true", "1", "valid", "pass", "p", "yes"), True)
_VERDICTS |= dict.fromkeys(("false", "0", "invalid", "fail", "f", "no"), False)


class Lengths(NamedTuple):
    """The sizes in bytes that were seen. None stands for one that was not."""

    public_key: int | None
    secret_key: int | None
    signature: int | None

    @classmethod
    def of(cls, params: ParameterSet) -> "Lengths":
        return cls(params.sizes.public_key, params.sizes.secret_key, params.sizes.signature)

    def fit(self, params: ParameterSet) -> bool:
        return all(seen in (None, due) for seen, due in zip(self, self.of(params), strict=True))

    def differences(self, params: ParameterSet) -> list[str]:
        """Name each size that is not the set's."""
        return [
            f"its {name.replace('_', ' ')} has {seen:,} bytes, where {params.name} has {due:,}"
            for name, seen, due in zip(self._fields, self, self.of(params), strict=True)
            if seen not in (None, due)
        ]

    def __str__(self) -> str:
        """The sizes in words.

        >>> str(Lengths(1420, None, 454))
        'a public key of 1,420 bytes and a signature of 454 bytes'
        """
        *others, last = (
            f"a {name.replace('_', ' ')} of {size:,} bytes"
            for name, size in zip(self._fields, self, strict=True)
            if size is not None
        )
        return ", ".join(others) + " and " * bool(others) + last


@dataclass(frozen=True)
class Vector:
    """The fields of one vector, under NIST's names where it has them. `sig` is detached."""

    count: int | None = None
    seed: bytes | None = None
    pk: bytes | None = None
    sk: bytes | None = None
    msg: bytes | None = None
    sig: bytes | None = None
    sm: bytes | None = None
    randomness: bytes | None = None
    valid: bool = True
    mlen: int | None = None
    smlen: int | None = None
    siglen: int | None = None
    pklen: int | None = None
    sklen: int | None = None

    @property
    def record(self) -> Record | None:
        """The vector as one of NIST's records, if it has just their eight fields."""
        fields = {name: getattr(self, name) for name in FIELDS}
        return (
            Record(**fields) if None not in fields.values() and self == Vector(**fields) else None
        )

    @property
    def signatures(self) -> tuple[bytes, ...]:
        """The signature or, as the scheme decides the order within `sm`, both its ends."""
        if self.sig is not None:
            return (self.sig,)
        if self.sm is None or self.msg is None:
            return ()
        length = max(0, len(self.sm) - len(self.msg))
        ends = self.sm[:length], self.sm[len(self.msg) :]
        return ends[::-1] if self.sm.startswith(self.msg) else ends

    @property
    def lengths(self) -> Lengths:
        fields = self.pk, self.sk, next(iter(self.signatures), None)
        return Lengths(*(None if field is None else len(field) for field in fields))


def field_named(name: str) -> str | None:
    """Return the field that a name stands for; `comment` if it only describes the vector.

    >>> field_named("Public_Key"), field_named("signatureHex"), field_named("context")
    ('pk', 'sig', None)
    """
    return _FIELD_OF.get(re.sub(r"[ _-]", "", name).lower().removesuffix("hex"))


def parse_field(field: str, value: Any) -> int | bytes | bool:
    """Convert text, or a value from JSON. An error's message continues the field's name."""
    if field == "valid":
        if isinstance(value, str | int) and (word := str(value).lower()) in _VERDICTS:
            return _VERDICTS[word]
        raise InputError(f"is neither true nor false: {shorten(value)}")
    if field == "count" or field in LENGTH_FIELDS:
        if type(value) not in (str, int) or not re.fullmatch("[0-9]{1,20}", str(value)):
            raise InputError(f"is not a number: {shorten(value)}")
        return int(value)
    if isinstance(value, list) and all(type(item) is int and 0 <= item < 256 for item in value):
        return bytes(value)
    if not isinstance(value, str):
        raise InputError("is neither a string of hex nor a list of bytes")
    digits = value[2:] if value.startswith(("0x", "0X")) else value
    try:
        return bytes.fromhex(digits)
    except ValueError:
        stray = re.search(r"[^0-9A-Fa-f \t]", digits)
        fault = f"holds {stray[0]!r}, not hex" if stray else "is cut off within a byte"
        raise InputError(fault) from None


def missing_field(fields: dict[str, Any], may_be_keys_alone: bool = False) -> str | None:
    """Return a field without which the vector would prove nothing, if one is missing."""
    has_signature = "sig" in fields or "sm" in fields
    looks_like_nist = {"seed", "mlen"} <= fields.keys() or (
        {"count", "seed"} <= fields.keys() and not has_signature and not may_be_keys_alone
    )
    if looks_like_nist and "sig" not in fields:
        return next((name for name in FIELDS if name not in fields), None)
    if may_be_keys_alone and not has_signature and "msg" not in fields:
        return "pk" if "pk" not in fields else None if fields.keys() & {"seed", "sk"} else "sk"
    for length, measured in LENGTH_FIELDS.items():
        if length in fields and measured not in fields:
            return measured
    needed = {"msg": "msg" in fields, "signature": has_signature}
    needed["pk"] = bool(fields.keys() & {"pk", "sk", "seed"})
    return next((name for name, is_there in needed.items() if not is_there), None)


def to_vector(fields: dict[str, Any]) -> Vector:
    # NIST's program prints an empty message as 00.
    is_empty = fields.get("mlen") == 0 and fields.get("msg") == b"\0"
    return Vector(**(fields | {"msg": b""} if is_empty else fields))
