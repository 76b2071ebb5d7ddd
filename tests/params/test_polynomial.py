import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mayolab import InputError, MissingDependencyError, parameter_set
from mayolab.params import MayoParameters, named_sets, tradeoff_sets
from mayolab.params.polynomial import is_irreducible, reduction_tail, whipping_determinant
from mayolab.params.revisions import REVISIONS

MAYO_SETS = [params for params in named_sets().values() if params.scheme == "mayo"]


@pytest.fixture(scope="module")
def ring():
    try:
        from mayolab.scheme.sagemath import finite_field, sage
    except MissingDependencyError as error:
        pytest.skip(str(error))
    return sage.PolynomialRing(finite_field(16), "z")


def polynomial(ring, coefficients):
    return ring([ring.base_ring().from_integer(c) for c in coefficients])


def modulus(ring, m, tail):
    return ring.gen() ** m + polynomial(ring, tail)


def sage_determinant(ring, revision, k):
    from mayolab.scheme.sagemath import sage

    z = sage.PolynomialRing(sage.GF(2), "z").gen()
    return sage.matrix([[z**l for l in row] for row in revision.whipping_exponents(k)]).det()


def with_m(m):
    k = 2 if m > 2 else 1
    o = -(-m // k)
    return MayoParameters(n=o + 9, m=m, o=o, k=k)


@pytest.mark.parametrize("params", MAYO_SETS, ids=str)
def test_official_numbers_get_the_official_polynomial(params):
    numbers = {"n": params.n, "m": params.m, "o": params.o, "k": params.k}
    unnamed = parameter_set(numbers | {"round": params.revision.label})
    assert reduction_tail(params) == reduction_tail(unnamed) == params.tail


@pytest.mark.parametrize(("m", "count"), [(1, 16), (2, 120), (3, 1360)])
def test_the_number_of_irreducibles_is_gauss_s(m, count):
    tails = ([number >> 4 * i & 15 for i in range(m)] for number in range(16**m))
    assert sum(is_irreducible(m, tail) for tail in tails) == count


@given(st.integers(1, 40).flatmap(lambda m: st.lists(st.integers(0, 15), min_size=m, max_size=m)))
def test_irreducibility_agrees_with_sage(ring, tail):
    m = len(tail)
    for part in (tail, tail[:4]):
        assert is_irreducible(m, part) == modulus(ring, m, part).is_irreducible()


@pytest.mark.parametrize("degrees", [(9, 9), (10, 10, 10), (9, 14), (12, 24), (11, 11)])
def test_products_of_large_factors_are_reducible(ring, degrees):
    f = ring.one()
    for shift, degree in enumerate(degrees):
        factor = modulus(ring, degree, reduction_tail(with_m(degree)))
        f *= factor(ring.gen() + ring.base_ring().from_integer(shift))
    assert not is_irreducible(sum(degrees), [c.to_integer() for c in f.list()[:-1]])


@pytest.mark.parametrize("k", range(1, 16))
def test_the_determinant_agrees_with_sage(ring, k):
    coefficients = sage_determinant(ring, REVISIONS["2"], k).list()
    packed = sum(int(c) << 4 * degree for degree, c in enumerate(coefficients))
    assert whipping_determinant(REVISIONS["2"], k) == packed != 0


def test_an_irreducible_factor_of_det_z_is_refused(ring):
    """Round 3's determinants have factors as large as a valid m; those of round 2 do not."""
    refused = 0
    for k in (5, 10, 11, 12):
        for factor, _ in sage_determinant(ring, REVISIONS["3"], k).factor():
            m = factor.degree()
            # Over GF(16), a binary irreducible of odd degree stays irreducible.
            if m % 2 and m >= k * (k + 1) // 2:
                tail = tuple(int(c) for c in factor.list()[:-1])
                shape = {"n": m + 20, "m": m, "o": m, "k": k, "tail": tail}
                assert reduction_tail(MayoParameters(**shape, round=2)) == tail
                with pytest.raises(InputError, match="divides det Z"):
                    reduction_tail(MayoParameters(**shape, round=3))
                refused += 1
    assert refused


def test_found_polynomials_are_irreducible_and_short(ring):
    for params in [*tradeoff_sets()[::4], *map(with_m, range(1, 41))]:
        tail = reduction_tail(params)
        assert modulus(ring, params.m, tail).is_irreducible()
        assert len(tail) <= 5


@pytest.mark.slow
@pytest.mark.parametrize("m", [256, 512, 600, 1022, 1024])
def test_large_polynomials_are_found(ring, m):
    tail = reduction_tail(with_m(m))
    assert len(tail) <= 8
    assert modulus(ring, m, tail).is_irreducible()


@pytest.mark.parametrize("m", [14, 76, 146])
def test_the_rule_is_the_documented_one(m):
    """Users' keys depend on the rule."""
    drawn = (hashlib.shake_256(f"f(z) {m} {j}".encode()).digest(4) for j in range(2048))
    tails = (tuple(byte % 16 for byte in each) for each in drawn)
    assert reduction_tail(with_m(m)) == next(tail for tail in tails if is_irreducible(m, tail))


@pytest.mark.parametrize(
    ("description", "cause"),
    [("n=81,m=64,o=17,k=4,tail=8.0.2.9", "reducible"), ("n=81,m=64,o=17,k=4,q=31", "q = 16 only")],
)
def test_refusals(description, cause):
    with pytest.raises(InputError, match=cause):
        reduction_tail(parameter_set(description))
