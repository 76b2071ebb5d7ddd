"""The C targets agree with the textbook code on sets that nobody has tuned for."""

import random

import pytest

from mayolab import InputError, parameter_set
from support.backends import NATIVE, signer_or_skip

# A vector holds 8, 32 or 64 elements one to a byte, and twice as many packed.
MAYO_WIDTHS = (6, 8, 10, 14, 16, 18, 30, 32, 34, 62, 64, 66, 126, 128, 130)
UOV_WIDTHS = {16: (2, 14, 18, 34, 62, 66), 256: (1, 7, 9, 31, 32, 33, 63, 65)}
QUICK = {("mayo", 34, "portable"), ("mayo", 66, "avx512"), ("uov256", 33, "avx2")}


def random_mayo(m):
    generator = random.Random(m)
    while True:
        k = generator.randint(1, min(15, m))
        o = -(-m // k) + generator.randint(0, 1) | 1
        n = o + generator.randint(k + 1, k + 20) | (m % 4 == 2)
        # Round 1 signs for so few of the widths that chance alone may never pick it.
        revision = "1" if m in (16, 64) else generator.choice(["1", "2", "3"])
        try:
            params = parameter_set({"n": n, "m": m, "o": o, "k": k, "round": revision})
            params.require_signable()
        except InputError:
            continue
        # Few vinegar variables make the system singular, and many oil ones make Sage slow.
        if params.v >= o and o <= 17:
            return params


def random_uov(m, q):
    generator = random.Random(m)
    keys = generator.choice(["classic", "pkc", "pkc-skc"])
    n = m + generator.randint(5, 24) | 1
    aes_rounds = generator.choice([10, 4])
    return parameter_set({"n": n, "m": m, "q": q, "keys": keys, "aes_rounds": aes_rounds})


SETS = {("mayo", m): random_mayo(m) for m in MAYO_WIDTHS} | {
    (f"uov{q}", m): random_uov(m, q) for q, widths in UOV_WIDTHS.items() for m in widths
}


def test_the_sets_have_the_awkward_shapes():
    mayo = [params for params in SETS.values() if params.is_whipped]
    assert {params.round for params in mayo} == {1, 2, 3}
    assert {(params.n % 2, params.o % 2) for params in mayo} == {(0, 1), (1, 1)}
    assert any(params.has_spare_nibble for params in mayo)


@pytest.mark.parametrize(
    ("params", "backend"),
    [
        pytest.param(
            params,
            backend,
            id=f"{params.name}-{backend}",
            marks=() if (*key, backend) in QUICK else pytest.mark.slow,
        )
        for key, params in SETS.items()
        for backend in NATIVE
    ],
)
def test_keys_and_signatures_are_those_of_sage(params, backend):
    textbook, ours = signer_or_skip(params, "sage"), signer_or_skip(params, backend)
    generator = random.Random(params.name)
    seed = generator.randbytes(params.seed_bytes)
    public_key, secret_key = textbook.keygen(seed)
    assert ours.keygen(seed) == (public_key, secret_key)
    expanded_public, expanded_secret = (
        textbook.expand_public_key(public_key),
        textbook.expand_secret_key(secret_key),
    )
    assert ours.expand_public_key(public_key) == expanded_public
    assert ours.expand_secret_key(secret_key) == expanded_secret
    for length in (0, 200):
        message, randomness = generator.randbytes(length), generator.randbytes(params.salt_bytes)
        signature = textbook.sign(secret_key, message, randomness)
        assert ours.sign(secret_key, message, randomness) == signature
        assert ours.sign_expanded(expanded_secret, message, randomness) == signature
        assert ours.verify(public_key, message, signature)
        assert ours.verify_expanded(expanded_public, message, signature)
        changed = bytes([signature[0] ^ 1]) + signature[1:]
        verdict = textbook.verify(public_key, message, changed)
        assert ours.verify(public_key, message, changed) == verdict
        assert ours.verify_expanded(expanded_public, message, changed) == verdict
