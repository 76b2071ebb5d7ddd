"""The pruned search equals the front of every set in a small space, each put to every attack."""

from dataclasses import replace
from functools import cache
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mayolab import InputError
from mayolab.estimators import ATTACKS
from mayolab.estimators.attack import EVIDENCE
from mayolab.estimators.cost_models import cost_model
from mayolab.estimators.evaluation import grades_down_to
from mayolab.params import MayoParameters, UovParameters, restart_bound
from mayolab.search.front import find_front
from mayolab.search.query import Query

MODELS = {
    name: cost_model(name)
    for name in (
        "specification",
        "memory_access=square-root",
        "log2_memory_limit_bits=20,xl_constant=50",
        "solver=polynomial-xl,omega=2,gates_per_operation=4",
    )
}
# The search tries only the least o.
MORE_OIL = 2


def most_n(query):
    return max(40, 2 * query.max_m - 4)


def space(query):
    q, label = query.q or 16, query.round
    step = 1 if q != 16 else 8 if (query.scheme, label) == ("mayo", "1") else 2
    for m in range(step, query.max_m + 1, step):
        if query.scheme == "uov":
            yield from (
                UovParameters(n=n, m=m, q=q, keys="pkc") for n in range(m + 2, most_n(query) + 1)
            )
            continue
        for k in (k for k in range(2, m) if comb(k + 1, 2) <= m):
            least_o = -(-m // k)
            for o in range(least_o, least_o + MORE_OIL + 1):
                least_n = 1 if query.any_n else m + 1 if label[0] == "1" else m + o
                for n in range(max(least_n, o + k + 1), most_n(query) + 1):
                    yield MayoParameters(n=n, m=m, o=o, k=k, q=q, round=int(label[0]))


@cache
def falls(params, log2_gates, margin, model, evidence):
    counted = (attack for attack in ATTACKS.values() if attack.evidence in grades_down_to(evidence))
    theirs = replace(model, authors=True, gates_per_operation=None)
    return any(
        attack.costs_less(params, log2_gates + margin, model)
        or (attack.authors_gates and attack.costs_less(params, log2_gates, theirs))
        for attack in counted
    )


def is_secure(params, query):
    if query.signable:
        try:
            params.require_signable()
        except InputError:
            return False
    return (
        params.n > 2 * params.o
        and params.sizes.public_key <= (query.max_public_key or 2**30)
        and params.sizes.signature <= (query.max_signature or 2**30)
        and restart_bound(params) <= (query.max_restart or 1)
        and not falls(params, query.bits, query.margin, query.model, query.evidence)
    )


def sizes(params):
    return params.sizes.public_key, params.sizes.signature


def brute_force(query, admit=lambda params: True):
    """Every set by size. One that is dominated cannot enter the front, so it is not evaluated."""
    front = []
    for params in sorted(space(query), key=sizes):
        undominated = not front or sizes(params)[1] < front[-1][1]
        if undominated and admit(params) and is_secure(params, query):
            front.append(sizes(params))
    return front


def searched(query, **options):
    choices = find_front(query, **options).choices
    for choice in choices:
        assert choice.evaluation.cost(query.evidence) >= query.bits + query.margin
    sets = [choice.params for choice in choices]
    assert all(params.n <= most_n(query) and is_secure(params, query) for params in sets)
    return sets


@pytest.mark.parametrize(
    "model",
    [pytest.param(name, marks=[pytest.mark.slow] * (name != "specification")) for name in MODELS],
)
def test_under_each_cost_model(model):
    query = Query(bits=34, max_m=22, model=MODELS[model])
    found = searched(query)
    assert len(found) >= 2
    assert list(map(sizes, found)) == brute_force(query)


@pytest.mark.parametrize("evidence", ["paper", "conjectural"])
@pytest.mark.parametrize(
    ("q", "bits", "max_m"), [(256, 56, 20), pytest.param(16, 80, 42, marks=pytest.mark.slow)]
)
def test_where_a_set_needs_more_vinegar_than_equations(q, bits, max_m, evidence):
    query = Query(bits=bits, max_m=max_m, q=q, round=3, evidence=evidence)
    found = searched(query)
    assert any(params.n > params.m + params.o for params in found)
    assert list(map(sizes, found)) == brute_force(query)


@pytest.mark.parametrize(
    "options",
    [
        {"evidence": "specification"},
        {"evidence": "paper"},
        {"bits": 29, "margin": 5},
        {"max_restart": 2**-11},
        {"max_signature": 70},
        {"max_public_key": 500},
        {"any_n": True},
        {"round": "1n"},
        {"round": "1", "max_m": 24},
        {"round": "3"},
        {"round": "3", "signable": True},
        {"q": 31, "bits": 30, "max_m": 11},
        {"scheme": "uov", "q": 16},
        {"scheme": "uov", "q": 256, "max_m": 11},
    ],
    ids=str,
)
def test_under_each_option(options):
    query = Query(**{"bits": 34, "max_m": 22} | options)
    found = searched(query)
    assert found
    assert list(map(sizes, found)) == brute_force(query)


def test_with_a_limit_on_the_expanded_key():
    query = Query(bits=34, max_m=22)
    unlimited = searched(query)
    limit = max(params.sizes.expanded_public_key for params in unlimited) - 1

    def admit(params):
        return params.sizes.expanded_public_key <= limit

    found = searched(query, admit=admit)
    assert found != unlimited
    assert list(map(sizes, found)) == brute_force(query, admit)


@pytest.mark.slow
def test_at_level_ones_143_bits():
    query = Query(bits=143, max_m=90)
    assert list(map(sizes, searched(query))) == brute_force(query) != []


@pytest.mark.slow
@settings(max_examples=40)
@given(
    st.builds(
        Query,
        bits=st.integers(24, 46),
        max_m=st.integers(12, 22),
        q=st.sampled_from([16, 16, 7, 32]),
        round=st.sampled_from(["1n", "2", "3"]),
        evidence=st.sampled_from(EVIDENCE),
        any_n=st.booleans(),
        max_restart=st.sampled_from([None, 2**-6]),
        model=st.sampled_from(list(MODELS.values())),
    )
)
def test_under_any_mix_of_options(query):
    # The limit keeps the search within the n that the brute force covers.
    bounded = replace(query, max_signature=24 + most_n(query) * (query.q - 1).bit_length() // 4)
    assert list(map(sizes, searched(bounded))) == brute_force(bounded)
