"""Count the instructions of `neon` and of other AArch64 builds, in the same emulator.

    python benchmarks/neon_instructions.py MAYO1=gcc.elf MAYO1=clang.elf MAYO2=... [--no-aes]

Each ELF is a static build with NIST's calls (one prefix, then keypair, signature, verify and open)
and a randombytes that writes zeros. Its keys and signature must then equal ours, so both
make the same number of attempts. Where a set has several builds, each operation takes the best.
These are emulated counts, not timings. Exits with 1 if `neon` executes more than the peer.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

from mayolab import InputError
from mayolab.c_bridge.arm.build import build_program
from mayolab.c_bridge.arm.emulator import EmulationError, Machine, Writable
from mayolab.c_bridge.arm.program import load_program
from mayolab.c_bridge.arm.signer import EmulatedSigner
from mayolab.c_bridge.targets import TARGETS
from mayolab.params import parameter_set
from mayolab.report.result import Column, Table

OPERATIONS = ("keygen", "sign", "verify")
MESSAGE = bytes(32)


def run_ours(params, aes_instructions):
    """Return (public key, signature), and the instructions of each operation."""
    elf = build_program(params, TARGETS["neon"], aes_instructions=aes_instructions)
    signer = EmulatedSigner(params, TARGETS["neon"], traced=True, elf=elf)
    public_key, secret_key = signer.keygen(bytes(params.seed_bytes))
    calls = [signer.last_call]
    signature = signer.sign(secret_key, MESSAGE, bytes(params.salt_bytes))
    calls.append(signer.last_call)
    if not signer.verify(public_key, MESSAGE, signature):
        sys.exit(f"neon does not verify its own {params} signature")
    calls.append(signer.last_call)
    return (public_key, signature), [call.trace.total.instructions for call in calls]


def run_peer(params, path):
    program, sizes = load_program(path), params.sizes
    machine = Machine(program, traced=True, stack_bytes=2**23)
    # Inner functions may also end in _keypair or _verify, so the prefix is taken from _open.
    opens = (name for _, name in program.functions if name.endswith("_open"))
    prefix = min(opens, key=lambda name: "crypto_sign" not in name, default="").removesuffix("open")

    def call(suffix, *arguments):
        if prefix + suffix not in program.symbols:
            raise InputError(f"{path} lacks NIST's {suffix} call")
        return machine.call(prefix + suffix, *arguments)

    keygen = call("keypair", Writable(sizes.public_key), Writable(sizes.secret_key))
    public_key, secret_key = keygen.outputs
    sign = call(
        "signature", Writable(sizes.signature), Writable(8), MESSAGE, len(MESSAGE), secret_key
    )
    signature = sign.outputs[0]
    verify = call("verify", signature, len(signature), MESSAGE, len(MESSAGE), public_key)
    if keygen.status or sign.status or verify.status:
        sys.exit(f"{path} does not verify its own signature")
    return (public_key, signature), [c.trace.total.instructions for c in (keygen, sign, verify)]


def compare(params, paths, aes_instructions):
    answers, ours = run_ours(params, aes_instructions)
    peers = {}
    for path in paths:
        peer_answers, peers[path] = run_peer(params, path)
        if peer_answers != answers:
            raise InputError(f"{path} is not {params}, or its randombytes does not write zeros")
    for index, operation in enumerate(OPERATIONS):
        count, best = min((counts[index], path.name) for path, counts in peers.items())
        yield {
            "set": params.name,
            "operation": operation,
            "neon": ours[index],
            "peer": count,
            "ratio": ours[index] / count,
            "build": best,
        }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peers", nargs="+", metavar="SET=ELF")
    parser.add_argument("--no-aes", action="store_true", help="build neon without AES instructions")
    arguments = parser.parse_args()
    try:
        builds = defaultdict(list)
        for peer in arguments.peers:
            name, _, path = peer.rpartition("=")
            builds[parameter_set(name)].append(Path(path))
        rows = [row for each in builds.items() for row in compare(*each, not arguments.no_aes)]
    except (InputError, EmulationError) as error:
        parser.exit(2, f"{error}\n")
    columns = (
        Column("set", "Set"),
        Column("operation", "Operation"),
        Column("neon", "neon, emulated instructions", ","),
        Column("peer", "Peer", ","),
        Column("ratio", "Ratio", ".2f"),
        Column("build", "Peer's best build"),
    )
    print(Table(columns, rows).render("markdown"), end="")
    return int(any(row["ratio"] > 1 for row in rows))


if __name__ == "__main__":
    sys.exit(main())
