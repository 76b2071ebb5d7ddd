"""`mayolab experiment`: many seeded trials, measured against predicted."""

from pathlib import Path
from typing import Any

import click

from mayolab._errors import InputError
from mayolab._progress import on_terminal
from mayolab.cli.attack_options import attack_options
from mayolab.cli.common import FILE, exit_unless, format_option, plot_option, say, show
from mayolab.cli.parallel_options import jobs_option, scheduler_option


@click.command("experiment")
@click.argument("name")
@click.argument("sizes", metavar="[SIZE]...", nargs=-1)
@click.option("--trials", default=20, show_default=True, help="Trials at each size.")
@click.option(
    "-o", "--output", type=FILE, help="Save to and resume from here.  [default: NAME-seedN.jsonl]"
)
@click.option("--quantity", "quantities", multiple=True, help="Show only this, such as degree.")
@attack_options
@jobs_option
@scheduler_option
@plot_option
@format_option
def command(
    name: str,
    sizes: tuple[str, ...],
    output: Path | None,
    quantities: tuple[str, ...],
    max_seconds: float,
    max_memory: int,
    plot: Path | None,
    output_format: str,
    **options: Any,
) -> None:
    """Compare the estimates with many seeded trials. Run it again to resume.

    NAME is xl-degree, xl-wiedemann or polynomial-xl (a SIZE is variables,equations), or
    wedge-kernel or any attack of `mayolab attack` (a SIZE is a parameter set). Without sizes it
    takes a default grid.
    """
    from mayolab.attacks import Budget
    from mayolab.experiments import run_experiment
    from mayolab.experiments.definitions import experiment_named
    from mayolab.report.attack_runs import quantity_named
    from mayolab.report.experiments import experiment_table
    from mayolab.report.figures import save_figure

    chosen = [quantity_named(quantity) for quantity in quantities]
    output = output or Path(f"{experiment_named(name).name}-seed{options['seed']}.jsonl")
    if plot is not None and plot.resolve() == output.resolve():
        raise InputError(f"the plot would overwrite the results in {output}")
    budget = Budget(max_seconds, max_memory * 2**20)
    results = run_experiment(
        name, sizes, output=output, budget=budget, progress=on_terminal, **options
    )
    show(experiment_table(results.experiment, results.summary(chosen)), output_format)
    say(f"{len(results.trials)} trials are in {output}; {results.resumed} were there already")
    if plot is not None:
        save_figure(results.plot(chosen), plot)
    exit_unless(all(trial.status == "done" for trial in results.trials))
