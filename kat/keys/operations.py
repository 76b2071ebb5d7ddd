"""Make keys, sign and verify, with everything in files."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from mayolab._errors import InputError, unknown
from mayolab._files import read_bytes, write_atomically
from mayolab.kat.diagnosis import wrong_signature_length
from mayolab.kat.keys.encodings import ENCODINGS, encode_keys, from_hex, to_hex
from mayolab.kat.keys.reading import (
    MAX_KEY_FILE_BYTES,
    may_be_secret_key,
    read_public_key,
    read_secret_key,
)
from mayolab.kat.keys.writing import refuse_existing, write_secret
from mayolab.kat.records import SignerFor
from mayolab.params import ParameterSet

MAX_MESSAGE_BYTES = 2**30
# Far above any signature, so that one with a message appended is still explained.
_MAX_SIGNATURE_FILE_BYTES = 2**24


@dataclass(frozen=True)
class FileOutcome:
    """What an operation on files did. It is true unless a signature was found invalid.

    `sets` holds the set that was used or, for an invalid signature, every set that was tried.
    """

    operation: str
    sets: tuple[ParameterSet, ...]
    written: tuple[Path, ...] = ()
    valid: bool | None = None
    notes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.valid is not False


def write_key_pair(
    params: ParameterSet,
    public_path: Path,
    secret_path: Path,
    encoding: str | None,
    signer_for: SignerFor,
) -> FileOutcome:
    """Write a fresh key pair to two new files, or write neither."""
    if encoding is not None and encoding not in ENCODINGS:
        raise unknown("encoding", str(encoding), ENCODINGS)
    if os.path.realpath(public_path) == os.path.realpath(secret_path):
        raise InputError("the public key and the secret key need two different files")
    # The public key's path is protected too: it may be a secret key's, given by mistake.
    for path in (secret_path, public_path):
        refuse_existing(path)
    keys = signer_for(params).keygen()
    public = encode_keys(params, *keys, encoding or _encoding_of(public_path))[0]
    secret = encode_keys(params, *keys, encoding or _encoding_of(secret_path))[1]
    write_secret(secret_path, secret)
    try:
        write_atomically(public_path, public)
    except BaseException:
        secret_path.unlink()
        raise
    return FileOutcome("keygen", (params,), (public_path, secret_path))


def sign_file(
    secret_path: Path,
    message_path: Path,
    output: Path,
    params: ParameterSet | None,
    signer_for: SignerFor,
) -> FileOutcome:
    """Write a detached signature, made with fresh randomness: in hex to a .hex file, else raw."""
    key = read_secret_key(secret_path, params, signer_for)
    (found,) = key.sets
    message = _read_message(message_path)
    if output.is_file():
        if output.samefile(message_path):
            raise InputError(f"the signature would overwrite its message, {output}")
        if output.samefile(secret_path) or _holds_secret_key(output, found):
            raise InputError(f"{output} may hold a secret key, which is never overwritten")
    signature = signer_for(found).sign(key.data, message)
    write_atomically(output, to_hex(signature) if _encoding_of(output) == "hex" else signature)
    return FileOutcome("sign", key.sets, (output,), notes=key.notes)


def verify_file(
    public_path: Path,
    message_path: Path,
    signature_path: Path,
    params: ParameterSet | None,
    signer_for: SignerFor,
) -> FileOutcome:
    """Verify a detached signature, raw or in hex, under each set that the key may belong to."""
    key = read_public_key(public_path, params)
    signature = read_bytes(signature_path, _MAX_SIGNATURE_FILE_BYTES)
    message = _read_message(message_path)
    if all(len(signature) != each.sizes.signature for each in key.sets):
        signature = from_hex(signature) or signature
    fitting = tuple(each for each in key.sets if each.sizes.signature == len(signature))
    invalid = FileOutcome("verify", fitting or key.sets, valid=False, notes=key.notes)
    if not fitting:
        reason = wrong_signature_length(key.sets[0], message, signature)
        return replace(invalid, notes=(*key.notes, reason))
    for each in fitting:
        if signer_for(each).verify(key.data, message, signature):
            guess = f"{len(fitting)} sets have these sizes; give --set to accept only one"
            return FileOutcome(
                "verify", (each,), (), True, key.notes + (guess,) * (len(fitting) > 1)
            )
    return invalid


def _read_message(path: Path) -> bytes:
    if path.is_file() and path.stat().st_size > MAX_MESSAGE_BYTES:
        raise InputError(
            f"{path} is longer than the limit of {MAX_MESSAGE_BYTES:,} bytes on a message, which "
            "is held in memory; sign a hash of it"
        )
    return read_bytes(path, MAX_MESSAGE_BYTES)


def _holds_secret_key(path: Path, params: ParameterSet) -> bool:
    is_small = path.stat().st_size <= MAX_KEY_FILE_BYTES
    return is_small and may_be_secret_key(read_bytes(path, MAX_KEY_FILE_BYTES), params)


def _encoding_of(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    return suffix if suffix in ENCODINGS else "raw"
