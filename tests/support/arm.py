"""Emulated signers for tests, each built once."""

from functools import cache

import pytest

from mayolab import MissingDependencyError, parameter_set
from mayolab.c_bridge.arm.build import build_program
from mayolab.c_bridge.arm.signer import EmulatedSigner
from mayolab.c_bridge.arm.toolchain import require_arm_tools
from mayolab.c_bridge.targets import EMULATED_TARGETS, MICROCONTROLLER_TARGETS, TARGETS

ARM_TARGETS, M4_TARGETS = EMULATED_TARGETS, MICROCONTROLLER_TARGETS
# Odd v, vo and ko, m-vectors that do not fill their last word, and rows longer than one run.
TOY_MAYO = "n=42,m=22,o=5,k=5,round=3"
TOY_UOV = "n=31,m=10,q=256,keys=pkc-skc"


def _why_not():
    try:
        require_arm_tools()
    except MissingDependencyError as error:
        return str(error)
    return ""


needs_arm_tools = pytest.mark.skipif(bool(_why_not()), reason=_why_not())


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@cache
def traced_signer(description, target, aes_instructions=True):
    params = parameter_set(description)
    elf = build_program(params, TARGETS[target], aes_instructions=aes_instructions)
    return EmulatedSigner(params, TARGETS[target], traced=True, elf=elf)
