"""`mayolab reproduce`."""

from pathlib import Path

import click

from mayolab.cli.common import FOLDER, exit_unless, format_option, say, show
from mayolab.cli.parallel_options import jobs_option
from mayolab.reproduce import reproduce
from mayolab.reproduce.parts import PARTS


@click.command("reproduce")
@click.option("-o", "--output", type=FOLDER, required=True, help="The folder to write to.")
@click.option("--quick", is_flag=True, help="Fewer sets and trials; every published table still.")
@click.option(
    "--only",
    metavar="PART",
    multiple=True,
    help=f"Run only this: {', '.join(PARTS)}, or one step such as tables/uov-sizes. Repeatable.",
)
@jobs_option
@format_option
def command(
    output: Path, quick: bool, only: tuple[str, ...], jobs: int | None, output_format: str
) -> None:
    """Regenerate and check every table and figure, and write a report.

    Exits 1 on any unexplained difference. A part that lacks an extra or a C compiler is skipped,
    and named. Files of your own in the folder are never overwritten.
    """
    names = [name for text in only for name in text.split(",")]
    run = reproduce(output, quick=quick, only=names, jobs=jobs, progress=say)
    show(run.summary(), output_format)
    say(f"The report is {run.report}")
    exit_unless(run.passed)
