"""The C code of ours that a child process loads first: a randombytes, the caller and the timer."""

from collections.abc import Iterable
from pathlib import Path

from mayolab.c_bridge.build import BASE_FLAGS, KERNELS, find_compiler
from mayolab.c_bridge.cache import cached_file
from mayolab.c_bridge.targets import host_machine

_RANDOMNESS = Path(__file__).with_name("randomness.c")
_CALLS = Path(__file__).with_name("calls.c")
_TIMING = Path(__file__).parent.with_name("timing")


def support_library(randomness_symbols: Iterable[str]) -> Path:
    """Return a library that defines each of these C identifiers as the stand-in."""
    compiler = find_compiler()
    source = _RANDOMNESS.read_text()
    source += "".join(f"STAND_IN_FOR({name})\n" for name in sorted(randomness_symbols))
    harness = _TIMING / "harness.c"

    def compile_to(output: Path) -> None:
        stand_in = output.with_name("randomness.c")
        stand_in.write_text(source)
        flags = [*BASE_FLAGS, "-fPIC", "-shared", "-pthread", f"-I{KERNELS}"]
        compiler.run([*flags, stand_in, _CALLS, harness, "-o", output])

    files = _CALLS, harness, _TIMING / "ticks.h", KERNELS / "mayolab.h"
    inputs = [source, host_machine(), compiler.version, *compiler.command, *BASE_FLAGS]
    return cached_file("support.so", [*inputs, *(file.read_text() for file in files)], compile_to)
