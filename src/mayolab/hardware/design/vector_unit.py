"""The unit that works on m-vectors: one a cycle goes to all lanes, each with its own factor."""

from functools import partial
from itertools import pairwise
from typing import Any

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import stream
from amaranth.lib.data import StructLayout
from amaranth.lib.wiring import Component, In, Out

from mayolab.hardware.design.field import multiples
from mayolab.hardware.design.instructions import Op, Origin
from mayolab.hardware.design.lane import Lane
from mayolab.hardware.design.library import Library, add_copy
from mayolab.hardware.design.pivot import PivotUnit
from mayolab.hardware.design.program import Program
from mayolab.hardware.design.sequencer import unit_ports
from mayolab.hardware.design.whipping import Whipper

# The stages of a step, counted from the cycle in which it is taken.
SOURCE_READ, ON_BUS = 1, 2
# A lane writes a sum three cycles after it reads the entry.
WRITE_DELAY = 3


class VectorUnit(Component):
    """Once taken, a step never waits. Whether it can be taken depends on addresses, not on data.

    `streamed` is the instruction's origin, unless that is the lanes' memories.
    """

    def __init__(self, program: Program, bits: int, tail: tuple[int, ...]) -> None:
        self._program, self._bits, self._tail = program, bits, tail
        width = program.params.m * bits
        super().__init__(
            {
                **unit_ports(program),
                "begins": In(1),
                "factors": In(program.lanes * bits),
                "streamed": In(stream.Signature(width)),
                "to_host": Out(stream.Signature(width)),
                "solution": Out(stream.Signature(bits)),
                "has_full_rank": Out(1),
                "is_zero": Out(1),
            }
        )

    def elaborate(self, library: Library | None) -> Module:
        m = Module()
        program, instruction, step = self._program, self.instruction, self.steps.payload
        p, bits, width = program.params, self._bits, len(self.streamed.payload)
        m.submodules.pivot = pivot = PivotUnit(p.m, p.k * p.o, bits)
        m.submodules.whipper = whipper = Whipper(width, p.k * (p.k + 1) // 2 - 1, self._tail)
        make_lane = partial(Lane, p.m, bits, program.memory_vectors)
        lanes = [
            add_copy(m, library, "lane", make_lane, clocked=True) for _ in range(program.lanes)
        ]

        # The lanes read the target so that it meets the vector's multiples.
        adding = ON_BUS + whipper.latency + 1
        reading = adding - 2
        flags = dict.fromkeys(("writes", "reads", "continues", "only_fetches"), 1)
        layout = StructLayout({**flags, "step": step.shape(), "factors": len(self.factors)})
        stages = [Signal(layout, name=f"stage{i}") for i in range(adding + 2)]
        m.d.sync += [later.eq(earlier) for earlier, later in pairwise(stages)]
        self._issue(m, stages, reading, pivot.idle)

        early = stages[SOURCE_READ].step
        skipped = (instruction.op == Op.CLEAR) | instruction.skips_diagonal & early.on_diagonal
        factors = []
        for i in range(program.lanes):
            chosen = ~instruction.target.one_lane | (early.target.lane == i)
            factors.append(Mux(chosen & ~skipped, self.factors.word_select(i, bits), 0))
        m.d.sync += stages[ON_BUS].factors.eq(Cat(factors))

        eliminates, clears = Signal(), Signal()
        m.d.sync += eliminates.eq(instruction.op == Op.ELIMINATE)
        m.d.sync += clears.eq(instruction.op == Op.CLEAR)
        arrived, bus = Signal(width, reset_less=True), Signal(width, reset_less=True)
        from_stream = instruction.origin != Origin.MEMORY
        from_lanes = ~from_stream & (~eliminates | stages[SOURCE_READ].only_fetches)
        stored = Array(lane.entry for lane in lanes)[early.source.lane]
        m.d.sync += arrived.eq(Mux(from_stream, self.streamed.payload, pivot.vector))
        m.d.sync += bus.eq(Mux(from_lanes, stored, arrived))
        m.d.comb += [whipper.vector.eq(bus), whipper.exponent.eq(stages[ON_BUS].step.exponent)]
        shared = [Signal(width, name=f"times_x{bit}", reset_less=True) for bit in range(bits)]
        whipped = multiples(m, whipper.product, bits)
        m.d.sync += [a.eq(b) for a, b in zip(shared, whipped, strict=True)]

        target_read = stages[reading]
        address = Mux(target_read.reads, target_read.step.target.address, step.source.address)
        for i, lane in enumerate(lanes):
            m.d.comb += [
                lane.read_address.eq(address),
                lane.factor.eq(stages[reading + 1].factors.word_select(i, bits)),
                lane.eliminates.eq(eliminates),
                lane.pivot_row.eq(pivot.row),
                lane.pivot_inverse.eq(pivot.inverse),
                lane.clears.eq(clears),
                *(getattr(lane, f"multiple{bit}").eq(each) for bit, each in enumerate(shared)),
                lane.adds.eq(stages[adding].writes),
                lane.continues.eq(stages[adding].continues),
                lane.writes.eq(stages[-1].writes),
                lane.write_address.eq(stages[-1].step.target.address),
            ]

        fetched = stages[ON_BUS].only_fetches
        m.d.comb += [
            pivot.reset.eq(self.begins & (instruction.op == Op.ELIMINATE)),
            pivot.column.eq(bus),
            pivot.finds.eq(fetched & eliminates),
            pivot.holds.eq(fetched & (instruction.op == Op.HOLD)),
            self.to_host.payload.eq(bus),
            self.to_host.valid.eq(fetched & (instruction.op == Op.SEND_VECTORS)),
            self.solution.payload.eq(pivot.solution.payload),
            self.solution.valid.eq(pivot.solution.valid),
            pivot.solution.ready.eq(self.solution.ready),
            self.has_full_rank.eq(pivot.has_full_rank),
            self.is_zero.eq(pivot.is_zero),
        ]
        return m

    def _issue(self, m: Module, stages: list[Any], reading: int, pivot_idle: Value) -> None:
        """Take a step, as `stages[0]`, in the first cycle in which nothing is in its way."""
        instruction, steps, step = self.instruction, self.steps, self.steps.payload
        fetching = Cat(stage.only_fetches for stage in stages[1 : ON_BUS + 1]).any() | ~pivot_idle
        m.d.comb += self.idle.eq(~fetching & ~Cat(stage.writes for stage in stages[1:]).any())

        # A step with the same target as the last adds to the lanes' sums, and reads nothing.
        address = step.target.address
        previous, has_previous = Signal.like(address), Signal()
        continues = has_previous & (address == previous)
        unwritten = Cat(
            stage.writes & (stage.step.target.address == address)
            for stage in stages[1 : WRITE_DELAY + 1]
        )
        can_write = continues | ~unwritten.any()
        only_fetches = Signal()
        with m.Switch(instruction.op):
            with m.Case(Op.CLEAR):
                m.d.comb += steps.ready.eq(1)
            with m.Case(Op.ACCUMULATE):
                with m.If(instruction.origin == Origin.MEMORY):
                    # Each memory has one read port, and an earlier step's target comes first.
                    m.d.comb += steps.ready.eq(can_write & ~stages[reading].reads)
                with m.Else():
                    m.d.comb += steps.ready.eq(can_write & self.streamed.valid)
                    m.d.comb += self.streamed.ready.eq(can_write & steps.valid)
            with m.Case(Op.ELIMINATE):
                m.d.comb += only_fetches.eq(step.starts_inner)
                m.d.comb += steps.ready.eq(Mux(step.starts_inner, self.idle, ~fetching))
            with m.Case(Op.HOLD):
                m.d.comb += [only_fetches.eq(1), steps.ready.eq(1)]
            with m.Case(Op.SEND_VECTORS):
                # The receiver stays ready until it is given a vector.
                m.d.comb += [only_fetches.eq(1), steps.ready.eq(~fetching & self.to_host.ready)]

        taken, first = steps.valid & steps.ready, stages[0]
        m.d.comb += [
            first.step.eq(step),
            first.only_fetches.eq(taken & only_fetches),
            first.writes.eq(taken & ~only_fetches),
            first.continues.eq(continues),
            first.reads.eq(taken & ~only_fetches & ~continues),
        ]
        with m.If(taken):
            m.d.sync += [previous.eq(address), has_previous.eq(~only_fetches & ~step.is_last)]
