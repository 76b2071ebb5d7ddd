"""`mayolab export` writes a folder that builds alone."""

import dataclasses
import shutil
import subprocess
import sys

import pytest

import mayolab
from mayolab import parameter_set
from mayolab.c_bridge.build import find_compiler
from mayolab.c_bridge.export.nist import nist_files
from mayolab.c_bridge.export.sources import ExportRequest
from mayolab.c_bridge.targets import TARGETS
from support.backends import NATIVE
from support.cdrivers import cases, native
from support.toy_sets import TOY_MAYO, TOY_UOV


def exported_files(params, target):
    return nist_files(ExportRequest(params, [target]))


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
        assert "passed, 0 failed, 0 with a warning, 0 skipped" in cli("kat", "check", *library).out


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


def test_the_sources_carry_the_name_and_the_whole_definition():
    params = mayolab.design("n=107,m=64,o=22,k=3,round=3,digest_bytes=34", name="Mine").params
    files = exported_files(params, TARGETS["portable"])
    assert '#define CRYPTO_ALGNAME "Mine"' in files["api.h"]
    definition = files["api.h"].split('CRYPTO_DEFINITION "')[1].split('"')[0]
    assert parameter_set(definition) == params and "whipping=4.1.2.5.0.3" in definition
    assert definition in files["README.md"] and "not the submitters'" in files["README.md"]


def test_a_neon_readme_names_the_aes_instructions():
    with_aes = dataclasses.replace(TARGETS["neon"], flags=("-march=armv8-a+crypto",))
    readme = exported_files(parameter_set("MAYO1"), with_aes)["README.md"]
    assert "AES instructions" in readme and "Raspberry Pi 4" in readme


TWO_SETS = """
#include "first/api.h"
#include "first/kernels/mayolab.h"
#include "second/portable/api.h"
#include "second/portable/kernels/mayolab.h"
#define WORKS(P) ({ \\
    static unsigned char pk[P##CRYPTO_PUBLICKEYBYTES], sk[P##CRYPTO_SECRETKEYBYTES]; \\
    unsigned char sig[P##CRYPTO_BYTES]; size_t length; \\
    !P##crypto_sign_keypair(pk, sk) && !P##crypto_sign_signature(sig, &length, sk, 9, sk) && \\
    !P##crypto_sign_verify(sig, length, sk, 9, pk) && \\
    P##crypto_sign_verify(sig, length, sk, 8, pk); })
int main(void) { return !(WORKS(one_) && WORKS(two_portable_)); }
"""


def test_two_sets_link_into_one_program(tmp_path):
    mayolab.export(TOY_MAYO, tmp_path / "first", prefix="one")
    mayolab.export(TOY_UOV, tmp_path / "second", prefix="two_", backends=["portable", "m4"])
    make(tmp_path / "first", "check", "CFLAGS=-O1")
    make(tmp_path / "second", "TARGETS=portable", "CFLAGS=-O1")
    (tmp_path / "main.c").write_text(TWO_SETS)
    # As object files, all of whose symbols meet, and not as archives.
    objects = ["first/api.o", "first/kernels/mayo.o", "first/randombytes.o"]
    objects += ["second/portable/api.o", "second/portable/kernels/uov.o"]
    paths = [tmp_path / name for name in ("main.c", *objects)]
    find_compiler().run(["-Wall", "-Werror", *paths, "-o", tmp_path / "main"])
    assert subprocess.run([tmp_path / "main"]).returncode == 0
    assert "two_m4_crypto_sign_open(" in (tmp_path / "second/m4/api.h").read_text()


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
        (["MAYO1", "--layout", "liboq"], "did you mean liboqs"),
        (["MAYO1", "--prefix", "a;b"], "must be a letter"),
        (["MAYO1", "--prefix", ""], "must be a letter"),
        (["MAYO1", "--layout", "liboqs", "--backend", "avx512"], "cannot tell whether"),
        ([TOY_MAYO, "--layout", "liboqs"], "add level="),
        (["MAYO1", "--layout", "pqm4", "--backend", "avx2"], "pqm4 cannot run avx2"),
        (["MAYO1", "--layout", "pqm4", "--prefix", "p"], "no prefix"),
    ],
)
def test_what_cannot_be_exported_leaves_no_folder(refusal, tmp_path, arguments, words):
    assert words in refusal("export", *arguments, "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()
