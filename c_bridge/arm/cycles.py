"""A cycle model of the Cortex-M4.

The core's rules are Arm's documented instruction and load/store timings, which assume memory that
never waits. One rule is empirical: each burst of loads or of stores waits one cycle for the bus.
docs/reference/profile.md lists the rules and what they leave out.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import pairwise, starmap
from typing import Any, NamedTuple

from mayolab.c_bridge.arm.program import Program

# A division takes 2 to 12 cycles, depending on its operands, which a trace does not hold.
_DIVISION_CYCLES = 7


class BlockCost(NamedTuple):
    instructions: int
    core_cycles: int
    bus_waits: int


class _Kind(Enum):
    COMPUTE = auto()
    LOAD = auto()  # Of one register, as is STORE.
    STORE = auto()
    MULTIPLE = auto()
    IF_THEN = auto()
    BRANCH = auto()


@dataclass(frozen=True)
class _Instruction:
    """`cycles` is for the instruction alone; `refill` is added if it branches."""

    kind: _Kind
    size: int
    cycles: int = 1
    refill: int = 0
    address_registers: frozenset[int] = frozenset()
    results: frozenset[int] = frozenset()

    @property
    def accesses_memory(self) -> bool:
        if self.kind is _Kind.BRANCH:
            return self.cycles > 1
        return self.kind in (_Kind.LOAD, _Kind.STORE, _Kind.MULTIPLE)


@lru_cache(maxsize=2**16)
def block_cost(program: Program, address: int, size: int, successor: int) -> BlockCost:
    """The cost of a straight run of code that goes on at `successor`."""
    block = _decode_all(program.code(address, size))
    pairs = list(pairwise(block))
    cycles = sum(instruction.cycles for instruction in block)
    if successor != address + size:
        cycles += block[-1].refill
        if successor % 4 and _first(program, successor).size == 4:
            cycles += 1  # The target takes two fetches.
    elif block[-1].kind is not _Kind.BRANCH:
        # The emulator cut a long block, which the processor knows nothing of.
        pairs.append((block[-1], _first(program, successor)))
    cycles += sum(starmap(_overlap, pairs))
    accesses = sum(instruction.accesses_memory for instruction in block)
    return BlockCost(len(block), cycles, accesses - sum(starmap(_same_burst, pairs)))


def _same_burst(first: _Instruction, second: _Instruction) -> bool:
    if first.kind is not second.kind or first.kind not in (_Kind.LOAD, _Kind.STORE):
        return False
    return not first.results & second.address_registers


def _overlap(first: _Instruction, second: _Instruction) -> int:
    """The cycles that `second` gains (negative) or loses by coming straight after `first`."""
    depends = bool(first.results & second.address_registers)
    if second.kind is _Kind.IF_THEN:
        return -1 if first.size == 2 else 0
    if first.kind is _Kind.LOAD and second.kind in (_Kind.LOAD, _Kind.STORE):
        return -1 if second.cycles == 2 and not depends else 0
    return 1 if first.kind is _Kind.COMPUTE and depends else 0


def _first(program: Program, address: int) -> _Instruction:
    code = program.code(address, 4)
    return _decode(code[: _length(code, 0)])


def _length(code: bytes, offset: int) -> int:
    return 4 if code[offset + 1] >= 0xE8 else 2


def _decode_all(code: bytes) -> list[_Instruction]:
    instructions, offset = [], 0
    while offset < len(code):
        instructions.append(_decode(code[offset : offset + _length(code, offset)]))
        offset += instructions[-1].size
    return instructions


@cache
def _disassembler() -> Any:
    import capstone

    disassembler = capstone.Cs(
        capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS
    )
    disassembler.detail = True
    return disassembler


@lru_cache(maxsize=2**17)
def _decode(code: bytes) -> _Instruction:
    """Time one instruction. Out of its IT block it has no condition, and counts as executed."""
    from capstone import arm

    size = len(code)
    if size == 2 and code[1] == 0xBF and code[0] & 0x0F:
        # The disassembler must not see an IT: it would put that condition on later instructions.
        return _Instruction(_Kind.IF_THEN, size)
    decoded = next(_disassembler().disasm(code, 0), None)
    if decoded is None:
        raise RuntimeError(f"the cycle model cannot decode the instruction {code.hex()}")
    name = decoded.insn_name()
    registers = [operand.reg for operand in decoded.operands if operand.type == arm.ARM_OP_REG]
    memory = [operand.mem for operand in decoded.operands if operand.type == arm.ARM_OP_MEM]
    bases = frozenset(r for place in memory for r in (place.base, place.index) if r)

    def words(names: list[int]) -> int:
        return sum(2 if arm.ARM_REG_D0 <= name <= arm.ARM_REG_D31 else 1 for name in names)

    if name in ("b", "bl", "cbz", "cbnz"):
        return _Instruction(_Kind.BRANCH, size, refill=1)
    if name in ("bx", "blx"):
        return _Instruction(_Kind.BRANCH, size, refill=2)
    if name in ("tbb", "tbh") or (name == "ldr" and registers[0] == arm.ARM_REG_PC):
        return _Instruction(_Kind.BRANCH, size, 2 if name == "ldr" else 3, 3, bases)
    if name.removeprefix("v").startswith(("push", "pop", "ldm", "stm")):
        if "push" not in name and "pop" not in name:
            bases, registers = frozenset(registers[:1]), registers[1:]
        if arm.ARM_REG_PC in registers:
            return _Instruction(_Kind.BRANCH, size, 1 + words(registers), 3, bases)
        return _Instruction(_Kind.MULTIPLE, size, 1 + words(registers), 0, bases)
    if name in ("ldrd", "strd", "vldr", "vstr"):
        return _Instruction(_Kind.MULTIPLE, size, 1 + words(registers), 0, bases)
    if name.startswith("ldr"):
        return _Instruction(_Kind.LOAD, size, 2, 0, bases, frozenset(registers[:1]))
    if name.startswith("str"):
        return _Instruction(_Kind.STORE, size, 2 if memory[0].index else 1, 0, bases)
    results = frozenset(decoded.regs_access()[1])
    if arm.ARM_REG_PC in results:
        return _Instruction(_Kind.BRANCH, size, refill=2)
    if name in ("udiv", "sdiv"):
        return _Instruction(_Kind.COMPUTE, size, _DIVISION_CYCLES, results=results)
    moves_two_words = name == "vmov" and len(registers) > 2
    return _Instruction(_Kind.COMPUTE, size, 2 if moves_two_words else 1, results=results)
