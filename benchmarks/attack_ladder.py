"""Find the largest set of a ladder that each attack breaks within five minutes on two cores.

    python benchmarks/attack_ladder.py [ATTACK]... [--top] [--seconds 300]

Each rung is one fresh key. Two `mayolab attack` commands with different seeds race on it, and the
time is the wall time until one has ended with a forgery that both verifiers accept. An attack
without random choices runs alone. Ladders are climbed until a rung fails; `--top` starts at the top
and steps down only if it must. Prints a Markdown table; exits with 1 if an attack broke nothing.
"""

import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

import mayolab
from mayolab.attacks import Budget
from mayolab.attacks.registry import ATTACKS
from mayolab.attacks.seed_reuse import twin
from mayolab.report.result import Column, Table
from mayolab.solvers.budget import Meter
from mayolab.solvers.linear import Algebra

CORES = 2
# The stopwatch here is the limit. The commands' model must not refuse a rung before it is tried.
LOOSE_BUDGET = Budget(seconds=10**5)


@dataclass(frozen=True)
class Ladder:
    """`beyond` is the set after the top rung, which is priced but never run."""

    rungs: tuple[str, ...]
    beyond: str | None
    racers: int = CORES


LADDERS = {
    "kipnis-shamir": Ladder(("n=115,m=56", "n=116,m=56", "n=117,m=56"), "n=118,m=56"),
    "reconciliation": Ladder(
        ("n=19,m=18,o=6,k=3", "n=20,m=18,o=6,k=3", "n=21,m=18,o=6,k=3"), "n=22,m=18,o=6,k=3"
    ),
    "intersection": Ladder(("n=38,m=18", "n=39,m=18", "n=40,m=18"), "n=41,m=18"),
    "wedge": Ladder(("n=25,m=12", "n=26,m=12", "n=27,m=12"), "n=28,m=12", racers=1),
    "direct": Ladder(
        ("n=24,m=20,o=4,k=5", "n=26,m=22,o=4,k=6", "n=28,m=24,o=4,k=6"), "n=31,m=26,o=5,k=6"
    ),
    "direct-plain": Ladder(
        ("n=24,m=8,q=256", "n=27,m=9,q=256", "n=30,m=10,q=256"), "n=33,m=11,q=256"
    ),
    "claw": Ladder(
        ("n=16,m=12,o=4,k=3", "n=18,m=14,o=4,k=4", "n=20,m=16,o=4,k=4"), "n=23,m=18,o=5,k=4"
    ),
    "seed-reuse": Ladder(("MAYO1-r2", "MAYO3-r2", "MAYO5-r2"), None, racers=1),
}


def commands_for(attack, params, folder):
    """Make the key and build the C code first, so that neither is timed."""
    command = [sys.executable, "-m", "mayolab", "attack", attack, params.name, "--format", "json"]
    command += ["--max-seconds", str(LOOSE_BUDGET.seconds)]
    key, _ = mayolab.signer(params).keygen(hashlib.shake_256(b"ladder").digest(params.seed_bytes))
    Algebra(params.q, Meter(LOOSE_BUDGET))
    if attack == "seed-reuse":  # It makes its own key, and signs under two sets.
        mayolab.signer(twin(params))
    else:
        Path(folder, "key").write_bytes(key)
        command += ["--public-key", str(Path(folder, "key"))]
    return [[*command, "--seed", str(seed)] for seed in range(LADDERS[attack].racers)]


def race(commands, limit_seconds):
    """The seconds until the first command forged, or None."""
    start = time.perf_counter()
    racers = [subprocess.Popen(command, stdout=subprocess.PIPE) for command in commands]
    with ThreadPoolExecutor(len(racers)) as pool:
        try:
            outputs = [pool.submit(racer.communicate) for racer in racers]
            for output in as_completed(outputs, limit_seconds):
                printed = output.result()[0]
                if printed and json.loads(printed)["status"] == "forged":
                    return time.perf_counter() - start
        except TimeoutError:
            pass
        finally:
            for racer in racers:
                racer.kill()
    return None


def climb(attack, from_top, limit_seconds):
    """The seconds, or None, for each rung that was tried."""
    tried = {}
    for rung in LADDERS[attack].rungs[:: -1 if from_top else 1]:
        with tempfile.TemporaryDirectory() as folder:
            commands = commands_for(attack, mayolab.parameter_set(rung), folder)
            seconds = tried[rung] = race(commands, limit_seconds)
        result = "not broken" if seconds is None else f"{seconds:.0f} s"
        print(f"{attack} on {rung}: {result}", file=sys.stderr)
        if (seconds is not None) == from_top:
            break
    return tried


def modelled_seconds(attack, rung):
    return ATTACKS[attack].plan(mayolab.parameter_set(rung), {}, LOOSE_BUDGET).cost.seconds


def row(attack, tried):
    ladder = LADDERS[attack]
    broken = [rung for rung in ladder.rungs if tried.get(rung) is not None]
    sets = [*ladder.rungs, ladder.beyond]
    best = broken[-1] if broken else None
    following = sets[sets.index(best) + 1] if best else min(tried, key=sets.index)
    growth = None
    if best and following:
        growth = modelled_seconds(attack, following) / modelled_seconds(attack, best)
    return {
        "attack": attack,
        "broken": best,
        "seconds": tried.get(best),
        "cores": ladder.racers,
        "next": following,
        "growth": growth,
        "tried": following and ("run, not broken" if following in tried else "not run"),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("attacks", nargs="*", metavar="ATTACK", help=", ".join(LADDERS))
    parser.add_argument("--top", action="store_true", help="skip the rungs below a broken one")
    parser.add_argument("--seconds", type=float, default=300, help="the limit for each rung")
    options = parser.parse_args()
    if unknown := set(options.attacks) - set(LADDERS):
        parser.error(f"no ladder for {', '.join(sorted(unknown))}")
    rows = [
        row(attack, climb(attack, options.top, options.seconds))
        for attack in options.attacks or LADDERS
    ]
    columns = [
        Column("attack", "Attack"),
        Column("broken", "Largest set broken"),
        Column("seconds", "Seconds", ".0f"),
        Column("cores", "Cores used"),
        Column("next", "Next set"),
        Column("growth", "Its modelled work, times", ",.1f"),
        Column("tried", "It was"),
    ]
    rungs = "Lower rungs were not run." if options.top else "Each ladder was climbed from below."
    note = f"One key and one run for each rung, stopped at {options.seconds:g} s. {rungs}"
    print(Table(columns, rows, notes=[note]).render("markdown"), end="")
    return 0 if all(found["broken"] for found in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
