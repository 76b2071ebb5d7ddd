"""Build the drivers in tests/c against the exported sources of a set."""

import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest

from mayolab import parameter_set
from mayolab.c_bridge.build import find_compiler
from mayolab.c_bridge.cache import cached_file
from mayolab.c_bridge.export.nist import nist_files
from mayolab.c_bridge.export.sources import ExportRequest, write_folder
from mayolab.c_bridge.targets import TARGETS

DRIVERS = Path(__file__).resolve().parent.parent / "c"
COMPILERS = ("gcc", "clang")
_COMMANDS = {"gcc": ("gcc",), "clang": ("clang", *(f"clang-{v}" for v in range(22, 13, -1)))}

# Odd n, v, o, vo and nk, a linear term, ko = m + 1 so that signing retries, and m just past 32.
SMALL_MAYO = "n=25,m=34,o=7,k=5,round=3"
SMALL_UOV = "n=27,m=11,q=256"
# One set for each path through the kernels. Key formats share a build, and drivers try them all.
EVERY_KIND = (
    SMALL_MAYO,
    SMALL_UOV,
    "n=31,m=14,q=16,aes_rounds=4",
    "MAYO1-r1",
    "MAYO5-r2",
    "UOV-Ip",
)


def cases(quick, every):
    """Parameters for a test: `quick` always, and the rest of `every` under the slow marker."""
    rest = [case for case in every if case not in quick]
    return [*quick, *(pytest.param(*case, marks=pytest.mark.slow) for case in rest)]


def pattern(length, start):
    """The bytes that the drivers' `fill` writes."""
    return bytes((start + 7 * i) % 251 for i in range(length))


def native(backend):
    target = TARGETS[backend]
    if lacking := target.lacking():
        pytest.skip(f"this CPU lacks {', '.join(lacking)}")
    return target


def compiler(family):
    command = next(filter(shutil.which, _COMMANDS[family]), None)
    if command is None:
        pytest.skip(f"{family} is not installed")
    return find_compiler(command)


@cache
def _runs(family, flags, source):
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "probe"
        command = [*compiler(family).command, *flags, "-xc", "-", "-o", program]
        if subprocess.run(command, input=source.encode(), capture_output=True).returncode:
            return False
        return run([program, "-runs=0"]).returncode == 0


def require_toolchain(family, *flags, source="int main(void) { return 0; }"):
    """Skip unless a trivial program builds and runs, as it does not without the tool's runtime."""
    if not _runs(family, flags, source):
        pytest.skip(
            f"{family} {' '.join(flags)} does not work here: its runtime or header is absent"
        )


def build_driver(name, description, backend, family, *flags, prelude=None, arithmetic="nibble"):
    """Return the program. `prelude` is a header that the kernels alone include first."""
    params, target, chosen = parameter_set(description), native(backend), compiler(family)
    files = nist_files(ExportRequest(params, [target], arithmetic))
    files |= {path.name: path.read_text() for path in DRIVERS.glob("*.h")}
    files["driver.c"] = (DRIVERS / name).read_text()
    files["unit.c"] = "".join(
        f'#include "{path}"\n' for path in filter(None, (prelude, f"{params.scheme}.c"))
    )
    options = ["-std=gnu11", "-g", "-Wall", "-Wextra", "-Werror", *target.flags, *flags]

    def make(output):
        folder = output.parent
        write_folder(folder, files)
        sources = [folder / source for source in ("driver.c", "unit.c", "api.c")]
        chosen.run([*options, f"-I{folder}", f"-I{folder / 'kernels'}", *sources, "-o", output])

    inputs = [chosen.version, *options, *(files[path] for path in sorted(files))]
    return cached_file(name.removesuffix(".c"), inputs, make)


def run(command, **options):
    # Leak detection needs ptrace, which containers often forbid; the kernels allocate nothing.
    environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=environment, **options
    )
