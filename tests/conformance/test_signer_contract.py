"""What every back end promises, on small sets that reach each branch."""

from functools import cache

import pytest

from mayolab import InputError, SigningError
from mayolab.kat import edge_vectors
from mayolab.kat.edge import check_edge_vectors
from support.backends import expanding_signer_or_skip, matrix, signer_or_skip

# Odd v, vo, ko and nk (a spare nibble), with ko = m + 1.
ODD = "n=20,m=14,o=5,k=3"
SPARE_NIBBLE = "n=21,m=14,o=5,k=3,round=3"
BITSLICED = "n=19,m=16,o=4,k=4,round=1"
LINEAR_TERM = "n=21,m=20,o=4,k=5,round=3"
UOV_16 = "n=31,m=12,q=16"
UOV_256 = "n=19,m=7,q=256,keys=pkc-skc,aes_rounds=4"
TOYS = (
    ODD,
    SPARE_NIBBLE,
    BITSLICED,
    LINEAR_TERM,
    "n=14,m=10,o=10,k=1,round=3",
    "n=15,m=8,o=4,k=2,round=3",
    "n=11,m=6,o=3,k=3,round=3,whipping=5.0.1.2.4.3",
    "n=30,m=92,o=8,k=13,round=3",
    UOV_16,
    UOV_256,
    "n=20,m=8,q=256,keys=pkc,salt_bytes=5",
    "n=14,m=10,o=10,k=1,salt_bytes=17,digest_bytes=128",
    "n=16,m=10,o=4,k=3,tail=11.9.1.15.7.11.4.7.12.1",
)
QUICK_EVERYWHERE = (SPARE_NIBBLE, UOV_256)


def is_quick(backend, description):
    return description in QUICK_EVERYWHERE or (backend == "sage" and "k=13" not in description)


toys = matrix(TOYS, is_quick)


@cache
def reference(description):
    """The textbook code is the reference; without Sage, the portable C stands in."""
    try:
        signer = signer_or_skip(description, "sage")
    except pytest.skip.Exception:
        signer = signer_or_skip(description, "portable")
    return signer, edge_vectors(signer, retry_budget=300)


@toys
def test_edge_vectors(backend, description):
    signer = signer_or_skip(description, backend)
    assert check_edge_vectors(reference(description)[1], signer) == ()


@toys
def test_expanded_keys_are_in_the_specifications_layout(backend, description):
    signer = expanding_signer_or_skip(description, backend)
    textbook, vectors = reference(description)
    params, case = signer.params, vectors.cases[1]
    esk = signer.expand_secret_key(vectors.secret_key)
    epk = signer.expand_public_key(vectors.public_key)
    assert esk == textbook.expand_secret_key(vectors.secret_key)
    assert epk == textbook.expand_public_key(vectors.public_key)
    assert len(esk) == params.sizes.expanded_secret_key
    assert len(epk) == params.sizes.expanded_public_key
    assert esk.startswith(vectors.seed)
    assert esk[params.seed_bytes + params.o_bytes :].startswith(epk[: params.p1_bytes])
    assert epk.endswith(vectors.public_key[-params.p3_bytes :])
    assert signer.sign_expanded(esk, case.message, case.randomness) == case.signature
    assert signer.verify_expanded(epk, case.message, case.signature)
    assert not signer.verify_expanded(epk, case.message + b"!", case.signature)


@toys
def test_randomness_is_fresh_unless_given(backend, description):
    signer = signer_or_skip(description, backend)
    public_key, secret_key = signer.keygen()
    assert signer.keygen()[0] != public_key
    signed = [signer.sign_attached(secret_key, b"twice") for _ in range(2)]
    assert signed[0] != signed[1]
    assert [signer.open(public_key, each) for each in signed] == [b"twice", b"twice"]
    assert signer.open(public_key, signed[0][:-1]) is None
    assert signer.open(public_key, b"") is None


@matrix(QUICK_EVERYWHERE, is_quick)
def test_a_key_of_the_wrong_length_is_refused(backend, description):
    signer = signer_or_skip(description, backend)
    sizes = signer.params.sizes
    signature = bytes(sizes.signature)
    for change in (-1, 1):
        with pytest.raises(InputError, match=f"secret key .* has {sizes.secret_key} bytes"):
            signer.sign(bytes(sizes.secret_key + change), b"")
        with pytest.raises(InputError, match=f"public key .* has {sizes.public_key} bytes"):
            signer.verify(bytes(sizes.public_key + change), b"", signature)
        with pytest.raises(InputError, match="the seed"):
            signer.keygen(bytes(signer.params.seed_bytes + change))


@matrix(["n=21,m=14,o=5,k=3", UOV_256], lambda *_: True)
def test_signing_raises_after_256_failed_attempts(backend, description):
    """With L = 0 the linear system is zero in every attempt, unless the map has a linear term."""
    signer = expanding_signer_or_skip(description, backend)
    esk = signer.expand_secret_key(reference(description)[1].secret_key)
    l_bytes = signer.params.p2_bytes
    with pytest.raises(SigningError, match="256"):
        signer.sign_expanded(esk[:-l_bytes] + bytes(l_bytes), b"never")


@matrix(["n=20,m=14,o=5,k=3,tail=0.1"], lambda *_: True)
def test_an_unfit_tail_is_refused(backend, description):
    with pytest.raises(InputError, match="reducible"):
        signer_or_skip(description, backend).keygen()
