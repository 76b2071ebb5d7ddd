"""`mayolab export`."""

from pathlib import Path

import click

from mayolab._backends import HARDWARE_BACKENDS
from mayolab._errors import InputError
from mayolab.c_bridge.header import ARITHMETICS
from mayolab.c_bridge.targets import TARGETS, resolve_target
from mayolab.cli.accelerator_options import accelerator_options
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
    help=f"The C target: {', '.join(TARGETS)}, or auto for this CPU's best; rtl for Verilog.",
)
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
    backend: str,
    arithmetic: str,
    lanes: int | None,
    iterative_aes: bool,
    output: Path,
) -> None:
    """Write a set's C sources, with NIST's api.h, or its Verilog, as a folder that builds alone."""
    from mayolab.c_bridge.nist.export import exported_files, write_folder

    params = parameter_set(description)
    if backend in HARDWARE_BACKENDS:
        from mayolab.hardware.configuration import accelerator
        from mayolab.hardware.export import rtl_files

        if arithmetic != ARITHMETICS[0]:
            raise InputError("--arithmetic chooses a C kernel, and the accelerator has none")
        write_folder(output, rtl_files(accelerator(params, lanes, iterative_aes)))
        say(f"Wrote the accelerator for {params.name} to {output}; make there runs its test bench.")
        return
    if lanes is not None or iterative_aes:
        raise InputError("--lanes and --iterative-aes are for --backend rtl")
    target = resolve_target(backend)
    write_folder(output, exported_files(params, target, arithmetic))
    say(f"Wrote {params.name} for the {target.name} target to {output}; run make there.")
