"""`mayolab design`."""

from pathlib import Path

import click

from mayolab.cli.common import FILE, format_option, say, show


@click.command("design")
@click.argument("description", metavar="SET")
@click.option("--name", help="Your name for the set. By default it is made from the numbers.")
@click.option("-o", "--output", type=FILE, help="The .toml file to write.")
@format_option
def command(description: str, name: str | None, output: Path | None, output_format: str) -> None:
    """Complete a set with its name, f(z), whipping table and lengths, and write it to a file.

    Every command takes the file's path in place of a SET.
    """
    from mayolab.api import design

    show(design(description, name=name, output=output), output_format)
    if output is not None:
        say(f"Wrote {output}.")
