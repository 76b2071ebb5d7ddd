"""Exported C on other machines: a microcontroller, big-endian processors and Windows."""

import shutil
import subprocess
from dataclasses import replace

import pytest

import mayolab
from mayolab.c_bridge.arm.emulator import Machine, Writable
from mayolab.c_bridge.arm.program import load_program
from mayolab.c_bridge.arm.toolchain import cross_compile, zig_cc
from mayolab.c_bridge.header import key_format
from mayolab.c_bridge.targets import AARCH64, CORTEX_M4
from support.arm import needs_arm_tools, slow
from support.backends import portable
from support.cdrivers import DRIVERS, SMALL_MAYO, pattern

pytestmark = needs_arm_tools

FIRMWARE = """
#include <stddef.h>
static unsigned long long asked;
int randombytes(unsigned char *out, LENGTH length) {
    asked = length;
    for (size_t i = 0; i < length && i < 24; i++) out[i] = i;
    return 0;
}
int bytes_asked(void) { return asked >> 31 ? -1 : (int)asked; }
"""


@pytest.mark.parametrize("length_type", ["size_t", "unsigned long long"])
def test_an_m4_export_asks_pqm4s_and_nists_randombytes_for_24_bytes(length_type, tmp_path):
    """The program has no C library, so it would not link if it used the heap."""
    reference = portable("n=15,m=10,o=4,k=3")
    mayolab.export(reference.params, tmp_path, backends="m4")
    (tmp_path / "firmware.c").write_text(FIRMWARE.replace("LENGTH", length_type))
    sources = [tmp_path / name for name in ("api.c", "kernels/mayo.c", "firmware.c")]
    flags = ["-Wall", "-Wextra", "-Werror", f"-I{tmp_path}", f"-I{tmp_path / 'kernels'}"]
    exports = ["crypto_sign_keypair", "bytes_asked"]
    cross_compile(CORTEX_M4, sources, tmp_path / "firmware.elf", exports, flags)
    machine, keys = (
        Machine(load_program(tmp_path / "firmware.elf")),
        reference.keygen(bytes(range(24))),
    )
    assert (
        machine.call("crypto_sign_keypair", *(Writable(len(key)) for key in keys)).outputs == keys
    )
    assert machine.call("bytes_asked").status == 24


def require(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


@pytest.mark.parametrize(
    ("description", "arithmetic"),
    [
        (SMALL_MAYO, "nibble"),
        ("n=19,m=16,o=4,k=4,round=1", "nibble"),
        slow("MAYO1-r1", "bitsliced"),
        slow("UOV-Ip", "nibble"),
        slow("UOV-Is-pkc-aes4", "nibble"),
    ],
)
def test_a_big_endian_processor_gives_the_same_bytes(description, arithmetic, tmp_path):
    """Big-endian AArch64 needs no C library to be built, so it is quick."""
    require("qemu-aarch64_be")
    reference, program = portable(description), tmp_path / "program"
    params, sizes = reference.params, reference.params.sizes
    mayolab.export(params, tmp_path, arithmetic=arithmetic)
    flags = [f"-I{tmp_path}", f"-I{tmp_path / 'kernels'}", f"-DFORMAT={key_format(params)}"]
    flags.append(f'-DSCHEME_SOURCE="{params.scheme}.c"')
    core = replace(AARCH64, flags=("-target", "aarch64_be-freestanding", "-O1"))
    cross_compile(core, [DRIVERS.parent / "arm" / "qemu_driver.c"], program, ["_start"], flags)
    program.chmod(0o755)
    printed = subprocess.run(["qemu-aarch64_be", program], check=True, capture_output=True).stdout
    public_key, secret_key = reference.keygen(bytes(params.seed_bytes))
    signature = reference.sign(secret_key, bytes(5), bytes(params.salt_bytes))
    expected = b"\0" + public_key.ljust(sizes.expanded_public_key, b"\0")
    expected += secret_key.ljust(sizes.expanded_secret_key, b"\0") + signature + b"\2"
    assert printed.startswith(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("description", "triple", "qemu"),
    [
        ("n=87,m=78,o=9,k=9,round=3", "powerpc64-linux-musl", "qemu-ppc64"),
        ("n=107,m=64,o=22,k=3,round=3", "powerpc-linux-musleabi", "qemu-ppc"),
    ],
)
def test_powerpc_gives_the_same_bytes(description, triple, qemu, tmp_path):
    """The driver also compares every format of key, and verifies."""
    require(qemu)
    reference, program = portable(description), tmp_path / "program"
    params = reference.params
    mayolab.export(params, tmp_path)
    sources = [DRIVERS / "memory.c", tmp_path / "api.c", *tmp_path.glob("kernels/*.c")]
    flags = ["-O1", "-Wall", "-Wextra", "-Werror", f"-I{tmp_path}", f"-I{tmp_path / 'kernels'}"]
    zig_cc(["-target", triple, *flags, *sources, "-o", program])
    printed = subprocess.run([qemu, program], check=True, capture_output=True, text=True).stdout
    _, secret_key = reference.keygen(pattern(params.seed_bytes, 1))
    signature = reference.sign(secret_key, pattern(150, 2), pattern(params.salt_bytes, 3))
    assert printed == signature.hex()


@pytest.mark.parametrize("triple", ["x86_64-windows-gnu", "aarch64-macos"])
def test_the_system_randomness_compiles_elsewhere(triple, tmp_path):
    mayolab.export("MAYO1", tmp_path)
    flags = ["-target", triple, "-Wall", "-Wextra", "-Werror", "-c"]
    zig_cc([*flags, tmp_path / "randombytes.c", "-o", tmp_path / "randombytes.o"])
    assert b"randombytes" in (tmp_path / "randombytes.o").read_bytes()
