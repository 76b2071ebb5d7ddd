"""The Pareto front of public key against signature size."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from mayolab._errors import InputError, unknown
from mayolab._progress import Progress, on_terminal, quietly
from mayolab.estimators.attack import Attack
from mayolab.estimators.cost_models import CostModel, cost_model
from mayolab.estimators.evaluation import Evaluation, evaluate, log2_gates_of
from mayolab.estimators.registry import ATTACKS
from mayolab.params import ParameterSet, named_sets
from mayolab.params.completion import with_polynomial
from mayolab.search.pareto import Admit, ParetoSearch, TaskMap
from mayolab.search.query import Query

if TYPE_CHECKING:
    import pandas as pd

_NO_TAIL: dict[str, Any] = {"tail": None}
_COLUMNS_WHEN_EMPTY = ("name", "n", "m", "o", "k", "q", "public_key", "signature", "binding_attack")


@dataclass(frozen=True)
class Choice:
    """A set on the front. The binding attack is the algebraic one with the least margin."""

    evaluation: Evaluation
    binding_attack: str

    @property
    def params(self) -> ParameterSet:
        return self.evaluation.params

    def _binding(self) -> dict[str, Any]:
        log2_gates = self.evaluation[self.binding_attack].log2_gates
        return {"binding_attack": self.binding_attack, "binding_log2_gates": log2_gates}

    def to_dict(self) -> dict[str, Any]:
        return self.evaluation.to_dict() | self._binding()

    def to_row(self) -> dict[str, Any]:
        return self.evaluation.to_row() | self._binding()


@dataclass(frozen=True)
class Front:
    """The sets that a query found, by rising public key, or the constraint that left none."""

    query: Query
    choices: Sequence[Choice]
    empty_because: str | None = None


def find_front(
    query: Query,
    *,
    admit: Admit | None = None,
    admit_name: str = "the extra condition",
    polynomial: bool = False,
    progress: Progress = quietly,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Front:
    """Search, then evaluate each result in full.

    `admit` is asked, in this process, about each secure set that would enter the front. Sets that a
    refused one would have displaced stay in the running, but not those with its k and q and a
    larger m or n: like a limit on RAM, it must refuse those too.
    """
    if polynomial and (not query.record.is_whipped or query.q not in (None, 16)):
        raise InputError("f(z) is found only for MAYO with q = 16")
    task_map = _task_map(jobs, scheduler)
    run = ParetoSearch(query, admit)
    sets = [_official(params) for params in run.front(progress, task_map)]
    if not sets:
        return Front(query, (), _why_empty(query, run, admit_name if admit else None, progress))
    if polynomial:
        sets = [with_polynomial(params) for params in progress(sets, "f(z)")]
    return Front(query, [_choice(query, params) for params in progress(sets, "results")])


def _task_map(jobs: int | None, scheduler: str | None) -> TaskMap | None:
    if jobs in (None, 1) and scheduler is None:
        return None
    from mayolab._parallel import check_workers, parallel_map

    check_workers(jobs, scheduler)
    return partial(parallel_map, jobs=jobs, scheduler=scheduler)


def _official(params: ParameterSet) -> ParameterSet:
    """The named set that `params` is, if there is one."""
    for named in named_sets().values():
        if params == (replace(named, **_NO_TAIL) if named.tail else named):
            return named
    return params


def _choice(query: Query, params: ParameterSet) -> Choice:
    evaluation = evaluate(
        params,
        attacks="spec" if query.rules == "mayo-r2" else "all",
        model=query.model,
        extra_attacks=query.extra_attacks,
    )
    slack = {
        attack.name: log2_gates_of(evaluation[attack.name]) - threshold
        for attack, threshold in query.thresholds.items()
        if attack.kind != "symmetric"
    }
    return Choice(evaluation, min(slack, key=slack.__getitem__))


def _why_empty(query: Query, run: ParetoSearch, admit_name: str | None, progress: Progress) -> str:
    """Lift the user's limits, to see which of them did it."""
    key_limit, signature_limit = query.max_public_key, query.max_signature
    front: list[ParameterSet] = []
    if key_limit or signature_limit or admit_name:
        run = ParetoSearch(replace(query, max_public_key=None, max_signature=None))
        front = run.front(progress)
    if not front:
        return _why_none_is_secure(query, run)
    short = [p.sizes for p in front if p.sizes.signature <= (signature_limit or p.sizes.signature)]
    if key_limit and front[0].sizes.public_key > key_limit:
        least = front[0].sizes.public_key
        return f"the public key limit of {key_limit:,} bytes: the smallest sound key has {least:,}"
    if not short:
        return (
            f"the signature limit of {signature_limit:,} bytes: "
            f"the shortest sound signature has {front[-1].sizes.signature:,}"
        )
    if key_limit and short[0].public_key > key_limit:
        return (
            f"the two size limits together: a signature within {signature_limit:,} bytes "
            f"needs a public key of {short[0].public_key:,}"
        )
    return f"{admit_name}: every sound set within the size limits fails it"


def _why_none_is_secure(query: Query, run: ParetoSearch) -> str:
    most_m = max(
        (query.largest_m(dict(each)["q"]) for each in query.families()), default=query.max_m
    )
    if not run.last_obstacle:
        return f"the limits on m ({most_m}), n and restarts: they leave no valid set"
    # Small candidates fall to anything; the obstacle that matters is the one that stopped the last.
    obstacle = run.last_obstacle
    if obstacle in ATTACKS and ATTACKS[obstacle].kind == "symmetric":
        if "digest_bytes" not in query.record.own_options:
            fixed = f"{query.record.title}'s seed has a fixed length"
            return f"{obstacle}: {fixed}, too short for {query.goal:g} bits"
        return f"{obstacle}: no length of digest or seed takes it to {query.goal:g} bits"
    if any(attack.name == obstacle for attack in query.thresholds):
        return f"the limit m <= {most_m}: up to there, {obstacle} or another attack is too cheap"
    return obstacle


def search(
    level: int | None = None,
    *,
    bits: float | None = None,
    scheme: str = "mayo",
    round: int | str = "2",
    q: int | None = None,
    rules: str = "current",
    margin: float = 0,
    evidence: str = "conjectural",
    max_public_key: int | None = None,
    max_signature: int | None = None,
    max_restart: float | None = None,
    max_m: int | None = None,
    any_n: bool = False,
    signable: bool = False,
    model: CostModel | str | None = None,
    extra_attacks: Sequence[Attack] = (),
    admit: Admit | None = None,
    polynomial: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    **misspelt: object,
) -> "pd.DataFrame":
    """The Pareto front of public key against signature size as a DataFrame, one row a set.

    Every attack down to the grade `evidence`, and `extra_attacks`, must cost the `level` (or
    `bits`) plus `margin` in `model`; `rules="mayo-r2"` applies the round-2 specification's rule
    instead. `scheme`, `round` and `q` choose the space. The `max_` limits (sizes in bytes, restarts
    as a probability), `signable` and the predicate `admit` narrow it, and `any_n` adds n < m + o.
    `polynomial` finds f(z). `jobs` or a Dask `scheduler` spread the work.

    An empty result warns, and names the cause in `attrs["empty_because"]`.

    >>> search(1, rules="mayo-r2")[["n", "m", "o", "k"]].iloc[-1].tolist()
    [100, 64, 33, 2]
    """
    given = locals() | {"model": cost_model(model)}
    options: dict[str, Any] = {option.name: given[option.name] for option in fields(Query)}
    if misspelt:
        raise unknown("search option", next(iter(misspelt)), options)
    import pandas as pd

    front = find_front(
        Query(**options),
        admit=admit,
        polynomial=polynomial,
        progress=on_terminal,
        jobs=jobs,
        scheduler=scheduler,
    )
    rows = [choice.to_row() for choice in front.choices]
    frame = pd.DataFrame(rows, columns=None if rows else list(_COLUMNS_WHEN_EMPTY))
    frame.attrs["empty_because"] = front.empty_because
    if front.empty_because:
        warnings.warn(f"no set is left by {front.empty_because}", stacklevel=2)
    return frame
