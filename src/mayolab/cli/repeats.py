"""Refuse an option that is given two values but takes one. Click would keep the last in silence."""

from collections.abc import Sequence
from copy import copy

import click

from mayolab._errors import InputError, shorten


def refuse_dropped_values(
    command: click.Command, arguments: Sequence[str], parent: click.Context
) -> None:
    """Check the arguments of a command, and of the subcommand that they name."""
    context = click.Context(command, parent, command.name)
    # A twin of the command, whose options keep every value.
    twin = copy(command)
    twin.params = [copy(each) for each in command.params]
    single = [
        each
        for each in twin.params
        if isinstance(each, click.Option) and not (each.multiple or each.count)
    ]
    for option in single:
        option.multiple = True
    given, rest, _ = twin.make_parser(context).parse_args(list(arguments))
    for option in single:
        values = list(dict.fromkeys(given.get(option.name or "", ())))
        if len(values) > 1:
            raise InputError(
                f"{max(option.opts, key=len)} takes one value, but is given both "
                f"{shorten(values[0])} and {shorten(values[1])}; run the command once for each"
            )
    if isinstance(command, click.Group) and rest:
        subcommand = command.get_command(context, rest[0])
        if subcommand is not None:
            refuse_dropped_values(subcommand, rest[1:], context)
