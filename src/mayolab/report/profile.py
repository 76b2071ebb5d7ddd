"""What parameter sets cost on Arm cores and FPGAs, as a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mayolab.c_bridge.arm.boards import BOARDS
from mayolab.c_bridge.arm.profile import MESSAGE
from mayolab.hardware.simulator import PROFILED_MESSAGE_BYTES
from mayolab.params import ParameterSet
from mayolab.performance.profile import BLANK_ROW, MODELLED_TARGETS, Row
from mayolab.report.result import Column, Document, Result, Table
from mayolab.report.set_names import definitions

_COLUMNS = (
    Column("set", "Set"),
    Column("target", "Target"),
    Column("design", "Design"),
    Column("lanes", "Lanes"),
    Column("operation", "Operation"),
    Column("kernel", "Kernel"),
    Column("instructions", "Instructions\n(emulated)", ","),
    Column("cycles", "Cycles", ","),
    Column("ram_bytes", "RAM bytes", ","),
    Column("stack_bytes", "Stack\nbytes", ","),
    Column("luts", "LUTs", ","),
    Column("flip_flops", "Flip-\nflops", ","),
    Column("logic_levels", "Logic\nlevels"),
    Column("block_rams", "Block\nRAMs", "g"),
    Column("code_bytes", "Code\nbytes", ","),
    Column("smallest_board", "Smallest board"),
)
# The full headings are too wide for a page. There the notes say what is emulated or modelled.
_LATEX_HEADINGS = {
    "instructions": "Instructions",
    "ram_bytes": "RAM",
    "stack_bytes": "Stack",
    "flip_flops": "FFs",
    "logic_levels": "Levels",
    "block_rams": "Blocks",
    "code_bytes": "Code",
    "smallest_board": "Board",
}


def profile_result(
    rows: Sequence[Row], by_kernel: bool = False, title: str = "", sets: Sequence[ParameterSet] = ()
) -> Result:
    """People see only the columns that hold something; CSV always has the same ones.

    `by_kernel` puts a row for each kernel under its operation. JSON nests those in any case.
    Notes define those of the `sets` that have a user's name.
    """
    notes = [*_notes(rows), *definitions(sets)]
    lines = [line for row in rows for line in _with_kernels(row)] if by_kernel else rows
    keys = [key for key in BLANK_ROW if key not in ("boards", "kernels")]
    if by_kernel:
        keys.insert(keys.index("operation") + 1, "kernel")
    shown = [row | {"smallest_board": "none"} if row["boards"] == [] else row for row in lines]
    columns = [c for c in _COLUMNS if any(row.get(c.key) is not None for row in shown)]
    ram, cycles = (
        " or ".join(sorted({row[key] for row in rows} - {None}))
        for key in ("ram_basis", "cycles_basis")
    )

    def table(headings: dict[str, str], title: str) -> Table:
        headed = [replace(c, heading=headings.get(c.key, c.heading)) for c in columns]
        return Table(headed, shown, title, notes)

    return Document(
        [table({"ram_bytes": f"RAM bytes\n({ram})", "cycles": f"Cycles\n({cycles})"}, title)],
        Table([Column(key, key) for key in keys], lines, notes=notes),
        list(rows),
        [table(_LATEX_HEADINGS, title or "Costs on each target")],
    )


def _with_kernels(row: Row) -> Iterator[Row]:
    yield row | {"kernel": "all"}
    shared = ("set", "target", "design", "operation", "instructions_basis", "cycles_basis")
    for kernel, cost in row["kernels"].items():
        yield BLANK_ROW | {key: row[key] for key in shared} | {"kernel": kernel} | cost


def _notes(rows: Sequence[Row]) -> list[str]:
    is_emulated = [row["instructions_basis"] == "emulated" for row in rows]
    notes = ["Nothing here was measured on hardware. Signing is one attempt. Sizes are in bytes."]
    if any(is_emulated):
        notes.append(
            f"Arm: instructions and RAM are exact for the emulated run, on a {len(MESSAGE)}-byte "
            "message. RAM is the stack and the workspace, without keys, message or signature."
        )
    if any(row["boards"] is not None for row in rows):
        boards = ", ".join(f"{board.name} {board.ram_kib}" for board in BOARDS)
        notes.append(
            "Cortex-M4 cycles are modelled for memory without flash wait states. A board fits if "
            "it also holds the keys, in flash where they are only read; so does each larger one. "
            f"KiB of RAM: {boards}."
        )
    if any(row["target"] in MODELLED_TARGETS for row in rows):
        notes.append(
            "FPGA: cycles and RAM are modelled. RAM is the capacity of the whole design's 36 Kb "
            "block RAMs. An operation without figures has no model."
        )
    if any(row["cycles_basis"] == "simulated" for row in rows):
        notes.append(
            "Accelerator: cycles are simulated, and include moving the keys, the signature and a "
            f"{PROFILED_MESSAGE_BYTES}-byte message through its ports."
        )
    for tool in sorted({row["synthesis_tool"] for row in rows} - {None}):
        notes.append(
            f"The accelerator's area is that of the whole design, from {tool} for Xilinx 7-series; "
            "Vivado's would differ. LUTs include those used as memory, and RAM is the capacity of "
            "the 36 Kb block RAMs. Nothing was placed or routed."
        )
    return notes
