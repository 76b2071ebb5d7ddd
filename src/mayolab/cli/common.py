"""Options and output that the commands share."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import click

from mayolab._backends import BACKENDS
from mayolab._errors import unknown
from mayolab._files import writing
from mayolab.report.figures import plot_format
from mayolab.report.formats import FORMATS, notes_left_out
from mayolab.report.result import Result


class Choice(click.Choice[str]):
    """A choice in any letter case that suggests the nearest name when it is misspelt."""

    def __init__(self, kind: str, choices: Iterable[str]) -> None:
        super().__init__(tuple(choices), case_sensitive=False)
        self._kind = kind

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            return super().convert(value, param, ctx)
        except click.BadParameter:
            raise unknown(self._kind, str(value), self.choices) from None


def _check_plot(_context: click.Context, _option: click.Parameter, path: Path | None) -> Any:
    if path is not None:
        plot_format(path)
    return path


def stacked(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """One decorator for several options, which the help lists in this order."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def operation_option(default: Sequence[str], help_text: str) -> Callable[[Any], Any]:
    """The repeatable `--operation`, whose names may have capitals and hyphens."""
    return click.option(
        "--operation",
        "operations",
        metavar="NAME",
        multiple=True,
        callback=lambda _c, _p, names: [n.lower().replace("-", "_") for n in names] or default,
        help=f"{help_text} Repeatable.",
    )


FILE = click.Path(path_type=Path, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False)
BACKEND = Choice("back end", BACKENDS)

format_option = click.option(
    "--format",
    "output_format",
    type=Choice("format", FORMATS),
    default="text",
    show_default=True,
    help="How to print the results.",
)
plot_option = click.option(
    "--plot", type=FILE, callback=_check_plot, help="Also draw a plot (.png, .svg or .pdf)."
)


def show(result: Result, output_format: str) -> None:
    """Print a result. Notes for which the format has no place go to standard error."""
    text = result.render(output_format)
    with writing(_standard_output()):
        click.echo(text, nl=False)
    for note in notes_left_out(result, output_format):
        say(note)


def _standard_output() -> str:
    """With the file that it was sent to, where the system tells."""
    try:
        return f"standard output ({Path('/proc/self/fd/1').readlink()})"
    except OSError:
        return "standard output"


def exit_unless(passed: bool) -> None:
    """End with status 1 if a check failed."""
    if not passed:
        raise click.exceptions.Exit(1)


def say(message: str) -> None:
    """Print a message that is not a result."""
    click.echo(message, err=True)
