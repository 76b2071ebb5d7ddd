import hashlib
import os
import sys

import pytest
from Crypto.Cipher import AES

import mayolab
from mayolab import InputError, SigningError, _parallel
from mayolab.kat import Digests, Drbg, digests, published_digests, write_responses
from mayolab.params import named_sets
from support.backends import signer_or_skip

TOY = "n=21,m=14,o=5,k=3"


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_the_generators_counter_wraps_at_128_bits():
    generator = Drbg(bytes(48))
    generator._state = bytes(32) + b"\xff" * 15 + b"\xfe"
    expected = AES.new(bytes(32), AES.MODE_ECB).encrypt(b"\xff" * 16 + bytes(16))
    assert generator.draw(32) == expected


def test_every_digest_belongs_to_a_named_set():
    assert len(published_digests()) == 42
    assert set(published_digests()) <= set(named_sets())


def test_generate_writes_the_official_file(cli, tmp_path):
    outcome = cli("kat", "generate", "MAYO2", "-o", tmp_path / "a.rsp", "--format", "json")
    assert [row["matches_published"] for row in outcome.json()] == [True] * 3
    assert sha256(tmp_path / "a.rsp") == published_digests()["MAYO2-r2"].file
    assert "MAYO2-r2, 100 records checked" in cli("kat", "check", tmp_path / "a.rsp").out


def test_a_request_file_is_the_official_one_and_can_be_answered(cli, tmp_path):
    request, response = tmp_path / "a.req", tmp_path / "a.rsp"
    assert cli("kat", "generate", "MAYO2", "-o", request).status == 0
    # The digest of the .req files in the MAYO team's Sage repository.
    assert sha256(request) == "81ff60e3ef698751e5572f0bb7f831f069605229c220ee1cf27a92572d6ebc7e"
    assert cli("kat", "generate", "MAYO2", "--from", request, "-o", response).status == 0
    assert sha256(response) == published_digests()["MAYO2-r2"].file


def test_a_set_without_a_name_is_found_from_the_header(cli, tmp_path):
    cli("kat", "generate", TOY, "--count", 3, "-o", tmp_path / "a.rsp")
    (row,) = cli("kat", "check", tmp_path / "a.rsp", "--format", "json").json()
    assert (row["set"], row["records"], row["passed"]) == (f"{TOY},round=2", 3, True)


@pytest.mark.parametrize("form", ["text", "json", "csv", "markdown", "latex"])
def test_a_failure_exits_1_and_gives_its_cause(cli, records_of, save, form):
    path = save(records_of("MAYO3-r3", 7))
    outcome = cli("kat", "check", path, "--set", "MAYO3", "--backend", "portable", "--format", form)
    assert outcome.status == 1
    assert "record 0: sm first differs at byte 0" in outcome.out + outcome.err
    assert "stopped after 5" in outcome.out + outcome.err


def test_a_bad_file_does_not_cost_the_others_their_verdict(cli, records_of, save):
    outcome = cli("kat", "check", save("", "empty.rsp"), save(records_of("MAYO2")))
    assert outcome.status == 2
    assert outcome.out.startswith("PASS")
    assert "empty.rsp holds no records" in outcome.err


def test_digests_prove_a_back_end_and_can_fail(cli, monkeypatch):
    arguments = ("kat", "check", "--digests", "--set", "MAYO2", "--format", "json")
    (row,) = cli(*arguments).json()
    assert [row[key] for key in ("single", "all", "file", "passed")] == [True] * 4
    right = published_digests()["MAYO2-r2"]
    wrong = {"MAYO2-r2": Digests(right.single, "0" * 64, None)}
    monkeypatch.setattr(digests, "published_digests", lambda: wrong)
    outcome = cli(*arguments)
    assert (outcome.status, outcome.json()[0]["all"]) == (1, False)


def test_trace_ends_in_the_records_signature(cli, records_of, save):
    signer_or_skip(TOY, "sage")
    records = records_of(TOY, 2)
    lines = cli("kat", "check", save(records), "--set", TOY, "--trace", 1).out.splitlines()
    values = dict(line.split(" = ") for line in lines[1:])
    assert records[1].sm.hex().upper().startswith(values["signature"])
    assert records[1].pk.hex().upper() == values["seed_pk"] + values["P3"]
    assert {"O", "L", "digest", "R", "t", "v2", "r", "A_column14", "y", "x"} <= set(values)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("check", "one thing to check"),
        ("check a.rsp --digests", "one thing to check"),
        ("check missing.rsp", "cannot read"),
        ("check a.rsp --count 3", "--count does not apply"),
        ("check --digests --count 3", "1 record or 100"),
        (f"check --digests --set {TOY}", "no digest is published"),
        ("check --digests --jobs 0", "at least 1"),
        ("generate MAYO2 -o a.rsp --count 0", "from 1 to 10,000"),
        ("generate MAYO2 -o a.rsp --count 10001", "from 1 to 10,000"),
        ("generate MAYO2 -o a.json --count 3", "--count does not apply"),
        ("generate MAYO2 -o a.json --retry-budget -1", "negative"),
        ("generate MAYO2 -o nowhere/a.rsp", "cannot write"),
        ("generate MAYO2 -o a.rsp --backend sgae", "did you mean sage"),
        ("generate n=81,m=63,o=17,k=4,round=3 -o a.rsp", "even m"),
    ],
)
def test_refusals(refusal, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in refusal("kat", *arguments.split())
    assert not list(tmp_path.iterdir())


def test_a_failure_leaves_the_old_file(save):
    def fail(*_arguments, **_options):
        raise SigningError

    path, signer = save("old"), mayolab.signer(TOY)
    signer._sign = fail
    with pytest.raises(SigningError):
        write_responses(signer, path)
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux only")
def test_slow_work_goes_to_other_processes_in_order(monkeypatch, tmp_path):
    monkeypatch.setattr(_parallel, "_WORTH_SENDING_SECONDS", 0)
    results = list(_parallel.stream_map(lambda task: (task, os.getpid()), range(70), jobs=2))
    assert [task for task, _ in results] == list(range(70))
    assert os.getpid() not in {process for _, process in results[2:]}
    found = write_responses(mayolab.signer("MAYO2"), tmp_path / "a.rsp", jobs=2)
    assert found == published_digests()["MAYO2-r2"]

    def refuse_five(task):
        if task == 5:
            raise InputError("five")

    with pytest.raises(InputError, match="five"):
        list(_parallel.stream_map(refuse_five, range(9), jobs=2))


def test_records_are_drawn_as_they_are_needed():
    tasks = iter(range(1000))
    assert next(_parallel.stream_map(abs, tasks, jobs=None)) == 0
    assert next(tasks) == 1
