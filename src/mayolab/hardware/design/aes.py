"""AES-128 (FIPS 197) in counter mode. Byte i of a block is bits 8i to 8i + 7."""

from functools import partial
from typing import Any

from amaranth import Cat, Const, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import stream
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out

from mayolab.hardware.design.field import inverses, times_x, total, wire
from mayolab.hardware.design.library import Library, add_copy
from mayolab.hardware.design.streams import Gearbox

BLOCK_BITS = 128


def _s_box() -> list[int]:
    """Section 5.1.1: the inverse, then an affine map, which is a sum of five rotations."""
    spread = [x ^ x << 1 ^ x << 2 ^ x << 3 ^ x << 4 for x in inverses(8)]
    return [(x ^ x >> 8) & 0xFF ^ 0x63 for x in spread]


class SubBytes(Component):
    def __init__(self, bits: int) -> None:
        super().__init__({"plain": In(bits), "substituted": Out(bits)})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.table = table = Memory(shape=8, depth=256, init=_s_box())
        ports = [table.read_port(domain="comb") for _ in range(len(self.plain) // 8)]
        m.d.comb += [port.addr.eq(self.plain.word_select(i, 8)) for i, port in enumerate(ports)]
        m.d.comb += self.substituted.eq(Cat(port.data for port in ports))
        return m


def _substituted(m: Module, library: Library | None, value: Value) -> Value:
    make = partial(SubBytes, len(value))
    boxes = add_copy(m, library, f"sub_bytes_{len(value)}", make, clocked=False)
    m.d.comb += boxes.plain.eq(value)
    return boxes.substituted


def _round(m: Module, library: Library | None, state: Value, key: Value, is_last: Value) -> Value:
    substituted = _substituted(m, library, state)
    order = [(i + 4 * (i % 4)) % 16 for i in range(16)]
    shifted = wire(m, Cat(substituted.word_select(i, 8) for i in order), "shifted")
    columns = []
    for c in range(4):
        column = shifted.word_select(c, 32)
        pairs = wire(m, column ^ column.rotate_right(8), "pairs")
        columns.append(times_x(pairs, 8) ^ column.rotate_right(8) ^ pairs.rotate_right(16))
    return Mux(is_last, shifted, Cat(columns)) ^ key


def _next_key(m: Module, library: Library | None, key: Value, constant: Value) -> Value:
    mixed = _substituted(m, library, key[96:].rotate_right(8)) ^ constant
    words = [key.word_select(i, 32) for i in range(4)]
    return wire(m, Cat(total([mixed, *words[: i + 1]]) for i in range(4)), "next_key")


class AesStream(Component):
    """The key stream as m-vectors. Block j is the encryption of `iv` XOR j, with j big-endian.

    `restart` begins at block 0; `key` and `iv` must then stand still. Enough cores work side by
    side to make a whole m-vector at once: every cycle if pipelined, else every `rounds` + 1 cycles.
    """

    def __init__(self, vector_bits: int, vectors: int, rounds: int, *, pipelined: bool) -> None:
        self._cores = -(-vector_bits // BLOCK_BITS)
        self._counter_bits = (vectors * vector_bits // BLOCK_BITS + self._cores).bit_length()
        self._rounds, self._pipelined = rounds, pipelined
        super().__init__(
            {
                "key": In(BLOCK_BITS),
                "iv": In(BLOCK_BITS),
                "restart": In(1),
                "vectors": Out(stream.Signature(vector_bits)),
            }
        )

    def elaborate(self, library: Library | None) -> Module:
        m = Module()
        gearbox = Gearbox(self._cores * BLOCK_BITS, len(self.vectors.payload))
        m.submodules.gearbox = ResetInserter(self.restart)(gearbox)
        m.d.comb += [
            self.vectors.payload.eq(gearbox.result.payload),
            self.vectors.valid.eq(gearbox.result.valid),
            gearbox.result.ready.eq(self.vectors.ready),
        ]

        advance, inputs = Signal(), []
        for core in range(self._cores):
            counter = Signal(self._counter_bits, name=f"counter{core}")
            with m.If(self.restart):
                m.d.sync += counter.eq(core)
            with m.Elif(advance):
                m.d.sync += counter.eq(counter + self._cores)
            padded = Cat(counter, Const(0, BLOCK_BITS - len(counter)))
            inputs.append(self.iv ^ Cat(padded.word_select(i, 8) for i in reversed(range(16))))
        cores = self._unrolled if self._pipelined else self._iterated
        cores(m, library, inputs, advance, gearbox.source)
        return m

    def _unrolled(
        self, m: Module, library: Library | None, inputs: list[Value], advance: Value, out: Any
    ) -> None:
        # The round keys are made one a cycle, and shift into place before the first block enters.
        keys = [
            Signal(BLOCK_BITS, name=f"key{r}", reset_less=True) for r in range(self._rounds + 1)
        ]
        constant = Signal(8)
        missing = Signal(range(self._rounds + 1))
        filled = Signal(self._rounds + 1)
        following = _next_key(m, library, keys[-1], constant)
        m.d.comb += [
            advance.eq((missing == 0) & (out.ready | ~out.valid)),
            out.valid.eq(filled[-1]),
        ]
        with m.If(self.restart):
            m.d.sync += [keys[-1].eq(self.key), constant.eq(1)]
            m.d.sync += [missing.eq(self._rounds), filled.eq(0)]
        with m.Elif(missing != 0):
            m.d.sync += [a.eq(b) for a, b in zip(keys, [*keys[1:], following], strict=True)]
            m.d.sync += [constant.eq(times_x(constant, 8)), missing.eq(missing - 1)]
        with m.Elif(advance):
            m.d.sync += filled.eq(Cat(1, filled))

        blocks = []
        for core, block in enumerate(inputs):
            state = block
            for r, key in enumerate(keys):
                is_last = Const(r == self._rounds)
                result = _round(m, library, state, key, is_last) if r else state ^ key
                state = Signal(BLOCK_BITS, name=f"core{core}_round{r}", reset_less=True)
                with m.If(advance):
                    m.d.sync += state.eq(result)
            blocks.append(state)
        m.d.comb += out.payload.eq(Cat(blocks))

    def _iterated(
        self, m: Module, library: Library | None, inputs: list[Value], advance: Value, out: Any
    ) -> None:
        key, constant = Signal(BLOCK_BITS, reset_less=True), Signal(8)
        rounds_left = Signal(range(self._rounds + 1))
        started = Signal()
        states = [Signal(BLOCK_BITS, name=f"core{i}", reset_less=True) for i in range(len(inputs))]
        # One key schedule serves all cores, a round ahead of them.
        between = rounds_left == 0
        following = _next_key(m, library, Mux(between, self.key, key), Mux(between, 1, constant))
        results = [_round(m, library, state, key, rounds_left == 1) for state in states]
        m.d.comb += [
            out.payload.eq(Cat(states)),
            out.valid.eq(started & between),
            advance.eq(between & (out.ready | ~started)),
        ]
        with m.If(advance):
            m.d.sync += [a.eq(block ^ self.key) for a, block in zip(states, inputs, strict=True)]
            m.d.sync += [key.eq(following), constant.eq(2)]
            m.d.sync += [rounds_left.eq(self._rounds), started.eq(1)]
        with m.Elif(~between):
            m.d.sync += [a.eq(b) for a, b in zip(states, results, strict=True)]
            m.d.sync += [key.eq(following), constant.eq(times_x(constant, 8))]
            m.d.sync += rounds_left.eq(rounds_left - 1)
        with m.If(self.restart):
            m.d.sync += [rounds_left.eq(0), started.eq(0)]
