"""The unit that holds single field elements: O, the signature's blocks and the unknowns."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out

from mayolab.hardware.design.field import product, total
from mayolab.hardware.design.instructions import Op, Origin, Table
from mayolab.hardware.design.program import Program
from mayolab.hardware.design.sequencer import unit_ports
from mayolab.hardware.design.streams import Gearbox, Splitter


class ElementUnit(Component):
    """A cycle after a step that accumulates, `factors` holds that step's factor for each lane.

    `spare_nibble_set` tells whether the last load ended on half a byte whose other half was not 0.
    """

    def __init__(self, program: Program, bits: int) -> None:
        self._program, self._bits = program, bits
        super().__init__(
            {
                **unit_ports(program),
                "ending": In(1),
                "bytes": In(stream.Signature(8)),
                "solution": In(stream.Signature(bits)),
                "to_host": Out(stream.Signature(8)),
                "factors": Out(program.lanes * bits),
                "spare_nibble_set": Out(1),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        instruction, steps, step = self.instruction, self.steps, self.steps.payload
        bits, lanes = self._bits, self._program.lanes
        loading, adding_oil = instruction.op == Op.LOAD, instruction.op == Op.ADD_OIL
        reads, writes = {}, {}
        for table, matrix in self._program.tables.items():
            memory = Memory(shape=lanes * bits, depth=max(2, matrix.size), init=[])
            m.submodules[table.name.lower()] = memory
            reads[table], writes[table] = memory.read_port(), memory.write_port(granularity=bits)
        oil, blocks, unknowns = reads.values()
        accumulating = instruction.op == Op.ACCUMULATE
        m.d.comb += [
            oil.addr.eq(step.factor.address),
            blocks.addr.eq(Mux(accumulating, step.factor.address, step.target.address)),
            unknowns.addr.eq(Mux(accumulating, step.factor.address, step.source.address)),
            self.factors.eq(Cat([1, *[0] * (bits - 1)] * lanes)),
        ]
        for table, port in reads.items():
            with m.If(instruction.table == table):
                m.d.comb += self.factors.eq(port.data)

        # A step that writes has three stages: read, multiply, and add and write.
        arriving = self._arriving_element(m, loading)
        with m.If(adding_oil):
            m.d.comb += steps.ready.eq(1)
        read, summed = (Signal(step.shape(), name=name) for name in ("read", "summed"))
        is_read, is_summed = Signal(), Signal()
        loaded, start, running_sum = Signal(bits), Signal(bits), Signal(bits)
        terms = [Signal(bits, name=f"term{lane}") for lane in range(lanes)]
        old = blocks.data.word_select(read.target.lane, bits)
        m.d.sync += [
            is_read.eq(steps.valid & steps.ready & (loading | adding_oil)),
            loaded.eq(Mux(loading, arriving, 0)),
            is_summed.eq(is_read),
            summed.eq(read),
            start.eq(loaded ^ Mux(adding_oil | instruction.adds, old, 0)),
        ]
        with m.If(blocks.en):
            m.d.sync += read.eq(step)
        for lane, term in enumerate(terms):
            pair = (port.data.word_select(lane, bits) for port in (oil, unknowns))
            m.d.sync += term.eq(Mux(adding_oil, product(m, *pair), 0))
        result = Signal(bits)
        m.d.comb += result.eq(
            total([Mux(loading | summed.starts_inner, start, running_sum), *terms])
        )
        with m.If(is_summed):
            m.d.sync += running_sum.eq(result)
        for table, port in writes.items():
            in_blocks = table == Table.BLOCKS
            place = summed.target if in_blocks else summed.source
            chosen = instruction.table != Table.OIL if in_blocks else instruction.table == table
            m.d.comb += [
                port.addr.eq(place.address),
                port.data.eq(result.replicate(lanes)),
                port.en.eq(Mux(is_summed & chosen, 1 << place.lane, 0)),
            ]

        all_sent = self._send(m, blocks, old)
        m.d.comb += self.idle.eq(~is_read & ~is_summed & all_sent)
        return m

    def _arriving_element(self, m: Module, loading: Value) -> Value:
        """The element that a step of a load takes, from the solution or from bytes."""
        steps, solution = self.steps, self.solution
        m.submodules.splitter = splitter = Splitter(8, self._bits)
        pieces, from_solution = splitter.pieces, self.instruction.origin == Origin.SOLUTION
        m.d.comb += [
            splitter.words.payload.eq(self.bytes.payload),
            splitter.words.valid.eq(self.bytes.valid),
            self.bytes.ready.eq(splitter.words.ready),
            splitter.drop.eq(steps.payload.is_last),
        ]
        for source, chosen in (solution, from_solution), (pieces, ~from_solution):
            with m.If(loading & chosen):
                m.d.comb += [source.ready.eq(steps.valid), steps.ready.eq(source.valid)]
        with m.If(pieces.valid & pieces.ready):
            rest_is_set = self.bytes.payload[self._bits :].any()
            m.d.sync += self.spare_nibble_set.eq(~splitter.at_last_piece & rest_is_set)
        return Mux(from_solution, solution.payload, pieces.payload)

    def _send(self, m: Module, blocks: Any, element: Value) -> Value:
        """Pack the elements that are read into bytes. Return whether all have left."""
        m.submodules.packer = packer = Gearbox(self._bits, 8, pads=True)
        waiting = packer.source.valid
        m.d.comb += [
            packer.source.payload.eq(element),
            packer.flush.eq(self.ending & ~waiting),
            self.to_host.payload.eq(packer.result.payload),
            self.to_host.valid.eq(packer.result.valid),
            packer.result.ready.eq(self.to_host.ready),
        ]
        with m.If(self.instruction.op == Op.SEND_ELEMENTS):
            has_room = packer.source.ready | ~waiting
            m.d.comb += [self.steps.ready.eq(has_room), blocks.en.eq(has_room)]
            with m.If(has_room):
                m.d.sync += waiting.eq(self.steps.valid)
        return ~waiting & packer.empty
