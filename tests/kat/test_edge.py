import json

import pytest

from mayolab.kat import edge_vectors
from mayolab.kat.edge import check_edge_vectors
from support.backends import portable

TOY = "n=21,m=14,o=5,k=3"
UOV_TOY = "n=19,m=7,q=256,keys=pkc-skc,aes_rounds=4"
OTHERS_WITH_A_RETRY = ("MAYO1-r2", "MAYO3-r2", "MAYO5-r2", "MAYO2-r3", "MAYO5-r3", "UOV-Is")


def caught(description, method, make_bug):
    """The cases that fail when one method of a sound signer is replaced."""
    signer = portable(description)
    vectors = edge_vectors(signer)
    assert check_edge_vectors(vectors, signer) == ()
    setattr(signer, method, make_bug(getattr(signer, method), signer.params))
    return {vectors.cases[fault.record].name for fault in check_edge_vectors(vectors, signer)}


def test_ignoring_the_spare_nibble_is_caught():
    def bug(verify, params):
        def lenient(key, message, signature, expanded):
            changed = bytearray(signature)
            changed[-params.salt_bytes - 1] &= 15
            return verify(key, message, bytes(changed), expanded)

        return lenient

    assert caught(TOY, "_verify", bug) == {f"spare-nibble-bit-{bit}" for bit in range(4)}


@pytest.mark.parametrize("description", [TOY, UOV_TOY])
def test_ignoring_trailing_bytes_is_caught(description):
    def bug(verify, params):
        return lambda key, message, sig: verify(key, message, sig[: params.sizes.signature])

    assert caught(description, "verify", bug) == {"trailing-byte", "signature-twice"}


def test_a_message_read_as_a_c_string_is_caught():
    def bug(sign, _):
        return lambda key, message, randomness: sign(key, message.partition(b"\0")[0], randomness)

    assert "zero-bytes" in caught(TOY, "sign", bug)


@pytest.mark.parametrize(
    "name",
    [
        *("MAYO2-r2", "MAYO3-r3", "MAYO1-r3", "UOV-Ip-pkc-skc"),
        *(pytest.param(name, marks=pytest.mark.slow) for name in OTHERS_WITH_A_RETRY),
    ],
)
def test_named_sets_have_a_retry(name):
    cases = {case.name: case for case in edge_vectors(portable(name)).cases}
    assert cases["one-retry"].attempts == 2
    assert cases["empty-message"].message == b""


def test_a_retry_out_of_reach_is_reported():
    omitted = edge_vectors(portable("MAYO2-r1n")).omitted
    assert omitted[0] == "one-retry: one signature in 6.4e+10 takes 2 attempts"


def test_a_tiny_set_has_no_case_that_verifies_by_chance():
    signer = portable("n=4,m=2,o=2,k=1")
    assert check_edge_vectors(edge_vectors(signer), signer) == ()


@pytest.fixture
def document(cli, tmp_path):
    assert cli("kat", "generate", TOY, "-o", tmp_path / "edge.json").status == 0
    return json.loads((tmp_path / "edge.json").read_text())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, 4])
def test_the_file_checks_however_it_is_saved(cli, save, document, encoding, indent):
    text = json.dumps(document, indent=indent, sort_keys=True).replace("\n", "\r\n")
    (row,) = cli("kat", "check", save(text.encode(encoding)), "--format", "json").json()
    assert (row["passed"], row["kind"], row["records"]) == (True, "edge", len(document["cases"]))


@pytest.mark.parametrize(
    ("index", "change", "field"),
    [
        (0, {"message": "00"}, "signature"),
        (0, {"attempts": 9}, "attempts"),
        (0, {"valid": False}, "valid"),
    ],
)
def test_an_altered_case_fails(cli, save, document, index, change, field):
    document["cases"][index] |= change
    outcome = cli("kat", "check", save(json.dumps(document)), "--format", "json")
    assert outcome.status == 1
    assert [fault["field"] for fault in outcome.json()[0]["mismatches"]] == [field]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "format"),
        ({"version": 2}, "version 1"),
        ({"cases": []}, "no cases"),
        ({"cases": [3]}, "case 0 is not an object"),
        ({"cases": [{"valid": "yes"}]}, "case 0: valid must be"),
        ({"seed": "xyz"}, "seed is not"),
        ({"seed": "00"}, "24 bytes"),
        ({"set": "MAYO9"}, "unknown parameter set"),
    ],
)
def test_a_malformed_file_is_refused(refusal, save, document, change, cause):
    assert cause in refusal("kat", "check", save(json.dumps(document | change)))


def test_a_cut_off_file_is_refused(refusal, save, document):
    assert "not valid JSON" in refusal("kat", "check", save(json.dumps(document)[:-9]))


def test_the_vectors_of_a_set_with_its_own_name_read_back(cli, tmp_path):
    cli("kat", "generate", f"{TOY},round=3,name=My_Set", "-o", tmp_path / "edge.json")
    assert cli("kat", "check", tmp_path / "edge.json").out.split()[:3:2] == ["PASS", "My_Set,"]
