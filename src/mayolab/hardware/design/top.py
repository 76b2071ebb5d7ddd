"""The whole accelerator: a sequencer, three units that carry out its steps, and AES."""

from typing import Any

from amaranth import Cat, Module, ResetInserter, Value
from amaranth.lib import stream
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import Component, In, Out, connect

from mayolab.hardware.configuration import Accelerator
from mayolab.hardware.design.aes import BLOCK_BITS, AesStream
from mayolab.hardware.design.byte_unit import ByteUnit
from mayolab.hardware.design.element_unit import ElementUnit
from mayolab.hardware.design.field import from_bit_planes, to_bit_planes
from mayolab.hardware.design.instructions import Op, Origin
from mayolab.hardware.design.program import Program
from mayolab.hardware.design.sequencer import Sequencer
from mayolab.hardware.design.streams import Gearbox
from mayolab.hardware.design.vector_unit import VectorUnit
from mayolab.hardware.protocol import WORD_BITS


class Responder(Component):
    """Packs a response's bytes and m-vectors into words, and ends it with the status word.

    A response that has both gives a whole number of words as bytes, and the m-vectors after them.
    """

    def __init__(self, vector_bits: int) -> None:
        super().__init__(
            {
                "bytes": In(stream.Signature(8)),
                "vectors": In(stream.Signature(vector_bits)),
                "statuses": In(stream.Signature(WORD_BITS)),
                "words": Out(stream.Signature(WORD_BITS)),
                "is_status": Out(1),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        earlier_are_empty = 1
        for name in ("bytes", "vectors"):
            source = getattr(self, name)
            m.submodules[name] = packer = Gearbox(len(source.payload), WORD_BITS, pads=True)
            m.d.comb += [*_joined(source, packer.source), packer.flush.eq(self.statuses.valid)]
            if source is self.bytes:
                # Pausing a cycle for each word keeps the host's handshake out of the byte unit.
                has_room = ~packer.result.valid
                m.d.comb += [
                    source.ready.eq(has_room),
                    packer.source.valid.eq(source.valid & has_room),
                ]
            with m.If(earlier_are_empty & ~packer.empty):
                m.d.comb += _joined(packer.result, self.words)
            earlier_are_empty &= packer.empty
        with m.If(earlier_are_empty):
            m.d.comb += [*_joined(self.statuses, self.words), self.is_status.eq(1)]
        return m


def _joined(source: Any, sink: Any) -> list[Any]:
    return [
        sink.payload.eq(source.payload),
        sink.valid.eq(source.valid),
        source.ready.eq(sink.ready),
    ]


class Top(Component):
    """A word moves in a cycle in which its `valid` and `ready` are both high. See `protocol.py`."""

    in_data: In(WORD_BITS)
    in_valid: In(1)
    in_ready: Out(1)
    out_data: Out(WORD_BITS)
    out_last: Out(1)
    out_valid: Out(1)
    out_ready: In(1)

    def __init__(self, design: Accelerator) -> None:
        self._design = design
        super().__init__()

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        design, program = self._design, Program(self._design)
        m.submodules.sequencer = sequencer = Sequencer(program)
        m.submodules.bytes = bytes_ = ByteUnit(program)
        m.submodules.elements = elements = ElementUnit(program, design.element_bits)
        m.submodules.vectors = vectors = VectorUnit(program, design.element_bits, design.tail)
        m.submodules.responder = responder = Responder(design.vector_bits)
        # With a queue at each port, no path runs from the host's logic into ours, or back.
        m.submodules.inbox = inbox = SyncFIFO(width=WORD_BITS, depth=2)
        m.submodules.outbox = outbox = SyncFIFO(width=WORD_BITS + 1, depth=2)
        m.d.comb += [
            inbox.w_data.eq(self.in_data),
            inbox.w_en.eq(self.in_valid),
            self.in_ready.eq(inbox.w_rdy),
            outbox.w_data.eq(Cat(responder.words.payload, responder.is_status)),
            outbox.w_en.eq(responder.words.valid),
            responder.words.ready.eq(outbox.w_rdy),
            Cat(self.out_data, self.out_last).eq(outbox.r_data),
            self.out_valid.eq(outbox.r_rdy),
            outbox.r_en.eq(self.out_ready),
        ]

        units = (bytes_, elements, vectors)
        for unit in units:
            m.d.comb += [
                unit.instruction.eq(sequencer.instruction),
                unit.steps.payload.eq(sequencer.steps.payload),
                unit.steps.valid.eq(sequencer.steps.valid),
            ]
        takes_p3 = self._stream_vectors(m, sequencer, inbox, bytes_, vectors)
        readers = (sequencer.commands, bytes_.from_host)
        for reader in readers:
            m.d.comb += [reader.payload.eq(inbox.r_data), reader.valid.eq(inbox.r_rdy)]
        connect(m, bytes_.to_load, elements.bytes)
        connect(m, vectors.solution, elements.solution)
        connect(m, sequencer.statuses, responder.statuses)
        m.d.comb += [
            inbox.r_en.eq(Cat(takes_p3, *(reader.ready for reader in readers)).any()),
            sequencer.steps.ready.eq(Cat(unit.steps.ready for unit in units).any()),
            sequencer.units_idle.eq(Cat(unit.idle for unit in units).all()),
            sequencer.solved.eq(vectors.has_full_rank),
            sequencer.valid.eq(vectors.is_zero & ~elements.spare_nibble_set),
            bytes_.attempt.eq(sequencer.attempt),
            elements.ending.eq(sequencer.ending),
            vectors.begins.eq(sequencer.begins),
            vectors.factors.eq(elements.factors),
            *_joined(vectors.to_host, responder.vectors),
        ]
        if design.params.revision.bitsliced:
            m.d.comb += responder.vectors.payload.eq(to_bit_planes(vectors.to_host.payload))
        with m.If(sequencer.instruction.op == Op.SEND_ELEMENTS):
            m.d.comb += _joined(elements.to_host, responder.bytes)
        with m.Else():
            m.d.comb += _joined(bytes_.to_host, responder.bytes)
        return m

    def _stream_vectors(
        self,
        m: Module,
        sequencer: Sequencer,
        inbox: SyncFIFO,
        bytes_: ByteUnit,
        vectors: VectorUnit,
    ) -> Value:
        """Feed the vector unit from AES, the host or t. Return whether it takes the host's word."""
        design, p = self._design, self._design.params
        origin, steps, streamed = sequencer.instruction.origin, sequencer.steps, vectors.streamed
        longest = max(p.n, p.v * (p.v + 1) // 2 + p.v * p.o)
        m.submodules.aes = aes = AesStream(
            design.vector_bits, longest, p.aes_rounds, pipelined=design.pipelined_aes
        )
        m.submodules.target = target = Gearbox(8, design.vector_bits)
        # Between instructions this is reset, which drops the padding after P3.
        p3 = Gearbox(WORD_BITS, design.vector_bits)
        m.submodules.p3 = ResetInserter(sequencer.begins)(p3)
        # There is always room for t, so its bytes need not wait on the vector unit's logic.
        m.d.comb += [*_joined(bytes_.to_target, target.source), bytes_.to_target.ready.eq(1)]
        receiving = (sequencer.instruction.op == Op.ACCUMULATE) & (origin == Origin.HOST)
        # The word after the last m-vector belongs to the next command.
        wants_word = receiving & steps.valid & ~(steps.payload.is_last & p3.result.valid)
        m.d.comb += [
            aes.key.eq(bytes_.aes_key[:BLOCK_BITS]),
            aes.iv.eq(bytes_.aes_key[BLOCK_BITS:]),
            aes.restart.eq(bytes_.restart_aes),
            p3.source.payload.eq(inbox.r_data),
            p3.source.valid.eq(inbox.r_rdy & wants_word),
        ]
        sources = {Origin.AES: aes.vectors, Origin.HOST: p3.result, Origin.TARGET: target.result}
        for name, source in sources.items():
            with m.If(origin == name):
                m.d.comb += _joined(source, streamed)
                if p.revision.bitsliced and name != Origin.TARGET:
                    m.d.comb += streamed.payload.eq(from_bit_planes(source.payload))
        return wants_word & p3.source.ready
