"""`mayolab sensitivity`."""

import re
from pathlib import Path
from typing import Any

import click

from mayolab._errors import InputError, shorten
from mayolab._progress import on_terminal
from mayolab.cli.common import Choice, format_option, plot_option, show
from mayolab.cli.model_options import attacks_option, choice_options, model_options, take_choice


def _values(_context: click.Context, _option: click.Parameter, text: str | None) -> Any:
    if text is None:
        return None
    compact = text.replace(" ", "")
    if re.fullmatch(r"\d{1,9}(,\d{1,9})*", compact):
        return [int(value) for value in compact.split(",")]
    span = re.fullmatch(r"(\d{1,9})(?:\.\.|:|-)(\d{1,9})(?::([1-9]\d{0,8}))?", compact)
    if not span or int(span[1]) > int(span[2]):
        raise InputError(f"--values takes 80..96, 80..96:2 or 80,84,90, not {shorten(text)}")
    return range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))


@click.command("sensitivity")
@click.argument("params", metavar="SET")
@click.option("--vary", type=Choice("dimension", "nmok"), default="n", show_default=True)
@click.option(
    "--values",
    metavar="A..B[:STEP]",
    callback=_values,
    help="A range with both ends, or a list.  [default: around the set's own]",
)
@attacks_option
@choice_options
@click.option("--quantum", is_flag=True, help="Show the costs with Grover on the guessing.")
@plot_option
@format_option
@model_options
def command(plot: Path | None, output_format: str, **options: Any) -> None:
    """Show how each attack's cost moves with one of n, m, o and k."""
    from mayolab.report.figures import save_figure
    from mayolab.report.sweeps import sweep_figure, sweep_result
    from mayolab.search.sweep import sweep

    choice = take_choice(options)
    swept = sweep(**options, choice=choice, progress=on_terminal)
    show(sweep_result(swept), output_format)
    if plot:
        save_figure(sweep_figure(swept), plot)
