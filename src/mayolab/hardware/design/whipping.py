"""Multiply m-vectors by the whipping matrices, which are powers of z modulo f(z)."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib.wiring import Component, In, Out

from mayolab.hardware.design.field import times_power_of_z, wire

# Each bit of the exponent costs up to three levels of logic.
BITS_PER_STAGE = 2


class Whipper(Component):
    """`product` is `vector` times z^`exponent`, `latency` cycles later. It takes one a cycle."""

    def __init__(self, width: int, highest_exponent: int, tail: tuple[int, ...]) -> None:
        self._bits, self._tail = highest_exponent.bit_length(), tail
        self.latency = -(-self._bits // BITS_PER_STAGE)
        super().__init__(
            {"vector": In(width), "exponent": In(max(1, self._bits)), "product": Out(width)}
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        vector, exponent = self.vector, self.exponent
        for first in range(0, self._bits, BITS_PER_STAGE):
            for bit in range(first, min(first + BITS_PER_STAGE, self._bits)):
                raised = times_power_of_z(m, vector, 1 << bit, self._tail)
                vector = wire(m, Mux(exponent[bit], raised, vector), "raised")
            stage = Signal(len(vector), reset_less=True)
            stage_exponent = Signal(len(exponent), reset_less=True)
            m.d.sync += [stage.eq(vector), stage_exponent.eq(exponent)]
            vector, exponent = stage, stage_exponent
        m.d.comb += self.product.eq(vector)
        return m
