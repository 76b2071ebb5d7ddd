"""`mayolab export` writes a folder that builds alone."""

import dataclasses
import shutil
import subprocess
import sys

import pytest

from mayolab import parameter_set
from mayolab.c_bridge.nist.export import exported_files
from mayolab.c_bridge.targets import TARGETS
from support.backends import NATIVE
from support.cdrivers import cases, native
from support.toy_sets import TOY_MAYO, TOY_UOV


def make(folder, *arguments):
    result = subprocess.run(["make", *arguments], cwd=folder, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.mark.parametrize(
    ("description", "backend"),
    cases(
        [(TOY_UOV + ",keys=pkc", "portable")],
        [(each, backend) for each in ("MAYO1-r3", "UOV-Ip-pkc-skc") for backend in NATIVE],
    ),
)
def test_the_folder_builds_without_warnings_and_is_right(cli, tmp_path, description, backend):
    native(backend)
    assert cli("export", description, "--backend", backend, "-o", tmp_path / "a" / "b").status == 0
    folder = (tmp_path / "a" / "b").rename(tmp_path / "moved, with spaces")
    assert f"{parameter_set(description)}: ok" in make(folder, "all", "check")
    if sys.platform == "linux":
        library = ["--library", folder / "libsign.so", "--set", description]
        assert "8 passed" in cli("kat", "check", *library).out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("backend", "tool", "arguments"),
    [
        ("m4", "arm-none-eabi-gcc", []),
        ("m4-small", "arm-none-eabi-gcc", []),
        ("neon", "aarch64-linux-gnu-gcc", ["CC=aarch64-linux-gnu-gcc", "AR=aarch64-linux-gnu-ar"]),
    ],
)
@pytest.mark.parametrize("description", [TOY_MAYO, TOY_UOV])
def test_arm_folders_cross_compile(cli, tmp_path, description, backend, tool, arguments):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    assert cli("export", description, "--backend", backend, "-o", tmp_path).status == 0
    make(tmp_path, *arguments)
    assert b"crypto_sign_keypair" in (tmp_path / "libsign.a").read_bytes()


def test_api_h_has_the_published_sizes():
    header = exported_files(parameter_set("MAYO1"), TARGETS["portable"])["api.h"]
    for line in ("PUBLICKEYBYTES 1420", "SECRETKEYBYTES 24", "BYTES 454", 'ALGNAME "MAYO1-r2"'):
        assert f"#define CRYPTO_{line}\n" in header


def test_only_the_chosen_scheme_and_target_are_exported():
    names = set(exported_files(parameter_set("MAYO1"), TARGETS["avx2"]))
    assert {"kernels/mayo.c", "kernels/targets/avx2.h"} <= names
    assert not [name for name in names if "uov" in name or "avx512" in name or "neon" in name]


def test_a_name_stays_text():
    params = dataclasses.replace(parameter_set("MAYO1"), official_name='"*/\n$(shell x)')
    files = exported_files(params, TARGETS["portable"])
    assert '#define CRYPTO_ALGNAME "______shell_x_"' in files["api.h"]
    assert "$(shell" not in files["Makefile"]


def test_nothing_is_overwritten(cli, refusal, tmp_path):
    (tmp_path / "Makefile").write_text("mine")
    assert "Makefile exists with other content" in refusal("export", "MAYO1", "-o", tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("Makefile", "mine")]
    for _ in range(2):
        assert cli("export", "MAYO1", "-o", tmp_path / "new").status == 0
    assert "other content" in refusal("export", "MAYO2", "-o", tmp_path / "new")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["MAYO1", "--backend", "sage"], "not C"),
        (["n=20,m=15,o=5,k=3"], "even m"),
        (["MAYO1", "--arithmetic", "bitsliced"], "round 1"),
    ],
)
def test_what_cannot_be_exported_leaves_no_folder(refusal, tmp_path, arguments, words):
    assert words in refusal("export", *arguments, "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()
