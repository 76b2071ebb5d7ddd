"""The whole accelerator under Verilator. The conformance suite also runs on its default design."""

import hashlib
from functools import cache
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mayolab
from mayolab import InputError, SigningError
from mayolab.hardware import rtl_signer
from mayolab.hardware.protocol import (
    Status,
    keygen_request,
    padded,
    sign_request,
    verify_request,
    word,
)
from mayolab.kat import edge_vectors
from mayolab.kat.attempts import AttemptCounter
from mayolab.kat.edge import check_edge_vectors
from support.backends import portable

# (set, lanes, iterative AES). The first two are the conformance suite's, and share its builds.
SPARE_NIBBLE = ("n=21,m=14,o=5,k=3", None, False)
UOV_256 = ("n=19,m=7,q=256,keys=pkc-skc,aes_rounds=4", None, False)
# Fewer lanes than k and than o, neither divisible by them; odd v; ko = m, for many retries.
BITSLICED = ("n=19,m=16,o=4,k=4,round=1", 3, True)
QUICK = (SPARE_NIBBLE, UOV_256, BITSLICED)
LINEAR_TERM = ("n=21,m=20,o=4,k=5,round=3", 2, True)
MANY_LANES = ("n=31,m=12,q=16,keys=pkc-skc", 12, False)
ODD_SALT = ("n=25,m=18,q=256,keys=pkc-skc,salt_bytes=5", 1, True)
MANY_BLOCKS = ("n=45,m=36,o=6,k=6,round=3", None, False)
SLOW = (LINEAR_TERM, MANY_LANES, ODD_SALT, MANY_BLOCKS)
SMALLEST = (
    ("n=2,m=1,q=256,keys=pkc-skc", None, True),
    ("n=4,m=2,o=2,k=1,salt_bytes=1,digest_bytes=1", None, True),
)


def designs(quick, slow=()):
    marked = [pytest.param(each, marks=pytest.mark.slow) for each in slow]
    return pytest.mark.parametrize("design", [*quick, *marked], ids=str)


@cache
def signer(description, lanes=None, iterative_aes=False):
    return rtl_signer(description, lanes=lanes, iterative_aes=iterative_aes)


def drawn(label, length):
    return hashlib.shake_256(str(label).encode()).digest(length)


@designs(QUICK, SLOW)
def test_edge_vectors_with_retries_and_invalid_signatures(design):
    vectors = edge_vectors(portable(design[0]), retry_budget=3000)
    assert any(not case.valid for case in vectors.cases)
    assert any((case.attempts or 0) > 1 for case in vectors.cases)
    assert check_edge_vectors(vectors, signer(*design)) == ()


@designs(QUICK, SLOW + SMALLEST)
@settings(max_examples=5)
@given(label=st.integers(), message=st.binary(max_size=300), stall_seed=st.integers(1, 2**32))
def test_requests_in_a_row_give_what_c_gives_however_the_host_stalls(
    design, label, message, stall_seed
):
    c = portable(design[0])
    seed, randomness = drawn(label, c.params.seed_bytes), drawn(~label, c.params.salt_bytes)
    public_key, _ = c.keygen(seed)
    signature = c.sign(seed, message, randomness)
    forged = signature[:-1] + bytes([signature[-1] ^ 1])
    verdict = Status.OK if c.verify(public_key, message, forged) else Status.FAILED
    exchanges = [
        (verify_request(public_key, message, forged), b"", verdict),
        (sign_request(seed, message, randomness), signature, Status.OK),
        (word(0xFFFFFFFF), b"", Status.UNKNOWN_COMMAND),
        (verify_request(public_key, message, signature), b"", Status.OK),
        (keygen_request(seed), public_key, Status.OK),
    ] * 2
    responses = signer(*design).simulator.run([each[0] for each in exchanges], stall_seed)
    assert [(each.data, each.status) for each in responses] == [
        (padded(data), status) for _, data, status in exchanges
    ]


@designs(QUICK, [("MAYO1-r3", None, False)])
def test_cycles_depend_on_no_secret_but_through_retries(design):
    """Keys, messages and randomness all vary, and with them the pivots and the free unknowns."""
    simulator, p = signer(*design).simulator, signer(*design).params
    special = [bytes(p.seed_bytes), b"\xff" * p.seed_bytes]
    seeds = [*special, *(drawn(i, p.seed_bytes) for i in range(38))]
    assert len({each.cycles for each in simulator.run([keygen_request(s) for s in seeds])}) == 1

    c = portable(p)

    def signings(attempts):
        for i in count():
            seed, message = seeds[i % len(seeds)], drawn(-i, 32)
            randomness = drawn((i, "R"), p.salt_bytes)
            if (
                AttemptCounter(p, seed).count(message, c.sign(seed, message, randomness))
                == attempts
            ):
                yield sign_request(seed, message, randomness)

    cycles = []
    for attempts, sample in (1, 40), (2, 3):
        responses = simulator.run(list(islice(signings(attempts), sample)))
        assert {each.attempts for each in responses} == {attempts}
        (same,) = {each.cycles for each in responses}
        cycles.append(same)
    assert cycles[0] < cycles[1]


@pytest.mark.slow
def test_signing_fails_after_256_attempts_and_the_next_request_is_served():
    """With one vinegar variable the system is a multiple of one matrix, which may be singular."""
    c = portable("n=3,m=2,q=16,keys=pkc-skc")

    def can_sign(seed):
        try:
            return bool(c.sign(seed, b"", bytes(16)))
        except SigningError:
            return False

    seeds = [drawn(i, 32) for i in range(100)]
    bad, good = (
        next(seed for seed in seeds if can_sign(seed) == wanted) for wanted in (False, True)
    )
    rtl = signer(c.params, None, True)
    with pytest.raises(SigningError, match="all 256 attempts"):
        rtl.sign(bad, b"")
    failed, served = rtl.simulator.run([sign_request(seed, b"", bytes(16)) for seed in (bad, good)])
    assert (failed.data, failed.status) == (b"", Status.FAILED)
    assert served.data == padded(c.sign(good, b"", bytes(16)))


def test_edge_vectors_can_be_made_on_the_accelerator():
    description = SPARE_NIBBLE[0]
    made = [
        edge_vectors(each, retry_budget=0) for each in (signer(description), portable(description))
    ]
    assert made[0] == made[1]


def test_expanded_keys_and_huge_messages_are_refused():
    rtl = signer(*SPARE_NIBBLE)
    sizes, seed = rtl.params.sizes, bytes(24)
    for call in (
        lambda: rtl.expand_secret_key(seed),
        lambda: rtl.expand_public_key(bytes(sizes.public_key)),
        lambda: rtl.sign_expanded(bytes(sizes.expanded_secret_key), b""),
        lambda: rtl.verify_expanded(bytes(sizes.expanded_public_key), b"", bytes(sizes.signature)),
    ):
        with pytest.raises(InputError, match="compact keys"):
            call()
    with pytest.raises(InputError, match="16 MiB"):
        rtl.sign(seed, bytes(2**24 + 1))


def test_a_request_that_is_longer_than_the_design_reads_is_an_error():
    simulator = signer(*BITSLICED).simulator
    with pytest.raises(RuntimeError, match="before the request had been read"):
        simulator.run([keygen_request(bytes(100))])


@pytest.mark.slow
def test_mayo1_is_faster_and_smaller_than_the_published_design():
    """The limits are from Table 5 of Hirner et al., but for signing, which took them 31,128."""
    rows = mayolab.profile("MAYO1-r1", targets="rtl", synthesise=True).records()
    limits = {"keygen": 5_799, "sign": 18_000, "verify": 4_587}
    assert [row["operation"] for row in rows] == list(limits)
    for row in rows:
        assert row["cycles"] <= limits[row["operation"]]
        assert 0 < row["luts"] <= 106_000
        assert 0 < row["block_rams"] <= 45.5
        assert 0 < row["logic_levels"] <= 12
