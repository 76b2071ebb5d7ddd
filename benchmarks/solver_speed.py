"""Time `mayolab solve` against Chou and Niederhagen's XL solver, and against the machine's peak.

    python benchmarks/solver_speed.py --peer 16=PATH --peer 31=PATH
    python benchmarks/solver_speed.py --size 22,44 --field 256 --jobs 2

Their solver fixes the field and the size when it is compiled, so each field has its own binary.
Both programs read the same system, and both answers are checked. CPU time is that of the whole
process, with the C builds cached. The peak is for x86 only.
"""

import argparse
import ctypes
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mayolab.c_bridge.build import build_helper
from mayolab.c_bridge.targets import native_targets, resolve_target
from mayolab.report.result import Column, Table
from mayolab.solvers import FiniteField, QuadraticSystem, challenge_text, native

COLUMNS = (
    Column("q", "q"),
    Column("backend", "Back end"),
    Column("cpu", "CPU s", ".2f"),
    Column("wall", "Wall s", ".2f"),
    Column("megabytes", "MB", ".0f"),
    Column("peer", "Peer, CPU s", ".1f"),
    Column("ratio", "Times its speed", ".1f"),
    Column("multiplications", "Multiplications", ".3g"),
    Column("peak", "Peak in a second", ".3g"),
    Column("share", "Share of peak", ".0%"),
)


def run(command):
    """The output, CPU seconds, wall seconds and peak megabytes of a program."""
    start, environment = time.perf_counter(), os.environ | {"OMP_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as child:
        output = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    wall = time.perf_counter() - start
    return output, usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * 1024 / 1e6


def peak_rate(field, target):
    """Multiplications in a second, if one core did nothing else."""
    if target.machine != "x86_64":
        return None
    flags = (*target.flags, f"-I{native.KERNELS}", f"-D{native.kind_of(field)}")
    source, headers = Path(__file__).with_name("solver_peak.c"), sorted(native.KERNELS.glob("*.h"))
    function = ctypes.CDLL(str(build_helper([source], flags, headers))).multiply_in_registers
    function.restype = ctypes.c_uint64
    function.argtypes = [ctypes.c_void_p, ctypes.c_uint64, ctypes.c_void_p]
    tables, result, rates = native.field_struct(field), native.aligned_zeros(64), []
    for _ in range(5):
        start = time.process_time()
        count = function(native.address(tables), 10**7, native.address(result))
        rates.append(count / (time.process_time() - start))
    return max(rates)


def peer_seconds(binary, system, planted, folder):
    path = Path(folder, "without-header")
    path.write_text(challenge_text(system).partition("*\n")[2])
    output, cpu, _, _ = run([binary, "--challenge", path, "--all"])
    base = 16 if system.field.modulus else 10
    answers = [line.split() for line in re.findall(r"^(.*) is sol", output, re.M)]
    if planted not in [[int(token, base) for token in answer] for answer in answers]:
        sys.exit(f"{binary} did not solve the system; was it built for this field and size?")
    return cpu


def rows_for(q, size, peer, backends, jobs):
    system, planted = QuadraticSystem.random(FiniteField(q), *size)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "system")).write_text(challenge_text(system))
        run([sys.executable, "-m", "mayolab", "solve", "--help"])  # Caches Python's bytecode.
        theirs = peer and peer_seconds(peer, system, planted, folder)
        for target in map(resolve_target, backends):
            native.kernels(system.field, target)
            options = ["--jobs", str(jobs), "--backend", target.name, "--format", "json"]
            output, cpu, wall, megabytes = run(
                [sys.executable, "-m", "mayolab", "solve", path, *options]
            )
            result, peak = json.loads(output), peak_rate(system.field, target)
            if result["solution"] != planted:
                sys.exit(f"mayolab did not find the planted solution over GF({q})")
            yield {
                **{"q": q, "backend": target.name, "cpu": cpu, "wall": wall, "peak": peak},
                **{"megabytes": megabytes, "multiplications": result["multiplications"]},
                **{"peer": theirs, "ratio": theirs and theirs / cpu},
                "share": peak and result["multiplications"] / cpu / peak,
            }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--peer", action="append", default=[], metavar="Q=PATH")
    parser.add_argument("--field", action="append", type=int, help="default: the peers' fields")
    parser.add_argument("--size", default="20,40", help="variables,equations")
    parser.add_argument("--backend", action="append", help="default: each with vector instructions")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    peers = {int(q): path for q, _, path in (each.partition("=") for each in arguments.peer)}
    size = tuple(map(int, arguments.size.split(",")))
    # Targets that differ only in what the signers use give the solver the same code.
    kinds = {"avx512bw" in each.features: each.name for each in native_targets() if each.machine}
    rows = [
        row
        for q in arguments.field or peers or (16, 31)
        for row in rows_for(
            q, size, peers.get(q), arguments.backend or kinds.values() or ["auto"], arguments.jobs
        )
    ]
    title = "{} variables and {} equations, with --jobs {}".format(*size, arguments.jobs)
    print(Table(COLUMNS, rows, title).render("markdown"))


if __name__ == "__main__":
    main()
