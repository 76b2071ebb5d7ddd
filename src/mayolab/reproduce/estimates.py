"""The steps that only estimate: the tables, the Pareto fronts and their figures."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mayolab.params.catalogue import SCHEMES
from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.report.comparison import RegeneratedTable
from mayolab.report.fronts import front_figure, front_result
from mayolab.report.sets import table_of_sets
from mayolab.report.sweeps import sweep_figure
from mayolab.reproduce.step import Checks, Findings, Step
from mayolab.search.front import find_front
from mayolab.search.query import Query
from mayolab.search.sweep import sweep
from mayolab.tables.index import TABLES, build_table


def table_steps(_quick: bool) -> Iterator[Step]:
    for name in TABLES:
        yield Step(f"tables/{name}", partial(_table, name))
    yield Step("tables/sets", _sets)


def search_steps(quick: bool) -> Iterator[Step]:
    for scheme in SCHEMES:
        for level in [1] if quick else LEVEL_LOG2_GATES:
            yield Step(f"search/{scheme}-level-{level}", partial(_front, scheme, level))


def figure_steps(_quick: bool) -> Iterator[Step]:
    for scheme in SCHEMES:
        yield Step(f"figures/{scheme}-level-1-front", partial(_front_figure, scheme))
    for name in ("MAYO1", "MAYO2"):
        yield Step(f"figures/{name.lower()}-sensitivity-to-n", partial(_sweep_figure, name))


def _table(name: str) -> Findings:
    result = build_table(name)
    if not isinstance(result, RegeneratedTable):
        return Findings(result)
    checks = Checks(
        len(result.cells), [*map(str, result.explained)], [*map(str, result.unexplained)]
    )
    return Findings(result, checks=checks)


def _sets() -> Findings:
    return Findings(replace(table_of_sets(), title="The named sets"))


def _front(scheme: str, level: int) -> Findings:
    return Findings(front_result([find_front(Query(level=level, scheme=scheme))]))


def _front_figure(scheme: str) -> Findings:
    return Findings(figure=front_figure([find_front(Query(level=1, scheme=scheme))]))


def _sweep_figure(name: str) -> Findings:
    return Findings(figure=sweep_figure(sweep(name, "n")))
