"""The steps that run an experiment's seeded trials, and compare them with the estimates."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from mayolab.experiments import Results, run_experiment
from mayolab.experiments.definitions import experiment_named
from mayolab.params import parameter_set
from mayolab.report.experiments import experiment_table
from mayolab.reproduce.step import SEED, Checks, Findings, Step

# A mean with a lower p-value than this counts as an unexplained difference.
_SIGNIFICANCE_LEVEL = 0.001
_RANK_DEFECT = "Over a small field, a random system sometimes falls short of the generic rank."
_RULE_FOR_MEANS = (
    f"A mean is an unexplained difference if chance gives one so far off with probability under "
    f"{_SIGNIFICANCE_LEVEL}."
)
_RULE_FOR_VALUES = (
    "A trial below the expected value is an unexplained difference, and so are half the trials "
    "above it."
)


def _expected_degree(size: str, predicted: float) -> tuple[float, str]:
    variables, equations = (int(part.partition("=")[2]) for part in size.split(",")[:2])
    if equations != variables + 1:
        return predicted, ""
    return predicted - 1, (
        "With one equation more than variables, the series has a coefficient of 1 a degree "
        "earlier, and the solution alone fills that kernel."
    )


def _expected_claw_trials(size: str, predicted: float) -> tuple[float, str]:
    params = parameter_set(size)
    if params.revision.counts.claw != "plain":
        return predicted, ""
    return predicted / (params.q - 1), (
        "The attack matches up to a scalar, which saves a factor q - 1 that "
        f"{params.title}'s estimate leaves out."
    )


def _expected_pencils(size: str, predicted: float) -> tuple[float, str]:
    params = parameter_set(size)
    if params.n != 2 * params.o:
        return predicted, ""
    # Each of the q + 1 members is singular with probability near 1 / (q - 1).
    return 1 / (1 - (1 - 1 / (params.q - 1)) ** (params.q + 1)), (
        "With n = 2o the estimate counts one trial, but only about two pencils in three have a "
        "member that is singular on the oil space."
    )


@dataclass(frozen=True)
class _Design:
    """The quick mode takes `quick_sizes`, or without them the experiment's whole default grid."""

    quantity: str
    trials: int
    quick_trials: int
    quick_sizes: Sequence[str] = ()
    # From a size and the estimator's count: what a trial should give, and why if that differs.
    expectation: Callable[[str, float], tuple[float, str]] = lambda _, predicted: (predicted, "")


# The full mode gives the tables of docs/results/attacks.md.
_DESIGNS = {
    "xl-degree": _Design("degree", 20, 3, expectation=_expected_degree),
    "wedge-kernel": _Design("kernel_dimension", 10, 3, ("mayo-tiny", "uov-tiny")),
    "kipnis-shamir": _Design(
        "trials", 100, 20, ("n=17,m=8", "n=13,m=12,o=6,k=2", "n=14,m=12,o=6,k=2"), _expected_pencils
    ),
    "claw": _Design(
        "trials",
        100,
        20,
        ("n=8,m=4,o=2,k=2", "n=10,m=6,o=3,k=2", "n=15,m=6"),
        _expected_claw_trials,
    ),
}


def experiment_steps(quick: bool) -> Iterator[Step]:
    for name in _DESIGNS:
        needs = ("experiments", "compiler", *["sage"] * experiment_named(name).needs_sage)
        yield Step(f"experiments/{name}", partial(_experiment, name, quick), needs)


def _experiment(name: str, quick: bool) -> Findings:
    design = _DESIGNS[name]
    sizes, trials = (design.quick_sizes, design.quick_trials) if quick else ((), design.trials)
    results = run_experiment(name, sizes, trials=trials, seed=SEED, jobs=1)
    table = experiment_table(name, results.summary([design.quantity]))
    rule = _RULE_FOR_MEANS if design.quantity == "trials" else _RULE_FOR_VALUES
    table = replace(table, notes=[*table.notes, f"Seed {SEED}. {rule}"])
    checks = judge(results, design.quantity)
    return Findings(table, figure=results.plot([design.quantity]), checks=checks)


def judge(results: Results, quantity: str) -> Checks:
    """Check each size. A known cause explains a difference only if it predicts the measurement."""
    explained, unexplained = [], []
    rows = results.summary([quantity]).to_dict("records")
    for row in rows:
        size, predicted = row["size"], row["predicted"]
        line = f"{size}, {quantity}: mean {row['mean']:.5g}, predicted {predicted:.5g}"
        if row["unfinished"]:
            unexplained.append(f"{size}: {row['unfinished']} trials failed or ran out of budget")
            continue
        values: list[Any] = [t.measured[quantity] for t in results.trials if t.size == size]
        expected, cause = _DESIGNS[results.experiment].expectation(size, predicted)
        if quantity == "trials":
            chance = _p_value(values, expected)
            fits = chance >= _SIGNIFICANCE_LEVEL
            cause = cause or f"Chance gives a mean so far off with probability {chance:.2g}."
        else:
            fits = min(values) == expected and 2 * values.count(expected) > len(values)
            cause = f"{cause} {_RANK_DEFECT}".strip() if max(values) > expected else cause
        if not fits:
            unexplained.append(
                f"{line}, expected {expected:.5g}" if expected != predicted else line
            )
        elif row["verdict"] != "agrees":
            explained.append(f"{line}. {cause}")
    return Checks(len(rows), explained, unexplained)


def _p_value(waiting_times: Sequence[float], mean: float) -> float:
    """The two-sided tail probability of their sum, if they are exponential with this mean."""
    from scipy import stats

    law, statistic = stats.chi2(2 * len(waiting_times)), 2 * sum(waiting_times) / mean
    return float(2 * min(law.cdf(statistic), law.sf(statistic)))
