"""`mayolab profile`."""

import click

from mayolab.cli.common import Choice, format_option, show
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
@click.option(
    "--operation",
    "operations",
    metavar="NAME",
    multiple=True,
    help="keygen, sign and verify (the default), expand_secret_key, sign_expanded, "
    "expand_public_key or verify_expanded. Repeatable.",
)
@click.option("--by-kernel", is_flag=True, help="Also show what each kernel costs.")
@click.option("--no-aes", is_flag=True, help="For neon: a core without AES instructions.")
@format_option
def command(
    sets: tuple[str, ...],
    targets: tuple[str, ...],
    operations: tuple[str, ...],
    by_kernel: bool,
    no_aes: bool,
    output_format: str,
) -> None:
    """Show what sets cost on Arm cores (emulated) and FPGAs (modelled)."""
    from mayolab._signer import MAIN_OPERATIONS
    from mayolab.api import profile

    result = profile(
        *sets,
        targets=targets,
        operations=[name.lower().replace("-", "_") for name in operations] or MAIN_OPERATIONS,
        by_kernel=by_kernel,
        aes_instructions=not no_aes,
    )
    show(result, output_format)
