"""The UOV processor of Beullens, Chen, Hung, Kannwischer, Peng, Shih and Yang.

Source: section 7 of "Oil and Vinegar: Modern Parameters and Implementations". An N x N systolic
array multiplies one m-vector by a scalar each cycle and also solves the linear system. The cycle
counts are the formulas of section 7.4, except for the fitted time to get an m-vector from AES.
"""

from dataclasses import dataclass
from math import ceil, comb

from mayolab.hardware.shake import shake_cycles
from mayolab.params import ParameterSet

AES_BLOCK_BITS = 128
# Section 7.3.2: an iterative block takes a cycle a round, and two for the counter and the buffer.
AES_BLOCK_OVERHEAD_CYCLES = 2
# Section 7.4: flow control for a column of the linear system, and for an entry of L.
COLUMN_CONTROL_CYCLES = 13
ENTRY_CONTROL_CYCLES = 15
UNLOAD_CYCLES = 5
# Table 16 counts a block without its parity bits.
BLOCK_RAM_DATA_BITS = 32 * 1024


@dataclass(frozen=True)
class Fitted:
    """Constants that the paper does not give, each fitted to ov-Ip-pkc in Table 21 or 23."""

    iterative_wait_cycles: float = 2.8  # Per m-vector, on top of AES. From verification.
    transfer_cycles: float = 8.6  # Per m-vector, from buffer to array. From pipelined verification.
    other_block_rams: int = 13  # Firmware, O, buffers and rounding. From the utilisation.


@dataclass(frozen=True)
class UovProcessor:
    """The cycles of each step of each operation, starting from keys in the set's own format."""

    params: ParameterSet
    pipelined_aes: bool
    fitted: Fitted = Fitted()

    def operations(self) -> dict[str, dict[str, float]]:
        return {"sign": self._sign(), "verify": self._verify()}

    def block_rams(self) -> float:
        return self.key_block_rams() + self.fitted.other_block_rams

    def key_block_rams(self) -> int:
        """Table 16: the block RAMs that hold keys and temporary matrices."""
        p = self.params
        # P2 and L have v m entries each. With neither stored, the table counts 4 v m-vectors.
        stored = p.stores_expanded_public_key + p.stores_expanded_secret_key
        rectangular = stored * p.v * p.m or 4 * p.v
        vectors = comb(p.v + 1, 2) + rectangular + comb(p.m + 1, 2)
        return ceil(vectors * p.m * self._element_bits / BLOCK_RAM_DATA_BITS)

    def _sign(self) -> dict[str, float]:
        p = self.params
        side = AES_BLOCK_BITS // self._element_bits
        tiles = ceil(p.m / side)
        return {
            **({} if p.stores_expanded_secret_key else self._expand_secret_key()),
            "draw vinegar": shake_cycles(p.vector_bytes(p.v)),
            "build y": comb(p.v + 1, 2) + UNLOAD_CYCLES,
            "build A": (p.v + COLUMN_CONTROL_CYCLES) * p.m,
            "eliminate": sum((p.m + 2 * side) * (tiles + 1 - i) for i in range(tiles)),
            "v + O x": p.v * tiles + UNLOAD_CYCLES,
        }

    def _expand_secret_key(self) -> dict[str, float]:
        """P1 is expanded first and stored. AES makes P2 while the array computes L."""
        p = self.params
        entry_cycles = p.v + ENTRY_CONTROL_CYCLES + self._transfer_cycles
        return {
            "expand O": shake_cycles(p.o_bytes),
            "expand P1": comb(p.v + 1, 2) * self._expanded_vector_cycles,
            "compute L": p.v * p.m * max(entry_cycles, self._expanded_vector_cycles),
        }

    def _verify(self) -> dict[str, float]:
        p = self.params
        vector_cycles = 1 if p.stores_expanded_public_key else self._expanded_vector_cycles
        return {
            "hash": shake_cycles(p.vector_bytes(p.m)),
            "P1 and P2": (comb(p.v + 1, 2) + p.v * p.m) * vector_cycles,
            "P3": comb(p.m + 1, 2),
            "compare": p.m + UNLOAD_CYCLES,
        }

    @property
    def _element_bits(self) -> int:
        return (self.params.q - 1).bit_length()

    @property
    def _blocks_per_vector(self) -> float:
        return self.params.m * self._element_bits / AES_BLOCK_BITS

    @property
    def _transfer_cycles(self) -> float:
        """An m-vector is shifted into the array a block at a time."""
        return self._blocks_per_vector + self.fitted.transfer_cycles

    @property
    def _expanded_vector_cycles(self) -> float:
        """AES fills the buffer while the array empties it, so the slower sets the pace."""
        if self.pipelined_aes:
            return self._transfer_cycles
        block_cycles = self.params.aes_rounds + AES_BLOCK_OVERHEAD_CYCLES
        aes_cycles = self._blocks_per_vector * block_cycles + self.fitted.iterative_wait_cycles
        return max(aes_cycles, self._transfer_cycles)
