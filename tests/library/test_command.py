"""`kat check --command`: the protocol, our adapters, and programs that misbehave."""

import shlex
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import psutil
import pytest

from mayolab import kat
from mayolab.c_bridge.build import find_compiler
from support.findings import failed, not_passed
from support.toy_sets import TOY_MAYO, TOY_UOV

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the ports are ELF libraries")


def filled_in(language, code):
    head, marker, rest = kat.adapter(language).partition("--- Your code starts here.\n")
    return head + marker + code + rest[rest.rindex("\n", 0, rest.index("--- Your code ends")) :]


@pytest.fixture(scope="session")
def c_port(link):
    """Our C adapter around a library."""

    def build(description=TOY_MAYO, library=None):
        library = library or link(description)
        source, program = library.with_suffix(".c"), library.with_suffix("")
        source.write_text(kat.adapter("c"))
        flags = ["-Wall", "-Wextra", "-Werror", f"-I{library.parent}"]
        find_compiler().run([*flags, source, library, "-o", program])
        return str(program)

    return build


@pytest.fixture(scope="session")
def port(c_port):
    return c_port()


def shell(script):
    return shlex.join(["sh", "-c", script])


def test_the_c_adapter_passes_every_check(check, port, c_port):
    rows = check(port)
    assert (len(rows), not_passed(rows)) == (13, {})
    assert rows["known answers"]["detail"] == "NIST's records, byte for byte"
    assert not_passed(check(c_port(TOY_UOV), description=TOY_UOV)) == {}


def test_a_program_that_accepts_trailing_bytes_fails(cli, c_port, faulty, tmp_path):
    program = c_port(library=faulty(TOY_MAYO, "ignores_trailing_bytes"))
    arguments = ("--command", program, "--set", TOY_MAYO, "--quick")
    assert cli("kat", "check", *arguments, "--junit", tmp_path / "a.xml").status == 1
    (suite,) = ElementTree.parse(tmp_path / "a.xml").getroot()
    failures = {case.get("name"): case[0].text for case in suite.findall("testcase[failure]")}
    assert (suite.get("tests"), suite.get("failures")) == ("13", "3")
    assert "accepts trailing-byte" in failures["invalid vectors"]


@pytest.mark.slow
def test_a_program_of_another_set_is_told_which(check, port):
    rows = check(port, description=f"{TOY_MAYO},round=1")
    assert f"implements {TOY_MAYO},round=2, not" in rows["identity"]["detail"]
    rows = check(port, description="n=21,m=14,o=5,k=3")
    assert "its public key has 448 bytes" in rows["identity"]["detail"]


PYTHON_PORT = f"""
import mayolab
signer = mayolab.signer("{TOY_MAYO}", "portable")
keygen, sign, verify = signer.keygen, signer.sign, signer.verify
def unsupported(*_):
    raise NotImplementedError
"""
CANNOT_SIGN = dict.fromkeys(("it signs, we verify", "vinegar"), "skipped") | {
    "edge vectors": "warning"
}


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        ("", {}),
        (
            "keygen, sign = lambda _: signer.keygen(), lambda key, m, _: signer.sign(key, m)",
            {"randomness": "warning", "known answers": "skipped"},
        ),
        ("sign = lambda key, m, _: signer.sign(key, m, bytes(24))", {"randomness": "warning"}),
        (
            "keygen = sign = unsupported",
            dict.fromkeys(("randomness", "keys", "known answers"), "skipped") | CANNOT_SIGN,
        ),
        ("keygen = sign = verify = unsupported", {"identity": "fail"}),
        ("sign = lambda key, m, r: signer.sign(key, m, r) + m", {"identity": "fail"}),
    ],
)
def test_the_python_adapter_with_whole_and_partial_ports(check, tmp_path, change, outcome):
    (tmp_path / "a port.py").write_text(filled_in("python", PYTHON_PORT + change))
    rows = check(shlex.join([sys.executable, str(tmp_path / "a port.py")]))
    assert not_passed(rows) == outcome
    assert ("message is appended" in rows["identity"]["detail"]) == change.endswith("+ m")


# For each language: its file, its compiler, how to build and run, and a port that echoes.
ECHOES = {
    "rust": (
        "adapter.rs",
        "rustc",
        "rustc --edition 2021 -D warnings adapter.rs && ./adapter",
        """fn keygen(seed: &[u8]) -> Answer<(Vec<u8>, Vec<u8>)> { Ok(Some((seed.into(), vec![]))) }
        fn sign(k: &[u8], m: &[u8], r: &[u8]) -> Answer<Vec<u8>> {
            if k.is_empty() { Err("no\\nkey")? } Ok(Some([k, m, r].concat())) }
        fn verify(_: &[u8], m: &[u8], s: &[u8]) -> Answer<bool> { Ok(Some(m == s)) }""",
    ),
    "go": (
        "adapter.go",
        "go",
        "go run adapter.go",
        """func keygen(seed []byte) ([]byte, []byte, error) { return seed, nil, nil }
        func sign(k, m, r []byte) ([]byte, error) {
            if len(k) == 0 { return nil, errors.New("no\\nkey") }
            return append(append(k, m...), r...), nil }
        func verify(_, m, s []byte) (bool, error) { return string(m) == string(s), nil }""",
    ),
    "java": (
        "Adapter.java",
        "javac",
        "java -XX:TieredStopAtLevel=1 Adapter.java",
        """static byte[][] keygen(byte[] seed) { return new byte[][] {seed, {}}; }
        static byte[] sign(byte[] k, byte[] m, byte[] r) throws Exception {
            if (k.length == 0) throw new Exception("no\\nkey");
            return java.nio.ByteBuffer.allocate(k.length + m.length + r.length)
                .put(k).put(m).put(r).array(); }
        static boolean verify(byte[] k, byte[] m, byte[] s) {
            return java.util.Arrays.equals(m, s); }
        """,
    ),
}


@pytest.mark.parametrize("is_filled_in", [True, pytest.param(False, marks=pytest.mark.slow)])
@pytest.mark.parametrize("language", ["rust", "java", pytest.param("go", marks=pytest.mark.slow)])
def test_the_other_adapters_speak_the_protocol(tmp_path, language, is_filled_in):
    name, compiler, script, code = ECHOES[language]
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    (tmp_path / name).write_text(
        filled_in(language, code) if is_filled_in else kat.adapter(language)
    )
    long = "ab" * 100_000
    requests = (
        f"keygen 00fF\nsign 01 - {long}\nverify 00 - -\nverify 00 01 -\nsign - 00 00\nnew 00\n"
    )
    ran = subprocess.run(script, shell=True, cwd=tmp_path, input=requests, text=True, stdout=-1)
    answers = ran.stdout.splitlines()
    if is_filled_in:
        assert answers[:4] + answers[5:] == ["00ff -", f"01{long}", "1", "0", "unsupported"]
        assert answers[4].startswith("error ") and answers[4].endswith("no key")
    else:
        assert answers == ["unsupported"] * 6


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo Welcome; exec {port}", "keygen answered 'Welcome', not 2 fields of hex"),
        ("echo oops >&2; exit 3", "exit status 3 (its last output: 'oops')"),
        ("kill -SEGV $$", "crashed with SIGSEGV"),
        ("echo error no entropy; cat", "answered 'error no entropy'"),
        ("tr -d '\\n' < /dev/zero", "a line of over 16,777,216 bytes"),
        ("yes >&2", "printed more than 16 MiB"),
        ("for i in $(seq 300); do sleep {mark} & done; wait", "started more than 256 processes"),
        ("setsid sleep {mark} & exit 1", "exit status 1"),
    ],
)
def test_a_program_that_misbehaves_fails_and_leaves_nothing(check, port, script, words):
    mark = f"600.{psutil.Process().pid}"
    rows = check(shell(script.format(port=port, mark=mark)))
    assert failed(rows) == ["identity"]
    assert words in rows["identity"]["detail"]
    assert not [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", mark]]


@pytest.mark.parametrize("script", ["sleep 600", "exec >&-; sleep 600", "printf 00; sleep 600"])
def test_a_program_that_never_answers_is_stopped(check, script):
    assert "keygen hung" in check(shell(script), "--timeout", 0.3)["identity"]["detail"]


def test_a_command_that_cannot_run_is_refused_and_has_an_entry(cli, refusal, port):
    command = ("kat", "check", "--set", TOY_MAYO, "--command")
    assert "no such executable" in refusal(*command, "./absent --flag")
    assert "empty" in refusal(*command, " ")
    assert "cannot split" in refusal(*command, "'open")
    assert "needs --set" in refusal("kat", "check", "--command", port)
    outcome = cli(*command, "./absent", "--format", "json")
    assert (outcome.status, outcome.json()[0]["result"]) == (2, "error")


def test_an_adapter_never_overwrites_its_users_code(cli, refusal, tmp_path):
    assert cli("kat", "adapter", "Rust", "-o", tmp_path / "a.rs").status == 0
    assert (tmp_path / "a.rs").read_text() == cli("kat", "adapter", "rust").out
    assert "exists already" in refusal("kat", "adapter", "go", "-o", tmp_path / "a.rs")
