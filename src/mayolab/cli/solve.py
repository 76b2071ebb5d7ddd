"""`mayolab solve`: solve a system of quadratic equations."""

from pathlib import Path
from typing import Any

import click

from mayolab.api import solve
from mayolab.cli.common import FILE, FOLDER, Choice, format_option, say, show
from mayolab.cli.parallel_options import scheduler_option
from mayolab.solvers import Budget
from mayolab.solvers.outcome import GAVE_UP, NO_SOLUTION, SOLVED
from mayolab.solvers.planning import METHODS

_EXIT_STATUSES = {SOLVED: 0, NO_SOLUTION: 1, GAVE_UP: 3}


@click.command("solve")
@click.argument("file", type=FILE)
@click.option("--field", help="For a file that names none: 31, or 'GF(2)[a] / a^4 + a + 1'.")
@click.option("--all", "all_solutions", is_flag=True, help="Find every solution, not just one.")
@click.option("--degrees", is_flag=True, help="Measure the operating and first-fall degrees.")
@click.option(
    "--method",
    type=Choice("method", ("auto", *METHODS)),
    default="auto",
    show_default=True,
    help="Auto takes the one that is modelled to be fastest.",
)
@click.option("--guesses", type=int, metavar="N", help="Guess so many variables.")
@click.option("--seed", default=0, show_default=True, help="Fixes the random choices.")
@click.option("--jobs", type=int, metavar="N", help="Local cores to use.  [default: all]")
@scheduler_option
@click.option("--checkpoint", type=FOLDER, metavar="DIR", help="Save to and resume from here.")
@click.option("--checkpoint-seconds", default=60.0, show_default=True, help="Time between saves.")
@click.option("--max-seconds", default=3600.0, show_default=True, help="The time budget.")
@click.option(
    "--max-memory", default=4096, show_default=True, metavar="MIB", help="The memory budget."
)
@click.option("--backend", default="auto", show_default=True, help="The C code, such as avx2.")
@format_option
def command(
    file: Path, max_seconds: float, max_memory: int, output_format: str, **options: Any
) -> None:
    """Solve quadratic equations over GF(2^k) or GF(p), for up to 256 elements.

    FILE is in the format of the Fukuoka MQ challenge, or is a line such as `field: GF(31)` and then
    polynomials. The exit status is 0 if solved, 1 if there is no solution, and 3 if it gave up.
    """
    report = solve(file, budget=Budget(max_seconds, max_memory * 2**20), announce=say, **options)
    show(report, output_format)
    raise click.exceptions.Exit(_EXIT_STATUSES[report.status])
