"""Exports for liboqs and pqm4, built against stand-ins for those libraries' calls."""

import ctypes
import hashlib
import json
import re
from pathlib import Path

import pytest
from Crypto.Cipher import AES

import mayolab
from mayolab.c_bridge.build import find_compiler
from mayolab.kat import published_digests
from support.backends import portable
from support.toy_sets import TOY_UOV

HEADERS = ["randombytes.h", "fips202.h", "aes-publicinputs.h"]
HEADERS += [f"oqs/{name}.h" for name in ("aes", "common", "oqsconfig", "rand", "sha3")]
# As in stand_in_library.h.
RANDOM, INIT, ABSORB, FINALIZE, SQUEEZE, CLONE, RELEASE, LOAD_KEY, ENCRYPT = range(9)
CALL = ctypes.CFUNCTYPE(None, ctypes.c_int, *[ctypes.c_void_p] * 3, ctypes.c_size_t)


class StandIn:
    """A library's primitives. `started` counts the contexts that have not been released."""

    def __init__(self):
        self.contexts, self.used, self.started = {}, set(), 0

    def __call__(self, what, context, source, out, size):
        self.used.add(what)
        self.started += (what in (INIT, LOAD_KEY)) - (what == RELEASE)
        if what == INIT:
            self.contexts[context] = hashlib.shake_256()
        elif what == LOAD_KEY:
            self.contexts[context] = AES.new(ctypes.string_at(source, size), AES.MODE_ECB)
        elif what == ABSORB:
            self.contexts[context].update(ctypes.string_at(source, size))
        elif what == CLONE:
            self.contexts[context] = self.contexts[source].copy()
        elif what == SQUEEZE:
            ctypes.memmove(out, self.contexts[context].digest(size), size)
        elif what == ENCRYPT:
            ctypes.memmove(
                out, self.contexts[context].encrypt(ctypes.string_at(source, size)), size
            )
        elif what == RANDOM:
            ctypes.memset(out, 7, size)


@pytest.mark.parametrize(
    ("description", "layout", "folder", "prefix"),
    [
        ("n=21,m=14,o=5,k=3,round=3", "pqm4", "mupq/crypto_sign/my-set/opt", ""),
        (TOY_UOV, "liboqs", "my-set/portable", "oqs_my_set_portable_"),
    ],
)
def test_the_code_signs_with_the_librarys_primitives(description, layout, folder, prefix, tmp_path):
    reference = portable(description)
    named = f"{description},level=1,name=My.Set"
    mayolab.export(named, tmp_path, layout=layout, backends="portable")
    (tmp_path / "oqs").mkdir()
    for name in HEADERS:
        (tmp_path / name).write_text('#include "stand_in_library.h"\n')
    flags = [
        "-Wall",
        "-Wextra",
        "-Wshadow",
        "-Werror",
        f"-I{tmp_path}",
        f"-I{Path(__file__).parent}",
    ]
    sources = (tmp_path / folder).glob("*.[cS]")
    find_compiler().run([*flags, "-O1", "-fPIC", "-shared", *sources, "-o", tmp_path / "set.so"])
    library, primitives = ctypes.CDLL(str(tmp_path / "set.so")), StandIn()
    callback = CALL(primitives)
    ctypes.c_void_p.in_dll(library, "stand_in").value = ctypes.cast(callback, ctypes.c_void_p).value

    def call(name, *arguments):
        return getattr(library, f"{prefix}crypto_sign{name}")(*arguments)

    keys = reference.keygen(b"\7" * reference.params.seed_bytes)
    signed = reference.sign_attached(keys[1], b"hello", b"\7" * reference.params.salt_bytes)
    pk, sk, sm = (ctypes.create_string_buffer(len(each)) for each in (*keys, signed))
    sm[:5], length = b"hello", ctypes.c_size_t()
    assert call("_keypair", pk, sk) == 0
    # In place, as pqm4 calls them.
    assert call("", sm, ctypes.byref(length), sm, ctypes.c_size_t(5), sk) == 0
    assert (pk.raw, sk.raw, sm.raw) == (*keys, signed)
    assert call("_open", sm, ctypes.byref(length), sm, length, pk) == 0
    assert sm[: length.value] == b"hello"
    assert {SQUEEZE, ENCRYPT} <= primitives.used and primitives.started == 0


def test_the_meta_file_has_the_published_digests_and_names_what_is_there(cli, tmp_path):
    yaml = pytest.importorskip("yaml")
    assert cli("export", "MAYO2", "--layout", "liboqs", "--prefix", "P", "-o", tmp_path).status == 0
    meta = yaml.safe_load((tmp_path / "META/MAYO2-r2_META.yml").read_text())
    published = published_digests()["MAYO2-r2"]
    assert meta["nistkat-sha256"] == published.single
    kats = json.loads((tmp_path / "mayo2-r2/kats.json").read_text())
    assert kats == {"MAYO2-r2": {"single": published.single, "all": published.all}}
    lengths = [meta[f"length-{what}"] for what in ("public-key", "secret-key", "signature")]
    assert (lengths, meta["claimed-nist-level"]) == ([4912, 24, 186], 1)
    assert [each["name"] for each in meta["implementations"]] == ["portable", "avx2", "neon"]
    for each in meta["implementations"]:
        files = {path.name: path.read_text() for path in (tmp_path / each["folder_name"]).iterdir()}
        assert sorted(files) == each["sources"].split()
        assert each["signature_verify"] == f"P_{each['name']}_crypto_sign_verify"
        assert f"int {each['signature_verify']}(" in files["api.c"]
        assert not re.search(r"\b(malloc|free)\(", "".join(files.values()))
        assert ("supported_platforms" in each) == (each["name"] != "portable")
    entries = yaml.safe_load((tmp_path / "mayo2-r2/copy_from_upstream.yml").read_text())
    assert entries["sigs"][0]["schemes"][0]["signed_msg_order"] == "sig_then_msg"


def test_pqm4_is_given_only_two_files_to_compile(tmp_path):
    written = mayolab.export(TOY_UOV, tmp_path, layout="pqm4", backends="m4")
    folder = tmp_path / "crypto_sign/uov-27-11-256-r2/m4f"
    assert {path for path in written if path.suffix in (".c", ".S", ".s")} == {
        folder / "api.c",
        folder / "uov.c",
    }
    included = re.findall(r'\.include \\"(.*?)\\"', (folder / "m4_core.h").read_text())
    assert len(included) == 2 and all((folder / name).exists() for name in included)
    assert "long long" not in (folder / "api.h").read_text()
