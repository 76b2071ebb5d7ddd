"""`mayolab profile`."""

from typing import Any

import click

from mayolab._signer import MAIN_OPERATIONS
from mayolab.api import profile
from mayolab.cli.accelerator_options import accelerator_options
from mayolab.cli.common import Choice, format_option, operation_option, show
from mayolab.performance.profile import PROFILE_TARGETS


@click.command()
@click.argument("sets", metavar="SET...", nargs=-1, required=True)
@click.option(
    "--target",
    "targets",
    type=Choice("target", PROFILE_TARGETS),
    multiple=True,
    default=["m4"],
    help="Repeatable.  [default: m4]",
)
@operation_option(
    MAIN_OPERATIONS,
    "keygen, sign and verify (the default), expand_secret_key, sign_expanded, "
    "expand_public_key or verify_expanded.",
)
@click.option("--by-kernel", is_flag=True, help="Also show what each kernel costs.")
@click.option("--no-aes", is_flag=True, help="For neon: a core without AES instructions.")
@accelerator_options
@click.option("--synthesise", is_flag=True, help="For rtl: add area and logic depth from Yosys.")
@format_option
def command(sets: tuple[str, ...], no_aes: bool, output_format: str, **options: Any) -> None:
    """Show what sets cost on Arm (emulated), FPGAs (modelled) or our design (simulated)."""
    show(profile(*sets, aes_instructions=not no_aes, **options), output_format)
