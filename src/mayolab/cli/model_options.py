"""The options that choose a cost model, and the number format that several of them share."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import wraps
from math import log2
from typing import Any

import click

from mayolab._errors import InputError, shorten
from mayolab.cli.common import FILE, Choice, stacked
from mayolab.estimators.cost_models import MEMORY_ACCESS, SOLVERS, cost_model
from mayolab.estimators.registry import AttackChoice, choose_attacks

_BYTE_UNITS = {"": 0, "k": 1, "m": 2, "g": 3, "t": 4, "p": 5, "e": 6}


class Amount(click.ParamType):  # type: ignore[type-arg]  # Older releases are not generic.
    """A positive number, which may be written 2^64, 2**-20 or 1e6."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        text = str(value).replace(" ", "").lower()
        if power := re.fullmatch(r"2(?:\^|\*\*)(-?\d{1,4})", text):
            amount = Fraction(2) ** int(power[1])
        elif re.fullmatch(r"(\d{1,400}\.?\d{0,400}|\.\d{1,400})(e[-+]?\d{1,3})?", text):
            amount = Fraction(text)
        else:
            self.fail(f"{shorten(value)} is not a number such as 1000, 1e-3 or 2^64", param, ctx)
        if amount.denominator == 1:
            return amount.numerator
        if amount > 2**53:
            self.fail(f"{shorten(value)} is too large to have a fraction", param, ctx)
        return float(amount)


def _log2_limit(_context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    """Read 64 or 2^64 and, for memory, a size in bytes such as 16TiB."""
    if text is None:
        return None
    compact = text.replace(" ", "").lower()
    if exponent := re.fullmatch(r"(?:2\^|2\*\*)?(\d{1,9}(?:\.\d{1,20})?)", compact):
        return float(exponent[1])
    size = re.fullmatch(r"(\d{1,30}(?:\.\d{1,20})?)([kmgtpe]?)(i?)b", compact)
    if size and float(size[1]) and option.name == "log2_memory_limit_bits":
        return log2(8 * float(size[1]) * (1024 if size[3] else 1000) ** _BYTE_UNITS[size[2]])
    raise InputError(f"{option.opts[0]} takes a power such as 2^64, not {shorten(text)}")


_options = stacked(
    click.option(
        "--cost-model",
        metavar="NAME",
        help="authors (attacks at their authors' own prices), or a name printed with a result.",
    ),
    click.option(
        "--gates-per-operation",
        type=float,
        metavar="G",
        help="Gates in a field multiply-add.  [default: 2 log2(q)^2 + log2(q)]",
    ),
    click.option(
        "--omega", type=float, metavar="W", help="Dense linear algebra's exponent, from 2 to 3."
    ),
    click.option(
        "--xl-constant", type=float, metavar="C", help="Wiedemann's factor.  [default: 3]"
    ),
    click.option(
        "--hash-gates",
        "log2_hash_gates",
        metavar="2^N",
        callback=_log2_limit,
        help="Gates in one hash.  [default: 2^17]",
    ),
    click.option(
        "--memory-access",
        type=Choice("memory access", MEMORY_ACCESS),
        help="How a gate's cost grows with memory.  [default: free]",
    ),
    click.option(
        "--memory-limit",
        "log2_memory_limit_bits",
        metavar="2^N",
        callback=_log2_limit,
        help="The attacker's memory, in bits (2^60) or bytes (16TiB).",
    ),
    click.option(
        "--depth-limit",
        "log2_depth_limit",
        metavar="2^N",
        callback=_log2_limit,
        help="The deepest quantum circuit (NIST's MAXDEPTH).",
    ),
    click.option(
        "--solver",
        type=Choice("solver", SOLVERS),
        help="What attacks may solve their systems with.  [default: cheapest]",
    ),
)


def _check_alone(key: str, value: Any) -> None:
    """Refuse a bad value by its option's name, which is not the model's name for it."""
    try:
        cost_model(**{key: value})
    except InputError as error:
        options = click.get_current_context().command.params
        flag = next(option.opts[0] for option in options if option.name == key)
        named = f"the exponent of {flag}" if key.startswith("log2_") else flag
        raise InputError(str(error).replace(key, named)) from None


def model_options(function: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options above, and hand it the result as `model`."""

    @wraps(function)
    def with_model(**arguments: Any) -> None:
        name = arguments.pop("cost_model")
        given = {key: arguments.pop(key) for key in cost_model().options() if key in arguments}
        chosen = {key: value for key, value in given.items() if value is not None}
        for key in chosen:
            _check_alone(key, chosen[key])
        function(model=cost_model(name, **chosen), **arguments)

    decorated: Callable[..., None] = _options(with_model)
    return decorated


attacks_option = click.option(
    "--attacks",
    type=Choice("group of attacks", ("all", "spec")),
    default="all",
    show_default=True,
    help="All modelled attacks, or the specification's alone.",
)
plugin_option = click.option(
    "--plugin",
    "plugins",
    type=FILE,
    multiple=True,
    help="Run this Python file, and count the attacks that its ATTACKS lists. Repeatable.",
)
_CHOICE_OPTIONS = (
    click.option("--only", multiple=True, metavar="ATTACK", help="Count this attack. Repeatable."),
    click.option("--without", multiple=True, metavar="ATTACK", help="Leave it out. Repeatable."),
    plugin_option,
)


def choice_options(function: Callable[..., None]) -> Callable[..., None]:
    """Give a command --only, --without and --plugin."""
    for option in reversed(_CHOICE_OPTIONS):
        function = option(function)
    return function


def take_choice(options: dict[str, Any]) -> AttackChoice:
    """Remove those options, and --attacks, from a command's; return what they choose."""
    given = {name: options.pop(name) for name in ("plugins", "only", "without")}
    return choose_attacks(options.pop("attacks", "all"), **given)


polynomial_option = click.option("--polynomial", is_flag=True, help="Also find or check f(z).")
