"""A target is a row of data, and what goes wrong with one is never passed over."""

import shutil
from dataclasses import replace

import pytest

import mayolab
from mayolab import InputError, MissingDependencyError
from mayolab._errors import CompilationError
from mayolab.c_bridge import build
from mayolab.c_bridge.arm.build import build_program
from mayolab.c_bridge.targets import CORTEX_M4, TARGETS, native_targets
from mayolab.kat import compute_digests
from support.backends import signer_or_skip
from support.toy_sets import TOY_UOV


def test_a_copied_native_target_behaves_identically(monkeypatch):
    original = native_targets()[0]
    monkeypatch.setitem(TARGETS, "copy", replace(original, name="copy"))
    copy = mayolab.signer(TOY_UOV, "copy")
    assert copy.backend == "copy"
    assert compute_digests(copy, 3) == compute_digests(mayolab.signer(TOY_UOV, original.name), 3)
    builds = [build.build_library(copy.params, each) for each in (original, TARGETS["copy"])]
    assert builds[0].path.read_bytes() == builds[1].path.read_bytes()


@pytest.mark.parametrize("core", [replace(CORTEX_M4, machine="riscv32"), CORTEX_M4, "rv32", None])
def test_an_unknown_core_is_refused(core):
    with pytest.raises(InputError, match="cannot emulate the riscv target"):
        riscv = replace(TARGETS["portable"], name="riscv", machine="riscv32", core=core)
        build_program(mayolab.parameter_set(TOY_UOV), riscv)


@pytest.mark.parametrize(
    ("text", "mistake", "cause"),
    [
        ("typedef size_t vec;", "typedef size_t vec", "word.h"),
        ("vec_spread(vec a, size_t", "vec_spread(vec a, char", "gives vec_spread another type"),
        ("#define STEP_ROWS 1", "#define STEP_ROWS 3", "requires PANEL_ROWS % STEP_ROWS"),
    ],
)
def test_a_failed_compile_is_neither_skipped_nor_cached(
    text, mistake, cause, tmp_path, monkeypatch, refusal
):
    kernels = shutil.copytree(build.KERNELS, tmp_path / "kernels")
    for header in (kernels / "targets").glob("*.h"):
        header.write_text(header.read_text().replace(text, mistake))
    monkeypatch.setattr(build, "KERNELS", kernels)
    monkeypatch.setenv("MAYOLAB_CACHE", str(tmp_path))
    with pytest.raises((CompilationError, pytest.skip.Exception), match=cause) as caught:
        signer_or_skip("n=9,m=3,q=256", "portable")
    assert caught.type is CompilationError
    assert "could not build" in refusal("bench", TOY_UOV, "--backend", "portable")
    assert list(tmp_path.glob("*portable.so")) == []


def test_a_missing_compiler_is_a_missing_dependency(monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    with pytest.raises(MissingDependencyError, match="install gcc or clang"):
        mayolab.signer(TOY_UOV, "portable")
