"""The trials of an experiment as DataFrames, with confidence intervals."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mayolab._errors import unknown
from mayolab.experiments.journal import Trial
from mayolab.report.attack_runs import QUANTITIES
from mayolab.report.experiments import experiment_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CONFIDENCE = 0.95
# The estimator predicts the exact value of these quantities, and only the mean of the others.
_EXACT = ("degree", "kernel_dimension", "equations", "columns")
_WAITING_TIMES = ("trials", "evaluations")


@dataclass(frozen=True)
class Results:
    """`resumed` of the trials came from the results file, and were not run again."""

    experiment: str
    seed: int
    trials: tuple[Trial, ...] = field(repr=False)
    resumed: int = 0

    def to_frame(self) -> pd.DataFrame:
        """One row for each trial and quantity: size, trial, seed, status, measured, predicted."""
        rows = [
            (t.size, t.trial, t.seed, t.status, name, t.measured.get(name), t.predicted.get(name))
            for t in self.trials
            for name in QUANTITIES
            if name in t.measured or name in t.predicted
        ]
        columns = ["size", "trial", "seed", "status", "quantity", "measured", "predicted"]
        return pd.DataFrame(rows, columns=columns).astype({"measured": float, "predicted": float})

    def summary(self, quantities: Sequence[str] = ()) -> pd.DataFrame:
        """One row for each quantity and size, with a 95% interval for the mean, and a verdict."""
        frame = self.to_frame()
        present = [name for name in QUANTITIES if name in set(frame["quantity"])]
        for name in quantities:
            if name not in present:
                raise unknown(f"quantity of {self.experiment}", str(name), present)
        return pd.DataFrame(
            {"quantity": name, "size": size, **_summarise(name, group)}
            for name in dict.fromkeys(quantities or present)
            for size, group in frame[frame["quantity"] == name].groupby("size", sort=False)
        )

    def plot(self, quantities: Sequence[str] = ()) -> "Figure":
        """A panel for each quantity, with the measured interval beside the prediction."""
        return experiment_figure(self.experiment, self.summary(quantities))


def _summarise(quantity: str, group: pd.DataFrame) -> dict[str, Any]:
    values = group.loc[group["status"] == "done", "measured"].dropna().to_numpy()
    predicted, unfinished = group["predicted"].iloc[0], int((group["status"] != "done").sum())
    low, high = confidence_interval(values, quantity in _WAITING_TIMES)
    mean, least, most = (
        float(f(values)) if len(values) else np.nan for f in (np.mean, np.min, np.max)
    )
    equal = int((values == predicted).sum()) if quantity in _EXACT else None
    if np.isnan(predicted) or len(values) == 0:
        verdict = None
    elif unfinished:
        verdict = "censored"  # The longest trials are the likeliest to be missing.
    elif equal is not None:
        verdict = "agrees" if equal == len(values) else _direction(predicted, least, most)
    elif not np.isnan(low):
        verdict = "agrees" if low <= predicted <= high else _direction(predicted, low, high)
    else:
        verdict = None
    return {
        "samples": len(values),
        "unfinished": unfinished,
        "predicted": predicted,
        "mean": mean,
        "low": low,
        "high": high,
        "least": least,
        "most": most,
        "equal": equal,
        "verdict": verdict,
    }


def _direction(predicted: float, least: float, most: float) -> str:
    return "lower" if most <= predicted else "higher" if least >= predicted else "scattered"


def confidence_interval(values: Any, waiting_time: bool) -> tuple[float, float]:
    """An interval for the mean: Clopper-Pearson for geometric waiting times, else Student's t."""
    from scipy import stats

    if len(values) < (1 if waiting_time else 2):
        return np.nan, np.nan
    tail = (1 - CONFIDENCE) / 2
    if waiting_time:
        hits, misses = len(values), float(values.sum()) - len(values)
        low = 1 / stats.beta.isf(tail, hits, misses) if misses > 0 else 1
        high = 1 / stats.beta.ppf(tail, hits, misses + 1)
    else:
        margin = stats.t.isf(tail, len(values) - 1) * stats.sem(values) if np.ptp(values) else 0
        low, high = max(0, values.mean() - margin), values.mean() + margin
    return float(low), float(high)
