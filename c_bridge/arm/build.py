"""Compile the kernels for one parameter set and one Arm target, on demand."""

from collections.abc import Sequence
from pathlib import Path

from mayolab.c_bridge.arm import toolchain
from mayolab.c_bridge.arm.emulator import Machine
from mayolab.c_bridge.arm.program import load_program
from mayolab.c_bridge.build import KERNELS, kernel_texts, scheme_source
from mayolab.c_bridge.cache import cached_file
from mayolab.c_bridge.header import params_header
from mayolab.c_bridge.targets import Target
from mayolab.params import ParameterSet

# kernels/mayolab.h.
EXPORTS = tuple(
    f"mayolab_{name}"
    for name in ("workspace_bytes", "keygen", "expand_sk", "expand_pk", "sign", "verify")
)
_FLAGS = ("-std=gnu11", "-Wall", "-Wextra", "-DMAYOLAB_PROFILE")


def build_program(
    params: ParameterSet,
    target: Target,
    *,
    aes_instructions: bool = True,
    extra_flags: Sequence[str] = (),
    source: str | None = None,
    exports: Sequence[str] = EXPORTS,
) -> Path:
    """Return a bare-metal ELF file, from the cache if nothing has changed.

    `aes_instructions` matters only where the core's are optional. Every build calls
    `mayolab_phase`, so the program that is profiled is the one that passes the known-answer tests.
    """
    source = source or scheme_source(params).name
    core, header = target.emulated_core, params_header(params, target)
    flags = [*_FLAGS, *(core.aes_flags if aes_instructions else ()), *extra_flags]

    def compile_to(output: Path) -> None:
        unit = output.with_name("unit.c")
        unit.write_text(f'#include "{source}"\n')
        output.with_name("params.h").write_text(header)
        includes = [f"-I{output.parent}", f"-I{KERNELS}"]
        toolchain.cross_compile(core, [unit], output, exports, flags + includes)

    inputs = [source, header, toolchain.compiler_version(), *core.flags, *flags, *kernel_texts()]
    inputs += [path.read_bytes() for path in toolchain.SUPPORT_FILES]
    return cached_file(f"{params.scheme}-{target.name}.elf", inputs, compile_to)


def workspace_bytes(params: ParameterSet, target: Target) -> int:
    """The size of a build's workspace, found quickly by compiling that one function."""
    elf = build_program(params, target, source="workspace.h", exports=EXPORTS[:1])
    return Machine(load_program(elf)).call(EXPORTS[0]).register
