"""The options that choose one design of the accelerator."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

_lanes = click.option(
    "--lanes",
    type=int,
    metavar="N",
    help="For rtl: the number of arithmetic lanes.  [default: k, but at least 4]",
)
_iterative_aes = click.option(
    "--iterative-aes", is_flag=True, help="For rtl: smaller AES cores, which do a round a cycle."
)


def accelerator_options(command: Command) -> Command:
    return _lanes(_iterative_aes(command))
