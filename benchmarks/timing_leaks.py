"""A statistical test for timing leaks in keygen and signing, in the manner of dudect.

Calls on one fixed secret and on fresh secrets are mixed at random, and Welch's t compares their
times. The same is done to a build with a planted leak. Exit status 0 means that the real build
stayed below the threshold and the planted leak did not. Run it on a quiet machine.
"""

import random
import sys

import click
import numpy as np

from mayolab import parameter_set
from mayolab.c_bridge.build import build_library
from mayolab.c_bridge.foreign.child import Child
from mayolab.c_bridge.targets import TARGETS, resolve_target
from mayolab.c_bridge.timing.harness import Harness, Job

# |t| passes 4.5 by chance about once in 150,000 tests.
THRESHOLD = 4.5
# Slow calls are interrupts and signing retries, which would drown a small difference.
KEPT_PERCENTS = (25, 50, 75, 85)
BATCH = 2000
# Just before P3 or the signature is released, wait a little if one of its bits is set.
LEAK = (
    "-DMAYOLAB_DECLASSIFY(pointer,bytes)=({"
    " if (((bytes) == P3_BYTES || (bytes) == SIGNATURE_BYTES) && *(const uint8_t *)(pointer) & 1)"
    ' for (int turn = 0; turn < LEAK_TURNS; turn++) __asm__ volatile("" : "+r"(turn)); })'
)


def largest_t(ticks, is_fixed):
    """The largest |t| between the two classes, over several cut-offs."""
    found = 0.0
    for limit in np.percentile(ticks, KEPT_PERCENTS):
        fixed, fresh = (ticks[(ticks <= limit) & (is_fixed == side)] for side in (True, False))
        if min(len(fixed), len(fresh)) < 2:
            return float("inf")
        variance = fixed.var(ddof=1) / len(fixed) + fresh.var(ddof=1) / len(fresh)
        if variance:
            found = max(found, abs(fixed.mean() - fresh.mean()) / variance**0.5)
    return found


def measure(params, library, operation, calls):
    generator = random.Random(1)
    width = params.seed_bytes + params.salt_bytes
    fixed = generator.randbytes(width)
    ticks, classes = [], []
    with Child(timeout_seconds=600) as child:
        harness = Harness(child)
        workspace = child.keep(bytes(child.call(library, "mayolab_workspace_bytes").word))
        output, secret_key, message = (
            child.keep(bytes(size))
            for size in (params.sizes.expanded_public_key, params.seed_bytes, 32)
        )
        function = child.address(library, f"mayolab_{operation}")
        for _ in range(-(-calls // BATCH)):
            batch = [generator.random() < 0.5 for _ in range(BATCH)]
            # Each call has a copy of its own, so both classes touch memory alike.
            start = child.keep(b"".join(fixed if c else generator.randbytes(width) for c in batch))
            inputs = [
                [output, secret_key, seed, 0, workspace]
                if operation == "keygen"
                else [output, message, 32, seed, seed + params.seed_bytes, 0, workspace]
                for seed in range(start, start + BATCH * width, width)
            ]
            ticks += harness.time_each(Job(operation, function, inputs, operation == "sign"))
            classes += batch
    return largest_t(np.array(ticks, dtype=float), np.array(classes))


@click.command(help=__doc__)
@click.argument("sets", nargs=-1, required=True)
@click.option("--backend", type=click.Choice(["auto", *TARGETS]), default="auto")
@click.option("--calls", type=click.IntRange(BATCH, 10**7), default=200_000, show_default=True)
@click.option("--leak-turns", default=400, show_default=True, help="Length of the planted delay.")
def main(sets, backend, calls, leak_turns):
    target = resolve_target(backend)
    as_expected = True
    for params in map(parameter_set, sets):
        planted = [LEAK, f"-DLEAK_TURNS={leak_turns}"]
        for label, flags in (("real", []), ("planted leak", planted)):
            library = build_library(params, target, extra_flags=flags).path
            for operation in ("keygen", "sign"):
                t = measure(params, library, operation, calls)
                verdict = "leak" if t > THRESHOLD else "no leak found"
                print(f"{params.name} {target.name} {operation}, {label}: |t| = {t:.1f}, {verdict}")
                as_expected &= (t > THRESHOLD) == bool(flags)
    sys.exit(0 if as_expected else 1)


if __name__ == "__main__":
    main()
