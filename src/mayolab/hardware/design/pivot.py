"""Gauss-Jordan elimination on columns, which spares transposing the system.

Take the columns in order. If column p has a non-zero element in a row i that holds no pivot yet,
add (c[i] / p[i]) (p + e_i) to every column c and to the right-hand side: that is the row operation
which turns p into the unit vector e_i. Otherwise p's unknown is free, and zero is added, which
takes as long. In the end the unknown of p is element i of the right-hand side. Whichever row is
taken, the pivot columns are those of the echelon form, so the solution is the specification's.
"""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out
from amaranth.utils import bits_for

from mayolab.hardware.design.field import inverses, wire


def _index_of_a_set_bit(m: Module, flags: Value) -> Value:
    """A tree, so that its depth is logarithmic."""
    if len(flags) == 1:
        return Const(0, 0)
    half = 1 << (len(flags) - 1).bit_length() - 1
    low, high = _index_of_a_set_bit(m, flags[:half]), _index_of_a_set_bit(m, flags[half:])
    return wire(m, Mux(flags[:half].any(), low, high | half), "index")


class PivotUnit(Component):
    """After `reset`, give each column with `finds`, and then the right-hand side with `holds`.

    Once `idle` again after a column, `vector` is p + e_i, `row` is i and `inverse` is 1 / p[i], or
    0 if there is no pivot. After the right-hand side, `solution` gives the unknowns in order.
    """

    def __init__(self, rows: int, columns: int, bits: int) -> None:
        self._rows, self._columns = rows, columns
        super().__init__(
            {
                "reset": In(1),
                "column": In(rows * bits),
                "finds": In(1),
                "holds": In(1),
                "idle": Out(1),
                "vector": Out(rows * bits),
                "row": Out(bits_for(rows - 1)),
                "inverse": Out(bits),
                "has_full_rank": Out(1),
                "is_zero": Out(1),
                "solution": Out(stream.Signature(bits)),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        bits, vector, row = len(self.inverse), self.vector, self.row
        m.submodules.inverses = table = Memory(shape=bits, depth=1 << bits, init=inverses(bits))
        m.submodules.pivots = pivots = Memory(
            shape=len(row) + 1, depth=max(2, self._columns), init=[]
        )
        look_up = table.read_port(domain="comb")
        record, recall = pivots.write_port(), pivots.read_port(domain="comb")

        phase, held = Signal(4), Signal()
        used, candidates = Signal(self._rows), Signal(self._rows)
        found, pivot = Signal(), Signal(bits)
        non_zero = Cat(vector.word_select(i, bits).any() for i in range(self._rows))
        unit = wire(m, Cat(row == i for i in range(self._rows)), "unit")
        m.d.sync += [
            phase.eq(Cat(self.finds, phase)),
            held.eq(self.holds),
            candidates.eq(non_zero & ~used),
            self.is_zero.eq(vector == 0),
            self.has_full_rank.eq(used.all()),
        ]
        with m.If(self.finds | self.holds):
            m.d.sync += vector.eq(self.column)
        with m.If(phase[1]):
            m.d.sync += [row.eq(_index_of_a_set_bit(m, candidates)), found.eq(candidates.any())]
        with m.If(phase[2]):
            m.d.sync += [
                pivot.eq(Mux(found, vector.word_select(row, bits), 0)),
                used.eq(used | Mux(found, unit, 0)),
                vector.eq(vector ^ Cat(Cat(bit, Const(0, bits - 1)) for bit in unit)),
                record.addr.eq(record.addr + 1),
            ]
        with m.If(phase[3]):
            m.d.sync += self.inverse.eq(look_up.data)
        with m.If(self.solution.ready):
            m.d.sync += recall.addr.eq(recall.addr + 1)
        with m.If(self.reset):
            m.d.sync += [used.eq(0), record.addr.eq(0), recall.addr.eq(0)]

        unknown = vector.word_select(recall.data[1:], bits)
        m.d.comb += [
            look_up.addr.eq(pivot),
            record.data.eq(Cat(found, row)),
            record.en.eq(phase[2]),
            self.idle.eq((phase == 0) & ~held),
            self.solution.payload.eq(Mux(recall.data[0], unknown, 0)),
            self.solution.valid.eq(1),
        ]
        return m
