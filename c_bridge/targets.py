"""The one table of C targets, the cores that can be emulated, and what this machine runs."""

import platform
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mayolab._errors import InputError, MissingDependencyError, shorten

# In the order of MAYOLAB_PHASE_* in kernels/mayolab.h.
PHASES = ("other", "aes", "products", "elimination", "hashing", "whipping")


@dataclass(frozen=True)
class Core:
    """A processor that the emulator runs. `flags` are for `zig cc`."""

    name: str
    machine: str
    elf_machine: str
    flags: tuple[str, ...]
    # Added for a core that has the optional AES instructions. Empty if there are none.
    aes_flags: tuple[str, ...] = ()
    # A microcontroller has no operating system, and has a cycle model and boards.
    microcontroller: bool = False


CORTEX_M4 = Core(
    "cortex-m4",
    "armv7e-m",
    "EM_ARM",
    ("-target", "thumb-freestanding-eabi", "-mcpu=cortex_m4", "-O2"),
    microcontroller=True,
)
AARCH64 = Core(
    "aarch64",
    "aarch64",
    "EM_AARCH64",
    ("-target", "aarch64-freestanding", "-mcpu=generic", "-O3"),
    aes_flags=("-mcpu=generic+aes",),
)
CORES = (CORTEX_M4, AARCH64)


@dataclass(frozen=True)
class Target:
    """One build of the kernels. `header` lies in kernels/, and fulfils kernels/contract.h.

    Running it natively takes `machine` and `features`, in Linux's words. `flags` are for gcc and
    clang. A target with a `core` is emulated wherever it cannot run natively.
    """

    name: str
    header: str
    machine: str | None = None
    features: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    core: Core | None = None
    bitsliced_arithmetic: bool = True

    def __post_init__(self) -> None:
        if self.core and (self.core not in CORES or self.core.machine != self.machine):
            known = " and ".join(f"{core.name} ({core.machine})" for core in CORES)
            raise InputError(f"cannot emulate the {self.name} target: the known cores are {known}")

    @property
    def emulated_core(self) -> Core:
        if self.core is None:
            raise InputError(f"cannot emulate the {self.name} target: it names no core")
        return self.core

    def lacking(self) -> list[str]:
        """What this machine lacks to run the target natively."""
        if self.machine not in (None, host_machine()):
            return [f"an {self.machine} processor"]
        return [feature for feature in self.features if feature not in cpu_features()]

    def require_native(self) -> None:
        if lacking := self.lacking():
            raise MissingDependencyError(
                f"the {self.name} back end needs {', '.join(lacking)}, which this machine lacks; "
                "use the auto back end"
            )


def host_machine() -> str:
    machine = platform.machine().lower()
    return {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine)


@cache
def cpu_features() -> frozenset[str]:
    """What both the processor and the operating system support. Empty if that is unknown."""
    if sys.platform == "darwin":
        if host_machine() == "aarch64":
            return frozenset({"asimd", "aes", "pmull"})
        names = ["machdep.cpu.features", "machdep.cpu.leaf7_features"]
        words = subprocess.run(["sysctl", "-n", *names], capture_output=True, text=True).stdout
    else:
        info = Path("/proc/cpuinfo")
        lines = info.read_text().splitlines() if info.exists() else []
        words = next((line for line in lines if line.startswith(("flags", "Features"))), "")
    return frozenset(words.lower().replace("bmi1", "bmi").split())


def _neon_flags() -> tuple[str, ...]:
    """Use the AES instructions, unless this core lacks them, as the Raspberry Pi 4's does."""
    lacks_aes = host_machine() == "aarch64" and "aes" not in cpu_features()
    return () if lacks_aes else ("-march=armv8-a+crypto",)


def _x86(name: str, header: str, *features: str) -> Target:
    return Target(name, header, "x86_64", features, tuple(f"-m{feature}" for feature in features))


def _arm(name: str, header: str, core: Core, flags: tuple[str, ...]) -> Target:
    return Target(name, header, core.machine, (), flags, core, bitsliced_arithmetic=False)


_HASWELL = ("avx2", "aes", "bmi", "bmi2", "popcnt")
_ICE_LAKE = ("avx512f", "avx512bw", "avx512vl", "avx512vbmi", "gfni", "vaes")
_M4_FLAGS = ("-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16")

# Of two targets that one processor can run, the faster comes later.
TARGETS = {
    target.name: target
    for target in (
        Target("portable", "targets/portable.h"),
        _x86("avx2", "targets/avx2.h", *_HASWELL),
        _x86("avx512", "targets/avx512.h", *_HASWELL, *_ICE_LAKE),
        _arm("neon", "targets/neon.h", AARCH64, _neon_flags()),
        _arm("m4", "targets/m4.h", CORTEX_M4, _M4_FLAGS),
        _arm("m4-small", "targets/m4_small.h", CORTEX_M4, _M4_FLAGS),
    )
}
EMULATED_TARGETS = tuple(name for name, target in TARGETS.items() if target.core)
MICROCONTROLLER_TARGETS = tuple(
    name for name in EMULATED_TARGETS if TARGETS[name].emulated_core.microcontroller
)


def resolve_target(backend: str) -> Target:
    """The target of that name; for `auto`, the fastest that runs natively."""
    if backend == "auto":
        return native_targets()[0]
    if backend not in TARGETS:
        raise InputError(
            f"the back end {shorten(backend)} is not C; choose from {', '.join(TARGETS)}"
        )
    return TARGETS[backend]


def native_targets() -> list[Target]:
    """The targets that this machine runs natively, fastest first."""
    return [target for target in reversed(TARGETS.values()) if not target.lacking()]
