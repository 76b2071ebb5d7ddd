"""No branch or address depends on a secret, and no secret stays behind."""

import re
import shutil
import sys
from itertools import product

import pytest

from mayolab.c_bridge.targets import TARGETS
from support.backends import NATIVE
from support.cdrivers import (
    COMPILERS,
    EVERY_KIND,
    SMALL_MAYO,
    SMALL_UOV,
    build_driver,
    cases,
    require_toolchain,
    run,
)

LEVELS = ("-O2", "-O3")
# ko = m, so that the driver meets a second attempt.
RETRYING = "n=27,m=18,o=6,k=3"
TAINTED_SETS = (RETRYING, "MAYO1-r1", "MAYO1-r2", "MAYO2-r3", "UOV-Ip", "UOV-Is")
MSAN = ("-fsanitize=memory", "-fno-sanitize-memory-param-retval", "-DWITH_MSAN")
LEAK_STATUS = 77
# valgrind cannot run these instructions, so targets that use them go under MemorySanitizer.
MSAN_TARGETS = [t for t in NATIVE if {"avx512f", "gfni", "vaes"} & set(TARGETS[t].features)]
VALGRIND_TARGETS = [target for target in NATIVE if target not in MSAN_TARGETS]
MSAN_CASES = cases(
    [(RETRYING, target, "-O2") for target in MSAN_TARGETS],
    product(TAINTED_SETS, MSAN_TARGETS, LEVELS),
)


def under_valgrind(description, backend, family, level, *plant, arithmetic="nibble"):
    if not shutil.which("valgrind"):
        pytest.skip("valgrind is not installed")
    require_toolchain(family, "-include", "valgrind/memcheck.h")
    # Older valgrinds cannot read clang's DWARF 5.
    arguments = ("taint.c", description, backend, family, level, "-gdwarf-4")
    program = build_driver(*arguments, prelude="taint.h", arithmetic=arithmetic)
    options = ["-q", f"--error-exitcode={LEAK_STATUS}", "--exit-on-first-error=yes"]
    return run(["valgrind", *options, program, *plant])


def under_msan(description, backend, level, *plant):
    require_toolchain("clang", *MSAN)
    arguments = ("taint.c", description, backend, "clang", level, *MSAN)
    return run([build_driver(*arguments, prelude="taint.h"), *plant])


def assert_clean(result):
    assert (result.returncode, result.stdout) == (0, "done\n"), result.stderr[:3000]


VALGRIND_QUICK = [(RETRYING, "portable", "clang", "-O3"), (RETRYING, "avx2", "gcc", "-O2")]


@pytest.mark.parametrize(
    ("description", "backend", "family", "level"),
    cases(VALGRIND_QUICK, product(TAINTED_SETS, VALGRIND_TARGETS, COMPILERS, LEVELS)),
)
def test_valgrind_finds_no_secret_branch_or_address(description, backend, family, level):
    assert_clean(under_valgrind(description, backend, family, level))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("backend", "family", "level"), list(product(VALGRIND_TARGETS, COMPILERS, LEVELS))
)
def test_valgrind_on_bitsliced_arithmetic(backend, family, level):
    assert_clean(under_valgrind("MAYO1-r1", backend, family, level, arithmetic="bitsliced"))


@pytest.mark.parametrize("plant", ["branch", "keygen-index", "sign-index"])
@pytest.mark.parametrize(
    ("description", "backend", "family", "level"),
    cases(VALGRIND_QUICK[1:], product((RETRYING, "UOV-Ip"), VALGRIND_TARGETS, COMPILERS, LEVELS)),
)
def test_valgrind_catches_a_planted_leak(description, backend, family, level, plant):
    result = under_valgrind(description, backend, family, level, plant)
    assert result.returncode == LEAK_STATUS
    if plant == "branch":
        assert "Conditional jump or move depends on uninitialised" in result.stderr
    else:
        assert "Use of uninitialised value" in result.stderr
        assert "release" in result.stderr.splitlines()[1]


@pytest.mark.parametrize(("description", "backend", "level"), MSAN_CASES)
def test_msan_finds_no_secret_branch_or_address(description, backend, level):
    assert_clean(under_msan(description, backend, level))


@pytest.mark.parametrize("plant", ["branch", "keygen-index", "sign-index"])
@pytest.mark.parametrize(("description", "backend", "level"), MSAN_CASES)
def test_msan_catches_a_planted_leak(description, backend, level, plant):
    result = under_msan(description, backend, level, plant)
    assert result.returncode != 0
    assert "use-of-uninitialized-value" in result.stderr
    if " in " in result.stderr.splitlines()[1]:  # Names need llvm-symbolizer.
        place = r"attempt_preimage|sign" if plant == "branch" else "release"
        assert re.search(f" in ({place}) ", result.stderr.splitlines()[1])


def leftovers(description, backend, family, *flags):
    """For each operation, the key-dependent bytes left in the workspace and on the stack."""
    if sys.platform != "linux":
        pytest.skip("the driver needs Linux's makecontext")
    # As under ctypes, symbols are bound at once: the lazy binder saves registers on the stack.
    arguments = ("leftovers.c", description, backend, family, "-O3", "-Wl,-z,now", *flags)
    result = run([build_driver(*arguments, prelude="leftovers.h")])
    assert result.returncode == 0, result.stderr
    rows = [line.split() for line in result.stdout.splitlines()]
    assert len(rows) == 9
    return {name: (int(workspace), int(stack)) for name, workspace, stack in rows}


@pytest.mark.parametrize(
    ("description", "backend", "family"),
    cases(
        [(SMALL_MAYO, "avx512", "gcc"), (SMALL_UOV, "portable", "gcc")],
        product(EVERY_KIND, NATIVE, COMPILERS),
    ),
)
def test_no_secret_stays_in_the_workspace_or_on_the_stack(description, backend, family):
    found = leftovers(description, backend, family)
    assert {name: counts for name, counts in found.items() if any(counts)} == {}


def test_a_build_without_wiping_is_caught():
    found = leftovers(SMALL_UOV, "portable", "gcc", "-DWITHOUT_WIPING")
    assert all(in_workspace and on_stack for in_workspace, on_stack in found.values())
