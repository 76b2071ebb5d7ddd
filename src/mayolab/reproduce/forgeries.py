"""The steps that break a toy key with each attack, and forge a signature."""

from collections.abc import Iterator
from functools import partial

from mayolab.attacks import run_attack, toy_sets
from mayolab.report.attack_runs import COUNT_FORMAT, QUANTITIES
from mayolab.report.result import Column, Table
from mayolab.reproduce.step import SEED, Checks, Findings, Step


def attack_steps(quick: bool) -> Iterator[Step]:
    for size in ("tiny",) if quick else ("tiny", "small"):
        for scheme in ("mayo", "uov"):
            name = f"{scheme}-{size}"
            yield Step(f"attacks/{name}", partial(_attacks, name), ("sage", "compiler"))


def _attacks(toy_set: str) -> Findings:
    names = [name for name, sets in toy_sets().items() if toy_set in sets]
    outcomes = [run_attack(name, toy_set, seed=SEED) for name in names]
    rows = [
        {
            "attack": outcome.attack,
            "set": outcome.params.name,
            "status": outcome.status,
            "quantity": quantity,
            "measured": outcome.measured[quantity],
            "predicted": outcome.predicted.get(quantity),
        }
        for outcome in outcomes
        for quantity in QUANTITIES
        if quantity in outcome.measured and quantity != "seconds"
    ]
    columns = [Column(key, key.capitalize(), COUNT_FORMAT) for key in rows[0]]
    title = f"Each attack on its {toy_set} set, seed {SEED}"
    note = (
        "A forgery counts once the Sage and the C verifier both accept it, and only that is "
        "checked here. The counts are of a single run, so they scatter, and the estimator counts "
        "the multiplications of other algorithms. The experiments check the counts over many runs."
    )
    failures = [f"{o.attack} on {o.params.name}: {o.reason}" for o in outcomes if not o.forged]
    checks = Checks(len(outcomes), unexplained=failures)
    return Findings(Table(columns, rows, title, [note]), checks=checks)
