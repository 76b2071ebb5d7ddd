"""The specifications' security tables, regenerated."""

from collections.abc import Iterable, Iterator
from math import floor

from mayolab.estimators.cost_models import SPECIFICATION
from mayolab.estimators.evaluation import estimate_attack, log2_gates_of
from mayolab.estimators.published import published_tables
from mayolab.params import ParameterSet, named_sets
from mayolab.report import paper_style, paper_tables
from mayolab.report.comparison import Cell, RegeneratedTable

_SYMBOLS = {"degree": "D", "guesses": "g", "vectors": "j", "l": "l", "a": "a"}
_ROUNDED_DOWN = {
    ("UOV-Ip-r2", "direct"): "The paper rounds this cost down, and every other to the nearest bit."
}


def mayo_round_two() -> RegeneratedTable:
    return _regenerate(
        "mayo-r2-security",
        "Attack costs of MAYO, round 2, in log2 gates (Table 5.1 of the specification)",
        "The specification writes k for XL's number of guesses, g.",
    )


def mayo_round_one() -> RegeneratedTable:
    return _regenerate(
        "mayo-r1-security",
        "Attack costs of MAYO, round 1, in log2 gates",
        "The direct attack is round 1's, with Furue, Nakamura and Takagi's reduction; the "
        "figures for Hashimoto's were published later. The specification writes k for g.",
    )


def uov() -> RegeneratedTable:
    return _regenerate(
        "uov-security",
        "Attack costs of UOV, in log2 gates (Table 2 of Beullens et al.)",
        "The paper writes k for both g, the guesses, and j, the vectors. Its text says that Ip "
        "uses three vectors; as its table shows, that is Is. Its claw formula's 2r + r is "
        "read as 2r^2 + r.",
    )


def _regenerate(name: str, title: str, note: str) -> RegeneratedTable:
    cells: list[Cell] = []
    headings = {}
    for set_name, attacks in published_tables()[name].items():
        params = named_sets()[set_name]
        for attack, printed in attacks.items():
            cells += _cells(params, attack, printed)
            headings[attack] = attack
            if symbols := [_SYMBOLS[key] for key in paper_style.shown_settings(attack, params)]:
                headings[f"{attack} settings"] = f"({', '.join(symbols)})"
    today = "These are the attacks known then; `mayolab table security-today` adds the later ones."
    notes = [note, SPECIFICATION.describe(), today]
    return RegeneratedTable(title, headings, cells, notes, paper_tables.security_layout)


def _cells(params: ParameterSet, attack: str, printed: list[int]) -> Iterator[Cell]:
    estimate = estimate_attack(attack, params, quantum=False)
    cost = log2_gates_of(estimate)
    agrees = round(cost) == printed[0]
    rounded_down = not agrees and floor(cost) == printed[0]
    explanation = _ROUNDED_DOWN.get((params.name, attack)) if rounded_down else None
    yield Cell(params.name, attack, "log2 gates", cost, printed[0], agrees, explanation)
    if keys := paper_style.shown_settings(attack, params):
        ours, theirs = _in_brackets(map(estimate.settings.get, keys)), _in_brackets(printed[1:])
        unit = _in_brackets(keys)
        yield Cell(params.name, f"{attack} settings", unit, ours, theirs, ours == theirs)


def _in_brackets(values: Iterable[object]) -> str:
    return f"({', '.join(map(str, values))})"
