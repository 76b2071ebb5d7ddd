"""Time `mayolab estimate` and `mayolab search` against their bounds, each as a new process.

    python benchmarks/search_speed.py [--runs 3]

A time includes Python's start and the imports; nothing is cached between runs. Every named set is
estimated, less those that differ from another in their encoding alone. Exits with 1 if a median
passes its bound.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time

from mayolab.params.catalogue import base_sets

ESTIMATE_SECONDS, LARGE_SET_SECONDS, SEARCH_SECONDS, BINARY_SEARCH_SECONDS = 1, 5, 3, 30
# The slowest kinds of accepted set that a random hunt found.
LARGE_SETS = [
    "1024,1024,32,32",
    "620,600,20,31",
    "340,320,20,16,2",
    "260,240,20,12,4",
    "1024,1024,512,2,3",
    "1024,511,16",
]
# The 33 rows of Table 2.2, and one that it omits.
RULE_ROWS = 34


def timed(runs, *arguments):
    """The median time of a command, and the rows that it printed."""
    command = [sys.executable, "-m", "mayolab", *arguments, "--format", "json"]
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(command, check=True, capture_output=True, text=True)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), json.loads(done.stdout)


def report(what, seconds, bound):
    print(f"{what:<44} {seconds:6.2f} s  {'within' if seconds < bound else 'PAST'} {bound} s")
    return seconds < bound


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs

    estimates = {}
    for params in base_sets():
        estimates[params.name], [row] = timed(runs, "estimate", params.name)
        if row["security"]["best_known"] is None:
            sys.exit(f"not every attack was tried on {params.name}")
    slowest = max(estimates, key=estimates.get)
    what = f"estimate, slowest of {len(estimates)} sets ({slowest})"
    passed = [report(what, estimates[slowest], ESTIMATE_SECONDS)]

    for description in LARGE_SETS:
        seconds, _ = timed(runs, "estimate", description)
        passed.append(report(f"estimate {description}", seconds, LARGE_SET_SECONDS))

    for options, bound in (((), SEARCH_SECONDS), (("--q", "2"), BINARY_SEARCH_SECONDS)):
        seconds, rows = timed(runs, "search", "--level", "1", *options)
        if not rows or any(row["verdicts"]["best_known"]["status"] != "meets" for row in rows):
            sys.exit("the level-1 search found no set, or one under its level")
        passed.append(report(" ".join(["search --level 1", *options]), seconds, bound))

    seconds, rows = timed(runs, "search", "--rules", "mayo-r2")
    if len(rows) != RULE_ROWS:
        sys.exit(f"the specification's rule gave {len(rows)} sets, not {RULE_ROWS}")
    passed.append(report("search --rules mayo-r2, three levels", seconds, SEARCH_SECONDS))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
