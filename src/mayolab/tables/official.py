"""The verdicts on the official sets, for the plots that show them beside a front."""

from collections.abc import Sequence

from mayolab.estimators.evaluation import Evaluation, evaluate
from mayolab.estimators.registry import AttackChoice
from mayolab.params.catalogue import base_sets
from mayolab.report.front_figures import nearest_level
from mayolab.search.front import Front


def judged_official_sets(fronts: Sequence[Front]) -> list[Evaluation]:
    """The current rounds' sets of the fronts' scheme and levels, in the search's cost model.

    Every attack counts, even if the search left some out: a plot must not call a weak set secure.
    """
    query, levels = fronts[0].query, {nearest_level(front.query) for front in fronts}
    return [
        evaluate(params, model=query.model, choice=AttackChoice(extra=query.choice.extra))
        for params in base_sets()
        if params.scheme == query.scheme
        and params.level in levels
        and not params.revision.superseded
    ]
