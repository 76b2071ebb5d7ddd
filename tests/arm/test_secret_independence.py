"""What the Arm builds execute, and which addresses the Cortex-M4's touch, is free of secrets."""

import shutil
import subprocess
from functools import cache

import pytest

from mayolab.c_bridge.arm import cycles, emulator
from mayolab.c_bridge.arm.build import EXPORTS, build_program
from mayolab.c_bridge.arm.profile import fixed_bytes, signing_attempts
from mayolab.c_bridge.arm.signer import EmulatedSigner
from mayolab.c_bridge.build import KERNELS, scheme_source
from mayolab.c_bridge.header import params_header
from mayolab.c_bridge.targets import TARGETS
from support.arm import (
    ARM_TARGETS,
    M4_TARGETS,
    TOY_MAYO,
    TOY_UOV,
    needs_arm_tools,
    slow,
    traced_signer,
)
from support.backends import portable

pytestmark = needs_arm_tools
SETS = [
    TOY_MAYO,
    TOY_UOV,
    "MAYO1-r2",
    *map(slow, ["MAYO1-r1", "MAYO1-r3", "MAYO2-r2", "MAYO2-r3", "MAYO3-r3", "MAYO5-r2"]),
    *map(slow, ["UOV-Ip-pkc-r3", "UOV-Is-pkc-skc-r2"]),
]


def seeds(signer, count):
    size = signer.params.seed_bytes
    return [bytes(size), b"\xff" * size] + [fixed_bytes(str(i), size) for i in range(count - 2)]


def sequences_by_attempts(signer, count):
    """For keygen (0 attempts) and signing, the digest of each run's instruction sequence."""
    digests = {}
    for number, seed in enumerate(seeds(signer, count)):
        _, secret_key = signer.keygen(seed)
        digests.setdefault(0, []).append(signer.last_call.trace.digest)
        randomness = fixed_bytes(f"r{number}", signer.params.salt_bytes)
        signer.sign(secret_key, b"message", randomness)
        call = signer.last_call
        digests.setdefault(signing_attempts(call), []).append(call.trace.digest)
    return digests


@pytest.mark.parametrize("target", ARM_TARGETS)
@pytest.mark.parametrize("description", SETS)
def test_the_instruction_sequence_is_the_same_for_every_secret(description, target):
    digests = sequences_by_attempts(traced_signer(description, target), 4)
    assert len(digests[0]) == 4 and len(digests[1]) >= 2
    assert all(len(set(group)) == 1 for group in digests.values())


def test_the_same_holds_without_aes_instructions():
    digests = sequences_by_attempts(traced_signer(TOY_MAYO, "neon", aes_instructions=False), 4)
    assert len(digests[1]) >= 2
    assert all(len(set(group)) == 1 for group in digests.values())


@pytest.mark.parametrize("target", ["neon", "m4", slow("m4-small")])
def test_a_retry_shows_only_as_a_retry(target):
    # With ko = m one attempt in 15 fails, and pivots lie in many different places.
    digests = sequences_by_attempts(traced_signer("n=15,m=8,o=4,k=2", target), 60)
    assert len(digests[2]) >= 2
    assert all(len(set(group)) == 1 for group in digests.values())
    assert digests[1][0] != digests[2][0]


@pytest.mark.parametrize("target", [slow("neon"), "m4"])
def test_a_planted_branch_on_a_secret_is_noticed(target, tmp_path):
    leak = tmp_path / "leak.h"
    leak.write_text(
        "#define MAYOLAB_DECLASSIFY(pointer, bytes) "
        'do { if (*(const volatile char *)(pointer) & 1) __asm__ volatile("nop; nop; nop; nop; '
        'nop; nop"); } while (0)\n'
    )
    params = traced_signer(TOY_UOV, target).params
    elf = build_program(params, TARGETS[target], extra_flags=["-include", str(leak)])
    signer = EmulatedSigner(params, TARGETS[target], traced=True, elf=elf)
    assert len(set(sequences_by_attempts(signer, 8)[0])) > 1


def twin_expanded_keys(signer):
    """Two expanded secret keys that share P1, and nothing that is secret."""
    params = signer.params
    first, second = (signer.expand_secret_key(seed) for seed in seeds(signer, 2))
    p1 = slice(params.seed_bytes + params.o_bytes, -params.p2_bytes)
    return first, second[: p1.start] + first[p1] + second[p1.stop :]


def condition_holds(condition, flags):
    """The outcome of an Arm condition code, up to negation."""
    n, z, c, v = (bool(flags >> bit & 1) for bit in (31, 30, 29, 28))
    return [z, c, n, v, c and not z, n == v, n == v and not z, True][condition >> 1]


def watch_each_instruction(signer, seen):
    """Record each instruction with its address registers, and the outcome of each IT.

    Unicorn's memory hooks would be simpler, but change what an IT block does.
    """
    import capstone
    import unicorn
    from unicorn import arm_const

    names = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB)

    @cache
    def decode(address):
        code = signer.program.code(address, 4)
        if code[1] == 0xBF and code[0] & 15:
            return code[0] >> 4, ()
        registers = cycles._first(signer.program, address).address_registers
        return None, [
            getattr(arm_const, f"UC_ARM_REG_{names.reg_name(r).upper()}") for r in registers
        ]

    def on_instruction(engine, address, *_):
        condition, registers = decode(address)
        seen.append((address, *map(engine.reg_read, registers)))
        if condition is not None:
            seen.append(condition_holds(condition, engine.reg_read(arm_const.UC_ARM_REG_APSR)))

    signer._machine._engine.hook_add(unicorn.UC_HOOK_CODE, on_instruction)


@pytest.mark.parametrize("target", M4_TARGETS)
@pytest.mark.parametrize("description", ["n=15,m=10,o=4,k=3", slow(TOY_UOV)])
def test_no_address_or_conditional_instruction_depends_on_a_secret(description, target):
    plain = traced_signer(description, target)
    watched, seen = EmulatedSigner(plain.params, TARGETS[target]), []
    watch_each_instruction(watched, seen)

    def steps(method, key, label):
        seen.clear()
        arguments = key, b"message", fixed_bytes(label, plain.params.salt_bytes)
        assert getattr(watched, method)(*arguments) == getattr(plain, method)(*arguments)
        assert signing_attempts(plain.last_call) == 1 and len(seen) > 10_000
        return list(seen)

    first, second = twin_expanded_keys(plain)
    assert steps("sign_expanded", first, "a") == steps("sign_expanded", second, "a")
    # A seed fixes the public matrices too, so here only the vinegar changes.
    seed = seeds(plain, 2)[0]
    assert steps("sign", seed, "a") == steps("sign", seed, "b")


@pytest.mark.parametrize("target", M4_TARGETS)
@pytest.mark.parametrize("description", ["n=15,m=10,o=4,k=3", TOY_UOV])
def test_signing_leaves_no_secret_in_the_workspace(description, target):
    signer = traced_signer(description, target)
    randomness = bytes(signer.params.salt_bytes)

    def left_by(sign, key, message):
        sign(key, message, randomness)
        return signer.last_call.outputs[-1]

    first, second = twin_expanded_keys(signer)
    assert left_by(signer.sign_expanded, first, b"") == left_by(signer.sign_expanded, second, b"")
    seed = seeds(signer, 2)[0]
    assert left_by(signer.sign, seed, b"one") == left_by(signer.sign, seed, b"other")


def stack_is_free_of_secrets(signer):
    """Whether keygen and signing each leave the same bytes on the stack for two keys."""

    def left_by(operation, *arguments):
        operation(*arguments)
        depth = signer.last_call.stack_bytes + 64  # The stack's arguments lie above it.
        return signer._machine._engine.mem_read(emulator._STACK_TOP - depth, depth)

    keys, randomness = seeds(signer, 2), bytes(signer.params.salt_bytes)
    keygens = [left_by(signer.keygen, seed) for seed in keys]
    signings = [left_by(signer.sign, seed, b"", randomness) for seed in keys]
    return keygens[0] == keygens[1] and signings[0] == signings[1]


@pytest.mark.parametrize("target", ARM_TARGETS)
@pytest.mark.parametrize(
    "description", [TOY_MAYO, TOY_UOV, "MAYO1-r2", slow("MAYO5-r2"), slow("UOV-Is-pkc-skc-r2")]
)
def test_no_secret_is_left_on_the_stack(description, target):
    assert stack_is_free_of_secrets(traced_signer(description, target))


@pytest.mark.slow
def test_too_shallow_a_wipe_is_noticed():
    params, target = traced_signer(TOY_UOV, "neon").params, TARGETS["neon"]
    elf = build_program(params, target, extra_flags=["-DSTACK_WIPE_BYTES=16"])
    assert not stack_is_free_of_secrets(EmulatedSigner(params, target, elf=elf))


def gcc_signer(description, target, folder):
    """The kernels as an exported Makefile builds them, with newlib."""
    if not shutil.which("arm-none-eabi-gcc"):
        pytest.skip("arm-none-eabi-gcc is not installed")
    params, elf = portable(description).params, folder / "gcc.elf"
    (folder / "params.h").write_text(params_header(params, TARGETS[target]))
    command = ["arm-none-eabi-gcc", "-O2", "-Wall", "-Wextra", "-Werror", "-DMAYOLAB_PROFILE"]
    command += TARGETS[target].flags
    (folder / "phase.c").write_text('void mayolab_phase(int p) { __asm__ volatile("" ::"r"(p)); }')
    command += [f"-I{folder}", f"-I{KERNELS}", scheme_source(params), folder / "phase.c"]
    subprocess.run([*command, "-nostartfiles", f"-Wl,-e,{EXPORTS[0]}", "-o", elf], check=True)
    return EmulatedSigner(params, TARGETS[target], traced=True, elf=elf)


@pytest.mark.parametrize("target", M4_TARGETS)
@pytest.mark.parametrize(
    "description", [TOY_MAYO, *map(slow, [TOY_UOV, "MAYO1-r2", "MAYO2-r1", "UOV-Is-pkc-skc-r2"])]
)
def test_a_gcc_build_is_right_and_keeps_its_secrets(description, target, tmp_path):
    signer, reference = gcc_signer(description, target, tmp_path), portable(description)
    seed, randomness = seeds(signer, 3)[2], bytes(signer.params.salt_bytes)
    public_key, secret_key = signer.keygen(seed)
    signature = signer.sign(secret_key, b"gcc", randomness)
    assert (public_key, secret_key) == reference.keygen(seed)
    assert signature == reference.sign(secret_key, b"gcc", randomness)
    assert signer.verify(public_key, b"gcc", signature)
    assert not signer.verify(public_key, b"other", signature)
    digests = sequences_by_attempts(signer, 4)
    assert len(digests[1]) >= 2 and all(len(set(group)) == 1 for group in digests.values())
    assert stack_is_free_of_secrets(signer)
