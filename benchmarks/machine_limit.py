"""Set the x86 kernels' times beside a floor that is modelled from this core's instruction rates.

    python benchmarks/machine_limit.py [SET ...]

The floor counts the AES rounds for P1 and P2 and the products with the public matrices, each at
its measured peak rate, one after the other. It counts no load, hash, whipping or elimination.
"""

import ctypes
import sys
from pathlib import Path

from mayolab.c_bridge.build import build_helper
from mayolab.c_bridge.targets import native_targets
from mayolab.c_bridge.timing.benchmark import run_benchmark
from mayolab.report.result import Column, Table

# For one instruction: the bytes of an AES round, and the multiply-adds in GF(16).
WIDTHS = {"avx512": (64, 256), "avx2": (16, 64)}
# The kernels tabulate the first two of AES-128's ten.
AES_ROUNDS = 8


def multiply_adds(params, operation):
    p1, p2, p3 = (2 * size for size in (params.p1_bytes, params.p2_bytes, params.p3_bytes))
    return {
        "keygen": (p1 + p2) * params.o,
        "sign": p1 * (params.k + min(params.k, params.o)) + p2 * params.k,
        "verify": (p1 + p2 + p3) * params.k,
    }[operation]


def peak_rates(backend):
    """AES bytes and multiply-adds a tick."""
    library = ctypes.CDLL(str(build_helper([Path(__file__).with_suffix(".c")])))
    rates = []
    for kind, width in zip(("aes_rounds", "multiplications"), WIDTHS[backend], strict=True):
        function = getattr(library, f"{backend}_{kind}")
        function.restype = ctypes.c_double
        rates.append(width * function())
    return rates[0] / AES_ROUNDS, rates[1]


def main():
    sets = sys.argv[1:] or ["MAYO1", "MAYO2", "MAYO3", "MAYO5"]
    rates = {t.name: peak_rates(t.name) for t in native_targets() if t.name in WIDTHS}
    if not rates:
        sys.exit("this benchmark needs an x86 processor with AVX2")
    rows = []
    run = run_benchmark(sets, list(rates), operations=("keygen", "sign", "verify"), seconds=0.3)
    for timed in run.measurements:
        params, (aes_rate, product_rate) = timed.params, rates[timed.backend]
        if not params.is_whipped:
            sys.exit("the floor is modelled for MAYO only")
        floor = (params.p1_bytes + params.p2_bytes) / aes_rate
        floor += multiply_adds(params, timed.operation) / product_rate
        row = {"set": params.name, "operation": timed.operation, "backend": timed.backend}
        rows.append(row | {"floor": floor, "ratio": timed.spread.median / floor})
    columns = [
        Column("set", "Set"),
        Column("operation", "Operation"),
        Column("backend", "Back end"),
        Column("floor", "Modelled floor, ticks", ",.0f"),
        Column("ratio", "Median over floor", ".2f"),
    ]
    print(Table(columns, rows, run.cpu).render("text"))
    for backend, (aes_rate, product_rate) in rates.items():
        print(f"{backend}: {aes_rate:.1f} bytes of AES or {product_rate:.0f} multiply-adds a tick")


if __name__ == "__main__":
    main()
