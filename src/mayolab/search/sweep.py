"""How each attack's cost moves as one dimension moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from mayolab._errors import InputError, unknown, whole_number
from mayolab._progress import Progress, on_terminal, quietly
from mayolab.estimators.attack import Attack
from mayolab.estimators.cost_models import CostModel, cost_model
from mayolab.estimators.evaluation import Evaluation, evaluate
from mayolab.estimators.registry import EVERY_ATTACK, AttackChoice, Names, Plugins, choose_attacks
from mayolab.params import ParameterSet, SetLike, parameter_set

if TYPE_CHECKING:
    import pandas as pd

DIMENSIONS = ("n", "m", "o", "k")
MAX_VALUES = 256
_DEFAULT_REACH = {"n": 8, "m": 8, "o": 4, "k": 3}


@dataclass(frozen=True)
class Sweep:
    """Evaluations by the value of one dimension, and the rule that each other value breaks."""

    base: ParameterSet
    dimension: str
    model: CostModel
    quantum: bool
    evaluations: dict[int, Evaluation]
    invalid: dict[int, str]

    def to_rows(self) -> list[dict[str, Any]]:
        """A flat row for each set. A quantum sweep adds a column `NAME-quantum` for each attack."""
        return [
            each.to_row()
            | {f"{e.attack}-quantum": e.log2_quantum_gates for e in each.estimates if self.quantum}
            for each in self.evaluations.values()
        ]


def sweep(
    params: SetLike,
    vary: str = "n",
    values: Iterable[int] | None = None,
    *,
    choice: AttackChoice = EVERY_ATTACK,
    model: CostModel | str | None = None,
    quantum: bool = False,
    progress: Progress = quietly,
) -> Sweep:
    """Evaluate a set at each value of one dimension, with everything else held."""
    base, model = parameter_set(params), cost_model(model)
    if vary not in DIMENSIONS:
        raise unknown("dimension", str(vary), DIMENSIONS)
    if vary not in ("n", "m", *base.dimensions):
        raise InputError(f"{base.title} has o = m and k = 1: vary n or m")
    if model.log2_depth_limit is not None and not quantum:
        raise InputError("a depth limit affects only quantum costs, which were not asked for")
    if values is None:
        centre, reach = getattr(base, vary), _DEFAULT_REACH[vary] * base.step
        values = [v for v in range(centre - reach, centre + reach + 1, base.step) if v > 0]
    chosen = [whole_number(vary, value) for value in islice(values, MAX_VALUES + 1)]
    if not 1 <= len(chosen) <= MAX_VALUES:
        raise InputError(f"give from 1 to {MAX_VALUES} values of {vary}")
    sets, invalid = {}, {}
    for value in sorted(set(chosen)):
        try:
            sets[value] = _moved(base, vary, value)
        except InputError as error:
            invalid[value] = str(error)
    if not sets:
        raise InputError(f"no value of {vary} gives a valid set: {next(iter(invalid.values()))}")
    evaluations = {
        value: evaluate(moved, choice=choice, model=model, quantum=quantum)
        for value, moved in progress(sets.items(), f"values of {vary}")
    }
    return Sweep(base, vary, model, quantum, evaluations, invalid)


def _moved(base: ParameterSet, dimension: str, value: int) -> ParameterSet:
    if value == getattr(base, dimension):
        return base
    changes: dict[str, Any] = {dimension: value, "official_name": None, "own_name": None}
    if base.whipping and dimension == "k":
        changes["whipping"] = None
    if base.tail:
        changes["tail"] = None
    return replace(base, **changes)


def sensitivity(
    params: SetLike,
    vary: str = "n",
    values: Iterable[int] | None = None,
    *,
    attacks: str = "all",
    model: CostModel | str | None = None,
    extra_attacks: Sequence[Attack] = (),
    plugins: Plugins = (),
    only: Names = (),
    without: Names = (),
    quantum: bool = False,
) -> "pd.DataFrame":
    """One row for each valid value of n, m, o or k, and one column of log2 gates for each attack.

    The column NAME has the count of an attack's source, and NAME-best its best cost. `quantum`
    adds NAME-quantum. The other arguments are as in `estimate`. `attrs["invalid"]` gives the rule
    that each other value breaks.

    >>> sensitivity("MAYO2", "o", [15, 16, 17], attacks="spec")["kipnis-shamir"].round().tolist()
    [219.0, 211.0]
    """
    import pandas as pd

    swept = sweep(
        params,
        vary,
        values,
        choice=choose_attacks(attacks, extra_attacks, plugins, only, without),
        model=model,
        quantum=quantum,
        progress=on_terminal,
    )
    frame = pd.DataFrame(swept.to_rows())
    frame.attrs["invalid"] = swept.invalid
    return frame
