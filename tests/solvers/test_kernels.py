"""The C kernels against plain arithmetic: on each target, in emulation, and under sanitizers."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mayolab import InputError
from mayolab._errors import CompilationError
from mayolab.c_bridge.build import find_compiler
from mayolab.c_bridge.cache import cached_file
from mayolab.c_bridge.targets import TARGETS, native_targets
from mayolab.solvers import Budget, FiniteField, native
from mayolab.solvers.budget import Meter
from mayolab.solvers.linear import Algebra
from support import cdrivers

HERE = Path(__file__).parent
# One field for each kind of arithmetic.
KINDS = (16, 256, 31, 251)
SANITIZERS = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
EMULATION = ('-DTARGET_HEADER="emulated_avx512.h"', f"-I{HERE}", "-Wno-psabi")


def algebra_over(field, target="auto"):
    return Algebra(field, Meter(Budget()), target)


def run_driver(field, command, flags, runner=()):
    arguments = [*command, "-std=gnu11", "-Wall", "-Wextra", "-Werror", "-pthread", *flags]
    arguments += [f"-D{native.kind_of(field)}", f"-I{native.KERNELS}", str(HERE / "driver.c")]
    sources = sorted([*native.KERNELS.glob("*.[ch]"), *HERE.glob("*.[ch]")])

    def make(output):
        done = subprocess.run([*arguments, "-o", output], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    program = cached_file("solver-driver", [*arguments, *(p.read_bytes() for p in sources)], make)
    times = np.pad(field.times, (0, 256 - field.q))
    data = bytes([field.q - 1]) + times.tobytes() + native.field_struct(field).tobytes()
    environment = {"ASAN_OPTIONS": "detect_leaks=0"}
    done = subprocess.run([*runner, program], input=data, capture_output=True, env=environment)
    assert done.returncode == 0, done.stderr.decode()


def test_the_tables_are_the_textbook_fields():
    # FIPS 197, section 4.2, and x^7 x = x^4 + x^3 + x^2 + 1 in the challenge's field.
    assert FiniteField(256).times[0x57, 0x83] == 0xC1
    assert FiniteField(256, 0x11D).times[0x80, 2] == 0x1D
    assert FiniteField(16).times[8, 2] == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((9,), "q = 9"), ((257,), "q = 257"), ((8,), "modulus"), ((16, 0x11), "reducible")],
)
def test_what_is_not_a_small_field_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        FiniteField(*arguments)


@settings(max_examples=40)
@given(
    field=st.sampled_from([(2,), (8, 11), (16,), (32, 37), (256, 0x11D), (3,), (31,), (131,)]),
    shape=st.tuples(st.integers(1, 25), st.integers(1, 420), st.integers(1, 140)),
)
def test_products_are_those_of_the_tables(field, shape):
    field, rng = FiniteField(*field), np.random.default_rng(shape)
    algebra = algebra_over(field)
    left, right = algebra.random(rng, *shape[:2]), algebra.random(rng, *shape[1:])
    expected = field.sum(field.times[left[:, :, None], right], axis=1)
    assert (algebra.product(left, right) == expected).all()
    assert not algebra.product(left, right, subtract_from=expected).any()


def test_no_prime_overflows_its_sums():
    """Each coefficient meets the largest inputs 400 times in a row."""
    for p in (p for p in range(3, 256) if all(p % d for d in range(2, p))):
        coefficients = np.arange(p, dtype=np.uint8)[:, None]
        # The last column is the one whose multiple by 16 is largest.
        inputs = np.array([[p - 1, p - 2, 1, (p - 1) * pow(16, -1, p) % p]], np.uint8)
        found = algebra_over(p).product(coefficients.repeat(400, 1), inputs.repeat(400, 0))
        assert (found == 400 * coefficients.astype(int) * inputs % p).all(), p


@pytest.mark.parametrize(
    ("q", "target", "family"),
    cdrivers.cases(
        [(q, native_targets()[0].name, "gcc") for q in (16, 31)],
        [(q, t.name, f) for q in KINDS for t in native_targets() for f in cdrivers.COMPILERS],
    ),
)
def test_the_kernels_are_clean_under_the_sanitizers(q, target, family):
    cdrivers.require_toolchain(family, *SANITIZERS)
    flags = [*SANITIZERS, *TARGETS[target].flags]
    run_driver(FiniteField(q), cdrivers.compiler(family).command, flags)


@pytest.mark.slow
def test_the_threads_do_not_race():
    cdrivers.require_toolchain("clang", "-fsanitize=thread")
    run_driver(FiniteField(16), cdrivers.compiler("clang").command, ["-O1", "-fsanitize=thread"])


@pytest.mark.parametrize("q", KINDS)
def test_the_portable_kernels(q):
    run_driver(FiniteField(q), find_compiler().command, ["-Og"])


@pytest.mark.parametrize("q", KINDS)
def test_the_avx512_kernels_in_emulation(q):
    cdrivers.require_toolchain("gcc", source="#include <simde/x86/gfni.h>\nint main(void) {}")
    run_driver(FiniteField(q), cdrivers.compiler("gcc").command, ["-Og", *EMULATION])


@pytest.mark.slow
@pytest.mark.parametrize("q", KINDS)
@pytest.mark.parametrize("machine", ["aarch64", "powerpc64"])
def test_neon_and_a_big_endian_processor_under_qemu(q, machine):
    ziglang = pytest.importorskip("ziglang")
    if not (qemu := shutil.which("qemu-" + machine.replace("powerpc", "ppc"))):
        pytest.skip("qemu-user is not installed")
    zig = [str(Path(ziglang.__file__).with_name("zig")), "cc"]
    run_driver(FiniteField(q), zig, ["-O2", "-target", f"{machine}-linux-musl"], [qemu])


def test_clang_is_kept_from_an_instruction_that_it_encodes_wrongly():
    flags = ["--target=x86_64-linux-gnu", "-O2", "-DBYTE_FIELD", *TARGETS["avx512"].flags]
    if TARGETS["avx2"].lacking():
        pytest.skip("this machine has no headers for x86")
    command = [
        *cdrivers.compiler("clang").command,
        *flags,
        "-S",
        "-o-",
        native.KERNELS / "linear.c",
    ]
    code = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "vgf2p8affineqb" in code
    assert not re.search(r"vgf2p8affineqb.*\(%r(?!ip).*1to8", code)


def test_a_build_that_multiplies_wrongly_is_refused(monkeypatch):
    wrong = native.field_struct(FiniteField(16, 0x19))
    monkeypatch.setattr(native, "field_struct", lambda _: wrong)
    with pytest.raises(CompilationError, match="multiplies wrongly"):
        native.Kernels(FiniteField(16), native_targets()[0])
