"""ASan and UBSan, odd addresses, overlapping buffers, fuzzing, warnings and stack use."""

import os
import sys
from itertools import product

import pytest

import mayolab
from mayolab.c_bridge.build import build_library
from support.backends import NATIVE
from support.cdrivers import (
    COMPILERS,
    EVERY_KIND,
    SMALL_MAYO,
    SMALL_UOV,
    build_driver,
    cases,
    compiler,
    native,
    pattern,
    require_toolchain,
    run,
)

SANITIZERS = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
FUZZER = ("-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all")
FUZZ_PROBE = "int LLVMFuzzerTestOneInput(const char *data, unsigned long size) { return 0; }"


def sanitized(description, backend, family, **options):
    require_toolchain(family, *SANITIZERS)
    return build_driver("memory.c", description, backend, family, *SANITIZERS, **options)


def assert_clean_and_right(program, description):
    result = run([program])
    assert (result.returncode, result.stderr) == (0, "")
    signer = mayolab.signer(description)
    _, secret_key = signer.keygen(pattern(signer.params.seed_bytes, 1))
    signature = signer.sign(secret_key, pattern(150, 2), pattern(signer.params.salt_bytes, 3))
    assert result.stdout == signature.hex()


@pytest.mark.parametrize(
    ("description", "backend", "family"),
    cases(
        [
            (SMALL_MAYO, "portable", "gcc"),
            (SMALL_MAYO, "avx512", "clang"),
            (SMALL_UOV, "avx2", "gcc"),
        ],
        product(EVERY_KIND, NATIVE, COMPILERS),
    ),
)
def test_exact_odd_and_overlapping_buffers_under_sanitizers(description, backend, family):
    assert_clean_and_right(sanitized(description, backend, family), description)


@pytest.mark.slow
@pytest.mark.parametrize(("backend", "family"), list(product(NATIVE, COMPILERS)))
def test_bitsliced_arithmetic_under_sanitizers(backend, family):
    program = sanitized("MAYO1-r1", backend, family, arithmetic="bitsliced")
    assert_clean_and_right(program, "MAYO1-r1")


@pytest.mark.slow
@pytest.mark.parametrize(("description", "backend"), list(product((SMALL_MAYO, "UOV-Ip"), NATIVE)))
def test_odd_and_overlapping_buffers_at_full_optimisation(description, backend):
    program = build_driver("memory.c", description, backend, "gcc", "-O3")
    assert_clean_and_right(program, description)


def test_a_short_workspace_is_caught():
    result = run([sanitized(SMALL_MAYO, "portable", "gcc"), "short"])
    assert result.returncode != 0
    assert "AddressSanitizer" in result.stderr or "runtime error" in result.stderr


@pytest.mark.parametrize(
    ("description", "backend"),
    cases([(SMALL_UOV, "avx512")], product((SMALL_MAYO, SMALL_UOV, "MAYO1-r1"), NATIVE)),
)
def test_fuzzing_verification(description, backend, tmp_path):
    require_toolchain("clang", *FUZZER, source=FUZZ_PROBE)
    program = build_driver("fuzz_verify.c", description, backend, "clang", *FUZZER)
    sizes = mayolab.parameter_set(description).sizes
    whole = sizes.signature + sizes.compact_public_key
    for length in (0, sizes.signature, whole, whole + 150):
        (tmp_path / f"zeros-{length}").write_bytes(bytes(length))
    seconds = os.environ.get("MAYOLAB_FUZZ_SECONDS")
    effort = f"-max_total_time={seconds}" if seconds else "-runs=2000"
    result = run([program, effort, "-seed=1", f"-max_len={whole + 600}", tmp_path], cwd=tmp_path)
    assert result.returncode == 0, result.stderr[-3000:]
    assert result.stderr.splitlines()[-1].startswith("Done")
    print(result.stderr.splitlines()[-1])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("description", "backend", "family"),
    list(product(("MAYO1-r1", "MAYO2-r3", "UOV-Ip", "UOV-Is"), NATIVE, COMPILERS)),
)
def test_the_profiling_build_has_no_warnings(description, backend, family):
    """The drivers cover the plain build: each is compiled with -Wall -Wextra -Werror."""
    params, flags = mayolab.parameter_set(description), ["-Werror", "-DMAYOLAB_PROFILE"]
    build = build_library(params, native(backend), compiler=compiler(family), extra_flags=flags)
    assert {"-Wall", "-Wextra"} <= set(build.flags)
    assert b"mayolab_phase" in build.path.read_bytes()


IN_A_SMALL_THREAD = """
import sys, threading, mayolab
signer = mayolab.signer(*sys.argv[1:])
def work():
    pk, sk = signer.keygen()
    signatures = signer.sign(sk, b"m"), signer.sign_expanded(signer.expand_secret_key(sk), b"m")
    expanded = signer.expand_public_key(pk)
    print(signer.verify(pk, b"m", signatures[0]), end=" ")
    print(signer.verify_expanded(expanded, b"m", signatures[1]))
threading.stack_size(256 * 1024)
threading.Thread(target=work).start()
"""


@pytest.mark.parametrize(
    ("description", "backend"),
    cases([("MAYO5", "auto")], product(("MAYO5", "MAYO5-r3", "UOV-V-pkc-skc"), NATIVE)),
)
def test_the_largest_sets_run_on_a_256_kb_stack(description, backend):
    if backend != "auto":
        native(backend)
    result = run([sys.executable, "-c", IN_A_SMALL_THREAD, description, backend])
    assert (result.returncode, result.stdout) == (0, "True True\n"), result.stderr
