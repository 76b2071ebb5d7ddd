"""Claw finding: match values of P* with hashed targets, up to a scalar.

If t = c P*(s), then sqrt(c) s is a signature, and in characteristic 2 every c is a square. The
targets are hashed first and stored. P* is then evaluated on one affine space at a time:
P*(a + b) = P*(a) + P*(b) + P*'(a, b), whose middle term is stored and whose last is linear in b.
One trial is one pair of a value and a target. Both are cut to 64 bits; a match is checked whole.
"""

import hashlib
from collections.abc import Iterator
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from mayolab.attacks import predictions
from mayolab.attacks.model import Plan, Run, RunnableAttack, Settings, allowed_values
from mayolab.params import ParameterSet
from mayolab.solvers.budget import Budget, RunCost
from mayolab.solvers.forms import evaluate, polar, restrict, zeros_among
from mayolab.solvers.linear import Algebra, Elements

_Words = NDArray[np.uint64]

_BATCH_BITS = 16
_BYTES_PER_TARGET = 48
_BATCH_BYTES = 2**24
# Round figures, as in solvers/budget.py.
_HASH_NANOSECONDS, _VALUE_NANOSECONDS = 1200, 40


def _plan(params: ParameterSet, settings: Settings, budget: Budget) -> Plan:
    pairs = params.q**params.m // (params.q - 1)
    salts = 256**params.salt_bytes
    if "hashes" in settings:
        hashes = allowed_values(settings, "hashes", range(1, min(salts, 2**40) + 1))[0]
    else:
        balanced = isqrt(pairs * _VALUE_NANOSECONDS // _HASH_NANOSECONDS)
        fitting = (budget.memory_bytes - _BATCH_BYTES) // _BYTES_PER_TARGET
        hashes = max(1, min(balanced, fitting, salts))
    values = max(pairs // hashes, 2**_BATCH_BITS)
    cost = RunCost(
        hashes * _HASH_NANOSECONDS + values * _VALUE_NANOSECONDS,
        hashes * _BYTES_PER_TARGET + _BATCH_BYTES,
    )
    trials = predictions.claw_pairs(params)
    return Plan({"hashes": hashes}, cost, {"trials": trials, "evaluations": trials / hashes})


class _Targets:
    """The normalised targets, sorted, with a bit filter that rejects most values at once."""

    def __init__(self, run: Run) -> None:
        self._salt_bytes = run.params.salt_bytes
        self._first_salt = int.from_bytes(run.fresh_salt(), "little")
        words = np.concatenate(list(self._hashed(run)))
        self._order = np.argsort(words, kind="stable")
        self._sorted = words[self._order]
        self._filter = np.zeros(8 << len(words).bit_length(), np.uint8)
        np.bitwise_or.at(self._filter, self._slots(words), self._marks(words))

    def salt(self, index: int) -> bytes:
        number: int = (self._first_salt + index) % 256**self._salt_bytes
        return number.to_bytes(self._salt_bytes, "little")

    def matches(self, words: _Words) -> Iterator[tuple[int, bytes]]:
        """(position among the words, salt) for each match, in order."""
        marks = self._filter[self._slots(words)]
        positions = np.flatnonzero(marks != 0)
        positions = positions[marks[positions] & self._marks(words[positions]) != 0]
        places = np.searchsorted(self._sorted, words[positions]) % len(self._sorted)
        equal = self._sorted[places] == words[positions]
        for position, place in zip(positions[equal], places[equal], strict=True):
            yield int(position), self.salt(int(self._order[place]))

    def _slots(self, words: _Words) -> NDArray[np.int64]:
        # A normalised word nearly always starts with 1, so its low bits say little.
        return (words >> np.uint64(4)).view(np.int64) & (len(self._filter) - 1)

    def _marks(self, words: _Words) -> NDArray[np.uint8]:
        """One bit of a slot's byte, chosen by the three bits above those of the slot."""
        above = (words >> np.uint64(3 + len(self._filter).bit_length())).astype(np.uint8)
        return np.uint8(1) << (above & np.uint8(7))

    def _hashed(self, run: Run) -> Iterator[_Words]:
        params, total = run.params, run.settings["hashes"]
        prefix = run.message
        if params.digest_bytes:
            prefix = hashlib.shake_256(prefix).digest(params.digest_bytes)
        absorbed = hashlib.shake_256(prefix)
        mask = np.uint64(256 ** min(8, params.vector_bytes(params.m)) - 1)
        for start in range(0, total, 2**_BATCH_BITS):
            digests = bytearray()
            for index in range(start, min(total, start + 2**_BATCH_BITS)):
                state = absorbed.copy()
                state.update(self.salt(index))
                digests += state.digest(8)
            yield _normalised(run.algebra, np.frombuffer(digests, "<u8") & mask)


def _run(run: Run) -> bytes:
    algebra, forms = run.algebra, run.key.whipped_forms
    targets = _Targets(run)
    bits, size = _bits(algebra), forms.shape[1]
    dimension = min(_BATCH_BITS // bits, size - 1)
    directions = algebra.random(run.rng, dimension, size)
    # Point number i of a batch has the digits of i as its coordinates.
    numbers = np.arange(algebra.q**dimension)[:, None]
    points = (numbers >> bits * np.arange(dimension) & algebra.q - 1).astype(np.uint8)
    powers_of_two = points[1 << np.arange(bits * dimension)]
    stored = _packed(algebra, evaluate(algebra, restrict(algebra, forms, directions), points))
    values = np.empty_like(stored)

    def count(evaluations: int) -> None:
        run.count("evaluations", evaluations)
        run.count("trials", evaluations * run.settings["hashes"])

    while True:
        base = algebra.random(run.rng, size)
        local = restrict(algebra, forms, np.vstack([directions, base]))
        steps = _packed(
            algebra, algebra.product(powers_of_two, polar(algebra, local)[:, -1, :-1].T)
        )
        values[:1] = _packed(algebra, local[None, :, -1, -1])
        for bit, step in enumerate(steps):
            np.bitwise_xor(values[: 1 << bit], step, out=values[1 << bit : 2 << bit])
        for position, salt in targets.matches(_normalised(algebra, values ^ stored)):
            signature = _scaled_to_fit(
                run, base ^ algebra.product(points[position], directions), salt
            )
            if signature is not None:
                count(position + 1)
                return signature
        count(len(values))


def _scaled_to_fit(run: Run, vector: Elements, salt: bytes) -> bytes | None:
    multiples = run.algebra.multiply(np.arange(run.algebra.q, dtype=np.uint8)[:, None], vector)
    affine = np.pad(multiples, ((0, 0), (0, 1)), constant_values=1)
    fitting = zeros_among(run.algebra, run.key.equations(run.message, salt), affine)
    return run.key.encode(fitting[0, :-1], salt) if len(fitting) else None


def _bits(algebra: Algebra) -> int:
    return algebra.q.bit_length() - 1


def _packed(algebra: Algebra, rows: Elements) -> _Words:
    """The first 64 bits of each row, in the encoding of a target."""
    bits = _bits(algebra)
    kept = rows[:, : 64 // bits].astype(np.uint64)
    shifts = np.arange(0, bits * kept.shape[1], bits, dtype=np.uint64)
    words: _Words = np.bitwise_or.reduce(kept << shifts, axis=1)
    return words


def _normalised(algebra: Algebra, words: _Words) -> _Words:
    """Divide each packed vector by its first element that is not zero."""
    bits, mask = _bits(algebra), np.uint64(algebra.q - 1)
    leading = words & mask
    unsettled = np.flatnonzero(leading == 0)
    for shift in range(bits, 64, bits):
        leading[unsettled] = words[unsettled] >> np.uint64(shift) & mask
        unsettled = unsettled[leading[unsettled] == 0]
    lowest_bits = np.uint64((2**64 - 1) // (algebra.q - 1))
    result = np.zeros_like(words)
    for bit in range(bits):
        factors = algebra.times[algebra.inverse, 1 << bit].astype(np.uint64)
        result ^= (words >> np.uint64(bit) & lowest_bits) * factors[leading.view(np.int64)]
    algebra.meter.spend()
    return result


ATTACK = RunnableAttack(
    "claw",
    "claw",
    _plan,
    _run,
    {
        "mayo-tiny": "n=13,m=8,o=4,k=3",
        "mayo-small": "n=16,m=12,o=4,k=3",
        "uov-tiny": "n=20,m=8,q=16",
        "uov-small": "n=15,m=6,q=256",
    },
    options=("hashes",),
)
