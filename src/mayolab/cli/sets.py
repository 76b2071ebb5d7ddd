"""`mayolab sets`."""

import click

from mayolab.cli.common import format_option, show


@click.command("sets")
@format_option
def command(output_format: str) -> None:
    """List the named parameter sets and their sizes."""
    from mayolab.report.sets import table_of_sets

    show(table_of_sets(), output_format)
