"""Call the functions of a bare-metal Arm program, on the Unicorn emulator."""

from dataclasses import dataclass
from typing import Any

from mayolab.c_bridge.arm.program import Program
from mayolab.c_bridge.arm.toolchain import require_arm_tools
from mayolab.c_bridge.arm.tracer import Trace, Tracer
from mayolab.c_bridge.targets import AARCH64, CORTEX_M4

_PAGE = 0x1000
_RETURN_ADDRESS = 0x1FFF_F000
# Both lie in the Armv7-M memory map's external RAM, clear of any linker script's addresses.
_STACK_TOP = 0x6800_0000
_BUFFERS_START, _BUFFERS_END = 0x6800_1000, 0xA000_0000
_PAINT = b"\xa5"
_BUFFER_ALIGNMENT = 64
# Architecture, mode, model, the letter and number of the argument registers, and their bytes.
_UNICORN_NAMES = {
    CORTEX_M4: ("ARM", "THUMB", "CORTEX_M4", "R", 4, 4),
    AARCH64: ("ARM64", "ARM", "MAX", "X", 8, 8),
}


class EmulationError(RuntimeError):
    """The emulated program crashed, or wrote outside a buffer."""


@dataclass(frozen=True)
class Writable:
    """An argument that points to `size` bytes, which are not zero, for the function to write."""

    size: int


Argument = int | bytes | Writable


@dataclass(frozen=True)
class Call:
    """`outputs` has the contents of each Writable argument, in order."""

    register: int
    outputs: tuple[bytes, ...]
    stack_bytes: int
    trace: Trace | None

    @property
    def status(self) -> int:
        """The result of a function that returns an `int`."""
        return (self.register + 2**31) % 2**32 - 2**31


class Machine:
    """One core with `program` loaded. A `traced` one also records what each call executes."""

    def __init__(self, program: Program, traced: bool = False, stack_bytes: int = 2**18) -> None:
        require_arm_tools()
        import unicorn

        self.program = program
        self._stack_bytes = _round_up(stack_bytes, _PAGE)
        family, mode, model, argument, count, self._word_bytes = _UNICORN_NAMES[program.core]
        names = vars(getattr(unicorn, f"{family.lower()}_const")) | vars(unicorn)
        self._engine: Any = unicorn.Uc(names[f"UC_ARCH_{family}"], names[f"UC_MODE_{mode}"])
        self._engine.ctl_set_cpu_model(names[f"UC_CPU_{family}_{model}"])
        self._arguments = [names[f"UC_{family}_REG_{argument}{i}"] for i in range(count)]
        self._sp, self._lr, self._pc = (names[f"UC_{family}_REG_{r}"] for r in ("SP", "LR", "PC"))
        self._thumb = int(mode == "THUMB")
        self._data_access = unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE
        self._load(unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self._tracer = Tracer(self._engine, program, self._arguments[0]) if traced else None

    def call(self, function: str, *arguments: Argument) -> Call:
        """Run a function to its end. Bytes are passed as a pointer to a copy of them.

        Each buffer ends within 64 bytes of an unmapped page, and a write to those bytes is an
        error too. The stack's depth is that of the lowest word that the call changed.
        """
        buffers: list[tuple[int, int, int]] = []
        try:
            values = [a if isinstance(a, int) else self._place(a, buffers) for a in arguments]
            register, stack_bytes, trace = self._run(function, values)
            outputs = []
            pointed_to = (a for a in arguments if not isinstance(a, int))
            for argument, (_, address, end) in zip(pointed_to, buffers, strict=True):
                size = argument.size if isinstance(argument, Writable) else len(argument)
                content = bytes(self._engine.mem_read(address, end - address))
                if content[size:].strip(_PAINT):
                    raise EmulationError(f"{function} wrote past a buffer of {size} bytes")
                if isinstance(argument, Writable):
                    outputs.append(content[:size])
            return Call(register, tuple(outputs), stack_bytes, trace)
        finally:
            for start, _, end in buffers:
                self._engine.mem_unmap(start, end - start)

    def _load(self, code_access: int) -> None:
        # Stores to a page that may also be executed are slow, so no page gets more than it needs.
        spans: list[list[int]] = []
        for section in sorted(self.program.sections, key=lambda section: section.address):
            start = section.address // _PAGE * _PAGE
            end = _round_up(section.address + section.size, _PAGE)
            access = self._data_access if section.writable else code_access
            if spans and start < spans[-1][1]:
                spans[-1][1:] = max(end, spans[-1][1]), spans[-1][2] | access
            else:
                spans.append([start, end, access])
        for start, end, access in spans:
            self._engine.mem_map(start, end - start, access)
        for section in self.program.sections:
            self._engine.mem_write(section.address, section.content)
        self._engine.mem_map(_RETURN_ADDRESS, _PAGE, code_access)
        self._engine.mem_map(_STACK_TOP - self._stack_bytes, self._stack_bytes, self._data_access)

    def _place(self, argument: bytes | Writable, buffers: list[tuple[int, int, int]]) -> int:
        content = _PAINT * argument.size if isinstance(argument, Writable) else argument
        padded = _round_up(max(len(content), 1), _BUFFER_ALIGNMENT)
        start = buffers[-1][2] + _PAGE if buffers else _BUFFERS_START
        end = start + _round_up(padded, _PAGE)
        if end > _BUFFERS_END:
            raise EmulationError("the arguments do not fit in the emulated memory")
        self._engine.mem_map(start, end - start, self._data_access)
        buffers.append((start, end - padded, end))
        self._engine.mem_write(end - padded, content.ljust(padded, _PAINT))
        return end - padded

    def _run(self, function: str, values: list[int]) -> tuple[int, int, Trace | None]:
        from unicorn import UcError

        engine, width = self._engine, self._word_bytes
        values = [value % 256**width for value in values]
        spilled = b"".join(v.to_bytes(width, "little") for v in values[len(self._arguments) :])
        bottom, top = _STACK_TOP - self._stack_bytes, _STACK_TOP - _round_up(len(spilled), 16)
        engine.mem_write(bottom, _PAINT * (top - bottom) + spilled)
        for register, value in zip(self._arguments, values, strict=False):
            engine.reg_write(register, value)
        engine.reg_write(self._sp, top)
        engine.reg_write(self._lr, _RETURN_ADDRESS | self._thumb)
        if self._tracer:
            self._tracer.reset()
        try:
            engine.emu_start(self.program.address(function) | self._thumb, _RETURN_ADDRESS)
        except UcError as error:
            place = self.program.function_at(engine.reg_read(self._pc))
            raise EmulationError(f"{function} crashed in {place}: {error}") from None
        trace = self._tracer.finish(_RETURN_ADDRESS) if self._tracer else None
        if engine.reg_read(self._pc) != _RETURN_ADDRESS:
            raise EmulationError(f"{function} stopped before it returned")
        touched = len(engine.mem_read(bottom, top - bottom).lstrip(_PAINT))
        return engine.reg_read(self._arguments[0]), _round_up(touched, width), trace


def _round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit
