"""Each of the accelerator's arithmetic modules alone, against plain Python or another library."""

import hashlib
from functools import reduce
from itertools import product
from operator import xor
from random import Random

import pytest
from amaranth import Module, Signal
from Crypto.Cipher import AES
from hypothesis import given, settings
from hypothesis import strategies as st

from mayolab.hardware.design import field
from mayolab.hardware.design.aes import AesStream
from mayolab.hardware.design.keccak import Sponge
from mayolab.hardware.design.lane import Lane
from mayolab.hardware.design.pivot import PivotUnit
from mayolab.hardware.design.streams import Gearbox, Splitter
from mayolab.hardware.design.whipping import Whipper
from support.circuits import get, pack, pulse, put, simulate, times, times_z, unpack, wait_for


@pytest.mark.parametrize("bits", [4, 8])
def test_field_products_and_inverses(bits):
    m, vector, scalar = Module(), Signal(bits << bits), Signal(bits)
    result = field.wire(m, field.product(m, vector, scalar))
    elements = range(1 << bits)

    async def bench(ctx):
        ctx.set(vector, pack(elements, bits))
        for a in elements:
            ctx.set(scalar, a)
            assert ctx.get(result) == pack([times(a, b, bits) for b in elements], bits)

    simulate(m, bench)
    inverses = field.inverses(bits)
    assert [times(a, inverses[a], bits) for a in elements] == [0] + [1] * (len(elements) - 1)


def test_bit_planes():
    vector = Signal(32)

    async def bench(ctx):
        ctx.set(vector, pack([1, 0, 0, 0, 0, 0, 6, 8]))
        assert ctx.get(field.to_bit_planes(vector)) == 0x80_40_40_01
        assert ctx.get(field.from_bit_planes(field.to_bit_planes(vector))) == ctx.get(vector)

    simulate(Module(), bench)


@settings(max_examples=25)
@given(in_bits=st.integers(1, 48), out_bits=st.integers(1, 48), seed=st.integers(0, 99))
def test_gearbox_keeps_every_bit_under_stalls_and_pads_the_end(in_bits, out_bits, seed):
    gearbox, random = Gearbox(in_bits, out_bits, pads=True), Random(seed)
    words = [random.getrandbits(in_bits) for _ in range(7)]
    count = -(-7 * in_bits // out_bits)

    async def feed(ctx):
        await put(ctx, gearbox.source, words, random)
        ctx.set(gearbox.flush, 1)

    async def bench(ctx):
        found = await get(ctx, gearbox.result, count, random)
        assert found == unpack(pack(words, in_bits), count, out_bits)
        assert ctx.get(gearbox.empty)

    simulate(gearbox, bench, feed)


def test_gearbox_gives_a_narrower_word_every_cycle():
    gearbox = Gearbox(384, 312)

    async def bench(ctx):
        ctx.set(gearbox.source.valid, 1)
        ctx.set(gearbox.result.ready, 1)
        for _ in range(40):
            await ctx.tick()
            assert ctx.get(gearbox.result.valid)

    simulate(gearbox, bench)


def test_splitter_drops_the_rest_of_a_word():
    splitter = Splitter(32, 8)

    async def feed(ctx):
        await put(ctx, splitter.words, [0x04030201, 0x08070605, 0x0C0B0A09])

    async def bench(ctx):
        assert await get(ctx, splitter.pieces, 5, Random(1)) == [1, 2, 3, 4, 5]
        ctx.set(splitter.drop, 1)
        assert await get(ctx, splitter.pieces, 2) == [6, 9]

    simulate(splitter, bench, feed)


def test_sponge_is_shake256_around_the_ends_of_a_block():
    sponge, text = Sponge(saves=True), Random(0).randbytes(140)

    async def digest(ctx, length):
        await wait_for(ctx, sponge.idle)
        await pulse(ctx, sponge.finish)
        found = bytes(await get(ctx, sponge.squeeze, length))
        await wait_for(ctx, sponge.idle)
        return found

    async def bench(ctx):
        await pulse(ctx, sponge.start)
        await put(ctx, sponge.absorb, text[:135])
        await wait_for(ctx, sponge.idle)
        await pulse(ctx, sponge.save)
        assert await digest(ctx, 140) == hashlib.shake_256(text[:135]).digest(140)
        for length in (136, 140):
            await pulse(ctx, sponge.restore)
            await put(ctx, sponge.absorb, text[135:length])
            assert await digest(ctx, 9) == hashlib.shake_256(text[:length]).digest(9)
        await pulse(ctx, sponge.start)
        assert await digest(ctx, 9) == hashlib.shake_256().digest(9)

    simulate(sponge, bench)


@pytest.mark.parametrize(("pipelined", "vector_bytes"), [(True, 7), (False, 21)])
def test_aes_stream_is_the_key_stream_after_each_restart(pipelined, vector_bytes):
    aes, random = AesStream(8 * vector_bytes, 9, 10, pipelined=pipelined), Random(0)

    async def bench(ctx):
        for _ in range(2):
            key, iv = random.randbytes(16), random.randbytes(16)
            counters = b"".join((int.from_bytes(iv) ^ j).to_bytes(16) for j in range(12))
            expected = AES.new(key, AES.MODE_ECB).encrypt(counters)[: 9 * vector_bytes]
            ctx.set(aes.key, int.from_bytes(key, "little"))
            ctx.set(aes.iv, int.from_bytes(iv, "little"))
            await pulse(ctx, aes.restart)
            found = await get(ctx, aes.vectors, 9, random)
            assert b"".join(each.to_bytes(vector_bytes, "little") for each in found) == expected

    simulate(aes, bench)


@pytest.mark.parametrize("tail", [(8, 0, 2, 8), (11, 9, 1, 15, 7, 11, 4, 7, 12, 1)])
def test_whipper_multiplies_by_every_power_of_z(tail):
    whipper, vector = Whipper(40, 9, tail), [3, 1, 4, 1, 5, 9, 2, 6, 15, 13]

    async def bench(ctx):
        ctx.set(whipper.vector, pack(vector))
        found = []
        for exponent in [*range(10), *[0] * whipper.latency]:
            ctx.set(whipper.exponent, exponent)
            found.append(ctx.get(whipper.product))
            await ctx.tick()
        assert found[whipper.latency :] == [pack(times_z(vector, tail, e)) for e in range(10)]

    simulate(whipper, bench)


def test_lane_adds_products_to_its_memory():
    lane, vector = Lane(3, 8, 4), [0x53, 0, 0xCA]

    async def step(ctx, **inputs):
        """Return entry 2 after a step on it."""
        for name in ("factor", "clears", "continues", "eliminates", "pivot_row", "pivot_inverse"):
            ctx.set(getattr(lane, name), inputs.get(name, 0))
        await ctx.tick().repeat(2)
        await pulse(ctx, lane.adds)
        await pulse(ctx, lane.writes)
        await ctx.tick()
        return unpack(ctx.get(lane.entry), 3, 8)

    def times_vector(factor):
        return [times(factor, each, 8) for each in vector]

    async def bench(ctx):
        ctx.set(lane.read_address, 2)
        ctx.set(lane.write_address, 2)
        for bit in range(8):
            ctx.set(getattr(lane, f"multiple{bit}"), pack(times_vector(1 << bit), 8))
        assert await step(ctx, factor=0x9D) == times_vector(0x9D)
        assert await step(ctx, factor=0x0F) == times_vector(0x92)
        assert await step(ctx, factor=0x10, continues=1, clears=1) == times_vector(0x82)
        assert await step(ctx, factor=1, clears=1) == vector
        # 0x53 is the inverse of 0xCA, so the vector is added to itself.
        assert await step(ctx, eliminates=1, pivot_row=2, pivot_inverse=0x53) == [0, 0, 0]

    simulate(lane, bench)


def combination(columns, factors):
    scaled = [pack([times(f, each) for each in c]) for c, f in zip(columns, factors, strict=True)]
    return reduce(xor, scaled, 0)


@settings(max_examples=15)
@given(
    st.lists(st.lists(st.sampled_from([0, 1, 7]), min_size=2, max_size=2), min_size=4, max_size=4)
)
def test_pivot_unit_finds_the_solution_of_the_echelon_form(system):
    """Two equations in three unknowns. The first two independent columns must be the pivots."""
    unit, (*columns, right) = PivotUnit(2, 3, 4), system
    independent = [
        (i, j)
        for i, j in [(0, 1), (0, 2), (1, 2)]
        if times(columns[i][0], columns[j][1]) != times(columns[i][1], columns[j][0])
    ]

    async def bench(ctx):
        rest = [list(each) for each in system]
        await pulse(ctx, unit.reset)
        for at, signal in enumerate([unit.finds] * 3 + [unit.holds]):
            ctx.set(unit.column, pack(rest[at]))
            await pulse(ctx, signal)
            await wait_for(ctx, unit.idle)
            for column in rest[at + 1 :]:
                factor = times(column[ctx.get(unit.row)], ctx.get(unit.inverse))
                added = combination([column, unpack(ctx.get(unit.vector), 2)], [1, factor])
                column[:] = unpack(added, 2)
        assert ctx.get(unit.has_full_rank) == bool(independent)
        assert ctx.get(unit.is_zero) == (right == [0, 0])
        if independent:
            (free,) = {0, 1, 2} - set(independent[0])
            choices = [[0] if i == free else range(16) for i in range(3)]
            expected = [x for x in product(*choices) if combination(columns, x) == pack(right)]
            assert [tuple(await get(ctx, unit.solution, 3))] == expected

    simulate(unit, bench)
