"""Fetch the program's instructions, and unroll each one's loops into steps with addresses."""

from dataclasses import asdict, fields
from enum import Enum
from typing import Any

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream
from amaranth.lib.data import StructLayout
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out
from amaranth.utils import bits_for

from mayolab.hardware.design.instructions import Op, Operand
from mayolab.hardware.design.program import Program
from mayolab.hardware.protocol import WORD_BITS
from mayolab.params.sets import SIGNING_ATTEMPTS

OPERANDS = ("source", "target", "factor")


def _layout(records: list[Any]) -> StructLayout:
    """A layout for dataclasses, in which each field is just wide enough for its values."""
    shapes = {}
    for field in fields(records[0]):
        values = [getattr(record, field.name) for record in records]
        if isinstance(values[0], Operand):
            shapes[field.name] = _layout(values)
        else:
            is_enum = isinstance(values[0], Enum)
            shapes[field.name] = type(values[0]) if is_enum else bits_for(int(max(values)))
    return StructLayout(shapes)


def instruction_layout(program: Program) -> StructLayout:
    return _layout(program.instructions)


def step_layout(program: Program) -> StructLayout:
    depths = [program.memory_bytes, program.memory_vectors]
    depths += [table.size for table in program.tables.values()]
    place = StructLayout({"address": range(max(depths)), "lane": bits_for(program.lanes - 1)})
    k = program.params.k
    return StructLayout(
        {
            **dict.fromkeys(OPERANDS, place),
            "exponent": bits_for(k * (k + 1) // 2 - 1),
            "starts_inner": 1,
            "on_diagonal": 1,
            "is_last": 1,
        }
    )


def unit_ports(program: Program) -> dict[str, Any]:
    """What every unit that carries out steps has. It takes only the steps of its own instructions.

    The instruction stands still until its last step is taken and all units are `idle`.
    """
    return {
        "instruction": In(instruction_layout(program)),
        "steps": In(stream.Signature(step_layout(program))),
        "idle": Out(1),
    }


class Loops(Component):
    """After `start`, gives one step for each pass through the instruction's loops."""

    def __init__(self, program: Program) -> None:
        self._lanes = program.lanes
        self._exponents = program.params.whipping_exponents
        self._longest = max(
            max(each.last_outer, each.last_middle, each.last_inner) for each in program.instructions
        )
        super().__init__(
            {
                "instruction": In(instruction_layout(program)),
                "start": In(1),
                "steps": Out(stream.Signature(step_layout(program))),
                "idle": Out(1),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        instruction, step = self.instruction, self.steps.payload
        running, selected = Signal(), Signal()
        # A step that finds its way blocked waits in `spare`, so the counters stop a cycle later,
        # and the units' handshake need not reach them.
        early, made, spare = (Signal(step.shape(), name=n) for n in ("early", "made", "spare"))
        has_spare = Signal()
        advance = ~has_spare
        with m.If(self.steps.ready | ~self.steps.valid):
            m.d.sync += step.eq(Mux(has_spare, spare, made))
            m.d.sync += [self.steps.valid.eq(has_spare | selected), has_spare.eq(0)]
        with m.Elif(advance):
            m.d.sync += has_spare.eq(selected)

        counters, is_last = self._counters(m, running & advance)
        with m.If(self.start):
            m.d.sync += running.eq(1)
        with m.Elif(advance & is_last):
            m.d.sync += running.eq(0)
        m.d.comb += self.idle.eq(~running & ~selected & ~self.steps.valid)

        # One stage picks each operand's counters, and the next makes an address of them.
        _, middle, inner = (counter.value for counter in counters)
        m.d.comb += made.eq(early)
        with m.If(advance):
            m.d.sync += [selected.eq(running), spare.eq(made)]
            m.d.sync += [
                early.exponent.eq(Mux(instruction.whips, self._exponent(middle, inner), 0)),
                early.starts_inner.eq(inner == 0),
                early.on_diagonal.eq(inner == middle),
                early.is_last.eq(is_last),
            ]

        def pick(part: str, loop: Value, otherwise: Any = 0) -> Value:
            return Array([otherwise, *(counter[part] for counter in counters)])[loop]

        for name in OPERANDS:
            operand, batch = instruction[name], Signal(len(inner), name=f"{name}_batch")
            row = operand.row
            with m.If(advance):
                m.d.sync += [
                    batch.eq(Mux(operand.one_lane, pick("batch", row), pick("value", row))),
                    early[name].lane.eq(pick("lane", row, operand.lane)),
                    early[name].address.eq(operand.base + pick("value", operand.column)),
                ]
            m.d.comb += made[name].address.eq(early[name].address + batch * operand.stride)
        return m

    def _counters(self, m: Module, count: Value) -> tuple[list[Any], Value]:
        """The three counters, each also as a batch and a lane, and whether all are at their end."""
        instruction = self.instruction
        layout = StructLayout(
            {
                "value": bits_for(self._longest),
                "batch": bits_for(self._longest // self._lanes),
                "lane": bits_for(self._lanes - 1),
            }
        )
        counters = [Signal(layout, name=name) for name in ("outer", "middle", "inner")]
        limits = (instruction.last_outer, instruction.last_middle, instruction.last_inner)
        at_end = [counter.value == limit for counter, limit in zip(counters, limits, strict=True)]
        successors = [Signal(layout, name="successor") for _ in counters]
        for counter, successor, ended in zip(counters, successors, at_end, strict=True):
            wraps = counter.lane == self._lanes - 1
            with m.If(~ended):
                m.d.comb += [
                    successor.value.eq(counter.value + 1),
                    successor.batch.eq(Mux(wraps, counter.batch + 1, counter.batch)),
                    successor.lane.eq(Mux(wraps, 0, counter.lane + 1)),
                ]
        # After the last step every counter is back at zero.
        outer, middle, inner = counters
        with m.If(count):
            m.d.sync += inner.eq(successors[2])
            with m.If(at_end[2]):
                m.d.sync += middle.eq(successors[1])
                with m.If(instruction.triangular):
                    m.d.sync += inner.eq(successors[1])
                with m.If(at_end[1]):
                    m.d.sync += outer.eq(successors[0])
        return counters, Cat(at_end).all()

    def _exponent(self, i: Value, j: Value) -> Value:
        bits = bits_for(len(self._exponents) - 1)
        return Array(Array(row)[j[:bits]] for row in self._exponents)[i[:bits]]


class Sequencer(Component):
    """Runs the program. It reads each command, and ends each response with its status word.

    `begins` is high in an instruction's first cycle, and `ending` once its steps are all taken.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        super().__init__(
            {
                "instruction": Out(instruction_layout(program)),
                "steps": Out(stream.Signature(step_layout(program))),
                "begins": Out(1),
                "ending": Out(1),
                "units_idle": In(1),
                "solved": In(1),
                "valid": In(1),
                "attempt": Out(range(SIGNING_ATTEMPTS)),
                "commands": In(stream.Signature(WORD_BITS)),
                "statuses": Out(stream.Signature(WORD_BITS)),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        program, instruction = self._program, self.instruction
        words = [asdict(each) for each in program.instructions]
        m.submodules.rom = rom = Memory(shape=instruction.shape(), depth=len(words), init=words)
        m.submodules.loops = loops = Loops(program)
        port = rom.read_port()
        address = Signal(range(len(words)))
        m.d.comb += [
            port.addr.eq(address),
            instruction.eq(port.data),
            loops.instruction.eq(instruction),
            loops.start.eq(self.begins),
            self.steps.payload.eq(loops.steps.payload),
            self.steps.valid.eq(loops.steps.valid),
            loops.steps.ready.eq(self.steps.ready),
            self.statuses.payload.eq(Cat(instruction.argument[:2], Const(0, 6), self.attempt)),
        ]

        def go_to(destination: Any) -> None:
            m.d.sync += address.eq(destination)
            m.next = "fetch"

        def jump_if(condition: Value) -> None:
            go_to(Mux(condition, instruction.argument, address + 1))

        with m.FSM():
            with m.State("fetch"):
                m.next = "decode"
            with m.State("decode"), m.Switch(instruction.op):
                with m.Case(Op.AWAIT_COMMAND):
                    m.d.comb += self.commands.ready.eq(1)
                    m.d.sync += self.attempt.eq(0)
                    with m.If(self.commands.valid):
                        go_to(address + 1)
                        for command, start in program.starts.items():
                            with m.If(self.commands.payload == command.value):
                                go_to(start)
                with m.Case(Op.RESPOND):
                    m.d.comb += self.statuses.valid.eq(1)
                    with m.If(self.statuses.ready):
                        go_to(0)
                with m.Case(Op.JUMP_IF_SOLVED):
                    jump_if(self.solved)
                with m.Case(Op.JUMP_IF_VALID):
                    jump_if(self.valid)
                with m.Case(Op.RETRY):
                    remains = self.attempt != SIGNING_ATTEMPTS - 1
                    m.d.sync += self.attempt.eq(self.attempt + remains)
                    jump_if(remains)
                with m.Default():
                    m.d.comb += self.begins.eq(1)
                    m.next = "run"
            with m.State("run"):
                m.d.comb += self.ending.eq(loops.idle)
                with m.If(loops.idle & self.units_idle):
                    go_to(address + 1)
        return m
