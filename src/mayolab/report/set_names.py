"""How a table names a set. What it shows must read back to that set, with nothing dropped."""

from collections.abc import Sequence
from dataclasses import replace

from mayolab.params import ParameterSet
from mayolab.report.latex_text import broken

_NAME_EMS, _OPTION_EMS = 12, 10


def dimensions(params: ParameterSet) -> str:
    """The values of the set's dimensions, such as (n, m, o, k, q)."""
    return str(tuple(getattr(params, name) for name in params.dimensions))


def _unnamed(params: ParameterSet) -> str:
    return (replace(params, own_name=None) if params.own_name else params).description


def set_lines(params: ParameterSet, label: str | None = None) -> list[str]:
    """A few short lines: the names, the dimensions, and the options that they leave open.

    >>> from mayolab.params import parameter_set
    >>> set_lines(parameter_set("n=107,m=64,o=22,k=3,round=3,level=1,digest_bytes=34"))
    ['(107, 64, 22, 3, 16)', 'round=3, level=1,', 'digest_bytes=34']
    """
    names = filter(None, (label, params.own_name or params.official_name))
    options = [] if params.official_name else _unnamed(params).split(",")
    further = ", ".join(each for each in options if each.partition("=")[0] not in params.dimensions)
    lines = [line for name in names for line in broken(name, _NAME_EMS)]
    return [*lines, dimensions(params), *(broken(further, _OPTION_EMS) if further else ())]


def definitions(sets: Sequence[ParameterSet], labels: Sequence[str | None] = ()) -> list[str]:
    """A note for each set that a table calls by a user's name or label."""
    notes = (
        f"{label or params.own_name} is {_unnamed(params)}."
        for params, label in zip(sets, labels or [None] * len(sets), strict=True)
        if label or params.own_name
    )
    return list(dict.fromkeys(notes))
