"""Run another Cortex-M4 implementation in the emulator, to check the cycle model and to compare.

    python benchmarks/cortex_m4.py MAYO1=mayo1.elf MAYO2=mayo2.elf [--validate-only]

Each ELF is a static build with pqm4's interface (crypto_sign_keypair, crypto_sign and
crypto_sign_open, with size_t lengths and any one prefix) and a deterministic randombytes.
Exits with 1 if the model is off by more than 10%, or `m4` takes over 1.15 times the peer's cycles.
"""

import argparse
import sys
from pathlib import Path

from mayolab import InputError
from mayolab.c_bridge.arm.emulator import EmulationError, Machine, Writable
from mayolab.c_bridge.arm.profile import profile_arm
from mayolab.c_bridge.arm.program import load_program
from mayolab.c_bridge.targets import CORTEX_M4
from mayolab.params import parameter_set
from mayolab.report.result import Column, Table

OPERATIONS = ("keygen", "sign", "verify")
MESSAGE = bytes(59)  # The length that pqm4 signs.
# Cycles on an STM32L4R5ZI: the averages of the m4f and m4fspeed builds in pqm4's benchmarks.md.
PUBLISHED = {
    "MAYO1-r2": (9_572_502, 16_860_361, 11_031_631),
    "MAYO2-r2": (9_575_000, 11_006_533, 6_028_386),
    "MAYO3-r2": (27_170_159, 45_517_756, 28_446_810),
    "UOV-Ip-r2": (139_271_467, 2_505_317, 996_456),
    "UOV-Ip-pkc-skc-r2": (175_478_965, 89_263_175, 12_003_597),
}
MAX_ERROR, MAX_RATIO = 0.10, 1.15


def run_peer(params, path):
    program, sizes = load_program(path), params.sizes
    machine = Machine(program, traced=True, stack_bytes=2**21)
    name = next((name for _, name in program.functions if name.endswith("crypto_sign")), None)
    if program.core != CORTEX_M4 or name is None:
        raise InputError(f"{path} is not a Cortex-M4 program with crypto_sign")
    keygen = machine.call(f"{name}_keypair", Writable(sizes.public_key), Writable(sizes.secret_key))
    public_key, secret_key = keygen.outputs
    size = len(MESSAGE) + sizes.signature
    sign = machine.call(name, Writable(size), Writable(4), MESSAGE, len(MESSAGE), secret_key)
    signed = sign.outputs[0]
    verify = machine.call(f"{name}_open", Writable(size), Writable(4), signed, size, public_key)
    if keygen.status or sign.status or verify.status:
        sys.exit(f"{path} does not verify its own signature")
    return keygen, sign, verify


def compare(params, path, validate_only):
    ours = {}
    if not validate_only:
        ours = {run.operation: run for run in profile_arm(params, "m4").operations}
    published = PUBLISHED.get(params.name, (None,) * 3)
    for operation, call, board in zip(OPERATIONS, run_peer(params, path), published, strict=True):
        modelled, core = call.trace.total.cycles, call.trace.total.core_cycles
        yield {
            "set": params.name,
            "operation": operation,
            "board": board,
            "peer": modelled,
            "error": board and modelled / board - 1,
            "core_error": board and core / board - 1,
            "stack": call.stack_bytes,
            "ours": ours[operation].cycles if ours else None,
            "ratio": ours[operation].cycles / modelled if ours else None,
            "core_ratio": ours[operation].core_cycles / core if ours else None,
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("peers", nargs="+", metavar="SET=ELF")
    parser.add_argument("--validate-only", action="store_true", help="leave out the m4 back end")
    arguments = parser.parse_args()
    rows = []
    try:
        for peer in arguments.peers:
            name, _, path = peer.rpartition("=")
            rows += compare(parameter_set(name), Path(path), arguments.validate_only)
    except (InputError, EmulationError) as error:
        parser.exit(2, f"{error}\n")
    columns = [
        Column("set", "Set"),
        Column("operation", "Operation"),
        Column("board", "Peer, published", ","),
        Column("peer", "Peer, modelled", ","),
        Column("error", "Model error", "+.1%"),
        Column("core_error", "Without bus waits", "+.1%"),
        Column("stack", "Peer's stack, emulated", ","),
        Column("ours", "m4, modelled", ","),
        Column("ratio", "m4 / peer", ".2f"),
        Column("core_ratio", "Without bus waits", ".2f"),
    ]
    print(Table(columns, rows).render("markdown"), end="")
    return any(abs(r["error"] or 0) > MAX_ERROR or (r["ratio"] or 0) > MAX_RATIO for r in rows)


if __name__ == "__main__":
    sys.exit(main())
