"""Complete a set with its f(z) and the rest, on request: estimating never waits for it."""

from dataclasses import replace
from typing import Any, NamedTuple

from mayolab._errors import InputError
from mayolab._progress import Progress
from mayolab.params.mayo import MayoParameters
from mayolab.params.parsing import SetLike, parameter_set, with_name
from mayolab.params.sets import ParameterSet


class Completion(NamedTuple):
    """`minors_checked` is the size up to which the whipping's minors were checked."""

    params: ParameterSet
    minors_checked: int | None
    cannot_sign: str | None


def default_name(params: ParameterSet) -> str:
    """The set's name or, without one, a name made from its dimensions.

    >>> default_name(parameter_set("n=87,m=78,o=9,k=9,round=3"))
    'MAYO-87-78-9-9-r3'
    """
    numbers = (getattr(params, key) for key in params.dimensions if key != "q" or params.q != 16)
    made = "-".join([params.title, *map(str, numbers), f"r{params.revision.label}"])
    return params.own_name or params.official_name or made


def complete(params: SetLike, name: str | None, progress: Progress | None = None) -> Completion:
    """Give a set a name, fix its f(z) and its whipping table, and check both."""
    from mayolab.params.polynomial import check_mds, reduction_tail

    found = parameter_set(params)
    fixed: dict[str, Any] = {}
    if found.is_whipped and found.q == 16:
        fixed["tail"] = reduction_tail(found)
    if found.revision.tabulated_exponents:
        fixed["whipping"] = found.whipping_exponents
    found = replace(found, **fixed)
    found = with_name(found, default_name(found) if name is None else name)
    checked = check_mds(found, progress) if fixed.keys() == {"tail", "whipping"} else None
    try:
        found.require_signable()
    except InputError as reason:
        return Completion(found, checked, str(reason))
    return Completion(found, checked, None)


def with_polynomial(params: SetLike) -> MayoParameters:
    """The set with its `tail` found or, if it has one, checked.

    >>> with_polynomial("n=80,m=64,o=17,k=4").tail
    (8, 0, 2, 8)
    """
    from mayolab.params.polynomial import reduction_tail

    found = parameter_set(params)
    if not isinstance(found, MayoParameters):
        raise InputError(f"{found.title} has no f(z)")
    return replace(found, tail=reduction_tail(found))


def polynomial_text(params: ParameterSet) -> str:
    """f(z) as the specification writes it, with x the generator of GF(16).

    >>> polynomial_text(parameter_set("MAYO3"))
    'z^108 + (x^2 + x + 1) z^3 + z^2 + x^3'
    """
    terms = [_power("z", params.m)]
    for degree, coefficient in reversed(list(enumerate(params.tail or ()))):
        bits = [_power("x", i) for i in reversed(range(4)) if coefficient >> i & 1]
        factor = " + ".join(bits) if len(bits) == 1 or not degree else f"({' + '.join(bits)})"
        if bits and degree:
            terms.append(f"{factor} {_power('z', degree)}".removeprefix("1 "))
        elif bits:
            terms.append(factor)
    return " + ".join(terms)


def _power(symbol: str, exponent: int) -> str:
    return "1" if exponent == 0 else symbol if exponent == 1 else f"{symbol}^{exponent}"
