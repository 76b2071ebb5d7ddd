"""Keys as raw bytes, hex, DER and PEM. No message here quotes a key's bytes."""

import base64
import io
import re
from dataclasses import dataclass
from typing import Any

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import namedtype, tag, univ

from mayolab._errors import InputError, shorten
from mayolab._files import text_encoding
from mayolab.kat.keys.identifiers import provider_oid
from mayolab.params import ParameterSet

ENCODINGS = ("raw", "hex", "der", "pem")
_PEM_LABELS = {False: "PUBLIC KEY", True: "PRIVATE KEY"}
# The largest key with an OID is a provider's UOV-V secret key, with its public key: 6 MB.
_MAX_DER_BYTES = 8 << 20
# A key takes a few dozen reads. Millions of tiny elements would keep the parser busy for minutes.
_MAX_DER_READS = 2000
_SEPARATORS = str.maketrans("\t\r\n:,", " " * 5)
_SEQUENCE = b"\x30"


def _implicit(kind: Any, number: int, form: int = tag.tagFormatSimple) -> Any:
    return kind.subtype(implicitTag=tag.Tag(tag.tagClassContext, form, number))


def _sequence(**fields: Any) -> Any:
    """An ASN.1 SEQUENCE. A field whose name starts with `optional` may be absent."""
    named = (
        (namedtype.OptionalNamedType if name.startswith("optional") else namedtype.NamedType)(
            name, kind
        )
        for name, kind in fields.items()
    )
    return univ.Sequence(componentType=namedtype.NamedTypes(*named))


_ALGORITHM = _sequence(oid=univ.ObjectIdentifier(), optional_parameters=univ.Any())
# SubjectPublicKeyInfo of RFC 5280, and OneAsymmetricKey (PKCS #8) of RFC 5958.
_PUBLIC_KEY_INFO = _sequence(algorithm=_ALGORITHM, key=univ.BitString())
_PRIVATE_KEY_INFO = _sequence(
    version=univ.Integer(),
    algorithm=_ALGORITHM,
    key=univ.OctetString(),
    optional_attributes=_implicit(
        univ.SetOf(componentType=univ.Any()), 0, tag.tagFormatConstructed
    ),
    optional_public_key=_implicit(univ.BitString(), 1),
)
_TAGGED_SEED = _implicit(univ.OctetString(), 0)


@dataclass(frozen=True, repr=False)
class StoredKey:
    """What a file holds, before its set is known.

    Some writers wrap the key in a second string and some do not, so `readings` has the bytes both
    ways; the length decides. `is_tagged_seed` marks the layout of the crate pq-mayo.
    """

    readings: tuple[bytes, ...]
    oid: str | None = None
    public_key: bytes | None = None
    is_tagged_seed: bool = False


def decode_key(data: bytes, secret: bool) -> StoredKey:
    """Read a public or a secret key in any of the encodings."""
    if not data:
        raise InputError("it is empty")
    text = data.decode(text_encoding(data), errors="replace")
    if "-----BEGIN " in text:
        stored = _from_der(_pem_body(text, secret), secret)
        if stored is None:
            raise InputError(f"its PEM block does not hold a {_PEM_LABELS[secret].lower()} in DER")
        return stored
    plain = from_hex(data) or data
    return _from_der(plain, secret) or StoredKey((plain,))


def from_hex(data: bytes) -> bytes | None:
    """Return the bytes that hexadecimal text stands for, or None if this is not such text.

    >>> from_hex(b"0x6D, 0x61\\r\\n79:6f"), from_hex(b"mayo")
    (b'mayo', None)
    """
    text = data.decode(text_encoding(data), errors="replace")
    if re.search(r"[^0-9A-Fa-fxX \t\r\n:,]", text):
        return None
    spaced = f" {text}".translate(_SEPARATORS).replace(" 0x", "").replace(" 0X", "")
    try:
        return bytes.fromhex(spaced.replace(" ", ""))
    except ValueError:
        return None


def encode_keys(
    params: ParameterSet, public_key: bytes, secret_key: bytes, encoding: str
) -> tuple[bytes, bytes]:
    """Return the contents of the two files. DER and PEM have oqs-provider's layout."""
    if encoding == "raw":
        return public_key, secret_key
    if encoding == "hex":
        return to_hex(public_key), to_hex(secret_key)
    public, private = _PUBLIC_KEY_INFO.clone(), _PRIVATE_KEY_INFO.clone()
    public["algorithm"]["oid"] = private["algorithm"]["oid"] = provider_oid(params)
    public["key"] = univ.BitString.fromOctetString(public_key)
    private["version"] = 0
    private["key"] = encoder.encode(univ.OctetString(secret_key + public_key))
    if encoding == "der":
        return encoder.encode(public), encoder.encode(private)
    return _to_pem(encoder.encode(public), False), _to_pem(encoder.encode(private), True)


def to_hex(data: bytes) -> bytes:
    return data.hex().encode() + b"\n"


def _to_pem(der: bytes, secret: bool) -> bytes:
    label, body = _PEM_LABELS[secret], base64.b64encode(der).decode()
    lines = (body[start : start + 64] for start in range(0, len(body), 64))
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----\n"]).encode()


def _pem_body(text: str, secret: bool) -> bytes:
    label = _PEM_LABELS[secret]
    _, *blocks = text.split(f"-----BEGIN {label}-----", 2)
    if len(blocks) > 1:
        raise InputError(f"it holds more than one {label.lower()}")
    if not blocks:
        found = text.partition("-----BEGIN ")[2][:40].partition("-")[0]
        advice = {
            "ENCRYPTED PRIVATE KEY": "; decrypt it first, as with openssl pkcs8",
            "CERTIFICATE": "; take the key out of it first, as with openssl x509 -pubkey",
        }.get(found, "")
        raise InputError(f"its PEM label is {shorten(found)}, not {label!r}{advice}")
    body, end, _ = blocks[0].partition(f"-----END {label}-----")
    if not end:
        raise InputError("its PEM block has no END line; the file is cut off")
    try:
        return base64.b64decode("".join(body.split()), validate=True)
    except ValueError:
        raise InputError("its PEM block is not valid base64") from None


def _from_der(data: bytes, secret: bool) -> StoredKey | None:
    """Return None unless the bytes are one whole DER structure of a key."""
    if not data.startswith(_SEQUENCE) or len(data) > _MAX_DER_BYTES:
        return None
    private = _parse(data, _PRIVATE_KEY_INFO)
    info = _parse(data, _PUBLIC_KEY_INFO) if private is None else private
    if info is None:
        return None
    if (private is not None) != secret:
        raise InputError(f"it holds a {'public' if secret else 'secret'} key")
    oid = info["algorithm"]["oid"]
    if len(oid) > 20 or max(oid) >= 2**64:
        raise InputError("its OID is too long to be one of MAYO or UOV")
    content = info["key"].asOctets() if secret else _whole_bytes(info["key"])
    public_key = None
    if secret and info["optional_public_key"].isValue:
        public_key = _whole_bytes(info["optional_public_key"])
    tagged = _parse(content, _TAGGED_SEED) if secret else None
    inner = _parse(content, univ.OctetString()) if tagged is None else tagged
    readings = (content,) if inner is None else (inner.asOctets(), content)
    return StoredKey(readings, str(oid), public_key, tagged is not None)


def _whole_bytes(bits: Any) -> bytes:
    if len(bits) % 8:
        raise InputError("its BIT STRING is not a whole number of bytes")
    return bytes(bits.asOctets())


class _BoundedStream(io.BytesIO):
    _reads = 0

    def read(self, size: int | None = -1) -> bytes:
        self._reads += 1
        if self._reads > _MAX_DER_READS:
            raise PyAsn1Error("too many elements")
        return super().read(size)


def _parse(data: bytes, structure: Any) -> Any:
    try:
        value, rest = decoder.decode(_BoundedStream(data), asn1Spec=structure)
    # pyasn1 lets the others escape for an absurd length or depth.
    except (PyAsn1Error, OverflowError, RecursionError, ValueError):
        return None
    return None if rest else value
