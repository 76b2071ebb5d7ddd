"""Our accelerator, in simulation, and models of the cycles and block RAM of published designs."""

from mayolab.hardware.costs import FpgaCost, fpga_costs
from mayolab.hardware.published import Comparison, compare_with_papers
from mayolab.hardware.simulator import rtl_signer

__all__ = ["Comparison", "FpgaCost", "compare_with_papers", "fpga_costs", "rtl_signer"]
