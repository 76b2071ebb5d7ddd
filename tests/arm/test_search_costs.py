"""The cost columns and the RAM limit of `mayolab search`."""

import pytest

from mayolab import parameter_set
from mayolab.c_bridge.arm.build import workspace_bytes
from mayolab.c_bridge.arm.profile import profile_arm
from mayolab.c_bridge.targets import TARGETS
from mayolab.hardware import fpga_costs
from mayolab.performance.front_costs import RamLimit, front_costs
from support.arm import ARM_TARGETS, TOY_MAYO, needs_arm_tools, traced_signer

# A front of a few small sets.
SEARCH = ("search", "--bits", 50, "--format", "json")


def test_fpga_columns_hold_the_models_figures(cli):
    plain = cli(*SEARCH).json()
    rows = cli(*SEARCH, "--cost", "fpga", "--cost", "fpga-iterative").json()
    assert [row["name"] for row in rows] == [row["name"] for row in plain] != []
    for row in rows:
        for cost in fpga_costs(row["name"]):
            prefix = "fpga" if cost.design == "pipelined-aes" else "fpga_iterative"
            assert row[f"{prefix}_{cost.operation}_cycles"] == cost.cycles
            assert row[f"{prefix}_ram_bytes"] == cost.ram_bytes
            assert "modelled" in row[f"{prefix}_basis"]


def test_a_ram_limit_drops_the_sets_above_it(cli):
    needs = {row["name"]: row["fpga_ram_bytes"] for row in cli(*SEARCH, "--cost", "fpga").json()}
    limit = max(needs.values()) - 1
    rows = cli(*SEARCH, "--max-ram", limit, "--ram-target", "fpga").json()
    assert all(row["fpga_ram_bytes"] <= limit for row in rows)
    assert {name for name in needs if needs[name] <= limit} & {row["name"] for row in rows}


def test_the_table_states_its_limit(cli):
    out = cli("search", "--bits", 50, "--max-ram", "1.5MiB", "--ram-target", "fpga").out
    assert "Only sets within the RAM limit of 1,572,864 bytes on fpga" in out


def test_a_limit_that_leaves_nothing_is_named(cli):
    outcome = cli(*SEARCH, "--max-ram", "2 KiB", "--ram-target", "fpga")
    assert (outcome.status, outcome.json()) == (1, [])
    assert "RAM limit of 2,048 bytes on fpga" in outcome.err


@needs_arm_tools
@pytest.mark.slow
def test_an_arm_limit_keeps_only_sets_that_run_within_it(cli):
    rows = cli(*SEARCH, "--max-ram", "9kB").json()
    assert rows
    for row in rows:
        runs = profile_arm(row["name"], "m4-small").operations
        assert row["m4_small_ram_bytes"] == max(run.ram_bytes for run in runs) <= 9000


@needs_arm_tools
def test_the_limit_is_exact_to_the_byte():
    params = parameter_set(TOY_MAYO)
    need = max(run.ram_bytes for run in profile_arm(params, "m4-small").operations)
    assert RamLimit("m4-small", need).admits(params)
    assert not RamLimit("m4-small", need - 1).admits(params)


@needs_arm_tools
@pytest.mark.parametrize("target", ARM_TARGETS)
def test_the_quick_workspace_size_is_the_builds(target):
    signer = traced_signer(TOY_MAYO, target)
    assert workspace_bytes(signer.params, TARGETS[target]) == signer.workspace_bytes


@needs_arm_tools
@pytest.mark.parametrize(
    ("name", "key", "basis"),
    [
        ("m4-small", "m4_small_sign_cycles", "modelled cycles"),
        ("neon", "neon_sign_instructions", "emulated instructions"),
        ("native", "native_sign_ticks", "measured ticks"),
    ],
)
def test_a_set_that_cannot_sign_has_blanks_and_a_reason(name, key, basis):
    good, odd = parameter_set(TOY_MAYO), parameter_set("n=42,m=23,o=5,k=5")
    extra = front_costs([good, odd], name)
    assert extra.values[good][key] > 0 and extra.values[odd][key] is None
    assert basis in extra.notes[0] and "even m" in extra.notes[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--max-ram", "0"], "positive size"),
        (["--max-ram", "64K"], "64KiB or 64kB"),
        (["--max-ram", "65.536"], "such as 65536"),
        (["--max-ram", "0.0001kB"], "positive size"),
        (["--max-ram", "-5"], "positive size"),
        (["--ram-target", "m4"], "needs --max-ram"),
        (["--max-ram", "9", "--ram-target", "native"], "unknown RAM target"),
        (["--cost", "m5"], "did you mean m4"),
    ],
)
def test_bad_options_are_refused(refusal, options, cause):
    assert cause in refusal(*SEARCH, *options)
