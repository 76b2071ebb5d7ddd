"""The `mayolab` command: finds the subcommand, and turns errors into exit statuses."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

import click

from mayolab._errors import (
    CompilationError,
    InputError,
    MissingDependencyError,
    SigningError,
    unknown,
)
from mayolab._files import is_disk_fault, scratch_failure, write_failure
from mayolab.cli import process
from mayolab.cli.repeats import refuse_dropped_values

# Each is the `command` of the module of that name, imported only when it is called.
_COMMANDS = (
    "sets",
    "estimate",
    "explain",
    "table",
    "search",
    "sensitivity",
    "cite",
    "design",
    "keygen",
    "sign",
    "verify",
    "kat",
    "export",
    "bench",
    "profile",
    "solve",
    "attack",
    "experiment",
    "reproduce",
)
_CHECK_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130
_BY_SIGNAL = 128  # Shells add the signal's number to this.


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            raise unknown("command", cmd_name, _COMMANDS)
        command: click.Command = import_module(f"mayolab.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command is not None and not ctx.resilient_parsing:
            refuse_dropped_values(command, rest, ctx)
        return name, command, rest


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
    except (InputError, MissingDependencyError, CompilationError) as error:
        return _fail(str(error), _BAD_INPUT)
    except OSError as error:
        return _fail(_describe(error), _BAD_INPUT)
    except SigningError as error:
        return _fail(str(error), _CHECK_FAILED)
    except click.Abort:
        return _fail("interrupted", _INTERRUPTED)
    return status if isinstance(status, int) else 0


def _describe(error: OSError) -> str:
    if not is_disk_fault(error):
        return str(error)
    if error.filename:
        return str(write_failure(error.filename, error))
    # Results and the cache name their own paths, which leaves the temporary files.
    return str(scratch_failure(error))


def _fail(message: str, status: int) -> int:
    # The status must get through even if standard error is on a full disk, or was hung up.
    with suppress(OSError):
        click.echo("mayolab: " + " ".join(message.split()), err=True)
    return status


def main() -> None:
    process.escape_unprintable_output()
    try:
        with process.cleaning_up_on_signals(), process.one_scratch_folder():
            status = run()
    except process.Terminated as stop:
        status = _fail(f"stopped by {stop.signal.name}", _BY_SIGNAL + stop.signal)
    process.drop_unwritten_output()
    sys.exit(status)
