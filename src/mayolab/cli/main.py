"""The `mayolab` command: finds the subcommand, and turns errors into exit statuses."""

import sys
from collections.abc import Sequence
from importlib import import_module

import click

from mayolab._errors import (
    CompilationError,
    InputError,
    MissingDependencyError,
    SigningError,
    unknown,
)

# Each is the `command` of the module of that name, imported only when it is called.
_COMMANDS = (
    "sets",
    "estimate",
    "table",
    "search",
    "sensitivity",
    "kat",
    "export",
    "bench",
    "profile",
    "attack",
    "experiment",
    "reproduce",
)
_CHECK_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            raise unknown("command", cmd_name, _COMMANDS)
        command: click.Command = import_module(f"mayolab.cli.{cmd_name}").command
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mayolab", prog_name="mayolab")
def _mayolab() -> None:
    """Evaluate, select, test and attack parameter sets of MAYO and UOV."""


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command line and return its exit status."""
    try:
        status = _mayolab.main(arguments, "mayolab", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return _BAD_INPUT
    except click.ClickException as error:
        return _fail(error.format_message(), _BAD_INPUT)
    except (InputError, MissingDependencyError, CompilationError, OSError) as error:
        return _fail(str(error), _BAD_INPUT)
    except SigningError as error:
        return _fail(str(error), _CHECK_FAILED)
    except click.Abort:
        return _fail("interrupted", _INTERRUPTED)
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int) -> int:
    click.echo("mayolab: " + " ".join(message.split()), err=True)
    return status


def main() -> None:
    sys.exit(run())
