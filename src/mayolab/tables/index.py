"""Every table that `mayolab table` knows, by name."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mayolab._errors import InputError, unknown
from mayolab._progress import Progress, quietly
from mayolab.estimators.cost_models import SPECIFICATION, CostModel
from mayolab.estimators.evaluation import evaluate
from mayolab.estimators.registry import EVERY_ATTACK, AttackChoice
from mayolab.params import ParameterSet, tradeoff_sets
from mayolab.params.catalogue import base_sets
from mayolab.report.comparison import RegeneratedTable
from mayolab.report.result import Column, Result, Table
from mayolab.report.summaries import security_today
from mayolab.tables import security, sizes


@dataclass(frozen=True)
class PublishedTable:
    """A table that is computed again and compared with its source."""

    description: str
    regenerate: Callable[[], RegeneratedTable]


@dataclass(frozen=True)
class TodaysTable:
    """Some sets against all the attacks, in any cost model."""

    description: str
    title: str
    sets: Callable[[], Iterable[ParameterSet]]
    notes: Sequence[str] = ()


TABLES: dict[str, PublishedTable | TodaysTable] = {
    "mayo-r2-security": PublishedTable(
        "MAYO round 2, Table 5.1: attack costs", security.mayo_round_two
    ),
    "mayo-r2-sizes": PublishedTable("MAYO round 2, Table 2.1: sizes", sizes.mayo_round_two),
    "mayo-r2-tradeoffs": PublishedTable(
        "MAYO round 2, Table 2.2: 33 further sets", sizes.mayo_tradeoffs
    ),
    "mayo-r1-security": PublishedTable("MAYO round 1: attack costs", security.mayo_round_one),
    "uov-security": PublishedTable("UOV, Table 2: attack costs", security.uov),
    "qr-uov-security": PublishedTable("QR-UOV, Table 7: attack costs", security.qr_uov),
    "uov-sizes": PublishedTable("UOV, Table 1: sizes", sizes.uov),
    "security-today": TodaysTable(
        "the named sets against all modelled attacks",
        "The named sets against all modelled attacks",
        base_sets,
        ["Revision 1n and UOV's pkc, skc and aes4 variants have the figures of their base set."],
    ),
    "mayo-r2-tradeoffs-today": TodaysTable(
        "Table 2.2's sets against all modelled attacks",
        "The sets of MAYO's Table 2.2 against all modelled attacks",
        tradeoff_sets,
    ),
}


def build_table(
    name: str,
    model: CostModel = SPECIFICATION,
    progress: Progress = quietly,
    choice: AttackChoice = EVERY_ATTACK,
) -> Result:
    """Compute one of TABLES. A published table gives a `RegeneratedTable`."""
    if name not in TABLES:
        raise unknown("table", name, TABLES)
    entry = TABLES[name]
    if isinstance(entry, TodaysTable):
        evaluations = [
            evaluate(params, model=model, choice=choice)
            for params in progress(entry.sets(), "sets")
        ]
        return security_today(entry.title, evaluations, entry.notes)
    if model.name != SPECIFICATION.name or choice != EVERY_ATTACK:
        raise InputError(
            f"{name} is compared with its source, so it takes no cost model or choice of attacks; "
            "use `mayolab estimate` or a table whose name ends in -today"
        )
    return entry.regenerate()


def table_of_tables() -> Table:
    rows = [{"name": name, "description": entry.description} for name, entry in TABLES.items()]
    return Table([Column("name", "Table"), Column("description", "What it holds")], rows)
