"""The steps that only estimate: the tables, the Pareto fronts and their figures."""

from collections.abc import Iterator, Sequence
from functools import partial

from mayolab.params import ParameterSet
from mayolab.params.catalogue import SCHEMES, base_sets, later_round
from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.report.comparison import RegeneratedTable
from mayolab.report.findings import finding
from mayolab.report.front_figures import front_figure
from mayolab.report.fronts import front_result
from mayolab.report.sets import table_of_sets
from mayolab.report.summaries import TodaysSecurity
from mayolab.report.sweeps import sweep_figure
from mayolab.reproduce.parts import JUDGING_TABLE
from mayolab.reproduce.step import Checks, Findings, Step
from mayolab.search.front import find_front
from mayolab.search.query import Query
from mayolab.search.sweep import sweep
from mayolab.tables.index import TABLES, TABLES_OF_SETS, build_table
from mayolab.tables.official import judged_official_sets


def table_steps(quick: bool) -> Iterator[Step]:
    for name in TABLES:
        yield Step(f"tables/{name}", partial(_table, name))
    # Only whipped sets have an f(z) and a whipping table to show.
    newest = [params for params in base_sets() if params.is_whipped and not later_round(params)]
    sets = [params for params in newest if params.level == 1 or not quick]
    for name in TABLES_OF_SETS:
        yield Step(f"tables/{name}", partial(_table, name, sets))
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


def _table(name: str, sets: Sequence[ParameterSet] = ()) -> Findings:
    result = build_table(name, sets)
    if isinstance(result, TodaysSecurity) and name == JUDGING_TABLE:
        return Findings(result, weak_sets=finding(result.evaluations))
    if not isinstance(result, RegeneratedTable):
        return Findings(result)
    checks = Checks(
        len(result.cells), [*map(str, result.explained)], [*map(str, result.unexplained)]
    )
    return Findings(result, checks=checks)


def _sets() -> Findings:
    return Findings(table_of_sets())


def _front(scheme: str, level: int) -> Findings:
    return Findings(front_result([find_front(Query(level=level, scheme=scheme))]))


def _front_figure(scheme: str) -> Findings:
    fronts = [find_front(Query(level=1, scheme=scheme))]
    return Findings(figure=front_figure(fronts, judged_official_sets(fronts)))


def _sweep_figure(name: str) -> Findings:
    return Findings(figure=sweep_figure(sweep(name, "n")))
