"""Attacks see a set's problems and its revision's properties, and never a name."""

from dataclasses import asdict, dataclass, replace

import pytest

import mayolab
from mayolab import InputError, parameter_set
from mayolab.params import MayoParameters, UovParameters
from mayolab.params.problems import KeyRecovery
from mayolab.params.revisions import REVISIONS
from mayolab.search import search


def copied(revision):
    return revision._replace(label="4", round=4)


@pytest.mark.parametrize("name", ["MAYO2-r1", "MAYO2-r1n", "MAYO2-r2", "MAYO2-r3", "UOV-Ip"])
def test_a_copied_revision_has_the_same_estimates(name):
    original = parameter_set(name)
    copy = original.with_revision(copied(original.revision))
    assert copy.round == 4 and "round=4" in copy.name
    ours, theirs = (mayolab.estimate(params).to_dict() for params in (copy, original))
    for key in ("attacks", "verdicts", "sizes", "not_modelled"):
        assert ours[key] == theirs[key]


@pytest.mark.parametrize("label", ["1", "3"])
def test_a_copied_revision_signs_the_same_bytes(label):
    original = parameter_set(f"n=22,m=16,o=4,k=5,round={label}")
    answers = []
    for params in (original, original.with_revision(copied(original.revision))):
        signer = mayolab.signer(params, "portable")
        keys = signer.keygen(bytes(params.seed_bytes))
        answers.append((keys, signer.sign(keys[1], b"message", bytes(params.salt_bytes))))
    assert answers[0] == answers[1]


def test_one_new_record_is_a_round_that_can_be_named_and_searched(monkeypatch):
    monkeypatch.setitem(REVISIONS, "4", copied(REVISIONS["3"]))
    assert parameter_set("n=86,m=64,o=13,k=5,round=4").revision.linear_term
    third, fourth = (search(bits=34, max_m=22, round=number) for number in (3, 4))
    assert len(third) >= 2
    names = ["name", "description", "round"]
    assert third.drop(columns=names).equals(fourth.drop(columns=names))


def test_a_revision_follows_the_round_and_survives_copying():
    params = parameter_set("MAYO1-r1")
    assert replace(params, round=3).revision is REVISIONS["3"]
    assert replace(params, nibble_sliced=True).revision is REVISIONS["1n"]
    assert MayoParameters(**asdict(params)) == params


def test_a_variant_of_a_scheme_must_state_its_problems():
    @dataclass(frozen=True, kw_only=True)
    class Structured(UovParameters):
        l: int = 3

    with pytest.raises(InputError, match="does not state the problems"):
        mayolab.estimate(Structured(n=210, m=54, q=127))


def test_a_problem_that_the_attacks_do_not_understand_is_refused():
    class OverARing(KeyRecovery):
        pass

    class Structured(UovParameters):
        def _problems(self):
            key, *others = super()._problems()
            return OverARing(**asdict(key)), *others

    with pytest.raises(InputError, match=r"understand one KeyRecovery problem.*OverARing"):
        mayolab.estimate(Structured(n=210, m=54, q=127))


def test_a_count_that_no_attack_knows_is_refused():
    params = parameter_set("MAYO2")
    counts = params.revision.counts._replace(direct="newer")
    with pytest.raises(InputError, match="unknown variant of the direct attack"):
        mayolab.estimate(params.with_revision(params.revision._replace(counts=counts)))
