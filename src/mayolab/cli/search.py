"""`mayolab search`."""

import re
from fractions import Fraction
from pathlib import Path
from typing import Any

import click

from mayolab._errors import InputError, shorten
from mayolab._progress import on_terminal
from mayolab.cli.common import Choice, exit_unless, format_option, plot_option, say, show
from mayolab.cli.model_options import (
    Amount,
    choice_options,
    model_options,
    polynomial_option,
    take_choice,
)
from mayolab.cli.parallel_options import scheduler_option
from mayolab.estimators.attack import EVIDENCE
from mayolab.params.catalogue import SCHEMES
from mayolab.params.parsing import revision_named, scheme_named
from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.performance.front_costs import COSTS, RAM_TARGETS, RamLimit, front_costs, require_tools
from mayolab.search.front import ORDERS
from mayolab.search.query import RULES

_DEFAULT_RAM_TARGET = "m4-small"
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


@click.command("search")
@click.option(
    "--level", "levels", type=int, multiple=True, metavar="1|3|5", help="May be repeated."
)
@click.option("--bits", type=float, metavar="B", help="log2 gates to reach, in place of a level.")
@click.option("--scheme", metavar="|".join(SCHEMES), default="mayo", show_default=True)
@click.option("--round", metavar="1|1n|2|3", help="[default: 2; for QR-UOV, 3]")
@click.option(
    "--q", type=int, help="The field.  [default: 16; for UOV, also 256; for QR-UOV, 7, 31, 127]"
)
@click.option(
    "--rules",
    type=Choice("rules", RULES),
    default="current",
    show_default=True,
    help="mayo-r2 is the rule behind the specification's Table 2.2.",
)
@click.option("--margin", type=float, default=0, metavar="BITS", help="Bits to spare.")
@click.option(
    "--evidence",
    type=Choice("evidence grade", EVIDENCE),
    default="conjectural",
    show_default=True,
    help="Count attacks of this grade and the firmer ones.",
)
@click.option("--max-public-key", type=int, metavar="BYTES")
@click.option("--max-signature", type=int, metavar="BYTES")
@click.option("--max-total", type=int, metavar="BYTES", help="Public key plus signature.")
@click.option("--max-restart", type=Amount(), help="The restart probability, such as 2^-12.")
@click.option("--max-m", type=int, metavar="M", help="[default: twice what the level needs]")
@click.option("--any-n", is_flag=True, help="Allow n < m + o, which MAYO gave up in round 2.")
@click.option("--signable", is_flag=True, help="Only sets that have a byte encoding.")
@click.option(
    "--cost",
    "costs",
    type=Choice("cost", COSTS),
    multiple=True,
    help="Add what each set costs on this target. Repeatable.",
)
@click.option(
    "--max-ram",
    callback=_byte_count,
    metavar="SIZE",
    help="Only sets that run in this much RAM, keys apart, such as 64KiB.",
)
@click.option(
    "--ram-target",
    type=Choice("RAM target", RAM_TARGETS),
    help=f"The target that --max-ram is for.  [default: {_DEFAULT_RAM_TARGET}]",
)
@click.option(
    "--sort",
    type=Choice("order", ORDERS),
    default="public-key",
    show_default=True,
    help="total is public key plus signature.",
)
@choice_options
@polynomial_option
@plot_option
@format_option
@click.option("--jobs", type=int, metavar="N", help="Local processes to use.  [default: 1]")
@scheduler_option
@model_options
def command(
    levels: tuple[int, ...],
    costs: tuple[str, ...],
    max_ram: int | None,
    ram_target: str | None,
    polynomial: bool,
    sort: str,
    plot: Path | None,
    output_format: str,
    jobs: int | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Find the Pareto front of public key against signature size.

    Exits 1, naming the constraint, if no set is left.
    """
    from mayolab.report.figures import save_figure
    from mayolab.report.front_figures import front_figure
    from mayolab.report.fronts import front_result, restart_notes
    from mayolab.search.front import find_front
    from mayolab.search.query import Query
    from mayolab.tables.official import judged_official_sets

    record = scheme_named(options["scheme"])
    options["round"] = revision_named(record, options["round"] or record.default_label).label
    if not levels and options["bits"] is None:
        if options["rules"] != "mayo-r2":
            raise InputError("give --level 1, 3 or 5, or --bits")
        levels = tuple(LEVEL_LOG2_GATES)
    if ram_target and max_ram is None:
        raise InputError("--ram-target needs --max-ram")
    limit = RamLimit(ram_target or _DEFAULT_RAM_TARGET, max_ram) if max_ram else None
    if limit:
        options["signable"] |= limit.needs_signable
        costs = (*costs, limit.name)
    for name in costs:
        require_tools(name)
    choice = take_choice(options)
    queries = [
        Query(level=level, choice=choice, **options) for level in dict.fromkeys(levels or (None,))
    ]
    fronts = [
        find_front(
            query,
            polynomial=polynomial,
            sort=sort,
            progress=on_terminal,
            jobs=jobs,
            scheduler=scheduler,
            admit=limit.admits if limit else None,
            admit_name=str(limit),
        )
        for query in queries
    ]
    sets = [each.params for front in fronts for each in front.choices]
    figures = [front_costs(sets, name, on_terminal) for name in dict.fromkeys(costs)]
    show(front_result(fronts, figures, limit), output_format)
    if plot and any(front.choices for front in fronts):
        save_figure(front_figure(fronts, judged_official_sets(fronts)), plot)
    empty = [front for front in fronts if front.empty_because]
    for front in empty:
        cause = f"mayolab: {front.query.describe()}: no set is left by {front.empty_because}"
        say(". ".join([cause, *restart_notes([front.query])]))
    exit_unless(not empty)
