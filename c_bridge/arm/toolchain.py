"""Compile bare-metal Arm programs with the Clang inside the `ziglang` package."""

import os
import tempfile
from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from mayolab._errors import require_extra
from mayolab.c_bridge.build import run_compiler
from mayolab.c_bridge.targets import Core

HERE = Path(__file__).resolve().parent
# These go into every program, so a build cache must treat them as sources.
SUPPORT_FILES = tuple(
    HERE / n for n in ("toolchain.py", "runtime.c", "program.ld", "include/string.h")
)

_BARE_METAL_FLAGS = (
    "-g",  # Without it the linker drops the symbol table.
    "-nostdlib",
    "-fno-sanitize=all",
    "-fno-stack-protector",
    "-fomit-frame-pointer",
    "-fno-unwind-tables",
    "-fno-asynchronous-unwind-tables",
    "-ffunction-sections",
    "-fdata-sections",
    "-fbuiltin",
)


def require_arm_tools() -> None:
    """Raise, saying what to install, unless the compiler and the emulator are here."""
    require_extra("arm", "emulating Arm code", "ziglang", "unicorn", "capstone", "elftools")


def compiler_version() -> str:
    require_arm_tools()
    return f"zig {version('ziglang')}"


def zig_cc(arguments: Sequence[str | Path]) -> None:
    require_arm_tools()
    package = find_spec("ziglang")
    assert package is not None and package.origin is not None
    command = [Path(package.origin).with_name("zig"), "cc", *arguments]
    # Zig's own cache would only grow, and does not see files that the assembler includes.
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": cache}
        run_compiler("zig cc", command, environment)


def cross_compile(
    core: Core,
    sources: Sequence[Path],
    output: Path,
    exports: Sequence[str],
    flags: Sequence[str] = (),
) -> None:
    """Link C and assembly `sources` into an ELF file that holds only what `exports` reach.

    There is no C library: only <string.h>'s memcpy, memmove, memset and memcmp, and the headers
    of a freestanding compiler.
    """
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "program.ld")
        script.write_text(f"EXTERN({' '.join(exports)})\n" + (HERE / "program.ld").read_text())
        compiling = [*core.flags, *_BARE_METAL_FLAGS, f"-I{HERE / 'include'}", *flags]
        linking = [f"-Wl,-T,{script}", "-Wl,--gc-sections", f"-Wl,--entry={exports[0]}"]
        zig_cc([*compiling, *sources, HERE / "runtime.c", *linking, "-o", output])
