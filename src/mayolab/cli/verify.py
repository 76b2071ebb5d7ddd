"""`mayolab verify`: verify a file's signature."""

from pathlib import Path

import click

from mayolab.cli.common import exit_unless, format_option
from mayolab.cli.key_options import backend_option, file_option, set_option, show_with_warning


@click.command("verify")
@set_option
@file_option("--public-key", help="The public key: raw, hex, DER or PEM.")
@file_option("--message", help="The file that was signed, of at most 1 GiB.")
@file_option("--signature", help="The detached signature: raw or hex.")
@backend_option
@format_option
def command(
    description: str | None,
    public_key: Path,
    message: Path,
    signature: Path,
    backend: str,
    output_format: str,
) -> None:
    """Verify a file's signature: exit 0 if it is valid, 1 if not. For research only."""
    from mayolab._key_calls import verify

    result = verify(public_key, message, signature, params=description, backend=backend)
    show_with_warning(result, output_format)
    exit_unless(bool(result))
