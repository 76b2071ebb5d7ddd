"""A second emulator gives the same bytes, and executes the same number of instructions."""

import shutil
import struct
import subprocess
from pathlib import Path

import pytest

import mayolab
from mayolab.c_bridge.arm.emulator import Machine
from mayolab.c_bridge.arm.program import load_program
from mayolab.c_bridge.arm.toolchain import cross_compile
from mayolab.c_bridge.build import KERNELS, scheme_source
from mayolab.c_bridge.header import key_format, params_header
from mayolab.c_bridge.targets import AARCH64, TARGETS
from support.arm import ARM_TARGETS, needs_arm_tools
from support.backends import signer_or_skip

pytestmark = [needs_arm_tools, pytest.mark.slow]
TOP_OF_RAM = 0x2040_0000


def build(params, target, folder):
    (folder / "params.h").write_text(params_header(params, target))
    flags = [f"-I{folder}", f"-I{KERNELS}", f"-DFORMAT={key_format(params)}"]
    flags.append(f'-DSCHEME_SOURCE="{scheme_source(params).name}"')
    flags += target.core.aes_flags
    driver = Path(__file__).with_name("qemu_driver.c")
    cross_compile(target.core, [driver], folder / "driver.elf", ["_start", "run"], flags)
    return load_program(folder / "driver.elf")


def run_qemu(program, folder, log_each_instruction=False):
    qemu = "qemu-aarch64" if program.core == AARCH64 else "qemu-system-arm"
    if not shutil.which(qemu):
        pytest.skip(f"{qemu} is not installed")
    options = []
    if log_each_instruction:
        # The option has its second name from QEMU 8.1 on.
        usage = subprocess.run([qemu, "-h"], capture_output=True, text=True).stdout
        newer = (
            ["-one-insn-per-tb"] if qemu == "qemu-aarch64" else ["-accel", "tcg,one-insn-per-tb=on"]
        )
        options = newer if "one-insn-per-tb" in usage else ["-singlestep"]
        options += ["-d", "exec,nochain", "-D", "log"]
    if program.core == AARCH64:
        (folder / "driver.elf").chmod(0o755)
        options.append("driver.elf")
    else:
        (folder / "vectors").write_bytes(
            struct.pack("<II", TOP_OF_RAM, program.address("_start") | 1)
        )
        options += ["-M", "mps2-an386", "-display", "none", "-monitor", "none", "-serial", "none"]
        options += ["-nic", "none", "-semihosting", "-kernel", "driver.elf"]
        options += ["-device", "loader,file=vectors,addr=0,force-raw=on"]
    done = subprocess.run([qemu, *options], cwd=folder, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout if program.core == AARCH64 else (folder / "results").read_bytes()


@pytest.mark.parametrize("target", ARM_TARGETS)
@pytest.mark.parametrize("name", ["MAYO1-r2", "MAYO2-r3", "UOV-Ip-r3", "UOV-Is-pkc-r2"])
def test_qemu_gives_the_portable_codes_bytes(name, target, tmp_path):
    reference = signer_or_skip(name, "portable")
    params, sizes = reference.params, reference.params.sizes
    results = run_qemu(build(params, TARGETS[target], tmp_path), tmp_path)
    public_key, secret_key = reference.keygen(bytes(params.seed_bytes))
    signature = reference.sign(secret_key, bytes(5), bytes(params.salt_bytes))
    expected = b"\0" + public_key.ljust(sizes.expanded_public_key, b"\0")
    expected += secret_key.ljust(sizes.expanded_secret_key, b"\0") + signature + b"\2"
    assert results[: len(expected)] == expected


@pytest.mark.parametrize("target", ARM_TARGETS)
def test_qemu_executes_as_many_instructions(target, tmp_path):
    program = build(mayolab.parameter_set("n=15,m=10,o=4,k=3"), TARGETS[target], tmp_path)
    run_qemu(program, tmp_path, log_each_instruction=True)
    with (tmp_path / "log").open() as log:
        executed = sum(line.startswith("Trace") and not line.endswith(" _start\n") for line in log)
    assert Machine(program, traced=True).call("run").trace.total.instructions == executed
