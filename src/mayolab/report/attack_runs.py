"""Tables of attacks that were run, and of the toy sets to run them on."""

from collections.abc import Mapping

from mayolab._errors import unknown
from mayolab.attacks.outcome import Outcome
from mayolab.params import ParameterSet
from mayolab.report.result import Column, Document, Result, Table

# In the order in which they are shown.
QUANTITIES = (
    "trials",
    "evaluations",
    "systems",
    "equations",
    "degree",
    "columns",
    "kernel_dimension",
    "leaked_vectors",
    "passes",
    "precomputation",
    "per_guess",
    "multiplications",
    "seconds",
)
COUNT_FORMAT = ".5g"


def quantity_named(name: str) -> str:
    plain = name.lower().replace("-", "_")
    if plain not in QUANTITIES:
        raise unknown("quantity", name, QUANTITIES)
    return plain


def outcome_result(outcome: Outcome) -> Result:
    """The work done beside the work predicted."""
    rows = []
    for quantity in QUANTITIES:
        measured, predicted = outcome.measured.get(quantity), outcome.predicted.get(quantity)
        if measured is not None or predicted is not None:
            ratio = measured / predicted if measured is not None and predicted else None
            rows.append(
                {"quantity": quantity, "measured": measured, "predicted": predicted, "ratio": ratio}
            )
    columns = [
        Column("quantity", "Quantity"),
        Column("measured", "Measured", COUNT_FORMAT),
        Column("predicted", "Predicted", COUNT_FORMAT),
        Column("ratio", "Ratio", ".3g"),
    ]
    title = f"{outcome.attack} on {outcome.params.name}, seed {outcome.seed}: {outcome.status}"
    table = Table(columns, rows, title, _notes(outcome))
    return Document([table], table, outcome.to_dict())


def _notes(outcome: Outcome) -> list[str]:
    notes = []
    if outcome.oil_space is not None:
        notes.append(f"Recovered an oil space of dimension {len(outcome.oil_space)}, and signed.")
    if outcome.forged:
        notes.append("The Sage verifier and the C verifier both accept the forgery.")
    if outcome.settings:
        notes.append(f"Settings: {_listed(outcome.settings)}.")
    estimate = outcome.estimate
    if estimate is not None and estimate.log2_gates is not None:
        settings = f", at {_listed(estimate.settings)}" if estimate.settings else ""
        notes.append(
            "Predicted counts are the estimator's, for this run's settings. "
            f"Its own optimum is 2^{estimate.log2_gates:.1f} gates{settings}."
        )
    return [*notes, "Predicted seconds are modelled from fixed rates, not measured."]


def _listed(settings: Mapping[str, object]) -> str:
    return ", ".join(
        f"{name}={value:.1f}" if isinstance(value, float) else f"{name}={value}"
        for name, value in settings.items()
    )


def toy_set_table(toy_sets: Mapping[str, Mapping[str, ParameterSet]]) -> Table:
    rows = [
        {"attack": attack, "name": name, "set": params.name}
        for attack, sets in toy_sets.items()
        for name, params in sets.items()
    ]
    return Table(
        [Column("attack", "Attack"), Column("name", "Toy set"), Column("set", "Set")], rows
    )
