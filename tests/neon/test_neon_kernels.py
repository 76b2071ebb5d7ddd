"""What is particular to `neon`: its fallback, its tiles, and its instruction counts."""

import struct
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mayolab
from mayolab.kat import compute_digests, published_digests
from support.arm import needs_arm_tools, traced_signer

pytestmark = needs_arm_tools
slow = pytest.mark.slow

# MAYO-C 4b7cd94 with AES instructions, the better of gcc 12 and clang 19, as counted by
# benchmarks/neon_instructions.py: keygen, sign, verify.
MAYO_C_INSTRUCTIONS = {
    "MAYO1-r2": (596_961, 2_011_404, 817_327),
    "MAYO2-r2": (674_534, 1_390_234, 313_779),
    "MAYO3-r2": (1_820_544, 5_519_244, 2_321_781),
    "MAYO5-r2": (4_491_089, 12_337_835, 5_008_052),
}


neon = partial(traced_signer, target="neon")


def quick_or_slow(names, quick):
    return [pytest.param(name, marks=() if name in quick else slow) for name in names]


def aes_instruction_count(signer):
    """AESE, AESD, AESMC and AESIMC differ in two bits, besides their registers."""
    code = signer.program.sections[0].content
    return sum(word & 0xFFFFCC00 == 0x4E284800 for (word,) in struct.iter_unpack("<I", code))


# The fallback differs in AES alone, so the large UOV sets would add only time.
FALLBACK_SETS = [name for name in published_digests() if not name.startswith(("UOV-III", "UOV-V"))]


@pytest.mark.parametrize(
    "name", quick_or_slow(FALLBACK_SETS, ("MAYO2-r3", "UOV-Ip-pkc-skc-aes4-r2"))
)
def test_the_fallback_gives_the_published_digests(name):
    signer = neon(name, aes_instructions=False)
    assert compute_digests(signer, 1).single == published_digests()[name].single


def test_only_the_standard_build_has_aes_instructions():
    assert aes_instruction_count(neon("MAYO2-r3")) > 0
    assert aes_instruction_count(neon("MAYO2-r3", aes_instructions=False)) == 0


@pytest.mark.parametrize("name", quick_or_slow(MAYO_C_INSTRUCTIONS, ("MAYO1-r2",)))
def test_no_operation_executes_more_instructions_than_mayo_c(name):
    signer = neon(name)
    keygen, sign, verify = MAYO_C_INSTRUCTIONS[name]
    public_key, secret_key = signer.keygen(bytes(signer.params.seed_bytes))
    assert signer.last_call.trace.total.instructions <= keygen
    signature = signer.sign(secret_key, bytes(32), bytes(signer.params.salt_bytes))
    assert signer.last_call.trace.total.instructions <= sign
    assert signer.verify(public_key, bytes(32), signature)
    assert signer.last_call.trace.total.instructions <= verify


SHAPES = {
    "n=5,m=2,o=2,k=1": "an m-vector of one byte, and one output",
    "n=45,m=10,o=3,k=4": "several rows on the diagonal of one strip, in two panels",
    "n=38,m=3,q=256": "the same in GF(256)",
    "n=2,m=1,q=256": "the least of everything",
    "n=46,m=34,o=13,k=3": "an odd last block of outputs, and a spill of 15 bytes",
    "n=50,m=17,q=256,keys=pkc-skc": "a last block of one output",
    "n=90,m=48,o=61,k=2": "a lone output in a table's first half, after blocks of pairs",
    "n=60,m=92,o=8,k=13": "two blocks of k outputs",
    "n=48,m=192,o=33,k=6": "the last m whose lanes are numbered in a byte, and two panels of P3",
    "n=60,m=258,o=29,k=9": "lane numbers past a byte",
    "n=200,m=193,q=256,keys=pkc": "only the number that means no lane is past a byte",
}


@pytest.mark.parametrize("description", quick_or_slow(SHAPES, list(SHAPES)[1:2]))
@settings(max_examples=3)
@given(seed=st.binary(min_size=64, max_size=64), message=st.binary(max_size=200))
def test_awkward_shapes_agree_with_portable(description, seed, message):
    signer, portable = neon(description), mayolab.signer(description, "portable")
    params = signer.params
    seed, randomness = seed[: params.seed_bytes], seed[-params.salt_bytes :]
    public_key, secret_key = signer.keygen(seed)
    assert (public_key, secret_key) == portable.keygen(seed)
    signature = signer.sign(secret_key, message, randomness)
    assert signature == portable.sign(secret_key, message, randomness)
    assert signer.verify(public_key, message, signature)
    other = message + b"!"
    assert signer.verify(public_key, other, signature) == portable.verify(
        public_key, other, signature
    )
