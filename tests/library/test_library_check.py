"""`kat check --library` on sound builds, on faulty ones, and on files that are no such library."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from mayolab import parameter_set
from mayolab.c_bridge.build import find_compiler
from mayolab.kat.records import draws, nist_requests
from support.findings import not_passed
from support.toy_sets import OTHER_TAIL, TOY_MAYO, TOY_UOV

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only ELF libraries can be read")
CHECKS = [
    *("identity", "randomness", "keys", "known answers", "it signs, we verify", "vinegar"),
    *("we sign, it verifies", "edge vectors", "invalid vectors", "invalid at each length"),
    *("signature bits", "signature lengths", "changed keys"),
    *("guard pages", "odd addresses", "overlap", "stack"),
]


@pytest.mark.parametrize(
    ("description", "sources", "options"),
    [
        pytest.param(TOY_MAYO, [], {}, id="randombytes undefined"),
        pytest.param(TOY_MAYO, ["randombytes.c"], {}, id="system randomness"),
        pytest.param(TOY_MAYO, [], {"hide": ["sign", "open"]}, id="detached only"),
        pytest.param(TOY_MAYO, [], {"hide": ["signature", "verify"]}, id="attached only"),
        pytest.param(TOY_MAYO, ["like_liboqs.c"], {"names": "sound_{}"}, id="liboqs"),
        pytest.param(TOY_UOV, [], {"hide": ["signature", "verify"]}, id="uov attached only"),
        pytest.param(TOY_UOV, [], {"names": "pqov_uov_toy_ref_{}"}, id="pqov names"),
    ],
)
def test_sound_builds_pass_every_check(check, link, description, sources, options):
    rows = check(link(description, *sources, **options), description=description)
    has_attached = "like_liboqs.c" not in sources and "sign" not in options.get("hide", ())
    assert list(rows) == CHECKS
    assert not_passed(rows) == ({} if has_attached else {"overlap": "skipped"})
    assert rows["known answers"]["cases"] == 3
    assert rows["invalid vectors"]["cases"] > 20


@pytest.mark.slow
def test_a_sound_build_passes_the_whole_run(check, link):
    assert {row["result"] for row in check(link(TOY_MAYO), quick=False).values()} == {"pass"}


def test_a_quick_run_says_that_it_is_a_sample(check, link):
    assert check(link(TOY_MAYO))["signature bits"]["result"] == "warning"


def test_some_printing_is_harmless(check, faulty):
    assert not_passed(check(faulty(TOY_MAYO, "prints"))) == {}


def test_a_hang_is_named_and_waited_for_once(check, faulty):
    rows = check(faulty(TOY_MAYO, "hangs"), "--timeout", 3)
    later = CHECKS[CHECKS.index("edge vectors") :]
    assert not_passed(rows) == {"we sign, it verifies": "fail"} | dict.fromkeys(later, "skipped")
    assert "crypto_sign_verify hung" in rows["we sign, it verifies"]["detail"]


def test_a_hung_child_ends_with_its_parent(faulty):
    script = """if True:
        import os, sys, threading, pathlib
        from mayolab.c_bridge.foreign.child import Child
        child, library = Child(), pathlib.Path(sys.argv[1])
        address = child.address(library, "crypto_sign_verify")
        child._connection.send(("call", address, [0] * 5, "plain"))
        print(child._process.popen.pid, flush=True)
        sys.stdin.read()
    """
    command = [sys.executable, "-c", script, faulty(TOY_MAYO, "hangs")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        (child,) = psutil.Process(int(parent.stdout.readline())).children()
        parent.kill()
    deadline = time.monotonic() + 60
    # In a container nothing may collect an orphan, so a zombie counts as ended.
    with suppress(psutil.NoSuchProcess):
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_an_ignored_spare_nibble_is_a_warning(check, faulty):
    rows = check(faulty(TOY_MAYO, "ignores_spare_nibble"))
    assert set(not_passed(rows).values()) == {"warning"}
    assert "spare nibble" in rows["invalid vectors"]["detail"]


@pytest.mark.parametrize(
    ("built", "claimed"),
    [
        (TOY_MAYO + ",round=1", TOY_MAYO),
        pytest.param("MAYO3-r3", "MAYO3-r2", marks=pytest.mark.slow),
        pytest.param("UOV-Ip-pkc-aes4-r2", "UOV-Ip-pkc-r2", marks=pytest.mark.slow),
    ],
)
def test_the_wrong_round_is_named(check, link, built, claimed):
    rows = check(link(built), description=claimed)
    assert not_passed(rows) == {"identity": "fail"}
    assert f"implements {built}, not {parameter_set(claimed)}" in rows["identity"]["detail"]


@pytest.mark.parametrize(
    ("built", "found"),
    [
        ("MAYO2", "MAYO2-r2"),
        pytest.param("MAYO1-r1n", "MAYO1-r1n", marks=pytest.mark.slow),
        pytest.param(
            "UOV-Is-r3", "UOV-Is-r2 or UOV-Is-r3, which are the same bytes", marks=pytest.mark.slow
        ),
    ],
)
def test_a_named_set_is_found_without_help(check, link, built, found):
    rows = check(link(built), description=None)
    assert not_passed(rows) == {}
    assert rows["identity"]["detail"] == f"NIST API build of {found}"


def test_another_size_than_the_set_has_fails(check, link):
    rows = check(link("MAYO2"), description="MAYO2-r3")
    assert not_passed(rows) == {"identity": "fail"}
    assert (
        "implements MAYO2-r2, not MAYO2-r3: its public key has 4,912" in rows["identity"]["detail"]
    )


def test_the_dimensions_of_an_unnamed_set_are_found(check, link):
    rows = check(link(TOY_MAYO), description=None)
    assert (not_passed(rows), rows["identity"]["set"]) == ({}, f"{TOY_MAYO},round=2")


@pytest.mark.slow
def test_another_f_is_named(check, link):
    rows = check(link(TOY_MAYO), description=f"{TOY_MAYO},tail={OTHER_TAIL}")
    assert not_passed(rows) == {"identity": "fail"}
    assert "another f(z)" in rows["identity"]["detail"]


def test_a_set_that_cannot_be_found_must_be_given(refusal, faulty):
    library = faulty(TOY_MAYO, "spoils_every_signature")
    assert "give its numbers with --set" in refusal("kat", "check", "--library", library)


@pytest.mark.parametrize(
    ("flags", "words"),
    [([], "there is no randombytes_init"), (["-DIDLE_INIT"], "does not decide the keys")],
)
def test_without_fixed_randomness_the_rest_is_still_checked(check, faulty, flags, words):
    flags = [*flags, "-Wl,-Bsymbolic"]
    rows = check(faulty(TOY_MAYO, "ignores_trailing_bytes", "randombytes.c", flags=flags))
    expected = {"randomness": "warning", "known answers": "skipped", "invalid vectors": "fail"}
    assert expected.items() <= not_passed(rows).items()
    assert words in rows["randomness"]["detail"]


@pytest.mark.parametrize(("known", "outcome"), [(3, {}), (2, {"known answers": "fail"})])
def test_a_generator_inside_the_library_is_seeded(check, link, tmp_path, known, outcome):
    params = parameter_set(TOY_MAYO)
    table = [[list(r.seed), list(b"".join(draws(params, r.seed)))] for r in nist_requests(known)]
    initialiser = str(table).replace("[", "{").replace("]", "}")
    (tmp_path / "draws.h").write_text(f"static unsigned char known[][2][48] = {initialiser};")
    rows = check(link(TOY_MAYO, "seeded_generator.c", flags=[f"-I{tmp_path}"]))
    assert not_passed(rows) == outcome
    assert "randombytes_init" in rows["randomness"]["detail"]
    assert rows["known answers"]["cases"] == 3


@pytest.mark.parametrize(
    ("source", "flag", "words"),
    [
        ("int crypto_sign_keypair;", "-fvisibility=hidden", "-fvisibility=default"),
        ("int mayo_keypair;", "-O", "nistapi"),
        ("int _Z19crypto_sign_keypairPhS_;", "-O", 'extern "C"'),
        ("int crypto_sign_keypair, crypto_sign;", "-O", "neither crypto_sign with"),
        ("int x;", "-c", "link it with -shared"),
        ("int OQS_SIG_new; int OQS_SIG_alg_count(void) { return 0; }", "-O", "without MAYO or UOV"),
        (
            "int shake256(void), crypto_sign, crypto_sign_open;"
            "int crypto_sign_keypair(void) { return shake256(); }",
            "-O",
            "it needs shake256",
        ),
    ],
)
def test_a_library_that_cannot_be_called_gets_advice(refusal, tmp_path, source, flag, words):
    (tmp_path / "a.c").write_text(source)
    find_compiler().run(["-fPIC", "-shared", flag, tmp_path / "a.c", "-o", tmp_path / "a.so"])
    assert words in refusal("kat", "check", "--library", tmp_path / "a.so")


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"", "not a readable ELF"), (b"\x7fELF\2\1", "not a readable ELF"), (b"!<arch>\n", "static")],
)
def test_other_files_are_refused(refusal, tmp_path, content, words):
    (tmp_path / "a.so").write_bytes(content)
    assert words in refusal("kat", "check", "--library", tmp_path / "a.so")


def test_a_truncated_library_is_refused(refusal, link, tmp_path):
    whole = link(TOY_MAYO).read_bytes()
    for length in (100, len(whole) // 2, len(whole) - 100):
        (tmp_path / "a.so").write_bytes(whole[:length])
        assert "not a readable ELF" in refusal("kat", "check", "--library", tmp_path / "a.so")


def test_bad_paths_and_options_are_refused(refusal, link, tmp_path):
    command = ("kat", "check", "--set", TOY_MAYO, "--library")
    assert "no such file" in refusal(*command, tmp_path / "absent.so")
    assert "not a file" in refusal(*command, tmp_path)
    assert "--timeout" in refusal(*command, link(TOY_MAYO), "--timeout", "nan")
    assert "number of records" in refusal(*command, link(TOY_MAYO), "--count", 0)


def test_a_bare_file_name_means_the_current_folder(cli, faulty, monkeypatch):
    library = Path(faulty(TOY_MAYO, "ignores_trailing_bytes"))
    monkeypatch.chdir(library.parent)
    outcome = cli("kat", "check", "--library", library.name, "--set", TOY_MAYO, "--quick")
    assert outcome.status == 1
    assert "(1) it accepts trailing-byte" in outcome.out
    assert outcome.out.endswith("9 passed, 6 failed, 2 with a warning, 0 skipped.\n")
