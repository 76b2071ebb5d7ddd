"""What parameter sets cost on Arm cores, on published FPGA designs and on our accelerator."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import product
from typing import Any

from mayolab._backends import HARDWARE_BACKENDS
from mayolab._errors import InputError, unknown
from mayolab._progress import Progress, tracked
from mayolab._signer import MAIN_OPERATIONS, OPERATIONS
from mayolab.c_bridge.targets import EMULATED_TARGETS, TARGETS
from mayolab.hardware import fpga_costs
from mayolab.hardware.configuration import Accelerator, accelerator
from mayolab.hardware.costs import BLOCK_RAM_BYTES
from mayolab.params import ParameterSet, SetLike, parameter_set

MODELLED_TARGETS, SIMULATED_TARGETS = ("fpga",), tuple(HARDWARE_BACKENDS)
PROFILE_TARGETS = (*EMULATED_TARGETS, *MODELLED_TARGETS, *SIMULATED_TARGETS)
Row = dict[str, Any]

# Every row has every field, in this order.
BLANK_ROW: Row = dict.fromkeys(
    (
        *("set", "target", "design", "operation", "instructions", "cycles", "ram_bytes"),
        *("instructions_basis", "cycles_basis", "ram_basis", "stack_bytes", "workspace_bytes"),
        *("code_bytes", "block_rams", "smallest_board", "boards", "kernels"),
        *("lanes", "luts", "flip_flops", "logic_levels", "synthesis_tool"),
    )
)


def profile_rows(
    sets: Sequence[SetLike],
    targets: Sequence[str],
    operations: Sequence[str] = MAIN_OPERATIONS,
    *,
    aes_instructions: bool = True,
    lanes: int | None = None,
    iterative_aes: bool = False,
    synthesise: bool = False,
    progress: Progress | None = None,
) -> list[Row]:
    """One row for each set, target and operation; on the FPGA, for each design too.

    >>> row = profile_rows(["MAYO1-r1"], ["fpga"], ["verify"])[0]
    >>> row["design"], row["instructions"], row["cycles_basis"]
    ('iterative-aes', None, 'modelled')
    """
    jobs = list(product(dict.fromkeys(map(parameter_set, sets)), dict.fromkeys(targets)))
    # Everything is checked before the first slow build.
    for operation in operations:
        if operation not in OPERATIONS:
            raise unknown("operation", operation, OPERATIONS)
    with_aes = [name for name in EMULATED_TARGETS if TARGETS[name].emulated_core.aes_flags]
    if not aes_instructions and not set(with_aes) & set(targets):
        names = " or ".join(with_aes)
        raise InputError(f"only the {names} target has AES instructions to do without")
    if (lanes is not None or iterative_aes or synthesise) and set(targets).isdisjoint(
        SIMULATED_TARGETS
    ):
        names = " or ".join(SIMULATED_TARGETS)
        raise InputError(
            f"only the {names} target has lanes and an AES to choose, or is synthesised"
        )
    for params, target in jobs:
        require_profilable(params, target)
    designs = {
        (params, target): accelerator(params, lanes, iterative_aes)
        for params, target in jobs
        if target in SIMULATED_TARGETS
    }
    rows: list[Row] = []
    for params, target in tracked(progress, jobs, "builds"):
        if target in TARGETS:
            rows += _arm_rows(params, target, operations, aes_instructions)
        elif design := designs.get((params, target)):
            rows += _accelerator_rows(design, target, operations, synthesise)
        else:
            rows += _fpga_rows(params, target, operations)
    if not any(row["ram_bytes"] or row["cycles"] for row in rows):
        raise InputError(f"nothing to profile: {_why_no_figures(targets)}")
    return rows


def _why_no_figures(targets: Sequence[str]) -> str:
    fpga = "the FPGA models cover sign and verify, and for MAYO keygen"
    reasons = {
        **dict.fromkeys(EMULATED_TARGETS, "these keys are stored expanded"),
        **dict.fromkeys(MODELLED_TARGETS, fpga),
        **dict.fromkeys(SIMULATED_TARGETS, "the accelerator has keygen, sign and verify only"),
    }
    return "; ".join(dict.fromkeys(reasons[target] for target in targets))


def require_profilable(params: ParameterSet, target: str) -> None:
    """Raise InputError, quickly, if the target has no code or model for this set."""
    if target not in PROFILE_TARGETS:
        raise unknown("target", target, PROFILE_TARGETS)
    if target in TARGETS:
        from mayolab.c_bridge.arm.signer import require_emulable

        require_emulable(params)
    elif target in SIMULATED_TARGETS:
        accelerator(params)
    else:
        fpga_costs(params)


def _arm_rows(
    params: ParameterSet, target: str, operations: Sequence[str], aes_instructions: bool
) -> Iterator[Row]:
    from mayolab.c_bridge.arm.profile import profile_arm

    profile = profile_arm(params, target, operations, aes_instructions=aes_instructions)
    design = "aes-instructions" if aes_instructions else "no-aes-instructions"
    for run in profile.operations:
        row = {key: getattr(run, key, None) for key in BLANK_ROW}
        yield row | {
            "set": params.name,
            "target": target,
            "design": design if TARGETS[target].emulated_core.aes_flags else None,
            "instructions_basis": "emulated",
            "cycles_basis": None if run.cycles is None else "modelled",
            "ram_basis": "emulated",
            "code_bytes": profile.code_bytes,
            "smallest_board": run.boards[0] if run.boards else None,
            "boards": None if run.boards is None else list(run.boards),
            "kernels": {
                name: {"instructions": cost.instructions, "cycles": cost.cycles}
                for name, cost in run.kernels.items()
            },
        }


def _accelerator_rows(
    design: Accelerator, target: str, operations: Sequence[str], synthesise: bool
) -> Iterator[Row]:
    from mayolab.hardware import simulator, synthesis

    wanted = [operation for operation in MAIN_OPERATIONS if operation in operations]
    if not wanted:
        return
    row = BLANK_ROW | {"set": design.params.name, "target": target, "design": design.aes_name}
    row |= {"lanes": design.lanes, "cycles_basis": "simulated"}
    if synthesise:
        synthesis.require_yosys()
    cycles = simulator.Simulator(design).cycles()
    if synthesise:
        area = synthesis.synthesise(design)
        ram_bytes = round(area.block_rams * BLOCK_RAM_BYTES)
        row |= asdict(area) | {"ram_bytes": ram_bytes, "ram_basis": "synthesised"}
    for operation in wanted:
        yield row | {"operation": operation, "cycles": cycles[operation], "kernels": {}}


def _fpga_rows(params: ParameterSet, target: str, operations: Sequence[str]) -> Iterator[Row]:
    costs = {(cost.design, cost.operation): cost for cost in fpga_costs(params)}
    designs = dict.fromkeys(design for design, _ in costs)
    for design, operation in product(designs, (o for o in OPERATIONS if o in operations)):
        row = BLANK_ROW | {"set": params.name, "target": target, "design": design}
        row |= {"operation": operation, "kernels": {}}
        if cost := costs.get((design, operation)):
            row |= {
                "cycles": cost.cycles,
                "ram_bytes": cost.ram_bytes,
                "cycles_basis": "modelled",
                "ram_basis": "modelled",
                "block_rams": cost.block_rams,
                "kernels": {
                    step: {"instructions": None, "cycles": cycles}
                    for step, cycles in cost.steps.items()
                },
            }
        yield row
