import pytest
from hypothesis import given
from hypothesis import strategies as st

from mayolab._errors import InputError
from mayolab.c_bridge.arm.emulator import EmulationError, Machine, Writable
from mayolab.c_bridge.arm.program import load_program
from mayolab.c_bridge.arm.toolchain import cross_compile
from mayolab.c_bridge.targets import CORES
from support.arm import needs_arm_tools

pytestmark = needs_arm_tools

SOURCE = r"""
#include <stdint.h>
#include <string.h>
void mayolab_phase(int);

int weigh(int a, int b, int c, int d, int e, int f, int g, int h, long i, long j) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}
void shuffle(uint8_t *out, const uint8_t *in, size_t size, size_t to, size_t from, size_t count) {
    memcpy(out, in, size);
    memmove(out + to, out + from, count);
    memset(out + size, 7, count);
}
__attribute__((noinline)) static void spin(int turns) {
    for (volatile int i = 0; i < turns; i++) {}
}
void phases(int first, int second) {
    mayolab_phase(1), spin(first), mayolab_phase(2), spin(second), mayolab_phase(0);
}
void in_turn(int a, int b) { spin(a), spin(b), spin(0); }
void deep(void) {
    volatile uint8_t frame[5000];
    for (int i = 0; i < 5000; i++) frame[i] = 0;
    (void)frame;
}
void poke(volatile uint8_t *buffer, int index) { buffer[index] = 0; }
"""
EXPORTS = ["weigh", "shuffle", "phases", "in_turn", "deep", "poke"]


@pytest.fixture(scope="module", params=CORES, ids=lambda core: core.name)
def program(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("emulator")
    (folder / "cases.c").write_text(SOURCE)
    flags = ["-Wall", "-Wextra", "-Werror"]
    cross_compile(request.param, [folder / "cases.c"], folder / "cases.elf", EXPORTS, flags)
    return load_program(folder / "cases.elf")


@pytest.fixture(scope="module")
def machine(program):
    return Machine(program, traced=True)


@pytest.fixture(scope="module")
def untraced(program):
    return Machine(program)


def test_arguments_go_in_registers_and_on_the_stack(untraced):
    values = [3, -1, 4, -1, 5, -9, 2, 6, -500, 3]
    expected = sum(weight * value for weight, value in enumerate(values, 1))
    assert untraced.call("weigh", *values).status == expected < 0


@given(data=st.binary(max_size=300), cuts=st.tuples(*[st.integers(0, 300)] * 3))
def test_the_runtime_copies_moves_and_fills(untraced, data, cuts):
    to, source = (min(cut, len(data)) for cut in cuts[:2])
    count = min(cuts[2], len(data) - max(to, source))
    expected = bytearray(data)
    expected[to : to + count] = data[source : source + count]
    call = untraced.call("shuffle", Writable(len(data) + count), data, len(data), to, source, count)
    assert call.outputs == (expected + b"\7" * count,)


def test_counts_agree_with_stepping_through_each_instruction(machine, program):
    import unicorn

    stepped, addresses = Machine(program), []
    stepped._engine.hook_add(
        unicorn.UC_HOOK_CODE, lambda _, address, *__: addresses.append(address)
    )
    stepped.call("phases", 7, 30)
    trace = machine.call("phases", 7, 30).trace
    assert trace.total.instructions == len(addresses)
    in_spin = sum(program.function_at(address) == "spin" for address in addresses)
    assert trace.by_function()["spin"].instructions == in_spin


def test_work_is_booked_to_its_phase(machine):
    short, long = (machine.call("phases", 10, turns).trace for turns in (10, 1000))
    assert short.by_phase()[1] == long.by_phase()[1]
    assert long.by_phase()[2].instructions > short.by_phase()[2].instructions + 3 * 990
    assert [long.switches_to(phase) for phase in range(4)] == [1, 1, 1, 0]
    assert short.phase_digests[1] == long.phase_digests[1]
    assert short.phase_digests[2] != long.phase_digests[2]


def test_the_digest_sees_order_where_counts_do_not(machine):
    first, again, swapped = (machine.call("in_turn", *t).trace for t in [(3, 5), (3, 5), (5, 3)])
    assert first.total == swapped.total
    assert first.digest == again.digest != swapped.digest


def test_stack_depth_is_measured_afresh_for_each_call(untraced):
    assert 5000 <= untraced.call("deep").stack_bytes < 5100
    assert untraced.call("in_turn", 1, 1).stack_bytes < 100


@pytest.mark.parametrize(("index", "message"), [(10, "wrote past"), (64, "crashed in poke")])
def test_a_write_past_a_buffer_is_an_error(untraced, index, message):
    with pytest.raises(EmulationError, match=message):
        untraced.call("poke", Writable(10), index)
    assert untraced.call("poke", Writable(10), 9).outputs[0][9] == 0


def test_a_stack_overflow_is_an_error(program):
    with pytest.raises(EmulationError, match="crashed in deep"):
        Machine(program, stack_bytes=4096).call("deep")


def test_other_files_are_refused(tmp_path):
    (tmp_path / "text").write_text("not a program")
    (tmp_path / "truncated").write_bytes(b"\x7fELF\x01\x01\x01" + bytes(20))
    for path in (tmp_path / "text", tmp_path / "missing", tmp_path / "truncated"):
        with pytest.raises(InputError, match=path.name):
            load_program(path)
