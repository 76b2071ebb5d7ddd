"""Run the trials of an experiment that its results file does not hold yet."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import Any

from mayolab._errors import InputError, require_extra, whole_number
from mayolab._parallel import check_workers, run_tasks
from mayolab._progress import Progress, tracked
from mayolab.attacks.challenge import derived_bytes
from mayolab.attacks.runner import checked_seed
from mayolab.experiments.definitions import experiment_named
from mayolab.experiments.experiment import Options
from mayolab.experiments.journal import Trial, open_journal
from mayolab.experiments.results import Results
from mayolab.solvers.budget import Budget

MAX_TRIALS = 10**6
_SAGE_MODULE = "mayolab.attacks.public_key"

_Task = tuple[str, str, int, int, Options]


def run_experiment(
    name: str,
    sizes: Iterable[Any] | None = None,
    *,
    trials: int = 20,
    seed: int = 0,
    output: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    solver: str = "xl",
    settings: Mapping[str, int] | None = None,
    budget: Budget | None = None,
    progress: Progress | None = None,
) -> Results:
    """Run `trials` trials at each size, on `jobs` local cores or the Dask cluster at `scheduler`.

    A trial's counts depend only on the experiment, `seed`, its size and its number. Each trial is
    appended to `output` as it arrives, and trials already there are not run again, except those
    that ran out of a smaller time budget.

    >>> results = run_experiment("xl-degree", [(6, 8)], trials=3, jobs=1)
    >>> results.summary().set_index("quantity").loc["degree", ["predicted", "mean"]].tolist()
    [5.0, 5.0]
    """
    experiment, seed = experiment_named(name), checked_seed(seed)
    require_extra("experiments", "an experiment", "scipy")
    check_workers(jobs, scheduler)
    settings = {key: whole_number(key, value) for key, value in (settings or {}).items()}
    options = Options(solver, settings, budget or Budget())
    chosen = [sizes] if isinstance(sizes, str) else list(sizes or experiment.default_sizes)
    trials = whole_number("trials", trials)
    if not 1 <= trials * len(chosen) <= MAX_TRIALS:
        raise InputError(f"trials must be at least 1, and at most {MAX_TRIALS:,} over all sizes")
    labels = dict.fromkeys(label for size in chosen for label in experiment.labels(size, options))
    preload = [_SAGE_MODULE] if experiment.needs_sage else []
    if preload and scheduler is None:
        import_module(_SAGE_MODULE)

    identity = {
        "experiment": experiment.name,
        "seed": seed,
        "solver": solver,
        "settings": settings,
        "memory_bytes": options.budget.memory_bytes,
    }
    with open_journal(None if output is None else Path(output), identity) as journal:
        # Sizes take turns, so that an interrupted run has some of each.
        tasks = [
            (experiment.name, label, number, seed, options)
            for number in range(trials)
            for label in labels
            if _is_due(journal.trials.get((label, number)), options.budget)
        ]
        arrivals = run_tasks(_run_trial, tasks, jobs=jobs, scheduler=scheduler, preload=preload)
        with closing(arrivals):
            for _, trial in tracked(progress, arrivals, "trials", len(tasks)):
                journal.add(trial)
    grid = tuple(journal.trials[label, number] for label in labels for number in range(trials))
    return Results(experiment.name, seed, grid, resumed=len(grid) - len(tasks))


def _is_due(earlier: Trial | None, budget: Budget) -> bool:
    if earlier is None:
        return True
    return earlier.status == "out-of-budget" and earlier.max_seconds < budget.seconds


def _run_trial(task: _Task) -> Trial:
    name, label, number, experiment_seed, options = task
    # Six bytes stay exact in programs that read JSON numbers as doubles.
    seed = int.from_bytes(derived_bytes(6, "trial", name, label, number, experiment_seed), "little")
    measurement = experiment_named(name).trial(label, seed, options)
    return Trial(label, number, seed, options.budget.seconds, **vars(measurement))
