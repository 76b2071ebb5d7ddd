"""The report that `explain` gives: each attack's formulas, with one set's numbers filled in."""

from collections.abc import Iterator, Sequence
from typing import Any

from mayolab.estimators.bibliography import SEEN, Reference
from mayolab.estimators.derivation import Equation
from mayolab.estimators.evaluation import Evaluation
from mayolab.estimators.explanation import Derivation, Explanation
from mayolab.report.estimates import settings_text
from mayolab.report.mathematics import latex_formula
from mayolab.report.result import Block, Document, Equations, Heading, Result, flat_table

_FIGURES = {
    "best": "Best cost",
    "source": "The source's own count",
    "quantum": "With Grover's algorithm",
}
_EVIDENCE = {
    "specification": "the scheme's designers count this attack",
    "paper": "it is published, and rests on the usual heuristics",
    "conjectural": "its cost rests on a conjecture beyond the usual heuristics",
}
_NOTATION = (
    "G is the number of gates in a multiply-add, H that in a hash, and C(a, b) a binomial "
    "coefficient. Inner loops come first: T1, T2 and so on are their gates. Every other symbol is "
    "defined anew at each stage."
)


def explanation_result(evaluation: Evaluation, explanations: Sequence[Explanation]) -> Result:
    """JSON has an object for each attack, and CSV a row for each step."""
    params, model = evaluation.params, evaluation.model
    shape = ", ".join(f"{key} = {getattr(params, key)}" for key in params.dimensions)
    blocks: list[Block] = [
        Heading(f"The attacks on {params.name}" if len(explanations) > 1 else params.name),
        f"{params.title}, round {params.revision.label}: {shape}.\n{model.describe()}\n{_NOTATION}",
    ]
    if len(explanations) > 1:
        blocks.append("Name one attack to see its source's own count and its quantum cost too.")
    rows, records = [], []
    for each in explanations:
        blocks += _blocks(each)
        about = {"set": params.description, "attack": each.estimate.attack}
        records.append(about | {"cost_model": model.name} | _record(each))
        rows += [
            about | {"figure": derivation.figure} | _step_record(step)
            for derivation in each.derivations
            for step in derivation.steps
        ]
    return Document(blocks, flat_table(rows), records)


def _blocks(explanation: Explanation) -> Iterator[Block]:
    estimate = explanation.estimate
    yield Heading(estimate.attack)
    facts = [f"Problem: {explanation.problem}."] if explanation.problem else []
    if estimate.not_applicable:
        lack = "No formula is known" if estimate.no_formula else "It does not apply"
        facts.append(f"{lack}: {estimate.not_applicable}.")
    second_hand = " A formula of the best cost was seen at second hand." * estimate.second_hand
    facts.append(f"Evidence: {estimate.evidence}; {_EVIDENCE[estimate.evidence]}.{second_hand}")
    facts += [f"Note: {estimate.note}."] if estimate.note else []
    yield "\n".join(facts)
    for derivation in explanation.derivations:
        yield from _derivation_blocks(derivation)
    if explanation.derivations and explanation.assumptions:
        yield "\n".join(["Assumptions and definitions:", *explanation.assumptions])
    yield "\n".join([f"Source: {estimate.source}.", *map(_citation, explanation.references)])


def _derivation_blocks(derivation: Derivation) -> Iterator[Block]:
    settings = settings_text(derivation.settings)
    yield (
        f"{_FIGURES[derivation.figure]}: 2^{derivation.log2_gates:.2f} gates"
        + (f", with the settings {settings}." if settings else ".")
    )
    stages: list[tuple[str, list[list[str]]]] = []
    for step in derivation.steps:
        if step.label or not stages:
            stages.append((step.label, []))
        stages[-1][1].append(
            list(dict.fromkeys([step.symbol, step.formula, step.filled, step.value]))
        )
    for label, chains in stages:
        typeset = [" = ".join(map(latex_formula, chain)) for chain in chains]
        yield Equations(label and f"{label}:", chains, typeset)


def _citation(reference: Reference) -> str:
    link = f", {reference.link}" if reference.link else ""
    return f'{reference.short}, "{reference.title}"{link} ({SEEN[reference.seen]}).'


def _record(explanation: Explanation) -> dict[str, Any]:
    return explanation.estimate.to_dict() | {
        "problem": explanation.problem,
        "assumptions": explanation.assumptions,
        "references": [reference.key for reference in explanation.references],
        "derivations": [
            {
                "figure": derivation.figure,
                "log2_gates": derivation.log2_gates,
                "settings": dict(derivation.settings),
                "steps": list(map(_step_record, derivation.steps)),
            }
            for derivation in explanation.derivations
        ],
    }


def _step_record(step: Equation) -> dict[str, Any]:
    names = ("label", "symbol", "formula", "filled", "value")
    return {name: getattr(step, name) for name in names}
