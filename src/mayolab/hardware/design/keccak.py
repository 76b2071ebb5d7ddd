"""SHAKE256 (FIPS 202): a byte a cycle in or out, and a round of Keccak-f[1600] a cycle."""

from itertools import count, islice
from typing import Any

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream
from amaranth.lib.wiring import Component, In, Out

from mayolab.hardware.design.field import total, wire
from mayolab.hardware.shake import KECCAK_ROUNDS, RATE_BYTES

# SHAKE's domain bits with the first bit of the padding.
SUFFIX = 0x1F


def _round_constants() -> list[int]:
    """Algorithms 5 and 6: each constant takes seven bits from a shift register."""

    def bits() -> Any:
        register = 1
        for _ in count():
            yield register & 1
            register = register << 1 ^ (0x171 if register & 0x80 else 0)

    source = bits()
    return [
        sum(bit << (2**j - 1) for j, bit in enumerate(islice(source, 7)))
        for _ in range(KECCAK_ROUNDS)
    ]


def _rotations() -> dict[tuple[int, int], int]:
    """Algorithm 2."""
    offsets, x, y = {(0, 0): 0}, 1, 0
    for t in range(24):
        offsets[x, y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def _round(m: Module, state: list[Value], constant: Value) -> list[Value]:
    """Word (x, y) of the state is at index x + 5y."""
    parity = [wire(m, total(state[x::5]), "parity") for x in range(5)]
    theta = [wire(m, parity[x - 1] ^ parity[(x + 1) % 5].rotate_left(1), "theta") for x in range(5)]
    moved = {
        (y, (2 * x + 3 * y) % 5): wire(m, (state[x + 5 * y] ^ theta[x]).rotate_left(by), "moved")
        for (x, y), by in _rotations().items()
    }
    chi = [
        moved[x, y] ^ (~moved[(x + 1) % 5, y] & moved[(x + 2) % 5, y])
        for y in range(5)
        for x in range(5)
    ]
    return [chi[0] ^ constant, *chi[1:]]


class Sponge(Component):
    """Pulse `start`, absorb, pulse `finish`, squeeze. A pulse is allowed only while `idle`.

    If it `saves`, `save` keeps a copy of an unfinished hash, and `restore` goes on from that copy.
    """

    absorb: In(stream.Signature(8))
    squeeze: Out(stream.Signature(8))
    start: In(1)
    finish: In(1)
    save: In(1)
    restore: In(1)
    idle: Out(1)

    def __init__(self, *, saves: bool) -> None:
        self._saves = saves
        super().__init__()

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        state = [Signal(64, name=f"state{i}", reset_less=True) for i in range(25)]
        position = Signal(range(RATE_BYTES))
        permuting = Signal()
        rounds = Signal(range(KECCAK_ROUNDS))

        # A byte is added a cycle after it arrives, which keeps the handshake off the wide logic.
        added = Signal(64)
        added_to = Signal(RATE_BYTES // 8)
        padding, full = Signal(), Signal()
        absorbed = self.absorb.valid & self.absorb.ready
        squeezed = self.squeeze.valid & self.squeeze.ready
        byte = Mux(self.finish, SUFFIX, self.absorb.payload)
        m.d.sync += [
            added.eq(Cat(Mux(position[:3] == i, byte, 0) for i in range(8))),
            added_to.eq(Mux(absorbed | self.finish, 1 << position[3:], 0)),
            padding.eq(self.finish),
            full.eq(0),
        ]
        with m.If(self.finish | (absorbed | squeezed) & (position == RATE_BYTES - 1)):
            m.d.sync += [position.eq(0), full.eq(1)]
        with m.Elif(absorbed | squeezed):
            m.d.sync += position.eq(position + 1)

        with m.If(full):
            m.d.sync += permuting.eq(1)
        with m.If(permuting):
            last = rounds == KECCAK_ROUNDS - 1
            m.d.sync += [rounds.eq(Mux(last, 0, rounds + 1)), permuting.eq(~last)]
        constant = wire(m, Array(Const(each, 64) for each in _round_constants())[rounds], "iota")
        for i, permuted in enumerate(_round(m, state, constant)):
            kept = state[i] ^ Mux(added_to[i], added, 0) if i < len(added_to) else state[i]
            if i == len(added_to) - 1:
                kept ^= padding.shift_left(63)
            m.d.sync += state[i].eq(Mux(permuting, permuted, kept))

        if self._saves:
            for register in (*state, position):
                copy = Signal.like(register, name_suffix="_saved")
                with m.If(self.save):
                    m.d.sync += copy.eq(register)
                with m.If(self.restore):
                    m.d.sync += register.eq(copy)
        with m.If(self.start):
            m.d.sync += [register.eq(0) for register in (*state, position)]

        word = wire(m, Array(state[: len(added_to)])[position[3:]], "word")
        ready = ~permuting & ~full
        m.d.comb += [
            self.absorb.ready.eq(ready),
            self.squeeze.valid.eq(ready),
            self.squeeze.payload.eq(word.word_select(position[:3], 8)),
            self.idle.eq(ready & (added_to == 0)),
        ]
        return m
