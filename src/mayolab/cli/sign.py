"""`mayolab sign`: sign a file."""

from pathlib import Path

import click

from mayolab.cli.common import format_option
from mayolab.cli.key_options import backend_option, file_option, set_option, show_with_warning


@click.command("sign")
@set_option
@file_option("--secret-key", help="The secret key: raw, hex, DER or PEM.")
@file_option("--message", help="The file to sign, of at most 1 GiB.")
@file_option("-o", "--output", help="Where to write the signature: raw, or hex for a .hex file.")
@backend_option
@format_option
def command(
    description: str | None,
    secret_key: Path,
    message: Path,
    output: Path,
    backend: str,
    output_format: str,
) -> None:
    """Write a detached signature of a file. For research only."""
    from mayolab._key_calls import sign

    result = sign(secret_key, message, output, params=description, backend=backend)
    # The signature itself may be going to standard output.
    show_with_warning(result, output_format, is_shown=output.is_file())
