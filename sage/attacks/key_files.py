"""Read a public key or a signature that was saved as raw bytes, hexadecimal or Base64."""

import base64
import codecs
import re
from contextlib import suppress
from pathlib import Path

from mayolab._errors import InputError
from mayolab._files import read_bytes, text_encoding
from mayolab.params import ParameterSet

MAX_BYTES = 2**27
# Random bytes are next to never valid text with this many plain characters.
_LEAST_TEXT = 32


def read_public_key(path: Path, params: ParameterSet) -> bytes:
    """A key in the set's own format, or an expanded one."""
    sizes = params.sizes
    others = {sizes.secret_key: "a secret key", sizes.signature: "a signature"}
    if "keys" in params.own_options:
        others[sizes.compact_public_key] = "a compressed key, whose set has keys=pkc"
    lengths = sizes.public_key, sizes.expanded_public_key
    return _read(path, f"a public key of {params.name}", lengths, others)


def read_signature(path: Path, params: ParameterSet) -> bytes:
    """A detached signature."""
    others = {params.sizes.public_key: "a public key"}
    return _read(path, f"a signature of {params.name}", (params.sizes.signature,), others)


def _read(path: Path, what: str, lengths: tuple[int, ...], others: dict[int, str]) -> bytes:
    data, form = read_bytes(path, MAX_BYTES), "raw bytes"
    # Text comes first: a shorter key's digits can be just as long as this key's bytes.
    if (text := _text(data)) is not None:
        data, form = _decoded(text, path)
    if len(data) in lengths:
        return data
    problem = f"{what} is {lengths[0]} bytes, but {path} holds {len(data)} {form}"
    unmarked = data.removeprefix(codecs.BOM_UTF8)
    if any(unmarked[n:] in (b"", b"\n", b"\r\n") for n in lengths if n <= len(unmarked)):
        problem += "; an editor may have added a line ending or a byte order mark"
    elif len(data) in others:
        problem += f", the length of {others[len(data)]}"
    raise InputError(problem)


def _text(data: bytes) -> str | None:
    try:
        text = data.decode(text_encoding(data))
    except UnicodeError:
        return None
    # Almost any bytes are printable UTF-16, so the test is for plain characters.
    return text if len(re.findall(r"[!-~]", text[:4096])) >= _LEAST_TEXT else None


def _decoded(text: str, path: Path) -> tuple[bytes, str]:
    lines = (line for line in text.splitlines() if not line.lstrip().startswith("#"))
    value = re.sub(r"(?i)^(pk|sig|sm)[=:]", "", "".join("".join(lines).split()))
    with suppress(ValueError):
        return bytes.fromhex(re.sub(r"0[xX]|[,:]", "", value)), "bytes in hexadecimal"
    with suppress(ValueError):
        return base64.b64decode(value, validate=True), "bytes in Base64"
    raise InputError(f"{path} is text, so it must hold just one value in hexadecimal or Base64")
