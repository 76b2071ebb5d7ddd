"""Each fault of faulty.c is caught and named, the same on every run, and leaves nothing behind."""

import re
import sys
from pathlib import Path

import psutil
import pytest

from support.findings import failed, not_passed
from support.toy_sets import TOY_MAYO, TOY_UOV

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only ELF libraries can be read")

# The fault, a check that it fails, and what that check says.
FAULTS = [
    ("accepts_everything", "invalid vectors", "accepts every invalid signature"),
    ("ignores_trailing_bytes", "invalid vectors", "accepts trailing-byte"),
    ("crashes", "invalid vectors", "on empty-signature, crypto_sign_verify crashed with SIGSEGV"),
    ("crashes_on_load", "load", "crashed with SIGABRT"),
    ("exits", "identity", "exit status 3 (its last output: 'out of entropy')"),
    ("keygen_fails", "identity", "crypto_sign_keypair returned -1"),
    ("overruns", "identity", "crypto_sign_signature wrote past the end of argument 1"),
    ("extra_draw", "known answers", "draw [24, 0, 24] random bytes"),
    ("rejects_empty", "we sign, it verifies", "0-byte message"),
    ("bad_long_signatures", "it signs, we verify", "5000-byte message"),
    ("opens_wrong_message", "we sign, it verifies", "another message"),
    ("message_first", "known answers", "message and signature are swapped"),
    ("signs_before_moving", "overlap", "signing in place (sm = m) destroys the message"),
    ("accepts_empty", "invalid at each length", "accepts a changed s for a 0-byte message"),
    (
        "accepts_long",
        "invalid at each length",
        "accepts a zero byte after the message for a 136-byte",
    ),
    ("reads_before_checking", "invalid vectors", "past the end of argument 1 (the signature)"),
    ("overwrites_secret_key", "it signs, we verify", "(the secret key), which is read-only"),
    ("traps_on_odd_key", "odd addresses", "at an odd address"),
    ("appends_message", "identity", "crypto_sign_signature appends the message"),
    ("prints_for_ever", "identity", "printed more than 16 MiB"),
]
MEMORY_FAULTS = [
    ("reads_whole_words", "we sign, it verifies", "past the end of argument 3 (the message)"),
    ("reads_before_message", "guard pages", "before the start of argument 3 (the message)"),
    ("reads_past_key", "guard pages", "past the end of argument 5 (the public key)"),
    (
        "changes_and_restores_signature",
        "we sign, it verifies",
        "(the signature), which is read-only",
    ),
    ("expects_a_zeroed_output", "identity", "derives other keys|neither the keys"),
    ("expects_zeroed_heap", "invalid vectors", "accepts every invalid signature"),
    ("sets_half_the_length", "it signs, we verify", "did not set all 8 bytes of the length"),
    ("leaves_length_if_empty", "we sign, it verifies", "did not set all 8 bytes of the length"),
    ("writes_before_output", "it signs, we verify", "wrote before the start of argument 1"),
    ("clears_before_opening", "overlap", "opening in place (m = sm) gives a wrong result"),
]


def _cases():
    for row in FAULTS:
        marks = pytest.mark.slow if row[0] in ("message_first", "opens_wrong_message") else ()
        yield pytest.param(TOY_MAYO, *row, id=row[0], marks=marks)
    for index, row in enumerate(MEMORY_FAULTS):
        for turn, description in enumerate((TOY_MAYO, TOY_UOV)):
            marks = () if (turn, index % 3) == (index % 2, 0) else pytest.mark.slow
            yield pytest.param(description, *row, id=f"{row[0]}-{description}", marks=marks)


@pytest.mark.parametrize(("description", "fault", "failing", "words"), list(_cases()))
def test_each_fault_is_caught_and_named(check, faulty, description, fault, failing, words):
    rows = check(faulty(description, fault), description=description)
    assert failing in failed(rows)
    assert any(each in rows[failing]["detail"] for each in words.split("|"))


def test_one_ignored_bit_is_found(check, faulty):
    rows = check(faulty(TOY_MAYO, "ignores_one_bit"), quick=False)
    # 65 bytes of signature and 24 equations of 4 bits, each beside a valid case.
    assert rows["signature bits"]["cases"] == 8 * 65 + 1
    assert rows["changed keys"]["cases"] > 4 * 24
    assert rows["invalid at each length"]["cases"] > 7 * 300
    assert (
        rows["signature bits"]["detail"] == "it accepts a signature with bit 5 of byte 11 flipped"
    )


@pytest.mark.parametrize("runs", [2, pytest.param(30, marks=pytest.mark.slow)])
def test_a_copy_of_negative_length_fails_alike_on_every_run(check, faulty, runs):
    library = faulty(TOY_MAYO, "copies_before_checking")
    first, *others = (check(library) for _ in range(runs))
    assert "crypto_sign_open ran " in first["invalid vectors"]["detail"]
    assert others == [first] * (runs - 1)


def test_a_deep_stack_is_measured_and_warned_of(check, faulty):
    rows = check(faulty(TOY_MAYO, "deep_stack"))
    assert not_passed(rows) == {"stack": "warning"}
    used = dict(re.findall(r"(\w+) ([\d,]+) KiB", rows["stack"]["detail"]))
    keygen, sign = (int(used[name].replace(",", "")) for name in ("keygen", "sign"))
    assert 32 * 1024 <= keygen < 32 * 1024 + 64
    assert 0 < sign < 64


@pytest.mark.parametrize("fault", ["forks", "forks_and_crashes", "forks_unseen"])
def test_a_fork_fails_and_leaves_no_process(check, faulty, fault):
    library = faulty(TOY_MAYO, fault)
    rows = check(library)
    assert not_passed(rows) == {"identity": "fail"}
    assert "crypto_sign_keypair started another process" in rows["identity"]["detail"]
    assert not [process for process in psutil.process_iter() if _has_loaded(process, library)]


def _has_loaded(process, library):
    try:
        return str(library) in Path(f"/proc/{process.pid}/maps").read_text()
    except OSError:
        return False
