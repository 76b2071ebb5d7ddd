"""Record which blocks of instructions the emulator runs, and count what is in them."""

import ctypes
import hashlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from mayolab.c_bridge.arm.cycles import BlockCost, block_cost
from mayolab.c_bridge.arm.program import Program
from mayolab.c_bridge.arm.toolchain import HERE, compiler_version, zig_cc
from mayolab.c_bridge.cache import cached_file
from mayolab.c_bridge.targets import cpu_features

PHASE_MARKER = "mayolab_phase"
_PHASES = 64
_EDGE_CAPACITY = 2**18


class Edge(NamedTuple):
    """The block at `address` ran `times` times in `phase` with the block at `successor` next."""

    address: int
    size: int
    successor: int
    phase: int
    times: int


@dataclass(frozen=True)
class EmulatedCost:
    """`instructions` is exact. Cycles are modelled, and None except on the Cortex-M4.

    `core_cycles` leaves out the model's waits for the bus.
    """

    instructions: int
    cycles: int | None
    core_cycles: int | None


@dataclass(frozen=True)
class Trace:
    """What one call executed. Each of `phase_digests` covers one phase's blocks, in order."""

    program: Program
    edges: tuple[Edge, ...]
    phase_digests: dict[int, int]

    @property
    def digest(self) -> str:
        """Equal for two calls that executed the same sequence of instructions."""
        return hashlib.sha256(repr(sorted(self.phase_digests.items())).encode()).hexdigest()

    @property
    def total(self) -> EmulatedCost:
        return self._grouped(lambda edge: None)[None]

    def by_phase(self) -> dict[int, EmulatedCost]:
        """Costs by the last argument of `mayolab_phase`; phase 0 until its first call."""
        return self._grouped(lambda edge: edge.phase)

    def switches_to(self, phase: int) -> int:
        """How often `mayolab_phase` was called with this argument."""
        marker = self.program.symbols.get(PHASE_MARKER)
        return sum(e.times for e in self.edges if (e.address, e.phase) == (marker, phase))

    def by_function(self) -> dict[str, EmulatedCost]:
        """Costs by function, without those of the functions that it calls."""
        return self._grouped(lambda edge: self.program.function_at(edge.address))

    @cached_property
    def _costs(self) -> list[BlockCost]:
        if not self.program.core.microcontroller:
            return [BlockCost(edge.size // 4, 0, 0) for edge in self.edges]
        return [block_cost(self.program, e.address, e.size, e.successor) for e in self.edges]

    def _grouped(self, key: Callable[[Edge], Any]) -> dict[Any, EmulatedCost]:
        sums: dict[Any, list[int]] = defaultdict(lambda: [0, 0, 0])
        for edge, cost in zip(self.edges, self._costs, strict=True):
            totals = sums[key(edge)]
            for index, amount in enumerate(cost):
                totals[index] += edge.times * amount
        timed = self.program.core.microcontroller
        return {
            group: EmulatedCost(count, core + waits, core)
            if timed
            else EmulatedCost(count, None, None)
            for group, (count, core, waits) in sorted(sums.items(), key=lambda item: -item[1][0])
        }


class _Edge(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_uint64) for name in ("origin", "to", "count")),
        *((name, ctypes.c_uint32) for name in ("origin_bytes", "phase")),
    )


class _State(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("read_register", "stop", "edges")),
        *((name, ctypes.c_uint64) for name in ("capacity", "used", "marker", "argument_register")),
        *((name, ctypes.c_uint64) for name in ("origin", "origin_bytes", "phase", "overflowed")),
        ("digests", ctypes.c_uint64 * _PHASES),
    )


@cache
def _hook_library() -> ctypes.CDLL:
    source = HERE / "tracer.c"
    options = ("-O2", "-shared", "-fPIC", "-nostdlib", "-fno-stack-protector", "-fno-sanitize=all")
    # Zig compiles for this very processor, and other machines may share the cache.
    inputs = [source.read_text(), compiler_version(), *options, *sorted(cpu_features())]
    path = cached_file("tracer.so", inputs, lambda path: zig_cc([*options, source, "-o", path]))
    return ctypes.CDLL(str(path))


class Tracer:
    """Attaches tracer.c to one engine, through Unicorn's C interface."""

    def __init__(self, engine: Any, program: Program, argument_register: int) -> None:
        from unicorn import UC_HOOK_BLOCK
        from unicorn.unicorn_py3.unicorn import uclib

        self._program = program
        self._edges = (_Edge * _EDGE_CAPACITY)()
        self._state = _State(
            read_register=ctypes.cast(uclib.uc_reg_read, ctypes.c_void_p),
            stop=ctypes.cast(uclib.uc_emu_stop, ctypes.c_void_p),
            edges=ctypes.addressof(self._edges),
            capacity=_EDGE_CAPACITY,
            marker=program.symbols.get(PHASE_MARKER, 2**64 - 1),
            argument_register=argument_register,
        )
        self._blank = bytes(self._state)
        status = uclib.uc_hook_add(
            engine._uch,
            ctypes.byref(ctypes.c_size_t()),
            UC_HOOK_BLOCK,
            ctypes.cast(_hook_library().on_block, ctypes.c_void_p),
            ctypes.byref(self._state),
            ctypes.c_uint64(1),  # A range that ends before it starts means everywhere.
            ctypes.c_uint64(0),
        )
        if status:
            raise RuntimeError(f"Unicorn refused the block hook, with error {status}")

    def reset(self) -> None:
        ctypes.memset(self._edges, 0, ctypes.sizeof(self._edges))
        ctypes.memmove(ctypes.byref(self._state), self._blank, len(self._blank))

    def finish(self, return_address: int) -> Trace:
        state = self._state
        if state.overflowed:
            raise RuntimeError(f"the program has more than {_EDGE_CAPACITY // 2:,} branches")
        counts = memoryview(self._edges).cast("B").cast("Q")[2::4]
        used = (self._edges[slot] for slot, count in enumerate(counts) if count)
        edges = [Edge(e.origin, e.origin_bytes, e.to, e.phase, e.count) for e in used]
        edges.append(Edge(state.origin, state.origin_bytes, return_address, state.phase, 1))
        digests = {phase: digest for phase, digest in enumerate(state.digests) if digest}
        return Trace(self._program, tuple(edges), digests)
