"""Vectors as people publish them, and vectors of sets that have no name."""

import json
import textwrap
from dataclasses import replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mayolab
from mayolab.kat import check_file
from mayolab.kat.dimensions import find_set
from mayolab.kat.reading_json import json_vectors
from mayolab.kat.vectors import Vector
from support import fuzz_readers
from support.backends import portable
from support.toy_sets import OTHER_TAIL, TOY_MAYO, TOY_UOV

SAMPLES = Path(__file__).with_name("samples")
signer_for = cache(portable)


def test_a_correct_file_of_an_unlisted_set_passes(cli):
    outcome = cli("kat", "check", SAMPLES / "other-n.rsp", "--backend", "portable")
    assert outcome.status == 0
    assert "n=70,m=64,o=8,k=9" in outcome.out


def test_no_code_is_blamed_for_a_set_that_does_not_fit(refusal, records_of, save):
    (mismatch,) = check_file(SAMPLES / "other-n.rsp", signer_for, "MAYO2-r1n").mismatches
    assert "valid under n=70,m=64,o=8,k=9" in mismatch.cause
    assert "its signature has 339 bytes, where MAYO2-r1n has 180" in mismatch.cause
    # With two bytes more, the signature is of no set at all.
    (record,) = records_of("MAYO2")
    other = replace(record, pk=record.pk[::-1], sm=b"\1\2" + record.sm, smlen=record.smlen + 2)
    message = refusal("kat", "check", save([other]), "--backend", "portable")
    assert "its signature has 188 bytes, where MAYO2-r2 has 186" in message
    (mismatch,) = check_file(save([other]), signer_for, "MAYO2").mismatches
    assert mismatch.cause.startswith("the record does not fit this set: its signature has 188")


@pytest.mark.parametrize(
    "description",
    [
        TOY_MAYO,
        TOY_UOV,
        *(
            pytest.param(each, marks=pytest.mark.slow)
            for each in (
                f"{TOY_MAYO},round=1",
                f"{TOY_MAYO},tail={OTHER_TAIL}",
                "n=19,m=7,q=256,keys=pkc-skc,aes_rounds=4",
                "n=30,m=20,o=5,k=5,round=3",
                "n=70,m=56,o=6,k=10",
                "n=90,m=70,o=9,k=8,digest_bytes=64,salt_bytes=20",
                "n=50,m=20,q=16,keys=pkc",
            )
        ),
    ],
)
def test_the_dimensions_are_found_from_one_signature(description):
    signer = signer_for(description)
    pk, sk = signer.keygen(bytes(signer.params.seed_bytes))
    sig = signer.sign(sk, b"mayo", bytes(signer.params.salt_bytes))
    vector = Vector(pk=pk, sk=sk, msg=b"mayo", sig=sig)
    assert find_set(vector, signer_for) == signer.params
    assert find_set(replace(vector, msg=b"mayO"), signer_for) is None


def test_another_f_is_named(records_of, save):
    path = save(records_of("n=86,m=78,o=8,k=10,tail=11.6.10.1"))
    result = check_file(path, signer_for)
    assert result.sets[0].name == "MAYO1-r2"
    assert "another f(z), whose tail is 11.6.10.1, not 8.1.1.0" in result.mismatches[0].cause


def test_uov_round_1_is_named_and_checked(cli, save):
    path = SAMPLES / "uov-round-1.rsp"
    arguments = ("kat", "check", "--own-inputs", "--backend", "portable")
    outcome = cli(*arguments, path)
    assert outcome.status == 0
    assert "UOV's round 1, in which a 48-byte secret key" in outcome.out
    assert "the signature verifies; signing gives the same bytes" in outcome.out
    as_round_2 = cli(*arguments, path, "--set", "UOV-Ip-pkc-skc")
    assert (as_round_2.status, "UOV's round 1" in as_round_2.out) == (1, True)
    for field in ("pk", "sk", "sm"):
        head, line, rest = path.read_text().partition(f"\n{field} = ")
        changed = rest[:50] + ("1" if rest[50] == "0" else "0") + rest[51:]
        outcome = cli(*arguments, save(head + line + changed))
        assert (outcome.status, f"record 0: {field}" in outcome.out) == (1, True)


@pytest.mark.parametrize("name", ["detached.txt", "detached.json"])
@pytest.mark.parametrize("options", [(), ("--set", "MAYO1", "--own-inputs")])
def test_detached_samples(cli, name, options):
    outcome = cli("kat", "check", SAMPLES / name, "--backend", "portable", *options)
    assert outcome.status == 0
    assert "MAYO1-r2" in outcome.out
    assert "the key pair matches; the signature verifies" in outcome.out


@pytest.fixture(params=[TOY_MAYO, TOY_UOV])
def rows(request):
    """Two vectors under one key, and their set."""
    signer = signer_for(request.param)
    seed, randomness = bytes(signer.params.seed_bytes), b"\7" * signer.params.salt_bytes
    pk, sk = signer.keygen(seed)
    fields = [
        {"seed": seed, "pk": pk, "sk": sk, "msg": message, "rnd": randomness}
        | {"sig": signer.sign(sk, message, randomness)}
        for message in (b"", b"mayo")
    ]
    return signer.params, [{name: value.hex() for name, value in row.items()} for row in fields]


def lines(row, **names):
    return "".join(f"{name}: {row[field]}\n" for field, name in names.items())


SHAPES = {
    "long names": lambda rows: (
        "Signature: MAYO or UOV\n[vectors]\n"
        + "\n".join(
            lines(row, sk="Private Key", pk="public_key", msg="Message", sig="SIGNATURE")
            for row in rows
        )
    ),
    "one key": lambda rows: (
        lines(rows[0], pk="pk")
        + "".join(
            f"count = {i}\n" + lines(row, msg="msg", sig="sig") for i, row in enumerate(rows, 1)
        )
    ),
    "wrapped hex": lambda rows: "".join(
        f"{name} =\n{textwrap.fill(row[name], 64)}\n"
        for row in rows
        for name in ("pk", "msg", "sig")
    ),
    "json lines": lambda rows: "\n".join(map(json.dumps, rows)),
    "json by name": lambda rows: json.dumps({"first": rows[0], "second": rows[1]}, indent=1),
    "lists of bytes": lambda rows: json.dumps(
        [{name: list(bytes.fromhex(value)) for name, value in row.items()} for row in rows]
    ),
    "groups": lambda rows: json.dumps(
        {
            "algorithm": "MAYO",
            "testGroups": [
                {
                    "publicKey": {"pk": rows[0]["pk"], "type": "raw"},
                    "tests": [
                        {"tcId": 7, "message": row["msg"], "signature": row["sig"], "flags": []}
                        for row in rows
                    ],
                }
            ],
        }
    ),
}


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_each_shape_passes_unless_a_signature_is_wrong(save, rows, shape):
    params, good = rows
    result = check_file(save(shape(good)), signer_for)
    assert (result.passed, result.records, result.sets[0]) == (True, 2, params)
    bad = [good[0], good[1] | {"sig": good[0]["sig"]}]
    (mismatch,) = check_file(save(shape(bad)), signer_for).mismatches
    assert (mismatch.record, mismatch.field) == (1, "sig")


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"result": "invalid"}, "valid"),
        ({"siglen": 3}, "siglen"),
        ({"rnd": "00"}, "randomness"),
        ({"sk": "00"}, "sk"),
        ({"msg": "00"}, "sig"),
        ({"msg": "00", "testPassed": False}, None),
    ],
)
def test_every_field_is_checked(save, rows, change, field):
    params, (first, second) = rows
    result = check_file(save(json.dumps([first, second | change])), signer_for, params)
    assert [mismatch.field for mismatch in result.mismatches] == [field] * bool(field)


def test_other_randomness_fails_though_the_signature_is_valid(save, rows):
    params, (row, _) = rows
    path = save(json.dumps(row | {"rnd": row["rnd"].replace("7", "8"), "context": "00"}))
    result = check_file(path, signer_for, params)
    assert result.mismatches[0].cause.startswith("it is valid, but not")
    assert "not checked: 'context'" in result.notes[0]


def test_a_shared_key_is_held_once():
    (first, second), _ = json_vectors({"pk": "00" * 99, "tests": [{"msg": "", "sig": "00"}] * 2})
    assert first.pk is second.pk


def test_no_cut_within_a_detached_vector_passes(save):
    signer = signer_for("n=21,m=14,o=5,k=3")
    pk, sk = signer.keygen(bytes(24))
    text = f"msg = 00\nsig = {signer.sign(sk, bytes(1)).hex()}\npk = {pk.hex()}\nsk = {sk.hex()}\n"
    passing = []
    for end in range(len(text) + 1, 2 * len(text), 3):
        try:
            passing += [end] * check_file(save((2 * text)[:end]), signer_for, signer.params).passed
        except mayolab.InputError:
            continue
    assert set(passing) <= {2 * len(text) - 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[]", "no object in it"),
        ('{"pk": "00", "msg": "00"}', "vector 0 has no signature"),
        ('{"pk": "00", "msg": "hello", "sig": "00"}', "msg of vector 0 holds 'h'"),
        ('{"pk": "00", "publicKey": "01", "msg": "", "sig": "00"}', "two values for 'pk'"),
        ('{"pk": "00", "msg": "", "sig": "00", "valid": false}', "every vector is marked invalid"),
        ('{"pk": "00", "msg": "", "sig": "00", "result": "acceptable"}', "neither true nor false"),
        ("[" * 100 + "]" * 100, "limited to 16 levels"),
        ("[" + "[]," * 2**21 + "[]]", "limited to 4,194,304 values"),
        ("sk = 00\nmsg = 00\nsig = 00\n", "give it with --set"),
    ],
    ids=lambda value: value[:30],
)
def test_what_proves_nothing_is_refused(refusal, save, content, cause):
    assert cause in refusal("kat", "check", save(content))


def test_every_input_has_an_entry_in_json_and_in_junit(cli, records_of, save, tmp_path):
    (record,) = records_of("MAYO2")
    good, bad = save([record], "good"), save([replace(record, smlen=1)], "bad <&\x1b")
    unknown = save([replace(record, pk=b"\1", sm=b"\2" * 40)], "unknown")
    inputs = [good, unknown, good, bad, tmp_path / "missing", tmp_path]
    outcome = cli("kat", "check", *inputs, "--format", "json", "--junit", tmp_path / "report.xml")
    assert outcome.status == 2
    assert [(row["file"], row["passed"], bool(row["error"])) for row in outcome.json()] == [
        (str(path), path == good, path not in (good, bad)) for path in inputs
    ]
    (suite,) = ElementTree.parse(tmp_path / "report.xml").getroot()
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["6", "1", "3"]
    assert "smlen is wrong" in suite[3].find("failure").get("message")


@given(data=st.data())
def test_a_damaged_file_passes_only_if_it_is_still_right(tmp_path_factory, data):
    seed = data.draw(st.sampled_from(fuzz_readers.vector_seeds()))
    start, lost = data.draw(st.integers(0, len(seed))), data.draw(st.integers(0, 60))
    damaged = seed[:start] + data.draw(st.binary(max_size=2)) + seed[start + lost :]
    fuzz_readers.try_vectors(tmp_path_factory.getbasetemp() / "vectors", damaged)
