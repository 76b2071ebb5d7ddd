"""`keygen`, `sign` and `verify`, on other programs' keys and on our own."""

import base64
import errno
import os
import stat
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mayolab
from mayolab import InputError
from mayolab.kat.keys.identifiers import provider_oid, sets_under
from support import fuzz_readers
from support.toy_sets import TOY_MAYO, TOY_UOV

SAMPLES = Path(__file__).with_name("samples")
UNOFFICIAL = "n=96,m=64,o=16,k=4"
MAYO1_OID = bytes.fromhex("06062bce0f080103")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("message").write_bytes(b"hello")


def der(tag, *parts):
    """Written out here, so that our layout is compared with one that pyasn1 did not make."""
    body = b"".join(parts)
    size = len(body).to_bytes(-(-len(body).bit_length() // 8) or 1)
    return bytes([tag]) + (size if len(body) < 128 else bytes([128 + len(size)]) + size) + body


def private_key(content, *more, oid=MAYO1_OID):
    return der(0x30, der(2, bytes([bool(more)])), der(0x30, oid), der(4, content), *more)


def sign(key, *options):
    return "sign", "--secret-key", key, "--message", "message", "-o", "signature", *options


def verify(key, *options, signature="signature"):
    return "verify", "--public-key", key, "--message", "message", "--signature", signature, *options


def sample(name):
    Path("message").write_bytes((SAMPLES / name / "message.txt").read_bytes())
    return SAMPLES / name


@pytest.mark.parametrize(
    ("name", "found", "options"),
    [
        ("bc-1.87-mayo1", "MAYO1-r2", ()),
        ("bc-1.87-uov-ip-pkc-skc", "UOV-Ip-pkc-skc-r2", ()),
        ("pq-mayo-0.6.0-mayo1", "MAYO1-r2", ()),
        ("pq-mayo-0.6.0-mayo2", f"{UNOFFICIAL},round=2", ("--set", UNOFFICIAL)),
    ],
)
def test_each_sample_verifies_and_signs_again(cli, name, found, options):
    keys = sample(name)
    assert cli(*sign(keys / "private.der", *options)).status == 0
    for public_key in keys.glob("public.*"):
        for signature in (keys / "signature.bin", "signature"):
            outcome = cli(*verify(public_key, *options, "--format", "json", signature=signature))
            assert (outcome.status, outcome.json()[0]["set"]) == (0, found)
            assert "for research only" in outcome.err
    Path("message").write_bytes(b"another")
    outcome = cli(*verify(keys / "public.der", *options))
    assert (outcome.status, outcome.out.split()[0]) == (1, "INVALID")


def test_an_unofficial_set_under_an_official_oid_is_named(refusal):
    keys = sample("pq-mayo-0.6.0-mayo2")
    for arguments in (
        verify(keys / "public.der", signature=keys / "signature.bin"),
        sign(keys / "private.der"),
    ):
        message = refusal(*arguments)
        assert "unofficial set under" in message and f"--set {UNOFFICIAL}" in message
    assert not Path("signature").exists()


@pytest.mark.parametrize(
    ("description", "encoding"),
    [
        *(("MAYO1", encoding) for encoding in ("raw", "hex", "der", "pem")),
        ("UOV-Ip-pkc-skc", "pem"),
        (TOY_MAYO, "hex"),
        (TOY_UOV, "raw"),
        *(
            pytest.param(name, "der", marks=pytest.mark.slow)
            for name in ("MAYO3-r3", "MAYO1-r1n", "UOV-Ip-pkc-skc-r3", "UOV-Is-pkc", "UOV-V")
        ),
    ],
)
def test_our_keys_read_back(cli, description, encoding):
    arguments = ("--public-key", "pk", "--secret-key", "sk", "--encoding", encoding)
    outcome = cli("keygen", description, *arguments)
    assert (outcome.status, "for research only" in outcome.err) == (0, True)
    assert stat.S_IMODE(Path("sk").stat().st_mode) == 0o600
    options = () if encoding in ("der", "pem") else ("--set", description)
    assert cli(*sign("sk", *options)).status == 0
    (row,) = cli(*verify("pk", *options, "--format", "json")).json()
    assert (row["valid"], row["set"]) == (True, mayolab.parameter_set(description).name)


def test_we_write_the_layout_of_oqs_provider():
    mayolab.keygen("MAYO1", "pk.der", "sk.pem")
    first, *lines, last = Path("sk.pem").read_text().splitlines()
    assert (first, last) == ("-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----")
    assert max(map(len, lines)) == 64
    secret = base64.b64decode("".join(lines))
    pk, sk = mayolab.signer("MAYO1").keygen(secret[-1444:-1420])
    assert secret == private_key(der(4, sk + pk))
    assert Path("pk.der").read_bytes() == der(0x30, der(0x30, MAYO1_OID), der(3, b"\0" + pk))


@pytest.mark.parametrize(
    ("oid", "name"),
    [
        ("1.3.9999.8.5.1", "MAYO5-r1n"),
        ("1.3.9999.8.3.5", "MAYO3-r3"),
        ("1.3.6.1.4.1.22554.2.10.4", "MAYO5-r2"),
        ("1.3.9999.9.1.1", "UOV-Is-r2"),
        ("1.3.9999.9.7.1", "UOV-III-pkc-r2"),
        ("1.3.9999.9.10.1", "UOV-Ip-pkc-skc-r2"),
        ("1.3.6.1.4.1.22554.2.14.2", "UOV-Is-pkc-r2"),
        ("1.3.6.1.4.1.22554.2.14.10.2", "UOV-V-r2"),
        ("1.3.6.1.4.1.22554.2.14.9.3", "UOV-III-pkc-skc-r3"),
    ],
)
def test_object_identifiers(oid, name):
    assert sets_under(oid)[0].name == name
    assert (provider_oid(mayolab.parameter_set(name)) == oid) == oid.startswith("1.3.9999")


@pytest.fixture
def pair():
    pk, sk = mayolab.signer("MAYO1").keygen(bytes(range(24)))
    Path("pk").write_bytes(pk)
    return pk, sk


def pem(data):
    return b"-----BEGIN PRIVATE KEY-----\n%s-----END PRIVATE KEY-----\n" % base64.encodebytes(data)


LAYOUTS = {
    "no public key": lambda pk, sk: private_key(der(4, sk)),
    "not wrapped": lambda pk, sk: private_key(sk),
    "version 2": lambda pk, sk: private_key(der(4, sk), der(0xA0), der(0x81, b"\0" + pk)),
    "null parameters": lambda pk, sk: private_key(sk, oid=MAYO1_OID + der(5)),
    "old OID": lambda pk, sk: private_key(sk, oid=bytes.fromhex("060b2b0601040181b01a020a01")),
    "hex of DER": lambda pk, sk: private_key(sk).hex(":").upper().encode(),
    "titled PEM": lambda pk, sk: b"\xef\xbb\xbfMy key\n" + pem(private_key(sk)),
    "UTF-16 PEM": lambda pk, sk: (
        pem(private_key(sk)).decode().replace("\n", "\r\n").encode("utf-16")
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_other_layouts_sign(pair, layout):
    Path("sk").write_bytes(layout(*pair))
    assert mayolab.sign("sk", "message", "signature.hex").params.name == "MAYO1-r2"
    signature = bytes.fromhex(Path("signature.hex").read_text())
    assert mayolab.signer("MAYO1").verify(pair[0], b"hello", signature)
    assert mayolab.verify("pk", "message", "signature.hex")


REFUSED = {
    "give --set": lambda pk, sk: sk,
    "do not follow from its seed": lambda pk, sk: private_key(der(4, sk[::-1] + pk)),
    "not whole DER": lambda pk, sk: private_key(der(4, sk + pk))[:-1],
    "it holds a public key": lambda pk, sk: der(0x30, der(0x30, MAYO1_OID), der(3, b"\0" + pk)),
    "hybrid": lambda pk, sk: private_key(sk, oid=MAYO1_OID[:-1] + b"\4"),
    "not known as one of MAYO": lambda pk, sk: private_key(sk, oid=bytes.fromhex("06032b6570")),
    "UOV-Ip-pkc-skc-r2 or UOV-Ip-pkc-skc-r3": lambda pk, sk: private_key(
        der(4, bytes(32)), oid=bytes.fromhex("06062bce0f090a01")
    ),
    "no named set has such a key": lambda pk, sk: private_key(sk, der(0xA0, der(5) * 10**6)),
    "cut off": lambda pk, sk: pem(private_key(sk))[:-9],
    "more than one": lambda pk, sk: pem(private_key(sk)) * 2,
    "decrypt it": lambda pk, sk: pem(sk).replace(b"PRIVATE", b"ENCRYPTED PRIVATE"),
    "empty": lambda pk, sk: b"",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_an_unusable_secret_key_is_refused(refusal, pair, cause):
    Path("sk").write_bytes(REFUSED[cause](*pair))
    assert cause in refusal(*sign("sk"))


def test_a_key_does_not_sign_under_another_named_set(refusal, pair):
    Path("sk").write_bytes(private_key(pair[1]))
    assert "its OID says MAYO1-r2, not MAYO1-r3" in refusal(*sign("sk", "--set", "MAYO1-r3"))


def test_a_malformed_signature_is_invalid_and_explained(cli, pair):
    signature = mayolab.signer("MAYO1").sign(pair[1], b"hello")
    for changed, cause in ((signature + b"hello", "message is appended"), (b"", "has 0 bytes")):
        Path("signature").write_bytes(changed)
        outcome = cli(*verify("pk"))
        assert (outcome.status, cause in outcome.out) == (1, True)


def test_each_signature_is_fresh(pair):
    Path("sk").write_bytes(pair[1])
    for name in "ab":
        mayolab.sign("sk", "message", name, params="MAYO1")
    assert Path("a").read_bytes() != Path("b").read_bytes()


def test_nothing_is_overwritten_or_left(refusal):
    mayolab.keygen(TOY_MAYO, "pk", "sk")
    mayolab.keygen("MAYO1", "other.pub", "other.pem")
    Path("dangling").symlink_to("elsewhere")
    before = {path: path.is_file() and path.read_bytes() for path in Path().iterdir()}
    for public, secret in (("new", "sk"), ("sk", "new"), ("new", "dangling")):
        arguments = ("--public-key", public, "--secret-key", secret)
        assert "never overwritten" in refusal("keygen", TOY_MAYO, *arguments)
    assert "two different" in refusal("keygen", TOY_MAYO, "--public-key=a", "--secret-key=./a")
    assert "cannot write" in refusal("keygen", TOY_MAYO, "--public-key=no/a", "--secret-key=b")
    assert "has no OID" in refusal("keygen", TOY_MAYO, "--public-key=a", "--secret-key=b.pem")
    for output in ("sk", "other.pem", "message"):
        assert "overwrit" in refusal(*sign("sk")[:-1], output, "--set", TOY_MAYO)
    assert {path: path.is_file() and path.read_bytes() for path in Path().iterdir()} == before


def test_a_disk_without_hard_links_takes_a_secret_key(monkeypatch):
    link = os.link

    def refuse_for_secrets(source, target, **options):
        if Path(target).name == "sk":
            raise OSError(errno.EPERM, "no links")
        link(source, target, **options)

    monkeypatch.setattr(os, "link", refuse_for_secrets)
    mayolab.keygen(TOY_MAYO, "pk", "sk")
    assert (Path("sk").stat().st_size, stat.S_IMODE(Path("sk").stat().st_mode)) == (24, 0o600)


def test_a_message_past_the_limit_is_refused(refusal):
    mayolab.keygen(TOY_MAYO, "pk", "sk")
    os.truncate("message", 2**30 + 1)
    assert "limit of 1,073,741,824 bytes" in refusal(*sign("sk", "--set", TOY_MAYO))


def test_bytes_are_not_taken_for_a_path():
    with pytest.raises(InputError, match=r"mayolab\.signer"):
        mayolab.sign("sk", b"hello", "signature")


@given(data=st.data())
def test_a_damaged_key_is_refused_or_read_as_it_stands(tmp_path_factory, data):
    seed = data.draw(st.sampled_from(fuzz_readers.key_seeds()))
    start = data.draw(st.integers(0, min(60, len(seed))))
    damaged = seed[:start] + data.draw(st.binary(max_size=3)) + seed[start + 1 :]
    fuzz_readers.try_key(tmp_path_factory.getbasetemp() / "key", damaged)
