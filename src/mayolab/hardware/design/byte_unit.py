"""The unit that moves bytes: between the host, a small memory, SHAKE256 and the AES key."""

from typing import Any

from amaranth import Cat, Module, Signal
from amaranth.lib import stream
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out

from mayolab.hardware.design.instructions import Op, Origin, Sink
from mayolab.hardware.design.keccak import Sponge
from mayolab.hardware.design.program import Program
from mayolab.hardware.design.sequencer import unit_ports
from mayolab.hardware.design.streams import Splitter
from mayolab.hardware.protocol import WORD_BITS


class ByteUnit(Component):
    """During a load, the bytes of the instruction's origin go out through `to_load`."""

    def __init__(self, program: Program) -> None:
        self._program = program
        super().__init__(
            {
                **unit_ports(program),
                "attempt": In(8),
                "from_host": In(stream.Signature(WORD_BITS)),
                "to_host": Out(stream.Signature(8)),
                "to_load": Out(stream.Signature(8)),
                "to_target": Out(stream.Signature(8)),
                "aes_key": Out(8 * program.key_bytes),
                "restart_aes": Out(1),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        instruction, steps, host = self.instruction, self.steps, self.from_host
        saves = any(each.op == Op.SAVE_HASH for each in self._program.instructions)
        m.submodules.sponge = sponge = Sponge(saves=saves)
        m.submodules.splitter = splitter = Splitter(WORD_BITS, 8)
        m.submodules.memory = memory = Memory(shape=8, depth=self._program.memory_bytes, init=[])
        read, write = memory.read_port(domain="comb"), memory.write_port()

        # The origin offers a byte when `offered`, and moves on if it is `wanted` too.
        byte, offered, wanted = Signal(8), Signal(), Signal()
        m.d.comb += [
            self.idle.eq(sponge.idle & ~sponge.finish),
            splitter.words.payload.eq(host.payload),
            splitter.words.valid.eq(host.valid),
            host.ready.eq(splitter.words.ready),
            read.addr.eq(steps.payload.source.address),
            write.addr.eq(steps.payload.source.address),
            write.data.eq(byte),
            *(sink.payload.eq(byte) for sink in (self.to_host, self.to_load, self.to_target)),
            sponge.absorb.payload.eq(byte),
        ]
        with m.Switch(instruction.origin):
            for origin, source in (Origin.HOST, splitter.pieces), (Origin.SPONGE, sponge.squeeze):
                with m.Case(origin):
                    m.d.comb += [byte.eq(source.payload), offered.eq(source.valid)]
                    m.d.comb += source.ready.eq(wanted)
            for origin, value in (Origin.MEMORY, read.data), (Origin.ATTEMPT, self.attempt):
                with m.Case(origin):
                    m.d.comb += [byte.eq(value), offered.eq(1)]

        with m.Switch(instruction.op):
            with m.Case(Op.MOVE):
                accepts, moves = Signal(init=1), steps.valid & offered
                m.d.comb += [
                    wanted.eq(steps.valid & accepts),
                    steps.ready.eq(offered & accepts),
                    splitter.drop.eq(steps.payload.is_last & instruction.ends_field),
                ]
                streams = {Sink.HOST: self.to_host, Sink.SPONGE: sponge.absorb}
                for sink, port in {**streams, Sink.TARGET: self.to_target}.items():
                    with m.If(instruction.sink == sink):
                        m.d.comb += [port.valid.eq(moves), accepts.eq(port.ready)]
                m.d.comb += write.en.eq(moves & (instruction.sink == Sink.MEMORY))
                with m.If(moves & (instruction.sink == Sink.AES_KEY)):
                    m.d.sync += self.aes_key.eq(Cat(self.aes_key[8:], byte))
            with m.Case(Op.LOAD):
                m.d.comb += [self.to_load.valid.eq(offered), wanted.eq(self.to_load.ready)]
            with m.Case(Op.ABSORB_MESSAGE):
                self._absorb_message(m, splitter, sponge)
        pulses = {
            Op.START_HASH: sponge.start,
            Op.FINISH_HASH: sponge.finish,
            Op.SAVE_HASH: sponge.save,
            Op.RESTORE_HASH: sponge.restore,
            Op.RESTART_AES: self.restart_aes,
        }
        for op, pulse in pulses.items():
            # A pulse reaches much logic, so it comes from a register.
            m.d.sync += pulse.eq(steps.valid & (instruction.op == op))
            with m.If(instruction.op == op):
                m.d.comb += steps.ready.eq(1)
        return m

    def _absorb_message(self, m: Module, splitter: Splitter, sponge: Sponge) -> None:
        """The host sends the length in one word, and then the bytes."""
        host, piece = self.from_host, splitter.pieces
        has_length, left = Signal(), Signal(WORD_BITS)
        with m.If(~has_length):
            m.d.comb += host.ready.eq(self.steps.valid)
            with m.If(self.steps.valid & host.valid):
                m.d.sync += [left.eq(host.payload), has_length.eq(1)]
        with m.Elif(left == 0):
            m.d.comb += self.steps.ready.eq(1)
            m.d.sync += has_length.eq(0)
        with m.Else():
            m.d.comb += [
                sponge.absorb.payload.eq(piece.payload),
                sponge.absorb.valid.eq(piece.valid),
                piece.ready.eq(sponge.absorb.ready),
                splitter.drop.eq(left == 1),
            ]
            with m.If(piece.valid & sponge.absorb.ready):
                m.d.sync += left.eq(left - 1)
