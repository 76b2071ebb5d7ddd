"""The options that `attack` and `experiment` share."""

from typing import Any

import click

from mayolab._errors import InputError, shorten
from mayolab.cli.common import Choice, stacked


def _settings(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> Any:
    settings: dict[str, int] = {}
    for item in (item for text in texts for item in text.split(",")):
        name, _, value = (part.strip() for part in item.lower().partition("="))
        if not (value.isascii() and value.isdecimal() and len(value) < 20):
            raise InputError(f"a setting looks like guesses=2, not {shorten(item)}")
        if name in settings:
            raise InputError(f"the setting {shorten(name)} is given twice")
        settings[name] = int(value)
    return settings


attack_options = stacked(
    click.option("--seed", default=0, show_default=True, help="Fixes keys and random choices."),
    click.option(
        "--solver",
        type=Choice("solver", ("xl", "groebner")),
        default="xl",
        show_default=True,
        help="What solves quadratic systems.",
    ),
    click.option(
        "--setting",
        "settings",
        multiple=True,
        metavar="NAME=N",
        callback=_settings,
        help="Fix a setting of the attack, such as guesses=2.",
    ),
    click.option(
        "--max-seconds", default=300.0, show_default=True, help="Time budget of one attack."
    ),
    click.option(
        "--max-memory",
        type=int,
        default=4096,
        show_default=True,
        metavar="MIB",
        help="Memory budget of one attack, in MiB.",
    ),
)
