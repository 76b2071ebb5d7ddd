"""No set is called safe when a formula that we know breaks it."""

from dataclasses import replace
from math import ceil, comb, floor, log2

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import mayolab
from mayolab import parameter_set
from mayolab.estimators import CostModel, Optimiser, estimate_attack, optimiser, xl
from mayolab.estimators.cost_models import SPECIFICATION, cost_model
from mayolab.estimators.evaluation import evaluate, log2_gates_of
from mayolab.estimators.intersection import OilProblem
from mayolab.estimators.optimiser import prices_for
from mayolab.estimators.schur_macaulay import variant_strategies
from mayolab.estimators.wedge import ATTACK as WEDGE
from mayolab.params import MayoParameters, UovParameters
from mayolab.params.problems import KeyRecovery
from mayolab.search import search

FIELDS = st.sampled_from([2, 3, 4, 7, 9, 16, 31, 243, 256, 65537, 2**32])
ROUNDS = st.sampled_from([1, 2, 3])
# The geometric search does not pursue smaller gains.
RESOLUTION = 2e-4


@st.composite
def mayo_sets(draw):
    k = draw(st.integers(1, 6))
    m = draw(st.integers(max(4, comb(k + 1, 2)), 36))
    o = ceil(m / k) + draw(st.integers(0, 4))
    n = o + k + draw(st.integers(1, 60))
    return MayoParameters(n=n, m=m, o=o, k=k, q=draw(FIELDS), round=draw(ROUNDS))


@st.composite
def uov_sets(draw):
    m = draw(st.integers(3, 24))
    return UovParameters(n=m + draw(st.integers(1, 5 * m)), m=m, q=draw(FIELDS), round=draw(ROUNDS))


ANY_SET = mayo_sets() | uov_sets()


def best(params, model=None, kind=None):
    estimates = evaluate(params, model=model, quantum=False).estimates
    return {e.attack: log2_gates_of(e) for e in estimates if kind in (None, e.kind)}


@pytest.mark.parametrize(
    ("description", "cost"),
    [
        ("n=77,m=50,o=13,k=4,q=256", 136.0),
        ("n=107,m=58,o=29,k=2,round=3", 141.04),
        ("n=141,m=47,q=256", 142.08),
        ("n=62,m=46,o=16,k=3,q=243", 114.9),
        ("UOV-Is", 141.05),
        ("n=100,m=44,o=44,k=1,q=256", 88.4),
    ],
)
def test_sets_that_only_an_improvement_puts_under_level_one(description, cost):
    """The costs were computed by a separate prototype."""
    report = mayolab.estimate(description, level=1).to_dict()
    assert report["verdicts"]["best_known"]["status"] == "under"
    assert report["security"]["best_known"] == pytest.approx(cost, abs=0.051)


def test_any_scheme_gets_the_intersection_of_several_vectors():
    found = estimate_attack("intersection", "n=118,m=48,o=48,k=1,q=256")
    assert (round(found.log2_gates, 1), round(found.log2_gates_best, 1)) == (155.6, 129.6)


def test_the_specifications_own_count_stays():
    report = mayolab.estimate("UOV-Is")
    assert (
        round(report["claw"].log2_gates, 2) == round(report.security["specification"], 2) == 143.08
    )


def test_xl_alone_restricts_the_best_cost():
    restricted = mayolab.estimate("77,50,13,4,256", model="solver=xl")
    assert restricted["direct"].log2_gates_best == pytest.approx(
        restricted["direct"].log2_gates, abs=1
    )
    assert restricted["geometric"].log2_gates_best > 143


def test_dinurs_solver_gives_the_figure_of_cryptographic_estimators():
    found = xl(160, 160, 2)
    assert round(found.log2_gates, 1) == 163.2
    assert found.log2_gates_best <= 142.55


@pytest.mark.parametrize(
    ("v", "o", "m", "printed"),
    [
        *[(52, 18, 54, 182), (55, 20, 60, 186), (76, 26, 78, 249), (82, 29, 87, 266)],
        *[(102, 35, 105, 328), (108, 38, 114, 344), (68, 44, 44, 273), (96, 64, 64, 366)],
        *[(112, 72, 72, 432), (148, 96, 96, 562)],
    ],
)
def test_the_odd_wedge_gives_rans_operation_counts_rounded_up(v, o, m, printed):
    [strategy] = WEDGE.strategies.strategies(KeyRecovery(v, o, m, 31), None)
    assert ceil(log2(strategy.work.total())) == printed


@pytest.mark.parametrize(
    ("name", "cost", "shape"),
    [
        ("MAYO1-r2", 231.52, [8, 8, 8]),
        ("MAYO1-r3", 233.22, [8, 8, 8]),
        ("MAYO3", 291.45, [10, 10, 9]),
        ("MAYO5", 368.14, [12, 12, 12]),
    ],
)
def test_schur_macaulay_with_three_columns_as_a_prototype_computed_it(name, cost, shape):
    found = estimate_attack("schur-macaulay", name)
    assert (round(found.log2_gates, 2), found.settings["shape"]) == (cost, shape)


@pytest.mark.parametrize(
    ("n", "m", "o", "printed"), [(113, 100, 13, 215), (151, 134, 17, 269), (168, 132, 22, 254)]
)
def test_further_figures_of_li_and_tao(n, m, o, printed):
    found = Optimiser(prices_for(SPECIFICATION, 16, False))
    found.offer_all(variant_strategies(OilProblem(n - o, o, m), "li-tao-1", 16, found))
    assert floor(found.log2_gates) == printed


def test_li_and_tao_cannot_accept_what_merz_and_ran_refuse():
    """On (n, o, m) = (10, 3, 10) their series gives -5 for the shape (3, 1); experiments give 5."""
    found = Optimiser(prices_for(SPECIFICATION, 16, False))
    strategies = variant_strategies(OilProblem(7, 3, 10), "li-tao-0", 16, found)
    assert (3, 1) not in [(each.settings["a"], each.settings["b"]) for each in strategies]


@given(uov_sets(), ROUNDS)
def test_equal_keys_have_equal_costs_under_any_name(uov, number):
    assume(uov.v > 1)
    n, m, q = uov.n, uov.m, uov.q
    twins = [MayoParameters(n=n, m=m, o=m, k=1, q=q, round=number)]
    twins += [parameter_set(f"q={q},v={n - m},m={m},l=1")] if q % 2 else []
    for twin in twins:
        assert best(twin, kind="key-recovery") == pytest.approx(best(uov, kind="key-recovery"))


@given(st.integers(3, 8), st.integers(4, 30), st.sampled_from([3, 7, 31]), st.integers(2, 3))
def test_a_qr_uov_key_is_a_mayo_key_over_the_extension(o, v, q, l):
    lifted = MayoParameters(n=v + o, m=l * o, o=o, k=l, q=q**l)
    structured = parameter_set(f"q={q},v={l * v},m={l * o},l={l}")
    assert best(structured, kind="key-recovery") == pytest.approx(best(lifted, kind="key-recovery"))


@settings(max_examples=40)
@given(
    ANY_SET,
    st.sampled_from(
        [
            *("solver=xl", "solver=polynomial-xl", "log2_memory_limit_bits=20"),
            *("log2_memory_limit_bits=34", "memory_access=logarithmic", "log2_depth_limit=20"),
            *("memory_access=square-root", "omega=3", "xl_constant=4", "log2_hash_gates=20"),
        ]
    ),
)
def test_no_restriction_and_no_choice_of_solver_lowers_a_cost(params, restriction):
    free, restricted = (evaluate(params, model=model) for model in (None, restriction))
    for before, after in zip(free.estimates, restricted.estimates, strict=True):
        assert log2_gates_of(after) >= log2_gates_of(before) - RESOLUTION, before.attack
        if not after.not_applicable:
            assert after.log2_quantum_gates >= before.log2_quantum_gates - RESOLUTION


@settings(max_examples=60)
@given(mayo_sets())
@example(MayoParameters(n=17, m=42, o=11, k=5, q=256))
def test_one_more_oil_variable_never_raises_the_cheapest_cost(params):
    larger = replace(params, n=params.n + 1, o=params.o + 1)
    assert min(best(larger).values()) <= min(best(params).values()) + 0.1


@settings(max_examples=12)
@given(
    st.integers(24, 50),
    st.sampled_from([("mayo", 16), ("mayo", 7), ("mayo", 256), ("uov", 31), ("qr-uov", 7)]),
    ROUNDS,
    st.sampled_from([None, "authors", "memory_access=cube-root"]),
)
def test_every_set_from_a_search_reaches_its_goal_at_either_price(bits, space, number, model):
    scheme, q = space
    number = 3 if scheme == "qr-uov" else number
    frame = search(bits=bits, scheme=scheme, q=q, round=number, model=model)
    for description in frame["description"]:
        for each in (cost_model(model), replace(cost_model(model), authors=True)):
            assert min(best(description, each).values()) >= bits


@pytest.mark.parametrize(
    "options",
    [
        {"level": 1, "q": 256},
        {"level": 1, "round": 3},
        {"level": 1, "scheme": "uov"},
        *(
            pytest.param({"level": level, "round": number, "q": q}, marks=pytest.mark.slow)
            for level, number, q in [(1, 1, 16), (1, 2, 2), (1, 3, 31), (3, 2, 16), (5, 3, 16)]
        ),
    ],
    ids=str,
)
def test_every_set_from_a_search_for_a_level_meets_it(options):
    descriptions = search(**options)["description"].tolist()
    assert descriptions and "MAYO2-r3" not in descriptions
    for description in descriptions:
        verdicts = mayolab.estimate(description).to_dict()["verdicts"]
        assert [verdict["status"] for verdict in verdicts.values()] == ["meets"] * 3


@pytest.mark.parametrize(
    ("name", "printed", "rounding"),
    [
        ("MAYO1", 128, round),
        ("MAYO3", 207, round),
        ("MAYO2-r3", 140, floor),
    ],
)
def test_the_authors_model_gives_the_geometric_attacks_published_figures(name, printed, rounding):
    found = estimate_attack("geometric", name, "authors", quantum=False)
    assert rounding(found.log2_gates) == rounding(found.log2_gates_best) == printed


def test_the_authors_model_changes_only_attacks_with_prices_of_their_own():
    ours, theirs = best("MAYO2-r3"), best("MAYO2-r3", "authors")
    assert {name for name in ours if ours[name] != theirs[name]} == {"geometric", "just-guess"}
    assert round(best("MAYO1", "authors")["just-guess"], 2) == 158.45


@pytest.mark.parametrize(
    ("name", "model", "status"),
    [
        ("MAYO1-r3", None, "meets"),
        ("MAYO2-r3", None, "disputed"),
        ("MAYO2-r3", "gates_per_operation=1000", "disputed"),
        ("MAYO2-r3", "authors", "under"),
        ("MAYO2-r2", None, "under"),
        ("n=86,m=64,o=13,k=5,round=3", None, "disputed"),
        ("n=88,m=44,q=256,level=1", "gates_per_operation=4e9", "broken"),
    ],
)
def test_statuses(name, model, status):
    assert (
        mayolab.estimate(name, model=model).to_dict()["verdicts"]["best_known"]["status"] == status
    )


@pytest.mark.parametrize(("name", "constant"), [("MAYO1-r2", 157), ("UOV-III-r2", 221)])
def test_the_quantum_margin_is_the_least_over_nists_depths(name, constant):
    verdict = evaluate(name).quantum_verdict
    margins = {
        depth: evaluate(name, model=CostModel(log2_depth_limit=depth)).security["quantum"]
        - (constant - depth)
        for depth in (40, 64, 96)
    }
    assert verdict["margin"] == pytest.approx(min(margins.values()), abs=RESOLUTION)
    assert margins[verdict["log2_maxdepth"]] == pytest.approx(verdict["margin"], abs=RESOLUTION)
    assert verdict["meets_level"] == (verdict["status"] == "meets") == (verdict["margin"] >= 0)


def test_a_search_that_is_cut_short_says_so_and_still_decides_the_level(monkeypatch):
    whole = evaluate("MAYO1-r2", quantum=False)
    monkeypatch.setattr(optimiser, "_MOST_BOUNDS", 50)
    cut = evaluate("MAYO1-r2", quantum=False)
    assert not any(each.was_cut_short for each in whole.estimates)
    assert cut["geometric"].was_cut_short and "cut short" in cut["geometric"].note
    assert whole.cost() <= cut.cost() < 143
    assert evaluate("MAYO1-r3", quantum=False).verdict()["status"] == "meets"


def test_the_words(cli):
    out = " ".join(cli("estimate", "MAYO1-r3", "UOV-III-r2").out.split())
    assert "all known" not in out and "By all modelled attacks" in out
    assert "Cheapest algebraic attack direct, 2^160.4 gates geometric, 2^149.2 gates" in out
    assert "No formula is known: claw" in out and "Does not apply: claw" not in out
    assert "rests on a formula seen at second hand: truncated-ring" in out
    assert "below the search for an AES-128 key" in out
    assert "second hand:" not in cli("estimate", "UOV-Is").out
