"""The options of `mayolab search` that concern implementations."""

import re
from fractions import Fraction

import click

from mayolab._errors import InputError, shorten
from mayolab.cli.common import Choice, stacked
from mayolab.performance.front_costs import COSTS, RAM_TARGETS

DEFAULT_RAM_TARGET = "m4-small"
_UNITS = {"": 1, "b": 1, "kb": 1000, "kib": 2**10, "mb": 1000**2, "mib": 2**20}


def _byte_count(_context: click.Context, _option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]{1,6})?) *([a-z]*)", text.strip().lower())
    size = Fraction(match[1]) * _UNITS.get(match[2], 0) if match else 0
    # 65.536 without a unit is more likely 65536 with a separator than a fraction of a byte.
    if size < 1 or (match and "." in match[1] and _UNITS[match[2]] == 1):
        raise InputError(
            f"--max-ram must be a positive size such as 65536, 64KiB or 64kB, not {shorten(text)}"
        )
    return int(size)


cost_options = stacked(
    click.option(
        "--cost",
        "costs",
        type=Choice("cost", COSTS),
        multiple=True,
        help="Add what each set costs on this target. Repeatable.",
    ),
    click.option(
        "--max-ram",
        callback=_byte_count,
        metavar="SIZE",
        help="Only sets that run in this much RAM, keys apart, such as 64KiB.",
    ),
    click.option(
        "--ram-target",
        type=Choice("RAM target", RAM_TARGETS),
        help=f"The target that --max-ram is for.  [default: {DEFAULT_RAM_TARGET}]",
    ),
)
