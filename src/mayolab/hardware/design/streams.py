"""Change the width of a stream. Bits travel lowest first."""

from math import gcd
from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream
from amaranth.lib.wiring import Component, In, Out

from mayolab.hardware.design.field import wire


class Splitter(Component):
    """Hands on each word in pieces, and stores nothing, so that it never reads ahead.

    A piece taken while `drop` is high is the last of its word: the rest is thrown away.
    """

    def __init__(self, word_bits: int, piece_bits: int) -> None:
        self._count = word_bits // piece_bits
        super().__init__(
            {
                "words": In(stream.Signature(word_bits)),
                "pieces": Out(stream.Signature(piece_bits)),
                "drop": In(1),
                "at_last_piece": Out(1),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        words, pieces = self.words, self.pieces
        index = Signal(range(max(2, self._count)))
        ends_word = self.at_last_piece | self.drop
        m.d.comb += [
            self.at_last_piece.eq(index == self._count - 1),
            pieces.payload.eq(words.payload.word_select(index, len(pieces.payload))),
            pieces.valid.eq(words.valid),
            words.ready.eq(pieces.ready & ends_word),
        ]
        with m.If(pieces.valid & pieces.ready):
            m.d.sync += index.eq(Mux(ends_word, 0, index + 1))
        return m


class Gearbox(Component):
    """Cuts a stream of words of any width into words of any other, at the rate of the slower side.

    If it `pads`, then raising `flush` after the last input fills the last output up with zeros.
    """

    def __init__(self, in_bits: int, out_bits: int, *, pads: bool = False) -> None:
        self._pads = pads
        super().__init__(
            {
                "source": In(stream.Signature(in_bits)),
                "result": Out(stream.Signature(out_bits)),
                "flush": In(1),
                "empty": Out(1),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        source, result = self.source, self.result
        unit = gcd(len(source.payload), len(result.payload))
        pushed, popped = len(source.payload) // unit, len(result.payload) // unit
        capacity = pushed + popped - 1
        # Words enter at the top. The lowest `spent` units have already left.
        buffer = Signal(capacity * unit, reset_less=True)
        spent = Signal(range(capacity + 1), init=capacity)

        shifted = buffer
        for bit in reversed(range((capacity - 1 if self._pads else pushed - 1).bit_length())):
            shifted = wire(m, Mux(spent[bit], shifted.shift_right(unit << bit), shifted), "shifted")
        whole = spent < pushed
        pop, push = result.valid & result.ready, source.valid & source.ready
        m.d.comb += [
            self.empty.eq(spent == capacity),
            result.payload.eq(shifted),
            result.valid.eq(whole | (self.flush & ~self.empty if self._pads else 0)),
            source.ready.eq(~whole | result.ready & (spent >= max(0, pushed - popped))),
        ]
        with m.If(push):
            m.d.sync += buffer.eq(Cat(buffer[len(source.payload) :], source.payload))
            m.d.sync += spent.eq(Mux(pop, spent + (popped - pushed), spent - pushed))
        with m.Elif(pop):
            m.d.sync += spent.eq(Mux(whole, spent + popped, capacity))
        return m
