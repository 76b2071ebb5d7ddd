"""What parameter sets cost on Arm cores and FPGAs."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from mayolab._errors import InputError, unknown
from mayolab._progress import Progress, tracked
from mayolab._signer import MAIN_OPERATIONS, OPERATIONS
from mayolab.c_bridge.targets import EMULATED_TARGETS, TARGETS
from mayolab.hardware import fpga_costs
from mayolab.params import ParameterSet, SetLike, parameter_set

# A target that has no C code to emulate is priced by the FPGA models.
PROFILE_TARGETS = (*EMULATED_TARGETS, "fpga")
Row = dict[str, Any]

# Every row has every field, in this order.
BLANK_ROW: Row = dict.fromkeys(
    (
        *("set", "target", "design", "operation", "instructions", "cycles", "ram_bytes"),
        *("instructions_basis", "cycles_basis", "ram_basis", "stack_bytes", "workspace_bytes"),
        *("code_bytes", "block_rams", "smallest_board", "boards", "kernels"),
    )
)


def profile_rows(
    sets: Sequence[SetLike],
    targets: Sequence[str],
    operations: Sequence[str] = MAIN_OPERATIONS,
    *,
    aes_instructions: bool = True,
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
    for params, target in jobs:
        require_profilable(params, target)
    rows: list[Row] = []
    for params, target in tracked(progress, jobs, "builds"):
        if target in TARGETS:
            rows += _arm_rows(params, target, operations, aes_instructions)
        else:
            rows += _fpga_rows(params, target, operations)
    if not any(row["ram_bytes"] for row in rows):
        raise InputError(f"nothing to profile: {_why_no_figures(targets)}")
    return rows


def _why_no_figures(targets: Sequence[str]) -> str:
    fpga = "the FPGA models cover sign and verify, and for MAYO keygen"
    arm = "these keys are stored expanded"
    return "; ".join(dict.fromkeys(arm if target in TARGETS else fpga for target in targets))


def require_profilable(params: ParameterSet, target: str) -> None:
    """Raise InputError, quickly, if the target has no code or model for this set."""
    if target not in PROFILE_TARGETS:
        raise unknown("target", target, PROFILE_TARGETS)
    if target in TARGETS:
        from mayolab.c_bridge.arm.signer import require_emulable

        require_emulable(params)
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
