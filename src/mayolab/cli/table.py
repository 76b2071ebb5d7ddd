"""`mayolab table`."""

from typing import Any

import click

from mayolab.api import table
from mayolab.cli.common import Choice, exit_unless, format_option, say, show
from mayolab.cli.model_options import choice_options, model_options
from mayolab.report.comparison import RegeneratedTable
from mayolab.tables.index import TABLES, TABLES_OF_SETS, table_of_tables


@click.command("table")
@click.argument(
    "name", type=Choice("table", [*TABLES_OF_SETS, *TABLES]), required=False, metavar="[NAME]"
)
@click.argument("sets", nargs=-1, metavar="[SET]...")
@choice_options
@format_option
@model_options
def command(name: str | None, sets: tuple[str, ...], output_format: str, **options: Any) -> None:
    """Tabulate your sets, or regenerate a published table.

    `parameters SET...` and `security SET...` lay out any sets as the specification does. In a
    published table, each computed value is set beside the printed one, and an unexplained
    difference exits 1.
    Without NAME, list the tables.
    """
    if name is None:
        show(table_of_tables(), output_format)
        return
    result = table(name, *sets, **options)
    show(result, output_format)
    unexplained = result.unexplained if isinstance(result, RegeneratedTable) else []
    for cell in unexplained:
        say(str(cell))
    exit_unless(not unexplained)
