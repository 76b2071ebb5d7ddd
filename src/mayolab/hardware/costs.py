"""Modelled cycles and block RAM of a set on the published FPGA design for its scheme."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

from mayolab._errors import InputError
from mayolab.hardware.mayo_accelerator import MayoAccelerator
from mayolab.hardware.uov_processor import UovProcessor
from mayolab.params import ParameterSet, SetLike, parameter_set

BLOCK_RAM_BYTES = 36 * 1024 // 8
# The name of each design, and whether its AES is pipelined.
DESIGNS = {"iterative-aes": False, "pipelined-aes": True}


@dataclass(frozen=True)
class FpgaCost:
    """One operation on one design. Every figure is modelled: nothing is synthesised or run.

    `steps` splits `cycles` in the order of execution. `block_rams` counts the 36 Kb blocks of the
    whole design, which all operations share.
    """

    set: str
    design: str
    operation: str
    block_rams: float
    steps: Mapping[str, int] = field(hash=False)

    @property
    def cycles(self) -> int:
        return sum(self.steps.values())

    @property
    def ram_bytes(self) -> int:
        """The capacity of the block RAMs, used or not."""
        return round(self.block_rams * BLOCK_RAM_BYTES)


def fpga_costs(description: SetLike) -> list[FpgaCost]:
    """Model every operation of a set, with iterative and then with pipelined AES.

    Signing is one attempt on a short message. UOV has no model of key generation.

    >>> [cost.operation for cost in fpga_costs("UOV-Ip") if cost.design == "iterative-aes"]
    ['sign', 'verify']
    >>> fpga_costs("MAYO1-r1")[0].block_rams
    45.5
    """
    params = parameter_set(description)
    costs = []
    for design, pipelined in DESIGNS.items():
        model = _model(params, pipelined)
        for operation, steps in model.operations().items():
            whole = MappingProxyType({step: round(cycles) for step, cycles in steps.items()})
            costs.append(FpgaCost(params.name, design, operation, model.block_rams(), whole))
    return costs


def _model(params: ParameterSet, pipelined: bool) -> MayoAccelerator | UovProcessor:
    if params.is_whipped and params.q == 16:
        return MayoAccelerator(params, pipelined)
    if not params.is_whipped and params.q in (16, 256):
        return UovProcessor(params, pipelined)
    raise InputError(
        f"the FPGA designs are for MAYO with q = 16 and UOV with q = 16 or 256, not q = {params.q}"
    )
