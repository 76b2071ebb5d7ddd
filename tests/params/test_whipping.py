"""Round 3's whipping tables: the rule, the repair search and the MDS check."""

import hashlib
import tomllib
from itertools import combinations, count
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mayolab import InputError, parameter_set
from mayolab.params import whipping
from mayolab.params.polynomial import check_mds, reduction_tail
from mayolab.params.revisions import REVISIONS

OFFICIAL = tomllib.loads(Path(__file__).with_name("round3_exponents.toml").read_text())
slow = pytest.mark.slow


def round_3(k, more=""):
    m = k * (k + 1) // 2 + 1 & ~1
    o = -(-m // k)
    return parameter_set(f"n={o + k + 6},m={m},o={o},k={k},round=3{more}")


def has_distinct_differences(table):
    k = len(table)
    return all(
        table[a][c] + table[b][d] != table[a][d] + table[b][c]
        for a, b in combinations(range(k), 2)
        for c, d in combinations(range(k), 2)
    )


@pytest.mark.parametrize("k", OFFICIAL)
def test_the_rule_gives_the_submitters_tables(k):
    table = round_3(int(k)).whipping_exponents
    assert [list(row) for row in table] == OFFICIAL[k]
    assert whipping.table_origin(table) == "submitters"


@pytest.mark.parametrize("k", range(1, 10))
def test_each_table_is_the_first_trial_that_can_be_mds(k):
    trials = (whipping.rule_table(k, trial) for trial in count())
    assert round_3(k).whipping_exponents == next(filter(has_distinct_differences, trials))
    assert check_mds(round_3(k)) == k


@pytest.mark.parametrize(
    "params",
    [
        parameter_set("MAYO1-r3"),
        parameter_set("MAYO2-r3"),
        *(pytest.param(parameter_set(name), marks=slow) for name in ("MAYO3-r3", "MAYO5-r3")),
        pytest.param(round_3(13), marks=slow),
    ],
    ids=str,
)
def test_large_tables_are_mds(params):
    assert check_mds(params) == params.k


def test_the_repair_search_gives_valid_tables_and_never_changes():
    """The digest is this project's own. Users' signatures depend on it."""
    tables = [round_3(k).whipping_exponents for k in range(13, 21)]
    for k, table in enumerate(tables, 13):
        assert table == tuple(zip(*table, strict=True))
        assert {entry for row in table for entry in row} == set(range(k * (k + 1) // 2))
        assert has_distinct_differences(table)
        assert whipping.table_origin(table) == "repair-search"
    assert hashlib.sha256(repr(tables).encode()).hexdigest()[:16] == "1375fddabaf1d4cb"


def test_the_full_check_is_refused_past_its_limit():
    with pytest.raises(InputError, match="only up to k = 13"):
        whipping.vanishing_minor(round_3(14).whipping_exponents, 0b10011, 14)
    assert check_mds(round_3(16)) == 3


@given(st.integers(1, 4), st.integers(0, 10**6), st.sampled_from([0b10011, 0b1000011, 0x11B]))
def test_minors_agree_with_sage(k, trial, modulus):
    """In fields this small, minors often vanish."""
    from support.sagemath import sage

    field = sage.GF(2 ** (modulus.bit_length() - 1), "z", modulus=[*map(int, f"{modulus:b}"[::-1])])
    table = whipping.rule_table(k, trial)
    matrix = sage.matrix([[field.gen() ** exponent for exponent in row] for row in table])
    assert whipping.is_singular(table, modulus) == (matrix.det() == 0)
    for largest in range(1, k + 1):
        vanishes = any(0 in matrix.minors(size) for size in range(1, largest + 1))
        assert (whipping.vanishing_minor(table, modulus, largest) is not None) == vanishes


def test_a_polynomial_that_divides_a_minor_but_not_the_determinant_is_refused():
    from support.sagemath import sage

    z, k = sage.PolynomialRing(sage.GF(2), "z").gen(), 6
    matrix = sage.matrix([[z**exponent for exponent in row] for row in whipping.default_table(k)])
    factors = (factor for minor in matrix.minors(4) for factor, _ in minor.factor())
    # Over GF(16), a binary irreducible of odd degree stays irreducible.
    f = next(f for f in factors if f.degree() % 2 and f.degree() >= 21 and matrix.det() % f)
    shape = {"n": 30, "m": int(f.degree()), "o": 14, "k": k, "tail": [*map(int, f.list()[:-1])]}
    assert reduction_tail(parameter_set(shape)) == tuple(shape["tail"])
    with pytest.raises(InputError, match="not MDS"):
        reduction_tail(parameter_set(shape | {"round": 3}))


def test_a_carried_table_reads_back_from_the_sets_name():
    params = round_3(3, ",whipping=5.0.1.2.4.3")
    rows = [[5, 0, 1], [0, 2, 4], [1, 4, 3]]
    assert [list(row) for row in params.whipping_exponents] == rows
    assert whipping.table_origin(params.whipping_exponents) == "user"
    assert parameter_set(params.name) == params != round_3(3)
    assert parameter_set({"n": 11, "m": 6, "o": 2, "k": 3, "round": 3, "whipping": rows}) == params
    assert round_3(3, ",whipping=4.1.2.5.0.3") == round_3(3)
    assert params.with_revision(REVISIONS["2"]).whipping is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"whipping": "2.1.0.4.3.5"}, "not MDS: the minor of rows 0 and 1 and columns 1 and 2"),
        ({"whipping": "4.1.2.5.0"}, "3 rows of 3 exponents, or the 6"),
        ({"whipping": [[4, 1, 2], 5, [2, 0, 3]]}, "3 rows of 3"),
        ({"whipping": "4.1.2.6.0.3"}, "0 to 5 once each"),
        ({"whipping": [[4, 1, 2], [0, 5, 0], [2, 0, 3]]}, "symmetric"),
        ({"whipping": "4.1.2.5.0.x"}, "must be an integer"),
        ({"whipping": "4.1.2.5.0.3", "round": 2}, "round 2 has no choice"),
    ],
)
def test_a_bad_table_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        parameter_set({"n": 11, "m": 6, "o": 2, "k": 3, "round": 3} | options)
