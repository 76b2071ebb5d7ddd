"""`mayolab export`."""

from pathlib import Path

import click

from mayolab.c_bridge.header import ARITHMETICS
from mayolab.c_bridge.targets import TARGETS, resolve_target
from mayolab.cli.common import BACKEND, FOLDER, Choice, say
from mayolab.params import parameter_set


@click.command()
@click.argument("description", metavar="SET")
@click.option(
    "--backend",
    type=BACKEND,
    metavar="NAME",
    default="portable",
    show_default=True,
    help=f"The C target: {', '.join(TARGETS)}, or auto for this CPU's best.",
)
@click.option(
    "--arithmetic",
    type=Choice("arithmetic", ARITHMETICS),
    default="nibble",
    show_default=True,
    help="The matrix kernel; bitsliced needs a round-1 set.",
)
@click.option("-o", "--output", type=FOLDER, required=True, help="The folder to write.")
def command(description: str, backend: str, arithmetic: str, output: Path) -> None:
    """Write a set's C sources, with NIST's api.h, as a folder that builds alone."""
    from mayolab.c_bridge.nist.export import exported_files, write_folder

    params = parameter_set(description)
    target = resolve_target(backend)
    write_folder(output, exported_files(params, target, arithmetic))
    say(f"Wrote {params.name} for the {target.name} target to {output}; run make there.")
