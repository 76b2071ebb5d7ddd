"""The sequencer, and each unit that carries out its steps, alone."""

import hashlib
from dataclasses import asdict
from functools import reduce
from itertools import product
from operator import xor
from random import Random

import pytest

from mayolab.hardware.configuration import accelerator
from mayolab.hardware.design.byte_unit import ByteUnit
from mayolab.hardware.design.element_unit import ElementUnit
from mayolab.hardware.design.instructions import Instruction, Loop, Matrix, Op, Origin, Table
from mayolab.hardware.design.program import Program
from mayolab.hardware.design.sequencer import Loops, Sequencer
from mayolab.hardware.design.top import Responder
from mayolab.hardware.design.vector_unit import VectorUnit
from mayolab.hardware.protocol import Command, Status
from support.circuits import Stepped, get, pack, pulse, put, simulate, times, times_z, unpack

OUTER, MIDDLE, INNER = Loop.OUTER, Loop.MIDDLE, Loop.INNER
DESIGN = accelerator("n=11,m=6,o=3,k=3", lanes=2)
PROGRAM = Program(DESIGN)
V, O, K, N = 8, 3, 3, 11


def routine(command):
    start = PROGRAM.starts[command]
    ends = [each for each in PROGRAM.starts.values() if each > start]
    return PROGRAM.instructions[start : min(ends, default=None)]


def test_signing_passes_twice_over_p1_and_once_over_p2_and_stores_neither():
    program = Program(accelerator("MAYO1-r1"))
    signing = program.instructions[program.starts[Command.SIGN] : program.starts[Command.VERIFY]]
    passes = [
        (each.last_middle + 1, each.last_inner + 1, each.triangular)
        for each in signing
        if each.origin == Origin.AES
    ]
    assert passes == [(58, 58, True), (58, 8, False), (58, 58, True)]
    # L alone would be 58 x 8 m-vectors in a lane of its own.
    assert program.memory_vectors < 2 * 58


def test_loops_give_each_address_of_a_triangle_under_stalls():
    loops, matrix = Loops(PROGRAM), Matrix(3, 3, lanes=2, base=4)
    instruction = Instruction(
        Op.ACCUMULATE,
        1,
        2,
        2,
        triangular=True,
        whips=True,
        source=matrix.entry(INNER, MIDDLE),
        target=matrix.batch(OUTER, INNER),
    )
    counters = [(i, j, l) for i, j, l in product(range(2), range(3), range(3)) if l >= j]
    exponents = ((2, 1, 0), (1, 4, 3), (0, 3, 5))

    async def bench(ctx):
        ctx.set(loops.instruction, asdict(instruction))
        for _ in range(2):
            await pulse(ctx, loops.start)
            steps = await get(ctx, loops.steps, len(counters), Random(0))
            assert [
                (s.source.lane, s.source.address, s.target.address, s.exponent) for s in steps
            ] == [
                (l % 2, 4 + l // 2 * 3 + j, 4 + 3 * i + l, exponents[j][l]) for i, j, l in counters
            ]
            assert [step.is_last for step in steps] == [0] * (len(steps) - 1) + [1]
            assert ctx.get(loops.idle)

    simulate(loops, bench)


def test_sequencer_dispatches_retries_and_responds():
    sequencer = Sequencer(PROGRAM)

    async def solve_at_the_second_attempt(ctx):
        await ctx.tick().until(sequencer.attempt == 1)
        ctx.set(sequencer.solved, 1)

    async def bench(ctx):
        ctx.set(sequencer.steps.ready, 1)
        ctx.set(sequencer.units_idle, 1)
        for command, status in (
            (Command.SIGN, 1 << 8 | Status.OK),
            (Command.VERIFY, Status.FAILED),
            (1 << 8 | Command.KEYGEN, Status.UNKNOWN_COMMAND),
        ):
            await put(ctx, sequencer.commands, [command])
            assert await get(ctx, sequencer.statuses, 1) == [status]

    simulate(sequencer, bench, solve_at_the_second_attempt)


def test_byte_unit_expands_a_seed():
    unit, seed = ByteUnit(PROGRAM), bytes(range(24))
    stepped, expected = Stepped(PROGRAM, unit), hashlib.shake_256(seed).digest(16)
    ops = [each.op for each in routine(Command.KEYGEN)]
    before_aes = routine(Command.KEYGEN)[: ops.index(Op.RESTART_AES)]
    sent = []

    async def host(ctx):
        await put(ctx, unit.from_host, unpack(pack(seed, 8), 6, 32), Random(0))
        sent.extend(await get(ctx, unit.to_host, 16, Random(0)))

    async def bench(ctx):
        await stepped.run(ctx, *(each for each in before_aes if each.op not in (Op.LOAD, Op.CLEAR)))
        assert bytes(sent) == expected
        assert ctx.get(unit.aes_key) == pack(expected, 8)

    simulate(stepped.module, bench, host)


@pytest.mark.parametrize("spare_nibble", [0, 8])
def test_element_unit_adds_the_oil_to_the_vinegar(spare_nibble):
    unit, random = ElementUnit(PROGRAM, 4), Random(0)
    stepped = Stepped(PROGRAM, unit)
    oil, vinegar, r, solution = (
        [random.randrange(16) for _ in range(count)] for count in (V * O, K * V, K * O, K * O)
    )
    expected = []
    for i in range(K):
        x = [a ^ b for a, b in zip(r, solution, strict=True)][i * O : (i + 1) * O]
        for row in range(V):
            terms = [times(oil[row * O + c], x[c]) for c in range(O)]
            expected.append(reduce(xor, terms, vinegar[i * V + row]))
        expected += x
    loaded, sent = [*oil, *vinegar, *r, spare_nibble], []

    async def others(ctx):
        await put(ctx, unit.bytes, unpack(pack(loaded), len(loaded) // 2, 8), random)
        await put(ctx, unit.solution, solution, random)
        sent.extend(await get(ctx, unit.to_host, (K * N + 1) // 2, random))

    async def bench(ctx):
        own = (Op.LOAD, Op.ADD_OIL, Op.SEND_ELEMENTS)
        await stepped.run(ctx, *(each for each in routine(Command.SIGN) if each.op in own))
        await ctx.tick()
        assert unpack(pack(sent, 8), K * N + 1) == [*expected, 0]
        assert ctx.get(unit.spare_nibble_set) == bool(spare_nibble)

    simulate(stepped.module, bench, others)


def test_vector_unit_accumulates_a_triangle_and_whips_it():
    """The triangle's short rows revisit an entry before its last sum has been written."""
    unit, random = VectorUnit(PROGRAM, 4, DESIGN.tail), Random(0)
    stepped, factors = Stepped(PROGRAM, unit), (7, 12)
    pairs = [(j, l) for j in range(3) for l in range(j, 3)]
    streamed = {pair: [random.randrange(16) for _ in range(6)] for pair in pairs}
    sums, whipped = Matrix(2, 3, lanes=2), Matrix(1, 1, lanes=2, base=3)

    def added(vectors, factor):
        return [times(factor, reduce(xor, column)) for column in zip(*vectors, strict=True)]

    rows = [
        [added([streamed[j, l] for j in range(l + 1)], factor) for l in range(3)]
        for factor in factors
    ]
    exponents = ((2, 1, 0), (1, 4, 3))
    terms = [times_z(rows[j][l], DESIGN.tail, exponents[j][l]) for j in range(2) for l in range(3)]
    sent = []

    async def others(ctx):
        await put(ctx, unit.streamed, map(pack, streamed.values()))
        ctx.set(unit.to_host.ready, 1)
        for _ in range(7):
            sent.extend(await ctx.tick().sample(unit.to_host.payload).until(unit.to_host.valid))

    async def bench(ctx):
        ctx.set(unit.factors, pack(factors))
        common = {"table": Table.OIL, "origin": Origin.AES, "triangular": True}
        entries = sums.entry(MIDDLE, INNER)
        await stepped.run(
            ctx,
            Instruction(Op.CLEAR, 0, 0, 3, target=sums.batch(0, INNER)),
            Instruction(Op.ACCUMULATE, 0, 2, 2, target=sums.batch(0, INNER), **common),
            Instruction(
                Op.ACCUMULATE, 0, 1, 2, source=entries, target=whipped.entry(0), whips=True
            ),
            Instruction(Op.SEND_VECTORS, 0, 1, 2, source=entries),
            Instruction(Op.SEND_VECTORS, source=whipped.entry(0)),
        )
        await ctx.tick()
        assert [unpack(each, 6) for each in sent] == [*rows[0], *rows[1], added(terms, factors[0])]

    simulate(stepped.module, bench, others)


def test_responder_pads_the_data_and_marks_the_status():
    responder, random = Responder(24), Random(0)

    async def feed(ctx):
        await put(ctx, responder.bytes, [1, 2, 3, 4])
        await put(ctx, responder.vectors, [0x070605, 0x0A0908])
        await put(ctx, responder.statuses, [0x101])

    async def bench(ctx):
        assert await get(ctx, responder.words, 3, random) == [0x04030201, 0x08070605, 0x0A09]
        assert ctx.get(responder.is_status)
        assert await get(ctx, responder.words, 1) == [0x101]

    simulate(responder, bench, feed)
