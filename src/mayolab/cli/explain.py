"""`mayolab explain`."""

from typing import Any

import click

from mayolab.cli.common import format_option, show
from mayolab.cli.model_options import model_options, plugin_option


@click.command("explain")
@click.argument("params", metavar="SET")
@click.argument("attack", required=False, metavar="[ATTACK]")
@plugin_option
@format_option
@model_options
def command(output_format: str, **options: Any) -> None:
    """Show how each attack's cost comes about, with this set's numbers filled in."""
    from mayolab.api import explain

    show(explain(**options), output_format)
