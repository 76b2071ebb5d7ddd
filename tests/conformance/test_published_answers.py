"""Every back end against other implementations' answers."""

import hashlib
import json
from pathlib import Path

import pytest

from mayolab.kat import compute_digests, published_digests
from mayolab.kat.attempts import AttemptCounter
from support.backends import NATIVE, SLOW_TO_BUILD, matrix, signer_or_skip

# Between them: both fields, bitslicing, the linear term and four-round AES.
REPRESENTATIVE = ("MAYO2-r1", "MAYO2-r2", "MAYO1-r3", "UOV-Ip-pkc-skc-aes4-r2", "UOV-Is-r2")
RARE_PATHS = {
    group["set"]: group
    for group in json.loads(Path(__file__).with_name("rare_paths.json").read_text())
}


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def is_quick(backend, name):
    """Compiling every set for every target takes minutes."""
    if backend in SLOW_TO_BUILD:
        return False
    return name in (REPRESENTATIVE if backend in ("sage", *NATIVE) else ["MAYO2-r2"])


@matrix(published_digests(), is_quick)
def test_published_digests(backend, description):
    """Native code gives all three digests; Sage and the emulators, that of the first record."""
    published = published_digests()[description]
    found = compute_digests(signer_or_skip(description, backend), 100 if backend in NATIVE else 1)
    assert found.single == published.single
    if backend in NATIVE:
        assert found.all == published.all
        assert published.file in (found.file, None)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["MAYO1-r2", "MAYO2-r2"])
def test_sage_gives_whole_files(name):
    assert compute_digests(signer_or_skip(name, "sage"), jobs=None) == published_digests()[name]


def is_quick_rare_path(backend, name):
    return is_quick(backend, name) or (backend in ("sage", "portable") and name.startswith("n=24,"))


@matrix(RARE_PATHS, is_quick_rare_path)
def test_retries_empty_messages_and_odd_sizes(backend, description):
    signer, group = signer_or_skip(description, backend), RARE_PATHS[description]
    seed = bytes.fromhex(group["seed"])
    public_key, secret_key = signer.keygen(seed)
    assert group["public_key_sha256"] in (sha256(public_key), None)
    for case in group["cases"]:
        message = bytes.fromhex(case["message"])
        signature = signer.sign(secret_key, message, bytes.fromhex(case["randomness"]))
        assert sha256(signature) == case["signature_sha256"]
        assert AttemptCounter(signer.params, seed).count(message, signature) == case["attempts"]
        assert signer.verify(public_key, message, signature)
