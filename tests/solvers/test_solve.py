"""Every method finds exactly the solutions that trying all points, or Singular, finds."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mayolab
from mayolab import InputError
from mayolab.solvers import Budget, FiniteField, QuadraticSystem, polynomial_xl, runner
from mayolab.solvers.monomials import all_monomials

METHODS = ["elimination", "wiedemann", "polynomial-xl"]
KINDS = ["planted", "uniform", "several", "dependent", "sparse", "affine"]


def solve(system, **options):
    return mayolab.solve(system, **{"jobs": 1} | options)


def monomials_at(field, points):
    x = np.pad(points, ((0, 0), (0, 1)), constant_values=1)
    low, high = all_monomials(x.shape[1], 2).T
    return field.times[x[:, low], x[:, high]]


def system_of_kind(kind, q, variables, equations, seed):
    field, rng = FiniteField(q), np.random.default_rng(seed)
    rows = QuadraticSystem.random(field, variables, equations, seed)[0].coefficients
    if kind == "uniform":
        rows[:, -1] = rng.integers(q, size=equations)
    elif kind == "several":  # With no linear part, -x is a solution as x is.
        rows[:, -variables - 1 :] = 0
        values = monomials_at(field, rng.integers(q, size=(1, variables)))
        rows[:, -1] = field.negative(field.sum(field.times[rows, values], axis=1))
        if field.is_binary:  # Here, vanish at 0 and at the first unit vector.
            rows[:, -1], rows[:, -variables - 1] = 0, rows[:, 0]
    elif kind == "dependent":
        rows = np.vstack([rows, field.add(rows[:1], rows[-1:]), 0 * rows[:1]])
    elif kind == "sparse":
        rows *= rng.random(rows.shape) < 0.25
    elif kind == "affine":
        rows[0, : -variables - 1] = rows[-1, : -variables - 1]
    return QuadraticSystem(field, rows)


def by_trying_all(system):
    field = system.field
    points = np.array(list(product(range(field.q), repeat=system.variables)))
    for row in system.coefficients:
        points = points[field.sum(field.times[monomials_at(field, points), row], axis=1) == 0]
    return points.tolist()


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=25)
@given(
    size=st.sampled_from([(2, 9), (3, 6), (7, 4), (16, 3), (31, 2), (251, 2), (256, 2), (5, 1)]),
    surplus=st.integers(-1, 3),
    kind=st.sampled_from(KINDS),
    seed=st.integers(0, 999),
)
def test_all_solutions_are_those_of_trying_every_point(method, size, surplus, kind, seed):
    q, variables = size
    if q > 7:  # Hundreds of guesses would be slow.
        surplus = max(surplus, 1)
    system = system_of_kind(kind, q, variables, max(1, variables + surplus), seed)
    expected = by_trying_all(system)
    found = solve(system, method=method, all_solutions=True, seed=seed)
    assert (found.solutions, found.status) == (expected, "solved" if expected else "no-solution")
    one = solve(system, method=method, seed=seed)
    assert one.solution in expected if expected else one.status == "no-solution"


def as_sage(system):
    from support.sagemath import sage

    # isort: split
    from mayolab.scheme import finite_field

    field = finite_field(system.field.q)
    ring = sage.PolynomialRing(field, system.variables, "x")
    x, element = [*ring.gens(), 1], field if field.is_prime_field() else field.from_integer
    terms = [x[i] * x[j] for j in range(len(x)) for i in range(j + 1)]
    rows = system.coefficients.tolist()
    return [ring(sum(element(c) * t for c, t in zip(row, terms, strict=True))) for row in rows]


def by_singular(polynomials):
    """Compute a Groebner basis, and try each value of a variable while it leaves a choice."""
    ring = polynomials[0].parent()
    field = ring.base_ring()

    def points(equations, depth):
        basis = list(ring.ideal(equations).groebner_basis("libsingular:std"))
        values = [x.reduce(basis) for x in ring.gens()]
        if ring.one() in basis:
            return []
        if all(value.is_constant() for value in values):
            constants = [value.constant_coefficient() for value in values]
            return [[int(c) if field.is_prime_field() else c.to_integer() for c in constants]]
        return [p for c in field for p in points([*basis, ring.gen(depth) - c], depth + 1)]

    return sorted(points(polynomials, 0))


@pytest.mark.parametrize("q", [7, 16, 31, pytest.param(256, marks=pytest.mark.slow)])
def test_singular_agrees_on_systems_with_none_one_or_several_solutions(q):
    counts = set()
    for seed, kind in enumerate(KINDS):
        polynomials = as_sage(system_of_kind(kind, q, 6, 8, seed))
        expected = by_singular(polynomials)
        for method in METHODS:
            assert solve(polynomials, method=method, all_solutions=True).solutions == expected, kind
        counts.add(min(len(expected), 2))
    assert counts == {0, 1, 2}


def test_sage_objects_keep_their_own_field():
    from support.sagemath import sage

    field = sage.GF(256, "a")  # Its modulus is not that of UOV.
    a, (x, y) = field.gen(), sage.PolynomialRing(field, "x,y").gens()
    ideal = x.parent().ideal([x * y - a**107, x - a**100])
    assert solve(ideal).solution == [(a**100).to_integer(), 0x80]
    t = sage.PolynomialRing(sage.GF(7), "t").gen()
    assert solve(t**2 - 2, all_solutions=True).solutions == [[3], [4]]
    for polynomials, cause in (
        ([x**3], "degree 2"),
        ([x, t], "one ring"),
        ([sage.PolynomialRing(sage.QQ, "u").gen()], "finite field"),
        ([sage.PolynomialRing(sage.GF(9, "b"), "u").gen()], "q = 9"),
    ):
        with pytest.raises(InputError, match=cause):
            solve(polynomials)


@pytest.mark.parametrize(
    ("q", "variables", "equations", "method", "guesses"),
    [
        (16, 14, 28, "wiedemann", 0),
        (31, 11, 19, "wiedemann", 1),
        (251, 12, 24, "elimination", 0),
        (2, 18, 36, "wiedemann", 0),
        (16, 10, 12, "polynomial-xl", 2),
    ],
)
def test_a_planted_solution_is_found(q, variables, equations, method, guesses):
    system, planted = QuadraticSystem.random(q, variables, equations)
    found = solve(system, method=method, guesses=guesses)
    assert found.solution == planted
    assert (found.to_dict()["plan"]["method"], found.to_dict()["plan"]["guesses"]) == (
        method,
        guesses,
    )


def test_polynomial_xl_on_matrices_too_large_for_batches(monkeypatch):
    monkeypatch.setattr(polynomial_xl, "_BATCHED_SIZE", 0)
    system, planted = QuadraticSystem.random(7, 8, 12)
    assert solve(system, method="polynomial-xl", guesses=2, all_solutions=True).solutions == [
        planted
    ]


@pytest.mark.parametrize(
    ("q", "variables", "left"), [(16, 9, 8), (31, 16, 7), (16, 40, 4), (2, 24, 6)]
)
def test_an_underdetermined_system_loses_the_equations_of_thomae_and_wolf(q, variables, left):
    system = QuadraticSystem.random(q, variables, 8)[0]
    found = solve(system)
    assert system.is_solution(found.solution)
    assert found.to_dict()["plan"]["variables"] == left


def test_no_solution_is_told_from_giving_up():
    sum_of_squares = " + ".join(f"x{i}^2" for i in range(30))
    # 3 is no square modulo 7.
    assert solve(["x^2 = 3", "y*z + u*v + w"], field=7).status == "no-solution"
    found = solve(["x0^2 = 3", sum_of_squares], field=7)
    assert (found.status, found.solution) == ("gave-up", None)
    assert "32 square parts had no solution" in found.to_dict()["reason"]


def test_running_out_of_time_is_giving_up(monkeypatch):
    monkeypatch.setattr(Budget, "objection", lambda *_: None)
    found = solve(QuadraticSystem.random(31, 20, 40)[0], budget=Budget(seconds=0.05))
    assert found.status == "gave-up" and "time budget" in str(found)


def test_too_many_solutions_are_not_called_all(monkeypatch):
    monkeypatch.setattr(runner, "MAX_SOLUTIONS", 5)
    found = solve(["x*y"], field=7, all_solutions=True)
    assert (found.status, len(found.solutions)) == ("gave-up", 5)


def test_a_false_solution_is_never_reported(monkeypatch):
    monkeypatch.setattr(QuadraticSystem, "is_solution", lambda *_: False)
    with pytest.raises(RuntimeError, match="no solution"):
        solve(["x = 1"], field=7)


@pytest.mark.parametrize("shape", [(256, 40, 40), (31, 60, 120), (16, 200, 64), (2, 200, 200)])
def test_a_system_past_the_budget_is_refused(shape):
    with pytest.raises(InputError, match=r"refused: .* past the time budget of 3600 s"):
        solve(QuadraticSystem.random(*shape)[0])


def test_a_tight_memory_budget_is_met_by_another_plan():
    system, planted = QuadraticSystem.random(16, 10, 16)
    found = solve(system, method="elimination", budget=Budget(memory_bytes=2**20))
    assert found.solution == planted and found.to_dict()["plan"]["guesses"] > 0


def degrees(system, **options):
    found = solve(system, degrees=True, **options).to_dict()["degrees"]
    return {name: (each["value"], each["semi_regular"]) for name, each in found.items()}


def test_the_degrees_of_generic_systems():
    # (1-t^2)^12 / (1-t)^8 = 1 + 8t + 24t^2 + 24t^3 - 36t^4, and its sums fall to 0 a degree later.
    assert degrees(QuadraticSystem.random(31, 8, 12)[0]) == {
        "operating": (5, 5),
        "first_fall": (4, 4),
    }
    # (1+t)^14 / (1+t^2)^14 = 1 + 14t + 77t^2 + 168t^3 - 168t^4.
    assert degrees(QuadraticSystem.random(2, 14, 14)[0])["first_fall"] == (4, 4)
    assert degrees(QuadraticSystem.random(31, 4, 4)[0])["first_fall"] == (None, None)


def test_the_degrees_of_special_systems_are_measured():
    # The quadratic parts x1^2 and x1 x2 have the syzygy x2 (x1^2) = x1 (x1 x2).
    rows = QuadraticSystem.random(31, 8, 12)[0].coefficients
    rows[:2, :36] = np.eye(2, 36)
    assert degrees(QuadraticSystem(FiniteField(31), rows))["first_fall"] == (3, 4)
    # With one spare equation, XL succeeds a degree before the series says.
    assert degrees(QuadraticSystem.random(256, 5, 6)[0])["operating"] == (6, 7)


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(16, 20, 40), (31, 20, 40), (256, 22, 44)])
def test_large_systems(shape):
    system, planted = QuadraticSystem.random(*shape)
    assert mayolab.solve(system).solution == planted
