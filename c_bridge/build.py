"""Compile the kernels for one parameter set and one native target, on demand."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mayolab._errors import CompilationError, InputError, MissingDependencyError
from mayolab.c_bridge.cache import cached_file
from mayolab.c_bridge.header import params_header
from mayolab.c_bridge.targets import Target, host_machine
from mayolab.params import ParameterSet

KERNELS = Path(__file__).resolve().parent / "kernels"
BASE_FLAGS = ("-std=gnu11", "-O3", "-Wall", "-Wextra")


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    version: str

    def run(self, arguments: Sequence[str | Path]) -> None:
        run_compiler(self.version, [*self.command, *arguments])


def run_compiler(
    name: str, command: Sequence[str | Path], environment: Mapping[str, str] | None = None
) -> None:
    """Raise with the compiler's first error if it fails. All that it said is added as a note."""
    done = subprocess.run(command, capture_output=True, errors="replace", env=environment)
    if done.returncode:
        lines = done.stderr.splitlines() or [f"exit status {done.returncode}"]
        cause = next((line for line in lines if "error" in line), lines[0])
        error = CompilationError(f"{name} could not build the C code: {cause}")
        error.add_note(done.stderr)
        raise error


@dataclass(frozen=True)
class Build:
    """A shared library with the interface of kernels/mayolab.h, and how it was made."""

    path: Path
    compiler: Compiler
    flags: tuple[str, ...]


def find_compiler(command: str | None = None) -> Compiler:
    """The given compiler, else $CC, else the first of cc, gcc and clang that is installed."""
    command = command or os.environ.get("CC") or next(filter(shutil.which, ("cc", "gcc")), "clang")
    return _identify(command)


@cache
def _identify(command: str) -> Compiler:
    try:
        words = tuple(shlex.split(command))
    except ValueError as error:
        raise InputError(f"cannot read the compiler command {command!r}: {error}") from None
    try:
        result = subprocess.run([*words, "--version"], capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        raise MissingDependencyError(
            f"the C back ends need a C compiler, and {command!r} does not run: "
            "install gcc or clang, or set CC"
        ) from None
    return Compiler(words, result.stdout.partition("\n")[0])


def scheme_source(params: ParameterSet) -> Path:
    """The one file to compile. It includes the rest, and params.h from the include path."""
    return KERNELS / f"{params.scheme}.c"


def kernel_texts() -> list[str | bytes]:
    """The name and content of every kernel file, as inputs for `cached_file`."""
    files = sorted(path for path in KERNELS.rglob("*") if path.suffix in (".c", ".h", ".S"))
    return [part for path in files for part in (path.name, path.read_bytes())]


def build_library(
    params: ParameterSet,
    target: Target,
    *,
    arithmetic: str = "nibble",
    compiler: Compiler | None = None,
    extra_flags: Sequence[str] = (),
) -> Build:
    """Return a library that this CPU can run, from the cache if nothing has changed."""
    target.require_native()
    header = params_header(params, target, arithmetic)
    chosen = compiler or find_compiler()
    flags = (*BASE_FLAGS, *target.flags, *extra_flags)

    def compile_to(output: Path) -> None:
        (output.parent / "params.h").write_text(header)
        includes = (f"-I{output.parent}", f"-I{KERNELS}")
        chosen.run([*flags, "-fPIC", "-shared", *includes, scheme_source(params), "-o", output])

    inputs = [header, host_machine(), chosen.version, *chosen.command, *flags, *kernel_texts()]
    path = cached_file(f"{params.scheme}-{target.name}.so", inputs, compile_to)
    return Build(path, chosen, flags)


def build_helper(
    sources: Sequence[Path], flags: Sequence[str] = (), headers: Sequence[Path] = ()
) -> Path:
    """Return a shared library of C files that depend on no parameter set."""
    compiler = find_compiler()
    arguments = [*BASE_FLAGS, "-fPIC", "-shared", *map(str, sources), *flags]
    inputs: list[str | bytes] = [host_machine(), compiler.version, *compiler.command, *arguments]
    inputs += [path.read_bytes() for path in (*sources, *headers)]
    return cached_file(
        f"{sources[0].stem}.so", inputs, lambda output: compiler.run([*arguments, "-o", output])
    )
