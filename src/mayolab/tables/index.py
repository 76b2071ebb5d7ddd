"""Every table that `mayolab table` knows, by name."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from mayolab._errors import InputError, unknown
from mayolab._progress import Progress, quietly
from mayolab.estimators.cost_models import SPECIFICATION, CostModel
from mayolab.estimators.evaluation import Evaluation, evaluate
from mayolab.estimators.registry import EVERY_ATTACK, AttackChoice
from mayolab.params import ParameterSet, tradeoff_sets
from mayolab.params.catalogue import base_sets
from mayolab.params.completion import complete
from mayolab.report.comparison import RegeneratedTable
from mayolab.report.design import Design
from mayolab.report.parameter_tables import parameters_result
from mayolab.report.result import Column, Result, Table
from mayolab.report.security_tables import security_result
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
# The tables that are made for sets of the user's choice.
TABLES_OF_SETS = {
    "parameters": "any sets, as in MAYO's Table 2.1: parameters, f(z), whipping table and sizes",
    "security": "any sets, as in MAYO's Table 5.1, with the best costs and the verdicts",
}


def build_table(
    name: str,
    sets: Sequence[ParameterSet] = (),
    model: CostModel = SPECIFICATION,
    progress: Progress = quietly,
    choice: AttackChoice = EVERY_ATTACK,
) -> Result:
    """Compute one of TABLES or TABLES_OF_SETS. A published table gives a `RegeneratedTable`."""

    def evaluated(sets: Iterable[ParameterSet]) -> list[Evaluation]:
        return [evaluate(params, model=model, choice=choice) for params in progress(sets, "sets")]

    _check_request(name, bool(sets))
    entry = TABLES.get(name)
    if isinstance(entry, TodaysTable):
        return security_today(name, entry.title, evaluated(entry.sets()), entry.notes)
    if name == "security":
        return security_result(evaluated(sets))
    if model.name != SPECIFICATION.name or choice != EVERY_ATTACK:
        reason = "is compared with its source" if entry else "has no costs"
        raise InputError(
            f"the table {name} {reason}, so it takes no cost model or choice of attacks; "
            "use `mayolab table security` or a table whose name ends in -today"
        )
    if entry:
        return replace(entry.regenerate(), label=name)
    return parameters_result([Design(complete(params, None, progress)) for params in sets])


def _check_request(name: str, has_sets: bool) -> None:
    if name not in TABLES and name not in TABLES_OF_SETS:
        raise unknown("table", name, [*TABLES_OF_SETS, *TABLES])
    if name in TABLES_OF_SETS and not has_sets:
        raise InputError(f"the table {name} needs at least one parameter set, such as MAYO1")
    if name in TABLES and has_sets:
        raise InputError(
            f"the table {name} has its own sets; `parameters` and `security` take yours"
        )


def table_of_tables() -> Table:
    descriptions = {name: entry.description for name, entry in TABLES.items()} | TABLES_OF_SETS
    rows = [{"name": name, "description": text} for name, text in descriptions.items()]
    columns = [Column("name", "Table"), Column("description", "What it holds")]
    return Table(columns, rows, "The tables", label="tables")
