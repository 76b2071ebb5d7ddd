"""`mayolab estimate`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from mayolab._errors import InputError
from mayolab._progress import on_terminal
from mayolab.cli.common import FILE, format_option, say, show
from mayolab.cli.model_options import (
    Amount,
    attacks_option,
    choice_options,
    model_options,
    polynomial_option,
    take_choice,
)
from mayolab.params import ParameterSet, parameter_set

_BAD_INPUT = 2


def _given_sets(arguments: tuple[str, ...]) -> list[ParameterSet]:
    try:
        return [parameter_set(text) for text in arguments]
    except InputError as error:
        try:
            meant = parameter_set(" ".join(arguments))
        except InputError:
            raise error from None
        raise InputError(f"a set is one argument, without spaces: write {meant}") from None


@click.command("estimate")
@click.argument("sets", nargs=-1, metavar="SET...")
@click.option("--from", "files", type=FILE, multiple=True, help="Sets in CSV, JSON or TOML.")
@attacks_option
@choice_options
@click.option("--level", type=int, metavar="1|3|5", help="Judge every set against this level.")
@polynomial_option
@click.option("--signatures", type=Amount(), help="Show the proof's losses for so many signatures.")
@click.option(
    "--hashes", type=Amount(), help="The same for hash queries.  [each: 2^64 if not given]"
)
@format_option
@model_options
def command(
    sets: tuple[str, ...], files: tuple[Path, ...], output_format: str, **options: Any
) -> None:
    """Print the sizes, the cost of every attack and the verdict.

    A SET is a name (MAYO1, UOV-Ip-r3), or numbers: n=85,m=76,o=9,k=9 or 85,76,9,9.
    """
    from mayolab.api import estimate_with
    from mayolab.cli.own_fields import own_fields
    from mayolab.params.proof import checked_queries
    from mayolab.params.set_files import read_sets
    from mayolab.params.sets import checked_level
    from mayolab.report.estimates import Reports

    if not sets and not files:
        raise InputError("give a parameter set, such as MAYO1, or --from FILE")
    estimate = partial(estimate_with, choice=take_choice(options))
    # A bad option is one fault, not one for each row of a file.
    if options["level"] is not None:
        checked_level(options["level"])
    for name in ("signatures", "hashes"):
        if options[name] is not None:
            checked_queries(name, options[name])
    given = _given_sets(sets)
    contents = [(path, read_sets(path, own_fields)) for path in files]
    reports = [estimate(params, **options) for params in on_terminal(given, "sets")]
    messages, bad_rows = [], 0
    for path, content in contents:
        messages += [f"{path}: {note}" for note in content.notes()]
        for row in on_terminal(content.rows, path.name):
            try:
                if row.params is None:
                    raise InputError(row.error)
                judged: dict[str, Any] = options | {"level": options["level"] or row.judged_level}
                reports.append(replace(estimate(row.params, **judged), label=row.label))
            except InputError as error:
                messages.append(f"{path}, {row.place}: {error}")
                bad_rows += 1
    show(Reports(reports), output_format)
    for message in messages:
        say(f"mayolab: {message}")
    if bad_rows:
        raise click.exceptions.Exit(_BAD_INPUT)
