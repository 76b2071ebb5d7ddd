"""Kipnis-Shamir: oil vectors are unusually often eigenvectors of B^-1 A, for polar forms A and B.

One trial is one pencil A + cB. Its eigenvectors are the kernels of its q + 1 members, so nothing is
inverted or factored. In characteristic 2 the forms are alternating. For even n a singular member
then has a plane as its kernel, and all q + 1 points are tested. For odd n every member is singular,
and its kernel is oil as often as for even n, so odd n costs no extra factor.
"""

from collections.abc import Iterator

import numpy as np

from mayolab.attacks import predictions
from mayolab.attacks.completion import complete
from mayolab.attacks.model import Plan, Run, RunnableAttack, Settings
from mayolab.params import ParameterSet
from mayolab.solvers.budget import Budget, RunCost
from mayolab.solvers.forms import evaluate, polar
from mayolab.solvers.linear import Algebra, Elements, identity
from mayolab.solvers.native import padded

_BATCH_BYTES = 2**20
# Moving one matrix entry through NumPy takes about as long as this many multiplications.
_MULTIPLICATIONS_PER_MOVE = 200


def _plan(params: ParameterSet, _settings: Settings, _budget: Budget) -> Plan:
    n, q = params.n, params.q
    predicted = predictions.kipnis_shamir(params)
    per_member = n**2 * (padded(2 * n) + params.m + _MULTIPLICATIONS_PER_MOVE)
    members = int(predicted["trials"]) * (q + 1)
    memory_bytes = 8 * max(_BATCH_BYTES, (q + 1) * n**2)
    return Plan({}, RunCost.of(members * per_member, memory_bytes, steps=10), predicted)


def _run(run: Run) -> Elements:
    algebra, forms, (m, n, _) = run.algebra, run.key.forms, run.key.forms.shape
    flat = polar(algebra, forms).reshape(m, n * n)
    most = max(1, _BATCH_BYTES // ((algebra.q + 1) * n * n))
    pencils = 1
    while True:
        weights = _line_points(algebra, *algebra.random(run.rng, 2, pencils, m))
        members = algebra.product(weights, flat).reshape(-1, n, n)
        for member, vector in sorted(
            _zeros_in_kernels(algebra, forms, members), key=lambda z: z[0]
        ):
            oil = complete(run.solver, forms, run.params.o, vector[None])
            if oil is not None:
                run.count("trials", member // (algebra.q + 1) + 1)
                return oil
        run.count("trials", pencils)
        pencils = min(2 * pencils, most)


def _line_points(algebra: Algebra, first: Elements, second: Elements) -> Elements:
    """For each pair of rows, the q + 1 points of the projective line through them."""
    scalars = np.arange(algebra.q, dtype=np.uint8)[:, None]
    finite = first[:, None] ^ algebra.multiply(scalars, second[:, None])
    return np.concatenate([finite, second[:, None]], axis=1)


def _zeros_in_kernels(
    algebra: Algebra, forms: Elements, members: Elements
) -> Iterator[tuple[int, Elements]]:
    """(member, zero of P in its kernel). Of a larger kernel, which is rare, one plane is tested."""
    count, n, _ = members.shape
    beside = np.broadcast_to(identity(n), (count, n, n))
    reduced, is_pivot = algebra.reduce_each(np.concatenate([members, beside], axis=2), n)
    nullity = n - is_pivot.sum(axis=1)
    lines, planes = np.flatnonzero(nullity == 1), np.flatnonzero(nullity >= 2)
    in_planes = _line_points(algebra, reduced[planes, -1, n:], reduced[planes, -2, n:])
    points = np.concatenate([reduced[lines, -1, n:], in_planes.reshape(-1, n)])
    owners = np.concatenate([lines, np.repeat(planes, algebra.q + 1)])
    # One equation rules out most points.
    for equations in (forms[:1], forms):
        is_zero = ~evaluate(algebra, equations, points).any(axis=1)
        points, owners = points[is_zero], owners[is_zero]
    return zip(owners.tolist(), points, strict=True)


ATTACK = RunnableAttack(
    "kipnis-shamir",
    "kipnis-shamir",
    _plan,
    _run,
    {
        "mayo-tiny": "n=14,m=12,o=6,k=2",
        "mayo-small": "n=67,m=34,o=32,k=2",
        "uov-tiny": "n=17,m=8,q=16",
        "uov-small": "n=89,m=44,q=256",
    },
)
