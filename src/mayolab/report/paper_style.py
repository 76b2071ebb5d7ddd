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
    if params.scheme == "uov":
        return {"direct": ("guesses",), "intersection": ("vectors",)}.get(attack, ())
    if attack == "direct" and params.round > 1:
        return ("l", "a")
    return ("degree", "guesses") if attack in ("reconciliation", "intersection", "direct") else ()


def stacked(*lines: str) -> str:
    """Lines of LaTeX, one above the other, in one cell."""
    return r"\begin{tabular}{@{}c@{}}" + r"\\ ".join(filter(None, lines)) + r"\end{tabular}"


def attack_heading(attack: str, settings: Sequence[str] = ()) -> str:
    symbols = ",".join(_SYMBOLS[name] for name in settings)
    return stacked(*_HEADINGS.get(attack, (escape_latex(attack),)), symbols and f"$({symbols})$")


def dimensions(params: ParameterSet) -> str:
    """(n, m, o, k, q), or (n, m, q) for UOV."""
    return str(tuple(getattr(params, name) for name in dimension_names(params)))


def dimension_names(params: ParameterSet) -> str:
    return "nmq" if params.scheme == "uov" else "nmokq"


def set_name(name: str) -> str:
    """A name as LaTeX, with MAYO's number as a subscript."""
    return re.sub(r"^MAYO([1235])(?=-r|$)", r"MAYO$_\1$", escape_latex(name))


def set_heading(sets: Sequence[ParameterSet]) -> str:
    shapes = {dimension_names(params) for params in sets}
    return stacked("Parameter set", f"$({','.join(*shapes)})$" if len(shapes) == 1 else "")
