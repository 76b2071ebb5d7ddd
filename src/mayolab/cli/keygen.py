"""`mayolab keygen`: write a key pair."""

from pathlib import Path

import click

from mayolab.cli.common import Choice, format_option
from mayolab.cli.key_options import backend_option, file_option, show_with_warning
from mayolab.kat.keys.encodings import ENCODINGS


@click.command("keygen")
@click.argument("description", metavar="SET")
@file_option("--public-key", help="A new file for the public key.")
@file_option("--secret-key", help="A new file for the secret key, which only you can read.")
@click.option(
    "--encoding",
    type=Choice("encoding", ENCODINGS),
    help="How to write both keys.  [default: as each file's extension says, else raw]",
)
@backend_option
@format_option
def command(
    description: str,
    public_key: Path,
    secret_key: Path,
    encoding: str | None,
    backend: str,
    output_format: str,
) -> None:
    """Write a key pair of SET to two files. For research only."""
    from mayolab._key_calls import keygen

    result = keygen(description, public_key, secret_key, encoding=encoding, backend=backend)
    show_with_warning(result, output_format)
