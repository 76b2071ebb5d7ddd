"""The cycle model, on sequences whose timings Arm's manual states."""

import pytest

from mayolab.c_bridge.arm.emulator import Machine
from mayolab.c_bridge.arm.program import load_program
from mayolab.c_bridge.arm.toolchain import cross_compile
from mayolab.c_bridge.targets import CORTEX_M4
from support.arm import needs_arm_tools

pytestmark = needs_arm_tools

# name: (code, instructions executed, core cycles, bus waits). r0 points to zeros; r1 is 0.
SEQUENCES = {
    "arithmetic": ("adds r2, #1; eor r2, r2, r3, ror #8; mul r2, r3, r2", 3, 3, 0),
    "one_load": ("ldr r2, [r0]", 1, 2, 1),
    "two_loads": ("ldr r2, [r0]; ldr r3, [r0, #4]", 2, 3, 1),
    "three_loads": ("ldr r2, [r0, r1]; ldr r3, [r0]; ldr r12, [r0, #4]", 3, 4, 1),
    "dependent_loads": ("ldr r2, [r0]; ldr r3, [r0, r2]", 2, 4, 2),
    "load_then_store": ("ldr r2, [r0, r1]; str r2, [r0, #20]", 2, 3, 2),
    "load_then_indexed_store": ("ldr r2, [r0, r1]; str r3, [r0, r1]", 2, 3, 2),
    "store": ("str r1, [r0, #4]", 1, 1, 1),
    "indexed_store": ("str r1, [r0, r1]", 1, 2, 1),
    "fresh_address": ("adds r0, #4; ldr r2, [r0]", 2, 4, 1),
    "load_pair": ("ldrd r2, r3, [r0]", 1, 3, 1),
    "load_multiple": ("ldm r0, {r1, r2, r3}", 1, 4, 1),
    "push_and_pop": ("push {r4, r5}; pop {r4, r5}", 2, 6, 2),
    "folded_it": ("cmp r1, #0; it eq; moveq r2, #1", 3, 2, 0),
    "unfolded_it": ("cmp.w r1, #0; it eq; moveq r2, #1", 3, 3, 0),
    "skipped_in_it": ("cmp r1, #0; it ne; movne r2, #1", 3, 2, 0),
    "branch_not_taken": ("cmp r1, #0; bne 1f; nop; 1: nop", 4, 4, 0),
    "branch_taken": ("cmp r1, #0; beq 1f; nop; 1: nop", 3, 4, 0),
    "unaligned_target": ("cmp r1, #0; beq 1f; nop; 1: nop.w", 3, 5, 0),
    "loop": ("movs r2, #10; 1: subs r2, #1; bne 1b", 21, 30, 0),
    "float_registers": ("vmov s0, r1; vmov r2, r3, d0", 2, 3, 0),
    "longer_than_a_block": (".rept 3000; ldr r2, [r0]; .endr", 3000, 3001, 1),
}
RETURN_CYCLES = 3


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cycles")
    lines = [".syntax unified", ".thumb", ".fpu fpv4-sp-d16"]
    for name, (code, *_) in SEQUENCES.items():
        lines += [f".global {name}", ".balign 4", ".thumb_func", f"{name}:"]
        lines += [*code.split("; "), "bx lr"]
    (folder / "cases.S").write_text("\n".join(lines) + "\n")
    cross_compile(CORTEX_M4, [folder / "cases.S"], folder / "cases.elf", list(SEQUENCES))
    return Machine(load_program(folder / "cases.elf"), traced=True)


@pytest.mark.parametrize("name", SEQUENCES)
def test_documented_timing(machine, name):
    _, instructions, core_cycles, bus_waits = SEQUENCES[name]
    cost = machine.call(name, bytes(64), 0).trace.total
    assert cost.instructions == instructions + 1
    assert cost.core_cycles == core_cycles + RETURN_CYCLES
    assert cost.cycles - cost.core_cycles == bus_waits
