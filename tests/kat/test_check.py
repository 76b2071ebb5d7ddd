"""Reading files, finding their set, and never passing a damaged one."""

import re
from dataclasses import replace
from functools import cache

import pytest

from mayolab import InputError
from mayolab.kat import Request, check_file, reading
from mayolab.kat.records import FIELDS, answer
from support.backends import portable

TOY = "n=21,m=14,o=5,k=3"
signer_for = cache(portable)

RESAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "bom, no header": lambda text: "\ufeff" + text.partition("\n\n")[2],
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "lower case": str.lower,
    "upper case": str.upper,
    "no header": lambda text: text.partition("\n\n")[2],
    "wrong header": lambda text: text.replace("title", "MAYO_5"),
    "title": lambda text: "Vectors of n=81, caf\xe9\n".encode("latin-1") + text.encode(),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \t\n\n"),
    "no blank lines": lambda text: text.replace("\n\n", "\n").rstrip(),
    "no spaces": lambda text: text.replace(" = ", "="),
    "colons": lambda text: text.replace(" = ", ":\t"),
    "comments": lambda text: text.replace("count", "# next\ncount"),
    "end-of-file mark": lambda text: text + "\x1a",
}


def passes(path, params=None):
    try:
        return check_file(path, signer_for, params).passed
    except InputError:
        return False


@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
def test_the_verdict_does_not_depend_on_how_the_file_was_saved(records_of, save, resave):
    good = records_of("MAYO2", 2)
    bad = [good[0], replace(good[1], sm=good[1].sm[:-1] + b"\0")]
    for records, passed in ((good, True), (bad, False)):
        clean = check_file(save(records), signer_for)
        assert (clean.passed, clean.records, clean.sets[0].name) == (passed, 2, "MAYO2-r2")
        assert check_file(save(resave(save(records).read_text())), signer_for) == clean


def test_no_cut_within_a_record_passes(records_of, save):
    first, second = (record.text() for record in records_of(TOY, 2))
    text = first + "\n" + second
    passing = [end for end in range(len(text) + 1) if passes(save(text[:end]), TOY)]
    assert passing == [len(first) - 1, len(first), len(first) + 1, len(text) - 1, len(text)]


def test_no_altered_character_passes(records_of, save):
    text = records_of(TOY)[0].text()
    assert passes(save(text), TOY)
    for place in re.finditer(r"\S", text):
        other = "1" if place[0] == "0" else "0"
        assert not passes(save(text[: place.start()] + other + text[place.end() :]), TOY), place


@pytest.mark.parametrize("position", [0, 1])
@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("own_inputs", [False, True])
def test_an_altered_field_is_named(records_of, save, position, field, own_inputs):
    records = records_of("MAYO3-r3", 2)
    value = getattr(records[position], field)
    value = value + 1 if isinstance(value, int) else value[:7] + bytes([value[7] ^ 4]) + value[8:]
    records[position] = replace(records[position], **{field: value})
    result = check_file(save(records), signer_for, own_inputs=own_inputs)
    (mismatch,) = result.mismatches
    assert (result.sets[0].name, result.records, mismatch.record) == ("MAYO3-r3", 2, position)
    if not (own_inputs and field in ("seed", "msg")):
        assert (mismatch.field, mismatch.byte) == (field, None if isinstance(value, int) else 7)


@pytest.mark.parametrize("order", [[0, 2], [0, 0], [1, 0], [1]])
def test_missing_repeated_and_reordered_records_fail(records_of, save, order):
    records = records_of(TOY, 3)
    result = check_file(save([records[index] for index in order]), signer_for, TOY)
    assert result.mismatches[0].field == "count"


def test_other_inputs_pass_only_on_request(save):
    path = save([answer(portable(TOY), Request(0, bytes(48), b""))])
    assert "msg = 00\n" in path.read_text()
    assert "--own-inputs" in check_file(path, signer_for, TOY).mismatches[0].cause
    assert check_file(path, signer_for, TOY, own_inputs=True).passed


@pytest.mark.parametrize(
    "names",
    [
        "MAYO2-r1",
        "MAYO2-r1n",
        "MAYO3-r2",
        "MAYO3-r3",
        "UOV-Ip-pkc-skc-r2",
        "UOV-Ip-pkc-skc-aes4-r2",
        "UOV-Is-pkc-skc-r2 UOV-Is-pkc-skc-r3",
    ],
)
def test_the_set_is_found_from_the_bytes(records_of, save, names):
    result = check_file(save(records_of(names.split()[0])), signer_for)
    assert result.passed
    assert [params.name for params in result.sets] == names.split()


@pytest.mark.slow
def test_official_files(outside_vectors):
    paths = sorted((outside_vectors / "rsp").glob("*.rsp"))
    assert paths
    for path in paths:
        name, _, first = path.stem.partition(".first")
        result = check_file(path, signer_for)
        assert (result.passed, result.sets[0].name) == (True, name)
        assert result.records == int(first or 100)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no records"),
        ("# MAYO_1\n\n", "holds no records"),
        (b"\x7fELF\0\0", "not a text file"),
        ("```json\n{}", "nothing before it"),
        ("prose\n" * 200, "is this a KAT file"),
        ("\n" * 20_000, "empty lines"),
        ("count = 0\nseed = 00\n", "line 2: record 0 has no mlen; the file is cut off"),
        ("count = 0\nseed = 0G\n", "line 2: seed of record 0 holds 'G'"),
        ("count = 0\nseed = 000\n", "cut off within a byte"),
        ("count = -1\n", "not a number"),
        ("count = 0\nseed = 00\nseed = 00\n", "second seed"),
        ("count = 0\nsalt = 00\n", "not a field"),
        (Request(0, bytes(48), b"m").text(), "request (.req) file"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_is_not_a_kat_file_is_refused(refusal, save, content, cause):
    assert cause in refusal("kat", "check", save(content))


def test_limits(refusal, save, records_of, monkeypatch):
    monkeypatch.setattr(reading, "MAX_LINE_CHARACTERS", 5000)
    monkeypatch.setattr(reading, "MAX_RECORDS", 2)
    assert "limited to 5,000" in refusal("kat", "check", save("pk = " + "00" * 9000))
    assert "limited to 2 records" in refusal("kat", "check", save(records_of(TOY, 3)), "--set", TOY)


def test_an_unknown_size_asks_for_the_set(refusal, save, records_of):
    (record,) = records_of(TOY)
    assert "--set" in refusal("kat", "check", save([replace(record, pk=record.pk[::-1])]))
