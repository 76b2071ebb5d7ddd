import csv
import io
from itertools import pairwise

import pytest

from mayolab._signer import OPERATIONS
from mayolab.c_bridge.arm import toolchain
from mayolab.c_bridge.arm.boards import BOARDS
from mayolab.c_bridge.arm.profile import profile_arm
from mayolab.hardware import fpga_costs
from support.arm import ARM_TARGETS, TOY_MAYO, TOY_UOV, needs_arm_tools


def test_a_larger_board_holds_what_a_smaller_one_does():
    for smaller, larger in pairwise(BOARDS):
        assert larger.holds(1024 * smaller.ram_kib, 1024 * smaller.flash_kib)
        assert not smaller.holds(1024 * smaller.ram_kib + 1, 0)
        assert not smaller.holds(0, 1024 * smaller.flash_kib + 1)


@needs_arm_tools
@pytest.mark.parametrize("target", ARM_TARGETS)
def test_arm_rows(cli, target):
    rows = cli("profile", TOY_MAYO, "--target", target, "--format", "json").json()
    assert [row["operation"] for row in rows] == ["keygen", "sign", "verify"]
    for row in rows:
        assert (row["set"], row["target"]) == (TOY_MAYO, target)
        kernels = row["kernels"].values()
        assert row["instructions"] == sum(kernel["instructions"] for kernel in kernels) > 10_000
        assert row["ram_bytes"] == row["stack_bytes"] + row["workspace_bytes"]
        assert row["instructions_basis"] == row["ram_basis"] == "emulated"
        assert ("elimination" in row["kernels"]) == (row["operation"] == "sign")
        if target == "neon":
            assert row["cycles"] is row["cycles_basis"] is row["boards"] is None
        else:
            assert row["instructions"] < row["cycles"] == sum(k["cycles"] for k in kernels)
            assert row["cycles_basis"] == "modelled"
            assert row["boards"][0] == row["smallest_board"]


@needs_arm_tools
def test_without_aes_instructions_only_aes_costs_much_more(cli):
    command = ("profile", TOY_MAYO, "--target", "neon", "--operation", "verify", "--format", "json")
    (with_aes,), (without,) = cli(*command).json(), cli(*command, "--no-aes").json()
    assert (with_aes["design"], without["design"]) == ("aes-instructions", "no-aes-instructions")
    extra = without["kernels"]["aes"]["instructions"] - with_aes["kernels"]["aes"]["instructions"]
    assert extra == pytest.approx(without["instructions"] - with_aes["instructions"], rel=0.05)
    assert extra > 2 * with_aes["kernels"]["aes"]["instructions"]


@needs_arm_tools
def test_expanded_keys_need_no_aes():
    runs = {run.operation: run for run in profile_arm(TOY_UOV, "m4", OPERATIONS).operations}
    assert tuple(runs) == OPERATIONS
    for name, run in runs.items():
        assert ("aes" in run.kernels) != name.endswith("_expanded")


@needs_arm_tools
def test_a_stored_expansion_is_left_out():
    classic = TOY_UOV.replace("pkc-skc", "classic")
    names = [run.operation for run in profile_arm(classic, "m4", OPERATIONS).operations]
    assert names == [name for name in OPERATIONS if not name.startswith("expand")]


@needs_arm_tools
def test_boards_allow_for_the_keys():
    operations = ["verify", "expand_public_key"]
    verify, expand = profile_arm("MAYO1", "m4-small", operations).operations
    assert verify.boards[0] == "CW308T-STM32F3"
    assert expand.boards[0] == "nRF52840-DK"  # The result alone has 145,899 bytes.


@needs_arm_tools
@pytest.mark.parametrize(
    ("output_format", "labels"),
    [
        ("text", ["(emulated)", "(modelled)"]),
        ("markdown", ["Instructions (emulated)", "Cycles (modelled)", "RAM bytes (emulated)"]),
        ("latex", ["RAM are exact for the emulated run", "cycles are modelled"]),
    ],
)
def test_people_see_what_is_emulated_and_what_is_modelled(cli, output_format, labels):
    out = cli("profile", TOY_MAYO, "--by-kernel", "--format", output_format).out
    assert [words for words in (*labels, "whipping") if words not in out] == []


@needs_arm_tools
def test_asking_only_for_a_stored_expansion_is_refused(refusal):
    classic = TOY_UOV.replace("pkc-skc", "classic")
    assert "stored expanded" in refusal("profile", classic, "--operation", "expand_secret_key")


def test_fpga_rows(cli):
    rows = cli("profile", "MAYO1", "UOV-Ip", "--target", "FPGA", "--format", "json").json()
    modelled = {
        (cost.set, cost.design, cost.operation): (cost.cycles, cost.ram_bytes)
        for name in ("MAYO1", "UOV-Ip")
        for cost in fpga_costs(name)
    }
    assert len(rows) == 12 and len(modelled) == 10
    for row in rows:
        key = row["set"], row["design"], row["operation"]
        assert (row["cycles"], row["ram_bytes"]) == modelled.get(key, (None, None))
        assert row["instructions"] is None


def test_csv_kernels_add_up(cli):
    command = ("profile", "MAYO2", "--target", "fpga", "--operation", "Sign", "--by-kernel")
    rows = list(csv.DictReader(io.StringIO(cli(*command, "--format", "csv").out)))
    whole = sum(int(row["cycles"]) for row in rows if row["kernel"] == "all")
    assert sum(int(row["cycles"]) for row in rows) == 2 * whole > 0
    assert {row["cycles_basis"] for row in rows} == {"modelled"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["MAYO1", "--target", "m4-smal"], "did you mean m4-small"),
        (["MAYO1", "--operation", "sing"], "did you mean sign"),
        (["MAYO1", "--no-aes"], "only the neon target"),
        (["MAYO1", "MAYO7"], "MAYO7"),
        (["MAYO1", "n=900,m=200,q=256"], "too large to emulate"),
        (["n=86,m=78,o=8,k=10,q=31"], "q = 16 only"),
        (["n=86,m=78,o=8,k=10,q=31", "--target", "fpga"], "not q = 31"),
        (["n=86,m=77,o=8,k=10"], "even m"),
        (["UOV-Ip", "--target", "fpga", "--operation", "keygen"], "for MAYO keygen"),
        (["MAYO1", "--target", "fpga", "--operation", "sign_expanded"], "nothing to profile"),
    ],
)
def test_bad_input_is_refused_before_any_build(refusal, monkeypatch, arguments, cause):
    monkeypatch.setattr(toolchain, "compiler_version", lambda: pytest.fail("a build was started"))
    assert cause in refusal("profile", *arguments)


def test_a_missing_extra_is_named(refusal, cli, monkeypatch):
    monkeypatch.setattr("mayolab._errors.find_spec", lambda _: None)
    assert "'arm' extra" in refusal("profile", "MAYO1")
    assert cli("profile", "MAYO1", "--target", "fpga").status == 0
