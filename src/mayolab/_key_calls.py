"""`mayolab.keygen`, `sign` and `verify`, which work on files. For bytes, use `mayolab.signer`."""

from functools import cache, partial
from os import PathLike
from pathlib import Path

from mayolab._backends import signer
from mayolab._errors import InputError
from mayolab.kat.keys.operations import sign_file, verify_file, write_key_pair
from mayolab.kat.records import SignerFor
from mayolab.params import ParameterSet, SetLike, parameter_set
from mayolab.report.keys import KeyFileResult

FilePath = str | PathLike[str]


def keygen(
    params: SetLike,
    public_key: FilePath,
    secret_key: FilePath,
    *,
    encoding: str | None = None,
    backend: str = "auto",
) -> KeyFileResult:
    """Write a fresh key pair. For research only: do not use it to protect anything.

    Args:
        params: a parameter set, or its description.
        public_key: a new file for the public key.
        secret_key: a new file for the secret key, which only its owner can read.
        encoding: "raw", "hex", "der" or "pem"; by default each file's extension, else raw.
        backend: the signer to use.
    """
    paths = _paths(public_key, secret_key)
    outcome = write_key_pair(parameter_set(params), paths[0], paths[1], encoding, _signers(backend))
    return KeyFileResult(outcome)


def sign(
    secret_key: FilePath,
    message: FilePath,
    output: FilePath,
    *,
    params: SetLike | None = None,
    backend: str = "auto",
) -> KeyFileResult:
    """Sign a file, with fresh randomness. For research only.

    Args:
        secret_key: the key's file: raw, hex, DER or PEM.
        message: the file to sign, of at most 1 GiB.
        output: the file for the detached signature: raw, or hex if its name ends in .hex.
        params: the key's set, if its file does not say.
        backend: the signer to use.
    """
    key, text, signature = _paths(secret_key, message, output)
    return KeyFileResult(sign_file(key, text, signature, _given(params), _signers(backend)))


def verify(
    public_key: FilePath,
    message: FilePath,
    signature: FilePath,
    *,
    params: SetLike | None = None,
    backend: str = "auto",
) -> KeyFileResult:
    """Verify a file's signature. The result is true if it is valid. For research only.

    Args:
        public_key: the key's file: raw, hex, DER or PEM.
        message: the file that was signed, of at most 1 GiB.
        signature: the file of the detached signature: raw or hex.
        params: the key's set, if its file does not say.
        backend: the signer to use.
    """
    key, text, given = _paths(public_key, message, signature)
    return KeyFileResult(verify_file(key, text, given, _given(params), _signers(backend)))


def _paths(*given: FilePath) -> list[Path]:
    if not all(isinstance(each, str | PathLike) for each in given):
        raise InputError("this call takes the paths of files; mayolab.signer(SET) works on bytes")
    return [Path(each) for each in given]


def _given(params: SetLike | None) -> ParameterSet | None:
    return None if params is None else parameter_set(params)


def _signers(backend: str) -> SignerFor:
    return cache(partial(signer, backend=backend))
