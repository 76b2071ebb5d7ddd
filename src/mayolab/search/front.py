"""The Pareto front of public key against signature size."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

from mayolab._errors import InputError, unknown
from mayolab._progress import Progress, on_terminal, quietly
from mayolab.estimators.attack import Attack
from mayolab.estimators.cost_models import CostModel, cost_model
from mayolab.estimators.evaluation import Evaluation, evaluate, log2_gates_of
from mayolab.estimators.registry import ATTACKS, AttackChoice, Names, Plugins, choose_attacks
from mayolab.params import ParameterSet, named_sets
from mayolab.params.completion import with_polynomial
from mayolab.params.parsing import listed
from mayolab.search.pareto import Admit, ParetoSearch, TaskMap
from mayolab.search.query import Query

if TYPE_CHECKING:
    import pandas as pd

_NO_TAIL: dict[str, Any] = {"tail": None}
_COLUMNS_WHEN_EMPTY = ("name", "n", "m", "o", "k", "q", "public_key", "signature", "binding_attack")


def total_bytes(params: ParameterSet) -> int:
    return params.sizes.public_key + params.sizes.signature


ORDERS: dict[str, Callable[[ParameterSet], int]] = {
    "public-key": lambda params: params.sizes.public_key,
    "signature": lambda params: params.sizes.signature,
    "total": total_bytes,
}


@dataclass(frozen=True)
class Choice:
    """A set on the front. The binding attack is the algebraic one with the least margin."""

    evaluation: Evaluation
    binding_attack: str
    counts: str = "conjectural"  # "specification" if the search took that document's own counts.

    @property
    def params(self) -> ParameterSet:
        return self.evaluation.params

    def _binding(self) -> dict[str, Any]:
        log2_gates: float | None = log2_gates_of(self.evaluation[self.binding_attack], self.counts)
        log2_gates = None if log2_gates == inf else log2_gates
        return {
            "binding_attack": self.binding_attack,
            "binding_log2_gates": log2_gates,
            "total_bytes": total_bytes(self.params),
        }

    def to_dict(self) -> dict[str, Any]:
        return self.evaluation.to_dict() | self._binding()

    def to_row(self) -> dict[str, Any]:
        return self.evaluation.to_row() | self._binding()


@dataclass(frozen=True)
class Front:
    """The sets that a query found, or the constraint that left none."""

    query: Query
    choices: Sequence[Choice]
    empty_because: str | None = None


def find_front(
    query: Query,
    *,
    admit: Admit | None = None,
    admit_name: str = "the extra condition",
    polynomial: bool = False,
    sort: str = "public-key",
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
    if sort not in ORDERS:
        raise unknown("order", str(sort), ORDERS)
    task_map = _task_map(jobs, scheduler)
    run = ParetoSearch(query, admit)
    sets = [_official(params) for params in run.front(progress, task_map)]
    if not sets:
        return Front(query, (), _why_empty(query, run, admit_name if admit else None, progress))
    # A set off the front has a larger total than one on it, so this loses none.
    least_total = min(map(total_bytes, sets))
    sets = [params for params in sets if total_bytes(params) <= (query.max_total or inf)]
    if not sets:
        cause = f"the limit of {query.max_total:,} bytes on key plus signature (--max-total)"
        return Front(query, (), f"{cause}: the least is {least_total:,}{_among(query)}")
    sets.sort(key=ORDERS[sort])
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
    is_current = query.rules == "current"
    counts = "conjectural" if is_current else "specification"
    choice = query.choice if is_current else AttackChoice("spec")
    evaluation = evaluate(params, choice=choice, model=query.model)
    slack = {
        attack.name: log2_gates_of(evaluation[attack.name], counts) - threshold
        for attack, threshold in query.thresholds.items()
        if attack.kind != "symmetric"
    }
    return Choice(evaluation, min(slack, key=slack.__getitem__), counts)


def _why_empty(query: Query, run: ParetoSearch, admit_name: str | None, progress: Progress) -> str:
    """Lift the user's limits, to see which of them did it."""
    key_limit, signature_limit = query.max_public_key or inf, query.max_signature or inf
    front: list[ParameterSet] = []
    if query.max_public_key or query.max_signature or admit_name:
        run = ParetoSearch(replace(query, max_public_key=None, max_signature=None))
        front = run.front(progress)
    if not front:
        return _why_none_is_secure(query, run)
    short = [params.sizes for params in front if params.sizes.signature <= signature_limit]
    if front[0].sizes.public_key > key_limit:
        return (
            f"the public key limit of {key_limit:,} bytes (--max-public-key): "
            f"the smallest secure key has {front[0].sizes.public_key:,}{_among(query)}"
        )
    if not short:
        return (
            f"the signature limit of {signature_limit:,} bytes (--max-signature): "
            f"the shortest secure signature has {front[-1].sizes.signature:,}{_among(query)}"
        )
    if short[0].public_key > key_limit:
        return (
            "the two size limits together (--max-public-key, --max-signature): a signature within "
            f"{signature_limit:,} bytes needs a public key of {short[0].public_key:,}"
            + _among(query)
        )
    return f"{admit_name}: every secure set within the size limits fails it{_among(query)}"


def _among(query: Query) -> str:
    """The other options that narrowed the search, any of which may share the blame."""
    names = [
        name for name in ("signable", "max_restart", "max_m", "margin") if getattr(query, name)
    ]
    flags = ["--" + name.replace("_", "-") for name in names]
    return f", with {listed(flags, 'and')}" if flags else ""


def _why_none_is_secure(query: Query, run: ParetoSearch) -> str:
    most_m = max(
        (query.largest_m(dict(each)["q"]) for each in query.families()), default=query.max_m
    )
    if not run.last_obstacle:
        return f"the limits on m ({most_m}), n and restarts: they leave no valid set{_among(query)}"
    # Small candidates fall to anything; the obstacle that matters is the one that stopped the last.
    obstacle = run.last_obstacle
    if obstacle in ATTACKS and ATTACKS[obstacle].kind == "symmetric":
        if "digest_bytes" not in query.record.own_options:
            fixed = f"{query.record.title}'s seed has a fixed length"
            return f"{obstacle}: {fixed}, too short for {query.goal:g} bits"
        return f"{obstacle}: no length of digest or seed takes it to {query.goal:g} bits"
    if any(attack.name == obstacle for attack in query.thresholds):
        return (
            f"the limit m <= {most_m} (--max-m): up to there, {obstacle} or another attack is too "
            f"cheap{_among(replace(query, max_m=None))}"
        )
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
    max_total: int | None = None,
    max_restart: float | None = None,
    max_m: int | None = None,
    any_n: bool = False,
    signable: bool = False,
    model: CostModel | str | None = None,
    extra_attacks: Sequence[Attack] = (),
    plugins: Plugins = (),
    only: Names = (),
    without: Names = (),
    admit: Admit | None = None,
    polynomial: bool = False,
    sort: str = "public-key",
    jobs: int | None = None,
    scheduler: str | None = None,
    **misspelt: object,
) -> "pd.DataFrame":
    """The Pareto front of public key against signature size as a DataFrame, one row a set.

    A set is kept if `estimate` says that it meets its level, classically and quantumly.

    Args:
        level: 1, 3 or 5.
        bits: log2 of the gates to reach, in place of a level.
        scheme: "mayo", "uov" or "qr-uov".
        round: the revision, such as 3 or "1n". QR-UOV has round 3 alone.
        q: the field's size; by default, those that the scheme's designers use.
        rules: "mayo-r2" for the rule behind Table 2.2 of that specification.
        margin: bits to spare against every classical attack.
        evidence: count the attacks of this grade and the firmer ones.
        max_public_key: in bytes; likewise `max_signature`, and `max_total` for their sum.
        max_restart: the largest bound on the probability that signing restarts.
        max_m: the most equations; by default, twice what the level needs.
        any_n: also allow n < m + o.
        signable: only sets that have a byte encoding.
        model: a cost model or its name.
        extra_attacks: attacks of your own; `plugins`, `only` and `without` are as in `estimate`.
        admit: a further condition on a set, which must also refuse any larger one.
        polynomial: also find each set's f(z).
        sort: by "public-key", "signature" or "total".
        jobs: local processes to use; or `scheduler`, the address of a Dask cluster.

    An empty result warns, and names the cause in `attrs["empty_because"]`.

    >>> search(1, rules="mayo-r2")[["n", "m", "o", "k"]].iloc[-1].tolist()
    [100, 64, 33, 2]
    """
    given = locals() | {
        "model": cost_model(model),
        "choice": choose_attacks("all", extra_attacks, plugins, only, without),
    }
    options: dict[str, Any] = {option.name: given[option.name] for option in fields(Query)}
    if misspelt:
        raise unknown("search option", next(iter(misspelt)), given)
    import pandas as pd

    front = find_front(
        Query(**options),
        admit=admit,
        polynomial=polynomial,
        sort=sort,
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
