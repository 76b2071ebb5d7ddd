"""Pieces of LaTeX in the style of the specifications' tables. None needs a package."""

import re
from collections.abc import Sequence

from mayolab.params import ParameterSet
from mayolab.report.latex import escape_latex

_HEADINGS = {
    "kipnis-shamir": ("Kipnis-", "Shamir"),
    "reconciliation": ("Reconciliation",),
    "intersection": ("Intersection",),
    "direct": ("Direct attack",),
    "claw": ("Claw-", "finding"),
    "hashimoto": ("Hashimoto",),
}
_SYMBOLS = {"degree": "D", "guesses": "k", "vectors": "k", "l": r"\ell", "a": "a"}


def shown_settings(attack: str, params: ParameterSet) -> tuple[str, ...]:
    """The settings that the set's own specification prints beside an attack's cost."""
    return dict(params.revision.printed_settings).get(attack, ())


def stacked(*lines: str) -> str:
    """Lines of LaTeX, one above the other, in one cell."""
    return r"\begin{tabular}{@{}c@{}}" + r"\\ ".join(filter(None, lines)) + r"\end{tabular}"


def attack_heading(attack: str, settings: Sequence[str] = ()) -> str:
    symbols = ",".join(_SYMBOLS[name] for name in settings)
    return stacked(*_HEADINGS.get(attack, (escape_latex(attack),)), symbols and f"$({symbols})$")


def dimensions(params: ParameterSet) -> str:
    """The values of the set's dimensions, such as (n, m, o, k, q)."""
    return str(tuple(getattr(params, name) for name in params.dimensions))


def set_name(name: str) -> str:
    """A name as LaTeX, with MAYO's number as a subscript."""
    return re.sub(r"^MAYO([1235])(?=-r|$)", r"MAYO$_\1$", escape_latex(name))


def set_heading(sets: Sequence[ParameterSet]) -> str:
    shapes = {params.dimensions for params in sets}
    return stacked("Parameter set", f"$({','.join(*shapes)})$" if len(shapes) == 1 else "")
