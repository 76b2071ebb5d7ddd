"""`mayolab bench`."""

from pathlib import Path
from typing import Any

import click

from mayolab._progress import on_terminal
from mayolab._signer import OPERATIONS
from mayolab.c_bridge.header import ARITHMETICS
from mayolab.c_bridge.targets import MICROCONTROLLER_TARGETS, TARGETS
from mayolab.cli.common import BACKEND, Choice, format_option, operation_option, plot_option, show

_HOSTED = [name for name in TARGETS if name not in MICROCONTROLLER_TARGETS]


@click.command()
@click.argument("sets", metavar="SET...", nargs=-1, required=True)
@click.option(
    "--backend",
    "backends",
    type=BACKEND,
    metavar="NAME",
    multiple=True,
    default=["auto"],
    help=f"{', '.join(_HOSTED)} or auto (the default). Repeatable.",
)
@click.option(
    "--against",
    type=click.Path(path_type=Path),
    multiple=True,
    help="A peer's shared library, or a folder of them. Repeatable: each operation is compared "
    "with the fastest peer that implements its set.",
)
@click.option(
    "--arithmetic",
    "arithmetics",
    type=Choice("arithmetic", ARITHMETICS),
    multiple=True,
    default=["nibble"],
    help="The matrix kernel; bitsliced needs a round-1 set. Repeatable.  [default: nibble]",
)
@operation_option(OPERATIONS, f"Time only {', '.join(OPERATIONS[:-1])} or {OPERATIONS[-1]}.")
@click.option("--by-kernel", is_flag=True, help="Also show each kernel's share of the time.")
@click.option(
    "--seconds",
    type=float,
    default=0.1,
    show_default=True,
    help="How long to time each operation of each build.",
)
@plot_option
@format_option
def command(plot: Path | None, output_format: str, **options: Any) -> None:
    """Time the C code, alone or against other people's builds."""
    from mayolab.c_bridge.timing.benchmark import run_benchmark
    from mayolab.report.bench import bench_figure, bench_table
    from mayolab.report.figures import save_figure

    result = run_benchmark(**options, progress=on_terminal)
    show(bench_table(result), output_format)
    if plot is not None:
        save_figure(bench_figure(result), plot)
