"""A bare-metal Arm program, read from a statically linked ELF file."""

import io
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

from mayolab._errors import InputError, unknown
from mayolab._files import read_bytes
from mayolab.c_bridge.arm.toolchain import require_arm_tools
from mayolab.c_bridge.targets import CORES, Core

MAX_ELF_BYTES = 2**27
_CORES = {core.elf_machine: core for core in CORES}
_WRITABLE, _ALLOCATED = 1, 2


@dataclass(frozen=True)
class ElfSection:
    address: int
    size: int
    content: bytes  # Empty for a section that starts as zeros.
    writable: bool


@dataclass(frozen=True, eq=False)
class Program:
    """`symbols` holds addresses; `functions` lists (address, name) in rising order."""

    core: Core
    sections: tuple[ElfSection, ...]
    symbols: dict[str, int]
    functions: tuple[tuple[int, str], ...]

    @property
    def code_bytes(self) -> int:
        """What must be in flash: instructions, constants and the first values of variables."""
        return sum(len(section.content) for section in self.sections)

    @property
    def static_ram_bytes(self) -> int:
        return sum(section.size for section in self.sections if section.writable)

    def address(self, symbol: str) -> int:
        if symbol not in self.symbols:
            raise unknown("symbol", symbol, self.symbols)
        return self.symbols[symbol]

    def code(self, address: int, size: int) -> bytes:
        section = next(s for s in self.sections if s.address <= address < s.address + s.size)
        return section.content[address - section.address :][:size]

    def function_at(self, address: int) -> str:
        index = bisect_right(self.functions, address, key=lambda function: function[0])
        return self.functions[index - 1][1] if index else hex(address)


def load_program(path: Path) -> Program:
    require_arm_tools()
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile

    try:
        elf = ELFFile(io.BytesIO(read_bytes(path, MAX_ELF_BYTES)))
        core, table = _CORES.get(elf["e_machine"]), elf.get_section_by_name(".symtab")
        if core is None or elf["e_type"] != "ET_EXEC" or table is None:
            raise InputError(f"{path} is not a statically linked Arm program with symbols")
        sections = tuple(
            ElfSection(
                section["sh_addr"],
                section["sh_size"],
                b"" if section["sh_type"] == "SHT_NOBITS" else section.data(),
                bool(section["sh_flags"] & _WRITABLE),
            )
            for section in elf.iter_sections()
            if section["sh_flags"] & _ALLOCATED and section["sh_size"]
        )
        symbols, functions = {}, []
        for symbol in table.iter_symbols():
            if symbol["st_info"]["type"] == "STT_FUNC":
                # Bit 0 of a function's value only says that it is Thumb code.
                symbols[symbol.name] = symbol["st_value"] & ~1
                functions.append((symbols[symbol.name], symbol.name))
            elif symbol.name and not symbol.name.startswith("$"):
                symbols[symbol.name] = symbol["st_value"]
    except ELFError as error:
        raise InputError(f"{path} is not a readable ELF file: {error}") from None
    return Program(core, sections, symbols, tuple(sorted(functions)))
