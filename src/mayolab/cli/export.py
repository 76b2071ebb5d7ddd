"""`mayolab export`."""

from pathlib import Path

import click

from mayolab.c_bridge.export import LAYOUTS
from mayolab.c_bridge.header import ARITHMETICS
from mayolab.c_bridge.targets import TARGETS
from mayolab.cli.accelerator_options import accelerator_options
from mayolab.cli.common import BACKEND, FOLDER, Choice, say


@click.command()
@click.argument("description", metavar="SET")
@click.option(
    "--layout",
    type=Choice("layout", LAYOUTS),
    default="nist",
    show_default=True,
    help="A folder that builds alone behind NIST's API, or what liboqs or pqm4 asks for.",
)
@click.option(
    "--backend",
    "backends",
    type=BACKEND,
    metavar="NAME",
    multiple=True,
    help=f"A C target: {', '.join(TARGETS)}, or auto for this CPU's best. Repeatable. "
    "By default portable, or all that liboqs or pqm4 can run. rtl writes Verilog.",
)
@click.option("--prefix", help="Start each symbol with this, so that several sets link together.")
@click.option(
    "--arithmetic",
    type=Choice("arithmetic", ARITHMETICS),
    default="nibble",
    show_default=True,
    help="The matrix kernel; bitsliced needs a round-1 set.",
)
@accelerator_options
@click.option("-o", "--output", type=FOLDER, required=True, help="The folder to write.")
def command(
    description: str,
    layout: str,
    backends: tuple[str, ...],
    prefix: str | None,
    arithmetic: str,
    lanes: int | None,
    iterative_aes: bool,
    output: Path,
) -> None:
    """Write a set's C sources, to build alone or within liboqs or pqm4, or its Verilog."""
    from mayolab.api import export

    written = export(
        description,
        output,
        layout=layout,
        backends=backends,
        prefix=prefix,
        arithmetic=arithmetic,
        lanes=lanes,
        iterative_aes=iterative_aes,
    )
    guide = next(path for path in written if path.name == "README.md")
    say(f"Wrote {len(written)} files to {output}. {guide} says how to build them.")
