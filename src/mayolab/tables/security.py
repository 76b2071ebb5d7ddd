"""The specifications' security tables, regenerated."""

from collections.abc import Callable, Iterable, Iterator
from math import floor, log2
from typing import NamedTuple

from mayolab.estimators.cost_models import SPECIFICATION
from mayolab.estimators.evaluation import estimate_attack, log2_gates_of
from mayolab.estimators.published import published_tables
from mayolab.params import ParameterSet, named_sets
from mayolab.report import paper_style, paper_tables
from mayolab.report.comparison import Cell, RegeneratedTable

_SYMBOLS = {"degree": "D", "guesses": "g", "vectors": "j", "l": "l", "a": "a"}


class _Slip(NamedTuple):
    """A difference in a source. `predicts` gives its figure from the set and our cost."""

    attack: str
    predicts: Callable[[ParameterSet, float], int | None]
    explanation: str


def _rounded_down_for(name: str) -> Callable[[ParameterSet, float], int | None]:
    return lambda params, cost: floor(cost) if params.name == name else None


def _with_logarithm_of_price(params: ParameterSet, cost: float) -> int:
    log2_price = SPECIFICATION.log2_operation(params.q)
    return round(cost + (log2(log2_price) - log2_price) / 2)


_ROUNDED_DOWN = "The paper rounds this cost down, and every other to the nearest bit."
# The bits by which our cost exceeds a published one for no reason that we could find.
_OPEN = {("QR-UOV-3q31L10-r3", "rectangular-minrank"): 2.6}
_NO_REASON = "We found no reason. The same formula gives the column's other figures."
_SLIPS = {
    "uov-security": [_Slip("direct", _rounded_down_for("UOV-Ip-r2"), _ROUNDED_DOWN)],
    "qr-uov-security": [
        _Slip("direct", _rounded_down_for("QR-UOV-1q7L10-r3"), _ROUNDED_DOWN),
        _Slip(
            "claw",
            _with_logarithm_of_price,
            "The table has log2 G in place of G, the gates of a multiplication, in formula (8).",
        ),
    ],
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


def qr_uov() -> RegeneratedTable:
    return _regenerate(
        "qr-uov-security",
        "Attack costs of QR-UOV, in log2 gates (Table 7 of its specification, version 1.0)",
        "Key recovery is over GF(q^l). The specification calls direct WXL. Round 3's three "
        "further sets have no published figures here.",
    )


def _regenerate(name: str, title: str, note: str) -> RegeneratedTable:
    cells: list[Cell] = []
    headings = {}
    for set_name, attacks in published_tables()[name].items():
        params = named_sets()[set_name]
        for attack, printed in attacks.items():
            cells += _cells(name, params, attack, printed)
            headings[attack] = attack
            if symbols := [_SYMBOLS[key] for key in paper_style.shown_settings(attack, params)]:
                headings[f"{attack} settings"] = f"({', '.join(symbols)})"
    today = "These are the attacks known then; `mayolab table security-today` adds the later ones."
    notes = [note, SPECIFICATION.describe(), today]
    return RegeneratedTable(title, headings, cells, notes, paper_tables.security_layout)


def _cells(table: str, params: ParameterSet, attack: str, printed: list[int]) -> Iterator[Cell]:
    estimate = estimate_attack(attack, params, quantum=False)
    cost = log2_gates_of(estimate, "specification")
    agrees = round(cost) == printed[0]
    explanation = None
    for slip in () if agrees else _SLIPS.get(table, ()):
        if slip.attack == attack and slip.predicts(params, cost) == printed[0]:
            explanation = slip.explanation
    is_open = not agrees and _OPEN.get((params.name, attack)) == round(cost - printed[0], 1)
    explanation = _NO_REASON if is_open else explanation
    yield Cell(params.name, attack, "log2 gates", cost, printed[0], agrees, explanation, is_open)
    if keys := paper_style.shown_settings(attack, params):
        ours, theirs = _in_brackets(map(estimate.settings.get, keys)), _in_brackets(printed[1:])
        unit = _in_brackets(keys)
        yield Cell(params.name, f"{attack} settings", unit, ours, theirs, ours == theirs)


def _in_brackets(values: Iterable[object]) -> str:
    return f"({', '.join(map(str, values))})"
