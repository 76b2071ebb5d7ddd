"""Drive the accelerator's modules in Amaranth's simulator, and check them by plain arithmetic."""

from dataclasses import asdict

from amaranth import ClockDomain, Module
from amaranth.sim import Simulator

from mayolab.hardware.design.sequencer import Loops

MODULI = {4: 0b10011, 8: 0b100011011}


def times(a, b, bits=4):
    product = 0
    for _ in range(bits):
        product ^= a * (b & 1)
        a, b = a << 1 ^ (MODULI[bits] if a >> bits - 1 else 0), b >> 1
    return product


def pack(elements, bits=4):
    return sum(element << bits * i for i, element in enumerate(elements))


def unpack(word, count, bits=4):
    return [word >> bits * i & (1 << bits) - 1 for i in range(count)]


def times_z(vector, tail, exponent=1):
    """A list of coefficients times z^exponent, modulo z^len(vector) + tail."""
    tail = [*tail, *[0] * (len(vector) - len(tail))]
    for _ in range(exponent):
        vector = [a ^ times(vector[-1], t) for a, t in zip([0, *vector[:-1]], tail, strict=True)]
    return vector


def simulate(design, bench, *background, cycles=20_000):
    """Run the coroutine `bench` to its end, beside the others, and fail if it hangs."""
    m = Module()
    m.domains.sync = ClockDomain()
    m.submodules.design = design
    simulator = Simulator(m)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)

    async def watchdog(ctx):
        await ctx.delay(cycles * 1e-6)
        raise TimeoutError

    for each in (*background, watchdog):
        simulator.add_testbench(each, background=True)
    simulator.run()


async def put(ctx, stream, values, random=None):
    for value in values:
        while random and random.random() < 0.4:
            await ctx.tick()
        ctx.set(stream.payload, value)
        ctx.set(stream.valid, 1)
        await ctx.tick().until(stream.ready)
        ctx.set(stream.valid, 0)


async def get(ctx, stream, count, random=None):
    values = []
    for _ in range(count):
        while random and random.random() < 0.4:
            await ctx.tick()
        ctx.set(stream.ready, 1)
        values += await ctx.tick().sample(stream.payload).until(stream.valid)
        ctx.set(stream.ready, 0)
    return values


async def pulse(ctx, signal):
    ctx.set(signal, 1)
    await ctx.tick()
    ctx.set(signal, 0)


async def wait_for(ctx, condition):
    while not ctx.get(condition):
        await ctx.tick()


class Stepped:
    """A unit with the loops that give it steps, for a test to hand single instructions to."""

    def __init__(self, program, unit):
        self.unit, self.loops, self.module = unit, Loops(program), Module()
        self.module.submodules += [unit, self.loops]
        self.module.d.comb += [
            unit.instruction.eq(self.loops.instruction),
            unit.steps.payload.eq(self.loops.steps.payload),
            unit.steps.valid.eq(self.loops.steps.valid),
            self.loops.steps.ready.eq(unit.steps.ready),
        ]
        for name, value in ("begins", self.loops.start), ("ending", self.loops.idle):
            if hasattr(unit, name):
                self.module.d.comb += getattr(unit, name).eq(value)

    async def run(self, ctx, *instructions):
        for instruction in instructions:
            ctx.set(self.loops.instruction, asdict(instruction))
            await pulse(ctx, self.loops.start)
            await wait_for(ctx, self.loops.idle & self.unit.idle)
