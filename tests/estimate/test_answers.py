"""Unusual sets get consistent answers, and so do random ones."""

import json
from math import ceil, comb, isfinite

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mayolab
from mayolab.estimators import ATTACKS, xl
from mayolab.params import polynomial
from mayolab.report.formats import FORMATS

FIELD_SIZES = st.sampled_from([2, 3, 4, 7, 9, 16, 31, 256, 65537, 2**32])


@st.composite
def mayo_sets(draw):
    k = draw(st.integers(1, 7))
    m = draw(st.integers(comb(k + 1, 2), 40))
    o = ceil(m / k) + draw(st.integers(0, 6))
    n = o + k + draw(st.integers(1, 60))
    return {"n": n, "m": m, "o": o, "k": k, "round": draw(st.sampled_from(["1", "1n", "2", "3"]))}


@st.composite
def uov_sets(draw):
    m = draw(st.integers(1, 30))
    keys = draw(st.sampled_from(["classic", "pkc", "pkc-skc"]))
    return {"n": m + draw(st.integers(1, 70)), "m": m, "keys": keys}


@st.composite
def valid_sets(draw):
    options = draw(mayo_sets() | uov_sets()) | {"q": draw(FIELD_SIZES)}
    optional = {"level": st.sampled_from([1, 3, 5]), "salt_bytes": st.integers(1, 128)}
    return mayolab.parameter_set(options | draw(st.fixed_dictionaries({}, optional=optional)))


def check_consistent(report):
    assert [each.attack for each in report.attacks] == list(ATTACKS)
    costs = []
    for each in report.attacks:
        if each.not_applicable:
            assert (each.log2_gates, each.log2_memory_bits) == (None, None)
            continue
        for figure in (each.log2_gates, each.log2_memory_bits, each.log2_quantum_gates):
            assert isfinite(figure) and figure >= 0, each
        assert each.source
        assert each.log2_quantum_gates <= each.log2_gates_best <= each.log2_gates
        costs.append(each.log2_gates_best)
    assert min(costs) == report.security["best_known"] <= report.security["specification"]


@settings(max_examples=80)
@given(valid_sets())
def test_any_valid_set_is_priced_and_printed(params):
    report = mayolab.estimate(params)
    check_consistent(report)
    printed = {name: report.render(name) for name in FORMATS}
    assert json.loads(printed["json"])[0]["broken"] == (params.n <= 2 * params.o)
    assert all("shamir" in text.lower() for text in printed.values())


@given(valid_sets())
def test_a_set_s_name_reads_back_to_it(params):
    assert mayolab.parameter_set(params.name) == params


@pytest.mark.parametrize(
    "description",
    [
        "50,32,20,2",
        "60,64,8,9",
        "64,64,8,9",
        "86,78,8,10,31",
        "3,1,1,1,2",
        "700,280,256",
        pytest.param("620,600,20,31", marks=pytest.mark.slow),
        pytest.param("1024,1024,32,32", marks=pytest.mark.slow),
    ],
)
def test_sets_at_the_edges(description):
    report = mayolab.estimate(description)
    check_consistent(report)
    assert not report.to_dict()["broken"]


def test_a_huge_set_is_capped_by_its_digest():
    report = mayolab.estimate("620,600,20,31", attacks="spec")
    assert report.security["specification"] == report["hash-collision"].log2_gates == 256 + 17
    assert 1000 < report["direct"].log2_gates < xl(600, 600, 16).log2_gates


@pytest.mark.parametrize("description", ["40,32,20,2", "88,44,256", "39,32,20,2"])
def test_a_balanced_set_is_reported_as_broken(cli, description):
    outcome = cli("estimate", description)
    assert outcome.status == 0
    assert "BROKEN" in outcome.out and "polynomial time" in outcome.out
    check_consistent(mayolab.estimate(description))


def test_a_large_oil_space_earns_no_discount_on_the_intersection_attack():
    cost = mayolab.estimate("50,32,20,2")["intersection"].log2_gates
    assert cost == pytest.approx(xl(2 * 50 - 3 * 20, 3 * 32 - 2, 16).log2_gates)


def test_estimating_never_looks_for_the_polynomial(monkeypatch):
    def forbidden(params):
        raise AssertionError("f(z) was looked for")

    monkeypatch.setattr(polynomial, "reduction_tail", forbidden)
    assert mayolab.estimate("24,20,4,5").params.tail is None
    with pytest.raises(AssertionError):
        mayolab.estimate("24,20,4,5", polynomial=True)
