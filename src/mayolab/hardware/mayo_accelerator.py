"""The MAYO accelerator of Hirner, Streibl, Krieger, Mert and Sinha Roy.

Source: "Whipping the Multivariate-based MAYO Signature Scheme using Hardware Platforms". It has k
arithmetic units, each taking one m-vector a cycle, and enough AES cores to make an m-vector at
once. P1 and P2 go straight from AES into the units. The paper gives a latency formula only for
the transposition, so the other steps here count the operands in the schedule that it describes.
"""

from dataclasses import dataclass
from math import ceil, comb

from mayolab.hardware.shake import shake_cycles
from mayolab.params import ParameterSet

# Table 2: P1 of MAYO1 has 1,711 m-vectors and takes 13 x 1,711 or 1,711 + 11 cycles.
ITERATIVE_AES_CYCLES = 13
AES_PIPELINE_FILL_CYCLES = 11
# Section 4.3.3 and Figure 4.
TRANSPOSE_REGISTERS = 2
# Half a 36 Kb block RAM holds 512 words of 36 bits.
HALF_BLOCK_WORDS = 512
HALF_BLOCK_BITS = 36


@dataclass(frozen=True)
class Fitted:
    """Constants that the paper does not give, each fitted to one MAYO1 figure of its Table 5."""

    row_cycles: float = 3.6  # To start a row of a product. From pipelined verification.
    accumulate_cycles: float = 6.1  # To add an m-vector into memory. From pipelined keygen.
    p1_passes_for_l: int = 2  # From the gap between iterative and pipelined signing.
    row_operation_cycles: float = 5.5  # Per pivot and row. From pipelined signing.


@dataclass(frozen=True)
class MayoAccelerator:
    """The cycles of each step of each operation, starting from compact keys."""

    params: ParameterSet
    pipelined_aes: bool
    fitted: Fitted = Fitted()

    def operations(self) -> dict[str, dict[str, float]]:
        return {"keygen": self._keygen(), "sign": self._sign(), "verify": self._verify()}

    def block_rams(self) -> float:
        """Section 4.3.2: a buffer, two wide banks, k - 1 packed banks and a cache for O and v.

        The paper's sum is for MAYO1, where no memory is deeper than one block. Here the wide banks,
        which hold L, and the cache grow with the vo entries of L and O.
        """
        p = self.params
        wide = _bank(4 * max(p.k * p.o + 1, p.m), max(p.v * p.o, p.k * p.o + 1))
        packed = _bank(4 * p.m, p.n)
        cache = _bank(4 * p.v, p.v * p.o)
        return 1 + 2 * wide + (p.k - 1) * packed + cache

    def _keygen(self) -> dict[str, float]:
        p = self.params
        return {
            "expand O": self._expand_oil(),
            "P1 O": self._p1_pass(self._oil_batches),
            "add P2": self._add_p2(),
            "O^T (P1 O + P2)": p.v * p.o * self._oil_batches,
            "fold P3": p.o * p.o,
        }

    def _sign(self) -> dict[str, float]:
        p = self.params
        columns = p.k * p.o
        row_visits = comb(p.m + 1, 2)
        return {
            "expand O": self._expand_oil(),
            "P1 O and P1^T O": self.fitted.p1_passes_for_l * self._p1_pass(self._oil_batches),
            "add P2": self._add_p2(),
            "sum L": p.v * p.o,
            "hash": 2 * shake_cycles(p.vector_bytes(p.m)),
            **self._linear_term(),
            "draw vinegar": shake_cycles(p.vector_bytes(p.n * p.k)) + p.n * p.k,
            "v^T L": p.v * p.o,
            "P1 v": self._p1_pass(1),
            "build y": self._whip(p.v),
            "build A": p.o * self._emulsifier_cycles + columns,
            # Equation 19, before and after the elimination (Algorithm 4).
            "transpose": 2 * ceil((columns + 1) / TRANSPOSE_REGISTERS) * p.m,
            "eliminate": self.fitted.row_operation_cycles * row_visits,
            # Algorithm 4 looks for each row's pivot one element at a time.
            "substitute back": row_visits,
            "v + O x": columns * ceil(p.v / p.m) + p.n * p.k,
        }

    def _verify(self) -> dict[str, float]:
        p = self.params
        return {
            "load signature": p.n * p.k,
            "hash": shake_cycles(p.vector_bytes(p.m)),
            **self._linear_term(),
            "P1 s": self._p1_pass(1),
            "P2 s": self._stream(p.v * p.o, p.v * (p.o + self.fitted.row_cycles)),
            "P3 s": comb(p.o + 1, 2) + p.o * self.fitted.row_cycles,
            "sum P s": p.v,
            "build y": self._whip(p.n),
        }

    @property
    def _oil_batches(self) -> int:
        """A unit takes one column of O, so with o > k each m-vector is held for several cycles."""
        return ceil(self.params.o / self.params.k)

    @property
    def _emulsifier_cycles(self) -> int:
        """One multiplication by z a cycle, up to the highest power."""
        return comb(self.params.k + 1, 2)

    def _stream(self, vectors: int, arithmetic_cycles: float) -> float:
        """AES and the arithmetic run side by side, so the slower sets the pace."""
        if self.pipelined_aes:
            return AES_PIPELINE_FILL_CYCLES + max(vectors, arithmetic_cycles)
        return max(ITERATIVE_AES_CYCLES * vectors, arithmetic_cycles)

    def _p1_pass(self, batches: int) -> float:
        v = self.params.v
        vectors = comb(v + 1, 2)
        return self._stream(vectors, batches * (vectors + v * self.fitted.row_cycles))

    def _add_p2(self) -> float:
        vectors = self.params.v * self.params.o
        return self._stream(vectors, vectors * self.fitted.accumulate_cycles)

    def _expand_oil(self) -> int:
        p = self.params
        return shake_cycles(16 + p.o_bytes) + p.v * p.o

    def _whip(self, length: int) -> int:
        """Figure 5: the inner loop is unrolled, and each of k outer turns has two phases."""
        return 2 * self.params.k * length + self._emulsifier_cycles

    def _linear_term(self) -> dict[str, float]:
        """The design predates the linear term. We assume that its n m-vectors stream from AES."""
        n = self.params.n
        return {"linear term": self._stream(n, n)} if self.params.revision.linear_term else {}


def _bank(word_bits: int, words: int) -> float:
    """Block RAMs of a memory whose depth is rounded up to a power of two.

    >>> _bank(292, 464), _bank(256, 66), _bank(36, 1025)
    (4.5, 4.0, 2.0)
    """
    depth = max(HALF_BLOCK_WORDS, 1 << (words - 1).bit_length())
    return ceil(word_bits / HALF_BLOCK_BITS) * (depth // HALF_BLOCK_WORDS) / 2
