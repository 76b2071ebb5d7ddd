"""Tell from a signature and its secret seed how many attempts signing took."""

import hashlib
from functools import cache, reduce
from itertools import islice, product
from operator import xor

from mayolab._fields import MODULI
from mayolab.params import ParameterSet
from mayolab.params.sets import PUBLIC_SEED_BYTES, SIGNING_ATTEMPTS

# Two attempts agree on this many vinegar elements with probability at most 2^-64.
_ELEMENTS_COMPARED = 16


def failure_probability(params: ParameterSet) -> float:
    """The chance that a uniform m x ko matrix lacks full rank, to first order."""
    return float(params.q) ** (params.m - params.k * params.o) / (params.q - 1)


class AttemptCounter:
    """Recovers a signature's vinegar, s - Ox, and finds the counter that hashes to it."""

    def __init__(self, params: ParameterSet, seed: bytes) -> None:
        self._params, self._seed = params, seed
        v, o = params.v, params.o
        stream = hashlib.shake_256(seed).digest(PUBLIC_SEED_BYTES + params.o_bytes)
        O = stream[PUBLIC_SEED_BYTES:]
        row_step, column_step = (1, v) if params.oil_by_columns else (o, 1)
        self._places = list(islice(product(range(params.k), range(v)), _ELEMENTS_COMPARED))
        self._O_rows = {
            r: [_multiples(params.q, self._at(O, r * row_step + c * column_step)) for c in range(o)]
            for _, r in self._places
        }

    def count(self, message: bytes, signature: bytes) -> int | None:
        """Return the number of attempts, or None if no attempt gives this signature's vinegar."""
        params = self._params
        if params.digest_bytes:
            message = hashlib.shake_256(message).digest(params.digest_bytes)
        prefix = message + signature[-params.salt_bytes :] + self._seed
        v_bytes = params.vector_bytes(params.v)
        for ctr in range(SIGNING_ATTEMPTS):
            V = hashlib.shake_256(prefix + bytes([ctr])).digest(params.k * v_bytes)
            if all(
                self._at(V[i * v_bytes :], r) == self._vinegar(signature, i, r)
                for i, r in self._places
            ):
                return ctr + 1
        return None

    def _vinegar(self, signature: bytes, i: int, r: int) -> int:
        start = i * self._params.n
        oil = enumerate(self._O_rows[r], start + self._params.v)
        terms = (multiples[self._at(signature, index)] for index, multiples in oil)
        return reduce(xor, terms, self._at(signature, start + r))

    def _at(self, data: bytes, index: int) -> int:
        return data[index] if self._params.q == 256 else data[index // 2] >> 4 * (index % 2) & 15


@cache
def _multiples(q: int, a: int) -> list[int]:
    """Return a times each element of GF(q)."""
    table = [0]
    while len(table) < q:
        table += [entry ^ a for entry in table]
        a = a << 1 ^ (MODULI[q] if 2 * a >= q else 0)
    return table
