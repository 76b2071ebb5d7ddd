"""One arithmetic lane: a memory of m-vectors, and a multiplier that adds into it."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out
from amaranth.utils import bits_for

from mayolab.hardware.design.field import product, scaled


class Lane(Component):
    """entry += factor * vector, in four cycles, of which a new one may start in every cycle.

    1. `read_address` is given.
    2. `entry` is what was read. The factor is `factor` or, if `eliminates`, the entry's element in
       `pivot_row` times `pivot_inverse`. With `clears`, the entry counts as zero.
    3. With `adds`, the product with the vector whose `multiples` are given is added to the entry
       or, with `continues`, to the previous sum.
    4. With `writes`, the sum goes to `write_address`.
    """

    def __init__(self, elements: int, bits: int, depth: int) -> None:
        self._depth = depth
        width, address = elements * bits, bits_for(depth - 1)
        super().__init__(
            {
                "read_address": In(address),
                "entry": Out(width),
                "factor": In(bits),
                "eliminates": In(1),
                "pivot_row": In(bits_for(elements - 1)),
                "pivot_inverse": In(bits),
                "clears": In(1),
                **{f"multiple{bit}": In(width) for bit in range(bits)},
                "adds": In(1),
                "continues": In(1),
                "writes": In(1),
                "write_address": In(address),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        width, bits = len(self.entry), len(self.factor)
        m.submodules.memory = memory = Memory(shape=width, depth=self._depth, init=[])
        read, write = memory.read_port(), memory.write_port()
        old, new = Signal(width, reset_less=True), Signal(width, reset_less=True)
        factor = Signal(bits)
        in_pivot_row = product(m, self.entry.word_select(self.pivot_row, bits), self.pivot_inverse)
        m.d.sync += [
            old.eq(Mux(self.clears, 0, self.entry)),
            factor.eq(Mux(self.eliminates, in_pivot_row, self.factor)),
        ]
        multiples = [getattr(self, f"multiple{bit}") for bit in range(bits)]
        with m.If(self.adds):
            m.d.sync += new.eq(Mux(self.continues, new, old) ^ scaled(multiples, factor))
        m.d.comb += [
            read.addr.eq(self.read_address),
            self.entry.eq(read.data),
            write.addr.eq(self.write_address),
            write.data.eq(new),
            write.en.eq(self.writes),
        ]
        return m
