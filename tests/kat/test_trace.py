"""Tracing edge vectors, and comparing a user's own intermediate values with ours."""

import json

import pytest

from mayolab.kat import edge_vectors, write_edge_vectors
from support.backends import portable, signer_or_skip
from support.toy_sets import TOY_MAYO, TOY_UOV

RETRY = 6


@pytest.fixture
def trace(cli, tmp_path):
    """Trace a case of a set's edge vectors, given by its index or its name."""

    def invoke(case, *options, description=TOY_MAYO):
        vectors = edge_vectors(portable(description))
        write_edge_vectors(vectors, tmp_path / "edge.json")
        names = [each.name for each in vectors.cases]
        index = names.index(case) if case in names else case
        outcome = cli("kat", "check", tmp_path / "edge.json", "--trace", index, *options)
        return outcome, vectors.cases[index]

    return invoke


@pytest.fixture
def values(trace):
    signer_or_skip(TOY_MAYO, "sage")
    return [tuple(line.split(" = ")) for line in trace(RETRY)[0].out.splitlines()[1:]]


def test_an_edge_vector_is_traced_through_its_retry(trace, values):
    assert [value for name, value in values if name == "ctr"] == ["0", "1"]
    assert values[-1] == ("signature", trace(RETRY)[1].signature.hex().upper())


@pytest.mark.parametrize("description", [TOY_MAYO, TOY_UOV])
def test_an_invalid_case_is_traced_through_verification(trace, description):
    outcome, _ = trace("only-first-equation-wrong", "--format", "json", description=description)
    steps = {row["name"]: bytes.fromhex(row["value"]) for row in outcome.json()}
    assert steps["P_of_s"][1:] == steps["t"][1:]
    assert steps["P_of_s"][0] != steps["t"][0]
    outcome, _ = trace("one-byte-short", description=description)
    assert (outcome.status, "before any arithmetic" in outcome.err) == (2, True)


def text(values):
    return "debug output\n" + "".join(f"{name} = {value}\n" for name, value in values)


def last(values, name):
    return [value for each, value in values if each == name][-1]


def test_equal_values_pass_in_each_form(trace, values, save):
    y = last(values, "y")
    unpacked = "".join(f"0x0{y[i + 1]}, 0x0{y[i]}, " for i in range(0, len(y), 2))
    for content in (
        text(values),
        trace(RETRY, "--format", "json")[0].out,
        json.dumps({"Salt": last(values, "salt").lower(), "R": last(values, "R"), "mine": 3}),
        text([("ctr", 1), ("v[0]", last(values, "v0")), ("y", unpacked)]),
    ):
        outcome, _ = trace(RETRY, "--compare", save(content))
        assert (outcome.status, "every value agrees" in outcome.out) == (0, True)


def test_the_first_value_that_differs_is_named(trace, values, save):
    y, x, t = (last(values, name) for name in "yxt")
    wrong = [
        (name, "00" * (len(value) // 2) if value in (y, x) else value) for name, value in values
    ]
    outcome, _ = trace(RETRY, "--compare", save(text(wrong)))
    assert outcome.status == 1
    assert f"y (ctr = 1) is the first to differ: byte 0 is 00, not {y[:2]}" in outcome.out
    swapped = "".join(t[i + 1] + t[i] for i in range(0, len(t), 2))
    assert "nibbles" in trace(RETRY, "--compare", save(f"t = {swapped}"))[0].out
    assert "no such attempt" in trace(RETRY, "--compare", save("ctr = 2"))[0].out
    assert trace(RETRY, "--compare", save("nothing = 00"))[0].status == 2
